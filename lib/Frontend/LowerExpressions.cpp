// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FoldableArms.h"
#include "Lowering.h"
#include "Syntax.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Model/VectorNumbering.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

using namespace clang;

/// A node of a decision that has been split into terms but not yet lowered.
/// A tree of them is kept in pre-order.
struct Lowering::BooleanNode {
  ItemKind Kind = ItemKind::Term;
  /// With its parentheses, negations and conversions, and without.
  const Expr *Outer = nullptr, *Inner = nullptr;
  bool IsNegated = false;
  /// Whether the node can be false, and whether it can be true.
  std::array<bool, 2> CanBe = {true, true};
  /// Its value is known without running anything, if only for each
  /// instantiation by itself.
  bool IsConstant = false;
  /// The compiler must see it as it is, although it is no constant.
  bool IsFragile = false;
  /// The language evaluates it at compile time.
  bool IsManifest = false;

  bool canShow(bool Value) const { return CanBe[Value != IsNegated]; }
};

/// Whether \p E is a built-in operator on scalars, in every instantiation.
bool Lowering::isBuiltin(const Expr *E) const {
  if (E->isTypeDependent() && Owner.isInNamedModule())
    return false;
  return llvm::all_of(Instances.of(E), [](const Expr *Instance) {
    return !written(Instance)->getType()->isVectorType() &&
           !isa<CXXOperatorCallExpr>(written(Instance));
  });
}

/// The operator of \p E and its operands. In a template, an operator for which
/// overloads are in sight looks like a call.
static std::pair<OverloadedOperatorKind, SmallVector<const Expr *, 2>>
operatorOf(const Expr *E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return {BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
            {Binary->getLHS(), Binary->getRHS()}};
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return {UnaryOperator::getOverloadedOperator(Unary->getOpcode()),
            {Unary->getSubExpr()}};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->isTypeDependent())
    return {Call->getOperator(), {Call->arg_begin(), Call->arg_end()}};
  return {OO_None, {}};
}

std::optional<ItemKind> Lowering::logicalKind(const Expr *E) const {
  auto [Operator, Operands] = operatorOf(E);
  bool IsEager = Operator == OO_Amp || Operator == OO_Pipe;
  if (Operands.size() != 2 ||
      (!IsEager && Operator != OO_AmpAmp && Operator != OO_PipePipe) ||
      (IsEager && E->isTypeDependent()) ||
      (IsEager &&
       !llvm::all_of(llvm::reverse(Operands),
                     [](const Expr *Operand) {
                       return written(Operand)->isKnownToHaveBooleanValue();
                     })) ||
      SM.isInSystemMacro(E->getExprLoc()) || !isBuiltin(E))
    return std::nullopt;
  if (IsEager)
    return Operator == OO_Amp ? ItemKind::And : ItemKind::Or;
  return Operator == OO_AmpAmp ? ItemKind::AndThen : ItemKind::OrElse;
}

/// Whether a call around \p E could change what the compiler makes of it. A
/// test for a constant guards code that compiles only where it is folded, and
/// gcc suspends a coroutine ahead of a call even for an operand that is
/// skipped.
static bool isFragile(const Expr *E, const FunctionDecl &Owner) {
  const auto *Call = dyn_cast<CallExpr>(E);
  if (Call && Call->getBuiltinCallee() == Builtin::BI__builtin_constant_p)
    return true;
  return Owner.getBody() != writtenBody(Owner) && suspends(E);
}

Lowering::BooleanNode Lowering::makeTerm(const Expr *E, bool IsManifest) const {
  BooleanNode Term{ItemKind::Term, E, written(E)};
  Term.IsFragile = IsManifest || isFragile(Term.Inner, Owner);
  Term.IsManifest = IsManifest;
  SmallVector<const Expr *, 1> All = Instances.of(E);
  std::array<bool, 2> Seen = {false, false};
  for (const Expr *Instance : All) {
    std::optional<bool> Value = constantTruth(Instance, AST, IsManifest);
    if (!Value)
      return Term;
    Seen[*Value] = true;
  }
  if (!All.empty()) {
    Term.CanBe = Seen;
    Term.IsConstant = true;
  }
  return Term;
}

void Lowering::splitInto(const Expr *E, SplitDecision &Tree) const {
  const Expr *Operand = E;
  bool IsNegated = false;
  while (true) {
    const Expr *Inner = written(Operand);
    auto [Operator, Operands] = operatorOf(Inner);
    if (Operator != OO_Exclaim || !isBuiltin(Inner))
      break;
    IsNegated = !IsNegated;
    Operand = Operands.front();
  }

  size_t Index = Tree.size();
  std::optional<ItemKind> Kind = logicalKind(written(Operand));
  Tree.push_back(Kind ? BooleanNode{*Kind, E, written(Operand)}
                      : makeTerm(Operand, /*IsManifest=*/false));
  Tree[Index].Outer = E;
  Tree[Index].IsNegated = IsNegated;
  if (!Kind)
    return;

  SmallVector<const Expr *, 2> Operands = operatorOf(written(Operand)).second;
  recurse([&] { splitInto(Operands[0], Tree); });
  size_t RightIndex = Tree.size();
  recurse([&] { splitInto(Operands[1], Tree); });

  const BooleanNode &Left = Tree[Index + 1], &Right = Tree[RightIndex];
  BooleanNode &Node = Tree[Index];
  bool Neutral = neutralValue(*Kind);
  bool SkipsRight = isShortCircuit(*Kind) && !Left.canShow(Neutral);
  Node.CanBe[Neutral] = Left.canShow(Neutral) && Right.canShow(Neutral);
  Node.CanBe[!Neutral] = Left.canShow(!Neutral) || Right.canShow(!Neutral);
  Node.IsConstant = Left.IsConstant && (SkipsRight || Right.IsConstant);
  Node.IsFragile = Left.IsFragile || Right.IsFragile;
}

Lowering::SplitDecision Lowering::split(const Expr *E, bool IsManifest) const {
  if (IsManifest)
    return {makeTerm(E, IsManifest)};
  SplitDecision Tree;
  splitInto(E, Tree);
  // What may not be touched shows only its result, so it must be one term. That
  // includes a template's condition that each instantiation folds differently.
  BooleanNode Whole = makeTerm(E, IsManifest);
  Whole.IsFragile = Tree.front().IsFragile;
  if (Whole.IsFragile || (Whole.IsConstant && E->isInstantiationDependent()))
    return {Whole};
  return Tree;
}

/// Adds the subtree at \p Next. \p First and \p Last receive its tokens, with
/// parentheses and negations. Returns whether it may fail.
bool Lowering::addBoolean(const BooleanNode *&Next, Role Is, ItemIndex Parent,
                          TokenIndex &First, TokenIndex &Last) {
  const BooleanNode &Node = *Next++;
  ItemIndex Index = add(Node.Kind, Is, Parent);
  item(Index).IsNegated = Node.IsNegated;
  bool MayFail = false;
  if (Node.Kind == ItemKind::Term) {
    First = tokenAt(Node.Inner->getBeginLoc());
    Last = tokenAt(Node.Inner->getEndLoc());
    for (bool Value : {false, true})
      if (!Node.CanBe[Value])
        item(Index).RuledOut.insert(outcome(Value));
    if (Result.Failure.empty())
      item(Index).Text = Places.textIfHidden(First, Last);
    // The conversion to bool may be a call.
    MayFail = !Node.IsConstant && !Node.IsManifest &&
              (lowerParts(Node.Inner, Role::SubExpression, Index) ||
               Node.Inner->getType()->isRecordType());
    site(Index).MayFail = MayFail;
    site(Index).RunsThrough = !Node.IsConstant && runsThrough(Node.Outer);
  } else {
    TokenIndex Unused = 0;
    recurse([&] {
      MayFail |= addBoolean(Next, Role::Operand, Index, First, Unused);
      MayFail |= addBoolean(Next, Role::Operand, Index, Unused, Last);
    });
  }
  place(Index, First, Last);
  if (Node.Outer->IgnoreImplicit() != Node.Inner) {
    First = tokenAt(Node.Outer->getBeginLoc());
    Last = tokenAt(Node.Outer->getEndLoc());
  }
  return MayFail;
}

void Lowering::recordDecision(ItemIndex Root) {
  if (!Result.Failure.empty())
    return;
  uint64_t Key = Places.hashSpellings(site(Root).First, site(Root).Last);
  for (ItemIndex Term : termsOf(Result.Model, Root))
    Key = mixHashes(Key, item(Term).RuledOut.Bits);
  Result.Model.Decisions.push_back({Root, Key});
}

/// Whether a destructor may run at the end of the full expression.
static bool makesTemporaries(const Stmt *Whole) {
  return anyEvaluated(Whole, [](const Stmt *S) {
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      return makesTemporaries(Argument->getExpr());
    if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
      return makesTemporaries(Member->getExpr());
    // The elements as they are written lack their conversions and defaults.
    if (const auto *List = dyn_cast<InitListExpr>(S);
        List && List->getSyntacticForm() && mayFailItself(List))
      return true;
    const auto *E = dyn_cast<Expr>(S);
    return isa<CXXBindTemporaryExpr>(S) || (E && E->isTypeDependent());
  });
}

bool Lowering::addDecision(const SplitDecision &Tree, Role Is,
                           ItemIndex Parent) {
  ItemIndex Root = Result.Model.Items.size();
  const BooleanNode *Next = Tree.data();
  TokenIndex First = 0, Last = 0;
  bool MayFail = addBoolean(Next, Is, Parent, First, Last);
  site(Root).IsUntouchable = Tree.front().IsConstant || Tree.front().IsFragile;
  if (item(Parent).Kind == ItemKind::Conditional && Is == Role::Condition)
    site(Parent).First = First;
  if (MayFail && !runsThrough(Tree.front().Outer))
    site(Root).HasTemporaries = makesTemporaries(Tree.front().Outer);
  recordDecision(Root);
  return MayFail;
}

void Lowering::lowerCondition(const Expr *E, ItemIndex Parent,
                              bool IsManifest) {
  addDecision(split(E, IsManifest), Role::Condition, Parent);
}

/// The largest operands of the `&&` and `||` in \p E on which no template
/// argument has a say.
static SmallVector<const Expr *> independentParts(const Expr *E) {
  SmallVector<const Expr *> Parts, Pending = {E};
  while (!Pending.empty()) {
    E = Pending.pop_back_val();
    if (!E->isInstantiationDependent())
      Parts.push_back(E);
    else if (auto [Operator, Operands] = operatorOf(written(E));
             Operator == OO_AmpAmp || Operator == OO_PipePipe)
      llvm::append_range(Pending, Operands);
  }
  return Parts;
}

/// Marks the constant terms of \p If, whose item is \p Index, that come from
/// the user's macros.
void Lowering::findMacroTerms(const IfStmt &If, ItemIndex Index) {
  if (!Result.Failure.empty())
    return;
  const TokenIndex Keyword = tokenAt(If.getIfLoc());
  MacroIf Found{Index};
  for (ItemIndex Term :
       termsOf(Result.Model, Result.Model.child(Index, Role::Condition))) {
    if (!item(Term).constant())
      continue;
    for (const Expr *Part : independentParts(If.getCond())) {
      std::vector<std::string> Names = Places.macrosWithin(
          std::max(site(Term).First, tokenAt(Part->getBeginLoc())),
          std::min(site(Term).Last, tokenAt(Part->getEndLoc())), Keyword);
      item(Term).IsFromMacro |= !Names.empty();
      llvm::append_range(Found.Macros, Names);
    }
  }
  if (Found.Macros.empty())
    return;
  llvm::sort(Found.Macros);
  Found.Macros.erase(llvm::unique(Found.Macros), Found.Macros.end());
  Found.Text = joinTokens(splitTokens(
      Places.textWithMacros(tokenAt(If.getCond()->getBeginLoc()),
                            tokenAt(If.getCond()->getEndLoc()), Keyword)));
  Result.Model.MacroIfs.push_back(std::move(Found));
}

/// Adds a condition that is no expression: a declaration, a range, `consteval`,
/// or nothing at all.
ItemIndex Lowering::addStandInTerm(ItemIndex Parent, TokenIndex First,
                                   TokenIndex Last, std::optional<bool> Value) {
  ItemIndex Term = add(ItemKind::Term, Role::Condition, Parent);
  place(Term, First, Last);
  site(Term).IsUntouchable = true;
  if (Value)
    item(Term).RuledOut.insert(outcome(!*Value));
  if (Result.Failure.empty())
    item(Term).Text = Places.textIfHidden(First, Last);
  recordDecision(Term);
  return Term;
}

/// Lowers a decision that controls no statement. If it is a constant, it runs
/// at compile time only, and is no item.
bool Lowering::lowerValue(const Expr *E, Role Is, ItemIndex Parent) {
  SplitDecision Tree = split(E, /*IsManifest=*/false);
  if (Tree.front().IsConstant)
    return mayFail(E);
  if (Tree.front().IsFragile) {
    omit(tokenAt(E->getBeginLoc()), tokenAt(E->getEndLoc()),
         "probes on these terms would change the expression");
    return lowerPartsOfChildren(written(E), Is, Parent);
  }
  return addDecision(Tree, Is, Parent);
}

/// Whether the value of `a` in `a ?: b` can pass through a
/// probe. In C it waits in a block, where a compound literal would die.
static bool canKeepValue(const BinaryConditionalOperator &Elvis) {
  return !Elvis.isInstantiationDependent() && Elvis.isPRValue() &&
         written(Elvis.getCommon())->getType()->isScalarType() &&
         !anyEvaluated(Elvis.getCommon(), llvm::IsaPred<CompoundLiteralExpr>);
}

bool Lowering::lowerConditional(const AbstractConditionalOperator &Conditional,
                                Role Is, ItemIndex Parent) {
  const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&Conditional);
  const Expr *Condition = Elvis ? Elvis->getCommon() : Conditional.getCond();
  SplitDecision Tree = Elvis ? SplitDecision{makeTerm(Condition, false)}
                             : split(Condition, /*IsManifest=*/false);
  const BooleanNode &Root = Tree.front();
  auto IsFolded = [&](const Expr *E) { return E->isEvaluatable(AST); };
  // Before C++11, even a helper that passes a constant on would spoil it.
  if (Root.IsConstant &&
      (AST.getLangOpts().CPlusPlus11
           ? llvm::all_of(Instances.of(&Conditional), IsFolded)
           : llvm::any_of(Instances.of(&Conditional), IsFolded)))
    return false;

  bool IsVector = llvm::any_of(Instances.of(Condition), [](const Expr *E) {
    return E->getType()->isVectorType();
  });
  if (Root.IsFragile || IsVector || (Elvis && !canKeepValue(*Elvis))) {
    omit(tokenAt(Conditional.getQuestionLoc()),
         tokenAt(Conditional.getColonLoc()),
         "a probe on this condition would change the expression");
    return lowerPartsOfChildren(&Conditional, Is, Parent);
  }

  ItemIndex Index = add(ItemKind::Conditional, Is, Parent);
  bool MayFail = addDecision(Tree, Role::Condition, Index);
  // A helper's result is as constant as its argument.
  site(Index + 1).IsUntouchable &= !(Root.CanBe[false] && Root.CanBe[true]);
  site(Index + 1).KeepsValue = Elvis;
  if (!Elvis)
    MayFail |= lowerParts(Conditional.getTrueExpr(), Role::TrueArm, Index);
  MayFail |= lowerParts(Conditional.getFalseExpr(), Role::FalseArm, Index);

  // The end of a chain of conditionals is known from the next link.
  ItemIndex LastChild = item(Index).Children.back();
  bool IsChained = item(LastChild).Kind == ItemKind::Conditional &&
                   item(LastChild).Is == Role::FalseArm &&
                   isa<AbstractConditionalOperator>(
                       Conditional.getFalseExpr()->IgnoreImplicit());
  place(Index, site(Index).First,
        IsChained ? site(LastChild).Last : tokenAt(Conditional.getEndLoc()));
  if (!Root.IsConstant && hasFoldableArms(Conditional, Instances, AST))
    site(Index).FoldableArm = tokenAt(Conditional.getColonLoc());
  return MayFail;
}

/// Lowers an `if` or `?:` that a system header's macro spells. It is no item,
/// but a condition that the user passed in, as to `assert`, is a decision.
bool Lowering::lowerAssertion(const Stmt &S, const Expr *Condition,
                              SourceLocation Keyword, Role Is,
                              ItemIndex Parent) {
  const Expr *Argument = written(Condition);
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Argument);
      Cast && Cast->getType()->isBooleanType())
    Argument = written(Cast->getSubExprAsWritten());
  auto IsUsers = [&](SourceLocation Loc) {
    return !SM.isInSystemMacro(Loc) ||
           SM.getFileLoc(Loc) != SM.getFileLoc(Keyword);
  };
  bool IsDecision = IsUsers(Argument->getBeginLoc()) &&
                    IsUsers(Argument->getEndLoc()) &&
                    !Argument->getType()->isVectorType();
  bool MayFail = false;
  for (const Stmt *Child : evaluatedChildren(&S))
    MayFail |= Child == Condition && IsDecision
                   ? lowerValue(Argument, Is, Parent)
                   : lowerParts(Child, Is, Parent);
  return MayFail;
}

bool Lowering::lowerPartsOfChildren(const Stmt *S, Role Is, ItemIndex Parent) {
  bool MayFail = mayFailItself(S);
  for (const Stmt *Child : evaluatedChildren(S))
    MayFail |= lowerParts(Child, Is, Parent);
  return MayFail;
}

void Lowering::lowerStatementExpression(const StmtExpr &E, Role Is,
                                        ItemIndex Parent) {
  llvm::SaveAndRestore KeepCursor(Cursor);
  ItemIndex Block = lowerBlock(E.getSubStmt(), Is, Parent);
  site(Block).HasValue = !E.getType()->isVoidType();
  for (const Item &I : ArrayRef(Result.Model.Items).drop_front(Block))
    Result.Model.IsIrregular |= I.Target < Block;
}

bool Lowering::lowerPartsOfNode(const Stmt *S, Role Is, ItemIndex Parent) {
  if (const auto *Conditional = dyn_cast<ConditionalOperator>(S);
      Conditional && SM.isInSystemMacro(Conditional->getQuestionLoc()))
    return lowerAssertion(*S, Conditional->getCond(),
                          Conditional->getQuestionLoc(), Is, Parent);
  if (const auto *Conditional = dyn_cast<AbstractConditionalOperator>(S);
      Conditional && !SM.isInSystemMacro(Conditional->getQuestionLoc()))
    return lowerConditional(*Conditional, Is, Parent);
  if (const auto *If = dyn_cast<IfStmt>(S);
      If && If->getCond() && !If->isConstexpr() && !If->getConditionVariable())
    return lowerAssertion(*S, If->getCond(), If->getIfLoc(), Is, Parent);

  if (const auto *E = dyn_cast<Expr>(S)) {
    // The negations above a decision are a part of it.
    const Expr *Inner = E;
    while (operatorOf(Inner).first == OO_Exclaim && isBuiltin(Inner))
      Inner = written(operatorOf(Inner).second.front());
    if (logicalKind(Inner))
      return lowerValue(E, Is, Parent);
  }

  if (const auto *Statements = dyn_cast<StmtExpr>(S);
      Statements && !isOpaque(Statements->getSubStmt(), SM)) {
    lowerStatementExpression(*Statements, Is, Parent);
    return true;
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    Result.Nested.push_back(Lambda->getCallOperator());
  if (const auto *Block = dyn_cast<BlockExpr>(S))
    omit(tokenAt(Block->getBeginLoc()), tokenAt(Block->getEndLoc()),
         "Objective-C blocks are not supported");
  if (declaresCleanup(S) && !(Owner.isDependentContext() && runsThrough(S)))
    Result.Sites.Cleanups.push_back(
        Tokens.find(S->getBeginLoc()).value_or(Cursor + 1));
  if (returnsTwice(S))
    Result.Model.IsIrregular = Result.Sites.ReturnsTwice = true;
  return lowerPartsOfChildren(S, Is, Parent);
}

bool Lowering::lowerParts(const Stmt *S, Role Is, ItemIndex Parent) {
  bool MayFail = false;
  if (S)
    recurse([&] { MayFail = lowerPartsOfNode(S, Is, Parent); });
  return MayFail;
}

} // namespace gbt
