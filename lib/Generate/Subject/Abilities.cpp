// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Abilities.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

namespace gbt {

using namespace clang;

static SourceLocation somewhere(const Declarations &Unit) {
  const SourceManager &SM = Unit.AST.getSourceManager();
  return SM.getLocForEndOfFile(SM.getMainFileID());
}

/// Sema forgets its outermost scope at the end of the unit.
static Sema &semaOf(const Declarations &Unit) {
  Unit.Sema.TUScope = Unit.Sema.getCurScope();
  return Unit.Sema;
}

bool isComplete(const Declarations &Unit, QualType T) {
  if (!semaOf(Unit).isCompleteType(somewhere(Unit), T))
    return false;
  const TagDecl *Tag = Unit.AST.getBaseElementType(T)->getAsTagDecl();
  return !Tag || !Tag->isInvalidDecl();
}

SmallVector<const CXXConstructorDecl *>
constructorsOf(const Declarations &Unit, const CXXRecordDecl &Class) {
  SmallVector<const CXXConstructorDecl *> Found;
  for (NamedDecl *D :
       semaOf(Unit).LookupConstructors(const_cast<CXXRecordDecl *>(&Class)))
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D);
        Constructor && !Constructor->isDeleted())
      Found.push_back(Constructor);
  // The lookup's order depends on when Clang declared the implicit ones.
  auto Rank = [](const CXXConstructorDecl *C) {
    return std::tuple(C->isImplicit(), C->getLocation(), C->getNumParams(),
                      C->isMoveConstructor());
  };
  llvm::sort(Found, [&](auto *A, auto *B) { return Rank(A) < Rank(B); });
  return Found;
}

static bool isUsable(const CXXMethodDecl *Special) {
  return Special && !Special->isDeleted() && Special->getAccess() == AS_public;
}

/// Null for a type that is no class, or that is incomplete.
static CXXRecordDecl *classOf(const Declarations &Unit, QualType T) {
  return isComplete(Unit, T)
             ? Unit.AST.getBaseElementType(T)->getAsCXXRecordDecl()
             : nullptr;
}

/// A standard container declares a copy constructor whatever it holds, and so
/// does a class that has one as a member.
static bool partsCanBeCopied(const Declarations &Unit, QualType T,
                             llvm::DenseSet<const Decl *> &Seen) {
  CXXRecordDecl *Class = classOf(Unit, T);
  if (!Class || !Seen.insert(Class).second)
    return true;
  const CXXConstructorDecl *Copy =
      semaOf(Unit).LookupCopyingConstructor(Class, Qualifiers::Const);
  if (!Copy || Copy->isDeleted() || Copy->getAccess() == AS_private)
    return false;
  if (Class->isInStdNamespace())
    if (QualType Element = memberType(Unit, Unit.typeOf(*Class), "value_type");
        !Element.isNull())
      return partsCanBeCopied(Unit, Element, Seen);
  if (!Copy->isDefaulted())
    return true;
  auto Can = [&](QualType Part) { return partsCanBeCopied(Unit, Part, Seen); };
  // The base of a pair lets only pairs copy it.
  return (standardName(T) == "pair" ||
          llvm::all_of(
              Class->bases(),
              [&](const auto &Base) { return Can(Base.getType()); })) &&
         llvm::all_of(Class->fields(),
                      [&](const auto *Field) { return Can(Field->getType()); });
}

bool canCopy(const Declarations &Unit, QualType T) {
  CXXRecordDecl *Class = classOf(Unit, T);
  if (!Class)
    return isComplete(Unit, T);
  llvm::DenseSet<const Decl *> Seen;
  return !Class->isAbstract() && canDestroy(Unit, T) &&
         isUsable(
             semaOf(Unit).LookupCopyingConstructor(Class, Qualifiers::Const)) &&
         partsCanBeCopied(Unit, T, Seen);
}

bool canDestroy(const Declarations &Unit, QualType T) {
  CXXRecordDecl *Class = classOf(Unit, T);
  return Class ? isUsable(semaOf(Unit).LookupDestructor(Class))
               : isComplete(Unit, T);
}

bool canMakeByDefault(const Declarations &Unit, QualType T) {
  CXXRecordDecl *Class = classOf(Unit, T);
  if (!Class)
    return !T->isReferenceType() && isComplete(Unit, T);
  return !Class->isAbstract() && canDestroy(Unit, T) &&
         isUsable(semaOf(Unit).LookupDefaultConstructor(Class));
}

QualType resultOf(const Declarations &Unit, const FunctionDecl &F) {
  if (F.getReturnType()->isUndeducedType() &&
      semaOf(Unit).DeduceReturnType(const_cast<FunctionDecl *>(&F),
                                    somewhere(Unit), /*Diagnose=*/false))
    return {};
  return F.getReturnType();
}

bool refusesNull(const FunctionDecl &Any, unsigned Position) {
  const FunctionDecl &F = *Any.getMostRecentDecl();
  const ParmVarDecl &Parameter = *F.getParamDecl(Position);
  const ArrayType *Array =
      F.getASTContext().getAsArrayType(Parameter.getOriginalType());
  return Parameter.getType()->isPointerType() &&
         (Parameter.hasAttr<NonNullAttr>() ||
          (Array && (isa<VariableArrayType>(Array) ||
                     Array->getSizeModifier() == ArraySizeModifier::Static)) ||
          llvm::any_of(F.specific_attrs<NonNullAttr>(),
                       [&](auto *List) { return List->isNonNull(Position); }));
}

QualType memberType(const Declarations &Unit, QualType T, StringRef Name) {
  if (const CXXRecordDecl *Class = classOf(Unit, T))
    for (const NamedDecl *D : Class->lookup(&Unit.AST.Idents.get(Name)))
      if (const auto *Typedef = dyn_cast<TypedefNameDecl>(D))
        return Typedef->getUnderlyingType();
  return {};
}

StringRef standardName(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() ? identifierOf(*Class) : "";
}

QualType firstArgument(QualType T) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  if (!Instance || Instance->getTemplateArgs().size() == 0)
    return {};
  const TemplateArgument &First = Instance->getTemplateArgs()[0];
  return First.getKind() == TemplateArgument::Type ? First.getAsType()
                                                   : QualType();
}

} // namespace gbt
