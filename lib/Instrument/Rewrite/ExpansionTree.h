// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells which expansions of a macro call each token has come through, and so
// which runs of tokens can be written as the macro that made them.
//
//   #define BOTH(x) x && x
//   BOTH(p != NULL)        // the 0 of the second NULL: BOTH, second x, NULL

#ifndef GBT_LIB_INSTRUMENT_REWRITE_EXPANSIONTREE_H
#define GBT_LIB_INSTRUMENT_REWRITE_EXPANSIONTREE_H

#include "Record.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace gbt {

/// An index into MacroCall::Expansions.
using ExpansionIndex = unsigned;
inline constexpr ExpansionIndex NoExpansion = ~0U;

/// An expansion as a whole, or one use of a parameter in it.
struct WayStep {
  ExpansionIndex Expansion = NoExpansion;
  clang::SourceLocation Parameter;

  bool operator==(const WayStep &) const = default;
};

/// The way of a token, from the outside in. Neighbouring tokens whose ways
/// agree up to a step are one copy of what that step yields.
using Way = SmallVector<WayStep, 4>;

class ExpansionTree {
public:
  ExpansionTree(const MacroCall &Call, const clang::SourceManager &SM);

  Way wayOf(clang::SourceLocation Token) const;

  /// The expansion during which \p E took place, in its arguments or its body.
  ExpansionIndex parent(ExpansionIndex E) const { return Parents[E]; }
  bool isAncestor(ExpansionIndex Ancestor, ExpansionIndex E) const {
    return commonAncestor(Ancestor, E) == Ancestor;
  }

  /// Whether another macro used up a part of what \p E yields, so that the
  /// remaining tokens do not stand for the whole.
  bool isTorn(ExpansionIndex E) const { return Torn[E]; }

private:
  ExpansionIndex expansionOf(clang::SourceLocation Token) const;
  ExpansionIndex commonAncestor(ExpansionIndex A, ExpansionIndex B) const;
  void tearAt(clang::SourceLocation Token, ExpansionIndex By);
  void tearArguments(const Expansion &E, ExpansionIndex By);

  const clang::SourceManager &SM;
  llvm::DenseMap<clang::SourceLocation, ExpansionIndex> ByName;
  std::vector<ExpansionIndex> Parents;
  llvm::BitVector Torn;
};

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_REWRITE_EXPANSIONTREE_H
