// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One inclusion of a user's file, with the changes to make in it.

#ifndef GBT_LIB_INSTRUMENT_REWRITE_EDITEDFILE_H
#define GBT_LIB_INSTRUMENT_REWRITE_EDITEDFILE_H

#include "gbt/Model/Source.h"
#include "clang/Basic/SourceLocation.h"
#include <map>

namespace gbt {

class EditedFile {
public:
  /// \p Name is the real compiler's for the file, as in __FILE__.
  EditedFile(clang::FileID File, std::string Name,
             const clang::SourceManager &SM);

  const LexedFile &lexed() const { return Lexed; }
  StringRef name() const { return Name; }

  /// Replaces the bytes from \p Begin up to \p End. Of two insertions at one
  /// offset, the first made comes first.
  void replace(unsigned Begin, unsigned End, StringRef Text);
  void insert(unsigned Offset, StringRef Text) {
    replace(Offset, Offset, Text);
  }
  /// Replaces the bytes by \p Text, and the line breaks that were among them.
  void replaceKeepingLines(unsigned Begin, unsigned End, std::string Text);

  /// The #line after which the text at \p Offset has its original position.
  std::string lineDirective(unsigned Offset) const;
  /// As in "a.c:3".
  std::string position(unsigned Offset) const;

  /// Notes that the text from \p First to \p Last decides what probes mean.
  void markNearProbes(unsigned First, unsigned Last);
  bool isNearProbes(unsigned First, unsigned Last);
  bool hasProbes() const { return HasProbes; }
  void setHasProbes() { HasProbes = true; }

  /// The changed text, from a #line to a line break.
  std::string apply();

private:
  std::pair<StringRef, unsigned> presumedLine(unsigned Offset) const;

  const clang::SourceManager &SM;
  clang::SourceLocation Start;
  std::string Name;
  LexedFile Lexed;
  /// The text for each range of bytes.
  std::map<std::pair<unsigned, unsigned>, std::string> Edits;
  /// Once sorted, each Last is the greatest so far.
  std::vector<std::pair<unsigned, unsigned>> NearProbes;
  bool IsSorted = true;
  bool HasProbes = false;
};

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_REWRITE_EDITEDFILE_H
