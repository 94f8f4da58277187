// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A *life cycle* is a staged configuration that matches the initial state of an
// automaton, and then any number of reconfigurations along its transitions.
// This decides what holds of all life cycles, however many there are: it
// follows sets of configurations, as in symbolic model checking (Burch et al.,
// 1990).
//
// The typical defect is a feature that is bound in a static stage, and that a
// later state needs the other way round.

#ifndef GBT_FEATURES_LIFECYCLES_H
#define GBT_FEATURES_LIFECYCLES_H

#include "gbt/Features/Automaton.h"
#include "gbt/Features/StagedProcess.h"
#include <array>

namespace gbt::staged {

enum class Property : uint8_t {
  /// Some valid configuration matches the initial state.
  Initialisation,
  /// Some life cycle reaches each state.
  Reachability,
  /// Each life cycle can go on.
  Progress,
  /// For any two states, some life cycle visits one and later the other.
  WeakLiveness,
  /// Each life cycle can go on to each other state.
  Liveness,
};

constexpr Property Properties[] = {Property::Initialisation,
                                   Property::Reachability, Property::Progress,
                                   Property::WeakLiveness, Property::Liveness};

/// As in "weak-liveness".
StringRef name(Property P);

struct Visit {
  StateID State;
  Configuration Bound;
};

/// Why a life cycle cannot take a transition.
struct Refusal {
  StateID To;
  std::vector<Constraint> Because;
};

struct Failure {
  /// The state that is not reached; for progress, the one that is not left.
  StateID State;
  /// For liveness of either kind: the states from which it is not reached.
  std::vector<StateID> From;
  /// It goes as far towards the state as it can. It is empty only if no life
  /// cycle exists at all.
  std::vector<Visit> LifeCycle;
  /// At its end. There are none if the automaton has no way on.
  std::vector<Refusal> Refusals;
  /// A failure of an earlier property already shows it.
  bool IsConsequence = false;
};

struct Verdict {
  bool Holds = true;
  /// At most one for each state.
  std::vector<Failure> Failures;
};

/// Numbers of configurations, which are exact up to 2^53.
struct StateFigures {
  double Matching = 0, Reachable = 0;
  /// Of the reachable ones.
  double Stuck = 0, NotLive = 0;
};

struct UnmatchedState {
  StateID State;
  std::vector<Constraint> Because;
};

/// A state that some life cycles reach, but none that starts with some steps.
struct BlockedState {
  StateID State;
  /// The first that has this effect.
  size_t Step;
};

struct LifeCycleCheck {
  double NumProducts = 0, NumConfigurations = 0;
  /// Parallel to the states.
  std::vector<StateFigures> Figures;
  /// Those that no valid configuration matches.
  std::vector<UnmatchedState> Unmatched;
  std::array<Verdict, std::size(Properties)> Verdicts;
  std::vector<BlockedState> Blocked;

  Verdict &of(Property P) { return Verdicts[size_t(P)]; }
  const Verdict &of(Property P) const { return Verdicts[size_t(P)]; }
};

/// \p Model is not void. \p Steps are those of a staged process, if there is
/// one to check, up to its dead end.
LifeCycleCheck checkLifeCycles(const FeatureModel &Model, const Automaton &A,
                               ArrayRef<Step> Steps = {});

} // namespace gbt::staged

#endif // GBT_FEATURES_LIFECYCLES_H
