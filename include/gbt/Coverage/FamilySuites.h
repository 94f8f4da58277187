// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the generator found out about all products of a family, of which only a
// few are ever measured. It is shown beside the figures, and changes none.
//
// Each condition is a text that #if accepts, and speaks of valid products only.

#ifndef GBT_COVERAGE_FAMILYSUITES_H
#define GBT_COVERAGE_FAMILYSUITES_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// The suite.json of a family, as far as reports show it.
struct FamilySuite {
  struct Source {
    /// The path is that on the machine that wrote the suite.
    std::string Path, Hash;
  };
  struct Feature {
    std::string Macro;
    /// None leaves the macro undefined.
    std::vector<std::optional<int64_t>> Values;
  };
  struct Product {
    std::string Name;
    std::vector<std::string> Flags;
  };
  struct Witness {
    std::string Test, On;
  };
  struct Goal {
    /// The FileName::Path of one of Results::Files.
    std::string Path;
    int64_t Line = 0;
    /// A sentence, with its code in backticks.
    std::string Text;
    std::string MetricName, Verdict, Reason;
    std::string CoveredOn, InfeasibleOn, UnknownOn;
    std::vector<Witness> By;
    /// The products of which a build was seen to cover it.
    std::vector<std::string> Confirmed;
  };
  struct Finding {
    /// As FileName::Path has it. The file need not be in the results.
    std::string Path;
    int64_t Line = 0;
    std::string Message, On;
    /// Empty if the finding is that a product does not build.
    std::string Reproducer;
  };

  /// Where it was found.
  std::string Path;
  std::string Mode, Valid;
  /// Of the valid products, if they were counted.
  std::optional<double> Count;
  std::vector<Source> Sources;
  std::vector<Feature> Features;
  /// Some on which every test runs.
  std::vector<Product> Products;
  std::vector<Goal> Goals;
  std::vector<Finding> Findings;
};

struct FamilySuites {
  std::vector<FamilySuite> Fitting;
  /// One for each suite that is damaged, or whose sources have changed.
  std::vector<Caveat> Ignored;
};

/// Searches \p Paths for the suites of families that have a source among the
/// files of \p R.
Expected<FamilySuites> findFamilySuites(ArrayRef<std::string> Paths,
                                        const Results &R);

} // namespace gbt

#endif // GBT_COVERAGE_FAMILYSUITES_H
