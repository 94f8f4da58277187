// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tests a program against its reconfiguration automaton. gbt writes a *driver*
// for it in C, which starts the program in an initial configuration, asks it
// for states, and asserts that it does what the specification allows:
//
//   spec_start();                    sets the variables, and checks them
//   spec_request_Eco();              calls fan_switch(ECO), and checks that
//   fan_tick(30);                    a step of the user's
//
// What is left is to generate call sequences for a family, whose products are
// the initial configurations. See docs/reconfiguration.md.

#ifndef GBT_GENERATE_RECONFIGURATION_H
#define GBT_GENERATE_RECONFIGURATION_H

#include "gbt/Features/Automaton.h"
#include "gbt/Generate/Family.h"

namespace gbt {

struct Driver {
  /// Absolute.
  std::string Path;
  /// By line of the driver, what it means if the assertion there fails.
  std::map<uint32_t, Remark> Checks;
  /// By the text of a goal, its state or transition in the automaton.
  llvm::StringMap<SourceLine> Places;
  /// What the user is to know about the goals.
  std::vector<Remark> Warnings;
};

/// Writes a driver around the first file of \p Options into their folder, which
/// asks for states by calls of \p Function. It then makes \p Options ask for
/// sequences of that driver, and puts a model of the initial configurations in
/// the place of the staged one of \p Products.
Expected<Driver> addDriver(const staged::Automaton &A, StringRef Function,
                           GenerateOptions &Options, FamilyOptions &Products);

} // namespace gbt

#endif // GBT_GENERATE_RECONFIGURATION_H
