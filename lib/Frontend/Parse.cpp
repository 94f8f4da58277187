// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/Parse.h"
#include "Lowering.h"
#include "Syntax.h"
#include "Uses.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Frontend/CompilerInstance.h"

namespace gbt {

using namespace clang;

namespace {

/// Finds the functions that the user wrote, and lowers each.
class UnitLowering {
public:
  UnitLowering(UnitContext Context, const FileFilter &IsMeasured,
               ArrayRef<const Decl *> Definitions, LoweredUnit &Result)
      : Context(Context), SM(Context.AST.getSourceManager()),
        IsMeasured(IsMeasured), FunctionUses(Definitions), Result(Result) {}

  void visit(const Decl &D);

private:
  void visitFunction(const FunctionDecl &F);
  void visitInitialiser(const Expr *Init, StringRef What);
  std::optional<TokenIndex> findMeasured(SourceLocation Loc);
  Use useOf(const FunctionDecl &F);

  UnitContext Context;
  const SourceManager &SM;
  const FileFilter &IsMeasured;
  Uses FunctionUses;
  LoweredUnit &Result;
  llvm::DenseMap<FileID, bool> MeasuredFiles;
  /// How many functions have had each name and place.
  std::map<std::tuple<std::string, std::string, uint32_t, uint64_t>, unsigned>
      Namesakes;
};

class LoweringConsumer : public ASTConsumer {
public:
  LoweringConsumer(CompilerInstance &CI, FileFilter IsMeasured,
                   std::function<void(LoweredUnit)> Done,
                   std::function<void()> OnToken)
      : Tokens(CI.getPreprocessor(), std::move(OnToken)), Sources(CI),
        IsMeasured(std::move(IsMeasured)), Done(std::move(Done)) {}

  /// Instantiations arrive here too, although they are not top-level.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Definitions, Group);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    Definitions.push_back(Variable);
  }
  void HandleInterestingDecl(DeclGroupRef) override {}

  void HandleTranslationUnit(ASTContext &AST) override {
    Tokens.finish();
    if (AST.getDiagnostics().hasErrorOccurred())
      return;
    LoweredUnit Result;
    Result.IsCXX = AST.getLangOpts().CPlusPlus;
    Result.Model.Sources = Sources.finish();

    // What a module's own instantiations show need not hold for its importers'.
    Result.IsModule = AST.getCurrentNamedModule() != nullptr;
    Instantiations Instances;
    for (const Decl *D : Definitions)
      if (!Result.IsModule &&
          !AST.getSourceManager().isInSystemHeader(D->getLocation()))
        Instances.add(*D);
    UnitLowering Lowering({AST, Tokens, Sources, Instances}, IsMeasured,
                          Definitions, Result);
    Lowering.visit(*AST.getTranslationUnitDecl());
    Result.Tokens = Tokens.take();
    Done(std::move(Result));
  }

private:
  TokenLog Tokens;
  SourceTable Sources;
  FileFilter IsMeasured;
  std::function<void(LoweredUnit)> Done;
  std::vector<const Decl *> Definitions;
};

} // namespace

std::optional<TokenIndex> UnitLowering::findMeasured(SourceLocation Loc) {
  std::optional<TokenIndex> Token = Context.Tokens.find(Loc);
  if (!Token || SM.isInSystemHeader(Loc))
    return std::nullopt;
  FileID File = SM.getFileID(SM.getExpansionLoc(Loc));
  auto [Entry, IsNew] = MeasuredFiles.try_emplace(File);
  if (IsNew) {
    std::optional<StringRef> Path = Context.Sources.realPath(File);
    Entry->second = Path && IsMeasured(*Path);
  }
  return Entry->second ? Token : std::nullopt;
}

Use UnitLowering::useOf(const FunctionDecl &F) {
  Use Greatest = F.isConsteval() ? Use::CompileTime : Use::None;
  for (const FunctionDecl *Instance : Context.Instances.of(F))
    Greatest = std::max(Greatest, FunctionUses.of(*Instance));
  return Greatest;
}

void UnitLowering::visitFunction(const FunctionDecl &F) {
  if (!F.doesThisDeclarationHaveABody() || F.isDefaulted() || !writtenBody(F))
    return;
  const Stmt &Body = *writtenBody(F);
  std::optional<TokenIndex> Start = findMeasured(Body.getBeginLoc());
  if (!Start || isOpaque(&Body, SM))
    return;

  LoweredFunction Lowered = Lowering(Context, F, *Start).run();
  Function &Model = Lowered.Model;
  if (!Lowered.Failure.empty()) {
    Result.Model.Omissions.push_back({Model.At, Lowered.Failure});
  } else {
    // A header that is included twice can define overloads on the same tokens.
    Model.At.Path += Namesakes[{Result.Model.Sources[Model.At.Source].Path,
                                Model.Name, Model.At.First, Model.At.Path}]++;
    Model.Used = useOf(F);
    Result.Model.Functions.push_back(std::move(Model));
    Result.Functions.push_back(std::move(Lowered.Sites));
    llvm::append_range(Result.Model.Omissions, Lowered.Omissions);
  }
  for (const Decl *Nested : Lowered.Nested)
    visit(*Nested);
}

/// An expression outside all functions is no item, but its lambdas are. If it
/// makes a choice, and \p What it is runs at run time, the report says so.
void UnitLowering::visitInitialiser(const Expr *Init, StringRef What) {
  if (!Init || !Result.IsCXX)
    return;
  bool MakesChoice = false;
  anyEvaluated(Init, [&](const Stmt *S) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      visitFunction(*Lambda->getCallOperator());
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    MakesChoice |= ((Binary && Binary->isLogicalOp()) ||
                    isa<AbstractConditionalOperator>(S)) &&
                   !SM.isInSystemMacro(cast<Expr>(S)->getExprLoc());
    return false;
  });
  if (!MakesChoice || What.empty() || Init->isInstantiationDependent() ||
      Init->isEvaluatable(Context.AST))
    return;
  std::optional<TokenIndex> First = findMeasured(Init->getBeginLoc());
  std::optional<TokenIndex> Last = findMeasured(Init->getEndLoc());
  if (First && Last)
    Result.Model.Omissions.push_back(
        {Placer(SM, Context.AST.getLangOpts(), Context.Tokens, Context.Sources,
                SM.getFileID(SM.getExpansionLoc(Init->getBeginLoc())))
             .statement(*First, *Last),
         ("a decision in " + What + " belongs to no function").str()});
}

static bool isInstantiated(const Decl &D) {
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&D))
    return isTemplateInstantiation(Class->getTemplateSpecializationKind());
  if (const auto *Variable = dyn_cast<VarDecl>(&D))
    return isTemplateInstantiation(Variable->getTemplateSpecializationKind());
  const auto *F = dyn_cast<FunctionDecl>(&D);
  return F && F->isTemplateInstantiation();
}

void UnitLowering::visit(const Decl &D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&D);
  if ((D.isImplicit() && !isa<TranslationUnitDecl>(D)) || isInstantiated(D) ||
      (Class && Class->isLambda()) ||
      (D.getLocation().isValid() && SM.isInSystemHeader(D.getLocation())))
    return;

  if (const auto *Template = dyn_cast<TemplateDecl>(&D)) {
    if (Template->getTemplatedDecl())
      visit(*Template->getTemplatedDecl());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      visit(*Friend->getFriendDecl());
  } else if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    for (const ParmVarDecl *Parameter : F->parameters())
      if (Parameter->hasInit() && !Parameter->hasInheritedDefaultArg())
        visitInitialiser(Parameter->getInit(), "a default argument");
    visitFunction(*F);
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
    visitInitialiser(Variable->getInit(),
                     Variable->isConstexpr() ? "" : "a global's initialiser");
  } else if (const auto *Field = dyn_cast<FieldDecl>(&D)) {
    visitInitialiser(Field->getInClassInitializer(),
                     "a default member initialiser");
  } else if (const auto *Scope = dyn_cast<DeclContext>(&D)) {
    for (const Decl *Member : Scope->noload_decls())
      visit(*Member);
  }
}

std::unique_ptr<ASTConsumer>
createLoweringConsumer(CompilerInstance &CI, FileFilter IsMeasured,
                       std::function<void(LoweredUnit)> Done,
                       std::function<void()> OnToken) {
  return std::make_unique<LoweringConsumer>(
      CI, std::move(IsMeasured), std::move(Done), std::move(OnToken));
}

} // namespace gbt
