// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Proofs.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

std::string Impossibility::text() const {
  return Place + ": " + Gap + describeAssumptions(*Proved);
}

/// Whether \p O is infeasible just because the code around it is.
static bool liesInDeadCode(const FileObligation &O,
                           const llvm::DenseSet<const ItemResult *> &Dead) {
  const ItemIndex Parent = O.item().Parent;
  return Parent != NoItem && Dead.contains(&O.Function->Items[Parent]);
}

std::vector<Impossibility> listImpossibilities(const Results &R,
                                               ArrayRef<Metric> Metrics) {
  std::vector<Impossibility> List;
  std::map<std::tuple<std::string, std::string, const Proof *>, size_t> Known;
  llvm::StringSet<> Places;
  llvm::DenseSet<const ItemResult *> Dead;
  for (const FileResult &File : R.Files) {
    for (const FileObligation &O : File.Obligations) {
      if (!O.Proved || !llvm::is_contained(Metrics, O.Of))
        continue;
      const bool IsImplied =
          liesInDeadCode(O, Dead) ||
          (O.Wants != Event::Started && Dead.contains(&O.item()));
      if (IsImplied || O.Wants == Event::Started)
        Dead.insert(&O.item());
      Impossibility New{location(gapRange(*O.Function, O)),
                        describeGap(*O.Function, O), O.Proved};
      auto [Entry, IsNew] =
          Known.try_emplace({New.Place, New.Gap, O.Proved}, List.size());
      if (IsNew) {
        New.IsTelling = !IsImplied && Places.insert(New.Place).second;
        List.push_back(std::move(New));
      }
      SmallVector<StringRef> &Names = List[Entry->second].Metrics;
      if (!llvm::is_contained(Names, name(O.Of)))
        Names.push_back(name(O.Of));
    }
  }
  return List;
}

} // namespace gbt
