// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ModelSource.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Frontend/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt {

Expected<ModelListing> readModel(const ModelSource &From) {
  Expected<CompileCommand> Compile =
      From.Build.empty() ? makeCompileCommand(From.File, From.Flags)
                         : findCompileCommand(From.File, From.Build);
  if (!Compile)
    return Compile.takeError();
  auto IsListed = [&](StringRef Path) {
    return From.WithHeaders || llvm::sys::fs::equivalent(Path, From.File);
  };
  Expected<LoweredUnit> Lowered = lowerFile(*Compile, IsListed, &llvm::errs());
  if (!Lowered)
    return Lowered.takeError();
  return listModel(std::move(Lowered->Model), lexFile);
}

} // namespace gbt
