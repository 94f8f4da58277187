// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With every arm taken, a guard no longer keeps a header from being read again:
// each path of conditional includes that leads to it is the first in some
// configuration, and there may be exponentially many. Three things help.
//
// - An inclusion that finds the macros as an earlier one did is *repeated*
//   without reading.
// - A *sweep* reads each sealed header below an include once, under all the
//   paths to it together. That changes their order, so it is undone if one of
//   them turns out to change a macro that another uses.
// - Past a budget the scan *gives up* on a header and all that it may include.
//   Their arms, and the tests of their macros, get opaque atoms.

#include "ScanState.h"
#include "gbt/Conditions/Simplify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

/// With every arm taken, a header that includes itself may never stop.
constexpr unsigned MaxIncludeDepth = 200, MaxRecursion = 4;
/// Of the macros that an #include may go through.
constexpr unsigned MaxAliases = 8;

void Scanner::State::scanUnit(ArrayRef<ScannedFile *> Roots,
                              IncludeFinder Finder) {
  // Where one unit is too hard, the others mostly are too.
  constexpr uint64_t LeastBudget = 1'000'000;
  if (isOverBudget())
    Budget = std::max(Budget / 2, LeastBudget);
  ++Unit;
  Find = Finder;
  Spent = 0;
  HasGivenUp = false;
  Includes.clear();
  Lost.clear();
  StackAtoms.clear();
  Macros.rollBackTo(0);
  for (ScannedFile *Root : Roots)
    enter(stateOf(*Root), {});
}

Scanner::State::FileState &Scanner::State::stateOf(ScannedFile &File) {
  std::unique_ptr<FileState> &Known = Files[&File];
  if (Known)
    return *Known;
  Known = std::make_unique<FileState>(
      FileState{File, readSteps(File, Result.Macros), "#once " + File.Path});
  Known->Tests.resize(Known->Directives.Arms.size());
  for (const ScanStep &S : Known->Directives.Steps)
    if (S.Is == ScanStep::Kind::Define)
      Defined.insert(S.Tokens.front());
  for (const ScanStep &S : Known->Directives.Steps)
    if (S.Is == ScanStep::Kind::Undefine && mayBeForeign(S.Tokens.front()))
      Foreign.insert(S.Tokens.front());
  return *Known;
}

static bool isAlias(Spellings Tokens, unsigned Aliases) {
  return Tokens.size() == 1 && isIdentifier(Tokens[0]) && Aliases < MaxAliases;
}

static IncludeRequest through(const IncludeRequest &Request,
                              const MacroText &Alias) {
  return {Request.From, Request.By, llvm::join(Alias.Body, "")};
}

void Scanner::State::include(const IncludeRequest &Request, Spellings Tokens,
                             const Reach &Here, unsigned Aliases) {
  auto Follow = [&](const Reach &From) {
    ScannedFile *Found = Find(Request);
    Includes.emplace_back(Request, Found);
    if (From.When.isFalse())
      return;
    if (Found)
      enter(stateOf(*Found), From);
    else
      passUnreadHeader(From);
  };
  if (!isAlias(Tokens, Aliases))
    return Follow(Here);
  if (Lost.contains(Tokens[0])) {
    std::vector<FileState *> Candidates;
    findCandidates(Request, Tokens, Candidates, Aliases);
    for (FileState *Known : Candidates)
      giveUp(*Known);
    return;
  }
  const Condition Context = exactly(Here);
  for (const MacroHistory::Case &C : Macros.casesOf(Tokens[0], Context)) {
    if (C.IsUntouched)
      Follow({Context && C.When});
    else if (C.Definition)
      include(through(Request, *C.Definition), C.Definition->Body,
              {Context && C.When}, Aliases + 1);
  }
}

/// Whether the file's seal is set exactly where it has been read to its end.
bool Scanner::State::isSealed(const FileState &Known) const {
  return Known.Directives.Seal && !Known.TimesOpen &&
         !Lost.contains(Known.sealMacro()) &&
         Macros.isSetOnlyBy(Known.sealMacro(),
                            Known.Directives.Seal->Definition);
}

bool Scanner::State::repeat(const Inclusion &Earlier,
                            const Condition &Context) {
  auto FindsTheSame = [&](const auto &Lookup) {
    return Find(Lookup.first) == Lookup.second;
  };
  const size_t Start = Macros.now();
  if (Earlier.Context != Context || Earlier.NumForeign != Foreign.size() ||
      !Macros.repeat(Earlier.OnMacros))
    return false;
  if (!llvm::all_of(Earlier.Includes, FindsTheSame)) {
    Macros.rollBackTo(Start);
    return false;
  }
  llvm::append_range(Includes, Earlier.Includes);
  Macros.Effort += 30 * Earlier.Includes.size() + Earlier.OnMacros.size();
  return true;
}

void Scanner::State::open(FileState &Known, const Reach &Start) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  llvm::SaveAndRestore Again(IsRereading,
                             std::exchange(Known.ReadIn, Unit) == Unit);
  ++Known.TimesOpen;
  read(Known, Start);
  --Known.TimesOpen;
  if (!Known.Rank)
    Known.Rank = ++LastRank;
}

void Scanner::State::enter(FileState &Known, const Reach &From) {
  note(Known.Presence, From.When);
  if (Known.LostIn == Unit)
    return;
  const bool IsSealed = isSealed(Known);
  if (IsSealed && Sweeping && Known.Rank) {
    auto &[File, Contexts] = Sweeping->Waiting[Known.Rank];
    File = &Known;
    Contexts.insert({From.When.id(), From.When});
    return;
  }

  const Condition Context = IsSealed ? From.When : exactly(From);
  const size_t FirstAccess = Macros.now(), FirstInclude = Includes.size(),
               NumForeign = Foreign.size();
  Reach Start = {Context};
  if (IsSealed) {
    Start.Sealed = Macros.versionOf(Known.sealMacro());
    if (Macros.isChangedThroughout(Start.Sealed, Context))
      return;
  } else {
    Start.When =
        Context && !Macros.whenChanged(Macros.versionOf(Known.Once), Context);
    const bool IsDoubtful = Start.When != Context || Known.TimesOpen;
    if (IsDoubtful)
      Macros.Effort += effortOfSolving(Start.When);
    if (Start.When.isFalse() || (IsDoubtful && !mayHold(Start.When)))
      return;
  }

  auto CanRepeat = [&] { return !Sweeping && !HasGivenUp; };
  if (CanRepeat() && !isOverBudget() &&
      llvm::any_of(llvm::reverse(Known.Inclusions),
                   [&](const Inclusion &I) { return repeat(I, Context); }))
    return;
  if (!Start.Sealed || Sweeping || !sweep(Known, Context)) {
    if (Depth >= MaxIncludeDepth || Known.TimesOpen == MaxRecursion ||
        (Known.ReadIn == Unit && isOverBudget()))
      return giveUp(Known);
    open(Known, Start);
  }

  constexpr size_t MaxRemembered = 16, MaxLookups = 20'000;
  if (!CanRepeat() || Includes.size() - FirstInclude > MaxLookups)
    return;
  if (Known.Inclusions.size() == MaxRemembered)
    Known.Inclusions.erase(Known.Inclusions.begin());
  Known.Inclusions.push_back(
      {Context,
       NumForeign,
       Macros.effectSince(FirstAccess),
       {Includes.begin() + FirstInclude, Includes.end()}});
}

bool Scanner::State::sweep(FileState &Root, const Condition &Context) {
  if (Root.NeedsOrder || isOverBudget())
    return false;
  Sweep This;
  llvm::SaveAndRestore Active(Sweeping, &This);
  const size_t Start = Macros.now();
  struct Use {
    const FileState *By = nullptr;
    bool IsShared = false, IsChanged = false;
  };
  llvm::DenseMap<const void *, Use> Uses;
  llvm::DenseMap<const FileState *, unsigned> TimesRead;

  auto Visit = [&](FileState &Known, const Condition &When) {
    const size_t First = Macros.now();
    // To read in vain costs less than to search a long history.
    constexpr size_t Latest = 4;
    const Reach From = {When, Macros.versionOf(Known.sealMacro())};
    if (!Macros.isChangedThroughout(From.Sealed, When, Latest)) {
      open(Known, From);
      This.HasFailed |= ++TimesRead[&Known] > MaxRecursion || isOverBudget();
    }
    for (const MacroHistory::Access &A : Macros.accessesSince(First)) {
      Use &U = Uses.try_emplace(A.Macro, Use{&Known}).first->second;
      U.IsShared |= U.By != &Known;
      U.IsChanged |= A.IsChange;
      This.HasFailed |= U.IsShared && U.IsChanged;
    }
  };
  Visit(Root, Context);
  while (!This.HasFailed && !This.Waiting.empty()) {
    const auto Next = This.Waiting.extract(This.Waiting.begin());
    Visit(*Next.mapped().first, anyOf(Next.mapped().second));
  }

  if (This.HasFailed) {
    Macros.rollBackTo(Start);
    Root.NeedsOrder = true;
    return false;
  }
  for (const auto &[To, When] : This.Findings)
    To->insert({When.id(), When});
  return true;
}

/// Adds the files that an #include may lead to, whatever the macros are.
void Scanner::State::findCandidates(const IncludeRequest &Request,
                                    Spellings Tokens,
                                    std::vector<FileState *> &Found,
                                    unsigned Aliases) {
  if (ScannedFile *File = Find(Request))
    Found.push_back(&stateOf(*File));
  if (!isAlias(Tokens, Aliases))
    return;
  SmallVector<const MacroText *, 1> Definitions = Lost.lookup(Tokens[0]);
  for (const MacroHistory::Case &C : Macros.casesOf(Tokens[0], Condition()))
    if (C.Definition)
      Definitions.push_back(C.Definition);
  for (const MacroText *Alias : Definitions)
    findCandidates(through(Request, *Alias), Alias->Body, Found, Aliases + 1);
}

void Scanner::State::giveUp(FileState &Root) {
  if (Sweeping) {
    Sweeping->HasFailed = true;
    return;
  }
  HasGivenUp = true;
  // Its headers may be the system's.
  for (StringRef Macro : Foreign)
    Lost[Macro];
  for (std::vector<FileState *> Left = {&Root}; !Left.empty();) {
    FileState &Known = *Left.back();
    Left.pop_back();
    if (Known.LostIn == Unit ||
        (isSealed(Known) &&
         Macros.isChangedThroughout(Macros.versionOf(Known.sealMacro()), {})))
      continue;
    Known.LostIn = Unit;
    const LexedFile &Lexed = *Known.File.Lexed;
    for (auto [S, D] :
         llvm::zip_equal(Known.Directives.Steps, Lexed.Directives)) {
      if (S.changesMacro())
        Lost[S.Tokens.front()].push_back(&S.Definition);
      else if (S.Is == ScanStep::Kind::Include)
        findCandidates({&Known.File, &D, textOf(Lexed, D).str()}, S.Tokens,
                       Left);
    }
  }
}

} // namespace gbt
