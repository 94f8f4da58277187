// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Inputs.h"
#include "../Perform.h"
#include "llvm/IR/Module.h"

namespace gbt {

using Kind = Value::Kind;
using Bits = sym::Term;

/// How many elements of a block are variables, and how many numbers a test
/// gains by spelling out its zeros.
constexpr size_t MostElements = 1024, MostZeros = 2048;

/// Spells out one level of the zeros in \p S. Returns whether there were any.
static bool spellOut(const Interface &Api, const Slot &S, size_t &Room) {
  Value &V = *S.V;
  const Type &T = *S.Of;
  if (!Room || (V.Is != Kind::Zero && V.Is != Kind::Aggregate))
    return false;
  if (T.isScalar()) {
    V = {Kind::Scalar};
    --Room;
    return true;
  }
  const bool IsArray = T.Is == Type::Kind::Array;
  const size_t Has = IsArray ? countOf(V, Api[T.Element]) : V.Parts.size();
  size_t Wanted =
      IsArray ? std::min(T.Count, std::max<uint64_t>(Room / 8, 1)) : 0;
  if (T.Is == Type::Kind::Struct)
    Wanted = T.Fields.size();
  else if (T.Is == Type::Kind::Union)
    Wanted = !T.Fields.empty();
  if (Has >= Wanted)
    return false;
  V.Is = Kind::Aggregate;
  if (IsArray)
    resize(V, Api[T.Element], Wanted);
  else
    V.Parts.resize(Wanted);
  Room -= std::min(Room, IsArray ? Wanted - Has : 0);
  return true;
}

static bool isZero(const Value &V) {
  return V.Is == Kind::Zero ||
         ((V.Is == Kind::Scalar || V.Is == Kind::Aggregate) && !V.Bits &&
          llvm::all_of(V.Parts, isZero) &&
          V.Bytes.find_first_not_of('\0') == std::string::npos);
}

/// Takes back what was spelled out in \p V and has stayed zero.
static void abbreviate(Value &V, const Value &Seed) {
  if (Seed.Is == Kind::Zero && isZero(V)) {
    V = {};
    return;
  }
  while (V.Parts.size() > std::max<size_t>(Seed.Parts.size(), 1) &&
         isZero(V.Parts.back()))
    V.Parts.pop_back();
  for (auto [Index, Part] : llvm::enumerate(V.Parts))
    abbreviate(Part, Index < Seed.Parts.size() ? Seed.Parts[Index] : Value());
}

Bits Inputs::variable(const Type &T, unsigned Width, uint64_t Usual) {
  using sym::Taste;
  if (IsFixed)
    return {Width, Usual};
  const unsigned Free = T.Is == Type::Kind::Bool ? 1
                        : T.ValueBits            ? std::min(T.ValueBits, Width)
                                                 : Width;
  const Taste As = T.Is == Type::Kind::Float && Width >= 32 ? Taste::Float
                   : T.IsText                               ? Taste::Text
                                                            : Taste::Number;
  const bool IsSigned =
      T.IsSigned && T.Is == Type::Kind::Enum &&
      llvm::any_of(T.Enumerators, [&](const Enumerator &E) {
        return signedValue(E.Bits, T, std::min<uint64_t>(T.Size, 8) * 8) < 0;
      });
  return Pool.resize(Pool.variable(Free, Usual, As), Width, IsSigned);
}

void Inputs::grow(const Slot &Pointer, size_t By) {
  const Type &Element = S.Api[Pointer.Element];
  if (!isPacked(Element) || Pointer.IsQueue ||
      Pointer.Of->Is != Type::Kind::Pointer ||
      !(Pointer.Length ||
        (Element.Is == Type::Kind::Integer && Element.Size == 1)))
    return;
  const size_t Count = Grown[Pointer.V] = countOf(*Pointer.V, Element);
  resize(*Pointer.V, Element, Count + By);
}

void Inputs::addElements(const Slot &Holder) {
  const Value &V = *Holder.V;
  const Type &Element = S.Api[Holder.Element];
  if (Element.Is == Type::Kind::Stream)
    return;
  size_t Count = countOf(V, Element);
  if (Element.IsText && !Holder.IsQueue &&
      Holder.Of->Is != Type::Kind::Container && V.Bytes.back() == 0)
    --Count;
  auto &Own = Terms[&V];
  for (size_t Index = 0; Index < std::min(Count, MostElements); ++Index)
    Own.push_back(
        variable(Element, 8 * strideOf(Element), elementOf(V, Element, Index)));
}

void Inputs::limitLength(const Slot &Pointer) {
  const auto Known = Terms.find(Pointer.Length);
  if (Known == Terms.end() || Pointer.V->Is != Kind::Block)
    return;
  const Bits Length = Known->second.front();
  const bool IsSigned = S.Api[Pointer.LengthDeclared->Type].IsSigned;
  const Bits Count = Bits::word(countOf(*Pointer.V, S.Api[Pointer.Element])),
             Wide = Pool.resize(Length, 64, IsSigned);
  HaveProperLengths &= IsSigned ? sle(Wide, Count) : ule(Wide, Count);
}

Inputs::Inputs(const Subject &S, const Catalog &Menu, Test From, size_t Growth,
               sym::TermPool &Pool, bool IsFixed)
    : S(S), IsFixed(IsFixed), Seed(std::move(From)), Unset(S, Menu, Seed),
      Pool(Pool), Shape(Seed), FailingAllocation(32, Seed.FailingAllocation) {
  if (Menu.CanFailAllocations && !IsFixed)
    FailingAllocation =
        Pool.resize(Pool.variable(Seed.FailingAllocation < 256 ? 8 : 32,
                                  Seed.FailingAllocation),
                    32);
  // No test sets the state of a sequence.
  const Value *State =
      Menu.Sequences ? Menu.Sequences->stateIn(Shape) : nullptr;
  size_t Room = MostZeros;
  for (bool Changed = true; std::exchange(Changed, false);)
    // Parts come first, since they move when their whole grows.
    for (const std::vector<Slot> Slots = slotsOf(S.Api, Shape);
         const Slot &Each : llvm::reverse(Slots))
      Changed |= Each.V != State && spellOut(S.Api, Each, Room);

  const std::vector<Slot> Slots = slotsOf(S.Api, Shape);
  for (const Slot &Each : Slots)
    if (Each.V->Is == Kind::Block)
      grow(Each, Growth);
  for (const Slot &Each : Slots)
    if (Each.V->Is == Kind::Scalar)
      Terms[Each.V] = {
          variable(*Each.Of, std::min(Each.width(), 64U), Each.V->Bits)};
    else if (!Each.V->Bytes.empty())
      addElements(Each);
  for (const Slot &Each : Slots)
    if (Each.Length)
      limitLength(Each);
}

Test Inputs::instantiate(sym::Assignment &Values) {
  Test Made = Shape;
  Made.FailingAllocation = Values.evaluate(FailingAllocation).value();
  for (auto [From, To] :
       llvm::zip_equal(slotsOf(S.Api, Shape), slotsOf(S.Api, Made))) {
    const auto Known = Terms.find(From.V);
    if (Known == Terms.end())
      continue;
    for (auto [Index, Input] : llvm::enumerate(Known->second))
      if (const uint64_t Is = Values.evaluate(Input).value();
          To.V->Is == Kind::Scalar)
        To.V->Bits = Is;
      else
        setElement(*To.V, S.Api[To.Element], Index, Is);
    // Repairing the test brings back the zeros that it needs.
    if (const size_t Had = Grown.lookup(From.V)) {
      const Type &Element = S.Api[To.Element];
      const size_t Used = StringRef(To.V->Bytes).rtrim('\0').size();
      resize(*To.V, Element,
             std::max<size_t>(Had, llvm::divideCeil(Used, strideOf(Element))));
    }
  }
  for (auto &[Index, V] : Made.Globals)
    abbreviate(V, Seed.Globals.at(Index));
  for (auto [Call, Before] : llvm::zip_equal(Made.Steps, Seed.Steps))
    for (auto [V, Was] : llvm::zip_equal(Call.Arguments, Before.Arguments))
      abbreviate(V, Was);
  Unset.drop(Made);
  return Made;
}

/// An address is that of the machine, unless it depends on the inputs: then it
/// is a number past HandleBase, with an offset in its low half.
class Inputs::Performance final : public Stage {
public:
  Performance(Inputs &Given, sym::Machine &On, bool Observes)
      : Given(Given), S(Given.S), Pool(Given.Pool), On(On), Observes(Observes) {
  }

  Address allocate(uint64_t Size, uint64_t, BlockId Block) override {
    const Address At = On.allocate(Size).value();
    if (Block)
      Blocks[Block] = At;
    return At;
  }
  Address reserve(uint64_t Size, uint64_t) override {
    return On.allocate(Size, /*IsSet=*/false).value();
  }
  Address stream(const Value &) override { return On.allocate(256).value(); }
  Address global(GlobalIndex Index) override {
    const Global &G = S.Api.Globals[Index];
    return G.Is == Global::Kind::Register ? G.Address : addressOf(G.Symbol);
  }
  Address function(CallableIndex C) override {
    return addressOf(S.Api.Callables[C].Symbol);
  }

  void scalar(Address To, const Type &T, const Value &V, unsigned Shift,
              unsigned Width) override {
    Bits Stored = Given.Terms.find(&V)->second.front();
    if (Width) {
      const unsigned Size = llvm::divideCeil(Shift + Width, 8);
      Stored = Pool.resize(Stored, 8 * Size);
      Stored = apply(sym::Op::Shl, Stored, Stored.like(Shift));
      Stored |= On.load(termOf(To), Size);
    } else if (T.Size > 8 && T.Is == Type::Kind::Float) {
      constexpr bool IsExtended =
          std::numeric_limits<long double>::digits == 64;
      Stored = Pool.convert(sym::Op::FConvert, Stored, IsExtended ? 80 : 128);
    } else {
      Stored = Pool.resize(Stored, 8 * T.Size, T.IsSigned);
    }
    put(To, Stored);
  }

  void packed(Address To, const Type &Element, const Value &V) override {
    const auto Known = Given.Terms.find(&V);
    const size_t NumVariables =
        Known == Given.Terms.end() ? 0 : Known->second.size();
    const uint64_t Stride = strideOf(Element);
    for (size_t Index = 0; Index < countOf(V, Element); ++Index)
      if (Index < NumVariables)
        put(To + Index * Stride, Known->second[Index]);
      else if (const uint64_t Is = elementOf(V, Element, Index))
        On.store(termOf(To + Index * Stride), Bits(8 * Stride, Is));
  }

  void pointer(Address To, Address Target) override {
    On.store(termOf(To), termOf(Target));
  }
  void size(Address To, uint64_t Size) override {
    On.store(termOf(To), Bits::word(Size));
  }
  void clear(Address To, uint64_t Size) override { On.clear(termOf(To), Size); }
  void copy(Address To, Address From, uint64_t Size) override {
    On.copy(termOf(To), termOf(From), Size);
  }

  Address follow(Address From, uint64_t Offset) override {
    const Bits Target = On.load(termOf(From), sizeof(void *)),
               Moved = ite(eq(Target, 0), Target, Target + Offset);
    if (Moved.isConstant() && Moved.value() < HandleBase)
      return Moved.value();
    Handles.push_back(Moved);
    return HandleBase + (uint64_t(Handles.size() - 1) << 32);
  }

  bool require(Address Pointer) override {
    On.assume(~eq(termOf(Pointer), 0));
    return !On.isRunning().isFalse();
  }

  bool call(ThunkIndex Thunk, Address Arguments, Address Result) override {
    On.call(*S.Code->getFunction(S.Api.Thunks[Thunk]),
            {termOf(Arguments), termOf(Result)});
    return !On.isRunning().isFalse();
  }

  void beforeStep(size_t Step) override {
    if (Given.Watch)
      Given.Watch(Step, 0, Blocks);
  }
  void afterStep(size_t Step, Address Result) override {
    if (Given.Watch)
      Given.Watch(Step, Result, Blocks);
    if (!Observes || Step + 1 != Given.Shape.Steps.size())
      return;
    observe(Result,
            S.Api[S.Api.Callables[Given.Shape.Steps[Step].Callee].Result]);
    for (auto [At, Size] : Places)
      Observed.push_back(On.isAlive(termOf(At)).isTrue()
                             ? On.load(termOf(At), Size)
                             : Pool.zero(8 * Size));
  }

  std::vector<Bits> Observed;

private:
  static constexpr Address HandleBase = Address(1) << 62;

  Bits termOf(Address At) const {
    return At < HandleBase ? Bits::word(At)
                           : Handles[(At - HandleBase) >> 32] + uint32_t(At);
  }

  Address addressOf(StringRef Symbol) {
    const llvm::GlobalValue *Named = S.Code->getNamedValue(Symbol);
    return Named ? On.addressOf(*Named).value() : 0;
  }

  void put(Address To, Bits Input) {
    On.store(termOf(To), Input);
    if (Observes)
      Places.emplace_back(To, Input.width() / 8);
  }

  void observe(Address At, const Type &T) {
    if (T.isScalar())
      Observed.push_back(On.load(termOf(At), T.Size));
    else if (T.isIndirect())
      Observed.push_back(eq(On.load(termOf(At), T.Size), 0));
    for (const Member &Field : T.Fields)
      if (T.Is == Type::Kind::Struct && !Field.BitWidth)
        observe(At + Field.BitOffset / 8, S.Api[Field.Type]);
  }

  Inputs &Given;
  const Subject &S;
  sym::TermPool &Pool;
  sym::Machine &On;
  const bool Observes;
  std::vector<Bits> Handles;
  std::map<BlockId, Address> Blocks;
  /// The address and size of each input.
  std::vector<std::pair<Address, unsigned>> Places;
};

std::vector<Bits> Inputs::perform(sym::Machine &On, CallableIndex Last,
                                  bool Observes) {
  for (const Global &G : S.Api.Globals)
    if (G.Is == Global::Kind::Register)
      On.map(G.Address, S.Api[G.Type].Size);
  On.construct();
  Performance Own(*this, On, Observes);
  const CallableIndex Before = std::exchange(Shape.Steps.back().Callee, Last);
  gbt::perform(S.Api, Shape, Own);
  Shape.Steps.back().Callee = Before;
  return std::move(Own.Observed);
}

} // namespace gbt
