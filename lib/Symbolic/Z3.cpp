// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one file that knows z3, which gets the problems with floats. A term of
// one bit is a Boolean there, and a float keeps its own sort from one operation
// to the next.

#include "Problem.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include <z3.h>

namespace gbt::sym {

using llvm::APFloat;

/// What a unit of z3's resource limit takes, a query before its first, a gate
/// of its circuit, and a context.
constexpr Work StepCost = 600, QueryCost = 500 * Microsecond, GateCost = 1000,
               ContextCost = 12 * Millisecond;

static bool givesFloat(Op Is) { return Is >= Op::FAdd; }

/// About how many gates z3 makes of \p N. Its limit does not count them all.
static uint64_t gatesOf(const Node &N) {
  const uint64_t Width = std::max(N.Width, N.Operands[0].width());
  switch (N.Is) {
  case Op::Extract:
  case Op::Concat:
  case Op::SExt:
    return 0;
  case Op::Mul:
    return Width * (N.Operands[1].isConstant() ? 16 : 2 * Width);
  case Op::UDiv:
  case Op::SDiv:
  case Op::URem:
  case Op::SRem:
    return 4 * Width * Width;
  case Op::FMul:
    return 16 * Width * Width;
  case Op::FDiv:
  case Op::FSqrt:
    return 64 * Width * Width;
  case Op::Add:
  case Op::Sub:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
  case Op::FLess:
  case Op::FEqual:
    return 4 * Width;
  default:
    return N.Is >= Op::FToSigned ? 100 * Width : Width;
  }
}

struct Z3::Translator {
  Translator();
  ~Translator();

  Z3_tactic sequence(ArrayRef<const char *> Names);
  Z3_ast number(const llvm::APInt &Value);
  Z3_sort floatSort(unsigned Width);
  Z3_ast rounding(llvm::RoundingMode Mode);
  Z3_ast asBool(Term T);
  Z3_ast asBits(Term T);
  Z3_ast asFloat(Term T);
  Z3_ast floatBits(Z3_ast Float, unsigned Width);
  Z3_ast translateLogic(const Node &N);
  Z3_ast translateFloat(const Node &N);
  Z3_ast translate(const Node &N);
  uint64_t stepsSoFar(Z3_solver S);

  Z3_context C;
  Z3_tactic Method;
  /// In whichever sort comes naturally.
  llvm::DenseMap<const Node *, Z3_ast> Made;
  uint64_t Steps = 0;
};

Z3::Translator::Translator() {
  Z3_config Config = Z3_mk_config();
  C = Z3_mk_context(Config);
  Z3_del_config(Config);
  Z3_set_error_handler(C, nullptr);
  Method = sequence({"simplify", "fpa2bv", "simplify", "propagate-values",
                     "ackermannize_bv", "simplify", "bit-blast", "sat"});
}

Z3::Translator::~Translator() {
  Z3_tactic_dec_ref(C, Method);
  Z3_del_context(C);
}

Z3_tactic Z3::Translator::sequence(ArrayRef<const char *> Names) {
  Z3_tactic First = Z3_mk_tactic(C, Names.front());
  Z3_tactic_inc_ref(C, First);
  if (Names.size() == 1)
    return First;
  Z3_tactic Rest = sequence(Names.drop_front()),
            Both = Z3_tactic_and_then(C, First, Rest);
  Z3_tactic_inc_ref(C, Both);
  Z3_tactic_dec_ref(C, First);
  Z3_tactic_dec_ref(C, Rest);
  return Both;
}

Z3_ast Z3::Translator::number(const llvm::APInt &Value) {
  Z3_sort Sort = Z3_mk_bv_sort(C, Value.getBitWidth());
  if (Value.getActiveBits() <= 64)
    return Z3_mk_unsigned_int64(C, Value.getZExtValue(), Sort);
  return Z3_mk_numeral(C, llvm::toString(Value, 10, false).c_str(), Sort);
}

Z3_sort Z3::Translator::floatSort(unsigned Width) {
  const unsigned Precision = APFloat::semanticsPrecision(floatFormat(Width));
  return Z3_mk_fpa_sort(C, Width - Precision - (Width == 80), Precision);
}

Z3_ast Z3::Translator::rounding(llvm::RoundingMode Mode) {
  switch (Mode) {
  case APFloat::rmTowardZero:
    return Z3_mk_fpa_rtz(C);
  case APFloat::rmTowardPositive:
    return Z3_mk_fpa_rtp(C);
  case APFloat::rmTowardNegative:
    return Z3_mk_fpa_rtn(C);
  case APFloat::rmNearestTiesToAway:
    return Z3_mk_fpa_rna(C);
  default:
    return Z3_mk_fpa_rne(C);
  }
}

Z3_ast Z3::Translator::asBool(Term T) {
  if (T.isConstant())
    return T.isTrue() ? Z3_mk_true(C) : Z3_mk_false(C);
  return Made.lookup(T.node());
}

Z3_ast Z3::Translator::asBits(Term T) {
  if (T.isConstant())
    return number(T.bits());
  Z3_ast Own = Made.lookup(T.node());
  if (T.width() == 1)
    return Z3_mk_ite(C, Own, number({1, 1}), number({1, 0}));
  return givesFloat(T.op()) ? floatBits(Own, T.width()) : Own;
}

// The format of 80 bits spells out the leading bit of its significand.

Z3_ast Z3::Translator::asFloat(Term T) {
  if (givesFloat(T.op()))
    return Made.lookup(T.node());
  Z3_ast Bits = asBits(T);
  if (T.width() == 80) {
    Z3_ast High = Z3_mk_extract(C, 79, 64, Bits);
    Bits = Z3_mk_concat(C, High, Z3_mk_extract(C, 62, 0, Bits));
  }
  return Z3_mk_fpa_to_fp_bv(C, Bits, floatSort(T.width()));
}

Z3_ast Z3::Translator::floatBits(Z3_ast Float, unsigned Width) {
  Z3_ast Bits = Z3_mk_fpa_to_ieee_bv(C, Float);
  if (Width == 80) {
    Z3_ast Leading = Z3_mk_bvredor(C, Z3_mk_extract(C, 77, 63, Bits));
    Z3_ast High = Z3_mk_concat(C, Z3_mk_extract(C, 78, 63, Bits), Leading);
    Bits = Z3_mk_concat(C, High, Z3_mk_extract(C, 62, 0, Bits));
  }
  Z3_ast NaN = number(APFloat::getQNaN(floatFormat(Width)).bitcastToAPInt());
  return Z3_mk_ite(C, Z3_mk_fpa_is_nan(C, Float), NaN, Bits);
}

/// Returns null unless \p N is a Boolean by nature.
Z3_ast Z3::Translator::translateLogic(const Node &N) {
  const auto [A, B, Else] = N.Operands;
  auto Both = [&](Z3_ast (Translator::*As)(Term)) {
    return std::array{(this->*As)(A), (this->*As)(B)};
  };
  auto With = [&](auto Make, Z3_ast (Translator::*As)(Term)) {
    const auto [X, Y] = Both(As);
    return Make(C, X, Y);
  };
  switch (N.Is) {
  case Op::Variable:
    return Z3_mk_const(C, Z3_mk_int_symbol(C, N.Id), Z3_mk_bool_sort(C));
  case Op::And:
    return Z3_mk_and(C, 2, Both(&Translator::asBool).data());
  case Op::Xor:
    return B.isTrue() ? Z3_mk_not(C, asBool(A))
                      : With(Z3_mk_xor, &Translator::asBool);
  case Op::Ite:
    return Z3_mk_ite(C, asBool(A), asBool(B), asBool(Else));
  case Op::Eq:
    return With(Z3_mk_eq, &Translator::asBits);
  case Op::Ult:
    return With(Z3_mk_bvult, &Translator::asBits);
  case Op::Slt:
    return With(Z3_mk_bvslt, &Translator::asBits);
  case Op::FLess:
    return With(Z3_mk_fpa_lt, &Translator::asFloat);
  case Op::FEqual:
    return With(Z3_mk_fpa_eq, &Translator::asFloat);
  default:
    return nullptr;
  }
}

Z3_ast Z3::Translator::translateFloat(const Node &N) {
  static constexpr decltype(&Z3_mk_fpa_add) Arithmetic[] = {
      Z3_mk_fpa_add, Z3_mk_fpa_sub, Z3_mk_fpa_mul, Z3_mk_fpa_div};
  Z3_ast Nearest = Z3_mk_fpa_rne(C);
  Z3_sort Sort = floatSort(N.Width);
  if (N.Is == Op::FFromSigned)
    return Z3_mk_fpa_to_fp_signed(C, Nearest, asBits(N.Operands[0]), Sort);
  if (N.Is == Op::FFromUnsigned)
    return Z3_mk_fpa_to_fp_unsigned(C, Nearest, asBits(N.Operands[0]), Sort);
  Z3_ast X = asFloat(N.Operands[0]);
  switch (N.Is) {
  case Op::FSqrt:
    return Z3_mk_fpa_sqrt(C, Nearest, X);
  case Op::FRound:
    return Z3_mk_fpa_round_to_integral(
        C, rounding(llvm::RoundingMode(N.Detail)), X);
  case Op::FConvert:
    return Z3_mk_fpa_to_fp_float(C, Nearest, X, Sort);
  default:
    return Arithmetic[unsigned(N.Is) - unsigned(Op::FAdd)](
        C, Nearest, X, asFloat(N.Operands[1]));
  }
}

Z3_ast Z3::Translator::translate(const Node &N) {
  static constexpr decltype(&Z3_mk_bvadd) Arithmetic[] = {
      Z3_mk_bvadd,  Z3_mk_bvsub,  Z3_mk_bvmul, Z3_mk_bvudiv, Z3_mk_bvsdiv,
      Z3_mk_bvurem, Z3_mk_bvsrem, Z3_mk_bvand, Z3_mk_bvor,   Z3_mk_bvxor,
      Z3_mk_bvshl,  Z3_mk_bvlshr, Z3_mk_bvashr};
  if (Z3_ast Logic = N.Width == 1 ? translateLogic(N) : nullptr)
    return Logic;
  if (givesFloat(N.Is))
    return translateFloat(N);
  if (N.isFree())
    return Z3_mk_const(C, Z3_mk_int_symbol(C, N.Id), Z3_mk_bv_sort(C, N.Width));
  const auto [A, B, Else] = N.Operands;
  Z3_ast Bits = nullptr, Second = B.exists() ? asBits(B) : nullptr;
  if (N.Is == Op::Ite)
    Bits = Z3_mk_ite(C, asBool(A), Second, asBits(Else));
  else if (N.Is == Op::Extract)
    Bits = Z3_mk_extract(C, N.Detail + N.Width - 1, N.Detail, asBits(A));
  else if (N.Is == Op::Concat)
    Bits = Z3_mk_concat(C, asBits(A), Second);
  else if (N.Is == Op::SExt)
    Bits = Z3_mk_sign_ext(C, N.Width - A.width(), asBits(A));
  else if (N.Is == Op::FToSigned)
    Bits = Z3_mk_fpa_to_sbv(C, Z3_mk_fpa_rtz(C), asFloat(A), N.Width);
  else
    Bits = Arithmetic[unsigned(N.Is) - unsigned(Op::Add)](C, asBits(A), Second);
  return N.Width == 1 ? Z3_mk_eq(C, Bits, number({1, 1})) : Bits;
}

uint64_t Z3::Translator::stepsSoFar(Z3_solver S) {
  Z3_stats Statistics = Z3_solver_get_statistics(C, S);
  Z3_stats_inc_ref(C, Statistics);
  uint64_t Count = Steps;
  for (unsigned I = 0; I < Z3_stats_size(C, Statistics); ++I)
    if (StringRef(Z3_stats_get_key(C, Statistics, I)) == "rlimit count")
      Count = Z3_stats_is_uint(C, Statistics, I)
                  ? Z3_stats_get_uint_value(C, Statistics, I)
                  : uint64_t(Z3_stats_get_double_value(C, Statistics, I));
  Z3_stats_dec_ref(C, Statistics);
  return Count;
}

void startSolvers() { Z3_del_config(Z3_mk_config()); }

Z3::Z3() = default;
Z3::~Z3() = default;

Answer Z3::solve(const Problem &P, Point &Found) {
  // Each takes about 1000 bytes.
  constexpr uint64_t MostGates = 700'000;
  Meter &Effort = P.meter();
  uint64_t Gates = 0;
  for (const Node *N : P.operations())
    Gates += gatesOf(*N);
  if (Gates > MostGates || Gates * GateCost + QueryCost >= Effort.left())
    return Answer::Unknown;
  Effort.charge(Gates * GateCost + QueryCost);
  const unsigned Limit = std::min<Work>(Effort.left() / StepCost + 1, 1U << 30);
  if (!Self) {
    Self = std::make_unique<Translator>();
    Effort.charge(ContextCost);
  }

  Z3_context C = Self->C;
  for (ArrayRef<const Node *> Nodes : {P.variables(), P.operations()})
    for (const Node *N : Nodes)
      if (!Self->Made.contains(N))
        Self->Made.insert({N, Self->translate(*N)});
  Z3_solver S = Z3_mk_solver_from_tactic(C, Self->Method);
  Z3_solver_inc_ref(C, S);
  Z3_params Parameters = Z3_mk_params(C);
  Z3_params_inc_ref(C, Parameters);
  Z3_params_set_uint(C, Parameters, Z3_mk_string_symbol(C, "rlimit"), Limit);
  // z3 would otherwise take over SIGINT while it solves.
  Z3_params_set_bool(C, Parameters, Z3_mk_string_symbol(C, "ctrl_c"), false);
  Z3_solver_set_params(C, S, Parameters);
  Z3_params_dec_ref(C, Parameters);
  for (Term Condition : P.conditions())
    Z3_solver_assert(C, S, Self->asBool(Condition));
  for (const Node *N : P.variables()) {
    if (N->Is != Op::Address)
      continue;
    Z3_ast Address = Self->asBits(Term(N));
    Z3_solver_assert(C, S, Z3_mk_bvuge(C, Address, Self->number({64, N->Min})));
    Z3_solver_assert(C, S, Z3_mk_bvule(C, Address, Self->number({64, N->Max})));
  }

  const Z3_lbool Exists = Z3_solver_check(C, S);
  if (Z3_model Model =
          Exists == Z3_L_TRUE ? Z3_solver_get_model(C, S) : nullptr) {
    Z3_model_inc_ref(C, Model);
    Found.assign(P.variables().size(), 0);
    for (auto [N, Value] : llvm::zip(P.variables(), Found))
      if (Z3_ast Number = nullptr;
          Z3_model_eval(C, Model, Self->asBits(Term(N)), true, &Number))
        Z3_get_numeral_uint64(C, Number, &Value);
    Z3_model_dec_ref(C, Model);
  }
  const uint64_t Before = std::exchange(Self->Steps, Self->stepsSoFar(S));
  Effort.charge(std::min<uint64_t>(Self->Steps - Before, 2 * Limit) * StepCost);
  Z3_solver_dec_ref(C, S);
  if (Exists == Z3_L_FALSE)
    return Answer::No;
  return Exists == Z3_L_TRUE && Found.size() == P.variables().size()
             ? Answer::Yes
             : Answer::Unknown;
}

} // namespace gbt::sym
