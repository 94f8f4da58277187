// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes tests for source files, with no harness from the user.
//
//   Subject -> Goals -> Campaign -> Assembly -> Writers -> Confirmation
//
// A campaign has workers search natively, solve and prove, until each goal is
// decided or nothing more comes of it. The assembly picks the tests that are
// needed and simplifies them. A goal is covered only once the written file has
// been built by a real compiler, and has been seen to meet it.

#ifndef GBT_GENERATE_GENERATE_H
#define GBT_GENERATE_GENERATE_H

#include "gbt/Coverage/Results.h"
#include "gbt/Generate/Subject.h"
#include "gbt/Generate/Suite.h"
#include <atomic>
#include <chrono>

namespace gbt {

struct GenerateOptions {
  SubjectOptions Input;
  std::vector<Metric> Metrics;
  /// A function without goals gets a test too.
  bool CallsEveryFunction = false;
  /// If not null, what this has met is no goal.
  const Results *Measured = nullptr;
  /// Their tests are tried first.
  std::vector<Suite> Earlier;
  /// It only joins the Earlier suites, and looks for nothing more.
  bool OnlyMerges = false;

  /// Absolute.
  std::string Folder;
  /// By default Plain for C, and GoogleTest for C++.
  std::optional<TestFormat> Format;

  std::chrono::milliseconds Time = std::chrono::seconds(60);
  uint64_t Seed = 0;
  unsigned NumWorkers = 1;
  /// For each worker, in bytes.
  uint64_t Memory = uint64_t(2) << 30;
  /// It takes on the part Shard of NumShards of the goals, counting from 0.
  unsigned Shard = 0, NumShards = 1;

  /// The paths of libgbt.so and gbt-instrument, to measure the written tests.
  std::string Plugin, Launcher;
  /// How often the user has asked to stop. Once ends the search, and twice all
  /// else that can be done without.
  const std::atomic<int> *Interrupts = nullptr;
  std::function<void(const Twine &)> Warn;
};

/// Whether the goals that \p Options ask for can go together.
Error checkGoals(const GenerateOptions &Options);

Expected<Suite> generate(const GenerateOptions &Options);

} // namespace gbt

#endif // GBT_GENERATE_GENERATE_H
