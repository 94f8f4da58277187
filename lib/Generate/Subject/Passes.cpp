// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Instrument/TokenInjector.h"
#include "gbt/Symbolic/Prepare.h"
#include "clang/AST/ASTContext.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include <numeric>

namespace gbt {

using namespace clang;

constexpr StringRef MemoryFolder = "/gbt-memory/",
                    WrapperPath = "/gbt-memory/unit",
                    HarnessPath = "/gbt-memory/harness",
                    HeaderFolder = "/gbt-memory/include",
                    HeaderPath = "/gbt-memory/include/gbt/harness.h";
constexpr StringRef HarnessHeader =
#include "harness.h.inc"
    ;

static StringRef pathOf(const SourceManager &SM, SourceLocation Loc) {
  OptionalFileEntryRef File =
      SM.getFileEntryRefForID(SM.getFileID(SM.getExpansionLoc(Loc)));
  return File ? SM.getFileManager().getCanonicalName(*File) : "";
}

static void addOnce(std::vector<std::string> &List, const Twine &Entry) {
  if (!llvm::is_contained(List, Entry.str()))
    List.push_back(Entry.str());
}

namespace {

class ErrorCollector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    const bool IsError = Level >= DiagnosticsEngine::Error;
    if (IsError) {
      SmallString<128> Message;
      Info.FormatDiagnostic(Message);
      Errors.push_back({.Message = std::string(Message)});
    }
    if (!Errors.empty() && Info.hasSourceManager() &&
        Info.getLocation().isValid())
      place(Errors.back(), Info.getSourceManager(), Info.getLocation(),
            IsError);
  }

  CompileErrors Errors;

private:
  /// The notes of an error in a template lead to what instantiated it.
  static void place(CompileError &E, const SourceManager &SM,
                    SourceLocation Loc, bool IsError) {
    Loc = SM.getExpansionLoc(Loc);
    const StringRef Path = pathOf(SM, Loc);
    const unsigned Line = SM.getExpansionLineNumber(Loc);
    if (Path == HarnessPath && !E.HarnessLine)
      E.HarnessLine = Line;
    if (Path == WrapperPath)
      E.WrapperLine = Line;
    if (!IsError || Path.starts_with(MemoryFolder))
      return;
    E.Place = Loc.printToString(SM);
    E.Path = Path;
    E.Line = Line;
    while (Loc.isValid() && SM.getFileID(Loc) != SM.getMainFileID())
      Loc = SM.getIncludeLoc(SM.getFileID(Loc));
    if (Loc.isValid())
      E.WrapperLine = SM.getExpansionLineNumber(Loc);
  }
};

class DirectiveWatcher : public PPCallbacks {
public:
  DirectiveWatcher(const Preprocessor &PP, StringRef FirstSource,
                   Directives &Seen)
      : PP(PP), SM(PP.getSourceManager()), FirstSource(FirstSource),
        Seen(Seen) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File || SM.isInSystemHeader(Hash))
      return;
    const StringRef Path = SM.getFileManager().getCanonicalName(*File);
    if (Path == HeaderPath)
      Seen.HarnessHeader = HarnessHeader;
    else if (SrcMgr::isSystem(Kind))
      addOnce(Seen.SystemHeaders, "<" + Name + ">");
    else if (pathOf(SM, Hash) == FirstSource)
      addOnce(Seen.Headers, Path);
  }

  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    static const llvm::Regex Features(
        "^(_[A-Z0-9_]+_(SOURCE|SOURCE_EXTENDED|BITS)|_REENTRANT|_THREAD_SAFE|"
        "_GLIBCXX_.*|__STDC_.*|__USE_.*)$");
    const SourceLocation Loc = Name.getLocation();
    if (!Seen.SystemHeaders.empty() || SM.isInSystemHeader(Loc) ||
        pathOf(SM, Loc).empty() ||
        !Features.match(Name.getIdentifierInfo()->getName()))
      return;
    std::string Line = "#define " + PP.getSpelling(Name);
    for (const Token &T : Macro->getMacroInfo()->tokens())
      Line += " " + PP.getSpelling(T);
    addOnce(Seen.FeatureMacros, Line);
  }

  void If(SourceLocation, SourceRange Tested, ConditionValueKind) override {
    noteTest(Tested);
  }
  void Elif(SourceLocation, SourceRange Tested, ConditionValueKind,
            SourceLocation) override {
    noteTest(Tested);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    noteTest(Name.getLocation());
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    noteTest(Name.getLocation());
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    const SourceLocation Loc = Name.getLocation(),
                         Spelled = SM.getSpellingLoc(Loc);
    if (SM.isInSystemMacro(Loc) || SM.isInSystemHeader(Spelled) ||
        SM.isWrittenInCommandLineFile(Spelled))
      Seen.SystemTests.insert(Name.getIdentifierInfo()->getName());
  }

private:
  void noteTest(SourceRange Tested) {
    if (SM.isInSystemHeader(Tested.getBegin()))
      Seen.SystemTests.insert(Lexer::getSourceText(SM.getExpansionRange(Tested),
                                                   SM, PP.getLangOpts()));
  }

  const Preprocessor &PP;
  const SourceManager &SM;
  StringRef FirstSource;
  Directives &Seen;
};

class Action : public ASTFrontendAction {
public:
  using Factory =
      llvm::function_ref<std::unique_ptr<ASTConsumer>(CompilerInstance &)>;
  Action(const HostCommand &Command, Factory Create)
      : Command(Command), Create(Create) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    CI.getFrontendOpts().DisableFree = false;
    if (Command.Overlays)
      for (const auto &[Path, Text] : *Command.Overlays)
        if (auto File = CI.getFileManager().getOptionalFileRef(Path))
          CI.getSourceManager().overrideFileContents(
              *File, llvm::MemoryBuffer::getMemBuffer(Text, Path));
    return Create(CI);
  }

  const HostCommand &Command;
  Factory Create;
};

/// Goes ahead of the code generator, which emits inline and static functions
/// last. They must not rely on what holds of a stub alone: that it throws
/// nothing, or that a weak function exists.
class StubHider : public ASTConsumer {
public:
  explicit StubHider(CodeGenerator &Generator) : Generator(Generator) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    if (AST.getDiagnostics().hasErrorOccurred())
      return;
    for (llvm::Function &F : *Generator.GetModule()) {
      const auto *D = dyn_cast_or_null<FunctionDecl>(
          Generator.GetDeclForMangledName(F.getName()));
      if (!D || F.isDeclaration() ||
          pathOf(AST.getSourceManager(),
                 D->getMostRecentDecl()->getLocation()) != HarnessPath)
        continue;
      F.removeFnAttr(llvm::Attribute::NoUnwind);
      if (F.hasWeakAnyLinkage())
        F.setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
    }
  }

private:
  CodeGenerator &Generator;
};

/// Follows the code generator, and takes its module.
class ModuleTaker : public ASTConsumer {
public:
  ModuleTaker(CodeGenerator &Generator, GeneratedCode &Result)
      : Generator(Generator), Result(Result) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    if (AST.getDiagnostics().hasErrorOccurred())
      return;
    for (llvm::Function &F : *Generator.GetModule())
      if (F.hasExternalWeakLinkage() && !F.isDeclaration())
        F.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    for (const llvm::Function &F : *Generator.GetModule())
      if (const Decl *D = Generator.GetDeclForMangledName(F.getName());
          D && !F.isDeclaration() &&
          AST.getSourceManager().isInSystemHeader(D->getLocation()))
        Result.SystemFunctions.insert(F.getName());
    Result.Module = std::unique_ptr<llvm::Module>(Generator.ReleaseModule());
  }

private:
  CodeGenerator &Generator;
  GeneratedCode &Result;
};

} // namespace

static CompileErrors run(const HostCommand &Command, const UnitText &Text,
                         bool IsNested, Action::Factory Create) {
  CompileCommand Compile = Command.Compile;
  Compile.Arguments = Command.Arguments;
  Compile.File = WrapperPath;
  std::vector<std::string> Flags = Command.Flags;
  Flags.insert(Flags.end(),
               {"-idirafter", HeaderFolder.str(), "-ferror-limit=0",
                "-ftemplate-backtrace-limit=0", "-fconstexpr-steps=33554432"});
  const std::pair<std::string, std::string> Files[] = {
      {WrapperPath.str(),
       Text.Wrapper + "#include \"" + HarnessPath.str() + "\"\n"},
      {HarnessPath.str(), Text.Harness},
      {HeaderPath.str(), HarnessHeader.str()}};

  ErrorCollector Collector;
  std::string Failure =
      toString(runAction(std::make_unique<Action>(Command, Create), Compile,
                         {.Real = Command.Real ? &*Command.Real : nullptr,
                          .Listener = &Collector,
                          .Flags = Flags,
                          .Files = Files,
                          .IsNested = IsNested}));
  if (!Failure.empty() && Collector.Errors.empty()) {
    if (size_t At = Failure.find(WrapperPath); At != std::string::npos)
      Failure.replace(At, WrapperPath.size(), Command.Compile.File);
    return {{.Message = Failure}};
  }
  return std::move(Collector.Errors);
}

static void listMacros(const Preprocessor &PP, Directives &Seen) {
  const SourceManager &SM = PP.getSourceManager();
  for (const auto &Entry : PP.macros()) {
    const MacroInfo *Macro = PP.getMacroInfo(Entry.first);
    if (!Macro)
      continue;
    const SourceLocation Loc = Macro->getDefinitionLoc();
    MacroFacts &Facts = Seen.Macros[Entry.first->getName().str()];
    Facts.IsFunctionLike = Macro->isFunctionLike();
    Facts.IsIdentity = Macro->getNumTokens() == 1 &&
                       Macro->tokens()[0].getIdentifierInfo() == Entry.first;
    Facts.IsSystem = Loc.isInvalid() || SM.isInSystemHeader(Loc);
    if (!Facts.IsSystem)
      Facts.Path = pathOf(SM, Loc);
  }
}

/// Takes the files in memory out of the model, and puts \p First in front.
static void keepUsersSources(LoweredUnit &Lowered, StringRef First) {
  Unit &Model = Lowered.Model;
  std::vector<uint32_t> Order(Model.Sources.size()), Renumbered(Order.size());
  std::iota(Order.begin(), Order.end(), 0);
  llvm::erase_if(Order, [&](uint32_t Old) {
    return StringRef(Lowered.RealPaths[Old]).starts_with(MemoryFolder);
  });
  llvm::sort(Order, [&](uint32_t A, uint32_t B) {
    return std::pair(Lowered.RealPaths[A] != First, A) <
           std::pair(Lowered.RealPaths[B] != First, B);
  });

  std::vector<Source> Sources;
  std::vector<std::string> Paths;
  for (uint32_t Old : Order) {
    Renumbered[Old] = Sources.size();
    Sources.push_back(std::move(Model.Sources[Old]));
    Paths.push_back(std::move(Lowered.RealPaths[Old]));
  }
  Model.Sources = std::move(Sources);
  Lowered.RealPaths = std::move(Paths);
  auto Renumber = [&](uint32_t &Index) { Index = Renumbered[Index]; };
  for (Source &S : Model.Sources)
    for (Include &Included : S.Includes)
      Renumber(Included.Target);
  for (Omission &Omitted : Model.Omissions)
    Renumber(Omitted.At.Source);
  for (Function &F : Model.Functions) {
    Renumber(F.At.Source);
    for (Item &I : F.Items)
      Renumber(I.At.Source);
  }
}

CompileErrors parseUnit(const HostCommand &Command, const UnitText &Text,
                        bool IsNested, llvm::function_ref<void(Parse &)> Use) {
  Directives Seen;
  return run(Command, Text, IsNested, [&](CompilerInstance &CI) {
    Preprocessor &PP = CI.getPreprocessor();
    PP.addPPCallbacks(
        std::make_unique<DirectiveWatcher>(PP, Command.Path, Seen));
    return createLoweringConsumer(
        CI, [](StringRef Path) { return !Path.starts_with(MemoryFolder); },
        [&](LoweredUnit Lowered) {
          CI.getDiagnostics().setSuppressAllDiagnostics(true);
          listMacros(PP, Seen);
          keepUsersSources(Lowered, Command.Path);
          Parse Parsed{CI.getASTContext(), CI.getSema(), Seen, Lowered};
          Use(Parsed);
        });
  });
}

static std::unique_ptr<ASTConsumer> makeGenerator(CompilerInstance &CI,
                                                  llvm::LLVMContext &Context,
                                                  GeneratedCode &Result) {
  // Each constructor and destructor keeps a body under its own name.
  CI.getCodeGenOpts().CXXCtorDtorAliases = false;
  std::unique_ptr<CodeGenerator> Generator(CreateLLVMCodeGen(
      CI.getDiagnostics(), "subject", &CI.getVirtualFileSystem(),
      CI.getHeaderSearchOpts(), CI.getPreprocessorOpts(), CI.getCodeGenOpts(),
      Context));
  std::vector<std::unique_ptr<ASTConsumer>> All(3);
  All[0] = std::make_unique<StubHider>(*Generator);
  All[2] = std::make_unique<ModuleTaker>(*Generator, Result);
  All[1] = std::move(Generator);
  return std::make_unique<MultiplexConsumer>(std::move(All));
}

CompileErrors generateCode(const HostCommand &Command, const UnitText &Text,
                           const Plan &Probes, ArrayRef<ExpandedToken> Tokens,
                           llvm::LLVMContext &Context, GeneratedCode &Result) {
  return run(Command, Text, /*IsNested=*/true, [&](CompilerInstance &CI) {
    injectPlan(CI.getPreprocessor(), Probes, {Tokens});
    return makeGenerator(CI, Context, Result);
  });
}

Expected<std::unique_ptr<llvm::Module>>
generateModels(StringRef Text, bool MayThrow, llvm::LLVMContext &Context) {
  HostCommand Command{.Compile = {.Language = "c"},
                      .Flags = {"-ffreestanding"}};
  if (MayThrow)
    Command.Flags.emplace_back("-fexceptions");
  llvm::append_range(Command.Flags, clangFlags());
  GeneratedCode Result;
  CompileErrors Errors =
      run(Command, {Text.str()}, /*IsNested=*/true, [&](CompilerInstance &CI) {
        return makeGenerator(CI, Context, Result);
      });
  if (!Errors.empty())
    return llvm::createStringError("the models of the C library fail: " +
                                   Errors.front().text());
  return std::move(Result.Module);
}

} // namespace gbt
