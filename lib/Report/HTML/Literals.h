// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes strings and lists as JavaScript. A string holds bytes, one in each
// character, so that any encoding survives and offsets need no translation.

#ifndef GBT_LIB_REPORT_HTML_LITERALS_H
#define GBT_LIB_REPORT_HTML_LITERALS_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt {

inline void writeString(raw_ostream &OS, StringRef Bytes) {
  OS << '"';
  while (true) {
    StringRef Plain = Bytes.take_while(
        [](char C) { return llvm::isPrint(C) && C != '"' && C != '\\'; });
    OS << Plain;
    if (Plain.size() == Bytes.size())
      break;
    const char C = Bytes[Plain.size()];
    Bytes = Bytes.drop_front(Plain.size() + 1);
    if (C == '\n')
      OS << "\\n";
    else if (llvm::isPrint(C))
      OS << '\\' << C;
    else
      OS << "\\x" << llvm::toHex(StringRef(&C, 1));
  }
  OS << '"';
}

template <typename Range, typename Writer>
void writeList(raw_ostream &OS, const Range &Elements, Writer Write) {
  OS << '[';
  llvm::interleave(Elements, OS, Write, ",");
  OS << ']';
}

template <typename Range>
void writeStrings(raw_ostream &OS, const Range &Strings) {
  writeList(OS, Strings, [&](StringRef S) { writeString(OS, S); });
}

} // namespace gbt

#endif // GBT_LIB_REPORT_HTML_LITERALS_H
