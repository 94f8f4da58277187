// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses a few real products, builds the test files for each as they will be
// written, and holds what was derived against what is measured there.

#ifndef GBT_LIB_GENERATE_FAMILY_PRODUCTS_H
#define GBT_LIB_GENERATE_FAMILY_PRODUCTS_H

#include "SourceTests.h"
#include "Visit.h"

namespace gbt::family {

/// The tests of \p Source that are not dropped, in the order of its functions.
std::vector<const FamilyTest *> testsOf(const Ledger &Book, StringRef Source);

/// Each test runs on one of them, and each goal that is covered at all is
/// covered on one.
std::vector<Point> chooseProducts(const Ledger &Book, const ProductSpace &Space,
                                  const ProductSet &Care);

inline std::string nameOfProduct(size_t Index) {
  return "product-" + std::to_string(Index + 1);
}

/// Rejects the tests that fail, and withdraws what a product contradicts.
/// \p OverlayFlags are those of overlayHeaders.
void confirm(const Expedition &Trip, const ProductSpace &Space,
             const SourceTests &File, ArrayRef<Point> Products,
             ArrayRef<std::string> OverlayFlags);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_PRODUCTS_H
