// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The option that names the reconfiguration automaton of a model.

#ifndef GBT_TOOLS_GBT_AUTOMATONFLAG_H
#define GBT_TOOLS_GBT_AUTOMATONFLAG_H

#include "Command.h"
#include "gbt/Features/Automaton.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

class AutomatonFlag {
public:
  bool isGiven() const { return !Named.empty(); }
  std::string path(const FeatureModel &Model) const {
    return Named.empty() ? staged::automatonBeside(Model.Path)
                         : Named.getValue();
  }

  /// Nothing if the user names none, and there is none beside the model.
  Expected<std::optional<staged::Automaton>>
  read(const FeatureModel &Model) const {
    if (Named.empty() &&
        (Model.Path.empty() || !llvm::sys::fs::exists(path(Model))))
      return std::nullopt;
    return staged::readAutomaton(path(Model), Model);
  }

private:
  cl::opt<std::string> Named{
      "automaton", cl::value_desc("FILE"),
      cl::desc("The reconfiguration automaton (default: NAME.automaton.yaml "
               "beside NAME.uvl)")};
};

} // namespace gbt

#endif // GBT_TOOLS_GBT_AUTOMATONFLAG_H
