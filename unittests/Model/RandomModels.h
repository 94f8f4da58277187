// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Seeded random decisions and functions, for property tests.

#ifndef GBT_UNITTESTS_MODEL_RANDOMMODELS_H
#define GBT_UNITTESTS_MODEL_RANDOMMODELS_H

#include "FunctionBuilder.h"
#include <random>

namespace gbt::build {

class RandomModels {
public:
  explicit RandomModels(unsigned Seed) : Engine(Seed) {}

  /// Unlike the standard's distributions, the same with every library.
  unsigned below(size_t Limit) { return Engine() % Limit; }
  bool oneIn(unsigned Odds) { return below(Odds) == 0; }

  /// With negations, constants and all four operators. Terms have
  /// sub-expressions down to \p Depth.
  Tree decision(unsigned NumTerms, unsigned Depth = 0) {
    Tree Result;
    if (NumTerms > 1) {
      using enum ItemKind;
      constexpr ItemKind Kinds[] = {AndThen, AndThen, OrElse, OrElse, And, Or};
      unsigned NumLeft = 1 + below(NumTerms - 1);
      Tree Left = decision(NumLeft, Depth);
      Tree Right = decision(NumTerms - NumLeft, Depth);
      Result = compound(Kinds[below(std::size(Kinds))], std::move(Left),
                        std::move(Right));
    } else if (oneIn(7)) {
      Result = constant(oneIn(2));
    } else {
      Result = withSubExpressions(term(), Depth);
    }
    return oneIn(4) ? !std::move(Result) : Result;
  }

  /// A regular function with every kind of statement but goto.
  Function function(unsigned Depth) {
    return build::function(statements(Depth, {}));
  }

private:
  struct Jumps {
    bool CanReturn = true, CanBreak = false, CanContinue = false;
  };

  Tree smallDecision(unsigned Depth) { return decision(1 + below(3), Depth); }

  Tree withSubExpressions(Tree Parent, unsigned Depth,
                          Role Is = Role::SubExpression) {
    while (Depth != 0 && oneIn(5))
      Parent = std::move(Parent).with(subExpression(Depth - 1), Is);
    return Parent;
  }

  Tree subExpression(unsigned Depth) {
    if (oneIn(2))
      return smallDecision(Depth);
    if (oneIn(3))
      return block(statements(Depth, {.CanReturn = false}));
    Tree Result = conditional(smallDecision(Depth));
    for (Role Arm : {Role::TrueArm, Role::FalseArm})
      Result = withSubExpressions(std::move(Result), Depth, Arm);
    return Result;
  }

  Trees statements(unsigned Depth, Jumps Allowed) {
    Trees Result(below(4));
    for (Tree &Statement : Result)
      Statement = statement(Depth, Allowed);
    return Result;
  }

  Trees blocks(unsigned Count, unsigned Depth, Jumps Allowed) {
    Trees Result(Count);
    for (Tree &Block : Result)
      Block = block(statements(Depth, Allowed));
    return Result;
  }

  Tree statement(unsigned Depth, Jumps Allowed) {
    if (Depth != 0 && !oneIn(3))
      return withSubExpressions(compoundStatement(Depth - 1, Allowed), Depth);
    if (Allowed.CanBreak && oneIn(5))
      return breakStmt();
    if (Allowed.CanContinue && oneIn(5))
      return continueStmt();
    if (Allowed.CanReturn && oneIn(8)) {
      Tree Return = returnStmt();
      Return.Self.EndIsUnobserved = oneIn(4);
      return withSubExpressions(std::move(Return), Depth);
    }
    return withSubExpressions(oneIn(12) ? throwStmt() : stmt(), Depth);
  }

  Tree compoundStatement(unsigned Depth, Jumps Allowed) {
    Tree Condition = smallDecision(Depth);
    switch (below(6)) {
    case 0:
      return loop(Condition,
                  statements(Depth, {Allowed.CanReturn, true, true}));
    case 1:
      return doLoop(statements(Depth, {Allowed.CanReturn, true, true}),
                    Condition);
    case 2: {
      Allowed.CanBreak = true;
      Trees Cases = blocks(1 + below(3), Depth, Allowed);
      if (oneIn(2))
        return switchStmt(Cases);
      Tree Switch = item(ItemKind::Switch).withAll(Cases, Role::Case);
      Switch.Children[below(Cases.size())].Self.Is = Role::Default;
      return Switch;
    }
    case 3: {
      Trees Handlers = blocks(1 + below(2), Depth, Allowed);
      return tryStmt(statements(Depth, Allowed), Handlers);
    }
    default:
      Trees Arms = blocks(2, Depth, Allowed);
      return ifElse(Condition, Arms[0], oneIn(2) ? Arms[1] : implicitBlock());
    }
  }

  std::mt19937 Engine;
};

} // namespace gbt::build

#endif // GBT_UNITTESTS_MODEL_RANDOMMODELS_H
