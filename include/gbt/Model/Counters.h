// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the probe counts of a unit into the counters of its items.
//
// Each counter but Abrupt is a sum of probes, or is implied by such a sum, so a
// value above zero is evidence that the event took place, even after a crash, a
// race or a snapshot. Abrupt is a difference, clamped at zero.
//
// These counters are derived; the rest are measured (Item::Probes):
//   - A Break, Continue or Goto jumps whenever it starts; a Return has its own
//     probes. A jump adds to the same counter of each item that it leaves.
//   - A statement whose end is unobserved has Unobserved = Started. That of a
//     Return goes up as a jump does, and any other to the parent block only.
//   - The `if` of an `else if` and its block, unless measured, end normally
//     when one of its branches does.
//   - The Program has the Started of its body, and a Conditional that of its
//     decision.
//   - An AndThen or OrElse takes its outcomes from its operands. Its left
//     operand starts when it does, and the right one when the left has the
//     neutral value. And and Or are measured, and their operands have started
//     when they have a value. A constant has its value whenever it starts.
//     Where neither a probe nor a parent tells Started, it is that of the first
//     operand that is no constant, or for a term True + False.
//   - Effective outcomes follow from the vectors, where those are recorded.

#ifndef GBT_MODEL_COUNTERS_H
#define GBT_MODEL_COUNTERS_H

#include "gbt/Model/VectorNumbering.h"
#include <array>
#include <memory>

namespace gbt {

struct Counters {
  std::array<uint64_t, NumCounters> Values = {};

  uint64_t &operator[](Counter C) { return Values[unsigned(C)]; }
  uint64_t operator[](Counter C) const { return Values[unsigned(C)]; }
};

/// The counters that an item of this kind and role has.
SmallVector<Counter> countersOf(const Item &I);

struct VectorCount {
  Vector Values;
  uint64_t Count = 0;
};

struct FunctionCounts {
  /// Parallel to Function::Items.
  std::vector<Counters> Items;
  /// Parallel to Function::Decisions: the vectors seen, where those are
  /// recorded.
  std::vector<std::vector<VectorCount>> Vectors;
};

/// \p Probes has one count for each probe of the unit. Sums saturate.
FunctionCounts deriveCounters(const Function &F, ArrayRef<uint64_t> Probes);

struct VectorProbes {
  Vector Values;
  /// Each of them alone shows that the decision had these values.
  std::vector<ProbeIndex> Probes;
};

/// The inverse of deriveCounters, for those who aim at a counter: the probes of
/// which any one alone makes it positive. Lists of probes are in order.
///
/// It is made in about the time of one derivation. An answer takes time by its
/// length, or for the counter of a jump by the size of the item.
class ProbeMap {
public:
  /// \p F must outlive the map.
  explicit ProbeMap(const Function &F);

  /// Abrupt has none.
  std::vector<ProbeIndex> probesOf(ItemIndex Index, Counter C) const;
  /// Those that make any of \p Any positive, as Obligation::Evidence asks.
  std::vector<ProbeIndex> probesOf(ItemIndex Index, CounterSet Any) const;

  /// Every vector that F.Decisions[\p Number] can record.
  std::vector<VectorProbes> vectorsOf(size_t Number) const;

private:
  struct Formulas;
  std::shared_ptr<const Formulas> Derived;
};

} // namespace gbt

#endif // GBT_MODEL_COUNTERS_H
