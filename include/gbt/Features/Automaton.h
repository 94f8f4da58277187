// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A reconfiguration automaton says between which configurations a running
// product may switch. Each state is a partial configuration. It is written in
// YAML, beside a model that declares stages.

#ifndef GBT_FEATURES_AUTOMATON_H
#define GBT_FEATURES_AUTOMATON_H

#include "gbt/Features/Staging.h"
#include <map>

namespace gbt::staged {

/// An index into Automaton::States.
using StateID = unsigned;

struct State {
  std::string Name;
  SourceLine At;
  /// It deselects those that only other states list.
  std::vector<FeatureID> Listed;
  /// What else it demands, as that was written.
  std::string Where;
  /// All that a configuration needs to match it.
  std::vector<Constraint> Demands;
};

struct Transition {
  StateID From, To;
  SourceLine At;
  /// They only describe when it is taken.
  std::vector<std::string> Contexts;
};

struct CodeText {
  std::string Text;
  SourceLine At;
};

/// How a program shows its configuration, and how it is asked for another. All
/// texts are C or C++.
struct CodeBinding {
  /// An expression for some of the items that have a dynamic stage.
  std::map<FeatureID, CodeText> Variables;
  /// The arguments that ask for a state, unless they are its name.
  std::map<StateID, std::string> Requests;
  /// Each may be empty: a statement that sets the variables up, and an
  /// expression that tells by a request's `result` that it was granted.
  std::string Start, Success;
  /// The program has reasons of its own to refuse what the model allows.
  bool MayRefuse = false;
};

struct Automaton {
  std::string Path;
  std::vector<State> States;
  StateID Initial = 0;
  /// No two join the same states in the same direction.
  std::vector<Transition> Transitions;
  CodeBinding Code;
};

/// Where the automaton of a model is unless the user names one: for "fan.uvl",
/// "fan.automaton.yaml".
std::string automatonBeside(StringRef ModelPath);

/// A mistake in it is a PlacedError.
Expected<Automaton> readAutomaton(StringRef Path, const FeatureModel &Model);

} // namespace gbt::staged

#endif // GBT_FEATURES_AUTOMATON_H
