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

/// An `else` that is not written stands for the code after `if (X) return;`.
static bool holdsCode(const Function &F, ItemIndex Block) {
  const Item &I = F.Items[Block];
  if (!I.IsImplicit)
    return !I.Children.empty();
  ArrayRef<ItemIndex> Then = F.Items[F.child(I.Parent, Role::Then)].Children;
  return !Then.empty() && (jumpCounter(F.Items[Then.back()].Kind) ||
                           F.Items[Then.back()].Kind == ItemKind::Throw);
}

std::vector<MacroBranch> macroBranchesOf(const Function &F) {
  std::map<ItemIndex, Condition> Guards;
  for (const MacroIf &If : F.MacroIfs) {
    const ItemIndex Decision = F.child(If.If, Role::Condition);
    for (bool Value : {true, false}) {
      if (!canShow(F, Decision, Value, true) ||
          canShow(F, Decision, Value, false))
        continue;
      Condition Guard = demandsOf(splitTokens(If.Text), Value, If);
      // In the body of a macro, the condition may be just a parameter.
      if (Guard.isTrue()) {
        const Condition Unknown = Condition::opaque(If.Macros.front());
        Guard = Value ? Unknown : !Unknown;
      }
      Guards[F.child(If.If, Value ? Role::Then : Role::Else)] = Guard;
    }
  }

  std::vector<MacroBranch> Branches;
  for (const auto &Own : Guards) {
    MacroBranch Branch{Own.first};
    // Whether what rules it out, if anything, is such a branch.
    bool IsUpToMacros = true;
    for (ItemIndex Up = Own.first; Up != NoItem; Up = F.Items[Up].Parent) {
      const auto Outer = Guards.find(Up);
      if (Outer != Guards.end())
        Branch.Guard = Outer->second && Branch.Guard;
      if (F.Items[Up].RuledOut.contains(Counter::Started))
        IsUpToMacros = Outer != Guards.end();
    }
    if (IsUpToMacros && holdsCode(F, Branch.Block))
      Branches.push_back(std::move(Branch));
  }
  return Branches;
}

} // namespace gbt
