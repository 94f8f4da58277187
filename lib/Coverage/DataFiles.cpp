// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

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
  StringRef Test;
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
  StringRef Bytes = In.bytes(U.NumProbes * Width);
  std::vector<ProbeCount> Counts;
  for (ProbeIndex Probe = 0; Probe < Bytes.size() / Width; ++Probe) {
    const char *Counter = Bytes.data() + Probe * Width;
    uint64_t Count =
        IsHit ? uint8_t(*Counter) : llvm::support::endian::read64le(Counter);
    if (Count > (IsHit ? 1 : MaxCount))
      In.fail();
    if (Count > 0)
      Counts.push_back({Probe, Count});
  }
  Counts.shrink_to_fit();
  return Counts;
}

Error readCountsFile(Session &S, const ModuleLayouts &Modules,
                     StringRef Bytes) {
  Expected<CountsFile> File = parseCountsFile(Bytes);
  if (!File)
    return File.takeError();
  auto Module = Modules.find(File->Module);
  if (Module == Modules.end())
    return llvm::createStringError(
        llvm::formatv("its models file, {0:x-16}{1}, is missing or damaged",
                      File->Module, ModelsExtension));

  // Live counters cannot have a checksum. But they have limits, and the bytes
  // between them stay zero.
  std::vector<std::pair<RecordedUnit *, std::vector<ProbeCount>>> Found;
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

  for (auto &[U, Counts] : Found)
    addCounts(*U, File->Test.str(), std::move(Counts));
  return Error::success();
}

} // namespace gbt
