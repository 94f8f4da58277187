// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes the user's files as a compilation saw them, and finds locations
// among their live tokens.

#ifndef GBT_LIB_FRONTEND_SOURCETABLE_H
#define GBT_LIB_FRONTEND_SOURCETABLE_H

#include "gbt/Frontend/Parse.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace clang {
class CompilerInstance;
class FileEntry;
class SourceManager;
} // namespace clang

namespace gbt {

class SourceTable {
public:
  /// Starts to follow the preprocessor of \p CI.
  explicit SourceTable(clang::CompilerInstance &CI);
  SourceTable(const SourceTable &) = delete;

  /// Describes the files that were entered. Call it once, before the rest.
  void finish(LoweredUnit &Result, const FileFilter &IsMeasured);

  /// Whether a file that \p Model measures has arms for the metric `variant`.
  bool hasVariants(const Unit &Model) const;

  /// The real path of \p File, or nothing if it is not one of the user's.
  std::optional<StringRef> realPath(clang::FileID File) const;

  /// The index in Unit::Sources of one of the user's files.
  uint32_t sourceOf(clang::FileID File) const {
    return Inclusions.find(File)->second.Source;
  }

  /// Appends the pragmas of a source that can change what code means, and on
  /// request its #includes, each with the number of live tokens before it.
  void appendDirectives(uint32_t Source, bool WithIncludes,
                        std::string &Text) const;

  /// The place from \p Begin to \p End, which are locations in a user's file.
  /// If \p End is elsewhere, the place is just the first token.
  Place place(clang::SourceLocation Begin, clang::SourceLocation End) const;

private:
  class Callbacks;

  struct Inclusion {
    /// Pairs of offsets, in order.
    std::vector<std::pair<unsigned, unsigned>> Skipped;
    const LexedFile *Lexed = nullptr;
    std::vector<uint32_t> Live;
    uint32_t Source = 0;
  };

  Source describe(clang::FileID File, Inclusion &Included);
  std::pair<const Inclusion *, const Directive *>
  directiveAt(clang::SourceLocation Loc) const;
  void addMacroHashes(std::vector<Source> &Sources) const;
  void addIncludes(std::vector<Source> &Sources) const;
  std::vector<OutsideMacro> outsideMacros() const;
  static uint32_t liveTokenAt(const Inclusion &Included, unsigned Offset);

  clang::CompilerInstance &CI;
  clang::SourceManager &SM;
  llvm::MapVector<clang::FileID, Inclusion> Inclusions;
  /// Parallel to Unit::Sources.
  std::vector<const Inclusion *> FirstInclusions;
  /// Where the macros that code expanded are defined.
  llvm::SetVector<clang::SourceLocation> UsedMacros;
  /// Likewise for those that conditional directives tested.
  llvm::SetVector<clang::SourceLocation> TestedMacros;
  /// Where each #include stands, and the file that it names.
  std::vector<std::pair<clang::SourceLocation, const clang::FileEntry *>>
      Includes;
  std::map<const clang::FileEntry *, LexedFile> Files;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_SOURCETABLE_H
