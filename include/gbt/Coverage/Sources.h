// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the files that a unit was compiled from, and tells whether they still
// hold its code.
//
// A unit names its files as the compiler saw them. They are looked for
//   1. in the texts that came with it from a session file;
//   2. at that path, after the user's path maps, if it lies under the root;
//   3. under the root, by the longest end of the main file's path at which the
//      tokens match, since a cached object or an artefact of a CI job names
//      another checkout;
//   4. at that path, outside the root.

#ifndef GBT_COVERAGE_SOURCES_H
#define GBT_COVERAGE_SOURCES_H

#include "gbt/Coverage/Session.h"
#include "llvm/ADT/StringMap.h"
#include <functional>

namespace gbt {

/// Frontend's lexFile, which this library must not link.
using Lexer = std::function<LexedFile(std::string Text)>;

struct PathMap {
  std::string Old, New;
};

struct SourceOptions {
  std::string Root = ".";
  /// The first whose Old is a leading part of a path applies.
  std::vector<PathMap> PathMaps;
};

/// A file whose change made units stale.
struct ChangedFile {
  /// Relative to the root, if it lies there.
  std::string Path;
  /// It cannot be read at all.
  bool IsMissing = false;
};

/// Gives each unit of \p S the texts of its files, so that \p S no longer needs
/// the tree, and drops the stale units. Returns the changed files that deserve
/// a note, which are those that no rebuilt unit has brought up to date.
Expected<std::vector<ChangedFile>>
embedSources(Session &S, const SourceOptions &Options, const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_SOURCES_H
