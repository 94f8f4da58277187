// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the metrics function, branch and line as an lcov tracefile. The format
// has no word for constant obligations, so it leaves them out.

#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

static auto obligations(const FileResult &File, Metric M) {
  return llvm::make_filter_range(File.Obligations,
                                 [M](const FileObligation &O) {
                                   return O.Of == M && isCounted(O.status());
                                 });
}

static void writeFunctions(raw_ostream &OS, const FileResult &File) {
  // A comma would end the name, and equal names would be taken for one
  // function.
  auto PlainName = [](const FileObligation &O) {
    std::string Name = printable(O.Function->Name);
    std::replace(Name.begin(), Name.end(), ',', ';');
    return Name;
  };
  llvm::StringMap<unsigned> Namesakes, Taken;
  for (const FileObligation &O : obligations(File, Metric::Function))
    ++Namesakes[PlainName(O)];

  std::string Counts;
  for (const FileObligation &O : obligations(File, Metric::Function)) {
    uint32_t Line = O.item().At.begin().Line;
    std::string Name = PlainName(O);
    if (Namesakes[Name] > 1)
      Name += "@" + std::to_string(Line);
    if (unsigned Number = ++Taken[Name]; Number > 1)
      Name += "#" + std::to_string(Number);
    OS << "FN:" << Line << ',' << Name << '\n';
    Counts += "FNDA:" + std::to_string(O.Count) + ',' + Name + '\n';
  }
  const Tally &T = File.Figures[Metric::Function];
  OS << Counts << "FNF:" << T.Total << "\nFNH:" << T.Covered << '\n';
}

/// The statement that chooses the branch \p O. Unlike a label, it has a DA
/// record, which lcov demands of a line with branches.
static const ItemResult &chooserOf(const FileObligation &O) {
  const ItemResult &Branch = O.item();
  if (Branch.Model->Kind != ItemKind::Block)
    return Branch;
  ItemIndex Index =
      Branch.Model->Is == Role::Handler ? Branch.Parent : Branch.Target;
  const ItemResult &Chooser = O.Function->Items[Index];
  return Chooser.At.File == Branch.At.File ? Chooser : Branch;
}

static void writeBranches(raw_ostream &OS, const FileResult &File) {
  // In the order of the items, which puts an implicit default last.
  using Branches = std::map<std::pair<ItemIndex, Event>, uint64_t>;
  std::map<uint32_t, llvm::MapVector<const ItemResult *, Branches>> ByLine;
  for (const FileObligation &O : obligations(File, Metric::Branch)) {
    const ItemResult &Chooser = chooserOf(O);
    ByLine[Chooser.At.begin().Line][&Chooser][{O.Item, O.Wants}] = O.Count;
  }
  for (const auto &[Line, Choosers] : ByLine) {
    for (auto [Block, Entry] : llvm::enumerate(Choosers)) {
      const auto &[Chooser, Counts] = Entry;
      for (auto [Branch, Count] :
           llvm::enumerate(llvm::make_second_range(Counts))) {
        OS << "BRDA:" << Line << ',' << Block << ',' << Branch << ',';
        if (Count || Chooser->Counts[Counter::Started])
          OS << Count << '\n';
        else
          OS << "-\n";
      }
    }
  }
  const Tally &T = File.Figures[Metric::Branch];
  OS << "BRF:" << T.Total << "\nBRH:" << T.Covered << '\n';
}

static void writeLines(raw_ostream &OS, const FileResult &File) {
  for (const FileObligation &O : obligations(File, Metric::Line))
    OS << "DA:" << O.item().At.begin().Line << ',' << O.Count << '\n';
  const Tally &T = File.Figures[Metric::Line];
  OS << "LF:" << T.Total << "\nLH:" << T.Covered << '\n';
}

void writeLcov(raw_ostream &OS, const Results &R, const ReportOptions &) {
  for (const FileResult &File : R.Files) {
    // The reader opens this path, so it keeps every byte that it can.
    std::string Path = File.File->name().Absolute;
    std::replace(Path.begin(), Path.end(), '\n', '?');
    OS << "TN:\nSF:" << Path << '\n';
    writeFunctions(OS, File);
    writeBranches(OS, File);
    writeLines(OS, File);
    OS << "end_of_record\n";
  }
}

} // namespace gbt
