// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compares the numbering and the analyses of decisions with their definitions,
// worked out by brute force.

#include "gbt/Model/Decision.h"
#include "RandomModels.h"
#include "llvm/ADT/Sequence.h"
#include "gmock/gmock.h"
#include <map>
#include <set>

using namespace gbt;
using namespace gbt::build;
using llvm::seq;
using testing::ElementsAre;

namespace {

/// The root of the decision in a function from decide().
constexpr ItemIndex Root = 3;

Function decide(Tree Expression) {
  return function({stmt().with(std::move(Expression))});
}

Vector vec(StringRef Text) {
  Vector V;
  for (char C : Text)
    V.push_back(C == '-' ? std::nullopt : std::optional(C == 'T'));
  return V;
}

/// One evaluation, straight from the language's rules.
struct Evaluation {
  Evaluation(const Function &F, uint32_t Bits) : F(F) {
    std::vector<ItemIndex> Terms;
    for (auto [Index, I] : llvm::enumerate(F.Items))
      if (I.Kind == ItemKind::Term)
        Terms.push_back(Index);
    for (auto [Position, Term] : llvm::enumerate(Terms))
      Inputs[Term] = F.Items[Term].constant().value_or(Bits >> Position & 1);
    Result = run(Root);
    for (ItemIndex Term : Terms) {
      bool Ran = Own.contains(Term);
      Values.push_back(Ran ? std::optional(Own[Term]) : std::nullopt);
      Effective.push_back(Ran && rerun(Root, Term) != Result);
    }
  }

  bool run(ItemIndex Index) {
    const Item &I = F.Items[Index];
    auto Operand = [&](unsigned Side) { return run(I.Children[Side]); };
    bool Value = false;
    if (I.Kind == ItemKind::Term)
      Value = Inputs[Index];
    else if (I.Kind == ItemKind::AndThen)
      Value = Operand(0) && Operand(1);
    else if (I.Kind == ItemKind::OrElse)
      Value = Operand(0) || Operand(1);
    else
      Value = int(Operand(0)) + int(Operand(1)) > int(I.Kind == ItemKind::And);
    Own[Index] = Value;
    return Value != I.IsNegated;
  }

  /// With one term flipped, and without the operands that were skipped.
  bool rerun(ItemIndex Index, ItemIndex Flipped) {
    const Item &I = F.Items[Index];
    if (I.Kind == ItemKind::Term)
      return (Own[Index] != (Index == Flipped)) != I.IsNegated;
    bool Value = rerun(I.Children[0], Flipped);
    if (Own.contains(I.Children[1])) {
      bool Right = rerun(I.Children[1], Flipped);
      bool IsAnd = I.Kind == ItemKind::And || I.Kind == ItemKind::AndThen;
      Value = IsAnd ? Value && Right : Value || Right;
    }
    return Value != I.IsNegated;
  }

  const Function &F;
  std::map<ItemIndex, bool> Inputs, Own;
  Vector Values;
  std::vector<bool> Effective;
  bool Result;
};

/// A random decision, with all of its evaluations.
struct Sample {
  explicit Sample(unsigned Seed)
      : Random(Seed), NumTerms(1 + Seed % 7),
        F(decide(Random.decision(NumTerms))), Tree(F, Root) {
    for (uint32_t Bits : seq(1U << NumTerms)) {
      Evaluation E(F, Bits);
      All.try_emplace(E.Values, E);
    }
  }

  std::vector<Vector> someVectors(unsigned Odds) {
    std::vector<Vector> Some;
    for (const auto &[V, E] : All)
      if (Random.oneIn(Odds))
        Some.insert(Some.begin() + Random.below(Some.size() + 1), V);
    return Some;
  }

  bool isPair(size_t Term, const Vector &A, const Vector &B) const {
    for (size_t Other : seq(A.size()))
      if (Other != Term && A[Other] && B[Other] && A[Other] != B[Other])
        return false;
    return A[Term] == false && B[Term] == true &&
           All.at(A).Result != All.at(B).Result;
  }

  std::set<size_t> termsWithPairs(ArrayRef<Vector> Vectors) const {
    std::set<size_t> Terms;
    for (size_t Term : seq(NumTerms))
      for (const Vector &A : Vectors)
        for (const Vector &B : Vectors)
          if (isPair(Term, A, B))
            Terms.insert(Term);
    return Terms;
  }

  RandomModels Random;
  unsigned NumTerms;
  Function F;
  DecisionTree Tree;
  std::map<Vector, Evaluation> All;
};

void forEachSample(llvm::function_ref<void(Sample &)> Check) {
  for (unsigned Seed = 0; Seed < 700 && !testing::Test::HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    Sample S(Seed);
    Check(S);
  }
}

/// `t0 && t1 && ...`, built without recursion.
Function longChain(unsigned NumTerms) {
  Function F = function({stmt()});
  auto Add = [&](ItemKind Kind, ItemIndex Parent) {
    F.Items[Parent].Children.push_back(F.Items.size());
    Role Is = Parent < Root ? Role::SubExpression : Role::Operand;
    F.Items.push_back({.Kind = Kind, .Is = Is, .Parent = Parent});
  };
  for (unsigned Count : seq(NumTerms))
    Add(Count + 1 < NumTerms ? ItemKind::AndThen : ItemKind::Term,
        F.Items.size() - 1);
  for (unsigned Count : llvm::reverse(seq(NumTerms - 1)))
    Add(ItemKind::Term, Root + Count);
  return F;
}

/// `(a || b) && (c || d) && ...`
Tree clauses(unsigned Count) {
  Tree Result = orElse(term(), term());
  while (--Count)
    Result = andThen(std::move(Result), orElse(term(), term()));
  return Result;
}

TEST(VectorNumbering, NumbersTheExampleOfItsHeader) {
  Function F = decide(andThen(orElse(term(), term()), term()));
  VectorNumbering Numbering(F, Root);
  std::vector<std::optional<Vector>> Decoded;
  for (uint64_t Number : seq(Numbering.size()))
    Decoded.push_back(Numbering.decode(Number));
  EXPECT_THAT(Decoded, ElementsAre(vec("FF-"), vec("FTF"), vec("FTT"),
                                   vec("T-F"), vec("T-T")));
  EXPECT_FALSE(Numbering.isChain());
}

TEST(VectorNumbering, GivesEachVectorItsOwnNumber) {
  forEachSample([](Sample &S) {
    VectorNumbering Numbering(S.F, Root);
    std::map<uint64_t, Vector> ByNumber;
    for (const auto &[V, E] : S.All) {
      uint64_t Number = 0;
      for (auto [Term, Value] : llvm::zip_equal(S.Tree.terms(), V))
        Number += Value == true ? Numbering.weight(Term) : 0;
      EXPECT_LT(Number, Numbering.size());
      EXPECT_TRUE(ByNumber.try_emplace(Number, V).second);
    }
    std::map<uint64_t, Vector> Decoded;
    for (uint64_t Number : seq(Numbering.size() + 2))
      if (std::optional<Vector> V = Numbering.decode(Number))
        Decoded[Number] = *V;
    EXPECT_EQ(Decoded, ByNumber);
  });
}

TEST(VectorNumbering, IsAChainIfTheLastTermTellsTheVector) {
  forEachSample([](Sample &S) {
    std::set<std::pair<ItemIndex, bool>> Ends;
    for (const auto &[V, E] : S.All) {
      std::pair<ItemIndex, bool> End;
      for (auto [Term, Value] : llvm::zip_equal(S.Tree.terms(), V))
        if (Value && !S.F.Items[Term].constant())
          End = {Term, *Value};
      Ends.insert(End);
    }
    bool IsEager = llvm::any_of(S.F.Items, [](const Item &I) {
      return I.Kind == ItemKind::And || I.Kind == ItemKind::Or;
    });
    VectorNumbering Numbering(S.F, Root);
    if (Numbering.isChain() || !IsEager) {
      EXPECT_EQ(Numbering.isChain(), Ends.size() == S.All.size());
      EXPECT_EQ(Numbering.size(), S.All.size());
    }
  });
}

TEST(VectorNumbering, Saturates) {
  VectorNumbering Numbering(decide(clauses(128)), Root);
  EXPECT_EQ(Numbering.size(), UINT64_MAX);
  EXPECT_FALSE(Numbering.isChain());
}

TEST(DecisionTree, KnowsResultsAndEffectiveTerms) {
  forEachSample([](Sample &S) {
    for (const auto &[V, E] : S.All) {
      EXPECT_EQ(S.Tree.result(V), E.Result);
      EXPECT_EQ(S.Tree.effectiveTerms(V), E.Effective);
    }
  });
}

TEST(DecisionTree, KnowsWhatConstantsRuleOut) {
  forEachSample([](Sample &S) {
    auto Ever = [&](auto Holds) {
      return llvm::any_of(llvm::make_second_range(S.All), Holds);
    };
    for (bool Value : {false, true}) {
      for (ItemIndex Index : seq<ItemIndex>(Root, S.F.Items.size()))
        EXPECT_EQ(S.Tree.canEvaluateTo(Index, Value),
                  Ever([&](const Evaluation &E) {
                    return E.Own.contains(Index) && E.Own.at(Index) == Value;
                  }));
      for (size_t Term : seq(S.NumTerms))
        EXPECT_EQ(S.Tree.canBeEffective(Term, Value),
                  Ever([&](const Evaluation &E) {
                    return E.Effective[Term] && E.Values[Term] == Value;
                  }));
    }
    std::set<size_t> Independent = S.termsWithPairs(S.someVectors(1));
    for (size_t Term : seq(S.NumTerms))
      EXPECT_EQ(S.Tree.canBeIndependent(Term), Independent.contains(Term));
  });
}

TEST(DecisionTree, FindsJustThePairsThatExist) {
  forEachSample([](Sample &S) {
    std::vector<Vector> Seen = S.someVectors(2);
    std::set<size_t> Found;
    for (auto [Term, Pair] : llvm::enumerate(S.Tree.independencePairs(Seen))) {
      if (!Pair)
        continue;
      EXPECT_TRUE(S.isPair(Term, Seen[Pair->first], Seen[Pair->second]));
      Found.insert(Term);
    }
    EXPECT_EQ(Found, S.termsWithPairs(Seen));
  });
}

TEST(DecisionTree, MissingVectorsCompleteEveryPossiblePair) {
  forEachSample([](Sample &S) {
    std::set<size_t> Possible = S.termsWithPairs(S.someVectors(1));
    for (unsigned Odds : {1, 2, 4, 1000}) {
      std::vector<Vector> Seen = S.someVectors(Odds);
      size_t Lacking = Possible.size() - S.termsWithPairs(Seen).size();
      std::vector<Vector> Missing = S.Tree.missingVectors(Seen);
      if (Seen.empty() || Lacking == 0)
        EXPECT_EQ(Missing.size(), Lacking + (Lacking != 0));
      else
        EXPECT_LE(Missing.size(), Lacking + 1);
      for (const Vector &V : Missing) {
        ASSERT_TRUE(S.All.contains(V));
        EXPECT_FALSE(llvm::is_contained(Seen, V));
        Seen.push_back(V);
      }
      EXPECT_EQ(S.termsWithPairs(Seen), Possible);
    }
  });
}

TEST(DecisionTree, OneMissingVectorCanCompleteManyPairs) {
  DecisionTree Tree(longChain(3), Root);
  EXPECT_THAT(Tree.missingVectors({vec("F--"), vec("TF-"), vec("TTF")}),
              ElementsAre(vec("TTT")));
}

TEST(DecisionTree, TermCoverageDoesNotImplyMCDC) {
  DecisionTree Tree(decide(clauses(2)), Root);
  std::vector<Vector> Seen = {vec("T-T-"), vec("FTFT"), vec("FF--"),
                              vec("T-FF")};
  EXPECT_THAT(Tree.independencePairs(Seen),
              ElementsAre(std::pair(2, 0), std::pair(2, 1), std::pair(3, 0),
                          std::nullopt));
  EXPECT_EQ(Tree.missingVectors(Seen).size(), 1U);
}

TEST(DecisionTree, HandlesMoreVectorsThanCanBeListed) {
  DecisionTree Tree(decide(clauses(128)), Root);
  std::vector<Vector> Missing = Tree.missingVectors({});
  EXPECT_EQ(Missing.size(), 257U);
  EXPECT_THAT(Tree.independencePairs(Missing),
              testing::Each(testing::Ne(std::nullopt)));
}

TEST(DecisionTree, DoesNotRecurseOverOperands) {
  constexpr unsigned NumTerms = 100000;
  Function F = longChain(NumTerms);
  VectorNumbering Numbering(F, Root);
  EXPECT_TRUE(Numbering.isChain());
  Vector AllTrue(NumTerms, true);
  EXPECT_EQ(Numbering.decode(NumTerms), AllTrue);
  EXPECT_EQ(DecisionTree(F, Root).effectiveTerms(AllTrue),
            std::vector<bool>(NumTerms, true));
}

} // namespace
