// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Switches.h"

namespace gbt::family {

Switches::Switches(const ProductSpace &Space) : Space(&Space) {
  for (auto [Index, D] : llvm::enumerate(Space.dimensions())) {
    Positions &Own = All.emplace_back();
    for (auto [Position, V] : llvm::enumerate(D.Values))
      Own.emplace_back(V.Number.value_or(0), Space.where(Index, Position));
  }
}

uint32_t Switches::of(const ProductSet &Set) {
  const Positions Wanted = {{0, ~Set}, {1, Set}};
  if (const auto Known = llvm::find(All, Wanted); Known != All.end())
    return Known - All.begin();
  All.push_back(Wanted);
  return All.size() - 1;
}

const std::pair<int32_t, ProductSet> &
Switches::positionIn(uint32_t Switch, const Point &P) const {
  return *llvm::find_if(All[Switch], [&](const auto &Each) {
    return Space->contains(Each.second, P);
  });
}

std::vector<int32_t> Switches::valuesIn(const Point &P) const {
  std::vector<int32_t> Values;
  for (uint32_t Switch = 0; Switch < All.size(); ++Switch)
    Values.push_back(positionIn(Switch, P).first);
  return Values;
}

ProductSet Switches::agreeing(ArrayRef<uint32_t> Read, const Point &P) const {
  ProductSet Set = Diagram::constant(true);
  for (uint32_t Switch : llvm::reverse(Read))
    Set &= positionIn(Switch, P).second;
  return Set;
}

} // namespace gbt::family
