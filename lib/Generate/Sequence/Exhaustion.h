// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is known of all sequences, of any length and with any inputs.

#ifndef GBT_LIB_GENERATE_SEQUENCE_EXHAUSTION_H
#define GBT_LIB_GENERATE_SEQUENCE_EXHAUSTION_H

#include "llvm/ADT/BitVector.h"
#include <set>
#include <string>

namespace gbt {

struct Exhaustion {
  /// The markers that no sequence passes.
  llvm::BitVector Impossible;
  /// Of those, the ones that their function allows, if it is called by itself.
  llvm::BitVector UnitAllows;
  /// The switches that the proof has read. It holds for each product that
  /// agrees on them.
  std::set<uint32_t> Switches;
  /// What the proof assumes, as a clause that starts with "assuming".
  std::string Premise;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_EXHAUSTION_H
