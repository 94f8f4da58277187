// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/Report.h"
#include "../Coverage/MadeSession.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"

using namespace gbt;
using namespace gbt::build;
using testing::HasSubstr;

namespace {

std::string written(decltype(ReportFormat::Write) Write, const MadeSession &S) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Write(OS, S.results(), {.ListsFunctions = true, .IsDetailed = true});
  return Text;
}

TEST(Wording, PercentRoundsToNearestButNeverToAnEnd) {
  EXPECT_EQ(percent({0, 0}), "-");
  EXPECT_EQ(percent({0, 7}), "0.0%");
  EXPECT_EQ(percent({7, 7}), "100.0%");
  EXPECT_EQ(percent({27, 43}), "62.8%");
  EXPECT_EQ(percent({1, 3}), "33.3%");
  EXPECT_EQ(percent({1, 1'000'000}), "0.1%");
  EXPECT_EQ(percent({999'999, 1'000'000}), "99.9%");
}

TEST(Wording, PrintableCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\nb"), "a?[2J b");
  EXPECT_EQ(printable("größe"), "größe");
  EXPECT_EQ(printable("gr\xF6!"), "gr\uFFFD!");
  EXPECT_EQ(displayWidth("größe"), 5U);
}

TEST(JSON, IsValidForAnyBytes) {
  std::string Bytes;
  for (int Byte = 1; Byte < 256; ++Byte)
    Bytes += char(Byte);
  MadeSession S;
  S.add(unit({function({stmt()}, Bytes)}, "/" + Bytes), {}, Bytes)
      .Model.Config = Bytes;
  S.Recorded.Damaged.push_back({Bytes, Bytes});
  EXPECT_EQ(
      llvm::toString(llvm::json::parse(written(writeJSON, S)).takeError()), "");
}

TEST(JSON, KeepsEveryBitOfACount) {
  MadeSession S;
  S.add(unit({function({stmt()})}), {{2, Counter::Started, UINT64_MAX}});
  EXPECT_THAT(written(writeJSON, S),
              HasSubstr("\"started\":18446744073709551615"));
}

TEST(Lcov, NamesAreUniqueAndFreeOfCommas) {
  Function Twin = placed(function({}, "f"), 10);
  Twin.At.Path = 1;
  MadeSession S;
  S.add(unit({placed(function({}, "f")), placed(function({}, "f"), 10), Twin,
              placed(function({}, "operator,"), 20)}));
  EXPECT_THAT(
      written(writeLcov, S),
      HasSubstr("FN:1,f@1\nFN:11,f@11\nFN:11,f@11#2\nFN:21,operator;\n"));
}

TEST(Text, FitsAHundredColumns) {
  MadeSession S;
  S.add(unit({function({stmt()}, std::string(60, 'f'))},
             "/" + std::string(90, 'p')));
  std::string Text = written(writeText, S);
  EXPECT_THAT(Text, HasSubstr(std::string(90, 'p')));
  for (StringRef Line : llvm::split(Text, '\n'))
    EXPECT_LE(Line.size(), 100U) << Line.str();
}

TEST(Formats, StateTheirCaveatsIfTheySaySo) {
  MadeSession S;
  S.add(unit({function({stmt()})})).Model.Omissions = {{{}, "it is naked"}};
  for (const ReportFormat &Format : reportFormats()) {
    std::string Text = Format.Write ? written(Format.Write, S) : "";
    llvm::raw_string_ostream OS(Text);
    if (Format.WriteFolder)
      Format.WriteFolder([&](StringRef, StreamWriter Write) { Write(OS); },
                         S.results(), {});
    EXPECT_EQ(StringRef(Text).contains("it is naked"), Format.StatesCaveats);
  }
}

TEST(Audit, ListsWaiversWithWhatTheyStandFor) {
  MadeSession S;
  S.add(unit({placed(function({stmt()}))}));
  Results R = S.results();
  for (const Waiver &W :
       {Waiver{Waiver::Kind::Justification, "a <guard>", "a.c", {2, 1}},
        Waiver{.Is = Waiver::Kind::Justification,
               .Reason = "old",
               .Flagged = Waiver::Flag::Stale},
        Waiver{Waiver::Kind::Macro, "macro m"}})
    R.Waivers.push_back(std::make_unique<Waiver>(W));
  for (FileObligation &O : R.Files.front().Obligations)
    O.Waived = R.Waivers[O.Of == Metric::Statement ? 0 : 2].get();

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeAudit(OS, R, {});
  auto [Justifications, Exclusions] = StringRef(Text).split("<h2>Exclusions");
  EXPECT_THAT(
      Justifications.str(),
      HasSubstr("<td>a.c:2:1</td><td></td><td></td><td>a &lt;guard&gt;</td>"
                "<td>1 statement</td>"));
  EXPECT_THAT(Justifications.str(),
              HasSubstr("<td>old</td><td>none: flagged as stale</td>"));
  EXPECT_THAT(Exclusions.str(),
              HasSubstr("<td>macro m</td><td>1 function, 1 line, 1 block<"));
}

} // namespace
