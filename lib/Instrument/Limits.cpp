// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Limits.h"

namespace gbt {

constexpr size_t MaxItems = 4'000'000;
/// Each arm of an else-if chain, and each link of a chain of ?:, is a level.
constexpr unsigned MaxNesting = 16'384;
/// A jump has a probe for each loop that it leaves.
constexpr unsigned MaxLoopNesting = 256;
constexpr unsigned MaxTerms = 4'096;

static Error checkFunction(const Function &F) {
  auto Exceeds = [&](unsigned Limit, StringRef What) {
    return llvm::createStringError("'" + F.Name + "' has more than " +
                                   Twine(Limit) + " " + What +
                                   "; split it, or exclude the file");
  };
  struct Tally {
    unsigned Levels = 0, Loops = 0;
    /// The root of the decision that the item is a part of, and its terms.
    ItemIndex Root = NoItem;
    unsigned Terms = 0;
  };
  std::vector<Tally> Tallies(F.Items.size());
  for (auto [Index, I] : llvm::drop_begin(llvm::enumerate(F.Items))) {
    const Tally &Outer = Tallies[I.Parent];
    Tally &T = Tallies[Index];
    T.Levels =
        Outer.Levels + (isStatement(I.Kind) || I.Kind == ItemKind::Conditional);
    T.Loops = Outer.Loops + isLoop(I.Kind);
    T.Root = I.Is == Role::Operand ? Outer.Root : Index;
    if (T.Levels > MaxNesting)
      return Exceeds(MaxNesting, "levels of nested statements");
    if (T.Loops > MaxLoopNesting)
      return Exceeds(MaxLoopNesting, "nested loops");
    if (I.Kind == ItemKind::Term && ++Tallies[T.Root].Terms > MaxTerms)
      return Exceeds(MaxTerms, "terms in one decision");
  }
  return Error::success();
}

Error checkLimits(const Unit &U) {
  size_t NumItems = 0;
  for (const Function &F : U.Functions) {
    if (Error E = checkFunction(F))
      return E;
    NumItems += F.Items.size();
  }
  if (NumItems > MaxItems)
    return llvm::createStringError("it has more than " + Twine(MaxItems) +
                                   " items; split it, or exclude it");
  return Error::success();
}

} // namespace gbt
