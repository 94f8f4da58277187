// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Calls.h"
#include "Abilities.h"
#include "Types.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::createStringError;
using llvm::formatv;

std::string keyOf(const FunctionDecl &F) {
  return formatv("call {0}", static_cast<const void *>(F.getCanonicalDecl()));
}

std::string modelName(const FunctionDecl &F) {
  const FunctionDecl *Written = writtenDefinition(F);
  return qualifiedName(Written ? *Written : F);
}

/// \p Method if it is public, or else a public one that it overrides; or null.
static const CXXMethodDecl *publicFace(const CXXMethodDecl &Method) {
  if (Method.getAccess() == AS_public)
    return &Method;
  for (const CXXMethodDecl *Overridden :
       Method.getCanonicalDecl()->overridden_methods())
    if (const CXXMethodDecl *Face = publicFace(*Overridden))
      return Face;
  return nullptr;
}

/// Whether arguments that just convert to the parameters of \p F could select
/// \p Other. An object never prefers a scalar parameter, nor the reverse.
static bool isRival(const FunctionDecl &F, const NamedDecl &Named) {
  // A call gives all template arguments, unless it cannot.
  if (declaresSameEntity(&Named, F.getPrimaryTemplate()))
    return isa<CXXConstructorDecl, CXXConversionDecl>(F);
  const auto *Other = dyn_cast<FunctionDecl>(Named.getUnderlyingDecl());
  if (!Other || Other->isVariadic())
    return true;
  if (declaresSameEntity(Other, &F) ||
      F.getNumParams() > Other->getNumParams() ||
      F.getNumParams() < Other->getMinRequiredArguments())
    return false;
  bool Differs = false;
  for (auto [Own, Rival] : llvm::zip(F.parameters(), Other->parameters())) {
    const QualType A = Own->getType(), B = Rival->getType();
    if (A.getNonReferenceType()->isRecordType() !=
            B.getNonReferenceType()->isRecordType() ||
        (A->isLValueReferenceType() && B->isRValueReferenceType() &&
         F.getASTContext().hasSameUnqualifiedType(A->getPointeeType(),
                                                  B->getPointeeType())))
      Differs = true;
    else if (!F.getASTContext().hasSameUnqualifiedType(A, B))
      return true;
  }
  return !Differs;
}

static bool isOverloaded(const FunctionDecl &F) {
  return F.getASTContext().getLangOpts().CPlusPlus &&
         (F.getFriendObjectKind() ||
          llvm::any_of(
              F.getDeclContext()->getRedeclContext()->lookup(F.getDeclName()),
              [&](const NamedDecl *Other) { return isRival(F, *Other); }));
}

/// Only a `void *` converts to the type of `int a[n][m]`.
static bool hasVariableRows(const FunctionDecl &F) {
  return llvm::any_of(F.parameters(), [](const ParmVarDecl *Parameter) {
    return Parameter->getType()->isVariablyModifiedType();
  });
}

static bool fallsOffEnd(const FunctionDecl &F) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F.getBody());
  const Stmt *Last = Body ? Body->body_back() : nullptr;
  while (const auto *Label = dyn_cast_or_null<LabelStmt>(Last))
    Last = Label->getSubStmt();
  return F.isMain() && !isa_and_nonnull<ReturnStmt>(Last);
}

/// Lets a test that does not include its source call the free function \p F.
static Expected<std::string> prototypeOf(const Draft &D,
                                         const FunctionDecl &F) {
  if (isa<CXXMethodDecl>(F) || F.getPrimaryTemplate() || F.isInlined())
    return createStringError("no header declares it");
  std::optional<Declarator> Spelled = D.Spell.type(F.getType());
  if (!Spelled)
    return createStringError("no header declares the types of its parameters");
  std::string Text = Spelled->declare(F.getNameAsString()) + ";";
  if (D.Unit.IsCXX && F.isExternC())
    Text = "extern \"C\" " + Text;
  for (const DeclContext *Around = F.getDeclContext(); Around;
       Around = Around->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Around))
      Text =
          formatv("{0}namespace {1} {{ {2} }",
                  Space->isInline() ? "inline " : "", Space->getName(), Text);
  return Text;
}

static Error describeFunction(const Draft &D, const FunctionDecl &F, Call &C) {
  std::optional<std::string> Name = D.Spell.ownName(F);
  std::optional<std::string> Scope = D.Spell.scope(*F.getDeclContext());
  if (!Name || !Scope)
    return createStringError("a test cannot spell its name");
  // Only its arguments lead to a function that a class alone declares.
  const bool IsHiddenFriend = llvm::all_of(F.redecls(), [](const Decl *Each) {
    return Each->getFriendObjectKind();
  });
  std::string &Spelling = C.Described.Spelling;
  Spelling = IsHiddenFriend ? *Name : *Scope + *Name;
  if (const MacroFacts *Macro = D.Unit.macro(*Name);
      Macro && Macro->IsFunctionLike)
    Spelling = "(" + Spelling + ")";
  if (!D.Spell.isVisible(F))
    return prototypeOf(D, F).moveInto(C.Described.Declaration);
  return Error::success();
}

static Error describeMember(const Draft &D, const CXXMethodDecl &Method,
                            Call &C) {
  const ASTContext &AST = D.Unit.AST;
  const CXXRecordDecl &Class = *Method.getParent();
  QualType Object = D.Unit.typeOf(Class);
  std::optional<Declarator> Spelled = D.Spell.type(Object);
  if (!Spelled || kindOf(D, Object) == Type::Kind::Opaque)
    return createStringError("a test cannot name its class");

  if (isa<CXXConstructorDecl>(Method)) {
    if (Class.isAbstract())
      return createStringError("its class is abstract");
    if (!canDestroy(D.Unit, Object))
      return createStringError("the destructor of its class is not public");
    C.Described.Is = Callable::Kind::Constructor;
    C.Described.Spelling = Spelled->alone();
    C.Result = Object;
    return Error::success();
  }

  std::optional<std::string> Name = D.Spell.ownName(Method);
  if (!Name)
    return createStringError("a test cannot spell its name");
  C.Described.Is = Callable::Kind::Method;
  C.Described.Spelling = *Name;
  if (Method.isExplicitObjectMemberFunction())
    return Error::success();
  C.Described.IsConst = Method.isConst();
  Object = AST.getQualifiedType(Object, Method.getMethodQualifiers());
  C.Parameters.push_back({"", Method.getRefQualifier() == RQ_RValue
                                  ? AST.getRValueReferenceType(Object)
                                  : AST.getLValueReferenceType(Object)});
  return Error::success();
}

static Error describeParameters(const Draft &D, const FunctionDecl &F,
                                Call &C) {
  for (const ParmVarDecl *Parameter : F.parameters()) {
    const QualType T = passedAs(D, Parameter->getType());
    const std::string Which =
        "its parameter " + llvm::utostr(Parameter->getFunctionScopeIndex() + 1);
    if (isArgumentList(D.Unit.AST, T))
      return createStringError(Which + " is a va_list");
    if (T.getNonReferenceType()->isMemberPointerType())
      return createStringError(Which + " is a pointer to a member");
    if (!D.Spell.type(T))
      return createStringError("a test cannot name the type of " + Which);
    if (!T->isReferenceType() && !isComplete(D.Unit, T))
      return createStringError(Which + " has an incomplete type");
    C.Parameters.push_back({Parameter->getName().str(), T, Parameter});
  }
  return Error::success();
}

Expected<Call> describeCall(const Draft &D, const FunctionDecl &Declared) {
  const FunctionDecl &F =
      Declared.getDefinition() ? *Declared.getDefinition() : Declared;
  if (auto Why = D.Asked.Rejected.find(keyOf(F)); Why != D.Asked.Rejected.end())
    return createStringError("a call of it does not compile: " + Why->second);
  if (isLambdaCallOperator(&F))
    return createStringError("it is a lambda");
  if (isa<CXXDestructorDecl>(F))
    return createStringError("it is a destructor");
  if (F.isConsteval() || F.isDeleted())
    return createStringError("it never runs in a program");
  if (llvm::is_contained({OO_New, OO_Delete, OO_Array_New, OO_Array_Delete},
                         F.getOverloadedOperator()))
    return createStringError("only `new` and `delete` call it");
  if (D.Asked.Options.Links && !F.isExternallyVisible() &&
      D.Asked.Hidden.contains(D.Unit.pathOf(F)))
    return createStringError("no other file can link with it");

  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method && !(Method = publicFace(*Method)))
    return createStringError("it is not public");
  const FunctionDecl &Called = Method ? *Method : F;
  Call C{
      .Described = {.Name = modelName(F),
                    .IsOverloaded = isOverloaded(Called) || hasVariableRows(F),
                    .FallsOffEnd = fallsOffEnd(F)},
      .Result = resultOf(D.Unit, Called),
      .Function = &F};
  if (C.Result.isNull())
    return createStringError("its result cannot be deduced");
  // A test can do without a result that it cannot hold.
  if (!D.Spell.type(C.Result) ||
      (C.Result->isRecordType() && !canDestroy(D.Unit, C.Result)))
    C.Result = D.Unit.AST.VoidTy;
  C.Result = C.Result.getUnqualifiedType();
  if (Error E = Method && Method->isInstance() ? describeMember(D, *Method, C)
                                               : describeFunction(D, F, C))
    return E;
  if (Error E = describeParameters(D, F, C))
    return E;
  return C;
}

std::string argumentOf(const Draft &D, const Call &C, size_t Position) {
  const QualType T = C.Parameters[Position].Type;
  return formatv("({0}({1} *{2})__gbt_in[{3}])",
                 T->isReferenceType() ? "**" : "*",
                 *D.word(T.getNonReferenceType()),
                 T->isReferenceType() ? "*" : "", Position);
}

std::string performCall(const Draft &D, const Call &C) {
  SmallVector<std::string> Arguments;
  for (auto [Position, Parameter] : llvm::enumerate(C.Parameters)) {
    std::string &Argument = Arguments.emplace_back(argumentOf(D, C, Position));
    if (Parameter.Type->isRValueReferenceType())
      Argument = "static_cast<" + *D.word(Parameter.Type) + ">" + Argument;
  }
  const Callable &Callee = C.Described;
  constexpr const char *Construct =
      "typedef {0} __gbt_made; ::new ((__gbt_place *)__gbt_out) __gbt_made{1};";
  if (Callee.Is == Callable::Kind::Constructor)
    return formatv(Construct, Callee.Spelling,
                   Arguments.empty() ? ""
                                     : "(" + llvm::join(Arguments, ", ") + ")");

  const bool IsMethod = Callee.Is == Callable::Kind::Method;
  const std::string Expression =
      (IsMethod ? Arguments.front() + "." : "") + Callee.Spelling + "(" +
      llvm::join(ArrayRef(Arguments).drop_front(IsMethod), ", ") + ")";
  if (C.Result->isVoidType())
    return Expression + ";";
  const std::string Result = *D.word(C.Result);
  if (C.Result->isReferenceType())
    return formatv("{0} __gbt_target = {1}; *(void **)__gbt_out = (void "
                   "*)__builtin_addressof(__gbt_target);",
                   Result, Expression);
  if (!C.Result->isRecordType())
    return formatv("*({0} *)__gbt_out = {1};", Result, Expression);
  if (D.Unit.IsCXX)
    return formatv(Construct, Result, "(" + Expression + ")");
  // A struct with a const field cannot be assigned to.
  return formatv("{0} __gbt_made = {1}; __builtin_memcpy(__gbt_out, "
                 "&__gbt_made, sizeof __gbt_made);",
                 Result, Expression);
}

CallableIndex addCall(Draft &D, const Call &C, const Twine &Key,
                      const Twine &Before, const Twine &After) {
  const ASTContext &AST = D.Unit.AST;
  Callable Result = C.Described;
  std::string Checks;
  for (auto [Position, Parameter] : llvm::enumerate(C.Parameters))
    if (C.Function && Parameter.Declared &&
        refusesNull(*C.Function, Parameter.Declared->getFunctionScopeIndex()))
      Checks += "__gbt_assume(" + argumentOf(D, C, Position) + " != 0); ";
  Result.Thunk = D.addThunk(Key, Checks + Before + performCall(D, C) + After);
  if (Result.Thunk == NoIndex)
    return NoIndex;

  const FunctionDecl *F = C.Function;
  const std::vector<uint32_t> Lengths =
      findLengths(AST, C.Parameters, F ? F->getBody() : nullptr);
  for (auto [Parameter, Length] : llvm::zip_equal(C.Parameters, Lengths))
    Result.Parameters.push_back(
        {.Name = Parameter.Name,
         .Type = addParameterType(D, Parameter.Type, Parameter.Declared),
         .Length = Length});
  Result.Result = addType(D, C.Result);
  if (F) {
    Result.Symbol = D.Unit.symbolOf(*F);
    D.Instantiates |= !F->hasBody() && F->isImplicitlyInstantiable();
    if (Result.Is == Callable::Kind::Function && !F->isMain() &&
        !F->getFriendObjectKind() && F->getType()->isFunctionProtoType())
      Result.Signature =
          addType(D, AST.getFunctionTypeWithExceptionSpec(F->getType(), {}));
  }
  D.Api.Callables.push_back(std::move(Result));
  return D.Api.Callables.size() - 1;
}

} // namespace gbt
