// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of a session that the user asks about.

#ifndef GBT_COVERAGE_SELECTION_H
#define GBT_COVERAGE_SELECTION_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Coverage/Sources.h"
#include "gbt/Coverage/WaiverOptions.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Regex.h"

namespace gbt {

struct Selection {
  SourceOptions Sources;
  /// The user named no root. If session files bring all the sources and none is
  /// under the default root, the folder that holds them takes its place.
  bool MayChooseRoot = false;
  /// Regular expressions, matched from the start of a file's path: absolute,
  /// relative to the root, or relative to the folder where they were written.
  std::vector<std::string> Filters, Excludes;
  std::string FiltersFolder = ".", ExcludesFolder = ".";
  /// If not empty, the one file to select, whether under the root or not.
  std::string OnlyFile;
  /// Names or globs, which an inner test also matches by its own name and by
  /// that of its outer test. An empty list of Tests selects all.
  std::vector<std::string> Tests, ExcludedTests;
  bool ExcludesFailed = false, ExcludesGenerated = false;
  std::vector<std::string> Configs;
  WaiverOptions Waivers;
  /// Each is a suite.json of the generator, or its folder.
  std::vector<std::string> Proofs;
  /// If not empty, the files of the results have just these metrics, which
  /// saves time. Functions keep all.
  std::vector<Metric> Metrics;
};

/// Fails if \p Pattern is no regular expression. \p Option is for the message.
Error checkPattern(StringRef Option, StringRef Pattern);

/// Those of \p All that \p S asks for.
std::vector<NamedTest> selectTests(ArrayRef<NamedTest> All, const Selection &S);

/// A Selection, ready to be asked.
class Selector {
public:
  /// \p S must outlive the selector. Fails on a malformed expression.
  static Expected<Selector> create(const Selection &S);

  /// \p File must outlive the selector.
  bool selectsFile(const FileName &File);
  bool selectsConfig(StringRef Name) const;

private:
  explicit Selector(const Selection &S) : S(&S) {}

  bool isOnlyFile(const FileName &File) const;

  const Selection *S;
  std::string FiltersFolder, ExcludesFolder;
  std::vector<llvm::Regex> Filters, Excludes;
  llvm::DenseMap<const FileName *, bool> Answers;
};

} // namespace gbt

#endif // GBT_COVERAGE_SELECTION_H
