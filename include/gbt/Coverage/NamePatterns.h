// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Matches the names of macros and functions against the user's patterns.

#ifndef GBT_COVERAGE_NAMEPATTERNS_H
#define GBT_COVERAGE_NAMEPATTERNS_H

#include "gbt/Coverage/Results.h"
#include "llvm/Support/GlobPattern.h"

namespace gbt {

/// A glob, or a name that only looks like one, such as `operator[]`.
class NameGlob {
public:
  /// \p Pattern must outlive this.
  explicit NameGlob(StringRef Pattern);

  bool matches(StringRef Name) const {
    return Glob ? Glob->match(Name) : Text == Name;
  }

private:
  StringRef Text;
  std::optional<llvm::GlobPattern> Glob;
};

/// The name of a function without probes, as it is written; empty if \p Omitted
/// is something else.
std::string omittedFunction(const Range &Omitted);

/// A warning for each pattern of \p Options that matches nothing in any unit of
/// \p R, selected or not. They are not among R.Caveats, since no figure suffers
/// and the pattern may be meant for another build.
std::vector<Caveat> findIdlePatterns(const Results &R,
                                     const WaiverOptions &Options);

} // namespace gbt

#endif // GBT_COVERAGE_NAMEPATTERNS_H
