// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Numbers, characters and text as a person would spell them, such that a
// compiler reads back the very same bits.

#ifndef GBT_LIB_GENERATE_WRITERS_LITERALS_H
#define GBT_LIB_GENERATE_WRITERS_LITERALS_H

#include "Toolbox.h"
#include "gbt/Generate/Test.h"

namespace gbt::writers {

struct LiteralStyle {
  /// Of the bit-field that holds it, or 0.
  unsigned BitWidth = 0;
  /// Of the variable, field or parameter, which may hint at a mask.
  StringRef Name;
  /// It must have the very type, and not just convert to it.
  bool IsExact = false;
  /// It is one of many bytes.
  bool IsByte = false;
};

/// A constant expression for a Scalar with these \p Bits.
std::string scalarLiteral(Toolbox &Tools, const Type &Of, uint64_t Bits,
                          const LiteralStyle &Style = {});

/// A string literal, in pieces if it is long, that holds \p Bytes before its
/// terminator.
std::string stringLiteral(StringRef Bytes);
std::string characterLiteral(char C);
/// Whether compilers for the dialect must take a literal of this length.
bool fitsLiteral(const Toolbox &Tools, size_t Length);
/// Whether \p Bytes read better as a string than as numbers.
bool looksLikeText(StringRef Bytes);

/// The value of a Float, which is exact for every type that tests spell.
double floatValue(const Type &Of, uint64_t Bits);
/// The shortest digits that give this finite value in the type, as in `0.1`.
std::string floatDigits(const Type &Of, double Number);
/// The \p Bits of an Integer or Enum, extended by its sign.
uint64_t extended(const Type &Of, uint64_t Bits, unsigned BitWidth = 0);

/// The element \p Index of \p V, packed or not; Zero if it is left out.
Value elementOf(const Value &V, const Type &Element, size_t Index);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_LITERALS_H
