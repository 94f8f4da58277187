// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Spells the macros of a product.

#include "gbt/Features/ProductLine.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

using Type = Feature::Type;

/// No shell, build tool or preprocessor finds anything to expand in the result.
static std::string stringLiteral(StringRef Text) {
  std::string Literal = "\"";
  for (const char C : Text)
    if (llvm::isPrint(C) && !StringRef("\"\\'`$;#?").contains(C))
      Literal += C;
    else
      Literal += octalEscape(C);
  return Literal + '"';
}

static std::string numberText(const Feature &F, int64_t Value) {
  return F.Has == Type::Hexadecimal && Value >= 0
             ? "0x" + llvm::utohexstr(Value)
             : std::to_string(Value);
}

static std::string valueText(const FeatureModel &Model, const Feature &F,
                             const Binding &B, int64_t Value) {
  if (F.Has == Type::Text)
    return stringLiteral(Model.Texts[Value]);
  // The user's own spelling stays, unless the code might take it otherwise.
  const bool IsKnown = B.Usual.IsDefined || !B.Usual.Text.empty();
  if (B.UsualNumber ? B.UsualNumber == Value
                    : IsKnown && !B.IsValueTested && !B.IsAlwaysDefined &&
                          !(Model.KconfigPrefix && F.Has != Type::Boolean))
    return B.Usual.Text;
  return numberText(F, Value);
}

MacroSettings ProductLine::settingsOf(const Product &P) const {
  MacroSettings Settings;
  for (auto [ID, F, B] : llvm::enumerate(Model.Features, Bindings)) {
    if (B.Is != Binding::Role::Settable)
      continue;
    if (P.Selected[ID])
      Settings[B.Macro] = {true, valueText(Model, F, B, P.Values[ID])};
    else if (B.IsAlwaysDefined)
      Settings[B.Macro] = {true, B.UsualNumber == 0 ? B.Usual.Text : "0"};
    else
      Settings[B.Macro] = {};
  }

  // A spelling such as `2 * SIZE` no longer fits once SIZE has changed.
  const MacroSettings Chosen = Settings;
  auto HasChanged = [&](const auto &Input) {
    const auto Found = Chosen.find(Input.first);
    return Found != Chosen.end() && Found->second != Input.second;
  };
  for (auto [F, B] : llvm::zip_equal(Model.Features, Bindings))
    if (B.Is == Binding::Role::Settable && B.IsValueTested && B.UsualNumber &&
        Chosen.at(B.Macro) == MacroSetting{true, B.Usual.Text} &&
        llvm::any_of(B.UsualInputs, HasChanged))
      Settings[B.Macro].Text = numberText(F, *B.UsualNumber);
  return Settings;
}

} // namespace gbt
