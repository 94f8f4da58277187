// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Abilities.h"
#include "Combine.h"
#include "Drafting.h"
#include "Flags.h"
#include "Names.h"
#include "Reactors.h"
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

/// A model has a state of its own, of any type.
static bool fitsAsModel(const Draft &D, const Call &Own, const Call &Model,
                        const Callable &Entry) {
  if (Own.Described.Is != Model.Described.Is ||
      Own.Parameters.size() != Model.Parameters.size())
    return false;
  for (auto [Position, X, Y] :
       llvm::enumerate(Own.Parameters, Model.Parameters))
    if (Position == Entry.State ? Y.Type->getPointeeType().isNull()
                                : !correspond(D.Unit.AST, X.Type, Y.Type))
      return false;
  return givesState(D, Entry)
             ? Own.Result->isPointerType() == Model.Result->isPointerType() &&
                   !Model.Result->isVoidType()
             : correspond(D.Unit.AST, Own.Result, Model.Result);
}

/// The body of the thunk of \p Model, the version of the step or start \p
/// Entry. A start also starts the real system, whose object the test will
/// destroy.
static std::string callModel(Draft &D, const Call &Model,
                             const Callable &Entry) {
  std::string Text;
  if (isStart(D, Entry))
    Text = D.Api.Thunks[Entry.Thunk] + "(__gbt_in, __gbt_out); ";
  const bool Gives = givesState(D, Entry);
  if (!Gives && Entry.State == NoIndex)
    return Text + "{ " + performCall(D, Model) + " }";

  // It holds the model's state, or else a pointer to that.
  constexpr StringRef Room = "model_state__";
  const QualType Held =
      Gives ? Model.Result
            : Model.Parameters[Entry.State].Type->getPointeeType();
  SequenceDraft &Own = *D.Sequences;
  if (!Own.HasModel) {
    Own.HasModel = true;
    Own.IsModelOnHeap = Held->isPointerType();
    D.Pieces.push_back({Piece::Kind::Variable, "model",
                        llvm::formatv("static char {0}[sizeof({1})] "
                                      "__attribute__((__aligned__(64)));",
                                      Room, *D.word(Held))});
  }
  if (Gives)
    return (Text + "{ void *__gbt_out = " + Room + "; " +
            performCall(D, Model) + " }")
        .str();
  const bool Follows = Own.IsModelOnHeap && !Held->isPointerType();
  return llvm::formatv("{0}{{ void *__gbt_own = {1}{2}; __gbt_in[{3}] = "
                       "&__gbt_own; {4} }",
                       Text, Follows ? "*(void **)" : "", Room, Entry.State,
                       performCall(D, Model));
}

/// A reference file has variables of its own, which stand in for those that a
/// test sets and sees. Returns the statements that copy them in, and out. A
/// model takes only the inputs, and shows only what the source exports.
static std::pair<std::string, std::string> shareVariables(Draft &D) {
  llvm::StringMap<const VarDecl *> ByName;
  for (const VarDecl *V : D.Unit.Variables)
    if (std::optional<std::string> Name = D.Spell.name(*V);
        Name && V->hasDefinition() && !V->getType().isConstant(D.Unit.AST) &&
        V->getType().isTriviallyCopyableType(D.Unit.AST))
      ByName[*Name] = V;
  std::string In, Out;
  for (auto [Index, G] : llvm::enumerate(D.Api.Globals)) {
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
    Protocol *Made = D.Sequences ? &D.Sequences->Made : nullptr;
    const bool IsInput = Made && llvm::is_contained(Made->Inputs, G.Symbol);
    if (!Made || IsInput)
      In += llvm::formatv(Copy, Other, G.Name);
    if (Made && (IsInput || !Own->isExternallyVisible()))
      continue;
    Out += llvm::formatv(Copy, G.Name, Other);
    if (Made && !llvm::is_contained(Made->Outputs, Index))
      Made->Outputs.push_back(Index);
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
    Callable Version = D.Api.Callables[Entry];
    if (Other == &F || !C ||
        !(D.Sequences ? fitsAsModel(D, Own, *C, Version)
                      : haveSameSignature(D, Own, *C)))
      continue;
    Version.Name = C->Described.Name;
    Version.Spelling = C->Described.Spelling;
    Version.Symbol = D.Unit.symbolOf(*Other);
    Version.Signature = NoIndex;
    Version.IsEntry = Version.HasPrecondition = false;
    Version.IsReference = true;
    auto [In, Out] =
        IsInOwnFile ? shareVariables(D) : std::pair<std::string, std::string>();
    Version.Thunk = D.addThunk(
        keyOf(*Other), D.Sequences
                           ? assignInputs(Version) + In +
                                 callModel(D, *C, D.Api.Callables[Entry]) + Out
                           : In + "{ " + performCall(D, *C) + " }" + Out);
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

/// Either class may leave its constructor to the compiler.
static void addImplicitStarts(Draft &D, const Reactor &Of) {
  const auto &Own = *cast<CXXRecordDecl>(D.Sequences->State);
  std::vector<const FunctionDecl *> Twins;
  for (const CXXRecordDecl *Class : D.Unit.Classes)
    if (D.Asked.References.contains(D.Unit.pathOf(*Class)) &&
        withOldNames(Class->getQualifiedNameAsString()) ==
            Own.getQualifiedNameAsString())
      llvm::append_range(Twins, constructorsOf(D.Unit, *Class));
  for (const CXXConstructorDecl *Start : constructorsOf(D.Unit, Own))
    if (const auto Known = D.Offered.find(Start->getCanonicalDecl());
        Known != D.Offered.end() &&
        llvm::is_contained(Of.Starts, Known->second) &&
        D.Api.Callables[Known->second].Reference == NoIndex)
      addReference(D, *Start, Known->second, Twins, /*IsInOwnFile=*/true);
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
  if (!D.Sequences || D.Sequences->Made.Reactors.empty())
    return Error::success();
  // A call that the model lacks would leave it behind.
  const Reactor &First = D.Sequences->Made.Reactors.front();
  if (D.Sequences->Made.IsOfClasses)
    addImplicitStarts(D, First);
  for (CallableIndex Index :
       llvm::concat<const CallableIndex>(First.Starts, First.Steps))
    if (const Callable &C = D.Api.Callables[Index];
        C.Reference == NoIndex && !C.IsConst)
      return llvm::createStringError(
          "the reference model has no version of '" + C.Name +
          "' with the same parameters and result, the state aside");
  return Error::success();
}

} // namespace gbt
