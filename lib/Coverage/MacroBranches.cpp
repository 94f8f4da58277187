// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MacroBranches.h"
#include "gbt/Conditions/Expression.h"
#include <map>

namespace gbt {

/// Whether the parent of the boolean expression \p Index can see \p Seen, if
/// the macros are as favourable as can be, or as unfavourable.
static bool canShow(const Function &F, ItemIndex Index, bool Seen,
                    bool MacrosAgree) {
  const Item &I = F.Items[Index];
  const bool Own = Seen != I.IsNegated;
  if (I.Kind == ItemKind::Term)
    return I.IsFromMacro ? MacrosAgree : I.constant() != !Own;
  const bool Left = canShow(F, I.Children.front(), Own, MacrosAgree);
  const bool Right = canShow(F, I.Children.back(), Own, MacrosAgree);
  return Own == neutralValue(I.Kind) ? Left && Right : Left || Right;
}

/// The runs of \p Tokens between the uses of \p Operator outside parentheses.
static SmallVector<Spellings> splitAt(Spellings Tokens, StringRef Operator) {
  SmallVector<Spellings> Parts;
  int Open = 0;
  size_t Begin = 0;
  for (auto [At, Token] : llvm::enumerate(Tokens)) {
    Open += (Token == "(") - (Token == ")");
    if (Open == 0 && Token == Operator) {
      Parts.push_back(Tokens.slice(Begin, At - Begin));
      Begin = At + 1;
    }
  }
  Parts.push_back(Tokens.drop_front(Begin));
  return Parts;
}

static bool isParenthesised(Spellings Tokens) {
  return Tokens.size() > 2 && Tokens.front() == "(" && Tokens.back() == ")" &&
         splitAt(Tokens, ")").size() == 2;
}

/// What the expression \p Tokens asks of the macros of \p If in order to have
/// the value \p Value. What depends on the run asks nothing.
static Condition demandsOf(Spellings Tokens, bool Value, const MacroIf &If) {
  for (StringRef Operator : {"||", "&&"}) {
    const SmallVector<Spellings> Parts = splitAt(Tokens, Operator);
    if (Parts.size() == 1)
      continue;
    SmallVector<Condition> Demands;
    for (Spellings Part : Parts)
      Demands.push_back(demandsOf(Part, Value, If));
    return (Operator == "&&") == Value ? Condition::allOf(Demands)
                                       : Condition::anyOf(Demands);
  }
  if (isParenthesised(Tokens))
    return demandsOf(Tokens.drop_front().drop_back(), Value, If);
  if (!Tokens.empty() && Tokens[0] == "!" && isParenthesised(Tokens.slice(1)))
    return demandsOf(Tokens.slice(1), !Value, If);

  const SmallVector<StringRef> Names = macrosOf(Tokens);
  const size_t NumMacros = llvm::count_if(Names, [&](StringRef Name) {
    return llvm::is_contained(If.Macros, Name);
  });
  if (!NumMacros)
    return {};
  const Condition Holds = NumMacros == Names.size()
                              ? parseCondition(Tokens)
                              : Condition::opaque(joinTokens(Tokens));
  return Value ? Holds : !Holds;
}

static bool isRuledOut(const Item &I) {
  return I.RuledOut.contains(Counter::Started);
}

/// The statements after \p If in its block.
static ArrayRef<ItemIndex> statementsAfter(const Function &F, ItemIndex If) {
  ArrayRef<ItemIndex> All = F.Items[F.Items[If].Parent].Children;
  return {llvm::upper_bound(All, If), All.end()};
}

/// An `else` that is not written stands for the code after `if (X) return;`.
static bool holdsCode(const Function &F, ItemIndex Block) {
  const Item &I = F.Items[Block];
  if (!I.IsImplicit)
    return !I.Children.empty();
  ArrayRef<ItemIndex> Then = F.Items[F.child(I.Parent, Role::Then)].Children;
  if (Then.empty())
    return false;
  if (jumpCounter(F.Items[Then.back()].Kind) ||
      F.Items[Then.back()].Kind == ItemKind::Throw)
    return true;
  // A call that never returns shows only in what it rules out.
  ArrayRef<ItemIndex> After = statementsAfter(F, I.Parent);
  return !After.empty() && isRuledOut(F.Items[After.front()]) &&
         !isRuledOut(F.Items[I.Parent]);
}

static Place reachOf(const Function &F, ItemIndex Block) {
  const Item &I = F.Items[Block];
  if (!I.IsImplicit)
    return I.At;
  const Item &If = F.Items[I.Parent];
  Place Rest = If.At;
  Rest.First = Rest.Last;
  auto ExtendTo = [&](const Place &P, uint32_t Token) {
    Rest.Last = P.Source == Rest.Source ? Token : Rest.Last;
    return Rest;
  };
  for (ItemIndex Next : statementsAfter(F, I.Parent)) {
    if (F.Items[Next].IsLabelled)
      return Rest;
    ExtendTo(F.Items[Next].At, F.Items[Next].At.Last);
  }
  return ExtendTo(F.Items[If.Parent].At, F.Items[If.Parent].At.Last);
}

/// For each block that the macros alone can rule out, what it asks of them.
static std::map<ItemIndex, Condition> ownGuards(const Function &F) {
  std::map<ItemIndex, Condition> Guards;
  for (const MacroIf &If : F.MacroIfs) {
    const ItemIndex Decision = F.child(If.If, Role::Condition);
    for (bool Value : {true, false}) {
      if (!canShow(F, Decision, Value, true) ||
          canShow(F, Decision, Value, false))
        continue;
      const Condition Guard = demandsOf(splitTokens(If.Text), Value, If);
      if (!Guard.isTrue())
        Guards[F.child(If.If, Value ? Role::Then : Role::Else)] = Guard;
    }
  }
  return Guards;
}

namespace {
/// What the way to an item asks of the macros.
struct Way {
  Condition Guard;
  /// What has ruled it out first.
  enum { Nothing, Macro, Constant } ClosedBy = Nothing;
};
} // namespace

std::vector<MacroBranch> macroBranchesOf(const Function &F) {
  const std::map<ItemIndex, Condition> Guards = ownGuards(F);
  if (Guards.empty())
    return {};
  std::vector<MacroBranch> Branches;
  std::vector<Way> ToItem(F.Items.size()), ToNextChild(F.Items.size());
  for (auto [Index, I] : llvm::drop_begin(llvm::enumerate(F.Items))) {
    if (I.IsLabelled && isStatement(I.Kind))
      ToNextChild[I.Parent] = ToItem[I.Parent];
    Way Here = ToNextChild[I.Parent];
    const auto Own = Guards.find(Index);
    if (Here.ClosedBy == Way::Nothing && isRuledOut(I))
      Here.ClosedBy = Own == Guards.end() ? Way::Constant : Way::Macro;
    if (Own != Guards.end() && Here.ClosedBy != Way::Constant &&
        holdsCode(F, Index)) {
      Here.Guard = Here.Guard && Own->second;
      Branches.push_back({ItemIndex(Index), Here.Guard, reachOf(F, Index)});
      if (I.IsImplicit)
        ToNextChild[F.Items[I.Parent].Parent] = Here;
    }
    ToItem[Index] = ToNextChild[Index] = Here;
  }
  return Branches;
}

} // namespace gbt
