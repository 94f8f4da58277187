// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Literals.h"
#include "Syntax.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include <charconv>
#include <cmath>

namespace gbt::writers {

/// \p C within these \p Quotes. \p Next is the character after it.
static std::string escaped(char C, char Quotes, char Next) {
  constexpr StringRef Special = "\a\b\f\n\r\t\v\\", Letters = "abfnrtv\\";
  if (const size_t At = Special.find(C); At != StringRef::npos)
    return {'\\', Letters[At]};
  if (C == Quotes)
    return {'\\', C};
  if (llvm::isPrint(C))
    return {C};
  if (!C && !llvm::isDigit(Next))
    return "\\0";
  const uint8_t Byte = C;
  // A hexadecimal escape has no end of its own.
  if (llvm::isHexDigit(Next))
    return {'\\', char('0' + Byte / 64), char('0' + Byte / 8 % 8),
            char('0' + Byte % 8)};
  return "\\x" + llvm::utohexstr(Byte, /*LowerCase=*/true, 2);
}

std::string characterLiteral(char C) { return "'" + escaped(C, '\'', 0) + "'"; }

std::string stringLiteral(StringRef Bytes) {
  constexpr size_t LongestPiece = 64;
  std::string Result = "\"";
  size_t Start = 0;
  for (auto [Position, C] : llvm::enumerate(Bytes)) {
    if (Result.size() - Start > LongestPiece) {
      Result += "\" \"";
      Start = Result.size() - 1;
    }
    // Two question marks could start a trigraph.
    if (C == '?' && Result.back() == '?')
      Result += '\\';
    Result +=
        escaped(C, '"', Position + 1 < Bytes.size() ? Bytes[Position + 1] : 0);
  }
  return Result + "\"";
}

bool fitsLiteral(const Toolbox &Tools, size_t Length) {
  return Length <= (Tools.IsCXX ? 65535 : Tools.IsModern ? 4095 : 509);
}

bool looksLikeText(StringRef Bytes) {
  Bytes = Bytes.rtrim('\0');
  return !Bytes.empty() && llvm::all_of(Bytes, [](char C) {
    return llvm::isPrint(C) || C == '\n' || C == '\t' || C == '\r';
  });
}

Value elementOf(const Value &V, const Type &Element, size_t Index) {
  if (Index >= countOf(V, Element))
    return {};
  if (!isPacked(Element))
    return V.Parts[Index];
  Value Result{Value::Kind::Scalar};
  const uint64_t Size = strideOf(Element);
  for (char Byte : llvm::reverse(StringRef(V.Bytes).substr(Index * Size, Size)))
    Result.Bits = Result.Bits << 8 | uint8_t(Byte);
  return Result;
}

uint64_t extended(const Type &Of, uint64_t Bits, unsigned BitWidth) {
  const unsigned Width =
      std::min<uint64_t>(BitWidth ? BitWidth : 8 * strideOf(Of), 64);
  return Of.IsSigned ? llvm::SignExtend64(Bits, Width)
                     : Bits & llvm::maxUIntN(Width);
}

double floatValue(const Type &Of, uint64_t Bits) {
  if (Of.Size == 2)
    return llvm::APFloat(StringRef(Of.Before).contains("bf16")
                             ? llvm::APFloat::BFloat()
                             : llvm::APFloat::IEEEhalf(),
                         llvm::APInt(16, Bits & 0xffff))
        .convertToDouble();
  return Of.Size == 4 ? llvm::bit_cast<float>(uint32_t(Bits))
                      : llvm::bit_cast<double>(Bits);
}

std::string floatDigits(const Type &Of, double Number) {
  char Buffer[32];
  char *End = Of.Size <= 4
                  ? std::to_chars(Buffer, std::end(Buffer), float(Number)).ptr
                  : std::to_chars(Buffer, std::end(Buffer), Number).ptr;
  std::string Digits(Buffer, End);
  return Digits.find_first_of(".e") == std::string::npos ? Digits + ".0"
                                                         : Digits;
}

/// Code can tell one NaN from another by its bits.
static std::string nanLiteral(Toolbox &Tools, const Type &Of, uint64_t Bits) {
  const uint64_t Quiet = uint64_t(1) << (Of.Size == 4 ? 22 : 51);
  const uint64_t Payload = Of.Size == 2 ? 0 : Bits & (Quiet - 1);
  if (!Payload)
    return Tools.use("NAN");
  return std::string(Bits & Quiet ? "__builtin_nan" : "__builtin_nans") +
         (Of.Size == 4 ? "f" : "") + "(\"0x" + llvm::utohexstr(Payload, true) +
         "\")";
}

static std::string floatLiteral(Toolbox &Tools, const Type &Of, uint64_t Bits,
                                bool IsExact) {
  const double Number = floatValue(Of, Bits), Size = std::fabs(Number);
  const bool IsSingle = Of.Size <= 4;
  const std::pair<double, StringRef> Named[] = {
      {IsSingle ? 0x1.fffffep127 : 0x1.fffffffffffffp1023, "_MAX"},
      {IsSingle ? 0x1p-126 : 0x1p-1022, "_MIN"},
      {IsSingle ? 0x1p-23 : 0x1p-52, "_EPSILON"}};
  std::string Text = std::isnan(Number) ? nanLiteral(Tools, Of, Bits)
                     : std::isinf(Number)
                         ? Tools.use("INFINITY")
                         : floatDigits(Of, Size) + (IsSingle ? "f" : "");
  for (auto [Limit, Suffix] : Named)
    if (const std::string Name = (IsSingle ? "FLT" : "DBL") + Suffix.str();
        Size == Limit && Tools.offers(Name))
      Text = Tools.use(Name);
  if (std::signbit(Number))
    Text.insert(0, "-");
  const bool HasType = Of.Size == 4 || (Of.Size == 8 && std::isfinite(Number));
  return Of.Size == 2 || (IsExact && !HasType)
             ? Tools.cast(declarator(Of), Text)
             : Text;
}

/// What the names of the limits of \p Of start with, as in "UINT".
static std::string limitPrefix(const Toolbox &Tools, const Type &Of) {
  const StringRef Name = Of.Before;
  const std::string Sign = Of.IsSigned ? "" : "U";
  if (Tools.IsModern && !Of.IsSigned && Name.contains("size_t") && Of.Size == 8)
    return "SIZE";
  const std::string Width = llvm::utostr(8 * Of.Size);
  if (Tools.IsModern && Name.contains("int" + Width + "_t"))
    return Sign + "INT" + Width;
  if (Of.Size == 8)
    return Sign +
           (Tools.IsModern && Name.contains("long long") ? "LLONG" : "LONG");
  return Sign + (Of.Size == 4 ? "INT" : "SHRT");
}

/// As `INT_MAX - 1`; empty if \p Number is near no limit of its type.
static std::string nearLimit(Toolbox &Tools, const Type &Of, uint64_t Number) {
  if (Of.Size != 2 && Of.Size != 4 && Of.Size != 8)
    return "";
  const unsigned Width = 8 * Of.Size;
  const uint64_t Below =
      (Of.IsSigned ? llvm::maxIntN(Width) : llvm::maxUIntN(Width)) - Number;
  const uint64_t Above = Number - llvm::minIntN(Width);
  const bool IsLow = Of.IsSigned && int64_t(Number) < 0;
  const uint64_t Distance = IsLow ? Above : Below;
  const std::string Name = limitPrefix(Tools, Of) + (IsLow ? "_MIN" : "_MAX");
  if (Distance > (Of.Size == 2 ? 0 : 8) || !Tools.offers(Name))
    return "";
  return Tools.use(Name) +
         (Distance ? (IsLow ? " + " : " - ") + llvm::utostr(Distance) : "");
}

static bool soundsLikeBits(StringRef Name) {
  constexpr StringRef Hints[] = {"mask", "flag", "crc", "addr", "magic"};
  return llvm::any_of(
      Hints, [&](StringRef Hint) { return Name.contains_insensitive(Hint); });
}

static std::string integerLiteral(Toolbox &Tools, const Type &Of,
                                  uint64_t Number, const LiteralStyle &Style) {
  const bool IsNegative = Of.IsSigned && int64_t(Number) < 0;
  const uint64_t Size = IsNegative ? -Number : Number;
  if (Style.IsByte && !IsNegative)
    return "0x" + llvm::utohexstr(Number, /*LowerCase=*/true, 2);
  const bool IsMask = !IsNegative && Size > 9 && soundsLikeBits(Style.Name);
  if (std::string Limit = nearLimit(Tools, Of, Number);
      !Limit.empty() && !(IsMask && !Of.IsSigned))
    return Limit;
  const std::string Long = Tools.IsModern || Size <= INT32_MAX ? "" : "L";
  // Its digits alone fit no signed type.
  if (IsNegative && Size == uint64_t(1) << (Of.Size == 4 ? 31 : 63))
    return "-" + llvm::utostr(Size - 1) + (Of.Size == 4 ? "" : Long) + " - 1";
  if (Of.IsSigned && (!IsMask || Size > INT32_MAX))
    return (IsNegative ? "-" : "") + llvm::utostr(Size) + Long;
  const bool IsHex = IsMask || (Size > 0xffff && Size % 1000);
  return (IsHex ? "0x" + llvm::utohexstr(Size, /*LowerCase=*/true)
                : llvm::utostr(Size)) +
         (Size > INT32_MAX ? "u" : "") + (Size > UINT32_MAX ? Long : "");
}

/// \p Text, which is a number, with the very type \p Of.
static std::string exactly(Toolbox &Tools, const Type &Of, StringRef Text) {
  const std::string Name = declarator(Of);
  constexpr std::pair<StringRef, StringRef> Suffixes[] = {
      {"int", ""},         {"unsigned int", "u"},
      {"long", "L"},       {"unsigned long", "uL"},
      {"long long", "LL"}, {"unsigned long long", "uLL"}};
  const bool IsDigits =
      llvm::isDigit(Text.ltrim('-')[0]) && !Text.contains(' ');
  for (auto [Builtin, Suffix] : Suffixes)
    if (Name == Builtin && (Tools.IsModern || !Suffix.ends_with("LL")))
      return IsDigits ? (Text.rtrim("uL") + Suffix).str() : Text.str();
  return Tools.cast(Name, Text);
}

static std::string enumLiteral(Toolbox &Tools, const Type &Of, uint64_t Number,
                               const LiteralStyle &Style) {
  SmallVector<StringRef> Flags;
  uint64_t Rest = Number;
  bool AreFlags = !Tools.IsCXX;
  for (const Enumerator &Each : Of.Enumerators) {
    const uint64_t Bits = extended(Of, Each.Bits);
    if (Bits == Number)
      return Each.Name;
    AreFlags &= (Bits & (Bits - 1)) == 0;
    if (Bits & Rest)
      Flags.push_back(Each.Name);
    Rest &= ~Bits;
  }
  // The first few enumerators of any list are powers of two.
  std::string Text = AreFlags && Number && !Rest && Number > 3
                         ? llvm::join(Flags, " | ")
                         : integerLiteral(Tools, Of, Number, Style);
  return Of.Before.empty() ? Text : Tools.cast(declarator(Of), Text);
}

static bool soundsLikeCharacter(StringRef Name) {
  return Name == "c" || Name == "ch" || Name == "chr" || Name == "character";
}

std::string scalarLiteral(Toolbox &Tools, const Type &Of, uint64_t Bits,
                          const LiteralStyle &Style) {
  if (Of.Is == Type::Kind::Float)
    return floatLiteral(Tools, Of, Bits, Style.IsExact);
  const uint64_t Number = extended(Of, Bits, Style.BitWidth);
  if (Of.Is == Type::Kind::Bool) {
    if (Tools.IsCXX || Tools.isTaken("__bool_true_false_are_defined") ||
        (Tools.isTaken("true") && Tools.isTaken("false")))
      return Number ? "true" : "false";
    return Number ? "1" : "0";
  }
  if (Of.Is == Type::Kind::Enum)
    return enumLiteral(Tools, Of, Number, Style);
  if (Of.IsText && !Style.BitWidth)
    return characterLiteral(Number);
  if (soundsLikeCharacter(Style.Name) && Number >= ' ' && Number <= '~' &&
      !Style.IsExact)
    return characterLiteral(Number);
  const std::string Text = integerLiteral(Tools, Of, Number, Style);
  return Style.IsExact ? exactly(Tools, Of, Text) : Text;
}

} // namespace gbt::writers
