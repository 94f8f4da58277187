// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Host.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Support/Paths.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace gbt {

namespace fs = llvm::sys::fs;

/// Each is a list of the starts of flags.
constexpr StringRef InstrumentingFlags =
    "-fsanitize -fno-sanitize -flto -fprofile -fcs-profile -fcoverage-mapping "
    "-fcoverage-mcdc -fcondition-coverage --coverage -coverage -ftest-coverage "
    "-fplugin -fpass-plugin -finstrument-function -fxray -pg -fopenmp "
    "-fwhole-program";
constexpr StringRef CodeFlags =
    "-O -g -fdebug- -ffast-math -ffinite-math -funsafe-math -fstack-protector "
    "-fsplit-stack -ftrapv -ftrivial-auto-var-init";
constexpr StringRef TargetFlags =
    "-m --target -target --sysroot -isysroot -specs --specs -nostdinc "
    "-nostdlib -nostartfiles --gcc-toolchain -T -Wl, -l -L";
constexpr StringRef ForeignFlags =
    "-m32 -m16 -mx32 -mthumb -marm -mmcu= -mfpu= -mfloat-abi= -march=rv "
    "-march=armv7 -march=armv6 -mcpu=cortex-m -mcpu=cortex-r --specs -specs";

static bool isAmong(const Argument &A, StringRef Starts) {
  return llvm::any_of(llvm::split(Starts, ' '), [&](StringRef Start) {
    return A.name().starts_with(Start);
  });
}

static llvm::Triple hostTriple() {
  return llvm::Triple(llvm::sys::getProcessTriple());
}

static bool isHost(StringRef Target) {
  const llvm::Triple Other(llvm::Triple::normalize(Target));
  return Other.getArch() == hostTriple().getArch() &&
         Other.getOS() == hostTriple().getOS();
}

static bool namesForeignTarget(const Argument &A) {
  if (A.name() == "-target")
    return !isHost(A.Value);
  StringRef Name = A.name();
  return Name.consume_front("--target=") ? !isHost(Name)
                                         : isAmong(A, ForeignFlags);
}

/// Asks the command's compiler, and gives up on it if it is for another target.
static void chooseCompiler(HostCommand &Host, WarningHandler Warn) {
  CompileCommand &Compile = Host.Compile;
  std::string Why;
  bool HasUnsignedChar = false;
  if (!Compile.Compiler.empty()) {
    if (Error E = describeCompiler(Compile).moveInto(Host.Real))
      Why = toString(std::move(E));
    else if (!isHost(Host.Real->Target))
      Why = "it is built for " + Host.Real->Target;
    HasUnsignedChar = Host.Real && Host.Real->Macros.count("__CHAR_UNSIGNED__");
  }
  if (auto Flag = llvm::find_if(Compile.Arguments, namesForeignTarget);
      Why.empty() && Flag != Compile.Arguments.end())
    Why = "'" + llvm::join(Flag->Words, " ") + "' is for another target";
  if (Why.empty())
    return;

  Warn("'" + Compile.File + "' is compiled by Clang for this machine, where " +
       "types may have other sizes: " + Why);
  Host.Unfaithful = "nothing is proved, since " + Why;
  Host.IsForeign = true;
  Host.Real.reset();
  Compile.Compiler.clear();
  llvm::erase_if(Compile.Arguments,
                 [](const Argument &A) { return isAmong(A, TargetFlags); });
  if (HasUnsignedChar)
    Compile.Arguments.push_back({Argument::Kind::Other, {"-funsigned-char"}});
}

/// gbt's own level of optimisation must not show in macros.
static std::vector<std::string> optimisationMacros(ArrayRef<Argument> Given) {
  StringRef Level = "-O0";
  for (const Argument &A : Given)
    if (A.name().starts_with("-O"))
      Level = A.name();
  if (Level == "-O0")
    return {"-U__OPTIMIZE__", "-D__NO_INLINE__=1"};
  if (Level == "-Os" || Level == "-Oz")
    return {"-D__OPTIMIZE_SIZE__=1"};
  return {};
}

Expected<HostCommand> commandForHost(CompileCommand Compile,
                                     WarningHandler Warn) {
  SmallVector<char, 128> Path;
  if (std::error_code Code =
          fs::real_path(inFolder(Compile.Directory, Compile.File), Path))
    return llvm::createStringError("cannot read '" + Compile.File +
                                   "': " + Code.message());
  HostCommand Host{std::move(Compile), {Path.begin(), Path.end()}};
  if (Host.Path.find_first_of("\"\r\n") != std::string::npos)
    return llvm::createStringError("a test cannot include '" + Host.Path +
                                   "'; rename it without quotes or newlines");
  std::string &Language = Host.Compile.Language;
  Language = Language.starts_with("c++") ? "c++" : "c";
  llvm::erase_if(Host.Compile.Arguments, [&](const Argument &A) {
    if (isAmong(A, "-fopenmp"))
      Host.Unfaithful = "nothing is proved of code that is built with OpenMP";
    return isAmong(A, InstrumentingFlags);
  });
  for (const std::string &Flag : findIgnoredFlags(Host.Compile))
    Host.Unfaithful = "nothing is proved, since Clang cannot follow " + Flag;
  chooseCompiler(Host, Warn);

  for (Argument A : Host.Compile.Arguments) {
    // The model's paths are mapped as in any build, and those of the code not.
    if (StringRef Map = A.name(); Map.consume_front("-ffile-prefix-map="))
      A.Words = {("-fcoverage-prefix-map=" + Map).str()};
    if (!isAmong(A, CodeFlags))
      Host.Arguments.push_back(std::move(A));
  }
  Host.Flags = optimisationMacros(Host.Compile.Arguments);
  llvm::append_range(Host.Flags, clangFlags());
  return Host;
}

void addSearchPaths(HostCommand &Command, const HostCommand &Other) {
  auto Folder = [](const HostCommand &Of, const Argument &A) {
    return isAmong(A, "-I -iquote") ? inFolder(Of.Compile.Directory, A.Value)
                                    : "";
  };
  for (const Argument &A : Other.Arguments) {
    const std::string New = Folder(Other, A);
    if (New.empty() || llvm::any_of(Command.Arguments, [&](const Argument &B) {
          return Folder(Command, B) == New;
        }))
      continue;
    const Argument Flag{Argument::Kind::Preprocessor, {"-I" + New}, New};
    Command.Arguments.push_back(Flag);
    Command.Compile.Arguments.push_back(Flag);
  }
}

static Error addSymbols(const llvm::object::Binary &File,
                        LinkedLibraries &Found) {
  using namespace llvm::object;
  if (const auto *Members = llvm::dyn_cast<Archive>(&File)) {
    for (const Archive::Symbol &Symbol : Members->symbols())
      Found.Symbols.insert(Symbol.getName());
    return Error::success();
  }
  const auto *Object = llvm::dyn_cast<ELFObjectFileBase>(&File);
  if (!Object)
    return llvm::createStringError("it is no ELF file or archive");
  for (const ELFSymbolRef &Symbol : Object->isRelocatableObject()
                                        ? Object->symbols()
                                        : Object->getDynamicSymbolIterators()) {
    uint32_t Flags = 0;
    StringRef Name;
    if (Error E = Symbol.getFlags().moveInto(Flags))
      return E;
    if (Error E = Symbol.getName().moveInto(Name))
      return E;
    if (!(Flags & SymbolRef::SF_Global) || (Flags & SymbolRef::SF_Undefined))
      continue;
    Found.Symbols.insert(Name);
    if (Object->isRelocatableObject() &&
        !(Flags & (SymbolRef::SF_Weak | SymbolRef::SF_Common)))
      Found.Objects[Name] = File.getFileName();
  }
  return Error::success();
}

static Error addLibrary(const std::string &Path, LinkedLibraries &Found) {
  llvm::SmallString<128> Absolute(Path);
  fs::make_absolute(Absolute);
  auto File = llvm::object::createBinary(Absolute);
  if (!File)
    return File.takeError();
  if (Error E = addSymbols(*File->getBinary(), Found))
    return E;
  Found.Paths.emplace_back(Absolute.begin(), Absolute.end());
  return Error::success();
}

static Error searchLibrary(StringRef Name, ArrayRef<std::string> Folders,
                           LinkedLibraries &Found) {
  const std::vector<std::string> Files =
      Name.starts_with(":") ? std::vector{Name.drop_front().str()}
                            : std::vector{("lib" + Name + ".so").str(),
                                          ("lib" + Name + ".a").str()};
  for (const std::string &Folder : Folders)
    for (const std::string &File : Files)
      if (!errorToBool(addLibrary(inFolder(Folder, File), Found)))
        return Error::success();
  return llvm::createStringError("there is no such library; give its folder "
                                 "with -L");
}

LinkedLibraries findLibraries(const CompileCommand &Compile,
                              WarningHandler Warn) {
  static constexpr StringRef Standard[] = {"c",  "m",      "pthread", "dl",
                                           "rt", "stdc++", "util",    "gcc"};
  std::vector<std::string> Folders;
  for (const Argument &A : Compile.Arguments)
    if (A.Is == Argument::Kind::Linker && A.name().starts_with("-L"))
      Folders.push_back(inFolder(Compile.Directory, A.Value));
  const std::string Multiarch =
      ("/usr/lib/" + hostTriple().getArchName() + "-linux-gnu").str();
  Folders.insert(Folders.end(),
                 {"/usr/local/lib", Multiarch, "/usr/lib64", "/usr/lib"});

  LinkedLibraries Found;
  for (const Argument &A : Compile.Arguments) {
    const StringRef Name = A.name();
    const bool IsSearched = A.Is == Argument::Kind::Linker &&
                            Name.starts_with("-l") &&
                            !llvm::is_contained(Standard, A.Value);
    const bool IsFile = A.Is == Argument::Kind::Input &&
                        (Name.ends_with(".o") || Name.ends_with(".a") ||
                         Name.ends_with(".so") || Name.contains(".so."));
    if (!IsSearched && !IsFile)
      continue;
    if (Error E = IsFile ? addLibrary(inFolder(Compile.Directory, Name), Found)
                         : searchLibrary(A.Value, Folders, Found))
      Warn("the functions of '" + llvm::join(A.Words, " ") +
           "' are stubbed: " + toString(std::move(E)));
  }
  return Found;
}

} // namespace gbt
