// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The form of LLVM IR that gbt executes, symbolically or natively.
//
// It starts as Clang's unoptimised code, with line tables and the checks of
// clangFlags(). Preparing it keeps every behaviour, undefined ones too: locals
// move to registers, and whatever is a fault in the source becomes a call.
//
//   void __gbt_mark(i32 N)       control has passed the marker N
//   void __gbt_fault(i32 Kind)   the run has a fault here; what follows
//                                does what the machine would
//   void __gbt_assume(i32 Holds) the run does not count unless Holds
//   void __gbt_compared(ptr A, ptr B, i64 Most)
//                                a hint that two strings are being compared
//   iN __gbt_undefined.*()       the value of a local that was never set
//   i32 __gbt_switch(i32 N)      a number in which the products of a family
//                                differ, and which no run changes
//
// Faults of memory are left to whoever executes it: accesses outside a live
// object or off their alignment, arithmetic on a null pointer, null for a
// `nonnull` parameter, and a load that isSourceRead() of bytes never written.

#ifndef GBT_SYMBOLIC_PREPARE_H
#define GBT_SYMBOLIC_PREPARE_H

#include "gbt/Support/LLVM.h"
#include <string>

namespace llvm {
class Function;
class Instruction;
class LoadInst;
class Module;
} // namespace llvm

namespace gbt {

inline constexpr llvm::StringLiteral MarkHook = "__gbt_mark",
                                     FaultHook = "__gbt_fault",
                                     AssumeHook = "__gbt_assume",
                                     ComparedHook = "__gbt_compared",
                                     SwitchHook = "__gbt_switch",
                                     UndefinedHook = "__gbt_undefined.";

enum class FaultKind : uint8_t {
  Assertion,
  /// abort, std::terminate, or a trap.
  Abort,
  OutOfBounds,
  NullAccess,
  UseAfterFree,
  /// Twice, of what was not allocated, or by the wrong function.
  BadFree,
  DivisionByZero,
  SignedOverflow,
  BadShift,
  UninitializedRead,
  /// Any other undefined behaviour.
  Undefined,
  /// A sequence breaks an invariant of the user's.
  Invariant,
  /// A function and its reference version disagree.
  Difference,
};

/// As in suite.json, and as in a sentence.
StringRef name(FaultKind K);
StringRef describe(FaultKind K);

/// The flags for Clang's driver, after the user's own, that give the code which
/// prepareModule takes.
ArrayRef<const char *> clangFlags();

/// C that defines the common string and memory functions in terms of plain
/// loads and stores. Compile it with clangFlags() and -ffreestanding, and give
/// it to linkModels.
StringRef libraryModels();

/// C that defines more of the C library and of the C++ runtime, for the engine
/// alone. Compile it like libraryModels() but with -fexceptions, prepare it,
/// and keep it apart.
StringRef runtimeModels();

/// Gives \p M those functions of \p Models that it calls and does not define.
Error linkModels(llvm::Module &M, std::unique_ptr<llvm::Module> Models);

/// Afterwards each loop is in simplified and closed SSA form, and functions
/// whose names contain `__gbt_` and that are always_inline are gone. A call of
/// a function whose name matches `__gbt_*_mark` is one of MarkHook.
void prepareModule(llvm::Module &M);

/// Whether the source reads a scalar here, and not a bit-field, padding or a
/// whole struct, which may well be indeterminate.
bool isSourceRead(const llvm::LoadInst &Load);

/// Whether \p F came from linkModels.
bool isModel(const llvm::Function &F);

struct CodePlace {
  /// Absolute; empty if the place is not known.
  std::string File;
  uint32_t Line = 0, Column = 0;
};

CodePlace placeOf(const llvm::Instruction &I);

} // namespace gbt

#endif // GBT_SYMBOLIC_PREPARE_H
