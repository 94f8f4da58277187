// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Problem.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <random>

namespace gbt::sym {

Problem::Problem(TermPool &Pool, ArrayRef<Term> Conditions)
    : Pool(Pool), Conditions(Conditions) {
  llvm::DenseMap<const Node *, uint32_t> Index;
  for (Term Condition : Conditions)
    visitNodes(
        Condition, [&](const Node *N) { return Index.contains(N); },
        [&](const Node *N) {
          auto &Among = N->isFree() ? Variables : Operations;
          Index[N] = Among.size();
          Among.push_back(N);
        });
  Values.resize(Index.size());
  auto Place = [&](Term T) -> uint32_t {
    if (!T.isConstant())
      return Index[T.node()] + (T.node()->isFree() ? 0 : Variables.size());
    Values.push_back(T);
    return Values.size() - 1;
  };
  for (const Node *N : Operations) {
    Operands.push_back(
        {Place(N->Operands[0]), Place(N->Operands[1]), Place(N->Operands[2])});
    Cost += N->Is >= Op::FLess ? 120 : 10;
    HasFloats |= N->Is >= Op::FLess;
  }
  for (Term Condition : Conditions)
    Roots.push_back(Place(Condition));
  meter().charge(100 * Index.size());
}

Point Problem::usualPoint() const {
  Point At;
  for (const Node *Variable : Variables)
    At.push_back(usualValue(*Variable));
  return At;
}

size_t Problem::violations(const Point &At) {
  meter().charge(Cost);
  Term *Next = Values.data();
  for (auto [Variable, Value] : llvm::zip(Variables, At))
    *Next++ = Term(Variable->Width, Value);
  for (auto [N, From] : llvm::zip(Operations, Operands))
    *Next++ = compute(&Pool, N->Is, N->Width, N->Detail, Values[From[0]],
                      Values[From[1]], Values[From[2]]);
  return llvm::count_if(Roots, [&](uint32_t I) { return Values[I].isFalse(); });
}

static unsigned countBits(const Problem &P) {
  unsigned Bits = 0;
  for (const Node *Variable : P.variables())
    Bits += Variable->Width;
  return Bits;
}

Work Problem::enumerationCost() const {
  const unsigned Bits = countBits(*this);
  return Bits > 24 ? ~Work(0) : Cost << Bits;
}

Answer enumerate(Problem &P, Work Most, Point &Found) {
  if (P.enumerationCost() > Most)
    return Answer::Unknown;
  const unsigned Bits = countBits(P);
  Found = P.usualPoint();
  for (uint64_t Count = 0; Count >> Bits == 0; ++Count) {
    uint64_t Rest = Count;
    for (auto [Variable, Value] : llvm::zip(P.variables(), Found)) {
      Value = Rest & Variable->Max;
      Rest >>= Variable->Width;
    }
    if (!P.violations(Found))
      return Answer::Yes;
  }
  return Answer::No;
}

static uint64_t floatBits(unsigned Width, double Value) {
  return Width == 32 ? llvm::bit_cast<uint32_t>(float(Value))
                     : llvm::bit_cast<uint64_t>(Value);
}

static double floatValue(unsigned Width, uint64_t Bits) {
  return Width == 32 ? llvm::bit_cast<float>(uint32_t(Bits))
                     : llvm::bit_cast<double>(Bits);
}

Answer guess(Problem &P, Work Most, Point &Found) {
  std::vector<uint64_t> Integers = {0, 2, ~uint64_t(0)};
  std::vector<double> Floats = {0, 1, -1};
  for (const Node *N : P.operations())
    for (Term T : N->Operands) {
      if (!T.exists() || !T.isSmall() || T.width() == 1)
        continue;
      Integers.push_back(T.signedValue());
      if (N->Is >= Op::FLess && (T.width() == 32 || T.width() == 64))
        Floats.push_back(floatValue(T.width(), T.value()));
    }

  std::minstd_rand Random;
  Found = P.usualPoint();
  size_t Fewest = P.violations(Found);
  const size_t Tries = std::min<size_t>(Most / P.cost(), 40 * Integers.size());
  for (size_t Try = 0; Try < Tries && Fewest; ++Try) {
    const size_t Which = Random() % Found.size();
    const Node &Variable = *P.variables()[Which];
    const uint64_t Before = Found[Which];
    const int Step = int(Random() % 3) - 1;
    uint64_t Value = Integers[Random() % Integers.size()] + Step;
    if (Variable.As == Taste::Float)
      Value =
          floatBits(Variable.Width, Floats[Random() % Floats.size()] + Step);
    else if (Random() % 8 == 0)
      Value = Found[Random() % Found.size()] + Step;
    Found[Which] = std::clamp(Value & Term::maskOf(Variable.Width),
                              Variable.Min, Variable.Max);
    if (const size_t Now = P.violations(Found); Now <= Fewest)
      Fewest = Now;
    else
      Found[Which] = Before;
  }
  return Fewest ? Answer::Unknown : Answer::Yes;
}

namespace {
/// Each method tries values for one variable, and keeps the first that does.
struct Neatener {
  Problem &P;
  Point &At;
  size_t Which;

  unsigned width() const { return P.variables()[Which]->Width; }

  bool accept(uint64_t Value) {
    const uint64_t Before =
        std::exchange(At[Which], Value & Term::maskOf(width()));
    if (At[Which] == Before || (!P.meter().isExhausted() && !P.violations(At)))
      return true;
    At[Which] = Before;
    return false;
  }

  void text() {
    if (llvm::isAlnum(At[Which]))
      return;
    for (char Simple : StringRef("a0A "))
      if (accept(Simple))
        return;
    for (char Other = '!'; Other <= '~' && !llvm::isPrint(At[Which]); ++Other)
      accept(Other);
  }

  void number() {
    for (int Simple : {0, 1, 2, -1})
      if (accept(Simple))
        return;
    const int64_t Value = llvm::SignExtend64(At[Which], width());
    // A large unsigned value may stand for any above some bound.
    if (Value < 0 && accept(Term::maskOf(width() - 1)))
      return bisect(1, At[Which]);
    bisect(Value < 0 ? -1 : 1, Value < 0 ? 0 - uint64_t(Value) : Value);
  }

  void bisect(int Sign, uint64_t Good) {
    if (!accept(Sign * (Good - 1)) && !accept(Sign * (Good / 2)) &&
        !accept(Sign * (Good & 0xff)))
      return;
    Good = (Sign * At[Which]) & Term::maskOf(width());
    for (uint64_t Bad = 0; Good - Bad > 1;) {
      const uint64_t Middle = Bad + std::min((Good - Bad) / 2, 4 * Bad + 4);
      (accept(Sign * Middle) ? Good : Bad) = Middle;
    }
  }

  void real() {
    auto Accept = [&](double X) { return accept(floatBits(width(), X)); };
    const double Value = floatValue(width(), At[Which]);
    for (double Simple : {0.0, 1.0, -1.0, 2.0, 0.5, -0.5})
      if (Accept(Simple))
        return;
    for (double Power = 10; Power < 1e12; Power *= 10)
      if (Accept(std::copysign(Power, Value)))
        return;
    for (double Scale = 1; Scale < 1e7 && std::isfinite(Value); Scale *= 10)
      if (Accept(std::floor(Value * Scale) / Scale) ||
          Accept(std::ceil(Value * Scale) / Scale))
        return;
  }
};
} // namespace

void neaten(Problem &P, Work Most, Point &Solved) {
  Meter::Ration Share(P.meter(), Most);
  const Point Usual = P.usualPoint();
  for (size_t Which = 0; Which < Solved.size(); ++Which)
    Neatener{P, Solved, Which}.accept(Usual[Which]);
  for (auto [Which, Variable] : llvm::enumerate(P.variables())) {
    Neatener One{P, Solved, Which};
    if (One.accept(Usual[Which]))
      continue;
    if (Variable->As == Taste::Text)
      One.text();
    else if (Variable->As == Taste::Float)
      One.real();
    else
      One.number();
  }
}

} // namespace gbt::sym
