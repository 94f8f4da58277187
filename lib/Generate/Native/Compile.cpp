// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/TargetSelect.h"

namespace gbt {

namespace orc = llvm::orc;

Machine::Machine(const Subject &S, std::unique_ptr<Arena> Memory)
    : S(S), Memory(std::move(Memory)), Watcher(*this->Memory) {}

Machine::~Machine() = default;

static llvm::file_magic kindOf(StringRef Library) {
  llvm::file_magic Kind;
  return llvm::identify_magic(Library, Kind) ? llvm::file_magic() : Kind;
}

static Error addLibrary(orc::LLJIT &Jit, const std::string &Path) {
  if (kindOf(Path) == llvm::file_magic::archive)
    return Jit.linkStaticLibraryInto(Jit.getMainJITDylib(), Path.c_str());
  if (kindOf(Path) != llvm::file_magic::elf_relocatable)
    return Error::success();
  auto Object = llvm::MemoryBuffer::getFile(Path);
  if (!Object)
    return llvm::createFileError(Path, Object.getError());
  return Jit.addObjectFile(std::move(*Object));
}

Error Machine::compile(const CodeMap &Map) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  Expected<orc::JITTargetMachineBuilder> Host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!Host)
    return Host.takeError();
  Host->setCodeGenOptLevel(llvm::CodeGenOptLevel::None)
      .setRelocationModel(llvm::Reloc::PIC_)
      .setCodeModel(llvm::CodeModel::Small);
  std::unique_ptr<llvm::TargetMachine> Target;
  if (Error E = Host->createTargetMachine().moveInto(Target))
    return E;
  if (Error E = orc::LLJITBuilder()
                    .setPlatformSetUp(orc::setUpInactivePlatform)
                    .create()
                    .moveInto(Jit))
    return E;
  if (orc::JITDylibSP Process = Jit->getProcessSymbolsJITDylib())
    Jit->getMainJITDylib().addToLinkOrder(*Process);
  for (const std::string &Library : S.Libraries)
    if (Error E = addLibrary(*Jit, Library))
      return E;

  // CloneModule leaves a table of labels pointing into the original.
  llvm::SmallString<0> Bitcode;
  llvm::raw_svector_ostream Out(Bitcode);
  llvm::WriteBitcodeToFile(*S.Code, Out, /*ShouldPreserveUseListOrder=*/true);
  std::unique_ptr<llvm::Module> Copy;
  if (Error E =
          llvm::parseBitcodeFile({Bitcode, ""}, *S.Context).moveInto(Copy))
    return E;
  auto IsDefined = [&](StringRef Symbol) {
    return !llvm::errorToBool(Jit->lookup(Symbol).takeError()) ||
           !llvm::errorToBool(
               Jit->lookup(*Jit->getProcessSymbolsJITDylib(), Symbol)
                   .takeError());
  };
  if (Error E = addChecks(*Copy, S, Map, Watcher, IsDefined).moveInto(Code))
    return E;
  std::unique_ptr<llvm::MemoryBuffer> Object;
  if (Error E = orc::SimpleCompiler(*Target)(*Copy).moveInto(Object))
    return E;
  if (Error E = Jit->addObjectFile(std::move(Object)))
    return E;
  Expected<orc::ExecutorAddr> Table = Jit->lookup(ExportTable);
  if (!Table)
    return Table.takeError();
  Exports = Table->toPtr<void *const *>();
  return Error::success();
}

Expected<std::unique_ptr<Machine>>
Machine::create(const Subject &S, const CodeMap &Map, bool OnlyEntries) {
  Expected<std::unique_ptr<Arena>> Memory = Arena::create();
  if (!Memory)
    return Memory.takeError();
  std::unique_ptr<Machine> M(new Machine(S, std::move(*Memory)));
  M->OnlyEntries = OnlyEntries || S.Sequences;
  if (Error E = M->compile(Map))
    M->Failure = toString(std::move(E));
  return M;
}

Error Machine::load() {
  using llvm::sys::DynamicLibrary;
  if (!Failure.empty())
    return llvm::createStringError(Failure);
  for (const std::string &Library : S.Libraries)
    if (std::string Cause;
        kindOf(Library) == llvm::file_magic::elf_shared_object &&
        DynamicLibrary::LoadLibraryPermanently(Library.c_str(), &Cause))
      return llvm::createStringError("cannot load '" + Library + "': " + Cause);
  for (auto &[Symbol, Slot] : Code.Slots)
    if (void *Found = DynamicLibrary::SearchForAddressOfSymbol(Symbol))
      Slot = Found;
  return Error::success();
}

} // namespace gbt
