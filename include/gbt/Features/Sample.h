// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses a few valid products that stand for the whole family. The same
// request gives the same products. They are few, but not provably the fewest.

#ifndef GBT_FEATURES_SAMPLE_H
#define GBT_FEATURES_SAMPLE_H

#include "gbt/Features/FeatureModel.h"
#include "llvm/ADT/BitVector.h"

namespace gbt {

struct Product {
  /// Both are indexed by FeatureID. Only a selected feature's value counts.
  llvm::BitVector Selected;
  std::vector<int64_t> Values;
  /// Indices into SampleRequest::Wishes.
  std::vector<unsigned> DeniedWishes;
};

constexpr unsigned MaxStrength = 6;

/// What products are to satisfy, unless the rules, the fixed features or
/// earlier wishes prevent it.
struct Wish {
  Formula Holds;
  /// It does not give way to a goal either.
  bool IsFirm = false;
};

struct SampleRequest {
  /// Each valid way for any Strength of the Factors to hold or fail is to occur
  /// in some product. If there are fewer factors, all of them are meant.
  std::vector<Formula> Factors;
  unsigned Strength = 0;
  /// Each that a valid product satisfies is to hold in some product.
  std::vector<Formula> Goals;
  std::vector<Wish> Wishes;
  uint64_t Seed = 0;
};

struct Sample {
  /// Each is as near to the usual product as its part of the request allows.
  std::vector<Product> Products;
  /// For each goal, the first product that satisfies it, if any can.
  std::vector<std::optional<unsigned>> ProductOfGoal;
};

/// Some product must obey \p Rules. It is an error if the factors have too many
/// combinations to go through.
Expected<Sample> sampleProducts(ArrayRef<Feature> Features,
                                ArrayRef<Constraint> Rules,
                                const SampleRequest &Request);

} // namespace gbt

#endif // GBT_FEATURES_SAMPLE_H
