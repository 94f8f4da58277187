// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace gbt {

using namespace clang;

void Lowering::lowerCase(const SwitchCase &Case, Sequence &Into) {
  auto Switch = llvm::find_if(llvm::reverse(JumpTargets), [&](ItemIndex T) {
    return T != NoItem && item(T).Kind == ItemKind::Switch;
  });
  ItemIndex Target = *Switch;
  bool IsNested = Into.Switch != Target;
  Result.Model.IsIrregular |= IsNested;

  // Labels with no statement between them make one block.
  ItemIndex Block = Result.Model.Items.size() - 1;
  bool ContinuesRun =
      item(Block).Kind == ItemKind::Block && item(Block).Target == Target &&
      (IsNested ? item(Block).Parent == Into.Block : Block == Into.Block);
  if (!ContinuesRun) {
    Block = add(ItemKind::Block, Role::Case, IsNested ? Into.Block : Target);
    item(Block).Target = Target;
    site(Block).First = tokenAt(Case.getKeywordLoc());
  }
  if (isa<DefaultStmt>(Case))
    item(Block).Is = Role::Default;
  CaseBlocks[&Case] = Block;

  Cursor = tokenAt(Case.getColonLoc());
  place(Block, site(Block).First, Cursor);
  site(Block).Entry = Cursor;
  if (IsNested)
    site(Into.Block).Last = Cursor;
  else
    Into.Block = Block;
  lowerStatement(Case.getSubStmt(), Into);
}

/// Whether the label of \p Case stands for \p Value.
static bool matches(const CaseStmt &Case, const llvm::APSInt &Value,
                    const ASTContext &AST) {
  auto Compare = [&](const Expr *Bound) {
    llvm::APSInt Label =
        Bound->EvaluateKnownConstInt(AST).extOrTrunc(Value.getBitWidth());
    Label.setIsSigned(Value.isSigned());
    return llvm::APSInt::compareValues(Label, Value);
  };
  return Compare(Case.getLHS()) <= 0 &&
         Compare(Case.getRHS() ? Case.getRHS() : Case.getLHS()) >= 0;
}

/// A selector that is constant, if only for each instantiation by itself, rules
/// out the dispatch to the blocks of other values.
void Lowering::ruleOutCases(const SwitchStmt &Switch, ItemIndex Index) {
  SmallVector<llvm::APSInt, 1> Unmatched;
  for (const Expr *Instance : Instances.of(Switch.getCond())) {
    Expr::EvalResult Selector;
    if (!Instance->EvaluateAsInt(Selector, AST))
      return;
    Unmatched.push_back(Selector.Val.getInt());
  }
  if (Unmatched.empty())
    return;

  SmallVector<ItemIndex> Blocks = {item(Index).Children.back()};
  llvm::SmallDenseSet<ItemIndex> Taken;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    Blocks.push_back(CaseBlocks.lookup(Label));
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case)
      continue;
    if (Case->getLHS()->isValueDependent() ||
        (Case->getRHS() && Case->getRHS()->isValueDependent()))
      return;
    size_t Before = Unmatched.size();
    llvm::erase_if(Unmatched, [&](const llvm::APSInt &Value) {
      return matches(*Case, Value, AST);
    });
    if (Unmatched.size() < Before)
      Taken.insert(Blocks.back());
  }
  for (ItemIndex Block : Blocks)
    if (item(Block).Target == Index && !Taken.contains(Block) &&
        (Unmatched.empty() || item(Block).Is != Role::Default))
      item(Block).RuledOut.insert(Counter::Dispatched);
}

void Lowering::lowerSwitch(const SwitchStmt &Switch, ItemIndex Index) {
  lowerParts(Switch.getInit(), Role::SubExpression, Index);
  if (const DeclStmt *Declaration = Switch.getConditionVariableDeclStmt())
    lowerParts(Declaration, Role::SubExpression, Index);
  else
    lowerParts(Switch.getCond(), Role::SubExpression, Index);
  if (const Expr *Selector = written(Switch.getCond());
      returnsTwice(Selector) && Selector->getType() == AST.IntTy &&
      item(Index).Children.empty())
    site(Index).SetJump = {tokenAt(Selector->getBeginLoc()),
                           tokenAt(Selector->getEndLoc())};

  Cursor = tokenAt(Switch.getRParenLoc());
  JumpTargets.push_back(Index);
  Sequence Into{.Switch = Index};
  lowerBraced(Switch.getBody(), Index, Into);
  JumpTargets.pop_back();
  if (!Result.Failure.empty())
    return;

  for (ItemIndex Block : item(Index).Children)
    if (item(Block).Target == Index)
      place(Block, site(Block).First, site(Block).Last);

  const SwitchCase *Label = Switch.getSwitchCaseList();
  while (Label && !isa<DefaultStmt>(Label))
    Label = Label->getNextSwitchCase();
  if (!Label)
    item(addImplicitBlock(Role::Default, Index)).Target = Index;
  ruleOutCases(Switch, Index);
}

} // namespace gbt
