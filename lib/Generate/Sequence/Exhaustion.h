// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is known of all sequences, of any length and with any inputs. It rests
// on Symbolic/States.h alone: no native search, bound or restriction has a
// part.

#ifndef GBT_LIB_GENERATE_SEQUENCE_EXHAUSTION_H
#define GBT_LIB_GENERATE_SEQUENCE_EXHAUSTION_H

#include "../Solving/Solving.h"
#include <set>

namespace gbt {

struct Workbench;

struct Exhaustion {
  /// The markers that no sequence passes.
  llvm::BitVector Impossible;
  /// Of those, the ones that their function allows, if it is called by itself.
  llvm::BitVector UnitAllows;
  /// The switches that the proof has read. It holds for each product that
  /// agrees on them.
  std::set<uint32_t> Switches;
  /// What the proof assumes, as a clause that starts with "assuming".
  std::string Premise;
};

/// A part of an Exhaustion, as a worker sends it.
struct Refuted {
  std::vector<uint32_t> Impossible, UnitAllows;
  std::set<uint32_t> Switches;
  std::set<std::string> Premises;
};

struct ExhaustionReport {
  Effort Spent = 0;
  bool WasShortOfEffort = false;
  /// As in sym::Proof.
  std::string Obstacle;
};

/// For each marker that \p For wants, looks for a sequence that passes it, or
/// shows that there is none and has \p Tell know.
ExhaustionReport exhaust(const Workbench &Bench, Effort Budget, Prospector &For,
                         llvm::function_ref<void(const Refuted &)> Tell);

/// A message, if it is proved that the user's assumptions and restrictions
/// allow no step at all; and otherwise empty.
std::string findContradiction(const Workbench &Bench);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_EXHAUSTION_H
