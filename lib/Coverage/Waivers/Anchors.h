// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the item that a justification is about: by its tokens, for an entry of
// .gbt.yaml, and by its neighbourhood, for a comment. Where two items fit, the
// caller gets both, and must not choose.

#ifndef GBT_LIB_COVERAGE_WAIVERS_ANCHORS_H
#define GBT_LIB_COVERAGE_WAIVERS_ANCHORS_H

#include "Claims.h"
#include "Comments.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

/// The statement, block or function that a comment at \p Place speaks of.
Spot subjectOf(Outline &Code, const SourceFile &File,
               const CommentPlace &Place);

class Anchors {
public:
  Anchors(Outline &Code, const Lexer &Lex) : Code(Code), Lex(Lex) {}

  /// The claims that \p C can mean.
  SmallVector<Claim> find(const SourceFile &File, const JustifyingComment &C);
  /// The claims that \p A can mean, in the code that was compiled.
  SmallVector<Claim> find(const SourceFile &File, const Anchor &A, Event Never);

  /// Whether an #if arm that no build compiled may hold the code of \p A.
  bool mayBeSkipped(const SourceFile &File, const Anchor &A);
  /// Whether \p A, which fits \p S, may also fit code in such an arm.
  bool hasSkippedTwin(Spot S, const Anchor &A);

  /// An anchor that fits \p C alone, if there is one.
  std::optional<Anchor> anchorFor(const Claim &C);

  /// The tokens that stand for \p S: a whole expression or simple statement, or
  /// the head of anything larger. It is empty if \p S has none of its own.
  std::string heading(Spot S);

private:
  using SpotsByKey = llvm::DenseMap<StringRef, SmallVector<Spot, 1>>;

  /// Equal for texts with the same tokens.
  const std::string &key(StringRef Text);
  const std::string &key(Spot S);
  /// Empty unless \p S is negated.
  StringRef negatedKey(Spot S, bool HasParentheses);
  const std::string &skippedKey(const Range &Extent);
  /// The items of the functions with this name. The empty key has the
  /// functions themselves.
  const SpotsByKey &index(const SourceFile &File, StringRef Function);
  /// Those with a heading, from the inside out.
  SmallVector<Spot> surroundings(Spot S);
  /// The statement before \p S, and those before the ones around it.
  SmallVector<Spot> predecessors(Spot S);
  bool fitsContext(Spot S, const Anchor &A);
  SmallVector<Claim> named(ArrayRef<Spot> Candidates, StringRef Text,
                           Event Never);

  Outline &Code;
  const Lexer &Lex;
  llvm::StringMap<std::string> TextKeys;
  llvm::DenseMap<const ItemResult *, const std::string *> ItemKeys;
  std::map<std::tuple<const SourceFile *, uint32_t, uint32_t>, std::string>
      SkippedKeys;
  std::map<std::pair<const SourceFile *, std::string>, SpotsByKey> Indices;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_WAIVERS_ANCHORS_H
