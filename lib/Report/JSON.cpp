// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the report that docs/json.md describes.

#include "llvm/Support/JSON.h"
#include "TestWording.h"
#include "Variants.h"
#include "Waivers.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

namespace json = llvm::json;

constexpr int SchemaVersion = 1;

static StringRef useName(Use U) {
  static constexpr StringRef Names[] = {"none", "compile-time", "run-time"};
  return Names[unsigned(U)];
}

namespace {

class Writer {
public:
  Writer(raw_ostream &OS, const Results &R, const ReportOptions &Options)
      : J(OS), Metrics(Options.defaultAndChosen()),
        IsDetailed(Options.IsDetailed), AllTests(R.Tests) {
    if (Options.IsByTest)
      ByTest.emplace(R);
  }

  void writeReport(const Results &R);

private:
  /// Writes the array \p Key, with an object for each of \p Elements.
  template <typename Range, typename Fields>
  void objects(StringRef Key, const Range &Elements, Fields WriteFields) {
    J.attributeArray(Key, [&] {
      for (const auto &Element : Elements)
        J.object([&] { WriteFields(Element); });
    });
  }

  template <typename Range> void names(StringRef Key, const Range &Names) {
    J.attributeArray(Key, [&] {
      for (StringRef Name : Names)
        J.value(jsonText(Name));
    });
  }

  void writePosition(Position At);
  void writeFigures(const Totals &Figures);
  void writeWaiver(const ListedWaiver &W);
  void writeFunction(const FileFunction &F);
  void writeItem(const FunctionResult &F, const ItemResult &I);
  void writeObligation(const FunctionResult &F, const ObligationResult &O);
  void writeVariant(const VariantResult &V, VariantWording &Wording);
  void writeDecision(const DecisionResult &D);
  void writeVector(const DecisionTree &Tree, const Vector &V);

  json::OStream J;
  std::vector<Metric> Metrics;
  bool IsDetailed;
  ArrayRef<NamedTest> AllTests;
  /// Both are set only if tests are to be listed.
  std::optional<TestCoverage> ByTest;
  std::optional<FunctionTests> Tests;
  llvm::DenseMap<const Waiver *, size_t> WaiverIndices;
};

} // namespace

void Writer::writePosition(Position At) {
  J.attribute("line", At.Line);
  J.attribute("column", At.Column);
}

void Writer::writeFigures(const Totals &Figures) {
  J.attributeObject("totals", [&] {
    for (Metric M : Metrics) {
      J.attributeObject(name(M), [&] {
        J.attribute("covered", Figures[M].Covered);
        J.attribute("total", Figures[M].Total);
      });
    }
  });
  for (const Aside &A : llvm::reverse(Asides)) {
    J.attributeObject(A.Name, [&] {
      for (Metric M : Metrics)
        if (uint64_t Count = Figures[M].*A.Count)
          J.attribute(name(M), Count);
    });
  }
}

void Writer::writeWaiver(const ListedWaiver &W) {
  J.attribute("kind", name(W.Is));
  J.attribute("status", name(W.Flagged));
  J.attribute("reason", jsonText(W.Reason));
  if (!W.Path.empty()) {
    J.attribute("path", jsonText(W.Path));
    writePosition(W.At);
  }
  if (W.Code.File) {
    J.attributeObject("code", [&] {
      J.attribute("path", jsonText(W.Code.File->name().Path));
      writePosition(W.Code.begin());
    });
    J.attribute("never", name(W.Never));
  }
  J.attributeObject("obligations", [&] {
    for (auto [Of, Count] : W.Reach)
      J.attribute(name(Of), Count);
  });
}

void Writer::writeItem(const FunctionResult &F, const ItemResult &I) {
  const Item &Model = *I.Model;
  J.attribute("kind", name(Model.Kind));
  J.attribute("role", name(Model.Is));
  if (I.Parent != NoItem)
    J.attribute("parent", I.Parent);
  if (I.At.File) {
    writePosition(I.At.begin());
    J.attribute("end-line", I.At.end().Line);
    J.attribute("end-column", I.At.end().Column);
    if (I.At.File != F.At.File)
      J.attribute("path", jsonText(I.At.File->name().Path));
  }
  if (Model.IsImplicit)
    J.attribute("implicit", true);
  if (isBoolean(Model.Kind))
    J.attribute("negated", Model.IsNegated);
  if (Model.Kind == ItemKind::Term && !Model.IsImplicit)
    J.attribute("text", jsonText(expressionText(I, 1000)));
  if (Tests)
    J.attribute("tests",
                jsonNames(AllTests, Tests->thatStarted(&I - F.Items.data())));
  J.attributeObject("counters", [&] {
    for (Counter C : countersOf(Model))
      J.attribute(name(C), I.Counts[C]);
  });
}

void Writer::writeObligation(const FunctionResult &F,
                             const ObligationResult &O) {
  J.attribute("metric", name(O.Of));
  J.attribute("item", O.Item);
  J.attribute("wants", name(O.Wants));
  J.attribute("count", O.Count);
  J.attribute("status", name(O.status()));
  if (O.Waived)
    J.attribute("waiver", WaiverIndices[O.Waived]);
  if (O.Proved) {
    J.attributeObject("proof", [&] {
      J.attribute("path", jsonText(O.Proved->Path));
      names("assumptions", O.Proved->Assumptions);
    });
  }
  if (Tests && O.Of != Metric::MCDC)
    J.attribute("tests", jsonNames(AllTests, Tests->thatMet(O)));
  const Attribution By = F.attributionOf(O);
  names("compiled-in", By.CompiledIn);
  names("covered-in", By.CoveredIn);
}

void Writer::writeVariant(const VariantResult &V, VariantWording &Wording) {
  J.attribute("kind", V.IsBranch ? "branch" : "arm");
  writePosition(V.At.begin());
  J.attribute("end-line", V.At.end().Line);
  J.attribute("status", name(V.status()));
  if (V.Waived)
    J.attribute("waiver", WaiverIndices[V.Waived]);
  names("compiled-in", V.CompiledIn);
  if (StringRef Written = Wording.written(V); !Written.empty())
    J.attribute("written", jsonText(Written));
  if (StringRef Presence = Wording.presence(V); !Presence.empty())
    J.attribute("presence", jsonText(Presence));
}

void Writer::writeVector(const DecisionTree &Tree, const Vector &V) {
  J.attribute("values", json::Array(V));
  J.attribute("result", Tree.result(V));
}

void Writer::writeDecision(const DecisionResult &D) {
  const DecisionTree Tree = D.tree();
  J.attribute("item", D.Root);
  J.attribute("terms", json::Array(D.Terms));
  J.attribute("recorded", hasVectors(D.Recorded));
  const std::vector<TestList> OfVectors =
      Tests ? Tests->ofVectors(D) : std::vector<TestList>();
  objects("vectors", llvm::seq(D.Vectors.size()), [&](size_t Index) {
    writeVector(Tree, D.Vectors[Index]);
    if (Tests)
      J.attribute("tests", jsonNames(AllTests, OfVectors[Index]));
    J.attributeArray("effective", [&] {
      for (bool IsEffective : Tree.effectiveTerms(D.Vectors[Index]))
        J.value(IsEffective);
    });
    J.attribute("count", D.Counts[Index]);
  });
  J.attributeArray("pairs", [&] {
    for (const auto &Pair : D.Pairs)
      J.value(Pair ? json::Value(json::Array{Pair->first, Pair->second})
                   : nullptr);
  });
  objects("missing", D.missingVectors(),
          [&](const Vector &V) { writeVector(Tree, V); });
}

void Writer::writeFunction(const FileFunction &Listed) {
  const FunctionResult &F = *Listed.Result;
  J.attribute("name", jsonText(F.Name));
  writePosition(F.At.begin());
  writeFigures(Listed.Figures);
  J.attribute("use", useName(F.Used));
  names("configs", F.Configs);
  if (!IsDetailed)
    return;
  if (ByTest)
    Tests = ByTest->of(F);
  objects("items", F.Items, [&](const ItemResult &I) { writeItem(F, I); });
  objects("obligations",
          llvm::make_filter_range(F.Obligations,
                                  [&](const ObligationResult &O) {
                                    return llvm::is_contained(Metrics, O.Of);
                                  }),
          [&](const ObligationResult &O) { writeObligation(F, O); });
  objects("decisions", F.Decisions,
          [&](const DecisionResult &D) { writeDecision(D); });
}

void Writer::writeReport(const Results &R) {
  for (auto [Index, W] : llvm::enumerate(R.Waivers))
    WaiverIndices[W.get()] = Index;
  J.objectBegin();
  J.attribute("version", SchemaVersion);
  writeFigures(R.Figures);
  VariantWording Wording(R);
  objects("files", R.Files, [&](const FileResult &File) {
    J.attribute("path", jsonText(File.File->name().Path));
    writeFigures(File.Figures);
    objects("functions", File.Functions,
            [&](const FileFunction &F) { writeFunction(F); });
    objects("variants", File.Variants,
            [&](const VariantResult &V) { writeVariant(V, Wording); });
  });
  objects("other-files", R.BareFiles, [&](const BareFile &File) {
    J.attribute("path", jsonText(File.Name->Path));
    J.attribute("state",
                File.Is == BareFile::Kind::NoCode ? "no-code" : "unmeasured");
  });
  if (R.Since)
    J.attributeObject("diff", [&] {
      J.attribute("revision", jsonText(R.Since->Name));
      J.attribute("commit", R.Since->Commit);
    });
  objects("caveats", R.Caveats, [&](const Caveat &C) {
    J.attribute("kind", name(C.Is));
    J.attribute("path", jsonText(C.Path));
    if (C.At.Line)
      writePosition(C.At);
    J.attribute("message", jsonText(C.Message));
  });
  objects("waivers", listWaivers(R, Metrics),
          [&](const ListedWaiver &W) { writeWaiver(W); });
  J.attribute("root", jsonText(R.Units.Root));
  names("configs", R.Configs);
  names("tests", R.testNames());
  objects("test-results", R.Tests, [&](const NamedTest &Test) {
    J.attribute("name", jsonText(Test.Name));
    J.attribute("outcome", name(Test.Info.Ended));
    J.attribute("generated", Test.Info.IsGenerated);
    if (std::optional<StringRef> Outer = Test.outerName())
      J.attribute("outer", jsonText(*Outer));
  });
  J.attribute("hit-only", R.IsHitOnly);
  J.objectEnd();
}

void writeJSON(raw_ostream &OS, const Results &R,
               const ReportOptions &Options) {
  Writer(OS, R, Options).writeReport(R);
  OS << '\n';
}

} // namespace gbt
