// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The products of a family, as far as some code can tell them apart. Each
// feature is a *dimension* with a few values, a product is a *point*, and a set
// of products is a diagram, so that 2^40 of them are no harder than four:
//
//   ProductSet Air = Space.where(0, 1), Left = Space.valid() - Air;
//   Space.describe(Left, Space.valid())         !defined(AIR)

#ifndef GBT_FEATURES_PRODUCTSPACE_H
#define GBT_FEATURES_PRODUCTSPACE_H

#include "gbt/Conditions/Condition.h"
#include "gbt/Features/Diagram.h"
#include "gbt/Features/FeatureModel.h"
#include <random>

namespace gbt {

using ProductSet = Diagram;
/// For each dimension, an index into its values.
using Point = std::vector<uint32_t>;

struct Dimension {
  struct Option {
    MacroValue Number;
    /// What the macro is defined as.
    std::string Text;
  };

  std::string Name, Macro;
  /// In ascending order, and undefined first.
  std::vector<Option> Values;
  /// The code only compares it, so each value stands for all up to the next.
  bool IsOpen = false;
  /// The code has it as a variable, and only tests know the macro.
  bool IsVariable = false;
  /// The code asks whether it is defined, and never for its value.
  bool IsOnlyDefined = false;
};

class ProductSpace {
public:
  /// All combinations are valid at first.
  explicit ProductSpace(std::vector<Dimension> Dimensions);

  ArrayRef<Dimension> dimensions() const { return Dimensions; }
  void renameMacro(size_t Index, std::string Macro);
  /// The variables of diagrams from this one on are free for other uses.
  unsigned numVariables() const { return FirstVariables.back(); }

  const ProductSet &valid() const { return Valid; }
  void restrictTo(const ProductSet &Allowed) { Valid &= Allowed; }

  ProductSet where(size_t Index, uint32_t Value) const;
  ProductSet where(size_t Index,
                   llvm::function_ref<bool(MacroValue)> Holds) const;
  ProductSet only(const Point &P) const;
  /// \p Other is asked about each atom that is not about a dimension.
  Diagram setOf(const Condition &C,
                llvm::function_ref<Diagram(const Atom &)> Other) const;
  /// \p Bit gives the values of the variables of a diagram.
  Point pointOf(llvm::function_ref<bool(unsigned)> Bit) const;
  bool contains(ProductSet Set, const Point &P) const;
  double count(const ProductSet &Set) const;

  // These choose among valid products, and there must be one to choose.

  /// With as many of the first features switched on as can be.
  Point pick(const ProductSet &From) const;
  Point pickAtRandom(const ProductSet &From, std::mt19937_64 &Dice) const;
  /// The part of \p From that lies in the first of \p Wishes that it meets, and
  /// in the next, and so on.
  ProductSet narrow(ProductSet From, ArrayRef<ProductSet> Wishes) const;
  /// Few points, so that one lies in each of the \p Goals that has any. With
  /// what freedom is left, they follow the \p Wishes.
  std::vector<Point> cover(std::vector<ProductSet> Goals,
                           std::vector<ProductSet> Wishes = {}) const;

  /// A -D or a -U for each dimension.
  std::vector<std::string> flagsOf(const Point &P) const;

  /// A short condition that holds for just those of \p Care that are in \p Set.
  /// If there is none, a long one.
  Condition describe(const ProductSet &Set, const ProductSet &Care) const;
  /// \p Set if a condition of bearable length describes it among the valid
  /// products, and otherwise a part of it for which one does.
  ProductSet describablePart(const ProductSet &Set) const;
  /// Holds for the valid products alone, whatever values the macros are given.
  /// If that takes too many words, it holds for some others too.
  Condition describeValid() const;

private:
  class Cover;

  std::vector<Dimension> Dimensions;
  /// One more than there are dimensions. The highest bit of a value is first.
  std::vector<unsigned> FirstVariables = {0};
  ProductSet Everything = Diagram::constant(true), Valid;
};

/// How a feature of a model shows in a space.
struct FeatureDimension {
  size_t Index = 0;
  /// The values with which it is selected.
  ProductSet Selected;
};

/// The points that the other features can make products of that obey \p Rules.
/// It is an error if that takes too much memory.
Expected<ProductSet>
projectRules(ArrayRef<Constraint> Rules, const ProductSpace &Space,
             const std::map<FeatureID, FeatureDimension> &Shown);

} // namespace gbt

#endif // GBT_FEATURES_PRODUCTSPACE_H
