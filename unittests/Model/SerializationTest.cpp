// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Serialization.h"
#include "RandomModels.h"
#include "gbt/Model/Verifier.h"
#include "gmock/gmock.h"

using namespace gbt;
using namespace gbt::build;
using testing::HasSubstr;

/// Why \p Serialized is refused, or "accepted".
static std::string verdict(StringRef Serialized) {
  Expected<Unit> Read = deserializeUnit(Serialized);
  return Read ? "accepted" : llvm::toString(Read.takeError());
}

static Unit roundTrip(const Unit &U) {
  return llvm::cantFail(deserializeUnit(serializeUnit(U)));
}

TEST(Serialization, KeepsRandomModels) {
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    RandomModels Random(Seed);
    Unit U = unit({Random.function(3), Random.function(2)});
    EXPECT_EQ(roundTrip(U), U) << "seed " << Seed;
  }
}

TEST(Serialization, KeepsEveryField) {
  Unit U = unit({function({ifThen(!constant(true), {gotoStmt()})}, "a::b")});
  U.Config = std::string("with\0zero", 9);
  U.Mode = CountMode::Atomic;
  U.Failure = "failed";
  U.Sources.push_back({"/\xff b.h", {true, false, true}, UINT64_MAX, {1, 2}});
  U.Omissions = {{{1, 7, 9, 11}, "reason"}};
  Function &F = U.Functions[0];
  F.Used = Use::CompileTime;
  F.At = {1, UINT32_MAX, UINT32_MAX, UINT64_MAX};
  F.Decisions[0].Key = UINT64_MAX;
  F.Items[2].At = {0, 0, UINT32_MAX, 1};
  F.Items[2].IsLabelled = true;
  F.Items[3].Text = "x > 0";
  F.Items[5].EndIsUnobserved = true;
  U.Traits = {{"char", "unsigned"}};
  U.Renames = {{"main", "tested_main"}};
  U.Sources[1].ExpandedHash = UINT64_MAX;
  U.Sources[1].ExportsConstants = true;
  F.Instances = {0, 7};
  U.CountedPaths = {{U.NumProbes - 1, 0, 0}, {}};
  EXPECT_EQ(roundTrip(U), U);
  U = unit({function({stmt()})});
  U.CountedPaths = {{0}};
  EXPECT_EQ(roundTrip(U), U);
}

TEST(Serialization, KeepsDeepNesting) {
  Unit U = unit({function({})});
  Function &F = U.Functions[0];
  for (ItemIndex Parent = 1; Parent < 100000; ++Parent) {
    F.Items[Parent].Children.push_back(Parent + 1);
    F.Items.push_back(Parent % 2
                          ? Item{ItemKind::Primitive, Role::Statement, Parent}
                          : Item{ItemKind::Block, Role::SubExpression, Parent});
  }
  EXPECT_EQ(roundTrip(U), U);
}

TEST(Serialization, HashTellsUnitsApart) {
  Unit A = unit({function({stmt()})}), B = A;
  EXPECT_EQ(unitHash(serializeUnit(A)), unitHash(serializeUnit(B)));
  B.Mode = CountMode::Hit;
  EXPECT_NE(unitHash(serializeUnit(A)), unitHash(serializeUnit(B)));
}

TEST(Serialization, NoticesDamage) {
  Unit U = unit({RandomModels(1).function(2)});
  std::string Bytes = serializeUnit(U);
  for (size_t Size = 0; Size < Bytes.size(); ++Size) {
    EXPECT_EQ(verdict(Bytes.substr(0, Size)), "the model is truncated");
    // Zstandard has a few bits that mean nothing.
    std::string Changed = Bytes;
    Changed[Size] ^= 0x10;
    EXPECT_EQ(llvm::expectedToOptional(deserializeUnit(Changed)).value_or(U),
              U);
  }
  EXPECT_EQ(verdict("#include <stdio.h>"), "not a gbt model");
  Bytes[ModelFormat.Magic.size()] = 4;
  EXPECT_THAT(verdict(Bytes), HasSubstr("version 4, from a newer gbt"));
}

TEST(Serialization, RefusesMalformedModels) {
  enum : ItemIndex {
    Body = 1,
    Loop,
    And,
    Or,
    A,
    B,
    C,
    LoopBody,
    Break,
    Switch,
    Default
  };
  const Unit Valid = unit(
      {function({loop(andThen(orElse(term(), term()), term()), {breakStmt()}),
                 switchStmt({})})});
  ASSERT_EQ(verdict(serializeUnit(Valid)), "accepted");

  using Change = void (*)(Unit &, Function &);
  const std::pair<const char *, Change> Cases[] = {
      {"more than", [](Unit &U, Function &) { U.NumProbes = MaxProbes + 1; }},
      {"no main file", [](Unit &U, Function &) { U.Sources.clear(); }},
      {"no place", [](Unit &U, Function &) { U.Omissions = {{{1}}}; }},
      {"no place", [](Unit &, Function &F) { F.At.First = 1; }},
      {"no place", [](Unit &, Function &F) { F.Items[A].At.Source = 1; }},
      {"no program", [](Unit &, Function &F) { F.Items.clear(); }},
      {"out of range",
       [](Unit &, Function &F) { F.Items[A].Kind = ItemKind(99); }},
      {"pre-order", [](Unit &, Function &F) { F.Items[Break].Parent = Break; }},
      {"pre-order",
       [](Unit &, Function &F) { F.Items[Default].Parent = LoopBody; }},
      {"cannot be the operand",
       [](Unit &, Function &F) { F.Items[B].Kind = ItemKind::Block; }},
      {"wrong children",
       [](Unit &, Function &F) { F.Items[C].Kind = ItemKind::And; }},
      {"wrong children",
       [](Unit &, Function &F) { F.Items[Loop].Kind = ItemKind::If; }},
      {"wrong target",
       [](Unit &, Function &F) { F.Items[Break].Target = Body; }},
      {"wrong target",
       [](Unit &, Function &F) { F.Items[Break].Target = Switch; }},
      {"no statement",
       [](Unit &, Function &F) { F.Items[0].EndIsUnobserved = true; }},
      {"one default",
       [](Unit &, Function &F) { F.Items[Default].Is = Role::Case; }},
      {"a probe",
       [](Unit &U, Function &F) { F.Items[A].Probes[0].Probe = U.NumProbes; }},
      {"a path", [](Unit &U, Function &) { U.CountedPaths = {{U.NumProbes}}; }},
      {"next decision", [](Unit &, Function &F) { F.Decisions.clear(); }},
      {"no root",
       [](Unit &, Function &F) { F.Decisions.push_back({Default}); }},
      {"vectors", [](Unit &, Function &F) { ++F.Decisions[0].FirstProbe; }},
      {"vectors",
       [](Unit &, Function &F) {
         F.Decisions[0].Recorded = Recording::ByLastTerm;
       }},
  };
  for (auto [Cause, Apply] : Cases) {
    Unit U = Valid;
    Apply(U, U.Functions[0]);
    EXPECT_THAT(verdict(serializeUnit(U)), HasSubstr(Cause));
  }
}
