// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Code with state is tested by *sequences*: one call that starts the system,
// and then any number of steps. No test sets the state by hand, so each state
// that a test shows is one that the program can really be in.
//
//   struct light s = {0};
//   light_init(&s);                  a start
//   light_step(&s, 1, 0);            a step
//
// A *clause* is an expression of the user's, `[FUNCTION:] EXPRESSION`, over the
// state, the globals, and the parameters and `result` of a step. Clauses become
// part of the thunks, where they set off markers or end the run. So searches
// and proofs know nothing of them.

#ifndef GBT_GENERATE_SEQUENCES_H
#define GBT_GENERATE_SEQUENCES_H

#include "gbt/Generate/Interface.h"

namespace gbt {

/// Which stored state a search goes on from.
enum class Strategy : uint8_t { BestFirst, Random, DepthFirst, BreadthFirst };

/// A waypoint or a scenario that gbt itself asks for, and has words for.
struct SequenceGoal {
  /// As those of a Route.
  std::string Kind, Text, Description, Phrase;
  std::string Clauses;
  /// It is a list of waypoints.
  bool HasGaps = false;
};

struct SequenceOptions {
  /// Names or globs. With no Init, the state starts as zero.
  std::string Init;
  std::vector<std::string> Steps, Classes;
  /// Variables that a test sets ahead of each step.
  std::vector<std::string> Inputs;

  /// Each is a list of clauses that are to hold in this order. Any steps may
  /// come between waypoints, but in a scenario only where it has `...`.
  std::vector<std::string> Waypoints, Scenarios;
  std::vector<SequenceGoal> Goals;
  /// gbt has written the file of the first step, so its own code is no goal.
  bool HasDriver = false;
  /// Clauses that hold after each step. A run that breaks an invariant is a
  /// finding, and one that breaks a restriction is not looked into.
  std::vector<std::string> Invariants, Restrictions;
  /// Each is "EXPRESSION [in VALUES]".
  std::vector<std::string> Modes;
  bool CoversDefUse = false;
  /// Functions that each test calls at its end.
  std::vector<std::string> Postamble;

  /// Tests besides those of the goals: for each path of so many steps; so many
  /// at random, with steps that are weighted as "WEIGHT: CLAUSE"; and variants
  /// with inputs at their limits.
  unsigned AllRuns = 0, NumRandomRuns = 0;
  std::vector<std::string> Profile;
  bool AddsBoundaries = false;

  /// The most steps of a test; 0 leaves it to gbt.
  unsigned Depth = 0;
  /// Jobs take turns among these; if empty, gbt chooses.
  std::vector<Strategy> Strategies;
  /// The most bytes of states that a worker stores.
  uint64_t StoreLimit = uint64_t(512) << 20;

  bool areWanted() const { return !Steps.empty() || !Classes.empty(); }
  /// Whether it names goals or tests of its own.
  bool isSpecific() const {
    return !Waypoints.empty() || !Scenarios.empty() || !Invariants.empty() ||
           !Modes.empty() || CoversDefUse;
  }
};

/// The calls that start one kind of state, and those that step it.
struct Reactor {
  /// Of the object that holds the state; NoIndex if globals hold all of it.
  TypeIndex State = NoIndex;
  std::vector<CallableIndex> Starts, Steps;
};

/// What SequenceOptions come to in one subject.
struct Protocol {
  /// One for each class, or else one in all.
  std::vector<Reactor> Reactors;
  /// A test may then have several objects.
  bool IsOfClasses = false;
  /// A public member of the first class that no test uses, and through which a
  /// program could reach other states; or empty.
  std::string Bypass;
  /// The symbols of SequenceOptions::Inputs.
  std::vector<std::string> Inputs;
  /// The variables in which a reference model has to agree.
  std::vector<GlobalIndex> Outputs;
  std::vector<CallableIndex> Postamble;
  unsigned Depth = 0;
  bool HasDriver = false;

  struct Invariant {
    /// It is hit when the invariant is broken.
    uint32_t Marker = 0;
    /// Takes the state, if that is an object, and returns whether it holds.
    CallableIndex Check = 0;
    std::string Text;
  };
  std::vector<Invariant> Invariants;
  /// For each kind of step in the profile, its marker and its weight.
  std::vector<std::pair<uint32_t, unsigned>> Profile;
  /// It is hit by a step that meets all assumptions and restrictions.
  uint32_t StepMarker = 0;
};

/// The harness calls this with whether a restriction holds. It is an
/// assumption that no proof may make.
inline constexpr llvm::StringLiteral RestrictFunction = "__gbt_restrict";
/// Variables whose symbols start so belong to the clauses, and to no test file.
inline constexpr llvm::StringLiteral GhostPrefix = "__gbt_";
/// Between these two markers a clause is evaluated, so no other counts.
constexpr uint32_t PauseMarker = 0xfffffffe, ResumeMarker = 0xffffffff;

} // namespace gbt

#endif // GBT_GENERATE_SEQUENCES_H
