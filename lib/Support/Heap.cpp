// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Heap.h"
#include <array>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>

namespace gbt {

void preferHugePages() {
  // Advice holds only for what the heap has now. So grow it, in the largest
  // blocks that glibc can be kept from mapping apart, and keep it that size.
  constexpr int HugePage = 2 << 20, BlockSize = 28 << 20, NumBlocks = 8;
  mallopt(M_MMAP_THRESHOLD, BlockSize + 2 * HugePage);
  mallopt(M_TRIM_THRESHOLD, 2 * NumBlocks * BlockSize);
  // The heaps of other threads would grow page by page.
  mallopt(M_TOP_PAD, 4 * HugePage);
  std::array<void *, NumBlocks> Blocks{};
  for (void *&Block : Blocks)
    if ((Block = std::aligned_alloc(HugePage, BlockSize)))
      madvise(Block, BlockSize, MADV_HUGEPAGE);
  for (void *Block : Blocks)
    std::free(Block);
}

} // namespace gbt
