// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MadeSession.h"
#include "gtest/gtest.h"

using namespace gbt;
using namespace gbt::build;

namespace {

MadeSession sessionOf(Trees Body, ArrayRef<Count> Counts = {}) {
  MadeSession S;
  S.add(unit({placed(function(std::move(Body)))}), Counts);
  return S;
}

TEST(Metrics, NamesLeadBackToTheirMetrics) {
  for (const MetricInfo &M : allMetrics())
    EXPECT_EQ(llvm::cantFail(parseMetric(name(M.Id))), M.Id);
  EXPECT_EQ(llvm::toString(parseMetric("brnach").takeError()),
            "unknown metric 'brnach'; did you mean 'branch'?");
}

TEST(Metrics, ChainOfThreeTerms) {
  MadeSession S =
      sessionOf({ifThen(andThen(andThen(term(), term()), term()), {})});
  EXPECT_EQ(S.tally(Metric::Branch).Total, 2U);
  EXPECT_EQ(S.tally(Metric::Decision).Total, 6U);
  EXPECT_EQ(S.tally(Metric::Condition).Total, 6U);
  EXPECT_EQ(S.tally(Metric::Term).Total, 6U);
  EXPECT_EQ(S.tally(Metric::MCDC).Total, 3U);
  EXPECT_EQ(S.tally(Metric::Block).Total, 3U);
  EXPECT_EQ(S.tally(Metric::EmptyElse).Total, 1U);
}

TEST(Metrics, DecisionOutsideControlIsNoBranch) {
  MadeSession S = sessionOf({returnStmt().with(andThen(term(), term()))});
  EXPECT_EQ(S.tally(Metric::Branch).Total, 0U);
  EXPECT_EQ(S.tally(Metric::Decision).Total, 2U);
  EXPECT_EQ(S.tally(Metric::MCDC).Total, 2U);
}

TEST(Metrics, OperatorWithoutShortCircuitIsNoDecision) {
  MadeSession S =
      sessionOf({returnStmt().with(compound(ItemKind::And, term(), term()))});
  EXPECT_EQ(S.tally(Metric::Decision).Total, 0U);
  EXPECT_EQ(S.tally(Metric::Condition).Total, 4U);
}

TEST(Metrics, BranchSeesTheValueAfterNegation) {
  MadeSession S = sessionOf({ifThen(!term(), {})}, {{3, Counter::True}});
  Results R = S.results();
  std::map<std::pair<Metric, Event>, uint64_t> Counts;
  for (const FileObligation &O : R.Files.front().Obligations)
    Counts[{O.Of, O.Wants}] = O.Count;
  EXPECT_EQ((Counts[{Metric::Branch, Event::False}]), 1U);
  EXPECT_EQ((Counts[{Metric::Branch, Event::True}]), 0U);
  EXPECT_EQ((Counts[{Metric::Condition, Event::True}]), 1U);
}

TEST(Metrics, FallingIntoACaseCoversItsBlockButNotItsBranch) {
  MadeSession S = sessionOf(
      {switchStmt({block(), block()})},
      {{3, Counter::Dispatched}, {3, Counter::Started}, {4, Counter::Started}});
  EXPECT_EQ(S.tally(Metric::Branch), (Tally{1, 3}));
  EXPECT_EQ(S.tally(Metric::Block), (Tally{2, 4}));
}

TEST(Metrics, BlockInAnExpressionIsNoObligation) {
  MadeSession S = sessionOf({stmt().with(block({stmt()}))});
  EXPECT_EQ(S.tally(Metric::Block).Total, 1U);
  EXPECT_EQ(S.tally(Metric::Statement).Total, 2U);
}

TEST(Metrics, StrictBlockMustEnd) {
  MadeSession S = sessionOf({stmt()}, {{1, Counter::Started}});
  EXPECT_EQ(S.tally(Metric::Block), (Tally{1, 1}));
  EXPECT_EQ(S.tally(Metric::StrictBlock), (Tally{0, 1}));
  S = sessionOf({returnStmt()}, {{1, Counter::Started}, {2, Counter::Return}});
  EXPECT_EQ(S.tally(Metric::StrictBlock), (Tally{1, 1}));
}

TEST(Metrics, LoopClasses) {
  EXPECT_EQ(sessionOf({loop(term(), {})}).tally(Metric::Loop), (Tally{0, 3}));
  EXPECT_EQ(sessionOf({doLoop({}, term())}).tally(Metric::Loop), (Tally{0, 2}));
  Tree Endless = loop(constant(true), {}).rulingOut(Counter::Zero);
  EXPECT_EQ(sessionOf({Endless}).tally(Metric::Loop), (Tally{0, 2, 1}));
  Tree Fixed = loop(term(), {})
                   .rulingOut(Counter::Zero)
                   .rulingOut(Counter::One)
                   .rulingOut(Counter::Many);
  EXPECT_EQ(sessionOf({Fixed}).tally(Metric::Loop), Tally{});
}

TEST(Metrics, ConstantTermMasksItsNeighbour) {
  MadeSession S = sessionOf({ifThen(andThen(term(), constant(false)), {})});
  EXPECT_EQ(S.tally(Metric::Branch), (Tally{0, 1, 1}));
  EXPECT_EQ(S.tally(Metric::Condition), (Tally{0, 3, 1}));
  EXPECT_EQ(S.tally(Metric::MCDC), (Tally{0, 0, 2}));
}

TEST(Metrics, EvidenceOutweighsARuling) {
  Tree Dead = stmt().rulingOut(Counter::Started);
  EXPECT_EQ(sessionOf({Dead}).tally(Metric::Statement), (Tally{0, 0, 1}));
  EXPECT_EQ(sessionOf({Dead}, {{2, Counter::Started}}).tally(Metric::Statement),
            (Tally{1, 1}));
}

TEST(Metrics, UnrecordedVectorsStayInTheDenominator) {
  for (Recording How : {Recording::EffectiveTerms, Recording::TermsOnly}) {
    Unit U = unit({placed(function({ifThen(andThen(term(), term()), {})}))});
    U.Functions[0].Decisions[0].Recorded = How;
    MadeSession S;
    S.add(U, {{4, Counter::False},
              {4, Counter::True, 2},
              {5, Counter::False},
              {5, Counter::True}});
    Results R = S.results();
    EXPECT_EQ(R.Figures[Metric::Condition], (Tally{4, 4}));
    EXPECT_EQ(R.Figures[Metric::MCDC], (Tally{0, 2}));
    ASSERT_EQ(R.Caveats.size(), 1U);
    EXPECT_EQ(R.Caveats.begin()->Is, Caveat::Kind::NoVectors);
  }
}

} // namespace
