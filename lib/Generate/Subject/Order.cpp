// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Order.h"
#include "Abilities.h"
#include "Names.h"
#include "gbt/Frontend/Recursion.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt {

using namespace clang;

namespace {

/// Variables by name, and whatever a pointer may lead to.
struct Accesses {
  llvm::SmallPtrSet<const VarDecl *, 4> Variables;
  bool HasMemory = false;

  void add(const Accesses &Other) {
    Variables.insert(Other.Variables.begin(), Other.Variables.end());
    HasMemory |= Other.HasMemory;
  }
  /// What a lambda has captured may be a copy, which outlives its call.
  void add(const DeclRefExpr &Name) {
    const auto *V = cast<VarDecl>(Name.getDecl());
    Variables.insert(V->getCanonicalDecl());
    HasMemory |=
        V->isInitCapture() || Name.refersToEnclosingVariableOrCapture();
  }
  size_t size() const { return Variables.size() + HasMemory; }
};

struct Effects {
  Accesses Reads, Writes;
  /// It calls a function of the user's, whose markers it then passes.
  bool Calls = false;
  /// By an exception, exit or jump.
  bool MayLeave = false;
  /// It calls code that is not in the unit, which may touch any global.
  bool IsUnknown = false;
  /// It has a call of any kind, or statements.
  bool IsCompound = false;

  void add(const Effects &Other) {
    Reads.add(Other.Reads);
    Writes.add(Other.Writes);
    Calls |= Other.Calls;
    MayLeave |= Other.MayLeave;
    IsUnknown |= Other.IsUnknown;
    IsCompound |= Other.IsCompound;
  }
  size_t size() const {
    return Reads.size() + Writes.size() + Calls + MayLeave + IsUnknown;
  }
};

class OrderAnalysis {
public:
  explicit OrderAnalysis(const Declarations &Unit) : Unit(Unit) {}

  std::map<std::string, std::string> run();

private:
  void findEscapes(const Stmt *Code);
  bool isReachable(const VarDecl *V) const {
    return Escaped.contains(V) ||
           (V->hasGlobalStorage() && V->isExternallyVisible());
  }
  bool overlap(const Accesses &A, const Accesses &B, bool ByName) const;
  bool disturbs(const Effects &A, const Effects &B, bool ByName) const;
  void addLibraryCall(const FunctionDecl &Callee, Effects &To) const;
  void addCall(const FunctionDecl *Callee, bool IsVirtual, Effects &To) const;
  void addHiddenCalls(QualType T, bool OnlyDestroys, Effects &To) const;
  void addOwn(const Stmt &S, Effects &To) const;
  bool isUnordered(const Stmt &S) const;
  Effects visit(const Stmt *S);
  Effects visitFunction(const FunctionDecl &F);

  const Declarations &Unit;
  llvm::DenseSet<const VarDecl *> Escaped;
  /// What a caller sees of each definition.
  llvm::DenseMap<const FunctionDecl *, Effects> Summaries;
  /// The first in the function that is being visited.
  SourceLocation Conflict;
};

} // namespace

/// The name of the variable that the lvalue \p E is a part of, or null.
static const DeclRefExpr *baseOf(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    const auto *Field = dyn_cast<MemberExpr>(E);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
    if (Field && !Field->isArrow() && isa<FieldDecl>(Field->getMemberDecl()) &&
        !Field->getMemberDecl()->getType()->isReferenceType())
      E = Field->getBase();
    else if (Element && Element->getBase()
                            ->IgnoreParenImpCasts()
                            ->getType()
                            ->isArrayType())
      E = Element->getBase()->IgnoreParenImpCasts();
    else
      break;
  }
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && isa<VarDecl>(Name->getDecl()) &&
                 !Name->getDecl()->getType()->isReferenceType()
             ? Name
             : nullptr;
}

/// The lvalue that \p S itself reads or writes, or null.
static const Expr *accessedBy(const Stmt &S) {
  if (const auto *Cast = dyn_cast<CastExpr>(&S))
    return Cast->getCastKind() == CK_LValueToRValue ? Cast->getSubExpr()
                                                    : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  return Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
}

/// The variable that \p S moves on, if that is an iterator of a standard
/// container, as in each range-based `for` over one.
static const DeclRefExpr *steppedBy(const Stmt &S) {
  static constexpr StringRef Iterators[] = {
      "__normal_iterator",       "_Deque_iterator",      "_List_const_iterator",
      "_List_iterator",          "_Node_const_iterator", "_Node_iterator",
      "_Rb_tree_const_iterator", "_Rb_tree_iterator"};
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&S);
  if (!Call ||
      !llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, Call->getOperator()))
    return nullptr;
  const DeclRefExpr *Name = baseOf(Call->getArg(0));
  const CXXRecordDecl *Class = Call->getArg(0)->getType()->getAsCXXRecordDecl();
  return Name && Class && isa<CXXMethodDecl>(Call->getCalleeDecl()) &&
                 llvm::is_contained(Iterators, identifierOf(*Class))
             ? Name
             : nullptr;
}

/// A variable escapes when it is named for anything but to be read or written.
void OrderAnalysis::findEscapes(const Stmt *Code) {
  llvm::DenseSet<const DeclRefExpr *> Accessed;
  forEachNode(Code, [&](const Stmt &S) {
    if (const Expr *Target = accessedBy(S))
      Accessed.insert(baseOf(Target));
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
        V && Name->isNonOdrUse() != NOUR_Unevaluated &&
        (!Accessed.contains(Name) ||
         Name->refersToEnclosingVariableOrCapture()))
      Escaped.insert(V->getCanonicalDecl());
  });
}

bool OrderAnalysis::overlap(const Accesses &A, const Accesses &B,
                            bool ByName) const {
  auto Meets = [&](const Accesses &Named, const Accesses &Other) {
    return llvm::any_of(Named.Variables, [&](const VarDecl *V) {
      return Other.Variables.contains(V) ||
             (!ByName && Other.HasMemory && isReachable(V));
    });
  };
  return (!ByName && A.HasMemory && B.HasMemory) || Meets(A, B) || Meets(B, A);
}

/// Whether it can show in \p B that \p A came first.
bool OrderAnalysis::disturbs(const Effects &A, const Effects &B,
                             bool ByName) const {
  auto HasGlobal = [](const Accesses &Of) {
    return llvm::any_of(Of.Variables, std::mem_fn(&VarDecl::hasGlobalStorage));
  };
  return overlap(A.Writes, B.Reads, ByName) ||
         overlap(A.Writes, B.Writes, ByName) ||
         (A.IsUnknown && (HasGlobal(B.Reads) || HasGlobal(B.Writes))) ||
         (A.MayLeave && (B.Calls || B.MayLeave || B.Writes.size() > 0));
}

/// Goes by what the declaration lets \p Callee do.
void OrderAnalysis::addLibraryCall(const FunctionDecl &Callee,
                                   Effects &To) const {
  static constexpr StringRef Looking[] = {
      "addressof", "at",  "back", "begin",  "data", "end", "find", "forward",
      "front",     "get", "move", "rbegin", "rend", "top", "value"};
  const StringRef Name = identifierOf(Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const unsigned Builtin = Callee.getBuiltinID();
  if (Callee.hasAttr<ConstAttr>() || Name.starts_with("__assert") ||
      Builtin == clang::Builtin::BI__builtin_annotation ||
      (Builtin && Unit.AST.BuiltinInfo.isConst(Builtin)))
    return;
  To.MayLeave |= Callee.isNoReturn() || Name == "at" || Name == "value";
  const bool IsMap =
      Method &&
      standardName(Unit.typeOf(*Method->getParent())).ends_with("map");
  const bool OnlyLooks =
      Callee.hasAttr<PureAttr>() ||
      (!Callee.isExternC() && llvm::is_contained(Looking, Name)) ||
      llvm::is_contained({OO_Star, OO_Arrow}, Callee.getOverloadedOperator()) ||
      (Callee.getOverloadedOperator() == OO_Subscript && !IsMap);

  bool Reads = Method, Writes = Callee.isVariadic();
  if (Method && Method->isInstance() && !isa<CXXConstructorDecl>(Method))
    Writes |= !Method->isConst();
  bool CallsBack = Callee.getOverloadedOperator() == OO_Call;
  for (const ParmVarDecl *Parameter : Callee.parameters()) {
    const QualType Target = Parameter->getType()->getPointeeType();
    const CXXRecordDecl *Class =
        Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    CallsBack |= (!Target.isNull() && Target->isFunctionType()) ||
                 (Class && Class->isLambda());
    // An iterator is a pointer.
    Reads |= !Target.isNull() || Class;
    Writes |= Target.isNull() ? Class && !Method : !Target.isConstQualified();
  }
  // Such a function has state of its own, as a stream or a queue of results.
  if (Callee.isExternC() && !Builtin)
    Writes = true;
  Writes |= isIntercepted(Name) || Name.contains("char") || Name == "puts" ||
            (Callee.isExternC() && !isHarmless(Name));
  if (CallsBack)
    return addCall(nullptr, false, To);
  To.Reads.HasMemory |= Reads;
  To.Writes.HasMemory |= Writes && !OnlyLooks;
}

void OrderAnalysis::addCall(const FunctionDecl *Callee, bool IsVirtual,
                            Effects &To) const {
  const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr;
  if (Callee && !IsVirtual) {
    if (auto Known = Summaries.find(Definition); Known != Summaries.end()) {
      To.add(Known->second);
      To.Calls = true;
      return;
    }
    if (Callee->isTrivial() || Callee->getBuiltinID() ||
        Unit.isSystems(*Callee)) {
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
          Method && !Method->isTrivial())
        addHiddenCalls(Unit.typeOf(*Method->getParent()), false, To);
      for (const ParmVarDecl *Parameter : Callee->parameters())
        if (const QualType T = Parameter->getType(); !Callee->isTrivial())
          addHiddenCalls(T->getPointeeType().isNull() ? T : T->getPointeeType(),
                         false, To);
      return addLibraryCall(*Callee, To);
    }
  }
  To.Writes.HasMemory = true;
  To.MayLeave |= Callee && Callee->isNoReturn();
  // Another file can get at the static variables of this one by calling back.
  To.IsUnknown = true;
  To.Calls |= !Callee || IsVirtual || Definition;
}

/// What runs unseen when a \p T is destroyed, or else when the library handles
/// one: the constructors, operators and destructors of all that it is made of.
void OrderAnalysis::addHiddenCalls(QualType T, bool OnlyDestroys,
                                   Effects &To) const {
  llvm::SetVector<const CXXRecordDecl *> Classes;
  auto Note = [&](QualType Part) {
    const auto *Class = Part->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition())
      Classes.insert(Class->getDefinition());
  };
  Note(T);
  for (size_t Next = 0; Next < Classes.size(); ++Next) {
    const CXXRecordDecl *Class = Classes[Next];
    for (const CXXBaseSpecifier &Base : Class->bases())
      Note(Base.getType());
    for (const FieldDecl *Field : Class->fields())
      Note(Field->getType());
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
      for (const TemplateArgument &Each : Instance->getTemplateArgs().asArray())
        for (const TemplateArgument &One :
             Each.getKind() == TemplateArgument::Pack ? Each.pack_elements()
                                                      : ArrayRef(Each))
          if (One.getKind() == TemplateArgument::Type)
            Note(One.getAsType());
    if (Unit.isSystems(*Class))
      continue;
    for (const CXXMethodDecl *Method : Class->methods())
      if ((Method->isUserProvided() || Method->isVirtual()) &&
          Method->isUsed() &&
          (isa<CXXDestructorDecl>(Method) ||
           (!OnlyDestroys && !Method->getIdentifier())))
        addCall(Method, Method->isVirtual() && Next > 0, To);
  }
}

void OrderAnalysis::addOwn(const Stmt &S, Effects &To) const {
  To.IsCompound |= isa<CallExpr, CXXConstructExpr, CXXNewExpr, CXXDeleteExpr,
                       AtomicExpr, VAArgExpr, StmtExpr>(S);
  if (const Expr *Target = accessedBy(S)) {
    Accesses &Kind = isa<CastExpr>(S) ? To.Reads : To.Writes;
    if (const DeclRefExpr *Name = baseOf(Target)) {
      if (!Name->getDecl()->getType().isConstant(Unit.AST) || !isa<CastExpr>(S))
        Kind.add(*Name);
    } else {
      Kind.HasMemory = true;
    }
  } else if (const DeclRefExpr *Iterator = steppedBy(S)) {
    addHiddenCalls(Iterator->getType(), /*OnlyDestroys=*/false, To);
    To.Writes.add(*Iterator);
    To.Reads.HasMemory = true;
  } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getCalleeDecl());
    addCall(Call->getDirectCallee(), Method && Method->isVirtual(), To);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S)) {
    addCall(Construction->getConstructor(), false, To);
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&S)) {
    addHiddenCalls(Temporary->getType(), /*OnlyDestroys=*/true, To);
  } else if (const auto *Declared = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *Each : Declared->decls()) {
      if (const auto *V = dyn_cast<VarDecl>(Each))
        addHiddenCalls(V->getType(), /*OnlyDestroys=*/true, To);
      if (const auto *Cleanup = Each->getAttr<CleanupAttr>())
        addCall(Cleanup->getFunctionDecl(), false, To);
    }
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&S)) {
    const QualType T = Delete->getDestroyedType();
    const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
    To.Writes.HasMemory = true;
    if (Class && Class->hasDefinition() && Class->isPolymorphic())
      addCall(nullptr, /*IsVirtual=*/true, To);
    else if (Class)
      addHiddenCalls(T, /*OnlyDestroys=*/true, To);
  } else if (isa<CXXNewExpr, AtomicExpr, VAArgExpr, AsmStmt>(S)) {
    To.Writes.HasMemory = true;
  } else if (isa<CXXThrowExpr>(S)) {
    To.MayLeave = true;
  }
}

bool OrderAnalysis::isUnordered(const Stmt &S) const {
  const bool IsCXX17 = Unit.AST.getLangOpts().CPlusPlus17;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return !Binary->isLogicalOp() && !Binary->isCommaOp() &&
           !(IsCXX17 && (Binary->isAssignmentOp() || Binary->isShiftOp()));
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&S))
    return !IsCXX17 ||
           !(Operator->isAssignmentOp() ||
             llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_Subscript},
                                Operator->getOperator()));
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return !Construction->isListInitialization();
  return isa<CallExpr, CXXNewExpr, AtomicExpr>(S) ||
         (isa<ArraySubscriptExpr>(S) && !IsCXX17) ||
         (isa<InitListExpr>(S) && !Unit.IsCXX);
}

Effects OrderAnalysis::visit(const Stmt *S) {
  Effects All;
  if (!S || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S))
    return All;
  const bool IsUnordered = isUnordered(*S);
  auto Add = [&](const Effects &Next) {
    // Operands without calls are unsequenced. Should a pointer make them meet,
    // as in `*to++ = *from++`, the behaviour is undefined in any order.
    const bool ByName = isa<BinaryOperator, ArraySubscriptExpr>(S) &&
                        !All.IsCompound && !Next.IsCompound;
    if (IsUnordered && Conflict.isInvalid() &&
        (disturbs(All, Next, ByName) || disturbs(Next, All, ByName)))
      Conflict = cast<Expr>(S)->getExprLoc();
    All.add(Next);
  };
  // It may read its left side before it evaluates the right.
  const auto *Compound = dyn_cast<CompoundAssignOperator>(S);
  recurse([&] {
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      Add(visit(Default->getExpr()));
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      Add(visit(Default->getExpr()));
    for (const Stmt *Child : S->children()) {
      Effects Next = visit(Child);
      if (Compound && Child == Compound->getLHS()) {
        Effects Own;
        addOwn(*S, Own);
        Next.Reads.add(Own.Writes);
      }
      Add(Next);
    }
  });
  addOwn(*S, All);
  return All;
}

Effects OrderAnalysis::visitFunction(const FunctionDecl &F) {
  Conflict = {};
  Effects All;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      All.add(visit(Initialiser->getInit()));
  All.add(visit(F.getBody()));
  for (Accesses *Kind : {&All.Reads, &All.Writes})
    Kind->Variables.remove_if([&](const VarDecl *V) {
      return V->hasLocalStorage() && V->getDeclContext() == &F;
    });
  return All;
}

std::map<std::string, std::string> OrderAnalysis::run() {
  std::vector<const FunctionDecl *> Definitions;
  for (const FunctionDecl *First : Unit.Functions)
    if (const FunctionDecl *F = nullptr; First->hasBody(F)) {
      Definitions.push_back(F);
      Summaries[F];
      findEscapes(F->getBody());
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
        for (const CXXCtorInitializer *Initialiser : Constructor->inits())
          findEscapes(Initialiser->getInit());
    }
  for (const VarDecl *V : Unit.Variables)
    findEscapes(V->getAnyInitializer());

  // Summaries only grow, and the last round sees the final ones.
  llvm::DenseMap<const FunctionDecl *, SourceLocation> Conflicts;
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (const FunctionDecl *F : Definitions) {
      Effects Found = visitFunction(*F);
      Changed |= Found.size() != Summaries[F].size();
      Summaries[F] = std::move(Found);
      Conflicts[F] = Conflict;
    }
  }

  const SourceManager &SM = Unit.AST.getSourceManager();
  std::map<std::string, std::string> Result;
  for (const FunctionDecl *F : Definitions) {
    if (Conflicts[F].isInvalid())
      continue;
    const SourceLocation At = SM.getExpansionLoc(Conflicts[F]);
    for (const std::string &Symbol : Unit.symbolsOf(*F))
      Result[Symbol] = (llvm::sys::path::filename(SM.getFilename(At)) + ":" +
                        Twine(SM.getExpansionLineNumber(At)))
                           .str();
  }
  return Result;
}

std::map<std::string, std::string>
findOrderDependent(const Declarations &Unit) {
  return OrderAnalysis(Unit).run();
}

} // namespace gbt
