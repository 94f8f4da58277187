// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An error in a file that the user wrote. Tools print it as a compiler does:
//
//   .gbt.yaml:3:1: error: unknown key 'exlude'; did you mean 'exclude'?

#ifndef GBT_SUPPORT_PLACEDERROR_H
#define GBT_SUPPORT_PLACEDERROR_H

#include "gbt/Support/LLVM.h"

namespace gbt {

struct PlacedError : llvm::ErrorInfo<PlacedError> {
  static inline char ID = 0;

  /// A file, or a position in one.
  std::string Where;
  std::string Cause;

  PlacedError(const Twine &Where, const Twine &Cause)
      : Where(Where.str()), Cause(Cause.str()) {}

  void log(raw_ostream &OS) const override { OS << Where << ": " << Cause; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }
};

} // namespace gbt

#endif // GBT_SUPPORT_PLACEDERROR_H
