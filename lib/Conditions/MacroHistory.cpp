// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Conditions/MacroHistory.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

/// A #define or #undef. The latest one whose condition holds is in force.
struct MacroHistory::Change {
  Condition When;
  const MacroText *Definition;
  State Earlier;
  /// Of this change and all earlier ones.
  uint64_t Hash;

  static uint64_t hashOf(const State &S) { return S ? S->Hash : 0; }
};

void MacroHistory::startUnit() {
  for (const Access &A : Log)
    A.Macro->reset();
  Log.clear();
}

MacroHistory::State &MacroHistory::access(StringRef Name) {
  State &Macro = Macros[Name];
  Log.push_back({&Macro, Change::hashOf(Macro)});
  return Macro;
}

static bool isSame(const MacroText *A, const MacroText *B) {
  return A && B ? *A == *B : A == B;
}

void MacroHistory::set(StringRef Name, const MacroText *Definition,
                       const Condition &When) {
  State &Macro = access(Name);
  // Each definition stays in the list once, however often a header repeats it.
  SmallVector<Change> Kept = {{When, Definition}};
  Condition NoLaterChange;
  for (const Change *C = Macro.get(); C && !When.isTrue();
       C = C->Earlier.get()) {
    if (isSame(C->Definition, Definition)) {
      Kept.front().When = (C->When && NoLaterChange) || When;
    } else {
      Kept.push_back(*C);
      NoLaterChange = NoLaterChange && !C->When;
    }
  }
  Macro = nullptr;
  for (Change &C : llvm::reverse(Kept)) {
    C.Earlier = Macro;
    C.Hash =
        llvm::hash_combine(C.When.id(), C.Definition, Change::hashOf(Macro));
    Macro = std::make_shared<Change>(std::move(C));
  }
}

/// \p C without what is plainly settled where all of \p Known hold. A macro is
/// often tested within the very arm that has defined it.
static Condition assuming(const Condition &C, ArrayRef<Condition> Known) {
  if (llvm::is_contained(Known, C))
    return {};
  if (llvm::is_contained(Known, !C))
    return Condition::constant(false);
  if (Known.empty() || C.kind() != Condition::Kind::And)
    return C;
  SmallVector<Condition, 4> Conjuncts = C.operands();
  for (Condition &Conjunct : Conjuncts)
    Conjunct = assuming(Conjunct, Known);
  return Condition::allOf(Conjuncts);
}

SmallVector<MacroHistory::Case, 2>
MacroHistory::casesOf(StringRef Name, const Condition &Context) {
  SmallVector<Case, 2> Cases;
  Condition NoLaterChange;
  for (const Change *C = access(Name).get(); C; C = C->Earlier.get()) {
    Condition Applies = assuming(C->When, Context.conjuncts());
    Condition When = Applies && NoLaterChange;
    NoLaterChange = NoLaterChange && !Applies;
    if (!When.isFalse())
      Cases.push_back({When, /*IsUntouched=*/false, C->Definition});
  }
  if (!NoLaterChange.isFalse() || Cases.empty())
    Cases.push_back({NoLaterChange, /*IsUntouched=*/true});
  return Cases;
}

Condition MacroHistory::isDefined(StringRef Name, const Condition &Context) {
  SmallVector<const Change *> Changes;
  for (const Change *C = access(Name).get(); C; C = C->Earlier.get())
    Changes.push_back(C);
  Condition Result = Condition::defined(Name);
  for (const Change *C : llvm::reverse(Changes)) {
    Condition When = assuming(C->When, Context.conjuncts());
    Result = C->Definition ? When || Result : !When && Result;
  }
  return Result;
}

MacroHistory::Effect MacroHistory::effectSince(size_t Start) const {
  Effect Result;
  llvm::DenseSet<const State *> Seen;
  for (const Access &A : llvm::drop_begin(Log, Start))
    if (Seen.insert(A.Macro).second)
      Result.push_back({A.Macro, A.HashBefore, *A.Macro});
  return Result;
}

bool MacroHistory::repeat(const Effect &E) {
  for (const Access &A : E)
    if (Change::hashOf(*A.Macro) != A.HashBefore)
      return false;
  for (const Access &A : E) {
    Log.push_back({A.Macro, A.HashBefore});
    *A.Macro = A.After;
  }
  return true;
}

} // namespace gbt
