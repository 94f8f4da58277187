// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which tests are sequences, and which of their values are state and which are
// outputs. Whoever makes up or changes a test has it conform, so that no test
// puts the system into a state by hand.

#ifndef GBT_LIB_GENERATE_SEQUENCE_GRAMMAR_H
#define GBT_LIB_GENERATE_SEQUENCE_GRAMMAR_H

#include "gbt/Generate/Subject.h"
#include "gbt/Generate/Test.h"
#include "llvm/ADT/BitVector.h"

namespace llvm {
class Value;
} // namespace llvm

namespace gbt {

/// Whether the code does nothing with \p Pointer but read through it.
bool isOnlyRead(const llvm::Value &Pointer);

/// What \p T points to, or else itself.
inline TypeIndex objectOf(const Interface &Api, TypeIndex T) {
  return Api[T].isIndirect() ? Api[T].Element : T;
}

class Grammar {
public:
  /// \p Absent is as for a Catalog.
  Grammar(const Subject &S, const llvm::BitVector *Absent);

  const Protocol &protocol() const { return Made; }
  ArrayRef<Reactor> reactors() const { return Made.Reactors; }
  ArrayRef<CallableIndex> postamble() const { return Made.Postamble; }

  /// Whether \p G belongs to the surroundings, so that a test may set it ahead
  /// of its first call.
  bool maySet(GlobalIndex G) const { return Settable[G]; }
  /// As Catalog::conform.
  bool conform(Test &T) const;

  /// What a further step of \p T would take for the state of \p Of: Zero if
  /// that is no object, and nothing if \p T makes none.
  std::optional<Value> holderIn(const Test &T, const Reactor &Of) const;
  /// The state itself, if \p T declares it; or null.
  const Value *stateIn(const Test &T) const;
  bool hasOneObject(const Test &T) const;
  /// Adds \p Calls as closing steps, with the state and otherwise zeros.
  /// Returns whether it has added any.
  bool close(Test &T, ArrayRef<CallableIndex> Calls) const;

  /// Leaves in \p Seen only the outputs of each step. The last keeps the state
  /// that it has changed too.
  void keepOutputs(const Test &T, Outcome &Seen) const;
  /// The first step of \p T whose outputs are not those of the reference model.
  std::optional<size_t> firstDifference(const Test &T, const Outcome &Own,
                                        const Outcome &Model) const;
  /// Whether the model's version of \p Call, made just after it, shows other
  /// outputs.
  bool differsInStep(const Step &Call, const Outcome &Own,
                     const Outcome &Model) const;
  /// Has \p Own expect the outputs of the model.
  void expectAsModel(const Test &T, Outcome &Own, const Outcome &Model) const;

private:
  bool isStart(CallableIndex C) const;
  bool admitsHelper(const Test &T, size_t Index) const;
  bool bindState(Test &T) const;
  bool keepsToInterface(Test &T) const;
  /// Without what is the state, or the inputs, or another's than the model's.
  StepOutcome comparable(const Test &T, size_t Index, StepOutcome Seen) const;

  const Interface &Api;
  Protocol Made;
  /// Goals or clauses keep track of a run, which then is that of one object.
  bool Remembers = false;
  /// By GlobalIndex. Other files can see those that are Exported.
  llvm::BitVector Settable, Exported, Inputs;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_GRAMMAR_H
