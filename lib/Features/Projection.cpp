// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes the features that some code does not know out of a model, one at a
// time, and always the one that is tied to the fewest others (Dechter, "Bucket
// Elimination", 1999). So no diagram of the whole model is ever made.

#include "gbt/Features/ProductSpace.h"
#include "llvm/ADT/DenseMap.h"
#include <queue>
#include <set>

namespace gbt {

constexpr size_t MostNodes = 200'000;

namespace {

class Projector {
public:
  Projector(const ProductSpace &Space,
            const std::map<FeatureID, FeatureDimension> &Shown)
      : Space(Space), Shown(Shown) {}

  Expected<ProductSet> run(ArrayRef<Constraint> Rules);

private:
  struct Factor {
    Diagram Holds;
    std::vector<unsigned> Support;
  };

  void number(const Formula &F);
  Diagram translate(const Formula &F);
  void require(const Formula &F);
  void add(Diagram Holds);
  size_t degreeOf(unsigned Variable) const;

  const ProductSpace &Space;
  const std::map<FeatureID, FeatureDimension> &Shown;
  /// By feature and bound; without a bound, for its selection.
  std::map<std::pair<FeatureID, std::optional<int64_t>>, unsigned> Variables;
  llvm::DenseMap<const void *, Diagram> Translated;
  std::vector<Factor> Factors;
  /// By variable, the factors that depend on it.
  std::map<unsigned, std::set<size_t>> Buckets;
  /// Those with a single variable, which go first.
  std::vector<size_t> Units;
};

} // namespace

void Projector::number(const Formula &F) {
  if (!Translated.try_emplace(F.identity()).second)
    return;
  if (F.kind() == Formula::Kind::Reaches)
    Variables[{F.feature(), F.number()}];
  else if (F.kind() == Formula::Kind::Selected && !Shown.contains(F.feature()))
    Variables[{F.feature(), std::nullopt}];
  for (const Formula &Operand : F.operands())
    number(Operand);
}

Diagram Projector::translate(const Formula &F) {
  using enum Formula::Kind;
  if (auto Known = Translated.find(F.identity()); Known != Translated.end())
    return Known->second;
  std::vector<Diagram> Operands;
  for (const Formula &Operand : llvm::reverse(F.operands()))
    Operands.push_back(translate(Operand));
  Diagram Holds = Diagram::constant(F.kind() == All);
  if (F.kind() == Selected) {
    const auto Own = Shown.find(F.feature());
    Holds = Own != Shown.end()
                ? Own->second.Selected
                : Diagram::variable(Variables.at({F.feature(), std::nullopt}));
  } else if (F.kind() == Reaches) {
    Holds = Diagram::variable(Variables.at({F.feature(), F.number()}));
  } else if (F.kind() == Not) {
    Holds = ~Operands[0];
  } else if (F.kind() == Same) {
    Holds = ~(Operands[0] ^ Operands[1]);
  } else if (F.kind() == AtLeast) {
    // By count, that so many of the operands so far hold.
    std::vector<Diagram> Counts(
        std::clamp<int64_t>(F.number(), 0, std::ssize(Operands) + 1) + 1);
    Counts[0] = Diagram::constant(true);
    for (const Diagram &Operand : Operands)
      for (size_t Count = Counts.size(); --Count > 0;)
        Counts[Count] |= Operand & Counts[Count - 1];
    Holds = Counts.back();
  } else {
    for (const Diagram &Operand : Operands)
      Holds = F.kind() == All ? Holds & Operand : Holds | Operand;
  }
  return Translated[F.identity()] = Holds;
}

void Projector::require(const Formula &F) {
  if (F.kind() != Formula::Kind::All)
    return add(translate(F));
  for (const Formula &Operand : F.operands())
    require(Operand);
}

void Projector::add(Diagram Holds) {
  std::vector<unsigned> Support = Holds.support();
  for (unsigned Variable : Support)
    Buckets[Variable].insert(Factors.size());
  if (Support.size() == 1 && Support[0] >= Space.numVariables())
    Units.push_back(Factors.size());
  Factors.push_back({std::move(Holds), std::move(Support)});
}

size_t Projector::degreeOf(unsigned Variable) const {
  std::set<unsigned> Neighbours;
  for (size_t Index : Buckets.at(Variable))
    Neighbours.insert(Factors[Index].Support.begin(),
                      Factors[Index].Support.end());
  return Neighbours.size();
}

Expected<ProductSet> Projector::run(ArrayRef<Constraint> Rules) {
  for (const Constraint &Rule : Rules)
    number(Rule.Holds);
  Translated.clear();
  unsigned Next = Space.numVariables();
  for (auto Each = Variables.begin(); Each != Variables.end(); ++Each) {
    const auto [Feature, Bound] = Each->first;
    const Diagram Own = Diagram::variable(Each->second = Next++);
    if (!Bound)
      continue;
    if (Each != Variables.begin() && std::prev(Each)->first.first == Feature &&
        std::prev(Each)->first.second)
      add(~Own | Diagram::variable(Next - 2));
    if (auto Is = Shown.find(Feature); Is != Shown.end())
      add(~(
          Is->second.Selected &
          (Own ^ Space.where(Is->second.Index, [Least = *Bound](MacroValue V) {
            return V.value_or(0) >= Least;
          }))));
  }
  for (const Constraint &Rule : Rules)
    require(Rule.Holds);

  auto Take = [&](size_t Index) {
    for (unsigned Variable : std::exchange(Factors[Index].Support, {}))
      Buckets[Variable].erase(Index);
    return std::exchange(Factors[Index].Holds, Diagram::constant(true));
  };
  auto TooLarge = [] {
    return llvm::createStringError(
        "the feature model ties the features of this code together in too "
        "many ways; name some of them with --features, and no model");
  };
  // A degree is as of when it was last worked out.
  std::priority_queue<std::pair<int64_t, unsigned>> Queue;
  for (unsigned Variable : llvm::make_first_range(Buckets))
    if (Variable >= Space.numVariables())
      Queue.emplace(0, Variable);
  while (!Queue.empty()) {
    if (!Units.empty()) {
      const Diagram Literal = Take(Units.back());
      Units.pop_back();
      if (!Literal.isConstant())
        for (size_t Index : std::set(Buckets[Literal.top()]))
          add(Take(Index).given(Literal));
      continue;
    }
    const auto [Priority, Variable] = Queue.top();
    Queue.pop();
    if (const auto Now = -int64_t(degreeOf(Variable)); Now < Priority) {
      Queue.emplace(Now, Variable);
      continue;
    }
    Diagram All = Diagram::constant(true);
    for (size_t Index : std::set(Buckets[Variable]))
      if ((All &= Take(Index)).size() > MostNodes)
        return TooLarge();
    add(All.exists(Diagram::variable(Variable)));
  }
  ProductSet Valid = Diagram::constant(true);
  for (const Factor &Each : Factors)
    if (!Each.Holds.isTrue() && (Valid &= Each.Holds).size() > MostNodes)
      return TooLarge();
  return Valid;
}

Expected<ProductSet>
projectRules(ArrayRef<Constraint> Rules, const ProductSpace &Space,
             const std::map<FeatureID, FeatureDimension> &Shown) {
  return Projector(Space, Shown).run(Rules);
}

} // namespace gbt
