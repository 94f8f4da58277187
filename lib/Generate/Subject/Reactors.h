// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The entry points of a subject whose tests are sequences: which calls start a
// system and which step it, where its state lies, and what their thunks check.

#ifndef GBT_LIB_GENERATE_SUBJECT_REACTORS_H
#define GBT_LIB_GENERATE_SUBJECT_REACTORS_H

#include "Calls.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gbt {

/// The markers of a SequenceDraft count from this constant, which gets its
/// value once the code is generated.
inline constexpr StringRef FirstClauseMarker = "__gbt_first_marker";

struct SequenceDraft {
  Protocol Made;
  std::vector<Route> Routes;
  uint32_t NumMarkers = 0;
  /// Of the first reactor; null if globals hold its state.
  const clang::RecordDecl *State = nullptr;
  /// The definitions of the functions that check invariants, for test files.
  std::vector<std::string> Checks;
  bool HasModel = false, IsModelOnHeap = false;
};

/// A start or a step, ahead of its thunk.
struct Stimulus {
  Call Made;
  bool IsStart = false, IsStep = false;
  /// The class or struct of its state, and the thunk's expression for a pointer
  /// to that; null and empty if it has none. A start's is valid after the call.
  clang::QualType State;
  std::string Pointer;
  /// Statements for the thunk.
  std::string Before, After;
};

// Reactors.cpp

/// Leaves the draft without entry points if the system is another file's.
Error addReactors(Draft &D);
/// Once the draft has its helpers.
Error completeSequences(Draft &D);
/// Hands the protocol and its goals to \p S, whose code is yet to be prepared.
Error finishSequences(Draft &D, const Unit &Model, Subject &S);

bool isStart(const Draft &D, const Callable &C);
/// Whether the result of \p C is the state, or points to it.
bool givesState(const Draft &D, const Callable &C);
/// The statements of a thunk that set the variables among its parameters.
std::string assignInputs(const Callable &C);

// Clauses.cpp

/// Has the thunks of \p All evaluate the user's clauses.
Error addClauses(Draft &D, llvm::MutableArrayRef<Stimulus> All);

// Modes.cpp

struct Mode {
  /// As the user names it, and as a clause.
  std::string Name, Expression;
  /// The name of each, and a constant expression.
  std::vector<std::pair<std::string, std::string>> Values;
};

/// \p Names are what clauses may call the state; the first is a pointer to it
/// if \p IsPointer.
Expected<Mode> findMode(const Draft &D, StringRef Flag,
                        ArrayRef<std::string> Names, bool IsPointer);

// DefUse.cpp

/// Points to the object whose members are tracked, once a thunk knows it.
inline constexpr StringRef TrackedObject = "__gbt_tracked";

/// Adds to \p S a goal for each write and read of each scalar member of
/// \p State, within the \p Functions of its code.
void addDefUsePairs(Draft &D, const clang::RecordDecl &State,
                    ArrayRef<llvm::Function *> Functions, Subject &S);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_REACTORS_H
