// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzzer.h"
#include "gbt/Coverage/SerialLog.h"
#include "llvm/Support/CRC.h"

using namespace gbt;

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  Size = LLVMFuzzerMutate(Data, Size, MaxSize);
  if (fuzz::leavesDamage(Seed))
    return Size;
  StringRef Log = fuzz::text(Data, Size);
  for (size_t Start = Log.find('@'); Start < Size;
       Start = Log.find('@', Start + 1)) {
    size_t Star = Log.find('*', Start);
    if (Star >= Size)
      break;
    uint32_t Checksum = llvm::crc32(ArrayRef(Data + Start, Data + Star));
    fuzz::replaceInput(Data + Star + 1, Size - Star - 1,
                       llvm::utohexstr(Checksum, /*LowerCase=*/true, 8));
  }
  return Size;
}

/// A program with the units that the first records of \p Log name.
static Session programOf(StringRef Log) {
  constexpr size_t MaxUnits = 3, HashDigits = 16;
  Session S;
  for (StringRef Field : llvm::split(Log, ':')) {
    uint64_t Hash = 0;
    if (S.Units.size() < MaxUnits && Field.size() == HashDigits &&
        !Field.getAsInteger(16, Hash))
      S.Units[Hash].Model = {.Mode = CountMode(Hash % 3), .NumProbes = 100};
  }
  return S;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Log = fuzz::text(Data, Size);
  Session S = programOf(Log);
  llvm::consumeError(readSerialLog(S, Log, "log", "test"));
  fuzz::checkSession(S);
  return 0;
}
