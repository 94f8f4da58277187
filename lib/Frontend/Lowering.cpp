// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "FoldableArms.h"
#include "Reachability.h"
#include "Returns.h"
#include "Syntax.h"
#include "gbt/Frontend/Parse.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

using namespace clang;

Lowering::Lowering(const UnitContext &Unit, const FunctionDecl &Owner,
                   TokenIndex Start)
    : AST(Unit.AST), SM(AST.getSourceManager()), Tokens(Unit.Tokens),
      Instances(Unit.Instances), Calls(Unit.Calls), Owner(Owner),
      Places(SM, AST.getLangOpts(), Tokens, Unit.Sources,
             SM.getFileID(SM.getExpansionLoc(Tokens.location(Start)))),
      Counting(Owner), Cursor(Start - 1) {}

ItemIndex Lowering::add(ItemKind Kind, Role Is, ItemIndex Parent) {
  ItemIndex Index = Result.Model.Items.size();
  Result.Model.Items.push_back({Kind, Is, Parent});
  Result.Sites.Sites.emplace_back();
  if (Parent != NoItem)
    item(Parent).Children.push_back(Index);
  return Index;
}

void Lowering::place(ItemIndex Index, TokenIndex First, TokenIndex Last) {
  site(Index).First = First;
  site(Index).Last = Last;
  if (!Result.Failure.empty())
    return;
  ItemKind Kind = item(Index).Kind;
  const bool IsSimple = isStatement(Kind) && Kind <= ItemKind::Throw;
  item(Index).At = isBoolean(Kind) || Kind == ItemKind::Conditional
                       ? Places.expression(First, Last)
                   : IsSimple ? Places.simpleStatement(First, Last)
                              : Places.statement(First, Last);
  bool GoesByStart = isStatement(Kind) || Kind == ItemKind::Block;
  item(Index).Macros = Places.macrosAround(First, GoesByStart ? First : Last);
  if (IsSimple)
    item(Index).Text = Places.textIfHidden(First, Last);
}

/// Whether the index may lack instances of \p F: the importers of a module make
/// their own, and a lambda in a default or a type is made where it is used.
static bool hasUnseenInstances(const FunctionDecl &F, bool HasSome) {
  for (const DeclContext *Around = &F; Around; Around = Around->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Around);
        Class && Class->isLambda() &&
        (!HasSome || isa_and_nonnull<FieldDecl, ParmVarDecl>(
                         Class->getLambdaContextDecl())))
      return true;
  return F.isInNamedModule();
}

void Lowering::findObstacles(TokenIndex First, TokenIndex Last) {
  BodyStart = First;
  Obstacles.resize(Last + 1 - First);
  bool AreKnown = !hasUnseenInstances(Owner, !Instances.of(Owner).empty());
  for (const FunctionDecl *Instance : Instances.of(Owner))
    Calls.forEachObstacle(writtenBody(*Instance), [&](const Stmt &S) {
      const TokenIndex Begin = Tokens.find(S.getBeginLoc()).value_or(Last + 1),
                       End = Tokens.find(S.getEndLoc()).value_or(Last + 1);
      if (AreKnown &= First <= Begin && Begin <= End && End <= Last)
        Obstacles.set(Begin - First, End + 1 - First);
    });
  if (!AreKnown)
    Obstacles.clear();
}

bool Lowering::runsThrough(const Stmt *S) {
  if (!Result.Sites.IsOptimised || !Owner.isDependentContext() || !S)
    return Result.Sites.IsOptimised && Calls.runsThrough(S);
  const std::optional<TokenIndex> Begin = Tokens.find(S->getBeginLoc()),
                                  End = Tokens.find(S->getEndLoc());
  return Begin && End && BodyStart <= *Begin && *Begin <= *End &&
         *End - BodyStart < Obstacles.size() &&
         Obstacles.find_first_in(*Begin - BodyStart, *End + 1 - BodyStart) < 0;
}

void Lowering::fail(StringRef Reason) {
  if (Result.Failure.empty())
    Result.Failure = Reason;
}

void Lowering::omit(TokenIndex First, TokenIndex Last, StringRef Reason) {
  if (Result.Failure.empty())
    Result.Omissions.push_back({Places.statement(First, Last), Reason.str()});
}

TokenIndex Lowering::require(std::optional<TokenIndex> Token) {
  if (!Token)
    fail("a part of the function cannot be found among its tokens");
  return Token.value_or(Cursor);
}

TokenIndex Lowering::tokenAt(SourceLocation Loc) {
  return require(Tokens.find(Loc));
}

void Lowering::lowerInitialisers() {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Owner);
  if (!Constructor)
    return;
  auto Written = llvm::to_vector(llvm::make_filter_range(
      Constructor->inits(), std::mem_fn(&CXXCtorInitializer::isWritten)));
  llvm::sort(Written, [](const auto *A, const auto *B) {
    return A->getSourceOrder() < B->getSourceOrder();
  });
  for (const CXXCtorInitializer *Initialiser : Written)
    lowerParts(Initialiser->getInit(), Role::SubExpression, 0);
}

void Lowering::lowerBody(const Stmt &Body) {
  const auto *Try = dyn_cast<CXXTryStmt>(&Body);
  if (!Try) {
    site(lowerBlock(&Body, Role::Body, 0)).IsScope = true;
    return;
  }
  // These handlers also catch what members and bases throw, outside the block.
  Result.Model.IsIrregular |= isa<CXXConstructorDecl, CXXDestructorDecl>(Owner);
  // A function-try-block has no braces of its own.
  ItemIndex Block = add(ItemKind::Block, Role::Body, 0);
  item(Block).IsImplicit = true;
  ItemIndex Statement = add(ItemKind::Try, Role::Statement, Block);
  lowerTry(*Try, Statement, /*IsBody=*/true);
  for (ItemIndex Index : {Block, Statement})
    place(Index, tokenAt(Try->getTryLoc()), Cursor);
}

/// The body of a C++11 constexpr function can take probes only by a comma.
void Lowering::checkSingleExpression(const Stmt &Body) {
  Result.Sites.IsSingleExpression = true;
  const auto *Children = dyn_cast<CompoundStmt>(&Body);
  const ReturnStmt *Return =
      Children ? dyn_cast_or_null<ReturnStmt>(Children->body_back()) : nullptr;
  ItemIndex Block = Result.Model.child(0, Role::Body);
  if (!Return || item(Block).Children.size() != 1 ||
      !survivesComma(*Return, Owner, Instances))
    fail("this C++11 constexpr function has no room for a probe");
}

void Lowering::resolveGotos() {
  for (auto [Goto, Label] : Gotos) {
    ItemIndex Destination = Labelled.lookup(Label);
    site(Goto).Label = Destination;
    // A jump to the start of a statement leaves that statement, too.
    ItemIndex A = item(Destination).Kind == ItemKind::Block
                      ? Destination
                      : item(Destination).Parent;
    ItemIndex B = Goto;
    while (A != B && A != NoItem)
      A > B ? A = item(A).Parent : B = item(B).Parent;
    item(Goto).Target = B;
  }
}

std::string qualifiedName(const FunctionDecl &F) {
  SmallVector<std::string, 4> Parts;
  for (const DeclContext *Context = &F; Context;
       Context = Context->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Context);
    const auto *Class = dyn_cast<CXXRecordDecl>(
        Context->getParent() ? Context->getParent() : Context);
    if (isLambdaCallOperator(Context))
      Parts.emplace_back("<lambda>");
    else if (isa<CXXConstructorDecl>(Context))
      Parts.push_back(Class->getName().str());
    else if (isa<CXXDestructorDecl>(Context))
      Parts.push_back("~" + Class->getName().str());
    else if (const auto *Conversion = dyn_cast<CXXConversionDecl>(Context))
      Parts.push_back("operator " + Conversion->getConversionType().getAsString(
                                        F.getASTContext().getPrintingPolicy()));
    else if (Named && Named->getDeclName() && !Context->isInlineNamespace())
      Parts.push_back(Named->getDeclName().getAsString());
  }
  return llvm::join(llvm::reverse(Parts), "::");
}

/// Whether \p F may use less of the processor than the rest of its unit.
static bool narrowsTarget(const FunctionDecl &F) {
  const auto *Target = F.getAttr<TargetAttr>();
  return Target &&
         llvm::any_of(std::array{"arch=", "no-", "general-regs-only"},
                      [&](StringRef Option) {
                        return Target->getFeaturesStr().contains(Option);
                      });
}

LoweredFunction Lowering::run() {
  const Stmt &Body = *writtenBody(Owner);
  TokenIndex Start = Cursor + 1, Last = tokenAt(Body.getEndLoc());
  TokenIndex Name = Tokens.find(Owner.getLocation()).value_or(Start);
  if (isLambdaCallOperator(&Owner))
    Name = tokenAt(cast<CXXRecordDecl>(Owner.getParent())->getLocation());
  Result.Model.Name = qualifiedName(Owner);
  Result.Model.At = Places.statement(Name, Name);
  Result.Sites.Argument = findArgument(Owner);
  Result.Sites.IsOptimised = isOptimised(Owner.getASTContext());
  if (Owner.isConstexpr())
    Result.Sites.InInitialisers = AST.getLangOpts().CPlusPlus17
                                      ? ExpressionScope::Lambda
                                      : ExpressionScope::None;

  if (Owner.hasAttr<NakedAttr>())
    fail("a naked function holds only assembly");
  if (Owner.hasAttr<NoProfileFunctionAttr>())
    fail("the function is marked no_profile_instrument_function");
  if (narrowsTarget(Owner))
    fail("its target attribute keeps probes from being inlined");
  if (!Tokens.areInUserFiles(std::min(Name, Start), Last))
    fail("the function includes a system header");
  if (!Result.Failure.empty())
    return std::move(Result);

  if (Result.Sites.IsOptimised && Owner.isDependentContext())
    findObstacles(Start, Last);
  place(add(ItemKind::Program, Role::Root, NoItem), Name, Last);
  lowerInitialisers();
  Cursor = Start - 1;
  lowerBody(Body);
  if (Owner.isConstexpr() && !AST.getLangOpts().CPlusPlus14)
    checkSingleExpression(Body);

  if (Result.Failure.empty()) {
    resolveGotos();
    llvm::sort(Result.Sites.Cleanups);
    llvm::sort(Result.Model.Decisions,
               [](const auto &A, const auto &B) { return A.Root < B.Root; });
    propagateConstants(Result.Model, Result.Sites.Sites);
  }
  return std::move(Result);
}

} // namespace gbt
