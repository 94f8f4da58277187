// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which tokens belong to an item, and which were compiled at all: what --diff
// and --baseline need to relate results to another version of the text.

#ifndef GBT_LIB_COVERAGE_TOKENS_H
#define GBT_LIB_COVERAGE_TOKENS_H

#include "gbt/Coverage/Results.h"
#include "llvm/ADT/BitVector.h"

namespace gbt {

/// For each item of \p F, the tokens that are its own and not those of the
/// blocks or statements in it: `if (a)`, `while (b);` after a `do`, `case 1:`.
/// There may be none, and then the file is null.
std::vector<Range> headsOf(const FunctionResult &F);

class CompiledTokens {
public:
  explicit CompiledTokens(const Results &R);

  /// The tokens of \p File outside directives that no unit compiled.
  llvm::BitVector skippedIn(const SourceFile &File) const;

private:
  std::map<const SourceFile *, std::set<const std::vector<uint32_t> *>> Live;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_TOKENS_H
