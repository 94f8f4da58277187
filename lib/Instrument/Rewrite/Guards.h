// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps the real compiler to the #if arms that Clang took:
//
//   #ifdef A              #ifdef A
//     f();                  f();
//                         #else
//                         #error "gbt: a.c:1: ..."
//   #endif                #endif
//                         #line 4 "a.c"

#ifndef GBT_LIB_INSTRUMENT_REWRITE_GUARDS_H
#define GBT_LIB_INSTRUMENT_REWRITE_GUARDS_H

#include "gbt/Model/Source.h"

namespace gbt {

/// A conditional group whose #if is in live text.
struct Group {
  /// From the #if to the #endif.
  SmallVector<const Directive *, 3> Directives;
  /// Which of those starts the arm that was taken.
  std::optional<size_t> Taken;
};

/// The offset of the '#' of \p D.
unsigned beginOf(const LexedFile &File, const Directive &D);
/// The offset of the line after \p D, or of the end of the file.
unsigned endOf(const LexedFile &File, const Directive &D);

/// \p Skipped is as in FileRecord.
std::vector<Group> liveGroups(const LexedFile &File,
                              ArrayRef<std::pair<unsigned, unsigned>> Skipped);

/// Lines that go in at the start of a directive or of a line.
struct GuardLine {
  enum class Kind : uint8_t { Error, ElseError, Renumber };
  Kind Is = Kind::Error;
  unsigned Offset = 0;
};

/// Nothing for a group that only tests literals, such as `#if 0`.
SmallVector<GuardLine> guardGroup(const LexedFile &File, const Group &G);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_REWRITE_GUARDS_H
