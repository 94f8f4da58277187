// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns terms without floats into gates. The queries about one run have most of
// their terms in common, so a circuit is kept, with all that was learned of it.

#include "Circuit.h"

namespace gbt::sym {

/// Each takes about 600 bytes.
constexpr size_t MostGates = 800'000, MostCircuits = 4;

static Word inverted(Word A) {
  for (Bit &Each : A)
    Each = -Each;
  return A;
}

Word Circuit::wordOf(Term T) const {
  if (!T.isConstant())
    return Made.find(T.node())->second.Bits;
  Word Bits;
  const llvm::APInt Value = T.bits();
  for (unsigned I = 0; I < T.width(); ++I)
    Bits.push_back(Value[I] ? One : Zero);
  return Bits;
}

Bit Circuit::addTo(llvm::MutableArrayRef<Bit> A, ArrayRef<Bit> B, Bit Carry) {
  for (auto [X, Y] : llvm::zip(A, B)) {
    const Bit Differ = differ(X, Y),
              Next = choose(Differ, Carry, std::abs(X) == One ? X : Y);
    X = differ(Differ, std::exchange(Carry, Next));
  }
  return Carry;
}

Word Circuit::negatedIf(Bit If, Word A) {
  // The bits above the lowest one flip.
  Bit IsAbove = Zero;
  for (Bit &Each : A) {
    const Bit Flips = both(If, IsAbove);
    IsAbove = If == Zero ? Zero : either(IsAbove, Each);
    Each = differ(Each, Flips);
  }
  return A;
}

Word Circuit::select(Bit If, Word Then, const Word &Else) {
  for (auto [X, Y] : llvm::zip_equal(Then, Else))
    X = choose(If, X, Y);
  return Then;
}

Bit Circuit::isBelow(const Word &A, const Word &B) {
  Bit Holds = Zero;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Holds = choose(differ(X, Y), std::abs(X) == One ? -X : Y, Holds);
  return Holds;
}

Bit Circuit::isZero(const Word &A) {
  Bit Holds = One;
  for (Bit Each : llvm::reverse(A))
    Holds = both(Holds, -Each);
  return Holds;
}

Word Circuit::multiply(Word A, Word B) {
  if (2 * size_t(llvm::count(B, One)) > B.size() + 4) {
    A = negatedIf(One, A);
    B = negatedIf(One, B);
  }
  if (llvm::count(A, Zero) > llvm::count(B, Zero))
    std::swap(A, B);
  Word Product(A.size(), Zero);
  for (size_t Low = 0; Low < B.size(); ++Low) {
    if (B[Low] == Zero)
      continue;
    Word Row;
    for (Bit Each : ArrayRef(A).drop_back(Low))
      Row.push_back(both(Each, B[Low]));
    addTo(llvm::MutableArrayRef(Product).drop_front(Low), Row, Zero);
  }
  return Product;
}

std::pair<Word, Word> Circuit::divide(const Word &A, Word B) {
  const Bit ByZero = isZero(B);
  // A remainder is no wider than the divisor.
  while (!B.empty() && B.back() == Zero)
    B.pop_back();
  Word Quotient(A.size()), Rest(B.size(), Zero), Minus = inverted(B);
  Minus.push_back(One);
  for (size_t I = A.size(); I-- > 0;) {
    Rest.insert(Rest.begin(), A[I]);
    Word Less = Rest;
    Quotient[I] = addTo(Less, Minus, One);
    Less.pop_back();
    Rest.pop_back();
    Rest = select(Quotient[I], Less, Rest);
  }
  // The solver would take long to find that out.
  require(either(ByZero, isBelow(Rest, B)));
  Rest.resize(A.size(), Zero);
  return {Quotient, select(ByZero, A, Rest)};
}

Word Circuit::shift(Op Is, Word A, const Word &By) {
  const Bit Fill = Is == Op::AShr ? A.back() : Zero;
  const size_t NumStages = llvm::Log2_32_Ceil(A.size());
  for (size_t Stage = 0; Stage < NumStages; ++Stage) {
    const size_t Step = size_t(1) << Stage;
    Word Moved(A.size(), Fill);
    if (Is == Op::Shl)
      std::copy(A.begin(), A.end() - Step, Moved.begin() + Step);
    else
      std::copy(A.begin() + Step, A.end(), Moved.begin());
    A = select(By[Stage], Moved, A);
  }
  return select(isZero(Word(By.begin() + NumStages, By.end())), A,
                Word(A.size(), Fill));
}

Word Circuit::translate(const Node &N) {
  Word A, B;
  if (N.Operands[0].exists())
    A = wordOf(N.Operands[0]);
  if (N.Operands[1].exists())
    B = wordOf(N.Operands[1]);
  auto Bitwise = [&](Bit (Gates::*Gate)(Bit, Bit)) {
    for (auto [X, Y] : llvm::zip_equal(A, B))
      X = (this->*Gate)(X, Y);
    return A;
  };
  switch (N.Is) {
  case Op::Add:
    addTo(A, B, Zero);
    return A;
  case Op::Sub:
    addTo(A, inverted(B), One);
    return A;
  case Op::Mul:
    return multiply(A, B);
  case Op::UDiv:
    return divide(A, B).first;
  case Op::URem:
    return divide(A, B).second;
  case Op::SDiv:
  case Op::SRem: {
    const Word Dividend = negatedIf(A.back(), A);
    const auto [Quotient, Rest] = divide(Dividend, negatedIf(B.back(), B));
    return N.Is == Op::SRem ? negatedIf(A.back(), Rest)
                            : negatedIf(differ(A.back(), B.back()), Quotient);
  }
  case Op::And:
    return Bitwise(&Gates::both);
  case Op::Or:
    return Bitwise(&Gates::either);
  case Op::Xor:
    return Bitwise(&Gates::differ);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return shift(N.Is, A, B);
  case Op::Eq:
    return {isZero(Bitwise(&Gates::differ))};
  case Op::Slt:
    std::swap(A.back(), B.back());
    return {isBelow(A, B)};
  case Op::Ult:
    return {isBelow(A, B)};
  case Op::Ite:
    return select(A[0], B, wordOf(N.Operands[2]));
  case Op::Extract:
    return Word(ArrayRef(A).slice(N.Detail, N.Width));
  case Op::Concat:
    B.append(A);
    return B;
  case Op::SExt:
    A.resize(N.Width, A.back());
    return A;
  default:
    // Of an operation on floats, nothing is known.
    A.clear();
    for (unsigned I = 0; I < N.Width; ++I)
      A.push_back(input(N.isFree() && I < 64 && (usualValue(N) >> I & 1)));
    return A;
  }
}

void Circuit::add(const Node &N) {
  const size_t Before = size();
  N.Pool->meter().charge(200 + 10 * N.Width);
  Word Bits = translate(N);
  if (N.Is == Op::Address) {
    require(-isBelow(Bits, wordOf(Term::word(N.Min))));
    require(-isBelow(wordOf(Term::word(N.Max)), Bits));
  } else if (N.Width <= 64) {
    std::fill(Bits.begin() + llvm::bit_width(N.Max), Bits.end(), Zero);
  }
  Made[&N] = {std::move(Bits), size() - Before};
}

Circuits::Circuits() = default;
Circuits::~Circuits() = default;

/// Each query pays a little for all gates, also those that it has no use for.
Circuit &Circuits::chooseFor(const Problem &P) {
  auto *Best = Kept.end();
  size_t MostUseful = 0;
  for (auto *Each = Kept.begin(); Each != Kept.end(); ++Each) {
    size_t Useful = 0;
    for (ArrayRef<const Node *> Nodes : {P.variables(), P.operations()})
      for (const Node *N : Nodes)
        if (auto Found = (*Each)->Made.find(N); Found != (*Each)->Made.end())
          Useful += Found->second.NumGates;
    P.meter().charge(15 * P.operations().size());
    if (Useful > MostUseful && (*Each)->size() < 6 * Useful + 1000 &&
        (*Each)->size() < MostGates) {
      Best = Each;
      MostUseful = Useful;
    }
  }
  if (Best == Kept.end())
    Kept.insert(Kept.begin(), std::make_unique<Circuit>(P.meter()));
  else
    std::rotate(Kept.begin(), Best, Best + 1);
  size_t NumOthers = 0;
  for (size_t Index = 1; Index < Kept.size(); ++Index)
    if ((NumOthers += Kept[Index]->size()) > MostGates / 2 ||
        Index == MostCircuits)
      Kept.truncate(Index);
  return *Kept.front();
}

Answer Circuits::solve(const Problem &P, Point &Found) {
  if (P.meter().isExhausted())
    return Answer::Unknown;
  Circuit &Own = chooseFor(P);
  for (ArrayRef<const Node *> Nodes : {P.variables(), P.operations()})
    for (const Node *N : Nodes) {
      if (P.meter().isExhausted() || Own.size() > MostGates)
        return Answer::Unknown;
      if (!Own.Made.contains(N))
        Own.add(*N);
    }
  SmallVector<Bit> Assumed;
  for (Term Condition : P.conditions())
    Assumed.push_back(Own.wordOf(Condition)[0]);
  const Answer Exists = Own.solve(Assumed);
  if (Exists != Answer::Yes)
    return Exists;
  Found.clear();
  for (const Node *N : P.variables()) {
    uint64_t &Value = Found.emplace_back();
    for (auto [Position, Each] : llvm::enumerate(Own.wordOf(Term(N))))
      Value |= uint64_t(Own.valueOf(Each)) << Position;
  }
  return Exists;
}

} // namespace gbt::sym
