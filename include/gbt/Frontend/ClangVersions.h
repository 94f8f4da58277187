// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that differs between Clang 19 and Clang 22, as far as gbt is concerned.

#ifndef GBT_FRONTEND_CLANGVERSIONS_H
#define GBT_FRONTEND_CLANGVERSIONS_H

#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/VirtualFileSystem.h"

// For clang::createInvocation.
#if LLVM_VERSION_MAJOR >= 22
#include "clang/Driver/CreateInvocationFromArgs.h"
#else
#include "clang/Frontend/Utils.h"
#endif

namespace gbt {

/// Returns a compiler that reads \p Files and reports to \p Client alone.
inline std::unique_ptr<clang::CompilerInstance>
makeCompilerInstance(std::shared_ptr<clang::CompilerInvocation> Invocation,
                     clang::DiagnosticConsumer &Client,
                     llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
                         llvm::vfs::getRealFileSystem()) {
#if LLVM_VERSION_MAJOR >= 22
  auto CI = std::make_unique<clang::CompilerInstance>(std::move(Invocation));
  CI->createVirtualFileSystem(std::move(Files), &Client);
  CI->createDiagnostics(&Client, /*ShouldOwnClient=*/false);
  CI->createFileManager();
#else
  auto CI = std::make_unique<clang::CompilerInstance>();
  CI->setInvocation(std::move(Invocation));
  CI->createDiagnostics(&Client, /*ShouldOwnClient=*/false);
  CI->createFileManager(clang::createVFSFromCompilerInvocation(
      CI->getInvocation(), CI->getDiagnostics(), std::move(Files)));
#endif
  CI->setVerboseOutputStream(llvm::nulls());
  return CI;
}

/// \p Options, as TextDiagnosticPrinter takes them.
inline decltype(auto) forPrinter(clang::DiagnosticOptions &Options) {
#if LLVM_VERSION_MAJOR >= 22
  return Options;
#else
  return &Options;
#endif
}

} // namespace gbt

#endif // GBT_FRONTEND_CLANGVERSIONS_H
