// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Combine.h"
#include "Drafting.h"
#include "Flags.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;

/// \p Text as it would be had the reference file kept its names.
static std::string withOldNames(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ReferencePrefix);
  return llvm::join(Parts, "");
}

/// A type that each file defines for itself must have the same fields in both.
static bool correspond(const ASTContext &AST, QualType A, QualType B,
                       llvm::DenseSet<const RecordDecl *> &Seen) {
  if (AST.hasSameUnqualifiedType(A, B))
    return true;
  if ((A->isPointerType() && B->isPointerType()) ||
      (A->isReferenceType() && B->isReferenceType()))
    return correspond(AST, A->getPointeeType(), B->getPointeeType(), Seen);
  if (A->isIncompleteType() || B->isIncompleteType() || !A->isObjectType() ||
      !B->isObjectType() || AST.getTypeSize(A) != AST.getTypeSize(B) ||
      withOldNames(A.getCanonicalType().getUnqualifiedType().getAsString()) !=
          withOldNames(B.getCanonicalType().getUnqualifiedType().getAsString()))
    return false;
  const RecordDecl *Left = AST.getBaseElementType(A)->getAsRecordDecl();
  const RecordDecl *Right = AST.getBaseElementType(B)->getAsRecordDecl();
  if (!Left || !Right || !Seen.insert(Left).second)
    return !Left == !Right;
  return std::equal(Left->field_begin(), Left->field_end(),
                    Right->field_begin(), Right->field_end(),
                    [&](const FieldDecl *X, const FieldDecl *Y) {
                      return AST.getFieldOffset(X) == AST.getFieldOffset(Y) &&
                             correspond(AST, X->getType(), Y->getType(), Seen);
                    });
}

static bool correspond(const ASTContext &AST, QualType A, QualType B) {
  llvm::DenseSet<const RecordDecl *> Seen;
  return correspond(AST, A, B, Seen);
}

static bool haveSameSignature(const Draft &D, const Call &A, const Call &B) {
  return A.Described.Is == B.Described.Is &&
         correspond(D.Unit.AST, A.Result, B.Result) &&
         std::ranges::equal(A.Parameters, B.Parameters,
                            [&](const Sibling &X, const Sibling &Y) {
                              return correspond(D.Unit.AST, X.Type, Y.Type);
                            });
}

/// A reference file has variables of its own, which stand in for those that a
/// test sets and sees. Returns the statements that copy them in, and out.
static std::pair<std::string, std::string> shareVariables(const Draft &D) {
  llvm::StringMap<const VarDecl *> ByName;
  for (const VarDecl *V : D.Unit.Variables)
    if (std::optional<std::string> Name = D.Spell.name(*V);
        Name && V->hasDefinition() && !V->getType().isConstant(D.Unit.AST) &&
        V->getType().isTriviallyCopyableType(D.Unit.AST))
      ByName[*Name] = V;
  std::string In, Out;
  for (const Global &G : D.Api.Globals) {
    const auto [Scope, Last] = StringRef(G.Name).rsplit("::");
    const std::string Other =
        (Last.empty() ? ReferencePrefix + Scope
                      : Scope + "::" + ReferencePrefix + Last)
            .str();
    const VarDecl *Own = ByName.lookup(G.Name), *Twin = ByName.lookup(Other);
    if (!Own || !Twin ||
        !correspond(D.Unit.AST, Own->getMostRecentDecl()->getType(),
                    Twin->getMostRecentDecl()->getType()))
      continue;
    constexpr const char *Copy =
        " __builtin_memcpy((void *)&{0}, (void *)&{1}, sizeof {0});";
    In += llvm::formatv(Copy, Other, G.Name);
    Out += llvm::formatv(Copy, G.Name, Other);
  }
  return {In, Out};
}

/// Makes one of \p Candidates the reference version of the entry point \p F.
/// Returns whether any has its signature.
static bool addReference(Draft &D, const FunctionDecl &F, CallableIndex Entry,
                         ArrayRef<const FunctionDecl *> Candidates,
                         bool IsInOwnFile) {
  const Call Own = llvm::cantFail(describeCall(D, F));
  for (const FunctionDecl *Other : Candidates) {
    std::optional<Call> C = llvm::expectedToOptional(describeCall(D, *Other));
    if (Other == &F || !C || !haveSameSignature(D, Own, *C))
      continue;
    Callable Version = D.Api.Callables[Entry];
    Version.Name = C->Described.Name;
    Version.Spelling = C->Described.Spelling;
    Version.Symbol = D.Unit.symbolOf(*Other);
    Version.Signature = NoIndex;
    Version.IsEntry = Version.HasPrecondition = false;
    Version.IsReference = true;
    auto [In, Out] =
        IsInOwnFile ? shareVariables(D) : std::pair<std::string, std::string>();
    Version.Thunk =
        D.addThunk(keyOf(*Other), In + "{ " + performCall(D, *C) + " }" + Out);
    D.Api.Callables[Entry].Reference = D.Api.Callables.size();
    D.Api.Callables.push_back(std::move(Version));
    return true;
  }
  return false;
}

static std::vector<const FunctionDecl *>
definitions(const Draft &D, bool IsInOwnFile,
            llvm::function_ref<bool(StringRef Name)> IsWanted) {
  std::vector<const FunctionDecl *> Found;
  for (const FunctionDecl *F : D.Unit.Functions)
    if (const FunctionDecl *Written = writtenDefinition(*F);
        Written &&
        D.Asked.References.contains(D.Unit.pathOf(*Written)) == IsInOwnFile &&
        IsWanted(modelName(*F)))
      Found.push_back(F);
  return Found;
}

static Error addNamedReference(Draft &D, const FunctionDecl &F,
                               CallableIndex Entry, StringRef Flag) {
  const auto Pair = splitReference(Flag);
  if (!Pair || !matchesName(Pair->first, modelName(F)))
    return Error::success();
  std::vector<std::string> Known;
  const auto Candidates = definitions(D, false, [&](StringRef Name) {
    Known.push_back(Name.str());
    return matchesName(Pair->second, Name);
  });
  if (Candidates.empty())
    return flagError("reference", Flag,
                     toString(unknownFunction(Pair->second, Known)));
  if (addReference(D, F, Entry, Candidates, false))
    D.Answered.insert(Flag);
  return Error::success();
}

Error addReferences(Draft &D) {
  if (D.Asked.Options.References.empty())
    return Error::success();
  for (const FunctionDecl *F : D.Unit.Functions) {
    const auto Offered = D.Offered.find(F);
    if (Offered == D.Offered.end() || Offered->second == NoIndex ||
        !D.Api.Callables[Offered->second].IsEntry)
      continue;
    const CallableIndex Entry = Offered->second;
    for (StringRef Flag : D.Asked.Options.References)
      if (Error E = addNamedReference(D, *F, Entry, Flag))
        return E;

    const std::string Own = modelName(*F);
    const auto Twins = definitions(D, true, [&](StringRef Name) {
      return withOldNames(Name) == withOldNames(Own);
    });
    if (D.Api.Callables[Entry].Reference != NoIndex || Twins.empty() ||
        F->isMain())
      continue;
    if (addReference(D, *F, Entry, Twins, true))
      D.Answered.insert(D.Unit.pathOf(*writtenDefinition(*Twins.front())));
    else
      D.Warnings.push_back("'" + Own + "' is not compared with its reference " +
                           "version, which has another signature");
  }
  return Error::success();
}

} // namespace gbt
