// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A source file as reports show it. The model counts tokens; this turns them
// into lines, columns and text.

#ifndef GBT_COVERAGE_SOURCEFILE_H
#define GBT_COVERAGE_SOURCEFILE_H

#include "gbt/Model/Source.h"

namespace gbt {

struct FileName {
  /// What reports call the file: relative to the root, if it lies there.
  std::string Path;
  std::string Absolute;
  bool IsUnderRoot = false;
};

/// Both count from 1. A column counts bytes, but no byte-order mark.
struct Position {
  uint32_t Line = 0, Column = 0;
};

class SourceFile {
public:
  SourceFile(FileName Name, LexedFile Lexed);

  const FileName &name() const { return Name; }
  const LexedFile &lexed() const { return Lexed; }

  Position position(uint32_t Offset) const;
  Position position(const SpelledToken &Token) const;
  uint32_t numLines() const;
  /// Without its line ending.
  StringRef line(uint32_t Number) const;

private:
  FileName Name;
  LexedFile Lexed;
  std::vector<uint32_t> LineStarts;
};

/// A Place in the file as it is now.
struct Range {
  /// Null if the file is missing; then the methods must not be called.
  const SourceFile *File = nullptr;
  /// Indices into the tokens of the file.
  uint32_t First = 0, Last = 0;

  Position begin() const;
  /// Just past the last token.
  Position end() const;
  /// The tokens, with one space for whatever separates them. Stops soon after
  /// \p Limit bytes.
  std::string text(size_t Limit = std::string::npos) const;
};

} // namespace gbt

#endif // GBT_COVERAGE_SOURCEFILE_H
