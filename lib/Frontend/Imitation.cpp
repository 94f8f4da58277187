// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Imitation.h"
#include "llvm/Support/Regex.h"

using namespace gbt;

/// Whether \p Folder holds the headers that come with a compiler.
static bool isCompilerFolder(StringRef Folder) {
  static const llvm::Regex Pattern(
      "/(gcc[^/]*/[^/]+|clang)/[0-9][^/]*/include(-fixed)?/?$");
  return Pattern.match(Folder);
}

static std::string standardFlag(const MacroTable &Macros) {
  // A draft's version number lies between those of two standards.
  using Standard = std::pair<unsigned, StringRef>;
  static constexpr Standard C[] = {
      {0, "89"},      {199409, "89"}, {199901, "99"}, {201112, "11"},
      {201710, "17"}, {202311, "23"}, {~0U, "2y"}};
  static constexpr Standard CXX[] = {
      {199711, "++98"}, {201103, "++11"}, {201402, "++14"}, {201703, "++17"},
      {202002, "++20"}, {202302, "++23"}, {~0U, "++26"}};

  bool IsCXX = Macros.contains("__cplusplus");
  unsigned Version = 0;
  if (auto It = Macros.find(IsCXX ? "__cplusplus" : "__STDC_VERSION__");
      It != Macros.end())
    StringRef(It->second).trim().consumeInteger(10, Version);
  const Standard *Found =
      llvm::find_if(IsCXX ? ArrayRef(CXX) : ArrayRef(C),
                    [&](const Standard &S) { return Version <= S.first; });
  StringRef Flag = Macros.contains("__STRICT_ANSI__") ? "-std=c" : "-std=gnu";
  return (Flag + Found->second).str();
}

std::vector<std::string> gbt::imitationFlags(const RealCompiler &Real,
                                             StringRef OwnHeaders) {
  std::vector<std::string> Flags = {
      "--target=" + Real.Target, standardFlag(Real.Macros),
      Real.Macros.contains("__CHAR_UNSIGNED__") ? "-funsigned-char"
                                                : "-fsigned-char",
      "-nostdinc"};
  if (auto It = Real.Macros.find("__ARM_SIZEOF_MINIMAL_ENUM");
      It != Real.Macros.end() && It->second == " 1")
    Flags.emplace_back("-fshort-enums");
  // gcc means C++20 modules by this flag, and Clang its own kind.
  if (!Real.isClang())
    Flags.emplace_back("-fno-modules");

  auto Own = llvm::find_if(Real.SearchPath, isCompilerFolder);
  for (auto It = Real.SearchPath.begin(); It != Real.SearchPath.end(); ++It) {
    if (It == Own)
      Flags.insert(Flags.end(), {"-isystem", OwnHeaders.str()});
    Flags.insert(Flags.end(), {"-isystem", *It});
  }
  return Flags;
}

/// Whether Clang can read the real compiler's own header \p Name.
bool HeaderChooser::isPortable(StringRef Name) const {
  static constexpr llvm::StringLiteral Names[] = {
      "/float.h",   "/iso646.h", "/limits.h", "/stdalign.h",
      "/stdbool.h", "/stddef.h", "/stdint.h", "/stdnoreturn.h"};
  return !Real.isClang() && llvm::is_contained(Names, Name);
}

bool HeaderChooser::isHidden(StringRef Path) {
  FileSystem &Disk = getUnderlyingFS();
  if (StringRef Name = Path;
      Name.consume_front(OwnHeaders) && Name.ends_with(".h")) {
    bool RealHasIt = llvm::any_of(Real.SearchPath, [&](StringRef Folder) {
      return Disk.exists(Folder + Name);
    });
    return RealHasIt ? isPortable(Name) : IsInUserFile;
  }
  return llvm::any_of(Real.SearchPath, [&](StringRef Folder) {
    StringRef Name = Path;
    return Name.consume_front(Folder) && Name.ends_with(".h") &&
           isCompilerFolder(Folder) && !isPortable(Name) &&
           Disk.exists(OwnHeaders + Name);
  });
}

llvm::ErrorOr<llvm::vfs::Status> HeaderChooser::status(const Twine &Path) {
  if (isHidden(Path.str()))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return ProxyFileSystem::status(Path);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
HeaderChooser::openFileForRead(const Twine &Path) {
  if (isHidden(Path.str()))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return ProxyFileSystem::openFileForRead(Path);
}
