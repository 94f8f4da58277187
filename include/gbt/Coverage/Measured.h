// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Relates a unit that was just parsed, and never ran, to its sources and to the
// coverage that other builds of them have measured.

#ifndef GBT_COVERAGE_MEASURED_H
#define GBT_COVERAGE_MEASURED_H

#include "gbt/Coverage/Results.h"

namespace gbt {

struct MeasuredFunction {
  /// Parallel to obligationsOf the function: the status in the results, or
  /// Uncovered if they lack it.
  std::vector<Status> Statuses;
  /// Parallel to Function::Decisions: the vectors seen under the same key.
  std::vector<std::vector<Vector>> Seen;

  /// Whether the obligation is met, waived or infeasible.
  bool isSettled(size_t Obligation) const {
    return Statuses[Obligation] != Status::Uncovered &&
           Statuses[Obligation] != Status::Constant;
  }
};

/// Parallel to U.Functions. \p Paths is parallel to U.Sources, and absolute.
/// What was measured on other text than that of \p U counts as nothing.
std::vector<MeasuredFunction> findMeasured(const Results &R, const Unit &U,
                                           ArrayRef<std::string> Paths);

/// The files of a unit, as they are on disk.
struct UnitFiles {
  struct Entry {
    std::string Path;
    /// Null if it cannot be read, or has changed.
    std::shared_ptr<const SourceFile> File;
    std::vector<uint32_t> Live;
  };
  /// Parallel to Unit::Sources.
  std::vector<Entry> Sources;

  /// Its file is null where that of the entry is.
  Range resolve(const Place &P) const;
};

UnitFiles readUnitFiles(const Unit &U, ArrayRef<std::string> Paths,
                        const Lexer &Lex);

struct ItemSource {
  /// Absolute.
  std::string Path;
  /// Zero if the file is not at hand.
  Position At;
  /// On one line: as written, or as expanded if a macro's body hides it. That
  /// of the Program is the function's name.
  std::string Text;
};

/// The text stops soon after \p Limit bytes.
ItemSource sourceOf(const UnitFiles &Files, const Function &F, ItemIndex Index,
                    size_t Limit = 120);

} // namespace gbt

#endif // GBT_COVERAGE_MEASURED_H
