// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The command lines of gcc and clang: what each argument is for, and how to
// find the command that compiles a file.

#ifndef GBT_FRONTEND_COMPILECOMMAND_H
#define GBT_FRONTEND_COMPILECOMMAND_H

#include "gbt/Support/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace gbt {

/// An option with its value, or an input file.
struct Argument {
  enum class Kind : uint8_t {
    Input,
    /// -o
    Output,
    /// -x
    Language,
    /// Stops short of linking, as -c does.
    Stage,
    /// No code is generated, as with -E and --version.
    NoCode,
    /// Asks for something beside the code, as -MD and -v do.
    SideOutput,
    /// -include, and precompiled headers.
    ForcedInclude,
    /// The user's macros and search paths.
    Preprocessor,
    /// Changes the search paths for system headers.
    SystemSearch,
    Linker,
    Other,
  };

  Kind Is = Kind::Other;
  std::vector<std::string> Words;
  /// For an input, its language as -x spells it; empty if it is not known to be
  /// a source. For an option with a value, the value.
  std::string Value;

  StringRef name() const { return Words.front(); }
  /// Whether this is an input in C or C++ that has not been preprocessed.
  bool isSource() const;
};

/// A command line, with its response files expanded.
struct CompilerLine {
  /// The likes of ccache and distcc, in front of the compiler.
  std::vector<std::string> Wrappers;
  std::string Compiler;
  std::vector<Argument> Arguments;

  /// The last argument of the kind \p K, or null.
  const Argument *last(Argument::Kind K) const;
};

/// Splits \p Words, which start with a wrapper or the compiler. Response files
/// are found from \p Directory, or from the current folder if that is empty.
Expected<CompilerLine> parseCompilerLine(ArrayRef<std::string> Words,
                                         StringRef Directory = {});

/// The words of those \p Arguments that are of one of the \p Kinds, in order.
std::vector<std::string> wordsOf(ArrayRef<Argument> Arguments,
                                 ArrayRef<Argument::Kind> Kinds);

/// How one source file is compiled.
struct CompileCommand {
  /// Where relative paths start; empty for the current folder.
  std::string Directory;
  /// Empty for the Clang that gbt is built on.
  std::string Compiler;
  /// Inputs among these are ignored.
  std::vector<Argument> Arguments;
  /// As the compiler is given it.
  std::string File;
  /// As -x spells it.
  std::string Language;
  /// The source, if File is "-".
  std::optional<std::string> Text;

  bool isCXX() const { return Language != "c"; }
};

/// Looks \p File up in the compile_commands.json of the folder \p Build.
Expected<CompileCommand> findCompileCommand(StringRef File, StringRef Build);

/// All commands there that compile C or C++.
Expected<std::vector<CompileCommand>> readCompileCommands(StringRef Build);

/// The command that gives \p File and \p Flags to \p Compiler.
Expected<CompileCommand> makeCompileCommand(StringRef File,
                                            ArrayRef<std::string> Flags,
                                            StringRef Compiler = {});

} // namespace gbt

#endif // GBT_FRONTEND_COMPILECOMMAND_H
