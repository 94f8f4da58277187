// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The files around the root: what they are called, what they hold, and where
// those of a unit are. Each file is read and lexed at most once.

#ifndef GBT_LIB_COVERAGE_SOURCETREE_H
#define GBT_LIB_COVERAGE_SOURCETREE_H

#include "gbt/Coverage/Sources.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace gbt {

/// Absolute, and without dots.
std::string absolutePath(const Twine &Path);

/// Resolves the links in as much of the absolute \p Path as exists.
std::string realPath(StringRef Path);

/// \p Path relative to \p Folder, if it lies there. Both are without dots.
std::optional<StringRef> relativeTo(StringRef Path, StringRef Folder);

/// The path of \p File from \p Folder, with leading ".." where need be.
std::string pathFrom(StringRef Folder, StringRef File);

/// One path, with the texts that are known for it.
class TreeFile {
public:
  TreeFile(FileName Name, const Lexer &Lex) : Name(std::move(Name)), Lex(Lex) {}

  const FileName &name() const { return Name; }

  bool exists();
  /// Null if it cannot be read.
  const SourceFile *onDisk();
  /// \p Text, from a session file, must outlive this.
  const SourceFile *embedded(StringRef Text);

  /// Announces that a unit places items here, and which text it brings along.
  void expectItems(const std::string *Embedded);
  /// The text in which items are placed. All units must use the same, or their
  /// items would not merge.
  const SourceFile *reference();

  /// The live tokens of \p File, which is one of this path's texts; null if it
  /// does not hold the code of \p Compiled. That must outlive this.
  const std::vector<uint32_t> *match(const SourceFile &File,
                                     const Source &Compiled);

  /// Whether \p File, likewise, decides its arms as it did for \p Compiled.
  bool hasSameTests(const SourceFile &File, const Source &Compiled);

private:
  struct MatchKey {
    const SourceFile *File;
    const Source *Compiled;

    bool operator<(const MatchKey &Other) const;
  };

  FileName Name;
  const Lexer &Lex;
  std::optional<bool> Exists;
  bool WasRead = false;
  std::optional<SourceFile> OnDisk;
  std::map<StringRef, SourceFile> Embedded;
  bool HasItemsOnDisk = false;
  std::set<StringRef> TextsWithItems;
  const SourceFile *Reference = nullptr;
  std::map<MatchKey, std::optional<std::vector<uint32_t>>> Matches;
  std::map<std::tuple<const SourceFile *, uint64_t, std::vector<uint64_t>>,
           bool>
      SameTests;
};

class SourceTree {
public:
  SourceTree(const SourceOptions &Options, Lexer Lex);
  SourceTree(const SourceTree &) = delete;

  /// Absolute, with symbolic links resolved.
  StringRef root() const { return RealRoot; }

  /// All the ways to spell a file give the same object.
  TreeFile &file(StringRef AbsolutePath);

  /// For each of \p Units, where each of its Sources is.
  std::vector<std::vector<TreeFile *>>
  locate(ArrayRef<const RecordedUnit *> Units);

  /// Where the file may be that some checkout has at \p Path, the likeliest
  /// first. There is at least one place.
  SmallVector<TreeFile *> placesOf(StringRef Path);

private:
  /// \p Path after the user's maps, made absolute.
  std::string expectedPath(StringRef Path) const;
  /// The moves that would bring the file \p Path to an existing one near the
  /// root, those that keep more of its end first.
  SmallVector<PathMap> possibleMoves(StringRef Path);
  std::optional<PathMap> findMove(const RecordedUnit &U);
  std::optional<PathMap> guessMove(const RecordedUnit &U,
                                   const llvm::StringMap<std::string> &Found);
  bool isInPlace(const RecordedUnit &U);

  std::string Root, RealRoot;
  std::vector<PathMap> Maps;
  Lexer Lex;
  llvm::StringMap<TreeFile *> BySpelling;
  llvm::StringMap<TreeFile> ByName;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_SOURCETREE_H
