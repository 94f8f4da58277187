// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Progress.h"
#include "llvm/Support/raw_ostream.h"
#include <gtest/gtest.h>

namespace gbt {
namespace {

std::string shownWith(Progress::Clock::duration Interval) {
  std::string Text;
  llvm::raw_string_ostream Terminal(Text);
  {
    Progress Step("reading", 3, &Terminal, Interval);
    Step.advance();
    Step.advance(2);
  }
  return Text;
}

TEST(Progress, RewritesOneLineAndErasesIt) {
  EXPECT_EQ(shownWith({}), "\r\x1b[Kgbt: reading: 1/3"
                           "\r\x1b[Kgbt: reading: 3/3\r\x1b[K");
}

TEST(Progress, IsSilentForAQuickStep) {
  EXPECT_EQ(shownWith(std::chrono::years(1)), "");
}

} // namespace
} // namespace gbt
