// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A configuration header overrides -D and -U. So that flags can choose a
// product all the same, it is read without its settings of the features.

#ifndef GBT_LIB_GENERATE_FAMILY_CONFIGHEADERS_H
#define GBT_LIB_GENERATE_FAMILY_CONFIGHEADERS_H

#include "gbt/Features/ProductSpace.h"
#include "gbt/Model/Source.h"

namespace gbt::family {

std::string withoutSettings(const LexedFile &Header, const ProductSpace &Space);

/// Writes such copies of \p Headers into \p Folder, and returns the flags that
/// have Clang read them in place of the real ones.
Expected<std::vector<std::string>> overlayHeaders(ArrayRef<std::string> Headers,
                                                  const ProductSpace &Space,
                                                  StringRef Folder);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_CONFIGHEADERS_H
