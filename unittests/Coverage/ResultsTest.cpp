// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MadeSession.h"
#include "gbt/Coverage/Gate.h"
#include "gmock/gmock.h"

using namespace gbt;
using namespace gbt::build;
using testing::HasSubstr;

namespace {

Unit unitOf(Trees Body, Use Used = Use::RunTime) {
  Unit U = unit({placed(function(std::move(Body)))});
  U.Functions[0].Used = Used;
  return U;
}

std::string failureOf(const MadeSession &S) {
  return llvm::toString(S.tryResults().takeError());
}

TEST(Merging, UnitesTheItemsOfAllBuilds) {
  MadeSession S;
  S.add(unit({function({stmt().at(2, 2), stmt().at(3, 3)})}),
        {{2, Counter::Started}});
  // Its last token does not identify a statement.
  S.add(unit({function({stmt().at(3, 4), stmt().at(5, 5)})}),
        {{2, Counter::Started}});
  EXPECT_EQ(S.tally(Metric::Function).Total, 1U);
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{2, 3}));
}

TEST(Merging, KeepsTheItemsOfOneBuildApart) {
  MadeSession S;
  S.add(unit({function({stmt(), stmt()})}), {{2, Counter::Started}});
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{1, 2}));
  EXPECT_EQ(S.tally(Metric::Line), (Tally{1, 1}));
}

TEST(Merging, CountsALineOnceThoughTwoFunctionsShareIt) {
  MadeSession S;
  S.add(unit({function({stmt()}, "f"), function({stmt()}, "g")}),
        {{2, Counter::Started}});
  EXPECT_EQ(S.tally(Metric::Function).Total, 2U);
  EXPECT_EQ(S.tally(Metric::Line), (Tally{1, 1}));
}

TEST(Merging, ConstantMustHoldInEveryBuild) {
  for (bool DeadComesFirst : {false, true}) {
    Unit Dead = unitOf({stmt().rulingOut(Counter::Started)});
    Unit Live = unitOf({stmt()});
    MadeSession S;
    S.add(DeadComesFirst ? Dead : Live);
    S.add(DeadComesFirst ? Live : Dead);
    EXPECT_EQ(S.tally(Metric::Statement), (Tally{0, 1, 0}));
  }
}

TEST(Merging, GreatestUseDecides) {
  MadeSession S;
  S.add(unitOf({stmt(), stmt(), stmt()}, Use::None));
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{0, 3, 0}));
  S.add(unitOf({stmt(), stmt()}, Use::CompileTime));
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{0, 0, 2}));
  S.add(unitOf({stmt()}, Use::RunTime));
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{0, 1, 0}));
}

TEST(Merging, PairsCrossUnitsButNotKeys) {
  for (bool KeysDiffer : {false, true}) {
    Unit U = unitOf({ifThen(term(), {})});
    MadeSession S;
    S.add(U, {{3, Counter::True}});
    U.Functions[0].Decisions[0].Key += KeysDiffer;
    S.add(U, {{3, Counter::False}});
    EXPECT_EQ(S.tally(Metric::Branch), (Tally{2, 2}));
    EXPECT_EQ(S.tally(Metric::MCDC), (Tally{!KeysDiffer, 1}));
  }
}

TEST(Merging, ItemsCountForTheFileThatTheyAreIn) {
  Unit U = unitOf({stmt(), stmt()});
  U.Sources.push_back({.Path = "/list.def"});
  U.Functions[0].Items[3].At.Source = 1;
  MadeSession S;
  S.add(U, {{3, Counter::Started}});
  Results R = S.results();
  ASSERT_EQ(R.Files.size(), 2U);
  EXPECT_EQ(R.Files[0].Figures[Metric::Statement], (Tally{0, 1}));
  EXPECT_EQ(R.Files[1].Figures[Metric::Statement], (Tally{1, 1}));
  EXPECT_EQ(R.Files[0].Functions[0].Figures[Metric::Statement], (Tally{1, 2}));

  S.Chosen.Filters = {"list"};
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{1, 1}));
}

TEST(Merging, SumsSaturate) {
  MadeSession S;
  S.add(unitOf({stmt()}), {{2, Counter::Started, UINT64_MAX}});
  S.add(unitOf({stmt()}), {{2, Counter::Started}});
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{1, 1}));
}

TEST(Selecting, FiltersMatchFromTheStart) {
  MadeSession S;
  S.add(unit({function({})}, "/lib/a.c"));
  S.add(unit({function({})}, "/test/lib/b.c"));
  S.Chosen.Filters = {"lib/"};
  EXPECT_EQ(S.tally(Metric::Function).Total, 1U);
  S.Chosen.Filters = {"nothing|.*lib/"};
  EXPECT_EQ(S.tally(Metric::Function).Total, 2U);
  S.Chosen.Excludes = {"/src/test"};
  EXPECT_EQ(S.tally(Metric::Function).Total, 1U);
  S.Chosen.Excludes = {".*"};
  EXPECT_THAT(failureOf(S), HasSubstr("--filter and --exclude leave no"));
  S.Chosen.Excludes = {"("};
  EXPECT_THAT(failureOf(S), HasSubstr("--exclude '(' is not"));
}

TEST(Selecting, TestsByGlobOrByName) {
  MadeSession S;
  S.add(unitOf({stmt(), stmt()}), {{2, Counter::Started}}, "io/read[0]");
  S.add(unitOf({stmt(), stmt()}), {{3, Counter::Started}}, "io/write[");
  for (const char *One : {"*read*", "io/read[0]", "io/write["}) {
    S.Chosen.Tests = {One};
    EXPECT_EQ(S.tally(Metric::Statement), (Tally{1, 2})) << One;
  }
  S.Chosen.Tests = {"io*"};
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{2, 2}));
  S.Chosen.Tests = {"io"};
  EXPECT_THAT(failureOf(S), HasSubstr("no recorded test matches 'io'"));
}

TEST(Selecting, NoRunIsNoResult) {
  MadeSession S;
  EXPECT_THAT(failureOf(S), HasSubstr("no instrumented code"));
  S.add(unitOf({stmt()})).Tests.clear();
  EXPECT_THAT(failureOf(S), HasSubstr("no recorded run"));

  // Once anything has run, a file that has not is at 0 %.
  S.add(unit({function({})}, "/main.c"));
  S.Chosen.Filters = {"a.c"};
  EXPECT_EQ(S.tally(Metric::Statement), (Tally{0, 1}));
}

uint64_t required(StringRef Text, uint64_t Total) {
  return llvm::cantFail(parseThreshold(Text)).required(Total);
}

TEST(Gate, ComparesExactly) {
  EXPECT_EQ(required("line=66.666666", 3), 2U);
  EXPECT_EQ(required("line=66.666667", 3), 3U);
  // In floating point, 0.07 * 100 is above 7.
  EXPECT_EQ(required("line=7", 100), 7U);
  EXPECT_EQ(required("line=100%", 1'000'000'000), 1'000'000'000U);
  EXPECT_EQ(required("line=.5", 1), 1U);
  EXPECT_EQ(required("line=0", 5), 0U);
  EXPECT_EQ(required("line=100", 0), 0U);
}

TEST(Gate, RefusesMalformedThresholds) {
  for (StringRef Text :
       {"line", "line=", "=5", "line=.", "line=-1", "line=100.1", "line=1e1",
        "line=0x10", "line=1.2.3", "line=0.1234567", "line=4295", "line=nan"})
    EXPECT_TRUE(llvm::errorToBool(parseThreshold(Text).takeError()))
        << Text.str();
}

TEST(Gate, PrintsThresholdsAsTheyWereMeant) {
  for (std::string Percent : {"0%", "80%", "100%", "99.05%"})
    EXPECT_EQ(llvm::cantFail(parseThreshold("mcdc=" + Percent)).percent(),
              Percent);
}

TEST(Gate, RefusesDamageAndFailuresUnlessTold) {
  MadeSession S;
  S.add(unitOf({stmt()}));
  EXPECT_TRUE(judge(S.results(), {}).passes());
  S.add({.Sources = {{.Path = "/b.c"}}, .Failure = "too deep"});
  S.Recorded.Damaged.push_back({"x.counts", "truncated"});
  EXPECT_EQ(judge(S.results(), {}).Refused.size(), 2U);
  EXPECT_FALSE(judge(S.results(), {}).passes());
  Gate Lenient;
  for (const Finding &F : allFindings())
    Lenient.Refuses[&F] = false;
  EXPECT_TRUE(judge(S.results(), Lenient).passes());
}

TEST(Gate, ChecksConservationOfCountsOnly) {
  MadeSession S;
  // The statement starts more often than its block.
  RecordedUnit &U = S.add(unitOf({stmt()}), {{2, Counter::Started}});
  const Gate G = {.Conservation = AbruptEnds::Possible};
  EXPECT_FALSE(judge(S.results(), G).passes());
  U.Model.Mode = CountMode::Hit;
  EXPECT_TRUE(judge(S.results(), G).passes());
}

} // namespace
