// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Goes back and forth between sets of products and the terms of the engine.
// Each variable of the diagrams is a variable of one bit there. A term that
// depends on no others has a *table*: its values, each with its products.

#ifndef GBT_LIB_GENERATE_FAMILY_PRODUCTTERMS_H
#define GBT_LIB_GENERATE_FAMILY_PRODUCTTERMS_H

#include "Switches.h"
#include "gbt/Symbolic/Solver.h"

namespace gbt::family {

class ProductTerms {
public:
  /// The variables usually have the values of the product \p Usual.
  ProductTerms(const ProductSpace &Space, const Switches &Asked,
               const Point &Usual, sym::Solver &Solve);

  sym::Term termOf(const ProductSet &Set);
  sym::Term switchValue(uint32_t Switch);
  Point productIn(sym::Assignment &Values) const;

  /// Empty if there are too many values.
  using Table = SmallVector<std::pair<sym::Term, ProductSet>, 1>;

  /// From now on, tables are for these values of all other variables.
  void fixInputs(sym::Assignment Values);
  const Table &tableOf(sym::Term T);
  /// The products of \p Care for which \p Condition holds, if that can be told.
  /// Unless the inputs are fixed, it must depend on none.
  std::optional<ProductSet> setOf(sym::Term Condition, const ProductSet &Care);

private:
  Table combine(sym::Term T);

  const ProductSpace &Space;
  const Switches &Asked;
  sym::Solver &Solve;
  std::vector<sym::Term> Variables;
  /// By id. Each diagram is kept, so that its id stays its own.
  std::map<unsigned, std::pair<ProductSet, sym::Term>> Terms;
  sym::Assignment Inputs;
  std::map<const sym::Node *, Table> Tables;
  Table OfConstant;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_PRODUCTTERMS_H
