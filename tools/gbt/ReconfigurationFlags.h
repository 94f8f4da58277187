// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options by which `gbt generate` follows a reconfiguration automaton.

#ifndef GBT_TOOLS_GBT_RECONFIGURATIONFLAGS_H
#define GBT_TOOLS_GBT_RECONFIGURATIONFLAGS_H

#include "AutomatonFlag.h"
#include "gbt/Generate/Family.h"

namespace gbt {

class ReconfigurationFlags {
public:
  /// Reads the family of some files.
  using FamilyReader =
      llvm::function_ref<Expected<FamilyOptions>(ArrayRef<CompileCommand>)>;

  bool areGiven() const { return !Function.empty() || Automaton.isGiven(); }
  /// Also prints what the suite's findings say of the specification.
  Expected<Suite> generate(GenerateOptions Options,
                           FamilyReader ReadFamily) const;

private:
  cl::opt<std::string> Function{
      "reconfigure", cl::value_desc("NAME"),
      cl::desc("The function that switches to another state of the model's "
               "automaton; cover its states, transitions and refusals")};
  AutomatonFlag Automaton;
};

} // namespace gbt

#endif // GBT_TOOLS_GBT_RECONFIGURATIONFLAGS_H
