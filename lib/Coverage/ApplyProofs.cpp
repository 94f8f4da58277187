// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ApplyProofs.h"
#include "SourceTree.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace path = llvm::sys::path;

/// A test may wrap these: no proof counts on more than the standard says of
/// them.
static constexpr StringRef Wrappable[] = {
    "main",    "malloc", "calloc",        "realloc",        "reallocarray",
    "free",    "strdup", "aligned_alloc", "posix_memalign", "quick_exit",
    "strndup", "exit",   "_exit",         "_Exit",          "abort",
    "fopen",   "fclose"};

namespace {

/// Why a proof does not hold; empty if it does.
using Objection = std::string;

/// An obligation of a function: item, metric and event.
using ObligationKey = std::tuple<ItemIndex, Metric, Event>;

struct Claim {
  const StoredUnit *Unit;
  const StoredFunction *Function;
};

/// Compares the stored units with the measured ones.
class Comparer {
public:
  Comparer(const Results &R, const SourceOptions &Options, const Lexer &Lex);

  /// The compiled files that a stored path may mean. A proof may come from
  /// another checkout, and then they are those that share most of its end.
  ArrayRef<const FileName *> locate(StringRef Path);

  /// Compares the scope \p Index as \p Build has it.
  const Objection &check(const StoredUnit &Stored, uint32_t Index,
                         const MatchedUnit &Build);
  /// Compares it in all the builds that have it.
  const Objection &checkAll(const StoredUnit &Stored, uint32_t Index);

private:
  std::optional<uint32_t> find(StringRef Path, const MatchedUnit &Build);
  Objection compare(const StoredUnit &Stored, const StoredScope &Scope,
                    const MatchedUnit &Build);
  Objection compareAll(const StoredUnit &Stored, uint32_t Index);
  std::string nameOf(StringRef Path);

  const Results &R;
  const SourceOptions &Options;
  const Lexer &Lex;
  /// By the last part of the path.
  llvm::StringMap<llvm::SetVector<const FileName *>> Files;
  llvm::StringMap<SmallVector<const FileName *, 1>> Located;
  /// By scope and build, which is null for all builds.
  std::map<std::pair<const StoredScope *, const RecordedUnit *>, Objection>
      Objections;
};

} // namespace

static auto allUnits(const MatchedUnits &Units) {
  return llvm::concat<const MatchedUnit>(Units.Fresh, Units.Stale,
                                         Units.Unwanted);
}

Comparer::Comparer(const Results &R, const SourceOptions &Options,
                   const Lexer &Lex)
    : R(R), Options(Options), Lex(Lex) {
  for (const MatchedUnit &U : allUnits(R.Units))
    for (const MatchedSource &S : U.Sources)
      Files[path::filename(S.Name->Absolute)].insert(S.Name);
}

static size_t sharedEnd(StringRef A, StringRef B) {
  return std::distance(path::rbegin(A),
                       std::mismatch(path::rbegin(A), path::rend(A),
                                     path::rbegin(B), path::rend(B))
                           .first);
}

ArrayRef<const FileName *> Comparer::locate(StringRef Path) {
  auto [Entry, IsNew] = Located.try_emplace(Path);
  SmallVector<const FileName *, 1> &Best = Entry->second;
  if (!IsNew)
    return Best;
  TreeFile &InPlace = R.Units.Tree->file(Path);
  const FileName &Name = InPlace.name();
  const auto &Namesakes = Files[path::filename(Name.Absolute)];
  if (Namesakes.contains(&Name))
    return Best = {&Name};
  if (Name.IsUnderRoot && InPlace.exists())
    return Best;
  size_t Most = 0;
  for (const FileName *Other : Namesakes) {
    const size_t Shared = sharedEnd(Path, Other->Absolute);
    if (Shared > Most)
      Best.clear();
    Most = std::max(Most, Shared);
    if (Shared == Most)
      Best.push_back(Other);
  }
  return Best;
}

std::string Comparer::nameOf(StringRef Path) {
  ArrayRef<const FileName *> Found = locate(Path);
  return (Found.empty() ? R.Units.Tree->file(Path).name() : *Found[0]).Path;
}

std::optional<uint32_t> Comparer::find(StringRef Path,
                                       const MatchedUnit &Build) {
  // Names from another matching of the same files are other objects.
  for (const FileName *Wanted : locate(Path))
    for (auto [Index, S] : llvm::enumerate(Build.Sources))
      if (S.Name->Absolute == Wanted->Absolute)
        return Index;
  return std::nullopt;
}

static std::string describe(const MatchedUnit &Build) {
  const std::string &Config = Build.Recorded->Model.Config;
  return "the build of " + Build.Sources.front().Name->Path +
         (Config.empty() ? "" : " in configuration '" + Config + "'");
}

static Objection compareTraits(ArrayRef<Trait> Proved, const MatchedUnit &U) {
  std::map<StringRef, StringRef> Rest;
  for (const Trait &T : Proved)
    Rest[T.Name] = T.Value;
  for (const Trait &T : U.Recorded->Model.Traits) {
    if (T.Value == IgnoredByClang)
      return describe(U) + " has " + T.Name + ", which proofs cannot follow";
    const StringRef Other = Rest[T.Name];
    if (Other != T.Value)
      return T.Name + " is " + T.Value + " in " + describe(U) + ", and " +
             (Other.empty() ? "unknown" : Other.str()) + " in the proof";
    Rest.erase(T.Name);
  }
  if (Rest.empty())
    return "";
  return describe(U) + " is by an older gbt, which kept too little of its code "
                       "and target; rebuild it";
}

Objection Comparer::compare(const StoredUnit &Stored, const StoredScope &Scope,
                            const MatchedUnit &Build) {
  const Unit &Model = Build.Recorded->Model;
  if (!Model.Failure.empty())
    return describe(Build) + " is not instrumented";
  if (Objection Other = compareTraits(Stored.Traits, Build); !Other.empty())
    return Other;
  const std::optional<uint32_t> Root = find(Scope.Path, Build);
  if (!Root)
    return describe(Build) + " has the code without " + nameOf(Scope.Path) +
           ", as part of which it was proved";

  std::multimap<uint64_t, StringRef> Rest;
  for (const StoredFile &File : Scope.Files)
    Rest.emplace(File.ExpandedHash, File.Path);
  for (uint32_t Index : scopeOf(Model, *Root)) {
    const uint64_t Hash = Model.Sources[Index].ExpandedHash;
    if (auto Same = Rest.find(Hash); Same != Rest.end())
      Rest.erase(Same);
    else if (Hash)
      return "the code of " + Build.Sources[Index].Name->Path +
             ", with its macros expanded, is different in " + describe(Build);
  }
  if (!Rest.empty())
    return describe(Build) + " lacks the code of " +
           nameOf(Rest.begin()->second);

  for (const Rename &Each : Model.Renames)
    if (!llvm::is_contained(Stored.Renamed, Each.Written) &&
        !llvm::is_contained(Wrappable, Each.Written))
      return describe(Build) + " puts '" + Each.Compiled +
             "' in the place of '" + Each.Written + "'";
  return "";
}

const Objection &Comparer::check(const StoredUnit &Stored, uint32_t Index,
                                 const MatchedUnit &Build) {
  const StoredScope &Scope = Stored.Scopes[Index];
  auto [Entry, IsNew] = Objections.try_emplace({&Scope, Build.Recorded});
  if (IsNew)
    Entry->second = compare(Stored, Scope, Build);
  return Entry->second;
}

Objection Comparer::compareAll(const StoredUnit &Stored, uint32_t Index) {
  const StringRef Path = Stored.Scopes[Index].Path;
  std::vector<const RecordedUnit *> Holders;
  for (const MatchedUnit &U : allUnits(R.Units))
    if (find(Path, U))
      Holders.push_back(U.Recorded);
  // The selection may have left them out, and then none knows if it is stale.
  const MatchedUnits Matched =
      matchUnits(Holders, Options, Lex, [](const FileName &) { return true; });
  if (!Matched.Changed.empty())
    return Matched.Changed.front().Path + " has changed since it was built";
  if (Matched.Fresh.empty())
    return nameOf(Path) + " is needed too, and no measured build has it";
  for (const MatchedUnit &U : Matched.Fresh)
    if (const Objection &Other = check(Stored, Index, U); !Other.empty())
      return Other;
  return "";
}

const Objection &Comparer::checkAll(const StoredUnit &Stored, uint32_t Index) {
  auto [Entry, IsNew] =
      Objections.try_emplace({&Stored.Scopes[Index], nullptr});
  if (IsNew)
    Entry->second = compareAll(Stored, Index);
  return Entry->second;
}

namespace {

/// A build of the function at hand.
struct KnownBuild {
  const FunctionBuild *Build;
  /// For each of its items, that of the result.
  std::vector<ItemIndex> Items;
  /// The obligations of the result that it compiles, and does not rule out.
  std::set<ObligationKey> Compiled;
};

/// Applies all the claims about one function.
class FunctionProver {
public:
  FunctionProver(Results &R, FunctionResult &F, Comparer &Compare);

  void apply(const Claim &C);
  void finish();

private:
  Objection objectionOf(const KnownBuild &B, const Claim &C);
  void accept(ObligationResult &O, const Claim &C, const StoredProof &P);
  void addCaveat(Caveat::Kind Is, const Range &At, const Twine &Message);

  Results &R;
  FunctionResult &F;
  Comparer &Compare;
  std::vector<KnownBuild> Builds;
  std::map<ObligationKey, ObligationResult *> Obligations;
  /// By suite and objection, the obligations whose proofs it discards. Null
  /// stands for those that cannot be found.
  std::map<std::pair<StringRef, Objection>,
           std::vector<const ObligationResult *>>
      Discarded;
  bool HasValidClaim = false;
};

} // namespace

FunctionProver::FunctionProver(Results &R, FunctionResult &F, Comparer &Compare)
    : R(R), F(F), Compare(Compare) {
  for (ObligationResult &O : F.Obligations)
    Obligations[{O.Item, O.Of, O.Wants}] = &O;
  for (const FunctionBuild &Build : F.Builds) {
    KnownBuild &B = Builds.emplace_back(
        KnownBuild{&Build, findItems(F, *Build.Model, [&](const Place &P) {
                     return Build.Unit->resolve(P);
                   })});
    if (Build.Model->Used == F.Used)
      for (const Obligation &O : obligationsOf(*Build.Model))
        if (!O.IsRuledOut)
          B.Compiled.insert({B.Items[O.Item], O.Of, O.Wants});
  }
}

Objection FunctionProver::objectionOf(const KnownBuild &B, const Claim &C) {
  const MatchedUnit &U = *B.Build->Unit;
  const Function &Model = *B.Build->Model;
  const StoredFunction &Proved = *C.Function;
  if (const Objection &Other = Compare.check(*C.Unit, Proved.Scope, U);
      !Other.empty())
    return Other;
  if (llvm::is_contained(Model.Instances, 0))
    return describe(U) + " has an instantiation that cannot be identified";
  if (!std::ranges::includes(Proved.Instances, Model.Instances))
    return describe(U) + " has other instantiations";
  if (Model.At.First != Proved.Token || Model.At.Path != Proved.Way ||
      Model.Items.size() != Proved.NumItems ||
      llvm::any_of(Proved.Proofs, [&](const StoredProof &P) {
        return Model.Items[P.Item].At.First != P.Token;
      }))
    return "it is written differently in " + describe(U);
  return "";
}

void FunctionProver::addCaveat(Caveat::Kind Is, const Range &At,
                               const Twine &Message) {
  if (At.File)
    R.Caveats.insert({Is, At.File->name().Path, At.begin(), Message.str()});
}

void FunctionProver::accept(ObligationResult &O, const Claim &C,
                            const StoredProof &P) {
  const std::string &Origin = C.Unit->Origin;
  if (O.Count) {
    // Several metrics share what a witness did, and so this caveat.
    const Range &At = F.Items[O.Witness].At;
    if (P.Assumptions.empty())
      addCaveat(Caveat::Kind::Contradiction, At,
                "a test did here what " + Origin +
                    " proves impossible; it ran into undefined behaviour or a "
                    "mock, or else the proof is wrong");
    else
      addCaveat(Caveat::Kind::Assumption, At,
                "a test did here what " + Origin +
                    " proves impossible, so it broke the assumption '" +
                    llvm::join(P.Assumptions, "' or '") + "'");
    return;
  }
  if (O.Proved ? O.Proved->Assumptions.size() <= P.Assumptions.size()
               : O.status() != Status::Uncovered)
    return;
  O.Proved = &*R.Proofs.insert({Origin, P.Assumptions}).first;
}

void FunctionProver::apply(const Claim &C) {
  std::vector<Objection> Objections;
  const KnownBuild *Same = nullptr;
  for (const KnownBuild &B : Builds)
    if (Objections.emplace_back(objectionOf(B, C)).empty())
      Same = &B;
  if (!Same)
    return Discarded[{C.Unit->Origin, Objections.front()}].push_back(nullptr);

  HasValidClaim = true;
  for (const StoredProof &P : C.Function->Proofs) {
    const ObligationKey Key = {Same->Items[P.Item], P.Of, P.Wants};
    const auto Found = Obligations.find(Key);
    if (Found == Obligations.end())
      continue;
    StringRef Why;
    for (auto [B, Other] : llvm::zip_equal(Builds, Objections))
      if (Why.empty() && B.Compiled.contains(Key))
        Why = Other;
    for (uint32_t Scope : P.ReliesOn)
      if (Why.empty())
        Why = Compare.checkAll(*C.Unit, Scope);
    if (Why.empty())
      accept(*Found->second, C, P);
    else
      Discarded[{C.Unit->Origin, Why.str()}].push_back(Found->second);
  }
}

void FunctionProver::finish() {
  updateLines(F);
  // Proofs for several targets may be given together, and those for the others
  // are no loss.
  auto IsLoss = [&](const ObligationResult *O) {
    return O ? O->status() == Status::Uncovered : !HasValidClaim;
  };
  for (const auto &[Cause, Lost] : Discarded)
    if (llvm::any_of(Lost, IsLoss))
      addCaveat(Caveat::Kind::Discarded, F.At,
                "proofs about '" + F.Name + "' from " + Cause.first +
                    " are discarded: " + Cause.second);
}

/// The functions that a claim may be about. After an edit its place tells
/// nothing, and then that is all of its name.
static SmallVector<FunctionResult *, 1>
candidatesOf(const StoredFunction &Proved,
             ArrayRef<FunctionResult *> Namesakes) {
  SmallVector<FunctionResult *, 1> InPlace;
  for (FunctionResult *F : Namesakes)
    if (llvm::any_of(F->Builds, [&](const FunctionBuild &B) {
          return B.Model->At.First == Proved.Token &&
                 B.Model->At.Path == Proved.Way;
        }))
      InPlace.push_back(F);
  if (InPlace.empty())
    llvm::append_range(InPlace, Namesakes);
  return InPlace;
}

void applyProofs(Results &R, ArrayRef<StoredUnit> Stored,
                 const SourceOptions &Options, Selector &Select,
                 const Lexer &Lex) {
  if (Stored.empty())
    return;
  std::map<std::pair<const FileName *, std::string>,
           SmallVector<FunctionResult *, 1>>
      ByName;
  llvm::DenseSet<const FileName *> Measured;
  for (const std::unique_ptr<FunctionResult> &F : R.Functions) {
    if (!F->At.File || !Select.selectsFile(F->At.File->name()))
      continue;
    const FunctionBuild &First = F->Builds.front();
    const FileName *File = First.Unit->Sources[First.Model->At.Source].Name;
    Measured.insert(File);
    ByName[{File, writtenName(First.Unit->Recorded->Model, *First.Model)}]
        .push_back(F.get());
  }

  Comparer Compare(R, Options, Lex);
  llvm::MapVector<FunctionResult *, std::vector<Claim>> Claims;
  for (const StoredUnit &U : Stored) {
    for (const StoredFunction &Proved : U.Functions) {
      ArrayRef<const FileName *> Files = Compare.locate(Proved.Path);
      if (Files.empty())
        R.Caveats.insert({Caveat::Kind::Discarded,
                          U.Origin,
                          {},
                          "its proofs about " + Proved.Path +
                              " are discarded: no build has that file"});
      for (const FileName *File : Files) {
        const auto Found = ByName.find({File, Proved.Name});
        if (Found != ByName.end())
          for (FunctionResult *F : candidatesOf(Proved, Found->second))
            Claims[F].push_back({&U, &Proved});
        else if (Measured.contains(File))
          R.Caveats.insert({Caveat::Kind::Discarded,
                            File->Path,
                            {},
                            "proofs about '" + Proved.Name + "' from " +
                                U.Origin +
                                " are discarded: no build has that function"});
      }
    }
  }
  for (auto &[F, OfFunction] : Claims) {
    FunctionProver Prover(R, *F, Compare);
    for (const Claim &C : OfFunction)
      Prover.apply(C);
    Prover.finish();
  }
}

} // namespace gbt
