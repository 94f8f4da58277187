// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A report fills much fresh memory and reads it once. With small pages, their
// faults take a quarter of its time.

#ifndef GBT_SUPPORT_HEAP_H
#define GBT_SUPPORT_HEAP_H

namespace gbt {

/// Asks for huge pages behind the next allocations of this thread. It is only a
/// hint, and commits no memory.
void preferHugePages();

} // namespace gbt

#endif // GBT_SUPPORT_HEAP_H
