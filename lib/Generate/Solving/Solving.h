// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The two questions that generation puts to the symbolic engine: which inputs
// reach a marker, and which markers no input reaches. Effort is counted in work
// and never in time, so that an answer is the same on every run.

#ifndef GBT_LIB_GENERATE_SOLVING_SOLVING_H
#define GBT_LIB_GENERATE_SOLVING_SOLVING_H

#include "gbt/Generate/Subject.h"
#include "gbt/Generate/Test.h"
#include "gbt/Symbolic/Machine.h"
#include "gbt/Symbolic/Proof.h"

namespace gbt {

struct Catalog;

/// A unit of effort is about a millisecond.
using Effort = uint64_t;

/// What the solver is to look for, and where it reports.
class Prospector {
public:
  virtual ~Prospector() = default;
  /// These may change with each attempt.
  virtual bool wantsMarker(uint32_t Marker) const = 0;
  virtual bool wantsFault(FaultKind Kind, const CodePlace &At) const = 0;
  /// Runs \p Candidate natively, and keeps it if it is of use.
  virtual void attempt(Test Candidate) = 0;
};

enum class Reach : uint8_t {
  /// Along the seed's own path, and one turn off it.
  Nearby,
  /// All paths at once, merged at joins, with loops unrolled up to a bound.
  /// Strings and counted blocks may grow a little.
  Everywhere,
};

/// How the engine is to run the code of \p S, in the product of \p Menu.
sym::Settings settingsFor(const Subject &S, const Catalog &Menu, Reach How);

/// Looks for other scalars, packed elements and failing allocations for \p
/// Seed, whose calls and pointers stay. If its last step has a
/// reference version, it looks for a difference too. Returns the effort spent.
Effort solve(const Subject &S, const Catalog &Menu, Test Seed, Reach How,
             Effort Budget, Prospector &For);

/// What a proof may take for granted of the code around that of \p S.
sym::Surroundings surroundingsOf(const Subject &S);

struct Refutation : sym::Proof {
  Effort Spent = 0;
};

/// Considers every call of \p Start: any arguments, any memory behind them, any
/// results of stubs, and any values of the variables that are not constant.
/// With \p IsProgram those have their initial values instead.
Refutation refute(const Subject &S, const llvm::Function &Start, bool IsProgram,
                  const llvm::BitVector &Asked, Effort Budget,
                  sym::Variability *Products = nullptr);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SOLVING_SOLVING_H
