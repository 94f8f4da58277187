// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Sources.h"
#include "SourceTree.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Model/Serialization.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

Range MatchedUnit::resolve(const Place &P) const {
  const MatchedSource &S = Sources[P.Source];
  if (!S.Live)
    return {nullptr, P.First, P.Last};
  return {S.File, (*S.Live)[P.First], (*S.Live)[P.Last]};
}

StringRef ChangedFile::message() const {
  return IsMissing ? "cannot be read, so the data of code that was compiled "
                     "from it is ignored; if it has moved, use --path-map; if "
                     "it is gone for good, run 'gbt reset'"
                   : "differs from the code that was compiled, whose data is "
                     "ignored; rebuild and run the tests again";
}

/// For each source, how many live tokens the places in it call for.
static std::vector<uint64_t> tokensNeeded(const Unit &U) {
  std::vector<uint64_t> Needed(U.Sources.size());
  auto Add = [&](const Place &P) {
    Needed[P.Source] =
        std::max(Needed[P.Source], uint64_t(std::max(P.First, P.Last)) + 1);
  };
  for (const Function &F : U.Functions) {
    Add(F.At);
    for (const Item &I : F.Items)
      Add(I.At);
  }
  for (const Omission &O : U.Omissions)
    Add(O.At);
  return Needed;
}

static const std::string *embeddedText(const RecordedUnit &U, const Source &S) {
  auto Found = U.Texts.find(S.Path);
  return Found == U.Texts.end() ? nullptr : Found->second.get();
}

namespace {
/// A unit between finding its files and reading them.
struct LocatedUnit {
  const RecordedUnit *Recorded;
  std::vector<TreeFile *> Files;
  std::vector<uint64_t> TokensNeeded;
};
} // namespace

static MatchedSource matchFile(const LocatedUnit &U, size_t Index) {
  const Source &Compiled = U.Recorded->Model.Sources[Index];
  TreeFile &File = *U.Files[Index];
  MatchedSource Result{.Name = &File.name(),
                       .HoldsItems = U.TokensNeeded[Index] > 0};
  if (Result.HoldsItems)
    Result.File = File.reference();
  else if (const std::string *Text = embeddedText(*U.Recorded, Compiled))
    Result.File = File.embedded(*Text);
  else if (U.Recorded->Texts.empty())
    Result.File = File.onDisk();

  // A unit that failed early never learnt its tokens. It stands as long as its
  // file does.
  if (!U.Recorded->Model.Failure.empty() && !Compiled.CodeHash) {
    Result.HasChanged = !Result.File && File.name().IsUnderRoot;
    return Result;
  }
  if (!Result.File) {
    // Generated headers and other people's code are often absent from the
    // machine that makes the report.
    Result.HasChanged =
        Result.HoldsItems && (Index == 0 || File.name().IsUnderRoot);
    return Result;
  }
  Result.Live = File.match(*Result.File, Compiled);
  if (Result.Live && Result.Live->size() < U.TokensNeeded[Index])
    Result.Live = nullptr;
  Result.HasChanged = !Result.Live;
  Result.HasOtherTests =
      Result.Live && !File.hasSameTests(*Result.File, Compiled);
  return Result;
}

static bool hasRun(const MatchedUnit &U) { return !U.Recorded->Tests.empty(); }

static bool hasOtherTests(const MatchedUnit &U) {
  return llvm::any_of(U.Sources,
                      [](const MatchedSource &S) { return S.HasOtherTests; });
}

/// Drops the stale units that the user need not hear of, and those that took
/// their arms by tests that a later build has replaced.
static void dropReplaced(MatchedUnits &Units) {
  auto KeyOf = [](const MatchedUnit &U) {
    return std::pair(U.Sources.front().Name,
                     StringRef(U.Recorded->Model.Config));
  };
  llvm::DenseMap<std::pair<const FileName *, StringRef>, bool> FreshHasRun;
  for (const MatchedUnit &U : Units.Fresh)
    if (U.Recorded->Model.Failure.empty() && !hasOtherTests(U))
      FreshHasRun[KeyOf(U)] |= hasRun(U);
  llvm::erase_if(Units.Fresh, [&](const MatchedUnit &U) {
    auto Later = FreshHasRun.find(KeyOf(U));
    return hasOtherTests(U) && Later != FreshHasRun.end() &&
           (Later->second || !hasRun(U));
  });
  llvm::erase_if(Units.Stale, [&](const MatchedUnit &U) {
    auto Fresh = FreshHasRun.find(KeyOf(U));
    if (Fresh != FreshHasRun.end())
      return Fresh->second || !hasRun(U);
    // Builds leave the objects of deleted sources behind.
    return !hasRun(U) && !U.Sources.front().File;
  });
}

static std::vector<ChangedFile> changedFiles(ArrayRef<MatchedUnit> Stale) {
  std::map<StringRef, bool> IsMissing;
  for (const MatchedUnit &U : Stale)
    for (const MatchedSource &S : U.Sources)
      if (S.HasChanged)
        IsMissing[S.Name->Path] = !S.File;
  std::vector<ChangedFile> Result;
  Result.reserve(IsMissing.size());
  for (auto [Path, Missing] : IsMissing)
    Result.push_back({Path.str(), Missing});
  return Result;
}

MatchedUnits matchUnits(ArrayRef<const RecordedUnit *> Units,
                        const SourceOptions &Options, const Lexer &Lex,
                        llvm::function_ref<bool(const FileName &)> IsWanted) {
  MatchedUnits Result;
  Result.Tree = std::make_shared<SourceTree>(Options, Lex);
  Result.Root = Result.Tree->root();

  std::vector<LocatedUnit> Wanted;
  for (auto [U, Files] : llvm::zip_equal(Units, Result.Tree->locate(Units))) {
    if (llvm::none_of(Files, [&](auto *F) { return IsWanted(F->name()); })) {
      MatchedUnit &Unwanted = Result.Unwanted.emplace_back(MatchedUnit{U});
      for (const TreeFile *File : Files)
        Unwanted.Sources.push_back({&File->name()});
      continue;
    }
    Wanted.push_back({U, Files, tokensNeeded(U->Model)});
    for (auto [File, S, Needed] :
         llvm::zip_equal(Files, U->Model.Sources, Wanted.back().TokensNeeded))
      if (Needed)
        File->expectItems(embeddedText(*U, S));
  }

  Progress Matching("matching sources", Wanted.size());
  for (const LocatedUnit &U : Wanted) {
    Matching.advance();
    MatchedUnit Matched{U.Recorded};
    for (size_t Index = 0; Index < U.Files.size(); ++Index)
      Matched.Sources.push_back(matchFile(U, Index));
    bool IsStale = llvm::any_of(
        Matched.Sources, [](const MatchedSource &S) { return S.HasChanged; });
    (IsStale ? Result.Stale : Result.Fresh).push_back(std::move(Matched));
  }
  dropReplaced(Result);
  Result.Changed = changedFiles(Result.Stale);
  return Result;
}

Expected<std::vector<ChangedFile>>
embedSources(Session &S, const SourceOptions &Options, const Lexer &Lex) {
  std::vector<const RecordedUnit *> Units;
  // The counts of many tests are most of a session, so they are not copied.
  llvm::DenseMap<const RecordedUnit *, decltype(RecordedUnit::Tests) *> Tests;
  for (auto &[Hash, U] : S.Units) {
    Units.push_back(&U);
    Tests[&U] = &U.Tests;
  }
  MatchedUnits Matched =
      matchUnits(Units, Options, Lex, [](const FileName &) { return true; });

  // Stale units stay stale in the file, so that merging cannot hide them from a
  // gate. That takes the texts that they differ from.
  auto LacksText = [](const MatchedSource &Source) {
    return Source.HasChanged && !Source.File;
  };
  const bool HasFreshRun = llvm::any_of(Matched.Fresh, hasRun);
  llvm::erase_if(Matched.Stale, [&](const MatchedUnit &U) {
    return !HasFreshRun || llvm::any_of(U.Sources, LacksText);
  });

  Session Embedded{.Damaged = S.Damaged, .Tests = S.Tests};
  llvm::DenseMap<const SourceFile *, std::shared_ptr<const std::string>> Texts;
  for (const MatchedUnit &U :
       llvm::concat<MatchedUnit>(Matched.Fresh, Matched.Stale)) {
    Unit Model = U.Recorded->Model;
    decltype(RecordedUnit::Texts) OwnTexts;
    for (auto [Compiled, Found] : llvm::zip_equal(Model.Sources, U.Sources)) {
      // A path that a prefix map made relative suits any root, and so stays.
      if (Compiled.Path != Found.Name->Path)
        Compiled.Path = Found.Name->Absolute;
      if (!Found.File)
        continue;
      std::shared_ptr<const std::string> &Text = Texts[Found.File];
      if (!Text)
        Text = std::make_shared<std::string>(Found.File->lexed().Text);
      OwnTexts[Compiled.Path] = Text;
    }
    // Units from two checkouts may have become one.
    RecordedUnit &Kept = Embedded.Units[unitHash(serializeUnit(Model))];
    Kept.Model = std::move(Model);
    Kept.Texts.merge(OwnTexts);
    for (auto &[Test, Counts] : *Tests[U.Recorded])
      addCounts(Kept, Test, std::move(Counts));
  }
  S = std::move(Embedded);
  return Matched.Changed;
}

} // namespace gbt
