// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FeaturePlatform.h"
#include "Command.h"
#include "gbt/Frontend/RealCompiler.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Process.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

void applyFlags(ArrayRef<Argument> Arguments, MacroSettings &Macros) {
  for (const Argument &A : Arguments) {
    const auto [Macro, Text] = StringRef(A.Value).split('=');
    if (A.name().starts_with("-D"))
      Macros[Macro.str()] = {true, Macro == A.Value ? "1" : Text.str()};
    else if (A.name().starts_with("-U"))
      Macros.erase(A.Value);
  }
}

Platforms::Platforms(const CodeBase &Base) {
  if (!Base.Text.directivesFor("_GNU_SOURCE").empty())
    Includes = "#define _GNU_SOURCE 1\n";
  // The system may have an installed copy of the user's own headers.
  for (const std::string &Name : Base.Text.AngledHeaders)
    if (llvm::none_of(Base.Code.Files, [&](const auto &File) {
          return File.first == Name || File.first.ends_with("/" + Name);
        }))
      Includes += llvm::formatv(
          "#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", Name);
}

/// Whether \p A can change what the platform defines, as -D_GNU_SOURCE does.
static bool bearsOnPlatform(const Argument &A) {
  return A.Is == Argument::Kind::SystemSearch ||
         (A.Is == Argument::Kind::Other && !A.name().starts_with("-Werror")) ||
         (A.name().starts_with("-D") && A.Value.starts_with('_'));
}

/// Headers that were not meant to meet may fail, and the compiler still lists
/// the macros unless the error is fatal.
static Expected<MacroTable> listMacros(Process Run, std::string Text) {
  Run.Input = std::move(Text);
  Expected<ProcessResult> Result = runProcess(Run);
  if (!Result)
    return Result.takeError();
  MacroTable Macros = parseMacroTable(Result->Output);
  if (Macros.empty())
    return llvm::createStringError(firstError(Result->Errors));
  return Macros;
}

const MacroSettings &Platforms::macrosOf(const CompileCommand &Unit) {
  const std::string Compiler = Unit.Compiler.empty() ? "cc" : Unit.Compiler;
  // CPATH holds folders of the user's own.
  Process Run{.Words = {"env", "-u", "CPATH", Compiler},
              .Directory = Unit.Directory,
              .CapturesOutput = true,
              .CapturesErrors = true};
  for (const Argument &A : Unit.Arguments)
    if (bearsOnPlatform(A))
      llvm::append_range(Run.Words, A.Words);
  Run.Words.insert(Run.Words.end(),
                   {"-w", "-dM", "-E", "-x", Unit.isCXX() ? "c++" : "c", "-"});
  std::vector<std::string> Key = Run.Words;
  Key.push_back(Unit.Directory);
  auto [Answer, IsNew] = Answers.try_emplace(std::move(Key));
  if (!IsNew)
    return Answer->second;

  Expected<MacroTable> Macros = listMacros(Run, Includes);
  if (!Macros) {
    const std::string Cause = llvm::toString(Macros.takeError());
    if (!std::exchange(HasWarned, true))
      printWarning("cannot ask '" + printable(Compiler) +
                   "' for the platform's macros: " + printable(Cause) +
                   "; some may be taken for features, or for undefined");
    Macros = listMacros(Run, "");
  }
  for (const auto &[Macro, Text] :
       llvm::expectedToStdOptional(std::move(Macros)).value_or(MacroTable()))
    Answer->second[Macro] = {true, StringRef(Text).trim().str()};
  return Answer->second;
}

} // namespace gbt
