// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Integer arithmetic over finite domains, as formulas. A quantity knows each
// value that it can have, and when it reaches that value: the order encoding of
// Tamura et al. ("Compiling Finite Linear CSP into SAT", 2009). So the sum of n
// attributes takes n steps, and not one for each combination of their values.

#ifndef GBT_LIB_FEATURES_STAGED_QUANTITY_H
#define GBT_LIB_FEATURES_STAGED_QUANTITY_H

#include "Logic.h"
#include "gbt/Features/Staging.h"
#include <map>

namespace gbt::staged {

/// An operation fails if it would take too many formulas, or overflow.
class Quantity {
public:
  explicit Quantity(int64_t Constant) : Values(Constant, Constant) {}
  /// \p V must outlive it.
  Quantity(const Variable &V, Formula Exists)
      : Values(V.Values), Held(&V), IsDefined(std::move(Exists)) {}

  /// \p Operator is one of "+-*/". Division is C's, and by zero has no value.
  Expected<Quantity> apply(char Operator, const Quantity &Right) const;
  /// \p Operator is one of C's six.
  Expected<Truth> compare(StringRef Operator, const Quantity &Right) const;
  /// With \p To of each value in its place.
  Expected<Quantity> mapped(llvm::function_ref<int64_t(int64_t)> To) const;
  /// Zero wherever \p Counts does not hold. Where it does, this has a value.
  Expected<Quantity> orZero(const Formula &Counts) const;

private:
  /// For each value, the ways in which it comes about.
  using Cases = std::map<int64_t, std::vector<Formula>>;
  Quantity(Cases All, Formula IsDefined);

  Formula reaches(int64_t Bound) const;
  Formula is(int64_t Value) const;
  Expected<Cases> combine(char Operator, const Quantity &Right) const;
  void addInOrder(const Quantity &Many, const Quantity &Few);

  Domain Values;
  const Variable *Held = nullptr;
  /// Unless a variable holds it: that it reaches each value but the first.
  std::vector<Formula> Steps;
  Formula IsDefined = Formula::constant(true);
};

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_QUANTITY_H
