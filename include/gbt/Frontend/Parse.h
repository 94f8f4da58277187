// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs Clang over a translation unit and lowers it to the model.

#ifndef GBT_FRONTEND_PARSE_H
#define GBT_FRONTEND_PARSE_H

#include "gbt/Frontend/Site.h"
#include <functional>
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class FunctionDecl;
} // namespace clang

namespace gbt {

/// Says whether the functions of a file, given by its absolute path, belong in
/// the model. System headers never do.
using FileFilter = std::function<bool(StringRef Path)>;

/// Returns the consumer for a syntax-only action of \p CI; call it from the
/// action's CreateASTConsumer. If the unit has no errors, \p Done receives it
/// at its end, while the source manager and the preprocessor are still alive.
/// \p OnToken is called after each token that is given an index.
std::unique_ptr<clang::ASTConsumer>
createLoweringConsumer(clang::CompilerInstance &CI, FileFilter IsMeasured,
                       std::function<void(LoweredUnit)> Done,
                       std::function<void()> OnToken = nullptr);

/// As in Function::Name.
std::string qualifiedName(const clang::FunctionDecl &F);

} // namespace gbt

#endif // GBT_FRONTEND_PARSE_H
