// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Alignment.h"
#include "gmock/gmock.h"
#include <random>

using namespace gbt;
using testing::ElementsAre;

namespace {

std::vector<Hunk> hunks(StringRef Old, StringRef New) {
  return findHunks(std::vector<uint64_t>(Old.begin(), Old.end()),
                   std::vector<uint64_t>(New.begin(), New.end()));
}

TEST(Alignment, FindsEachEdit) {
  EXPECT_THAT(hunks("abc", "abc"), ElementsAre());
  EXPECT_THAT(hunks("", "ab"), ElementsAre(Hunk{0, 0, 0, 2}));
  EXPECT_THAT(hunks("abcd", "axcdy"),
              ElementsAre(Hunk{1, 2, 1, 2}, Hunk{4, 4, 4, 5}));
  EXPECT_THAT(hunks("abcd", "bcda"),
              ElementsAre(Hunk{0, 1, 0, 0}, Hunk{4, 4, 3, 4}));
}

TEST(Alignment, MatchesRepeatedElements) {
  EXPECT_THAT(hunks("xaabby", "vaabbw"),
              ElementsAre(Hunk{0, 1, 0, 1}, Hunk{5, 6, 5, 6}));
}

TEST(Alignment, HunksTurnTheOldIntoTheNew) {
  std::mt19937 Random(1);
  auto Draw = [&](unsigned Letters) {
    std::string Text(Random() % 30, 'a');
    for (char &C : Text)
      C = char('a' + Random() % Letters);
    return Text;
  };
  for (unsigned Round = 0; Round < 2000; ++Round) {
    const std::string Old = Draw(Round % 26 + 1), New = Draw(Round % 26 + 1);
    std::string Patched;
    uint32_t Next = 0;
    for (const Hunk &H : hunks(Old, New)) {
      Patched += Old.substr(Next, H.OldBegin - Next);
      ASSERT_EQ(Patched.size(), H.NewBegin);
      Patched += New.substr(H.NewBegin, H.newSize());
      Next = H.OldEnd;
    }
    ASSERT_EQ(Patched + Old.substr(Next), New);
  }
}

} // namespace
