// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewrites a subject's code to live in an arena, and to report to a monitor.

#ifndef GBT_LIB_GENERATE_NATIVE_CHECKS_H
#define GBT_LIB_GENERATE_NATIVE_CHECKS_H

#include "../CodeMap.h"
#include "Monitor.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace gbt {

struct FaultSite {
  CodePlace At;
  /// The symbol of the function around it.
  std::string Function;
};

/// What the rewritten code relies on, and what its numbers mean.
struct CheckedCode {
  std::vector<FaultSite> Sites = {{}};
  /// By symbol, where each of the user's functions starts.
  llvm::StringMap<SiteIndex> Starts;
  /// For each comparison, the function of the model that makes it, or NoIndex.
  std::vector<uint32_t> Comparisons;
  /// For each, its instruction in the subject's own code.
  std::vector<const llvm::Instruction *> Comparers;
  std::deque<std::vector<uint64_t>> SwitchCases;

  struct Variable {
    uintptr_t Address = 0;
    uint64_t Size = 0;
    bool IsConstant = false;
    /// The place of its initial bytes in the table of exports; NoIndex if they
    /// are zero.
    uint32_t Image = NoIndex;
  };
  /// By symbol.
  llvm::StringMap<Variable> Variables;

  /// Functions that nothing loaded defines. The code calls them through these
  /// slots, which a worker fills from the user's shared libraries.
  std::deque<std::pair<std::string, void *>> Slots;

  /// Places in the table of exports.
  std::vector<uint32_t> Constructors;
  /// By CallableIndex; NoIndex if it has no address.
  std::vector<uint32_t> Functions;
  /// By ThunkIndex.
  std::vector<uint32_t> Thunks;
  /// By GlobalIndex, for the variables that the library defines.
  std::map<GlobalIndex, uint32_t> Foreign;
};

/// The symbol of an array of pointers in the rewritten code.
inline constexpr llvm::StringLiteral ExportTable = "__gbt_exports";

/// \p Code is a copy of the code of \p S. \p IsDefined tells whether a symbol
/// will be found outside it.
Expected<CheckedCode> addChecks(llvm::Module &Code, const Subject &S,
                                const CodeMap &Map, Monitor &Watcher,
                                llvm::function_ref<bool(StringRef)> IsDefined);

/// The first part of addChecks: moves variables and settles what symbols mean.
Error relocate(llvm::Module &Code, const Subject &S, Arena &Memory,
               llvm::function_ref<bool(StringRef)> IsDefined,
               CheckedCode &Result);

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_CHECKS_H
