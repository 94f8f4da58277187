// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which markers a system with state can pass, in runs of any length.
//
// Each step is executed once, as in Proof.h, from a state that is free. That
// gives the precondition of each marker, and the next state, as terms. A search
// then works back from each precondition through sets of states, until it gets
// to the start or has exhausted them.

#ifndef GBT_SYMBOLIC_STATES_H
#define GBT_SYMBOLIC_STATES_H

#include "gbt/Symbolic/Proof.h"
#include <functional>

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace gbt::sym {

/// What a thunk finds behind one of its arguments.
struct Supply {
  enum class Kind : uint8_t {
    /// Any Size bytes. A pointer among them may point anywhere.
    Bytes,
    /// A pointer to any Size bytes, which nothing else overlaps.
    Object,
    /// That, or null.
    OptionalObject,
    /// The object that System::Home describes, and a pointer to it.
    Itself,
    Home,
    /// A pointer to the state, plus Size.
    State,
  };

  Kind Is = Kind::Bytes;
  uint64_t Size = 0;
};

/// A call of `void Thunk(void **Arguments, void *Result)`.
struct Action {
  const llvm::Function *Thunk = nullptr;
  std::vector<Supply> Arguments;
  uint64_t ResultSize = 0;
  bool ReturnsHome = false;
  /// No call follows it.
  bool IsLast = false;
};

struct System {
  /// A run is one of the starts, if there are any, and then any steps.
  std::vector<Action> Starts, Steps;
  /// The size of the object that holds the state, or else with IsIndirect a
  /// pointer to that. It is zero at first.
  uint64_t Home = 0;
  bool IsIndirect = false;
  /// Variables that may have any value at each call.
  llvm::DenseSet<const llvm::GlobalVariable *> Unsteady;
  /// Stand-ins that are taken to return any value and do nothing else, as long
  /// as they are given no pointer to anything that can change.
  llvm::DenseSet<const llvm::Function *> Harmless;
  /// They may throw as well.
  bool HasExceptions = false;
  std::function<int32_t(uint32_t)> Switch;
};

/// One call of a run.
struct Performed {
  /// Among the starts and then the steps.
  uint32_t Action = 0;
  /// For each argument its bytes, or those that it points to; none if null.
  std::vector<std::string> Arguments;
  /// What the harmless functions and the inputs have returned, in order.
  std::vector<std::pair<const llvm::Function *, uint64_t>> Results;
};

/// What holds of all the answers about a system.
struct Scope {
  /// As in Proof.
  std::vector<const llvm::Function *> Unexplored;
  std::vector<const llvm::Function *> HarmlessCalled;
  bool Assumes = false;
};

class Inquiry {
public:
  virtual ~Inquiry() = default;

  /// The answer may change with each call of the others.
  virtual bool wantsMarker(uint32_t Marker) const = 0;
  /// What the engine does not follow is arbitrary, so this is only a candidate.
  virtual void propose(uint32_t Marker, ArrayRef<Performed> Calls) = 0;
  /// No run passes these, other than within Scope::Unexplored.
  virtual void refute(ArrayRef<uint32_t> Markers, const Scope &Within) = 0;
};

struct Exploration {
  /// More effort could decide more.
  bool WasShortOfEffort = false;
  /// As in Proof.
  std::string Obstacle;
};

Exploration exploreStates(const llvm::Module &Code, uint32_t NumMarkers,
                          const System &Of, const Surroundings &Around,
                          Inquiry &For, Meter &Effort);

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_STATES_H
