// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The nets define the counters. So a random run of a net stands in for a
// program: its probes must give back all of its counter places, and those must
// satisfy the conservation equations.

#include "RandomModels.h"
#include "Reachability.h"
#include "gbt/Model/Equations.h"
#include "gmock/gmock.h"

using namespace gbt;
using namespace gbt::build;
using enum Counter;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

/// Calls of a random function, played on its net.
class Simulation {
public:
  Simulation(unsigned Seed, AbruptEnds Ends)
      : Random(Seed), U(unit({Random.function(3)})), F(U.Functions[0]),
        Probes(U.NumProbes), Places(F.Items.size()), N(buildNet(F)), Ends(Ends),
        Numbers(F.Items.size()), Consumers(N.Places.size()) {
    for (const ItemNet &Part : N.Items)
      for (const Transition &T : Part.Transitions)
        for (PlaceIndex P : T.Inputs)
          Consumers[P].push_back(&T);
    for (const Decision &D : F.Decisions) {
      BooleanTree Tree(F, D.Root);
      for (const BooleanTree::Node &Node : Tree.nodes())
        DecisionOf[Node.Item] = &D;
    }
    for (unsigned Call = 0; Call < 12; ++Call)
      call();
  }

  RandomModels Random;
  Unit U;
  const Function &F;
  std::vector<uint64_t> Probes;
  /// The tokens on the counter places.
  std::vector<Counters> Places;

private:
  /// A call that loops for too long, or has to throw but may not, is undone.
  void call() {
    auto Before = std::pair(Probes, Places);
    Marking M = {{N.Items[0].Entry, 1}};
    for (unsigned Step = 0; Step < 3000; ++Step) {
      const Transition *T = choose(M);
      if (!T)
        break;
      fire(*T, M);
      for (PlaceIndex P : T->Outputs) {
        if (N.Places[P].Is != NetPlace::Kind::Counter)
          continue;
        M.erase(P);
        if (N.Places[P].Meaning)
          count(N.Places[P].Owner, *N.Places[P].Meaning);
      }
    }
    const NetPlace &Last = N.Places[M.begin()->first];
    if (M.size() != 1 || Last.Owner != 0 || Last.Is != NetPlace::Kind::Exit)
      std::tie(Probes, Places) = Before;
  }

  const Transition *choose(const Marking &M) {
    std::vector<const Transition *> Usual, Failing;
    for (auto [P, Count] : M) {
      for (const Transition *T : Consumers[P]) {
        if (!isEnabled(*T, M))
          continue;
        // Verdicts are settled before their decision is evaluated again.
        if (N.Places[P].Is == NetPlace::Kind::Verdict ||
            N.Places[T->Outputs[0]].Is == NetPlace::Kind::Verdict)
          return T;
        (T->Name.ends_with("Abrupt") ? Failing : Usual).push_back(T);
      }
    }
    if (Ends == AbruptEnds::Possible && !Failing.empty() &&
        (Usual.empty() || Random.oneIn(20)))
      return Failing.front();
    return Usual.empty() ? nullptr : Usual[Random.below(Usual.size())];
  }

  /// Does what the probes of an instrumented program do.
  void count(ItemIndex Index, Counter C) {
    ++Places[Index][C];
    for (Measurement M : F.Items[Index].Probes)
      Probes[M.Probe] += M.Of == C;
    auto Found = DecisionOf.find(Index);
    if (Found == DecisionOf.end() ||
        Found->second->Recorded != Recording::Table)
      return;
    const Decision &D = *Found->second;
    if (Index == D.Root && C == Started)
      Numbers[D.Root] = 0;
    if (F.Items[Index].Kind == ItemKind::Term && C == True)
      Numbers[D.Root] += VectorNumbering(F, D.Root).weight(Index);
    if (Index == D.Root && (C == True || C == False))
      ++Probes[D.FirstProbe + Numbers[D.Root]];
  }

  Net N;
  AbruptEnds Ends;
  std::vector<uint64_t> Numbers;
  std::vector<std::vector<const Transition *>> Consumers;
  std::map<ItemIndex, const Decision *> DecisionOf;
};

std::vector<std::string> violations(const Function &F,
                                    ArrayRef<uint64_t> Probes,
                                    AbruptEnds Ends = AbruptEnds::Possible) {
  std::vector<std::string> Lines;
  for (const Violation &V : checkEquations(F, deriveCounters(F, Probes), Ends))
    Lines.push_back((name(F.Items[V.Item].Kind) + " " + Twine(V.Item) + ": " +
                     V.Equation + ": " + Twine(V.Left) + ", " + Twine(V.Right))
                        .str());
  return Lines;
}

/// A function with probes, whose counts a test sets by hand.
struct Measured {
  explicit Measured(Trees Body)
      : U(unit({function(std::move(Body))})), F(U.Functions[0]),
        Probes(U.NumProbes) {}

  void set(std::vector<ItemIndex> Items, Counter C, uint64_t Count) {
    for (ItemIndex Index : Items)
      Probes[probeOf(F, Index, C)] = Count;
  }
  Counters operator[](ItemIndex Index) const {
    return deriveCounters(F, Probes).Items[Index];
  }

  Unit U;
  Function &F;
  std::vector<uint64_t> Probes;
};

bool isWithinEager(const Function &F, ItemIndex Index) {
  while (F.Items[Index].Is == Role::Operand) {
    Index = F.Items[Index].Parent;
    if (!isShortCircuit(F.Items[Index].Kind))
      return true;
  }
  return false;
}

std::string describeProbe(const Function &F, ProbeIndex Probe) {
  for (const Item &I : F.Items)
    for (Measurement M : I.Probes)
      if (M.Probe == Probe)
        return (": " + name(M.Of) + " of " + name(I.Kind)).str();
  return ": a vector";
}

bool hasUnobservedEnd(const Function &F) {
  return llvm::any_of(F.Items, [](const Item &I) { return I.EndIsUnobserved; });
}

TEST(Counters, AreThoseOfTheNet) {
  std::set<Counter> Exercised;
  for (unsigned Seed = 0; Seed < 150 && !HasFailure(); ++Seed) {
    Simulation S(Seed, AbruptEnds::Possible);
    if (hasUnobservedEnd(S.F))
      continue;
    FunctionCounts Derived = deriveCounters(S.F, S.Probes);
    for (auto [Index, I] : llvm::enumerate(S.F.Items)) {
      if (I.Kind == ItemKind::Program || I.Kind == ItemKind::Conditional)
        continue;
      for (Counter C : countersOf(I)) {
        SCOPED_TRACE(
            ("seed " + Twine(Seed) + ", item " + Twine(Index) + ", " + name(C))
                .str());
        // Nothing shows that an operand of & or | ran if it has no probe, and
        // its evaluation was cut off.
        if (isWithinEager(S.F, Index) &&
            (C == Started || C == Abrupt || I.Probes.empty()))
          EXPECT_LE(Derived.Items[Index][C], S.Places[Index][C]);
        else
          EXPECT_EQ(Derived.Items[Index][C], S.Places[Index][C]);
        if (S.Places[Index][C] != 0)
          Exercised.insert(C);
      }
    }
  }
  EXPECT_EQ(Exercised.size(), NumCounters - 2) << "all but goto and unobserved";
}

TEST(Counters, NeedNoProbeForTheStartOfADecision) {
  Measured M({stmt().with(andThen(constant(true), orElse(term(), term())))});
  M.F.Items[3].Probes.clear();
  M.set({6}, False, 2);
  M.set({6}, True, 3);
  M.set({7}, True, 1);
  EXPECT_EQ(M[3][Started], 5U);
  EXPECT_EQ(M[4][True], 5U);
  EXPECT_EQ(M[7][Started], 2U);
  EXPECT_EQ(M[3][True], 4U);
  EXPECT_EQ(M[3][Abrupt], 1U);
}

TEST(Counters, ATermCountsWhereALaterOneThrowsButIsNotEffective) {
  Measured M({stmt().with(andThen(term(), term()))});
  M.set({3}, Started, 1);
  M.set({4}, True, 1);
  EXPECT_EQ(M[4][True], 1U);
  EXPECT_EQ(M[4][EffectiveTrue], 0U);
  EXPECT_THAT(deriveCounters(M.F, M.Probes).Vectors, ElementsAre(IsEmpty()));
}

TEST(Counters, AGotoLeavesTheItemsBelowItsTarget) {
  Measured M({ifThen(term(), {gotoStmt()})});
  M.set({1, 2, 4, 5}, Started, 3);
  for (ItemIndex Left : {2, 4, 5})
    EXPECT_EQ(M[Left][Goto], 3U);
  EXPECT_EQ(M[1][Goto], 0U);
}

TEST(Counters, OnlyTheUnobservedEndOfAReturnGoesAllTheWayUp) {
  Measured M({stmt().with(block({stmt().flagged(&Item::EndIsUnobserved)})),
              ifThen(term(), {returnStmt().flagged(&Item::EndIsUnobserved)})});
  M.set({1, 2, 3, 4, 5}, Started, 3);
  M.set({7, 8}, Started, 2);
  std::vector<uint64_t> Counts;
  for (ItemIndex Index : {1, 2, 3, 4, 5, 7, 8})
    Counts.push_back(M[Index][Unobserved]);
  EXPECT_THAT(Counts, ElementsAre(2, 0, 3, 3, 2, 2, 2));
  EXPECT_EQ(M[8][Return] + M[8][Abrupt], 0U);
}

TEST(Counters, SaturateWithoutLosingOuterJumps) {
  Measured M(
      {loop(term(), {switchStmt({block({breakStmt()}), block({breakStmt()})}),
                     breakStmt()})});
  M.set({7, 9}, Started, UINT64_MAX);
  M.set({11}, Started, 5);
  EXPECT_EQ(M[6][Break], UINT64_MAX);
  EXPECT_EQ(M[5][Break], 0U);
  EXPECT_EQ(M[4][Break], 5U);
}

/// Takes liberties that the planner takes: probes that serve several counters,
/// counters without a probe, and ends that no probe can see.
Unit withSharedProbes(RandomModels &Random) {
  Unit U = unit({Random.function(3)});
  for (Item &I : U.Functions[0].Items) {
    I.EndIsUnobserved |= isStatement(I.Kind) && Random.oneIn(12);
    llvm::erase_if(I.Probes, [&](Measurement) { return Random.oneIn(6); });
    if (!I.Probes.empty() && Random.oneIn(4))
      I.Probes.push_back({I.Probes.front().Of, Random.below(U.NumProbes)});
  }
  return U;
}

TEST(ProbeMap, AgreesWithTheCountersOfEachProbeAlone) {
  using Probes = std::vector<ProbeIndex>;
  for (unsigned Seed = 0; Seed < 200 && !HasFailure(); ++Seed) {
    RandomModels Random(Seed);
    const Unit U =
        Seed % 2 ? withSharedProbes(Random) : unit({Random.function(3)});
    const Function &F = U.Functions[0];
    std::vector<std::array<Probes, NumCounters>> ByItem(F.Items.size());
    std::vector<std::map<Vector, Probes>> ByDecision(F.Decisions.size());
    for (ProbeIndex Probe = 0; Probe < U.NumProbes; ++Probe) {
      std::vector<uint64_t> Alone(U.NumProbes);
      Alone[Probe] = 1;
      const FunctionCounts Counts = deriveCounters(F, Alone);
      for (auto [Lists, Count] : llvm::zip_equal(ByItem, Counts.Items))
        for (unsigned C = 0; C < NumCounters; ++C)
          if (Count.Values[C] && Counter(C) != Abrupt)
            Lists[C].push_back(Probe);
      for (auto [Lists, Seen] : llvm::zip_equal(ByDecision, Counts.Vectors))
        for (const VectorCount &V : Seen)
          Lists[V.Values].push_back(Probe);
    }

    const ProbeMap Map(F);
    for (auto [Index, Lists] : llvm::enumerate(ByItem))
      for (unsigned C = 0; C < NumCounters; ++C)
        EXPECT_EQ(Map.probesOf(Index, Counter(C)), Lists[C])
            << "seed " << Seed << ", item " << Index << ", "
            << name(Counter(C)).str();
    for (auto [Number, Lists] : llvm::enumerate(ByDecision)) {
      std::map<Vector, Probes> Found;
      for (const VectorProbes &V : Map.vectorsOf(Number))
        Found[V.Values] = V.Probes;
      EXPECT_EQ(Found, Lists) << "seed " << Seed << ", decision " << Number;
    }
  }
}

TEST(Equations, HoldForRunsOfTheNet) {
  for (unsigned Seed = 0; Seed < 150 && !HasFailure(); ++Seed) {
    for (AbruptEnds Ends : {AbruptEnds::Possible, AbruptEnds::RuledOut}) {
      Simulation S(Seed, Ends);
      EXPECT_THAT(violations(S.F, S.Probes, Ends), IsEmpty()) << Seed;
    }
  }
}

TEST(Equations, CatchEveryProbeThatIsOffByOne) {
  for (unsigned Seed = 0; Seed < 60 && !HasFailure(); ++Seed) {
    Simulation S(Seed, AbruptEnds::RuledOut);
    // The counts that nothing else accounts for.
    std::set<ProbeIndex> Free;
    for (auto [Index, I] : llvm::enumerate(S.F.Items))
      if (isDecision(I) &&
          (I.Is != Role::Condition || !isStatement(S.F.Items[I.Parent].Kind)) &&
          BooleanTree(S.F, Index)[0].IsConstant)
        Free.insert(probeOf(S.F, Index, Started));
    for (const Decision &D : S.F.Decisions) {
      VectorNumbering Numbering(S.F, D.Root);
      for (uint64_t Number : llvm::seq(Numbering.size()))
        if (!Numbering.decode(Number))
          Free.insert(D.FirstProbe + Number);
      BooleanTree Tree(S.F, D.Root);
      for (const BooleanTree::Node &Node : Tree.nodes())
        if (Node.IsConstant && !Node.isTerm())
          for (Measurement M : S.F.Items[Node.Item].Probes)
            Free.insert(M.Probe);
    }

    for (unsigned Trial = 0; Trial < 40; ++Trial) {
      ProbeIndex Probe = S.Random.below(S.Probes.size());
      if (Free.contains(Probe))
        continue;
      std::vector<uint64_t> Wrong = S.Probes;
      Wrong[Probe] += Wrong[Probe] != 0 && S.Random.oneIn(2) ? -1 : 1;
      EXPECT_THAT(violations(S.F, Wrong, AbruptEnds::RuledOut),
                  testing::Not(IsEmpty()))
          << "seed " << Seed << ", probe " << Probe
          << describeProbe(S.F, Probe);
    }
  }
}

TEST(Equations, NameTheItemAndBothSides) {
  Measured M({ifThen(!term(), {})});
  M.set({1, 2, 3, 4}, Started, 1);
  M.set({1, 2, 4}, Normal, 1);
  M.set({3}, False, 1);
  EXPECT_THAT(violations(M.F, M.Probes), IsEmpty());

  M.set({3}, False, 0);
  M.set({3}, True, 1);
  EXPECT_THAT(violations(M.F, M.Probes),
              ElementsAre("if 2: started(else) = false(condition): 0, 1",
                          "if 2: started(then) = true(condition): 1, 0"));

  M.F.IsIrregular = true;
  EXPECT_THAT(violations(M.F, M.Probes), IsEmpty());
}

TEST(Equations, AStartWithoutAnEndIsAFaultOnlyIfNothingCanFail) {
  Measured M({stmt()});
  M.set({1, 2}, Started, 1);
  EXPECT_THAT(violations(M.F, M.Probes), IsEmpty());
  EXPECT_THAT(violations(M.F, M.Probes, AbruptEnds::RuledOut),
              ElementsAre("block 1: ended + unobserved = started: 0, 1",
                          "primitive 2: ended + unobserved = started: 0, 1"));
}

} // namespace
