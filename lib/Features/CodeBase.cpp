// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/CodeBase.h"

namespace gbt {

std::vector<ConditionalCode> variantArms(const Family &Code) {
  std::vector<ConditionalCode> Arms;
  for (const auto &[Path, File] : Code.Files)
    for (const FamilyArm &Arm : File.Arms)
      if (Arm.IsVariant)
        Arms.push_back({{Path, Arm.Line}, Arm.Presence});
  return Arms;
}

/// Notes each of \p Some under its index in \p All. Both are ordered by place.
template <typename Placed>
static void addReached(const std::vector<Placed> &Some,
                       const std::vector<Placed> &All,
                       std::map<unsigned, Condition> &Reached) {
  for (const Placed &One : Some) {
    const auto Found = std::ranges::lower_bound(All, One.At, {}, &Placed::At);
    if (Found == All.end() || Found->At != One.At || One.Presence.isFalse())
      continue;
    auto [Known, IsNew] = Reached.emplace(Found - All.begin(), One.Presence);
    if (Known->second != One.Presence)
      Known->second = Known->second || One.Presence;
  }
}

void CodeBase::addUnit(UnitGroup Unit, const Family &Alone) {
  addReached(Alone.Errors, Code.Errors, Unit.Errors);
  auto Group = llvm::find_if(Groups, [&](const UnitGroup &G) {
    return G.AreSources == Unit.AreSources && G.Errors == Unit.Errors &&
           G.Defined == Unit.Defined;
  });
  if (Group == Groups.end())
    Group = Groups.insert(Group, std::move(Unit));
  addReached(variantArms(Alone), Arms, Group->Arms);
}

void CodeBase::groupByFile() {
  UnitGroup Others;
  std::map<StringRef, UnitGroup> Own;
  for (auto [Index, E] : llvm::enumerate(Code.Errors))
    (OptionalSources.contains(E.At.Path) ? Own[E.At.Path] : Others)
        .Errors.emplace(Index, E.Presence);
  for (auto [Index, Arm] : llvm::enumerate(Arms))
    (Own.contains(Arm.At.Path) ? Own[Arm.At.Path] : Others)
        .Arms.emplace(Index, Arm.Presence);
  for (UnitGroup &Group : llvm::make_second_range(Own)) {
    Group.Errors.insert(Others.Errors.begin(), Others.Errors.end());
    Groups.push_back(std::move(Group));
  }
  Groups.push_back(std::move(Others));
}

} // namespace gbt
