// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The functions of libm and their intrinsics. Those that IEEE 754 defines are
// terms; the others are computed by the host, from their arguments' usual
// values. A proof relies only on those that move bits.

#include "Run.h"
#include "llvm/ADT/APFloat.h"
#include <cmath>

namespace gbt::sym {

using namespace llvm;

static bool isLax(Run &R, const Call &C) {
  return R.isAbstract() && (C[0].width() == 80 || R.Abstract.DistrustsFloats);
}

static Term magnitude(Term X) { return extract(X, 0, X.width() - 1); }

static Term absolute(Run &R, const Call &C) {
  return isLax(R, C) ? R.arbitrary(C.Width)
                     : R.Pool.resize(magnitude(C[0]), C.Width);
}

static Term copySign(Run &R, const Call &C) {
  if (isLax(R, C))
    return R.arbitrary(C.Width);
  const Term Sign = signOf(C[1]);
  return R.Pool.concat(Sign, magnitude(C[0]));
}

static Term classify(Run &R, const Call &C) {
  if (isLax(R, C))
    return R.arbitrary(1);
  const fltSemantics &Format = floatFormat(C[0].width());
  auto Bits = [&](const APFloat &X) {
    return magnitude(R.Pool.constant(X.bitcastToAPInt()));
  };
  const Term X = magnitude(C[0]), IsNegative = signOf(C[0]),
             Infinity = Bits(APFloat::getInf(Format));
  // By magnitude the classes lie in this order, each from its least member on.
  const std::pair<FPClassTest, Term> Classes[] = {
      {fcZero, X.like(0)},
      {fcSubnormal, X.like(1)},
      {fcNormal, Bits(APFloat::getSmallestNormalized(Format))},
      {fcInf, Infinity},
      {fcSNan, Infinity + 1},
      {fcQNan, Bits(APFloat::getQNaN(Format))}};
  Term Holds = Term::truth(false);
  for (auto [Class, Least] : Classes) {
    const uint64_t Wanted = C[1].value() & Class;
    const Term IsWanted =
        ite(IsNegative, Term::truth(Wanted & (fcNegative | fcNan)),
            Term::truth(Wanted & (fcPositive | fcNan)));
    Holds = ite(ult(X, Least), Holds, IsWanted);
  }
  return Holds;
}

template <RoundingMode Towards> static Term whole(Run &R, const Call &C) {
  return R.Pool.convert(Op::FRound, C[0], C[0].width(), uint64_t(Towards));
}

template <RoundingMode Towards> static Term integer(Run &R, const Call &C) {
  const Term Otherwise = R.arbitrary(C.Width);
  return R.Pool.floatToInteger(whole<Towards>(R, C), true, Otherwise);
}

template <bool IsLeast> static Term extreme(Run &, const Call &C) {
  Term IsSecond = apply(Op::FLess, C[IsLeast], C[!IsLeast]);
  IsSecond |= isNaN(C[0]);
  return ite(IsSecond, C[1], C[0]);
}

static Term multiplyAdd(Run &, const Call &C) {
  return apply(Op::FAdd, apply(Op::FMul, C[0], C[1]), C[2]);
}

static double toHost(Run &R, const Call &C, size_t Index) {
  const Term X = pin(R, C[Index], "an argument of '" + C.Name + "'");
  return bit_cast<double>(R.Pool.convert(Op::FConvert, X, 64).value());
}

static Term fromHost(Run &R, const Call &C, double Result) {
  if (C.Width > 64)
    doubt(R, "'" + C.Name + "' of a long double", Term::truth(true));
  return R.Pool.convert(Op::FConvert, Term::word(bit_cast<uint64_t>(Result)),
                        C.Width);
}

template <double (*Host)(double)> static Term unary(Run &R, const Call &C) {
  return fromHost(R, C, Host(toHost(R, C, 0)));
}

template <double (*Host)(double, double)>
static Term binary(Run &R, const Call &C) {
  const double X = toHost(R, C, 0);
  return fromHost(R, C, Host(X, toHost(R, C, 1)));
}

static Term root(Run &R, const Call &C) {
  return C.Width == 32 || C.Width == 64
             ? R.Pool.convert(Op::FSqrt, C[0], C.Width)
             : unary<::sqrt>(R, C);
}

static Term scale(Run &R, const Call &C) {
  const double X = toHost(R, C, 0);
  return fromHost(R, C,
                  std::ldexp(X, pin(R, C[1], "an exponent").signedValue()));
}

static Term splitExponent(Run &R, const Call &C) {
  int Exponent = 0;
  const double Fraction = std::frexp(toHost(R, C, 0), &Exponent);
  store(R, C[1], Term(32, Exponent));
  return fromHost(R, C, Fraction);
}

static Term splitWhole(Run &R, const Call &C) {
  const Term Whole = whole<RoundingMode::TowardZero>(R, C);
  store(R, C[1], Whole);
  return apply(Op::FSub, C[0], Whole);
}

std::optional<NamedBuiltin> findMathematics(StringRef Name) {
  using enum RoundingMode;
  static constexpr NamedBuiltin Table[] = {
      {"fabs", absolute, 1, true},
      {"copysign", copySign, 2, true},
      {"is.fpclass", classify, 2, true},
      {"floor", whole<TowardNegative>, 1},
      {"ceil", whole<TowardPositive>, 1},
      {"trunc", whole<TowardZero>, 1},
      {"round", whole<NearestTiesToAway>, 1},
      {"rint", whole<NearestTiesToEven>, 1},
      {"nearbyint", whole<NearestTiesToEven>, 1},
      {"lround", integer<NearestTiesToAway>, 1},
      {"llround", integer<NearestTiesToAway>, 1},
      {"lrint", integer<NearestTiesToEven>, 1},
      {"llrint", integer<NearestTiesToEven>, 1},
      {"fmin", extreme<true>, 2},
      {"minnum", extreme<true>, 2},
      {"fmax", extreme<false>, 2},
      {"maxnum", extreme<false>, 2},
      {"fmuladd", multiplyAdd, 3},
      {"sqrt", root, 1},
      {"ldexp", scale, 2},
      {"frexp", splitExponent, 2},
      {"modf", splitWhole, 2},
      {"acos", unary<::acos>, 1},
      {"acosh", unary<::acosh>, 1},
      {"asinh", unary<::asinh>, 1},
      {"atanh", unary<::atanh>, 1},
      {"erfc", unary<::erfc>, 1},
      {"tgamma", unary<::tgamma>, 1},
      {"asin", unary<::asin>, 1},
      {"atan", unary<::atan>, 1},
      {"cbrt", unary<::cbrt>, 1},
      {"cos", unary<::cos>, 1},
      {"cosh", unary<::cosh>, 1},
      {"erf", unary<::erf>, 1},
      {"exp", unary<::exp>, 1},
      {"exp2", unary<::exp2>, 1},
      {"expm1", unary<::expm1>, 1},
      {"log", unary<::log>, 1},
      {"log10", unary<::log10>, 1},
      {"log1p", unary<::log1p>, 1},
      {"log2", unary<::log2>, 1},
      {"sin", unary<::sin>, 1},
      {"sinh", unary<::sinh>, 1},
      {"tan", unary<::tan>, 1},
      {"tanh", unary<::tanh>, 1},
      {"atan2", binary<::atan2>, 2},
      {"fmod", binary<::fmod>, 2},
      {"hypot", binary<::hypot>, 2},
      {"pow", binary<::pow>, 2},
      {"remainder", binary<::remainder>, 2},
  };
  const bool IsIntrinsic = Name.consume_front("llvm.");
  const bool HasSuffix = Name.ends_with("f") || Name.ends_with("l");
  for (const NamedBuiltin &Known : Table)
    if (Known.Name == Name || (HasSuffix && Known.Name == Name.drop_back()))
      // These intrinsics return a pair, where the functions take a pointer.
      if (!IsIntrinsic || (Name != "frexp" && Name != "modf"))
        return Known;
  return std::nullopt;
}

} // namespace gbt::sym
