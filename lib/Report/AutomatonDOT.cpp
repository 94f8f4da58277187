// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DOT.h"
#include "gbt/Report/StagedListing.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

void writeAutomatonDOT(const FeatureModel &Model, const staged::Automaton &A,
                       raw_ostream &OS) {
  OS << "digraph automaton {\n"
        "  rankdir=LR;\n"
        "  node [shape=box, style=rounded];\n"
        "  start [shape=point];\n";
  for (auto [ID, S] : llvm::enumerate(A.States)) {
    SmallVector<StringRef> Features;
    for (FeatureID F : S.Listed)
      Features.push_back(Model.Features[F].Name);
    OS << "  s" << ID << " [label=\"" << dotText(S.Name) << "\\n{"
       << dotText(llvm::join(Features, ", ")) << '}';
    if (!S.Where.empty())
      OS << "\\n" << dotText(S.Where);
    OS << "\"];\n";
  }
  OS << "  start -> s" << A.Initial << ";\n";
  for (const staged::Transition &T : A.Transitions) {
    OS << "  s" << T.From << " -> s" << T.To;
    if (!T.Contexts.empty())
      OS << " [label=\"" << dotText(llvm::join(T.Contexts, ", ")) << "\"]";
    OS << ";\n";
  }
  OS << "}\n";
}

} // namespace gbt
