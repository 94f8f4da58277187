// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FamilyVerdicts.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/MapVector.h"

namespace gbt::family {

constexpr StringRef NoTime = "the time ran out before these products were read";

/// Few tests that cover \p G on \p Covered, each with the products on which it
/// is needed.
static llvm::MapVector<const FamilyTest *, ProductSet>
witnessesOf(const GoalRecord &G, ProductSet Covered,
            const ProductSpace &Space) {
  llvm::MapVector<const FamilyTest *, ProductSet> Tests;
  for (const GoalRecord::Way &W : G.Ways) {
    const ProductSet Met = W.First->On & W.Second->On & W.Within & Covered;
    if (Met.isFalse())
      continue;
    Covered -= Met;
    for (const Sighting *S : {W.First, W.Second}) {
      auto Widest = S->By;
      sortBy(Widest,
             [&](auto &Each) { return -Space.count(Each.second & Met); });
      ProductSet Left = Met;
      for (const auto &[T, On] : Widest) {
        if (!Left.meets(On & T->On))
          continue;
        Tests[T] |= Met & On;
        Left -= On;
      }
    }
  }
  return Tests;
}

/// Stands for the goals that no variant has shown.
static GoalVerdict placeholderFor(const Outline &Code, const Chunk &C) {
  const UnitFile &F = Code.Files[C.File];
  uint32_t Name = C.First;
  for (uint32_t At = C.End - 1; At-- > C.First;)
    if (C.Declares.contains(F.spelling(At).str()) && F.spelling(At + 1) == "(")
      Name = At;
  GoalVerdict V{F.path().str(), F.Text->position(F.lexed().Tokens[Name]),
                F.spelling(Name).str(), "goal", "reached"};
  V.Text = V.Function;
  V.Description =
      "the goals that `" + V.Text + "` has in other products are met";
  V.Reason = NoTime;
  return V;
}

std::vector<GoalVerdict> judge(const Expedition &Trip, const Presence &Has) {
  const ProductSpace &Space = Has.Space;
  const ProductSet &Valid = Space.valid(), &Broken = Trip.All.broken();
  std::map<unsigned, std::pair<ProductSet, std::string>> Known;
  auto Describe = [&](const ProductSet &Set) {
    const auto [Entry, IsNew] = Known.try_emplace(Set.id());
    if (IsNew)
      Entry->second = {Set, Space.describe(Set, Valid).str()};
    return Entry->second.second;
  };
  auto Share = [&](GoalVerdict &V, const ProductSet &Covered,
                   const ProductSet &Unknown) {
    V.Products = {Describe(Covered), Describe(Valid - Covered - Unknown),
                  Describe(Unknown)};
    const bool IsEnough = Unknown.isFalse() || Trip.Mode == FamilyMode::Once;
    V.Is = IsEnough && !Covered.isFalse() ? Verdict::Covered
           : Unknown.isFalse()            ? Verdict::Infeasible
                                          : Verdict::Unknown;
  };

  std::vector<GoalVerdict> Verdicts;
  std::map<ChunkIndex, ProductSet> Unread;
  for (const auto &[Index, Left] : Trip.All.left()) {
    const ProductSet On = Left - Broken;
    if (On.isFalse())
      continue;
    Unread[Trip.All.isWhole() ? None : Index] |= On;
    GoalVerdict &V =
        Verdicts.emplace_back(placeholderFor(Has.Code, Has.Code.Chunks[Index]));
    V.IsElsewhere = !Trip.All.isOurs(Index);
    Share(V, {}, On);
  }
  for (const GoalRecord &G : Trip.Book.Goals) {
    if (G.IsExtra)
      continue;
    GoalVerdict &V = Verdicts.emplace_back(G.Described);
    const ProductSet Covered = G.Covered - Broken,
                     Open = G.Present - G.Covered - G.Refuted - Broken,
                     Unseen = (G.Written &
                               Unread[Trip.All.isWhole() ? None : G.Chunk]) -
                              G.Present;
    Share(V, Covered, Open | Unseen | (G.Written & Broken));
    V.Products->Confirmed = G.Confirmed;
    for (const auto &[T, On] : witnessesOf(G, Covered, Space)) {
      V.Tests.push_back(T->Head.Name);
      V.Products->By.emplace_back(T->Head.Name, Describe(On));
    }
    if (V.Is != Verdict::Unknown)
      V.Reason = G.Premises;
    else if (V.IsElsewhere)
      V.Reason = "it is left to another shard";
    else if (!Open.isFalse())
      V.Reason = G.Reason.empty() ? "the time ran out" : G.Reason;
    else
      V.Reason = Unseen.isFalse() ? NotCompiled : NoTime;
  }
  sortBy(Verdicts, [](const GoalVerdict &V) {
    return std::tuple(V.File, V.At.Line, V.At.Column);
  });
  return Verdicts;
}

} // namespace gbt::family
