// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FamilyFlags.h"
#include "FeatureCode.h"
#include "gbt/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gbt {

Expected<FamilyOptions>
FamilyFlags::read(Expected<Settings> Project,
                  ArrayRef<CompileCommand> Units) const {
  if (!Project)
    return Project.takeError();
  FamilyOptions Options;
  if (!Mode.empty())
    if (Error E = parseFamilyMode(Mode).moveInto(Options.Mode))
      return E;
  FeatureInputs In{.Project = std::move(*Project), .Units = Units};
  if (Error E = Variability.read(In))
    return E;
  Options.Features = In.options();
  for (std::string &Macro : In.Project.Variability.Macros)
    Macro = StringRef(Macro).split('=').first.trim();
  Expected<FeatureCode> Code = readSources(In, UnitDetail::None);
  if (!Code)
    return Code.takeError();
  Options.Base = std::move(*Code);
  Options.Model = std::move(In.Model);
  return Options;
}

Installation findInstallation() {
  const std::string Program = llvm::sys::fs::getMainExecutable("gbt", nullptr);
  const StringRef Bin = llvm::sys::path::parent_path(Program);
  return {inFolder(llvm::sys::path::parent_path(Bin), "lib/libgbt.so"),
          inFolder(Bin, "gbt-instrument")};
}

} // namespace gbt
