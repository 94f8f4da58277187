// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Enumerates what is not lifted. A *variant* is one product, read with the
// lifts. It stands for other products function by function, so the next one is
// chosen for the functions that still have products left.

#ifndef GBT_LIB_GENERATE_FAMILY_VARIANTS_H
#define GBT_LIB_GENERATE_FAMILY_VARIANTS_H

#include "../Subject/Inspect.h"
#include "Overlay.h"
#include "gbt/Generate/Family.h"

namespace gbt::family {

struct Variant {
  Dependence::View Seen;
  /// If set, it stands for these products alone.
  std::optional<ProductSet> Limit;
  /// Those in which all the roots are alike.
  ProductSet Whole;
  SubjectOptions Input;
  std::vector<Overlay> Overlays;

  ProductSet alike(const Dependence::Start &From) const {
    return Limit ? *Limit : Seen.alike(From);
  }
};

struct BrokenProducts {
  /// Its path is absolute.
  SourceLine At;
  std::string Message;
  ProductSet On;
};

/// \p Command with no word on the dimensions of \p Space.
CompileCommand withoutFeatures(CompileCommand Command,
                               const ProductSpace &Space);

class Variants {
public:
  Variants(const Presence &Has, const GenerateOptions &Options,
           FamilyMode Mode);

  /// Null once each root has a variant for each product that compiles.
  Expected<std::unique_ptr<Variant>> next();

  /// Parses a product in which some code is unlike that of all earlier ones, to
  /// see if it compiles. Returns whether there was such a product.
  Expected<bool> parseAnother();

  /// For a plain build of \p P.
  SubjectOptions inputFor(const Point &P) const;
  const Switches &switches() const { return Asked; }
  /// The code is taken as a whole, and not function by function.
  bool isWhole() const { return IsWhole; }
  /// Whether the goals in a chunk are this shard's.
  bool isOurs(ChunkIndex Index) const { return !Elsewhere.contains(Index); }
  ArrayRef<BrokenProducts> errors() const { return Errors; }
  const ProductSet &broken() const { return Broken; }
  /// The chunks of roots, each with the products that no variant has stood for.
  std::vector<std::pair<ChunkIndex, ProductSet>> left() const;

private:
  /// Code whose goals are wanted.
  struct Root {
    Dependence::Start Code;
    ProductSet Left;
  };

  void findRoots();
  /// The first error of a plain build, if any.
  Expected<std::optional<CompileError>> errorOf(const Point &P) const;
  Error noteBroken(const Point &P, const CompileError &Cause);
  bool withdrawMisfits(const Variant &V, uint32_t File, const Inspection &Seen);
  /// A product that meets many of \p Wishes, unless none that compiles is left.
  std::optional<Point> choose(ArrayRef<ProductSet> Wishes) const;
  /// Null if something has changed, so that another try is due.
  Expected<std::unique_ptr<Variant>> attempt(const Point &P);

  const Presence &Has;
  const Outline &Code;
  const ProductSpace &Space;
  const GenerateOptions &Options;
  const bool IsByProduct;
  bool IsWhole = false;
  Dependence Needs;
  Lifts Lifted;
  Switches Asked;
  std::vector<Root> Roots;
  /// Each chunk of the given files. No goal need depend on it.
  std::vector<Root> Unparsed;
  std::set<ChunkIndex> Elsewhere;
  /// The presence of the regions that no variant has compiled yet.
  std::vector<ProductSet> Unseen;
  std::vector<BrokenProducts> Errors;
  ProductSet Broken;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_VARIANTS_H
