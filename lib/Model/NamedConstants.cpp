// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NamedConstants.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

static StringRef prefixOf(StringRef Macro) {
  return Macro.contains('_') ? Macro.rsplit('_').first : "";
}

/// The tokens of \p A if it relates two macros, as in `MODE == MODE_FAST`.
static SmallVector<StringRef> comparisonIn(const Atom &A) {
  SmallVector<StringRef> Tokens = splitTokens(A.Name);
  constexpr StringRef Relations[] = {"==", "!=", "<", "<=", ">", ">="};
  // A comment marks a test whose macros are not as the configuration set them.
  if (Tokens.size() != 3 || !llvm::is_contained(Relations, Tokens[1]) ||
      macrosOf(Tokens).size() != 2 || A.Name.ends_with("*/"))
    Tokens.clear();
  return Tokens;
}

NamedConstants::NamedConstants(const decltype(Family::Macros) &Macros,
                               ArrayRef<Atom> Atoms) {
  llvm::StringMap<unsigned> Siblings;
  for (const auto &[Name, Macro] : Macros) {
    if (!Macro.Value || prefixOf(Name).empty() ||
        parseCondition(*Macro.Value).size())
      continue;
    Values[Name] = *Macro.Value;
    ++Siblings[prefixOf(Name)];
  }

  // The prefix of the constant that each feature is set to.
  llvm::StringMap<StringRef> Choices;
  llvm::StringSet<> Chosen, Features;
  for (const auto &[Name, Macro] : Macros)
    if (Macro.Value && contains(*Macro.Value))
      Chosen.insert(Choices[Name] = prefixOf(*Macro.Value));
  for (const Atom &A : Atoms) {
    const SmallVector<StringRef> Tokens = comparisonIn(A);
    for (StringRef Name : macrosOf(A)) {
      const StringRef Prefix = prefixOf(Name);
      const StringRef Other =
          Tokens.empty() ? "" : Tokens[Tokens[0] == Name ? 2 : 0];
      if (!Prefix.empty() &&
          (Other == Prefix || Choices.lookup(Other) == Prefix))
        Chosen.insert(Prefix);
      else
        Features.insert(Name);
    }
  }

  for (const auto &[Name, Macro] : Macros)
    if (Features.contains(Name) || !Chosen.contains(prefixOf(Name)) ||
        Siblings.lookup(prefixOf(Name)) < 2)
      Values.erase(Name);
}

std::optional<Condition> NamedConstants::resolve(const Atom &A) const {
  std::string Text;
  bool HasConstant = false;
  for (StringRef Token : comparisonIn(A)) {
    HasConstant |= contains(Token);
    Text += contains(Token) ? "(" + Values.lookup(Token) + ")" : Token.str();
  }
  return HasConstant ? std::optional(parseCondition(Text)) : std::nullopt;
}

} // namespace gbt
