// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each file is a script, `receive({...})`. What there is much of is in arrays:
//
//   item        [kind, role, parent, begin, end, [counter, count...],
//                [metric, event, state, note...], {rare fields}]
//   variant     [first line, last line, state, is branch, written condition,
//                presence condition, builds, note]
//   builds      "+-.": for each configuration, whether it covers an obligation,
//               only compiles it, or not even that; empty if there is just one
//   figures     for each metric [covered, total, constant, justified, excluded]
//   vector      "fT-T": a letter for each term, a capital if it is effective,
//               and then the result
//   test        [name, outcome, is generated]
//   list        [first, last...]: runs of tests. Each list of a file is written
//               once, and items and vectors have its index. There are none
//               unless a test has a name

#include "Data.h"
#include "../DecisionTable.h"
#include "../TestWording.h"
#include "../Variants.h"
#include "../Waivers.h"
#include "FamilyData.h"
#include "Literals.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Version.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

namespace gbt {

/// The states are those of Status, and this one.
constexpr unsigned Unmeasured = unsigned(Status::Infeasible) + 1;

template <typename Enum> static SmallVector<StringRef> namesUpTo(Enum Last) {
  SmallVector<StringRef> Names;
  for (unsigned Value = 0; Value <= unsigned(Last); ++Value)
    Names.push_back(name(Enum(Value)));
  return Names;
}

static void writeFigures(raw_ostream &OS, const Totals &Figures,
                         ArrayRef<Metric> Metrics) {
  writeList(OS, Metrics, [&](Metric M) {
    const Tally &T = Figures[M];
    SmallVector<uint64_t, 6> Numbers = {T.Covered,   T.Total,    T.Constant,
                                        T.Justified, T.Excluded, T.Infeasible};
    while (!Numbers.empty() && !Numbers.back())
      Numbers.pop_back();
    writeList(OS, Numbers, [&](uint64_t Number) { OS << Number; });
  });
}

static void writeFiles(raw_ostream &OS, const Results &R,
                       ArrayRef<Metric> Metrics) {
  writeList(OS << ",\nfiles:", R.Files, [&](const FileResult &File) {
    writeString(OS << "\n{path:", File.File->name().Path);
    writeFigures(OS << ",figures:", File.Figures, Metrics);
    writeList(OS << ",functions:", File.Functions, [&](const FileFunction &F) {
      writeString(OS << '[', F.Result->Name);
      OS << ',' << F.Result->At.begin().Line << ',';
      writeFigures(OS, F.Figures, Metrics);
      OS << ']';
    });
    OS << '}';
  });
  writeList(OS << ",\nbareFiles:", R.BareFiles, [&](const BareFile &File) {
    writeString(OS << "{path:", File.Name->Path);
    OS << ",hasCode:" << (File.Is == BareFile::Kind::Unmeasured) << '}';
  });
}

void writeIndexData(raw_ostream &OS, const Results &R, ArrayRef<Metric> Metrics,
                    const FamilySuites &Families) {
  SmallVector<std::string> Configs;
  if (R.Configs.size() > 1 || !R.Configs.contains(""))
    llvm::append_range(Configs, llvm::map_range(R.Configs, configLabel));
  SmallVector<StringRef> States = namesUpTo(Status::Infeasible);
  States.push_back("unmeasured");

  writeString(OS << "receive({version:", version());
  std::string Title = llvm::sys::path::filename(R.Units.Root).str();
  if (R.Since)
    Title += ", changes since " + describeBase(*R.Since);
  writeString(OS << ",title:", Title);
  writeList(OS << ",\nmetrics:", Metrics,
            [&](Metric M) { writeString(OS, name(M)); });
  writeStrings(OS << ",\nkinds:", namesUpTo(ItemKind::Term));
  writeStrings(OS << ",\nroles:", namesUpTo(Role::FalseArm));
  writeStrings(OS << ",\ncounters:", namesUpTo(Counter::Dispatched));
  writeStrings(OS << ",\nevents:", namesUpTo(Event::Many));
  writeStrings(OS << ",\nstates:", States);
  writeStrings(OS << ",\nconfigs:", Configs);
  writeList(OS << ",\ntests:", R.Tests, [&](const NamedTest &Test) {
    writeString(OS << '[', testLabel(Test));
    writeString(OS << ',', name(Test.Info.Ended));
    OS << ',' << Test.Info.IsGenerated << ']';
  });
  OS << ",\nnamedTests:" << R.numNamedTests() << ",isHitOnly:" << R.IsHitOnly;
  writeFigures(OS << ",\nfigures:", R.Figures, Metrics);
  writeFiles(OS, R, Metrics);
  writeList(OS << ",\ncaveats:", R.Caveats, [&](const Caveat &C) {
    writeString(OS << "\n{path:", C.Path);
    writeString(OS << ",line:" << C.At.Line << ",message:", C.Message);
    OS << ",isOmission:" << (C.Is == Caveat::Kind::Omitted)
       << ",isFlag:" << isFlag(C);
    writeString(OS << ",heading:", headingOf(C));
    OS << '}';
  });
  writeFamilies(OS, Families);
  OS << "});\n";
}

namespace {

class FileWriter {
public:
  FileWriter(raw_ostream &OS, const Results &R, const FileResult &File,
             ArrayRef<Metric> Metrics)
      : OS(OS), File(File), Metrics(Metrics) {
    if (R.Configs.size() > 1)
      llvm::append_range(Configs, R.Configs);
  }

  void writeVariants(VariantWording &Wording);
  /// Only reads the results, so any thread may call it.
  void writeCode(const TestCoverage *ByTest);

private:
  using Obligations = SmallVector<const FileObligation *, 0>;

  void writeFunction(const FunctionResult &F, Obligations Own);
  void writeItem(const ItemResult &I, ItemIndex Index,
                 ArrayRef<const FileObligation *> Shown);
  void writeObligation(const FileObligation &O);
  void writeDecision(const DecisionResult &D);
  void writeVariant(const VariantResult &V, VariantWording &Wording);
  std::string builds(const Attribution &By) const;
  size_t noteOf(const FileObligation &O);
  size_t listOf(ArrayRef<TestIndex> Some);

  raw_ostream &OS;
  const FileResult &File;
  ArrayRef<Metric> Metrics;
  /// Empty unless there are several.
  SmallVector<StringRef> Configs;
  /// Each wording once. The first stands for none.
  std::vector<StringRef> Notes = {""};
  llvm::StringMap<size_t> NoteIndices;
  /// Those of the function at hand, if tests are listed.
  std::optional<FunctionTests> Tests;
  using Runs = std::vector<std::pair<TestIndex, TestIndex>>;
  llvm::MapVector<Runs, size_t, std::map<Runs, unsigned>> Lists;
};

} // namespace

/// The item on whose text \p O is shown.
static ItemIndex anchorOf(const FileObligation &O) {
  return &gapRange(*O.Function, O) == &O.item().At ? O.Item : O.Witness;
}

/// Code that never ran lacks everything, and only its outermost item says so.
static bool goesWithoutSaying(const FileObligation &O) {
  auto HasStarted = [&](ItemIndex Index) {
    return O.Function->Items[Index].Counts[Counter::Started] > 0;
  };
  const ItemResult &I = O.item();
  if (I.Parent == NoItem || HasStarted(O.Item))
    return false;
  bool IsOfItem = O.Wants == Event::Started || O.Wants == Event::Dispatched ||
                  I.Model->Is == Role::Operand;
  return !IsOfItem || !HasStarted(I.Parent);
}

size_t FileWriter::noteOf(const FileObligation &O) {
  std::string Note;
  if (O.Waived)
    Note = describeWaiver(*O.Waived);
  else if (O.status() == Status::Covered || goesWithoutSaying(O))
    return 0;
  else
    Note = describeUnmet(*O.Function, O);
  auto [Entry, IsNew] = NoteIndices.try_emplace(Note, Notes.size());
  if (IsNew)
    Notes.push_back(Entry->first());
  return Entry->second;
}

size_t FileWriter::listOf(ArrayRef<TestIndex> Some) {
  return Lists.insert({runsOf(Some), Lists.size()}).first->second;
}

void FileWriter::writeObligation(const FileObligation &O) {
  bool IsUnmeasured = O.IsUnrecorded && O.status() == Status::Uncovered;
  OS << llvm::find(Metrics, O.Of) - Metrics.begin() << ',' << unsigned(O.Wants)
     << ',' << (IsUnmeasured ? Unmeasured : unsigned(O.status())) << ','
     << noteOf(O);
}

std::string FileWriter::builds(const Attribution &By) const {
  std::string Signs;
  for (StringRef Config : Configs)
    Signs += llvm::is_contained(By.CoveredIn, Config)    ? '+'
             : llvm::is_contained(By.CompiledIn, Config) ? '-'
                                                         : '.';
  return Signs;
}

void FileWriter::writeVariant(const VariantResult &V, VariantWording &Wording) {
  OS << "\n[" << V.At.begin().Line << ',' << V.At.end().Line << ','
     << unsigned(V.status()) << ',' << V.IsBranch;
  writeString(OS << ',', Wording.written(V));
  writeString(OS << ',', Wording.presence(V));
  writeString(OS << ',', builds({{}, llvm::to_vector<2>(V.CompiledIn)}));
  writeString(OS << ',', V.Waived ? "excluded by " + V.Waived->Reason : "");
  OS << ']';
}

void FileWriter::writeItem(const ItemResult &I, ItemIndex Index,
                           ArrayRef<const FileObligation *> Shown) {
  const Item &Model = *I.Model;
  OS << '[' << unsigned(Model.Kind) << ',' << unsigned(Model.Is) << ','
     << int32_t(I.Parent) << ',';
  const bool IsHere = I.At.File == File.File;
  if (IsHere) {
    ArrayRef<SpelledToken> Tokens = File.File->lexed().Tokens;
    OS << Tokens[I.At.First].Offset << ','
       << Tokens[I.At.Last].Offset + Tokens[I.At.Last].Length << ',';
  } else {
    OS << "-1,-1,";
  }
  SmallVector<Counter> Counted = countersOf(Model);
  llvm::erase_if(Counted, [&](Counter C) { return !I.Counts[C]; });
  writeList(OS, Counted,
            [&](Counter C) { OS << unsigned(C) << ',' << I.Counts[C]; });
  writeList(OS << ',', Shown,
            [&](const FileObligation *O) { writeObligation(*O); });

  const std::string Text =
      !IsHere && isBoolean(Model.Kind) ? expressionText(I, 120) : Model.Text;
  const bool HasBuilds = !Configs.empty() && !Shown.empty();
  if (Model.IsImplicit || Model.IsNegated || !Text.empty() || HasBuilds ||
      Tests) {
    OS << ",{" << (Model.IsImplicit ? "isImplicit:1," : "")
       << (Model.IsNegated ? "isNegated:1," : "");
    if (Tests) {
      // That of the item, and then those of its obligations.
      OS << "lists:[" << listOf(Tests->thatStarted(Index));
      for (const FileObligation *O : Shown)
        OS << ',' << listOf(Tests->thatMet(*O));
      OS << "],";
    }
    if (HasBuilds) {
      writeList(OS << "builds:", Shown, [&](const FileObligation *O) {
        writeString(OS, builds(O->Function->attributionOf(*O)));
      });
      OS << ',';
    }
    if (!Text.empty())
      writeString(OS << "text:", Text);
    OS << '}';
  }
  OS << ']';
}

void FileWriter::writeDecision(const DecisionResult &D) {
  const DecisionTree Tree = D.tree();
  auto WriteVector = [&](const Vector &V) {
    OS << '"';
    for (auto [Value, IsEffective] : llvm::zip_equal(V, Tree.effectiveTerms(V)))
      OS << (IsEffective ? valueLetter(Value)
                         : llvm::toLower(valueLetter(Value)));
    OS << valueLetter(Tree.result(V)) << '"';
  };
  writeString(OS << "{root:" << D.Root << ",formula:", formula(D));
  writeList(OS << ",terms:", D.Terms, [&](ItemIndex Term) { OS << Term; });
  const std::vector<TestList> OfVectors =
      Tests ? Tests->ofVectors(D) : std::vector<TestList>();
  writeList(OS << ",vectors:", llvm::seq(D.Vectors.size()), [&](size_t Index) {
    OS << '[';
    WriteVector(D.Vectors[Index]);
    OS << ',' << D.Counts[Index];
    if (Tests)
      OS << ',' << listOf(OfVectors[Index]);
    OS << ']';
  });
  writeList(OS << ",pairs:", D.Pairs, [&](const auto &Pair) {
    if (Pair)
      OS << '[' << Pair->first << ',' << Pair->second << ']';
    else
      OS << "null";
  });
  writeList(OS << ",missing:", D.missingVectors(), WriteVector);
  OS << '}';
}

void FileWriter::writeFunction(const FunctionResult &F, Obligations Own) {
  std::vector<SmallVector<const FileObligation *>> ByAnchor(F.Items.size());
  for (const FileObligation *O : Own)
    ByAnchor[anchorOf(*O)].push_back(O);
  writeString(OS << "\n{name:", F.Name);
  writeList(OS << ",items:", llvm::seq(F.Items.size()), [&](size_t Index) {
    writeItem(F.Items[Index], Index, ByAnchor[Index]);
  });
  writeList(OS << ",decisions:", F.Decisions,
            [&](const DecisionResult &D) { writeDecision(D); });
  OS << '}';
}

void FileWriter::writeVariants(VariantWording &Wording) {
  writeList(OS << ",\nvariants:", File.Variants,
            [&](const VariantResult &V) { writeVariant(V, Wording); });
}

void FileWriter::writeCode(const TestCoverage *ByTest) {
  llvm::MapVector<const FunctionResult *, Obligations> Functions;
  // A line with no statement shows the calls of a function that it names.
  llvm::MapVector<uint32_t, uint64_t> LineCounts;
  for (const FileObligation &O : File.Obligations) {
    if (llvm::is_contained(Metrics, O.Of))
      Functions[O.Function].push_back(&O);
    if (O.Of == Metric::Line)
      LineCounts[O.item().At.begin().Line] = O.Count;
    else if (O.Of == Metric::Function)
      LineCounts.insert({O.item().At.begin().Line, O.Count});
  }

  writeString(OS << "path:", File.File->name().Path);
  writeString(OS << ",\nsource:", File.File->lexed().Text);
  writeList(OS << ",\ncounts:", LineCounts, [&](const auto &Line) {
    OS << '[' << Line.first << ',' << Line.second << ']';
  });
  writeList(OS << ",\nfunctions:", Functions, [&](const auto &F) {
    if (ByTest)
      Tests = ByTest->of(*F.first);
    writeFunction(*F.first, F.second);
  });
  writeList(OS << ",\nlists:", Lists, [&](const auto &List) {
    writeList(OS, List.first,
              [&](const auto &Run) { OS << Run.first << ',' << Run.second; });
  });
  writeStrings(OS << ",\nnotes:", Notes);
}

std::vector<FileData> fileData(const Results &R, ArrayRef<Metric> Metrics,
                               const FamilySuites &Families) {
  std::vector<FileData> Data(R.Files.size());
  std::optional<TestCoverage> ByTest;
  if (R.numNamedTests() > 0)
    ByTest.emplace(R);
  llvm::parallel::TaskGroup Meanwhile;
  for (size_t Index : llvm::seq(Data.size()))
    Meanwhile.spawn([&, Index] {
      const FileResult &File = R.Files[Index];
      Data[Index].Code.reserve(3 * File.File->lexed().Text.size());
      llvm::raw_string_ostream OS(Data[Index].Code);
      OS.SetBuffered();
      FileWriter(OS, R, File, Metrics).writeCode(ByTest ? &*ByTest : nullptr);
      OS.flush();
    });
  // The conditions take as long as all the code, and show their progress, which
  // only this thread may.
  VariantWording Wording(R);
  for (auto [File, Own] : llvm::zip_equal(R.Files, Data)) {
    llvm::raw_string_ostream OS(Own.Variants);
    FileWriter(OS, R, File, Metrics).writeVariants(Wording);
    writeGoals(OS, Families, File.File->name().Path);
  }
  Meanwhile.sync();
  return Data;
}

void writeFileData(raw_ostream &OS, const FileData &Data) {
  OS << "receive({" << Data.Code << Data.Variants << "});\n";
}

} // namespace gbt
