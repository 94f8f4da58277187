// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The macros that a unit starts from: those of its compiler, of the system
// headers and of its flags.

#ifndef GBT_TOOLS_GBT_FEATUREPLATFORM_H
#define GBT_TOOLS_GBT_FEATUREPLATFORM_H

#include "gbt/Features/CodeBase.h"
#include "gbt/Frontend/CompileCommand.h"

namespace gbt {

/// Applies the -D and -U among \p Arguments.
void applyFlags(ArrayRef<Argument> Arguments, MacroSettings &Macros);

class Platforms {
public:
  /// Takes every unit to include all the system headers that \p Base names.
  explicit Platforms(const CodeBase &Base);

  /// What the compiler of \p Unit and those headers define. The compiler is
  /// asked once for each set of flags.
  const MacroSettings &macrosOf(const CompileCommand &Unit);

private:
  std::string Includes;
  std::map<std::vector<std::string>, MacroSettings> Answers;
  bool HasWarned = false;
};

} // namespace gbt

#endif // GBT_TOOLS_GBT_FEATUREPLATFORM_H
