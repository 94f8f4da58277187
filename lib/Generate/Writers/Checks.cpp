// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Checks.h"
#include "Syntax.h"
#include "WrittenFamily.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

namespace gbt::writers {

using llvm::utostr;
using Check = Line::Kind;
using TypeKind = Type::Kind;
using ValueKind = Value::Kind;

/// Nobody reviews more checks of one value.
constexpr unsigned MostChecks = 24;
/// A longer array is compared as a whole.
constexpr size_t MostSingleElements = 4;

void Checks::add(Check Is, StringRef Text, StringRef Expected, StringRef Size) {
  Budget -= Budget > 0;
  Out.Statements.push_back({Is, Text.str(), Expected.str(), Size.str()});
}

bool Checks::isString(const Type &Element, StringRef Bytes) const {
  return Element.IsText && Element.isScalar() && !Bytes.empty() &&
         Bytes.find('\0') == Bytes.size() - 1 &&
         fitsLiteral(Tools, Bytes.size());
}

void Checks::expectScalar(const Place &What, const Type &Of, uint64_t Bits) {
  if (Of.Is == TypeKind::Bool)
    return add(Bits ? Check::True : Check::False, What.Text);
  if (Of.Is == TypeKind::Float) {
    if (std::isnan(floatValue(Of, Bits)))
      return add(Check::NotANumber, What.Text);
    return add(Of.Size <= 4 ? Check::Float : Check::Double,
               Of.Size > 8 ? Tools.cast("double", What.Text) : What.Text,
               scalarLiteral(Tools, Of, Bits));
  }
  const uint64_t Number = extended(Of, Bits, What.BitWidth);
  const bool IsWide =
      Of.Size > 8 || (Of.Size == 8 && !Tools.IsModern &&
                      StringRef(Of.Before).contains("long long"));
  const bool IsSmall =
      Of.IsSigned ? llvm::isInt<32>(Number) : llvm::isUInt<32>(Number);
  const bool IsSigned = Of.IsSigned || Of.IsText || Of.Is == TypeKind::Enum;
  add(IsWide     ? Check::Equal
      : !IsSmall ? IsSigned ? Check::LongSigned : Check::LongUnsigned
      : IsSigned ? Check::Signed
                 : Check::Unsigned,
      What.Text, scalarLiteral(Tools, Of, Bits, {What.BitWidth, What.Name}));
}

void Checks::expectRecipe(const Place &What, const Type &Of, uint32_t Id) {
  add(Of.Is != TypeKind::Integer || Of.Size > 4 ? Check::Equal
      : Of.IsSigned                             ? Check::Signed
                                                : Check::Unsigned,
      What.Text,
      Tools.cast(StringRef(Of.Before).rtrim(),
                 Tools.untaken(recipeName(Id)) + "()"));
}

void Checks::expectElements(const Place &Array, TypeIndex Index,
                            const Value &V) {
  const Type &Element = Api[Index];
  // Bytes have no room for recipes.
  if (isPacked(Element))
    for (auto [Position, Part] : llvm::enumerate(V.Parts))
      expectPart(Array.element(Position), Index, Part);
  const size_t Count = countOf(V, Element);
  const bool IsWhole = isPacked(Element) && !Array.IsVolatile &&
                       Element.Is != TypeKind::Float && Count;
  if (IsWhole && isString(Element, V.Bytes))
    return add(Check::String, Array.start(),
               stringLiteral(StringRef(V.Bytes).drop_back()));
  if (IsWhole && strideOf(Element) == 1 && Count > 1 &&
      (Element.IsText || looksLikeText(V.Bytes)) && fitsLiteral(Tools, Count))
    return add(Check::Bytes, Array.start(), stringLiteral(V.Bytes),
               utostr(Count));
  if (IsWhole && (Element.Is == TypeKind::Void ||
                  (Count > MostSingleElements && !Element.Before.empty()))) {
    const std::string Name =
        Named.constantArray("expected_" + Array.Name, Element, V);
    return add(Check::Bytes, Array.start(), Name, "sizeof " + Name);
  }
  for (size_t Position = 0; Position < Count; ++Position)
    expectPart(Array.element(Position), Index, elementOf(V, Element, Position));
}

void Checks::expectPointer(const Place &What, const Type &Of, const Value &V) {
  const Type &Element = Api[Of.Element];
  const bool IsReference = Of.Is == TypeKind::Reference;
  const std::string Address = IsReference ? addressOf(What.Text) : What.Text;
  const size_t Count = V.Is == ValueKind::Block ? countOf(V, Element) : 0;
  if (Count && Element.Is != TypeKind::Stream) {
    Place Target{Address, What.Name};
    if (isVoidPointer(Api, Of) && Element.Is != TypeKind::Void)
      Target.Text = Tools.cast("const " + declarator(Element, "*"), Address);
    const bool IsString = !IsReference && isString(Element, V.Bytes);
    if (!IsReference && !IsString)
      add(Check::NeedNotNull, Address);
    if (Count > 1 || IsString || Element.Is == TypeKind::Void)
      return expectElements(Target, Of.Element, V);
    Target.Text = objectAt(Target.Text);
    return expectPart(Target, Of.Element, elementOf(V, Element, 0));
  }
  if (V.Is == ValueKind::Zero)
    return add(Check::Null, Address);
  Pointer Same;
  if (V.Is != ValueKind::Block)
    Same = Named.target(Of, V, {});
  if (Same.Text.empty()) {
    // Later calls may well use a variable.
    if (!IsReference)
      add(What.Text == What.Name ? Check::NeedNotNull : Check::NotNull,
          Address);
    return;
  }
  // Pointers compare whatever their qualifiers are.
  Type Comparable = Of;
  if (Same.IsConst && !Of.IsElementConst && !Of.Before.empty()) {
    Comparable.IsElementConst = true;
    Comparable.Before = "const " + Element.Before + "*";
    Comparable.After = "";
  }
  add(V.Is == ValueKind::Function ? Check::Equal : Check::Pointer, Address,
      Named.converted(Same, Comparable).Text);
}

void Checks::expectContainer(const Place &What, const Type &Of,
                             const Value &V) {
  const Type &Element = Api[Of.Element];
  const size_t Count = countOf(V, Element);
  if (Of.Count == 1 && !Of.IsText) {
    add(!V.Bits ? Check::False
        : Count ? Check::NeedTrue
                : Check::True,
        memberOf(What.Text, "has_value()"));
    if (Count)
      expectPart({memberOf(What.Text, "value()"), What.Name}, Of.Element,
                 elementOf(V, Element, 0));
    return;
  }
  if (Of.IsText && Element.IsText && Count == V.Bits) {
    const std::string Text = stringLiteral(V.Bytes);
    return add(Check::Text, What.Text,
               StringRef(V.Bytes).contains('\0')
                   ? callOf(declarator(Of), {Text, utostr(Count)})
                   : Text);
  }
  if (!V.Bits)
    return add(Check::True, memberOf(What.Text, "empty()"));
  if (isStandard(Api, Of, "forward_list"))
    return add(Check::False, memberOf(What.Text, "empty()"));
  add(Count ? Check::NeedSize : Check::Unsigned, memberOf(What.Text, "size()"),
      utostr(V.Bits));
  const bool HasSubscript = Of.IsText || isStandard(Api, Of, "vector") ||
                            isStandard(Api, Of, "deque");
  for (size_t Index = 0; Index < Count && Budget; ++Index) {
    const Value Part = elementOf(V, Element, Index);
    if (Part.Is == ValueKind::Unknown)
      continue;
    Place At = What.element(Index);
    if (!HasSubscript)
      At.Text =
          "*" + callOf(Tools.use("element_at"), {What.Text, utostr(Index)});
    expectPart(At, Of.Element, Part);
  }
}

void Checks::expectPart(const Place &What, TypeIndex Index, const Value &V) {
  const Type &Of = Api[Index];
  if (!Budget || V.Is == ValueKind::Unknown)
    return;
  if (Of.isIndirect())
    return expectPointer(What, Of, V);
  if (Of.isScalar() && V.Id)
    return expectRecipe(What, Of, V.Id);
  if (Of.isScalar()) {
    expectScalar(What, Of, V.Bits);
    Out.Statements.back().Of = Of.Is == TypeKind::Float ? nullptr : &Of;
    return;
  }
  if (Of.Is == TypeKind::Container)
    return expectContainer(What, Of, V);
  if (Of.Is == TypeKind::Array)
    return expectElements(What, Of.Element, V);
  const bool IsUnion = Of.Is == TypeKind::Union;
  for (auto [Position, Field] : llvm::enumerate(Of.Fields)) {
    const size_t Part = IsUnion ? 0 : Position;
    if (Field.BitWidth && Field.Name.empty())
      continue;
    if (V.Is == ValueKind::Zero && !IsUnion)
      expectPart(Named.field(What, Of, Field), Field.Type, V);
    else if (Part < V.Parts.size() && (!IsUnion || Position == V.Id))
      expectPart(Named.field(What, Of, Field), Field.Type, V.Parts[Part]);
  }
}

void Checks::expect(const Place &What, TypeIndex Of, const Value &V) {
  Budget = MostChecks;
  expectPart(What, Of, V);
}

bool Checks::isOneCheck(TypeIndex Index, const Value &V) const {
  const Type &Of = Api[Index];
  if (Of.Is == TypeKind::Container)
    return Of.IsText && V.Bytes.size() == V.Bits;
  if (!Of.isIndirect())
    return Of.isScalar();
  const Type &Element = Api[Of.Element];
  if (Of.Is == TypeKind::Reference)
    return V.Is == ValueKind::Block && Element.isScalar();
  return V.Is != ValueKind::Block || isString(Element, V.Bytes);
}

void Checks::noteChanges(const StepOutcome &Step) {
  for (const auto &[Id, Changed] : Step.Blocks)
    if (Variables::Block *Known = Named.block(Id))
      Known->Bytes.replace(0, Changed.Bytes.size(), Changed.Bytes);
}

void Checks::expectChanges(const StepOutcome &Step) {
  noteChanges(Step);
  for (const auto &[Id, Changed] : Step.Blocks) {
    Variables::Block *Known = Named.block(Id);
    if (!Known || Changed.Is != ValueKind::Aggregate)
      continue;
    const TypeIndex Index = Known->Start.To == NoIndex ? 0 : Known->Start.To;
    const Place At{Known->Start.Text,
                   StringRef(Known->Start.Text).ltrim('&').str()};
    Budget = MostChecks;
    if (Api[Index].Is == TypeKind::Stream)
      continue;
    if (Known->IsSingle) {
      if (countOf(Changed, Api[Index]) || !Changed.Parts.empty())
        expectPart({objectAt(At.Text), At.Name}, Index,
                   Changed.Parts.empty() ? elementOf(Changed, Api[Index], 0)
                                         : Changed.Parts.front());
      continue;
    }
    // Text may end at a terminator that was there before.
    Value V = Changed;
    if (const size_t End = Known->Bytes.find('\0');
        Api[Index].IsText && V.Parts.empty() && End == V.Bytes.size())
      V.Bytes += '\0';
    expectElements(At, Index, V);
  }
  for (const auto &[Index, V] : Step.Globals) {
    const Global &G = Api.Globals[Index];
    const StringRef Name = G.Name;
    if (G.Is != Global::Kind::Queue)
      expect({G.Name,
              G.Is == Global::Kind::Register
                  ? "flags"
                  : Name.substr(Name.rfind(':') + 1).str(),
              0, false, G.IsVolatile},
             G.Type, V);
  }
}

} // namespace gbt::writers
