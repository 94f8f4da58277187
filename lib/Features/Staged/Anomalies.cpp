// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Anomalies.h"
#include "Logic.h"
#include <map>
#include <set>

namespace gbt::staged {

llvm::BitVector coreByDeclaration(const FeatureModel &Model) {
  std::vector<std::optional<FeatureID>> Demanding(Model.Features.size());
  for (const Group &G : Model.Groups)
    if (G.Min == G.Members.size())
      for (FeatureID Member : G.Members)
        Demanding[Member] = G.Parent;
  llvm::BitVector Core(Demanding.size());
  for (auto [ID, Parent] : llvm::enumerate(Demanding))
    Core[ID] = ID == Model.Root || (Parent && Core[*Parent]);
  return Core;
}

namespace {

/// Values that no constraint tells apart, so that one question serves for all.
struct Run {
  int64_t First, Last;
};

class AnomalyFinder {
public:
  AnomalyFinder(const FeatureModel &Model, bool ExplainsCore)
      : Model(Model), ExplainsCore(ExplainsCore) {}
  Anomalies run();

private:
  std::vector<Run> runsOf(const Variable &V);
  void judge(const Item &I, const Variable &V, ValueFindings &Into);
  void explain(ArrayRef<Constraint> Rules, Anomalies &Found) const;

  const FeatureModel &Model;
  const bool ExplainsCore;
  const llvm::BitVector IsDeclared = coreByDeclaration(Model);
  /// By holder, what the constraints compare it with.
  std::map<FeatureID, std::set<int64_t>> Bounds;
  /// Those that judge() has not yet taken.
  ArrayRef<Occurrence> Answers;
};

} // namespace

static Formula hasValueIn(const Item &I, const Variable &V, Run R) {
  return allOf({I.exists(), V.within(R.First, R.Last)});
}

std::vector<Run> AnomalyFinder::runsOf(const Variable &V) {
  std::set<uint64_t> Ends = {V.Values.size()};
  for (int64_t Bound : Bounds[V.Holder])
    Ends.insert(V.Values.rankOf(Bound));
  for (uint64_t Rank = 0; !V.Names.empty() && Rank < V.Values.size(); ++Rank)
    Ends.insert(Rank);
  std::vector<Run> Runs;
  uint64_t Begin = 0;
  for (uint64_t End : Ends)
    if (End > Begin)
      Runs.push_back({V.Values[std::exchange(Begin, End)], V.Values[End - 1]});
  return Runs;
}

void AnomalyFinder::judge(const Item &I, const Variable &V,
                          ValueFindings &Into) {
  const std::vector<Run> Runs = runsOf(V);
  const ArrayRef<Occurrence> Own = Answers.take_front(Runs.size());
  Answers = Answers.drop_front(Runs.size());
  if (llvm::count(Own, Occurrence::Never) == std::ssize(Own))
    return;
  for (auto [Index, R, Answer] : llvm::enumerate(Runs, Own)) {
    const ValueFinding Finding{I.ID, &V, R.First, R.Last};
    if (Answer == Occurrence::Always && R.First == R.Last)
      (V.Values.size() == 1 && (!I.isAttribute() || IsDeclared[I.ID])
           ? Into.Declared
           : Into.Core)
          .push_back(Finding);
    else if (Answer != Occurrence::Never)
      continue;
    else if (V.Names.empty() && Index > 0 && Own[Index - 1] == Answer)
      Into.Dead.back().Last = R.Last;
    else
      Into.Dead.push_back(Finding);
  }
}

void AnomalyFinder::explain(ArrayRef<Constraint> Rules,
                            Anomalies &Found) const {
  std::vector<ValueFinding *> Explained;
  std::vector<Formula> Impossible;
  auto Ask = [&](std::vector<ValueFinding> &Findings, bool AreCore) {
    for (ValueFinding &F : Findings) {
      const Formula Has =
          hasValueIn(Model.Staged->itemOf(F.Item), *F.Of, {F.First, F.Last});
      Explained.push_back(&F);
      Impossible.push_back(AreCore ? !Has : Has);
    }
  };
  for (ValueFindings *Kind : {&Found.Values, &Found.Bindings}) {
    Ask(Kind->Dead, /*AreCore=*/false);
    if (ExplainsCore)
      Ask(Kind->Core, /*AreCore=*/true);
  }
  for (auto [F, Because] :
       llvm::zip_equal(Explained, findCauses(Rules, Impossible)))
    F->Because = std::move(Because);
}

Anomalies AnomalyFinder::run() {
  for (const Constraint &C : Model.Constraints)
    forEachAtom(C.Holds, [&](const Formula &Atom) {
      if (Atom.kind() == Formula::Kind::Reaches)
        Bounds[Atom.feature()].insert(Atom.number());
    });
  Anomalies Found;
  auto ForEachVariable = [&](auto Visit) {
    for (const Item &I : Model.Staged->Items) {
      if (I.isAttribute())
        Visit(I, *I.Value, Found.Values);
      Visit(I, I.Binding, Found.Bindings);
    }
  };

  std::vector<Formula> Questions;
  ForEachVariable([&](const Item &I, const Variable &V, ValueFindings &) {
    for (Run R : runsOf(V))
      Questions.push_back(hasValueIn(I, V, R));
  });
  const std::vector<Constraint> Rules = rulesOf(Model);
  const std::vector<Occurrence> All = *classify(Rules, Questions);
  Answers = All;
  ForEachVariable(std::bind_front(&AnomalyFinder::judge, this));
  explain(Rules, Found);
  return Found;
}

Anomalies findAnomalies(const FeatureModel &Model, bool ExplainsCore) {
  return AnomalyFinder(Model, ExplainsCore).run();
}

} // namespace gbt::staged
