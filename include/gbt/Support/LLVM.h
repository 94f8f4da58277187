// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Brings the LLVM types that appear in most interfaces into namespace gbt.

#ifndef GBT_SUPPORT_LLVM_H
#define GBT_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace gbt {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

} // namespace gbt

#endif // GBT_SUPPORT_LLVM_H
