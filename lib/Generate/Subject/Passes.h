// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The two ways in which Clang reads a unit: to lower it, and to make its code.
// The unit is two files in memory, which the model knows nothing of:
//
//   #include "/src/a.c"         the wrapper
//   #include "harness"          stubs and thunks; empty at first

#ifndef GBT_LIB_GENERATE_SUBJECT_PASSES_H
#define GBT_LIB_GENERATE_SUBJECT_PASSES_H

#include "Host.h"
#include "gbt/Instrument/Plan.h"

namespace clang {
class ASTContext;
class Sema;
} // namespace clang

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace gbt {

struct UnitText {
  std::string Wrapper, Harness;
};

struct CompileError {
  /// Place is empty for an error in the text of gbt's own.
  std::string Place, Message;
  /// Where it lies in the user's files, if it does.
  std::string Path;
  unsigned Line = 0;
  /// The lines that led to it, or 0.
  unsigned WrapperLine = 0, HarnessLine = 0;

  std::string text() const {
    return Place.empty() ? Message : Place + ": " + Message;
  }
};
using CompileErrors = std::vector<CompileError>;

struct MacroFacts {
  bool IsFunctionLike = false;
  /// It stands for its own name, as `stdin` does.
  bool IsIdentity = false;
  /// From the compiler or a system header.
  bool IsSystem = false;
  /// The user's file that defines it, if one does.
  std::string Path;
};

struct Directives {
  /// Those that are defined at the end.
  std::map<std::string, MacroFacts, std::less<>> Macros;
  /// As in Harness.
  std::vector<std::string> FeatureMacros, SystemHeaders, Headers;
  std::string HarnessHeader;
  /// The text of each condition that a system header has tested, and each macro
  /// that such a header or the command line has used.
  llvm::StringSet<> SystemTests;
};

/// A unit without errors. Clang keeps silent about what Sema is asked.
struct Parse {
  clang::ASTContext &AST;
  clang::Sema &Sema;
  const Directives &Seen;
  /// Its first source is the command's file.
  LoweredUnit &Lowered;
};

/// Calls \p Use unless there are errors. \p IsNested says that the caller is
/// such a function itself.
CompileErrors parseUnit(const HostCommand &Command, const UnitText &Text,
                        bool IsNested, llvm::function_ref<void(Parse &)> Use);

struct GeneratedCode {
  std::unique_ptr<llvm::Module> Module;
  /// The functions of the module that system headers define.
  llvm::StringSet<> SystemFunctions;
};

/// Call these from within parseUnit. \p Tokens are those that \p Probes is for.
CompileErrors generateCode(const HostCommand &Command, const UnitText &Text,
                           const Plan &Probes, ArrayRef<ExpandedToken> Tokens,
                           llvm::LLVMContext &Context, GeneratedCode &Result);
Expected<std::unique_ptr<llvm::Module>>
generateModels(StringRef Text, bool MayThrow, llvm::LLVMContext &Context);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_PASSES_H
