// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/Compilation.h"
#include "Imitation.h"
#include "gbt/Frontend/ClangVersions.h"
#include "gbt/Model/Traits.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace clang;
using namespace gbt;

static constexpr llvm::StringLiteral OwnHeaders =
    GBT_CLANG_RESOURCE_DIR "/include";
/// Clang recurses once for each arm of an else-if chain.
static constexpr unsigned StackSize = 512U << 20;

namespace {

/// Remembers the first error, and prints them all on request.
class ErrorRecorder : public TextDiagnosticPrinter {
public:
  ErrorRecorder(raw_ostream *OS, DiagnosticConsumer *Listener,
                DiagnosticOptions &Options)
      : TextDiagnosticPrinter(OS ? *OS : llvm::nulls(), forPrinter(Options)),
        Listener(Listener) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    // gcc takes more arguments to some attributes, as in malloc(free). Clang
    // drops such an attribute, and the rest of the unit is sound.
    if (Forgiving && First.empty() &&
        Info.getID() == diag::err_attribute_wrong_number_arguments) {
      Forgiving->Reset(/*soft=*/true);
      return;
    }
    TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
    if (Listener)
      Listener->HandleDiagnostic(Level, Info);
    if (Level < DiagnosticsEngine::Error || !First.empty())
      return;
    if (Info.hasSourceManager() && Info.getLocation().isValid()) {
      const SourceManager &SM = Info.getSourceManager();
      First = SM.getFileLoc(Info.getLocation()).printToString(SM) + ": ";
    } else {
      First = "the command: ";
    }
    Info.FormatDiagnostic(First);
  }

  StringRef first() const { return First; }
  /// Has \p Engine forget the errors that gcc does not share.
  void forgive(DiagnosticsEngine &Engine) { Forgiving = &Engine; }

private:
  DiagnosticConsumer *Listener;
  DiagnosticsEngine *Forgiving = nullptr;
  SmallString<128> First;
};

/// Runs another action with the macros of the real compiler.
class ImitatingAction : public WrapperFrontendAction {
public:
  ImitatingAction(std::unique_ptr<FrontendAction> Action,
                  const CompileCommand &Compile, const RealCompiler &Real,
                  HeaderChooser &Headers)
      : WrapperFrontendAction(std::move(Action)), Compile(Compile), Real(Real),
        Headers(Headers) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef File) override {
    imitateMacros(CI.getPreprocessor(), Compile, Real, Headers);
    return WrapperFrontendAction::CreateASTConsumer(CI, File);
  }

private:
  const CompileCommand &Compile;
  const RealCompiler &Real;
  HeaderChooser &Headers;
};

class LoweringAction : public ASTFrontendAction {
public:
  LoweringAction(const CompileCommand &Compile, const ParseOptions &Options,
                 std::optional<LoweredUnit> &Result)
      : Compile(Compile), Options(Options), Result(Result) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    std::function<void()> OnToken;
    if (ParseObserver *Observer = Options.Observer) {
      Observer->begin(CI.getPreprocessor());
      OnToken = [Observer] { Observer->token(); };
    }
    auto Done = [this](LoweredUnit Lowered) {
      for (const std::string &Flag : findIgnoredFlags(Compile))
        Lowered.Model.Traits.push_back({Flag, IgnoredByClang.str()});
      if (Options.Observer)
        Options.Observer->end(Lowered);
      Result = std::move(Lowered);
    };
    return createLoweringConsumer(CI, Options.IsMeasured, Done, OnToken);
  }

private:
  const CompileCommand &Compile;
  const ParseOptions &Options;
  std::optional<LoweredUnit> &Result;
};

} // namespace

/// The command line for Clang's driver. \p WithMachine keeps flags such as
/// -mcpu=.
static std::vector<std::string> driverWords(const CompileCommand &Compile,
                                            const ActionOptions &Options,
                                            bool WithMachine) {
  const RealCompiler *Real = Options.Real;
  using enum Argument::Kind;
  std::vector<std::string> Words = {GBT_CLANG_PROGRAM, "-resource-dir",
                                    GBT_CLANG_RESOURCE_DIR};
  for (const Argument &A : Compile.Arguments) {
    bool IsUsed = A.Is == Argument::Kind::Preprocessor ||
                  A.Is == ForcedInclude || (A.Is == SystemSearch && !Real) ||
                  (A.Is == Other && !A.name().starts_with("-W") &&
                   !A.name().starts_with("-pedantic") &&
                   (WithMachine || !A.name().starts_with("-m") ||
                    !A.name().contains('=')));
    if (IsUsed)
      llvm::append_range(Words, A.Words);
  }
  if (Real)
    llvm::append_range(Words, imitationFlags(*Real, OwnHeaders));
  llvm::append_range(Words, Options.Flags);
  // -Wno-everything also lifts the errors that are mere warnings in gcc.
  Words.insert(Words.end(), {"-fsyntax-only", "-w", "-Wno-everything",
                             "-fbracket-depth=32767", "-fno-spell-checking",
                             "-x", Compile.Language, Compile.File});
  return Words;
}

/// Returns null if Clang has no such target. Flags that it does not know are
/// passed over.
static std::shared_ptr<CompilerInvocation>
makeInvocation(ArrayRef<std::string> Words,
               IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  std::vector<const char *> Argv;
  for (const std::string &Word : Words)
    Argv.push_back(Word.c_str());
  IgnoringDiagConsumer Ignore;
  auto Silent = makeCompilerInstance(std::make_shared<CompilerInvocation>(),
                                     Ignore, Files);
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Argv, {.Diags = &Silent->getDiagnostics(),
                              .VFS = Files,
                              .RecoverOnError = true});
  if (!Invocation)
    return nullptr;
  auto Trial = makeCompilerInstance(
      std::make_shared<CompilerInvocation>(*Invocation), Ignore, Files);
  return Trial->createTarget() ? Invocation : nullptr;
}

/// Has \p CI read nothing but text, and write nothing.
static void confineToText(CompilerInstance &CI, const CompileCommand &Compile) {
  CI.getDependencyOutputOpts() = DependencyOutputOptions();
  CI.getFrontendOpts().AddPluginActions.clear();
  PreprocessorOptions &PP = CI.getPreprocessorOpts();
  if (std::string PCH = std::exchange(PP.ImplicitPCHInclude, "");
      !PCH.empty()) {
    // CMake names the header as well.
    if (!llvm::is_contained(PP.Includes, StringRef(PCH).rsplit('.').first))
      PP.Includes.insert(PP.Includes.begin(),
                         ASTReader::getOriginalSourceFile(
                             PCH, CI.getFileManager(),
                             CI.getPCHContainerReader(), CI.getDiagnostics()));
  }
  if (Compile.Text) {
    FrontendInputFile &Input = CI.getFrontendOpts().Inputs.front();
    Input = FrontendInputFile("<stdin>", Input.getKind());
    PP.addRemappedFile(
        "<stdin>",
        llvm::MemoryBuffer::getMemBuffer(*Compile.Text, "<stdin>").release());
  }
}

std::vector<std::string> gbt::findIgnoredFlags(const CompileCommand &Compile) {
  static constexpr StringRef Starts[] = {"-funsigned-bitfields",
                                         "-fno-signed-bitfields",
                                         "-fsingle-precision-constant",
                                         "-fexec-charset=",
                                         "-fwide-exec-charset=",
                                         "-fsso-struct=",
                                         "-mfpmath=387",
                                         "-fcx-limited-range",
                                         "-fcx-fortran-rules",
                                         "-fnon-call-exceptions"};
  std::vector<std::string> Flags;
  for (const Argument &A : Compile.Arguments)
    if (!A.name().ends_with_insensitive("=UTF-8") &&
        llvm::any_of(Starts, [&](StringRef Start) {
          return A.name().starts_with(Start);
        }))
      Flags.push_back(A.name().str());
  return Flags;
}

Error gbt::runAction(std::unique_ptr<FrontendAction> Action,
                     const CompileCommand &Compile,
                     const ActionOptions &Options) {
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
      llvm::vfs::createPhysicalFileSystem();
  if (!Options.Files.empty()) {
    auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const auto &[Path, Text] : Options.Files)
      Memory->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text, Path));
    auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Files);
    Both->pushOverlay(Memory);
    Files = Both;
  }
  if (!Compile.Directory.empty())
    if (auto Code = Files->setCurrentWorkingDirectory(Compile.Directory))
      return llvm::createFileError(Compile.Directory, Code);
  IntrusiveRefCntPtr<HeaderChooser> Headers;
  if (Options.Real) {
    Files = Headers = llvm::makeIntrusiveRefCnt<HeaderChooser>(
        Files, *Options.Real, OwnHeaders);
    Action = std::make_unique<ImitatingAction>(std::move(Action), Compile,
                                               *Options.Real, *Headers);
  }

  // Clang may know the target, and still not the processor.
  auto Invocation = makeInvocation(driverWords(Compile, Options, true), Files);
  if (!Invocation)
    Invocation = makeInvocation(driverWords(Compile, Options, false), Files);
  if (!Invocation)
    return llvm::createStringError(
        "Clang does not support the target or the flags of '" + Compile.File +
        "'");

  ErrorRecorder Errors(Options.Diagnostics, Options.Listener,
                       Invocation->getDiagnosticOpts());
  auto Parse = [&] {
    auto CI = makeCompilerInstance(Invocation, Errors, Files);
    if (Options.Real)
      Errors.forgive(CI->getDiagnostics());
    confineToText(*CI, Compile);
    // After a crash, the action is in no state to be destroyed.
    std::unique_ptr<FrontendAction> Running = std::move(Action);
    CI->ExecuteAction(*Running);
  };
  bool Survived = true;
  if (Options.IsNested) {
    Parse();
  } else {
    llvm::CrashRecoveryContext::Enable();
    Survived = llvm::CrashRecoveryContext().RunSafelyOnThread(Parse, StackSize);
    llvm::CrashRecoveryContext::Disable();
  }
  if (!Survived)
    return llvm::createStringError("Clang crashed on '" + Compile.File + "'");
  if (!Errors.first().empty())
    return llvm::createStringError("Clang cannot parse " + Errors.first());
  return Error::success();
}

Expected<LoweredUnit> gbt::parseFile(const CompileCommand &Compile,
                                     const ParseOptions &Options) {
  std::optional<LoweredUnit> Result;
  Error Failure = runAction(
      std::make_unique<LoweringAction>(Compile, Options, Result), Compile,
      {.Real = Options.Real, .Diagnostics = Options.Diagnostics});
  if (Result) {
    llvm::consumeError(std::move(Failure));
    return std::move(*Result);
  }
  if (Failure)
    return Failure;
  return llvm::createStringError("Clang cannot parse '" + Compile.File + "'");
}

Expected<LoweredUnit> gbt::lowerFile(const CompileCommand &Compile,
                                     FileFilter IsMeasured,
                                     raw_ostream *Diagnostics) {
  std::optional<RealCompiler> Real;
  if (!Compile.Compiler.empty())
    if (Error E = describeCompiler(Compile).moveInto(Real))
      return E;
  return parseFile(Compile, {.IsMeasured = std::move(IsMeasured),
                             .Real = Real ? &*Real : nullptr,
                             .Diagnostics = Diagnostics});
}
