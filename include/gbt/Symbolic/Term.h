// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Values that may depend on inputs. A term is a string of bits: a condition has
// one, a pointer 64, and a float is the bits that memory would hold.
//
//   Term X = Pool.variable(32);
//   Term Holds = ult(X + 1, Term(32, 10));
//
// Terms are folded as they are made, and equal terms are identical, so `==`
// compares their form at no cost, whereas eq() is the term that compares their
// values. A constant of up to 64 bits lives in the Term itself: computing with
// constants allocates nothing.

#ifndef GBT_SYMBOLIC_TERM_H
#define GBT_SYMBOLIC_TERM_H

#include "gbt/Support/LLVM.h"
#include "gbt/Symbolic/Meter.h"
#include "llvm/ADT/APInt.h"
#include <memory>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace gbt::sym {

/// Each means what it does in SMT-LIB, so all are total. A float's width tells
/// its format, and every NaN that an operation gives is the positive quiet one.
enum class Op : uint8_t {
  Constant,
  Variable,
  /// Where an object lies, which is as unknown as a variable.
  Address,
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Eq,
  Ult,
  Slt,
  Ite,
  Extract,
  Concat,
  SExt,
  FLess,
  FEqual,
  /// Towards zero. Its value is open if it does not fit.
  FToSigned,
  FAdd,
  FSub,
  FMul,
  FDiv,
  /// Of a float or double.
  FSqrt,
  /// To a whole number, by an llvm::RoundingMode.
  FRound,
  FConvert,
  FFromSigned,
  FFromUnsigned,
};

struct Node;

class Term {
public:
  /// No term.
  Term() = default;
  /// \p Width is at most 64.
  Term(unsigned Width, uint64_t Value)
      : Payload(Value & maskOf(Width)), Width(Width) {}
  explicit Term(const Node *N);
  static Term truth(bool Holds) { return {1, Holds}; }
  static Term word(uint64_t Value) { return {64, Value}; }
  static uint64_t maskOf(unsigned Width) {
    return Width >= 64 ? ~uint64_t(0) : (uint64_t(1) << Width) - 1;
  }

  bool exists() const { return Width != 0; }
  unsigned width() const { return Width; }
  Op op() const { return Is; }
  bool isConstant() const { return Is == Op::Constant; }
  /// A constant of at most 64 bits, which value() gives.
  bool isSmall() const { return isConstant() && Width <= 64; }
  uint64_t value() const { return Payload; }
  int64_t signedValue() const { return llvm::SignExtend64(Payload, Width); }
  /// Of any constant.
  llvm::APInt bits() const;
  bool isTrue() const { return *this == truth(true); }
  bool isFalse() const { return *this == truth(false); }
  /// Bounds on its unsigned value, if it has at most 64 bits.
  uint64_t min() const;
  uint64_t max() const;
  /// A constant of the same width; \p Value is extended by its sign.
  Term like(int64_t Value) const;
  /// Null if it isSmall().
  const Node *node() const {
    return isSmall() ? nullptr : reinterpret_cast<const Node *>(Payload);
  }

  bool operator==(const Term &) const = default;

private:
  uint64_t Payload = 0;
  uint32_t Width = 0;
  Op Is = Op::Constant;
};

/// An operation on two terms of one width.
Term apply(Op Is, Term A, Term B);
Term ite(Term If, Term Then, Term Else);
Term extract(Term Of, unsigned Low, unsigned Width);

inline Term operator+(Term A, Term B) { return apply(Op::Add, A, B); }
inline Term operator-(Term A, Term B) { return apply(Op::Sub, A, B); }
inline Term operator*(Term A, Term B) { return apply(Op::Mul, A, B); }
inline Term operator&(Term A, Term B) { return apply(Op::And, A, B); }
inline Term operator|(Term A, Term B) { return apply(Op::Or, A, B); }
inline Term operator^(Term A, Term B) { return apply(Op::Xor, A, B); }
inline Term operator~(Term A) { return A ^ A.like(-1); }
inline Term operator+(Term A, int64_t B) { return A + A.like(B); }
inline Term &operator&=(Term &A, Term B) { return A = A & B; }
inline Term &operator|=(Term &A, Term B) { return A = A | B; }
inline Term eq(Term A, Term B) { return apply(Op::Eq, A, B); }
inline Term eq(Term A, int64_t B) { return eq(A, A.like(B)); }
inline Term ult(Term A, Term B) { return apply(Op::Ult, A, B); }
inline Term slt(Term A, Term B) { return apply(Op::Slt, A, B); }
inline Term ule(Term A, Term B) { return ~ult(B, A); }
inline Term sle(Term A, Term B) { return ~slt(B, A); }
inline Term signOf(Term A) { return extract(A, A.width() - 1, 1); }
inline Term isNaN(Term A) { return ~apply(Op::FEqual, A, A); }

/// Lists in ascending order the values up to \p Highest that \p T may have, and
/// perhaps others. Fails if they are more than \p Most.
bool listValues(Term T, uint64_t Highest, size_t Most,
                llvm::SmallVectorImpl<uint64_t> &Values);

/// The format of floats of 16, 32, 64, 80 or 128 bits.
const llvm::fltSemantics &floatFormat(unsigned Width);

/// Which values of a variable a reader likes best.
enum class Taste : uint8_t { Number, Text, Float };

/// Two objects of one region may share an address, at one time or in turn. One
/// that the linker supplies may mark the place of any other.
enum class Region : uint8_t { Unique, Constants, Stack, Heap, Anywhere };

/// Owns terms, and makes those that are wider than their operands.
class TermPool {
public:
  explicit TermPool(Meter &Effort);
  ~TermPool();

  Term constant(const llvm::APInt &Value);
  Term zero(unsigned Width);
  /// It has the value \p Usual unless an assignment gives it another.
  Term variable(unsigned Width, uint64_t Usual = 0, Taste As = Taste::Number);
  /// Of a new object with at least \p Size bytes.
  Term address(uint32_t Object, uint64_t Size, Region In);

  Term concat(Term High, Term Low);
  /// Truncates or extends.
  Term resize(Term T, unsigned Width, bool IsSigned = false);
  /// An operation from FSqrt on.
  Term convert(Op Is, Term T, unsigned Width, uint64_t Detail = 0);
  Term floatToInteger(Term T, bool IsSigned, Term IfTooLarge);
  /// Whether the exact result of Add, Sub or Mul does not fit.
  Term overflows(Op Is, Term A, Term B, bool IsSigned);

  Meter &meter() const { return Effort; }
  /// It takes as much memory as it may, so work on it should end.
  bool isFull() const { return NumNodes > 3'000'000; }

  /// The term of this very form, without folding.
  Term intern(Op Is, unsigned Width, uint64_t Detail, Term A, Term B = {},
              Term C = {});

private:
  struct Tables;
  Node &add(const Node &Form);

  Meter &Effort;
  std::unique_ptr<Tables> Known;
  uint32_t NumNodes = 0;
};

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_TERM_H
