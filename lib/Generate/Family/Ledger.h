// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that is known of a family's goals, tests and faults. It outlives the
// variants, so goals go by their place in the text, and tests by their inputs.

#ifndef GBT_LIB_GENERATE_FAMILY_LEDGER_H
#define GBT_LIB_GENERATE_FAMILY_LEDGER_H

#include "Generalize.h"

namespace gbt::family {

/// What remains of a variant's subject, so that its tests can be written.
struct Dialect {
  Harness Includes;
  Interface Api;
  /// Without the flags of its product.
  CompileCommand Compile;
  std::vector<std::string> Libraries;
  bool IsOrderDependent = false;
  /// As in Standing.
  std::vector<ProductSet> Globals, Stubs, Definitions;

  const std::string &source() const { return Includes.Sources.front().Path; }
};

struct Case : Behaviour {
  const Dialect *In = nullptr;
  /// Its calls, as they would be stored, with the closing ones.
  llvm::json::Value Calls = nullptr;
};

struct FamilyTest {
  /// It has no calls and no outcome.
  WrittenTest Head;
  /// Its file and its condition are left open.
  SuiteTest Record;
  /// The line of its entry point, and how much there is to read.
  uint32_t Line = 0, Cost = 0;
  /// They are disjoint, and make up On. A test that is dropped has none.
  std::vector<Case> Cases;
  ProductSet On;
  /// The products for which it has been generalised, with whatever result.
  ProductSet Tried;

  /// Takes \p More for the products that it lacks. Returns those for which the
  /// test now makes the calls of \p More.
  ProductSet add(Case More);
};

struct FamilyFinding {
  FaultKind Kind = FaultKind::Undefined;
  CodePlace At;
  std::string Function;
  /// The reproducer, whose inputs may differ between its cases.
  FamilyTest Reproducer;
};

/// The tests that pass one marker of one variant, and in which products.
struct Sighting {
  std::vector<std::pair<FamilyTest *, ProductSet>> By;
  ProductSet On;
};

struct GoalRecord {
  /// Its verdict is left open.
  GoalVerdict Described;
  ChunkIndex Chunk = None;
  bool IsExtra = false;
  /// The products that have its text, and those that are known to have it as a
  /// goal.
  ProductSet Written, Present;
  ProductSet Covered, Refuted;
  /// A real build has spoken against what was derived, which then stays void.
  bool IsDoubted = false;
  /// The products in which a search has reached it, but only on the way to an
  /// error.
  ProductSet Failing;
  std::string Reason, Premises;
  std::vector<std::string> Confirmed;

  /// Two markers that meet it together, or one twice.
  struct Way {
    const Sighting *First = nullptr, *Second = nullptr;
    ProductSet Within;
  };
  std::vector<Way> Ways;

  /// What the ways come to.
  ProductSet met() const;
};

class Ledger {
public:
  std::deque<Dialect> Dialects;
  std::deque<GoalRecord> Goals;
  std::deque<FamilyTest> Tests;
  std::deque<Sighting> Sightings;
  std::map<std::tuple<std::string, uint32_t, FaultKind>, FamilyFinding>
      Findings;
  llvm::StringSet<> Names;

  /// \p Rank tells apart the goals of a variant that are described alike.
  GoalRecord &goal(const GoalVerdict &Described, unsigned Rank);
  /// Null at first. \p Key says what the test calls.
  FamilyTest *&test(StringRef Key) { return TestsByKey[Key]; }

  /// Takes out a test that has not held up.
  void reject(FamilyTest &T, StringRef Cause);
  /// Drops the tests without which each goal is covered on the same products;
  /// with \p OnlyOnce, on some.
  void dropRedundant(bool OnlyOnce);

private:
  /// Works out Sighting::On anew.
  static void tally(Sighting &S);

  std::map<std::tuple<std::string, uint32_t, uint32_t, uint64_t, std::string,
                      unsigned>,
           GoalRecord *>
      GoalsByKey;
  llvm::StringMap<FamilyTest *> TestsByKey;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_LEDGER_H
