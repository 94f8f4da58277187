// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Terminal.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"

namespace gbt {

static void writeGaps(raw_ostream &OS, const Results &R, const Verdict &V) {
  std::array<bool, NumMetrics> Fails = {};
  for (const ThresholdVerdict &T : V.Thresholds)
    Fails[unsigned(T.Demanded.Of)] |= T.Lacking > 0;
  for (const FileResult &File : R.Files) {
    for (const FileObligation &O : File.Obligations) {
      if (!Fails[unsigned(O.Of)] || O.status() != Status::Uncovered)
        continue;
      OS << location(gapRange(*O.Function, O)) << ": ";
      writeColored(OS, Color::MAGENTA, "warning: ");
      OS << describeGap(*O.Function, O) << " [" << name(O.Of) << "]\n";
    }
  }
}

static raw_ostream &startCheck(raw_ostream &OS, bool Passes) {
  writeColored(OS, Passes ? Color::GREEN : Color::RED,
               Passes ? "passed: " : "FAILED: ");
  return OS;
}

static void writeThreshold(raw_ostream &OS, const ThresholdVerdict &T) {
  startCheck(OS, !T.Lacking) << name(T.Demanded.Of);
  if (!T.Reached.Total) {
    OS << " has nothing to cover (0/0)\n";
    return;
  }
  OS << ' ' << percent(T.Reached) << " (" << T.Reached.Covered << '/'
     << T.Reached.Total << ") " << (T.Lacking ? "is below " : "reaches ")
     << T.Demanded.percent();
  if (T.Lacking)
    OS << "; cover " << T.Lacking << " more";
  OS << '\n';
}

static void writeConservation(raw_ostream &OS, const ConservationVerdict &C) {
  startCheck(OS, C.Violations.empty()) << "conservation ";
  if (C.Violations.empty())
    OS << "holds in " << counted(C.Checked, "function");
  else
    OS << "is broken in " << counted(C.Violations.size(), "equation")
       << "; threads need mode=atomic, and a program must have ended";
  if (C.Skipped)
    OS << " (" << C.Skipped << " not checked: irregular flow, or mode=hit)";
  OS << '\n';
}

namespace {
struct CaveatWords {
  StringRef Noun, Predicate;
  /// What the user can do if it fails the gate, and if it does not.
  StringRef IfRefused, IfTolerated;
};
} // namespace

static constexpr CaveatWords Words[] = {
    {"data file", "could not be read", "; --allow-damaged accepts that"},
    {"source file", "changed since the build",
     "; rebuild and run the tests again"},
    {"source file", "left out for stale data",
     "; rebuild and run the tests again", "; --fail-on-stale refuses that"},
    {"translation unit", "compiled without probes",
     "; --allow-uninstrumented accepts that"},
    {"construct", "not measured"},
    {"decision", "without recorded vectors"},
    {"source file", "not measured", "; build and test, or exclude",
     "; --fail-on-unmeasured refuses that"},
    {"marker", "without effect", "", "; --fail-on-flagged refuses that"},
    {"justification", "flagged", "", "; --fail-on-flagged refuses that"},
};
static_assert(std::size(Words) == unsigned(Caveat::Kind::Justification) + 1);

void writeVerdict(raw_ostream &OS, const Results &R, const Verdict &V) {
  writeGaps(OS, R, V);
  if (V.Conservation) {
    for (const auto &[At, Broken] : V.Conservation->Violations) {
      OS << location(At) << ": ";
      writeColored(OS, Color::RED, "error: ");
      OS << Broken.Equation << " does not hold: " << Broken.Left << " against "
         << Broken.Right << " [conservation]\n";
    }
  }

  for (const ThresholdVerdict &T : V.Thresholds)
    writeThreshold(OS, T);
  if (V.Conservation)
    writeConservation(OS, *V.Conservation);
  for (auto [Kind, Count] : V.Refused) {
    const CaveatWords &W = Words[unsigned(Kind)];
    startCheck(OS, /*Passes=*/false)
        << counted(Count, W.Noun) << ' ' << W.Predicate << W.IfRefused << '\n';
  }
  for (auto [Kind, Count] : V.Tolerated) {
    const CaveatWords &W = Words[unsigned(Kind)];
    writeColored(OS, Color::YELLOW, "caveat: ");
    OS << counted(Count, W.Noun) << ' ' << W.Predicate << W.IfTolerated << '\n';
  }
}

} // namespace gbt
