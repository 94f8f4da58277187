// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Works out in which products the markers of a variant are impossible.
//
// With the switches open, one run of the engine serves all products. The solver
// is asked for a product and inputs that reach a marker; all the products that
// those inputs reach it in are set aside; and so on, until it can show that the
// rest never do. Where that is too much, a proof for one product holds for all
// that agree on the switches which it has read.

#ifndef GBT_LIB_GENERATE_FAMILY_FAMILYPROVER_H
#define GBT_LIB_GENERATE_FAMILY_FAMILYPROVER_H

#include "../ProofPlan.h"
#include "Standing.h"

namespace gbt::family {

/// By marker.
using MarkerSets = std::map<uint32_t, ProductSet>;

class FamilyProver {
public:
  FamilyProver(const Workbench &Bench, const Standing &Stands);

  /// Each takes up the markers that are in question for some products, and
  /// gives each task the \p Budget. The second does nothing that the first has
  /// done for good.
  void proveForAll(const MarkerSets &InQuestion, Effort Budget);
  void proveFor(const Point &P, const MarkerSets &InQuestion, Effort Budget);

  ProductSet impossible(uint32_t Marker) const;
  /// As in Prover.
  std::string premisesOf(const Goal &G) const;
  std::string obstacleIn(uint32_t Function) const;

  struct Findings {
    MarkerSets Impossible;
    bool Assumes = false;
    /// The run with open switches was exact, and all was asked of the solver.
    bool IsFinal = false;
    std::string Obstacle;
  };

private:
  void prove(const Point *P, const MarkerSets &InQuestion, Effort Budget);
  Findings attempt(uint32_t Task, const Point *P, const MarkerSets &InQuestion,
                   Effort Budget) const;
  ProductSet agreed(ArrayRef<uint32_t> Some, uint32_t Marker) const;

  const Workbench &Bench;
  const Standing &Stands;
  const ProofPlan Plan;
  /// Parallel to the tasks of the plan.
  std::vector<Findings> Tasks;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_FAMILYPROVER_H
