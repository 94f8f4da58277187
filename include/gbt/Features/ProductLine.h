// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Joins a feature model to the code. Each macro that a condition asks about
// becomes a feature, if the model does not have it yet, and each #error becomes
// a rule. So one solver can answer for the model and the code together:
//
//   model:  TLS => Crypto          rules:  TLS => Crypto
//   code:   #if LEVEL > 3                  !(LEVEL reaches 4)
//           #error

#ifndef GBT_FEATURES_PRODUCTLINE_H
#define GBT_FEATURES_PRODUCTLINE_H

#include "gbt/Features/ConfigHeader.h"
#include "gbt/Features/Options.h"
#include "gbt/Features/Sample.h"

namespace gbt {

/// How a feature shows in the code.
struct Binding {
  enum class Role {
    /// Not at all: it is auxiliary, or abstract and never tested.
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
};

struct ConditionalCode {
  SourceLine At;
  Condition Presence;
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
  /// Parallel to the arms that it was made for.
  std::vector<Formula> Arms;
  /// What a configuration decides: the declared features, and each test of the
  /// code on another settable macro or on a value.
  std::vector<Formula> Factors;

  /// The settable macros, as \p P has them.
  MacroSettings settingsOf(const Product &P) const;
};

/// It is an error if two features map to one macro.
Expected<ProductLine> makeProductLine(FeatureModel Model, const Family &Code,
                                      ArrayRef<ConditionalCode> Arms,
                                      const FeatureOptions &Options,
                                      const MacroSettings &Usual = {});

/// The arms of \p Code that count for the metric `variant`, in source order.
std::vector<ConditionalCode> variantArms(const Family &Code);

/// Where the model and the code do not know of each other.
struct Mismatches {
  /// Concrete features whose macro stands nowhere in the files of the code.
  std::vector<FeatureID> Unused;
  /// Macros that the code tests and that look like features the model lacks.
  std::vector<std::string> Undeclared;
};

Mismatches findMismatches(const ProductLine &Line, const Family &Code,
                          const FeatureOptions &Options);

} // namespace gbt

#endif // GBT_FEATURES_PRODUCTLINE_H
