// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Instrument/TokenBackEnd.h"
#include "Passes.h"
#include "gbt/Frontend/ClangVersions.h"
#include "gbt/Instrument/TokenInjector.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include <sys/resource.h>

namespace gbt {

using namespace clang;

/// Marks a compilation that gbt has started itself.
constexpr StringRef NestedMark = "gbt-nested";

bool canInstrument(const CompilerInstance &CI) {
  const FrontendOptions &Frontend = CI.getFrontendOpts();
  return llvm::is_contained({frontend::EmitAssembly, frontend::EmitBC,
                             frontend::EmitLLVM, frontend::EmitObj,
                             frontend::GenerateModuleInterface,
                             frontend::GenerateReducedModuleInterface},
                            Frontend.ProgramAction) &&
         llvm::is_contained({Language::C, Language::CXX},
                            Frontend.DashX.getLanguage()) &&
         Frontend.DashX.getFormat() == InputKind::Source &&
         !CI.getLangOpts().OpenMPIsTargetDevice &&
         !Frontend.PluginArgs.contains(NestedMark.str());
}

/// A copy of the invocation of \p Outer that can run within it.
static std::shared_ptr<CompilerInvocation>
nestedInvocation(CompilerInstance &Outer) {
  auto Invocation = std::make_shared<CompilerInvocation>(Outer.getInvocation());
  FrontendOptions &Frontend = Invocation->getFrontendOpts();
  Frontend.PluginArgs[NestedMark.str()];
  Frontend.DisableFree = false;
  Invocation->getHeaderSearchOpts().Verbose = false;
  Invocation->getDependencyOutputOpts() = {};
  DiagnosticOptions &Diagnostics = Invocation->getDiagnosticOpts();
  Diagnostics.DiagnosticLogFile.clear();
  Diagnostics.DiagnosticSerializationFile.clear();
  Diagnostics.VerifyDiagnostics = false;

  // The standard input and other pipes can be read only once.
  const SourceManager &SM = Outer.getSourceManager();
  if (FrontendInputFile &Input = Frontend.Inputs.front();
      !llvm::sys::fs::is_regular_file(Input.getFile())) {
    llvm::MemoryBufferRef Text = SM.getBufferOrFake(SM.getMainFileID());
    Input = {Text.getBufferIdentifier(), Input.getKind()};
    Invocation->getPreprocessorOpts().addRemappedFile(
        Input.getFile(), llvm::MemoryBuffer::getMemBuffer(Text).release());
  }
  return Invocation;
}

static bool runNested(
    std::shared_ptr<CompilerInvocation> Invocation, DiagnosticConsumer &Client,
    llvm::function_ref<std::unique_ptr<FrontendAction>(CompilerInstance &)>
        CreateAction) {
  auto Nested = makeCompilerInstance(std::move(Invocation), Client);
  Nested->ExecuteAction(*CreateAction(*Nested));
  return !Nested->getDiagnostics().hasErrorOccurred();
}

namespace {

/// Parses the unit as it is. If that succeeds, it shows the warnings; if not,
/// the real compilation will show them along with the errors.
class FirstPass : public ASTFrontendAction {
public:
  class Recorder : public DiagnosticConsumer {
  public:
    void HandleDiagnostic(DiagnosticsEngine::Level Level,
                          const Diagnostic &Info) override {
      Diagnostics.emplace_back(Level, Info);
    }
    std::vector<StoredDiagnostic> Diagnostics;
  };

  FirstPass(CompilerInstance &Outer, const InstrumentOptions &Options,
            Recorder &Recorded, std::optional<LoweredUnit> &Result)
      : Outer(Outer), Options(Options), Recorded(Recorded), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    // The outer compilation has complained about the flags already.
    Recorded.Diagnostics.clear();
    CI.getPreprocessor().setPredefines(Outer.getPreprocessor().getPredefines());
    return createLoweringConsumer(CI, makeFileFilter(Options),
                                  [this, &CI](LoweredUnit Lowered) {
                                    showWarnings(CI.getDiagnostics());
                                    Result = std::move(Lowered);
                                  });
  }

  void showWarnings(DiagnosticsEngine &Engine) {
    Engine.setClient(&Outer.getDiagnosticClient(), /*ShouldOwnClient=*/false);
    for (const StoredDiagnostic &D : Recorded.Diagnostics)
      Engine.Report(D);
    Engine.setClient(&Recorded, /*ShouldOwnClient=*/false);
  }

  CompilerInstance &Outer;
  const InstrumentOptions &Options;
  Recorder &Recorded;
  std::optional<LoweredUnit> &Result;
};

/// Runs the user's own action, with a prelude and no probes.
class PlainAction : public WrapperFrontendAction {
public:
  PlainAction(std::unique_ptr<FrontendAction> Action, Plan Failure,
              Reading Start)
      : WrapperFrontendAction(std::move(Action)), Failure(std::move(Failure)),
        Start(std::move(Start)) {}

private:
  bool BeginSourceFileAction(CompilerInstance &CI) override {
    injectPlan(CI.getPreprocessor(), Failure, Start);
    return WrapperFrontendAction::BeginSourceFileAction(CI);
  }

  Plan Failure;
  Reading Start;
};

/// Stands between the instrumented compilation and the user. Its errors may be
/// gbt's fault, so instead of showing them, it compiles the unit plain.
class Fallback : public DiagnosticConsumer {
public:
  Fallback(CompilerInstance &CI, InstrumentOptions Options,
           std::string MainFile, Reading Start)
      : CI(CI), Options(std::move(Options)), MainFile(std::move(MainFile)),
        Start(std::move(Start)), Client(CI.getDiagnosticClient()),
        OwnedClient(CI.getDiagnostics().takeClient()) {
    NumWarnings = Client.getNumWarnings();
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Cause.empty() && Level >= DiagnosticsEngine::Error)
      Cause = describe(Info);
    if (!Cause.empty())
      return;
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    Client.HandleDiagnostic(Level, Info);
  }

  void EndSourceFile() override {
    if (!Cause.empty())
      compilePlain();
    Client.EndSourceFile();
  }

  void finish() override { Client.finish(); }

private:
  static std::string describe(const Diagnostic &Info) {
    llvm::SmallString<128> Text;
    if (Info.hasSourceManager() && Info.getLocation().isValid()) {
      PresumedLoc At =
          Info.getSourceManager().getPresumedLoc(Info.getLocation());
      (At.getFilename() + (":" + Twine(At.getLine())) + ": ").toVector(Text);
    }
    Info.FormatDiagnostic(Text);
    return std::string(Text);
  }

  void compilePlain() {
    CI.clearOutputFiles(/*EraseFiles=*/true);
    std::shared_ptr<CompilerInvocation> Invocation = nestedInvocation(CI);
    Invocation->getDiagnosticOpts().IgnoreWarnings = true;
    std::string Reason = "the probes do not compile: " + Cause;
    ForwardingDiagnosticConsumer Forward(Client);
    bool Compiled =
        runNested(Invocation, Forward, [&](CompilerInstance &Nested) {
          return std::make_unique<PlainAction>(
              CreateFrontendAction(Nested),
              planFailure(MainFile, Reason, Options), Start);
        });
    NumErrors = Client.getNumErrors();
    if (Compiled)
      warnOfFailure(MainFile, Reason);
  }

  CompilerInstance &CI;
  InstrumentOptions Options;
  std::string MainFile;
  Reading Start;
  DiagnosticConsumer &Client;
  std::unique_ptr<DiagnosticConsumer> OwnedClient;
  /// The first error.
  std::string Cause;
};

/// Keeps the warnings of the parser, which the first pass gave, from coming
/// again, and lets those of the code generator through.
class WarningGate : public ASTConsumer {
public:
  explicit WarningGate(DiagnosticsEngine &Engine)
      : Engine(Engine), WereIgnored(Engine.getIgnoreAllWarnings()) {
    Engine.setIgnoreAllWarnings(true);
    // A loop with probes may not unroll or vectorise as a pragma demands.
    Engine.setSeverityForGroup(diag::Flavor::WarningOrError, "pass-failed",
                               diag::Severity::Ignored);
  }

  void HandleTranslationUnit(ASTContext &) override {
    Engine.setIgnoreAllWarnings(WereIgnored);
  }

private:
  DiagnosticsEngine &Engine;
  bool WereIgnored;
};

/// For a unit that the first pass rejected. The real compilation should reject
/// it too; if it does not, the unit must not pass for a measured one.
class ExpectErrors : public ASTConsumer {
public:
  ExpectErrors(CompilerInstance &CI, InstrumentOptions Options)
      : CI(CI), Options(std::move(Options)) {}

  void HandleTranslationUnit(ASTContext &) override {
    DiagnosticsEngine &Engine = CI.getDiagnostics();
    if (Engine.hasErrorOccurred())
      return;
    llvm::SmallString<128> Path = CI.getFrontendOpts().Inputs[0].getFile();
    CI.getFileManager().makeAbsolutePath(Path);
    Engine.setClient(new Fallback(CI, Options, std::string(Path), {}));
    Engine.Report(Engine.getCustomDiagID(
        DiagnosticsEngine::Error, "the file cannot be parsed a second time"));
  }

private:
  CompilerInstance &CI;
  InstrumentOptions Options;
};

} // namespace

/// Probes add steps and calls to constant evaluation, and brackets to the code.
static void raiseLimits(LangOptions &Language) {
  auto Scale = [](unsigned Limit, unsigned Factor) {
    return unsigned(std::min<uint64_t>(uint64_t(Limit) * Factor, INT32_MAX));
  };
  Language.ConstexprStepLimit = Scale(Language.ConstexprStepLimit, 32);
  Language.ConstexprCallDepth = Scale(Language.ConstexprCallDepth, 2);
  Language.BracketDepth = INT32_MAX;
}

/// Probes make the parser recurse more deeply. Linux leaves a process room to
/// grow its stack this far, whatever the limit was at its start.
static void raiseStackLimit() {
  constexpr rlim_t Wanted = 120 << 20;
  rlimit Limit;
  if (getrlimit(RLIMIT_STACK, &Limit) == 0 && Limit.rlim_cur < Wanted) {
    Limit.rlim_cur = std::min(Wanted, Limit.rlim_max);
    setrlimit(RLIMIT_STACK, &Limit);
  }
}

std::unique_ptr<ASTConsumer>
instrumentCompilation(CompilerInstance &CI, const InstrumentOptions &Options) {
  raiseStackLimit();
  // A precompiled header has no probes. The predefines include it as text.
  CI.getPreprocessorOpts().ImplicitPCHInclude.clear();

  std::shared_ptr<CompilerInvocation> Invocation = nestedInvocation(CI);
  Invocation->getFrontendOpts().ProgramAction = frontend::ParseSyntaxOnly;
  Invocation->getFrontendOpts().AddPluginActions.clear();
  FirstPass::Recorder Recorded;
  std::optional<LoweredUnit> Lowered;
  runNested(Invocation, Recorded, [&](CompilerInstance &) {
    return std::make_unique<FirstPass>(CI, Options, Recorded, Lowered);
  });
  if (!Lowered)
    return std::make_unique<ExpectErrors>(CI, Options);

  CodeGenOptions &CodeGen = CI.getCodeGenOpts();
  InstrumentOptions Planned = Options;
  Planned.CanCountPaths =
      CodeGen.OptimizationLevel > 0 && !CodeGen.DisableLLVMPasses;
  Plan P = planProbes(*Lowered, Planned);
  if (P.Prelude.empty())
    return std::make_unique<WarningGate>(CI.getDiagnostics());
  const std::string &MainFile = Lowered->Model.Sources.front().Path;
  if (!P.Failure.empty())
    warnOfFailure(MainFile, P.Failure);
  CI.getDiagnostics().setClient(new Fallback(
      CI, Options, MainFile,
      {ArrayRef(Lowered->Tokens).take_front(2), Lowered->IsModule}));
  CodeGen.PassBuilderCallbacks.emplace_back(addRuntimePass);
  if (P.DraftHash)
    CodeGen.PassBuilderCallbacks.push_back(
        makePathPasses(std::move(Lowered->Model), *P.DraftHash, Options));
  injectPlan(CI.getPreprocessor(), std::move(P),
             {std::move(Lowered->Tokens), Lowered->IsModule});
  raiseLimits(CI.getLangOpts());
  return std::make_unique<WarningGate>(CI.getDiagnostics());
}

} // namespace gbt
