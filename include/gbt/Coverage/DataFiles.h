// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The files that lib/Runtime/hosted.c writes into a data folder. A *module* is
// an executable or a shared library. It has one models file, which says where
// each of its units keeps its counters, and a counts file for each test and for
// each process that ran beside another. When an inner test begins or ends,
// <gbt/runtime-linux.h> moves the counts from there to the folder's test log.

#ifndef GBT_COVERAGE_DATAFILES_H
#define GBT_COVERAGE_DATAFILES_H

#include "gbt/Coverage/Session.h"
#include "gbt/Support/Bytes.h"

namespace gbt {

inline constexpr Format ModelsFileFormat = {"gbt-mods", 1, "models file"};
inline constexpr Format CountsFileFormat = {"gbt-runs", 2, "counts file"};
inline constexpr Format TestLogFormat = {"gbt-test", 1, "test log"};

inline constexpr StringRef ModelsExtension = ".gbtmodels";
inline constexpr StringRef CountsExtension = ".gbtcounts";
inline constexpr StringRef TestLogExtension = ".gbttests";
/// What `gbt import` stores: a session file without source texts.
inline constexpr StringRef ImportExtension = ".gbtimport";
inline constexpr StringRef DefaultDataFolder = "gbt-data";
/// Whoever adds files to a data folder or removes them holds this file's lock.
inline constexpr StringRef LockName = ".gbt-lock";
inline constexpr StringRef DraftName = ".gbt-draft";

/// Where a program that starts here and now would record.
std::string dataFolder();

/// The path of the models file that the runtime puts beside a counts file.
std::string modelsFileOf(StringRef CountsPath);

struct UnitLayout {
  uint64_t Hash = 0;
  /// Of its counters, in bytes.
  uint64_t Offset = 0;
};

/// By a module's identity, its units in the order of their counters.
using ModuleLayouts = std::map<uint64_t, std::vector<UnitLayout>>;

/// The identity that the table of the models file \p Bytes gives its module.
Expected<uint64_t> identifyModule(StringRef Bytes);

/// Adds the units of a models file to \p S, and its module to \p Modules.
Error readModelsFile(Session &S, ModuleLayouts &Modules, StringRef Bytes);

/// Adds all the counts of a counts file to \p S, or none.
Error readCountsFile(Session &S, const ModuleLayouts &Modules, StringRef Bytes);

/// Adds the records of a test log to \p S. One that is damaged does not keep
/// the others out.
Error readTestLog(Session &S, const ModuleLayouts &Modules, StringRef Bytes);

/// The part of the counts file \p Bytes that programs have mapped.
Expected<StringRef> countsOf(StringRef Bytes);

} // namespace gbt

#endif // GBT_COVERAGE_DATAFILES_H
