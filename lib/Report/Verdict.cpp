// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Terminal.h"
#include "Variants.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

static raw_ostream &startWarning(raw_ostream &OS, StringRef Location) {
  writeColored(OS << Location << ": ", Color::MAGENTA, "warning: ");
  return OS;
}

/// \p Lead names the configuration, if \p R are the results of one.
static void writeGaps(raw_ostream &OS, const Results &R,
                      ArrayRef<ThresholdVerdict> Thresholds, StringRef Lead,
                      bool ListsAllVariants = false) {
  std::set<std::pair<const FileResult *, Metric>> Failing;
  for (const ThresholdVerdict &T : Thresholds)
    for (const Shortfall &S : T.Shortfalls)
      for (const FileResult *File :
           S.File ? ArrayRef(S.File) : ArrayRef(T.Files))
        Failing.emplace(File, T.Demanded.Of);
  VariantWording Wording(R);
  for (const FileResult &File : R.Files) {
    for (const FileObligation &O : File.Obligations)
      if (O.status() == Status::Uncovered && Failing.contains({&File, O.Of}))
        startWarning(OS, location(gapRange(*O.Function, O)))
            << Lead << describeGap(*O.Function, O) << " [" << name(O.Of)
            << "]\n";
    if (ListsAllVariants || Failing.contains({&File, Metric::Variant}))
      for (const VariantResult &V : File.Variants)
        if (V.status() == Status::Uncovered)
          startWarning(OS, location(V.At))
              << Lead << Wording.describeGap(V) << " [variant]\n";
  }
}

static std::string leadOf(const ConfigVerdict &C) {
  return "in " + configLabel(C.Name) + ": ";
}

/// One message for all the metrics that a gap costs.
static void writeRegressions(raw_ostream &OS, const BaselineVerdict &B) {
  using Message = std::pair<std::string, std::string>;
  llvm::MapVector<Message, llvm::SmallSetVector<StringRef, 4>,
                  std::map<Message, unsigned>>
      Messages;
  for (const auto &[Gap, WasCovered] : B.Regressions)
    Messages[{location(gapRange(*Gap.Function, Gap)),
              (WasCovered ? "lost: " : "new gap: ") +
                  describeGap(*Gap.Function, Gap)}]
        .insert(name(Gap.Of));
  for (const auto &[Text, Metrics] : Messages)
    startWarning(OS, Text.first)
        << Text.second << " [" << llvm::join(Metrics, ", ") << "]\n";
  for (const Caveat &C : B.Vanished)
    startWarning(OS, location(C)) << "lost: " << printable(C.Message) << '\n';
}

static raw_ostream &startCheck(raw_ostream &OS, bool Passes) {
  writeColored(OS, Passes ? Color::GREEN : Color::RED,
               Passes ? "passed: " : "FAILED: ");
  return OS;
}

/// As in "75.0% (3/4, of which 1 justified)".
static std::string figure(const Tally &T) {
  std::string Text = T.Total ? percent({T.met(), T.Total}) + " " : "";
  Text += "(" + llvm::utostr(T.met()) + "/" + llvm::utostr(T.Total);
  if (T.Justified)
    Text += ", of which " + llvm::utostr(T.Justified) + " justified";
  if (T.Infeasible)
    Text += (T.Justified ? " and " : ", of which ") +
            llvm::utostr(T.Infeasible) + " infeasible";
  return Text + ")";
}

static void writeThreshold(raw_ostream &OS, const ThresholdVerdict &V,
                           StringRef Lead = "") {
  const Threshold &T = V.Demanded;
  auto Start = [&](StringRef Path) -> raw_ostream & {
    startCheck(OS, V.passes());
    return OS << Lead << printable(Path) << (Path.empty() ? "" : ": ")
              << name(T.Of);
  };
  for (const Shortfall &S : V.Shortfalls)
    Start(S.File ? S.File->File->name().Path : T.In.Path)
        << ' ' << figure(S.Reached) << " is below " << T.percent() << "; cover "
        << S.Lacking << " more\n";
  if (!V.Shortfalls.empty())
    return;
  Start(T.In.Path);
  if (V.IsInVain)
    OS << " cannot be judged: no measured file has this path, which starts at "
       << (T.In.Folder.empty() ? "the root" : "the folder of the settings");
  else if (!V.Reached.Total)
    OS << " has nothing to cover (0/0)";
  else if (T.In.IsPerFile)
    OS << " reaches " << T.percent() << " in each file (" << V.Files.size()
       << " checked)";
  else
    OS << ' ' << figure(V.Reached) << " reaches " << T.percent();
  OS << '\n';
}

static void writeBaseline(raw_ostream &OS, const BaselineVerdict &B) {
  if (B.passes())
    startCheck(OS, /*Passes=*/true) << "nothing is lost against the baseline\n";
  for (const MetricChange &M : B.Metrics) {
    if (M.passes())
      continue;
    startCheck(OS, /*Passes=*/false)
        << name(M.Of) << ' ' << figure(M.After) << " was " << figure(M.Before)
        << " in the baseline; "
        << (M.Lost ? llvm::utostr(M.Lost) + " lost\n" : "there are new gaps\n");
  }
  if (!B.Vanished.empty())
    startCheck(OS, /*Passes=*/false)
        << "code that the baseline covers is no longer measured, in "
        << counted(B.Vanished.size(), "place") << '\n';
}

static void writeConservation(raw_ostream &OS, const ConservationVerdict &C) {
  startCheck(OS, C.Violations.empty()) << "conservation ";
  if (C.Violations.empty())
    OS << "holds in " << counted(C.Checked, "function");
  else
    OS << "is broken in " << counted(C.Violations.size(), "equation")
       << "; threads need mode=atomic, a program must have ended, and no "
          "destructor or cleanup function may throw or end it";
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
    {"source file", "changed since the build, or not found",
     "; rebuild and run the tests again"},
    {"source file", "left out as stale or unreadable",
     "; rebuild and run the tests again, or give --allow-stale",
     "; --fail-on-stale refuses that"},
    {"translation unit", "compiled without probes",
     "; --allow-uninstrumented accepts that"},
    {"construct", "not measured", "; exclude, or give --allow-omitted",
     "; --fail-on-omitted refuses that"},
    {"decision", "without recorded vectors"},
    {"source file", "not measured",
     "; build and test, exclude, or give --allow-unmeasured",
     "; --fail-on-unmeasured refuses that"},
    {"source file", "with an #if that changed since the build",
     "; rebuild and run the tests again, or give --allow-stale",
     "; --fail-on-stale refuses that"},
    {"marker", "without effect", "", "; --fail-on-flagged refuses that"},
    {"justification", "flagged", "", "; --fail-on-flagged refuses that"},
    {"set", "of proofs discarded", "; run 'gbt generate' again",
     "; --fail-on-discarded refuses that"},
    {"place", "where a test broke the assumptions of a proof", "",
     "; --fail-on-discarded refuses that"},
    {"place", "where a test contradicts a proof",
     "; --allow-contradicted accepts that"},
};
static_assert(std::size(Words) == unsigned(Caveat::Kind::Contradiction) + 1);

void writeVerdict(raw_ostream &OS, const Results &R, const GateVerdict &V) {
  if (V.Baseline)
    writeRegressions(OS, *V.Baseline);
  writeGaps(OS, R, V.Thresholds, "",
            V.Baseline && llvm::any_of(V.Baseline->Metrics, [](auto &M) {
              return M.Of == Metric::Variant && !M.passes();
            }));
  for (const ConfigVerdict &C : V.Configs)
    if (C.Alone)
      writeGaps(OS, *C.Alone, C.Thresholds, leadOf(C));
  if (V.Refused.contains(Caveat::Kind::Unmeasured))
    for (const Caveat &C : R.Caveats)
      if (C.Is == Caveat::Kind::Unmeasured)
        startWarning(OS, location(C)) << printable(C.Message) << '\n';
  if (V.Conservation) {
    for (const auto &[At, Broken] : V.Conservation->Violations) {
      OS << location(At) << ": ";
      writeColored(OS, Color::RED, "error: ");
      OS << Broken.Equation << " does not hold: " << Broken.Left << " against "
         << Broken.Right << " [conservation]\n";
    }
  }

  if (V.Baseline)
    writeBaseline(OS, *V.Baseline);
  if (R.Since)
    OS << "changes since " << describeBase(*R.Since) << ": measured code in "
       << counted(R.Files.size(), "file") << '\n';
  for (const ThresholdVerdict &T : V.Thresholds)
    writeThreshold(OS, T);
  for (const ConfigVerdict &C : V.Configs) {
    if (!C.Alone)
      startCheck(OS, /*Passes=*/false)
          << leadOf(C) << printable(C.Failure) << '\n';
    for (const ThresholdVerdict &T : C.Thresholds)
      writeThreshold(OS, T, leadOf(C));
  }
  if (V.Conservation)
    writeConservation(OS, *V.Conservation);
  if (V.passes() && V.Thresholds.empty() && V.Configs.empty() &&
      !V.Conservation && !V.Baseline)
    startCheck(OS, /*Passes=*/true)
        << "nothing was found to fail on; no threshold is set\n";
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
