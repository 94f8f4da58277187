// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Replaces the marks of an optimised function by few increments. Once callees
// are inlined, many marks follow each other with nothing between them that
// could keep the program from going on. One counter then serves a whole path:
//
//   mark 1                                      counter   path
//   if (a) mark 2      if (a) p = counters      0         1 2 4
//   else mark 3        else p = counters + 1    1         1 3 4
//   mark 4             ++*p
//   f()                f()
//
// The paths are numbered as by Ball and Larus, "Efficient Path Profiling"
// (MICRO 1996). A path is counted after its last mark, and ahead of any call
// that may not return, any volatile or atomic access, and any jump back. So a
// probe's count is a sum of counters, each of which has passed its mark.

#ifndef GBT_LIB_INSTRUMENT_PATHS_COUNTPATHS_H
#define GBT_LIB_INSTRUMENT_PATHS_COUNTPATHS_H

#include "CounterArray.h"
#include "Marks.h"

namespace gbt {

/// Leaves the marks themselves in place.
void countPaths(llvm::Function &F, const Marks &Placed, CounterArray &Counters);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_PATHS_COUNTPATHS_H
