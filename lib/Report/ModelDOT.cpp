// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DOT.h"
#include "ModelNets.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt {

static std::string caption(const ListedFunction &F, ItemIndex Index) {
  const Item &I = F.Model.Items[Index];
  const auto &[Id, At, Presence] = F.Items[Index];
  if (I.Kind == ItemKind::Program)
    return Id + ": " + F.Model.Name + ", " + location(F.At);
  return (Id + ": " + (I.IsNegated ? "not " : "") +
          (I.Kind == ItemKind::Block ? name(I.Is) : name(I.Kind)) + ", line " +
          Twine(At.begin().Line))
      .str();
}

static void writeNodes(const ListedFunction &F, const Net &N, ItemIndex Index,
                       raw_ostream &OS) {
  // By NetPlace::Kind.
  constexpr StringRef Fills[] = {"palegreen", "lightpink", "lightblue", "gold",
                                 "white"};
  for (PlaceIndex Place : N.Items[Index].places()) {
    const NetPlace &P = N.Places[Place];
    OS << "  \"" << placeId(F, P) << "\" [label=\"" << P.Name
       << (Place == N.Items[0].Entry ? "\\n&bull;" : "")
       << "\", fillcolor=" << Fills[unsigned(P.Is)] << "];\n";
  }
  for (auto [Position, T] : llvm::enumerate(N.Items[Index].Transitions))
    OS << "  \"" << transitionId(F, Index, Position) << "\" [label=\"" << T.Name
       << "\", shape=box, height=0.15];\n";
}

static void writeArcs(const ListedFunction &F, const Net &N, raw_ostream &OS) {
  for (auto [Owner, Part] : llvm::enumerate(N.Items)) {
    for (auto [Position, T] : llvm::enumerate(Part.Transitions)) {
      std::string Id = transitionId(F, Owner, Position);
      for (PlaceIndex P : T.Inputs)
        OS << "  \"" << placeId(F, N.Places[P]) << "\" -> \"" << Id << "\";\n";
      for (PlaceIndex P : T.Outputs) {
        OS << "  \"" << Id << "\" -> \"" << placeId(F, N.Places[P]) << '"';
        if (N.Places[P].Is == NetPlace::Kind::Verdict)
          OS << " [style=dashed]";
        OS << ";\n";
      }
    }
  }
}

/// Each item is a cluster within that of its parent.
static void writeFunction(const ListedFunction &F, raw_ostream &OS) {
  Net N = buildNet(F.Model);
  SmallVector<ItemIndex> Open;
  auto CloseUpTo = [&](ItemIndex Parent) {
    for (; !Open.empty() && Open.back() != Parent; Open.pop_back())
      OS << "  }\n";
  };
  for (auto [Index, I] : llvm::enumerate(F.Model.Items)) {
    CloseUpTo(I.Parent);
    Open.push_back(Index);
    OS << "  subgraph cluster_" << F.Items[Index].Id << " {\n  label=\""
       << dotText(caption(F, Index)) << "\";\n";
    writeNodes(F, N, Index, OS);
  }
  CloseUpTo(NoItem);
  writeArcs(F, N, OS);
}

void writeModelDOT(const ModelListing &Listing, raw_ostream &OS) {
  OS << "// RPR nets, version " << ModelFormatVersion << "\ndigraph model {\n"
     << "  graph [labeljust=l, style=rounded, newrank=true, ranksep=0.2];\n"
        "  node [shape=circle, style=filled, fillcolor=gray90, fontsize=9, "
        "margin=0.02, width=0.4];\n"
        "  edge [arrowsize=0.6];\n";
  for (const ListedFunction &F : Listing.Functions)
    writeFunction(F, OS);
  OS << "}\n";
}

} // namespace gbt
