// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tokens.h"

namespace gbt {

static bool isNested(const Item &I) {
  return !I.IsImplicit && (isStatement(I.Kind) || I.Kind == ItemKind::Block) &&
         I.Is != Role::SubExpression && I.Is != Role::TrueArm &&
         I.Is != Role::FalseArm;
}

std::vector<Range> headsOf(const FunctionResult &F) {
  std::vector<Range> Heads;
  for (const ItemResult &I : F.Items) {
    const bool HasLabels = I.Model->Is == Role::Case ||
                           I.Model->Is == Role::Default ||
                           I.Model->Is == Role::Handler;
    const bool HasHead =
        !I.Model->IsImplicit && (I.Model->Kind != ItemKind::Block || HasLabels);
    Heads.push_back(HasHead ? I.At : Range());
    if (I.Parent == NoItem || !isNested(*I.Model))
      continue;
    // What comes from one macro shares all the tokens of its call.
    Range &Outer = Heads[I.Parent];
    if (!Outer.File || Outer.File != I.At.File)
      continue;
    if (F.Items[I.Parent].Model->Kind != ItemKind::DoLoop) {
      if (Outer.First < I.At.First)
        Outer.Last = std::min(Outer.Last, I.At.First - 1);
    } else if (I.At.Last < Outer.Last) {
      Outer.First = std::max(Outer.First, I.At.Last + 1);
    }
  }
  return Heads;
}

CompiledTokens::CompiledTokens(const Results &R) {
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &S : U.Sources)
      if (S.Live)
        Live[S.File].insert(S.Live);
}

llvm::BitVector CompiledTokens::skippedIn(const SourceFile &File) const {
  llvm::BitVector Skipped(File.lexed().Tokens.size(), true);
  for (const Directive &D : File.lexed().Directives)
    Skipped.reset(D.Begin, D.End);
  if (auto Found = Live.find(&File); Found != Live.end())
    for (const std::vector<uint32_t> *Tokens : Found->second)
      for (uint32_t Token : *Tokens)
        Skipped.reset(Token);
  return Skipped;
}

} // namespace gbt
