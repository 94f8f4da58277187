// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Mender.h"
#include "Mutator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include <cmath>
#include <cstring>

namespace gbt {

using Kind = Value::Kind;

static bool holdsPacked(const Interface &Api, const Slot &S) {
  return S.Element != NoIndex && isPacked(Api[S.Element]) &&
         (S.V->Is == Kind::Block ||
          (!S.Of->isIndirect() && S.V->Is != Kind::Result));
}

const Slot &Mutator::pickSlot(ArrayRef<Slot> Slots, size_t NumSteps) {
  const Slot *Chosen = nullptr;
  uint64_t Total = 0;
  for (const Slot &S : Slots) {
    uint64_t Weight = S.Of->isScalar() ? 4 : 2;
    if (holdsPacked(Api, S) || (S.IsQueue && S.V->Is == Kind::Block))
      Weight = 6 + 4 * llvm::bit_width(S.V->Bytes.size());
    else if (S.Of->Is == Type::Kind::Struct && S.V->Is != Kind::Zero)
      Weight = 1;
    if (S.Step + 1 == NumSteps)
      Weight *= 2;
    if (Dice.below(Total += Weight) < Weight)
      Chosen = &S;
  }
  return *Chosen;
}

const ComparedPair *Mutator::pickComparison() {
  if (Seen->Numbers.empty())
    return nullptr;
  return &Seen->Numbers[Dice.below(Seen->NumOpen && Dice.percent(60)
                                       ? Seen->NumOpen
                                       : Seen->Numbers.size())];
}

uint64_t Mutator::changeScalar(uint64_t Bits, const Type &Of, unsigned Width,
                               Maker &Make) {
  const unsigned Choice = Dice.below(100);
  if (Of.Is == Type::Kind::Bool)
    return !Bits;
  if (Choice < 30 || (!Of.Enumerators.empty() && Choice < 85))
    return Make.scalar(Of, Width);
  const ComparedPair *C = pickComparison();
  const bool IsDown = Dice.percent(50);
  if (Of.Is == Type::Kind::Float && Choice < 90) {
    const double Was = floatValue(Bits, Width);
    double Step = std::ldexp(Dice.percent(50) ? 1 : Was, 8 - int(Dice.low(48)));
    if (C && C->IsFloat && Choice < 55)
      Step = std::ldexp(floatValue(C->Right, 64) - floatValue(C->Left, 64),
                        Dice.percent(50) ? 0 : int(Dice.below(9)) - 6);
    return floatBits(Choice > 86 ? -Was
                     : IsDown    ? Was - Step
                                 : Was + Step,
                     Width);
  }
  if (C && !C->IsFloat && Choice < 40)
    return (Dice.percent(75) ? C->Right : C->Left) +
           (Dice.percent(60) ? 0 : Dice.below(3) - 1);
  if (C && !C->IsFloat && Choice < 43)
    return Bits ^ C->Left ^ C->Right;
  // The input may be one of the summands of an operand.
  const uint64_t Step = C && !C->IsFloat && Choice < 53 ? C->Right - C->Left
                        : Choice < 75                   ? 1 + Dice.low(8)
                                      : uint64_t(1) << Dice.low(Width);
  if (Choice < 90)
    return IsDown ? Bits - Step : Bits + Step;
  return Choice < 97 ? Bits ^ uint64_t(1) << Dice.below(Width) : Dice.bits();
}

/// Has the length of \p S follow a change in the size of its block.
static void followSize(const Slot &S, const Type &Element, size_t Before) {
  if (!S.Length || S.Length->Is == Kind::Result)
    return;
  const uint64_t Now = countOf(*S.V, Element);
  const uint64_t Slack = Before - std::min<uint64_t>(Before, S.Length->Bits);
  *S.Length = {Kind::Scalar, 0, Now - std::min<uint64_t>({Slack, Now, 1})};
}

/// Puts a piece of \p Donor in at \p At. A piece that follows the same byte as
/// that place does, and ends in it, is likely to be a whole line or element.
void Mutator::splice(std::string &Bytes, size_t At, StringRef Donor,
                     size_t Stride) {
  SmallVector<size_t, 16> Joints;
  if (Stride == 1 && Dice.percent(65)) {
    while (At > 1 && llvm::isAlnum(Bytes[At - 1]) && Dice.percent(95))
      --At;
    for (auto [Index, Byte] : llvm::enumerate(Donor.take_front(1024)))
      if (At && Byte == Bytes[At - 1])
        Joints.push_back(Index + 1);
  }
  if (!Joints.empty()) {
    const size_t First = Dice.below(Joints.size());
    Joints.push_back(Donor.size());
    const size_t Last = First + 1 + Dice.low(Joints.size() - First - 1);
    Donor = Donor.slice(Joints[First], Joints[Last]);
    Bytes.replace(
        At, Last + 1 == Joints.size() && Dice.percent(50) ? Bytes.size() : 0,
        Donor);
    return;
  }
  if (Stride == 1 && Donor.back() == 0)
    Donor = Donor.drop_back();
  if (const size_t Count = Donor.size() / Stride; Dice.percent(50))
    Donor = Donor.substr(Dice.below(Count) * Stride,
                         (1 + Dice.below(Count)) * Stride);
  Bytes.replace(At, Dice.percent(25) ? Donor.size() : 0, Donor);
}

void Mutator::changePacked(const Slot &S, Maker &Make) {
  Value &V = *S.V;
  std::string &Bytes = V.Bytes;
  const Type &Element = Api[S.Element];
  const size_t Stride = strideOf(Element);
  if (V.Is == Kind::Zero)
    V.Is = Kind::Aggregate;
  if (S.Of->Is == Type::Kind::Array && Dice.percent(50))
    resize(V, Element, std::min<uint64_t>(S.Of->Count, 4096));
  const size_t Count = countOf(V, Element);
  // Text grows ahead of its terminator.
  const size_t Body = Count - (Stride == 1 && Count && !Bytes.back());
  const size_t At = Dice.percent(25)   ? Body
                    : Dice.percent(12) ? 0
                                       : Dice.below(Body + 1);
  const size_t Span = std::min<size_t>(
      1 + Dice.low(Dice.percent(80) ? 4 : Count), Count - std::min(At, Count));
  const size_t From = Dice.below(Count);
  auto Put = [&](StringRef Text, bool Overwrites) {
    Bytes.replace(At * Stride, Overwrites ? Text.size() : 0, Text);
  };

  const unsigned Choice = Count ? Dice.below(100) : 40;
  if (Choice < 34) {
    setElement(
        V, Element, From,
        changeScalar(elementOf(V, Element, From), Element, Stride * 8, Make));
  } else if (Choice < 52) {
    const ComparedPair *C = pickComparison();
    const uint64_t Bits = C && !C->IsFloat && Dice.percent(50)
                              ? C->Right
                              : Make.scalar(Element, Stride * 8);
    Put({reinterpret_cast<const char *>(&Bits), Stride}, false);
  } else if (Choice < 62) {
    Put(Stride == 1 && !Seen->Strings.empty() && Dice.percent(50)
            ? Dice.pick(Seen->Strings).second.c_str()
            : Make.packed(Element),
        Dice.percent(30));
  } else if (Choice < 72) {
    Bytes.erase(At * Stride, (Dice.percent(85) ? Span : Count) * Stride);
  } else if (Choice < 79) {
    Put(Bytes.substr(From * Stride, (1 + Dice.low(Count)) * Stride),
        Dice.percent(30));
  } else if (Choice < 83) {
    // Limits on length and nesting take many of the same.
    const ComparedPair *C = pickComparison();
    const std::string Piece = Bytes.substr(At * Stride, Span * Stride);
    uint64_t Times = C && Dice.percent(25) ? C->Right + 1 : 2 + Dice.low(40);
    Times = std::min<uint64_t>(Times, Dice.percent(95) ? 1100 : 12000);
    std::string Run;
    while (Times-- > 0 && Run.size() < MaxCount)
      Run += Piece;
    Put(Run, false);
  } else if (Choice < 88 && Stride == 1) {
    // Bytes often hold numbers, in binary or in decimal.
    const unsigned Size = 2 << Dice.low(3);
    static const Type Word = {.Is = Type::Kind::Integer, .IsSigned = true};
    uint64_t Bits = 0;
    std::memcpy(&Bits, Bytes.data() + At, std::min<size_t>(Size, Count - At));
    const bool IsBig = Dice.percent(50);
    auto Turn = [&] {
      Bits = IsBig ? llvm::byteswap(Bits) >> (64 - 8 * Size) : Bits;
    };
    Turn();
    Bits = changeScalar(Bits, Word, Size * 8, Make);
    if (Dice.percent(Element.IsText ? 80 : 20)) {
      Put(llvm::itostr(
              signedValue(Make.scalar(Word, Size * 8), Word, Size * 8)),
          false);
    } else {
      Turn();
      Put({reinterpret_cast<const char *>(&Bits), Size}, true);
    }
  } else {
    SmallVector<StringRef> Donors;
    for (const Slot &Each : slotsOf(Api, *Other))
      if (!Each.V->Bytes.empty() && strideOf(Api[Each.Element]) == Stride)
        Donors.push_back(Each.V->Bytes);
    const std::string Own = Bytes;
    splice(Bytes, At * Stride,
           Donors.empty() || Dice.percent(15) ? StringRef(Own)
                                              : Dice.pick(Donors),
           Stride);
  }
  if (countOf(V, Element) != Count && Dice.percent(92))
    followSize(S, Element, Count);
}

void Mutator::changeParts(const Slot &S, Maker &Make) {
  std::vector<Value> &Parts = S.V->Parts;
  const Type &Element = Api[S.Element];
  const size_t Count = Parts.size(), At = Dice.below(Count + 1);
  const unsigned Choice = Count ? Dice.below(100) : 0;
  if (Choice < 45) {
    Value New = Make.make(
        {.Of = &Element, .Element = Element.Element, .Depth = S.Depth + 1});
    Parts.insert(Parts.begin() + At, std::move(New));
  } else if (Choice < 70) {
    const Value Copy = Dice.pick(Parts);
    Parts.insert(Parts.begin() + At, Dice.percent(80) ? 1 : 2 + Dice.low(20),
                 Copy);
  } else if (Choice < 85) {
    Parts.erase(Parts.begin() + Dice.below(Count));
  } else {
    std::swap(Parts[std::min(At, Count - 1)], Dice.pick(Parts));
  }
  followSize(S, Element, Count);
}

void Mutator::changeValue(Test &T) {
  const std::vector<Slot> Slots = slotsOf(Api, T);
  if (Slots.empty())
    return setGlobal(T);
  const Slot &S = pickSlot(Slots, T.Steps.size());
  Value &V = *S.V;
  Maker Make = makerFor(T, S.Step);
  if (S.Of->isScalar() && Dice.percent(95)) {
    // Code compares its inputs with each other too.
    const Slot &Model = Dice.pick(Slots);
    V = {Kind::Scalar, 0,
         Model.Of->Canonical == S.Of->Canonical && Dice.percent(12)
             ? Model.V->Bits
             : changeScalar(V.Bits, *S.Of, S.width(), Make)};
    return;
  }
  if (holdsPacked(Api, S) && Dice.percent(93)) {
    const size_t Before = countOf(V, Api[S.Element]);
    changePacked(S, Make);
    // What pointed to the end goes on doing so.
    for (const Slot &Each : Slots)
      if (Value &End = *Each.V; End.Is == Kind::Alias && End.Id == V.Id &&
                                End.Bits && End.Bits + 1 >= Before)
        End.Bits += countOf(V, Api[S.Element]) - Before;
    return;
  }
  if (S.Element != NoIndex && S.Of->Is != Type::Kind::Reference &&
      (V.Is == Kind::Block || V.Is == Kind::Aggregate) &&
      !isPacked(Api[S.Element]) &&
      Dice.percent(S.Length || !S.Of->isIndirect() || S.IsQueue ? 85 : 20))
    return changeParts(S, Make);
  if (V.Is == Kind::Alias && Dice.percent(50)) {
    V.Bits += Dice.percent(50) ? Dice.low(8) : 0 - Dice.low(V.Bits + 1);
    return;
  }
  Value New = S.Of->Is == Type::Kind::Pointer && Dice.percent(15)
                  ? Value()
                  : Make.make(S);
  V = std::move(New);
  if (V.Is == Kind::Block && S.Length && Dice.percent(90))
    *S.Length = {Kind::Scalar, 0, countOf(V, Api[S.Element])};
}

/// \p Bits in the ways in which \p Size bytes may hold them.
static std::string spell(uint64_t Bits, unsigned Size, bool IsBig) {
  if (IsBig)
    Bits = llvm::byteswap(Bits) >> (64 - 8 * Size);
  return {reinterpret_cast<const char *>(&Bits), Size};
}

void Mutator::replaceNumber(Test &T) {
  const ComparedPair *C = pickComparison();
  if (!C)
    return changeValue(T);
  uint64_t Has = C->Left, Wanted = C->Right;
  if (Dice.percent(25))
    std::swap(Has, Wanted);
  Wanted += Dice.percent(70) ? 0 : Dice.below(3) - 1;
  // The narrowest width that holds both, whatever they were widened to.
  unsigned Size = 1;
  auto Fits = [&](uint64_t Bits) {
    return llvm::isUIntN(8 * Size, Bits) || llvm::isIntN(8 * Size, Bits);
  };
  while (Size < C->Width && !(Fits(Has) && Fits(Wanted) && Dice.percent(85)))
    Size *= 2;
  const bool IsBig = Size > 1 && Dice.percent(40);

  struct Place {
    Value *V = nullptr;
    /// It is a scalar if there are no bytes.
    size_t Offset = 0;
    std::string Old, New;
    uint64_t Bits = 0;
  } Chosen;
  uint64_t NumPlaces = 0;
  auto Search = [&](Value &V, size_t Stride, StringRef Old, StringRef New) {
    for (size_t At = 0; (At = V.Bytes.find(Old, At)) != std::string::npos; ++At)
      if (At % Stride == 0 && Dice.below(++NumPlaces) == 0)
        Chosen = {&V, At, Old.str(), New.str()};
  };
  for (const Slot &S : slotsOf(Api, T)) {
    const bool IsPacked = !S.V->Bytes.empty();
    const Type &Of = IsPacked ? Api[S.Element] : *S.Of;
    const unsigned Width = IsPacked ? 8 * strideOf(Of) : S.width();
    const bool IsFloat = Of.Is == Type::Kind::Float;
    auto Convert = [&](uint64_t Bits) {
      if (IsFloat)
        return floatBits(
            C->IsFloat ? floatValue(Bits, 64) : double(int64_t(Bits)), Width);
      return Bits & maskOf(Width);
    };
    if (IsPacked && Width == 8) {
      Search(*S.V, 1, spell(Has, Size, IsBig), spell(Wanted, Size, IsBig));
      if (!C->IsFloat)
        Search(*S.V, 1, llvm::itostr(Has), llvm::itostr(Wanted));
    } else if (IsPacked) {
      Search(*S.V, Width / 8, spell(Convert(Has), Width / 8, false),
             spell(Convert(Wanted), Width / 8, false));
    } else if (Of.isScalar() && S.V->Is != Kind::Result &&
               S.V->Bits == Convert(Has) && Dice.below(++NumPlaces) == 0) {
      Chosen = {.V = S.V, .Bits = Convert(Wanted)};
    }
  }
  if (!Chosen.V)
    return changeValue(T);
  if (Chosen.Old.empty())
    *Chosen.V = {Kind::Scalar, 0, Chosen.Bits};
  else
    Chosen.V->Bytes.replace(Chosen.Offset, Chosen.Old.size(), Chosen.New);
}

void Mutator::adjustNumber(Test &T) {
  const ComparedPair *C = pickComparison();
  if (!C || C->IsFloat || C->Left == C->Right ||
      !adjust(Api, T, guessAdjustment(Api, T, C->Left, C->Right, Dice), C->Left,
              C->Right))
    changeValue(T);
}

/// Puts one string of the code in the place of another. Once a keyword has
/// matched, the code compares the text with no later one.
void Mutator::replaceWord(Test &T) {
  ArrayRef<std::string> Words = Menu.Map.around(T.Steps.back().Callee).Strings;
  const std::vector<Slot> Slots = slotsOf(Api, T);
  for (unsigned Tries = 0; Tries < 8 && !Words.empty() && !Slots.empty();
       ++Tries) {
    const Slot &S = pickSlot(Slots, T.Steps.size());
    const size_t Old = Dice.below(Words.size()), Count = S.V->Bytes.size();
    const size_t At = S.V->Bytes.find(Words[Old].c_str());
    if (!Count || At == std::string::npos || strideOf(Api[S.Element]) != 1)
      continue;
    // Words that stand close together are likely to be alternatives.
    const size_t Away = 1 + Dice.low(8);
    const size_t New =
        Old + (Dice.percent(50) ? Away : 8 * Words.size() - Away);
    S.V->Bytes.replace(At, std::strlen(Words[Old].c_str()),
                       Words[New % Words.size()].c_str());
    return followSize(S, Api[S.Element], Count);
  }
  changeValue(T);
}

void Mutator::replaceString(Test &T) {
  if (Seen->Strings.empty())
    return changeValue(T);
  const auto &[Left, Right] = Dice.pick(Seen->Strings);
  StringRef Has = Left, Wanted = Right;
  if (Dice.percent(15))
    std::swap(Has, Wanted);
  // They may be text, or bytes among which a zero means nothing.
  StringRef Sought = Has;
  if (Has.size() != Wanted.size() || Dice.percent(50)) {
    Has = Has.split('\0').first;
    Wanted = Wanted.split('\0').first;
    Sought = Sought.take_front(Has.size() + 1);
  }
  std::optional<std::pair<Slot, size_t>> Chosen;
  uint64_t NumPlaces = 0;
  for (const Slot &S : slotsOf(Api, T))
    if (holdsPacked(Api, S) && strideOf(Api[S.Element]) == 1)
      for (size_t At = 0;
           (At = S.V->Bytes.find(Sought, At)) != std::string::npos; ++At)
        if (Dice.below(++NumPlaces) == 0)
          Chosen = {S, At};
  if (!Chosen)
    return;
  const auto &[S, At] = *Chosen;
  const size_t Count = S.V->Bytes.size();
  if (S.V->Is == Kind::Zero)
    S.V->Is = Kind::Aggregate;
  S.V->Bytes.replace(At, Dice.percent(70) ? Has.size() : 0, Wanted);
  followSize(S, Api[S.Element], Count);
}

void Mutator::borrowValue(Test &T) {
  const std::vector<Slot> Slots = slotsOf(Api, T);
  if (Slots.empty())
    return;
  const Slot &S = pickSlot(Slots, T.Steps.size());
  std::optional<Slot> Chosen;
  uint64_t NumDonors = 0;
  // Two inputs that are equal, or nearly so, take some code far.
  for (const Slot &Each : Dice.percent(35) ? Slots : slotsOf(Api, *Other))
    if (Each.V->Is != Kind::Zero && Each.V != S.V &&
        (S.Of->isIndirect() && Each.Of->isIndirect()
             ? Api.isSame(S.Element, Each.Element) ||
                   (!Each.V->Bytes.empty() && holdsPacked(Api, S))
             : S.Of->Canonical == Each.Of->Canonical) &&
        Dice.below(++NumDonors) == 0)
      Chosen = Each;
  if (!Chosen)
    return;
  if (S.Length && Chosen->Length)
    *S.Length = Value(*Chosen->Length);
  else if (S.Length && Chosen->V->Is == Kind::Block)
    *S.Length = {Kind::Scalar, 0, countOf(*Chosen->V, Api[S.Element])};
  *S.V = Value(*Chosen->V);
}

} // namespace gbt
