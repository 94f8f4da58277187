// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lengths.h"
#include "gbt/Generate/Interface.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

using namespace clang;

/// Room is what an object has, and so counts for more than what is in use.
constexpr StringRef RoomWords = "cap capacity alloc allocated room";
constexpr StringRef LengthWords =
    "n len length size sz siz count cnt num number nb nr nmemb nelem nelems "
    "nitems nbytes nbyte bytes argc avail max maxlen bufsize buflen bufsz";
constexpr StringRef PositionWords =
    "i j k idx index off offset pos position start first seed id key hash";

SmallVector<std::string, 4> wordsOfName(StringRef Name) {
  SmallVector<std::string, 4> Words;
  char Previous = '_';
  for (char Letter : Name) {
    if (llvm::isAlpha(Letter)) {
      if (!llvm::isAlpha(Previous) ||
          (llvm::isUpper(Letter) && llvm::isLower(Previous)))
        Words.emplace_back();
      Words.back() += llvm::toLower(Letter);
    }
    Previous = Letter;
  }
  return Words;
}

static bool isAmong(StringRef Word, StringRef Words) {
  return llvm::is_contained(llvm::split(Words, ' '), Word);
}

bool hasWord(StringRef Name, StringRef Words) {
  return llvm::any_of(wordsOfName(Name),
                      [&](StringRef Word) { return isAmong(Word, Words); });
}

/// What the integer \p Name says that it counts, as "src" of "srcLen". Empty if
/// it is a bare length, and nothing if it is none.
static std::optional<std::string> countedBy(StringRef Name) {
  std::string Rest;
  bool IsLength = false;
  for (StringRef Word : wordsOfName(Name)) {
    if (isAmong(Word, LengthWords) || isAmong(Word, RoomWords)) {
      IsLength = true;
      continue;
    }
    IsLength |= Word.consume_back("len") || Word.consume_back("length") ||
                Word.consume_back("size");
    if (Word != "m" && Word != "of")
      Rest += Word;
  }
  return IsLength ? std::optional(Rest) : std::nullopt;
}

static const ValueDecl *variableOf(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenCasts());
  return Name ? Name->getDecl() : nullptr;
}

static bool mentions(const Stmt *S, const ValueDecl *Variable) {
  bool Found = false;
  forEachNode(S, [&](const Stmt &Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Node);
    Found |= Name && Name->getDecl() == Variable;
  });
  return Found;
}

namespace {

/// What a body does with its variables.
struct Indexing {
  explicit Indexing(const Stmt *Body);

  /// Those that are indexed or moved.
  llvm::DenseSet<const ValueDecl *> Arrays;
  /// How often each is named other than as in `*p`.
  llvm::DenseMap<const ValueDecl *, int> OtherUses;
  /// A pointer, and a variable that bounds a loop over its elements.
  llvm::DenseSet<std::pair<const ValueDecl *, const ValueDecl *>> Bounded;

private:
  void visitLoop(const Expr *Condition, const Stmt &Loop);
};

} // namespace

void Indexing::visitLoop(const Expr *Condition, const Stmt &Loop) {
  forEachNode(Condition, [&](const Stmt &Test) {
    const auto *Less = dyn_cast<BinaryOperator>(&Test);
    if (!Less || (Less->getOpcode() != BO_LT && Less->getOpcode() != BO_NE))
      return;
    const ValueDecl *Index = variableOf(Less->getLHS());
    const ValueDecl *Bound = variableOf(Less->getRHS());
    if (!Index || !isa_and_nonnull<ParmVarDecl>(Bound))
      return;
    forEachNode(&Loop, [&](const Stmt &Node) {
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node);
          Element && variableOf(Element->getIdx()) == Index)
        Bounded.insert({variableOf(Element->getBase()), Bound});
    });
  });
}

Indexing::Indexing(const Stmt *Body) {
  forEachNode(Body, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      ++OtherUses[Name->getDecl()];
    else if (const auto *Star = dyn_cast<UnaryOperator>(&S);
             Star && Star->getOpcode() == UO_Deref)
      --OtherUses[variableOf(Star->getSubExpr())];
    else if (const auto *For = dyn_cast<ForStmt>(&S))
      visitLoop(For->getCond(), S);
    else if (const auto *While = dyn_cast<WhileStmt>(&S))
      visitLoop(While->getCond(), S);
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
      Arrays.insert(variableOf(Element->getBase()));
    else if (const auto *Step = dyn_cast<UnaryOperator>(&S);
             Step && Step->isIncrementDecrementOp())
      Arrays.insert(variableOf(Step->getSubExpr()));
    else if (const auto *Sum = dyn_cast<BinaryOperator>(&S);
             Sum && (Sum->isAdditiveOp() || Sum->getOpcode() == BO_AddAssign))
      Arrays.insert(variableOf(Sum->getLHS()));
  });
}

static bool isCounter(QualType T) {
  return T->isIntegerType() && !T->isBooleanType() && !T->isEnumeralType();
}

static bool isSizeType(QualType T) {
  for (const auto *Typedef = T->getAs<TypedefType>(); Typedef;
       Typedef = Typedef->desugar()->getAs<TypedefType>())
    if (Typedef->getDecl()->getName().ends_with("size_t"))
      return true;
  return false;
}

/// Whether the names say that the integer counts the pointer.
static bool isNamedAfter(StringRef Counted, StringRef Pointer) {
  std::string Whole;
  for (StringRef Word : wordsOfName(Pointer))
    if (!isAmong(Word, "m p ptr next"))
      Whole += Word;
  return !Counted.empty() && !Whole.empty() &&
         (Counted == Whole ||
          (Counted.size() > 1 && Whole.starts_with(Counted)) ||
          (Whole.size() > 2 && Counted.starts_with(Whole)));
}

/// How well the place of the integer \p Count suits the pointer \p Of.
static unsigned nearness(const ASTContext &AST, ArrayRef<Sibling> Siblings,
                         size_t Of, size_t Count) {
  const size_t First = std::min(Of, Count), Last = std::max(Of, Count);
  const auto Between = Siblings.slice(First + 1, Last - First - 1);
  // As in copy(to, from, n), and in {data, size, capacity}.
  if (!llvm::all_of(Between, [&](const Sibling &Other) {
        return Other.Type->isPointerType()
                   ? AST.hasSameUnqualifiedType(
                         Other.Type->getPointeeType(),
                         Siblings[Of].Type->getPointeeType())
                   : isCounter(Other.Type) && !Other.Declared;
      }))
    return 0;
  // One that follows another pointer belongs to that.
  if (Count < Of && Count > 0 && Siblings[Count - 1].Type->isPointerType() &&
      !Siblings[Count - 1].Type->getPointeeType()->isRecordType())
    return 0;
  return (Count > Of ? 20 : 10) - std::min<size_t>(Between.size(), 9);
}

/// Higher for a better guess that \p Count counts \p Of, and 0 for none.
static unsigned score(const ASTContext &AST, ArrayRef<Sibling> Siblings,
                      const Indexing &Body, size_t Of, size_t Count) {
  const Sibling &Pointer = Siblings[Of], &Integer = Siblings[Count];
  // No one number counts the elements of `int m[rows][columns]`.
  if (Pointer.Declared && Pointer.Declared->getType()->isPointerType() &&
      Pointer.Declared->getType()->getPointeeType()->isVariablyModifiedType())
    return 0;
  if (Pointer.Declared)
    if (const VariableArrayType *Array =
            AST.getAsVariableArrayType(Pointer.Declared->getOriginalType());
        Array && mentions(Array->getSizeExpr(), Integer.Declared))
      return 1000;
  if (Pointer.Declared &&
      Body.Bounded.contains({Pointer.Declared, Integer.Declared}))
    return 900;
  if (auto Uses = Body.OtherUses.find(Pointer.Declared);
      Pointer.Declared && Uses != Body.OtherUses.end() && Uses->second == 0 &&
      !Pointer.Type->isVoidPointerType())
    return 0;

  const std::optional<std::string> Counted = countedBy(Integer.Name);
  const unsigned Near = nearness(AST, Siblings, Of, Count);
  const unsigned Room = hasWord(Integer.Name, RoomWords) ? 50 : 0;
  if ((Counted && isNamedAfter(*Counted, Pointer.Name)) ||
      (Integer.Name.starts_with("n") &&
       isNamedAfter(StringRef(Integer.Name).drop_front(), Pointer.Name)))
    return 800 + Room + Near;

  // A pointer to a struct is most often to a single one.
  const QualType Element = Pointer.Type->getPointeeType();
  if (Near == 0 ||
      (Element->isRecordType() &&
       !(Pointer.Declared && Body.Arrays.contains(Pointer.Declared)) &&
       !Pointer.Name.ends_with("s") &&
       !hasWord(Pointer.Name, "data array buf buffer table")))
    return 0;
  if (Counted && Counted->empty())
    return 400 + Room + Near;
  const bool IsAnothers =
      Counted && llvm::any_of(Siblings, [&](const auto &S) {
        return S.Type->isPointerType() && isNamedAfter(*Counted, S.Name);
      });
  if (Count == Of + 1 && !IsAnothers && !hasWord(Integer.Name, PositionWords) &&
      (Counted || isSizeType(Integer.Type)))
    return 200;
  return 0;
}

std::vector<uint32_t> findLengths(const ASTContext &AST,
                                  ArrayRef<Sibling> Siblings,
                                  const Stmt *Body) {
  std::vector<uint32_t> Lengths(Siblings.size(), NoIndex);
  std::optional<Indexing> Uses;
  for (auto [Of, Pointer] : llvm::enumerate(Siblings)) {
    if (!Pointer.Type->isPointerType() || Pointer.Type->isFunctionPointerType())
      continue;
    unsigned Best = 0;
    for (auto [Count, Integer] : llvm::enumerate(Siblings)) {
      if (!isCounter(Integer.Type))
        continue;
      if (!Uses)
        Uses.emplace(Body);
      if (unsigned Score = score(AST, Siblings, *Uses, Of, Count);
          Score > Best) {
        Best = Score;
        Lengths[Of] = Count;
      }
    }
  }
  return Lengths;
}

static QualType meantElement(const ParmVarDecl &Parameter, unsigned Depth) {
  const ASTContext &AST = Parameter.getASTContext();
  if (Parameter.getType()->isVariablyModifiedType())
    return AST.getBaseElementType(Parameter.getType()->getPointeeType());
  const auto *Owner = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
  QualType Meant, Passed;
  forEachNode(Owner ? Owner->getBody() : nullptr, [&](const Stmt &S) {
    if (const auto *Cast = dyn_cast<CastExpr>(&S);
        Cast && Meant.isNull() && Cast->getType()->isPointerType() &&
        variableOf(Cast) == &Parameter) {
      const QualType To = Cast->getType()->getPointeeType();
      if (To->isObjectType() && !To->isIncompleteType() &&
          !To->isVariablyModifiedType())
        Meant = To;
    }
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Depth == 0 || !Callee || isa<CXXOperatorCallExpr>(Call) ||
        !Callee->hasBody(Callee))
      return;
    for (auto [Argument, Next] :
         llvm::zip(Call->arguments(), Callee->parameters()))
      if (Passed.isNull() && variableOf(Argument) == &Parameter)
        Passed = meantElement(*Next, Depth - 1);
  });
  return Meant.isNull() ? Passed : Meant;
}

QualType meantElement(const ParmVarDecl &Parameter) {
  return meantElement(Parameter, /*Depth=*/2);
}

} // namespace gbt
