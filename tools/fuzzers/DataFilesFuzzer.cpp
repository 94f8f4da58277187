// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An input is a models file followed by a counts file, and perhaps a test log.

#include "Fuzzer.h"
#include "gbt/Coverage/DataFiles.h"
#include "llvm/Support/Endian.h"

using namespace gbt;

/// Of the module's identity, in the header of either file.
constexpr size_t ModuleOffset = 16;

static size_t modelsFileSize(StringRef Input) {
  return std::min(Input.rfind(CountsFileFormat.Magic), Input.size());
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  Size = LLVMFuzzerMutate(Data, Size, MaxSize);
  StringRef Input = fuzz::text(Data, Size);
  std::optional<uint64_t> Module =
      llvm::expectedToOptional(identifyModule(Input));
  if (!Module || fuzz::leavesDamage(Seed))
    return Size;
  for (size_t Start : {size_t(0), modelsFileSize(Input)})
    if (Start + ModuleOffset + sizeof(uint64_t) <= Size)
      llvm::support::endian::write64le(Data + Start + ModuleOffset, *Module);
  return Size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Input = fuzz::text(Data, Size);
  StringRef Models = Input.take_front(modelsFileSize(Input));
  Session S;
  ModuleLayouts Modules;
  llvm::consumeError(readModelsFile(S, Modules, Models));
  StringRef Rest = Input.substr(Models.size());
  StringRef Counts = Rest.take_front(Rest.find(TestLogFormat.Magic));
  for (int Time = 0; Time < 2; ++Time) {
    llvm::consumeError(readCountsFile(S, Modules, Counts));
    llvm::consumeError(readTestLog(S, Modules, Rest.substr(Counts.size())));
  }
  fuzz::checkSession(S);
  return 0;
}
