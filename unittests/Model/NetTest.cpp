// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Explores the nets, to show that they preserve their tokens and judge terms as
// the definition of effectiveness does.

#include "RandomModels.h"
#include "Reachability.h"
#include "gbt/Model/Decision.h"
#include "gmock/gmock.h"

using namespace gbt;
using namespace gbt::build;
using testing::UnorderedElementsAre;
using Kind = NetPlace::Kind;

namespace {

PlaceIndex placeOf(const Net &N, ItemIndex Owner, StringRef Name) {
  for (PlaceIndex P : N.Items[Owner].places())
    if (N.Places[P].Name == Name)
      return P;
  ADD_FAILURE() << "no place " << Name.str();
  return 0;
}

uint64_t tokens(const Net &N, const Marking &M, ItemIndex Owner, Kind Is) {
  uint64_t Sum = 0;
  for (auto [P, Count] : M)
    if (N.Places[P].Owner == Owner && N.Places[P].Is == Is)
      Sum += Count;
  return Sum;
}

/// From one token on its entry, an item's net must end with one on an exit, and
/// with nothing left behind but verdicts. Its children are collapsed, so this
/// is the step of an induction over the tree.
void expectPreservesToken(const Function &F, const Net &N, ItemIndex Index) {
  SCOPED_TRACE(name(F.Items[Index].Kind).str() + " " + std::to_string(Index));
  std::vector<Marking> Starts = {{{N.Items[Index].Entry, 1}}};
  if (F.Items[Index].Is == Role::Operand) {
    Starts.push_back(Starts[0]);
    Starts[0][placeOf(N, Index, "sU")] = 1;
    Starts[1][placeOf(N, Index, "sTW")] = Starts[1][placeOf(N, Index, "sFW")] =
        1;
  }
  for (const Marking &Start : Starts) {
    for (const Marking &Dead :
         deadMarkings(withoutCounters(N, collapsed(F, N, Index)), Start)) {
      EXPECT_EQ(tokens(N, Dead, Index, Kind::Exit), 1U);
      for (auto [P, Count] : Dead) {
        const NetPlace &Left = N.Places[P];
        EXPECT_TRUE(Left.Is == Kind::Verdict ||
                    (Left.Is == Kind::Exit && Left.Owner == Index))
            << "a token is stuck on " << Left.Name << " of " << Left.Owner;
        EXPECT_EQ(Count, 1U);
      }
    }
  }
}

void expectAllPreserveTokens(const Function &F) {
  Net N = buildNet(F);
  for (ItemIndex Index : llvm::seq<ItemIndex>(F.Items.size()))
    expectPreservesToken(F, N, Index);
}

/// The exits that the item \p Index can reach, with its children in full. By
/// default it is the first statement.
std::set<std::string> exitsOf(Trees Body, ItemIndex Index = 2) {
  Function F = function(std::move(Body));
  Net N = buildNet(F);
  std::vector<Transition> Inside;
  for (const ItemNet &Part : ArrayRef(N.Items).drop_front(Index))
    llvm::append_range(Inside, Part.Transitions);
  // Verdicts pile up in a loop as counters do.
  for (Transition &T : Inside)
    llvm::erase_if(T.Outputs, [&](PlaceIndex P) {
      return N.Places[P].Name == "sT2" || N.Places[P].Name == "sF2";
    });
  std::set<std::string> Exits;
  for (const Marking &Dead :
       deadMarkings(withoutCounters(N, Inside), {{N.Items[Index].Entry, 1}}))
    for (auto [P, Count] : Dead)
      Exits.insert(N.Places[P].Name);
  return Exits;
}

TEST(Net, EveryKindOfItemPreservesItsToken) {
  Trees Jumps = {ifThen(term(), {breakStmt()}),
                 ifThen(!term(), {continueStmt()}),
                 ifThen(term(), {gotoStmt()}), ifThen(term(), {throwStmt()}),
                 ifThen(constant(false), {returnStmt()})};
  Tree Eager =
      compound(ItemKind::And, term(), !compound(ItemKind::Or, term(), term()));
  // The statement expression jumps out of a term.
  Tree Leaving = orElse(term(), term().with(block({returnStmt()})));
  Function F = function({
      stmt()
          .flagged(&Item::IsLabelled)
          .with(
              conditional(Eager).with(andThen(term(), term()), Role::TrueArm)),
      loop(Leaving, Jumps),
      doLoop({switchStmt({block(Jumps), block()}),
              tryStmt(Jumps, {block(Jumps), block()})},
             term()),
  });
  std::set<ItemKind> Kinds;
  for (const Item &I : F.Items)
    Kinds.insert(I.Kind);
  EXPECT_EQ(Kinds.size(), unsigned(ItemKind::Term) + 1);
  expectAllPreserveTokens(F);
}

TEST(Net, ItemsOfRandomFunctionsPreserveTheirTokens) {
  for (unsigned Seed = 0; Seed < 150 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    expectAllPreserveTokens(RandomModels(Seed).function(3));
  }
}

TEST(Net, JumpsEndAtTheirTargets) {
  EXPECT_THAT(exitsOf({stmt()}), UnorderedElementsAre("sN", "sA"));
  EXPECT_THAT(exitsOf({throwStmt()}), UnorderedElementsAre("sA"));
  EXPECT_THAT(exitsOf({returnStmt()}), UnorderedElementsAre("sAR", "sA"));
  EXPECT_THAT(exitsOf({returnStmt()}, 0), UnorderedElementsAre("sN", "sA"));
  EXPECT_THAT(exitsOf({doLoop({breakStmt(), returnStmt()}, term())}),
              UnorderedElementsAre("sN"));
  EXPECT_THAT(exitsOf({doLoop({continueStmt()}, constant(false))}),
              UnorderedElementsAre("sN"));
  EXPECT_THAT(exitsOf({loop(constant(true), {gotoStmt()})}),
              UnorderedElementsAre("sAG", "sA"));
  EXPECT_THAT(exitsOf({tryStmt({throwStmt()}, {block({gotoStmt()})})}),
              UnorderedElementsAre("sAG", "sA"));
  // A switch takes a break, and lets a continue through.
  Tree Switch = switchStmt({block({breakStmt()})}, block({continueStmt()}));
  EXPECT_THAT(exitsOf({doLoop({Switch}, term())}, 4),
              testing::IsSupersetOf({"sN", "sAC"}));
}

/// For each way through the decision \p Root that gives it a value, the values
/// of the terms, and which of them the net found effective.
std::map<Vector, std::vector<bool>> verdicts(const Function &F,
                                             ItemIndex Root) {
  Net N = buildNet(F);
  std::map<Vector, std::vector<bool>> Result;
  for (const Marking &Dead :
       deadMarkings(allTransitions(N), {{N.Items[0].Entry, 1}})) {
    std::set<std::pair<ItemIndex, std::string>> Counted;
    for (auto [P, Count] : Dead)
      Counted.emplace(N.Places[P].Owner, N.Places[P].Name);
    Vector Values;
    std::vector<bool> Effective;
    for (ItemIndex Term : termsOf(F, Root)) {
      auto Has = [&](const char *Name) {
        return Counted.contains({Term, Name});
      };
      bool Ended = Has("sCT") || Has("sCF");
      EXPECT_EQ(Has("sCTW") + Has("sCFW") + Has("sCU"), int(Ended));
      Values.push_back(Ended ? std::optional(Has("sCT")) : std::nullopt);
      Effective.push_back(Has(Has("sCT") ? "sCTW" : "sCFW"));
    }
    if (Counted.contains({Root, "sCA"}))
      EXPECT_THAT(Effective, testing::Each(false));
    else
      EXPECT_EQ(Result.try_emplace(Values, Effective).first->second, Effective);
  }
  return Result;
}

TEST(Net, TermsAreEffectiveAsInTheTableOfTheThesis) {
  auto Table = [](ItemKind Operator) {
    std::string Rows;
    Function F = function({stmt().with(compound(Operator, term(), term()))});
    for (const auto &[Values, Effective] : verdicts(F, 3)) {
      for (std::optional<bool> Value : Values)
        Rows += Value ? "FT"[*Value] : '-';
      Rows += std::string(":") + (Effective[0] ? "X" : "") +
              (Effective[1] ? "Y" : "") + " ";
    }
    return Rows;
  };
  EXPECT_EQ(Table(ItemKind::And), "FF: FT:X TF:Y TT:XY ");
  EXPECT_EQ(Table(ItemKind::AndThen), "F-:X TF:Y TT:XY ");
  EXPECT_EQ(Table(ItemKind::Or), "FF:XY FT:Y TF:X TT: ");
  EXPECT_EQ(Table(ItemKind::OrElse), "FF:XY FT:Y T-:X ");
}

TEST(Net, RandomDecisionsAreJudgedAsDecisionTreeDoes) {
  for (unsigned Seed = 0; Seed < 40 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    Function F =
        function({stmt().with(RandomModels(Seed).decision(1 + Seed % 4))});
    DecisionTree Tree(F, 3);
    VectorNumbering Numbering(F, 3);
    std::map<Vector, std::vector<bool>> Expected;
    for (uint64_t Number : llvm::seq(Numbering.size()))
      if (std::optional<Vector> V = Numbering.decode(Number))
        Expected[*V] = Tree.effectiveTerms(*V);
    EXPECT_EQ(verdicts(F, 3), Expected);
  }
}

} // namespace
