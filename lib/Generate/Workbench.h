// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What all the stages of generation share for one subject.

#ifndef GBT_LIB_GENERATE_WORKBENCH_H
#define GBT_LIB_GENERATE_WORKBENCH_H

#include "Goals.h"
#include "Native/Machine.h"
#include "Search/Catalog.h"
#include "Workers.h"

namespace gbt {

struct Workbench {
  const GenerateOptions &Options;
  const Subject &S;
  const CodeMap &Map;
  const Catalog &Menu;
  const Goals &Aims;
  Machine &Native;
  Workers &Pool;

  bool makesSequences() const { return S.Sequences.has_value(); }
  /// The user has chosen the entry points, so only what they do counts.
  bool areEntriesNamed() const {
    return !Options.Input.Functions.empty() || makesSequences();
  }
  int numInterrupts() const {
    return Options.Interrupts ? Options.Interrupts->load() : 0;
  }

  /// Gets a worker ready to run the user's code.
  Error enter(const Worker &Self) const {
    if (Error E = Native.load())
      return E;
    Self.confine(Options.Memory, !Options.Input.Allowed.empty());
    Native.setSwitches(Menu.Switches);
    return Native.start();
  }
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_WORKBENCH_H
