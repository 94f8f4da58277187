// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Maker.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cfloat>
#include <cmath>

namespace gbt {

using Kind = Value::Kind;

constexpr unsigned MaxDepth = 4, MaxNesting = 4;

uint64_t floatBits(double Number, unsigned Width) {
  return Width == 32 ? llvm::bit_cast<uint32_t>(float(Number))
                     : llvm::bit_cast<uint64_t>(Number);
}

double floatValue(uint64_t Bits, unsigned Width) {
  return Width == 32 ? llvm::bit_cast<float>(uint32_t(Bits))
                     : llvm::bit_cast<double>(Bits);
}

Maker::Maker(const Catalog &Menu, Random &Dice, Test &T, size_t Position,
             CallableIndex Focus)
    : Menu(Menu), Api(Menu.Api), Dice(Dice), T(T), Position(Position),
      Around(&Menu.Map.around(Focus)) {}

uint64_t Maker::integer(const Type &Of, unsigned Width) {
  if (!Of.Enumerators.empty() && Dice.percent(90))
    return Dice.pick(Of.Enumerators).Bits;
  const unsigned Choice = Dice.below(100);
  if (Choice < 35 && !Around->Numbers.empty())
    return Dice.pickEarly(Around->Numbers) +
           (Dice.percent(70) ? 0 : Dice.below(3) - 1);
  if (Of.IsText || (Width == 8 && Choice < 50)) {
    if (!Around->Strings.empty() && Dice.percent(35))
      if (StringRef Word = Dice.pick(Around->Strings); !Word.empty())
        return Dice.pick(Word);
    constexpr StringRef Common = "a0 1b.x-9A,e\n";
    return Dice.percent(40)   ? Dice.pick(Common)
           : Dice.percent(85) ? ' ' + Dice.below(95)
                              : Dice.bits();
  }
  if (Choice < 70)
    return Dice.low(10);
  if (Choice < 78)
    return Dice.below(300);
  if (Choice < 83)
    return 0 - Dice.low(100);
  if (Choice < 88)
    return (uint64_t(1) << (Width - 1)) - Dice.below(2);
  if (Choice < 93)
    return (uint64_t(1) << Dice.below(Width)) - Dice.below(2);
  return Dice.bits() >> Dice.below(64);
}

double Maker::real() {
  static constexpr double Limits[] = {
      NAN, INFINITY, DBL_MAX, DBL_MIN, FLT_MAX, FLT_MIN, 1e10, 1e-10, 0.0};
  const unsigned Choice = Dice.below(100);
  if (Choice < 25 && !Around->Floats.empty())
    return Dice.pickEarly(Around->Floats) +
           (Dice.percent(50) ? 0 : double(Dice.below(5)) / 2 - 1);
  const double Size = Choice < 55   ? double(Dice.low(10))
                      : Choice < 75 ? double(Dice.low(2000)) / 4
                      : Choice < 88 ? Dice.pick(Limits)
                                    : std::ldexp(double(Dice.low(1 << 20)),
                                                 int(Dice.below(80)) - 50);
  return Dice.percent(25) ? -Size : Size;
}

uint64_t Maker::scalar(const Type &Of, unsigned Width) {
  if (Of.Is == Type::Kind::Bool)
    return Dice.below(2);
  if (Of.Is == Type::Kind::Float)
    return floatBits(real(), Width);
  return integer(Of, Width) & maskOf(Width);
}

std::string Maker::packed(const Type &Element) {
  if (strideOf(Element) == 1 && Element.Is != Type::Kind::Bool &&
      !Around->Strings.empty() && Dice.percent(30))
    return Dice.pickEarly(Around->Strings);
  Value V;
  const size_t Count = Dice.percent(90) ? 1 + Dice.low(8) : Dice.low(80);
  resize(V, Element, Count);
  for (size_t Index = 0; Index < Count; ++Index)
    setElement(V, Element, Index, scalar(Element, strideOf(Element) * 8));
  return std::move(V.Bytes);
}

static bool isNamedAsEnd(const Member &M) {
  const std::string Name = StringRef(M.Name).lower();
  return Name == "e" ||
         llvm::any_of(
             ArrayRef<StringRef>{"end", "last", "lim", "stop"},
             [&](StringRef Part) { return StringRef(Name).contains(Part); });
}

std::vector<Value> Maker::makeMembers(ArrayRef<Member> Members,
                                      uint32_t Depth) {
  // A large struct is mostly left zero, as a person would leave it.
  const unsigned Share = Members.size() <= 4 ? 90 : 40 + Dice.below(60);
  std::vector<Value> Values;
  for (const Member &Each : Members) {
    const Type &Of = Api[Each.Type];
    Values.push_back((Of.isScalar() || Of.Is == Type::Kind::Array) &&
                             !Dice.percent(Share)
                         ? Value()
                         : makeOf(Each.Type, Depth, &Each));
  }
  for (size_t Index = 1; Index < Members.size(); ++Index) {
    const Value &First = Values[Index - 1];
    const Type &Of = Api[Members[Index].Type];
    if (First.Is == Kind::Block && Of.Is == Type::Kind::Pointer &&
        Api.isSame(Of.Element, Api[Members[Index - 1].Type].Element) &&
        Dice.percent(isNamedAsEnd(Members[Index]) ? 90 : 5))
      Values[Index] = {Kind::Alias, First.Id, countOf(First, Api[Of.Element])};
  }
  for (auto [Each, V] : llvm::zip_equal(Members, Values)) {
    if (Each.Length == NoIndex || Dice.percent(5))
      continue;
    const Type &Element = Api[Api[Each.Type].Element];
    Values[Each.Length] = {Kind::Scalar, 0, countOf(V, Element)};
  }
  return Values;
}

Value Maker::makeElements(Kind Is, const Slot &Like, uint64_t Count) {
  Value V{Is};
  const Type &Element = Api[Like.Element];
  if (Is == Kind::Block) {
    // Any number will do that the test does not have; repair renumbers them.
    V.Id = 1 << 16 | uint32_t(Dice.bits() >> 34);
    NewBlocks.emplace_back(V.Id, Like.Element);
  }
  if (isPacked(Element)) {
    V.Bytes = packed(Element);
    if (Count)
      resize(V, Element, std::min<uint64_t>(Count, countOf(V, Element)));
    return V;
  }
  if (!Count)
    Count = 1 + Dice.low(4);
  while (V.Parts.size() < Count)
    V.Parts.push_back(makeOf(Like.Element, Like.Depth + (Is == Kind::Block)));
  return V;
}

/// A number or string that an earlier step was given, as a key would be.
std::optional<Value> Maker::echo(const Slot &Like) {
  const Value *Chosen = nullptr;
  uint64_t NumSeen = 0;
  for (const Step &Call : ArrayRef(T.Steps).take_front(Position))
    for (auto [P, V] :
         llvm::zip(Api.Callables[Call.Callee].Parameters, Call.Arguments))
      if (Api[P.Type].Canonical == Like.Of->Canonical &&
          (V.Is == Kind::Scalar || !V.Bytes.empty()) &&
          Dice.below(++NumSeen) == 0)
        Chosen = &V;
  return Chosen ? std::optional(*Chosen) : std::nullopt;
}

/// Something that the test has already.
std::optional<Value> Maker::reuse(const Slot &Like) {
  SmallVector<Value, 8> Choices;
  for (auto [Index, Call] :
       llvm::enumerate(ArrayRef(T.Steps).take_front(Position)))
    if (yields(Api, Api.Callables[Call.Callee], *Like.Of))
      Choices.push_back({Kind::Result, uint32_t(Index)});
  if (Like.Of->isIndirect() && (Choices.empty() || Dice.percent(30))) {
    auto Offer = [&](BlockId Id, TypeIndex Element, uint64_t Count) {
      const Type &Held = Api[Element];
      if (Api.isSame(Element, Like.Element))
        Choices.push_back({Kind::Alias, Id,
                           Dice.percent(60)   ? 0
                           : Dice.percent(50) ? Count
                                              : Dice.below(Count)});
      else if (Held.Is == Type::Kind::Pointer &&
               Api.isSame(Held.Element, Like.Element))
        Choices.push_back({Kind::Output, Id});
    };
    for (const Slot &Each : slotsOf(Api, T))
      if (Each.V->Is == Kind::Block && Each.Step <= Position && !Each.IsQueue)
        Offer(Each.V->Id, Each.Element, countOf(*Each.V, Api[Each.Element]));
    for (auto [Id, Element] : NewBlocks)
      Offer(Id, Element, Dice.below(8));
  }
  if (Choices.empty())
    return std::nullopt;
  return Choices[Choices.size() - 1 - Dice.low(Choices.size())];
}

std::optional<Value> Maker::produce(const Slot &Like) {
  ArrayRef<Catalog::Producer> Producers =
      Menu.usesOf(Like.Of->isIndirect() ? Like.Element : Like.Of->Canonical)
          .Producers;
  if (Producers.empty() || Menu.IsProgram || Nesting > MaxNesting ||
      T.Steps.size() >= MaxSteps)
    return std::nullopt;
  // Most of those that take an object would only hand one on.
  const bool WantsBasic = Dice.percent(50 + 12 * Nesting);
  for (unsigned Tries = 12; Tries-- > 0;) {
    const Catalog::Producer &P = Dice.pick(Producers);
    if (WantsBasic && !P.IsBasic && Tries > 2)
      continue;
    if (P.Output != NoIndex && Like.Of->isIndirect()) {
      Value Cell{Kind::Block, 1 << 16 | uint32_t(Dice.bits() >> 34)};
      addStep(P.Callee, P.Output, Cell);
      return Value{Kind::Output, Cell.Id};
    }
    if (yields(Api, Api.Callables[P.Callee], *Like.Of)) {
      addStep(P.Callee);
      return Value{Kind::Result, uint32_t(Position - 1)};
    }
  }
  return std::nullopt;
}

Value Maker::makePointer(const Slot &Like) {
  const Type &Element = Api[Like.Element];
  const bool IsReference = Like.Of->Is == Type::Kind::Reference;
  if (Like.IsQueue)
    return makeElements(Kind::Block, Like, 0);
  if (Element.Is == Type::Kind::Function) {
    ArrayRef<CallableIndex> Functions = Menu.usesOf(Like.Element).Functions;
    if (Functions.empty() || (!IsReference && Dice.percent(8)))
      return {};
    return {Kind::Function, Dice.pick(Functions)};
  }
  const bool IsInner = Like.Depth > 0;
  if (!IsReference &&
      (Like.Depth >= MaxDepth || BlocksLeft <= 0 ||
       Dice.percent(IsInner && isObject(Element) ? 25 + 15 * Like.Depth : 6)))
    return {};

  const bool CanBeSpelled =
      Element.Is != Type::Kind::Class && Element.Is != Type::Kind::Opaque;
  const unsigned Calls = !CanBeSpelled        ? 100
                         : !isObject(Element) ? 4
                         : IsInner            ? 15
                                              : 55;
  if (Dice.percent(Calls)) {
    std::optional<Value> Object;
    if (Dice.percent(isObject(Element) ? 60 : 90))
      Object = reuse(Like);
    if (!Object)
      Object = produce(Like);
    if (!Object)
      Object = reuse(Like);
    if (Object)
      return std::move(*Object);
  }
  --BlocksLeft;
  const bool IsCounted = Like.Declared && Like.Declared->Length != NoIndex;
  const bool IsSingle =
      IsReference || (!IsCounted && !Like.Of->Count && strideOf(Element) != 1 &&
                      Dice.percent(80));
  return makeElements(Kind::Block, Like, IsSingle);
}

Value Maker::make(const Slot &Like) {
  const Type &Of = *Like.Of;
  if (Position && !Like.Depth && Dice.percent(30))
    if (std::optional<Value> Same = echo(Like))
      return std::move(*Same);
  switch (Of.Is) {
  case Type::Kind::Pointer:
  case Type::Kind::Reference:
    return makePointer(Like);
  case Type::Kind::Array:
    return makeElements(Kind::Aggregate, Like,
                        isPacked(Api[Of.Element])
                            ? Of.Count
                            : std::min<uint64_t>(Of.Count, 1 + Dice.low(8)));
  case Type::Kind::Container:
    if (Like.Depth >= MaxDepth || --BlocksLeft < 0 || Dice.percent(10))
      return {};
    return makeElements(Kind::Aggregate, Like, 0);
  case Type::Kind::Struct:
    return {.Is = Kind::Aggregate, .Parts = makeMembers(Of.Fields, Like.Depth)};
  case Type::Kind::Union: {
    if (Of.Fields.empty())
      return {};
    const auto Number = uint32_t(Dice.below(Of.Fields.size()));
    const Member &Chosen = Of.Fields[Number];
    return {
        Kind::Aggregate, Number, 0, {makeOf(Chosen.Type, Like.Depth, &Chosen)}};
  }
  case Type::Kind::Class: {
    std::optional<Value> Object = Dice.percent(40) ? reuse(Like) : std::nullopt;
    return (Object ? Object : produce(Like)).value_or(Value());
  }
  default:
    if (!Of.isScalar())
      return {};
    // A number that an earlier call returned may be a handle.
    if (Position && Of.Is == Type::Kind::Integer && Dice.percent(3))
      if (std::optional<Value> Handle = reuse(Like))
        return *Handle;
    return {Kind::Scalar, 0, scalar(Of, Like.width())};
  }
}

Value Maker::makeOf(TypeIndex Of, uint32_t Depth, const Member *Declared) {
  return make({.Of = &Api[Of],
               .Element = Api[Of].Element,
               .Depth = Depth,
               .Declared = Declared});
}

void Maker::addStep(CallableIndex Callee, uint32_t Number, Value Given) {
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  llvm::SaveAndRestore Nearer(Around, &Menu.Map.around(Callee));
  std::vector<Member> Parameters = Api.Callables[Callee].Parameters;
  // Making up a value that is not needed could add steps.
  if (Number != NoIndex)
    Parameters[Number] = {};
  Step Call{Callee, makeMembers(Parameters, 0)};
  if (Number != NoIndex)
    Call.Arguments[Number] = std::move(Given);
  insertStep(Api, T, Position++, std::move(Call));
}

} // namespace gbt
