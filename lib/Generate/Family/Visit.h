// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One spell of work on one subject of a variant. It goes in *rounds*: choose a
// product in which many goals are open, run an ordinary campaign on it,
// generalise the tests, and try to prove the rest impossible. A goal that a few
// rounds have not helped is left to a later visit, with more patience.

#ifndef GBT_LIB_GENERATE_FAMILY_VISIT_H
#define GBT_LIB_GENERATE_FAMILY_VISIT_H

#include "FamilyProver.h"
#include "Ledger.h"

namespace gbt::family {

/// What all visits share.
struct Expedition {
  const GenerateOptions &Options;
  FamilyMode Mode;
  Workers &Pool;
  Ledger &Book;
  const Variants &All;
  /// The search is to end. Tests that it has found are still taken in.
  std::function<bool()> IsDue;

  /// The products of \p Among in which there is work left on \p G.
  ProductSet open(const GoalRecord &G, const ProductSet &Among) const;
};

/// Goals, each with the products in which a variant has it.
using Agenda = std::vector<std::pair<GoalRecord *, ProductSet>>;

/// \p Pass counts the earlier visits. Without one, it only generalises the
/// tests that other variants have brought. Returns the goals of \p S.
Expected<Agenda> visit(const Expedition &Trip, const Standing &Stands,
                       const Subject &S, ArrayRef<Subject> Siblings,
                       std::optional<unsigned> Pass);

/// How much effort may go by without a gain in a round.
Effort patienceIn(unsigned Pass);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_VISIT_H
