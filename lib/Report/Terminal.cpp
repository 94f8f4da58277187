// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Terminal.h"
#include "gbt/Report/Wording.h"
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
  bool HasConstant =
      llvm::any_of(Metrics, [&](Metric M) { return Figures[M].Constant; });
  OS << llvm::formatv(Counts, "metric", "covered", "total") << "  percent"
     << (HasConstant ? "  constant\n" : "\n");
  for (Metric M : Metrics) {
    const Tally &T = Figures[M];
    OS << llvm::formatv(Counts, name(M), T.Covered, T.Total);
    writePercent(OS, T, 9);
    if (T.Constant)
      OS << llvm::formatv("{0,10}", T.Constant);
    OS << '\n';
  }
}

} // namespace gbt
