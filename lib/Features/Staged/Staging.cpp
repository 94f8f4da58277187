// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Staging.h"
#include "Logic.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::staged {

Domain::Domain(std::vector<int64_t> Values) : Listed(std::move(Values)) {
  llvm::sort(Listed);
  Listed.erase(llvm::unique(Listed), Listed.end());
  Min = Listed.front();
  Max = Listed.back();
  if (Max - Min + 1 == std::ssize(Listed))
    Listed.clear();
}

uint64_t Domain::rankOf(int64_t Value) const {
  return isRange() ? std::clamp(Value, Min, Max + 1) - Min
                   : llvm::lower_bound(Listed, Value) - Listed.begin();
}

Formula Variable::reaches(int64_t Bound) const {
  const uint64_t Rank = Values.rankOf(Bound);
  return Rank == 0 || Rank == Values.size()
             ? Formula::constant(Rank == 0)
             : Formula::reaches(Holder, Values[Rank]);
}

Formula Variable::within(int64_t Low, int64_t High) const {
  if (Values.rankOf(Low) >= Values.rankOf(High + 1))
    return Formula::constant(false);
  return allOf({reaches(Low), negated(reaches(High + 1))});
}

std::string Variable::spell(int64_t Value) const {
  return Names.empty() ? std::to_string(Value) : Names[Value];
}

std::string Variable::describeValues() const {
  if (Values.size() == 1)
    return spell(Values.front());
  if (Names.empty() && Values.isRange())
    return "from " + spell(Values.front()) + " to " + spell(Values.back());
  SmallVector<std::string> All;
  for (uint64_t Index = 0; Index < Values.size(); ++Index)
    All.push_back(spell(Values[Index]));
  return "one of " + llvm::join(All, ", ");
}

Formula Item::exists() const {
  return isAttribute() ? Formula::selected(Owner) : Formula::constant(true);
}

Formula Item::has(int64_t Wanted) const {
  const Formula Selected = Formula::selected(Owner);
  if (isAttribute())
    return allOf({Selected, Value->is(Wanted)});
  return Wanted ? Selected : !Selected;
}

size_t Staging::indexOf(FeatureID ID) const {
  return llvm::partition_point(Items,
                               [&](const Item &I) { return I.ID < ID; }) -
         Items.begin();
}

} // namespace gbt::staged
