// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes lcov tracefiles, as the manual of geninfo describes them.

#include "Export.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/MapVector.h"

namespace gbt {

/// Writes the records "found" and "hit" whose names start with \p Prefix.
static void writeTally(raw_ostream &OS, StringRef Prefix, const Tally &T) {
  OS << Prefix << "F:" << T.Total << '\n'
     << Prefix << "H:" << T.Covered << '\n';
}

static void writeFunctions(raw_ostream &OS, const FileResult &File) {
  const std::vector<ExportedFunction> Functions = exportedFunctions(File);
  for (const ExportedFunction &F : Functions)
    OS << "FN:" << F.Line << ',' << F.Name << '\n';
  Tally T;
  for (const ExportedFunction &F : Functions) {
    OS << "FNDA:" << F.Calls << ',' << F.Name << '\n';
    tally(T, F.Calls);
  }
  writeTally(OS, "FN", T);
}

static uint32_t lastLine(const ExportedFunction &F) {
  uint32_t Last = F.Line;
  for (const ItemResult &I : F.Result->Items)
    if (I.Parent == 0 && I.At.File == F.Result->At.File)
      Last = std::max(Last, I.At.end().Line);
  return Last;
}

static void writeFunctionRanges(raw_ostream &OS, const FileResult &File) {
  Tally T;
  for (const ExportedFunction &F : exportedFunctions(File)) {
    OS << "FNL:" << T.Total << ',' << F.Line << ',' << lastLine(F) << '\n'
       << "FNA:" << T.Total << ',' << F.Calls << ',' << F.Name << '\n';
    tally(T, F.Calls);
  }
  writeTally(OS, "FN", T);
}

static void writeBranches(raw_ostream &OS, const FileResult &File) {
  // In the order of the items, which puts an implicit default last.
  using Branches = std::map<std::pair<ItemIndex, Event>, uint64_t>;
  std::map<uint32_t, llvm::MapVector<const ItemResult *, Branches>> ByLine;
  Tally T;
  for (const FileObligation &O : exported(File, Metric::Branch)) {
    const ItemResult &Chooser = chooserOf(O);
    ByLine[Chooser.At.begin().Line][&Chooser][{O.Item, O.Wants}] = O.Count;
    tally(T, O.Count);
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
  writeTally(OS, "BR", T);
}

/// For each item of \p F, the nearest statement around it in the same file, or
/// else the outermost item there.
static std::vector<ItemIndex> statementsOf(const FunctionResult &F) {
  std::vector<ItemIndex> Statements;
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    bool Inherits = !isStatement(I.Model->Kind) && I.Parent != NoItem &&
                    F.Items[I.Parent].At.File == I.At.File;
    Statements.push_back(Inherits ? Statements[I.Parent] : Index);
  }
  return Statements;
}

/// lcov's MC/DC is gcc's, and so our metric Term. It knows a decision by its
/// line and size alone, so all the decisions of a line have to form one group.
static void writeTerms(raw_ostream &OS, const FileResult &File) {
  using Senses = SmallVector<const FileObligation *, 2>;
  std::map<uint32_t, llvm::MapVector<const ItemResult *, Senses>> ByLine;
  llvm::DenseMap<const FunctionResult *, std::vector<ItemIndex>> Statements;
  Tally T;
  for (const FileObligation &O : exported(File, Metric::Term)) {
    std::vector<ItemIndex> &Around = Statements[O.Function];
    if (Around.empty())
      Around = statementsOf(*O.Function);
    uint32_t Line = O.Function->Items[Around[O.Item]].At.begin().Line;
    ByLine[Line][&O.item()].push_back(&O);
    tally(T, O.Count);
  }
  for (const auto &[Line, Terms] : ByLine)
    for (auto [Index, Term] : llvm::enumerate(Terms))
      for (const FileObligation *O : Term.second)
        OS << "MCDC:" << Line << ',' << Terms.size() << ','
           << (O->Wants == Event::EffectiveTrue ? 't' : 'f') << ',' << O->Count
           << ',' << Index << ',' << printable(expressionText(O->item(), 200))
           << '\n';
  writeTally(OS, "MC", T);
}

static void writeLines(raw_ostream &OS, const FileResult &File) {
  Tally T;
  for (const auto &[Number, Line] : exportedLines(File)) {
    OS << "DA:" << Number << ',' << Line.Count << '\n';
    tally(T, Line.Count);
  }
  writeTally(OS, "L", T);
}

using Section = void (*)(raw_ostream &OS, const FileResult &File);

static void writeRecords(raw_ostream &OS, const Results &R,
                         ArrayRef<Section> Sections) {
  for (const FileResult &File : R.Files) {
    // The reader opens this path, so it keeps every byte that it can.
    std::string Path = File.File->name().Absolute;
    std::replace(Path.begin(), Path.end(), '\n', '?');
    OS << "TN:\nSF:" << Path << '\n';
    for (Section Write : Sections)
      Write(OS, File);
    OS << "end_of_record\n";
  }
}

void writeLcov(raw_ostream &OS, const Results &R, const ReportOptions &) {
  writeRecords(OS, R, {writeFunctions, writeBranches, writeLines});
}

void writeLcov2(raw_ostream &OS, const Results &R, const ReportOptions &) {
  writeRecords(OS, R,
               {writeFunctionRanges, writeBranches, writeTerms, writeLines});
}

} // namespace gbt
