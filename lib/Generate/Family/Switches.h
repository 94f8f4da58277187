// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the lifted code can ask about its product. The first switches give the
// values of the dimensions, and each of the others whether an arm is there.

#ifndef GBT_LIB_GENERATE_FAMILY_SWITCHES_H
#define GBT_LIB_GENERATE_FAMILY_SWITCHES_H

#include "gbt/Features/ProductSpace.h"

namespace gbt::family {

class Switches {
public:
  /// The values of a switch, each with its products.
  using Positions = std::vector<std::pair<int32_t, ProductSet>>;

  explicit Switches(const ProductSpace &Space);

  /// The switch that is 1 in \p Set, and otherwise 0.
  uint32_t of(const ProductSet &Set);
  const Positions &operator[](uint32_t Switch) const { return All[Switch]; }

  std::vector<int32_t> valuesIn(const Point &P) const;
  /// The products in which the switches \p Read stand as in \p P.
  ProductSet agreeing(ArrayRef<uint32_t> Read, const Point &P) const;

private:
  const std::pair<int32_t, ProductSet> &positionIn(uint32_t Switch,
                                                   const Point &P) const;

  const ProductSpace *Space;
  std::vector<Positions> All;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_SWITCHES_H
