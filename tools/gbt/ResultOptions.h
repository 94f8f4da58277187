// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options of every command that reads results.

#ifndef GBT_TOOLS_GBT_RESULTOPTIONS_H
#define GBT_TOOLS_GBT_RESULTOPTIONS_H

#include "Command.h"
#include "gbt/Coverage/Settings.h"

namespace gbt {

class SettingsFlags {
public:
  /// Unless the flags say otherwise, those that are found from \p Folder.
  Expected<Settings> read(StringRef Folder) const;

private:
  cl::opt<std::string> SettingsFile{
      "settings", cl::value_desc("FILE"),
      cl::desc("Take defaults from FILE, not from the .gbt.yaml in or above "
               "the current folder, or a --root")};
  cl::opt<bool> NoSettings{"no-settings", cl::desc("Read no .gbt.yaml")};
};

/// Where the settings and the sources are.
class SourceFlags {
public:
  /// The project's settings, with these flags in place of their keys.
  Expected<Settings> settings() const;

private:
  SettingsFlags File;
  cl::opt<std::string> Root{
      "root", cl::init("."), cl::value_desc("DIR"),
      cl::desc("The folder of the sources, to which their paths are made "
               "relative (default: that of .gbt.yaml, or the current one)")};
  cl::alias ShortRoot{"r", cl::aliasopt(Root), cl::desc("--root")};
  cl::list<std::string> PathMaps{
      "path-map", cl::value_desc("OLD=NEW"),
      cl::desc("Look under NEW for the sources that were compiled under OLD")};
};

/// Results, and the session that they refer to.
struct LoadedResults {
  std::unique_ptr<Session> Recorded;
  Results Coverage;
};

class ResultFlags {
public:
  /// The project's settings, with these flags in place of their keys.
  Expected<Settings> settings() const;

private:
  SourceFlags Sources;
  cl::list<std::string> Filters{
      "filter", cl::value_desc("REGEX"),
      cl::desc("Keep only the sources whose path starts with a match")};
  cl::alias ShortFilter{"f", cl::aliasopt(Filters), cl::desc("--filter")};
  cl::list<std::string> Excludes{
      "exclude", cl::value_desc("REGEX"),
      cl::desc("Leave out the sources whose path starts with a match")};
  cl::alias ShortExclude{"e", cl::aliasopt(Excludes), cl::desc("--exclude")};
  cl::list<std::string> Tests{
      "test", cl::value_desc("GLOB"),
      cl::desc("Count only the tests with a matching name")};
  cl::list<std::string> ExcludedTests{
      "exclude-test", cl::value_desc("GLOB"),
      cl::desc("Leave out the tests with a matching name")};
  cl::opt<bool> ExcludesFailed{
      "exclude-failed",
      cl::desc("Leave out the tests that failed or never finished")};
  cl::opt<bool> ExcludesGenerated{
      "exclude-generated",
      cl::desc("Leave out the tests that 'gbt generate' wrote")};
  cl::list<std::string> Configs{
      "config", cl::value_desc("NAME"),
      cl::desc("Use only the builds of this configuration")};
  cl::list<std::string> Macros{
      "exclude-macro", cl::value_desc("GLOB"),
      cl::desc("Leave out the code in the expansions of matching macros")};
  cl::list<std::string> Functions{
      "exclude-function", cl::value_desc("GLOB"),
      cl::desc("Leave out the functions with a matching qualified name")};
  cl::list<std::string> Proofs{
      "proofs", cl::value_desc("PATH"),
      cl::desc("Count as infeasible what this suite.json of 'gbt generate', "
               "or that of this folder, proves to be")};
  cl::opt<bool> NoProofs{"no-proofs",
                         cl::desc("Ignore the proofs that .gbt.yaml names")};
  cl::opt<bool> NoMarkers{"no-markers",
                          cl::desc("Ignore LCOV_EXCL_LINE and its like")};
  cl::opt<bool> NoWaivers{
      "no-waivers",
      cl::desc("Ignore all markers, justifications, and excluded macros and "
               "functions")};
};

/// \p Given, or else the paths of the settings, or else the current folder
/// and $GBT_DIR.
std::vector<std::string> dataPaths(ArrayRef<std::string> Given,
                                   const Settings &S);

/// Reads the data in the dataPaths, and tells the user of damaged files and
/// changed sources.
Expected<LoadedResults> loadResults(ArrayRef<std::string> Paths,
                                    const Settings &S);

/// The same for just the source \p File. It fails unless there are figures.
Expected<LoadedResults> loadResultsOf(StringRef File,
                                      ArrayRef<std::string> Paths, Settings S);

/// Narrows results to the changes since a revision.
class DiffFlag {
public:
  bool isGiven() const { return Revision.getNumOccurrences() > 0; }
  /// The changes are the user's, not those of a session's own checkout.
  void keepRoot(Selection &Chosen) const { Chosen.MayChooseRoot &= !isGiven(); }
  /// Does nothing unless it is given.
  Error narrow(Results &R) const;

private:
  cl::opt<std::string> Revision{
      "diff", cl::value_desc("REF"),
      cl::desc("Count only the code that has changed, committed or not, since "
               "the merge base of HEAD and this git revision")};
};

Expected<std::vector<Metric>> parseMetrics(ArrayRef<std::string> Names);

/// Prints the caveats that loadResults leaves to the report.
void printRemainingCaveats(const Results &R);

} // namespace gbt

#endif // GBT_TOOLS_GBT_RESULTOPTIONS_H
