// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Slots.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <cstring>

namespace gbt {

using Kind = Value::Kind;

unsigned Slot::width() const {
  if (Declared && Declared->BitWidth)
    return Declared->BitWidth;
  return std::min<uint64_t>(Of->Size, 8) * 8;
}

int64_t signedValue(uint64_t Bits, const Type &T, unsigned Width) {
  return T.IsSigned ? llvm::SignExtend64(Bits, Width) : int64_t(Bits);
}

uint64_t elementOf(const Value &V, const Type &Element, size_t Index) {
  uint64_t Bits = 0;
  std::memcpy(&Bits, &V.Bytes[Index * strideOf(Element)], strideOf(Element));
  return Bits;
}

void setElement(Value &V, const Type &Element, size_t Index, uint64_t Bits) {
  std::memcpy(&V.Bytes[Index * strideOf(Element)], &Bits, strideOf(Element));
}

void resize(Value &V, const Type &Element, size_t Count) {
  if (isPacked(Element))
    V.Bytes.resize(Count * strideOf(Element));
  else
    V.Parts.resize(Count);
}

Slot slotOfGlobal(const Interface &Api, GlobalIndex Index, Value &V) {
  static const Type Queue = {.Is = Type::Kind::Pointer, .IsElementConst = true};
  const Global &G = Api.Globals[Index];
  if (G.Is == Global::Kind::Queue)
    return {.V = &V, .Of = &Queue, .Element = G.Type, .IsQueue = true};
  return {&V, &Api[G.Type], Api[G.Type].Element};
}

namespace {

/// Visits the slots in order. The visitor may change a value before its parts
/// are visited.
template <typename Visitor> struct Walk {
  const Interface &Api;
  Visitor Visit;

  void members(ArrayRef<Member> Members, llvm::MutableArrayRef<Value> Values,
               uint32_t Step, uint32_t Depth) {
    for (auto [Declared, V] : llvm::zip(Members, Values)) {
      const Type &Of = Api[Declared.Type];
      Slot S{&V, &Of, Of.Element, Step, Depth, &Declared};
      if (Declared.Length < Values.size() && Values.size() > 1) {
        S.Length = &Values[Declared.Length];
        S.LengthDeclared = &Members[Declared.Length];
      }
      slot(S);
    }
  }

  void slot(const Slot &S) {
    Visit(S);
    Value &V = *S.V;
    if (V.Parts.empty())
      return;
    if (S.Of->Is == Type::Kind::Struct || S.Of->Is == Type::Kind::Union)
      return members(ArrayRef(S.Of->Fields)
                         .drop_front(S.Of->Is == Type::Kind::Union ? V.Id : 0),
                     V.Parts, S.Step, S.Depth);
    const Type &Element = Api[S.Element];
    for (Value &Part : V.Parts)
      slot({&Part, &Element, Element.Element, S.Step,
            S.Depth + (V.Is == Kind::Block)});
  }

  void test(Test &T) {
    for (auto &[Index, V] : T.Globals)
      slot(slotOfGlobal(Api, Index, V));
    for (auto [Index, Call] : llvm::enumerate(T.Steps))
      members(Api.Callables[Call.Callee].Parameters, Call.Arguments, Index, 0);
  }
};

template <typename Visitor>
void forEachSlot(const Interface &Api, Test &T, Visitor Visit) {
  Walk<Visitor>{Api, Visit}.test(T);
}

class Repairer {
public:
  Repairer(const Interface &Api, const Test &T) : Api(Api), T(T) {}

  void operator()(const Slot &S);
  bool hasSucceeded() const { return IsSound; }

private:
  struct Known {
    /// What the block was called.
    BlockId Was = 0;
    TypeIndex Element = 0;
    uint64_t Count = 0;
    uint32_t Step = 0;
    bool CanBeShared = false;
  };

  bool fits(const Slot &S);
  bool fitsPointer(const Slot &S);
  void fitBlock(const Slot &S);
  void fitElements(const Slot &S, uint64_t Most);

  const Interface &Api;
  const Test &T;
  bool IsSound = true;
  /// The block with the Id 1 is the first.
  SmallVector<Known, 16> Blocks;
};

} // namespace

std::vector<Slot> slotsOf(const Interface &Api, Test &T) {
  std::vector<Slot> Slots;
  Slots.reserve(32);
  forEachSlot(Api, T, [&](const Slot &S) { Slots.push_back(S); });
  return Slots;
}

/// Whether a pointer or reference of the type \p Has can stand for \p Wanted.
static bool converts(const Interface &Api, const Type &Has,
                     const Type &Wanted) {
  return (Wanted.IsElementConst || !Has.IsElementConst) &&
         (Api.offsetOf(Wanted.Element, Has.Element) ||
          (Api[Wanted.Element].Is == Type::Kind::Void &&
           Has.Is == Type::Kind::Pointer &&
           Api[Has.Element].Is != Type::Kind::Function));
}

bool yields(const Interface &Api, const Callable &Callee, const Type &Wanted) {
  const Type &Has = Api[Callee.Result];
  if (Callee.FallsOffEnd)
    return false;
  if (!Wanted.isIndirect()) {
    if (Wanted.Is == Type::Kind::Class)
      return (Wanted.Copy != NoIndex || Wanted.Destroy == NoIndex) &&
             Api.isSame(Wanted.Canonical,
                        Has.isIndirect() ? Has.Element : Callee.Result);
    return Wanted.Is != Type::Kind::Array && Wanted.Destroy == NoIndex &&
           Wanted.Is != Type::Kind::Container &&
           Api.isSame(Wanted.Canonical, Callee.Result);
  }
  if (!Has.isIndirect())
    return !Has.isScalar() && Has.Is != Type::Kind::Void &&
           Api.offsetOf(Wanted.Element, Callee.Result);
  return converts(Api, Has, Wanted);
}

static uint64_t fitScalar(uint64_t Bits, const Type &Of, unsigned Width) {
  if (Of.Is == Type::Kind::Bool)
    return Bits & 1;
  if (Of.ValueBits && Of.ValueBits < Width)
    Bits = signedValue(Bits & maskOf(Of.ValueBits), Of, Of.ValueBits);
  if (Of.Is == Type::Kind::Float && Width >= 32) {
    // A test can write no NaN but the usual one.
    if (Width == 32 && std::isnan(llvm::bit_cast<float>(uint32_t(Bits))))
      return llvm::bit_cast<uint32_t>(std::nanf(""));
    if (Width == 64 && std::isnan(llvm::bit_cast<double>(Bits)))
      return llvm::bit_cast<uint64_t>(std::nan(""));
  }
  return Bits & maskOf(Width);
}

void Repairer::fitElements(const Slot &S, uint64_t Most) {
  Value &V = *S.V;
  const Type &Element = Api[S.Element];
  if (isPacked(Element))
    V.Parts.clear();
  else
    V.Bytes.clear();
  const size_t Count = std::min<uint64_t>(countOf(V, Element), Most);
  resize(V, Element, Count);
  if (isPacked(Element) && Element.isScalar() &&
      Element.Is != Type::Kind::Integer)
    for (size_t Index = 0; Index < Count; ++Index)
      setElement(
          V, Element, Index,
          fitScalar(elementOf(V, Element, Index), Element, Element.Size * 8));
}

static bool isSurelyLength(const Member &M) {
  const std::string Name = StringRef(M.Name).lower();
  return Name == "n" ||
         llvm::any_of(
             ArrayRef<StringRef>{"len", "size", "count"},
             [&](StringRef Part) { return StringRef(Name).contains(Part); });
}

void Repairer::fitBlock(const Slot &S) {
  Value &V = *S.V;
  const Type &Element = Api[S.Element];
  const uint64_t Most = S.Of->Is == Type::Kind::Reference ? 1
                        : isPacked(Element)               ? MaxCount
                                                          : MaxCount / 64;
  fitElements(S, Most);
  if (Element.Is != Type::Kind::Stream) {
    uint64_t Least = std::clamp<uint64_t>(S.Of->Count, 1, Most);
    if (S.Length && S.Length->Is == Kind::Scalar && S.Length->Bits <= Most)
      Least = std::max(Least, S.Length->Bits);
    if (countOf(V, Element) < Least)
      resize(V, Element, Least);
    // Bytes that come without a length are likely to be a string.
    if (Element.Size == 1 && Element.Is == Type::Kind::Integer && !S.IsQueue &&
        Most > 1 && V.Bytes.back() && !S.Of->Count &&
        !(S.Length && isSurelyLength(*S.LengthDeclared)))
      V.Bytes.push_back(0);
  }
  Blocks.push_back({V.Id, S.Element, countOf(V, Element), S.Step,
                    !S.IsQueue && Element.Is != Type::Kind::Stream});
  V.Id = Blocks.size();
}

bool Repairer::fitsPointer(const Slot &S) {
  Value &V = *S.V;
  const Type &Element = Api[S.Element];
  if (V.Is == Kind::Block) {
    if (Element.Is == Type::Kind::Function || Element.Is == Type::Kind::Class ||
        (Element.Before.empty() && Element.Is != Type::Kind::Struct))
      return false;
    fitBlock(S);
    return true;
  }
  if (S.IsQueue)
    return false;
  if (V.Is == Kind::Function)
    return V.Id < Api.Callables.size() &&
           Api.Callables[V.Id].Signature != NoIndex &&
           Api.isSame(Api.Callables[V.Id].Signature, S.Element);
  const Known *Block = llvm::find_if(
      Blocks, [&](const Known &Each) { return Each.Was == V.Id; });
  if (Block == Blocks.end() || !Block->CanBeShared)
    return false;
  V.Id = Block - Blocks.begin() + 1;
  if (V.Is == Kind::Output) {
    const Type &Held = Api[Block->Element];
    return Block->Step < S.Step && Held.Is == Type::Kind::Pointer &&
           converts(Api, Held, *S.Of) &&
           !Api.offsetOf(S.Element, Held.Element).value_or(0);
  }
  const bool MayBeEnd = S.Of->Is == Type::Kind::Pointer && Block->Count > 1;
  V.Bits = std::min(V.Bits, Block->Count - !MayBeEnd);
  return V.Is == Kind::Alias && Api.isSame(Block->Element, S.Element);
}

bool Repairer::fits(const Slot &S) {
  Value &V = *S.V;
  const Type &Of = *S.Of;
  if (V.Is != Kind::Aggregate && V.Is != Kind::Block) {
    V.Parts.clear();
    V.Bytes.clear();
  }
  if (V.Is == Kind::Result)
    return V.Id < S.Step && !S.IsQueue &&
           !(S.Declared && S.Declared->BitWidth) &&
           yields(Api, Api.Callables[T.Steps[V.Id].Callee], Of);
  if (Of.isIndirect())
    return V.Is != Kind::Zero && fitsPointer(S);
  if (Of.isScalar()) {
    V.Bits = fitScalar(V.Bits, Of, S.width());
    return V.Is == Kind::Scalar && V.Bits;
  }
  if (V.Is != Kind::Aggregate)
    return false;
  if (Of.Is == Type::Kind::Array || Of.Is == Type::Kind::Container) {
    fitElements(S,
                Of.Count || Of.Is == Type::Kind::Array ? Of.Count : MaxCount);
    return true;
  }
  V.Bytes.clear();
  V.Parts.resize(Of.Is == Type::Kind::Union ? 1 : Of.Fields.size());
  return Of.Is == Type::Kind::Struct ||
         (Of.Is == Type::Kind::Union && V.Id < Of.Fields.size());
}

/// Whether all zero is no value of the type \p Of.
static bool needsObject(const Interface &Api, const Type &Of) {
  if (Of.Is == Type::Kind::Array)
    return needsObject(Api, Api[Of.Element]);
  return Of.Is == Type::Kind::Reference || Of.Is == Type::Kind::Class ||
         (Of.Is == Type::Kind::Struct &&
          llvm::any_of(Of.Fields, [&](const Member &Field) {
            return needsObject(Api, Api[Field.Type]);
          }));
}

void Repairer::operator()(const Slot &S) {
  if (fits(S)) {
    if (S.Of->Is == Type::Kind::Array && S.V->Parts.size() < S.Of->Count)
      IsSound &= !needsObject(Api, *S.Of);
    return;
  }
  if (S.V->Is != Kind::Zero || S.V->Bits)
    *S.V = {};
  if (S.Of->Is == Type::Kind::Reference) {
    S.V->Is = Kind::Block;
    if (!fitsPointer(S)) {
      *S.V = {};
      IsSound = false;
    }
  } else {
    IsSound &= !needsObject(Api, *S.Of);
  }
}

bool repair(const Interface &Api, Test &T) {
  for (Step &Call : T.Steps)
    Call.Arguments.resize(Api.Callables[Call.Callee].Parameters.size());
  Repairer Mend(Api, T);
  forEachSlot(Api, T, std::ref(Mend));
  return Mend.hasSucceeded() && !T.Steps.empty() &&
         (T.Steps.size() - T.NumClosingSteps <= MaxSteps ||
          Api.Callables[T.Steps[MaxSteps].Callee].IsStep);
}

/// In quarters of a character.
static uint32_t costOfScalar(uint64_t Bits, const Type &Of, unsigned Width,
                             bool MayBeText) {
  if (!Bits)
    return 0;
  if (Of.Is == Type::Kind::Float) {
    const double Number = Width == 32 ? llvm::bit_cast<float>(uint32_t(Bits))
                                      : llvm::bit_cast<double>(Bits);
    int Exponent = 0;
    std::frexp(Number, &Exponent);
    const unsigned Precision = Width == 32 ? 23 : 52;
    return 8 + std::min(std::abs(Exponent), 40) + (Number < 0) + Precision -
           std::min<unsigned>(llvm::countr_zero(Bits), Precision);
  }
  if (MayBeText && Width == 8 && Of.Is != Type::Kind::Enum &&
      llvm::isPrint(char(Bits)))
    return llvm::isAlnum(char(Bits)) ? 6 : 7;
  if (llvm::any_of(Of.Enumerators,
                   [&](const Enumerator &E) { return E.Bits == Bits; }))
    return 4;
  const int64_t Number = signedValue(Bits, Of, Width);
  const bool IsNegative = Of.IsSigned && Number < 0;
  return (Of.IsText || Of.Is == Type::Kind::Enum ? 12 : 5) + 2 * IsNegative +
         llvm::bit_width(IsNegative ? 0 - uint64_t(Number) : Bits);
}

uint32_t costOf(const Interface &Api, Test &T) {
  uint32_t Cost = 160 * (T.Steps.size() - T.NumClosingSteps) +
                  120 * T.Globals.size() + (T.FailingAllocation ? 400 : 0);
  forEachSlot(Api, T, [&](const Slot &S) {
    const Value &V = *S.V;
    if (V.Is == Kind::Zero)
      return;
    if (V.Is == Kind::Scalar) {
      Cost += (S.Depth ? 16 : 0) +
              costOfScalar(V.Bits, *S.Of, S.width(), S.Of->IsText);
      return;
    }
    Cost += (V.Is == Kind::Aggregate ? 4
             : V.Is == Kind::Block   ? 30
                                     : 36) +
            (V.Is == Kind::Alias && V.Bits ? 10 : 0) +
            (S.Of->Is == Type::Kind::Struct ? 0 : 8 * V.Parts.size());
    if (V.Bytes.empty())
      return;
    const Type &Element = Api[S.Element];
    const size_t Count = countOf(V, Element),
                 Shown = std::min<size_t>(Count, 64);
    for (size_t Index = 0; Index < Shown; ++Index)
      Cost += 2 + costOfScalar(elementOf(V, Element, Index), Element,
                               strideOf(Element) * 8, /*MayBeText=*/true);
    const StringRef Rest =
        StringRef(V.Bytes).drop_front(Shown * strideOf(Element));
    Cost += (Count - Shown) / 8 + 8 * (Rest.size() - Rest.count('\0'));
  });
  return Cost;
}

void insertStep(const Interface &Api, Test &T, size_t At, Step New) {
  if (At < T.Steps.size())
    forEachSlot(Api, T, [&](const Slot &S) {
      S.V->Id += S.V->Is == Kind::Result && S.V->Id >= At;
    });
  T.Steps.insert(T.Steps.begin() + At, std::move(New));
}

void eraseStep(const Interface &Api, Test &T, size_t At) {
  // Its blocks move to where they are next used.
  std::map<BlockId, Value> Orphans;
  forEachSlot(Api, T, [&](const Slot &S) {
    Value &V = *S.V;
    if (V.Is == Kind::Block && S.Step == At && S.Declared && !S.Depth)
      Orphans[V.Id] = V;
    if (V.Is == Kind::Alias && S.Step > At && Orphans.contains(V.Id) &&
        Orphans[V.Id].Parts.empty() == isPacked(Api[S.Element]))
      V = std::move(Orphans.extract(V.Id).mapped());
    else if (V.Is == Kind::Result && V.Id >= At)
      V.Id = V.Id == At ? NoIndex : V.Id - 1;
  });
  T.Steps.erase(T.Steps.begin() + At);
}

} // namespace gbt
