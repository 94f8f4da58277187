// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns formulas into the clauses of a solver. Each formula gets a literal that
// is equivalent to it (Tseitin). A value has one variable for each bound that
// some formula compares it with, so all comparisons of it agree.

#ifndef GBT_LIB_FEATURES_ENCODER_H
#define GBT_LIB_FEATURES_ENCODER_H

#include "Solver.h"
#include "gbt/Features/FeatureModel.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace gbt {

class Encoder {
public:
  explicit Encoder(Solver &S);

  Literal literal(const Formula &F);
  Clause literals(ArrayRef<Formula> Formulas);
  Literal selected(FeatureID F);
  /// Makes \p F hold, or only where \p Guard does.
  void require(const Formula &F, Literal Guard = 0);

  /// The literals that say that the value of \p F reaches a bound.
  const std::map<int64_t, Literal> &bounds(FeatureID F) { return Bounds[F]; }

private:
  Literal encode(const Formula &F);
  Literal reaches(FeatureID F, int64_t Bound);
  Literal all(Clause Operands);
  Literal any(Clause Operands);
  Literal atLeast(size_t Count, Clause Operands);

  Solver &S;
  const Literal True;
  llvm::DenseMap<FeatureID, Literal> Selected;
  std::map<FeatureID, std::map<int64_t, Literal>> Bounds;
  llvm::DenseMap<const void *, Literal> Encoded;
  /// Keeps the keys of Encoded from being used again.
  std::vector<Formula> Alive;
  std::map<Clause, Literal> Conjunctions;
};

} // namespace gbt

#endif // GBT_LIB_FEATURES_ENCODER_H
