// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Coverage/TestMarks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <set>

namespace gbt {

constexpr size_t WordSize = sizeof(uint64_t);
constexpr size_t UnitEntrySize = 2 * WordSize;

/// No program counts this far, so a greater value is damage.
constexpr uint64_t MaxCount = uint64_t(1) << 60;

namespace {
/// The runtime's __gbt1_mix.
struct RuntimeHash {
  uint64_t Value = 0xcbf29ce484222325;

  void add(uint64_t Word) {
    Value = (Value ^ Value >> 32 ^ Word) * 0x100000001b3;
  }
};

struct ModelsFile {
  uint64_t Module = 0;
  std::vector<UnitLayout> Units;
  /// As the header states it.
  uint64_t ModelsSize = 0;
  StringRef Models;
};

struct CountsFile {
  uint64_t Module = 0;
  StringRef Counts;
  /// That which the program was started as.
  StringRef Test;
  /// Set if the counts belong to another test, or to one that has begun.
  std::optional<NamedTest> Owner;
};

using UnitCounts =
    std::vector<std::pair<RecordedUnit *, std::vector<ProbeCount>>>;

/// As <gbt/runtime-linux.h> numbers them. Those of Mark follow.
enum class RecordKind : uint8_t { Counts, Begins, Ends };

struct LogRecord {
  RecordKind Is = RecordKind::Counts;
  uint64_t Module = 0;
  NamedTest Test;
  /// Those of the module's counters that are not zero: offset in bytes, value.
  std::vector<std::pair<uint64_t, uint64_t>> Words;
};
} // namespace

std::string dataFolder() {
  std::string Folder = llvm::sys::Process::GetEnv("GBT_DIR").value_or("");
  return Folder.empty() ? DefaultDataFolder.str() : Folder;
}

std::string modelsFileOf(StringRef CountsPath) {
  StringRef Name = llvm::sys::path::filename(CountsPath);
  return (CountsPath.drop_back(Name.size()) + Name.split('-').first +
          ModelsExtension)
      .str();
}

/// \p Table lies \p Distance bytes after the first counter.
static std::vector<UnitLayout> readLayouts(StringRef Table, uint64_t Distance) {
  std::vector<UnitLayout> Units(Table.size() / UnitEntrySize);
  ByteReader In(Table);
  for (UnitLayout &U : Units) {
    U.Hash = In.word();
    U.Offset = Distance + WordSize + uint64_t(int32_t(In.word()));
    Distance += UnitEntrySize;
  }
  return Units;
}

static Expected<ModelsFile> parseModelsFile(StringRef Bytes) {
  ByteReader In(Bytes);
  if (Error E = ModelsFileFormat.readHeader(In))
    return E;
  ModelsFile File;
  File.Module = In.word();
  uint64_t TableSize = In.word();
  File.ModelsSize = In.word();
  uint64_t Distance = In.word();
  In.bytes(WordSize);
  File.Units = readLayouts(In.bytes(TableSize), Distance);
  File.Models = In.rest();
  if (In.hasFailed())
    return ModelsFileFormat.truncated();
  return File;
}

static uint64_t hashLayouts(ArrayRef<UnitLayout> Units) {
  RuntimeHash Hash;
  for (const UnitLayout &U : Units) {
    Hash.add(U.Hash);
    Hash.add(U.Offset);
  }
  return Hash.Value;
}

Expected<uint64_t> identifyModule(StringRef Bytes) {
  Expected<ModelsFile> File = parseModelsFile(Bytes);
  if (!File)
    return File.takeError();
  return hashLayouts(File->Units);
}

Error readModelsFile(Session &S, ModuleLayouts &Modules, StringRef Bytes) {
  Expected<ModelsFile> File = parseModelsFile(Bytes);
  if (!File)
    return File.takeError();
  auto &[Module, Units, ModelsSize, Models] = *File;
  if (hashLayouts(Units) != Module)
    return ModelsFileFormat.corrupted("wrong checksum");

  // A unit that was linked twice has two entries for the same counters.
  llvm::sort(Units, [](const UnitLayout &A, const UnitLayout &B) {
    return A.Offset < B.Offset;
  });
  Units.erase(llvm::unique(Units,
                           [](const UnitLayout &A, const UnitLayout &B) {
                             return A.Offset == B.Offset;
                           }),
              Units.end());
  Modules[Module] = Units;

  Error E = addUnits(S, Models.take_front(ModelsSize));
  if (Models.size() < ModelsSize) {
    llvm::consumeError(std::move(E));
    return ModelsFileFormat.truncated();
  }
  if (E)
    return E;
  if (Models.size() > ModelsSize)
    return ModelsFileFormat.corrupted("other data follows it");
  for (const UnitLayout &U : Units)
    if (!S.Units.contains(U.Hash))
      return ModelsFileFormat.corrupted("a model is missing");
  return Error::success();
}

static Expected<CountsFile> parseCountsFile(StringRef Bytes) {
  ByteReader Header(Bytes);
  if (Error E = CountsFileFormat.readHeader(Header))
    return E;
  CountsFile File;
  File.Module = Header.word();
  ByteReader In(Bytes);
  In.bytes(Header.word());
  File.Counts = In.bytes(Header.word());
  File.Test = In.bytes(Header.word());
  uint64_t TestHash = Header.word();
  if (ByteReader(Bytes.substr(WordSize)).word() > 1) {
    const uint64_t Number = Header.word();
    const StringRef Name = Header.bytes(Header.word());
    const std::optional<TestInfo> Info = TestInfo::decode(Number, Name);
    if (!Info)
      return CountsFileFormat.corrupted("no valid test");
    File.Owner = {Name, *Info};
  }
  if (Header.hasFailed() || In.hasFailed())
    return CountsFileFormat.truncated();
  if (!In.isDone())
    return CountsFileFormat.corrupted("other data follows it");

  RuntimeHash Hash;
  for (unsigned char Byte : File.Test)
    Hash.add(Byte);
  if (Hash.Value != TestHash)
    return CountsFileFormat.corrupted("wrong checksum");
  return File;
}

Expected<StringRef> countsOf(StringRef Bytes) {
  Expected<CountsFile> File = parseCountsFile(Bytes);
  if (!File)
    return File.takeError();
  return File->Counts;
}

static bool isZero(StringRef Bytes) { return Bytes.ltrim('\0').empty(); }

static std::vector<ProbeCount> readCounters(ByteReader &In, const Unit &U) {
  bool IsHit = U.Mode == CountMode::Hit;
  size_t Width = IsHit ? 1 : WordSize;
  StringRef Bytes = In.bytes(U.numCounters() * Width);
  std::vector<ProbeCount> Counts;
  for (uint32_t Index = 0; Index < Bytes.size() / Width; ++Index) {
    const char *Counter = Bytes.data() + Index * Width;
    uint64_t Count =
        IsHit ? uint8_t(*Counter) : llvm::support::endian::read64le(Counter);
    if (Count > (IsHit ? 1 : MaxCount))
      In.fail();
    if (Count > 0)
      Counts.push_back({Index, Count});
  }
  Counts.shrink_to_fit();
  return Counts;
}

static Error missingModule(uint64_t Module) {
  return llvm::createStringError(
      llvm::formatv("its models file, {0:x-16}{1}, is missing or damaged",
                    Module, ModelsExtension));
}

static void addTest(Session &S, const NamedTest &Test, UnitCounts Found) {
  const std::string Name = Test.Name.str();
  S.Tests[Name].merge(Test.Info);
  for (auto &[U, Counts] : Found)
    if (!Counts.empty())
      addCounts(*U, Name, countProbes(U->Model, std::move(Counts)));
}

static void markLoaded(Session &S, ArrayRef<UnitLayout> Module,
                       StringRef Test) {
  for (const UnitLayout &Layout : Module)
    if (auto U = S.Units.find(Layout.Hash); U != S.Units.end())
      U->second.Tests.try_emplace(Test.str());
}

Error readCountsFile(Session &S, const ModuleLayouts &Modules,
                     StringRef Bytes) {
  Expected<CountsFile> File = parseCountsFile(Bytes);
  if (!File)
    return File.takeError();
  auto Module = Modules.find(File->Module);
  if (Module == Modules.end())
    return missingModule(File->Module);

  // Live counters cannot have a checksum. But they have limits, and the bytes
  // between them stay zero.
  UnitCounts Found;
  ByteReader In(File->Counts);
  bool IsPadding = true;
  for (const UnitLayout &Layout : Module->second) {
    uint64_t Position = File->Counts.size() - In.rest().size();
    StringRef Gap = In.bytes(Layout.Offset - Position);
    if (IsPadding && !isZero(Gap))
      In.fail();
    auto U = S.Units.find(Layout.Hash);
    IsPadding = U != S.Units.end();
    if (IsPadding)
      Found.emplace_back(&U->second, readCounters(In, U->second.Model));
  }
  if (In.hasFailed() || (IsPadding && !isZero(In.rest())))
    return CountsFileFormat.corrupted("impossible counts");

  const NamedTest Owner = File->Owner.value_or(NamedTest{File->Test});
  markLoaded(S, Module->second, File->Test);
  markLoaded(S, Module->second, Owner.outerName().value_or(Owner.Name));
  addTest(S, Owner, std::move(Found));
  return Error::success();
}

static Expected<LogRecord> parseRecord(ByteReader &In) {
  if (Error E = TestLogFormat.readHeader(In))
    return E;
  RuntimeHash Hash;
  auto Number = [&](uint64_t Max = UINT64_MAX) {
    const uint64_t Value = In.number(Max);
    Hash.add(Value);
    return Value;
  };
  LogRecord R{RecordKind(Number(uint64_t(Mark::Commit))), Number()};
  const uint64_t Encoded = Number();
  R.Test.Name = In.bytes(Number());
  for (unsigned char Byte : R.Test.Name)
    Hash.add(Byte);
  uint64_t Next = 0;
  while (const uint64_t Step = Number(UINT32_MAX)) {
    Next += Step;
    R.Words.emplace_back((Next - 1) * WordSize, Number());
  }
  const uint64_t Stated = In.number();
  if (In.hasFailed())
    return TestLogFormat.truncated();
  const std::optional<TestInfo> Info = TestInfo::decode(Encoded, R.Test.Name);
  if (Stated != Hash.Value || !Info)
    return TestLogFormat.corrupted("wrong checksum");
  R.Test.Info = *Info;
  return R;
}

/// Nothing if a count is impossible.
static std::optional<UnitCounts>
countsOf(Session &S, ArrayRef<UnitLayout> Module, const LogRecord &R) {
  UnitCounts Found;
  const UnitLayout *Layout = nullptr;
  RecordedUnit *U = nullptr;
  for (auto [Offset, Value] : R.Words) {
    while (!Module.empty() && Module.front().Offset <= Offset) {
      Layout = &Module.front();
      Module = Module.drop_front();
      U = nullptr;
    }
    if (!Layout)
      return std::nullopt;
    if (!U) {
      const auto Known = S.Units.find(Layout->Hash);
      if (Known == S.Units.end())
        continue;
      U = Found.emplace_back(&Known->second, 0).first;
    }
    const bool IsHit = U->Model.Mode == CountMode::Hit;
    uint64_t Index = (Offset - Layout->Offset) / (IsHit ? 1 : WordSize);
    for (; Value; Value = IsHit ? Value >> 8 : 0, ++Index) {
      const uint64_t Count = IsHit ? Value & 0xff : Value;
      if (Index >= U->Model.numCounters() || Count > (IsHit ? 1 : MaxCount))
        return std::nullopt;
      if (Count)
        Found.back().second.push_back({uint32_t(Index), Count});
    }
  }
  return Found;
}

Error readTestLog(Session &S, const ModuleLayouts &Modules, StringRef Bytes) {
  std::map<StringRef, int64_t> Running;
  std::set<std::pair<uint64_t, StringRef>> Loaded;
  auto Add = [&](const LogRecord &R) -> Error {
    if (R.Is > RecordKind::Ends) {
      addMark(S, Mark(R.Is), R.Test.Name);
      return Error::success();
    }
    if (R.Is != RecordKind::Counts) {
      Running[R.Test.Name] += R.Is == RecordKind::Begins ? 1 : -1;
      addTest(S, R.Test, {});
      return Error::success();
    }
    const auto Module = Modules.find(R.Module);
    if (Module == Modules.end())
      return missingModule(R.Module);
    std::optional<UnitCounts> Found = countsOf(S, Module->second, R);
    if (!Found)
      return TestLogFormat.corrupted("impossible counts");
    const StringRef Outer = R.Test.outerName().value_or(R.Test.Name);
    if (Loaded.emplace(R.Module, Outer).second)
      markLoaded(S, Module->second, Outer);
    addTest(S, R.Test, std::move(*Found));
    return Error::success();
  };

  Error First = Error::success();
  while (!Bytes.empty()) {
    ByteReader In(Bytes);
    Expected<LogRecord> R = parseRecord(In);
    Bytes = R ? In.rest() : Bytes.substr(Bytes.find(TestLogFormat.Magic, 1));
    Error E = R ? Add(*R) : R.takeError();
    if (First)
      llvm::consumeError(std::move(E));
    else
      First = std::move(E);
  }
  for (auto [Name, Count] : Running)
    if (Count > 0)
      S.Tests[Name.str()].merge({TestOutcome::Unfinished});
  return First;
}

} // namespace gbt
