// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bypass.h"
#include "clang/AST/DeclFriend.h"

namespace gbt {

using namespace clang;

/// Whether one who has a \p T can change through it what others see.
static bool givesAccess(QualType T) {
  if (const QualType Target = T->getPointeeType(); !Target.isNull())
    return !Target.isConstQualified() && !Target->isFunctionType();
  const CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         (llvm::any_of(
              Class->fields(),
              [](const FieldDecl *F) { return givesAccess(F->getType()); }) ||
          llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return givesAccess(Base.getType());
          }));
}

/// The friend, unless it is a function that gets no object to change.
static const NamedDecl *writingFriend(const FriendDecl &Friend,
                                      const CXXRecordDecl &Class) {
  if (const TypeSourceInfo *Named = Friend.getFriendType())
    return Named->getType()->getAsRecordDecl();
  auto Changes = [&](QualType T) {
    return givesAccess(T) &&
           declaresSameEntity(T->getPointeeCXXRecordDecl(), &Class);
  };
  const auto *F = dyn_cast<FunctionDecl>(Friend.getFriendDecl());
  if (!F || Changes(F->getReturnType()) ||
      declaresSameEntity(F->getReturnType()->getAsCXXRecordDecl(), &Class) ||
      llvm::any_of(F->parameters(),
                   [&](const ParmVarDecl *P) { return Changes(P->getType()); }))
    return Friend.getFriendDecl();
  return nullptr;
}

const NamedDecl *findBypass(const Draft &D, const CXXRecordDecl &Class,
                            bool IsBase) {
  for (const FriendDecl *Friend : Class.friends())
    if (const NamedDecl *Found = writingFriend(*Friend, Class))
      return Found;
  for (const Decl *Member : Class.decls()) {
    // Inherited constructors keep their access.
    if (const auto *Using = dyn_cast<UsingDecl>(Member);
        Using && !IsBase &&
        Using->getDeclName().getNameKind() ==
            DeclarationName::CXXConstructorName)
      return Using;
    if (Member->getAccess() != AS_public || Member->isImplicit())
      continue;
    if (isa<FieldDecl, IndirectFieldDecl, FunctionTemplateDecl, UsingDecl>(
            Member))
      return cast<NamedDecl>(Member);
    const auto *Method = dyn_cast<CXXMethodDecl>(Member);
    if (!Method || Method->isDeleted() || Method->isDefaulted() ||
        Method->isPureVirtual() || isa<CXXDestructorDecl>(Method) ||
        (IsBase && isa<CXXConstructorDecl>(Method)))
      continue;
    const auto Known = D.Offered.find(Method->getCanonicalDecl());
    if (Known == D.Offered.end() || Known->second == NoIndex ||
        !D.Api.Callables[Known->second].IsEntry ||
        givesAccess(Method->getReturnType()))
      return Method;
  }
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (Base.getAccessSpecifier() == AS_public)
      if (const NamedDecl *Found =
              findBypass(D, *Base.getType()->getAsCXXRecordDecl(), true))
        return Found;
  return nullptr;
}

} // namespace gbt
