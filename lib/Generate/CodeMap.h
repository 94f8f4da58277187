// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What can be read off a subject's code without running it: which function of
// the model each one is, what it may call, and what it mentions.
//
// A call through a pointer may go to any function of its type whose address is
// taken, and a function may call whatever it takes the address of.

#ifndef GBT_LIB_GENERATE_CODEMAP_H
#define GBT_LIB_GENERATE_CODEMAP_H

#include "gbt/Generate/Subject.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gbt {

class CodeMap {
public:
  /// What some code, and all that it calls, has to do with.
  struct Surroundings {
    /// Over Unit::Functions.
    llvm::BitVector Functions;
    /// Those that it may read.
    std::vector<GlobalIndex> Globals;
    /// Its constants, the nearest first.
    std::vector<uint64_t> Numbers;
    std::vector<double> Floats;
    std::vector<std::string> Strings;
  };

  explicit CodeMap(const Subject &S);

  /// Whether the function \p Symbol is written in one of the user's files.
  bool isUsers(StringRef Symbol) const;
  /// The index into Unit::Functions of the function \p Symbol, or NoIndex.
  uint32_t modelFunction(StringRef Symbol) const;
  /// The same for a marker.
  uint32_t ownerOf(uint32_t Marker) const { return Owners[Marker]; }
  /// The code that was made of a function of the model. A template or a
  /// constructor may have several, and what is never used has none.
  ArrayRef<const llvm::Function *> codeOf(uint32_t Function) const {
    return Code[Function];
  }
  const Surroundings &around(CallableIndex C) const { return Callables[C]; }
  /// The same for the function \p Symbol, which must have code.
  Surroundings around(StringRef Symbol) const {
    return gather(NodeIndices.lookup(Symbol));
  }
  /// The functions that mention \p F.
  std::vector<const llvm::Function *> callersOf(const llvm::Function &F) const;

private:
  struct Node {
    const llvm::Function *Code = nullptr;
    bool IsUsers = false;
    uint32_t InModel = NoIndex;
    std::vector<uint32_t> Callees;
    Surroundings Own;
  };
  class Reader;

  Surroundings gather(uint32_t Start) const;

  std::vector<Node> Nodes;
  llvm::StringMap<uint32_t> NodeIndices;
  std::vector<uint32_t> Owners;
  std::vector<SmallVector<const llvm::Function *, 1>> Code;
  std::vector<Surroundings> Callables;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_CODEMAP_H
