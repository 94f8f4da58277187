// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shows that markers cannot be reached, by executing a function once for all
// arguments and all memory. Whatever the engine does not know, or cannot afford
// to follow, is arbitrary. docs/engine.md lists what a proof assumes.

#ifndef GBT_SYMBOLIC_PROOF_H
#define GBT_SYMBOLIC_PROOF_H

#include "gbt/Symbolic/Meter.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace gbt::sym {

/// What is true of the code around a module.
struct Surroundings {
  /// The start is that of the program, so variables have their initial values.
  bool IsProgram = false;
  /// The real code is built with flags such as -ffast-math.
  bool HasLaxFloats = false;
  /// Functions whose real code may do otherwise, and why, as for an Obstacle.
  llvm::DenseMap<const llvm::Function *, std::string> Doubtful;
  /// Functions whose bodies only stand in for unknown ones of these names.
  llvm::DenseMap<const llvm::Function *, StringRef> StandIns;
  /// Functions that return any value, and do nothing else.
  llvm::DenseSet<const llvm::Function *> Inputs;
  /// Functions that no unknown code calls.
  llvm::DenseSet<const llvm::Function *> Hidden;
};

struct Proof {
  /// Of the markers asked about, those that no execution passes, other than
  /// within Unexplored.
  llvm::BitVector Impossible;
  /// The functions with code that may run and were not followed: skipped calls,
  /// and all that those or unknown callees could call.
  std::vector<const llvm::Function *> Unexplored;
  /// The functions whose code the answer relies on.
  std::vector<const llvm::Function *> Followed;
  /// It relies on a call of AssumeHook.
  bool Assumes = false;
  /// More effort could refute more.
  bool WasShortOfEffort = false;
  /// The first construct that the engine does not support, or else the first
  /// thing that it did not follow exactly, with its place, as in "inline
  /// assembly at a.c:12"; or empty.
  std::string Obstacle;
};

Proof prove(const llvm::Function &Start, const Surroundings &Around,
            const llvm::BitVector &Asked, Meter &Effort);

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_PROOF_H
