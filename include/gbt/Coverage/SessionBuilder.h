// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the readers of each kind of file share: they all add to one Session.

#ifndef GBT_COVERAGE_SESSIONBUILDER_H
#define GBT_COVERAGE_SESSIONBUILDER_H

#include "gbt/Coverage/Session.h"

namespace gbt {

/// Adds the unit with the model \p Serialized, unless \p S has it already.
Expected<RecordedUnit &> addUnit(Session &S, StringRef Serialized);

/// Adds the models that follow each other in \p Section. One that is damaged
/// does not keep the others out.
Error addUnits(Session &S, StringRef Section);

/// Adds \p Counts, which are ordered by probe, to those of \p Test. Sums
/// saturate.
void addCounts(RecordedUnit &U, const std::string &Test,
               std::vector<ProbeCount> Counts);

/// Turns the counts of the counters of \p U into those of its probes.
std::vector<ProbeCount> countProbes(const Unit &U,
                                    std::vector<ProbeCount> ByCounter);

/// Lists the file \p Path as damaged, if there is a \p Cause.
void noteDamage(Session &S, StringRef Path, Error Cause);

} // namespace gbt

#endif // GBT_COVERAGE_SESSIONBUILDER_H
