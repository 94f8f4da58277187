// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Terms as gates.

#ifndef GBT_LIB_SYMBOLIC_CIRCUIT_H
#define GBT_LIB_SYMBOLIC_CIRCUIT_H

#include "Gates.h"
#include "Problem.h"

namespace gbt::sym {

/// The lowest bit comes first.
using Word = SmallVector<Bit, 0>;

struct Circuits::Circuit : Gates {
  using Gates::Gates;

  Word wordOf(Term T) const;
  /// Adds \p B and \p Carry to \p A, and returns the carry.
  Bit addTo(llvm::MutableArrayRef<Bit> A, ArrayRef<Bit> B, Bit Carry);
  Word negatedIf(Bit If, Word A);
  Word select(Bit If, Word Then, const Word &Else);
  Bit isBelow(const Word &A, const Word &B);
  Bit isZero(const Word &A);
  Word multiply(Word A, Word B);
  /// The quotient and the remainder.
  std::pair<Word, Word> divide(const Word &A, Word B);
  Word shift(Op Is, Word A, const Word &By);
  Word translate(const Node &N);
  void add(const Node &N);

  struct Translation {
    Word Bits;
    size_t NumGates = 0;
  };
  llvm::DenseMap<const Node *, Translation> Made;
};

using Circuit = Circuits::Circuit;

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_CIRCUIT_H
