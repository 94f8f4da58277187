// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The self-contained form of a Session, which `gbt merge` writes.

#ifndef GBT_COVERAGE_SESSIONFILE_H
#define GBT_COVERAGE_SESSIONFILE_H

#include "gbt/Coverage/Session.h"
#include "gbt/Support/Bytes.h"

namespace gbt {

inline constexpr Format SessionFormat = {"gbt-sess", 2, "session file"};
inline constexpr StringRef SessionExtension = ".gbt";

/// Equal sessions give equal bytes.
std::string serializeSession(const Session &S);

/// Adds what the session file \p Bytes holds to \p S.
Error readSessionFile(Session &S, StringRef Bytes);

} // namespace gbt

#endif // GBT_COVERAGE_SESSIONFILE_H
