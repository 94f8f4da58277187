// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Minimize.h"
#include "SharedState.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Support/Progress.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include <queue>

namespace gbt {

class SuiteCoverage::Builder {
public:
  Builder(SuiteCoverage &Suite, const Results &R)
      : Suite(Suite), Index(R), Runnable(runnableTests(R.Tests)),
        HasUnnamed(!R.Tests.empty() && R.Tests.front().Name.empty() &&
                   Runnable.front().empty()) {
    for (auto [Test, List] : llvm::enumerate(Runnable))
      if (List.size() == 1 && List[0] == Test)
        Suite.Runnable.push_back(Test);
  }

  void add(const FunctionResult &F, ArrayRef<const FileObligation *> Covered);

private:
  uint32_t groupOf(const TestList &Tests);
  void addDecision(const FunctionTests &Tests, ArrayRef<DecisionResult> Forms,
                   const llvm::DenseSet<ItemIndex> &Paired);

  SuiteCoverage &Suite;
  const TestCoverage Index;
  const std::vector<TestList> Runnable;
  /// The first test has no name, and no inner tests that stand for it.
  const bool HasUnnamed;
  /// By the bytes of a list.
  llvm::StringMap<uint32_t> Known;
};

uint32_t SuiteCoverage::Builder::groupOf(const TestList &Tests) {
  const auto [Entry, IsNew] =
      Known.try_emplace(StringRef(reinterpret_cast<const char *>(Tests.data()),
                                  Tests.size() * sizeof(TestIndex)),
                        Suite.Groups.size());
  if (!IsNew)
    return Entry->second;
  Group &New = Suite.Groups.emplace_back();
  New.IsUnnamed = HasUnnamed && !Tests.empty() && Tests.front() == 0;
  TestList &Own = New.Tests;
  for (TestIndex Test : Tests)
    llvm::append_range(Own, Runnable[Test]);
  if (Own != Tests) {
    llvm::sort(Own);
    Own.erase(llvm::unique(Own), Own.end());
  }
  return Entry->second;
}

/// Calls \p Use with each term of \p F that has a pair among the vectors whose
/// groups are \p IsThere, and with the groups of that pair.
template <typename FormType, typename Test, typename User>
static void forEachPair(const FormType &F, Test IsThere, User Use) {
  std::vector<Vector> Seen;
  SmallVector<uint32_t> Groups;
  for (auto [Values, Group] : llvm::zip_equal(F.Result->Vectors, F.Groups)) {
    if (IsThere(Group)) {
      Seen.push_back(Values);
      Groups.push_back(Group);
    }
  }
  if (Seen.size() < 2)
    return;
  const auto Pairs = F.Tree.independencePairs(Seen);
  for (auto [Term, Pair] : llvm::zip_equal(F.Result->Terms, Pairs))
    if (Pair)
      Use(Term, Groups[Pair->first], Groups[Pair->second]);
}

void SuiteCoverage::Builder::addDecision(
    const FunctionTests &Tests, ArrayRef<DecisionResult> Forms,
    const llvm::DenseSet<ItemIndex> &Paired) {
  PairedDecision New;
  const uint32_t Number = Suite.Decisions.size();
  for (const DecisionResult &D : Forms) {
    Form &F = New.Forms.emplace_back(Form{&D, D.tree()});
    for (const TestList &OfVector : Tests.ofVectors(D)) {
      F.Groups.push_back(groupOf(OfVector));
      Group &G = Suite.Groups[F.Groups.back()];
      ++G.NumVectors;
      if (G.Decisions.empty() || G.Decisions.back() != Number)
        G.Decisions.push_back(Number);
    }
  }
  llvm::SmallDenseSet<ItemIndex> Settled;
  // Settles the terms that these vectors pair, and adds them to any \p Wanted.
  auto Settle = [&](bool WithNamed, bool WithUnnamed,
                    llvm::SmallVectorImpl<ItemIndex> *Wanted) {
    auto IsThere = [&](uint32_t Number) {
      const Group &G = Suite.Groups[Number];
      return (WithNamed && !G.Tests.empty()) || (WithUnnamed && G.IsUnnamed);
    };
    auto Use = [&](ItemIndex Term, uint32_t First, uint32_t Second) {
      if (!Paired.contains(Term) || !Settled.insert(Term).second || !Wanted)
        return;
      Wanted->push_back(Term);
      ++Suite.Groups[First].NumWanted;
      ++Suite.Groups[Second].NumWanted;
    };
    for (const Form &F : New.Forms)
      forEachPair(F, IsThere, Use);
  };
  Settle(/*WithNamed=*/true, /*WithUnnamed=*/false, &New.Terms);
  if (HasUnnamed) {
    Settle(/*WithNamed=*/false, /*WithUnnamed=*/true, nullptr);
    Settle(/*WithNamed=*/true, /*WithUnnamed=*/true, &New.Helped);
  }
  Suite.NumMet += New.Terms.size() + New.Helped.size();
  Suite.NumHelped += New.Helped.size();
  Suite.Decisions.push_back(std::move(New));
}

void SuiteCoverage::Builder::add(const FunctionResult &F,
                                 ArrayRef<const FileObligation *> Covered) {
  const FunctionTests Tests = Index.of(F);
  llvm::DenseSet<ItemIndex> Paired;
  for (const FileObligation *O : Covered) {
    if (O->Of == Metric::MCDC) {
      Paired.insert(O->Item);
      continue;
    }
    const uint32_t Number = groupOf(Tests.thatMet(*O));
    ++Suite.Groups[Number].NumObligations;
    Suite.NumMet += !Suite.Groups[Number].Tests.empty();
  }
  for (ArrayRef<DecisionResult> Rest = F.Decisions;
       !Rest.empty() && !Paired.empty();) {
    const ArrayRef<DecisionResult> Forms = Rest.take_while(
        [&](const DecisionResult &D) { return D.Root == Rest.front().Root; });
    addDecision(Tests, Forms, Paired);
    Rest = Rest.drop_front(Forms.size());
  }
}

SuiteCoverage::SuiteCoverage(const Results &R, ArrayRef<Metric> Metrics)
    : GroupsOf(R.Tests.size()) {
  llvm::MapVector<const FunctionResult *, std::vector<const FileObligation *>>
      Covered;
  for (const FileResult &File : R.Files)
    for (const FileObligation &O : File.Obligations)
      if (O.status() == Status::Covered && llvm::is_contained(Metrics, O.Of))
        Covered[O.Function].push_back(&O);
  Builder Build(*this, R);
  Progress Functions("comparing tests", Covered.size());
  for (const auto &[F, Own] : Covered) {
    Functions.advance();
    NumCovered += Own.size();
    Build.add(*F, Own);
  }
  for (auto [Number, G] : llvm::enumerate(Groups))
    for (TestIndex Test : G.Tests)
      GroupsOf[Test].push_back(Number);
}

/// Some of the tests, and the number of obligations that they meet together.
class SuiteCoverage::Subset {
public:
  explicit Subset(const SuiteCoverage &Suite)
      : Suite(Suite), NumTests(Suite.Groups.size()),
        NumPaired(Suite.Decisions.size()), Answers(Suite.Decisions.size()) {}

  /// Each returns by how much that number changes.
  uint64_t add(TestIndex Test) { return change(Test, 1); }
  uint64_t remove(TestIndex Test) { return -change(Test, -1); }

private:
  int64_t change(TestIndex Test, int By);
  uint32_t countPaired(uint32_t Number);

  const SuiteCoverage &Suite;
  std::vector<uint32_t> NumTests, NumPaired;
  /// For each decision, its counts of pairs by the set of its vectors.
  std::vector<llvm::SmallDenseMap<uint64_t, uint32_t, 4>> Answers;
};

uint32_t SuiteCoverage::Subset::countPaired(uint32_t Number) {
  const PairedDecision &D = Suite.Decisions[Number];
  auto IsThere = [&](uint32_t Group) { return NumTests[Group] > 0; };
  uint64_t Set = 0;
  size_t NumVectors = 0, NumThere = 0;
  for (const Form &F : D.Forms) {
    for (uint32_t Group : F.Groups) {
      Set = Set << 1 | IsThere(Group);
      NumThere += IsThere(Group);
      ++NumVectors;
    }
  }
  if (NumThere < 2 && D.Helped.empty())
    return 0;
  constexpr size_t MostRemembered = 60;
  const bool IsShort = NumVectors <= MostRemembered;
  if (const auto Known = Answers[Number].find(IsShort ? Set : 0);
      Known != Answers[Number].end())
    return Known->second;
  llvm::SmallDenseSet<ItemIndex> Paired;
  auto Count = [&](ArrayRef<ItemIndex> Terms, auto Has) {
    for (const Form &F : D.Forms)
      forEachPair(F, Has, [&](ItemIndex Term, uint32_t, uint32_t) {
        if (llvm::is_contained(Terms, Term))
          Paired.insert(Term);
      });
  };
  Count(D.Terms, IsThere);
  if (!D.Helped.empty())
    Count(D.Helped, [&](uint32_t Group) {
      return IsThere(Group) || Suite.Groups[Group].IsUnnamed;
    });
  if (IsShort)
    Answers[Number][Set] = Paired.size();
  return Paired.size();
}

int64_t SuiteCoverage::Subset::change(TestIndex Test, int By) {
  int64_t Change = 0;
  SmallVector<uint32_t, 64> Touched;
  for (uint32_t Number : Suite.GroupsOf[Test]) {
    NumTests[Number] += By;
    if (NumTests[Number] != (By > 0 ? 1 : 0))
      continue;
    const Group &G = Suite.Groups[Number];
    Change += By * int64_t(G.NumObligations);
    llvm::append_range(Touched, G.Decisions);
  }
  for (uint32_t Number : Touched) {
    const uint32_t Now = countPaired(Number);
    Change += int64_t(Now) - std::exchange(NumPaired[Number], Now);
  }
  return Change;
}

/// A test's gain only falls, so a stale one bounds it, and most are never
/// worked out again (Minoux, 1978).
std::vector<TestIndex>
SuiteCoverage::chooseGreedily(ArrayRef<TestIndex> Among) const {
  llvm::BitVector IsDone(Groups.size());
  auto GainOf = [&](TestIndex Test) {
    uint64_t Gain = 0;
    for (uint32_t Number : GroupsOf[Test])
      if (!IsDone[Number])
        Gain += Groups[Number].NumObligations + Groups[Number].NumWanted;
    return Gain;
  };
  // Of equal ones, the first by name wins.
  std::priority_queue<std::pair<uint64_t, TestIndex>> Queue;
  for (TestIndex Test : Among)
    Queue.emplace(GainOf(Test), ~Test);
  std::vector<TestIndex> Order;
  while (!Queue.empty()) {
    const auto [Bound, Inverse] = Queue.top();
    Queue.pop();
    if (const uint64_t Gain = Bound ? GainOf(~Inverse) : 0; Gain < Bound) {
      Queue.emplace(Gain, Inverse);
      continue;
    }
    Order.push_back(~Inverse);
    for (uint32_t Number : GroupsOf[~Inverse])
      IsDone.set(Number);
  }
  return Order;
}

std::vector<RankedTest> SuiteCoverage::rank() const {
  std::vector<RankedTest> ByIndex(GroupsOf.size());
  Subset Chosen(*this);
  for (TestIndex Test : Runnable) {
    ByIndex[Test] = {.Test = Test, .Covers = Chosen.add(Test)};
    Chosen.remove(Test);
  }
  for (TestIndex Test : Runnable)
    Chosen.add(Test);
  for (TestIndex Test : Runnable) {
    ByIndex[Test].Exclusive = Chosen.remove(Test);
    Chosen.add(Test);
  }

  // A test that is needed now stays needed as others go, so one pass will do.
  const std::vector<TestIndex> Greedy = chooseGreedily(Runnable);
  std::vector<TestIndex> Kept;
  std::vector<RankedTest> Others;
  for (TestIndex Test : llvm::reverse(Greedy)) {
    if (Chosen.remove(Test) == 0) {
      Others.push_back(ByIndex[Test]);
    } else {
      Chosen.add(Test);
      Kept.push_back(Test);
    }
  }

  std::vector<RankedTest> Ranked;
  Subset Earlier(*this);
  for (TestIndex Test : chooseGreedily(Kept)) {
    Ranked.push_back(ByIndex[Test]);
    Ranked.back().IsKept = true;
    Ranked.back().Adds = Earlier.add(Test);
  }
  sortBy(Others,
         [](const RankedTest &T) { return std::pair(~T.Covers, T.Test); });
  llvm::append_range(Ranked, Others);
  return Ranked;
}

std::vector<double> SuiteCoverage::overlapOf(TestIndex Test) const {
  std::vector<uint64_t> Shared(GroupsOf.size());
  for (uint32_t Number : GroupsOf[Test])
    for (TestIndex Other : Groups[Number].Tests)
      Shared[Other] +=
          Groups[Number].NumObligations + Groups[Number].NumVectors;
  std::vector<double> Shares;
  for (TestIndex Other : Runnable)
    Shares.push_back(Shared[Test] ? double(Shared[Other]) / double(Shared[Test])
                                  : 1);
  return Shares;
}

std::optional<std::string> stateOfDropped(const Session &S, const Results &R,
                                          ArrayRef<RankedTest> Ranked) {
  TestList Kept;
  llvm::BitVector IsDropped(R.Tests.size());
  for (const RankedTest &T : Ranked) {
    if (T.IsKept)
      Kept.push_back(T.Test);
    else if (R.Tests[T.Test].outerName())
      IsDropped.set(T.Test);
  }
  if (IsDropped.none())
    return std::nullopt;
  std::vector<CompiledUnit> Units;
  for (const MatchedUnit &U : R.Units.Fresh) {
    CompiledUnit &New = Units.emplace_back(CompiledUnit{U.Recorded});
    for (const MatchedSource &Source : U.Sources)
      New.Texts.push_back(
          {Source.Live ? &Source.File->lexed() : nullptr, Source.Live});
  }
  for (const auto &[Name, Tests] : SharedState(S, R.Tests, Units).spread(Kept))
    if (llvm::any_of(Tests, [&](TestIndex Test) { return IsDropped[Test]; }))
      return Name;
  return std::nullopt;
}

} // namespace gbt
