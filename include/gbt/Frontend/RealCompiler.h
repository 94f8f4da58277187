// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The *real* compiler is the one that builds the user's code. gbt parses that
// code with its own Clang, and must see it as the real one does, so it asks.

#ifndef GBT_FRONTEND_REALCOMPILER_H
#define GBT_FRONTEND_REALCOMPILER_H

#include "gbt/Frontend/CompileCommand.h"
#include <map>

namespace gbt {

/// Predefined macros: each name, with what follows it in its #define.
using MacroTable = std::map<std::string, std::string, std::less<>>;

/// What a compiler is like under the flags of one command.
struct RealCompiler {
  std::string Target;
  /// Where it looks for system headers, in order.
  std::vector<std::string> SearchPath;
  MacroTable Macros;
  /// Those that it has of the operators in FeatureTests.
  std::vector<std::string> Tests;

  bool isClang() const { return Macros.contains("__clang__"); }
};

/// The operators of #if whose answer is the compiler's own.
inline constexpr llvm::StringLiteral FeatureTests[] = {
    "__has_attribute",     "__has_builtin",
    "__has_c_attribute",   "__has_constexpr_builtin",
    "__has_cpp_attribute", "__has_declspec_attribute",
    "__has_extension",     "__has_feature",
    "__has_warning",       "__is_identifier"};

/// Asks the compiler of \p Compile, in one run of its preprocessor.
Expected<RealCompiler> describeCompiler(const CompileCommand &Compile);

/// Returns the number that the compiler of \p Compile makes of \p Test, such as
/// `__has_builtin(__builtin_trap)`; 0 if it makes none.
std::string askCompiler(const CompileCommand &Compile, StringRef Test);

/// Collects the lines of \p Text that start with #define.
MacroTable parseMacroTable(StringRef Text);

/// The line of a compiler's \p Diagnostics that best says why it failed.
StringRef firstError(StringRef Diagnostics);

} // namespace gbt

#endif // GBT_FRONTEND_REALCOMPILER_H
