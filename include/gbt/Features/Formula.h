// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A statement about a product: which features it selects, and how large their
// values are. Unlike a presence condition, a formula knows nothing of macros,
// is kept as it was written, and can count, as the groups of a model need to.
//
// Formulas are immutable and share their operands, so they are cheap to copy.

#ifndef GBT_FEATURES_FORMULA_H
#define GBT_FEATURES_FORMULA_H

#include "gbt/Support/LLVM.h"
#include <memory>
#include <vector>

namespace gbt {

/// An index into FeatureModel::Features.
using FeatureID = unsigned;

class Formula {
public:
  enum class Kind { Selected, Reaches, Not, All, Any, Same, AtLeast };

  static Formula constant(bool Value) { return Value ? all({}) : any({}); }
  static Formula selected(FeatureID F);
  /// The value that \p F has if it is selected is \p Bound or more.
  static Formula reaches(FeatureID F, int64_t Bound);
  static Formula all(std::vector<Formula> Operands);
  static Formula any(std::vector<Formula> Operands);
  static Formula same(Formula A, Formula B);
  static Formula implies(Formula A, Formula B);
  /// \p Count or more of \p Operands hold.
  static Formula atLeast(int64_t Count, std::vector<Formula> Operands);
  Formula operator!() const;

  Kind kind() const { return Root->Is; }
  /// Whether it is written as constant() writes \p Value.
  bool isConstant(bool Value) const {
    return operands().empty() && kind() == (Value ? Kind::All : Kind::Any);
  }
  FeatureID feature() const { return Root->Feature; }
  /// The bound of Reaches, or the count of AtLeast.
  int64_t number() const { return Root->Number; }
  ArrayRef<Formula> operands() const { return Root->Operands; }
  unsigned depth() const { return Root->Depth; }
  /// Equal for copies of one formula, as long as one of them lives.
  const void *identity() const { return Root.get(); }

private:
  struct Node {
    Kind Is;
    std::vector<Formula> Operands;
    FeatureID Feature = 0;
    int64_t Number = 0;
    unsigned Depth = 0;
  };
  explicit Formula(Node N);

  std::shared_ptr<const Node> Root;
};

/// Visits the parts of \p F that are about one feature.
void forEachAtom(const Formula &F,
                 llvm::function_ref<void(const Formula &)> Visit);

} // namespace gbt

#endif // GBT_FEATURES_FORMULA_H
