// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FeatureInputs.h"
#include "gbt/Frontend/RealCompiler.h"
#include "gbt/Frontend/ScanSources.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Leaves out hidden folders, and follows no links to folders.
static Error addCodeUnder(StringRef Folder, std::vector<std::string> &Files) {
  const size_t Before = Files.size();
  std::error_code Code;
  for (fs::recursive_directory_iterator It(Folder, Code, false), End;
       !Code && It != End; It.increment(Code)) {
    if (path::filename(It->path()).starts_with('.'))
      It.no_push();
    else if (sourceKind(It->path()) && fs::is_regular_file(It->path()))
      Files.push_back(It->path());
  }
  if (Code)
    return llvm::createFileError(Folder, Code);
  if (Files.size() == Before)
    return llvm::createStringError("'" + Folder + "' holds no C or C++ file");
  std::sort(Files.begin() + Before, Files.end());
  return Error::success();
}

static Error addUnits(ArrayRef<std::string> Sources, FeatureInputs &In) {
  std::vector<std::string> Files;
  for (const std::string &Source : Sources)
    if (!fs::is_directory(Source))
      Files.push_back(Source);
    else if (Error E = addCodeUnder(Source, Files))
      return E;
  for (const std::string &File : Files) {
    std::vector<std::string> Flags = In.Flags;
    if (sourceKind(File) == SourceKind::Other)
      Flags.insert(Flags.begin(), "-xc");
    if (Error E =
            makeCompileCommand(File, Flags).moveInto(In.Units.emplace_back()))
      return E;
  }
  return Error::success();
}

static std::string realPathOf(StringRef File, StringRef Directory = "") {
  llvm::SmallString<128> Joined(File), Real;
  if (!Directory.empty())
    fs::make_absolute(Directory, Joined);
  return std::string(fs::real_path(Joined, Real) ? Joined : Real);
}

static Error addUnits(ArrayRef<std::string> Sources, StringRef Build,
                      FeatureInputs &In) {
  Expected<std::vector<CompileCommand>> All = readCompileCommands(Build);
  if (!All)
    return All.takeError();
  if (Sources.empty())
    In.Units = *All;
  for (const std::string &Source : Sources) {
    const std::string Real = realPathOf(Source);
    const size_t Before = In.Units.size();
    for (const CompileCommand &Unit : *All)
      if ((realPathOf(Unit.File, Unit.Directory) + "/").starts_with(Real + "/"))
        In.Units.push_back(Unit);
    if (In.Units.size() == Before)
      return llvm::createStringError("'" + Build + "' has no command for '" +
                                     Source +
                                     "'; give its flags after '--' instead");
  }
  return Error::success();
}

Expected<FeatureInputs> FeatureFlags::read(Expected<Settings> Project) const {
  if (!Project)
    return Project.takeError();
  if (Flags && !Build.empty())
    return llvm::createStringError(
        "give either -p BUILD or flags after '--', and not both");
  FeatureInputs In{.Project = std::move(*Project),
                   .Flags = Flags.value_or(std::vector<std::string>())};
  FeatureOptions &Options = In.Project.Variability;
  std::vector<std::string> Sources, Models;
  if (!Model.empty())
    Models.push_back(Model);
  for (const std::string &Path : Paths)
    (sourceKind(Path) || fs::is_directory(Path) ? Sources : Models)
        .push_back(Path);
  if (Models.size() > 1)
    return llvm::createStringError("neither '" + Models[0] + "' nor '" +
                                   Models[1] +
                                   "' is C or C++ or a folder, and only one "
                                   "can be the feature model");
  if (!Models.empty())
    Options.Model = Models.front();
  if (Prefix.getNumOccurrences())
    Options.Prefix = Prefix;
  if (Style.getNumOccurrences())
    if (Error E = setFeatureStyle(Style, Options))
      return E;
  if (!Macros.empty())
    Options.Macros.assign(Macros.begin(), Macros.end());
  if (!Headers.empty())
    Options.ConfigHeaders.assign(Headers.begin(), Headers.end());

  if (!Options.Model.empty())
    if (Error E = readFeatureModel(Options.Model).moveInto(In.Model))
      return E;
  for (const std::string &Path : Options.ConfigHeaders) {
    Expected<ConfigHeader> Header = ConfigHeader::read(Path);
    if (!Header)
      return Header.takeError();
    In.Headers.push_back(std::move(*Header));
  }
  if (Error E =
          Build.empty() ? addUnits(Sources, In) : addUnits(Sources, Build, In))
    return E;
  return In;
}

Expected<Family> scanInputs(const FeatureInputs &In) {
  if (In.Units.empty())
    return Family();
  Expected<Family> Code = scanSources(In.Units, In.options().ConfigHeaders);
  if (!Code)
    return Code;
  const std::string Here = realPathOf(".") + "/";
  auto Shorten = [&](std::string &Path) {
    if (Path.starts_with(Here))
      Path.erase(0, Here.size());
  };
  for (auto Files = std::exchange(Code->Files, {}); !Files.empty();) {
    auto File = Files.extract(Files.begin());
    Shorten(File.key());
    Code->Files.insert(std::move(File));
  }
  for (FamilyError &E : Code->Errors)
    Shorten(E.At.Path);
  for (auto &[Name, Macro] : Code->Macros)
    for (SourceLine &Test : Macro.Tests)
      Shorten(Test.Path);
  return Code;
}

Expected<MacroSettings> usualSettings(const FeatureInputs &In,
                                      const Family &Code,
                                      MacroSettings Platform) {
  MacroSettings Usual = std::move(Platform);
  std::vector<std::string> Words = {"cc"};
  llvm::append_range(Words, In.Flags);
  Expected<CompilerLine> Given = parseCompilerLine(Words);
  if (!Given)
    return Given.takeError();
  for (const Argument &A :
       In.Units.empty() ? Given->Arguments : In.Units.front().Arguments) {
    const auto [Macro, Text] = StringRef(A.Value).split('=');
    if (A.name().starts_with("-D"))
      Usual[Macro.str()] = {true, Macro == A.Value ? "1" : Text.str()};
    else if (A.name().starts_with("-U"))
      Usual.erase(A.Value);
  }
  for (const ConfigHeader &Header : In.Headers)
    for (const auto &[Macro, Setting] : Header.settings()) {
      // What the header defines under an #if is part of the conditions.
      const auto Known = Code.Macros.find(Macro);
      const bool IsDerived =
          Known != Code.Macros.end() && !Known->second.Setting;
      if (!IsDerived && (Setting.IsDefined || !Usual.contains(Macro)))
        Usual[Macro] = Setting;
    }
  return Usual;
}

MacroSettings compilerSettings(const FeatureInputs &In) {
  MacroSettings Settings;
  if (In.Units.empty())
    return Settings;
  CompileCommand Unit = In.Units.front();
  if (Unit.Compiler.empty())
    Unit.Compiler = "cc";
  Expected<RealCompiler> Real = describeCompiler(Unit);
  if (!Real) {
    printWarning(llvm::toString(Real.takeError()) +
                 "; the compiler's macros count as undefined");
    return Settings;
  }
  for (const auto &[Macro, Text] : Real->Macros)
    Settings[Macro] = {true, StringRef(Text).trim().str()};
  return Settings;
}

void printWarnings(const ProductLine &Line, const Family &Code,
                   const Mismatches &Unmatched) {
  constexpr size_t MostShown = 20;
  auto PrintRest = [](size_t Count, StringRef What) {
    if (Count > MostShown)
      printWarning(Twine(Count - MostShown) + " more " + What +
                   "; 'gbt features check --format json' lists all");
  };
  for (const Remark &R : Line.Model.Warnings)
    printWarning(printable(R.Message),
                 R.At.Path.empty() ? "gbt" : printable(placeOf(R.At)));
  for (FeatureID ID : ArrayRef(Unmatched.Unused).take_front(MostShown)) {
    const Feature &F = Line.Model.Features[ID];
    printWarning("the code never mentions " + Line.Bindings[ID].Macro +
                     ", the macro of the feature '" + printable(F.Name) + "'",
                 printable(placeOf(F.At)));
  }
  PrintRest(Unmatched.Unused.size(), "features are never mentioned");
  for (const std::string &Macro :
       ArrayRef(Unmatched.Undeclared).take_front(MostShown))
    printWarning("the model has no feature for " + printable(Macro),
                 printable(placeOf(Code.Macros.at(Macro).Tests.front())));
  PrintRest(Unmatched.Undeclared.size(), "macros have no feature");
}

} // namespace gbt
