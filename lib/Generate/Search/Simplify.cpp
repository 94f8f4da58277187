// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simplify.h"
#include "Maker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"
#include <cmath>

namespace gbt {

using Kind = Value::Kind;

namespace {

class Simplifier {
public:
  Simplifier(Examiner &Examine, const Interface &Api, Examined Start,
             ArrayRef<uint32_t> Needed, llvm::function_ref<bool()> MayGoOn);

  Examined run() &&;

private:
  /// Each keeps its change if the test is then simpler and still serves.
  bool tryTest(Test T);
  bool trySlot(size_t Index, llvm::function_ref<void(const Slot &)> Change);

  void dropCalls();
  void dropElements(size_t Index);
  void simplifyScalar(size_t Index, std::optional<size_t> Element);

  Examiner &Examine;
  const Interface &Api;
  ArrayRef<uint32_t> Needed;
  llvm::function_ref<bool()> MayGoOn;
  Examined Best;
  /// Best without its closing steps.
  Test Current;
  std::vector<Slot> Slots;
  uint32_t Cost = 0;
  uint64_t WorkLimit = 0;
  /// Those of Needed that it reaches without them.
  std::vector<uint32_t> NeededEarly;
};

} // namespace

Simplifier::Simplifier(Examiner &Examine, const Interface &Api, Examined Start,
                       ArrayRef<uint32_t> Needed,
                       llvm::function_ref<bool()> MayGoOn)
    : Examine(Examine), Api(Api), Needed(Needed), MayGoOn(MayGoOn),
      Best(std::move(Start)), Current(withoutClosingSteps(Best.Calls)),
      Slots(slotsOf(Api, Current)), Cost(costOf(Api, Current)) {
  const Run &Seen = Examine.run(Current);
  WorkLimit = RunOptions::limitAfter(Seen.Work);
  llvm::copy_if(Needed, std::back_inserter(NeededEarly),
                [&](uint32_t Marker) { return Seen.Counts[Marker] > 0; });
}

bool Simplifier::tryTest(Test T) {
  Examine.Work += 1000 + 2 * Cost;
  if (!MayGoOn() || !Examine.catalog().conform(T) ||
      !Api.Callables[T.Steps.back().Callee].IsEntry)
    return false;
  const uint32_t NewCost = costOf(Api, T);
  if (NewCost > Cost || T == Current)
    return false;
  const Run &Seen = Examine.run(T, {.WorkLimit = WorkLimit});
  if (Seen.Status == RunStatus::OverLimit)
    return false;
  if (!Best.IsFinding &&
      (Seen.Status != RunStatus::Passed ||
       llvm::any_of(NeededEarly, [&](uint32_t M) { return !Seen.Counts[M]; })))
    return false;
  Examined Tried = Examine.examine(T);
  const Outcome &Was = Best.Observed, &Now = Tried.Observed;
  if (Best.IsFinding ? !Tried.IsFinding || Tried.Stop != Best.Stop
                     : Tried.Status != RunStatus::Passed ||
                           !std::ranges::includes(Tried.Markers, Needed) ||
                           Now.LeavesMemory > Was.LeavesMemory ||
                           (Now.Ended != Was.Ended &&
                            Now.Ended != Outcome::Ending::Returned))
    return false;
  Best = std::move(Tried);
  Current = std::move(T);
  Slots = slotsOf(Api, Current);
  Cost = NewCost;
  return true;
}

bool Simplifier::trySlot(size_t Index,
                         llvm::function_ref<void(const Slot &)> Change) {
  if (Index >= Slots.size() || !MayGoOn())
    return false;
  Test T = Current;
  Change(slotsOf(Api, T)[Index]);
  return tryTest(std::move(T));
}

void Simplifier::dropCalls() {
  auto Try = [&](auto Change) {
    Test T = Current;
    Change(T);
    tryTest(std::move(T));
  };
  for (size_t Index = Current.Steps.size(); Index-- > 0 && MayGoOn();) {
    Try([&](Test &T) { eraseStep(Api, T, Index); });
    // A call that hands on an object of the same type may not be needed.
    const bool IsUsed = llvm::any_of(Slots, [&](const Slot &S) {
      return S.V->Is == Kind::Result && S.V->Id == Index;
    });
    for (uint32_t Earlier = 0;
         IsUsed && Earlier < Index && Index < Current.Steps.size(); ++Earlier)
      Try([&](Test &T) {
        for (const Slot &S : slotsOf(Api, T))
          if (S.V->Is == Kind::Result && S.V->Id == Index)
            S.V->Id = Earlier;
        eraseStep(Api, T, Index);
      });
  }
  for (GlobalIndex G : llvm::to_vector(llvm::make_first_range(Current.Globals)))
    Try([&](Test &T) { T.Globals.erase(G); });
  Try([](Test &T) { T.FailingAllocation = 0; });
}

void Simplifier::dropElements(size_t Index) {
  const Type &Element = Api[Slots[Index].Element];
  auto Count = [&] {
    return Index < Slots.size() ? countOf(*Slots[Index].V, Element) : 0;
  };
  auto Erase = [&](size_t From, size_t Span, bool WithLength) {
    return trySlot(Index, [&](const Slot &S) {
      std::vector<Value> &Parts = S.V->Parts;
      if (isPacked(Element))
        S.V->Bytes.erase(From * strideOf(Element), Span * strideOf(Element));
      else
        Parts.erase(Parts.begin() + From, Parts.begin() + From + Span);
      if (WithLength)
        S.Length->Bits -= std::min<uint64_t>(S.Length->Bits, Span);
    });
  };
  for (size_t Span = llvm::bit_floor(Count()); Span > 0; Span /= 2) {
    // Of a long array, a few stretches at each size have to do.
    unsigned Misses = 0;
    for (size_t End = Count(); End >= Span && Misses < 48;
         End = std::min(End - Span, Count()))
      Misses += !(Slots[Index].Length && Erase(End - Span, Span, true)) &&
                !Erase(End - Span, Span, false);
    Misses = 0;
    for (size_t From = 0; isPacked(Element) && Span >= 4 && Misses < 16 &&
                          From + Span <= Count();
         From += Span)
      Misses += !trySlot(Index, [&](const Slot &S) {
        std::fill_n(&S.V->Bytes[From * strideOf(Element)],
                    Span * strideOf(Element), 0);
      });
  }
}

void Simplifier::simplifyScalar(size_t Index, std::optional<size_t> Element) {
  const Type &Of = Element ? Api[Slots[Index].Element] : *Slots[Index].Of;
  const unsigned Width = Element ? 8 * strideOf(Of) : Slots[Index].width();
  const uint64_t Was =
      Element ? elementOf(*Slots[Index].V, Of, *Element) : Slots[Index].V->Bits;
  auto Try = [&](uint64_t Bits) {
    return trySlot(Index, [&](const Slot &S) {
      if (!Element)
        S.V->Bits = Bits & maskOf(Width);
      else if (*Element < countOf(*S.V, Of))
        setElement(*S.V, Of, *Element, Bits);
    });
  };
  if (!Was)
    return;
  if (Width == 8 && Of.Is != Type::Kind::Enum && (Of.IsText || Element)) {
    if (!llvm::isAlnum(char(Was)))
      (Of.IsText ? Try('a') || Try('1') || Try(' ') || Try(1) || Try(0xff)
                 : Try(0) || Try('a') || Try('1') || Try(1));
    else if (Was != 'a' && Was != '1')
      Try(llvm::isDigit(char(Was)) ? '1' : 'a');
    return;
  }
  if (Try(0) || llvm::any_of(ArrayRef(Of.Enumerators).take_front(16),
                             [&](const Enumerator &E) {
                               return E.Bits == Was || Try(E.Bits);
                             }))
    return;
  if (Of.Is == Type::Kind::Float) {
    const double Number = floatValue(Was, Width);
    auto TryNumber = [&](double New) {
      return floatBits(New, Width) == Was || Try(floatBits(New, Width));
    };
    if (llvm::any_of(ArrayRef<double>{1, -1, 2, 0.5, 10, -10, 100, 1e3, 1e6},
                     TryNumber) ||
        !std::isfinite(Number))
      return;
    for (int Digits = 0; Digits < 12; ++Digits) {
      std::string Rounded;
      llvm::raw_string_ostream(Rounded) << llvm::format("%.*e", Digits, Number);
      if (TryNumber(std::strtod(Rounded.c_str(), nullptr)))
        return;
    }
    return;
  }

  // Most conditions are thresholds, which bisection finds.
  const bool IsNegative = Of.IsSigned && signedValue(Was, Of, Width) < 0;
  if (Was == 1 || Try(1) || (IsNegative && Try(-1)))
    return;
  uint64_t Bad = 1, Good = (IsNegative ? 0 - Was : Was) & maskOf(Width);
  while (Good - Bad > 1 && MayGoOn()) {
    const uint64_t Middle = Good / 4 > Bad ? Bad * 2 : Bad + (Good - Bad) / 2;
    (Try(IsNegative ? 0 - Middle : Middle) ? Good : Bad) = Middle;
  }
}

Examined Simplifier::run() && {
  for (uint32_t Before = UINT32_MAX; Cost < Before && MayGoOn();) {
    Before = Cost;
    dropCalls();
    for (size_t Index = 0; Index < Slots.size(); ++Index) {
      if (Slots[Index].V->Is == Kind::Zero ||
          trySlot(Index, [](const Slot &S) { *S.V = {}; }))
        continue;
      if (Slots[Index].V->Is == Kind::Alias)
        trySlot(Index, [](const Slot &S) { S.V->Bits = 0; });
      if (Slots[Index].Element != NoIndex)
        dropElements(Index);
    }
    for (size_t Index = 0; Index < Slots.size(); ++Index) {
      if (Slots[Index].V->Is == Kind::Scalar)
        simplifyScalar(Index, std::nullopt);
      for (size_t Element = 0;
           Index < Slots.size() && !Slots[Index].V->Bytes.empty() &&
           Element < std::min<size_t>(64, countOf(*Slots[Index].V,
                                                  Api[Slots[Index].Element]));
           ++Element)
        simplifyScalar(Index, Element);
    }
  }
  return std::move(Best);
}

Examined simplify(Examiner &Examine, const Interface &Api, Examined Start,
                  ArrayRef<uint32_t> Needed,
                  llvm::function_ref<bool()> MayGoOn) {
  return Simplifier(Examine, Api, std::move(Start), Needed, MayGoOn).run();
}

} // namespace gbt
