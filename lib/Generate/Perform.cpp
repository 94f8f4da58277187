// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Perform.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

using Address = Stage::Address;
constexpr uint64_t Word = sizeof(void *);

namespace {

class Performer {
public:
  Performer(const Interface &Api, const Test &T, Stage &On)
      : Api(Api), T(T), On(On) {}

  bool run();
  std::optional<Address> runPart(TypeIndex State, Address At,
                                 const Value &Sought);

private:
  struct Placed {
    Address At = 0;
    TypeIndex Type = 0;
  };

  void makeCalls();
  void setGlobal(GlobalIndex Index, const Value &V);
  void performStep(size_t Index);
  void put(Address To, TypeIndex Of, const Value &V);
  void putFields(Address To, const Type &Of, const Value &V);
  void putElements(Address To, TypeIndex Element, const Value &V);
  void putContainer(Address To, const Type &Of, const Value &V);
  void putResult(Address To, TypeIndex Of, const Placed &Result);
  Address target(const Type &Pointer, const Value &V);
  Address makeBlock(TypeIndex Element, const Value &V);
  void call(ThunkIndex Thunk, ArrayRef<Address> Arguments, Address Result);
  void destroyLater(Address At, TypeIndex Of);

  const Interface &Api;
  const Test &T;
  Stage &On;
  bool IsRunning = true;
  llvm::SmallDenseMap<BlockId, Placed, 16> Blocks;
  SmallVector<Placed, 8> Results, Objects;
  Placed Earlier;
};

} // namespace

void Performer::call(ThunkIndex Thunk, ArrayRef<Address> Arguments,
                     Address Result) {
  if (!IsRunning)
    return;
  Address List = On.allocate(Word * (Arguments.size() + 1), Word, 0);
  for (auto [Position, Argument] : llvm::enumerate(Arguments))
    On.pointer(List + Word * Position, Argument);
  IsRunning = On.call(Thunk, List, Result);
}

void Performer::destroyLater(Address At, TypeIndex Of) {
  if (Api[Of].Destroy != NoIndex)
    Objects.push_back({At, Of});
}

void Performer::putElements(Address To, TypeIndex Element, const Value &V) {
  const Type &Of = Api[Element];
  if (isPacked(Of))
    return On.packed(To, Of, V);
  for (auto [Position, Part] : llvm::enumerate(V.Parts))
    put(To + Position * strideOf(Of), Element, Part);
}

Address Performer::makeBlock(TypeIndex Element, const Value &V) {
  const Type &Of = Api[Element];
  if (Of.Is == Type::Kind::Stream)
    return On.stream(V);
  const size_t Count = countOf(V, Of);
  Address At = On.allocate(Count * strideOf(Of), Of.Alignment, V.Id);
  if (V.Id)
    Blocks[V.Id] = {At, Element};
  putElements(At, Element, V);
  for (size_t Position = 0; Position < Count && !isPacked(Of); ++Position)
    destroyLater(At + Position * Of.Size, Element);
  return At;
}

Address Performer::target(const Type &Pointer, const Value &V) {
  auto Within = [&](TypeIndex Whole) {
    return Api.offsetOf(Pointer.Element, Whole).value_or(0);
  };
  switch (V.Is) {
  case Value::Kind::Block:
    return makeBlock(Pointer.Element, V);
  case Value::Kind::Alias: {
    const Placed Block = Blocks.lookup(V.Id);
    return Block.At + V.Bits * strideOf(Api[Block.Type]);
  }
  case Value::Kind::Result: {
    const auto [At, Of] = V.Id == NoIndex ? Earlier : Results[V.Id];
    return Api[Of].isIndirect() ? On.follow(At, Within(Api[Of].Element))
                                : At + Within(Of);
  }
  case Value::Kind::Output:
    return On.follow(Blocks.lookup(V.Id).At, 0);
  case Value::Kind::Function:
    return On.function(V.Id);
  default:
    return 0;
  }
}

void Performer::putFields(Address To, const Type &Of, const Value &V) {
  static const Value Zero;
  ArrayRef<Member> Fields = Of.Fields;
  if (Of.Is == Type::Kind::Union)
    Fields = Fields.slice(V.Id, V.Parts.size());
  for (auto [Position, Field] : llvm::enumerate(Fields)) {
    const Value &Part = Position < V.Parts.size() ? V.Parts[Position] : Zero;
    const Address At = To + Field.BitOffset / 8;
    if (!Field.BitWidth)
      put(At, Field.Type, Part);
    else if (Part.Is == Value::Kind::Scalar)
      On.scalar(At, Api[Field.Type], Part, Field.BitOffset % 8, Field.BitWidth);
  }
}

void Performer::putContainer(Address To, const Type &Of, const Value &V) {
  const Type &Element = Api[Of.Element];
  const size_t Count = countOf(V, Element);
  // A view goes on pointing to these.
  Address Elements = On.allocate(std::max<size_t>(Count, 1) * strideOf(Element),
                                 Element.Alignment, 0);
  putElements(Elements, Of.Element, V);
  for (size_t Position = 0; Position < Count && !isPacked(Element); ++Position)
    destroyLater(Elements + Position * Element.Size, Of.Element);
  Address Cells = On.allocate(2 * Word, Word, 0);
  On.pointer(Cells, Elements);
  On.size(Cells + Word, Count);
  call(Of.Make, {Cells, Cells + Word}, To);
}

void Performer::putResult(Address To, TypeIndex Of, const Placed &Result) {
  const Type &Has = Api[Result.Type];
  Address From = Result.At;
  if (Has.isIndirect()) {
    From = On.follow(From, Api.offsetOf(Of, Has.Element).value_or(0));
    IsRunning = On.require(From);
  } else {
    From += Api.offsetOf(Of, Result.Type).value_or(0);
  }
  if (Api[Of].Copy != NoIndex)
    call(Api[Of].Copy, From, To);
  else if (IsRunning)
    On.copy(To, From, Api[Of].Size);
}

/// \p To is zeroed.
void Performer::put(Address To, TypeIndex Index, const Value &V) {
  const Type &Of = Api[Index];
  if (!IsRunning)
    return;
  if (Of.isIndirect()) {
    Address Target = target(Of, V);
    if (IsRunning && Of.Is == Type::Kind::Reference)
      IsRunning = On.require(Target);
    return On.pointer(To, Target);
  }
  if (V.Is == Value::Kind::Result)
    return putResult(To, Index, Results[V.Id]);
  if (V.Is == Value::Kind::Scalar)
    return On.scalar(To, Of, V, 0, 0);
  if (Of.Is == Type::Kind::Container)
    return putContainer(To, Of, V);
  if (Of.Is == Type::Kind::Struct || Of.Is == Type::Kind::Union)
    return putFields(To, Of, V);
  if (Of.Is != Type::Kind::Array)
    return;
  putElements(To, Of.Element, V);
  // What has a destructor is not made of zero bytes.
  if (const Type &Element = Api[Of.Element]; Element.Destroy != NoIndex)
    for (size_t Position = V.Parts.size(); Position < Of.Count; ++Position)
      put(To + Position * Element.Size, Of.Element, {});
}

void Performer::setGlobal(GlobalIndex Index, const Value &V) {
  const Global &G = Api.Globals[Index];
  const Address At = On.global(Index);
  if (G.Is != Global::Kind::Queue) {
    if (Api[G.Type].Destroy != NoIndex)
      call(Api[G.Type].Destroy, At, 0);
    On.clear(At, Api[G.Type].Size);
    put(At, G.Type, V);
  } else if (V.Is == Value::Kind::Block) {
    On.pointer(At, makeBlock(G.Type, V));
    On.size(At + Word, countOf(V, Api[G.Type]));
  }
}

void Performer::performStep(size_t Index) {
  const Callable &Callee = Api.Callables[T.Steps[Index].Callee];
  SmallVector<Address, 8> Arguments;
  for (auto [Parameter, V] :
       llvm::zip_equal(Callee.Parameters, T.Steps[Index].Arguments)) {
    const Type &Of = Api[Parameter.Type];
    Arguments.push_back(On.allocate(Of.Size, Of.Alignment, 0));
    put(Arguments.back(), Parameter.Type, V);
  }
  if (!IsRunning)
    return;
  const Type &Returned = Api[Callee.Result];
  const Address Result = On.reserve(Returned.Size, Returned.Alignment);
  Results.push_back({Result, Callee.Result});
  On.beforeStep(Index);
  call(Callee.Thunk, Arguments, Result);
  if (!IsRunning)
    return;
  On.afterStep(Index, Result);
  destroyLater(Result, Callee.Result);
}

void Performer::makeCalls() {
  for (const auto &[Index, V] : T.Globals)
    setGlobal(Index, V);
  for (size_t Index = 0; Index < T.Steps.size() && IsRunning; ++Index)
    performStep(Index);
}

std::optional<Address> Performer::runPart(TypeIndex State, Address At,
                                          const Value &Sought) {
  Earlier = {At, State};
  makeCalls();
  if (!IsRunning)
    return std::nullopt;
  return target({.Element = State}, Sought);
}

bool Performer::run() {
  makeCalls();
  if (!IsRunning && !On.resume())
    return false;
  IsRunning = true;
  for (const Placed &Object : llvm::reverse(Objects))
    call(Api[Object.Type].Destroy, Object.At, 0);
  return IsRunning;
}

bool perform(const Interface &Api, const Test &T, Stage &On) {
  return Performer(Api, T, On).run();
}

std::optional<Address> performPart(const Interface &Api, const Test &T,
                                   Stage &On, TypeIndex State, Address Earlier,
                                   const Value &Sought) {
  return Performer(Api, T, On).runPart(State, Earlier, Sought);
}

} // namespace gbt
