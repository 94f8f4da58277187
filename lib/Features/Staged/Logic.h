// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The logic of constraints. A comparison is neither true nor false if it asks
// for an attribute of a deselected feature, so there are three values (Kleene),
// and a constraint holds unless it is false. With Sensor deselected:
//
//   Boost => Sensor.rate >= 2               holds
//   Boost => Sensor & Sensor.rate >= 2      holds only without Boost

#ifndef GBT_LIB_FEATURES_STAGED_LOGIC_H
#define GBT_LIB_FEATURES_STAGED_LOGIC_H

#include "gbt/Features/Formula.h"
#include <optional>

namespace gbt::staged {

/// Unlike those of Formula, these fold constants.
Formula negated(const Formula &F);
Formula allOf(std::vector<Formula> Operands);
Formula anyOf(std::vector<Formula> Operands);

class Truth {
public:
  explicit Truth(Formula F) : NotFalse(std::move(F)) {}
  /// It has no value unless \p IsDefined holds.
  Truth(const Formula &F, const Formula &IsDefined);

  static Truth all(std::vector<Truth> Operands);
  static Truth any(std::vector<Truth> Operands);
  static Truth implies(Truth A, Truth B);
  static Truth same(Truth A, Truth B);
  Truth operator!() const;

  const Formula &isNotFalse() const { return NotFalse; }
  const Formula &isTrue() const { return True ? *True : NotFalse; }

private:
  static Truth combine(Formula (*Join)(std::vector<Formula>),
                       ArrayRef<Truth> Operands);

  Formula NotFalse;
  /// Only if it can lack a value.
  std::optional<Formula> True;
};

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_LOGIC_H
