// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Value.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gbt::arithmetic {

using enum Operand::Kind;

/// A sum of n `defined` has n + 1, and real code stays far below this.
constexpr size_t MaxAlternatives = 64;

static Value plain(Operand O) { return {{Condition(), std::move(O)}}; }

static Value number(int64_t N, bool IsUnsigned = false) {
  return plain({Number, "", N, IsUnsigned});
}

void addAlternatives(Value &V, const Condition &When, const Value &More) {
  for (const Alternative &New : More) {
    Condition Both = When && New.When;
    if (Both.isFalse())
      continue;
    auto Same = llvm::find_if(V, [&](const Alternative &Old) {
      return Old.Is.Is == New.Is.Is && Old.Is.Number == New.Is.Number &&
             Old.Is.IsUnsigned == New.Is.IsUnsigned &&
             (New.Is.Is == Number || Old.Is.Text == New.Is.Text);
    });
    if (Same == V.end())
      V.push_back({Both, New.Is});
    else
      Same->When = Same->When || Both;
  }
}

Value valueOf(const Condition &C) {
  Value V;
  addAlternatives(V, C, number(1));
  addAlternatives(V, !C, number(0));
  return V;
}

Value valueOfLiteral(StringRef Spelling) {
  if (Spelling.size() == 3 && Spelling.front() == '\'' &&
      llvm::isPrint(Spelling[1]))
    return plain({Number, Spelling.str(), Spelling[1]});
  if (Spelling.ends_with("'"))
    return plain({Opaque, Spelling.str()});
  std::string Digits = Spelling.rtrim("uUlLzZ").str();
  std::erase(Digits, '\'');
  uint64_t Bits = 0;
  if (StringRef(Digits).getAsInteger(/*Radix=*/0, Bits))
    return {};
  return plain({Number, Spelling.str(), int64_t(Bits),
                Spelling.contains_insensitive('u') || int64_t(Bits) < 0});
}

static std::string textOf(const Operand &O) {
  if (O.Is == Macro && O.Number)
    return "(" + O.Text + " + " + llvm::itostr(O.Number) + ")";
  if (!O.Text.empty())
    return O.Text;
  return O.IsUnsigned ? llvm::utostr(O.Number) + "u" : llvm::itostr(O.Number);
}

static std::string textOf(const Operand &Left, StringRef Operator,
                          const Operand &Right) {
  return textOf(Left) + " " + Operator.str() + " " + textOf(Right);
}

/// Compares the macro of \p Left with the number \p Right.
static std::optional<Condition>
compareMacro(const Operand &Left, Comparison How, const Operand &Right) {
  int64_t Bound = 0;
  if (Left.Is != Macro || Right.Is != Number ||
      (Right.IsUnsigned && (Right.Number < 0 || Left.Number)) ||
      llvm::SubOverflow(Right.Number, Left.Number, Bound))
    return std::nullopt;
  Condition C = Condition::compare(Left.Text, How, Bound,
                                   Left.Number ? StringRef() : Right.Text);
  // Who asks for more than a signed value can be has an unsigned one in mind.
  return C.size() ? std::optional(C) : std::nullopt;
}

static Condition isNonzero(const Operand &O) {
  if (O.Is == Number)
    return Condition::constant(O.Number);
  if (std::optional<Condition> C = compareMacro(O, Comparison::NotEqual, {}))
    return *C;
  std::string Text = textOf(O);
  return Condition::opaque(Text.front() == '(' ? Text.substr(1, Text.size() - 2)
                                               : Text);
}

Condition isNonzero(const Value &V) {
  // The alternatives that are zero may be the simpler to name.
  SmallVector<Condition> Yes, No;
  for (const Alternative &A : V) {
    Condition Nonzero = isNonzero(A.Is);
    Yes.push_back(A.When && Nonzero);
    No.push_back(A.When && !Nonzero);
  }
  Condition Direct = Condition::anyOf(Yes), Indirect = !Condition::anyOf(No);
  return Indirect.size() < Direct.size() ? Indirect : Direct;
}

namespace {
struct Relation {
  StringRef Operator;
  /// What it asks of its left operand, and of its right one.
  Comparison OfLeft, OfRight;
  bool HoldsIfLess, HoldsIfEqual, HoldsIfGreater;
};
} // namespace

// clang-format off
constexpr Relation Relations[] = {
  {"==", Comparison::Equal,          Comparison::Equal,          false, true,  false},
  {"!=", Comparison::NotEqual,       Comparison::NotEqual,       true,  false, true},
  {"<",  Comparison::Less,           Comparison::Greater,        true,  false, false},
  {">",  Comparison::Greater,        Comparison::Less,           false, false, true},
  {"<=", Comparison::LessOrEqual,    Comparison::GreaterOrEqual, true,  true,  false},
  {">=", Comparison::GreaterOrEqual, Comparison::LessOrEqual,    false, true,  true},
};
// clang-format on

static llvm::APSInt integer(const Operand &O, bool IsUnsigned) {
  return llvm::APSInt(llvm::APInt(64, O.Number), IsUnsigned);
}

static Condition relate(const Operand &Left, const Relation &R,
                        const Operand &Right) {
  if (Left.Is == Number && Right.Is == Number) {
    const bool IsUnsigned = Left.IsUnsigned || Right.IsUnsigned;
    llvm::APSInt A = integer(Left, IsUnsigned), B = integer(Right, IsUnsigned);
    return Condition::constant(A < B    ? R.HoldsIfLess
                               : A == B ? R.HoldsIfEqual
                                        : R.HoldsIfGreater);
  }
  if (std::optional<Condition> C = compareMacro(Left, R.OfLeft, Right))
    return *C;
  if (std::optional<Condition> C = compareMacro(Right, R.OfRight, Left))
    return *C;
  return Condition::opaque(textOf(Left, R.Operator, Right));
}

/// Nothing where the language leaves the result undefined.
static std::optional<llvm::APSInt> fold(const Operand &Left, char Operator,
                                        const Operand &Right) {
  const bool IsShift = Operator == '<' || Operator == '>';
  const bool IsUnsigned = Left.IsUnsigned || (Right.IsUnsigned && !IsShift);
  llvm::APSInt A = integer(Left, IsUnsigned), B = integer(Right, IsUnsigned);
  if (IsShift ? uint64_t(Right.Number) >= 64
              : B.isZero() && (Operator == '/' || Operator == '%'))
    return std::nullopt;
  // clang-format off
  switch (Operator) {
  case '+': return A + B;
  case '-': return A - B;
  case '*': return A * B;
  case '/': return A / B;
  case '%': return A % B;
  case '&': return A & B;
  case '^': return A ^ B;
  case '|': return A | B;
  case '<': return A << unsigned(Right.Number);
  default:  return A >> unsigned(Right.Number);
  }
  // clang-format on
}

static Value combine(const Operand &Left, StringRef Operator,
                     const Operand &Right) {
  for (const Relation &R : Relations)
    if (R.Operator == Operator)
      return valueOf(relate(Left, R, Right));

  // A macro keeps its offset, so that `LEVEL + 0 > 1` is an atom.
  if (Operator == "+" && Left.Is == Number && Right.Is == Macro)
    return combine(Right, Operator, Left);
  const bool IsOffset = Left.Is == Macro && !Right.IsUnsigned &&
                        (Operator == "+" || Operator == "-");
  if (Right.Is == Number && (Left.Is == Number || IsOffset))
    if (std::optional<llvm::APSInt> N = fold(Left, Operator.front(), Right))
      return plain({Left.Is, IsOffset ? Left.Text : "", N->getSExtValue(),
                    N->isUnsigned()});
  return plain({Opaque, "(" + textOf(Left, Operator, Right) + ")"});
}

using Combiner = llvm::function_ref<Value(const Operand &, const Operand &)>;

static Value forEachPair(const Value &Left, const Value &Right,
                         Combiner Combine) {
  Value Result;
  for (const Alternative &A : Left) {
    Value WithA;
    for (const Alternative &B : Right)
      if (!(A.When && B.When).isFalse())
        addAlternatives(WithA, B.When, Combine(A.Is, B.Is));
    addAlternatives(Result, A.When, WithA);
    if (Result.size() > MaxAlternatives)
      return {};
  }
  return Result;
}

Value applyBinary(StringRef Operator, const Value &Left, const Value &Right) {
  if (Left.empty() || Right.empty())
    return {};
  if (Operator == "&&")
    return valueOf(isNonzero(Left) && isNonzero(Right));
  if (Operator == "||")
    return valueOf(isNonzero(Left) || isNonzero(Right));
  return forEachPair(Left, Right, [&](const Operand &A, const Operand &B) {
    return combine(A, Operator, B);
  });
}

Value applyUnary(StringRef Operator, const Value &V) {
  if (V.empty() || Operator == "+")
    return V;
  if (Operator == "!")
    return valueOf(!isNonzero(V));
  Value Result = V;
  for (auto &[When, O] : Result)
    O = O.Is == Number
            ? Operand{Number, "",
                      int64_t(~uint64_t(O.Number) + (Operator == "-")),
                      O.IsUnsigned}
            : Operand{Opaque, "(" + Operator.str() + textOf(O) + ")"};
  return Result;
}

Value applyConditional(const Value &Test, const Value &Then,
                       const Value &Else) {
  if (Test.empty())
    return {};
  const Condition Holds = isNonzero(Test);
  // The arm that is not taken still makes the result unsigned.
  auto Converted = [](const Operand &O, const Operand &Other) {
    if (!Other.IsUnsigned || O.IsUnsigned)
      return plain(O);
    return combine(O, "+", {Number, "", 0, /*IsUnsigned=*/true});
  };
  return forEachPair(Then, Else, [&](const Operand &A, const Operand &B) {
    Value Either;
    addAlternatives(Either, Holds, Converted(A, B));
    addAlternatives(Either, !Holds, Converted(B, A));
    return Either;
  });
}

} // namespace gbt::arithmetic
