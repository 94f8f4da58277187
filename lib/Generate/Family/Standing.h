// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For which products each part of a variant's subject stands.

#ifndef GBT_LIB_GENERATE_FAMILY_STANDING_H
#define GBT_LIB_GENERATE_FAMILY_STANDING_H

#include "../Goals.h"
#include "Variants.h"

namespace gbt::family {

class Standing {
public:
  /// Also places the items of \p S in the files as they are written.
  Standing(const Presence &Has, const Variants &All, const Variant &V,
           Subject &S);

  const ProductSpace &Space;
  const Switches &Asked;
  /// As Variant::Whole.
  const ProductSet Whole;
  /// Parallel to the lists of the interface, and to Harness::Definitions: the
  /// products that have it, and have it alike.
  std::vector<ProductSet> Callables, Globals, Stubs, Definitions;

  /// The products in which the function is as in the subject.
  const ProductSet &ofFunction(uint32_t Index) const {
    return Functions[Index];
  }
  /// Those of them that have the goal; none if only a lift has made it.
  ProductSet ofGoal(const Goal &G) const;
  /// All that have its text.
  ProductSet ofText(const Goal &G) const;
  /// That of its function.
  ChunkIndex chunkOf(const Goal &G) const;
  /// Those that can make all the calls of \p T.
  ProductSet ofCalls(const Test &T) const;
  /// The callables that \p P lacks, or has otherwise.
  llvm::BitVector absentIn(const Point &P) const;

private:
  struct Source {
    uint32_t File = None;
    /// By live token.
    llvm::BitVector IsAdded;
  };

  void place(Subject &S, uint32_t Index, const Overlay &Text);
  ChunkIndex chunkOf(const Place &At) const;
  bool isOfValuesAlone(const Place &At) const;

  const Presence &Has;
  const Variant &V;
  const Subject &S;
  std::vector<Source> Sources;
  std::vector<ProductSet> Functions;
};

/// A feature that is a variable must only be read.
Error checkFeatureVariables(const Subject &S, const SubjectOptions &Input);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_STANDING_H
