// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options by which `gbt generate` takes on a whole family.

#ifndef GBT_TOOLS_GBT_FAMILYFLAGS_H
#define GBT_TOOLS_GBT_FAMILYFLAGS_H

#include "FeatureInputs.h"
#include "gbt/Generate/Family.h"

namespace gbt {

class FamilyFlags {
public:
  /// Without any of them, the flags of the compiler give one product.
  bool areGiven() const { return Variability.areGiven() || !Mode.empty(); }
  /// The settings of the \p Project fill in what the flags leave out.
  Expected<FamilyOptions> read(Expected<Settings> Project,
                               ArrayRef<CompileCommand> Units) const;

private:
  VariabilityFlags Variability;
  cl::opt<std::string> Mode{
      "family-mode", cl::value_desc("MODE"),
      cl::desc("complete (the default): each goal on each product; once: on "
               "some product; products or products-no-reuse: one product after "
               "the other")};
};

/// The parts of gbt that measure tests.
struct Installation {
  std::string Plugin, Launcher;
};
Installation findInstallation();

} // namespace gbt

#endif // GBT_TOOLS_GBT_FAMILYFLAGS_H
