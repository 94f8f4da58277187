// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the way around results: from a line to its items, from an item to its
// children and obligations. Everything is built when it is first asked for, so
// code without waivers costs nothing.

#ifndef GBT_LIB_COVERAGE_WAIVERS_OUTLINE_H
#define GBT_LIB_COVERAGE_WAIVERS_OUTLINE_H

#include "gbt/Coverage/Results.h"
#include "llvm/ADT/SetVector.h"

namespace gbt {

/// An item of some function.
struct Spot {
  FunctionResult *Function = nullptr;
  ItemIndex Index = NoItem;

  const ItemResult &result() const { return Function->Items[Index]; }
  const Item &model() const { return *result().Model; }
  const Range &at() const { return result().At; }
  uint32_t line() const { return at().File->lexed().Tokens[at().First].Line; }
  uint32_t lastLine() const { return at().end().Line; }
  Spot parent() const { return {Function, result().Parent}; }
  /// A macro made it as part of a larger statement, which has the same place.
  bool isHidden() const;

  explicit operator bool() const { return Index != NoItem; }
  bool operator==(const Spot &) const = default;
};

using Obligations = SmallVector<ObligationResult *>;

class Outline {
public:
  explicit Outline(const Results &R) : R(R) {}

  /// In the order of the items.
  SmallVector<Spot> children(Spot S);
  SmallVector<Spot> children(Spot S, Role Is);
  Spot previousSibling(Spot S);
  /// \p S and what lies below it, parents first, without the subtrees of the
  /// items that \p Enters refuses.
  std::vector<Spot> subtree(Spot S,
                            llvm::function_ref<bool(Spot)> Enters = nullptr);
  /// \p S and its expressions, without the blocks that it holds.
  std::vector<Spot> withExpressions(Spot S);
  /// Without that of the metric Line, which follows from the statements.
  Obligations obligations(Spot S);

  /// Those that have an item in \p File.
  ArrayRef<FunctionResult *> functions(const SourceFile &File);
  /// The items of \p File by their first tokens, outer ones first.
  ArrayRef<Spot> spots(const SourceFile &File);
  ArrayRef<Spot> spotsOnLines(const SourceFile &File, uint32_t First,
                              uint32_t Last);
  /// The lambdas and local classes' methods that are written within \p S.
  SmallVector<Spot> functionsWithin(Spot S);
  /// From the name of the function of \p S to the end of its body.
  Range wholeFunction(Spot S);
  /// The statement without blocks that starts before \p Line, and reaches it.
  Spot continuedOn(const SourceFile &File, uint32_t Line);

  /// Whether some build saw the token outside directives and skipped arms.
  bool isCompiled(const SourceFile &File, uint32_t Token);

private:
  struct Links {
    ItemIndex FirstChild = NoItem, NextSibling = NoItem,
              PreviousSibling = NoItem;
    /// A half-open range of FunctionResult::Obligations.
    uint32_t Begin = 0, End = 0;
  };

  ArrayRef<Links> links(const FunctionResult &F);

  const Results &R;
  llvm::DenseMap<const FunctionResult *, std::vector<Links>> AllLinks;
  llvm::DenseMap<const SourceFile *, std::vector<FunctionResult *>> Functions;
  llvm::DenseMap<const SourceFile *, std::vector<Spot>> Spots;
  llvm::DenseMap<const SourceFile *,
                 llvm::SmallSetVector<const std::vector<uint32_t> *, 2>>
      LiveTokens;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_WAIVERS_OUTLINE_H
