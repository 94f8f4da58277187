// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observer.h"
#include "../Slots.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

namespace gbt {

using Kind = Value::Kind;
using Origin = Arena::Origin;

/// How much of a result is worth asserting.
constexpr uint64_t MaxText = 256, MaxListed = 16, MaxElements = 1 << 16;
constexpr unsigned MaxDepth = 2, MaxBlocks = 64;

template <typename T> static T load(uintptr_t At) {
  T Result;
  std::memcpy(&Result, bytesAt(At), sizeof(T));
  return Result;
}

static std::map<BlockId, TypeIndex> blockTypes(const Interface &Api, Test T) {
  std::map<BlockId, TypeIndex> Types;
  for (const Slot &Each : slotsOf(Api, T))
    if (Each.V->Is == Kind::Block && !Each.IsQueue)
      Types[Each.V->Id] = Each.Element;
  return Types;
}

Observer::Observer(const Interface &Api, const Test &T, Monitor &Watcher,
                   ArrayRef<uintptr_t> Globals, Caller Call)
    : Api(Api), T(T), Watcher(Watcher), Globals(Globals), Call(std::move(Call)),
      BlockTypes(blockTypes(Api, T)) {}

static Value readScalar(uintptr_t At, const Type &Of) {
  Value V{Kind::Scalar};
  std::memcpy(&V.Bits, bytesAt(At), std::min<uint64_t>(Of.Size, 8));
  if (Of.Size <= 8)
    return Of.Is == Type::Kind::Bool && V.Bits > 1 ? Value{Kind::Unknown} : V;
  if (Of.Is == Type::Kind::Float) {
    V.Bits = llvm::bit_cast<uint64_t>(double(load<long double>(At)));
    return V;
  }
  const int64_t Extension = Of.IsSigned ? int64_t(V.Bits) >> 63 : 0;
  return load<int64_t>(At + 8) == Extension ? V : Value{Kind::Unknown};
}

Value Observer::readField(uintptr_t Record, const Member &Field,
                          unsigned Depth) {
  const uintptr_t At = Record + Field.BitOffset / 8;
  if (!Field.BitWidth)
    return read(At, Field.Type, Depth);
  const unsigned Shift = Field.BitOffset % 8;
  __uint128_t Bits = 0;
  std::memcpy(&Bits, bytesAt(At), (Shift + Field.BitWidth + 7) / 8);
  return {Kind::Scalar, 0, uint64_t(Bits >> Shift) & maskOf(Field.BitWidth)};
}

Value Observer::readElements(uintptr_t At, TypeIndex Element, uint64_t Count,
                             unsigned Depth) {
  const Type &Of = Api[Element];
  Value V{Kind::Aggregate};
  if (isPacked(Of))
    V.Bytes.assign(bytesAt(At), std::min(Count, MaxElements) * strideOf(Of));
  else
    for (uint64_t Index = 0; Index < std::min(Count, 16 * MaxListed); ++Index)
      V.Parts.push_back(read(At + Index * strideOf(Of), Element, Depth));
  return V;
}

Value Observer::readContainer(uintptr_t At, const Type &Of, unsigned Depth) {
  if (Of.List == NoIndex)
    return {Kind::Unknown};
  std::vector<uintptr_t> Elements(Of.IsText ? MaxText : MaxListed);
  void *Into = Elements.data();
  size_t Room = Elements.size(), Size = 0;
  void *Arguments[] = {bytesAt(At), &Into, &Room};
  Call(Of.List, Arguments, &Size);

  Value V{Kind::Aggregate, 0, Size};
  const Type &Element = Api[Of.Element];
  for (uintptr_t Each : ArrayRef(Elements).take_front(Size)) {
    // A view may have outlived its text.
    if (!Each || (Watcher.Memory.contains(Each) &&
                  !(Watcher.Memory.at(Each).IsLive &&
                    Watcher.Memory.at(Each).holds(Each, Element.Size))))
      break;
    if (isPacked(Element))
      V.Bytes.append(bytesAt(Each), Element.Size);
    else
      V.Parts.push_back(read(Each, Of.Element, Depth));
  }
  return V;
}

Value Observer::readPointee(uintptr_t At, const Arena::Object &Within,
                            const Type &Of, unsigned Depth) {
  const Type &Element = Api[Of.Element];
  const uint64_t Room = Within.Begin + Within.Size - At;
  if (Element.IsText && Element.isScalar() && Of.Is == Type::Kind::Pointer) {
    const size_t Length = strnlen(bytesAt(At), Room);
    if (Length == Room || Length > MaxText)
      return {Kind::NonNull};
    return {.Is = Kind::Block, .Bytes = std::string(bytesAt(At), Length + 1)};
  }
  if (!Depth || Element.Size > Room || At % Element.Alignment ||
      !(Element.isScalar() || Element.Is == Type::Kind::Struct ||
        Element.Is == Type::Kind::Container))
    return {Kind::NonNull};
  Value V = readElements(At, Of.Element, 1, Depth - 1);
  V.Is = Kind::Block;
  return V;
}

Value Observer::readPointer(uintptr_t At, const Type &Of, unsigned Depth) {
  const auto Target = load<uintptr_t>(At);
  if (!Target)
    return {};
  if (Target == UINTPTR_MAX / 255 * Watcher.Pattern)
    return {Kind::Unknown};
  if (!Watcher.Memory.contains(Target))
    return {Kind::NonNull};
  const Arena::Object &O = Watcher.Memory.at(Target);
  if (!O.IsLive || !O.holds(Target, 0) || O.From == Origin::Local)
    return {Kind::Unknown};
  if (auto Known = BlockTypes.find(O.Block); Known != BlockTypes.end()) {
    const uint64_t Stride = strideOf(Api[Known->second]);
    if ((Target - O.Begin) % Stride == 0)
      return {Kind::Alias, O.Block, (Target - O.Begin) / Stride};
    return {Kind::NonNull};
  }
  for (auto [Step, Cell] : llvm::enumerate(EarlierResults)) {
    const Type &Returned = Api[Api.Callables[T.Steps[Step].Callee].Result];
    if (Returned.Is == Type::Kind::Pointer && O.isOnHeap() &&
        Api.isSame(Returned.Element, Of.Element) &&
        load<uintptr_t>(Cell) == Target)
      return {Kind::Result, uint32_t(Step)};
  }
  return readPointee(Target, O, Of, Depth);
}

Value Observer::read(uintptr_t At, TypeIndex Index, unsigned Depth) {
  const Type &Of = Api[Index];
  if (Of.isScalar())
    return readScalar(At, Of);
  if (Of.isIndirect())
    return readPointer(At, Of, Depth);
  if (Of.Is == Type::Kind::Array)
    return readElements(At, Of.Element, Of.Count, Depth);
  if (Of.Is == Type::Kind::Container)
    return readContainer(At, Of, Depth);
  if (Of.Is != Type::Kind::Struct)
    return {Kind::Unknown};
  Value V{Kind::Aggregate};
  for (const Member &Field : Of.Fields)
    V.Parts.push_back(readField(At, Field, Depth));
  return V;
}

StepOutcome Observer::readState() {
  StepOutcome State;
  for (; NumSeen < Watcher.Memory.recent().size(); ++NumSeen)
    if (BlockTypes.contains(Watcher.Memory.recent()[NumSeen].Block))
      Blocks.push_back(NumSeen);
  for (auto [Position, Index] : llvm::enumerate(Blocks)) {
    // Reading a container makes more objects.
    const Arena::Object O = Watcher.Memory.recent()[Index];
    // Of a long sequence, the state and the latest arguments have to do.
    if (!O.IsLive ||
        (Position >= MaxBlocks && Position + MaxBlocks < Blocks.size()))
      continue;
    const TypeIndex Element = BlockTypes.at(O.Block);
    State.Blocks[O.Block] =
        readElements(O.Begin, Element, O.Size / strideOf(Api[Element]), 1);
  }
  for (auto [Index, G] : llvm::enumerate(Api.Globals))
    if (G.Is != Global::Kind::Queue && Globals[Index])
      State.Globals[Index] = read(Globals[Index], G.Type, 0);
  return State;
}

void Observer::beforeStep() { Before = readState(); }

/// Calls \p Narrow for those parts of \p V, an Aggregate or Block of the type
/// \p Of, that \p Other has too.
template <typename Narrower>
static void zipParts(Value &V, const Value &Other, const Type &Of,
                     const Interface &Api, Narrower Narrow) {
  for (auto [Position, Part] : llvm::enumerate(V.Parts))
    if (Position < Other.Parts.size())
      Narrow(Part, Other.Parts[Position],
             Api[Of.Is == Type::Kind::Struct ? Of.Fields[Position].Type
                                             : Of.Element],
             Api);
}

static void keepChanges(Value &After, const Value &Was, const Type &Of,
                        const Interface &Api) {
  if (After == Was) {
    After = {Kind::Unknown};
    return;
  }
  if (After.Is != Kind::Aggregate || Of.Is == Type::Kind::Container)
    return;
  zipParts(After, Was, Of, Api, keepChanges);
  while (!After.Parts.empty() && After.Parts.back().Is == Kind::Unknown)
    After.Parts.pop_back();
  if (After.Bytes.empty())
    return;
  const Type &Element = Api[Of.Element];
  size_t End = After.Bytes.size();
  while (After.Bytes[End - 1] == Was.Bytes[End - 1])
    --End;
  // Text keeps its terminator.
  End += Element.IsText && After.Bytes[End - 1] && End < After.Bytes.size() &&
         !After.Bytes[End];
  After.Bytes.resize(llvm::alignTo(End, strideOf(Element)));
}

static void keepEqual(Value &V, const Value &Other, const Type &Of,
                      const Interface &Api) {
  if (V == Other)
    return;
  const bool IsPointer = V.Is == Kind::Block || V.Is == Kind::NonNull;
  if (V.Is != Other.Is || (V.Is != Kind::Aggregate && !IsPointer) ||
      V.Bits != Other.Bits) {
    V = {IsPointer && (Other.Is == Kind::Block || Other.Is == Kind::NonNull)
             ? Kind::NonNull
             : Kind::Unknown};
  } else if (V.Bytes == Other.Bytes) {
    V.Parts.resize(std::min(V.Parts.size(), Other.Parts.size()));
    zipParts(V, Other, Of, Api, keepEqual);
  } else if (IsPointer) {
    V = {Kind::NonNull};
  } else {
    const size_t Same = std::mismatch(V.Bytes.begin(), V.Bytes.end(),
                                      Other.Bytes.begin(), Other.Bytes.end())
                            .first -
                        V.Bytes.begin();
    V.Bytes.resize(llvm::alignDown(Same, strideOf(Api[Of.Element])));
  }
}

/// Narrows each block and global of \p State by that of \p Other.
template <typename Narrower>
static void narrowState(StepOutcome &State, const StepOutcome &Other,
                        const std::map<BlockId, TypeIndex> &BlockTypes,
                        const Interface &Api, Narrower Narrow) {
  auto NarrowAll = [&](auto &Values, const auto &Others, auto TypeOf) {
    for (auto Each = Values.begin(); Each != Values.end();) {
      auto Counterpart = Others.find(Each->first);
      if (Counterpart != Others.end())
        Narrow(Each->second, Counterpart->second, TypeOf(Each->first), Api);
      if (Counterpart == Others.end() || Each->second.Is == Kind::Unknown)
        Each = Values.erase(Each);
      else
        ++Each;
    }
  };
  NarrowAll(State.Blocks, Other.Blocks, [&](BlockId Id) {
    return Type{.Is = Type::Kind::Array, .Element = BlockTypes.at(Id)};
  });
  NarrowAll(State.Globals, Other.Globals, [&](GlobalIndex G) -> const Type & {
    return Api[Api.Globals[G].Type];
  });
}

StepOutcome Observer::afterStep(ArrayRef<uintptr_t> Results) {
  EarlierResults = Results.drop_back();
  StepOutcome After = readState();
  narrowState(After, Before, BlockTypes, Api, keepChanges);
  After.Result = read(
      Results.back(),
      Api.Callables[T.Steps[EarlierResults.size()].Callee].Result, MaxDepth);
  EarlierResults = Results;
  return After;
}

void keepCommon(Outcome &Kept, const Outcome &Other, const Interface &Api,
                const Test &T) {
  const std::map<BlockId, TypeIndex> BlockTypes = blockTypes(Api, T);
  for (auto [Call, Step, Again] : llvm::zip(T.Steps, Kept.Steps, Other.Steps)) {
    keepEqual(Step.Result, Again.Result, Api[Api.Callables[Call.Callee].Result],
              Api);
    narrowState(Step, Again, BlockTypes, Api, keepEqual);
  }
}

} // namespace gbt
