// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AutomatonFlag.h"
#include "FeatureCode.h"
#include "gbt/Features/Analysis.h"
#include "gbt/Features/Flatten.h"
#include "gbt/Features/SampleFormats.h"
#include "gbt/Report/FeatureListing.h"
#include "gbt/Report/StagedListing.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/SourceKind.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

constexpr StringRef Usage =
    "[MODEL] [SOURCE...] [OPTION...] [-p BUILD | -- FLAG...]";

namespace {

/// The options of the commands that print what they find.
struct ListingFlags {
  SourceFlags Sources;
  cl::opt<std::string> Format{"format", cl::value_desc("FORMAT"),
                              cl::init("text"),
                              cl::desc("text (the default) or json")};
  cl::opt<std::string> Output{"o", cl::value_desc("OUT"), cl::init("-"),
                              cl::desc("Write to this file")};
};

/// The model and the code, joined.
struct Joined {
  FeatureCode Base;
  ProductLine Line;
  Mismatches Unmatched;

  FeatureListing listing() const {
    return {Line, Base.Code, Base.Text, Unmatched};
  }
};

struct Findings {
  FeatureCheck Plain;
  /// If the model has stages, and is not void.
  std::optional<staged::StagedCheck> Staged;

  const staged::LifeCycleCheck *cycles() const {
    return Staged && Staged->Cycles ? &*Staged->Cycles : nullptr;
  }
};

struct Failure {
  enum class Fails { OnRequest, ByDefault, Always };

  StringRef Name;
  Fails When;
  std::function<bool(const Findings &)> Occurs;
};

} // namespace

static std::vector<Failure> allFailures() {
  using enum Failure::Fails;
  using F = const Findings &;
  std::vector<Failure> All = {
      {"void", Always, [](F Found) { return Found.Plain.Void.has_value(); }},
      {"dead", OnRequest,
       [](F Found) {
         return !Found.Plain.Dead.empty() ||
                (Found.Staged && !(Found.Staged->Found.Values.Dead.empty() &&
                                   Found.Staged->Found.Bindings.Dead.empty()));
       }},
      {"dead-arm", ByDefault,
       [](F Found) { return !Found.Plain.NeverCompiled.empty(); }},
      {"constant-arm", OnRequest,
       [](F Found) { return !Found.Plain.AlwaysCompiled.empty(); }},
      {"dead-end", ByDefault,
       [](F Found) { return Found.Staged && Found.Staged->End; }},
      {"blocked-state", ByDefault,
       [](F Found) {
         return Found.cycles() && !Found.cycles()->Blocked.empty();
       }},
      {"unmatched-state", Always, [](F Found) {
         return Found.cycles() && !Found.cycles()->Unmatched.empty();
       }}};
  for (staged::Property P : staged::Properties)
    All.push_back({name(P), ByDefault, [P](F Found) {
                     return Found.cycles() && !Found.cycles()->of(P).Holds;
                   }});
  return All;
}

static Expected<std::vector<Failure>>
fatalFailures(ArrayRef<std::string> Named) {
  std::vector<Failure> Fatal = allFailures();
  for (const std::string &Name : Named)
    if (Error E = lookUpName<Failure>("finding", Name, Fatal).takeError())
      return E;
  llvm::erase_if(Fatal, [&](const Failure &F) {
    return F.When != Failure::Fails::Always &&
           (Named.empty() ? F.When == Failure::Fails::OnRequest
                          : !llvm::is_contained(Named, F.Name));
  });
  return Fatal;
}

/// Keeps -o from destroying what the user wrote.
static Error checkOutput(const FeatureInputs &In, const Joined &J,
                         StringRef Output, bool WritesPresets = false) {
  namespace fs = llvm::sys::fs;
  if (Output == "-" || !fs::is_regular_file(Output))
    return Error::success();
  std::vector<std::string> Inputs = {In.options().Model, In.Project.Path};
  if (!In.Build.empty())
    Inputs.push_back(In.Build + "/compile_commands.json");
  llvm::append_range(Inputs, In.options().ConfigHeaders);
  llvm::append_range(Inputs, J.Line.Model.Parts);
  llvm::append_range(Inputs, J.Base.Paths);
  if (sourceKind(Output) || llvm::any_of(Inputs, [&](StringRef Input) {
        return fs::equivalent(Input, Output);
      }))
    return llvm::createStringError("-o would overwrite '" + Output +
                                   "'; name another file");
  if (!WritesPresets && !Output.ends_with("Presets.json"))
    return Error::success();
  if (auto Old = llvm::MemoryBuffer::getFile(Output);
      Old &&
      ((*Old)->getBuffer().empty() || areSamplePresets((*Old)->getBuffer())))
    return Error::success();
  return llvm::createStringError(
      "'" + Output +
      "' holds what gbt did not write; name another file, and list that under "
      "\"include\" in your presets");
}

/// Tells the user what is odd about the model, and what it and the code do not
/// share.
static void printWarnings(const Joined &J) {
  constexpr size_t MostShown = 20;
  auto PrintRest = [](size_t Count, StringRef What) {
    if (Count > MostShown)
      printWarning(Twine(Count - MostShown) + " more " + What +
                   "; 'gbt features check --format json' lists all");
  };
  for (const Remark &R : J.Line.Model.Warnings)
    printWarning(printable(R.Message),
                 R.At.Path.empty() ? "gbt" : printable(placeOf(R.At)));
  for (FeatureID ID : ArrayRef(J.Unmatched.Unused).take_front(MostShown)) {
    const Feature &F = J.Line.Model.Features[ID];
    printWarning("the code never mentions " + J.Line.Bindings[ID].Macro +
                     ", the macro of the feature '" + printable(F.Name) + "'",
                 printable(placeOf(F.At)));
  }
  PrintRest(J.Unmatched.Unused.size(), "features are never mentioned");
  for (const std::string &Macro :
       ArrayRef(J.Unmatched.Undeclared).take_front(MostShown))
    printWarning(
        "the model has no feature for " + printable(Macro),
        printable(placeOf(J.Base.Code.Macros.at(Macro).Tests.front())));
  PrintRest(J.Unmatched.Undeclared.size(), "macros have no feature");
}

static Expected<Joined> join(FeatureInputs &In, Expected<FeatureCode> Base) {
  if (!Base)
    return Base.takeError();
  Joined J{std::move(*Base)};
  if (Error E = makeProductLine(std::move(In.Model), J.Base, In.options())
                    .moveInto(J.Line))
    return E;
  // Measured builds may well hold only a part of the code.
  if (!In.Units.empty())
    J.Unmatched = findMismatches(J.Line, J.Base, In.options());
  printWarnings(J);
  return J;
}

static Expected<Joined> joinSources(FeatureInputs &In, UnitDetail Detail) {
  if (In.Units.empty() && In.options().Model.empty())
    return llvm::createStringError("name a feature model, sources, or both");
  return join(In, readSources(In, Detail));
}

/// Maps no feature to a macro, so their names may be anything.
static Joined modelAlone(FeatureModel Model) {
  Joined J;
  J.Line.Declared = Model.namedFeatures();
  J.Line.Rules = rulesOf(Model);
  J.Line.Model = std::move(Model);
  printWarnings(J);
  return J;
}

static Expected<FeatureInputs> readForListing(const FeatureFlags &Features,
                                              const ListingFlags &Flags) {
  if (Flags.Format != "text" && Flags.Format != "json")
    return unknownName("format", Flags.Format, {"text", "json"});
  return Features.read(Flags.Sources.settings());
}

static Expected<ExitStatus> runList(CommandLine &Line) {
  FeatureFlags Features(Line);
  ListingFlags Flags;
  cl::opt<bool> All("all",
                    cl::desc("Also list the macros that are no features: "
                             "the platform's and the sources' own"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  Expected<FeatureInputs> In = readForListing(Features, Flags);
  if (!In)
    return In.takeError();
  if (In->Units.empty())
    return llvm::createStringError(
        "name the sources: gbt features list SOURCE..., or -p BUILD");
  Expected<Joined> J = joinSources(*In, UnitDetail::None);
  if (!J)
    return J.takeError();
  if (Error E = checkOutput(*In, *J, Flags.Output))
    return E;
  if (!All && !testsFeatures(J->listing()))
    printNote("the code tests no feature; --all lists the other macros");
  if (Error E = writeOutput(Flags.Output, [&](raw_ostream &OS) {
        (Flags.Format == "json" ? writeFeatureListJSON
                                : writeFeatureList)(J->listing(), All, OS);
      }))
    return E;
  return Success;
}

static void writeFindings(const Joined &J, const Findings &Found, bool AsJSON,
                          raw_ostream &OS) {
  const FeatureModel &Model = J.Line.Model;
  if (AsJSON)
    return writeFeatureCheckJSON(J.listing(), Found.Plain,
                                 Found.Staged
                                     ? stagedCheckJSON(Model, *Found.Staged)
                                     : llvm::json::Object(),
                                 OS);
  writeFeatureCheck(J.listing(), Found.Plain, OS);
  if (Found.Staged)
    writeStagedCheck(Model, *Found.Staged, OS);
}

/// Diagrams cannot fail gently, and LLVM's own exit status would be a verdict.
static void giveUpOnAutomaton(void *, const char *Reason, bool) {
  printError(Twine("cannot follow the automaton, because ") + Reason +
             "; narrow the domains that constraints tie together");
  std::_Exit(BadInput);
}

static Expected<ExitStatus> runCheck(CommandLine &Line) {
  FeatureFlags Features(Line);
  ListingFlags Flags;
  cl::opt<bool> Explain("explain",
                        cl::desc("Also say why each core feature is one"));
  cl::list<std::string> FailOn(
      "fail-on", cl::value_desc("FINDING,..."), cl::CommaSeparated,
      cl::desc("What gives exit status 1, of dead, dead-arm, constant-arm, "
               "dead-end, blocked-state, initialisation, reachability, "
               "progress, weak-liveness and liveness (default: all but dead "
               "and constant-arm; void and unmatched-state always do)"));
  AutomatonFlag Automaton;
  cl::opt<std::string> Configuration(
      "configuration", cl::value_desc("FILE"),
      cl::desc("Check this staged configuration, step by step"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  Expected<std::vector<Failure>> Fatal = fatalFailures(FailOn);
  if (!Fatal)
    return Fatal.takeError();

  Expected<FeatureInputs> In = readForListing(Features, Flags);
  if (!In)
    return In.takeError();
  std::optional<staged::Automaton> Modes;
  std::optional<staged::StagedProcess> Process;
  if (Error E = Automaton.read(In->Model).moveInto(Modes))
    return E;
  if (!Configuration.empty())
    if (Error E =
            staged::readProcess(Configuration, In->Model).moveInto(Process))
      return E;
  In->Model.Parts.insert(In->Model.Parts.end(),
                         {Modes ? Modes->Path : "", Configuration});
  Expected<Joined> J = In->Units.empty() && !In->options().Model.empty()
                           ? modelAlone(std::move(In->Model))
                           : joinSources(*In, UnitDetail::Errors);
  if (!J)
    return J.takeError();
  if (Error E = checkOutput(*In, *J, Flags.Output))
    return E;

  const FeatureModel &Model = J->Line.Model;
  Findings Found{checkFeatures(J->Line, J->Base.Code, Explain)};
  if (Model.Staged && !Found.Plain.Void) {
    const llvm::ScopedFatalErrorHandler IfTooLarge(giveUpOnAutomaton);
    Found.Staged = staged::checkStages(Model, std::move(Process),
                                       std::move(Modes), Explain);
  }
  if (Error E = writeOutput(Flags.Output, [&](raw_ostream &OS) {
        writeFindings(*J, Found, Flags.Format == "json", OS);
      }))
    return E;
  return llvm::any_of(*Fatal, [&](const Failure &F) { return F.Occurs(Found); })
             ? CheckFailed
             : Success;
}

static Expected<ExitStatus> runExport(CommandLine &Line) {
  cl::opt<std::string> Path(cl::Positional, cl::desc("MODEL"));
  cl::opt<std::string> Format(
      "format", cl::value_desc("FORMAT"), cl::init("uvl"),
      cl::desc("uvl (the default) or dimacs for the model, or dot for the "
               "automaton"));
  cl::opt<std::string> Output("o", cl::value_desc("OUT"), cl::init("-"),
                              cl::desc("Write to this file"));
  AutomatonFlag Automaton;
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (constexpr StringRef Known[] = {"uvl", "dimacs", "dot"};
      !llvm::is_contained(Known, Format))
    return unknownName("format", Format, Known);
  if (Path.empty())
    return llvm::createStringError("name the model: gbt features export MODEL");
  FeatureInputs In;
  In.Project.Variability.Model = Path;
  if (Error E = readFeatureModel(Path).moveInto(In.Model))
    return E;
  if (!In.Model.Staged)
    return llvm::createStringError("'" + Path +
                                   "' declares no stages, so it is flat "
                                   "already and has no automaton");
  In.Model.Parts.push_back(Automaton.path(In.Model));
  const Joined J = modelAlone(std::move(In.Model));
  const FeatureModel &Model = J.Line.Model;
  if (Error E = checkOutput(In, J, Output))
    return E;

  std::optional<staged::Automaton> Modes;
  FeatureModel Flat;
  if (Error E = Format == "dot"
                    ? staged::readAutomaton(Automaton.path(Model), Model)
                          .moveInto(Modes)
                    : staged::flatten(Model).moveInto(Flat))
    return E;
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        if (Modes)
          writeAutomatonDOT(Model, *Modes, OS);
        else
          (Format == "uvl" ? staged::writeUVL : staged::writeDIMACS)(Flat, OS);
      }))
    return E;
  return Success;
}

static Error checkDestination(const SampleFormat &Format,
                              const FeatureInputs &In, const Joined &J,
                              StringRef Output) {
  const ArrayRef<ConfigHeader> Headers = J.Base.Headers;
  if (Format.WriteFolder && Output == "-")
    return llvm::createStringError("the format '" + Format.Name +
                                   "' writes a folder for each configuration; "
                                   "name their parent with -o");
  llvm::StringSet<> Names;
  for (const ConfigHeader &Header : Headers)
    if (StringRef Name = llvm::sys::path::filename(Header.path());
        Format.Name == "header" && !Names.insert(Name).second)
      return llvm::createStringError("two configuration headers are called '" +
                                     Name + "'; name only the one to rewrite");
  if (Format.UsesFlags && !Headers.empty())
    printWarning("flags cannot undo what '" +
                 printable(Headers.front().path()) +
                 "' defines; --format header rewrites it");
  return checkOutput(In, J, Output, Format.Name == "presets");
}

/// Says where the sample will not build as it stands.
static void printCaveats(const Joined &J, ArrayRef<Product> Products) {
  std::map<unsigned, std::vector<std::string>> Stopped;
  for (auto [Index, P] : llvm::enumerate(Products))
    for (unsigned Error : P.DeniedWishes)
      Stopped[Error].push_back(sampleName(Index));
  for (const auto &[Error, Names] : Stopped)
    printWarning("a source must be left out of " +
                     (Names.size() == Products.size()
                          ? "every configuration"
                          : llvm::join(Names, ", ")) +
                     ", since it runs into this #error",
                 printable(placeOf(J.Base.Code.Errors[Error].At)));
  if (Products.empty())
    return;
  const Product &Any = Products.front();
  for (auto [ID, F, B] :
       llvm::enumerate(J.Line.Model.Features, J.Line.Bindings))
    if (B.Is == Binding::Role::Given &&
        (Any.Selected[ID] != F.IsUsuallySelected ||
         (Any.Selected[ID] && B.UsualNumber && Any.Values[ID] != F.UsualValue)))
      printWarning("to avoid an #error, the sample takes " +
                   printable(B.Macro) +
                   " to be other than the compiler and the flags have it");
}

static void printSummary(const Joined &J, const Sample &Chosen,
                         unsigned Strength, bool ListsArms) {
  std::string Summary = counted(Chosen.Products.size(), "configuration");
  if (Strength)
    Summary += ", with all " + std::to_string(Strength) + "-wise interactions";
  size_t Compiled = 0, Uncertain = 0;
  for (auto [Arm, Product] :
       llvm::zip_equal(J.Base.Arms, Chosen.ProductOfGoal)) {
    const bool IsOpaque =
        Product && llvm::any_of(atomsOf(Arm.Presence), [](const Atom &A) {
          return A.Is == Atom::Kind::Opaque;
        });
    Compiled += Product.has_value();
    Uncertain += IsOpaque;
    if (ListsArms)
      printNote(!Product ? "no setting of the features compiles this arm"
                         : sampleName(*Product) +
                               (IsOpaque ? " may compile" : " compiles") +
                               " this arm",
                printable(placeOf(Arm.At)));
  }
  if (!J.Base.Code.Files.empty())
    Summary += ", for " + std::to_string(Compiled) + " of " +
               counted(J.Base.Arms.size(), "arm");
  if (Uncertain)
    Summary += "; an opaque condition bears on " + std::to_string(Uncertain);
  if (!ListsArms && (Uncertain || Compiled < J.Base.Arms.size()))
    Summary += "; --explain says which";
  printNote(Summary);
}

static Expected<ExitStatus> runSample(CommandLine &Line) {
  FeatureFlags Features(Line);
  ResultFlags Results;
  cl::opt<unsigned> Strength(
      "strength", cl::value_desc("T"),
      cl::desc("Cover every valid combination of any T features (default: 2 "
               "without sources, and otherwise only the arms)"));
  cl::alias ShortStrength("t", cl::aliasopt(Strength), cl::desc("--strength"));
  cl::list<std::string> Missed(
      "missed", cl::value_desc("PATH"),
      cl::desc("Cover only the arms that none of the measured builds in PATH "
               "compiled; can be repeated"));
  cl::opt<std::string> FormatName(
      "format", cl::value_desc("FORMAT"), cl::init("flags"),
      cl::desc("flags (the default), header, kconfig, presets or json"));
  cl::opt<std::string> Output(
      "o", cl::value_desc("OUT"), cl::init("-"),
      cl::desc("Write to this file, or for header and kconfig to this folder"));
  cl::opt<unsigned long long> Seed(
      "seed", cl::value_desc("N"),
      cl::desc("Choose another sample; the same seed gives the same one"));
  cl::opt<bool> Explain(
      "explain", cl::desc("Say for each arm which configuration compiles it"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Strength.getNumOccurrences() && (!Strength || Strength > MaxStrength))
    return llvm::createStringError("--strength must be from 1 to " +
                                   Twine(MaxStrength));
  auto Format = lookUpName<SampleFormat>("format", FormatName, sampleFormats());
  if (!Format)
    return Format.takeError();
  Expected<FeatureInputs> In = Features.read(Results.settings());
  if (!In)
    return In.takeError();
  if (!Strength && In->Units.empty() && Missed.empty())
    Strength = 2;

  Expected<Joined> J = Missed.empty()
                           ? joinSources(*In, UnitDetail::ErrorsAndMacros)
                           : join(*In, readMeasured(*In, Missed));
  if (!J)
    return J.takeError();
  if (Error E = checkDestination(*Format, *In, *J, Output))
    return E;
  const ProductLine &Products = J->Line;
  if (std::optional<Causes> Void = findContradiction(Products.Rules)) {
    printError("no product is valid, because of:");
    writeCauses(Products, *Void, llvm::errs());
    return CheckFailed;
  }
  Expected<Sample> Chosen =
      sampleProducts(Products.Model.Features, Products.Rules,
                     {.Factors = Products.Factors,
                      .Strength = Strength,
                      .Goals = Products.Arms,
                      .Wishes = Products.Avoided,
                      .Seed = Seed});
  if (!Chosen)
    return Chosen.takeError();

  const WrittenSample Written{Products, Chosen->Products, J->Base.Headers};
  if (Format->Check)
    if (Error E = Format->Check(Written))
      return E;
  Outputs Files;
  if (Error E = Format->WriteFile
                    ? Files.addFile(Output,
                                    [&](raw_ostream &OS) {
                                      Format->WriteFile(Written, OS);
                                    })
                    : Files.addFolder(Output, [&](FileSink Add) {
                        Format->WriteFolder(Written, Add);
                      }))
    return E;
  if (Error E = Files.commit())
    return E;
  printCaveats(*J, Chosen->Products);
  printSummary(*J, *Chosen, Strength, Explain);
  return Success;
}

constexpr Command Subcommands[] = {
    {"list", "List the features that the code tests, and where", Usage,
     "Reads the directives of the sources and of all that they may include, "
     "and lists each feature with the lines that test it.",
     runList},
    {"check", "Find void models, core and dead features, and dead code", Usage,
     "Finds whether any product is valid, the features that all products have "
     "or none, and the #if arms that all compile or none, each with the "
     "constraints that cause it. If the model has stages, it also checks "
     "values, binding times, a staged configuration, and the life cycles of "
     "the automaton.",
     runCheck},
    {"sample", "Choose a few configurations that stand for all", Usage,
     "Chooses valid configurations that together compile every #if arm of the "
     "sources, or the arms that the measured builds missed, or that cover all "
     "interactions of T features. They avoid the #error directives.",
     runSample},
    {"export", "Flatten a model with stages, or draw its automaton",
     "MODEL [OPTION...]",
     "Writes a plain model in which each value of an attribute and each "
     "binding time is a feature, or the automaton for Graphviz.",
     runExport},
};

const Command FeaturesCommand = {
    "features", "List, check and sample the features of a product family",
    "COMMAND [ARGUMENT...]",
    "Works on a feature model, on the #if directives of sources, or on both.",
    [](CommandLine &Line) { return Line.runSubcommand(Subcommands); }};

} // namespace gbt
