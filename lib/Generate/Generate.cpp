// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Generate/Generate.h"
#include "StoredTest.h"
#include "Subject/Flags.h"
#include "Verdicts.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Progress.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace gbt {

using namespace std::chrono_literals;

namespace {

/// The tests of a subject, as they would be written.
struct Draft {
  Assembly Made;
  /// Parallel to its tests.
  std::vector<WrittenTest> Named;
  Confirmation Confirmed;
};

/// Takes the subjects through the stages, one after the other.
class Generator {
public:
  Generator(const GenerateOptions &Options, ArrayRef<Subject> Subjects,
            Clock::duration Loading)
      : Options(Options), Subjects(Subjects), Loading(Loading) {}

  Error add(const Subject &S, const std::string &Stem,
            Clock::time_point Deadline);
  Suite take() && { return std::move(Result); }

private:
  void search(const Workbench &Bench, Campaign &Work,
              Clock::time_point Deadline);
  std::vector<Test> earlierTests(const Subject &S) const;
  Error write(const Workbench &Bench, Namer &Words, ArrayRef<WrittenTest> Tests,
              ArrayRef<Examined> Findings, const std::string &Stem);
  Draft settle(const Workbench &Bench, const Namer &Words, const Corpus &Kept,
               Clock::time_point Deadline);
  void confirmDraft(const Workbench &Bench, const Namer &Words, Draft &D,
                    Clock::time_point Deadline) const;
  Clock::duration timeToConfirm(const Workbench &Bench, size_t NumTests) const;

  const GenerateOptions &Options;
  ArrayRef<Subject> Subjects;
  /// What one subject has taken to compile, as a measure of the machine.
  Clock::duration Loading;
  Suite Result;
  llvm::StringSet<> TestNames;
};

} // namespace

static const std::string &pathOf(const Subject &S) {
  return S.Includes.Sources.front().Path;
}

std::vector<Test> Generator::earlierTests(const Subject &S) const {
  std::vector<Test> Tests;
  auto Add = [&](const SuiteTest &Stored) {
    // A shard may have run in another checkout.
    if (llvm::sys::path::filename(Stored.Source) ==
        llvm::sys::path::filename(pathOf(S)))
      if (std::optional<Test> T = restoreTest(S.Api, Stored.Calls))
        Tests.push_back(std::move(*T));
  };
  for (const Suite &Earlier : Options.Earlier) {
    llvm::for_each(Earlier.Tests, Add);
    for (const FoundFault &F : Earlier.Findings)
      Add(F.Reproducer);
  }
  return Tests;
}

/// The markers of the functions in which the \p Earlier suites have proofs.
static llvm::BitVector provedBefore(const Workbench &Bench,
                                    ArrayRef<Suite> Earlier) {
  llvm::StringSet<> Functions;
  for (const Suite &Each : Earlier)
    for (const GoalVerdict &G : Each.Goals)
      if (G.Is == Verdict::Infeasible)
        Functions.insert(G.Function);
  llvm::BitVector Markers(Bench.S.NumMarkers);
  for (const Goal &G : Bench.Aims.all())
    if (Functions.contains(Bench.S.Model.Functions[G.Function].Name))
      for (ProbeIndex Marker : G.Evidence)
        Markers.set(Marker);
  return Markers;
}

Clock::duration Generator::timeToConfirm(const Workbench &Bench,
                                         size_t NumTests) const {
  const Clock::duration Once =
      250ms + 3 * Loading / 2 + NumTests * (Bench.S.Includes.IsCXX ? 7ms : 4ms);
  return Bench.S.OrderDependent.empty() || Options.NumWorkers > 1
             ? Once
             : Once * 4 / 3;
}

static std::string standing(const Workbench &Bench, const Campaign &Work,
                            Clock::duration Elapsed) {
  size_t Total = 0, Covered = 0, Infeasible = 0;
  for (const Goal &G : Bench.Aims.all()) {
    if (G.IsExtra)
      continue;
    ++Total;
    Covered += Bench.Aims.isMet(G, Work.corpus().reached());
    Infeasible += Bench.Aims.isRefuted(G, Work.possible());
  }
  return llvm::formatv("{0} of {1} goals covered, {2} infeasible, after {3} s",
                       Covered, Total, Infeasible, Elapsed / 1s);
}

void Generator::search(const Workbench &Bench, Campaign &Work,
                       Clock::time_point Deadline) {
  const Clock::time_point Start = Clock::now();
  const Clock::duration Share = Deadline - Start;
  Progress Shown(llvm::sys::path::filename(pathOf(Bench.S)));
  Shown.alsoLog();
  Bench.Pool.setAlarm([] { return false; }, 0s);
  Work.start(earlierTests(Bench.S));
  if (Work.isContradictory())
    return;
  if (!Work.failure().empty())
    return Options.Warn("cannot run '" + Bench.S.Compile.File +
                        "': " + Work.failure());

  auto IsDue = [&] {
    Shown.show([&] { return standing(Bench, Work, Clock::now() - Start); });
    // A long run can afford to confirm twice.
    const Clock::duration Confirming = timeToConfirm(Bench, Work.numTests());
    const Clock::duration Reserve =
        (Confirming < Share / 20 ? 2 : 1) * Confirming + Share / 50 +
        std::min(Share / 6,
                 Clock::duration(Work.numTests() * 6ms / Options.NumWorkers));
    // Open goals are worth overrunning the time for; a look for faults is not.
    const Clock::duration Most = Work.wantsAny() ? Share * 3 / 5 : Share;
    return Bench.numInterrupts() > 0 ||
           Clock::now() > Deadline - std::min(Reserve, Most);
  };
  Bench.Pool.setAlarm(IsDue, 100ms);
  if (Options.OnlyMerges)
    Work.prove(provedBefore(Bench, Options.Earlier));
  else
    Work.run(/*Patience=*/Options.Time.count() * 2 / 3 / Subjects.size());
  Result.WasCutShort |= Bench.Pool.isCalledOff();
  Bench.Pool.setAlarm([] { return false; }, 0s);
}

static void hurryAfter(const Workbench &Bench, Clock::time_point Limit) {
  Bench.Pool.setAlarm(
      [&Bench, Limit] {
        return Bench.numInterrupts() > 0 || Clock::now() > Limit;
      },
      10s);
}

/// Names the tests, and takes out those that a real build rejects.
void Generator::confirmDraft(const Workbench &Bench, const Namer &Words,
                             Draft &D, Clock::time_point Deadline) const {
  D.Named = Words.nameTests(D.Made.tests());
  // To overrun a little is better than to leave the tests unconfirmed.
  const Clock::time_point Latest = std::max(Deadline, Clock::now()) + 5s +
                                   4 * timeToConfirm(Bench, D.Named.size());
  Bench.Pool.setAlarm(
      [&Bench, Latest] {
        return Bench.numInterrupts() > 1 || Clock::now() > Latest;
      },
      0s);
  D.Confirmed = confirm(Bench, D.Named);
  for (size_t Index = D.Named.size(); Index-- > 0;) {
    if (auto Cause = D.Confirmed.Rejected.find(D.Named[Index].Name);
        Cause != D.Confirmed.Rejected.end()) {
      D.Made.reject(Index, Cause->second);
      D.Named.erase(D.Named.begin() + Index);
    }
  }
}

Draft Generator::settle(const Workbench &Bench, const Namer &Words,
                        const Corpus &Kept, Clock::time_point Deadline) {
  Draft Best{{Bench, Kept}};
  Best.Made.complete();
  Result.WasCutShort |= Bench.Pool.isCalledOff();
  confirmDraft(Bench, Words, Best, Deadline);
  if (const Confirmation &C = Best.Confirmed; !C.Failure.empty())
    Options.Warn("the tests of '" + Bench.S.Compile.File +
                 "' have passed within gbt, but " +
                 (C.IsBroken ? "fail" : "were not tried") +
                 " as a program of their own: " + C.Failure);

  // Other tests may make up for those that were rejected.
  for (unsigned Round = 0; Round < 2 && !Best.Confirmed.Rejected.empty();
       ++Round) {
    hurryAfter(Bench, Deadline - timeToConfirm(Bench, Best.Named.size()));
    Result.WasCutShort |= Bench.Pool.isCalledOff();
    Draft Next{Best.Made};
    if (Bench.Pool.isCalledOff() || !Next.Made.complete())
      break;
    confirmDraft(Bench, Words, Next, Deadline);
    if (!Next.Confirmed.Failure.empty())
      break;
    Best = std::move(Next);
  }
  return Best;
}

Error Generator::write(const Workbench &Bench, Namer &Words,
                       ArrayRef<WrittenTest> Tests, ArrayRef<Examined> Findings,
                       const std::string &Stem) {
  const Subject &S = Bench.S;
  // Returns the path of the main file.
  auto Write = [&](TestFormat Format, ArrayRef<WrittenTest> Some,
                   StringRef Subfolder,
                   const std::string &Name) -> Expected<std::string> {
    Expected<std::vector<WrittenFile>> Files = writeTests(
        Format, {S.Includes, S.Api, Some, inFolder(Options.Folder, Subfolder),
                 Name, /*AreFindings=*/!Subfolder.empty()});
    if (!Files)
      return Files.takeError();
    return addFiles(Result, std::move(*Files), Subfolder).front();
  };
  auto Record = [&](const WrittenTest &T, const std::string &File) {
    return SuiteTest{T.Name, File, S.Api.Callables[entryOf(T.Calls)].Name,
                     pathOf(S), storeTest(S.Api, withoutClosingSteps(T.Calls))};
  };

  const TestFormat Format = Options.Format.value_or(
      S.Includes.IsCXX ? TestFormat::GoogleTest : TestFormat::Plain);
  std::vector<WrittenTest> Listed = Tests.vec();
  for (const Examined &Found : Findings) {
    const WrittenTest Reproducer = Words.nameFinding(Found);
    Expected<std::string> File =
        Write(TestFormat::Plain, Reproducer, FindingsFolder, Reproducer.Name);
    if (!File)
      return File.takeError();
    Result.Findings.push_back(
        {Found.Stop.Kind, Bench.Native.site(Found.Stop.Site).At,
         Words.functionOf(Found.Stop), Record(Reproducer, *File)});
    // There, reaching the error is what a test is for.
    if (Format == TestFormat::TestComp &&
        (Found.Stop.Kind == FaultKind::Assertion))
      Listed.push_back(Reproducer);
  }
  Expected<std::string> File = Write(Format, Listed, "", Stem);
  if (!File)
    return File.takeError();
  for (const WrittenTest &T : Tests)
    Result.Tests.push_back(Record(T, *File));
  return Error::success();
}

Error Generator::add(const Subject &S, const std::string &Stem,
                     Clock::time_point Deadline) {
  if (Options.Format == TestFormat::TestComp && !S.Includes.IsVerifierTask)
    return writeTests(TestFormat::TestComp, {S.Includes, S.Api}).takeError();
  const bool AreEntriesNamed = !Options.Input.Functions.empty();
  const CodeMap Map(S);
  const Catalog Menu(S, Map, AreEntriesNamed);
  Goals Aims(
      S, functionsToCover(S, Map, Subjects, AreEntriesNamed), Options.Metrics,
      Options.Measured ? findMeasured(*Options.Measured, S.Model, S.Paths)
                       : std::vector<MeasuredFunction>(),
      Options.CallsEveryFunction);
  Aims.keepShard(Options.Shard, Options.NumShards);
  std::unique_ptr<Machine> Native;
  std::unique_ptr<Workers> Pool;
  if (Error E = Machine::create(S, Map, AreEntriesNamed).moveInto(Native))
    return E;
  if (Error E = Workers::create(Options.NumWorkers).moveInto(Pool))
    return E;
  const Workbench Bench{Options, S, Map, Menu, Aims, *Native, *Pool};

  Campaign Work(Bench);
  search(Bench, Work, Deadline);
  if (Work.isContradictory())
    return llvm::createStringError(Work.failure());

  Namer Words(Bench, TestNames);
  hurryAfter(Bench, Deadline - timeToConfirm(Bench, Work.numTests()));
  const std::vector<Examined> Findings =
      hasPredicates(Options.Input) ? std::vector<Examined>()
                                   : assembleFindings(Bench, Work.corpus());
  const Draft Best = settle(Bench, Words, Work.corpus(), Deadline);
  if (Pool->numLost())
    Options.Warn(
        llvm::formatv("{0} of the jobs for '{1}' crashed or ran out of "
                      "memory, and the others went on; see --memory",
                      Pool->numLost(), S.Compile.File));
  for (const WrittenTest &T : Best.Named)
    TestNames.insert(T.Name);

  joinVerdicts(Result.Goals, judge(Bench, Work, Words, Best.Made, Best.Named,
                                   Best.Confirmed));
  if (llvm::json::Value Proofs = Work.prover().describe();
      !Proofs.getAsNull() && !hasPredicates(Options.Input))
    Result.Proofs.push_back(std::move(Proofs));
  return write(Bench, Words, Best.Named, Findings, Stem);
}

Error checkGoals(const GenerateOptions &Options) {
  if (hasPredicates(Options.Input) && !Options.Metrics.empty())
    return llvm::createStringError(
        "a --goal with 'if' cannot go with --cover; use a run for each");
  return Error::success();
}

Expected<Suite> generate(const GenerateOptions &Options) {
  const Clock::time_point Start = Clock::now(), Deadline = Start + Options.Time;
  if (Error E = checkGoals(Options))
    return E;
  Expected<std::vector<Subject>> Subjects =
      loadSubjects(Options.Input, Options.Warn);
  if (!Subjects)
    return Subjects.takeError();
  const std::vector<std::string> Stems =
      stemsOf(llvm::to_vector(llvm::map_range(*Subjects, pathOf)));
  if (Error E = checkFolder(Options.Folder, Stems))
    return E;
  Generator Stages(Options, *Subjects,
                   (Clock::now() - Start) /
                       std::max<size_t>(Subjects->size(), 1));
  // Each gets its share of the time that is left, by the size of its code.
  uint64_t SizeLeft = 0;
  for (const Subject &S : *Subjects)
    SizeLeft += S.NumMarkers + 1;
  for (auto [S, Stem] : llvm::zip_equal(*Subjects, Stems)) {
    const Clock::time_point Now = Clock::now();
    const double Share = double(S.NumMarkers + 1) / double(SizeLeft);
    SizeLeft -= S.NumMarkers + 1;
    if (Error E = Stages.add(S, Stem,
                             Now + std::chrono::duration_cast<Clock::duration>(
                                       (Deadline - Now) * Share)))
      return E;
  }
  return std::move(Stages).take();
}

} // namespace gbt
