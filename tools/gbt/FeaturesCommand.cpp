// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FeatureInputs.h"
#include "gbt/Coverage/Variants.h"
#include "gbt/Features/Analysis.h"
#include "gbt/Features/SampleFormats.h"
#include "gbt/Report/FeatureListing.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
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
  Family Code;
  std::vector<ConditionalCode> Arms;
  ProductLine Line;
  Mismatches Unmatched;

  FeatureListing listing() const { return {Line, Code, Unmatched}; }
};

struct Failure {
  StringRef Name;
  bool (*Occurs)(const FeatureCheck &);
};

} // namespace

constexpr Failure Failures[] = {
    {"void", [](const FeatureCheck &C) { return C.Void.has_value(); }},
    {"dead", [](const FeatureCheck &C) { return !C.Dead.empty(); }},
    {"dead-arm",
     [](const FeatureCheck &C) { return !C.NeverCompiled.empty(); }},
    {"constant-arm",
     [](const FeatureCheck &C) { return !C.AlwaysCompiled.empty(); }},
};

static Error checkOutput(const FeatureInputs &In, StringRef Output) {
  std::vector<std::string> Inputs = In.options().ConfigHeaders;
  Inputs.push_back(In.options().Model);
  for (const CompileCommand &Unit : In.Units)
    Inputs.push_back(Unit.File);
  for (const std::string &Input : Inputs)
    if (llvm::sys::fs::equivalent(Input, Output))
      return llvm::createStringError("-o would overwrite '" + Input +
                                     "'; name another file");
  return Error::success();
}

/// Completes \p J, which has its code and arms.
static Error join(FeatureInputs &In, MacroSettings Platform, Joined &J) {
  Expected<MacroSettings> Usual =
      usualSettings(In, J.Code, std::move(Platform));
  if (!Usual)
    return Usual.takeError();
  return makeProductLine(std::move(In.Model), J.Code, J.Arms, In.options(),
                         *Usual)
      .moveInto(J.Line);
}

static Expected<Joined> joinSources(FeatureInputs &In,
                                    MacroSettings Platform = {}) {
  if (In.Units.empty() && In.options().Model.empty())
    return llvm::createStringError("name a feature model, sources, or both");
  Joined J;
  if (Error E = scanInputs(In).moveInto(J.Code))
    return E;
  J.Arms = variantArms(J.Code);
  if (Error E = join(In, std::move(Platform), J))
    return E;
  J.Unmatched = findMismatches(J.Line, J.Code, In.options());
  printWarnings(J.Line, J.Code, J.Unmatched);
  return J;
}

/// Maps no feature to a macro, so their names may be anything.
static Joined modelAlone(FeatureModel Model) {
  Joined J;
  J.Line.Declared = Model.namedFeatures();
  J.Line.Rules = rulesOf(Model);
  J.Line.Model = std::move(Model);
  printWarnings(J.Line, J.Code, J.Unmatched);
  return J;
}

static Expected<Joined> joinResults(FeatureInputs &In,
                                    ArrayRef<std::string> Data) {
  if (!In.Units.empty())
    return llvm::createStringError(
        "--missed takes the sources from the measured builds; name none, and "
        "narrow them with --filter");
  Expected<LoadedResults> Loaded = loadResults(Data, In.Project);
  if (!Loaded)
    return Loaded.takeError();
  Joined J{familyOf(Loaded->Coverage, In.options().ConfigHeaders)};
  for (auto &[At, Presence] : missedArms(Loaded->Coverage, J.Code))
    J.Arms.push_back({At, Presence});
  if (In.Headers.empty() && llvm::any_of(J.Code.Macros, [](const auto &Entry) {
        return Entry.second.Setting.has_value();
      }))
    printWarning("the builds have a configuration header; name it with "
                 "--config-header to have --format header rewrite it");
  MacroSettings Platform;
  for (const auto &[Name, Macro] : J.Code.Macros)
    if (Macro.Is == FamilyMacro::Kind::Platform && Macro.Value)
      Platform[Name] = {true, *Macro.Value};
  if (Error E = join(In, std::move(Platform), J))
    return E;
  printWarnings(J.Line, J.Code, J.Unmatched);
  return J;
}

static Expected<FeatureInputs> readForListing(const FeatureFlags &Features,
                                              const ListingFlags &Flags) {
  if (Flags.Format != "text" && Flags.Format != "json")
    return unknownName("format", Flags.Format, {"text", "json"});
  Expected<FeatureInputs> In = Features.read(Flags.Sources.settings());
  if (In)
    if (Error E = checkOutput(*In, Flags.Output))
      return E;
  return In;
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
  Expected<Joined> J = joinSources(*In);
  if (!J)
    return J.takeError();
  if (Error E = writeOutput(Flags.Output, [&](raw_ostream &OS) {
        (Flags.Format == "json" ? writeFeatureListJSON
                                : writeFeatureList)(J->listing(), All, OS);
      }))
    return E;
  return Success;
}

static Expected<ExitStatus> runCheck(CommandLine &Line) {
  FeatureFlags Features(Line);
  ListingFlags Flags;
  cl::opt<bool> Explain("explain",
                        cl::desc("Also say why each core feature is one"));
  cl::list<std::string> FailOn(
      "fail-on", cl::value_desc("FINDING,..."), cl::CommaSeparated,
      cl::desc("What gives exit status 1, of void, dead, dead-arm and "
               "constant-arm (default: dead-arm; void always does)"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (FailOn.empty())
    FailOn.push_back("dead-arm");
  FailOn.push_back("void");
  SmallVector<const Failure *> Fatal;
  for (const std::string &Name : FailOn) {
    auto Found = lookUpName<Failure>("finding", Name, Failures);
    if (!Found)
      return Found.takeError();
    Fatal.push_back(&*Found);
  }

  Expected<FeatureInputs> In = readForListing(Features, Flags);
  if (!In)
    return In.takeError();
  Expected<Joined> J = In->Units.empty() && !In->options().Model.empty()
                           ? modelAlone(std::move(In->Model))
                           : joinSources(*In);
  if (!J)
    return J.takeError();
  const FeatureCheck Check = checkFeatures(J->Line, J->Code, Explain);
  if (Error E = writeOutput(Flags.Output, [&](raw_ostream &OS) {
        (Flags.Format == "json" ? writeFeatureCheckJSON
                                : writeFeatureCheck)(J->listing(), Check, OS);
      }))
    return E;
  return llvm::any_of(Fatal, [&](const Failure *F) { return F->Occurs(Check); })
             ? CheckFailed
             : Success;
}

static Error checkDestination(const SampleFormat &Format,
                              const FeatureInputs &In, StringRef Output) {
  if (Format.WriteFolder && Output == "-")
    return llvm::createStringError("the format '" + Format.Name +
                                   "' writes a folder for each configuration; "
                                   "name their parent with -o");
  llvm::StringSet<> Names;
  for (const ConfigHeader &Header : In.Headers)
    if (StringRef Name = llvm::sys::path::filename(Header.path());
        Format.Name == "header" && !Names.insert(Name).second)
      return llvm::createStringError("two configuration headers are called '" +
                                     Name + "'; name only the one to rewrite");
  if (Format.UsesFlags && !In.Headers.empty())
    printWarning("flags cannot undo what '" +
                 printable(In.Headers.front().path()) +
                 "' defines; --format header rewrites it");
  return checkOutput(In, Output);
}

static void printSummary(const Joined &J, const Sample &Chosen,
                         unsigned Strength, bool ListsArms) {
  std::string Summary = counted(Chosen.Products.size(), "configuration");
  if (Strength)
    Summary += ", with all " + std::to_string(Strength) + "-wise interactions";
  size_t Compiled = 0, Uncertain = 0;
  for (auto [Arm, Product] : llvm::zip_equal(J.Arms, Chosen.ProductOfGoal)) {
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
  if (!J.Code.Files.empty())
    Summary += ", for " + std::to_string(Compiled) + " of " +
               counted(J.Arms.size(), "arm");
  if (Uncertain)
    Summary += "; an opaque condition bears on " + std::to_string(Uncertain);
  if (!ListsArms && (Uncertain || Compiled < J.Arms.size()))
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
  if (Error E = checkDestination(*Format, *In, Output))
    return E;
  if (!Strength && In->Units.empty() && Missed.empty())
    Strength = 2;

  Expected<Joined> J = Missed.empty() ? joinSources(*In, compilerSettings(*In))
                                      : joinResults(*In, Missed);
  if (!J)
    return J.takeError();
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
                      .Seed = Seed});
  if (!Chosen)
    return Chosen.takeError();

  const WrittenSample Written{Products, Chosen->Products, In->Headers};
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
     "constraints that cause it.",
     runCheck},
    {"sample", "Choose a few configurations that stand for all", Usage,
     "Chooses valid configurations that together compile every #if arm of the "
     "sources, or the arms that the measured builds missed, or that cover all "
     "interactions of T features. None runs into an #error.",
     runSample},
};

const Command FeaturesCommand = {
    "features", "List, check and sample the features of a product family",
    "COMMAND [ARGUMENT...]",
    "Works on a feature model, on the #if directives of sources, or on both.",
    [](CommandLine &Line) { return Line.runSubcommand(Subcommands); }};

} // namespace gbt
