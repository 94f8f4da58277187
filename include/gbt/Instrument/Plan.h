// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one instrumenter. It decides where probes go, and says so as plain
// insertions, which the plugin applies to tokens and gbt-instrument to text:
//
//   if (a)         if ( term(0, ( a ) ? 1 : 0) ) { hit(2);
//     f();           f(); hit(3); } else { hit(4); }
//
// No token of the user's is ever removed or moved.

#ifndef GBT_INSTRUMENT_PLAN_H
#define GBT_INSTRUMENT_PLAN_H

#include "gbt/Instrument/Options.h"

namespace gbt {

struct Insertion {
  /// The text goes directly after this token, ahead of any pragma, directive or
  /// comment that follows it. The token is never in a system header's own text,
  /// but may come from one of its macros.
  TokenIndex After = 0;
  /// Whole tokens on one line.
  std::string Text;
  /// Macros are expanded in the text, though not its last token. Only
  /// injectPlan takes such an insertion, and planProbes makes none.
  bool HasMacros = false;
};

struct Plan {
  /// C or C++, with directives, that goes ahead of the unit: its counters, its
  /// model, the functions that the insertions call, and the runtime. It
  /// includes no header. Empty if the unit has nothing to measure.
  std::string Prelude;
  /// Ordered by token, at most one for each.
  std::vector<Insertion> Insertions;
  /// If not empty, why the unit is to be compiled without probes.
  std::string Failure;
  /// If set, the prelude is a draft under this hash, which the plugin's passes
  /// must complete.
  std::optional<uint64_t> DraftHash;
};

/// Records the probes in the model of \p Lowered, and returns their plan.
Plan planProbes(LoweredUnit &Lowered, const InstrumentOptions &Options);

/// The plan for a unit that could not be instrumented: no insertions, and a
/// model that tells reports and gates the \p Reason.
Plan planFailure(StringRef MainFile, StringRef Reason,
                 const InstrumentOptions &Options);

/// Tells the user, on standard error, that a unit was compiled without probes.
/// It is no compiler warning, which -Werror would turn into a broken build.
void warnOfFailure(StringRef MainFile, StringRef Reason);

} // namespace gbt

#endif // GBT_INSTRUMENT_PLAN_H
