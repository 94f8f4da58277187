// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/SessionFile.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Model/Serialization.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt {

namespace {
/// Numbers strings that many units share, in the order of their first use.
class StringTable {
public:
  size_t index(StringRef Text) {
    return Indices.try_emplace(Text, Indices.size()).first->second;
  }

  size_t size() const { return Indices.size(); }
  auto strings() const { return llvm::make_first_range(Indices); }

private:
  llvm::MapVector<StringRef, size_t> Indices;
};

using SharedText = std::shared_ptr<const std::string>;
} // namespace

static void writeCounts(ByteWriter &Out, ArrayRef<ProbeCount> Counts) {
  Out.number(Counts.size());
  ProbeIndex Next = 0;
  for (auto [Probe, Count] : Counts) {
    Out.number(Probe - Next);
    Out.number(Count);
    Next = Probe + 1;
  }
}

static std::vector<ProbeCount> readCounts(ByteReader &In, const Unit &U) {
  std::vector<ProbeCount> Counts(In.count(2));
  uint64_t Next = 0;
  for (ProbeCount &C : Counts) {
    Next += In.number(U.NumProbes);
    C = {ProbeIndex(Next),
         In.number(U.Mode == CountMode::Hit ? 1 : UINT64_MAX)};
    if (++Next > U.NumProbes || C.Count == 0)
      In.fail();
  }
  return Counts;
}

std::string serializeSession(const Session &S) {
  StringTable Texts, Tests;
  // Spares hashing a header's text again for each unit that includes it.
  llvm::DenseMap<const std::string *, size_t> TextIndices;
  ByteWriter Units;
  Units.number(S.Units.size());
  Progress Packing("packing units", S.Units.size());
  for (const auto &[Hash, U] : S.Units) {
    Packing.advance();
    Units.string(serializeUnit(U.Model));
    Units.number(U.Texts.size());
    for (const auto &[Path, Text] : U.Texts) {
      auto [Entry, IsNew] = TextIndices.try_emplace(Text.get());
      if (IsNew)
        Entry->second = Texts.index(*Text);
      Units.string(Path);
      Units.number(Entry->second);
    }
    Units.number(U.Tests.size());
    for (const auto &[Test, Counts] : U.Tests) {
      Units.number(Tests.index(Test));
      writeCounts(Units, Counts);
    }
  }

  ByteWriter Out;
  Out.number(Texts.size());
  for (StringRef Text : Texts.strings())
    Out.string(Text);
  for (const auto &[Test, Info] : S.Tests)
    Tests.index(Test);
  Out.number(Tests.size());
  for (StringRef Test : Tests.strings()) {
    Out.string(Test);
    const auto Known = S.Tests.find(Test);
    Out.number(Known == S.Tests.end() ? 0 : Known->second.encode());
  }
  Out.bytes(Units.take());
  Out.number(S.Damaged.size());
  for (const DamagedFile &File : S.Damaged) {
    Out.string(File.Path);
    Out.string(File.Cause);
  }
  // Earlier releases can go on reading what needs no more than they know.
  Format Oldest = SessionFormat;
  if (llvm::all_of(llvm::make_second_range(S.Tests),
                   [](const TestInfo &Info) { return Info == TestInfo(); }))
    Oldest.Version = 1;
  return seal(Oldest, Out.take());
}

Error writeSessionFile(const Session &S, StringRef Path) {
  return llvm::writeToOutput(Path, [&](raw_ostream &OS) {
    OS << serializeSession(S);
    return Error::success();
  });
}

template <typename T>
static const T *readIndex(ByteReader &In, const std::vector<T> &Table) {
  uint64_t Index = In.number();
  if (Index >= Table.size())
    In.fail();
  return In.hasFailed() ? nullptr : &Table[Index];
}

static Error readUnit(Session &S, ByteReader &In,
                      const std::vector<SharedText> &Texts,
                      const std::vector<std::string> &Tests) {
  Expected<RecordedUnit &> U = addUnit(S, In.string());
  if (!U)
    return U.takeError();
  for (size_t Left = In.count(); Left > 0; --Left) {
    StringRef Path = In.string();
    if (const SharedText *Text = readIndex(In, Texts))
      U->Texts.try_emplace(Path.str(), *Text);
  }
  for (size_t Left = In.count(); Left > 0; --Left) {
    const std::string *Test = readIndex(In, Tests);
    std::vector<ProbeCount> Counts = readCounts(In, U->Model);
    if (!In.hasFailed())
      addCounts(*U, *Test, std::move(Counts));
  }
  return Error::success();
}

Error readSessionFile(Session &S, StringRef Bytes) {
  Expected<std::string> Payload = unseal(SessionFormat, Bytes);
  if (!Payload)
    return Payload.takeError();
  ByteReader In(*Payload);
  std::vector<SharedText> Texts(In.count());
  for (SharedText &Text : Texts)
    Text = std::make_shared<const std::string>(In.string());
  std::vector<std::string> Tests(In.count());
  for (std::string &Test : Tests) {
    Test = In.string();
    const std::optional<TestInfo> Info = TestInfo::decode(In.number(), Test);
    if (!Info)
      In.fail();
    else if (!In.hasFailed())
      S.Tests[Test].merge(*Info);
  }

  for (size_t Left = In.count(); Left > 0 && !In.hasFailed(); --Left)
    if (Error E = readUnit(S, In, Texts, Tests))
      return E;

  for (size_t Left = In.count(); Left > 0; --Left) {
    DamagedFile File{In.string().str(), In.string().str()};
    if (!In.hasFailed())
      S.Damaged.push_back(std::move(File));
  }
  if (!In.isDone())
    return SessionFormat.corrupted("a value is out of range");
  return Error::success();
}

} // namespace gbt
