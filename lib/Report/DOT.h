// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the drawings for Graphviz share.

#ifndef GBT_LIB_REPORT_DOT_H
#define GBT_LIB_REPORT_DOT_H

#include "gbt/Report/Wording.h"

namespace gbt {

/// For a quoted label, in which Graphviz also expands HTML entities.
inline std::string dotText(StringRef Text) {
  std::string Result;
  for (char C : printable(Text)) {
    if (C == '"' || C == '\\')
      Result += '\\';
    Result += C;
    if (C == '&')
      Result += "amp;";
  }
  return Result;
}

} // namespace gbt

#endif // GBT_LIB_REPORT_DOT_H
