// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ForeignAsm.h"
#include "Combine.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace gbt {

/// Without parentheses, each remains the keyword.
constexpr StringRef Macros[] = {"volatile(...)", "__volatile__(...)"};
/// It is not empty, as a mere barrier for the compiler is.
constexpr StringRef Replacement = "(\" \")";

bool hasForeignAsm(const HostCommand &Command) {
  if (!Command.IsForeign)
    return false;
  bool Found = false;
  auto Search = [&](Parse &Parsed) {
    for (ArrayRef<ExpandedToken> Rest = Parsed.Lowered.Tokens; Rest.size() > 3;
         Rest = Rest.drop_front())
      Found |= Rest[0].Kind == clang::tok::kw_asm &&
               Rest[1].Kind == clang::tok::kw_volatile && Rest[3].Length > 2;
  };
  const CompileErrors Errors =
      parseUnit(Command, {standAlone(Command).Wrapper}, false, Search);
  return Found || llvm::any_of(Errors, [](const CompileError &E) {
           return StringRef(E.Message).contains("asm");
         });
}

void hideAsm(HostCommand &Command) {
  Command.HidesAsm = true;
  for (StringRef Macro : Macros)
    Command.Flags.push_back(("-D" + Macro + "=" + Replacement).str());
}

void hideAsm(IncludedSource &Source) {
  for (StringRef Macro : Macros)
    Source.Renames.emplace_back(Macro, Replacement);
}

void forbidAsm(GeneratedCode &Code) {
  llvm::Module &M = *Code.Module;
  M.setModuleInlineAsm("");
  SmallVector<llvm::CallInst *> Calls;
  for (llvm::Function &F : M)
    for (llvm::Instruction &I : llvm::instructions(F))
      if (auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
          Call && Call->isInlineAsm() &&
          !Code.SystemFunctions.contains(F.getName()) &&
          !llvm::cast<llvm::InlineAsm>(Call->getCalledOperand())
               ->getAsmString()
               .empty())
        Calls.push_back(Call);
  for (llvm::CallInst *Call : Calls) {
    llvm::IRBuilder<> Builder(Call);
    Builder.CreateCall(M.getOrInsertFunction("assembly for another target",
                                             Builder.getVoidTy()));
    if (!Call->use_empty())
      Call->replaceAllUsesWith(llvm::Constant::getNullValue(Call->getType()));
    Call->eraseFromParent();
  }
}

} // namespace gbt
