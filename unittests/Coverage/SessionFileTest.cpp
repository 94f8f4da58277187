// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/SessionFile.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Model/Serialization.h"
#include "gmock/gmock.h"
#include <random>

using namespace gbt;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint32_t NumProbes = 50;

static std::string model(std::string Path, CountMode Mode = CountMode::Count) {
  return serializeUnit(
      {.Mode = Mode, .Sources = {{std::move(Path)}}, .NumProbes = NumProbes});
}

static RecordedUnit &add(Session &S, StringRef Model) {
  return llvm::cantFail(addUnit(S, Model));
}

static Session merge(ArrayRef<Session> Parts) {
  Session Sum;
  for (const Session &Part : Parts)
    llvm::cantFail(readSessionFile(Sum, serializeSession(Part)));
  return Sum;
}

TEST(SessionFile, KeepsEverything) {
  Session S;
  RecordedUnit &Ran = add(S, model("ran.c"));
  Ran.Tests = {{"", {}}, {"a/b, \"c\"\n\xff", {{0, 1}, {49, UINT64_MAX}}}};
  Ran.Texts["ran.c"] = std::make_shared<std::string>("int a;\r\n");
  add(S, model("never-ran.c"));
  S.Damaged = {{"path", "cause"}};

  Session Read = merge(S);
  ASSERT_EQ(Read.Units.size(), 2U);
  EXPECT_EQ(add(Read, model("ran.c")).Model, Ran.Model);
  EXPECT_EQ(add(Read, model("ran.c")).Tests, Ran.Tests);
  EXPECT_EQ(*add(Read, model("ran.c")).Texts.at("ran.c"), "int a;\r\n");
  EXPECT_TRUE(add(Read, model("never-ran.c")).Tests.empty());
  ASSERT_EQ(Read.Damaged.size(), 1U);
  EXPECT_EQ(Read.Damaged[0].Path, "path");
  EXPECT_EQ(Read.Damaged[0].Cause, "cause");
}

TEST(SessionFile, StoresEqualTextsOnce) {
  Session S;
  for (const char *Path : {"a.c", "b.c"})
    add(S, model(Path)).Texts["x.h"] = std::make_shared<std::string>("shared");
  std::string Payload =
      llvm::cantFail(unseal(SessionFormat, serializeSession(S)));
  EXPECT_EQ(StringRef(Payload).count("shared"), 1U);
}

TEST(SessionFile, MergingAddsCounts) {
  std::mt19937 Random(1);
  std::vector<Session> Parts(20);
  std::map<ProbeIndex, uint64_t> Sums;
  for (Session &Part : Parts)
    for (ProbeIndex Probe = 0; Probe < NumProbes; Probe += 1 + Random() % 30) {
      uint64_t Count = 1 + Random() % 1000;
      add(Part, model("a.c")).Tests["t"].push_back({Probe, Count});
      Sums[Probe] += Count;
    }
  std::vector<ProbeCount> Wanted;
  for (auto [Probe, Count] : Sums)
    Wanted.push_back({Probe, Count});
  Session Sum = merge(Parts);
  EXPECT_EQ(add(Sum, model("a.c")).Tests["t"], Wanted);
}

TEST(SessionFile, SumsSaturate) {
  Session S;
  add(S, model("count.c")).Tests[""] = {{3, UINT64_MAX - 1}};
  add(S, model("hit.c", CountMode::Hit)).Tests[""] = {{3, 1}};
  Session Sum = merge({S, S});
  EXPECT_THAT(add(Sum, model("count.c")).Tests[""],
              ElementsAre(ProbeCount{3, UINT64_MAX}));
  EXPECT_THAT(add(Sum, model("hit.c", CountMode::Hit)).Tests[""],
              ElementsAre(ProbeCount{3, 1}));
}

TEST(SessionFile, RefusesProbesThatTheUnitLacks) {
  Session S, Read;
  add(S, model("a.c")).Tests[""] = {{NumProbes, 1}};
  EXPECT_THAT(llvm::toString(readSessionFile(Read, serializeSession(S))),
              HasSubstr("corrupted"));
  EXPECT_TRUE(add(Read, model("a.c")).Tests.empty());
}

TEST(SessionBuilder, OneDamagedModelKeepsNoOtherOut) {
  std::string Flipped = model("b.c");
  Flipped[Flipped.size() - 12] ^= 1;
  Session S;
  Error E = addUnits(S, model("a.c") + std::string(3, '\0') + Flipped + "junk" +
                            model("c.c"));
  EXPECT_THAT(llvm::toString(std::move(E)), HasSubstr("wrong checksum"));
  EXPECT_EQ(S.Units.size(), 2U);
}
