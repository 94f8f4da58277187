// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The compiler chooses the order of most operands and arguments. gbt executes
// Clang's choice, so it must know where another could give another result:
//
//   next() - next()       both write the same memory
//   square(a) + square(b) neither has an effect, so the order cannot show

#ifndef GBT_LIB_GENERATE_SUBJECT_ORDER_H
#define GBT_LIB_GENERATE_SUBJECT_ORDER_H

#include "Passes.h"

namespace gbt {

class Declarations;

/// As in Subject::OrderDependent. In doubt, a function is listed.
std::map<std::string, std::string> findOrderDependent(const Declarations &Unit);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_ORDER_H
