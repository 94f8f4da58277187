// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Variants.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

const FamilyArm &VariantWording::arm(const VariantResult &V) {
  if (!Conditions)
    Conditions = familyOf(R);
  return armOf(*Conditions, V);
}

StringRef VariantWording::text(const Condition &C) {
  auto [Known, IsNew] = Texts.try_emplace(C.id());
  if (IsNew)
    Known->second = conditionText(C).value_or("");
  return Known->second;
}

StringRef VariantWording::written(const VariantResult &V) {
  return text(arm(V).Written);
}

StringRef VariantWording::presence(const VariantResult &V) {
  return text(arm(V).Presence);
}

std::string VariantWording::describeGap(const VariantResult &V) {
  const StringRef Asks = written(V);
  if (Asks == "0")
    return "no build compiles this code, whose conditions contradict each "
           "other";
  return Asks.empty()
             ? "no build compiles this code"
             : "no build compiles the code for '" + printable(Asks) + "'";
}

std::string configLabel(StringRef Config) {
  return Config.empty() ? "(unnamed)" : printable(Config);
}

std::string configList(ArrayRef<StringRef> Configs) {
  return llvm::join(llvm::map_range(Configs, configLabel), ", ");
}

} // namespace gbt
