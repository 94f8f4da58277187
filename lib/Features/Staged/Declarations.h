// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads stages, binding times and domains out of the attributes of UVL:
//
//   Fan {stages {static ['build'], dynamic ['start', 'run']}}
//     optional
//       Sensor {binding ['build', 'start'], rate {min 1, max 3}}

#ifndef GBT_LIB_FEATURES_STAGED_DECLARATIONS_H
#define GBT_LIB_FEATURES_STAGED_DECLARATIONS_H

#include "../UVLLexer.h"
#include "gbt/Features/Staging.h"

namespace gbt::staged {

/// The attribute for the allowed stages, and the last name in `Log.binding`.
constexpr StringRef BindingKey = "binding";

class Declarations {
public:
  explicit Declarations(FeatureModel &Model) : Model(Model) {}

  /// Call it for each feature, once it has the attributes of its \p Tokens and
  /// before any other is added. The first decides whether there are stages.
  Error add(FeatureID ID, ArrayRef<uvl::Token> Tokens);
  /// Of what an importing file adds to the root of an import.
  Error checkAdded(const llvm::json::Object &Attributes,
                   const SourceLine &At) const;

private:
  class Source;

  Error readStages(const Source &From, Staging &Into) const;
  Expected<Item> addItem(FeatureID ID, FeatureID Owner, const Source &From);
  Error addAttribute(FeatureID Owner, StringRef Name, const Source &From);

  FeatureModel &Model;
  std::shared_ptr<Staging> Staged;
};

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_DECLARATIONS_H
