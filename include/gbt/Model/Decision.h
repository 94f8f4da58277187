// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the vectors of a decision mean: its value, which terms were effective,
// and which vectors prove a term independent (unique-cause MC/DC).
//
// Terms are addressed by their position in a Vector.

#ifndef GBT_MODEL_DECISION_H
#define GBT_MODEL_DECISION_H

#include "gbt/Model/VectorNumbering.h"

namespace gbt {

class DecisionTree {
public:
  DecisionTree(const Function &F, ItemIndex Root);

  ArrayRef<ItemIndex> terms() const { return Terms; }

  /// The value that the decision's user sees, after the root's negation.
  bool result(const Vector &V) const;

  /// For each term, whether flipping it alone would flip the result. A skipped
  /// term is not effective, and masks no other.
  std::vector<bool> effectiveTerms(const Vector &V) const;

  /// For each term, two indices into \p Seen whose vectors differ in that term
  /// and in the result, and in no other term that both evaluated. The term is
  /// false in the first.
  std::vector<std::optional<std::pair<size_t, size_t>>>
  independencePairs(ArrayRef<Vector> Seen) const;

  /// Few vectors that, added to \p Seen, give a pair to every term that can
  /// have one. They respect constants, but not dependencies between terms.
  std::vector<Vector> missingVectors(ArrayRef<Vector> Seen) const;

  /// Whether the constant terms leave it possible...
  /// ...for \p Expression to have its own value \p Value,
  bool canEvaluateTo(ItemIndex Expression, bool Value) const;
  /// ...for a term to be effective with \p Value,
  bool canBeEffective(size_t Term, bool Value) const;
  /// ...and for a term to have an independence pair.
  bool canBeIndependent(size_t Term) const;

private:
  BooleanTree Tree;
  std::vector<ItemIndex> Terms;
  /// By node and own value, whether the other nodes can let it decide.
  SmallVector<std::array<bool, 2>, 3> IsUnmasked;
};

} // namespace gbt

#endif // GBT_MODEL_DECISION_H
