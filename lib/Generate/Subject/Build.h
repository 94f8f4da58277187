// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes the subject of one unit, while the syntax tree of its first parse
// lives.

#ifndef GBT_LIB_GENERATE_SUBJECT_BUILD_H
#define GBT_LIB_GENERATE_SUBJECT_BUILD_H

#include "Combine.h"
#include "gbt/Generate/Subject.h"
#include <set>

namespace gbt {

/// What the flags have met in the units so far.
struct Matches {
  /// The names of the functions of the given files.
  std::set<std::string> Defined;
  std::map<std::string, std::string> Uncallable;
  /// The assumptions, routes and references that have found their places.
  llvm::StringSet<> Answered;
};

struct Building {
  const SubjectOptions &Options;
  const HostCommand &Command;
  /// The paths of all given files.
  const llvm::StringSet<> &Given;
  const LinkedLibraries &Libraries;
  const Combination &Parts;
  Matches &Met;
  WarningHandler Warn;
};

/// As in Drafting.h.
std::vector<std::string> findPreparations(const Building &Job, Parse &Parsed);

/// Gives nothing if the file under test has no entry point.
Expected<std::optional<Subject>> buildSubject(const Building &Job,
                                              Parse &Parsed);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_BUILD_H
