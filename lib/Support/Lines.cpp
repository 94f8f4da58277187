// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Lines.h"

std::vector<uint32_t> gbt::lineStarts(StringRef Text) {
  constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";
  std::vector<uint32_t> Starts;
  Starts.push_back(Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
  // Searching for one character is far quicker than for either of two.
  size_t Feed = Text.find('\n'), Return = Text.find('\r');
  while (Feed != Return) {
    const size_t At = std::min(Feed, Return);
    if (At + 1 != Feed)
      Starts.push_back(At + 1);
    (At == Feed ? Feed : Return) = Text.find(Text[At], At + 1);
  }
  return Starts;
}
