// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Outputs.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <set>

namespace gbt {
namespace {

using testing::ElementsAre;

class FolderOutput : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("gbt", Path));
    Top = Path.c_str();
  }
  void TearDown() override { std::filesystem::remove_all(Top); }

  /// Returns the message of the error, if there is one.
  std::string write(ArrayRef<StringRef> Names, bool Commits = true) {
    Outputs Written;
    Error E = Written.addFolder((Top / "out").string(), [&](FileSink Add) {
      for (StringRef Name : Names)
        Add(Name, [](raw_ostream &OS) { OS << "ours"; });
    });
    if (!E && Commits)
      E = Written.commit();
    return llvm::toString(std::move(E));
  }

  std::set<std::string> listing() const {
    std::set<std::string> Names;
    for (const auto &Entry : std::filesystem::recursive_directory_iterator(Top))
      Names.insert(Entry.path().lexically_relative(Top));
    return Names;
  }

  std::filesystem::path Top;
};

TEST_F(FolderOutput, LeavesNothingUntilCommitted) {
  EXPECT_EQ(write({"a", "sub/b"}, /*Commits=*/false), "");
  EXPECT_THAT(listing(), ElementsAre());
}

TEST_F(FolderOutput, ReplacesOnlyItsOwnFiles) {
  EXPECT_EQ(write({"a", "old"}), "");
  std::ofstream(Top / "out/notes") << "the user's";
  EXPECT_EQ(write({"a"}), "");
  EXPECT_THAT(write({"b", "notes"}), testing::HasSubstr("not written by gbt"));
  EXPECT_THAT(listing(),
              ElementsAre("out", "out/.gbt-files", "out/a", "out/notes"));
}

} // namespace
} // namespace gbt
