// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Item.h"

namespace gbt {

std::optional<bool> Item::constant() const {
  if (RuledOut.contains(Counter::True) == RuledOut.contains(Counter::False))
    return std::nullopt;
  return RuledOut.contains(Counter::False);
}

std::optional<Counter> jumpCounter(ItemKind K) {
  switch (K) {
  case ItemKind::Return:
    return Counter::Return;
  case ItemKind::Break:
    return Counter::Break;
  case ItemKind::Continue:
    return Counter::Continue;
  case ItemKind::Goto:
    return Counter::Goto;
  default:
    return std::nullopt;
  }
}

StringRef name(ItemKind K) {
  static constexpr StringRef Names[] = {
      "program",  "block",  "primitive", "return",      "break",
      "continue", "goto",   "throw",     "if",          "loop",
      "do-loop",  "switch", "try",       "conditional", "and-then",
      "or-else",  "and",    "or",        "term"};
  static_assert(std::size(Names) == unsigned(ItemKind::Term) + 1);
  return Names[unsigned(K)];
}

StringRef name(Role R) {
  static constexpr StringRef Names[] = {
      "root",    "body",           "statement", "condition", "then",
      "else",    "case",           "default",   "protected", "handler",
      "operand", "sub-expression", "true-arm",  "false-arm"};
  static_assert(std::size(Names) == unsigned(Role::FalseArm) + 1);
  return Names[unsigned(R)];
}

StringRef name(Counter C) {
  static constexpr StringRef Names[] = {
      "started",  "normal", "return",         "break",
      "continue", "goto",   "abrupt",         "unobserved",
      "true",     "false",  "effective-true", "effective-false",
      "zero",     "one",    "many",           "dispatched"};
  static_assert(std::size(Names) == NumCounters);
  return Names[unsigned(C)];
}

} // namespace gbt
