// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the constexpr functions that a unit calls only while it is compiled.
//
//   constexpr int square(int x) { return x * x; }
//   int table[square(4)];     // no test can cover square
//
// In doubt, a function runs at run time: so does any whose address is taken.

#ifndef GBT_LIB_FRONTEND_USES_H
#define GBT_LIB_FRONTEND_USES_H

#include "gbt/Model/Unit.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class Decl;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace gbt {

class Uses {
public:
  /// \p Definitions are all the functions, variables and scopes that the unit
  /// defines or instantiates.
  explicit Uses(ArrayRef<const clang::Decl *> Definitions)
      : Unvisited(Definitions.begin(), Definitions.end()) {}

  /// \p F must not be dependent.
  Use of(const clang::FunctionDecl &F);

private:
  void visitDefinition(const clang::Decl &D);
  void visitNode(const clang::Stmt &S, Use When);
  void reach(const clang::Decl *D, Use When);
  void push(const clang::Stmt *S, Use When);

  std::vector<const clang::Decl *> Unvisited;
  std::vector<std::pair<const clang::Stmt *, Use>> Pending;
  llvm::DenseMap<const clang::Decl *, Use> Reached;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_USES_H
