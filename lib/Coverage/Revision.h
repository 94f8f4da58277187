// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the files of a working tree held at a commit.
//
// It reads git's trees and blobs, and never asks git for a patch. So none of
// the user's settings for diffs matter, a text from a session file serves as
// well as one on disk, and a file that was moved without telling git is
// followed.

#ifndef GBT_LIB_COVERAGE_REVISION_H
#define GBT_LIB_COVERAGE_REVISION_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <string>
#include <vector>

namespace gbt {

class Revision {
public:
  /// By absolute path.
  using Texts = std::map<std::string, std::string>;
  using TextReader = llvm::function_ref<std::string(const std::string &Path)>;

  /// The merge base of \p Name and HEAD, in the repository around \p Folder.
  static Expected<Revision> mergeBase(StringRef Folder, StringRef Name);

  StringRef commit() const { return Commit; }

  /// Whether git's index has the file at the absolute \p Path.
  bool tracks(StringRef Path) const;

  /// For each of the absolute \p Paths that differs from this revision, the
  /// text that it had, under whichever name; for a new file, an empty one. What
  /// lies outside the repository, is ignored or was generated does not differ.
  Expected<Texts> formerTexts(ArrayRef<std::string> Paths,
                              TextReader Read) const;

  /// It ends in a slash.
  StringRef top() const { return Top; }

  /// The absolute paths of all that has been edited, added or deleted since,
  /// committed or not. What is ignored or was generated is not among them.
  Expected<std::vector<std::string>> changedFiles() const;
  /// The same since the commit \p Other, and only of what git tracks.
  Expected<std::vector<std::string>> filesChangedSince(StringRef Other) const;

private:
  struct Entry {
    std::string Object;
    bool IsSubmodule = false;
  };
  /// By the path from the top.
  using Entries = std::map<std::string, Entry, std::less<>>;

  static Expected<Revision> load(StringRef Top, StringRef Commit);
  StringRef submoduleOf(StringRef Name) const;
  Expected<Texts> formerTextsIn(StringRef Submodule,
                                ArrayRef<std::string> Paths,
                                TextReader Read) const;
  Expected<std::vector<std::string>>
  readBlobs(ArrayRef<std::string> Names) const;
  Error dropGenerated(std::vector<std::string> &Names) const;
  Expected<std::vector<std::string>>
  textsBeforeRenaming(ArrayRef<std::string> Added, TextReader Read) const;

  /// It ends in a slash.
  std::string Top;
  std::string Commit;
  Entries Committed, Staged;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_REVISION_H
