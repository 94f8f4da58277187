// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a probe is while the optimiser works: a *mark*, a call that has an
// effect, but on no memory that the program can reach. The optimiser may copy
// it, and must keep each execution of it. To the inliner it is one
// instruction, so the program is inlined much as it is without gbt.

#ifndef GBT_LIB_INSTRUMENT_PATHS_MARKS_H
#define GBT_LIB_INSTRUMENT_PATHS_MARKS_H

#include "gbt/Model/Unit.h"
#include <optional>

namespace llvm {
class CallInst;
class Function;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace gbt {

/// It adds Amount to one of the NumChoices probes from First on.
struct Mark {
  llvm::CallInst *Call = nullptr;
  ProbeIndex First = 0;
  uint32_t NumChoices = 1;
  /// Null if there is just one.
  llvm::Value *Choice = nullptr;
  /// Null for 1, and so always with mode=hit.
  llvm::Value *Amount = nullptr;
};

/// Turns the probes of the draft with the hash \p DraftHash into marks.
void placeMarks(llvm::Module &M, uint64_t DraftHash, CountMode Mode);

/// Reads the marks of an optimised module.
class Marks {
public:
  Marks(llvm::Module &M, const Unit &Model);

  std::optional<Mark> at(llvm::Instruction &I) const;
  /// Erases the marks, and all that serves them alone.
  void eraseAll();

private:
  llvm::Function *Hit, *Add, *Among;
  const Unit &Model;
};

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_PATHS_MARKS_H
