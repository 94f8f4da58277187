// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Markers for the user's own goals. A route counts the stops that it has made,
// and each stop is a test ahead of its statement:
//
//   (void)(routes[0] == 1 && (n > 3) && (routes[0] = 2, mark(First + 1), 1));

#ifndef GBT_LIB_GENERATE_SUBJECT_ROUTES_H
#define GBT_LIB_GENERATE_SUBJECT_ROUTES_H

#include "Passes.h"
#include "gbt/Generate/Subject.h"

namespace gbt {

inline constexpr StringRef RouteVariable = "__gbt_routes";

struct PlannedRoutes {
  std::vector<Route> Routes;
  uint32_t NumMarkers = 0;
  /// Where each predicate's errors will seem to be, and the text of its route.
  std::map<std::pair<std::string, unsigned>, std::string> Predicates;
};

/// Adds to \p Probes those of the routes \p Flags whose files are in the unit.
Expected<PlannedRoutes> planRoutes(const SubjectOptions &Options,
                                   const Parse &Parsed,
                                   const LoweredUnit &Lowered, Plan &Probes);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_ROUTES_H
