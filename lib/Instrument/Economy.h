// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the probes of a function that are sums of others, and so need no code.
//
// Tokens are conserved, so the probes just ahead of a piece of code add up to
// those just behind it. Only sums are used, and never differences:
//
//   x = 1;              the start of `x = 1` is the sum of
//   if (a) f();           the probe ahead of f(), which is also a's `true`,
//   g();                  and the one in the missing else; and g() starts as
//                         often as the two branches end
//
// A probe is taken from *earlier* ones only if no code at all lies between
// them. In an optimised build it is also taken from *later* ones, across code
// that calls nothing which may not return. So a crash can lose the last few
// statements that ran, but nothing is ever counted that did not.

#ifndef GBT_LIB_INSTRUMENT_ECONOMY_H
#define GBT_LIB_INSTRUMENT_ECONOMY_H

#include "gbt/Frontend/Site.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

using ProbeSum = SmallVector<ProbeIndex, 2>;

struct Savings {
  /// By the probe that is left out, those that are kept and add up to it.
  llvm::DenseMap<ProbeIndex, ProbeSum> Sums;
  /// By loop, the probe that counts how often its condition was true. It can be
  /// added to once the loop has ended.
  llvm::DenseMap<ItemIndex, ProbeIndex> Hoisted;
};

/// \p F has all its probes, which start at \p First. Those that are \p Optional
/// have code of their own, which can be left out.
Savings findSavings(const Function &F, const FunctionSites &Facts,
                    ProbeIndex First, const llvm::BitVector &Optional);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_ECONOMY_H
