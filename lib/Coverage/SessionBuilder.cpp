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

void addCounts(RecordedUnit &U, const std::string &Test,
               std::vector<ProbeCount> Counts) {
  std::vector<ProbeCount> &Sums = U.Tests[Test];
  if (Sums.empty()) {
    Sums = std::move(Counts);
    return;
  }
  uint64_t Max = U.Model.Mode == CountMode::Hit ? 1 : UINT64_MAX;
  std::vector<ProbeCount> Merged;
  Merged.reserve(std::max(Sums.size(), Counts.size()));
  auto Old = Sums.begin();
  for (ProbeCount New : Counts) {
    while (Old != Sums.end() && Old->Probe < New.Probe)
      Merged.push_back(*Old++);
    if (Old != Sums.end() && Old->Probe == New.Probe)
      New.Count = std::min(llvm::SaturatingAdd(New.Count, Old++->Count), Max);
    Merged.push_back(New);
  }
  Merged.insert(Merged.end(), Old, Sums.end());
  Sums = std::move(Merged);
}

void noteDamage(Session &S, StringRef Path, Error Cause) {
  if (Cause)
    S.Damaged.push_back({Path.str(), llvm::toString(std::move(Cause))});
}

} // namespace gbt
