// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the tests of one subject are to achieve, in terms of markers.
//
// A goal is an obligation of a metric, or a route. It is met by any one of some
// markers or, for MC/DC, by two that show a pair of vectors. So searches and
// proofs deal in markers alone: a goal is covered if those that tests reach
// meet it, and infeasible if not even all those that are not refuted do.

#ifndef GBT_LIB_GENERATE_GOALS_H
#define GBT_LIB_GENERATE_GOALS_H

#include "CodeMap.h"
#include "gbt/Coverage/Measured.h"
#include "gbt/Generate/Generate.h"

namespace gbt {

struct Goal {
  /// Index into Unit::Functions.
  uint32_t Function = 0;
  Obligation Wants;
  /// If not null, the goal is this and not Wants.
  const Route *Follows = nullptr;
  /// The markers that can help to meet it.
  std::vector<ProbeIndex> Evidence;
  /// The place of Wants among the obligations of its function.
  uint32_t Number = 0;
  /// For MC/DC, which of the decisions, and the term's position in it.
  uint32_t Decision = NoIndex, Term = 0;
  /// Another shard is to work on it.
  bool IsElsewhere = false;
  /// It gets a test if that comes easily, and no verdict.
  bool IsExtra = false;
};

class Goals {
public:
  /// For the obligations of \p Metrics in the \p Functions of \p S, other than
  /// those that are \p Measured, which may be empty; and for its routes. With
  /// \p HasExtras, it is an extra goal to call a function that has no other.
  Goals(const Subject &S, const llvm::BitVector &Functions,
        ArrayRef<Metric> Metrics, ArrayRef<MeasuredFunction> Measured,
        bool HasExtras = false);

  void keepShard(unsigned Shard, unsigned NumShards);
  void dropIf(llvm::function_ref<bool(const Goal &)> Goes);

  ArrayRef<Goal> all() const { return List; }
  /// For changes to IsElsewhere and IsExtra.
  llvm::MutableArrayRef<Goal> all() { return List; }
  /// The indices of those that have \p Marker among their evidence.
  ArrayRef<uint32_t> servedBy(uint32_t Marker) const { return Served[Marker]; }

  /// Returns markers from \p Available that meet \p G, those from \p Preferred
  /// if it has the choice; or nothing if it cannot be met.
  std::optional<SmallVector<uint32_t, 2>>
  witnesses(const Goal &G, const llvm::BitVector &Available,
            const llvm::BitVector *Preferred = nullptr) const;
  bool isMet(const Goal &G, const llvm::BitVector &Markers) const {
    return witnesses(G, Markers).has_value();
  }
  /// \p Possible are the markers that are not refuted.
  bool isRefuted(const Goal &G, const llvm::BitVector &Possible) const {
    return !G.Evidence.empty() && !isMet(G, Possible);
  }

  /// Each pair of markers that meets \p G; a marker that does so alone is
  /// paired with itself.
  std::vector<std::pair<uint32_t, uint32_t>> waysOf(const Goal &G) const;

  /// What \p Marker does for \p G: of a pair, one value of the term.
  Goal partOf(const Goal &G, uint32_t Marker) const;

  /// The markers that would help a goal which is neither met nor refuted.
  llvm::BitVector wanted(const llvm::BitVector &Reached,
                         const llvm::BitVector &Possible) const;

private:
  struct Table {
    DecisionTree Tree;
    std::vector<VectorProbes> Vectors;
    std::vector<Vector> Measured;
  };

  void addFunction(const Subject &S, uint32_t Index, ArrayRef<Metric> Metrics,
                   const MeasuredFunction *Measured);

  void index();

  std::vector<Goal> List;
  std::vector<Table> Tables;
  std::vector<SmallVector<uint32_t, 2>> Served;
};

/// The functions that may run as a sequence destroys an object of its classes.
llvm::BitVector destructorsOf(const Subject &S, const CodeMap &Map);

/// The functions of \p S whose obligations are goals.
llvm::BitVector functionsToCover(const Subject &S, const CodeMap &Map,
                                 ArrayRef<Subject> All, bool AreEntriesNamed);

} // namespace gbt

#endif // GBT_LIB_GENERATE_GOALS_H
