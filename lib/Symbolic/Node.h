// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The inside of a term.

#ifndef GBT_LIB_SYMBOLIC_NODE_H
#define GBT_LIB_SYMBOLIC_NODE_H

#include "gbt/Symbolic/Term.h"
#include <array>

namespace gbt::sym {

struct Node {
  TermPool *Pool = nullptr;
  std::array<Term, 3> Operands;
  /// The lowest bit of an Extract, the usual value of a Variable, the object of
  /// an Address, the mode of an FRound, or where the APInt of a Constant is.
  uint64_t Detail = 0;
  uint64_t Min = 0, Max = 0;
  /// In the order of making, so greater than those of its operands.
  uint32_t Id = 0;
  uint32_t Width = 0;
  Op Is = Op::Constant;
  /// So many low bits are known to be zero.
  uint8_t Zeros = 0;
  /// See leavesOf.
  uint8_t Leaves = 0;
  Taste As = Taste::Number;
  Region In = Region::Unique;
  /// An Address occurs in it.
  bool HasAddress = false;
  /// See isPointer.
  bool IsPointer = false;

  bool isFree() const { return Is == Op::Variable || Is == Op::Address; }
};

inline Term operand(Term T, unsigned Index) {
  return T.node()->Operands[Index];
}

/// Where objects have fixed addresses, they lie this far apart, from here on.
constexpr uint64_t ObjectSpacing = uint64_t(1) << 32, FirstAddress = uint64_t(1)
                                                                     << 44;

inline uint64_t usualAddress(uint64_t Object) {
  return FirstAddress + Object * ObjectSpacing;
}

inline uint64_t usualValue(const Node &Free) {
  return Free.Is == Op::Address ? usualAddress(Free.Detail) : Free.Detail;
}

/// Whether \p T looks like an address with offsets, or a choice of such.
inline bool isPointer(Term T) {
  if (const Node *N = T.node())
    return N->IsPointer;
  return T.value() >= FirstAddress / 2 && T.value() < FirstAddress << 12;
}

/// A *choice* is a small tree of Ite whose leaves are constants, or addresses
/// with constant offsets. Returns their number, or 0 if \p T is neither a
/// choice nor such a leaf.
inline unsigned leavesOf(Term T) {
  return T.isConstant() ? 1 : T.node()->Leaves;
}
constexpr unsigned MostLeaves = 32;

template <typename Function> Term mapLeaves(Term Choice, const Function &Map) {
  if (Choice.op() != Op::Ite)
    return Map(Choice);
  const Term Then = mapLeaves(operand(Choice, 1), Map);
  return ite(operand(Choice, 0), Then, mapLeaves(operand(Choice, 2), Map));
}

/// A term as the sum of a constant and a rest, which a constant lacks.
struct Sum {
  Term Rest, Constant;
};
Sum asSum(Term T);

/// The condition that \p T negates, or no term.
inline Term negated(Term T) {
  return T.op() == Op::Xor && operand(T, 1).isTrue() ? operand(T, 0) : Term();
}

/// The value of an operation on constants. \p Pool may be null if no width is
/// over 64.
Term compute(TermPool *Pool, Op Is, unsigned Width, uint64_t Detail, Term A,
             Term B = {}, Term C = {});

/// Calls \p Visit for each node of \p Root that is not \p IsDone, operands
/// first. A visit must make it so.
template <typename Test, typename Visitor>
void visitNodes(Term Root, const Test &IsDone, const Visitor &Visit) {
  if (Root.isConstant() || IsDone(Root.node()))
    return;
  SmallVector<std::pair<const Node *, unsigned>, 32> Path = {{Root.node(), 0}};
  while (!Path.empty()) {
    auto &[N, Next] = Path.back();
    if (Next == N->Operands.size()) {
      Visit(Path.pop_back_val().first);
    } else if (const Term T = N->Operands[Next++];
               !T.isConstant() && !IsDone(T.node())) {
      Path.push_back({T.node(), 0});
    }
  }
}

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_NODE_H
