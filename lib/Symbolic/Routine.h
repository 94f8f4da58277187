// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function decoded for execution: values are numbered registers, and blocks
// are in the order in which they run. That is topological, with each loop in
// one piece and its back edges led to a block of no code at its end.

#ifndef GBT_LIB_SYMBOLIC_ROUTINE_H
#define GBT_LIB_SYMBOLIC_ROUTINE_H

#include "Memory.h"
#include "gbt/Symbolic/Prepare.h"
#include <optional>

namespace llvm {
class Loop;
} // namespace llvm

namespace gbt::sym {

/// A register, or the complement of an index into Routine::Constants.
using Operand = int32_t;

struct Operation {
  /// Beyond LLVM's own opcodes.
  enum : uint16_t {
    Unsupported = 200,
    /// The flag of an intrinsic with overflow. Detail is twice the Op, plus one
    /// if it is signed.
    Overflow,
  };

  const llvm::Instruction *Source = nullptr;
  uint16_t Opcode = 0;
  Operand Result = 0;
  /// Of the result; 0 if there is none.
  uint32_t Width = 0;
  /// The constant offset of a GetElementPtr, whose indices are each followed by
  /// their stride; the lowest bit of an ExtractValue or InsertValue; the size
  /// of an Alloca's element; and of a Load whether it isSourceRead.
  uint64_t Detail = 0;
  /// A call's arguments are followed by its callee. A Switch's condition is
  /// followed by the cases, and an IndirectBr becomes one.
  SmallVector<Operand, 4> Operands;
};

struct Edge {
  uint32_t To = 0;
  /// For the phis there.
  SmallVector<Operand, 2> Values;
};

struct Block {
  static constexpr uint32_t None = ~uint32_t(0);

  uint32_t FirstOperation = 0;
  SmallVector<Operand, 2> Phis;
  /// One for each distinct successor, in their order.
  SmallVector<Edge, 2> Edges;
  /// For each case of a Switch, its edge. The default has the first.
  std::vector<uint32_t> Cases;
  /// The loop that it starts or ends.
  uint32_t Starts = None, Ends = None;
  /// If its branch only goes round a call of FaultHook: that call, and whether
  /// the condition is true for it. Only the other edge is kept.
  const llvm::Instruction *Check = nullptr;
  bool FailsIf = false;
  /// The ways from its branch soon meet again, and only compute numbers.
  bool IsDiamond = false;
};

struct LoopFacts {
  uint32_t Header = 0;
  /// The registers from outside that it uses.
  std::vector<Operand> Inputs;
  /// Those of its instructions that may write.
  std::vector<const llvm::Instruction *> Writers;
  /// The position of a phi, and something invariant that it is compared with.
  std::vector<std::pair<uint32_t, Operand>> Bounds;
};

struct Routine {
  struct Constant {
    /// No term for `undef`.
    Term Value;
    uint32_t Width = 0;
  };

  const llvm::Function *Source = nullptr;
  /// The first are the arguments.
  uint32_t NumRegisters = 0;
  std::vector<Constant> Constants;
  std::vector<Operation> Operations;
  std::vector<Block> Blocks;
  std::vector<LoopFacts> Loops;
  /// Its loops are natural and closed, so that states at one block differ in no
  /// register but the phis. Otherwise each state carries all registers along.
  bool IsRegular = true;
  /// If not null, a jump that no proof can follow, and what it is called.
  const llvm::Instruction *OddJump = nullptr;
  StringRef OddJumpName;
};

Routine decode(const llvm::Function &F, Storage &Objects);

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_ROUTINE_H
