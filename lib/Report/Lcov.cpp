// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes lcov tracefiles, as the manual of geninfo describes them.

#include "Export.h"
#include "gbt/Coverage/TestResults.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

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

static void writeBranches(raw_ostream &OS, const FileResult &File,
                          const ExportedLines &Lines) {
  struct Branch {
    uint32_t Line, Chooser;
    const FileObligation *Obligation;

    /// The order of the items puts an implicit default last.
    auto key() const {
      return std::tuple(Line, Chooser, Obligation->Item, Obligation->Wants);
    }
  };
  std::vector<Branch> Branches;
  llvm::DenseMap<const ItemResult *, uint32_t> Choosers;
  for (const FileObligation &O : exported(File, Metric::Branch)) {
    const ItemResult &Chooser = chooserOf(O);
    uint32_t Number =
        Choosers.try_emplace(&Chooser, Choosers.size()).first->second;
    Branches.push_back({Chooser.At.begin().Line, Number, &O});
  }
  llvm::sort(Branches, [](auto &A, auto &B) { return A.key() < B.key(); });

  Tally T;
  const Branch *Previous = nullptr;
  unsigned Block = 0, Index = 0;
  for (const Branch &B : Branches) {
    if (!Previous || Previous->Line != B.Line)
      Block = Index = 0;
    else if (Previous->Chooser != B.Chooser)
      std::tie(Block, Index) = std::pair(Block + 1, 0);
    Previous = &B;
    OS << "BRDA:" << B.Line << ',' << Block << ',' << Index++ << ',';
    // lcov 2 refuses a dash, for "never evaluated", on a line that ran.
    if (B.Obligation->Count || Lines.at(B.Line).Count)
      OS << B.Obligation->Count << '\n';
    else
      OS << "-\n";
    tally(T, B.Obligation->Count);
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

static void writeLines(raw_ostream &OS, const ExportedLines &Lines) {
  Tally T;
  for (const auto &[Number, Line] : Lines) {
    OS << "DA:" << Number << ',' << Line.Count << '\n';
    tally(T, Line.Count);
  }
  writeTally(OS, "L", T);
}

static void writeRecord(raw_ostream &OS, const FileResult &File, StringRef Test,
                        bool IsVersion2) {
  // The reader opens this path, so it keeps every byte that it can.
  std::string Path = File.File->name().Absolute;
  std::replace(Path.begin(), Path.end(), '\n', '?');
  OS << "TN:" << Test << "\nSF:" << Path << '\n';
  const ExportedLines Lines = exportedLines(File);
  (IsVersion2 ? writeFunctionRanges : writeFunctions)(OS, File);
  writeBranches(OS, File, Lines);
  if (IsVersion2)
    writeTerms(OS, File);
  writeLines(OS, Lines);
  OS << "end_of_record\n";
}

/// lcov takes only letters, digits and underscores.
static std::vector<std::string> lcovNames(ArrayRef<NamedTest> Tests) {
  llvm::StringSet<> Taken;
  for (const NamedTest &Test : Tests)
    Taken.insert(Test.Name);
  std::vector<std::string> Names;
  for (const NamedTest &Test : Tests) {
    std::string Plain = Test.Name.str();
    std::replace_if(Plain.begin(), Plain.end(), std::not_fn(llvm::isAlnum),
                    '_');
    std::string &Name = Names.emplace_back(Plain);
    for (unsigned Number = 2; Plain != Test.Name && !Taken.insert(Name).second;
         ++Number)
      Name = Plain + "_" + std::to_string(Number);
  }
  return Names;
}

/// The records without a name have all the code, so a test's need only have
/// the functions that it ran.
static void writeByTest(raw_ostream &OS, const Results &R, bool IsVersion2) {
  const std::vector<std::string> Names = lcovNames(R.Tests);
  TestResults Each(R);
  const bool HasUnnamed = R.numNamedTests() < R.Tests.size();
  for (const FileResult &File :
       Each.filesOf(HasUnnamed ? std::optional<TestIndex>(0) : std::nullopt,
                    /*IsWhole=*/true))
    writeRecord(OS, File, "", IsVersion2);
  for (TestIndex Test = HasUnnamed; Test < Names.size(); ++Test) {
    if (Names[Test] != R.Tests[Test].Name)
      OS << "# " << Names[Test] << " is " << printable(R.Tests[Test].Name)
         << '\n';
    for (const FileResult &File : Each.filesOf(Test, /*IsWhole=*/false))
      writeRecord(OS, File, Names[Test], IsVersion2);
  }
}

static void writeRecords(raw_ostream &OS, const Results &R,
                         const ReportOptions &Options, bool IsVersion2) {
  if (Options.IsByTest)
    return writeByTest(OS, R, IsVersion2);
  for (const FileResult &File : exportedFiles(R))
    writeRecord(OS, File, "", IsVersion2);
}

void writeLcov(raw_ostream &OS, const Results &R,
               const ReportOptions &Options) {
  writeRecords(OS, R, Options, /*IsVersion2=*/false);
}

void writeLcov2(raw_ostream &OS, const Results &R,
                const ReportOptions &Options) {
  writeRecords(OS, R, Options, /*IsVersion2=*/true);
}

} // namespace gbt
