// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Most macros are never tested. So a change is only noted, and formulas are
// built when somebody asks.

#include "gbt/Conditions/MacroHistory.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/Twine.h"

namespace gbt {

using Case = MacroHistory::Case;
using IdSet = llvm::SmallDenseSet<uint64_t, 16>;

/// The latest one whose condition holds is in force.
struct MacroHistory::Change {
  Case To;
  mutable Version Earlier;
  /// Of this change and all earlier ones.
  uint64_t Hash = 0;
  /// All earlier ones have the same definition, by its address.
  bool IsUniform = true;

  /// A long list must not be freed by recursion.
  ~Change() {
    while (Earlier.use_count() == 1)
      Earlier = Version(std::move(Earlier->Earlier));
  }

  static uint64_t hashOf(const Version &V) { return V ? V->Hash : 0; }
};

MacroHistory::Access &MacroHistory::log(StringRef Name) {
  llvm::StringMapEntry<Version> &Macro = *Macros.try_emplace(Name).first;
  return Log.emplace_back(Access{&Macro, Macro.second});
}

void MacroHistory::change(StringRef Name, Case New) {
  if (New.When.isFalse())
    return;
  Access &A = log(Name);
  A.IsChange = true;
  auto C = std::make_shared<Change>();
  if (A.Before && !New.When.isTrue())
    C->Earlier = A.Before->To.When == New.When ? A.Before->Earlier : A.Before;
  C->Hash = llvm::hash_combine(New.When.id(), New.IsUntouched, New.Definition,
                               Change::hashOf(C->Earlier));
  C->IsUniform = !C->Earlier || (C->Earlier->IsUniform &&
                                 C->Earlier->To.Definition == New.Definition);
  C->To = std::move(New);
  A.Macro->second = std::move(C);
}

void MacroHistory::set(StringRef Name, const MacroText *Definition,
                       const Condition &When) {
  change(Name, {When, /*IsUntouched=*/false, Definition});
}

bool MacroHistory::isSetOnlyBy(StringRef Name,
                               const MacroText &Definition) const {
  const Version V = Macros.lookup(Name);
  return !V || (V->IsUniform && V->To.Definition == &Definition);
}

// A stack may have another depth in each configuration. So each of its slots is
// a macro of its own, which is untouched where the slot is empty.

static std::string slotOf(StringRef Name, unsigned Depth) {
  return ("#pushed " + Twine(Depth) + " " + Name).str();
}

/// What a slot holds for a macro that was untouched.
static const MacroText *savedUntouched() {
  static const MacroText Marker{.Body = {"#untouched"}};
  return &Marker;
}

void MacroHistory::push(StringRef Name, const Condition &When) {
  SmallVector<Case, 2> Moving = casesOf(Name, When);
  for (Case &C : Moving)
    if (std::exchange(C.IsUntouched, false))
      C.Definition = savedUntouched();
  for (unsigned Depth = 0;
       !llvm::all_of(Moving, std::mem_fn(&Case::IsUntouched)); ++Depth) {
    const std::string Slot = slotOf(Name, Depth);
    for (const Case &C : std::exchange(Moving, casesOf(Slot, When)))
      change(Slot, {When && C.When, C.IsUntouched, C.Definition});
  }
}

void MacroHistory::pop(StringRef Name, const Condition &When) {
  for (const Case &C : casesOf(slotOf(Name, 0), When)) {
    if (C.Definition == savedUntouched())
      change(Name, {When && C.When, /*IsUntouched=*/true});
    else if (!C.IsUntouched)
      set(Name, C.Definition, When && C.When);
  }
  for (unsigned Depth = 0; versionOf(slotOf(Name, Depth)); ++Depth)
    for (const Case &C : casesOf(slotOf(Name, Depth + 1), When))
      change(slotOf(Name, Depth),
             {When && C.When, C.IsUntouched, C.Definition});
}

static IdSet conjunctsOf(const Condition &C) {
  IdSet Ids;
  for (const Condition &Conjunct : C.conjuncts())
    Ids.insert(Conjunct.id());
  return Ids;
}

static bool contradicts(ArrayRef<Condition> Conjuncts, const IdSet &Known) {
  // The last is the likeliest, as in a chain of #elif.
  return llvm::any_of(llvm::reverse(Conjuncts), [&](const Condition &C) {
    return Known.contains((!C).id());
  });
}

SmallVector<Case> MacroHistory::changesIn(const Version &V,
                                          const Condition &Context) {
  SmallVector<Case> Changes;
  if (!V)
    return Changes;
  // A macro is often tested within the very arm that has defined it.
  const IdSet Known = conjunctsOf(Context);
  for (const Change *C = V.get(); C; C = C->Earlier.get()) {
    const ArrayRef<Condition> Asked = C->To.When.conjuncts();
    Effort += 8;
    if (Known.contains((!C->To.When).id()) || contradicts(Asked, Known))
      continue;
    SmallVector<Condition> Open;
    for (const Condition &Conjunct : Asked)
      if (!Known.contains(Conjunct.id()))
        Open.push_back(Conjunct);
    Effort += 8 * Asked.size();
    Changes.push_back(C->To);
    if (Open.size() < Asked.size())
      Changes.back().When = Condition::allOf(Open);
    if (Open.empty())
      break;
  }
  return Changes;
}

static Condition whenAny(ArrayRef<Case> Cases) {
  return Condition::anyOf(
      llvm::to_vector(llvm::map_range(Cases, std::mem_fn(&Case::When))));
}

Condition MacroHistory::whenChanged(const Version &V,
                                    const Condition &Context) {
  return whenAny(changesIn(V, Context));
}

bool MacroHistory::isChangedThroughout(const Version &V,
                                       const Condition &Context,
                                       size_t Latest) {
  const IdSet Known = conjunctsOf(Context);
  auto IsKnown = [&](const Condition &C) { return Known.contains(C.id()); };
  for (const Change *C = V.get(); C && Latest--; C = C->Earlier.get()) {
    Effort += 4;
    if (llvm::all_of(llvm::reverse(C->To.When.conjuncts()), IsKnown))
      return true;
  }
  return false;
}

static bool isSame(const Case &A, const Case &B) {
  return A.IsUntouched == B.IsUntouched &&
         (A.Definition && B.Definition ? *A.Definition == *B.Definition
                                       : A.Definition == B.Definition);
}

/// Takes from the front of \p Changes those that are \p Alike the first.
static ArrayRef<Case> takeRun(ArrayRef<Case> &Changes,
                              bool (*Alike)(const Case &, const Case &)) {
  const ArrayRef<Case> Run = Changes.take_while(
      [&](const Case &C) { return Alike(C, Changes.front()); });
  Changes = Changes.drop_front(Run.size());
  return Run;
}

SmallVector<Case, 2> MacroHistory::casesOf(StringRef Name,
                                           const Condition &Context) {
  SmallVector<Case> Changes = changesIn(versionOf(Name), Context);
  if (Changes.empty() || !Changes.back().When.isTrue())
    Changes.push_back({Condition(), /*IsUntouched=*/true});
  if (Changes.size() == 1)
    return {Changes.front()};

  std::vector<SmallVector<Case, 1>> ByMeaning;
  // What all later changes ask. One that contradicts it is overridden by none.
  IdSet Common = conjunctsOf(Changes.front().When);
  for (ArrayRef<Case> Rest = Changes; !Rest.empty();) {
    const ArrayRef<Case> Later = ArrayRef(Changes).drop_back(Rest.size());
    const ArrayRef<Case> Run = takeRun(Rest, isSame);
    Case Joined = Run.front();
    Joined.When = whenAny(Run);
    if (!contradicts(Joined.When.conjuncts(), Common)) {
      Effort += 16 * Later.size();
      Joined.When = Joined.When && !whenAny(Later);
    }
    for (const Case &C : Run)
      llvm::set_intersect(Common, conjunctsOf(C.When));
    if (Joined.When.isFalse())
      continue;
    auto Same = llvm::find_if(ByMeaning, [&](ArrayRef<Case> Known) {
      return isSame(Known.front(), Joined);
    });
    (Same == ByMeaning.end() ? ByMeaning.emplace_back() : *Same)
        .push_back(Joined);
  }
  SmallVector<Case, 2> Cases;
  for (ArrayRef<Case> Same : ByMeaning)
    Cases.push_back({whenAny(Same), Same[0].IsUntouched, Same[0].Definition});
  return Cases;
}

Condition MacroHistory::isDefined(StringRef Name, const Condition &Context,
                                  const Condition &Initially) {
  SmallVector<Case> Changes = changesIn(versionOf(Name), Context);
  std::ranges::reverse(Changes);
  Condition Result = Initially;
  for (ArrayRef<Case> Rest = Changes; !Rest.empty();) {
    const ArrayRef<Case> Run = takeRun(Rest, [](const Case &A, const Case &B) {
      return A.IsUntouched == B.IsUntouched && !A.Definition == !B.Definition;
    });
    const Condition When = whenAny(Run);
    if (Run.front().IsUntouched)
      Result = (When && Initially) || (!When && Result);
    else
      Result = Run.front().Definition ? When || Result : !When && Result;
  }
  return Result;
}

void MacroHistory::rollBackTo(size_t Start) {
  for (; Log.size() > Start; Log.pop_back())
    Log.back().Macro->second = std::move(Log.back().Before);
}

MacroHistory::Effect MacroHistory::effectSince(size_t Start) const {
  Effect Result;
  llvm::DenseSet<const void *> Seen;
  for (const Access &A : accessesSince(Start))
    if (Seen.insert(A.Macro).second)
      Result.emplace_back(A, A.Macro->second);
  return Result;
}

bool MacroHistory::repeat(const Effect &E) {
  for (const auto &[A, After] : E)
    if (Change::hashOf(A.Macro->second) != Change::hashOf(A.Before))
      return false;
  for (const auto &[A, After] : E)
    Log.push_back(
        {A.Macro, std::exchange(A.Macro->second, After), After != A.Before});
  return true;
}

} // namespace gbt
