// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A flag or a mode gives no distance: it is right or it is not. What leads
// there are the conditions under which it is assigned, and so on for the
// variables of those (after Ferguson and Korel, "The Chaining Approach for
// Software Test Data Generation", 1996).
//
//   if (++s->ticks == 500) s->armed = 1;     a link
//   if (s->armed && s->open) ...             the target
//
// Variables are told apart by their struct and offset, or as globals. That only
// guides a search, so it need not be exact.

#ifndef GBT_LIB_GENERATE_SEQUENCE_CHAINS_H
#define GBT_LIB_GENERATE_SEQUENCE_CHAINS_H

#include "../Native/Machine.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

class Chains {
public:
  Chains(const Machine &Native, const CodeMap &Map);
  ~Chains();

  /// The comparisons that decide what \p Target compares, and itself.
  const llvm::BitVector &linksOf(uint32_t Target);

private:
  /// A global or a type of struct, and an offset in it.
  using Variable = std::pair<const void *, uint64_t>;
  struct Trees;
  class Slice;

  const Trees &treesOf(const llvm::Function &F);

  const Machine &Native;
  llvm::DenseMap<Variable, SmallVector<const llvm::Instruction *>> Stores;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Trees>> Dominators;
  std::map<uint32_t, llvm::BitVector> Known;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_CHAINS_H
