// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantity.h"
#include "llvm/Support/MathExtras.h"

namespace gbt::staged {

/// Of an operand that is taken apart value by value, and of two together.
constexpr uint64_t MostValues = 4096, MostPairs = 250'000;

static Error checkSize(uint64_t Size, uint64_t OtherSize = 1) {
  if (std::max(Size, OtherSize) > MostValues)
    return llvm::createStringError(
        "an operand has " + Twine(std::max(Size, OtherSize)) +
        " values, and the limit is " + Twine(MostValues) +
        "; narrow the domains, or compare with constants alone");
  if (Size * OtherSize > MostPairs)
    return llvm::createStringError("the operands have " +
                                   Twine(Size * OtherSize) +
                                   " pairs of values, and the limit is " +
                                   Twine(MostPairs) + "; narrow the domains");
  return Error::success();
}

static Domain domainOf(const auto &Cases) {
  const auto Values = llvm::make_first_range(Cases);
  return Domain(std::vector<int64_t>(Values.begin(), Values.end()));
}

/// Steps share their tails as in a Fenwick tree, which keeps them shallow.
Quantity::Quantity(Cases All, Formula IsDefined)
    : Values(domainOf(All)), Steps(All.size() - 1, Formula::constant(false)),
      IsDefined(std::move(IsDefined)) {
  std::vector<Formula> Each;
  for (std::vector<Formula> &Ways : llvm::make_second_range(All))
    Each.push_back(anyOf(std::move(Ways)));
  for (size_t Rank = Each.size() - 1; Rank > 0; --Rank) {
    const size_t End = std::min(Rank + (Rank & -Rank), Each.size());
    std::vector<Formula> Ways(Each.begin() + Rank, Each.begin() + End);
    if (End < Each.size())
      Ways.push_back(Steps[End - 1]);
    Steps[Rank - 1] = anyOf(std::move(Ways));
  }
}

Formula Quantity::reaches(int64_t Bound) const {
  const uint64_t Rank = Values.rankOf(Bound);
  if (Rank == 0 || Rank == Values.size())
    return Formula::constant(Rank == 0);
  return Held ? Held->reaches(Bound) : Steps[Rank - 1];
}

Formula Quantity::is(int64_t Value) const {
  return Values.contains(Value)
             ? allOf({reaches(Value), negated(reaches(Value + 1))})
             : Formula::constant(false);
}

static std::optional<int64_t> compute(char Operator, int64_t A, int64_t B) {
  int64_t Result;
  if (Operator != '*')
    Result = Operator == '+' ? A + B : A / B;
  else if (llvm::MulOverflow(A, B, Result))
    return std::nullopt;
  if (Result < -Domain::Largest || Result > Domain::Largest)
    return std::nullopt;
  return Result;
}

Expected<Quantity::Cases> Quantity::combine(char Operator,
                                            const Quantity &Right) const {
  std::vector<Formula> RightIs;
  for (uint64_t J = 0; J < Right.Values.size(); ++J)
    RightIs.push_back(Right.is(Right.Values[J]));
  Cases All;
  for (uint64_t I = 0; I < Values.size(); ++I) {
    const Formula LeftIs = is(Values[I]);
    for (auto [J, Is] : llvm::enumerate(RightIs)) {
      if (Operator == '/' && Right.Values[J] == 0)
        continue;
      const std::optional<int64_t> Result =
          compute(Operator, Values[I], Right.Values[J]);
      if (!Result)
        return llvm::createStringError(
            "the result can exceed 10^18, which is the limit");
      All[*Result].push_back(allOf({LeftIs, Is}));
    }
  }
  if (All.empty())
    return llvm::createStringError("this always divides by zero");
  return All;
}

/// Says when a sum reaches each value by when its operands reach theirs. From
/// that a solver infers far more than from the cases.
void Quantity::addInOrder(const Quantity &Many, const Quantity &Few) {
  for (auto [Index, Step] : llvm::enumerate(Steps)) {
    std::vector<Formula> Ways;
    for (uint64_t J = 0; J < Few.Values.size(); ++J) {
      const Formula Rest = Many.reaches(Values[Index + 1] - Few.Values[J]);
      Ways.push_back(allOf({Few.reaches(Few.Values[J]), Rest}));
      if (Rest.isConstant(true))
        break;
    }
    Step = anyOf(std::move(Ways));
  }
}

Expected<Quantity> Quantity::apply(char Operator, const Quantity &Right) const {
  if (Error E = checkSize(Values.size(), Right.Values.size()))
    return E;
  if (Operator == '-') {
    Expected<Quantity> Opposite = Right.mapped(std::negate());
    return Opposite ? apply('+', *Opposite) : Opposite.takeError();
  }
  Expected<Cases> All = combine(Operator, Right);
  if (!All)
    return All.takeError();
  std::vector<Formula> Needs = {IsDefined, Right.IsDefined};
  if (Operator == '/')
    Needs.push_back(negated(Right.is(0)));
  Quantity Result(std::move(*All), allOf(std::move(Needs)));
  if (Operator == '+' &&
      Result.Values.size() <= 2 * (Values.size() + Right.Values.size())) {
    const bool HasMore = Values.size() >= Right.Values.size();
    Result.addInOrder(HasMore ? *this : Right, HasMore ? Right : *this);
  }
  return Result;
}

Expected<Truth> Quantity::compare(StringRef Operator,
                                  const Quantity &Right) const {
  if (Values.size() < Right.Values.size()) {
    std::string Mirrored = Operator.str();
    if (Operator[0] == '<' || Operator[0] == '>')
      Mirrored[0] = Operator[0] == '<' ? '>' : '<';
    return Right.compare(Mirrored, *this);
  }
  if (Error E = checkSize(Right.Values.size()))
    return E;
  const bool IsEquality = Operator == "==" || Operator == "!=";
  const int Margin = Operator == ">" || Operator == "<=";
  std::vector<Formula> Ways;
  for (uint64_t J = 0; J < Right.Values.size(); ++J) {
    const int64_t Value = Right.Values[J];
    Ways.push_back(IsEquality ? allOf({Right.is(Value), is(Value)})
                              : allOf({negated(Right.reaches(Value + 1)),
                                       reaches(Value + Margin)}));
  }
  const Truth Result(anyOf(std::move(Ways)),
                     allOf({IsDefined, Right.IsDefined}));
  return Operator[0] == '!' || Operator[0] == '<' ? !Result : Result;
}

Expected<Quantity>
Quantity::mapped(llvm::function_ref<int64_t(int64_t)> To) const {
  if (Error E = checkSize(Values.size()))
    return E;
  Cases All;
  for (uint64_t I = 0; I < Values.size(); ++I)
    All[To(Values[I])].push_back(is(Values[I]));
  return Quantity(std::move(All), IsDefined);
}

Expected<Quantity> Quantity::orZero(const Formula &Counts) const {
  if (Error E = checkSize(Values.size()))
    return E;
  Cases All = {{0, {}}};
  for (uint64_t I = 0; I < Values.size(); ++I)
    All[Values[I]];
  Quantity Result(std::move(All), Formula::constant(true));
  for (auto [Index, Step] : llvm::enumerate(Result.Steps)) {
    const int64_t Bound = Result.Values[Index + 1];
    Step = Bound > 0 ? allOf({Counts, reaches(Bound)})
                     : anyOf({negated(Counts), reaches(Bound)});
  }
  return Result;
}

} // namespace gbt::staged
