// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the instrumenter must know of an item beyond the model: its tokens, and
// what the language allows around them. This is plain data, so that deciding
// where probes go needs none of Clang's headers.

#ifndef GBT_FRONTEND_SITE_H
#define GBT_FRONTEND_SITE_H

#include "gbt/Frontend/Tokens.h"
#include "gbt/Model/Unit.h"

namespace gbt {

/// How code can run after the operand of a `return`, and only if that succeeds.
enum class AfterOperand : uint8_t {
  /// The operand cannot fail, so the code can just as well run before it.
  Before,
  /// The operand is void, and takes a comma.
  Comma,
  /// The value can wait in a local variable...
  Copy,
  /// ...or in a local reference.
  Reference,
  /// In the destructor of a local, which must check that nothing was thrown.
  Destructor,
  Impossible,
};

struct Site {
  /// The item's tokens. A statement's include its semicolon, and a negated
  /// expression's do not include the `!`. A block's Last is that of its last
  /// statement or label, and not a closing brace.
  TokenIndex First = 0, Last = 0;
  /// For a statement or block, the token after which code runs as it starts:
  /// behind its labels, and ahead of its pragmas.
  TokenIndex Entry = 0;
  /// In C, only a declaration may follow Entry without a warning.
  bool IsAmongDeclarations = false;

  /// The statements of a block or Switch have no braces of their own, and need
  /// some after Open and after Close to take probes.
  bool NeedsBraces = false;
  TokenIndex Open = 0, Close = 0;
  /// A block that cannot share local variables with the code around it: the
  /// outermost of a function, or an OpenMP region.
  bool IsScope = false;
  /// The last statement of this block gives a statement expression its value.
  bool HasValue = false;
  /// This block is the plain `if` of an `else if`.
  bool IsElseIf = false;
  /// This block precedes the first label of a switch, and has no Entry.
  bool IsPreamble = false;

  /// A term or primitive statement has a call, or something else that may not
  /// come back.
  bool MayFail = false;
  /// A term, a simple statement or the header of a loop comes to its end
  /// whenever it starts, short of a crash. Only an optimised build asks. An If
  /// has nothing ahead of its condition.
  bool RunsThrough = false;
  /// A statement or block can end normally, as far as its form and constants
  /// tell.
  bool CanComplete = true;
  /// Unless a jump leaves it, this loop always runs the same number of times.
  bool HasFixedTrips = false;

  /// A decision must stay as it is written, because it is a constant or no
  /// expression at all. Its outcomes show in where control goes next.
  bool IsUntouchable = false;
  /// A decision's value is used as well as tested, as in GNU's `a ?: b`.
  bool KeepsValue = false;
  /// A decision makes temporaries whose destruction can be observed.
  bool HasTemporaries = false;
  /// For a Conditional whose arms call constexpr functions with constants, the
  /// `:` before its false arm. Clang runs both of such arms.
  std::optional<TokenIndex> FoldableArm;

  /// For a Switch on setjmp, the first and last token of that call.
  std::optional<std::pair<TokenIndex, TokenIndex>> SetJump;

  /// For a Return.
  AfterOperand Confirm = AfterOperand::Before;
  /// For a Goto, the labelled item.
  ItemIndex Label = NoItem;
  /// A computed `goto` or an `asm goto`, which may lead to any label.
  bool JumpsAnywhere = false;
};

/// What can hold local variables within an expression.
enum class ExpressionScope : uint8_t { StatementExpression, Lambda, None };

struct FunctionSites {
  /// Parallel to Function::Items.
  std::vector<Site> Sites;
  /// A constexpr function of C++11, whose body must stay a single `return`.
  bool IsSingleExpression = false;
  /// For a constructor. gcc crashes on a statement expression if it is
  /// constexpr.
  ExpressionScope InInitialisers = ExpressionScope::StatementExpression;
  /// It calls setjmp, so only volatile locals keep their values.
  bool ReturnsTwice = false;
  /// A scalar that is known only within a call: `this` or a parameter. Empty if
  /// there is none.
  std::string Argument;
  bool IsOptimised = false;
  /// In order, the first tokens of declarations whose end of life may run code.
  std::vector<TokenIndex> Cleanups;
};

/// Like Site::FoldableArm, for a conditional that is no item.
struct FoldableArm {
  TokenIndex Colon = 0, Last = 0;
  /// Like FunctionSites::Argument. Empty if the code is never a constant.
  std::string Argument;
};

struct LoweredUnit {
  Unit Model;
  /// Parallel to Unit::Functions.
  std::vector<FunctionSites> Functions;
  std::vector<FoldableArm> FoldableArms;
  std::vector<ExpandedToken> Tokens;
  /// Parallel to Unit::Sources, and without the prefix maps.
  std::vector<std::string> RealPaths;
  bool IsCXX = false;
  /// It has no function, but a measured file has #if arms with code.
  bool HasOnlyVariants = false;
  /// It is a unit of a C++20 module.
  bool IsModule = false;
};

} // namespace gbt

#endif // GBT_FRONTEND_SITE_H
