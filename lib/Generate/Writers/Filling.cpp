// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts values into variables: by an initialiser where the dialect has one that
// reads well and leaves the rest zero, and otherwise by assignments.

#include "Syntax.h"
#include "Variables.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::writers {

using llvm::utostr;
using TypeKind = Type::Kind;
using ValueKind = Value::Kind;

/// A larger variable is static.
constexpr uint64_t LargestOnStack = 8192;

static const Value &partOf(const Value &V, size_t Position) {
  static const Value Zero;
  return Position < V.Parts.size() ? V.Parts[Position] : Zero;
}

/// Whether a value of this type is written as one expression.
static bool isLeaf(const Type &Of, const Value &V) {
  return V.Is == ValueKind::Result ||
         (Of.Is != TypeKind::Array && Of.Is != TypeKind::Struct &&
          Of.Is != TypeKind::Union);
}

/// Whether a field has no place in an initialiser.
static bool isPadding(const Interface &Api, const Member &Field) {
  const Type &Of = Api[Field.Type];
  return (Field.BitWidth && Field.Name.empty()) ||
         (Of.Is == TypeKind::Array && !Of.Count);
}

static bool isUnion(const Type &T) { return T.Is == TypeKind::Union; }
bool hasInitializers(const Type &T) { return T.HasInitializers; }
bool needsInitializer(const Type &T) {
  return hasConstField(T) || T.Is == TypeKind::Reference ||
         T.Is == TypeKind::Class;
}

static bool areZero(const Interface &Api, TypeIndex Element, const Value &V) {
  return StringRef(V.Bytes).rtrim('\0').empty() &&
         llvm::all_of(V.Parts, [&](const Value &Part) {
           return isZero(Api, Element, Part);
         });
}

bool isZero(const Interface &Api, TypeIndex Index, const Value &V) {
  const Type &Of = Api[Index];
  if (V.Is != ValueKind::Aggregate)
    return V.Is == ValueKind::Zero || (V.Is == ValueKind::Scalar && !V.Bits);
  if (Of.Is == TypeKind::Container)
    return V.Parts.empty() && V.Bytes.empty();
  if (Of.Is == TypeKind::Array)
    return areZero(Api, Of.Element, V);
  for (auto [Position, Part] : llvm::enumerate(V.Parts))
    if (!isZero(Api, Of.Fields[isUnion(Of) ? V.Id : Position].Type, Part))
      return false;
  return true;
}

namespace {

/// Equal elements side by side.
struct Run {
  uint64_t Start = 0, Length = 0, Bits = 0;
};

} // namespace

/// Those that are not zero; nothing if a list of the elements reads better.
static std::optional<std::vector<Run>> fewRuns(const Type &Element,
                                               const Value &V) {
  std::vector<Run> Runs;
  for (size_t Index = 0; Index < countOf(V, Element); ++Index) {
    const uint64_t Bits = elementOf(V, Element, Index).Bits;
    if (!Runs.empty() && Runs.back().Bits == Bits &&
        Runs.back().Start + Runs.back().Length == Index)
      ++Runs.back().Length;
    else if (Bits)
      Runs.push_back({Index, 1, Bits});
    if (Runs.size() > 4 + Index / 64 || Runs.size() > 12)
      return std::nullopt;
  }
  return Runs;
}

/// How many packed elements there are up to the last that is not zero.
static size_t trimmedCount(const Type &Element, const Value &V) {
  return llvm::divideCeil(StringRef(V.Bytes).rtrim('\0').size(),
                          strideOf(Element));
}

static bool isByte(const Type &T) {
  return T.Is == TypeKind::Void || (T.Is == TypeKind::Integer && T.Size == 1);
}

static std::string braced(ArrayRef<std::string> Items) {
  return "{" + llvm::join(Items, ", ") + "}";
}

std::string Variables::packedInitializer(const Type &Element, uint64_t Count,
                                         const Value &V) {
  const size_t Used = trimmedCount(Element, V);
  const bool IsText =
      isByte(Element) && (Element.IsText || looksLikeText(V.Bytes));
  if (IsText && Used < Count && fitsLiteral(Tools, Used))
    return stringLiteral(StringRef(V.Bytes).take_front(Used));
  std::vector<std::string> Items;
  for (size_t Index = 0; Index < std::max<size_t>(Used, 1); ++Index) {
    const uint64_t Bits = elementOf(V, Element, Index).Bits;
    Items.push_back(IsText
                        ? characterLiteral(Bits)
                        : scalarLiteral(Tools, Element, Bits,
                                        {.IsByte = Used && isByte(Element)}));
  }
  return braced(Items);
}

std::string Variables::constantArray(StringRef Wish, const Type &Element,
                                     const Value &V) {
  const std::string Name = freshName(Wish);
  const size_t Count = countOf(V, Element);
  const std::string Full = Name + "[" + utostr(Count) + "]";
  declare("static const " +
              (Element.Is == TypeKind::Void ? "unsigned char " + Full
                                            : declarator(Element, Full)) +
              " = " + packedInitializer(Element, Count, V),
          Ready::Always);
  return Name;
}

Operand Variables::container(const Type &Of, const Value &V, const Place &At) {
  const Type &Element = Api[Of.Element];
  const size_t Count = countOf(V, Element);
  const std::string Spelling = declarator(Of);
  if (Of.IsText && Element.IsText) {
    const std::string Text = stringLiteral(V.Bytes);
    return {StringRef(V.Bytes).contains('\0')
                ? callOf(Spelling, {Text, utostr(Count)})
                : Text};
  }
  if (!Count)
    return {Spelling + "()"};
  // Neither a view nor a container of C++98 can be made of a list.
  if (!Tools.IsModern || (!hasDestructor(Of) && Of.Count != 1 &&
                          !isStandard(Api, Of, "initializer_list"))) {
    const std::string Name = freshName(At.Name + "_elements");
    bool IsConst = false;
    makeVariable({Of.Element, Count}, V, Name, IsConst);
    return {
        callOf(Spelling, {Name, hasDestructor(Of) ? Name + " + " + utostr(Count)
                                                  : utostr(Count)}),
        Ready::Late};
  }
  Operand Result;
  std::vector<std::string> Items;
  for (size_t Index = 0; Index < Count; ++Index) {
    Items.push_back(initializer({Of.Element}, elementOf(V, Element, Index),
                                At.element(Index), Result.When));
    // Otherwise the braces could be taken for those of another constructor.
    if (Items.back()[0] == '{' &&
        (Of.Count == 1 || Element.Is == TypeKind::Container))
      Items.back().insert(0, declarator(Element));
  }
  Result.Text = braced(Items);
  return Result;
}

void Variables::initializeFields(const Type &Of, const Value &V,
                                 const Place &At, Ready &Needs,
                                 std::vector<std::string> &Items) {
  const bool IsDesignated = !Tools.IsCXX && Tools.IsModern;
  for (auto [Position, Field] : llvm::enumerate(Of.Fields)) {
    const Value &Part =
        !isUnion(Of) ? partOf(V, Position) : partOf(V, Position != V.Id);
    const Place To = field(At, Of, Field);
    if (isPadding(Api, Field) || ((IsDesignated || (isUnion(Of) && Position)) &&
                                  isZero(Api, Field.Type, Part)))
      continue;
    if (!IsDesignated && isUnion(Of) && Position) {
      // Only the first member has a place in the list.
      const size_t Before = Out.Statements.size();
      assign({Field.Type}, Part, To, /*IsZeroed=*/true);
      postponeFrom(Before);
    } else if (!IsDesignated) {
      Items.push_back(initializer({Field.Type}, Part, To, Needs));
    } else if (Field.Name.empty()) {
      initializeFields(Api[Field.Type], Part, To, Needs, Items);
    } else if (const std::string Text =
                   initializer({Field.Type}, Part, To, Needs);
               Text != "NULL") {
      Items.push_back("." + Field.Name + " = " + Text);
    }
  }
}

/// Makes the assignments from this statement on wait for finishValues().
void Variables::postponeFrom(size_t First) {
  for (Line &Each : llvm::drop_begin(Out.Statements, First))
    Postponed.push_back(std::move(Each));
  Out.Statements.resize(First);
}

std::string Variables::initializer(Shape Of, const Value &V, const Place &At,
                                   Ready &Needs) {
  const Type &T = Api[Of.Type];
  if (!Of.Count && isLeaf(T, V)) {
    const Operand Leaf = operand(Of.Type, V, At);
    const Ready Latest = Tools.IsCXX                            ? Ready::Late
                         : Tools.IsModern || At.Text == At.Name ? Ready::Early
                                                                : Ready::Always;
    if (Leaf.When <= Latest) {
      Needs = std::max(Needs, Leaf.When);
      return Leaf.Text;
    }
    store(At, Of.Type, {Leaf.Text, Ready::NotYet});
    return initializer(Of, {}, At, Needs);
  }
  if (!Of.Count && T.Is == TypeKind::Array)
    return initializer({T.Element, T.Count}, V, At, Needs);
  if (Of.Count && isPacked(T))
    return packedInitializer(T, *Of.Count, V);

  std::vector<std::string> Items;
  if (Of.Count) {
    size_t Count = V.Parts.size();
    while (Count > 1 && isZero(Api, Of.Type, V.Parts[Count - 1]))
      --Count;
    if (contains(Api, Of.Type, hasInitializers))
      Count = *Of.Count;
    for (size_t Index = 0; Index < std::max<size_t>(Count, 1); ++Index)
      Items.push_back(
          initializer({Of.Type}, partOf(V, Index), At.element(Index), Needs));
    return braced(Items);
  }
  initializeFields(T, V, At, Needs, Items);
  if (!Tools.IsModern && isStandard(Api, T, "pair"))
    return callOf(declarator(T), Items);
  if (!Items.empty() || Tools.IsCXX || T.Fields.empty())
    return braced(Items);
  // Compilers take {0} for all zeros only if it is the whole initialiser.
  const Member &First = T.Fields.front();
  if (At.Text == At.Name || isLeaf(Api[First.Type], {}))
    return "{0}";
  return "{" + (First.Name.empty() ? "" : "." + First.Name + " = ") +
         initializer({First.Type}, {}, field(At, T, First), Needs) + "}";
}

bool Variables::isBetterAssigned(Shape Of, const Value &V) const {
  const Type &T = Api[Of.Type];
  if (!Of.Count && isLeaf(T, V))
    return false;
  if (!Of.Count && T.Is == TypeKind::Array)
    return isBetterAssigned({T.Element, T.Count}, V);
  if (isPacked(T))
    return trimmedCount(T, V) > 32 && fewRuns(T, V);
  if (isLeaf(T, {}) || contains(Api, Of.Type, needsInitializer))
    return false;
  // A list without names is hard to read, and none zeroes all of a union.
  return Tools.IsCXX || !Tools.IsModern || contains(Api, Of.Type, isUnion);
}

Ready Variables::makeVariable(Shape Of, const Value &V, StringRef Name,
                              bool &IsConst, BlockId Id) {
  const Type &T = Api[Of.Type];
  const Place At{Name.str(), Name.str()};
  const bool HasDestructor = contains(Api, Of.Type, hasDestructor);
  const bool IsBig = Of.Count.value_or(1) * strideOf(T) > LargestOnStack &&
                     !HasDestructor &&
                     !contains(Api, Of.Type, needsInitializer);
  std::string Declaration = declaration(Of, Name);
  if (IsBig || isBetterAssigned(Of, V)) {
    IsConst = false;
    const bool IsInitialized =
        !IsBig && (HasDestructor || isPacked(T) ||
                   (Tools.IsCXX && !contains(Api, Of.Type, isUnion)));
    if (IsInitialized)
      Declaration += !Tools.IsCXX                          ? " = {0}"
                     : Of.Count || T.Is == TypeKind::Array ? " = {}"
                     : Tools.IsModern                      ? "{}"
                                      : " = " + declarator(T) + "()";
    const Ready When = declare((IsBig ? "static " : "") + Declaration,
                               Ready::Always, HasDestructor);
    if (Block *Own = Id ? block(Id) : nullptr)
      Own->Start.When = When;
    assign(Of, V, At,
           IsInitialized && !contains(Api, Of.Type, hasInitializers));
    return When;
  }
  Ready Needs = Ready::Always;
  const size_t Waiting = Postponed.size();
  const std::string Text = initializer(Of, V, At, Needs);
  IsConst &= Waiting == Postponed.size() && !T.isIndirect() &&
             T.Is != TypeKind::Array && T.Is != TypeKind::Class;
  if (Of.Count && Text[0] == '"' && trimmedCount(T, V) + 1 == *Of.Count)
    Declaration = declaration({Of.Type}, Name.str() + "[]");
  if (T.Is != TypeKind::Container || Of.Count || IsConst ||
      !isZero(Api, Of.Type, V))
    Declaration += " = " + Text;
  return declare((IsConst ? "const " : "") + Declaration, Needs, HasDestructor);
}

/// A call that copies bytes to \p Address, which is that of \p To.
std::string Variables::copy(const Place &To, StringRef Address, StringRef From,
                            StringRef Size) {
  std::string Target = Address.str();
  if (To.IsConst && Tools.IsCXX)
    Target =
        Tools.cast("void *", Tools.cast("const void *", Target), "const_cast");
  else if (To.IsConst)
    Target = Tools.cast("void *", Tools.cast(Tools.use("size_t"), Target));
  return callOf(
      Tools.use(To.IsConst || To.IsVolatile ? "copy_bytes" : "memcpy"),
      {Target, From.str(), Size.str()});
}

void Variables::store(const Place &To, TypeIndex Of, const Operand &What) {
  const size_t Before = Out.Statements.size();
  if (To.IsConst && !To.BitWidth) {
    const std::string Name = freshName(To.Name + "_value");
    declare(declaration({Of}, Name), Ready::Always);
    statement(Name + " = " + What.Text);
    statement(copy(To, addressOf(To.Text), "&" + Name, "sizeof " + Name));
  } else {
    statement(To.Text + " = " + What.Text);
  }
  if (What.When == Ready::NotYet)
    postponeFrom(Before);
}

void Variables::assignPacked(const Type &Element, const Value &V,
                             const Place &To) {
  const size_t Used = trimmedCount(Element, V);
  const std::optional<std::vector<Run>> Runs = fewRuns(Element, V);
  const bool IsText = isByte(Element) && Used > 1 && fitsLiteral(Tools, Used) &&
                      (Element.IsText || looksLikeText(V.Bytes));
  if (IsText && (!Runs || Used <= 32))
    return statement(copy(To, To.start(),
                          stringLiteral(StringRef(V.Bytes).take_front(Used)),
                          utostr(Used)));
  if (Used && (!Runs || To.IsConst)) {
    Value Trimmed = V;
    Trimmed.Bytes.resize(Used * strideOf(Element));
    const std::string From =
        constantArray(To.Name + "_values", Element, Trimmed);
    return statement(copy(To, To.start(), From, "sizeof " + From));
  }
  for (const auto [Start, Length, Bits] : *Runs) {
    const std::string Text =
        scalarLiteral(Tools, Element, Bits, {.IsByte = isByte(Element)});
    if (Length <= 2) {
      for (uint64_t Index = Start; Index < Start + Length; ++Index)
        statement(elementAt(To.Text, Index) + " = " + Text);
    } else if (isByte(Element) && !To.IsVolatile) {
      statement(callOf(Tools.use("memset"),
                       {To.start() + (Start ? " + " + utostr(Start) : ""), Text,
                        utostr(Length)}));
    } else {
      if (Counter.empty())
        declare("int " + (Counter = freshName("i")), Ready::Always);
      Out.Statements.push_back(
          {Line::Kind::Open, "for (" + Counter + " = " + utostr(Start) + "; " +
                                 Counter + " < " + utostr(Start + Length) +
                                 "; " + Counter + "++)"});
      statement(asPrimary(To.Text) + "[" + Counter + "] = " + Text);
      Out.Statements.push_back({Line::Kind::Close});
    }
  }
}

void Variables::assign(Shape Of, const Value &V, const Place &To,
                       bool IsZeroed) {
  const Type &T = Api[Of.Type];
  if (!Of.Count && isLeaf(T, V)) {
    if (IsZeroed ? isZero(Api, Of.Type, V)
                 : T.Is == TypeKind::Class && V == Value())
      return;
    if (T.Is != TypeKind::Opaque)
      return store(To, Of.Type, operand(Of.Type, V, To));
  }
  if (!IsZeroed && !contains(Api, Of.Type, hasDestructor)) {
    const bool IsPlain =
        !To.IsVolatile &&
        !(Tools.IsCXX && contains(Api, Of.Type, [](const Type &Part) {
            return Part.HasInitializers || needsInitializer(Part) ||
                   Part.Is == TypeKind::Container || Part.Copy != NoIndex;
          }));
    const bool IsArray = Of.Count || T.Is == TypeKind::Array;
    const std::string Address = IsArray ? To.start() : addressOf(To.Text);
    // A block on the heap is named by a pointer.
    const std::string Size = Of.Count && HeapBlocks.contains(To.Text)
                                 ? utostr(*Of.Count) + " * sizeof *" + To.Text
                                 : "sizeof " + asOperand(To.Text);
    statement(IsPlain ? callOf(Tools.use("memset"), {Address, "0", Size})
                      : callOf(Tools.use("clear_bytes"), {Address, Size}));
    IsZeroed = true;
  }
  if (!Of.Count && T.Is == TypeKind::Array)
    return assign({T.Element, T.Count}, V, To, IsZeroed);
  if (Of.Count && isPacked(T))
    return assignPacked(T, V, To);
  if (Of.Count) {
    for (size_t Index = 0; Index < (IsZeroed ? V.Parts.size() : *Of.Count);
         ++Index)
      assign({Of.Type}, partOf(V, Index), To.element(Index), IsZeroed);
    return;
  }
  for (auto [Position, Field] : llvm::enumerate(T.Fields))
    if (!isPadding(Api, Field) && (!isUnion(T) || Position == V.Id))
      assign({Field.Type}, partOf(V, isUnion(T) ? 0 : Position),
             field(To, T, Field), IsZeroed);
}

} // namespace gbt::writers
