// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Impact.h"
#include "../ProjectFiles.h"
#include "../Revision.h"
#include "../SourceTree.h"
#include "ChangedCode.h"
#include "SharedState.h"
#include "gbt/Coverage/Binaries.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/SessionFile.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Coverage/TestMarks.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace path = llvm::sys::path;

namespace {

/// A unit that has run.
struct RunUnit : CompiledUnit {
  std::vector<TreeFile *> Files;
  /// Parallel to Recorded->Tests.
  TestList Loaders;
};

class Analysis {
public:
  Analysis(const Session &S, const Revision &Base, const SourceOptions &Sources,
           const ImpactOptions &Options, const Lexer &Lex);

  Expected<Impact> run() &&;

private:
  Error locateUnits();
  const SourceFile *formerText(TreeFile &File);
  CompiledText compiledText(const RunUnit &U, size_t Source);
  void compare(const RunUnit &U, size_t Source);
  void addEdits(const RunUnit &U, size_t Source, const SourceFile &Other);
  void addOtherFile(const std::string &Path, StringRef Since);
  Error addOtherFiles();
  void addBlindUnits(const std::string &Path,
                     const llvm::SetVector<StringRef> &Includers);
  void addPlainIncluders();
  void addSharedState();
  void addDoubtfulTests();
  bool mayRegisterTests() const;
  void addAssumptions();

  bool isIgnored(StringRef Absolute) const;
  /// Selects the tests that run the code of \p Tests.
  void select(ImpactReason Reason, ArrayRef<TestIndex> Tests);
  void selectAll(StringRef Path, const Twine &Why);

  const Session &S;
  const Revision &Base;
  const ImpactOptions &Options;
  SourceTree Tree;
  Impact Result;
  std::vector<TestList> Runnable;
  std::vector<RunUnit> Units;
  /// By absolute path: the sources of any measured unit, of those that have
  /// run, and those of the latter that have changed.
  std::set<std::string> Measured, Run, Changed;
  Revision::Texts Former;
  ProjectNames Project;
  std::map<std::pair<const LexedFile *, const LexedFile *>, TokenEdits> Edits;
  /// For each hunk that no unit has compiled so far, the tests of those units.
  std::map<const Hunk *, std::optional<ImpactReason>> Skipped;
  std::map<std::tuple<std::string, uint32_t, std::string>, ImpactReason>
      Reasons;
  /// The tests that ran changed code themselves.
  TestList Direct;
  /// Those that ran a change that is to no one test's code.
  TestList Common;
  /// A source whose data is of neither the revision nor the working tree.
  std::string OfOtherAge;
};

} // namespace

Analysis::Analysis(const Session &S, const Revision &Base,
                   const SourceOptions &Sources, const ImpactOptions &Options,
                   const Lexer &Lex)
    : S(S), Base(Base), Options(Options), Tree(Sources, Lex),
      Result{testsOf(S)}, Runnable(runnableTests(Result.Tests)) {
  for (auto [Test, List] : llvm::enumerate(Runnable))
    if (List.size() == 1 && List[0] == Test)
      Result.Runnable.push_back(Test);
}

bool Analysis::isIgnored(StringRef Absolute) const {
  const std::string Path = pathFrom(Tree.root(), Absolute);
  return llvm::any_of(Options.Ignored, [&](StringRef Pattern) {
    return matchesPath(Pattern, Path);
  });
}

void Analysis::select(ImpactReason Reason, ArrayRef<TestIndex> Tests) {
  TestList All;
  for (TestIndex Test : Tests) {
    const NamedTest &Named = Result.Tests[Test];
    const bool IsOwn = llvm::binary_search(Result.Runnable, Test);
    // It may compute the parameters of tests, each of which is a test.
    Result.MayAddTests |= !IsOwn && !servedPrefix(Named);
    // It may have made what the tests use, or have served them.
    const bool IsForAll = Named.Name.empty() || Runnable[Test].empty();
    llvm::append_range(All, IsForAll ? Result.Runnable : Runnable[Test]);
    if (!IsOwn && !Reason.IsWide) {
      Reason.IsWide = true;
      Reason.Why += IsForAll ? ", which also ran outside any named test"
                             : ", which also ran between inner tests";
    }
  }
  llvm::sort(All);
  All.erase(llvm::unique(All), All.end());
  TestList &Known =
      Reasons.try_emplace({Reason.Path, Reason.Line, Reason.Why}, Reason)
          .first->second.Tests;
  Known = unite(Known, All);
}

void Analysis::selectAll(StringRef Path, const Twine &Why) {
  select({Path.str(), 0, Why.str(), true}, Result.Runnable);
  Result.MayAddTests = true;
}

Error Analysis::locateUnits() {
  std::vector<const RecordedUnit *> All;
  // One without probes may not even know its headers.
  for (const auto &[Hash, U] : S.Units)
    if (U.Model.Failure.empty())
      All.push_back(&U);
  for (auto [U, Files] : llvm::zip_equal(All, Tree.locate(All))) {
    for (const TreeFile *File : Files)
      Measured.insert(File->name().Absolute);
    if (U->Tests.empty())
      continue;
    RunUnit &New = Units.emplace_back(RunUnit{{U}, Files});
    for (const TreeFile *File : Files)
      Run.insert(File->name().Absolute);
    for (const auto &[Name, Counts] : U->Tests)
      New.Loaders.push_back(findTest(Result.Tests, Name).value_or(0));
  }
  return Base
      .formerTexts(std::vector(Run.begin(), Run.end()),
                   [&](const std::string &Path) {
                     const SourceFile *File = Tree.file(Path).onDisk();
                     return File ? File->lexed().Text : "";
                   })
      .moveInto(Former);
}

const SourceFile *Analysis::formerText(TreeFile &File) {
  const auto Found = Former.find(File.name().Absolute);
  if (Found == Former.end() || (Found->second.empty() && !File.onDisk()))
    return File.onDisk();
  return File.embedded(Found->second);
}

CompiledText Analysis::compiledText(const RunUnit &U, size_t Source) {
  const gbt::Source &Compiled = U.Recorded->Model.Sources[Source];
  TreeFile &File = *U.Files[Source];
  const auto Own = U.Recorded->Texts.find(Compiled.Path);
  const SourceFile *Embedded =
      Own == U.Recorded->Texts.end() ? nullptr : File.embedded(*Own->second);
  CompiledText Found;
  for (const SourceFile *Text : {Embedded, formerText(File), File.onDisk()}) {
    if (!Text)
      continue;
    Project.addMacros(Text->lexed());
    if (!Found.File && File.hasSameTests(*Text, Compiled))
      if (const std::vector<uint32_t> *Live = File.match(*Text, Compiled))
        Found = {&Text->lexed(), Live};
  }
  return Found;
}

static TestList thatHit(const RunUnit &U, ArrayRef<ProbeIndex> Probes) {
  TestList Tests;
  if (Probes.empty())
    return Tests;
  for (auto [Test, Entry] : llvm::zip_equal(U.Loaders, U.Recorded->Tests)) {
    const ArrayRef<ProbeCount> Counts = Entry.second;
    for (const auto *C = llvm::partition_point(
             Counts, [&](ProbeCount C) { return C.Probe < Probes.front(); });
         C != Counts.end() && C->Probe <= Probes.back(); ++C) {
      if (llvm::binary_search(Probes, C->Probe)) {
        Tests.push_back(Test);
        break;
      }
    }
  }
  return Tests;
}

/// Whether \p File uses a macro such as TEST_F, by which frameworks find tests.
static bool definesTests(const LexedFile &File) {
  for (uint32_t At = 1; At < File.Tokens.size(); ++At)
    if (File.spelling(At) == "(" &&
        (File.spelling(At - 1).contains("TEST") ||
         File.spelling(At - 1).contains("SCENARIO")))
      return true;
  return false;
}

void Analysis::addEdits(const RunUnit &U, size_t Source,
                        const SourceFile &Other) {
  const CompiledText &Text = U.Texts[Source];
  const TokenEdits &Own =
      Edits.try_emplace({Text.File, &Other.lexed()}, *Text.File, Other.lexed())
          .first->second;
  const bool IsCurrent = &Other == U.Files[Source]->onDisk();
  for (const Hunk &H : Own.Hunks) {
    Changed.insert(Other.name().Absolute);
    const ChangedCode Code =
        classifyEdit(U.Recorded->Model, Source, *Text.Live, Own, H, Project);
    const ArrayRef<SpelledToken> Tokens =
        IsCurrent ? Other.lexed().Tokens : Text.File->Tokens;
    const size_t At = IsCurrent ? H.NewBegin : H.OldBegin;
    ImpactReason Reason{
        Other.name().Path,
        Tokens.empty() ? 0 : Tokens[std::min(At, Tokens.size() - 1)].Line,
        "a change to " + Code.What, Code.Is != ChangedCode::Kind::Items};
    if (Code.Is == ChangedCode::Kind::Skipped) {
      Reason.Why += "code that no recorded build compiled";
      if (auto &Open = Skipped.try_emplace(&H, Reason).first->second)
        Open->Tests = unite(Open->Tests, U.Loaders);
      continue;
    }
    Skipped[&H].reset();
    const TestList Tests = Reason.IsWide ? U.Loaders : thatHit(U, Code.Probes);
    if (!Reason.IsWide)
      Direct = unite(Direct, Tests);
    // Code that all have run may be that which registers the tests.
    const bool IsCommon =
        Reason.IsWide || (Tests.size() > 1 && Tests == U.Loaders);
    if (IsCommon) {
      Common = unite(Common, Tests);
      Result.MayAddTests = Result.MayAddTests || definesTests(Other.lexed());
    }
    select(std::move(Reason), Tests);
  }
}

void Analysis::compare(const RunUnit &U, size_t Source) {
  TreeFile &File = *U.Files[Source];
  const SourceFile *Then = formerText(File), *Now = File.onDisk();
  // A generated header is often absent, and only its maker can change it.
  if ((!Then && !Now) || isIgnored(File.name().Absolute))
    return;
  auto Fits = [&](const SourceFile *Text) {
    const gbt::Source &Compiled = U.Recorded->Model.Sources[Source];
    return Text && File.hasSameTests(*Text, Compiled) &&
           File.match(*Text, Compiled);
  };
  if (!Fits(Then) && !Fits(Now))
    OfOtherAge = File.name().Path;
  if (!U.Texts[Source].File || !Now) {
    Changed.insert(File.name().Absolute);
    Common = unite(Common, U.Loaders);
    Result.MayAddTests |= !Now || definesTests(Now->lexed());
    select({File.name().Path, 0,
            Now ? "the data is of neither this text nor that of the revision; "
                  "run 'gbt reset' and record the tests again"
                : "the file is gone",
            true},
           U.Loaders);
    return;
  }
  for (const SourceFile *Other : {Then, Now == Then ? nullptr : Now})
    if (Other && &Other->lexed() != U.Texts[Source].File)
      addEdits(U, Source, *Other);
}

static bool isOurs(StringRef Path) {
  return path::filename(Path).starts_with(".gbt") ||
         isOneOf(path::extension(Path),
                 {SessionExtension, ModelsExtension, CountsExtension,
                  ImportExtension, TestLogExtension});
}

void Analysis::addOtherFile(const std::string &Path, StringRef Since) {
  if (Run.contains(Path) || isIgnored(Path) || isOurs(Path))
    return;
  // A build among the sources leaves its objects and programs there.
  if (auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false);
      File && !Base.tracks(Path) && isBinary((*File)->getBuffer()))
    return;
  selectAll(pathFrom(Tree.root(), Path),
            "a change" + Since +
                (sourceKind(Path)
                     ? " to a source that no recorded test ran with probes"
                     : " to a file that the build or any test may read; if "
                       "none does, name it with --ignore"));
}

Error Analysis::addOtherFiles() {
  Expected<std::vector<std::string>> Paths = Base.changedFiles();
  if (!Paths)
    return Paths.takeError();
  std::set<std::string> Seen(Paths->begin(), Paths->end());
  for (const std::string &Path : Seen)
    addOtherFile(Path, "");

  const std::vector<StringRef> Commits = marksOf(S, Mark::Commit);
  if (Commits.empty() && !OfOtherAge.empty())
    selectAll(OfOtherAge, "the data is of another revision and does not say "
                          "which, so any file may have changed since");
  for (StringRef Commit : Commits) {
    const std::optional<std::vector<std::string>> Older =
        llvm::expectedToOptional(Base.filesChangedSince(Commit));
    if (!Older) {
      selectAll("", "the data is of the commit " + Commit +
                        ", which this repository lacks; try 'git fetch'");
      continue;
    }
    for (const std::string &Path : *Older)
      if (Seen.insert(Path).second)
        addOtherFile(Path, ", since the data was recorded,");
  }
  return Error::success();
}

/// The last parts of the names that \p Text includes, in any arm.
static std::vector<std::string> includedNames(StringRef Text) {
  std::vector<std::string> Names;
  for (StringRef Line : llvm::split(Text, '\n')) {
    const auto [Before, After] = Line.split("include");
    const size_t Open = After.find_first_of("\"<");
    if (Before.rtrim().ends_with("#") && Open != StringRef::npos)
      Names.push_back(
          path::filename(After.substr(Open + 1).take_until([](char C) {
            return C == '"' || C == '>';
          })).str());
  }
  return Names;
}

/// A unit's model lacks the headers that it took for system headers.
void Analysis::addBlindUnits(const std::string &Path,
                             const llvm::SetVector<StringRef> &Includers) {
  const TreeFile *Header = &Tree.file(Path);
  for (const RunUnit &U : Units) {
    if (llvm::is_contained(U.Files, Header) ||
        llvm::none_of(U.Files, [&](const TreeFile *File) {
          return Includers.contains(File->name().Absolute);
        }))
      continue;
    Common = unite(Common, U.Loaders);
    select({Header->name().Path, 0,
            "'" + U.Files.front()->name().Path +
                "' may include it without probes, as with -isystem",
            true},
           U.Loaders);
  }
}

/// A file without probes can use the macros, types and inline functions of a
/// changed one, and leave no trace of that.
void Analysis::addPlainIncluders() {
  if (Changed.empty())
    return;
  const std::string Top = Base.top().rtrim('/').str();
  const ProjectFiles Listed = listSources(Top);
  llvm::StringMap<std::vector<std::string>> Includers;
  for (const std::string &Name : Listed.Sources)
    if (auto File = llvm::MemoryBuffer::getFile(Top + "/" + Name))
      for (const std::string &Included : includedNames((*File)->getBuffer()))
        Includers[Included].push_back(
            Tree.file(Top + "/" + Name).name().Absolute);

  for (const std::string &Path : Changed) {
    llvm::SetVector<StringRef> Reached;
    Reached.insert(Path);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const StringRef File = Reached[Next];
      if (sourceKind(File) != SourceKind::Other &&
          !Measured.contains(File.str()) && !isIgnored(File)) {
        selectAll(pathFrom(Tree.root(), Path),
                  "'" + pathFrom(Tree.root(), File) +
                      "' includes it, and has no probes; instrument that, or "
                      "if no test uses it, name it with --ignore");
        break;
      }
      for (const std::string &Includer : Includers[path::filename(File)])
        Reached.insert(Includer);
    }
    addBlindUnits(Path, Reached);
  }
}

void Analysis::addSharedState() {
  if (Options.AreIndependent || llvm::none_of(Direct, [&](TestIndex Test) {
        return Result.Tests[Test].outerName();
      }))
    return;
  const SharedState State(
      S, Result.Tests, std::vector<CompiledUnit>(Units.begin(), Units.end()));
  for (const auto &[Name, Tests] : State.spread(Direct))
    select({"", 0,
            "an affected test in the same process can leave state in " + Name +
                "; if none does, give --independent",
            true},
           Tests);
}

void Analysis::addDoubtfulTests() {
  llvm::BitVector HasData(Result.Tests.size());
  for (const RunUnit &U : Units)
    for (TestIndex Test : U.Loaders)
      HasData.set(Test);
  for (TestIndex Test = 0; Test < Result.Tests.size(); ++Test)
    if (HasData[Test])
      for (TestIndex Inner : Runnable[Test])
        HasData.set(Inner);
  TestList Failed, Unknown;
  for (TestIndex Test : Result.Runnable) {
    const TestInfo &Info = Result.Tests[Test].Info;
    // The tests after a crash never began.
    Result.MayAddInnerTests |= Info.Ended == TestOutcome::Unfinished;
    if (Info.hasFailed())
      Failed.push_back(Test);
    else if (!HasData[Test])
      Unknown.push_back(Test);
  }
  if (!Failed.empty())
    select({"", 0, "a test that failed may have stopped short of the change",
            true},
           Failed);
  if (!Unknown.empty())
    select({"", 0,
            "nothing is known of a test that ran no instrumented program",
            true},
           Unknown);
  for (const DamagedFile &File : S.Damaged)
    selectAll(File.Path, "the data is damaged, and may lack what a test ran");
}

/// Whether a change outside the tests is in a program that defines some.
bool Analysis::mayRegisterTests() const {
  llvm::DenseSet<const LexedFile *> Seen;
  for (const RunUnit &U : Units) {
    if (llvm::none_of(U.Loaders, [&](TestIndex Test) {
          return llvm::binary_search(Common, Test);
        }))
      continue;
    for (const CompiledText &Text : U.Texts)
      if (Text.File && Seen.insert(Text.File).second &&
          definesTests(*Text.File))
        return true;
  }
  return false;
}

void Analysis::addAssumptions() {
  if (Result.Selected == Result.Runnable)
    return;
  if (marksOf(S, Mark::Commit).empty())
    Result.Assumptions.emplace_back(
        "the data names no commit, so no file is taken to have changed between "
        "it and the revision; record with 'gbt run --test' or 'gbt ctest', or "
        "keep what 'gbt merge' writes");
  std::set<std::optional<StringRef>> Affected;
  for (TestIndex Test : Direct)
    Affected.insert(Result.Tests[Test].outerName());
  Affected.erase(std::nullopt);
  if (!Options.AreIndependent &&
      llvm::any_of(Result.Runnable, [&](TestIndex Test) {
        return Affected.contains(Result.Tests[Test].outerName()) &&
               !llvm::binary_search(Result.Selected, Test);
      }))
    Result.Assumptions.emplace_back(
        "the tests of one process are taken to share only global and static "
        "variables; if their runner hands them other state, run them all, and "
        "if they share none, give --independent");
}

Expected<Impact> Analysis::run() && {
  if (Error E = requireNamedTests(Result.Tests))
    return E;
  if (Error E = locateUnits())
    return E;
  for (RunUnit &U : Units)
    for (size_t Source = 0; Source < U.Files.size(); ++Source)
      U.Texts.push_back(compiledText(U, Source));
  for (const RunUnit &U : Units)
    for (size_t Source = 0; Source < U.Files.size(); ++Source)
      compare(U, Source);
  for (auto &[H, Reason] : Skipped) {
    if (Reason) {
      const TestList Tests = std::exchange(Reason->Tests, {});
      Common = unite(Common, Tests);
      select(*Reason, Tests);
    }
  }
  if (Error E = addOtherFiles())
    return E;
  addPlainIncluders();
  addSharedState();
  if (!Reasons.empty())
    addDoubtfulTests();
  Result.MayAddTests = Result.MayAddTests || mayRegisterTests();
  for (auto &[Key, Reason] : Reasons) {
    Result.Selected = unite(Result.Selected, Reason.Tests);
    Result.Reasons.push_back(std::move(Reason));
  }
  Result.MayAddInnerTests |= Result.MayAddTests;
  addAssumptions();
  return std::move(Result);
}

Expected<Impact> findImpact(const Session &S, StringRef Since,
                            const SourceOptions &Sources,
                            const ImpactOptions &Options, const Lexer &Lex) {
  Expected<Revision> Base =
      Revision::mergeBase(realPath(absolutePath(Sources.Root)), Since);
  if (!Base)
    return Base.takeError();
  return Analysis(S, *Base, Sources, Options, Lex).run();
}

} // namespace gbt
