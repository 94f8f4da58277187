// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps one node for each form, and what is cheaply known of its value.

#include "Node.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <bit>
#include <deque>

namespace gbt::sym {

using llvm::APInt;

namespace {
/// With the hash at hand, a search reads no node but the one that it finds.
struct Hashed {
  const Node *N = nullptr;
  unsigned Hash = 0;
};

struct SameForm {
  using Pointers = llvm::DenseMapInfo<const Node *>;

  static Hashed getEmptyKey() { return {Pointers::getEmptyKey()}; }
  static Hashed getTombstoneKey() { return {Pointers::getTombstoneKey()}; }
  static unsigned getHashValue(Hashed Key) { return Key.Hash; }
  static bool isEqual(Hashed A, Hashed B) {
    // Only the two special keys have no hash.
    if (A.Hash != B.Hash || !A.Hash)
      return A.N == B.N;
    return A.N->Is == B.N->Is && A.N->Operands == B.N->Operands &&
           A.N->Width == B.N->Width && A.N->Detail == B.N->Detail;
  }
};
} // namespace

static unsigned hashOf(const Node &N) {
  uint64_t Hash = (N.Detail << 24) + (N.Width << 8) + unsigned(N.Is);
  for (Term T : N.Operands)
    Hash = (std::rotl(Hash, 29) ^ T.value()) * 0x9e3779b97f4a7c15;
  return Hash >> 32 | 1U << 31;
}

struct TermPool::Tables {
  std::deque<Node> Nodes;
  std::deque<APInt> Values;
  llvm::DenseSet<Hashed, SameForm> Operations;
  llvm::DenseMap<APInt, const Node *> Constants;
};

Term::Term(const Node *N)
    : Payload(reinterpret_cast<uintptr_t>(N)), Width(N->Width), Is(N->Is) {}

APInt Term::bits() const {
  return isSmall() ? APInt(Width, Payload)
                   : *reinterpret_cast<const APInt *>(node()->Detail);
}

uint64_t Term::min() const { return isSmall() ? Payload : node()->Min; }
uint64_t Term::max() const { return isSmall() ? Payload : node()->Max; }

Term Term::like(int64_t Value) const {
  if (Width <= 64)
    return {Width, uint64_t(Value)};
  return node()->Pool->constant(APInt(Width, Value, /*isSigned=*/true));
}

static unsigned zerosOf(Term T) {
  return T.isSmall()
             ? std::min<unsigned>(std::countr_zero(T.value()), T.width())
             : T.node()->Zeros;
}

static unsigned countZeros(const Node &N) {
  const auto [A, B, C] = N.Operands;
  switch (N.Is) {
  case Op::Add:
  case Op::Sub:
  case Op::Or:
  case Op::Xor:
    return std::min(zerosOf(A), zerosOf(B));
  case Op::And:
    return std::max(zerosOf(A), zerosOf(B));
  case Op::Mul:
    return zerosOf(A) + zerosOf(B);
  case Op::Ite:
    return std::min(zerosOf(B), zerosOf(C));
  case Op::Concat:
    return zerosOf(B) + (zerosOf(B) == B.width() ? zerosOf(A) : 0);
  case Op::SExt:
    return zerosOf(A);
  default:
    return 0;
  }
}

/// No width in \p N is over 64.
static std::pair<uint64_t, uint64_t> bounds(const Node &N) {
  const auto [A, B, C] = N.Operands;
  const uint64_t All = Term::maskOf(N.Width);
  switch (N.Is) {
  case Op::Add:
    // Both ends wrap around, or neither does.
    if ((A.min() > All - B.min()) == (A.max() > All - B.max()))
      return {(A.min() + B.min()) & All, (A.max() + B.max()) & All};
    break;
  case Op::Sub:
    if (A.min() >= B.max())
      return {A.min() - B.max(), A.max() - B.min()};
    break;
  case Op::Mul:
    if (!B.max() || A.max() <= All / B.max())
      return {A.min() * B.min(), A.max() * B.max()};
    break;
  case Op::UDiv:
    if (B.min())
      return {A.min() / B.max(), A.max() / B.min()};
    break;
  case Op::URem:
    return {0, B.min() ? std::min(A.max(), B.max() - 1) : A.max()};
  case Op::And:
    return {0, std::min(A.max(), B.max())};
  case Op::Or:
  case Op::Xor:
    return {N.Is == Op::Or ? std::max(A.min(), B.min()) : 0,
            Term::maskOf(std::bit_width(A.max() | B.max()))};
  case Op::LShr:
    return {0, A.max()};
  case Op::Ite:
    return {std::min(B.min(), C.min()), std::max(B.max(), C.max())};
  case Op::Extract:
    if (const uint64_t Low = A.min() >> N.Detail, High = A.max() >> N.Detail;
        (Low & ~All) == (High & ~All))
      return {Low & All, High & All};
    break;
  case Op::Concat:
    return {A.min() << B.width() | B.min(), A.max() << B.width() | B.max()};
  default:
    break;
  }
  return {0, All};
}

static void describe(Node &N) {
  const auto [A, B, C] = N.Operands;
  N.Max = Term::maskOf(N.Width);
  if (N.Width <= 64 && A.width() <= 64) {
    std::tie(N.Min, N.Max) = bounds(N);
    N.Zeros = std::min(countZeros(N), N.Width);
  }
  N.HasAddress = llvm::any_of(
      N.Operands, [](Term T) { return T.node() && T.node()->HasAddress; });
  if (N.Is == Op::Add) {
    N.IsPointer = isPointer(A) || isPointer(B);
    N.Leaves = A.op() == Op::Address && B.isConstant();
  } else if (N.Is == Op::Ite) {
    N.IsPointer = isPointer(B) || isPointer(C);
    if (leavesOf(B) && leavesOf(C) && leavesOf(B) + leavesOf(C) <= MostLeaves)
      N.Leaves = leavesOf(B) + leavesOf(C);
  }
}

TermPool::TermPool(Meter &Effort)
    : Effort(Effort), Known(std::make_unique<Tables>()) {}
TermPool::~TermPool() = default;

Node &TermPool::add(const Node &Form) {
  Effort.charge(150);
  Node &N = Known->Nodes.emplace_back(Form);
  N.Pool = this;
  N.Id = NumNodes++;
  return N;
}

Term TermPool::intern(Op Is, unsigned Width, uint64_t Detail, Term A, Term B,
                      Term C) {
  Effort.charge(80);
  Node Form{.Operands = {A, B, C}, .Detail = Detail, .Width = Width, .Is = Is};
  const unsigned Hash = hashOf(Form);
  if (auto Found = Known->Operations.find({&Form, Hash});
      Found != Known->Operations.end())
    return Term(Found->N);
  describe(Form);
  if (Form.Min == Form.Max)
    return {Width, Form.Min};
  const Node *N = &add(Form);
  Known->Operations.insert({N, Hash});
  return Term(N);
}

Term TermPool::constant(const APInt &Value) {
  if (Value.getBitWidth() <= 64)
    return {Value.getBitWidth(), Value.getZExtValue()};
  Effort.charge(150);
  const Node *&N = Known->Constants[Value];
  if (!N)
    N = &add({.Detail = reinterpret_cast<uintptr_t>(
                  &Known->Values.emplace_back(Value)),
              .Max = ~uint64_t(0),
              .Width = Value.getBitWidth()});
  return Term(N);
}

Term TermPool::zero(unsigned Width) {
  return Width <= 64 ? Term(Width, 0) : constant(APInt(Width, 0));
}

Term TermPool::variable(unsigned Width, uint64_t Usual, Taste As) {
  if (Width > 64) {
    const Term Low = variable(64, Usual);
    return concat(variable(Width - 64), Low);
  }
  return Term(&add({.Detail = Usual & Term::maskOf(Width),
                    .Max = Term::maskOf(Width),
                    .Width = Width,
                    .Is = Op::Variable,
                    .As = As}));
}

Term TermPool::address(uint32_t Object, uint64_t Size, Region In) {
  return Term(&add({.Detail = Object,
                    .Min = 1,
                    .Max = ~std::min(Size, ObjectSpacing),
                    .Width = 64,
                    .Is = Op::Address,
                    .Leaves = 1,
                    .In = In,
                    .HasAddress = true,
                    .IsPointer = true}));
}

Sum asSum(Term T) {
  if (T.isConstant())
    return {{}, T};
  if (T.op() == Op::Add && operand(T, 1).isConstant())
    return {operand(T, 0), operand(T, 1)};
  return {T, T.like(0)};
}

static bool listLeaves(Term T, uint64_t Highest,
                       llvm::SmallVectorImpl<uint64_t> &Values) {
  if (T.op() == Op::Ite)
    return listLeaves(operand(T, 1), Highest, Values) &&
           listLeaves(operand(T, 2), Highest, Values);
  if (T.isSmall() && T.value() <= Highest)
    Values.push_back(T.value());
  return T.isSmall();
}

bool listValues(Term T, uint64_t Highest, size_t Most,
                llvm::SmallVectorImpl<uint64_t> &Values) {
  Values.clear();
  if (leavesOf(T) && listLeaves(T, Highest, Values)) {
    llvm::sort(Values);
    Values.erase(std::unique(Values.begin(), Values.end()), Values.end());
    return Values.size() <= Most;
  }
  Values.clear();
  const auto [Rest, Constant] = asSum(T);
  const uint64_t Stride = uint64_t(1) << std::min(zerosOf(Rest), 32U),
                 Skipped = (Constant.value() - T.min()) % Stride,
                 Last = std::min(T.max(), Highest);
  if (T.min() > Last || Skipped > Last - T.min())
    return true;
  const uint64_t First = T.min() + Skipped, Steps = (Last - First) / Stride;
  if (Steps >= Most)
    return false;
  for (uint64_t Step = 0; Step <= Steps; ++Step)
    Values.push_back(First + Step * Stride);
  return true;
}

} // namespace gbt::sym
