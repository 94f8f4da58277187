// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options of `gbt generate` for call sequences.

#ifndef GBT_TOOLS_GBT_SEQUENCEFLAGS_H
#define GBT_TOOLS_GBT_SEQUENCEFLAGS_H

#include "Command.h"
#include "gbt/Generate/Subject.h"

namespace gbt {

struct SequenceFlags {
  cl::opt<std::string> Init{
      "init", cl::value_desc("NAME"),
      cl::desc("Sequences: the function that starts the system")};
  cl::list<std::string> Steps{
      "step", cl::value_desc("NAME..."), cl::CommaSeparated,
      cl::desc("Sequences: the functions that step it, by name or glob")};
  cl::list<std::string> Classes{
      "class", cl::value_desc("NAME..."), cl::CommaSeparated,
      cl::desc("Sequences: construct these classes, and call their public "
               "members")};
  cl::list<std::string> Inputs{
      "input", cl::value_desc("VARIABLE,..."), cl::CommaSeparated,
      cl::desc("Sequences: set these globals ahead of each step")};
  cl::list<std::string> Waypoints{
      "reach", cl::value_desc("'EXPR; ...'"),
      cl::desc("Sequences: reach a state, or several in this order")};
  cl::list<std::string> Scenarios{
      "scenario", cl::value_desc("'EXPR; ...'"),
      cl::desc("Sequences: take these steps, with others only at '...'")};
  cl::list<std::string> Invariants{
      "invariant", cl::value_desc("EXPR"),
      cl::desc("Sequences: break this, or prove that it always holds")};
  cl::list<std::string> Modes{
      "mode", cl::value_desc("'VARIABLE [in VALUES]'"),
      cl::desc("Sequences: cover each value of this, and each transition")};
  cl::opt<bool> CoversDefUse{
      "def-use",
      cl::desc("Sequences: cover each pair of a write and a read of a member")};
  cl::list<std::string> Restrictions{
      "restrict", cl::value_desc("EXPR"),
      cl::desc("Sequences: search only where this holds after each step")};
  cl::list<std::string> Postamble{
      "postamble", cl::value_desc("NAME,..."), cl::CommaSeparated,
      cl::desc("Sequences: end each test with calls of these")};
  cl::opt<unsigned> AllRuns{
      "all-runs", cl::value_desc("STEPS"),
      cl::desc("Sequences: add a test for each path of so many steps")};
  cl::opt<unsigned> RandomRuns{"random-runs", cl::value_desc("N"),
                               cl::desc("Sequences: add N random tests")};
  cl::list<std::string> Profile{
      "profile", cl::value_desc("'WEIGHT: EXPR'"),
      cl::desc("Sequences: a kind of step for --random-runs, and its weight")};
  cl::opt<bool> Boundaries{
      "boundaries",
      cl::desc(
          "Sequences: add tests with each input at the limits of its path")};
  cl::opt<unsigned> Depth{
      "depth", cl::value_desc("STEPS"),
      cl::desc("Sequences: the most steps of a test (default: 10000)")};
  cl::list<std::string> Strategies{
      "search", cl::value_desc("STRATEGY,..."), cl::CommaSeparated,
      cl::desc("Sequences: search only by best, depth, breadth or random")};
  cl::opt<unsigned> Store{
      "store", cl::value_desc("MB"), cl::init(512),
      cl::desc("Sequences: the most for a worker's states (default: 512)")};

  /// \p Input has the other options.
  /// With \p HasDriver, there are sequences even without steps of the user's.
  Error read(SubjectOptions &Input, bool HasDriver);
};

} // namespace gbt

#endif // GBT_TOOLS_GBT_SEQUENCEFLAGS_H
