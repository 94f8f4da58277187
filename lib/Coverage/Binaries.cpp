// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Binaries.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

namespace gbt {

namespace object = llvm::object;
using llvm::expectedToOptional;
using llvm::MemoryBufferRef;

constexpr StringRef ModelsSection = "gbt_models";

static bool isElf(StringRef Bytes) {
  return Bytes.starts_with(llvm::ELF::ElfMagic);
}

static bool isArchive(StringRef Bytes) {
  return Bytes.starts_with(object::ArchiveMagic) ||
         Bytes.starts_with(object::ThinArchiveMagic);
}

bool isBinary(StringRef Bytes) { return isElf(Bytes) || isArchive(Bytes); }

static Error readElf(Session &S, StringRef Bytes) {
  auto File = expectedToOptional(
      object::ObjectFile::createELFObjectFile(MemoryBufferRef(Bytes, "")));
  if (!File)
    return Error::success();
  for (const object::SectionRef &Section : (*File)->sections()) {
    // A file of separate debug information keeps the section, but not its
    // bytes.
    if (expectedToOptional(Section.getName()) != ModelsSection ||
        Section.isVirtual())
      continue;
    Expected<StringRef> Contents = Section.getContents();
    if (!Contents)
      return Contents.takeError();
    if (Error E = addUnits(S, *Contents))
      return E;
  }
  return Error::success();
}

static Error readArchive(Session &S, MemoryBufferRef Buffer) {
  auto Archive = expectedToOptional(object::Archive::create(Buffer));
  if (!Archive)
    return Error::success();
  std::optional<std::string> Damage;
  Error Unparsed = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Unparsed)) {
    auto Bytes = expectedToOptional(Member.getBuffer());
    // LLVM trusts the size that a member states, even if the file was cut
    // short.
    if (Bytes && !(*Archive)->isThin())
      Bytes = Buffer.getBuffer().substr(Member.getDataOffset(), Bytes->size());
    if (!Bytes || !isElf(*Bytes))
      continue;
    if (Error E = readElf(S, *Bytes))
      Damage = llvm::toString(std::move(E));
  }
  llvm::consumeError(std::move(Unparsed));
  return Damage ? llvm::createStringError(*Damage) : Error::success();
}

Error readBinary(Session &S, StringRef Bytes, StringRef Path) {
  if (isArchive(Bytes))
    return readArchive(S, MemoryBufferRef(Bytes, Path));
  return isElf(Bytes) ? readElf(S, Bytes) : Error::success();
}

} // namespace gbt
