// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What gbt's stored formats are made of: numbers and strings in a stream of
// bytes, and an envelope that gives such a stream a version, a checksum and
// compression. docs/formats.md has the layouts.

#ifndef GBT_SUPPORT_BYTES_H
#define GBT_SUPPORT_BYTES_H

#include "gbt/Support/LLVM.h"
#include <cstdint>
#include <string>

namespace gbt {

class ByteWriter {
public:
  /// As few bytes as the value needs.
  void number(uint64_t Value);
  /// Eight bytes, little-endian.
  void word(uint64_t Value);
  void string(StringRef Text);
  void bytes(StringRef Text) { Bytes += Text; }

  std::string take() { return std::move(Bytes); }

private:
  std::string Bytes;
};

/// After the first fault every read gives zero or nothing, so a caller may read
/// on, and ask once at the end.
class ByteReader {
public:
  explicit ByteReader(StringRef Bytes) : Rest(Bytes) {}

  uint64_t number(uint64_t Max = UINT64_MAX);
  /// The length of a list whose elements take at least \p ElementSize bytes.
  /// So it is safe to allocate that many.
  size_t count(size_t ElementSize = 1);
  uint64_t word();
  StringRef string() { return bytes(count()); }
  StringRef bytes(uint64_t Size);

  template <typename Enum> Enum enumerator(Enum Last) {
    return Enum(number(uint64_t(Last)));
  }

  void fail();
  bool hasFailed() const { return HasFailed; }
  /// Whether everything was read, without a fault.
  bool isDone() const { return !HasFailed && Rest.empty(); }
  StringRef rest() const { return Rest; }

private:
  StringRef Rest;
  bool HasFailed = false;
};

/// Every stored format starts with its magic, and then its version as a word.
struct Format {
  /// Eight bytes.
  llvm::StringLiteral Magic;
  uint64_t Version;
  /// What messages call it.
  llvm::StringLiteral Name;

  void writeHeader(ByteWriter &Out) const;
  Error readHeader(ByteReader &In) const;

  Error truncated() const;
  Error corrupted(const Twine &Detail) const;
};

std::string seal(const Format &F, StringRef Payload);

/// Removes one envelope from the front of \p In, without opening it.
Expected<StringRef> takeEnvelope(const Format &F, ByteReader &In);

/// Returns the payload of \p Envelope, if that is intact.
Expected<std::string> unseal(const Format &F, StringRef Envelope);

/// The hash of its payload that \p Envelope states.
uint64_t statedChecksum(StringRef Envelope);

} // namespace gbt

#endif // GBT_SUPPORT_BYTES_H
