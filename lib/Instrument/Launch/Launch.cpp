// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each source goes through the real compiler three times:
//
//  1. As it is, for the diagnostics, the exit status and the dependency file.
//     The object is thrown away. -fsyntax-only would miss many of gcc's
//     warnings, such as -Wreturn-type and -Wunused-function.
//  2. Rewritten, through the preprocessor alone.
//  3. From there to the object. Compilers and their caches take the name of
//     preprocessed text from the text, so no temporary name gets into either.

#include "gbt/Instrument/Launch.h"
#include "ScratchFolder.h"
#include "gbt/Instrument/Plan.h"
#include "gbt/Instrument/Rewrite.h"
#include "gbt/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace gbt;
namespace path = llvm::sys::path;
using enum Argument::Kind;
using Words = std::vector<std::string>;

static Words operator+(Words A, const Words &B) {
  llvm::append_range(A, B);
  return A;
}

namespace {

class Launcher {
public:
  Launcher(const CompilerLine &Line, const InstrumentOptions &Options,
           ScratchFolder &Scratch)
      : Line(Line), Options(Options), Scratch(Scratch) {}

  Expected<int> run();

private:
  Words flags(ArrayRef<Argument::Kind> Kinds) const {
    return wordsOf(Line.Arguments, Kinds);
  }
  Words stage() const { return Line.last(Stage) ? flags(Stage) : Words{"-c"}; }
  Words quiet() const {
    return IsClang ? Words{"-w", "-Qunused-arguments"} : Words{"-w"};
  }
  Words sideOutputFlags(StringRef Source) const;

  Expected<ProcessResult> call(const Words &Arguments, Process How);
  Expected<int> callOpenly(const Words &Arguments,
                           std::optional<std::string> Input = std::nullopt);
  Expected<std::string> preprocess(const Words &Arguments,
                                   std::optional<std::string> Input);

  Error compilePreprocessed(const CompileCommand &Compile, StringRef Text,
                            const Words &Destination);
  Error compileWithProbes(const CompileCommand &Compile,
                          const RealCompiler &Real, const Words &Destination);
  Error compileWithFailure(const CompileCommand &Compile, StringRef Reason,
                           const Words &Destination);
  Expected<int> compile(const Argument &Source, const Words &Destination);

  const CompilerLine &Line;
  const InstrumentOptions &Options;
  ScratchFolder &Scratch;
  bool IsClang = false;
  /// Of the source that was last rewritten.
  bool IsModule = false;
};

} // namespace

/// Adds the compiler and \p Arguments to the words of \p How, and runs it.
Expected<ProcessResult> Launcher::call(const Words &Arguments, Process How) {
  How.Words.push_back(Line.Compiler);
  SmallVector<StringRef> Views(Arguments.begin(), Arguments.end());
  if (llvm::sys::commandLineFitsWithinSystemLimits(Line.Compiler, Views)) {
    llvm::append_range(How.Words, Arguments);
    return runProcess(How);
  }
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  for (StringRef Word : Arguments) {
    llvm::sys::printArg(OS, Word, /*Quote=*/true);
    OS << '\n';
  }
  Expected<std::string> File = Scratch.write("arguments", Text);
  if (!File)
    return File.takeError();
  How.Words.push_back("@" + *File);
  return runProcess(How);
}

/// Calls the compiler for the user to see, and returns its exit status.
Expected<int> Launcher::callOpenly(const Words &Arguments,
                                   std::optional<std::string> Input) {
  Expected<ProcessResult> Result =
      call(Arguments, {.Words = Line.Wrappers, .Input = std::move(Input)});
  if (!Result)
    return Result.takeError();
  return Result->Status;
}

static Expected<std::string> outputOf(Expected<ProcessResult> Result) {
  if (!Result)
    return Result.takeError();
  if (Result->Status == 0)
    return std::move(Result->Output);
  StringRef Cause = firstError(Result->Errors);
  return llvm::createStringError(
      Cause.empty() ? "the compiler ended with status " + Twine(Result->Status)
                    : Twine(Cause));
}

Expected<std::string> Launcher::preprocess(const Words &Arguments,
                                           std::optional<std::string> Input) {
  // gcc would note the current folder, and keep caches from sharing the object.
  Words Mode = IsClang ? Words{"-E"} : Words{"-E", "-fno-working-directory"};
  return outputOf(call(flags({Preprocessor, SystemSearch, Other}) + quiet() +
                           Mode + Arguments,
                       {.Input = std::move(Input),
                        .CapturesOutput = true,
                        .CapturesErrors = true}));
}

Error Launcher::compilePreprocessed(const CompileCommand &Compile,
                                    StringRef Text, const Words &Destination) {
  // As a module, Clang would compile it by way of an interface file, which
  // drops the counters. So importers read the interface of the original.
  StringRef Extension = Compile.isCXX() ? ".ii" : ".i";
  // The stem gives the output its default name.
  Expected<std::string> File =
      Scratch.write(path::stem(Compile.File) + Extension, Text);
  if (!File)
    return File.takeError();
  // Probes deepen the code and its constant evaluation. The user's limits win.
  Words Arguments;
  if (Compile.isCXX())
    Arguments = {"-fconstexpr-depth=1024"};
  if (IsClang)
    Arguments = Arguments +
                Words{"-fconstexpr-steps=33554432", "-fbracket-depth=65536"};
  Arguments = Arguments + flags(Other) + stage() + Destination + quiet();
  // gcc names the likes of .gcno files after the program that it links.
  if (!Line.last(Stage) && !IsClang) {
    const Argument *Named = Line.last(Output);
    StringRef Program = Named ? StringRef(Named->Value) : "a";
    if (path::filename(Program) == path::stem(Compile.File))
      Arguments = Arguments +
                  Words{"-dumpbase",
                        (Program.contains('/') ? "" : "./") + Program.str()};
    else
      Arguments = Arguments + Words{"-dumpdir", (Program + "-").str()};
  }
  // distcc does not distribute a command with -x, so avoid it where possible.
  if (!Compile.isCXX() && path::filename(Line.Compiler).contains("++"))
    Arguments = Arguments + Words{"-x", "cpp-output"};

  // The user has seen what the compiler prints, unless that is the output.
  bool IsPrinted =
      !Destination.empty() && llvm::is_contained({"-", "-o-", "/dev/stdout"},
                                                 StringRef(Destination.back()));
  return outputOf(call(Arguments + Words{*File}, {.Words = Line.Wrappers,
                                                  .CapturesOutput = !IsPrinted,
                                                  .CapturesErrors = true}))
      .takeError();
}

/// Gives the main file of the preprocessed \p Text another \p Name.
static std::string renameMainFile(StringRef Text, StringRef Name) {
  // Each compiler has its own way to quote the name in the first line marker.
  StringRef Marker = Text.split('\n').first;
  StringRef Old = Marker.slice(Marker.find('"'), Marker.rfind('"') + 1);
  return Old.empty() ? Text.str()
                     : llvm::join(llvm::split(Text, Old), quote(Name));
}

Error Launcher::compileWithProbes(const CompileCommand &Compile,
                                  const RealCompiler &Real,
                                  const Words &Destination) {
  Expected<RewrittenSource> Rewritten =
      rewriteSource(Compile, {.Instrument = Options, .Real = &Real});
  if (!Rewritten)
    return Rewritten.takeError();
  IsModule = Rewritten->IsModule;
  StringRef Name = Compile.Text ? "<stdin>" : StringRef(Compile.File);
  Expected<std::string> File = Scratch.write("rewritten", Rewritten->Text);
  if (!File)
    return File.takeError();
  Expected<std::string> Text =
      preprocess({"-x", Compile.Language, *File}, std::nullopt);
  if (!Text)
    return Text.takeError();
  return compilePreprocessed(Compile, renameMainFile(*Text, Name), Destination);
}

/// Compiles the original, with a model that tells reports the \p Reason.
Error Launcher::compileWithFailure(const CompileCommand &Compile,
                                   StringRef Reason, const Words &Destination) {
  Expected<std::string> Original = preprocess(
      flags(ForcedInclude) + Words{"-x", Compile.Language, Compile.File},
      Compile.Text);
  if (!Original)
    return Original.takeError();
  llvm::SmallString<128> Path(Compile.File);
  if (std::error_code Code = llvm::sys::fs::make_absolute(Path))
    return llvm::errorCodeToError(Code);
  path::remove_dots(Path, /*remove_dot_dot=*/true);
  Expected<std::string> Model =
      preprocess({"-P", "-x", Compile.isCXX() ? "c++" : "c", "-"},
                 planFailure(Path, Reason, Options).Prelude);
  if (!Model)
    return Model.takeError();
  // Nothing calls the prelude, so it can go last, where even a module takes it.
  return compilePreprocessed(
      Compile, *Original + "\n# 1 " + quote(PreludeName) + "\n" + *Model,
      Destination);
}

/// The flags that keep dependency and module files as the user's command would
/// have them, when the object is written elsewhere.
Words Launcher::sideOutputFlags(StringRef Source) const {
  auto Has = [&](ArrayRef<StringRef> Prefixes) {
    return llvm::any_of(Line.Arguments, [&](const Argument &A) {
      return llvm::any_of(Prefixes,
                          [&](StringRef P) { return A.name().starts_with(P); });
    });
  };
  const Argument *Named = Line.last(Output);
  std::string Target = Named ? Named->Value : path::stem(Source).str() + ".o";
  auto Beside = [&](StringRef Extension) {
    llvm::SmallString<128> File(Target);
    path::replace_extension(File, Extension);
    return File.str().str();
  };

  bool IsByDriver = Has({"-MD", "-MMD"});
  Words Flags;
  if (IsByDriver && !Has({"-MF"}))
    Flags = {"-MF", Beside("d")};
  // gcc's preprocessor, when asked directly, ignores the name of the object.
  if ((IsByDriver || (IsClang && Has({"-Wp,-MD", "-Wp,-MMD"}))) &&
      !Has({"-MT", "-MQ"}))
    Flags = Flags + Words{"-MQ", Target};
  if (Has({"-fmodule-output"}) && !Has({"-fmodule-output="}))
    Flags.push_back("-fmodule-output=" + Beside("pcm"));
  return Flags;
}

/// \p Input, in the language that the command gives it.
static Words inputWords(const Argument &Input, bool IsForced) {
  if (!IsForced || Input.Value.empty())
    return Input.Words;
  return {"-x", Input.Value, Input.name().str()};
}

Expected<int> Launcher::compile(const Argument &Source,
                                const Words &Destination) {
  CompileCommand Compile{.Compiler = Line.Compiler,
                         .Arguments = Line.Arguments,
                         .File = Source.name().str(),
                         .Language = Source.Value};
  if (Compile.File == "-") {
    auto Text = llvm::MemoryBuffer::getSTDIN();
    if (!Text)
      return llvm::createFileError("<stdin>", Text.getError());
    Compile.Text = (*Text)->getBuffer();
  }
  std::optional<RealCompiler> Real;
  std::string Failure = toString(describeCompiler(Compile).moveInto(Real));
  IsClang = Real && Real->isClang();

  Words Original =
      flags({SideOutput, ForcedInclude, Preprocessor, SystemSearch, Other}) +
      (Line.last(Stage) ? flags(Linker) : Words()) + stage() +
      inputWords(Source, Line.last(Language)) + sideOutputFlags(Compile.File);
  if (IsClang && !Line.last(Stage))
    Original.emplace_back("-Qunused-arguments");
  // A plain object must never stand where make would take it for finished.
  Words Discard = {"-o", Scratch.newPath(path::stem(Compile.File) + ".o")};
  Expected<int> Status = callOpenly(Original + Discard, Compile.Text);
  if (!Status || *Status != 0)
    return Status;

  if (Real)
    Failure = toString(compileWithProbes(Compile, *Real, Destination));
  // gcc has replaced a module's interface with one that has probes, whose
  // counters an importer in another library could not reach.
  if (Failure.empty() && IsModule && !IsClang)
    return callOpenly(Original + Discard + quiet(), Compile.Text);
  if (Failure.empty())
    return 0;
  // The runtime itself objects to the options, so no file would be measured.
  if (StringRef Objection = StringRef(Failure).split("#error \"gbt: ").second;
      StringRef(Failure).starts_with(PreludeName) && !Objection.empty())
    return llvm::createStringError(Objection.split('"').first);
  if (errorToBool(compileWithFailure(Compile, Failure, Destination))) {
    Status = callOpenly(Original + Destination + quiet(), Compile.Text);
    if (!Status || *Status != 0)
      return Status;
    Failure += "; reports will not list it";
  }
  warnOfFailure(Compile.File, Failure);
  return 0;
}

Expected<int> Launcher::run() {
  bool Links = !Line.last(Stage);
  int Status = 0;
  // What is left for the compiler to do with the other inputs, or to link.
  Words Rest;
  bool HasRest = Links;
  for (const Argument &A : Line.Arguments) {
    if (A.isSource()) {
      Words Destination = flags(Output);
      if (Links) {
        Destination = {"-o", Scratch.newPath(path::stem(A.name()) + ".o")};
        Rest.push_back(Destination.back());
      }
      Expected<int> Compiled = compile(A, Destination);
      if (!Compiled)
        return Compiled;
      Status = std::max(Status, *Compiled);
    } else if (A.Is == Input) {
      Words Named = inputWords(A, Line.last(Language));
      Rest = std::move(Rest) + Named;
      if (Named.size() > 1)
        Rest = std::move(Rest) + Words{"-x", "none"};
      HasRest = true;
    } else if (A.Is != Language) {
      llvm::append_range(Rest, A.Words);
    }
  }
  if (!HasRest || (Links && Status != 0))
    return Status;
  if (IsClang)
    Rest.emplace_back("-Qunused-arguments");
  Expected<int> Finished = callOpenly(Rest);
  return Finished ? std::max(Status, *Finished) : std::move(Finished);
}

static bool generatesCode(const CompilerLine &Line) {
  auto IsInput = [](const Argument &A) { return A.Is == Input; };
  // Several outputs under one name are for the compiler to refuse.
  if (Line.last(Stage) && Line.last(Output) &&
      llvm::count_if(Line.Arguments, IsInput) > 1)
    return false;
  return !Line.last(NoCode) &&
         llvm::any_of(Line.Arguments, std::mem_fn(&Argument::isSource));
}

Expected<int> gbt::launchCompiler(ArrayRef<std::string> Given,
                                  const InstrumentOptions &Options) {
  Expected<CompilerLine> Line = parseCompilerLine(Given);
  if (!Line)
    return Line.takeError();
  if (!generatesCode(*Line)) {
    if (llvm::is_contained(wordsOf(Line->Arguments, NoCode), "--precompile"))
      llvm::WithColor::warning(llvm::errs(), "gbt")
          << "a module that is compiled with --precompile is not measured; use "
             "-c -fmodule-output\n";
    return replaceProcess(Given);
  }
  Expected<std::unique_ptr<ScratchFolder>> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  return Launcher(*Line, Options, **Scratch).run();
}
