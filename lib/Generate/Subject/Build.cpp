// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Build.h"
#include "Drafting.h"
#include "Flags.h"
#include "ForeignAsm.h"
#include "Order.h"
#include "Reactors.h"
#include "Routes.h"
#include "Types.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using llvm::formatv;

static Request makeRequest(const Building &Job) {
  Request Asked{.Options = Job.Options,
                .Path = Job.Command.Path,
                .Given = Job.Given,
                .Libraries = Job.Libraries};
  for (const Part &P : Job.Parts.Parts) {
    const std::string &Path = P.Included.Path;
    if (P.IsReference)
      Asked.References.insert(Path);
    else if (Job.Options.Links && sourceKind(Path) != SourceKind::Other)
      Asked.Hidden.insert(Path);
  }
  if (!Job.Options.Routes.empty() && !Job.Options.Sequences.areWanted())
    Asked.BeforeEntry =
        formatv("__builtin_memset({0}, 0, sizeof {0}); ", RouteVariable);
  return Asked;
}

std::vector<std::string> findPreparations(const Building &Job, Parse &Parsed) {
  if (!Job.Command.Compile.isCXX())
    return {};
  const Declarations Unit(Parsed);
  const Request Asked = makeRequest(Job);
  Draft D(Unit, Asked);
  // The real draft will meet the same error.
  llvm::consumeError(fillDraft(D));
  return findPreparations(D);
}

namespace {

/// One attempt to compile a draft.
struct Attempt {
  LoweredUnit Lowered;
  PlannedRoutes Routes;
  GeneratedCode Code;
  CompileErrors Errors;
};

} // namespace

static Error generate(const Building &Job, const UnitText &Text,
                      const Parse &Parsed, llvm::LLVMContext &Context,
                      Attempt &Result) {
  Result.Lowered = Parsed.Lowered;
  Plan Probes = planProbes(Result.Lowered, {.Runtime = RuntimeKind::Markers});
  if (!Probes.Failure.empty())
    return llvm::createStringError("'" + Job.Command.Compile.File +
                                   "' cannot take probes: " + Probes.Failure);
  if (Error E = planRoutes(Job.Options, Parsed, Result.Lowered, Probes)
                    .moveInto(Result.Routes))
    return E;
  Result.Errors = generateCode(Job.Command, Text, Probes, Result.Lowered.Tokens,
                               Context, Result.Code);
  return Error::success();
}

static Expected<Attempt> compile(const Building &Job, const Draft &D,
                                 const UnitText &Text, const Parse &Parsed,
                                 llvm::LLVMContext &Context) {
  Attempt Result;
  std::optional<Error> Failure;
  auto Generate = [&](const Parse &Final) {
    Failure.emplace(generate(Job, Text, Final, Context, Result));
  };
  // What is constant in a template depends on its instances, so the model must
  // know those of the thunks.
  if (!D.Instantiates)
    Generate(Parsed);
  else if (CompileErrors Errors = parseUnit(Job.Command, Text, true, Generate);
           !Errors.empty())
    Result.Errors = std::move(Errors);
  if (Failure && *Failure)
    return std::move(*Failure);
  return Result;
}

/// Has the next draft do without the pieces that caused the errors.
static Error reject(const Building &Job, const Attempt &Failed,
                    const HarnessText &Text, Request &Asked) {
  bool IsAnyNew = false;
  for (const CompileError &E : Failed.Errors) {
    const Piece *Cause = Text.pieceAt(E.HarnessLine);
    if (Cause && Cause->Is == Piece::Kind::Precondition)
      return flagError(Cause->What, Cause->Key, E.Message);
    if (auto Route = Failed.Routes.Predicates.find({E.Path, E.Line});
        !Cause && Route != Failed.Routes.Predicates.end())
      return flagError("goal", Route->second, E.Message);
    if (Cause)
      IsAnyNew |= Asked.Rejected.try_emplace(Cause->Key, E.text()).second;
  }
  if (IsAnyNew)
    return Error::success();
  return llvm::createStringError("Clang cannot compile '" +
                                 Job.Command.Compile.File +
                                 "': " + Failed.Errors.front().text());
}

/// Templates that only thunks instantiate may use more than the draft has seen.
/// Returns whether another draft would do better.
static bool noteMissing(const Draft &D, const llvm::Module &Code,
                        Request &Asked) {
  if (!D.Unit.IsCXX)
    return false;
  llvm::StringSet<> Missing;
  for (const std::string &Symbol : missingSymbols(Code))
    Missing.insert(Symbol);
  bool IsAnyNew = false;
  auto Note = [&](const clang::Decl &Declared) {
    if (Declared.isUsed() || Declared.isImplicit())
      return;
    const std::string Symbol = D.Unit.symbolOf(Declared);
    IsAnyNew |= Missing.contains(Symbol) && Asked.Missing.insert(Symbol).second;
  };
  for (const clang::FunctionDecl *F : D.Unit.Functions)
    if (!writtenDefinition(*F) && !F->isTemplateInstantiation())
      Note(*F);
  for (const clang::VarDecl *V : D.Unit.Variables)
    Note(*V);
  return IsAnyNew;
}

static void addRegisters(Draft &D, const llvm::Module &Code) {
  const clang::ASTContext &AST = D.Unit.AST;
  for (const FixedAccess &Access : findFixedAccesses(Code)) {
    const unsigned Bits = Access.Size * 8;
    clang::QualType T = AST.getIntTypeForBitwidth(Bits, /*Signed=*/false);
    if (Access.IsFloat)
      T = Access.Size == sizeof(float) ? AST.FloatTy : AST.DoubleTy;
    else if (const auto *Typedef =
                 llvm::dyn_cast_or_null<clang::TypedefNameDecl>(
                     D.Unit.lookUp(formatv("uint{0}_t", Bits).str())))
      T = D.Unit.typeOf(*Typedef);
    const TypeIndex Index = addType(D, T);
    D.Api.Globals.push_back(
        {.Is = Global::Kind::Register,
         .Name = formatv("*(volatile {0}*)0x{1}", D.Api[Index].Before,
                         llvm::utohexstr(Access.Address)),
         .Type = Index,
         .Address = Access.Address,
         .IsVolatile = true});
  }
}

static Error finish(const Building &Job, Draft &D, Attempt &Compiled,
                    Subject &S) {
  if (Job.Command.IsForeign)
    forbidAsm(Compiled.Code);
  S.Code = std::move(Compiled.Code.Module);
  // The user may well name the object of the very file under test.
  S.Libraries = Job.Libraries.Paths;
  for (const llvm::GlobalObject &Own : S.Code->global_objects())
    if (Own.isStrongDefinitionForLinker() && !Own.hasLocalLinkage())
      std::erase(S.Libraries, Job.Libraries.Objects.lookup(Own.getName()));
  S.Routes = std::move(Compiled.Routes.Routes);
  S.NumMarkers = Compiled.Routes.NumMarkers;
  if (!S.Routes.empty())
    S.RouteState = RouteVariable;
  if (D.Sequences)
    if (Error E = finishSequences(D, Compiled.Lowered.Model, S))
      return E;
  S.Forbidden = forbidCalls(*S.Code, Job.Options.Allowed, Job.Libraries);
  if (Error E = finishModule(*S.Code))
    return E;
  if (Error E = generateRuntime(*S.Context).moveInto(S.Runtime))
    return E;
  addRegisters(D, *S.Code);
  for (Callable &C : D.Api.Callables)
    if (!hasSymbol(*S.Code, C.Symbol))
      C.Symbol.clear();

  S.Compile = Job.Command.Compile;
  S.Api = std::move(D.Api);
  S.Includes = std::move(D.Includes);
  for (const Part &P : Job.Parts.Parts)
    if (!P.IsReference)
      S.Includes.Sources.push_back(P.Included);
  if (Job.Command.HidesAsm)
    for (IncludedSource &Source : S.Includes.Sources)
      hideAsm(Source);
  llvm::append_range(S.Includes.TakenNames, D.Taken.keys());
  llvm::sort(S.Includes.TakenNames);

  S.Model = std::move(Compiled.Lowered.Model);
  // As in the test file, whose build the proofs then accept.
  for (const Stub &Each : S.Api.Stubs)
    if (Each.Is == Stub::Kind::System)
      S.Model.Renames.push_back({Each.Name, Each.DefinedAs});
  S.Paths = std::move(Compiled.Lowered.RealPaths);
  for (const std::string &Path : S.Paths)
    S.IsGiven.push_back(Job.Given.contains(Path));
  S.Files = readUnitFiles(S.Model, S.Paths, lexFile);
  for (const Route &R : S.Routes)
    Job.Met.Answered.insert(R.Text);

  S.OrderDependent = findOrderDependent(D.Unit);
  S.Unfaithful = Job.Command.Unfaithful;
  S.Uncallable = D.Uncallable;
  return Error::success();
}

static void report(const Building &Job, const Draft &D) {
  Job.Met.Defined.insert(D.Defined.begin(), D.Defined.end());
  Job.Met.Uncallable.insert(D.Uncallable.begin(), D.Uncallable.end());
  for (StringRef Flag : D.Answered.keys())
    Job.Met.Answered.insert(Flag);
  for (const std::string &Warning : D.Warnings)
    Job.Warn(Warning);
}

Expected<std::optional<Subject>> buildSubject(const Building &Job,
                                              Parse &Parsed) {
  const Declarations Unit(Parsed);
  Request Asked = makeRequest(Job);
  // Each round rejects a piece or finds a symbol, and there are only so many.
  while (true) {
    Draft D(Unit, Asked);
    if (Error E = fillDraft(D))
      return E;
    if (D.Api.Callables.empty() && !Job.Options.IsVariant) {
      report(Job, D);
      return std::nullopt;
    }
    if (!Job.Options.Routes.empty())
      D.Pieces.push_back({Piece::Kind::Variable, "routes",
                          formatv("unsigned {0}[{1}];", RouteVariable,
                                  Job.Options.Routes.size())});

    Subject S;
    S.Context = std::make_unique<llvm::LLVMContext>();
    const HarnessText Text = writeHarness(D);
    Expected<Attempt> Compiled =
        compile(Job, D, {Job.Parts.Wrapper, Text.Text}, Parsed, *S.Context);
    if (!Compiled)
      return Compiled.takeError();
    if (!Compiled->Errors.empty()) {
      if (Error E = reject(Job, *Compiled, Text, Asked))
        return E;
      continue;
    }
    applyEdits(Compiled->Code, D.Edits);
    if (noteMissing(D, *Compiled->Code.Module, Asked))
      continue;
    if (Error E = finish(Job, D, *Compiled, S))
      return E;
    report(Job, D);
    return std::optional(std::move(S));
  }
}

} // namespace gbt
