// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Bytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"
#include <array>

namespace gbt {

namespace endian = llvm::support::endian;
namespace zstd = llvm::compression::zstd;

constexpr size_t WordSize = sizeof(uint64_t);
constexpr size_t MaxNumberSize = 10;

/// The most that Zstandard can expand: a block of 128 KiB from four bytes.
constexpr uint64_t MaxExpansion = 32768;

void ByteWriter::number(uint64_t Value) {
  std::array<uint8_t, MaxNumberSize> Encoded;
  unsigned Size = llvm::encodeULEB128(Value, Encoded.data());
  bytes(llvm::toStringRef(ArrayRef(Encoded.data(), Size)));
}

void ByteWriter::word(uint64_t Value) {
  Bytes.resize(Bytes.size() + WordSize);
  endian::write64le(&Bytes[Bytes.size() - WordSize], Value);
}

void ByteWriter::string(StringRef Text) {
  number(Text.size());
  bytes(Text);
}

uint64_t ByteReader::number(uint64_t Max) {
  // Most numbers take one byte.
  if (!Rest.empty() && uint8_t(Rest[0]) <= std::min<uint64_t>(Max, 0x7f)) {
    const uint8_t Value = Rest[0];
    Rest = Rest.drop_front();
    return Value;
  }
  unsigned Size = 0;
  const char *Fault = nullptr;
  uint64_t Value =
      llvm::decodeULEB128(Rest.bytes_begin(), &Size,
                          Rest.take_front(MaxNumberSize).bytes_end(), &Fault);
  if (Fault || Value > Max) {
    fail();
    return 0;
  }
  Rest = Rest.drop_front(Size);
  return Value;
}

size_t ByteReader::count(size_t ElementSize) {
  return number(Rest.size() / ElementSize);
}

uint64_t ByteReader::word() {
  StringRef Word = bytes(WordSize);
  return HasFailed ? 0 : endian::read64le(Word.data());
}

StringRef ByteReader::bytes(uint64_t Size) {
  if (Size > Rest.size()) {
    fail();
    return "";
  }
  StringRef Front = Rest.take_front(Size);
  Rest = Rest.drop_front(Size);
  return Front;
}

void ByteReader::fail() {
  Rest = "";
  HasFailed = true;
}

void Format::writeHeader(ByteWriter &Out) const {
  Out.bytes(Magic);
  Out.word(Version);
}

Error Format::readHeader(ByteReader &In) const {
  if (!Magic.starts_with(In.rest().take_front(Magic.size())))
    return llvm::createStringError("not a gbt " + Name);
  In.bytes(Magic.size());
  uint64_t Found = In.word();
  if (In.hasFailed())
    return truncated();
  if (Found == 0 || Found > UINT16_MAX)
    return corrupted("no valid version");
  if (Found > Version)
    return llvm::createStringError(
        "the " + Name + " has format version " + Twine(Found) +
        ", from a newer gbt; this one reads version " + Twine(Version));
  return Error::success();
}

Error Format::truncated() const {
  return llvm::createStringError("the " + Name + " is truncated");
}

Error Format::corrupted(const Twine &Detail) const {
  return llvm::createStringError("the " + Name + " is corrupted: " + Detail);
}

std::string seal(const Format &F, StringRef Payload) {
  SmallVector<uint8_t, 0> Compressed;
  zstd::compress(llvm::arrayRefFromStringRef(Payload), Compressed);
  ByteWriter Out;
  F.writeHeader(Out);
  Out.word(llvm::xxh3_64bits(Payload));
  Out.number(Payload.size());
  Out.string(llvm::toStringRef(Compressed));
  return Out.take();
}

namespace {
struct OpenedEnvelope {
  uint64_t Checksum;
  uint64_t PayloadSize;
  StringRef Compressed;
};
} // namespace

static Expected<OpenedEnvelope> readEnvelope(const Format &F, ByteReader &In) {
  if (Error E = F.readHeader(In))
    return E;
  OpenedEnvelope Envelope{In.word(), In.number(), In.string()};
  if (In.hasFailed())
    return F.truncated();
  return Envelope;
}

Expected<StringRef> takeEnvelope(const Format &F, ByteReader &In) {
  StringRef Start = In.rest();
  if (Error E = readEnvelope(F, In).takeError())
    return E;
  return Start.drop_back(In.rest().size());
}

Expected<std::string> unseal(const Format &F, StringRef Envelope) {
  ByteReader In(Envelope);
  Expected<OpenedEnvelope> Opened = readEnvelope(F, In);
  if (!Opened)
    return Opened.takeError();
  if (!In.isDone())
    return F.corrupted("other data follows it");
  if (Opened->PayloadSize / MaxExpansion > Opened->Compressed.size() ||
      Opened->PayloadSize > UINT32_MAX)
    return F.corrupted("impossible size");

  SmallVector<uint8_t, 0> Payload;
  if (llvm::errorToBool(
          zstd::decompress(llvm::arrayRefFromStringRef(Opened->Compressed),
                           Payload, Opened->PayloadSize)) ||
      Payload.size() != Opened->PayloadSize ||
      llvm::xxh3_64bits(Payload) != Opened->Checksum)
    return F.corrupted("wrong checksum");
  return llvm::toStringRef(Payload).str();
}

uint64_t statedChecksum(StringRef Envelope) {
  return ByteReader(Envelope.substr(2 * WordSize)).word();
}

} // namespace gbt
