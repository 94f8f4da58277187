// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options that name a family, and the reading of what they name.

#ifndef GBT_TOOLS_GBT_FEATUREINPUTS_H
#define GBT_TOOLS_GBT_FEATUREINPUTS_H

#include "ResultOptions.h"
#include "gbt/Features/FeatureModel.h"
#include "gbt/Frontend/CompileCommand.h"

namespace gbt {

struct FeatureInputs {
  Settings Project;
  FeatureModel Model;
  std::vector<CompileCommand> Units;
  /// The folder that -p names, if any.
  std::string Build;
  /// Those after `--`.
  std::vector<std::string> Flags;

  const FeatureOptions &options() const { return Project.Variability; }
};

/// Those that say what the features are.
struct VariabilityFlags {
  bool areGiven() const {
    return !Model.empty() || !Macros.empty() || !Headers.empty();
  }
  /// Overrides the settings in \p In, and reads the model: \p OtherModel,
  /// unless that is empty.
  Error read(FeatureInputs &In, StringRef OtherModel = "") const;

  cl::opt<std::string> Model{
      "feature-model", cl::value_desc("MODEL"),
      cl::desc("UVL, DIMACS, FeatureIDE XML or Kconfig; without one, features "
               "are independent")};
  cl::opt<std::string> Prefix{
      "feature-prefix", cl::value_desc("PREFIX"),
      cl::desc("What goes before a feature's name to give its macro")};
  cl::opt<std::string> Style{
      "feature-style", cl::value_desc("STYLE"),
      cl::desc("defined (the default): the macro of a feature that is off is "
               "undefined; value: it is 0")};
  cl::list<std::string> Macros{
      "features", cl::value_desc("GLOB,..."), cl::CommaSeparated,
      cl::desc("The macros that are features, besides those of the model")};
  cl::list<std::string> Headers{
      "config-header", cl::value_desc("FILE"),
      cl::desc("A header whose macros are the features; can be repeated")};
};

class FeatureFlags {
public:
  explicit FeatureFlags(CommandLine &Line) : Flags(Line.takeTrailing()) {}

  /// Reads what the flags name, or else the settings of the \p Project.
  Expected<FeatureInputs> read(Expected<Settings> Project) const;

private:
  std::optional<std::vector<std::string>> Flags;
  cl::list<std::string> Paths{cl::Positional, cl::desc("[MODEL] [SOURCE...]")};
  cl::opt<std::string> Build{
      "p", cl::value_desc("BUILD"),
      cl::desc("Take the sources' flags from this folder's "
               "compile_commands.json, and all its sources if none is named")};
  VariabilityFlags Variability;
};

/// \p File may be relative to \p Directory, or else to the current folder.
std::string realPathOf(StringRef File, StringRef Directory = "");

} // namespace gbt

#endif // GBT_TOOLS_GBT_FEATUREINPUTS_H
