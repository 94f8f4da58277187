// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/SerialLog.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/ConvertUTF.h"

namespace gbt {

constexpr StringRef Marker = "@gbt";
/// Version 2 adds the records that name a test.
constexpr unsigned RecordVersion = 2;
constexpr size_t ChecksumDigits = 8;
constexpr unsigned Hex = 16;

namespace {

struct Record {
  /// Its position in its dump.
  uint32_t Number = 0;
  /// The record that ends a dump has nothing else.
  std::optional<uint64_t> UnitHash;
  /// Since the program started or last reset its counts.
  uint32_t EarlierDumps = 0;
  uint32_t FirstCounter = 0;
  SmallVector<uint32_t, 64> Counts;
};

/// The counts of a unit between two resets, which only grow from dump to dump.
struct Run {
  std::map<ProbeIndex, uint32_t> Counts;
  uint32_t EarlierDumps = 0;
  /// The last dump of the log that had this unit.
  size_t Dump = 0;
  std::string Test;
};

class LogReader {
public:
  LogReader(Session &S, const std::string &Test) : S(S), Test(Test) {}

  /// \p Text starts at a marker, on the line \p AtLine.
  Error read(StringRef Text, size_t AtLine);
  Error finish(StringRef Path);

private:
  void follow(uint32_t Number);
  void endDump();
  void addName(StringRef Fields);
  std::string testOfDump();
  Error addRecord(const Record &R);
  void endRun(uint64_t UnitHash, Run &Done);
  void fault(const Twine &Cause);

  Session &S;
  const std::string &Test;
  std::map<uint64_t, Run> Runs;
  size_t Line = 0;
  size_t NumDumps = 0;
  /// Within a dump, the number that its next record should have.
  std::optional<uint64_t> Next;
  size_t NumUnitsInDump = 0;
  bool HasGap = false;
  /// What the records at the head of the dump have said of its test.
  std::string OwnName;
  TestOutcome Ended = TestOutcome::Unknown;
  std::optional<std::string> DumpTest;
  std::optional<std::string> FirstFault;
};

} // namespace

/// The record at the start of \p Text up to its checksum, if that is right.
static std::optional<StringRef> checkedText(StringRef Text) {
  auto [Checked, Rest] = Text.split('*');
  uint32_t Stated = 0;
  if (Rest.size() < ChecksumDigits ||
      Rest.take_front(ChecksumDigits).getAsInteger(Hex, Stated) ||
      Stated != llvm::crc32(llvm::arrayRefFromStringRef(Checked)))
    return std::nullopt;
  return Checked;
}

static std::optional<Record> parseFields(StringRef Text) {
  SmallVector<StringRef, 5> Fields;
  Text.split(Fields, ':');
  Record R;
  if (Fields[0].getAsInteger(Hex, R.Number))
    return std::nullopt;
  if (Fields.size() == 1)
    return R;
  if (Fields.size() != 5 || Fields[1].getAsInteger(Hex, R.UnitHash.emplace()) ||
      Fields[2].getAsInteger(Hex, R.EarlierDumps) ||
      Fields[3].getAsInteger(Hex, R.FirstCounter))
    return std::nullopt;
  SmallVector<StringRef, 64> Counts;
  Fields[4].split(Counts, ',');
  for (StringRef Count : Counts) {
    uint32_t &Value = R.Counts.emplace_back(0);
    if (!Count.empty() && Count.getAsInteger(Hex, Value))
      return std::nullopt;
  }
  return R;
}

void LogReader::fault(const Twine &Cause) {
  if (!FirstFault)
    FirstFault = ("line " + Twine(Line) + ": " + Cause).str();
}

void LogReader::follow(uint32_t Number) {
  if (Next && Number < *Next)
    fault("a dump starts before the last one has ended");
  if (!Next || Number < *Next) {
    ++NumDumps;
    Next = NumUnitsInDump = 0;
    HasGap = false;
    OwnName.clear();
    DumpTest.reset();
  }
  if (Number > *Next) {
    fault("records are missing before this one");
    HasGap = true;
  }
  Next = uint64_t(Number) + 1;
}

void LogReader::endDump() {
  if (!HasGap && NumUnitsInDump < S.Units.size())
    fault("the dump has " + Twine(NumUnitsInDump) + " of the program's " +
          Twine(S.Units.size()) +
          " units; it is from another build, or the linker has split the "
          "section .rodata.gbt_units");
  Next.reset();
}

void LogReader::addName(StringRef Fields) {
  SmallVector<StringRef, 3> Parts;
  Fields.split(Parts, ':');
  uint32_t Number = 0, Stated = 0;
  std::string Piece;
  if (Parts.size() != 3 || Parts[0].getAsInteger(Hex, Number) ||
      Parts[1].getAsInteger(Hex, Stated) ||
      Stated > unsigned(TestOutcome::Failed) ||
      !llvm::tryGetFromHex(Parts[2], Piece))
    return fault("the record is garbled");
  follow(Number);
  OwnName += Piece;
  Ended = TestOutcome(Stated);
}

/// After a gap, the name may be incomplete, or the counts of another dump.
std::string LogReader::testOfDump() {
  if (HasGap || OwnName.empty())
    return Test;
  if (!DumpTest) {
    auto [Name, Info] = innerTest(Test, OwnName);
    Info.Ended = Ended;
    S.Tests[Name].merge(Info);
    DumpTest = Name;
  }
  return *DumpTest;
}

void LogReader::endRun(uint64_t UnitHash, Run &Done) {
  std::vector<ProbeCount> Counts;
  for (auto [Index, Count] : std::exchange(Done.Counts, {}))
    Counts.push_back({Index, Count});
  RecordedUnit &U = S.Units.at(UnitHash);
  U.Tests.try_emplace(Test);
  if (!Counts.empty())
    addCounts(U, Done.Test, countProbes(U.Model, std::move(Counts)));
}

Error LogReader::addRecord(const Record &R) {
  auto Found = S.Units.find(*R.UnitHash);
  if (Found == S.Units.end())
    return llvm::createStringError(
        "line " + Twine(Line) +
        ": the record is from another build of the program; name the ELF file "
        "that was running");
  const Unit &U = Found->second.Model;

  Run &Current = Runs[*R.UnitHash];
  if (Current.Dump != NumDumps) {
    if (R.EarlierDumps <= Current.EarlierDumps)
      endRun(*R.UnitHash, Current);
    Current.EarlierDumps = R.EarlierDumps;
    Current.Dump = NumDumps;
    ++NumUnitsInDump;
  }
  Current.Test = testOfDump();

  for (auto [Index, Count] : llvm::enumerate(R.Counts))
    if (Count > 0 && (R.FirstCounter + Index >= U.numCounters() ||
                      (U.Mode == CountMode::Hit && Count > 1)))
      return llvm::createStringError(
          "line " + Twine(Line) +
          ": the record has impossible counts; if the start-up code does not "
          "clear .bss, call gbt_reset() first");
  for (auto [Index, Count] : llvm::enumerate(R.Counts))
    if (Count > 0) {
      uint32_t &Known = Current.Counts[R.FirstCounter + Index];
      Known = std::max(Known, Count);
    }
  return Error::success();
}

Error LogReader::read(StringRef Text, size_t AtLine) {
  StringRef Fields = Text.drop_front(Marker.size());
  unsigned Version = 0;
  if (Fields.consumeInteger(10, Version) || !Fields.consume_front(":"))
    return Error::success();
  Line = AtLine;

  std::optional<StringRef> Checked = checkedText(Text);
  if (Checked && Version > RecordVersion)
    return llvm::createStringError(
        "line " + Twine(Line) + ": the record has format version " +
        Twine(Version) + ", from a newer gbt; this one reads version " +
        Twine(RecordVersion));
  if (Checked && Version == 2) {
    addName(Checked->split(':').second);
    return Error::success();
  }
  std::optional<Record> R =
      Checked ? parseFields(Checked->split(':').second) : std::nullopt;
  if (!R) {
    fault("the record is garbled");
    return Error::success();
  }
  follow(R->Number);
  if (R->UnitHash)
    return addRecord(*R);
  endDump();
  return Error::success();
}

Error LogReader::finish(StringRef Path) {
  if (Next)
    fault("the dump breaks off after this record");
  if (Runs.empty())
    return llvm::createStringError(FirstFault.value_or(
        "no coverage records; the program must be built with runtime=bare, "
        "and call gbt_dump()"));
  for (auto &[UnitHash, Last] : Runs)
    endRun(UnitHash, Last);
  if (FirstFault)
    S.Damaged.push_back({Path.str(), *FirstFault});
  return Error::success();
}

Error readSerialLog(Session &S, StringRef Log, StringRef Path,
                    const std::string &Test) {
  // As PowerShell saves a program's output.
  std::string Converted;
  ArrayRef<char> Bytes(Log.data(), Log.size());
  if (llvm::hasUTF16ByteOrderMark(Bytes) &&
      llvm::convertUTF16ToUTF8String(Bytes.drop_back(Log.size() % 2),
                                     Converted))
    Log = Converted;

  LogReader Reader(S, Test);
  for (size_t Line = 1; !Log.empty();) {
    StringRef Text = Log.take_front(Log.find(Marker, 1));
    if (Text.starts_with(Marker))
      if (Error E = Reader.read(Text, Line))
        return llvm::createFileError(Path, std::move(E));
    Line += Text.count('\n');
    Log = Log.drop_front(Text.size());
  }
  if (Error E = Reader.finish(Path))
    return llvm::createFileError(Path, std::move(E));
  return Error::success();
}

} // namespace gbt
