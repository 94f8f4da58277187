// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Works out what one test does in all the products that a variant stands for.
//
// A native run holds for every product that agrees on the switches which it has
// read, so a few runs mostly tell all. Where they do not, the engine runs the
// test once with its inputs fixed and the switches open, and the native runs
// check it.

#ifndef GBT_LIB_GENERATE_FAMILY_GENERALIZE_H
#define GBT_LIB_GENERATE_FAMILY_GENERALIZE_H

#include "../Search/Examine.h"
#include "../Workbench.h"
#include "Recipe.h"
#include "Standing.h"

namespace gbt::family {

/// What a test does in some products.
struct Behaviour {
  /// It has no markers.
  Examined Seen;
  ProductSet On;
  /// An expected Scalar whose Id is not 0 has the value of the recipe Id - 1,
  /// with its Bits as a mask.
  std::vector<Recipe> Recipes;
};

struct Generalized {
  /// They are disjoint. Each has passed or is a finding.
  std::vector<Behaviour> Cases;
  /// The products in which it passes each marker, and passes.
  std::map<uint32_t, ProductSet> Markers;
};

inline auto fieldsOf(Behaviour &B) { return std::tie(B.Seen, B.On, B.Recipes); }
inline auto fieldsOf(Generalized &G) { return std::tie(G.Cases, G.Markers); }

/// Parallel to \p Tests, which have no closing steps. The bench is set to the
/// product \p Home, which is tried first.
std::vector<Generalized> generalize(const Workbench &Bench,
                                    const Standing &Stands, const Point &Home,
                                    ArrayRef<Test> Tests);

/// The engine's part: one case for the products of \p Scope in which the test
/// of \p Sample returns. There is none if the engine cannot follow it exactly.
std::optional<Generalized> generalizeAtOnce(const Workbench &Bench,
                                            const Standing &Stands,
                                            const Examined &Sample,
                                            const ProductSet &Scope);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_GENERALIZE_H
