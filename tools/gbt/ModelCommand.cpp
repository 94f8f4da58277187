// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Frontend/ScanSources.h"
#include "gbt/Report/ModelListing.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

namespace {
struct ModelFormat {
  StringRef Name;
  void (*Write)(const ModelListing &, raw_ostream &);
};
} // namespace

constexpr ModelFormat Formats[] = {{"rpr", writeModelRPR},
                                   {"json", writeModelJSON},
                                   {"dot", writeModelDOT},
                                   {"pnml", writeModelPNML}};

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> File(cl::Positional, cl::desc("FILE"));
  cl::opt<std::string> FormatName(
      "format", cl::value_desc("FORMAT"), cl::init("rpr"),
      cl::desc("rpr (the default), json, dot or pnml"));
  cl::list<std::string> Functions(
      "function", cl::value_desc("NAME"),
      cl::desc("Print only the functions of this name; can be repeated"));
  cl::opt<bool> WithHeaders(
      "headers", cl::desc("Also print the functions of the files that FILE "
                          "includes, other than system headers"));
  cl::list<std::string> ConfigHeaders(
      "config-header", cl::value_desc("FILE"),
      cl::desc("Take the macros of this header for features, not constants"));
  cl::opt<std::string> Output("o", cl::value_desc("OUT"), cl::init("-"),
                              cl::desc("Write to this file"));
  cl::opt<std::string> Build(
      "p", cl::value_desc("BUILD"),
      cl::desc("Take the flags from this folder's compile_commands.json"));
  std::optional<std::vector<std::string>> Flags = Line.takeTrailing();
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (File.empty())
    return llvm::createStringError("name a source file: gbt model FILE");
  if (Flags && !Build.empty())
    return llvm::createStringError(
        "give either -p BUILD or flags after '--', and not both");
  Expected<const ModelFormat &> Format =
      lookUpName<ModelFormat>("format", FormatName, Formats);
  if (!Format)
    return Format.takeError();
  if (llvm::sys::fs::equivalent(File, Output))
    return llvm::createStringError("-o would overwrite the source '" + File +
                                   "'; name another file");

  Expected<CompileCommand> Compile =
      Build.empty()
          ? makeCompileCommand(File, Flags.value_or(std::vector<std::string>()))
          : findCompileCommand(File, Build);
  if (!Compile)
    return Compile.takeError();
  auto IsListed = [&](StringRef Path) {
    return WithHeaders || llvm::sys::fs::equivalent(Path, File);
  };
  Expected<LoweredUnit> Lowered = lowerFile(*Compile, IsListed, &llvm::errs());
  if (!Lowered)
    return Lowered.takeError();
  Expected<Family> Conditions =
      scanSources(*Compile, ConfigHeaders, Lowered->Model.OutsideMacros);
  if (!Conditions)
    return Conditions.takeError();
  for (const std::string &Header : ConfigHeaders)
    if (llvm::none_of(Conditions->Files, [&](const auto &Read) {
          return isNamedBy(Read.first, Header);
        }))
      return llvm::createStringError(
          "the configuration header '" + Header + "' is no file, and '" + File +
          "' includes none whose path ends so; check --config-header");
  Expected<ModelListing> Listing =
      listModel(std::move(Lowered->Model), *Conditions, lexFile);
  if (!Listing)
    return Listing.takeError();
  if (!Functions.empty())
    if (Error E = selectFunctions(*Listing, Functions))
      return E;

  for (const ListedOmission &O : Listing->Omissions)
    printNote("not measured: " + printable(O.Reason), location(O.At));
  if (Listing->Functions.empty() && Format->Write == writeModelPNML)
    return llvm::createStringError(
        "'" + File +
        "' defines no function, and PNML needs a net; check the "
        "flags, or add --headers");
  if (Error E = writeOutput(
          Output, [&](raw_ostream &OS) { Format->Write(*Listing, OS); }))
    return E;
  return Success;
}

const Command ModelCommand = {
    "model", "Print the model of a source file, or its Petri nets",
    "FILE [OPTION...] [-p BUILD | -- FLAG...]",
    "Parses FILE, and prints the execution items of its functions as RPR text "
    "or JSON, or their Petri nets for Graphviz or as PNML.",
    run};

} // namespace gbt
