// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Returns.h"
#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

namespace gbt {

using namespace clang;

/// The pragmas that are allowed only at the very start of a block.
static bool mustLeadBlock(tok::TokenKind Kind) {
  return llvm::is_contained(
      {tok::annot_pragma_fp_contract, tok::annot_pragma_fenv_access,
       tok::annot_pragma_fenv_access_ms, tok::annot_pragma_fenv_round,
       tok::annot_pragma_cx_limited_range, tok::annot_pragma_fp,
       tok::annot_pragma_float_control},
      Kind);
}

static bool declaresLocalLabels(const Stmt *S) {
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  return Declarations && isa<LabelDecl>(*Declarations->decl_begin());
}

/// Moves the cursor past the opening brace, and past what must directly follow.
void Lowering::openBraces(const CompoundStmt &Braces) {
  Cursor = tokenAt(Braces.getLBracLoc());
  while (true) {
    if (mustLeadBlock(Tokens.kind(Cursor + 1)))
      ++Cursor;
    else if (Tokens.kind(Cursor + 1) == tok::kw___label__)
      Cursor = require(Tokens.findOutsideBrackets(Cursor + 1, tok::semi));
    else
      return;
  }
}

void Lowering::lowerContents(const CompoundStmt &Braces, Sequence &Into) {
  Into.IsAmongDeclarations = !AST.getLangOpts().CPlusPlus;
  for (const Stmt *S : Braces.body())
    if (!declaresLocalLabels(S))
      lowerStatement(S, Into);
  Into.IsAmongDeclarations = false;
  Cursor = tokenAt(Braces.getRBracLoc());
}

/// Lowers \p S, the whole of a block or the body of a switch.
void Lowering::lowerBraced(const Stmt *S, ItemIndex Owner, Sequence &Into) {
  const auto *Braces = dyn_cast<CompoundStmt>(S);
  bool MustHaveBraces =
      item(Owner).Is == Role::Protected || item(Owner).Is == Role::Handler;
  if (Braces && !MustHaveBraces && !Braces->body_empty() &&
      isOpaque(Braces, SM))
    Braces = nullptr;

  if (Braces)
    openBraces(*Braces);
  site(Owner).NeedsBraces = !Braces;
  site(Owner).Open = Cursor;
  if (Owner == Into.Block) {
    site(Owner).Entry = site(Owner).Last = Cursor;
    site(Owner).IsAmongDeclarations = Braces && !AST.getLangOpts().CPlusPlus &&
                                      !Braces->body_empty() &&
                                      isa<DeclStmt>(Braces->body_front());
  }
  if (Braces)
    lowerContents(*Braces, Into);
  else
    lowerStatement(S, Into);
  site(Owner).Close = Cursor;

  if (!Into.Labels.empty()) {
    if (Into.Block == NoItem)
      return fail("a switch has a label but no case");
    attachLabels(Into.Block, Into);
  }
}

ItemIndex Lowering::lowerBlock(const Stmt *S, Role Is, ItemIndex Parent) {
  ItemIndex Block = add(ItemKind::Block, Is, Parent);
  TokenIndex First =
      isa<CompoundStmt>(S) ? tokenAt(S->getBeginLoc()) : Tokens.next(Cursor);
  Sequence Into{Block};
  lowerBraced(S, Block, Into);
  TokenIndex LastStatement = site(Block).Last;
  place(Block, First, Cursor);
  site(Block).Last = LastStatement;
  return Block;
}

ItemIndex Lowering::addImplicitBlock(Role Is, ItemIndex Parent) {
  ItemIndex Block = add(ItemKind::Block, Is, Parent);
  item(Block).IsImplicit = true;
  place(Block, site(Parent).First, site(Parent).First);
  site(Block).Entry = site(Block).Last = Cursor;
  return Block;
}

void Lowering::attachLabels(ItemIndex Index, Sequence &From) {
  for (const LabelDecl *Label : From.Labels) {
    Labelled[Label] = Index;
    item(Index).IsLabelled = true;
  }
  From.Labels.clear();
}

void Lowering::lowerLabel(const LabelStmt &Label, Sequence &Into) {
  Cursor = tokenAt(Label.getIdentLoc()) + 1;
  while (Label.getDecl()->hasAttrs() &&
         Tokens.kind(Cursor + 1) == tok::kw___attribute)
    Cursor = require(Tokens.findOutsideBrackets(Cursor + 3, tok::r_paren));
  Into.Labels.push_back(Label.getDecl());
  Into.IsAmongDeclarations = false;
  if (Into.Block != NoItem)
    site(Into.Block).Last = Cursor;
  Result.Model.IsIrregular = true;
  lowerStatement(Label.getSubStmt(), Into);
}

ItemIndex Lowering::begin(ItemKind Kind, Sequence &Into) {
  if (Into.Block == NoItem) {
    Into.Block = add(ItemKind::Block, Role::SubExpression, Into.Switch);
    site(Into.Block).IsPreamble = true;
    place(Into.Block, Tokens.next(Cursor), Tokens.next(Cursor));
    Result.Model.IsIrregular = true;
  }
  ItemIndex Index = add(Kind, Role::Statement, Into.Block);
  attachLabels(Index, Into);
  site(Index).Entry = Cursor;
  site(Index).First = Tokens.next(Cursor);
  return Index;
}

void Lowering::end(ItemIndex Index, Sequence &Into) {
  place(Index, site(Index).First, Cursor);
  site(Into.Block).Last = Cursor;
}

/// For a statement whose parts are not lowered one by one.
TokenIndex Lowering::lastTokenOf(const Stmt &S) {
  // To Clang, an OpenMP directive ends with its pragma.
  const Stmt *Tail = &S;
  while (true) {
    const auto *Directive = dyn_cast<OMPExecutableDirective>(Tail);
    if (Directive && Directive->hasAssociatedStmt())
      Tail = Directive->getRawStmt();
    else if (isa<IfStmt, ForStmt, CXXForRangeStmt, WhileStmt, AttributedStmt>(
                 Tail))
      Tail = evaluatedChildren(Tail).back();
    else
      break;
  }
  TokenIndex Last = tokenAt(Tail->getEndLoc());
  if (Tokens.kind(Last) == tok::semi)
    return Last;
  if (Tokens.kind(Last) == tok::r_brace && Tokens.kind(Last + 1) != tok::semi)
    return Last;
  return Last + 1;
}

void Lowering::lowerDeclarations(const DeclStmt &S, Sequence &Into) {
  for (const Decl *D : S.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && Variable->isConstexpr())
      Result.Nested.push_back(D);
  }
  bool DefinesVariable = llvm::any_of(S.decls(), [](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    return Variable && !Variable->hasExternalStorage();
  });
  // Ahead of the first case, a declaration is in scope but never runs.
  if ((!DefinesVariable && evaluatedChildren(&S).empty()) ||
      Into.Block == NoItem) {
    Cursor = require(Tokens.findOutsideBrackets(Cursor + 1, tok::semi));
    return;
  }
  ItemIndex Index = begin(ItemKind::Primitive, Into);
  site(Index).IsAmongDeclarations = Into.IsAmongDeclarations;
  lowerSimple(S, Index);
  end(Index, Into);
}

/// Lowers a statement that ends at the next semicolon.
void Lowering::lowerSimple(const Stmt &S, ItemIndex Index) {
  TokenIndex Last = require(Tokens.findOutsideBrackets(Cursor + 1, tok::semi));
  bool MayFail = lowerParts(&S, Role::SubExpression, Index);
  site(Index).MayFail = MayFail;
  const auto *Return = dyn_cast<ReturnStmt>(&S);
  site(Index).RunsThrough =
      !isa<CoreturnStmt>(S) && runsThrough(Return ? Return->getRetValue() : &S);
  site(Index).CanComplete = !neverReturns(&S);
  const auto *Assembly = dyn_cast<GCCAsmStmt>(&S);
  site(Index).JumpsAnywhere =
      isa<IndirectGotoStmt>(S) || (Assembly && Assembly->isAsmGoto());
  Result.Model.IsIrregular |= site(Index).JumpsAnywhere;
  Cursor = Last;
}

void Lowering::lowerJump(const Stmt &S, ItemIndex Index) {
  Item &Jump = item(Index);
  if (isa<BreakStmt, ContinueStmt>(S)) {
    auto Target = llvm::find_if(llvm::reverse(JumpTargets), [&](ItemIndex T) {
      return T == NoItem || isa<BreakStmt>(S) ||
             item(T).Kind != ItemKind::Switch;
    });
    if (Target == JumpTargets.rend() || *Target == NoItem)
      return fail("compilers disagree on where a jump in a loop's header goes");
    Jump.Target = *Target;
    if (item(*Target).Kind == ItemKind::Block)
      Jump.Kind = ItemKind::Goto;
  } else if (const auto *Goto = dyn_cast<GotoStmt>(&S)) {
    Gotos.emplace_back(Index, Goto->getLabel());
  } else {
    Jump.Target = 0;
  }
  Result.Model.IsIrregular |= Jump.Kind == ItemKind::Goto;

  if (Jump.Kind == ItemKind::Return) {
    // Clang drops gcc's form of the attribute, so only the tokens tell.
    bool IsTailCall = false;
    for (TokenIndex T = site(Index).First;
         Tokens.location(T) != S.getBeginLoc() && T < tokenAt(S.getBeginLoc());
         ++T)
      IsTailCall |= Tokens.spelling(T).trim('_') == "musttail";
    // A loop needs the probe for its class, and a tail call seldom lies in one.
    IsTailCall |= llvm::none_of(JumpTargets,
                                [&](ItemIndex T) {
                                  return T != NoItem && isLoop(item(T).Kind);
                                }) &&
                  recursesInPlace(S, Owner);
    site(Index).Confirm = IsTailCall ? AfterOperand::Impossible
                                     : chooseConfirmation(S, Owner, Instances);
    site(Index).First = tokenAt(S.getBeginLoc());
  }
}

void Lowering::lowerIf(const IfStmt &If, ItemIndex Index) {
  if (If.isConsteval()) {
    Cursor = tokenAt(If.getIfLoc()) + 1 + If.isNegatedConsteval();
    addStandInTerm(Index, Cursor, Cursor, If.isNegatedConsteval());
  } else {
    lowerParts(If.getInit(), Role::SubExpression, Index);
    site(Index).RunsThrough = !If.getInit();
    TokenIndex Close = tokenAt(If.getRParenLoc());
    if (const DeclStmt *Declaration = If.getConditionVariableDeclStmt())
      lowerParts(Declaration, Role::SubExpression,
                 addStandInTerm(Index, tokenAt(Declaration->getBeginLoc()),
                                Close - 1, std::nullopt));
    else
      lowerCondition(If.getCond(), Index, If.isConstexpr());
    findMacroTerms(If, Index);
    Cursor = Close;
  }

  lowerBlock(If.getThen(), Role::Then, Index);
  if (!If.getElse()) {
    addImplicitBlock(Role::Else, Index);
    return;
  }
  Cursor = tokenAt(If.getElseLoc());
  ItemIndex Else = lowerBlock(If.getElse(), Role::Else, Index);
  const auto *Next = dyn_cast<IfStmt>(If.getElse());
  site(Else).IsElseIf = Next && !Next->getInit() && Result.Failure.empty() &&
                        item(Else + 1).Kind == ItemKind::If;
}

namespace {

/// The parts of any of the four kinds of loop.
struct LoopParts {
  const Stmt *Init = nullptr, *Range = nullptr;
  const DeclStmt *Variable = nullptr;
  const Expr *Condition = nullptr, *Step = nullptr;
  const Stmt *Body = nullptr;
  SourceLocation RParen;
};

} // namespace

static LoopParts partsOf(const Stmt &Loop) {
  if (const auto *While = dyn_cast<WhileStmt>(&Loop))
    return {.Variable = While->getConditionVariableDeclStmt(),
            .Condition = While->getCond(),
            .Body = While->getBody(),
            .RParen = While->getRParenLoc()};
  if (const auto *For = dyn_cast<ForStmt>(&Loop))
    return {.Init = For->getInit(),
            .Variable = For->getConditionVariableDeclStmt(),
            .Condition = For->getCond(),
            .Step = For->getInc(),
            .Body = For->getBody(),
            .RParen = For->getRParenLoc()};
  if (const auto *For = dyn_cast<CXXForRangeStmt>(&Loop))
    return {.Init = For->getInit(),
            .Range = For->getRangeInit(),
            .Body = For->getBody(),
            .RParen = For->getRParenLoc()};
  const auto &Do = cast<DoStmt>(Loop);
  return {.Condition = Do.getCond(),
          .Body = Do.getBody(),
          .RParen = Do.getRParenLoc()};
}

void Lowering::lowerLoop(const Stmt &Loop, ItemIndex Index) {
  LoopParts Parts = partsOf(Loop);
  TokenIndex Keyword = tokenAt(Loop.getBeginLoc());
  TokenIndex Close = tokenAt(Parts.RParen);
  site(Index).HasFixedTrips = Counting.hasFixedTrips(Loop);
  site(Index).RunsThrough =
      runsThrough(Parts.Condition) && runsThrough(Parts.Step);
  if (Parts.Range)
    Result.Sites.Cleanups.push_back(Keyword);

  auto LowerHeader = [&] {
    JumpTargets.push_back(NoItem);
    lowerParts(Parts.Init, Role::SubExpression, Index);
    lowerParts(Parts.Range, Role::SubExpression, Index);
    if (Parts.Variable)
      lowerParts(Parts.Variable, Role::SubExpression,
                 addStandInTerm(Index, tokenAt(Parts.Variable->getBeginLoc()),
                                tokenAt(Parts.Variable->getEndLoc()),
                                std::nullopt));
    else if (Parts.Condition)
      lowerCondition(Parts.Condition, Index);
    else if (Parts.Range)
      addStandInTerm(Index, Keyword + 2, Close - 1, std::nullopt);
    else
      item(addStandInTerm(Index, Keyword, Keyword, true)).IsImplicit = true;
    lowerParts(Parts.Step, Role::SubExpression, Index);
    JumpTargets.pop_back();
  };
  auto LowerBodyAfter = [&](TokenIndex Token) {
    Cursor = Token;
    JumpTargets.push_back(Index);
    lowerBlock(Parts.Body, Role::Body, Index);
    JumpTargets.pop_back();
  };

  if (isa<DoStmt>(Loop)) {
    LowerBodyAfter(Keyword);
    LowerHeader();
    Cursor = Close + 1;
  } else {
    LowerHeader();
    LowerBodyAfter(Close);
  }
}

void Lowering::lowerTry(const CXXTryStmt &Try, ItemIndex Index, bool IsBody) {
  site(lowerBlock(Try.getTryBlock(), Role::Protected, Index)).IsScope = IsBody;
  for (unsigned Handler = 0; Handler < Try.getNumHandlers(); ++Handler) {
    const CXXCatchStmt &Catch = *Try.getHandler(Handler);
    ItemIndex Block = lowerBlock(Catch.getHandlerBlock(), Role::Handler, Index);
    site(Block).IsScope = IsBody;
    if (Result.Failure.empty())
      item(Block).At = Places.statement(tokenAt(Catch.getCatchLoc()), Cursor);
  }
}

static ItemKind kindOf(const Stmt &S) {
  switch (S.getStmtClass()) {
  case Stmt::ReturnStmtClass:
  case Stmt::CoreturnStmtClass:
    return ItemKind::Return;
  case Stmt::BreakStmtClass:
    return ItemKind::Break;
  case Stmt::ContinueStmtClass:
    return ItemKind::Continue;
  case Stmt::GotoStmtClass:
  case Stmt::IndirectGotoStmtClass:
    return ItemKind::Goto;
  case Stmt::IfStmtClass:
    return ItemKind::If;
  case Stmt::WhileStmtClass:
  case Stmt::ForStmtClass:
  case Stmt::CXXForRangeStmtClass:
    return ItemKind::Loop;
  case Stmt::DoStmtClass:
    return ItemKind::DoLoop;
  case Stmt::SwitchStmtClass:
    return ItemKind::Switch;
  case Stmt::CXXTryStmtClass:
    return ItemKind::Try;
  default:
    const auto *E = dyn_cast<Expr>(&S);
    return E && isa<CXXThrowExpr>(written(E)) ? ItemKind::Throw
                                              : ItemKind::Primitive;
  }
}

/// Lowers a statement that is an item of its own.
void Lowering::lowerAnyStatement(const Stmt *S, Sequence &Into) {
  bool IsOpaque = isOpaque(S, SM);
  ItemKind Kind = IsOpaque ? ItemKind::Primitive : kindOf(*S);
  ItemIndex Index = begin(Kind, Into);
  if (IsOpaque) {
    lowerParts(S, Role::SubExpression, Index);
    site(Index).MayFail = true;
    Cursor = lastTokenOf(*S);
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    lowerDirective(*Directive, Index);
  } else if (Kind == ItemKind::If) {
    lowerIf(*cast<IfStmt>(S), Index);
  } else if (isLoop(Kind)) {
    lowerLoop(*S, Index);
  } else if (Kind == ItemKind::Switch) {
    lowerSwitch(*cast<SwitchStmt>(S), Index);
  } else if (Kind == ItemKind::Try) {
    lowerTry(*cast<CXXTryStmt>(S), Index, /*IsBody=*/false);
  } else if (jumpCounter(Kind)) {
    lowerJump(*S, Index);
    lowerSimple(*S, Index);
  } else if (isa<Expr, GCCAsmStmt>(S)) {
    lowerSimple(*S, Index);
  } else {
    fail((Twine("a ") + S->getStmtClassName() + " is not supported").str());
  }
  end(Index, Into);
}

void Lowering::lowerStatement(const Stmt *S, Sequence &Into) {
  if (!Result.Failure.empty())
    return;
  recurse([&] {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      return lowerDeclarations(*Declarations, Into);
    Into.IsAmongDeclarations = false;

    const auto *Braces = dyn_cast<CompoundStmt>(S);
    const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
    if (const auto *Null = dyn_cast<NullStmt>(S)) {
      // A label may end a block without even a semicolon.
      if (std::optional<TokenIndex> T = Tokens.find(Null->getSemiLoc());
          T && Tokens.kind(*T) == tok::semi)
        Cursor = *T;
    } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
      lowerStatement(Attributed->getSubStmt(), Into);
    } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      lowerLabel(*Label, Into);
    } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
      lowerCase(*Case, Into);
    } else if (Braces && (Braces->body_empty() || !isOpaque(Braces, SM))) {
      openBraces(*Braces);
      lowerContents(*Braces, Into);
    } else if (Directive && Directive->isStandaloneDirective()) {
      if (isa<OMPCancelDirective, OMPCancellationPointDirective,
              OMPScanDirective>(Directive))
        fail("OpenMP's cancel and scan directives are not supported");
    } else {
      lowerAnyStatement(S, Into);
    }
  });
}

} // namespace gbt
