// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes Clang's module to the form that Subject::Code has.

#ifndef GBT_LIB_GENERATE_SUBJECT_CODE_H
#define GBT_LIB_GENERATE_SUBJECT_CODE_H

#include "Passes.h"

namespace gbt {

/// What is done to the module that text cannot do.
struct ModuleEdits {
  /// From a symbol to the one that the user's code is to use instead.
  std::vector<std::pair<std::string, std::string>> Redirects;
  struct Variable {
    std::string Symbol;
    uint64_t Size = 0, Alignment = 1;
  };
  std::vector<Variable> Undefined;
  /// The symbol of each variable that is a feature, and its switch.
  std::vector<std::pair<std::string, uint32_t>> Switches;
};

/// The start of the names of functions that only make Clang emit what they
/// name.
inline constexpr StringRef KeeperPrefix = "__gbt_keeper_";

void applyEdits(GeneratedCode &Code, const ModuleEdits &Edits);

/// Of the functions and variables that \p M uses and does not define.
std::vector<std::string> missingSymbols(const llvm::Module &M);

/// As in Subject::Forbidden. The bodies that headers gave them are deleted.
std::vector<std::string> forbidCalls(llvm::Module &M,
                                     ArrayRef<std::string> Allowed,
                                     const LinkedLibraries &Libraries);

/// Links the models of the library, and prepares \p M. Call it from within
/// parseUnit.
Error finishModule(llvm::Module &M);
/// Makes Subject::Runtime. Call it from within parseUnit too.
Expected<std::unique_ptr<llvm::Module>>
generateRuntime(llvm::LLVMContext &Context);

bool hasSymbol(const llvm::Module &M, StringRef Symbol);

struct FixedAccess {
  uint64_t Address = 0, Size = 0;
  bool IsFloat = false;

  auto operator<=>(const FixedAccess &) const = default;
};

/// The loads and stores of the finished \p M at constant addresses, in order.
std::vector<FixedAccess> findFixedAccesses(const llvm::Module &M);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_CODE_H
