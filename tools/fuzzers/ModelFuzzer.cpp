// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzzer.h"
#include "gbt/Model/Counters.h"
#include "gbt/Model/Serialization.h"

using namespace gbt;

/// Greater numbers are valid, but only make each run slow.
constexpr uint32_t MaxFuzzedProbes = 1 << 16;

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  return fuzz::mutatePayload(ModelFormat, Data, Size, MaxSize, Seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::optional<Unit> U =
      llvm::expectedToOptional(deserializeUnit(fuzz::text(Data, Size)));
  if (!U || U->NumProbes > MaxFuzzedProbes)
    return 0;
  fuzz::require(llvm::cantFail(deserializeUnit(serializeUnit(*U))) == *U);
  for (uint64_t Count : {uint64_t(1), UINT64_MAX}) {
    std::vector<uint64_t> Probes(U->NumProbes, Count);
    for (const Function &F : U->Functions)
      deriveCounters(F, Probes);
  }
  return 0;
}
