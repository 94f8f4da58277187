// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the files that units were compiled from, and tells whether they still
// hold that code. If one does not, the whole unit is *stale*.
//
// A unit names its files as the compiler saw them. A cached object, or one from
// a CI job, names another checkout. So unless its main file is under the root,
// it is looked for there, by the longest end of its path at which the tokens
// match, and its other files move along:
//
//   /ci/job/src/a.c      ->  ROOT/src/a.c
//   /ci/job/include/a.h  ->  ROOT/include/a.h

#ifndef GBT_COVERAGE_SOURCES_H
#define GBT_COVERAGE_SOURCES_H

#include "gbt/Coverage/Session.h"
#include "gbt/Coverage/SourceFile.h"
#include <functional>
#include <memory>

namespace gbt {

class SourceTree;

/// Frontend's lexFile, which this library must not link.
using Lexer = std::function<LexedFile(std::string Text)>;

struct PathMap {
  std::string Old, New;
};

struct SourceOptions {
  /// It need not exist, if session files bring the texts.
  std::string Root = ".";
  /// The first whose Old is a leading part of a path applies.
  std::vector<PathMap> PathMaps;
};

struct MatchedSource {
  const FileName *Name = nullptr;
  /// Null if the file is missing.
  const SourceFile *File = nullptr;
  /// The live tokens, unless the file is missing or has changed.
  const std::vector<uint32_t> *Live = nullptr;
  /// The model places something here.
  bool HoldsItems = false;
  bool HasChanged = false;
  /// The code is as it was, but an #if, or a macro that one tests, is not. A
  /// new build may take other arms, or a compiler cache may know better.
  bool HasOtherTests = false;
};

struct MatchedUnit {
  const RecordedUnit *Recorded = nullptr;
  /// Parallel to Unit::Sources.
  std::vector<MatchedSource> Sources;

  /// The unit must not be stale.
  Range resolve(const Place &P) const;
};

/// A file whose change made units stale.
struct ChangedFile {
  /// Relative to the root, if it lies there.
  std::string Path;
  /// It cannot be read at all.
  bool IsMissing = false;

  /// What to tell the user, after the path.
  StringRef message() const;
};

/// Refers to the units that it was made from.
struct MatchedUnits {
  /// Absolute.
  std::string Root;
  std::vector<MatchedUnit> Fresh;
  /// Without those that a rebuilt unit has replaced: one with the same main
  /// file and configuration, which has run if the stale one had.
  std::vector<MatchedUnit> Stale;
  /// Of the units in Stale, ordered by path.
  std::vector<ChangedFile> Changed;
  /// The units with no wanted file. Only their names are looked up.
  std::vector<MatchedUnit> Unwanted;
  /// Owns the files.
  std::shared_ptr<SourceTree> Tree;
};

MatchedUnits matchUnits(ArrayRef<const RecordedUnit *> Units,
                        const SourceOptions &Options, const Lexer &Lex,
                        llvm::function_ref<bool(const FileName &)> IsWanted);

/// Gives each unit of \p S the texts of its files, and the paths at which they
/// were found, so that \p S no longer needs the tree. Stale units stay stale,
/// or else are dropped. Returns the changed files that deserve a note.
Expected<std::vector<ChangedFile>>
embedSources(Session &S, const SourceOptions &Options, const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_SOURCES_H
