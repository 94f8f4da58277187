// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Waivers.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

std::string ListedWaiver::origin() const {
  return Path.empty() ? "command line"
                      : location(Caveat{.Path = Path, .At = At});
}

std::string ListedWaiver::reachText() const {
  SmallVector<std::string> Counts;
  for (auto [Of, Count] : Reach)
    Counts.push_back(llvm::utostr(Count) + " " + name(Of).str());
  return llvm::join(Counts, ", ");
}

std::string ListedWaiver::claimText() const {
  return location(Code) + ": never " + name(Never).str() + ": " +
         printable(Reason);
}

std::vector<ListedWaiver> listWaivers(const Results &R,
                                      ArrayRef<Metric> Metrics) {
  std::vector<ListedWaiver> List;
  llvm::DenseMap<const Waiver *, size_t> Indices;
  for (const std::unique_ptr<Waiver> &W : R.Waivers) {
    Indices[W.get()] = List.size();
    List.push_back({*W});
  }
  if (List.empty())
    return List;
  for (const FileResult &File : R.Files) {
    for (const FileObligation &O : File.Obligations)
      if (O.Waived && llvm::is_contained(Metrics, O.Of))
        ++List[Indices[O.Waived]].Reach[O.Of];
    for (const VariantResult &V : File.Variants)
      if (V.Waived && llvm::is_contained(Metrics, Metric::Variant))
        ++List[Indices[V.Waived]].Reach[Metric::Variant];
  }
  return List;
}

StringRef headingOf(const Caveat &C) {
  if (isRefutation(C))
    return CaveatHeadings[0];
  if (C.Is == Caveat::Kind::Discarded)
    return CaveatHeadings[1];
  return CaveatHeadings[isFlag(C) ? 2 : 3];
}

} // namespace gbt
