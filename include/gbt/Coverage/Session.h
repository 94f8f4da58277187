// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Everything that was recorded, from wherever it was found: the models of the
// units, and the counts that each test gave their probes.

#ifndef GBT_COVERAGE_SESSION_H
#define GBT_COVERAGE_SESSION_H

#include "gbt/Coverage/Tests.h"
#include "gbt/Model/Unit.h"
#include <map>

namespace gbt {

struct ProbeCount {
  ProbeIndex Probe = 0;
  uint64_t Count = 0;

  bool operator==(const ProbeCount &) const = default;
};

struct RecordedUnit {
  Unit Model;
  /// By the name of the test, its counts above zero, ordered by probe. What ran
  /// outside any test is under the empty name. A unit that was compiled and
  /// never loaded has no entry; one that was loaded has one, if only empty.
  /// An inner test has one only where it has counts.
  std::map<std::string, std::vector<ProbeCount>, std::less<>> Tests;
  /// For a unit from a session file, the texts that it was compiled from, by
  /// Source::Path. Other units are matched against the files on disk.
  std::map<std::string, std::shared_ptr<const std::string>> Texts;
};

/// Whether \p Test, or else its outer test, ran in a program with \p U.
bool hasLoaded(const RecordedUnit &U, const NamedTest &Test);

/// A file that should hold gbt's data and cannot be read as such.
struct DamagedFile {
  std::string Path;
  std::string Cause;
};

struct Session {
  /// By unitHash.
  std::map<uint64_t, RecordedUnit> Units;
  /// A session file keeps these, so that merging cannot hide them from a gate.
  std::vector<DamagedFile> Damaged;
  /// By name. It may lack a test of which only counts are known, and have one
  /// that ran no instrumented code.
  std::map<std::string, TestInfo, std::less<>> Tests;
};

/// Every test of \p S, ordered by name. One within a generated test is
/// generated too.
std::vector<NamedTest> testsOf(const Session &S);

/// Gathers the data folders, binaries and session files that \p Paths name or
/// contain. A path that does not exist is an error; damage is not.
Expected<Session> loadSession(ArrayRef<std::string> Paths);

/// Writes \p S as one self-contained file, whole or not at all.
Error writeSessionFile(const Session &S, StringRef Path);

} // namespace gbt

#endif // GBT_COVERAGE_SESSION_H
