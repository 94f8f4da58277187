// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/SerialLog.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "gmock/gmock.h"

using namespace gbt;
using testing::HasSubstr;

static std::string record(StringRef Fields, StringRef Marker = "@gbt1:") {
  std::string Text = (Marker + Fields).str();
  uint32_t Checksum = llvm::crc32(llvm::arrayRefFromStringRef(Text));
  return Text + "*" + llvm::utohexstr(Checksum, /*LowerCase=*/true, 8) + "\n";
}

/// A whole dump of the unit a.
static std::string dump(StringRef EarlierDumps, StringRef Counts) {
  return record(("0:a:" + EarlierDumps + ":0:" + Counts).str()) + record("1");
}

/// The counts of the unit a and the damage, or the error.
static std::string import(StringRef Log, CountMode Mode = CountMode::Count,
                          bool HasSecondUnit = false,
                          std::vector<ProbePath> Paths = {}) {
  Session S;
  S.Units[0xa].Model = {
      .Mode = Mode, .NumProbes = 20, .CountedPaths = std::move(Paths)};
  if (HasSecondUnit)
    S.Units[0xb].Model = {.NumProbes = 1};
  if (Error E = readSerialLog(S, Log, "log", "test"))
    return llvm::toString(std::move(E));
  std::vector<std::string> Words;
  for (auto [Probe, Count] : S.Units[0xa].Tests["test"])
    Words.push_back(llvm::utostr(Probe) + "=" + llvm::utostr(Count));
  for (const DamagedFile &File : S.Damaged)
    Words.push_back(File.Cause);
  return llvm::join(Words, " ");
}

TEST(SerialLog, ReadsSparseHexadecimalCounts) {
  EXPECT_EQ(import(record("0:a:0:1:1,,ff,") + record("1:a:0:10:ffffffff") +
                   record("2")),
            "1=1 3=255 16=4294967295");
}

TEST(SerialLog, IgnoresWhatSurroundsRecords) {
  std::string First = StringRef(record("0:a:0:0:7")).rtrim().str();
  std::string Last = StringRef(record("1")).rtrim().str();
  for (const char *Between :
       {"\r\n[12:00:01] ", "\r", "", "abc\x1b[0m\n\xff*@gbt "})
    EXPECT_EQ(import("me@gbt.example\n" + First + Between + Last), "0=7");
}

TEST(SerialLog, ReadsUtf16) {
  std::string Wide = "\xff\xfe";
  for (char Byte : dump("0", "7"))
    Wide += {Byte, '\0'};
  EXPECT_EQ(import(Wide), "0=7");
}

TEST(SerialLog, LaterDumpOfARunReplacesEarlierOne) {
  EXPECT_EQ(import(dump("0", "2") + dump("1", "3,1")), "0=3 1=1");
}

TEST(SerialLog, RunsAddUp) {
  EXPECT_EQ(import(dump("0", "2") + dump("1", "3") + dump("0", "4")), "0=7");
  EXPECT_EQ(import(dump("0", "1") + dump("0", "1,1"), CountMode::Hit),
            "0=1 1=1");
}

TEST(SerialLog, AddsAPathToEachOfItsProbes) {
  const std::vector<ProbePath> Paths = {{7, 2}, {}, {2, 3, 2}, {9}};
  EXPECT_EQ(import(dump("0", "5,1,2"), CountMode::Count, false, Paths),
            "2=9 3=2 7=5");
  EXPECT_EQ(import(dump("0", "1,,1"), CountMode::Hit, false, Paths),
            "2=1 3=1 7=1");
  EXPECT_THAT(import(dump("0", ",,,,1"), CountMode::Count, false, Paths),
              testing::HasSubstr("impossible counts"));
}

TEST(SerialLog, KeepsTheRestOfADamagedDump) {
  std::string A = record("0:a:0:0:1"), B = record("1:a:0:5:2"),
              End = record("2");
  std::string Garbled = B;
  Garbled[B.find('5')] = '4';
  EXPECT_EQ(import(A + Garbled + End), "0=1 line 2: the record is garbled");
  EXPECT_EQ(import(A + End), "0=1 line 2: records are missing before this one");
  EXPECT_EQ(import(B + End), "5=2 line 1: records are missing before this one");
  EXPECT_EQ(import(A + B),
            "0=1 5=2 line 2: the dump breaks off after this record");
  EXPECT_EQ(import(A + A + B + End),
            "0=2 5=2 line 2: a dump starts before the last one has ended");
}

TEST(SerialLog, NoticesAMissingUnit) {
  EXPECT_THAT(import(dump("0", "1"), CountMode::Count, /*HasSecondUnit=*/true),
              HasSubstr("the dump has 1 of the program's 2 units"));
}

TEST(SerialLog, RefusesWhatItCannotTrust) {
  EXPECT_THAT(import("all passed\n"), HasSubstr("no coverage records"));
  EXPECT_THAT(import(record("0:c:0:0:1")), HasSubstr("another build"));
  EXPECT_THAT(import(record("0:a:0:14:1")), HasSubstr("impossible counts"));
  EXPECT_THAT(import(dump("0", "a5"), CountMode::Hit),
              HasSubstr("impossible counts"));
  EXPECT_THAT(import(record("0", "@gbt3:")),
              HasSubstr("version 3, from a newer gbt"));
}
