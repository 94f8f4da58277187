// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzzer.h"
#include "gbt/Coverage/SessionFile.h"

using namespace gbt;

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  return fuzz::mutatePayload(SessionFormat, Data, Size, MaxSize, Seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Session S;
  // The second time, it adds to what is there.
  for (int Time = 0; Time < 2; ++Time)
    llvm::consumeError(readSessionFile(S, fuzz::text(Data, Size)));
  fuzz::checkSession(S);

  std::string Written = serializeSession(S);
  Session Again;
  llvm::cantFail(readSessionFile(Again, Written));
  fuzz::require(serializeSession(Again) == Written);
  return 0;
}
