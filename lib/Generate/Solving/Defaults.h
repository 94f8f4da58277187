// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The globals and the results of stubs that a test leaves alone are inputs too.

#ifndef GBT_LIB_GENERATE_SOLVING_DEFAULTS_H
#define GBT_LIB_GENERATE_SOLVING_DEFAULTS_H

#include "../Search/Catalog.h"
#include "gbt/Generate/Test.h"

namespace gbt {

class Defaults {
public:
  /// Has \p T set those that its last call may read, to what they are anyway.
  Defaults(const Subject &S, const Catalog &Menu, Test &T);
  /// Takes back what \p T still has as it was added.
  void drop(Test &T) const;

private:
  const Interface &Api;
  std::map<GlobalIndex, Value> Added;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SOLVING_DEFAULTS_H
