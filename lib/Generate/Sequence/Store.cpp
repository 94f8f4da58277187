// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Store.h"

namespace gbt {

/// What the allocator and the table take besides.
constexpr uint64_t Overhead = 48;

static uint64_t sizeOf(const Value &V) {
  uint64_t Size = sizeof(V) + V.Bytes.size();
  for (const Value &Part : V.Parts)
    Size += sizeOf(Part);
  return Size;
}

NodeIndex Store::find(StringRef State) const {
  const auto Known = ByState.find(State);
  return Known == ByState.end() ? NoIndex : Known->second;
}

uint32_t Store::addWay(Test Calls) {
  Used += sizeof(Calls);
  for (const Value &V : llvm::make_second_range(Calls.Globals))
    Used += Overhead + sizeOf(V);
  for (const Step &Call : Calls.Steps) {
    Used += Overhead + sizeof(Call);
    for (const Value &V : Call.Arguments)
      Used += sizeOf(V);
  }
  Ways.push_back(std::move(Calls));
  return Ways.size() - 1;
}

NodeIndex Store::add(Node New) {
  const auto [Known, IsNew] = ByState.try_emplace(New.State, Nodes.size());
  New.State = Known->first();
  if (IsNew) {
    Used += Overhead + sizeof(New) + New.State.size();
    Nodes.push_back(New);
  } else if (New.Depth < Nodes[Known->second].Depth) {
    Nodes[Known->second] = New;
  }
  return Known->second;
}

} // namespace gbt
