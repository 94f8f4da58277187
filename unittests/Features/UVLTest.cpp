// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/FeatureModel.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "gtest/gtest.h"

using namespace gbt;

TEST(UVL, KeepsAttributes) {
  llvm::SmallString<128> Path;
  int Descriptor;
  ASSERT_FALSE(
      llvm::sys::fs::createTemporaryFile("gbt", "uvl", Descriptor, Path));
  const llvm::FileRemover Remover(Path);
  llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true) << R"(features
  Fan {abstract, stages ['build', "run"], mass -1.5, "two words" false,
       rate {min 1, max 3}, constraint Fan}
)";
  Expected<FeatureModel> Model = readFeatureModel(Path);
  ASSERT_TRUE(bool(Model)) << llvm::toString(Model.takeError());

  const Feature &Fan = Model->Features.at(0);
  EXPECT_TRUE(Fan.IsAbstract);
  EXPECT_EQ(Model->Constraints.size(), 1u);
  EXPECT_TRUE(llvm::json::Object(Fan.Attributes) ==
              llvm::cantFail(llvm::json::parse(R"({
    "abstract": true, "stages": ["build", "run"], "mass": -1.5,
    "two words": false, "rate": {"min": 1, "max": 3}})")));
}
