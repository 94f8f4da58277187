// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Snapshots.h"
#include <cstring>

namespace gbt {

using Origin = Arena::Origin;

/// A pointer to an object of the run is this tag, the object's number from the
/// bit 32 on, and an offset.
constexpr uint64_t PointerTag = uint64_t(0xf5a7) << 48, MostObjects = 1 << 16;
constexpr uint64_t Word = sizeof(uint64_t), Alignment = 64;

namespace {

/// Comes ahead of the bytes of an object. It has no padding.
struct Header {
  /// Its index in the arena if it is from the program's start, and otherwise 0.
  uint32_t Index;
  uint32_t Size;
  uint16_t From, IsLive;
};

} // namespace

template <typename T> static void append(std::string &To, const T &Data) {
  To.append(reinterpret_cast<const char *>(&Data), sizeof(T));
}

template <typename T> static T take(StringRef &From) {
  T Data;
  std::memcpy(&Data, From.data(), sizeof(T));
  From = From.drop_front(sizeof(T));
  return Data;
}

template <typename Mapper>
static void mapWords(char *Bytes, uint64_t Size, Mapper Map) {
  for (uint64_t Offset = 0; Offset + Word <= Size; Offset += Word) {
    uint64_t Value = 0;
    std::memcpy(&Value, Bytes + Offset, Word);
    Value = Map(Value);
    std::memcpy(Bytes + Offset, &Value, Word);
  }
}

Snapshots::Snapshots(Monitor &Watcher, const llvm::DenseSet<uintptr_t> &Ignored)
    : Watcher(Watcher), Memory(Watcher.Memory),
      NumSaved(Memory.objects().size()) {
  for (auto [Index, O] : llvm::enumerate(Memory.objects()))
    if (O.IsLive && (O.From == Origin::Variable || O.isOnHeap()) &&
        !Ignored.contains(O.Begin))
      Lasting.push_back(Index);
}

uint64_t Snapshots::encode(uint64_t Value) {
  if (!Memory.contains(Value))
    return Value;
  const Arena::Object &O = Memory.at(Value);
  const auto Index = uint32_t(&O - Memory.objects().data());
  if (Index < NumSaved || Numbers.size() == MostObjects)
    return Value;
  const auto [Known, IsNew] = Numbers.try_emplace(Index, Numbers.size());
  if (IsNew)
    Met.push_back(Index);
  return PointerTag | uint64_t(Known->second) << 32 | uint32_t(Value - O.Begin);
}

void Snapshots::capture(uintptr_t Root, std::string &Into) {
  Met.clear();
  Numbers.clear();
  for (uint32_t Index : Lasting)
    if (const Arena::Object &O = Memory.objects()[Index];
        !O.IsLive ||
        Memory.saved(O.Begin, O.Size) != StringRef(bytesAt(O.Begin), O.Size))
      Met.push_back(Index);
  append(Into, encode(Root));
  for (size_t Next = 0; Next < Met.size(); ++Next) {
    const uint32_t Index = Met[Next];
    const Arena::Object &O = Memory.objects()[Index];
    const auto Size = uint32_t(O.IsLive ? O.Size : 0);
    // Who made a block is no part of the state.
    const Origin From = O.From == Origin::Scratch ? Origin::Input : O.From;
    append(Into, Header{Index < NumSaved ? Index : 0, Size, uint16_t(From),
                        O.IsLive});
    Into.append(bytesAt(O.Begin), Size);
    mapWords(Into.data() + Into.size() - Size, Size,
             [&](uint64_t Value) { return encode(Value); });
  }
}

uintptr_t Snapshots::restore(StringRef From) {
  const auto Root = take<uint64_t>(From);
  SmallVector<uintptr_t> Made;
  SmallVector<std::pair<uintptr_t, uint32_t>> Filled;
  while (!From.empty()) {
    const auto H = take<Header>(From);
    const uintptr_t At = H.Index ? Memory.objects()[H.Index].Begin
                                 : Made.emplace_back(Watcher.allocate(
                                       H.Size, Alignment, Origin(H.From)));
    Memory.at(At).IsLive = H.IsLive;
    std::memcpy(bytesAt(At), From.data(), H.Size);
    From = From.drop_front(H.Size);
    Filled.emplace_back(At, H.Size);
  }
  auto Decode = [&](uint64_t Value) {
    const uint64_t Number = (Value ^ PointerTag) >> 32;
    return Number < Made.size() ? Made[Number] + int32_t(Value) : Value;
  };
  for (auto [At, Size] : Filled)
    mapWords(bytesAt(At), Size, Decode);
  return Decode(Root);
}

} // namespace gbt
