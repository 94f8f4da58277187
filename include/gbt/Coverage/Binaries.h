// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the models that instrumented objects, archives, executables and shared
// libraries carry, so that code which never ran is reported too.

#ifndef GBT_COVERAGE_BINARIES_H
#define GBT_COVERAGE_BINARIES_H

#include "gbt/Coverage/Session.h"

namespace gbt {

/// Whether \p Bytes start as an ELF file or an archive does.
bool isBinary(StringRef Bytes);

/// Adds the units of a binary to \p S. One that cannot be parsed is someone
/// else's, and has none. \p Path locates the members of a thin archive.
Error readBinary(Session &S, StringRef Bytes, StringRef Path);

} // namespace gbt

#endif // GBT_COVERAGE_BINARIES_H
