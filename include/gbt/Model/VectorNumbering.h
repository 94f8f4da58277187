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

#include "gbt/Model/BooleanTree.h"

namespace gbt {

class VectorNumbering {
public:
  VectorNumbering(const Function &F, ItemIndex Root);

  /// Every number is less than this. It saturates, and then the weights are
  /// meaningless.
  uint64_t size() const { return Size; }

  uint64_t weight(ItemIndex Term) const {
    return Weights[Tree[Tree.find(Term)].FirstTerm];
  }

  /// Whether there is just one way to each term that is no constant, so that
  /// the outcome of the last of them tells the vector.
  bool isChain() const { return IsChain; }

  /// The vector with this number, if there is one.
  std::optional<Vector> decode(uint64_t Number) const;

private:
  BooleanTree Tree;
  SmallVector<uint64_t, 2> Weights;
  uint64_t Size = 0;
  bool IsChain = false;
};

} // namespace gbt

#endif // GBT_MODEL_VECTORNUMBERING_H
