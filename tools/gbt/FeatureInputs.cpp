// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FeatureInputs.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/SourceKind.h"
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
      Flags.insert(Flags.begin(), File.ends_with(".h") ? "-xc" : "-xc++");
    if (Error E =
            makeCompileCommand(File, Flags).moveInto(In.Units.emplace_back()))
      return E;
  }
  return Error::success();
}

std::string realPathOf(StringRef File, StringRef Directory) {
  const std::string Joined = inFolder(Directory, File);
  llvm::SmallString<128> Real;
  return fs::real_path(Joined, Real) ? Joined : std::string(Real);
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

Error VariabilityFlags::read(FeatureInputs &In, StringRef OtherModel) const {
  FeatureOptions &Options = In.Project.Variability;
  if (!OtherModel.empty() || !Model.empty())
    Options.Model = OtherModel.empty() ? StringRef(Model) : OtherModel;
  if (Prefix.getNumOccurrences())
    Options.Prefix = Prefix;
  if (Style.getNumOccurrences())
    if (Error E = setFeatureStyle(Style, Options))
      return E;
  if (!Macros.empty())
    Options.Macros.assign(Macros.begin(), Macros.end());
  if (!Headers.empty())
    Options.ConfigHeaders.assign(Headers.begin(), Headers.end());
  if (Options.Model.empty())
    return Error::success();
  return readFeatureModel(Options.Model).moveInto(In.Model);
}

Expected<FeatureInputs> FeatureFlags::read(Expected<Settings> Project) const {
  if (!Project)
    return Project.takeError();
  if (Flags && !Build.empty())
    return llvm::createStringError(
        "give either -p BUILD or flags after '--', and not both");
  FeatureInputs In{.Project = std::move(*Project),
                   .Build = Build,
                   .Flags = Flags.value_or(std::vector<std::string>())};
  std::vector<std::string> Sources, Models;
  if (!Variability.Model.empty())
    Models.push_back(Variability.Model);
  for (const std::string &Path : Paths)
    (sourceKind(Path) || fs::is_directory(Path) ? Sources : Models)
        .push_back(Path);
  if (Models.size() > 1)
    return llvm::createStringError("neither '" + Models[0] + "' nor '" +
                                   Models[1] +
                                   "' is C or C++ or a folder, and only one "
                                   "can be the feature model");
  if (Error E = Variability.read(In, Models.empty() ? "" : Models.front()))
    return E;
  if (Error E =
          Build.empty() ? addUnits(Sources, In) : addUnits(Sources, Build, In))
    return E;
  return In;
}

} // namespace gbt
