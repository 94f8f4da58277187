// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/MacroSettings.h"
#include "gbt/Conditions/Expression.h"
#include <numeric>

namespace gbt {

MacroSettings macrosBehind(StringRef Text, const MacroSettings &Macros) {
  MacroSettings Behind;
  for (SmallVector<StringRef> Pending = splitTokens(Text); !Pending.empty();) {
    const auto Found = Macros.find(Pending.pop_back_val());
    if (Found != Macros.end() && Found->second.IsDefined &&
        Behind.insert(*Found).second)
      Pending.append(splitTokens(Found->second.Text));
  }
  return Behind;
}

std::optional<int64_t> numberIn(StringRef Text, const MacroSettings &Macros) {
  if (int64_t Plain; !Text.rtrim("uUlL").getAsInteger(0, Plain))
    return Plain;

  const MacroSettings Behind = macrosBehind(Text, Macros);
  MacroHistory History;
  llvm::StringMap<MacroText> Definitions;
  for (const auto &[Name, Setting] : Behind) {
    Definitions[Name].Body = splitTokens(Setting.Text);
    History.set(Name, &Definitions[Name], Condition());
  }
  auto Ask = [&](const Twine &Comparison) {
    return parseCondition(splitTokens(("(" + Text + ")" + Comparison).str()),
                          History);
  };

  // The evaluator answers with conditions, so the number takes a search. Only
  // a negative one may meet negative bounds, since another may be unsigned.
  const bool IsNegative = Ask("< 0").isTrue();
  int64_t Low = IsNegative ? -INT64_MAX : 0, High = IsNegative ? -1 : INT64_MAX;
  while (Low < High) {
    const int64_t Middle = std::midpoint(Low, High);
    const Condition Answer = Ask("> " + Twine(Middle));
    if (Answer.isTrue())
      Low = Middle + 1;
    else if (Answer.isFalse())
      High = Middle;
    else
      return std::nullopt;
  }
  return Low;
}

std::string octalEscape(unsigned char C) {
  return {'\\', char('0' + C / 64), char('0' + C / 8 % 8), char('0' + C % 8)};
}

} // namespace gbt
