// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A test as statements and checks, which no framework has had a say in yet. It
// does what Perform.cpp does with the test, and asserts its outcome.

#ifndef GBT_LIB_GENERATE_WRITERS_SCRIPT_H
#define GBT_LIB_GENERATE_WRITERS_SCRIPT_H

#include "Toolbox.h"
#include "gbt/Generate/Test.h"

namespace gbt::writers {

struct Line {
  enum class Kind : uint8_t {
    /// Text is a declaration or statement.
    Code,
    Comment,
    /// Text is the head of a block, which lasts until its Close.
    Open,
    Close,

    // The rest are checks. Text is the expression whose value is checked.
    True,
    False,
    Signed,
    Unsigned,
    /// The expected value does not fit 32 bits.
    LongSigned,
    LongUnsigned,
    /// Of any type that has `==`.
    Equal,
    /// A string of C++.
    Text,
    Float,
    Double,
    NotANumber,
    Null,
    NotNull,
    Pointer,
    String,
    /// So many bytes as Size says.
    Bytes,
    /// Expected is a type.
    Throws,
    ThrowsAny,
    /// Expected names how the call ends, other than by returning.
    Ends,
    /// What follows relies on these, so a failure ends the test.
    NeedTrue,
    NeedNotNull,
    NeedSize,
  };

  Kind Is = Kind::Code;
  std::string Text, Expected, Size;
  /// For the check of a Bool, Integer or Enum, that type.
  const Type *Of = nullptr;

  bool isCheck() const { return Is >= Kind::True; }
};

struct Script {
  /// C89 wants them first. In C++ they outlive the objects that may point to
  /// them.
  std::vector<Line> Declarations;
  std::vector<Line> Statements;
};

Script scriptOf(Toolbox &Tools, const Interface &Api, const Test &Calls,
                const Outcome &Expected);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_SCRIPT_H
