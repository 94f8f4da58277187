// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Terminal.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

void writeColored(raw_ostream &OS, Color C, const Twine &Text) {
  if (C == Color::RESET) {
    OS << Text;
    return;
  }
  OS.changeColor(C) << Text;
  OS.resetColor();
}

void writePadded(raw_ostream &OS, StringRef Printable, size_t Width) {
  (OS << Printable).indent(Width - std::min(Width, displayWidth(Printable)));
}

void writePercent(raw_ostream &OS, const Tally &T, size_t Width) {
  std::string Text = percent(T);
  OS.indent(Width - Text.size());
  Color C = Color::RESET;
  if (T.Total && T.Covered == T.Total)
    C = Color::GREEN;
  else if (T.Covered * 2 < T.Total)
    C = Color::RED;
  writeColored(OS, C, Text);
}

void writeTotals(raw_ostream &OS, const Totals &Figures,
                 ArrayRef<Metric> Metrics) {
  const char *Counts = "{0,-12} {1,8} {2,8}";
  const SmallVector<Aside> Shown = asidesOf(Figures, Metrics);
  OS << llvm::formatv(Counts, "metric", "covered", "total") << "  percent";
  for (const Aside &A : Shown)
    OS << "  " << A.Name;
  OS << '\n';
  for (Metric M : Metrics) {
    const Tally &T = Figures[M];
    OS << llvm::formatv(Counts, name(M), T.Covered, T.Total);
    writePercent(OS, T, 9);
    // A zero is left blank, and no line ends in blanks.
    size_t Room = 0;
    for (const Aside &A : Shown) {
      Room += A.Name.size() + 2;
      if (T.*A.Count)
        OS << llvm::right_justify(llvm::utostr(T.*A.Count),
                                  std::exchange(Room, 0));
    }
    OS << '\n';
  }
}

} // namespace gbt
