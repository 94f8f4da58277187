// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An expected value that differs between more products than a test could list.
// A *recipe* makes it from 0, by operations that some products skip:
//
//   value += 5;
//   #if GIFT
//   value += 2;
//   #endif

#ifndef GBT_LIB_GENERATE_FAMILY_RECIPE_H
#define GBT_LIB_GENERATE_FAMILY_RECIPE_H

#include "ProductTerms.h"

namespace gbt::family {

struct Operation {
  /// Add, Mul, And, Or or Xor. High bits have no say in low ones, so it does
  /// not matter how wide a number they are done in.
  sym::Op Is = sym::Op::Add;
  uint64_t Operand = 0;
  ProductSet On;

  bool operator==(const Operation &) const = default;
};
using Recipe = std::vector<Operation>;

inline auto fieldsOf(Operation &O) { return std::tie(O.Is, O.Operand, O.On); }

/// Nothing if there is no short one. It is right for the products \p Care.
std::optional<Recipe> recipeFor(sym::Term T, ProductTerms &Products,
                                const ProductSet &Care);

/// Only as many low bits count as the term had.
uint64_t follow(const Recipe &R, const ProductSpace &Space, const Point &P);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_RECIPE_H
