// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Parses a source file as its real compiler sees it: with that compiler's
// target, language standard, ABI, headers and predefined macros.
//
//   Expected<CompileCommand> Compile = findCompileCommand("a.c", "build");
//   Expected<LoweredUnit> Lowered = lowerFile(*Compile, IsMeasured, &errs());

#ifndef GBT_FRONTEND_COMPILATION_H
#define GBT_FRONTEND_COMPILATION_H

#include "gbt/Frontend/Parse.h"
#include "gbt/Frontend/RealCompiler.h"

namespace clang {
class DiagnosticConsumer;
class FrontendAction;
class Preprocessor;
} // namespace clang

namespace gbt {

/// Follows a parse, for those who need more of it than the model.
class ParseObserver {
public:
  virtual ~ParseObserver() = default;
  /// The preprocessor exists, and has read nothing yet.
  virtual void begin(clang::Preprocessor &PP) = 0;
  /// One more of the expanded tokens has been read.
  virtual void token() = 0;
  /// The unit has no errors, and the preprocessor is still alive.
  virtual void end(LoweredUnit &Lowered) = 0;
};

struct ParseOptions {
  FileFilter IsMeasured;
  /// Describes the command's compiler; null to parse as gbt's own Clang does.
  const RealCompiler *Real = nullptr;
  /// Receives Clang's errors in full, if not null. There are no warnings.
  raw_ostream *Diagnostics = nullptr;
  ParseObserver *Observer = nullptr;
};

/// Parses and lowers the file of \p Compile. An error tells the first of
/// Clang's, in one line.
Expected<LoweredUnit> parseFile(const CompileCommand &Compile,
                                const ParseOptions &Options);

/// The same, after asking the compiler of \p Compile, if it names one.
Expected<LoweredUnit> lowerFile(const CompileCommand &Compile,
                                FileFilter IsMeasured,
                                raw_ostream *Diagnostics);

/// The flags that change what code means to the real compiler, and that Clang
/// cannot follow.
std::vector<std::string> findIgnoredFlags(const CompileCommand &Compile);

struct ActionOptions {
  /// As in ParseOptions.
  const RealCompiler *Real = nullptr;
  raw_ostream *Diagnostics = nullptr;
  /// Is told of each error and note, if not null.
  clang::DiagnosticConsumer *Listener = nullptr;
  /// For Clang's driver, after those of the command.
  ArrayRef<std::string> Flags;
  /// Files that are on no disk: the absolute path and the text of each.
  ArrayRef<std::pair<std::string, std::string>> Files;
  /// Another action is running this one, whose stack and guard against crashes
  /// it shares.
  bool IsNested = false;
};

/// Has an action of the caller's read the file of \p Compile as parseFile does.
Error runAction(std::unique_ptr<clang::FrontendAction> Action,
                const CompileCommand &Compile, const ActionOptions &Options);

} // namespace gbt

#endif // GBT_FRONTEND_COMPILATION_H
