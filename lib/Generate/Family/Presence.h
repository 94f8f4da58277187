// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The products that have each region of an outline.
//
// What is no feature has the value that the compiler and the flags give it. An
// atom about the platform, and an opaque one, is an *unknown*: a variable of
// the diagrams beyond those of the products.

#ifndef GBT_LIB_GENERATE_FAMILY_PRESENCE_H
#define GBT_LIB_GENERATE_FAMILY_PRESENCE_H

#include "Outline.h"
#include "gbt/Features/MacroSettings.h"
#include "gbt/Features/ProductSpace.h"

namespace gbt::family {

class Presence {
public:
  Presence(const Outline &Code, const ProductSpace &Space,
           const MacroSettings &Usual);

  const Outline &Code;
  const ProductSpace &Space;

  /// Over products and unknowns.
  const Diagram &exact(RegionIndex R) const { return Regions[R]; }
  /// The products that may have the region, or the token.
  const ProductSet &of(RegionIndex R) const { return Possible[R]; }
  const ProductSet &of(uint32_t File, uint32_t Token) const {
    return of(Code.Files[File].Regions[Token]);
  }
  ProductSet of(const Chunk &C) const;
  /// Parallel to Outline::Errors: the products that it stops for certain.
  ArrayRef<ProductSet> errors() const { return Errors; }

  ProductSet possibly(const Diagram &D) const { return D.exists(Unknowns); }
  ProductSet certainly(const Diagram &D) const { return ~possibly(~D); }
  /// The products that have the region just if \p P has it.
  ProductSet alike(RegionIndex R, const Point &P) const;
  /// Whether an opaque atom has a say in it.
  bool isOpaque(RegionIndex R) const;
  /// Whether no feature has a say in the tests of the arm's own group.
  bool isPlatforms(RegionIndex R) const;

  /// The dimension whose macro this is, or None.
  uint32_t dimensionOf(StringRef Macro) const;

private:
  Diagram setOf(const Condition &C, const MacroSettings &Usual);

  std::vector<Diagram> Regions;
  std::vector<ProductSet> Possible, Errors;
  llvm::StringMap<uint32_t> Dimensions;
  std::map<Atom, unsigned> Variables;
  /// By variable, the dimensions that an opaque atom may depend on.
  std::map<unsigned, std::vector<uint32_t>> Opaque;
  Diagram Unknowns = Diagram::constant(true),
          Features = Diagram::constant(true);
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_PRESENCE_H
