// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Declarations.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

namespace gbt {

using namespace clang;

void forEachNode(const Stmt *Root,
                 llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *, 32> Pending = {Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    Visit(*S);
    const size_t Before = Pending.size();
    llvm::append_range(Pending, S->children());
    std::reverse(Pending.begin() + Before, Pending.end());
  }
}

const FunctionDecl *writtenDefinition(const FunctionDecl &F) {
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  return (Pattern ? Pattern : &F)->getDefinition();
}

Declarations::Declarations(const Parse &Parsed)
    : AST(Parsed.AST), Sema(Parsed.Sema), Seen(Parsed.Seen),
      IsCXX(AST.getLangOpts().CPlusPlus),
      Mangler(std::make_unique<ASTNameGenerator>(AST)) {
  for (const Decl *D : AST.getTranslationUnitDecl()->decls())
    visit(*D);
}

Declarations::~Declarations() = default;

StringRef Declarations::pathOf(const Decl &D) const {
  const SourceManager &SM = AST.getSourceManager();
  OptionalFileEntryRef File = SM.getFileEntryRefForID(
      SM.getFileID(SM.getExpansionLoc(D.getLocation())));
  return File ? SM.getFileManager().getCanonicalName(*File) : "";
}

bool Declarations::isUsers(const Decl &D) const {
  return D.getLocation().isValid() &&
         !AST.getSourceManager().isInSystemHeader(D.getLocation());
}

bool Declarations::isSystems(const Decl &D) const {
  return llvm::any_of(D.redecls(), [&](const Decl *Each) {
    return !Each->isImplicit() && !isUsers(*Each);
  });
}

std::string Declarations::symbolOf(const Decl &D) const {
  return Mangler->getName(D.getMostRecentDecl());
}

std::vector<std::string> Declarations::symbolsOf(const FunctionDecl &F) const {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(F))
    return Mangler->getAllManglings(&F);
  return {symbolOf(F)};
}

const MacroFacts *Declarations::macro(StringRef Name) const {
  auto Found = Seen.Macros.find(Name);
  return Found == Seen.Macros.end() ? nullptr : &Found->second;
}

const NamedDecl *Declarations::lookUp(StringRef Name) const {
  // C keeps no table of the names at global scope.
  auto Found = llvm::find_if(AtFileScope, [&](const NamedDecl *D) {
    return identifierOf(*D) == Name && !isa<TagDecl>(D) && !D->isImplicit() &&
           D->getDeclContext()->getRedeclContext()->isTranslationUnit();
  });
  return Found == AtFileScope.end() ? nullptr : *Found;
}

void Declarations::visitCode(const Stmt *Code) {
  auto Name = [&](const NamedDecl *D) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(D);
    if (Variable ? Variable->isFileVarDecl() || Variable->isLocalExternDecl()
                 : isa_and_nonnull<FunctionDecl, CXXRecordDecl>(D))
      Named.insert(cast<NamedDecl>(D->getCanonicalDecl()));
  };
  auto NameClass = [&](QualType T) {
    if (!T.isNull())
      Name((T->getPointeeType().isNull() ? T : T->getPointeeType())
               ->getAsCXXRecordDecl());
  };
  forEachNode(Code, [&](const Stmt &S) {
    UsesNew |= isa<CXXNewExpr>(S);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&S)) {
      if (Reference->isNonOdrUse() != NOUR_Unevaluated)
        Name(Reference->getDecl());
    } else if (const auto *Access = dyn_cast<MemberExpr>(&S)) {
      if (Access->isNonOdrUse() != NOUR_Unevaluated)
        Name(Access->getMemberDecl());
    } else if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(&S)) {
      NameClass(Cast->getType());
    } else if (const auto *Handler = dyn_cast<CXXCatchStmt>(&S)) {
      NameClass(Handler->getCaughtType());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
      if (!Lambda->getCallOperator()->isTemplated())
        Functions.insert(Lambda->getCallOperator());
    } else if (const auto *Locals = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *D : Locals->decls())
        if (const auto *Cleanup = D->getAttr<CleanupAttr>())
          Name(Cleanup->getFunctionDecl());
        else if (isa<CXXRecordDecl>(D))
          visit(*D);
    }
  });
}

void Declarations::visit(const Decl &D) {
  const auto *Name = dyn_cast<NamedDecl>(&D);
  if (Name && Name->getIdentifier() &&
      D.getDeclContext()->getRedeclContext()->isFileContext())
    AtFileScope.push_back(Name);
  if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D).decls())
      visit(*Inner);
    return;
  }
  if (!isUsers(D) || D.isInvalidDecl())
    return;

  auto VisitInstances = [&](const auto *Template) {
    if (Template->getDeclContext()->isDependentContext() ||
        !Templates.insert(cast<TemplateDecl>(Template->getCanonicalDecl())))
      return;
    for (const Decl *Instance : Template->specializations())
      visit(*Instance);
  };
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D))
    return VisitInstances(Template);
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D))
    return VisitInstances(Template);
  if (D.isTemplated() || isa<CXXDeductionGuideDecl>(D))
    return;

  if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      visit(*Friend->getFriendDecl());
  } else if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    Functions.insert(F->getCanonicalDecl());
    if (!F->doesThisDeclarationHaveABody())
      return;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Initialiser : Constructor->inits())
        visitCode(Initialiser->getInit());
    visitCode(F->getBody());
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
    Variables.insert(Variable->getCanonicalDecl());
    visitCode(Variable->getInit());
  } else if (const auto *Field = dyn_cast<FieldDecl>(&D)) {
    visitCode(Field->getInClassInitializer());
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(&D)) {
    if (Class->isThisDeclarationADefinition() && !Class->isLambda() &&
        Classes.insert(Class))
      for (const Decl *Inner : Class->decls())
        visit(*Inner);
  }
}

} // namespace gbt
