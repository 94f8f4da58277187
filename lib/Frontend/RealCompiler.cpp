// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/RealCompiler.h"
#include "gbt/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gbt;

/// Preprocesses \p Text, without the user's macros and search paths.
static Expected<ProcessResult> preprocess(const CompileCommand &Compile,
                                          std::string Text,
                                          ArrayRef<StringRef> Flags) {
  // gcc translates what -v prints. CPATH holds folders of the user's own.
  Process Run{.Words = {"env", "-u", "CPATH", "LC_ALL=C", Compile.Compiler},
              .Directory = Compile.Directory,
              .Input = std::move(Text),
              .CapturesOutput = true,
              .CapturesErrors = true};
  // Under -Werror, Clang would refuse the flags that -E has no use for.
  for (const Argument &A : Compile.Arguments)
    if (A.Is == Argument::Kind::SystemSearch ||
        (A.Is == Argument::Kind::Other && !A.name().starts_with("-Werror")))
      llvm::append_range(Run.Words, A.Words);
  Run.Words.insert(Run.Words.end(), Flags.begin(), Flags.end());
  Run.Words.insert(Run.Words.end(),
                   {"-w", "-E", "-x", Compile.isCXX() ? "c++" : "c", "-"});
  return runProcess(Run);
}

MacroTable gbt::parseMacroTable(StringRef Text) {
  MacroTable Macros;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (!Line.consume_front("#define "))
      continue;
    StringRef Name = Line.take_front(Line.find_first_of(" ("));
    Macros[Name.str()] = Line.drop_front(Name.size()).rtrim();
  }
  return Macros;
}

StringRef gbt::firstError(StringRef Diagnostics) {
  for (StringRef Line : llvm::split(Diagnostics, '\n'))
    if (Line.contains_insensitive("error:"))
      return Line.trim();
  return Diagnostics.trim().split('\n').first;
}

Expected<RealCompiler> gbt::describeCompiler(const CompileCommand &Compile) {
  // -dM does not list the operators, so macros stand in for them.
  std::string Text;
  for (StringRef Test : FeatureTests)
    Text += llvm::formatv("#ifdef {0}\n#define __gbt{0}\n#endif\n", Test);
  Expected<ProcessResult> Result = preprocess(Compile, Text, {"-dM", "-v"});
  if (!Result)
    return Result.takeError();
  if (Result->Status != 0)
    return llvm::createStringError(
        "cannot ask '" + Compile.Compiler +
        "' for its macros: " + firstError(Result->Errors));

  RealCompiler Real;
  Real.Macros = parseMacroTable(Result->Output);
  for (StringRef Test : FeatureTests)
    if (Real.Macros.erase(("__gbt" + Test).str()))
      Real.Tests.push_back(Test.str());

  bool IsInSearchPath = false;
  for (StringRef Line : llvm::split(Result->Errors, '\n')) {
    if (Line.consume_front("Target: "))
      Real.Target = Line.trim();
    else if (IsInSearchPath && Line.consume_front(" "))
      Real.SearchPath.emplace_back(Line.rtrim('\r'));
    else
      IsInSearchPath = Line.starts_with("#include <...> search starts here:");
  }
  if (Real.Target.empty())
    return llvm::createStringError("'" + Compile.Compiler +
                                   "' does not answer as gcc or clang would");
  return Real;
}

std::string gbt::askCompiler(const CompileCommand &Compile, StringRef Test) {
  std::optional<ProcessResult> Result = llvm::expectedToStdOptional(
      preprocess(Compile, Test.str() + "\n", {"-P"}));
  if (!Result)
    return "0";
  // Under -g3 the answer comes after a list of macros.
  StringRef Answer = StringRef(Result->Output).trim();
  Answer = Answer.substr(Answer.rfind('\n') + 1);
  return !Answer.empty() && llvm::isDigit(Answer.front()) ? Answer.str() : "0";
}
