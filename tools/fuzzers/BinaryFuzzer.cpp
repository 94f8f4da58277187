// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Mutates objects and archives. ModelFuzzer covers the insides of their models.

#include "Fuzzer.h"
#include "gbt/Coverage/Binaries.h"
#include "llvm/Object/Archive.h"

using namespace gbt;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes = fuzz::text(Data, Size);
  // Its members would be files of this machine.
  if (Bytes.starts_with(llvm::object::ThinArchiveMagic))
    return -1;
  Session S;
  llvm::consumeError(readBinary(S, Bytes, "input"));
  return 0;
}
