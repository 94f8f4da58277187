// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FamilyData.h"
#include "Literals.h"
#include "llvm/Support/Format.h"
#include <cmath>

namespace gbt {

using Goal = FamilySuite::Goal;

static void writeGoal(raw_ostream &OS, const Goal &G) {
  writeString(OS << "\n{line:" << G.Line << ",metric:", G.MetricName);
  writeString(OS << ",text:", G.Text);
  writeString(OS << ",verdict:", G.Verdict);
  writeString(OS << ",reason:", G.Reason);
  writeString(OS << ",covered:", G.CoveredOn);
  writeString(OS << ",infeasible:", G.InfeasibleOn);
  writeString(OS << ",unknown:", G.UnknownOn);
  writeList(OS << ",by:", G.By, [&](const FamilySuite::Witness &W) {
    writeStrings(OS, std::array<StringRef, 2>{W.Test, W.On});
  });
  writeStrings(OS << ",confirmed:", G.Confirmed);
  OS << '}';
}

static void writeFeature(raw_ostream &OS, const FamilySuite::Feature &F) {
  writeString(OS << "{macro:", F.Macro);
  // As strings, since JavaScript would round a large number.
  writeList(OS << ",values:", F.Values, [&](std::optional<int64_t> Value) {
    writeString(OS, Value ? std::to_string(*Value) : "undefined");
  });
  OS << '}';
}

static void writeFinding(raw_ostream &OS, const FamilySuite::Finding &F) {
  writeString(OS << "\n{line:" << F.Line << ",path:", F.Path);
  writeString(OS << ",message:", F.Message);
  writeString(OS << ",on:", F.On);
  writeString(OS << ",reproducer:", F.Reproducer);
  OS << '}';
}

static void writeVerdicts(raw_ostream &OS, ArrayRef<Goal> Goals) {
  auto With = [&](StringRef Verdict) {
    return llvm::make_filter_range(
        Goals, [=](const Goal &G) { return G.Verdict == Verdict; });
  };
  OS << ",covered:" << llvm::range_size(With("covered"))
     << ",infeasible:" << llvm::range_size(With("infeasible"));
  writeList(OS << ",unknown:", With("unknown"), [&](const Goal &G) {
    writeString(OS << "\n{line:" << G.Line << ",path:", G.Path);
    writeString(OS << ",text:", G.Text);
    writeString(OS << ",on:", G.UnknownOn);
    OS << '}';
  });
}

static void writeFamily(raw_ostream &OS, const FamilySuite &S) {
  writeString(OS << "\n{path:", S.Path);
  writeString(OS << ",mode:", S.Mode);
  writeString(OS << ",valid:", S.Valid);
  if (S.Count && std::isfinite(*S.Count))
    OS << ",count:" << llvm::format("%.17g", *S.Count);
  writeList(OS << ",features:", S.Features,
            [&](const FamilySuite::Feature &F) { writeFeature(OS, F); });
  writeList(OS << ",products:", S.Products, [&](const FamilySuite::Product &P) {
    writeStrings(OS, std::array{P.Name, llvm::join(P.Flags, " ")});
  });
  writeList(OS << ",findings:", S.Findings,
            [&](const FamilySuite::Finding &F) { writeFinding(OS, F); });
  writeVerdicts(OS, S.Goals);
  OS << '}';
}

void writeFamilies(raw_ostream &OS, const FamilySuites &Suites) {
  writeList(OS << ",\nfamilies:", Suites.Fitting,
            [&](const FamilySuite &S) { writeFamily(OS, S); });
  writeList(OS << ",\nignoredSuites:", Suites.Ignored, [&](const Caveat &C) {
    writeString(OS << "{heading:\"Suites of families\",path:", C.Path);
    writeString(OS << ",message:", C.Message);
    OS << '}';
  });
}

void writeGoals(raw_ostream &OS, const FamilySuites &Suites, StringRef Path) {
  auto IsHere = [&](const Goal &G) { return G.Path == Path; };
  writeList(OS << ",\ngoals:", Suites.Fitting, [&](const FamilySuite &S) {
    writeList(OS, llvm::make_filter_range(S.Goals, IsHere),
              [&](const Goal &G) { writeGoal(OS, G); });
  });
}

} // namespace gbt
