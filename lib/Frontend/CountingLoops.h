// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Recognises loops whose header alone fixes the number of iterations, such as
// `for (i = 0; i < 8; ++i)`. They have no choice of loop class.

#ifndef GBT_LIB_FRONTEND_COUNTINGLOOPS_H
#define GBT_LIB_FRONTEND_COUNTINGLOOPS_H

#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace clang {
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace gbt {

class CountingLoops {
public:
  explicit CountingLoops(const clang::FunctionDecl &Owner) : Owner(Owner) {}

  /// Whether start, bound and step are constant, and nothing else can write to
  /// the index. Jumps are not considered.
  bool hasFixedTrips(const clang::Stmt &Loop);

private:
  bool escapes(const clang::VarDecl &Variable);

  const clang::FunctionDecl &Owner;
  /// The variables that are used other than by reading or assigning them.
  std::optional<llvm::DenseSet<const clang::VarDecl *>> Escaping;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_COUNTINGLOOPS_H
