// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MadeSession.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "gtest/gtest.h"
#include <deque>
#include <fstream>

using namespace gbt;
using namespace gbt::build;
namespace fs = llvm::sys::fs;

namespace {

class Sources : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made, Real;
    ASSERT_FALSE(fs::createUniqueDirectory("gbt-sources", Made));
    ASSERT_FALSE(fs::real_path(Made, Real));
    Top = Real.str();
    Options.Root = Top + "/root";
  }
  void TearDown() override { EXPECT_FALSE(fs::remove_directories(Top)); }

  void write(const std::string &Path, const std::string &Text) {
    ASSERT_FALSE(
        fs::create_directories(llvm::sys::path::parent_path(Top + Path)));
    std::ofstream(Top + Path) << Text;
  }

  /// A unit that has run, with a function in the first of \p Files.
  RecordedUnit &
  compile(std::vector<std::pair<std::string, std::string>> Files) {
    RecordedUnit &U = Units.emplace_back(RecordedUnit{unit({function({})})});
    U.Model.Sources.clear();
    for (auto &[Path, Text] : Files)
      U.Model.Sources.push_back(
          compiledFrom(Path[0] == '/' ? Top + Path : Path, Text));
    U.Tests[""];
    return U;
  }

  MatchedUnits match() {
    std::vector<const RecordedUnit *> All;
    for (const RecordedUnit &U : Units)
      All.push_back(&U);
    auto Lex = [this](std::string Text) {
      ++NumLexed;
      return lexWords(std::move(Text));
    };
    return matchUnits(All, Options, Lex,
                      [](const FileName &File) { return File.IsUnderRoot; });
  }

  /// The names of the fresh units' files, and then those of the changed ones.
  std::string outcome() {
    MatchedUnits Matched = match();
    std::vector<std::string> Names;
    for (const MatchedUnit &U : Matched.Fresh)
      for (const MatchedSource &S : U.Sources) {
        StringRef Path = S.Name->Path;
        Path.consume_front(Top);
        Names.push_back(Path.str());
      }
    for (const ChangedFile &File : Matched.Changed)
      Names.push_back((File.IsMissing ? "missing:" : "changed:") + File.Path);
    return llvm::join(Names, " ");
  }

  std::string Top;
  SourceOptions Options;
  std::deque<RecordedUnit> Units;
  int NumLexed = 0;
};

TEST_F(Sources, LexesEachWantedFileOnce) {
  for (const char *Path : {"/root/a.c", "/root/b.c", "/root/x.h", "/else/c.c"})
    write(Path, "x");
  compile({{"/root/a.c", "x"}, {"/root/x.h", "x"}});
  compile({{"/root/b.c", "x"}, {"/root/x.h", "x"}, {"/root/x.h", "x"}});
  compile({{"/else/c.c", "x"}});
  EXPECT_EQ(match().Fresh.size(), 2U);
  EXPECT_EQ(NumLexed, 3);
}

TEST_F(Sources, AnyChangedFileMakesTheUnitStale) {
  write("/root/a.c", "  a\r\n");
  write("/root/x.h", "new");
  compile({{"/root/a.c", "a"}, {"/root/x.h", "old"}});
  EXPECT_EQ(outcome(), "changed:x.h");
}

TEST_F(Sources, MissingFileMattersOnlyIfItHoldsItems) {
  compile({{"/root/a.c", "a"}, {"/root/config.h", "x"}});
  EXPECT_EQ(outcome(), "missing:a.c");
  write("/root/a.c", "a");
  EXPECT_EQ(outcome(), "a.c config.h");
}

TEST_F(Sources, RebuiltUnitSilencesTheNoteOnceItHasRun) {
  write("/root/a.c", "new");
  compile({{"/root/a.c", "old"}});
  RecordedUnit &Rebuilt = compile({{"/root/a.c", "new"}});
  EXPECT_EQ(outcome(), "a.c");
  Rebuilt.Model.Config = "other";
  EXPECT_EQ(outcome(), "a.c changed:a.c");
  Rebuilt.Model.Config = "";
  Rebuilt.Tests.clear();
  EXPECT_EQ(outcome(), "a.c changed:a.c");
}

TEST_F(Sources, FailedUnitNeedsNoHash) {
  write("/root/a.c", "a");
  Units.push_back({{.Sources = {{Top + "/ci/a.c"}}, .Failure = "too deep"}});
  EXPECT_EQ(outcome(), "a.c");
}

TEST_F(Sources, PlaceBeyondTheFileIsAChange) {
  write("/root/a.c", "a");
  compile({{"/root/a.c", "a"}}).Model.Functions[0].At.Last = 1;
  EXPECT_EQ(outcome(), "changed:a.c");
}

TEST_F(Sources, AnotherCheckoutMovesByTheLongestMatchingEnd) {
  write("/root/ci/src/a.c", "other");
  write("/root/src/a.c", "a");
  write("/root/a.c", "a");
  write("/root/include/x.h", "x");
  write("/ci/build/config.h", "c");
  compile({{"/ci/src/a.c", "a"},
           {"/ci/include/x.h", "x"},
           {"/ci/build/config.h", "c"}});
  EXPECT_EQ(outcome(), "src/a.c include/x.h /ci/build/config.h");
}

TEST_F(Sources, RootMayBePartOfTheCheckout) {
  write("/new/test/t.c", "t");
  write("/new/src/x.h", "x");
  compile({{"/old/test/t.c", "t"}, {"/old/src/x.h", "x"}});
  Options.Root = Top + "/new/src";
  EXPECT_EQ(outcome(), "/new/test/t.c x.h");
}

TEST_F(Sources, ChangeIsNoticedInAnotherCheckoutsUnit) {
  write("/root/a.c", "new");
  compile({{"/ci/a.c", "old"}});
  EXPECT_EQ(outcome(), "changed:a.c");

  // While it exists, the file may just be a namesake outside the root...
  write("/ci/a.c", "old");
  EXPECT_EQ(outcome(), "");
  // ...unless its neighbours have moved.
  write("/root/b.c", "b");
  compile({{"/ci/b.c", "b"}});
  EXPECT_EQ(outcome(), "b.c changed:a.c");
}

TEST_F(Sources, MapsApplyToWholeComponents) {
  write("/root/lib/a.c", "a");
  compile({{"/ci/src/a.c", "a"}});
  Options.PathMaps = {{Top + "/ci/s", Top + "/root/wrong"},
                      {Top + "/ci/src/", Top + "/root/lib"}};
  EXPECT_EQ(outcome(), "lib/a.c");
}

TEST_F(Sources, RelativePathsStartAtTheRoot) {
  write("/root/src/a.c", "a");
  compile({{"./src/a.c", "a"}});
  EXPECT_EQ(outcome(), "src/a.c");
  Options.Root += "/src";
  EXPECT_EQ(outcome(), "a.c");
}

TEST_F(Sources, LinksLeadToTheSameFile) {
  write("/root/a.c", "a");
  write("/vendor/v.c", "v");
  ASSERT_FALSE(fs::create_link(Top + "/root", Top + "/link"));
  ASSERT_FALSE(fs::create_link(Top + "/vendor", Top + "/root/third"));
  compile({{"/link/a.c", "a"}});
  compile({{"/root/a.c", "a"}});
  compile({{"/root/third/v.c", "v"}});
  EXPECT_EQ(outcome(), "a.c a.c third/v.c");
  Options.Root = Top + "/link";
  EXPECT_EQ(outcome(), "a.c a.c third/v.c");
}

TEST_F(Sources, AllUnitsArePlacedInOneText) {
  for (const char *Text : {"a", "\n\na"})
    compile({{"/root/a.c", Text}}).Texts[Top + "/root/a.c"] =
        std::make_shared<std::string>(Text);
  MatchedUnits Matched = match();
  ASSERT_EQ(Matched.Fresh.size(), 2U);
  EXPECT_EQ(Matched.Fresh[0].Sources[0].File, Matched.Fresh[1].Sources[0].File);
}

TEST_F(Sources, EmbeddingUnitesCheckoutsAndKeepsStaleUnitsStale) {
  write("/root/a.c", "a");
  write("/root/b.c", "new");
  Session S;
  for (const char *Path : {"/one/a.c", "/two/a.c"}) {
    RecordedUnit &U = compile({{Path, "a"}});
    U.Tests[""] = {{0, 1}};
    S.Units[S.Units.size()] = U;
  }
  S.Units[2] = compile({{"/root/b.c", "old"}});
  EXPECT_EQ(llvm::cantFail(embedSources(S, Options, lexWords)).size(), 1U);
  ASSERT_EQ(S.Units.size(), 2U);
  std::map<std::string, RecordedUnit *> ByPath;
  for (auto &[Hash, U] : S.Units)
    ByPath[U.Model.Sources.front().Path] = &U;
  RecordedUnit &U = *ByPath.at(Top + "/root/a.c");
  EXPECT_EQ(*U.Texts.at(Top + "/root/a.c"), "a");
  EXPECT_EQ(U.Tests[""], (std::vector<ProbeCount>{{0, 2}}));
  EXPECT_EQ(*ByPath.at(Top + "/root/b.c")->Texts.at(Top + "/root/b.c"), "new");
}

TEST(SourceFile, PositionsIgnoreLineEndingsAndByteOrderMark) {
  for (std::string End : {"\n", "\r\n", "\r"}) {
    SourceFile File({}, lexWords("\xEF\xBB\xBF a" + End + End + "  b" + End));
    EXPECT_EQ(File.numLines(), 3U);
    EXPECT_EQ(File.line(1), " a");
    EXPECT_EQ(File.line(2), "");
    Range A{&File, 1, 1}, B{&File, 2, 2};
    EXPECT_EQ(A.begin().Column, 2U);
    EXPECT_EQ(B.begin().Line, 3U);
    EXPECT_EQ(B.begin().Column, 3U);
    EXPECT_EQ((Range{&File, 1, 2}.text()), "a b");
  }
}

} // namespace
