// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Mender.h"
#include "../Slots.h"
#include "llvm/ADT/bit.h"
#include <cstring>

namespace gbt {

constexpr size_t MaxWatched = 32;

static std::vector<Slot> inputsOf(const Interface &Api, Test &T) {
  std::vector<Slot> Inputs = slotsOf(Api, T);
  std::erase_if(Inputs, [](const Slot &S) {
    return S.V->Bytes.empty() &&
           (S.Of->Is != Type::Kind::Integer || S.V->Is == Value::Kind::Result);
  });
  std::ranges::reverse(Inputs);
  return Inputs;
}

static uint64_t inOrder(uint64_t Bits, const Adjustment &How) {
  return How.IsBigEndian ? llvm::byteswap(Bits) >> (64 - 8 * How.Size) : Bits;
}

static uint64_t numberAt(StringRef Bytes, size_t At, const Adjustment &How) {
  uint64_t Bits = 0;
  std::memcpy(&Bits, Bytes.data() + At, How.Size);
  return inOrder(Bits, How);
}

Adjustment guessAdjustment(const Interface &Api, Test &T, uint64_t Left,
                           uint64_t Right, Random &Dice) {
  const std::vector<Slot> Inputs = inputsOf(Api, T);
  Adjustment How;
  uint64_t Total = 0;
  for (auto [Index, S] : llvm::enumerate(Inputs))
    if (const uint64_t Weight = 1 + std::min<size_t>(S.V->Bytes.size(), 32);
        Dice.below(Total += Weight) < Weight)
      How.Input = Index;
  How.Is = Adjustment::Kind(Dice.below(5) / 2);
  if (Inputs.empty() || Inputs[How.Input].V->Bytes.empty())
    return How;

  const StringRef Bytes = Inputs[How.Input].V->Bytes;
  while (How.Size < 8 && 2U * How.Size <= Bytes.size() &&
         ((Left ^ Right) >> 8 * How.Size || Dice.percent(15)))
    How.Size *= 2;
  How.IsBigEndian = Dice.percent(50);
  size_t At = Dice.below(Bytes.size() - How.Size + 1);
  if (Dice.percent(60))
    At -= At % How.Size;
  // Best is the place where one side stands, as a stored checksum does.
  for (size_t Each = 0, Found = 0; Each + How.Size <= Bytes.size(); ++Each)
    if (const uint64_t Number = numberAt(Bytes, Each, How);
        Number && (Number == Left || Number == Right) &&
        Dice.below(++Found) == 0) {
      At = Each;
      How.Is = Adjustment::Kind::Flip;
    }
  How.Offset = 2 * At < Bytes.size() ? At : At - Bytes.size();
  return How;
}

bool adjust(const Interface &Api, Test &T, const Adjustment &How, uint64_t Left,
            uint64_t Right) {
  const std::vector<Slot> Inputs = inputsOf(Api, T);
  if (How.Input >= Inputs.size())
    return false;
  auto Apply = [&](uint64_t Number) {
    using enum Adjustment::Kind;
    return How.Is == Flip  ? Number ^ Left ^ Right
           : How.Is == Add ? Number + (Left - Right)
                           : Number - (Left - Right);
  };
  Value &V = *Inputs[How.Input].V;
  if (V.Bytes.empty()) {
    V = {Value::Kind::Scalar, 0, Apply(V.Bits)};
    return true;
  }
  const size_t At = How.Offset + (How.Offset < 0 ? V.Bytes.size() : 0);
  if (At >= V.Bytes.size() || At + How.Size > V.Bytes.size())
    return false;
  const uint64_t Bits = inOrder(Apply(numberAt(V.Bytes, At, How)), How);
  std::memcpy(&V.Bytes[At], &Bits, How.Size);
  return true;
}

void Mender::watch(const Run &Parent) {
  Watched.clear();
  for (uint32_t Index : Parent.Compared)
    if (const Run::Nearness &Near = Parent.Comparisons[Index];
        Near.Distance == 0 && Near.Outcomes != 3 && Watched.size() < MaxWatched)
      Watched.push_back(Index);
}

std::optional<Test> Mender::mend(const Test &T, const Run &Seen, bool IsFirst) {
  if (!IsFirst) {
    Equation &E = Equations[Pending.first];
    if (const Run::Nearness &Now = Seen.Comparisons[Pending.first];
        Now.Distance || !Now.Outcomes) {
      ++E.NumFailed;
      return std::nullopt;
    }
    ++E.NumMended;
    E.Last = Pending.second;
  }
  for (uint32_t Index : Watched) {
    const Run::Nearness &Near = Seen.Comparisons[Index];
    Equation &E = Equations[Index];
    E.NumTried += Near.Outcomes != 0;
    E.NumBroken += Near.Distance != 0;
    if (!Near.Distance || !E.isWorthMending())
      continue;

    Test Mended = T;
    Adjustment How = E.Last;
    auto Guess = [&] {
      return guessAdjustment(Api, Mended, Near.Left, Near.Right, Dice);
    };
    if (!E.NumMended || Dice.percent(10))
      How = Guess();
    else if (How.Is != Adjustment::Kind::Flip && Dice.percent(25))
      // Any summand will do, and each must be free to vary at times.
      How.Offset = Guess().Offset;
    Pending = {Index, How};
    if (adjust(Api, Mended, How, Near.Left, Near.Right) && repair(Api, Mended))
      return Mended;
  }
  return std::nullopt;
}

} // namespace gbt
