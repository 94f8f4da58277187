// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The states that a search has been in, each with the way that it came. No
// state is stored twice, so none is explored twice.

#ifndef GBT_LIB_GENERATE_SEQUENCE_STORE_H
#define GBT_LIB_GENERATE_SEQUENCE_STORE_H

#include "gbt/Generate/Test.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"
#include <deque>

namespace gbt {

using NodeIndex = uint32_t;

class Store {
public:
  struct Node {
    /// As Snapshots has it.
    StringRef State;
    /// NoIndex for a root.
    NodeIndex Parent = NoIndex;
    /// Among the ways: a move, or for a root the whole test that leads here.
    uint32_t Way = 0;
    /// In steps.
    uint32_t Depth = 0;
  };

  /// \p Limit is in bytes.
  explicit Store(uint64_t Limit) : Limit(Limit) {}

  size_t size() const { return Nodes.size(); }
  const Node &operator[](NodeIndex Index) const { return Nodes[Index]; }
  const Test &way(uint32_t Index) const { return Ways[Index]; }

  /// NoIndex if the state is new.
  NodeIndex find(StringRef State) const;
  uint32_t addWay(Test Calls);
  /// A state that is known takes on the new way to it if that is shorter.
  NodeIndex add(Node New);

  /// Counts what others keep for each state against the limit.
  void charge(uint64_t Bytes) { Used += Bytes; }
  bool isFull() const { return Used > Limit; }

private:
  uint64_t Limit, Used = 0;
  llvm::StringMap<NodeIndex, llvm::BumpPtrAllocator> ByState;
  std::deque<Node> Nodes;
  std::deque<Test> Ways;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_STORE_H
