// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Proofs.h"
#include "Terminal.h"
#include "Waivers.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/Format.h"

namespace gbt {

constexpr size_t PageWidth = 100;

/// As many as leave room for a path. The totals have the rest.
constexpr Metric DefaultColumns[] = {
    Metric::Function, Metric::Line, Metric::Statement, Metric::Branch,
    Metric::Decision, Metric::Term, Metric::MCDC};

static size_t columnWidth(Metric M) {
  return std::max(name(M).size(), StringRef("100.0%").size()) + 2;
}

namespace {
struct Row {
  std::string Label;
  const Totals *Figures;
};
} // namespace

static std::vector<Row> rowsOf(const Results &R, ArrayRef<Metric> Columns,
                               const ReportOptions &Options) {
  std::vector<Row> Rows;
  for (const FileResult &File : R.Files) {
    if (!File.hasItems() && !llvm::is_contained(Columns, Metric::Variant))
      continue;
    Rows.push_back({printable(File.File->name().Path), &File.Figures});
    if (!Options.ListsFunctions)
      continue;
    for (const FileFunction &F : File.Functions)
      Rows.push_back({("  " + printable(F.Result->Name) + ":" +
                       Twine(F.Result->At.begin().Line))
                          .str(),
                      &F.Figures});
  }
  return Rows;
}

static void writeTable(raw_ostream &OS, ArrayRef<Row> Rows,
                       const Totals &Overall, ArrayRef<Metric> Columns) {
  size_t FiguresWidth = 0;
  for (Metric M : Columns)
    FiguresWidth += columnWidth(M);
  constexpr size_t LeastRoom = 24;
  const size_t Room = PageWidth - std::min(FiguresWidth, PageWidth - LeastRoom);
  size_t LabelWidth = StringRef("total").size();
  for (const Row &R : Rows)
    LabelWidth = std::max(LabelWidth, std::min(Room, displayWidth(R.Label)));

  auto WriteRow = [&](const Row &R) {
    // A long path gets a line of its own, so that it can still be copied.
    if (displayWidth(R.Label) > LabelWidth)
      (OS << R.Label << '\n').indent(LabelWidth);
    else
      writePadded(OS, R.Label, LabelWidth);
    for (Metric M : Columns)
      writePercent(OS, (*R.Figures)[M], columnWidth(M));
    OS << '\n';
  };
  const std::string Rule = std::string(LabelWidth + FiguresWidth, '-') + '\n';
  writePadded(OS, "file", LabelWidth);
  for (Metric M : Columns)
    OS << llvm::right_justify(name(M), columnWidth(M));
  OS << '\n' << Rule;
  llvm::for_each(Rows, WriteRow);
  OS << Rule;
  WriteRow({"total", &Overall});
}

static void writeFilesWithoutCode(raw_ostream &OS, const Results &R) {
  std::string Some;
  uint64_t Count = 0, Shown = 0;
  for (const BareFile &File : R.BareFiles) {
    if (File.Is != BareFile::Kind::NoCode)
      continue;
    ++Count;
    if (Some.size() < PageWidth / 2)
      Some += (Shown++ ? ", " : "") + printable(File.Name->Path);
  }
  if (Shown < Count)
    Some += " and " + std::to_string(Count - Shown) + " more";
  if (Count)
    OS << "\nNo code to measure: " << Some << '\n';
}

void writeText(raw_ostream &OS, const Results &R,
               const ReportOptions &Options) {
  if (R.Since)
    OS << "Only the changes since " << describeBase(*R.Since) << ":\n\n";
  std::vector<Metric> Columns = Options.Metrics;
  if (Columns.empty()) {
    llvm::append_range(Columns, DefaultColumns);
    if (R.Figures[Metric::Variant].Total)
      Columns.push_back(Metric::Variant);
  }
  writeTable(OS, rowsOf(R, Columns, Options), R.Figures, Columns);
  OS << '\n';
  writeTotals(OS, R.Figures, Options.defaultAndChosen());
  writeFilesWithoutCode(OS, R);

  StringRef Heading = "\nJustified, and not covered:\n";
  for (const ListedWaiver &W : listWaivers(R, Options.defaultAndChosen()))
    if (W.isJustification() && !W.Reach.empty())
      OS << std::exchange(Heading, "") << W.claimText() << '\n';

  Heading = "\nInfeasible, by proof:\n";
  for (const Impossibility &I :
       listImpossibilities(R, Options.defaultAndChosen()))
    if (I.IsTelling)
      OS << std::exchange(Heading, "") << I.text() << '\n';

  for (StringRef Title : CaveatHeadings) {
    std::string Start = ("\n" + Title + ":\n").str();
    for (const Caveat &C : R.Caveats)
      // What a change costs the figures has a caveat of its own.
      if (C.Is != Caveat::Kind::Changed && headingOf(C) == Title)
        OS << std::exchange(Start, "") << location(C) << ": "
           << printable(C.Message) << '\n';
  }
}

} // namespace gbt
