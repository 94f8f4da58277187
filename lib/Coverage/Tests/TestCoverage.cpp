// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/TestCoverage.h"
#include "../NoResults.h"
#include "llvm/Support/Parallel.h"
#include <numeric>

namespace gbt {

Error requireNamedTests(ArrayRef<NamedTest> Tests) {
  if (!Tests.empty() && !Tests.back().Name.empty())
    return Error::success();
  return llvm::createStringError(HowToNameTests);
}

TestCoverage::TestCoverage(const Results &R)
    : R(R), Units(R.Units.Fresh.size()) {
  llvm::parallelFor(0, Units.size(), [&](size_t Number) {
    const RecordedUnit &U = *R.Units.Fresh[Number].Recorded;
    auto &[Starts, Tests] = Units[Number];
    std::vector<std::pair<TestIndex, ArrayRef<ProbeCount>>> Selected;
    Starts.resize(size_t(U.Model.NumProbes) + 1);
    for (const auto &[Name, Counts] : U.Tests) {
      if (std::optional<TestIndex> Test = findTest(R.Tests, Name)) {
        Selected.emplace_back(*Test, Counts);
        for (const ProbeCount &C : Counts)
          ++Starts[C.Probe];
      }
    }
    // Each probe's part is filled from its end, which leaves its start.
    std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
    Tests.resize(Starts.back());
    for (const auto &[Test, Counts] : llvm::reverse(Selected))
      for (const ProbeCount &C : Counts)
        Tests[--Starts[C.Probe]] = Test;
  });
}

FunctionTests TestCoverage::of(const FunctionResult &F) const {
  return {*this, F};
}

ArrayRef<TestIndex> TestCoverage::thatHit(const MatchedUnit &U,
                                          ProbeIndex Probe) const {
  const auto &[Starts, Tests] = Units[&U - R.Units.Fresh.data()];
  return ArrayRef(Tests).slice(Starts[Probe],
                               Starts[Probe + 1] - Starts[Probe]);
}

static std::pair<const SourceFile *, uint32_t> lineOf(const ItemResult &I) {
  return {I.At.File, I.At.begin().Line};
}

FunctionTests::FunctionTests(const TestCoverage &Index, const FunctionResult &F)
    : Index(&Index), F(&F) {
  for (const FunctionBuild &Of : F.Builds) {
    auto HasRun = [&](const Item &I) {
      return llvm::any_of(I.Probes,
                          [&](Measurement M) { return Of.Probes[M.Probe]; });
    };
    // A header's function is in many units, and runs in few.
    if (llvm::none_of(Of.Model->Items, HasRun) &&
        llvm::none_of(Of.Model->Decisions, [](const Decision &D) {
          return D.Recorded == Recording::Table;
        }))
      continue;
    Build B{&Of, ProbeMap(*Of.Model),
            findItems(F, *Of.Model,
                      [&](const Place &P) { return Of.Unit->resolve(P); }),
            std::vector<ItemIndex>(F.Items.size(), NoItem),
            obligationsOf(*Of.Model)};
    for (auto [Own, Merged] : llvm::enumerate(B.Merged))
      if (Merged != NoItem)
        B.Own[Merged] = Own;
    Builds.push_back(std::move(B));
  }
  for (const ObligationResult &O : F.Obligations)
    if (O.Of == Metric::Statement && O.Count)
      Lines[lineOf(F.Items[O.Item])].push_back(O.Item);
}

/// Merges by halves, since a counter can rest on a whole table of vectors.
static TestList hitting(const TestCoverage &Index, const MatchedUnit &U,
                        ArrayRef<ProbeIndex> Probes) {
  if (Probes.size() < 2)
    return Probes.empty() ? TestList() : Index.thatHit(U, Probes[0]).vec();
  const size_t Half = Probes.size() / 2;
  return unite(hitting(Index, U, Probes.take_front(Half)),
               hitting(Index, U, Probes.drop_front(Half)));
}

void FunctionTests::add(TestList &Tests, const Build &B,
                        ArrayRef<ProbeIndex> Probes) const {
  TestList New = hitting(*Index, *B.Of->Unit, Probes);
  Tests = Tests.empty() ? std::move(New) : unite(Tests, New);
}

TestList FunctionTests::thatCounted(ItemIndex Item, Counter C) const {
  TestList Tests;
  for (const Build &B : Builds)
    if (B.Own[Item] != NoItem)
      add(Tests, B, B.Probes.probesOf(B.Own[Item], C));
  return Tests;
}

void FunctionTests::addEvidence(TestList &Tests, ItemIndex Item, Metric Of,
                                Event Wants) const {
  for (const Build &B : Builds) {
    const ItemIndex Own = B.Own[Item];
    for (auto O = llvm::partition_point(
             B.Obligations, [&](const Obligation &O) { return O.Item < Own; });
         O != B.Obligations.end() && O->Item == Own; ++O)
      if (O->Of == Of && O->Wants == Wants)
        add(Tests, B, B.Probes.probesOf(O->Witness, O->Evidence));
  }
}

TestList FunctionTests::thatMet(const ObligationResult &O) const {
  TestList Tests;
  if (O.Of == Metric::Line)
    for (ItemIndex Statement : Lines.lookup(lineOf(F->Items[O.Item])))
      addEvidence(Tests, Statement, Metric::Statement, O.Wants);
  else if (O.Count && O.Wants != Event::Independent)
    addEvidence(Tests, O.Item, O.Of, O.Wants);
  return Tests;
}

std::vector<TestList> FunctionTests::ofVectors(const DecisionResult &D) const {
  std::vector<TestList> Tests(D.Vectors.size());
  if (Tests.empty())
    return Tests;
  for (const Build &B : Builds) {
    const Function &Model = *B.Of->Model;
    const auto Own =
        llvm::partition_point(Model.Decisions, [&](const Decision &Each) {
          return Each.Root < B.Own[D.Root];
        });
    if (Own == Model.Decisions.end() || Own->Root != B.Own[D.Root] ||
        Own->Key != D.Model->Key)
      continue;
    std::vector<ItemIndex> Terms = termsOf(Model, Own->Root);
    for (ItemIndex &Term : Terms)
      Term = B.Merged[Term];
    if (Terms != D.Terms)
      continue;
    for (const auto &[Values, Probes] :
         B.Probes.vectorsOf(Own - Model.Decisions.begin()))
      if (auto Seen = llvm::lower_bound(D.Vectors, Values);
          Seen != D.Vectors.end() && *Seen == Values)
        add(Tests[Seen - D.Vectors.begin()], B, Probes);
  }
  return Tests;
}

} // namespace gbt
