// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Conditions/Expression.h"
#include "gbt/Conditions/Simplify.h"
#include "gmock/gmock.h"
#include <deque>

namespace gbt {
namespace {

class Expression : public testing::Test {
protected:
  void define(StringRef Name, StringRef Body, StringRef When = "1") {
    MacroText &Macro = Definitions.emplace_back();
    llvm::append_range(Macro.Body, splitTokens(Body));
    auto [Bare, Parameters] = Name.split('(');
    Macro.IsFunctionLike = !Parameters.empty();
    Parameters.drop_back(Macro.IsFunctionLike)
        .split(Macro.Parameters, ',', -1, /*KeepEmpty=*/false);
    Macro.IsVariadic = Parameters.contains("...");
    Macros.set(Bare, &Macro, parseCondition(When));
  }

  std::string read(StringRef Text) {
    return simplify(parseCondition(splitTokens(Text), Macros)).str();
  }

  std::deque<MacroText> Definitions;
  MacroHistory Macros;
};

TEST_F(Expression, Atoms) {
  EXPECT_EQ(read("defined A && !defined(B) || C"),
            "(defined(A) && !defined(B)) || C");
  EXPECT_EQ(read("2 <= LEVEL"), "LEVEL >= 2");
  EXPECT_EQ(read("!(V > 0x0300L)"), "V <= 0x0300L");
  EXPECT_EQ(read("(LEVEL - 1) >= 2"), "LEVEL >= 3");
  EXPECT_EQ(read("defined(A) + defined(B) > 1"), "defined(A) && defined(B)");
  EXPECT_EQ(read("not A and true"), "!A");
}

TEST_F(Expression, ArithmeticIsThatOfThePreprocessor) {
  for (StringRef Truth :
       {"-1 < 0", "-1 > 0u", "(1 ? -1 : 0u) > 0", "-7 / 2 == -3", "'A' == 65",
        "1 + 2 * 3 == 7", "010 == 8", "1'000 == 1000", "-1 >> 1 == -1",
        "0xffffffffffffffff > 0", "(6 & 3 | 8 ^ 1) == 11", "1 || 1 / 0"})
    EXPECT_EQ(read(Truth), "1") << Truth.str();
}

TEST_F(Expression, TheRestIsOpaque) {
  EXPECT_EQ(read("A && B * C > 2"), "A && (/*opaque*/ (B * C) > 2)");
  EXPECT_EQ(read("!__has_include(<sys/a.h>)"),
            "!(/*opaque*/ __has_include(<sys/a.h>))");
  for (StringRef Malformed : {"", "A &&", "(A", "A)", "defined", "1.5", "F(1"})
    EXPECT_EQ(parseCondition(Malformed).atom().Is, Atom::Kind::Opaque)
        << Malformed.str();
  EXPECT_EQ(parseCondition(std::string(100'000, '(')).size(), 1U);
}

TEST_F(Expression, MacrosHaveCases) {
  define("LEVEL", "3", "!defined(LEVEL)");
  EXPECT_EQ(read("LEVEL > 1"), "!defined(LEVEL) || LEVEL > 1");
  EXPECT_EQ(read("defined(LEVEL)"), "1");
}

TEST_F(Expression, MacrosExpandAsText) {
  define("EITHER", "0");
  define("EITHER", "A || B", "defined(C)");
  EXPECT_EQ(read("EITHER && 0"), "defined(C) && A");
  define("SELF", "SELF + 1");
  EXPECT_EQ(read("SELF == 1"), "1");
  define("HAS(x)", "defined(HAVE_ ## x)");
  define("ALIAS", "HAS");
  EXPECT_EQ(read("ALIAS(FORK)"), "defined(HAVE_FORK)");
}

TEST_F(Expression, PastingAFeaturesValueIsOpaque) {
  define("CAT(a,b)", "a ## b");
  define("IS_SET(x)", "CAT(VALUE_, x)");
  EXPECT_EQ(read("A && IS_SET(B)"), "A && (/*opaque*/ IS_SET(B))");
}

TEST_F(Expression, IsEnabledAsksForOne) {
  define("_XXXX1", "_YYYY,");
  define("IS_ENABLED(x)", "STEP1(x)");
  define("STEP1(x)", "STEP2(_XXXX ## x)");
  define("STEP2(x)", "STEP3(x 1, 0)");
  define("STEP3(ignored,x,...)", "x");
  define("HAS_B", "IS_ENABLED(B)");
  define("C", "1", "defined(D)");
  EXPECT_EQ(read("IS_ENABLED(A) && !HAS_B"), "A == 1 && B != 1");
  EXPECT_EQ(read("IS_ENABLED(C)"), "defined(D) || C == 1");
}

TEST_F(Expression, ABoundBeyondSignedValuesIsOpaque) {
  EXPECT_EQ(read("MASK > 0x7FFFFFFFFFFFFFFF"),
            "(/*opaque*/ MASK > 0x7FFFFFFFFFFFFFFF)");
}

TEST_F(Expression, ExpansionIsBounded) {
  std::deque<std::string> Texts;
  for (int Level = 0; Level < 60; ++Level) {
    std::string Next = "M" + std::to_string(Level + 1);
    define("M" + std::to_string(Level), Texts.emplace_back(Next + "+" + Next));
  }
  EXPECT_EQ(read("M0"), "(/*opaque*/ M0)");
}

TEST(Macros, OfAnExpression) {
  EXPECT_THAT(macrosOf(splitTokens("defined A || __has_feature(x) || B > A")),
              testing::ElementsAre("A", "__has_feature", "B"));
  for (StringRef Name : {"__GNUC__", "_WIN32", "SIZE_MAX", "UINT32_MAX"})
    EXPECT_TRUE(isPlatformMacro(Name)) << Name.str();
  for (StringRef Name : {"NDEBUG", "QUEUE_SIZE_MAX", "USE_TLS"})
    EXPECT_FALSE(isPlatformMacro(Name)) << Name.str();
}

} // namespace
} // namespace gbt
