// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "UnitLowering.h"
#include "Fingerprint.h"
#include "FoldableArms.h"
#include "Syntax.h"
#include "Uses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace gbt {

using namespace clang;

namespace {

class UnitLowering {
public:
  UnitLowering(UnitContext Context, const FileFilter &IsMeasured,
               ArrayRef<const Decl *> Definitions, LoweredUnit &Result)
      : Context(Context), SM(Context.AST.getSourceManager()),
        IsMeasured(IsMeasured), FunctionUses(Definitions), Result(Result) {}

  void visit(const Decl &D);
  void visitStrayLambdas(ArrayRef<const Decl *> Definitions);

private:
  void visitFunction(const FunctionDecl &F);
  void leaveUnmeasured(const FunctionDecl &F);
  void visitInitialiser(const Expr *Init, StringRef What,
                        StringRef Argument = "");
  void omit(SourceLocation Begin, SourceLocation End, const Twine &Reason);
  std::optional<TokenIndex> findMeasured(SourceLocation Loc);
  Use useOf(const FunctionDecl &F);

  UnitContext Context;
  const SourceManager &SM;
  const FileFilter &IsMeasured;
  Uses FunctionUses;
  LoweredUnit &Result;
  llvm::DenseMap<FileID, bool> MeasuredFiles;
  /// Where the functions end that have been seen to.
  llvm::DenseSet<SourceLocation> Visited;
  /// The types of all lambdas, in the order in which Clang made them.
  std::vector<const CXXRecordDecl *> Closures;
  /// How many functions have had each name and place.
  std::map<std::tuple<std::string, std::string, uint32_t, uint64_t>, unsigned>
      Namesakes;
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

void UnitLowering::omit(SourceLocation Begin, SourceLocation End,
                        const Twine &Reason) {
  std::optional<TokenIndex> First = findMeasured(Begin);
  std::optional<TokenIndex> Last = findMeasured(End);
  if (First && Last)
    Result.Model.Omissions.push_back(
        {Placer(SM, Context.AST.getLangOpts(), Context.Tokens, Context.Sources,
                SM.getFileID(SM.getExpansionLoc(Begin)))
             .statement(*First, *Last),
         Reason.str()});
}

/// Code without probes can still call functions that have them.
void UnitLowering::leaveUnmeasured(const FunctionDecl &F) {
  std::string Argument = F.isConstexpr() ? findArgument(F) : "";
  if (!Result.IsCXX || (F.isConstexpr() && Argument.empty()))
    return;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      if (Initialiser->isWritten())
        findFoldableArms(*Initialiser->getInit(), Argument, Context,
                         Result.FoldableArms);
  findFoldableArms(*writtenBody(F), Argument, Context, Result.FoldableArms);
}

void UnitLowering::visitFunction(const FunctionDecl &F) {
  if (!F.doesThisDeclarationHaveABody() || F.isDefaulted() || !writtenBody(F))
    return;
  Visited.insert(F.getEndLoc());
  const Stmt &Body = *writtenBody(F);
  std::optional<TokenIndex> Start = findMeasured(Body.getBeginLoc());
  if (!Start || isOpaque(&Body, SM))
    return leaveUnmeasured(F);

  LoweredFunction Lowered = Lowering(Context, F, *Start).run();
  Function &Model = Lowered.Model;
  if (!Lowered.Failure.empty()) {
    Result.Model.Omissions.push_back({Model.At, Lowered.Failure});
    leaveUnmeasured(F);
  } else {
    // A header that is included twice can define overloads on the same tokens.
    Model.At.Path += Namesakes[{Result.Model.Sources[Model.At.Source].Path,
                                Model.Name, Model.At.First, Model.At.Path}]++;
    Model.Used = useOf(F);
    if (F.isTemplated())
      Model.Instances = hashInstances(Context.Instances.of(F));
    Result.Model.Functions.push_back(std::move(Model));
    Result.Functions.push_back(std::move(Lowered.Sites));
    llvm::append_range(Result.Model.Omissions, Lowered.Omissions);
  }
  for (const Decl *Nested : Lowered.Nested)
    visit(*Nested);
  for (const Decl *Local : F.noload_decls())
    if (isa<CXXRecordDecl>(Local))
      visit(*Local);
}

/// An expression outside all functions is no item, but its lambdas are. If it
/// makes a choice, and \p What it is runs at run time, the report says so.
void UnitLowering::visitInitialiser(const Expr *Init, StringRef What,
                                    StringRef Argument) {
  if (!Init)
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
  if (MakesChoice && !What.empty())
    findFoldableArms(*Init, Argument, Context, Result.FoldableArms);
  if (!MakesChoice || What.empty() || Init->isInstantiationDependent() ||
      Init->isEvaluatable(Context.AST))
    return;
  omit(Init->getBeginLoc(), Init->getEndLoc(),
       "a decision in " + What + " belongs to no function");
}

static bool isCalled(const CXXMethodDecl &Call) {
  const FunctionTemplateDecl *Generic = Call.getDescribedFunctionTemplate();
  return Generic ? llvm::any_of(Generic->specializations(),
                                [](const Decl *D) { return D->isUsed(); })
                 : Call.isUsed();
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
  if (D.getLocation().isValid() && SM.isInSystemHeader(D.getLocation()))
    return;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&D);
      Class && Class->isLambda())
    return Closures.push_back(Class);
  if ((D.isImplicit() && !isa<TranslationUnitDecl>(D)) || isInstantiated(D))
    return;

  if (const auto *Template = dyn_cast<TemplateDecl>(&D)) {
    if (Template->getTemplatedDecl())
      visit(*Template->getTemplatedDecl());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      visit(*Friend->getFriendDecl());
  } else if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    for (const ParmVarDecl *Parameter : F->parameters()) {
      if (Parameter->hasInit() && !Parameter->hasInheritedDefaultArg())
        visitInitialiser(Parameter->getInit(), "a default argument");
      if (F->doesThisDeclarationHaveABody())
        for (const Expr *Size : variableSizes(Parameter->getOriginalType()))
          visitInitialiser(Size, "a parameter's type");
    }
    visitFunction(*F);
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
    if (Result.IsCXX)
      visitInitialiser(Variable->getInit(),
                       Variable->isConstexpr() ? "" : "a global's initialiser");
  } else if (const auto *Field = dyn_cast<FieldDecl>(&D)) {
    visitInitialiser(Field->getInClassInitializer(),
                     "a default member initialiser", "this");
  } else if (const auto *Scope = dyn_cast<DeclContext>(&D)) {
    for (const Decl *Member : Scope->noload_decls())
      visit(*Member);
  }
}

/// A lambda in a type or a template argument is no part of any code, so it is a
/// function only if it is called.
void UnitLowering::visitStrayLambdas(ArrayRef<const Decl *> Definitions) {
  for (const Decl *D : Definitions)
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F && F->isTemplateInstantiation() &&
        !SM.isInSystemHeader(F->getLocation()))
      for (const Decl *Local : F->noload_decls())
        if (const auto *Class = dyn_cast<CXXRecordDecl>(Local);
            Class && Class->isLambda())
          Closures.push_back(Class);

  llvm::DenseSet<SourceLocation> Patterns;
  // Each function that is lowered here can add further ones.
  for (size_t Next = 0; Next < Closures.size(); ++Next) {
    const CXXRecordDecl &Closure = *Closures[Next];
    const CXXMethodDecl &Call = *Closure.getLambdaCallOperator();
    if (Closure.isDependentContext()) {
      Patterns.insert(Closure.getLocation());
    } else if (isCalled(Call) && !Visited.contains(Call.getEndLoc())) {
      if (!Patterns.contains(Closure.getLocation()))
        visitFunction(Call);
      else
        omit(Closure.getLocation(), Call.getEndLoc(),
             "a lambda in a template's types or parameters takes no probe");
      Visited.insert(Call.getEndLoc());
    }
  }
}

void lowerUnit(const UnitContext &Context, const FileFilter &IsMeasured,
               ArrayRef<const Decl *> Definitions, LoweredUnit &Result) {
  UnitLowering Lowering(Context, IsMeasured, Definitions, Result);
  Lowering.visit(*Context.AST.getTranslationUnitDecl());
  Lowering.visitStrayLambdas(Definitions);
}

} // namespace gbt
