// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The arithmetic of #if, on values that differ between configurations.

#ifndef GBT_LIB_CONDITIONS_VALUE_H
#define GBT_LIB_CONDITIONS_VALUE_H

#include "gbt/Conditions/Condition.h"

namespace gbt::arithmetic {

struct Operand {
  enum class Kind : uint8_t {
    /// Text is how it was written, or empty.
    Number,
    /// Number plus whatever the configuration gives the macro Text.
    Macro,
    /// The expression Text, in parentheses unless it is a call or one token.
    Opaque,
  };

  Kind Is = Kind::Number;
  std::string Text;
  int64_t Number = 0;
  bool IsUnsigned = false;
};

struct Alternative {
  Condition When;
  Operand Is;
};

/// In each configuration, exactly one alternative applies. An empty value could
/// not be worked out, and neither can any that is made from it.
using Value = std::vector<Alternative>;

/// 1 where \p C holds, and otherwise 0.
Value valueOf(const Condition &C);
/// The value of a number or a character constant.
Value valueOfLiteral(StringRef Spelling);
/// \p V must not be empty.
Condition isNonzero(const Value &V);

/// Adds the alternatives of \p More to \p V, for where \p When holds.
void addAlternatives(Value &V, const Condition &When, const Value &More);

Value applyUnary(StringRef Operator, const Value &V);
Value applyBinary(StringRef Operator, const Value &Left, const Value &Right);
Value applyConditional(const Value &Test, const Value &Then, const Value &Else);

} // namespace gbt::arithmetic

#endif // GBT_LIB_CONDITIONS_VALUE_H
