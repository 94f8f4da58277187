// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The formats that are C or C++: plain, GoogleTest and Unity.

#include "Formats.h"
#include "Literals.h"
#include "Syntax.h"
#include "TestFile.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::writers {

using Check = Line::Kind;

constexpr CheckSpelling PlainChecks[] = {
    {Check::True, "CHECK($a);"},
    {Check::False, "CHECK(!$A);"},
    {Check::Signed, "CHECK_INT($a, $e);"},
    {Check::Unsigned, "CHECK_UINT($a, $e);"},
    {Check::LongSigned, "CHECK_INT($a, $e);"},
    {Check::LongUnsigned, "CHECK_UINT($a, $e);"},
    {Check::Equal, "CHECK($A == $E);"},
    {Check::Text, "CHECK($A == $E);"},
    {Check::Float, "CHECK_FLOAT($a, $e);"},
    {Check::Double, "CHECK_DOUBLE($a, $e);"},
    {Check::NotANumber, "CHECK_DOUBLE($a, NAN);"},
    {Check::Null, "CHECK($A == NULL);"},
    {Check::NotNull, "CHECK($A != NULL);"},
    {Check::Pointer, "CHECK($A == $E);"},
    {Check::String, "CHECK_STR($a, $e);"},
    {Check::Bytes, "CHECK_BYTES($a, $e, $n);"},
    {Check::Throws, "CHECK_THROWS($a, $e);"},
    {Check::ThrowsAny, "CHECK_THROWS_ANY($a);"},
    {Check::NeedTrue, "REQUIRE($a);"},
    {Check::NeedNotNull, "REQUIRE($A != NULL);"},
    {Check::NeedSize, "REQUIRE($A == $e);"},
};

constexpr CheckSpelling GoogleTestChecks[] = {
    {Check::True, "EXPECT_TRUE($a);"},
    {Check::False, "EXPECT_FALSE($a);"},
    {Check::Signed, "EXPECT_EQ($a, $e);"},
    {Check::Unsigned, "EXPECT_EQ($a, $u);"},
    {Check::LongSigned, "EXPECT_EQ($a, $e);"},
    {Check::LongUnsigned, "EXPECT_EQ($a, $u);"},
    {Check::Equal, "EXPECT_TRUE($A == $E);"},
    {Check::Text, "EXPECT_EQ($a, $e);"},
    {Check::Float, "EXPECT_FLOAT_EQ($a, $e);"},
    {Check::Double, "EXPECT_DOUBLE_EQ($a, $e);"},
    {Check::NotANumber, "EXPECT_TRUE(is_near($a, NAN, 0));"},
    {Check::Null, "EXPECT_EQ($a, NULL);"},
    {Check::NotNull, "EXPECT_NE($a, NULL);"},
    // EXPECT_EQ would print a pointer to char as a string, which it may not be.
    {Check::Pointer, "EXPECT_TRUE($A == $E);"},
    {Check::String, "EXPECT_STREQ($a, $e);"},
    {Check::Bytes, "EXPECT_EQ(memcmp($a, $e, $n), 0);"},
    {Check::Throws, "EXPECT_THROW($a, $e);"},
    {Check::ThrowsAny, "EXPECT_ANY_THROW($a);"},
    {Check::NeedTrue, "ASSERT_TRUE($a);"},
    {Check::NeedNotNull, "ASSERT_NE($a, NULL);"},
    {Check::NeedSize, "ASSERT_EQ($a, $u);"},
};

/// Unity may be configured without doubles and without 64-bit integers.
constexpr CheckSpelling UnityChecks[] = {
    {Check::True, "TEST_ASSERT_TRUE($a);"},
    {Check::False, "TEST_ASSERT_FALSE($a);"},
    {Check::Signed, "TEST_ASSERT_EQUAL_INT($e, $a);"},
    {Check::Unsigned, "TEST_ASSERT_EQUAL_UINT($e, $a);"},
    {Check::LongSigned, "TEST_ASSERT_TRUE($A == $E);"},
    {Check::LongUnsigned, "TEST_ASSERT_TRUE($A == $E);"},
    {Check::Equal, "TEST_ASSERT_TRUE($A == $E);"},
    {Check::Text, "TEST_ASSERT_TRUE($A == $E);"},
    {Check::Float, "TEST_ASSERT_TRUE(is_near($a, $e, 5e-7));"},
    {Check::Double, "TEST_ASSERT_TRUE(is_near($a, $e, 1e-14));"},
    {Check::NotANumber, "TEST_ASSERT_TRUE(is_near($a, NAN, 0));"},
    {Check::Null, "TEST_ASSERT_NULL($a);"},
    {Check::NotNull, "TEST_ASSERT_NOT_NULL($a);"},
    {Check::Pointer, "TEST_ASSERT_EQUAL_PTR($e, $a);"},
    {Check::String, "TEST_ASSERT_EQUAL_STRING($e, $a);"},
    {Check::Bytes, "TEST_ASSERT_EQUAL_MEMORY($e, $a, $n);"},
    {Check::Throws, "CHECK_THROWS($a, $e);"},
    {Check::ThrowsAny, "CHECK_THROWS_ANY($a);"},
    {Check::NeedTrue, "TEST_ASSERT_TRUE($a);"},
    {Check::NeedNotNull, "TEST_ASSERT_NOT_NULL($a);"},
    {Check::NeedSize, "TEST_ASSERT_EQUAL_UINT($e, $a);"},
};

static std::string fileName(const WriteRequest &Request) {
  return Request.Stem + (Request.Includes.IsCXX ? ".cpp" : ".c");
}

static std::string compiler(const WriteRequest &Request) {
  return std::string(Request.Includes.IsCXX ? "c++ " : "cc ") +
         (Request.Includes.HarnessHeader.empty() ? "" : "-I. ");
}

static Line code(const Twine &Text) { return {Line::Kind::Code, Text.str()}; }

/// Each test as a function, then a table of them whose name goes to \p Table.
static std::string tabledTests(TestFile &File, const WriteRequest &Request,
                               std::string &Table) {
  std::string Text, Rows;
  for (const WrittenTest &T : Request.Tests) {
    const std::string Name = File.Tools.reserve("test_" + T.Name);
    Text += File.test(T, File.head(Name));
    Rows += layOut("{\"" + T.Name + "\", " + Name + "},", 4);
  }
  Table = File.Tools.reserve("all_tests");
  return Text + "static const struct " + File.Tools.use("named_test") + " " +
         Table + "[] = {\n" + Rows +
         File.Tools.useAll("    {NULL, NULL}};\n\n");
}

/// A function that runs the test that it is given in isolation.
static std::string isolatedRun(TestFile &File, StringRef Name) {
  const std::string Test = File.Tools.reserve("one_test");
  std::vector<Line> Lines = File.Around.SetUp;
  Lines.push_back(code(File.guardedCall(Test)));
  llvm::append_range(Lines, File.Around.TearDown);
  return File.function(
      "static void " + Name.str() + "(void (*" + Test + ")(void))", Lines);
}

/// The head of the file's own main function.
static std::string mainHead(const TestFile &File, StringRef Parameters) {
  const std::string &Name = File.Around.OwnMain;
  const std::string Head =
      callOf("int " + (Name.empty() ? "main" : Name), Parameters.str());
  return Name.empty() ? Head : Head + " __asm__(\"main\");\n" + Head;
}

std::vector<WrittenFile> writePlain(const WriteRequest &Request) {
  TestFile File(Request, PlainChecks, "test_has_failed");
  std::string Table;
  std::string Text = tabledTests(File, Request, Table);
  const std::string Run = File.Tools.reserve("run_isolated");
  const std::string Count = File.Tools.reserve("argc"),
                    Words = File.Tools.reserve("argv");
  Text += isolatedRun(File, Run);
  Text += mainHead(File, "int " + Count + ", char **" + Words) +
          " {\n  return " +
          callOf(File.Tools.use("run_tests"), {Table, Run, Count, Words}) +
          ";\n}\n";
  const std::string Command =
      compiler(Request) +
      (Request.AreFindings ? "-g -fsanitize=address,undefined " : "") +
      fileName(Request) + " -o " + Request.Stem;
  return {{fileName(Request), File.finish(Command, Text)}};
}

/// `TEST(Group, Rest)`, which GoogleTest shows as `Group.Rest`.
static std::string googleTestHead(const Toolbox &Tools, const WrittenTest &T) {
  StringRef Rest = T.Name;
  if (!Rest.consume_front(T.Group + "_") || Rest.empty() || Tools.isTaken(Rest))
    Rest = T.Name;
  return callOf("TEST", {T.Group, Rest.str()});
}

/// The source need not be valid C++, so the tests are in C, and GoogleTest runs
/// them by their names.
static std::vector<WrittenFile>
writeGoogleTestOfC(const WriteRequest &Request) {
  TestFile File(Request, PlainChecks, "test_has_failed", {"bridged"});
  Toolbox &Tools = File.Tools;
  std::string Table, Entry = "run_" + Request.Stem;
  std::replace_if(
      Entry.begin(), Entry.end(), [](char C) { return !llvm::isAlnum(C); },
      '_');
  Entry = Tools.reserve(Entry);
  std::string Text = tabledTests(File, Request, Table);
  const std::string Run = Tools.reserve("run_isolated"),
                    Name = Tools.reserve("test_name"),
                    Handler = Tools.reserve("on_failure");
  Text += isolatedRun(File, Run);
  const std::string Head =
      callOf("void " + Entry,
             {"const char *" + Name,
              "void (*" + Handler + ")(const char *, int, const char *)"});
  Text += layOut(Head + ";", 0) + "\n" +
          File.function(
              Head,
              {code(Tools.use("failure_handler") + " = " + Handler + ";"),
               code(Tools.use("test_has_failed") + " = 0;"),
               code(callOf(Run, callOf(Tools.use("find_test"), {Table, Name})) +
                    ";")});

  const std::string Cases = Request.Stem + "_cases";
  const std::string Command = compiler(Request) + "-c " + Cases + ".c && c++ " +
                              Request.Stem + ".cpp " + Cases +
                              ".o -lgtest_main -lgtest -o " + Request.Stem;
  std::string Main =
      commentOf({"Runs the tests of " + Cases +
                     ".c with GoogleTest. Both files were generated by gbt. "
                     "The expected values there record what the code does "
                     "today, and need review.",
                 "", "  " + Command}) +
      "\n#include <gtest/gtest.h>\n\n" +
      layOut("extern \"C\" " + Head + ";", 0);
  if (!Request.Tests.empty())
    Main += "\nstatic void add_failure(const char *file, int line, const char "
            "*message) {\n  ADD_FAILURE_AT(file, line) << message;\n}\n";
  for (const WrittenTest &T : Request.Tests)
    Main +=
        "\n" + layOut(googleTestHead(Tools, T) + " {", 0) +
        layOut(callOf(Entry, {"\"" + T.Name + "\"", "add_failure"}) + ";", 2) +
        "}\n";
  return {{Request.Stem + ".cpp", Main},
          {Cases + ".c", File.finish(Command, Text)}};
}

std::vector<WrittenFile> writeGoogleTest(const WriteRequest &Request) {
  if (!Request.Includes.IsCXX)
    return writeGoogleTestOfC(Request);
  TestFile File(Request, GoogleTestChecks, "::testing::Test::HasFailure()",
                {"gtest"});
  const Surroundings &Around = File.Around;
  std::string Text, Guard;
  // A fixture would need the name of its group, which a function has.
  if (!Around.SetUp.empty() || !Around.TearDown.empty()) {
    const std::string Class = File.Tools.reserve("Isolation");
    Guard = Class + " " + File.Tools.reserve("isolation") + ";";
    Text =
        "namespace {\n/* Keeps a test from disturbing the next. */\nstruct " +
        Class + " {\n  " + Class + "();\n  ~" + Class + "();\n};\n}\n\n" +
        File.function(Class + "::" + Class + "()", Around.SetUp) +
        File.function(Class + "::~" + Class + "()", Around.TearDown);
  }
  for (const WrittenTest &T : Request.Tests)
    Text += File.test(T, googleTestHead(File.Tools, T), Guard);
  return {{fileName(Request),
           File.finish(compiler(Request) + fileName(Request) +
                           " -lgtest_main -lgtest -o " + Request.Stem,
                       Text, "#include <gtest/gtest.h>\n",
                       {"TEST", "FAIL", "SUCCEED", "ADD_FAILURE"})}};
}

std::vector<WrittenFile> writeUnity(const WriteRequest &Request) {
  TestFile File(Request, UnityChecks, "Unity.CurrentTestFailed != 0",
                {"unity"});
  // Not every release of Unity declares these.
  const std::string Linkage = Request.Includes.IsCXX ? "extern \"C\" " : "";
  std::string Text = Linkage + "void setUp(void);\n" + Linkage +
                     "void tearDown(void);\n\n" +
                     File.function("void setUp(void)", File.Around.SetUp) +
                     File.function("void tearDown(void)", File.Around.TearDown);
  std::string Runs;
  for (const WrittenTest &T : Request.Tests) {
    const std::string Name = File.Tools.reserve("test_" + T.Name);
    Text += File.test(T, File.head(Name));
    Runs += layOut(callOf("RUN_TEST", Name) + ";", 2);
  }
  Text += mainHead(File, "void") + " {\n  UNITY_BEGIN();\n" + Runs +
          "  return UNITY_END();\n}\n";
  return {
      {fileName(Request),
       File.finish(compiler(Request) + "-I UNITY " + fileName(Request) +
                       " UNITY/unity.c -o " + Request.Stem,
                   Text,
                   File.Tools.shielded("#include \"unity.h\"\n",
                                       {"<limits.h>", "<math.h>", "<setjmp.h>",
                                        "<stdint.h>", "<stdio.h>"}),
                   {"RUN_TEST", "TEST_ASSERT", "TEST_FAIL"})}};
}

} // namespace gbt::writers
