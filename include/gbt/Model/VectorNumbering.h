// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Numbers the ways through a decision, after Ball and Larus, "Efficient Path
// Profiling" (1996), so that a program can record a whole vector with one
// probe.
//
// Each term has a weight, which it adds to the number when it is true:
//
//   (a || b) && c     weights 3, 1, 1     F F -  0      T - F  3
//                                         F T F  1      T - T  4
//                                         F T T  2
//
// Constant terms add nothing and take no room. With the operators & and |, some
// numbers may belong to no vector. Stored counts depend on this numbering.

#ifndef GBT_MODEL_VECTORNUMBERING_H
#define GBT_MODEL_VECTORNUMBERING_H

#include "gbt/Model/Unit.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

/// The terms' own values in one evaluation, from left to right. A term that
/// was skipped has none.
using Vector = std::vector<std::optional<bool>>;

/// The terms of the boolean expression \p Root, from left to right.
std::vector<ItemIndex> termsOf(const Function &F, ItemIndex Root);

class VectorNumbering {
public:
  /// \p F must outlive the numbering.
  VectorNumbering(const Function &F, ItemIndex Root);

  /// One more than the greatest number. It saturates, and then the weights are
  /// meaningless.
  uint64_t size() const { return Size; }

  uint64_t weight(ItemIndex Term) const { return Weights.lookup(Term); }

  /// Whether there is just one way to each term, so that the outcome of the
  /// last one tells the vector.
  bool isChain() const { return IsChain; }

  /// The vector with this number, if there is one.
  std::optional<Vector> decode(uint64_t Number) const;

private:
  /// How many numbers are needed for what follows each value of an expression.
  struct Continuations {
    uint64_t IfFalse, IfTrue;
  };

  uint64_t assignWeights(ItemIndex Node, Continuations After);

  const Function &F;
  ItemIndex Root;
  llvm::DenseMap<ItemIndex, uint64_t> Weights;
  uint64_t Size;
  bool IsChain;
};

} // namespace gbt

#endif // GBT_MODEL_VECTORNUMBERING_H
