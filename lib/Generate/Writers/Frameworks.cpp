// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The formats that are C or C++: plain, GoogleTest and Unity.

#include "Formats.h"
#include "Literals.h"
#include "Syntax.h"
#include "TestFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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
    {Check::Ends, "CHECK_ENDING($a, $e);"},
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
    {Check::Ends, "CHECK_ENDING($a, $e);"},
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
    {Check::Ends, "CHECK_ENDING($a, $e);"},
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

/// What follows the file's name in the command that builds it.
static std::string linking(const WriteRequest &Request) {
  const Harness &Includes = Request.Includes;
  return std::string(Includes.IsLinked ? " OBJECTS" : "") +
         (!Includes.IsCXX &&
                  llvm::is_contained(Includes.SystemHeaders, "<math.h>")
              ? " -lm"
              : "") +
         " -o " + Request.Stem;
}

namespace {

/// Each test as a function, and a table of them.
struct TabledTests {
  explicit TabledTests(TestFile &File);

  std::string Functions, Name, Table;
};

} // namespace

TabledTests::TabledTests(TestFile &File) {
  for (ArrayRef<WrittenTest> Cases : File.tests()) {
    const std::string &Own = Cases.front().Name;
    const std::string Function = File.Tools.reserve("test_" + Own);
    Functions += File.test(Cases, File.head(Function));
    Table +=
        File.where(Cases, layOut("{\"" + Own + "\", " + Function + "},", 4));
  }
  Name = File.Tools.reserve("all_tests");
  Table = File.Tools.useAll("static const struct named_test ") + Name +
          "[] = {\n" + Table + File.Tools.useAll("    {NULL, NULL}};\n\n");
}

/// \p Code with the helpers that it names, and with its other names changed as
/// \p Renamed says, or as the source's macros demand.
static std::string adapted(Toolbox &Tools, StringRef Code,
                           std::map<StringRef, std::string> Renamed) {
  for (StringRef Name : {"argc", "argv", "i", "name", "run", "status", "test"})
    Renamed.emplace(Name, Tools.untaken(Name));
  return replaceNames(Code, [&](StringRef Name) {
    auto Found = Renamed.find(Name);
    return Found == Renamed.end() ? Tools.useAll(Name) : Found->second;
  });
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
  const TabledTests Tests(File);
  const std::string Run = File.Tools.reserve("run_test");
  auto Adapted = [&](StringRef Code) {
    return adapted(File.Tools, Code, {{"TABLE", Tests.Name}, {"RUN", Run}});
  };
  std::vector<Line> Lines = File.isolatedCall(Adapted("test->run"));
  Lines.push_back(code(Adapted("return report_test(test->name);")));
  const std::string Runner =
      Tests.Table +
      File.function(Adapted("static int RUN(const struct named_test *test)"),
                    Lines) +
      "/* Runs the tests that the arguments name, or all. */\n" +
      mainHead(File, Adapted("int argc, char **argv")) + Adapted(R"( {
  int status = 0, i;
  for (i = 1; i < argc; i++)
    status |= RUN(find_test(TABLE, argv[i]));
  for (i = 0; argc < 2 && TABLE[i].name; i++)
    status |= RUN(&TABLE[i]);
  return status;
}
)");
  const std::string Command =
      compiler(Request) +
      (Request.AreFindings ? "-g -fsanitize=address,undefined " : "") +
      fileName(Request) + linking(Request);
  return {{fileName(Request), File.finish(Command, Tests.Functions, Runner)}};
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
  std::string Entry = "run_" + Request.Stem;
  std::replace_if(
      Entry.begin(), Entry.end(), [](char C) { return !llvm::isAlnum(C); },
      '_');
  Entry = Tools.reserve(Entry);
  const TabledTests Tests(File);
  const std::string Name = Tools.reserve("test_name"),
                    Handler = Tools.reserve("on_failure");
  const std::string Head =
      callOf("void " + Entry,
             {"const char *" + Name,
              "void (*" + Handler + ")(const char *, int, const char *)"});
  std::vector<Line> Lines = {
      code(Tools.use("failure_handler") + " = " + Handler + ";"),
      code(Tools.use("test_has_failed") + " = 0;")};
  llvm::append_range(Lines, File.isolatedCall(adapted(
                                Tools, "find_test(TABLE, NAME)->run",
                                {{"TABLE", Tests.Name}, {"NAME", Name}})));
  const std::string Runner =
      Tests.Table + layOut(Head + ";", 0) + "\n" + File.function(Head, Lines);

  const std::string Cases = Request.Stem + "_cases";
  const std::string Command = compiler(Request) + "-c " + Cases + ".c && c++ " +
                              Request.Stem + ".cpp " + Cases +
                              ".o -lgtest_main -lgtest" + linking(Request);
  std::string Main =
      commentOf({"Runs the tests of " + Cases +
                     ".c with GoogleTest. Both files were generated by gbt. "
                     "The expected values there record what the code does "
                     "today, and need review.",
                 "", "  " + Command}) +
      "\n" + File.prologue() + "#include <gtest/gtest.h>\n\n" +
      layOut("extern \"C\" " + Head + ";", 0);
  if (!Request.Tests.empty())
    Main += "\nstatic void add_failure(const char *file, int line, const char "
            "*message) {\n  ADD_FAILURE_AT(file, line) << message;\n}\n";
  for (ArrayRef<WrittenTest> Some : File.tests()) {
    const WrittenTest &T = Some.front();
    Main +=
        "\n" + File.where(Some, layOut(googleTestHead(Tools, T) + " {", 0) +
                                    layOut(callOf(Entry, {"\"" + T.Name + "\"",
                                                          "add_failure"}) +
                                               ";",
                                           2) +
                                    "}\n");
  }
  return {{Request.Stem + ".cpp", Main},
          {Cases + ".c", File.finish(Command, Tests.Functions, Runner)}};
}

/// A test's body is a member of testing::Test, whose names hide the user's.
static std::string withOwnNames(const Toolbox &Tools, std::string Test) {
  const size_t Body = Test.find("{\n", Test.find("*/\nTEST(") + 1) + 2;
  for (StringRef Name :
       {"Test", "TestBody", "Run", "Setup", "SetUp", "TearDown",
        "SetUpTestSuite", "TearDownTestSuite", "SetUpTestCase",
        "TearDownTestCase", "HasFailure", "HasFatalFailure",
        "HasNonfatalFailure", "IsSkipped", "RecordProperty"})
    if (Tools.isTaken(Name) &&
        llvm::Regex(("[^[:alnum:]_.>:\"]" + Name + "[^[:alnum:]_]").str())
            .match(StringRef(Test).drop_front(Body)))
      Test.insert(Body, ("  using ::" + Name + ";\n").str());
  return Test;
}

std::vector<WrittenFile> writeGoogleTest(const WriteRequest &Request) {
  if (!Request.Includes.IsCXX)
    return writeGoogleTestOfC(Request);
  TestFile File(Request, GoogleTestChecks, "::testing::Test::HasFailure()",
                {"gtest"});
  const Surroundings &Around = File.Around;
  std::string Tests, Runner;
  for (ArrayRef<WrittenTest> Cases : File.tests())
    Tests += withOwnNames(
        File.Tools,
        File.test(Cases, googleTestHead(File.Tools, Cases.front())));
  // A fixture would need the name of its group, which a function has.
  if (!Around.SetUp.empty() || !Around.TearDown.empty()) {
    const std::string Class = File.Tools.reserve("Isolation");
    Runner = "namespace {\n/* Keeps a test from disturbing the next. */\n"
             "struct " +
             Class + " : testing::EmptyTestEventListener {\n";
    for (auto [Event, Lines] : {std::pair("Start", &Around.SetUp),
                                std::pair("End", &Around.TearDown)})
      if (!Lines->empty())
        Runner += File.function(std::string("void OnTest") + Event +
                                    "(const testing::TestInfo &) override",
                                *Lines, {}, /*Margin=*/2);
    Runner.pop_back();
    Runner += "};\n\nconst bool " + File.Tools.reserve("is_isolated") +
              " = (testing::UnitTest::GetInstance()->listeners()\n"
              "                              .Append(new " +
              Class + "), true);\n} // namespace\n";
  }
  return {{fileName(Request),
           File.finish(compiler(Request) + fileName(Request) +
                           " -lgtest_main -lgtest" + linking(Request),
                       Tests, Runner, "#include <gtest/gtest.h>\n",
                       {"TEST", "FAIL", "SUCCEED", "ADD_FAILURE"})}};
}

std::vector<WrittenFile> writeUnity(const WriteRequest &Request) {
  TestFile File(Request, UnityChecks, "Unity.CurrentTestFailed != 0",
                {"unity"});
  // Not every release of Unity declares these.
  const std::string Linkage = Request.Includes.IsCXX ? "extern \"C\" " : "";
  std::string Runner =
      Linkage + "void setUp(void);\n" + Linkage + "void tearDown(void);\n\n" +
      File.function("void setUp(void)", File.Around.SetUp) +
      File.function("void tearDown(void)", File.Around.TearDown);
  std::string Tests, Runs;
  for (ArrayRef<WrittenTest> Cases : File.tests()) {
    const std::string Name = File.Tools.reserve("test_" + Cases.front().Name);
    Tests += File.test(Cases, File.head(Name));
    Runs += File.where(Cases, layOut(callOf("RUN_TEST", Name) + ";", 2));
  }
  Runner += mainHead(File, "void") + " {\n  UNITY_BEGIN();\n" + Runs +
            "  return UNITY_END();\n}\n";
  return {
      {fileName(Request),
       File.finish(compiler(Request) + "-I UNITY " + fileName(Request) +
                       " UNITY/unity.c" + linking(Request),
                   Tests, Runner,
                   File.Tools.shielded("#include \"unity.h\"\n",
                                       {"<limits.h>", "<math.h>", "<setjmp.h>",
                                        "<stdint.h>", "<stdio.h>"}),
                   {"RUN_TEST", "TEST_ASSERT", "TEST_FAIL"})}};
}

} // namespace gbt::writers
