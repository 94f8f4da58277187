// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Joins a feature model to the code. Each macro that a condition asks about
// becomes a feature, if the model does not have it yet, and each #error becomes
// a rule. So one solver can answer for the model and the code together:
//
//   model:  TLS => Crypto          rules:  TLS => Crypto
//   code:   #if LEVEL > 3                  !(LEVEL reaches 4)
//           #error
//
// If only some units reach the #error, its rule says that those are not built.

#ifndef GBT_FEATURES_PRODUCTLINE_H
#define GBT_FEATURES_PRODUCTLINE_H

#include "gbt/Features/CodeBase.h"
#include "gbt/Features/Options.h"
#include "gbt/Features/Sample.h"

namespace gbt {

/// How a feature shows in the code.
struct Binding {
  enum class Role {
    /// Not at all: it is auxiliary, or the code has no use for its macro.
    None,
    /// As a macro that a configuration sets.
    Settable,
    /// As a macro that is the compiler's, the sources' own, or otherwise not
    /// for a configuration to change.
    Given,
    /// As an opaque atom, which may come out either way.
    Opaque,
  };

  Role Is = Role::None;
  std::string Macro;
  /// If the feature is not selected, the macro is 0.
  bool IsAlwaysDefined = false;
  bool IsValueTested = false;
  /// As the compiler, the flags or the configuration header have it.
  MacroSetting Usual;
  /// What that comes to in an #if, and the macros that it takes it from.
  std::optional<int64_t> UsualNumber;
  MacroSettings UsualInputs;
};

struct ProductLine {
  /// The model, followed by what only the code knows.
  FeatureModel Model;
  /// The named features of the model itself.
  std::vector<FeatureID> Declared;
  /// Parallel to Model.Features.
  std::vector<Binding> Bindings;
  /// Those of the model, and then those of the code.
  std::vector<Constraint> Rules;
  /// Parallel to CodeBase::Arms: when a unit that is built compiles the arm,
  /// and when any unit reaches it.
  std::vector<Formula> Arms, Reached;
  /// Parallel to the errors of the code: that no source runs into it.
  std::vector<Wish> Avoided;
  /// What a configuration decides: the declared features, and each test of the
  /// code on another settable macro or on a value.
  std::vector<Formula> Factors;

  /// The settable macros, as \p P has them.
  MacroSettings settingsOf(const Product &P) const;
};

Expected<ProductLine> makeProductLine(FeatureModel Model, const CodeBase &Base,
                                      const FeatureOptions &Options);

} // namespace gbt

#endif // GBT_FEATURES_PRODUCTLINE_H
