// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Formats.h"
#include "Surroundings.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

namespace {

struct NamedFormat {
  StringRef Name;
  TestFormat Format;
};

} // namespace

constexpr NamedFormat Formats[] = {{"c", TestFormat::Plain},
                                   {"gtest", TestFormat::GoogleTest},
                                   {"unity", TestFormat::Unity},
                                   {"testcomp", TestFormat::TestComp}};

Expected<TestFormat> parseTestFormat(StringRef Name) {
  Expected<const NamedFormat &> Found =
      lookUpName<NamedFormat>("test format", Name, Formats);
  if (!Found)
    return Found.takeError();
  return Found->Format;
}

/// An #include has no escapes.
static Error checkIncludable(const WriteRequest &Request) {
  std::vector<std::string> Paths = Request.Includes.Headers;
  if (!Request.Includes.IsLinked) {
    Paths.clear();
    for (const IncludedSource &Source : Request.Includes.Sources)
      Paths.push_back(Source.Path);
  }
  for (const std::string &Path : Paths)
    if (writers::pathFrom(Request.Folder, Path).find_first_of("\"\n\r") !=
        std::string::npos)
      return llvm::createStringError(
          "a test cannot include '" + Path +
          "', whose path has a quotation mark or a line break; rename it");
  return Error::success();
}

Expected<std::vector<WrittenFile>> writeTests(TestFormat Format,
                                              const WriteRequest &Request) {
  if (Format == TestFormat::TestComp)
    return writers::writeTestComp(Request);
  if (Error E = checkIncludable(Request))
    return E;
  if (Request.AreFindings)
    Format = TestFormat::Plain;
  const Harness &Includes = Request.Includes;
  if (Format == TestFormat::GoogleTest && Includes.IsCXX &&
      Includes.Standard < 2011)
    return llvm::createStringError(
        "GoogleTest cannot be built as C++98, which the source is;"
        " use --emit c, or give a later -std");
  std::vector<WrittenFile> Files =
      Format == TestFormat::Plain   ? writers::writePlain(Request)
      : Format == TestFormat::Unity ? writers::writeUnity(Request)
                                    : writers::writeGoogleTest(Request);
  if (!Includes.HarnessHeader.empty())
    Files.push_back({"gbt/harness.h", Includes.HarnessHeader});
  return Files;
}

} // namespace gbt
