// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Symbolic/Parts.h"
#include "Node.h"

namespace gbt::sym {

SmallVector<Term, 3> operandsOf(Term T) {
  SmallVector<Term, 3> Operands;
  if (!T.isConstant())
    llvm::copy_if(T.node()->Operands, std::back_inserter(Operands),
                  std::mem_fn(&Term::exists));
  return Operands;
}

Term computeWith(Term T, ArrayRef<Term> Operands) {
  std::array<Term, 3> All;
  llvm::copy(Operands, All.begin());
  return compute(T.node()->Pool, T.op(), T.width(), T.node()->Detail, All[0],
                 All[1], All[2]);
}

bool isTruncation(Term T) { return T.node()->Detail == 0; }

void forEachPart(Term Root, llvm::function_ref<bool(const Node *)> IsDone,
                 llvm::function_ref<void(Term)> Visit) {
  visitNodes(Root, IsDone, [&](const Node *N) { Visit(Term(N)); });
}

} // namespace gbt::sym
