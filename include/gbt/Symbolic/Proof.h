// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shows that markers cannot be reached, by executing a function once for all
// arguments and all memory. Whatever the engine does not know, or cannot afford
// to follow, is arbitrary. docs/engine.md lists what a proof assumes.

#ifndef GBT_SYMBOLIC_PROOF_H
#define GBT_SYMBOLIC_PROOF_H

#include "gbt/Symbolic/Prepare.h"
#include "gbt/Symbolic/Solver.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace gbt::sym {

/// The products that a proof is about, if the code asks for switches.
class Variability {
public:
  virtual ~Variability() = default;

  /// A run begins, and the terms of the one before are gone.
  virtual void begin(Solver &Solve) = 0;
  /// As Settings::Switch.
  virtual Term switchValue(uint32_t Switch) = 0;
  /// The products for which \p Marker is in question.
  virtual Term scopeOf(uint32_t Marker) = 0;
  /// Some of those satisfy \p Reached. Works out the ones that never do, and
  /// returns a number by which its owner knows them. \p IsAll is cleared if
  /// more work could find more.
  virtual uint32_t narrow(uint32_t Marker, Term Reached, Work Most,
                          bool &IsAll) = 0;
};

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
  Variability *Products = nullptr;
};

struct Proof {
  /// Of the markers asked about, those that no execution passes, other than
  /// within Unexplored.
  llvm::BitVector Impossible;
  /// Likewise the markers that some products cannot pass, each with what
  /// Variability::narrow has called those.
  std::vector<std::pair<uint32_t, uint32_t>> PartlyImpossible;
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
