// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Generate/Family.h"
#include "../Subject/Flags.h"
#include "../Subject/Names.h"
#include "../Trial.h"
#include "ConfigHeaders.h"
#include "Dimensions.h"
#include "FamilyVerdicts.h"
#include "Products.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Progress.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

using namespace family;
using namespace std::chrono_literals;
using llvm::formatv;

/// For code that no entry point needs, and that may still break a build.
constexpr unsigned MostExtraParses = 32;

namespace {

struct NamedMode {
  StringRef Name;
  FamilyMode Mode;
};

/// Takes a family through the stages.
class FamilyGenerator {
public:
  FamilyGenerator(const GenerateOptions &Options, FamilyMode Mode,
                  const Presence &Has, Workers &Pool, Clock::time_point Start)
      : Options(Options), Has(Has), Space(Has.Space), Start(Start),
        All(Has, Options, Mode),
        Trip{Options, Mode, Pool, Book, All, [this] { return isDue(); }} {}

  Error explore();
  Error finish(Suite &Result);

private:
  bool isDue();
  Error visitAll(const Variant &V, std::optional<unsigned> Pass, Agenda &Goals);
  Error checkFlagsAgainst(const SubjectOptions &Input) const;
  Error write(const SourceTests &File, const std::string &Stem, Suite &Result);
  std::string describe(const ProductSet &Set) const {
    return Space.describe(Set, Space.valid()).str();
  }

  const GenerateOptions &Options;
  const Presence &Has;
  const ProductSpace &Space;
  const Clock::time_point Start;
  Variants All;
  Ledger Book;
  const Expedition Trip;
  Progress Shown{"family"};
  size_t NumVariants = 0;
  /// What one subject has taken to compile, as a measure of the machine.
  Clock::duration Loading{};
  bool WasCutShort = false;
  llvm::StringSet<> Routes;
};

} // namespace

constexpr NamedMode Modes[] = {
    {"complete", FamilyMode::Complete},
    {"once", FamilyMode::Once},
    {"products", FamilyMode::Products},
    {"products-no-reuse", FamilyMode::ProductsWithoutReuse}};

StringRef name(FamilyMode Mode) { return Modes[unsigned(Mode)].Name; }

Expected<FamilyMode> parseFamilyMode(StringRef Name) {
  Expected<const NamedMode &> Found =
      lookUpName<NamedMode>("family mode", Name, Modes);
  if (!Found)
    return Found.takeError();
  return Found->Mode;
}

static int numInterrupts(const GenerateOptions &Options) {
  return Options.Interrupts ? Options.Interrupts->load() : 0;
}

bool FamilyGenerator::isDue() {
  const Clock::duration Elapsed = Clock::now() - Start;
  Shown.show([&] {
    const auto NumDone = llvm::count_if(Book.Goals, [&](const GoalRecord &G) {
      return !G.IsExtra && Trip.open(G, G.Present).isFalse();
    });
    return formatv(
               "{0} of {1} goals decided, variant {2}, after {3} s", NumDone,
               llvm::count_if(Book.Goals, std::not_fn(&GoalRecord::IsExtra)),
               NumVariants, Elapsed / 1s)
        .str();
  });
  // The number of products to confirm on is a guess.
  const size_t NumProducts = Trip.Mode >= FamilyMode::Products
                                 ? NumVariants
                                 : std::min<size_t>(4 + NumVariants, 16);
  const Clock::duration Reserve = NumProducts *
                                  (300ms + Loading + Book.Tests.size() * 4ms) /
                                  Options.NumWorkers;
  WasCutShort |=
      numInterrupts(Options) > 0 ||
      Elapsed + std::min<Clock::duration>(Reserve, Options.Time * 2 / 5) >
          Options.Time * 19 / 20;
  return WasCutShort;
}

Error FamilyGenerator::visitAll(const Variant &V, std::optional<unsigned> Pass,
                                Agenda &Goals) {
  const Clock::time_point Before = Clock::now();
  Expected<std::vector<Subject>> Subjects = loadSubjects(V.Input, Options.Warn);
  if (!Subjects)
    return Subjects.takeError();
  Loading = (Clock::now() - Before) / std::max<size_t>(Subjects->size(), 1);
  Goals.clear();
  for (Subject &S : *Subjects) {
    if (Error E = checkFeatureVariables(S, V.Input))
      return E;
    for (const Route &R : S.Routes)
      Routes.insert(R.Text);
    Expected<Agenda> Own =
        visit(Trip, Standing(Has, All, V, S), S, *Subjects, Pass);
    if (!Own)
      return Own.takeError();
    llvm::append_range(Goals, *Own);
  }
  return Error::success();
}

/// A flag that has found its place in no variant is a mistake, for which the
/// loader of one product has the words.
Error FamilyGenerator::checkFlagsAgainst(const SubjectOptions &Input) const {
  auto IsEntry = [&](StringRef Pattern) {
    return llvm::any_of(Book.Dialects, [&](const Dialect &D) {
      return llvm::any_of(D.Api.Callables, [&](const Callable &C) {
        return C.IsEntry && matchesName(Pattern, C.Name);
      });
    });
  };
  SubjectOptions Rest = Input;
  Rest.IsVariant = false;
  Rest.References.clear();
  std::erase_if(Rest.Functions, IsEntry);
  std::erase_if(Rest.Assumptions, [&](StringRef Flag) {
    return IsEntry(splitAssumption(Flag).first);
  });
  std::erase_if(Rest.Routes, [&](auto &Flag) { return Routes.contains(Flag); });
  if (Rest.Functions.empty() && Rest.Assumptions.empty() && Rest.Routes.empty())
    return Error::success();
  return loadSubjects(Rest, Options.Warn).takeError();
}

Error FamilyGenerator::explore() {
  Shown.alsoLog();
  std::vector<std::pair<std::unique_ptr<Variant>, Agenda>> Visited;
  while (NumVariants == 0 || !isDue()) {
    Expected<std::unique_ptr<Variant>> Next = All.next();
    if (!Next)
      return Next.takeError();
    if (!*Next)
      break;
    ++NumVariants;
    auto &[V, Goals] = Visited.emplace_back(std::move(*Next), Agenda());
    if (Error E = visitAll(*V, 0, Goals))
      return E;
  }
  for (unsigned Done = 0; Done < MostExtraParses && !isDue(); ++Done) {
    Expected<bool> WasLeft = All.parseAnother();
    if (!WasLeft)
      return WasLeft.takeError();
    if (!*WasLeft)
      break;
  }
  if (!WasCutShort)
    if (Error E = checkFlagsAgainst(All.inputFor(Space.pick(~All.broken()))))
      return E;

  auto Revisit = [&](std::optional<unsigned> Pass, auto HasWork) -> Error {
    for (auto &[V, Goals] : Visited)
      if (llvm::any_of(
              Goals,
              [&](auto &Each) { return HasWork(*Each.first, Each.second); }) &&
          !isDue())
        if (Error E = visitAll(*V, Pass, Goals))
          return E;
    return Error::success();
  };
  auto IsOpen = [&](const GoalRecord &G, const ProductSet &Among) {
    return !G.IsExtra && !Trip.open(G, Among).isFalse();
  };
  auto LacksTests = [&](const GoalRecord &G, const ProductSet &Among) {
    return llvm::any_of(Book.Tests, [&](const FamilyTest &T) {
      return T.Record.Function == G.Described.Function &&
             !Among.implies(T.Tried);
    });
  };
  for (unsigned Pass = 1;
       !Options.OnlyMerges && patienceIn(Pass) < Effort(Options.Time.count());
       ++Pass)
    if (Error E = Revisit(Pass, IsOpen))
      return E;
  if (Trip.Mode != FamilyMode::Complete)
    return Error::success();
  return Revisit(std::nullopt, LacksTests);
}

Error FamilyGenerator::write(const SourceTests &File, const std::string &Stem,
                             Suite &Result) {
  const Dialect &Unit = File.dialect();
  // Returns the paths of the files.
  auto Write = [&](TestFormat Format, ArrayRef<const FamilyTest *> Tests,
                   StringRef Subfolder,
                   const std::string &Name) -> Expected<Words> {
    Expected<std::vector<WrittenFile>> Files =
        File.write(Format, Tests, inFolder(Options.Folder, Subfolder), Name,
                   /*AreFindings=*/!Subfolder.empty());
    if (!Files)
      return Files.takeError();
    return addFiles(Result, std::move(*Files), Subfolder);
  };
  auto Record = [&](const FamilyTest &T, const std::string &Path) {
    SuiteTest Entry = T.Record;
    Entry.File = Path;
    Entry.Condition = describe(T.On - All.broken());
    return Entry;
  };

  for (FamilyFinding &F : llvm::make_second_range(Book.Findings)) {
    FamilyTest &T = F.Reproducer;
    if (T.Record.Source != Unit.source() || T.On.implies(All.broken()))
      continue;
    T.Head.Comment.push_back(
        "One product that has it is built with " +
        llvm::join(Space.flagsOf(Space.pick(T.On - All.broken())), " ") + ".");
    Expected<Words> Paths =
        Write(TestFormat::Plain, &T, FindingsFolder, T.Head.Name);
    if (!Paths)
      return Paths.takeError();
    Result.Findings.push_back(
        {F.Kind, F.At, F.Function, Record(T, Paths->front())});
  }

  const TestFormat Format = Options.Format.value_or(
      Unit.Includes.IsCXX ? TestFormat::GoogleTest : TestFormat::Plain);
  const std::vector<const FamilyTest *> Tests = testsOf(Book, Unit.source());
  Expected<Words> Paths = Write(Format, Tests, "", Stem);
  if (!Paths)
    return Paths.takeError();
  for (const FamilyTest *T : Tests)
    Result.Tests.push_back(Record(*T, Paths->front()));
  std::erase_if(*Paths, [](StringRef Path) { return Path.ends_with(".h"); });
  SuiteBuild Build{*Paths,
                   inFolder(Trip.Pool.homeFolder(), Unit.Compile.Directory),
                   Unit.Compile.Compiler,
                   buildFlags(Unit.Compile, Unit.Includes, Unit.Libraries)};
  if (Format == TestFormat::GoogleTest)
    Build.Flags.insert(Build.Flags.end(), {"-lgtest_main", "-lgtest"});
  Result.Family->Builds.push_back(std::move(Build));
  return Error::success();
}

Error FamilyGenerator::finish(Suite &Result) {
  SuiteFamily &Family = *Result.Family;
  const ProductSet Care = Space.valid() - All.broken();
  for (FamilyTest &T : Book.Tests)
    if (!T.On.meets(Care))
      Book.reject(T, "its products do not compile");
  if (Trip.Mode < FamilyMode::Products)
    Book.dropRedundant(Trip.Mode == FamilyMode::Once);
  Expected<Words> OverlayFlags =
      overlayHeaders(Family.ConfigHeaders, Space, Trip.Pool.scratchFolder());
  if (!OverlayFlags)
    return OverlayFlags.takeError();

  Words Sources;
  for (const Dialect &D : Book.Dialects)
    if (!D.Api.Callables.empty() && !llvm::is_contained(Sources, D.source()))
      Sources.push_back(D.source());
  const Words Stems = stemsOf(Sources);
  if (Error E = checkFolder(Options.Folder, Stems))
    return E;
  const std::vector<Point> Products = chooseProducts(Book, Space, Care);
  // To overrun a little is better than to leave the tests unconfirmed.
  const Clock::time_point Latest =
      std::max(Start + Options.Time, Clock::now()) + 10s + Options.Time / 2;
  Trip.Pool.setAlarm(
      [&] { return numInterrupts(Options) > 1 || Clock::now() > Latest; }, 0s);
  for (auto [Source, Stem] : llvm::zip_equal(Sources, Stems)) {
    const SourceTests File(Has, Book, Source, Care);
    confirm(Trip, Space, File, Products, *OverlayFlags);
    if (Error E = write(File, Stem, Result))
      return E;
  }

  for (auto [Index, P] : llvm::enumerate(Products)) {
    SuiteProduct &Listed = Family.Products.emplace_back(
        SuiteProduct{nameOfProduct(Index), Space.flagsOf(P)});
    for (const FamilyTest &T : Book.Tests)
      if (Space.contains(T.On, P))
        Listed.Tests.push_back(T.Head.Name);
  }
  for (const BrokenProducts &E : All.errors())
    Family.Errors.push_back({E.At.Path, E.At.Line, E.Message, describe(E.On),
                             Space.flagsOf(Space.pick(E.On))});
  Result.Goals = judge(Trip, Has);
  Result.WasCutShort = WasCutShort;
  if (Trip.Pool.numLost())
    Options.Warn(
        formatv("{0} of the jobs crashed or ran out of memory, and the "
                "others went on; see --memory",
                Trip.Pool.numLost()));
  return Error::success();
}

/// An #error is a finding, and its products are no longer valid.
static Error excludeErrors(const Presence &Has, ProductSpace &Space,
                           SuiteFamily &Family) {
  ProductSet Stopped;
  for (auto [E, On] : llvm::zip_equal(Has.Code.Errors, Has.errors())) {
    if (!On.meets(Space.valid()))
      continue;
    if (Space.valid().implies(Stopped |= On))
      return llvm::createStringError(
          formatv("no product compiles: {0}:{1}: #error {2}", E.At.Path,
                  E.At.Line, E.Message));
    Family.Errors.push_back({E.At.Path, E.At.Line, "#error " + E.Message,
                             Space.describe(On, Space.valid()).str(),
                             Space.flagsOf(Space.pick(On))});
  }
  Space.restrictTo(~Stopped);
  return Error::success();
}

/// Goals that only such an arm leads to would be infeasible, with no word why.
static void warnOfMissingValues(const Presence &Has,
                                const GenerateOptions &Options) {
  for (auto [Index, R] : llvm::enumerate(Has.Code.Regions)) {
    const UnitFile &F = Has.Code.Files[R.File];
    if (!F.IsGiven || R.Arm == NoArm || !Has.of(Index).isFalse() ||
        Has.of(R.Parent).isFalse())
      continue;
    const std::vector<Atom> Atoms = atomsOf(R.Presence);
    const auto Compared = llvm::find_if(
        Atoms, [](const Atom &A) { return A.Is != Atom::Kind::Defined; });
    if (Compared != Atoms.end() && llvm::all_of(Atoms, [&](const Atom &A) {
          return Has.dimensionOf(A.Name) != None;
        }))
      Options.Warn(formatv("no product has the code of '{0}' under '{1}'; if "
                           "features take other "
                           "values, give them as in --features {2}=0..2",
                           llvm::sys::path::filename(F.path()),
                           R.Presence.str(), Compared->Name));
  }
}

static Error checkOptions(const GenerateOptions &Options) {
  if (Options.Measured)
    return llvm::createStringError(
        "--missing is for one product; leave out the features");
  if (Options.Format == TestFormat::TestComp)
    return llvm::createStringError(
        "Test-Comp has no place for products; use --emit c");
  return checkGoals(Options);
}

Expected<Suite> generateFamily(const GenerateOptions &Given,
                               const FamilyOptions &Products) {
  const Clock::time_point Start = Clock::now();
  GenerateOptions Options = Given;
  // Each variant would repeat them.
  Options.Warn = [&Given, Told = std::make_shared<llvm::StringSet<>>()](
                     const Twine &Warning) {
    if (Told->insert(Warning.str()).second)
      Given.Warn(Warning);
  };
  if (Error E = checkOptions(Options))
    return E;
  if (Error E = checkFolder(Options.Folder, {}))
    return E;
  Expected<Outline> Code =
      outlineOf(Options.Input.Files, Products.Features.ConfigHeaders);
  if (!Code)
    return Code.takeError();

  Suite Result;
  Result.Family = std::make_shared<SuiteFamily>();
  SuiteFamily &Family = *Result.Family;
  Family.Mode = name(Products.Mode);
  for (const UnitFile &F : Code->Files) {
    if (F.IsGiven)
      Family.Sources[F.path().str()] = llvm::xxh3_64bits(F.lexed().Text);
    if (F.IsConfigHeader && !llvm::is_contained(Family.ConfigHeaders, F.path()))
      Family.ConfigHeaders.emplace_back(F.path());
  }
  Expected<ProductSpace> Space = spaceOf(*Code, Products, Options.Warn);
  if (!Space)
    return Space.takeError();
  Family.Space = std::move(*Space);
  const Presence Has(*Code, Family.Space, Products.Base.Usual);
  warnOfMissingValues(Has, Options);
  if (Error E = excludeErrors(Has, Family.Space, Family))
    return E;

  std::unique_ptr<Workers> Pool;
  if (Error E = Workers::create(Options.NumWorkers).moveInto(Pool))
    return E;
  FamilyGenerator Stages(Options, Products.Mode, Has, *Pool, Start);
  if (Error E = Stages.explore())
    return E;
  if (Error E = Stages.finish(Result))
    return E;
  return Result;
}

} // namespace gbt
