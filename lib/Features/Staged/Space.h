// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sets of bound configurations as decision diagrams, and the reconfigurations
// that lead from one set to the next.
//
// In a reconfiguration some value changes, and each item stays as it is or is
// bound again in a dynamic stage. For a persistent item, that is the stage that
// it has. An attribute goes with its owner, and comes back in a dynamic stage.

#ifndef GBT_LIB_FEATURES_STAGED_SPACE_H
#define GBT_LIB_FEATURES_STAGED_SPACE_H

#include "Ordering.h"
#include "gbt/Features/Diagram.h"
#include <map>

namespace gbt::staged {

class Space {
public:
  /// A number in binary, highest bit first. The variable after each bit is the
  /// same bit after a reconfiguration.
  struct Field {
    unsigned First = 0, Width = 0;

    Diagram reaches(uint64_t Number, bool IsNext = false) const;
    Diagram stays() const;
    Diagram variables(bool IsNext = false) const;
    uint64_t read(const std::vector<bool> &Bits) const;
    void write(uint64_t Number, std::vector<bool> &Bits) const;
  };

  /// The last two are ranks in their domains, and zero in an absent attribute.
  struct Fields {
    Field Selected, Stage, Value;
  };

  /// \p Model is not void, and must outlive this.
  Space(const FeatureModel &Model, const Ordering &Order);

  const Diagram &valid() const { return Valid; }
  /// Those that obey all of \p Demands, whether they are valid or not.
  Diagram obeying(ArrayRef<Constraint> Demands) const;
  Diagram only(const Configuration &C) const;
  /// One of \p Set, which is valid and not empty. It is as like \p Near as can
  /// be, or else has few features and early stages.
  Configuration pick(const Diagram &Set, const Configuration *Near) const;

  /// Of valid ones. The second ignores the binding times.
  double count(const Diagram &Set) const { return Set.count(Now); }
  double countProducts(const Diagram &Set) const;

  /// Where one reconfiguration leads from \p Set, and from where it leads into
  /// \p Set. The results also have invalid configurations.
  Diagram after(const Diagram &Set);
  Diagram before(const Diagram &Set);
  /// The pairs of a configuration and a next one in \p Set.
  Diagram reconfigurationsInto(const Diagram &Set) const {
    return Set.renamed(ToNext) & Reconfiguration;
  }

  const Fields &fieldsOf(FeatureID ID) const {
    return Layout[Staged.indexOf(ID)];
  }
  const Diagram &variables(bool IsNext) const { return IsNext ? Next : Now; }

private:
  /// By the id of a set: that set, which keeps the id, and the result for it.
  using Memory = std::map<unsigned, std::pair<Diagram, Diagram>>;
  using Translations = std::map<const void *, Diagram>;

  void layOut(const Ordering &Order);
  Diagram wellFormed(size_t Index) const;
  Diagram rebinding(size_t Index) const;
  Diagram translate(const Formula &F, Translations &Known) const;
  std::vector<bool> bitsOf(const Configuration &C) const;

  const Staging &Staged;
  /// Parallel to the items.
  std::vector<Fields> Layout;
  /// For the holder of each variable.
  std::map<FeatureID, std::pair<Field, const Domain *>> Held;
  unsigned NumVariables = 0;
  std::vector<std::pair<unsigned, unsigned>> ToNext, ToNow;
  Diagram Valid = Diagram::constant(true), Now = Valid, Next = Valid,
          Stages = Valid, Reconfiguration = Valid;
  Memory Afters, Befores;
};

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_SPACE_H
