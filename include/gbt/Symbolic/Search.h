// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Looks for inputs that reach markers and faults. What it finds is a candidate:
// the models are not the real library, so only a native run can confirm it.

#ifndef GBT_SYMBOLIC_SEARCH_H
#define GBT_SYMBOLIC_SEARCH_H

#include "gbt/Symbolic/Machine.h"

namespace gbt::sym {

class Quest {
public:
  virtual ~Quest() = default;

  /// Sets up the inputs and makes the calls, with the same variables each time.
  virtual void perform(Machine &On) = 0;
  /// What inputs should satisfy, unless a goal cannot be reached so.
  virtual Term isProper() const { return Term::truth(true); }
  /// The answers may change with each candidate.
  virtual bool wantsMarker(uint32_t Marker) const = 0;
  virtual bool wantsFault(FaultKind Kind,
                          const llvm::Instruction &At) const = 0;
  virtual void propose(Assignment &Candidate) = 0;
};

/// With Mode::Follow it looks along the path of the usual values, and a little
/// way off each turn. With Mode::Merge it looks everywhere, unrolling loops
/// further and further. One exploration serves all goals.
void search(const llvm::Module &Code, uint32_t NumMarkers, Solver &Solve,
            Settings How, Quest &For);

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_SEARCH_H
