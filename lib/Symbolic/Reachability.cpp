// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reachability.h"
#include "llvm/ADT/DenseSet.h"
#include <queue>

namespace gbt::sym {

constexpr size_t MostGates = 800'000, NoLead = SIZE_MAX;

bool Reachability::translate(Term T) {
  visitNodes(
      T, [&](const Node *N) { return !IsReady || Logic.Made.contains(N); },
      [&](const Node *N) {
        if (!IsReady)
          return;
        Logic.add(*N);
        if (N->Is == Op::Variable)
          Variables.push_back(N);
        IsReady = Logic.size() < MostGates && !Effort.isExhausted();
      });
  return IsReady;
}

Reachability::Reachability(Meter &Effort, ArrayRef<Latch> Latches, Term GoesOn,
                           ArrayRef<Term> Targets)
    : Effort(Effort), Logic(Effort) {
  if (!translate(GoesOn) ||
      !llvm::all_of(Targets, [&](Term T) { return translate(T); }))
    return;
  Continues = Logic.wordOf(GoesOn)[0];
  for (Term T : Targets)
    Logic.keep(Goals.emplace_back(Logic.wordOf(T)[0]));

  // Only the latches that the targets depend on take part.
  llvm::DenseMap<const Node *, const Latch *> ByVariable;
  for (const Latch &L : Latches)
    ByVariable[L.Now.node()] = &L;
  llvm::DenseSet<Bit> IsState;
  for (size_t Next = 0; Next < Variables.size(); ++Next) {
    const Latch *L = ByVariable.lookup(Variables[Next]);
    if (!L)
      continue;
    if (!translate(L->Next))
      return;
    const Word Now = Logic.wordOf(L->Now), Then = Logic.wordOf(L->Next);
    for (size_t Position = 0; Position < Now.size(); ++Position) {
      Varying.push_back(Bits.size());
      Bits.push_back(
          {Now[Position], Then[Position], bool(L->Initial >> Position & 1)});
      IsState.insert(Now[Position]);
      Logic.keep(Now[Position]);
      Logic.keep(Then[Position]);
    }
  }
  for (Bit Each : Logic.inputs())
    if (!IsState.contains(Each))
      Logic.keep(InputBits.emplace_back(Each));
  Logic.keep(Continues);

  Levels = {Logic.input(false), Logic.input(false)};
  for (const StateBit &B : Bits)
    Logic.requireAny({-Levels[0], B.Initial ? B.Now : -B.Now});
  Logic.requireAny({-Levels[0], Levels[1]});
  // Most bits of most variables never change.
  for (uint32_t Number : Varying)
    Lemmas.push_back({{2 * Number + !Bits[Number].Initial}, 1});
  keepInductive();
  Lemmas.clear();
}

SmallVector<Bit> Reachability::bitsOf(const Cube &C, Bit StateBit::*Which,
                                      int Sign) const {
  SmallVector<Bit> Result;
  for (uint32_t Each : C)
    Result.push_back((Each & 1 ? Sign : -Sign) * (Bits[Each / 2].*Which));
  return Result;
}

bool Reachability::hasStart(const Cube &C) const {
  return llvm::all_of(
      C, [&](uint32_t Each) { return Bits[Each / 2].Initial == (Each & 1); });
}

/// The assumptions for the states that so many steps may have led to.
SmallVector<Bit> Reachability::frame(uint32_t Level) const {
  if (Level == 0)
    return {Levels[0]};
  return {-Levels[Level - 1], Levels[Level]};
}

/// The solver has just found a state and inputs for which none of \p Otherwise
/// holds. Keeps those bits of the state that this needs.
Reachability::Lead Reachability::lift(ArrayRef<Bit> Otherwise,
                                      size_t Successor) {
  Lead Found{{}, llvm::BitVector(InputBits.size()), Successor};
  SmallVector<Bit> Assumed;
  for (auto [Position, Each] : llvm::enumerate(InputBits)) {
    Found.Inputs[Position] = Logic.valueOf(Each);
    Assumed.push_back(Found.Inputs[Position] ? Each : -Each);
  }
  for (uint32_t Number : Varying)
    Found.States.push_back(2 * Number + Logic.valueOf(Bits[Number].Now));
  llvm::append_range(Assumed, bitsOf(Found.States, &StateBit::Now));
  Effort.charge(40 * Assumed.size());
  if (Logic.solve(Assumed, Otherwise) == Answer::No)
    llvm::erase_if(Found.States, [&](uint32_t Each) {
      return !Logic.needed(bitsOf({Each}, &StateBit::Now)[0]);
    });
  return Found;
}

/// Whether a step leads into \p C from a state outside it, of the level below
/// \p Level. On a No, \p C grows to all that the answer holds for.
Answer Reachability::isEntered(Cube &C, uint32_t Level) {
  if (Effort.isExhausted())
    return Answer::Unknown;
  SmallVector<Bit> Assumed = frame(Level - 1);
  Assumed.push_back(Continues);
  const SmallVector<Bit> Inside = bitsOf(C, &StateBit::Next);
  llvm::append_range(Assumed, Inside);
  const Answer Is = Logic.solve(Assumed, bitsOf(C, &StateBit::Now, -1));
  if (Is != Answer::No)
    return Is;
  Cube Core;
  for (auto [Each, Next] : llvm::zip_equal(C, Inside))
    if (Logic.needed(Next))
      Core.push_back(Each);
  if (hasStart(Core)) {
    const uint32_t Apart =
        *llvm::find_if(C, [&](uint32_t Each) { return !hasStart({Each}); });
    Core.insert(llvm::lower_bound(Core, Apart), Apart);
  }
  C = std::move(Core);
  return Answer::No;
}

/// Makes \p C larger, and returns the highest level at which it is not entered.
uint32_t Reachability::generalize(Cube &C, uint32_t Level) {
  constexpr unsigned MostMisses = 12;
  unsigned Misses = 0;
  for (uint32_t Each : Cube(C)) {
    Cube Larger = C;
    llvm::erase(Larger, Each);
    if (Larger.size() == C.size() || hasStart(Larger))
      continue;
    if (isEntered(Larger, Level) == Answer::No) {
      C = std::move(Larger);
      Misses = 0;
    } else if (++Misses == MostMisses) {
      break;
    }
  }
  while (Level + 1 < Levels.size() && isEntered(C, Level + 1) == Answer::No)
    ++Level;
  return Level;
}

void Reachability::addLemma(Cube C, uint32_t Level) {
  Effort.charge(20 * Lemmas.size());
  for (Lemma &Old : Lemmas)
    if (Old.Level && Old.Level <= Level && std::ranges::includes(Old.States, C))
      Old.Level = 0;
  const Bit IsOn = Logic.input(false);
  Logic.keep(IsOn);
  SmallVector<Bit> Clause = bitsOf(C, &StateBit::Now, -1);
  Clause.push_back(-IsOn);
  Logic.requireAny(Clause);
  Logic.requireAny({-Levels[Level], IsOn});
  Lemmas.push_back({std::move(C), Level, IsOn});
}

/// Shows that the one lead so far is not reached at the top level. On a Yes it
/// is, by way of the lead \p First.
Answer Reachability::block(std::vector<Lead> &Leads, size_t &First) {
  // The lowest level comes first, and then the latest lead.
  std::priority_queue<std::pair<int32_t, size_t>> Open;
  Open.emplace(1 - int32_t(Levels.size()), 0);
  if (First = 0; hasStart(Leads[0].States))
    return Answer::Yes;
  while (!Open.empty()) {
    const uint32_t Level = -Open.top().first;
    const size_t Index = Open.top().second;
    Cube C = Leads[Index].States;
    Effort.charge(20 * Lemmas.size());
    uint32_t Blocked = 0;
    for (const Lemma &Known : Lemmas)
      if (Known.Level >= std::max(Level, Blocked) &&
          std::ranges::includes(C, Known.States))
        Blocked = Known.Level;
    if (!Blocked) {
      const Answer Is = isEntered(C, Level);
      if (Is == Answer::Unknown)
        return Is;
      if (Is == Answer::Yes) {
        SmallVector<Bit> Otherwise = bitsOf(C, &StateBit::Next, -1);
        Otherwise.push_back(-Continues);
        Leads.push_back(lift(Otherwise, Index));
        if (First = Leads.size() - 1; hasStart(Leads.back().States))
          return Answer::Yes;
        // At the level of the start, the lead would have contained that.
        if (Level == 1)
          return Answer::Unknown;
        Open.emplace(1 - int32_t(Level), First);
        continue;
      }
      Blocked = generalize(C, Level);
      addLemma(std::move(C), Blocked);
    }
    Open.pop();
    // A longer run may still get there.
    if (Blocked + 1 < Levels.size())
      Open.emplace(-int32_t(Blocked + 1), Index);
  }
  return Answer::No;
}

Answer Reachability::pursue(size_t Target, std::vector<Assignment> &Inputs) {
  const Bit Goal = Goals[Target];
  // The lemmas that hold for good need no assumption.
  const Answer IsPossible = Logic.solve(Goal);
  if (IsPossible != Answer::Yes)
    return IsPossible;
  while (!Effort.isExhausted()) {
    SmallVector<Bit> Assumed = frame(Levels.size() - 1);
    Assumed.push_back(Goal);
    if (Logic.solve(Assumed) != Answer::Yes)
      break;
    std::vector<Lead> Leads = {lift(-Goal, NoLead)};
    size_t Index = NoLead;
    const Answer Is = block(Leads, Index);
    if (Is == Answer::Unknown)
      break;
    if (Is == Answer::No)
      continue;

    llvm::DenseMap<Bit, size_t> Positions;
    for (auto [Position, Each] : llvm::enumerate(InputBits))
      Positions[Each] = Position;
    for (; Index != NoLead; Index = Leads[Index].Successor) {
      Assignment &Values = Inputs.emplace_back();
      for (const Node *N : Variables) {
        uint64_t Value = 0;
        for (auto [Shift, Each] : llvm::enumerate(Logic.wordOf(Term(N))))
          if (auto Known = Positions.find(Each);
              Known != Positions.end() && Shift < 64)
            Value |= uint64_t(Leads[Index].Inputs[Known->second]) << Shift;
        Values.set(Term(N), Value);
      }
    }
    return Answer::Yes;
  }
  return Answer::Unknown;
}

/// Of the lemmas at the top, finds those that no step enters from outside all
/// of them, as Flanagan and Leino's Houdini does, and requires them for good.
void Reachability::keepInductive() {
  std::vector<Lemma *> Left;
  for (Lemma &Each : Lemmas)
    if (Each.Level + 1 == Levels.size() && !hasStart(Each.States))
      Left.push_back(&Each);
  auto IsEnteredNow = [&](const Lemma *L) {
    return llvm::all_of(bitsOf(L->States, &StateBit::Next),
                        [&](Bit B) { return Logic.valueOf(B); });
  };
  while (!Left.empty()) {
    SmallVector<Bit> Assumed = {Continues}, Entered;
    for (const Lemma *L : Left) {
      Assumed.push_back(L->IsOn ? L->IsOn
                                : bitsOf(L->States, &StateBit::Now, -1)[0]);
      Bit All = One;
      for (Bit Each : bitsOf(L->States, &StateBit::Next))
        All = Logic.both(All, Each);
      Entered.push_back(All);
    }
    Effort.charge(200 * Left.size());
    const Bit IsAsked = Assumed.emplace_back(Logic.input(false));
    Entered.push_back(-IsAsked);
    Logic.requireAny(Entered);
    const Answer Is =
        Effort.isExhausted() ? Answer::Unknown : Logic.solve(Assumed);
    if (Is == Answer::Yes)
      llvm::erase_if(Left, IsEnteredNow);
    Logic.require(-IsAsked);
    if (Is == Answer::Unknown)
      return;
    if (Is == Answer::No)
      break;
  }
  for (Lemma *L : Left) {
    Logic.requireAny(bitsOf(L->States, &StateBit::Now, -1));
    if (L->States.size() == 1)
      std::erase(Varying, L->States[0] / 2);
    L->Level = 0;
  }
}

void Reachability::deepen() {
  const Bit Top = Logic.input(false);
  Logic.keep(Top);
  Logic.requireAny({-Levels.back(), Top});
  Levels.push_back(Top);
  for (uint32_t Level = 1; Level + 1 < Levels.size(); ++Level) {
    for (Lemma &Each : Lemmas) {
      if (Cube Same = Each.States;
          Each.Level == Level && isEntered(Same, Level + 1) == Answer::No)
        Logic.requireAny({-Levels[++Each.Level], Each.IsOn});
    }
  }
  keepInductive();
  std::erase_if(Lemmas, [](const Lemma &Each) { return !Each.Level; });
}

} // namespace gbt::sym
