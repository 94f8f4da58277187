// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One run says where a test goes. Whether it can be written down takes a closer
// look: it has to release what it made, do the same whatever fresh memory holds
// and wherever that lies, and agree with the reference version.

#ifndef GBT_LIB_GENERATE_SEARCH_EXAMINE_H
#define GBT_LIB_GENERATE_SEARCH_EXAMINE_H

#include "../Native/Machine.h"
#include "Catalog.h"

namespace gbt {

struct Examined {
  /// With its closing steps.
  Test Calls;
  RunStatus Status = RunStatus::Passed;
  Fault Stop;
  /// It has faulted, and not merely because an input was smaller than the code
  /// was told, or of a shape that the code could not expect.
  bool IsFinding = false;
  /// For a difference, that of the reference version.
  Outcome Observed;
  /// In order.
  std::vector<uint32_t> Markers;
  /// If not empty, the user has asked for this test whatever it covers; and
  /// these are words for its name.
  std::string Purpose;
};

class Examiner {
public:
  Examiner(Machine &Native, const Catalog &Menu)
      : Native(Native), Menu(Menu), Api(Menu.Api) {}

  const Catalog &catalog() const { return Menu; }

  /// As Machine::run, and counts its work.
  const Run &run(const Test &T, const RunOptions &Options = {}) {
    const Run &Seen = Native.run(T, Options);
    Work += Seen.Work * (Options.Observed ? 2 : 1);
    return Seen;
  }

  /// \p T must have no closing steps. The machine's last run is then one of the
  /// examined test, which \p Last receives.
  Examined examine(Test T, const Run **Last = nullptr);

  /// Adds calls that show what the last step did to an object.
  void addObservers(Examined &Passing);

  /// Whether the reference version of the last step seems to do otherwise.
  bool mayDiffer(const Test &T);

  /// For Examined::IsFinding.
  bool isFinding(Test &T, const Run &Faulted) const;

  /// As in Run.
  uint64_t Work = 0;

private:
  void addReleases(Test &T);
  bool addPostamble(Examined &Passing);
  std::optional<size_t> firstDifference(const Test &T, const Outcome &Mine,
                                        const Outcome &Theirs) const;
  Examined runVaried(Test T, const Run **Last);
  std::optional<Test> withReference(const Test &T) const;

  Machine &Native;
  const Catalog &Menu;
  const Interface &Api;
};

Test withoutClosingSteps(Test T);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_EXAMINE_H
