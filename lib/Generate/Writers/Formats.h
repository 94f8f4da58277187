// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The writers, one for each TestFormat.

#ifndef GBT_LIB_GENERATE_WRITERS_FORMATS_H
#define GBT_LIB_GENERATE_WRITERS_FORMATS_H

#include "gbt/Generate/Writers.h"

namespace gbt::writers {

std::vector<WrittenFile> writePlain(const WriteRequest &Request);
std::vector<WrittenFile> writeGoogleTest(const WriteRequest &Request);
std::vector<WrittenFile> writeUnity(const WriteRequest &Request);
Expected<std::vector<WrittenFile>> writeTestComp(const WriteRequest &Request);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_FORMATS_H
