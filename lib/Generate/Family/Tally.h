// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Enters into the ledger what is found out about one subject of a variant.

#ifndef GBT_LIB_GENERATE_FAMILY_TALLY_H
#define GBT_LIB_GENERATE_FAMILY_TALLY_H

#include "../Naming.h"
#include "Visit.h"

namespace gbt::family {

class Tally {
public:
  /// Enters the goals. Those of \p Silent get tests and no verdicts.
  Tally(const Expedition &Trip, const Workbench &Bench, const Standing &Stands,
        std::optional<Metric> Silent);

  /// Parallel to the goals of the bench.
  const Agenda &goals() const { return Own; }
  /// Some of them are in no variant before this one.
  bool hasNews() const { return HasNews; }
  ProductSet open(size_t Goal) const {
    return Trip.open(*Own[Goal].first, Own[Goal].second);
  }
  /// The markers of open goals, with the products in which neither a test nor a
  /// proof has decided them.
  MarkerSets inQuestion(const FamilyProver &Proofs) const;

  /// Generalises \p Tests with the bench set to \p Home, and keeps those that
  /// help. With \p Only, they count for that goal alone.
  void adopt(const Workbench &AtHome, const Point &Home, ArrayRef<Test> Tests,
             const Goal *Only = nullptr);
  /// The tests kept so far, each with its products.
  ArrayRef<std::pair<Test, ProductSet>> adopted() const { return Adopted; }

  /// \p Impossible gives the products that cannot pass a marker.
  void refute(llvm::function_ref<ProductSet(uint32_t Marker)> Impossible,
              llvm::function_ref<std::string(const Goal &)> Premises);

private:
  Case caseOf(Behaviour B) const;
  void describe(FamilyTest &T, WrittenTest Head, const Test &Calls) const;
  void addFinding(Behaviour B);
  void addTest(const Test &Calls, Generalized Result, const Point &Home);
  void check(GoalRecord &G) const;

  const Expedition &Trip;
  const Workbench &Bench;
  const Standing &Stands;
  Ledger &Book;
  const Dialect &Spoken;
  Namer Words;
  Agenda Own;
  bool HasNews = false;
  /// By marker; null if it serves no goal.
  std::vector<Sighting *> Seen;
  std::vector<std::pair<Test, ProductSet>> Adopted;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_TALLY_H
