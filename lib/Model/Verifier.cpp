// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Verifier.h"
#include "gbt/Model/VectorNumbering.h"
#include "llvm/ADT/STLExtras.h"

namespace gbt {

static bool isCompound(ItemKind K) {
  return isBoolean(K) && K != ItemKind::Term;
}

static bool isLabelBlock(const Item &I) {
  return I.Is == Role::Case || I.Is == Role::Default;
}

/// Whether \p Child can have its role under an item of the kind \p Parent.
static bool fitsParent(const Item &Child, ItemKind Parent) {
  using enum ItemKind;
  bool IsBlock = Child.Kind == Block;
  bool IsEvaluated =
      IsBlock || Child.Kind == Conditional || isBoolean(Child.Kind);
  switch (Child.Is) {
  case Role::Root:
    return false;
  case Role::Body:
    return IsBlock && (Parent == Program || isLoop(Parent));
  case Role::Statement:
    return isStatement(Child.Kind) && Parent == Block;
  case Role::Condition:
    return isBoolean(Child.Kind) &&
           (Parent == If || isLoop(Parent) || Parent == Conditional);
  case Role::Then:
  case Role::Else:
    return IsBlock && Parent == If;
  case Role::Case:
  case Role::Default:
    return IsBlock &&
           (Parent == Switch || (Parent == Block && Child.Children.empty()));
  case Role::Protected:
  case Role::Handler:
    return IsBlock && Parent == Try;
  case Role::Operand:
    return isBoolean(Child.Kind) && isCompound(Parent);
  case Role::SubExpression:
    return IsEvaluated &&
           (Parent == Program || isStatement(Parent) || Parent == Term);
  case Role::TrueArm:
  case Role::FalseArm:
    return IsEvaluated && Parent == Conditional;
  }
  llvm_unreachable("unknown role");
}

static bool hasRequiredChildren(const Function &F, const Item &I) {
  auto Has = [&](Role R, ptrdiff_t Count = 1) {
    return Count == llvm::count_if(I.Children, [&](ItemIndex Child) {
             return F.Items[Child].Is == R;
           });
  };
  switch (I.Kind) {
  case ItemKind::Program:
    return Has(Role::Body);
  case ItemKind::If:
    return Has(Role::Condition) && Has(Role::Then) && Has(Role::Else);
  case ItemKind::Loop:
  case ItemKind::DoLoop:
    return Has(Role::Condition) && Has(Role::Body);
  case ItemKind::Try:
    return Has(Role::Protected);
  case ItemKind::Conditional:
    return Has(Role::Condition);
  default:
    return !isCompound(I.Kind) || Has(Role::Operand, 2);
  }
}

/// \p Ancestors are those of \p I, from the Program down.
static bool hasFittingTarget(const Function &F, const Item &I,
                             ArrayRef<ItemIndex> Ancestors) {
  if (!jumpCounter(I.Kind) && !isLabelBlock(I))
    return I.Target == NoItem;
  if (!llvm::binary_search(Ancestors, I.Target))
    return false;
  ItemKind Target = F.Items[I.Target].Kind;
  switch (I.Kind) {
  case ItemKind::Return:
    return Target == ItemKind::Program;
  case ItemKind::Break:
    return isLoop(Target) || Target == ItemKind::Switch;
  case ItemKind::Continue:
    return isLoop(Target);
  case ItemKind::Goto:
    return true;
  default:
    return Target == ItemKind::Switch &&
           (I.Target == I.Parent || F.Items[I.Parent].Kind == ItemKind::Block);
  }
}

static bool isValidPlace(const Unit &U, const Place &At) {
  return At.Source < U.Sources.size() && At.First <= At.Last;
}

static Error fault(const Function &F, ItemIndex Index, const Twine &What) {
  return llvm::createStringError("item " + Twine(Index) + " (" +
                                 name(F.Items[Index].Kind) + ") of '" + F.Name +
                                 "' " + What);
}

static Error verifyItems(const Unit &U, const Function &F) {
  std::vector<ItemIndex> Ancestors;
  std::vector<unsigned> NumDefaults(F.Items.size());
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    while (!Ancestors.empty() && Ancestors.back() != I.Parent)
      Ancestors.pop_back();
    if (Index > 0 && Ancestors.empty())
      return fault(F, Index, "is not in pre-order");
    if (Index > 0 && !fitsParent(I, F.Items[I.Parent].Kind))
      return fault(F, Index,
                   "cannot be the " + name(I.Is) + " of a " +
                       name(F.Items[I.Parent].Kind));
    if (!hasRequiredChildren(F, I))
      return fault(F, Index, "has the wrong children");
    if (!hasFittingTarget(F, I, Ancestors))
      return fault(F, Index, "has the wrong target");
    if (I.EndIsUnobserved && !isStatement(I.Kind))
      return fault(F, Index, "has an unobserved end, but is no statement");
    if (!isValidPlace(U, I.At))
      return fault(F, Index, "has no place in the source");
    for (const Measurement &M : I.Probes)
      if (M.Probe >= U.NumProbes)
        return fault(F, Index, "has a probe that the unit lacks");
    if (I.Is == Role::Default)
      ++NumDefaults[I.Target];
    Ancestors.push_back(Index);
  }
  for (auto [Index, I] : llvm::enumerate(F.Items))
    if (I.Kind == ItemKind::Switch && NumDefaults[Index] != 1)
      return fault(F, Index, "needs one default");
  return Error::success();
}

static bool canBeRecorded(const Unit &U, const Function &F, const Decision &D) {
  if (D.Recorded == Recording::ByLastTerm)
    return VectorNumbering(F, D.Root).isChain();
  if (D.Recorded == Recording::Table)
    return D.FirstProbe <= U.NumProbes &&
           VectorNumbering(F, D.Root).size() <= U.NumProbes - D.FirstProbe;
  return true;
}

static Error verifyDecisions(const Unit &U, const Function &F) {
  ArrayRef<Decision> Rest = F.Decisions;
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    if (!isDecision(I))
      continue;
    if (Rest.empty() || Rest.front().Root != Index)
      return fault(F, Index, "is not the next decision");
    if (!canBeRecorded(U, F, Rest.front()))
      return fault(F, Index, "cannot have its vectors recorded that way");
    Rest = Rest.drop_front();
  }
  if (!Rest.empty())
    return llvm::createStringError("a decision of '" + F.Name +
                                   "' has no root");
  return Error::success();
}

static bool startsWithProgram(const Function &F) {
  return !F.Items.empty() && F.Items[0].Kind == ItemKind::Program &&
         F.Items[0].Is == Role::Root && F.Items[0].Parent == NoItem;
}

Error verifyUnit(const Unit &U) {
  if (U.NumProbes > MaxProbes || U.numCounters() > MaxProbes)
    return llvm::createStringError("more than " + Twine(MaxProbes) + " probes");
  for (const ProbePath &Path : U.CountedPaths)
    if (llvm::any_of(Path, [&](ProbeIndex P) { return P >= U.NumProbes; }))
      return llvm::createStringError("a path has a probe that the unit lacks");
  if (U.Sources.empty())
    return llvm::createStringError("no main file");
  for (const Source &S : U.Sources)
    for (const Include &I : S.Includes)
      if (I.Target >= U.Sources.size())
        return llvm::createStringError("an #include leads to no file");
  for (const Omission &O : U.Omissions)
    if (!isValidPlace(U, O.At))
      return llvm::createStringError("an omission has no place in the source");
  for (const Function &F : U.Functions) {
    if (!isValidPlace(U, F.At))
      return llvm::createStringError("'" + F.Name +
                                     "' has no place in the source");
    if (!startsWithProgram(F))
      return llvm::createStringError("'" + F.Name + "' has no program");
    if (Error E = verifyItems(U, F))
      return E;
    if (Error E = verifyDecisions(U, F))
      return E;
    for (const MacroIf &M : F.MacroIfs)
      if (M.If >= F.Items.size() || F.Items[M.If].Kind != ItemKind::If)
        return llvm::createStringError("'" + F.Name +
                                       "' lacks an 'if' that tests a macro");
  }
  return Error::success();
}

} // namespace gbt
