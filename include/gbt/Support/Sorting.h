// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// std::stable_sort of libstdc++ 12 draws a deprecation warning from Clang 19.

#ifndef GBT_SUPPORT_SORTING_H
#define GBT_SUPPORT_SORTING_H

#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace gbt {

/// Sorts \p Items by their keys, each of which it computes once. Those with
/// equal keys keep their order.
template <typename T, typename Function>
void sortBy(std::vector<T> &Items, Function KeyOf) {
  std::vector<std::pair<decltype(KeyOf(Items[0])), size_t>> Keys;
  for (size_t Index = 0; Index < Items.size(); ++Index)
    Keys.emplace_back(KeyOf(Items[Index]), Index);
  llvm::sort(Keys);
  std::vector<T> Sorted;
  for (size_t Index : llvm::make_second_range(Keys))
    Sorted.push_back(std::move(Items[Index]));
  Items = std::move(Sorted);
}

} // namespace gbt

#endif // GBT_SUPPORT_SORTING_H
