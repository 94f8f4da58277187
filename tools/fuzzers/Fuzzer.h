// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the libFuzzer targets share. Their inputs are real files. To reach past
// checksums and compression, each has a mutator that mostly keeps those valid.

#ifndef GBT_TOOLS_FUZZERS_FUZZER_H
#define GBT_TOOLS_FUZZERS_FUZZER_H

#include "gbt/Coverage/Session.h"
#include "gbt/Support/Bytes.h"
#include "llvm/ADT/StringExtras.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

namespace gbt::fuzz {

inline StringRef text(const uint8_t *Data, size_t Size) {
  return llvm::toStringRef(ArrayRef(Data, Size));
}

/// Whether this mutation should leave its damage for the checksums to find.
inline bool leavesDamage(unsigned Seed) { return Seed % 8 == 0; }

/// Returns the new size of the input.
inline size_t replaceInput(uint8_t *Data, size_t MaxSize, StringRef Bytes) {
  Bytes = Bytes.take_front(MaxSize);
  llvm::copy(Bytes, Data);
  return Bytes.size();
}

inline size_t mutatePayload(const Format &F, uint8_t *Data, size_t Size,
                            size_t MaxSize, unsigned Seed) {
  std::optional<std::string> Payload =
      llvm::expectedToOptional(unseal(F, text(Data, Size)));
  if (!Payload || Payload->empty() || leavesDamage(Seed))
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  size_t OldSize = Payload->size();
  Payload->resize(std::max(OldSize, MaxSize));
  Payload->resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(Payload->data()),
                                   OldSize, Payload->size()));
  return replaceInput(Data, MaxSize, seal(F, *Payload));
}

inline void require(bool Holds) {
  if (!Holds)
    std::abort();
}

/// Checks what Session.h promises, whatever the reader has said of its input.
inline void checkSession(const Session &S) {
  for (const auto &[Hash, U] : S.Units)
    for (const auto &[Test, Counts] : U.Tests) {
      uint64_t Next = 0;
      for (auto [Probe, Count] : Counts) {
        require(Probe >= Next && Probe < U.Model.NumProbes && Count > 0);
        require(U.Model.Mode != CountMode::Hit || Count == 1);
        Next = uint64_t(Probe) + 1;
      }
    }
}

} // namespace gbt::fuzz

#endif // GBT_TOOLS_FUZZERS_FUZZER_H
