// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The sequences that the user asks for whatever they cover: all paths to a
// depth, a random sample, and inputs at their limits.

#ifndef GBT_LIB_GENERATE_SEQUENCE_REQUESTS_H
#define GBT_LIB_GENERATE_SEQUENCE_REQUESTS_H

#include "../Search/Examine.h"
#include "../Workbench.h"

namespace gbt {

/// Each passes, has a Purpose, and is none of \p Chosen, the tests of the
/// goals. It warns where they are fewer than were asked for.
std::vector<Examined> requestedTests(const Workbench &Bench,
                                     ArrayRef<Examined> Chosen);

/// For a worker. \p Breaking ends with a step that breaks the invariant;
/// returns a finding that expects it to hold.
std::optional<Examined> reproduce(const Workbench &Bench,
                                  const Protocol::Invariant &Broken,
                                  const Examined &Breaking);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_REQUESTS_H
