// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Model/Serialization.h"
#include "llvm/Support/MathExtras.h"

namespace gbt {

Expected<RecordedUnit &> addUnit(Session &S, StringRef Serialized) {
  uint64_t Hash = unitHash(Serialized);
  if (auto Known = S.Units.find(Hash); Known != S.Units.end())
    return Known->second;
  Expected<Unit> Model = deserializeUnit(Serialized);
  if (!Model)
    return Model.takeError();
  return S.Units[Hash] = RecordedUnit{std::move(*Model)};
}

Error addUnits(Session &S, StringRef Section) {
  Error First = Error::success();
  auto Keep = [&](Error E) {
    if (First)
      llvm::consumeError(std::move(E));
    else
      First = std::move(E);
  };
  // A linker may pad between the parts of a section.
  while (!(Section = Section.ltrim('\0')).empty()) {
    ByteReader In(Section);
    if (Expected<StringRef> Serialized = takeEnvelope(ModelFormat, In)) {
      Keep(addUnit(S, *Serialized).takeError());
      Section = In.rest();
    } else {
      Keep(Serialized.takeError());
      Section = Section.substr(Section.find(ModelFormat.Magic, 1));
    }
  }
  return First;
}

static uint64_t sum(const Unit &U, uint64_t A, uint64_t B) {
  return U.Mode == CountMode::Hit ? A | B : llvm::SaturatingAdd(A, B);
}

void addCounts(RecordedUnit &U, const std::string &Test,
               std::vector<ProbeCount> Counts) {
  std::vector<ProbeCount> &Sums = U.Tests[Test];
  if (Sums.empty()) {
    Sums = std::move(Counts);
    return;
  }
  std::vector<ProbeCount> Merged;
  Merged.reserve(std::max(Sums.size(), Counts.size()));
  auto Old = Sums.begin();
  for (ProbeCount New : Counts) {
    while (Old != Sums.end() && Old->Probe < New.Probe)
      Merged.push_back(*Old++);
    if (Old != Sums.end() && Old->Probe == New.Probe)
      New.Count = sum(U.Model, New.Count, Old++->Count);
    Merged.push_back(New);
  }
  Merged.insert(Merged.end(), Old, Sums.end());
  Sums = std::move(Merged);
}

std::vector<ProbeCount> countProbes(const Unit &U,
                                    std::vector<ProbeCount> ByCounter) {
  if (U.CountedPaths.empty())
    return ByCounter;
  std::vector<ProbeCount> Passed, Sums;
  for (auto [Counter, Count] : ByCounter)
    for (ProbeIndex Probe : U.CountedPaths[Counter])
      Passed.push_back({Probe, Count});
  llvm::sort(Passed,
             [](ProbeCount A, ProbeCount B) { return A.Probe < B.Probe; });
  for (ProbeCount Each : Passed)
    if (Sums.empty() || Sums.back().Probe != Each.Probe)
      Sums.push_back(Each);
    else
      Sums.back().Count = sum(U, Sums.back().Count, Each.Count);
  Sums.shrink_to_fit();
  return Sums;
}

void noteDamage(Session &S, StringRef Path, Error Cause) {
  if (Cause)
    S.Damaged.push_back({Path.str(), llvm::toString(std::move(Cause))});
}

} // namespace gbt
