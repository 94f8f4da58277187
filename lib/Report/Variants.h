// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the reports that speak of #if arms share.

#ifndef GBT_LIB_REPORT_VARIANTS_H
#define GBT_LIB_REPORT_VARIANTS_H

#include "gbt/Coverage/Variants.h"

namespace gbt {

/// Puts the conditions of variants into words. The sources are scanned when the
/// first is asked for.
class VariantWording {
public:
  explicit VariantWording(const Results &R) : R(R) {}

  /// Both are empty if they are too long to print.
  StringRef written(const VariantResult &V);
  StringRef presence(const VariantResult &V);

  /// As in "no build compiles the code for 'defined(TLS)'".
  std::string describeGap(const VariantResult &V);

private:
  const FamilyArm &arm(const VariantResult &V);
  StringRef text(const Condition &C);

  const Results &R;
  std::optional<Family> Conditions;
  /// By Condition::id.
  std::map<uint64_t, std::string> Texts;
};

/// A configuration's name, also if it has none.
std::string configLabel(StringRef Config);

/// As in "small, full".
std::string configList(ArrayRef<StringRef> Configs);

} // namespace gbt

#endif // GBT_LIB_REPORT_VARIANTS_H
