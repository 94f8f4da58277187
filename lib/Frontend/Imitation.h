// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes gbt's Clang pass for the real compiler.
//
// It can do so only in the user's files. System headers that took Clang for gcc
// would use extensions that it lacks, so they see Clang for what it is.

#ifndef GBT_LIB_FRONTEND_IMITATION_H
#define GBT_LIB_FRONTEND_IMITATION_H

#include "gbt/Frontend/RealCompiler.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gbt {

/// The flags that give Clang the target, standard, ABI and search path of
/// \p Real. \p OwnHeaders is the folder of the headers that come with Clang.
std::vector<std::string> imitationFlags(const RealCompiler &Real,
                                        StringRef OwnHeaders);

/// Both compilers bring headers of their own, such as <stddef.h>. This file
/// system shows one of each: the real compiler's where Clang can read it.
class HeaderChooser : public llvm::vfs::ProxyFileSystem {
public:
  HeaderChooser(llvm::IntrusiveRefCntPtr<FileSystem> Base,
                const RealCompiler &Real, StringRef OwnHeaders)
      : ProxyFileSystem(std::move(Base)), Real(Real), OwnHeaders(OwnHeaders) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override;

  /// The user's files cannot find a header that only Clang has.
  void setInUserFile(bool Value) { IsInUserFile = Value; }

private:
  bool isHidden(StringRef Path);
  bool isPortable(StringRef Name) const;

  const RealCompiler &Real;
  std::string OwnHeaders;
  bool IsInUserFile = false;
};

/// Has \p PP use the macros and feature tests of \p Real in the user's files.
/// Call it before \p PP reads anything.
void imitateMacros(clang::Preprocessor &PP, const CompileCommand &Compile,
                   const RealCompiler &Real, HeaderChooser &Headers);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_IMITATION_H
