// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine.h"
#include <deque>

namespace gbt::staged {

Machine::Machine(const FeatureModel &Model, const Automaton &A)
    : Model(Model), A(A), Sets(Model, orderItems(Model, A)),
      Successors(A.States.size()), Predecessors(A.States.size()) {
  for (const Transition &T : A.Transitions) {
    Successors[T.From].push_back(T.To);
    Predecessors[T.To].push_back(T.From);
  }
  for (const State &S : A.States)
    Matching.push_back(Sets.valid() & Sets.obeying(S.Demands));
}

Region Machine::at(StateID State, Diagram Set) const {
  Region R(A.States.size());
  R[State] = std::move(Set);
  return R;
}

Region Machine::close(Region R, bool IsForwards, const Region &Within) {
  std::deque<StateID> Grown;
  for (auto [State, Set] : llvm::enumerate(R))
    if (!Set.isFalse())
      Grown.push_back(State);
  // What lies next to the region. This is far smaller than its valid part,
  // so that is taken only once for all neighbours.
  Region Near(R.size());
  for (; !Grown.empty(); Grown.pop_front()) {
    const StateID State = Grown.front();
    R[State] |= Near[State] & Within[State];
    for (StateID Other : (IsForwards ? Successors : Predecessors)[State]) {
      if (R[Other] == Within[Other])
        continue;
      const Diagram Old = Near[Other];
      Near[Other] |= IsForwards ? Sets.after(R[State]) : Sets.before(R[State]);
      if (Near[Other] != Old &&
          !llvm::is_contained(llvm::drop_begin(Grown), Other))
        Grown.push_back(Other);
    }
  }
  return R;
}

Region Machine::reachableFrom(Region Start) {
  return close(std::move(Start), /*IsForwards=*/true, Matching);
}

Region Machine::leadingTo(Region Goal, const Region &Within) {
  return close(std::move(Goal), /*IsForwards=*/false, Within);
}

std::vector<Visit> Machine::path(const Region &Start, const Region &Goal) {
  // What lies within no, one, two reconfigurations of the start, and what lies
  // next to the last of these.
  std::vector<Region> Rings;
  Region Near = Start, Old(Start.size());
  std::vector<Visit> Path;
  while (true) {
    for (StateID State = 0; State < Near.size() && Path.empty(); ++State)
      if (const Diagram Found = Near[State] & Goal[State]; !Found.isFalse())
        Path.push_back({State, Sets.pick(Found, nullptr)});
    if (!Path.empty())
      break;
    assert(Near != Old && "the goal is out of reach");
    Region Ring = Rings.empty() ? Start : Rings.back();
    for (auto [State, Set] : llvm::enumerate(Ring))
      if (!Rings.empty() && Near[State] != Old[State])
        Set |= Near[State] & Matching[State];
    Old = std::exchange(Near, Region(Near.size()));
    for (const Transition &T : A.Transitions)
      Near[T.To] |= Sets.after(Ring[T.From]);
    Rings.push_back(std::move(Ring));
  }

  for (const Region &Ring : llvm::reverse(Rings)) {
    const Visit Later = Path.back();
    const Diagram Before = Sets.before(Sets.only(Later.Bound));
    const StateID State =
        *llvm::find_if(Predecessors[Later.State],
                       [&](StateID From) { return Ring[From].meets(Before); });
    Path.push_back({State, Sets.pick(Ring[State] & Before, &Later.Bound)});
  }
  std::reverse(Path.begin(), Path.end());
  return Path;
}

} // namespace gbt::staged
