// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes tests for interfaces that are made by hand, and has a compiler judge
// them. The tests under test/Generate do so for what gbt itself comes up with.

#include "gbt/Generate/Writers.h"
#include "gbt/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cfloat>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <random>

namespace gbt {
namespace {

using testing::HasSubstr;
using testing::Not;
using TypeKind = Type::Kind;
using Kind = Value::Kind;

Value scalar(uint64_t Bits) { return {Kind::Scalar, 0, Bits}; }
Value fields(std::vector<Value> Parts) {
  return {Kind::Aggregate, 0, 0, std::move(Parts)};
}
Value block(BlockId Id, std::vector<Value> Parts) {
  return {Kind::Block, Id, 0, std::move(Parts)};
}
Value bytes(BlockId Id, StringRef Bytes) {
  return {Kind::Block, Id, 0, {}, Bytes.str()};
}
Value text(BlockId Id, StringRef Text) { return bytes(Id, Text.str() + '\0'); }

class Writers : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("gbt", Path));
    Folder = Path.c_str();
    Includes.Sources = {{Folder / "a.c"}};
    Includes.Standard = 2011;
    add({TypeKind::Void, "void "});
    Int = add({TypeKind::Integer, "int ", "", 0, 4, 4, true});
    Char = add({TypeKind::Integer, "char ", "", 0, 1, 1, CHAR_MIN < 0, true});
    Word = add({TypeKind::Integer, "unsigned long ", "", 0, 8, 8});
    Text = pointerTo(Char, /*IsConst=*/true);
  }
  void TearDown() override { std::filesystem::remove_all(Folder); }

  TypeIndex add(Type New) {
    New.Canonical = Api.Types.size();
    Api.Types.push_back(std::move(New));
    return Api.Types.size() - 1;
  }
  TypeIndex pointerTo(TypeIndex Element, bool IsConst = false) {
    return add({.Is = TypeKind::Pointer,
                .Before = (IsConst ? "const " : "") + Api[Element].Before + "*",
                .Size = 8,
                .Element = Element,
                .IsElementConst = IsConst});
  }
  CallableIndex function(StringRef Name, TypeIndex Result,
                         std::vector<Member> Parameters) {
    Api.Callables.push_back({.Name = Name.str(),
                             .Spelling = Name.str(),
                             .Parameters = std::move(Parameters),
                             .Result = Result,
                             .Thunk = 0});
    Includes.TakenNames.push_back(Name.str());
    return Api.Callables.size() - 1;
  }
  /// Adds a test of one call.
  WrittenTest &expect(CallableIndex Callee, std::vector<Value> Arguments,
                      Value Result) {
    WrittenTest &New = Tests.emplace_back();
    New.Group = Api.Callables[Callee].Name;
    New.Name = New.Group + "_" + llvm::utostr(Tests.size());
    New.Calls.Steps = {{Callee, std::move(Arguments)}};
    New.Expected.Steps = {{std::move(Result)}};
    return New;
  }

  Expected<std::vector<WrittenFile>> write(TestFormat Format) {
    return writeTests(Format, {Includes, Api, Tests, Folder, "a_test"});
  }
  std::string plain() {
    return llvm::cantFail(write(TestFormat::Plain)).front().Text;
  }

  /// Builds the plain tests of \p Source in this dialect, and runs them.
  ProcessResult run(StringRef Source, StringRef Dialect) {
    Includes.IsCXX = Dialect.starts_with("c++");
    const unsigned Year = std::stoi(Dialect.take_back(2).str());
    Includes.Standard = Year + (Year > 80 ? 1900 : 2000);
    const std::string Name = Includes.IsCXX ? "a_test.cpp" : "a_test.c";
    std::ofstream(Folder / "a.c") << Source.str();
    std::ofstream(Folder / Name) << plain();
    const std::string Compiler =
        Includes.IsCXX ? "c++ -Wold-style-cast"
                       : "cc -Wdeclaration-after-statement -Wstrict-prototypes";
    return llvm::cantFail(runProcess(
        {.Words = {"sh", "-c",
                   Compiler + " -std=" + Dialect.str() +
                       " -Wall -Wextra -pedantic -Wconversion -Wshadow "
                       "-Wcast-qual -Wwrite-strings -Wfloat-equal -Werror " +
                       Name + " 2>&1 && ./a.out"},
         .Directory = Folder,
         .CapturesOutput = true}));
  }
  void expectToPass(StringRef Source, ArrayRef<StringRef> Dialects) {
    for (StringRef Dialect : Dialects) {
      const ProcessResult Result = run(Source, Dialect);
      EXPECT_EQ(Result.Status, 0) << Dialect.str() << Result.Output << plain();
      EXPECT_THAT(Result.Output, HasSubstr("ok " + Tests.back().Name));
    }
  }

  std::filesystem::path Folder;
  Harness Includes;
  Interface Api;
  std::vector<WrittenTest> Tests;
  TypeIndex Int = 0, Char = 0, Word = 0, Text = 0;
};

TEST_F(Writers, SimpleArgumentsAreInline) {
  const CallableIndex Find = function("find", Int, {{"s", Text}, {"c", Char}});
  expect(Find, {text(1, "ab"), scalar('b')}, scalar(0x7fffffff));
  EXPECT_THAT(plain(), HasSubstr("CHECK_INT(find(\"ab\", 'b'), INT_MAX);"));
  EXPECT_THAT(plain(), HasSubstr("#include \"a.c\""));
  EXPECT_THAT(plain(), Not(HasSubstr("CHECK_STR")));
}

TEST_F(Writers, AWrongExpectationFails) {
  const CallableIndex Same = function("same", Int, {{"x", Int}});
  expect(Same, {scalar(1)}, scalar(2));
  expect(Same, {scalar(1)}, scalar(1));
  const ProcessResult Result =
      run("static int same(int x) { return x; }\n", "c99");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Output,
              HasSubstr("same(1) is 1, not 2\nFAILED same_1\nok same_2\n"));
}

TEST_F(Writers, NumbersKeepTheirBits) {
  const Type Scalars[] = {
      {TypeKind::Float, "double ", "", 0, 8, 8},
      {TypeKind::Float, "float ", "", 0, 4, 4},
      {TypeKind::Integer, "long ", "", 0, 8, 8, true},
      {TypeKind::Integer, "short ", "", 0, 2, 2, true},
      {TypeKind::Integer, "unsigned ", "", 0, 4, 4},
      {TypeKind::Integer, "signed char ", "", 0, 1, 1, true},
      Api[Int],
      Api[Char],
      Api[Word]};
  std::mt19937_64 Random(1);
  std::string Source = "#include <string.h>\n";
  Includes.SystemHeaders = {"<string.h>"};
  for (const auto &[Number, Of] : llvm::enumerate(Scalars)) {
    const std::string Name = "bits" + llvm::utostr(Number);
    Source +=
        "static unsigned long " + Name + "(" + Of.Before +
        "x) { unsigned long b = 0; memcpy(&b, &x, sizeof x); return b; }\n";
    const CallableIndex Bits = function(Name, Word, {{"x", add(Of)}});
    const uint64_t All = llvm::maxUIntN(8 * Of.Size), Top = All / 2 + 1;
    std::vector<uint64_t> Values = {0,       1,          All,
                                    All - 1, Top,        Top - 1,
                                    Top + 1, 0x80000000, -uint64_t(0x80000000)};
    for (double Special : {HUGE_VAL, -HUGE_VAL, std::nan(""), 0.1, 1e22, 100.0,
                           DBL_MAX, DBL_MIN, double(FLT_MAX)})
      Values.push_back(Of.Size == 4 ? llvm::bit_cast<uint32_t>(float(Special))
                                    : llvm::bit_cast<uint64_t>(Special));
    for (int Round = 0; Round < 20; ++Round)
      Values.push_back(Random());
    for (uint64_t Each : Values)
      expect(Bits, {scalar(Each & All)}, scalar(Each & All));
  }
  expectToPass(Source, {"c89", "c11", "c++98"});
}

TEST_F(Writers, TextKeepsItsBytes) {
  const CallableIndex Hash = function("hash", Word, {{"s", Text}, {"n", Int}});
  std::mt19937 Random(2);
  constexpr char Awkward[] = "?\?/=\\\"'\0\1\xff"
                             "017af*\n ";
  for (int Round = 0; Round < 120; ++Round) {
    std::string Bytes(Round % 40 ? Random() % 12 + 1 : 600, 0);
    for (char &C : Bytes)
      C = Awkward[Random() % sizeof Awkward];
    if (Round % 3)
      Bytes += '\0';
    uint64_t Sum = 0;
    for (char C : Bytes)
      Sum = Sum * 257 + uint8_t(C);
    expect(Hash, {bytes(1, Bytes), scalar(Bytes.size())}, scalar(Sum))
        .Comment = {Bytes, "*/ /* ?\?/", "\\"};
  }
  expectToPass("static unsigned long hash(const char *s, int n) {\n"
               "  unsigned long sum = 0;\n"
               "  while (n--) sum = sum * 257 + (*s++ & 255)"
               ";\n"
               "  return sum;\n}\n",
               {"c89", "c11", "c++17"});
}

TEST_F(Writers, EqualTextsHaveAddressesOfTheirOwn) {
  expect(function("same", Int, {{"a", Text}, {"b", Text}}),
         {text(1, "x"), text(2, "x")}, scalar(0));
  expectToPass(
      "static int same(const char *a, const char *b) { return a == b; }\n",
      {"c11"});
}

/// Random graphs of structs, with cycles, unions and blocks that the code
/// frees.
TEST_F(Writers, LinkedStructuresArriveAsTheyAre) {
  const TypeIndex Node = add({TypeKind::Struct, "struct node ", "", 0, 200, 8});
  const TypeIndex Link = pointerTo(Node);
  const TypeIndex Either = add(
      {.Is = TypeKind::Union, .Size = 8, .Fields = {{"c", Char}, {"w", Word}}});
  const TypeIndex Row = add({TypeKind::Array, "int ", "[40]", 0, 160, 4});
  Api.Types[Row].Element = Int;
  Api.Types[Row].Count = 40;
  Api.Types[Node].Fields = {{"key", Int},
                            {"bits", Int, 32, 3},
                            {"u", Either},
                            {"row", Row},
                            {"next", Link}};
  const CallableIndex Walk =
      function("walk", Word, {{"head", Link}, {"frees", Int}});
  std::mt19937 Random(3);
  for (int Round = 0; Round < 60; ++Round) {
    const uint32_t Length = Random() % 3 + 1, Back = Random() % (Length + 1);
    std::vector<uint64_t> Sums(Length);
    Value Next = Back ? Value{Kind::Alias, Back} : Value{};
    for (uint32_t Id = Length; Id; --Id) {
      const int Key = Random() % 3, Bits = Random() % 8 - 4;
      const uint32_t Member = Random() % 2, Held = Random() % 3;
      std::vector<int> Cells(Random() % 41, Random() % 2);
      for (int &Cell : Cells)
        Cell = Round % 2 ? Cell : Random() % 4;
      uint64_t &Sum = Sums[Id - 1] = Key + 3 * (Bits + 4) + 100 * Held;
      for (auto [Index, Cell] : llvm::enumerate(Cells))
        Sum += 1000 * (Index + 1) * Cell;
      Value Packed = fields({});
      Packed.Bytes = llvm::toStringRef(ArrayRef(
          reinterpret_cast<uint8_t *>(Cells.data()), 4 * Cells.size()));
      Next = block(Id, {fields({scalar(Key),
                                scalar(Bits & 7),
                                {Kind::Aggregate, Member, 0, {scalar(Held)}},
                                Packed,
                                Next})});
    }
    uint64_t Sum = 0;
    for (uint32_t Id = 1, Left = 6; Id && Left--;
         Id = Id == Length ? Back : Id + 1)
      Sum = Sum * 31 + Sums[Id - 1];
    const bool Frees = Round % 4 == 0;
    WrittenTest &New = expect(Walk, {Next, scalar(Frees)}, scalar(Sum));
    if (Frees)
      New.Expected.Released[1] = Outcome::Release::Free;
  }
  Includes.SystemHeaders = {"<stdlib.h>"};
  for (const std::string Qualifier : {"", "const "}) {
    Api.Types[Node].Fields[0].IsConst = !Qualifier.empty();
    expectToPass("#include <stdlib.h>\nstruct node { " + Qualifier + R"(int key;
        int bits : 3; union { char c; unsigned long w; } u; int row[40];
        struct node *next; };
      #pragma GCC diagnostic push
      #pragma GCC diagnostic ignored "-Wsign-conversion"
      static unsigned long walk(struct node *head, int frees) {
        unsigned long sum = 0; int left = 6, i; struct node *n;
        for (n = head; n && left--; n = n->next) {
          sum = sum * 31 + n->key + 3 * (n->bits + 4) + 100 * n->u.c;
          for (i = 0; i < 40; i++) sum += 1000 * (i + 1) * n->row[i];
        }
        if (frees) free(head);
        return sum;
      }
      #pragma GCC diagnostic pop
      )",
                 {"c89", "c11", "c++17"});
  }
}

TEST_F(Writers, TestsDoNotDisturbEachOther) {
  Includes.SystemHeaders = {"<stdlib.h>"};
  Includes.Intercepted = {"malloc", "exit"};
  Includes.TakenNames = {"line", "CHECK_INT", "size", "remove"};
  Api.Globals = {{Global::Kind::Variable, "line", Int}};
  const CallableIndex Next = function("next", Int, {});
  WrittenTest &Exits = expect(Next, {}, {});
  Exits.Calls.Globals[0] = scalar(40);
  Exits.Calls.FailingAllocation = 1;
  Exits.Expected.Ended = Outcome::Ending::Exited;
  Exits.Expected.Status = 40;
  for (int Round = 0; Round < 2; ++Round) {
    Outcome &Seen = expect(Next, {}, scalar(8)).Expected;
    Seen.Steps[0].Globals[0] = scalar(8);
    Seen.Disturbed = {0};
    Seen.LeavesMemory = true;
  }
  expectToPass(R"(#include <stdlib.h>
    #define size 4
    #define CHECK_INT(x)
    static int line = 7;
    static int remove(int x) { return x; }
    static int next(void) { if (!malloc(size)) exit(remove(line)); return ++line; }
    )",
               {"c89", "c++11"});
}

TEST_F(Writers, AStickyTestHasAProcessOfItsOwn) {
  const CallableIndex Next = function("next", Int, {});
  expect(Next, {}, scalar(2)).Expected.IsSticky = true;
  expect(Next, {}, scalar(1)).Expected.IsSticky = true;
  expect(Next, {}, scalar(1));
  const ProcessResult Result =
      run("static int next(void) { static int n; return ++n; }\n", "c89");
  EXPECT_THAT(Result.Output,
              testing::EndsWith("FAILED next_1\nok next_2\nok next_3\n"));
}

TEST_F(Writers, TestCompHasInputsInTheOrderOfTheirCalls) {
  Api.Globals = {{Global::Kind::Queue, "ints", Int},
                 {Global::Kind::Queue, "words", Word}};
  WrittenTest &New = expect(function("main", Int, {}), {}, {});
  New.Calls.Globals = {{0, bytes(1, {"\xff\xff\xff\xff\2\0\0\0", 8})},
                       {1, bytes(2, std::string(8, '\xff'))}};
  New.Expected.Inputs = {0, 1, 0};
  New.Expected.Ended = Outcome::Ending::Faulted;
  Includes.HasMain = true;
  EXPECT_THAT(llvm::toString(write(TestFormat::TestComp).takeError()),
              HasSubstr("a.c': it calls no __VERIFIER_nondet function"));

  Includes.IsVerifierTask = true;
  std::ofstream(Folder / "a.c") << "abc";
  const std::vector<WrittenFile> Files =
      llvm::cantFail(write(TestFormat::TestComp));
  ASSERT_EQ(Files.size(), 2u);
  EXPECT_EQ(Files[0].Path, "test-suite/metadata.xml");
  // The example of FIPS 180.
  EXPECT_THAT(Files[0].Text,
              HasSubstr("<programhash>ba7816bf8f01cfea414140de5dae"
                        "2223b00361a396177a9cb410ff61f20015ad<"));
  EXPECT_THAT(Files[1].Text, HasSubstr(R"(<testcase coversError="true">
  <input type="int">-1</input>
  <input type="unsigned long">18446744073709551615</input>
  <input type="int">2</input>
</testcase>)"));
}

TEST(TestFormats, AMistypedNameGetsAHint) {
  EXPECT_EQ(llvm::cantFail(parseTestFormat("unity")), TestFormat::Unity);
  EXPECT_THAT(llvm::toString(parseTestFormat("gtst").takeError()),
              HasSubstr("did you mean 'gtest'?"));
}

} // namespace
} // namespace gbt
