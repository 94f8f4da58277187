// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outline.h"
#include "llvm/ADT/Sequence.h"
#include <numeric>

namespace gbt {

bool Spot::isHidden() const {
  if (model().Macros.empty())
    return false;
  Spot Around = parent();
  while (Around && !isStatement(Around.model().Kind))
    Around = Around.parent();
  return Around && Around.at().File == at().File &&
         Around.at().First == at().First;
}

ArrayRef<Outline::Links> Outline::links(const FunctionResult &F) {
  std::vector<Links> &All = AllLinks[&F];
  if (!All.empty())
    return All;
  All.resize(F.Items.size());
  for (ItemIndex I = F.Items.size() - 1; I > 0; --I)
    if (ItemIndex Parent = F.Items[I].Parent; Parent != NoItem)
      All[I].NextSibling = std::exchange(All[Parent].FirstChild, I);
  for (auto [Index, L] : llvm::enumerate(All))
    if (L.NextSibling != NoItem)
      All[L.NextSibling].PreviousSibling = Index;
  for (auto [Index, O] : llvm::enumerate(F.Obligations)) {
    if (O.Of == Metric::Line)
      continue;
    Links &L = All[O.Item];
    if (!L.End)
      L.Begin = Index;
    L.End = Index + 1;
  }
  return All;
}

SmallVector<Spot> Outline::children(Spot S) {
  ArrayRef<Links> All = links(*S.Function);
  SmallVector<Spot> Children;
  for (ItemIndex I = All[S.Index].FirstChild; I != NoItem;
       I = All[I].NextSibling)
    Children.push_back({S.Function, I});
  return Children;
}

SmallVector<Spot> Outline::children(Spot S, Role Is) {
  SmallVector<Spot> Children = children(S);
  llvm::erase_if(Children, [&](Spot C) { return C.model().Is != Is; });
  return Children;
}

Spot Outline::previousSibling(Spot S) {
  return {S.Function, links(*S.Function)[S.Index].PreviousSibling};
}

std::vector<Spot> Outline::subtree(Spot S,
                                   llvm::function_ref<bool(Spot)> Enters) {
  std::vector<Spot> Found = {S};
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Spot Child : children(Found[Next]))
      if (!Enters || Enters(Child))
        Found.push_back(Child);
  return Found;
}

std::vector<Spot> Outline::withExpressions(Spot S) {
  return subtree(S, [](Spot Child) {
    return Child.model().Kind >= ItemKind::Conditional;
  });
}

Obligations Outline::obligations(Spot S) {
  const Links &L = links(*S.Function)[S.Index];
  Obligations Own;
  for (uint32_t Index : llvm::seq(L.Begin, L.End))
    if (ObligationResult &O = S.Function->Obligations[Index];
        O.Of != Metric::Line)
      Own.push_back(&O);
  return Own;
}

ArrayRef<FunctionResult *> Outline::functions(const SourceFile &File) {
  if (Functions.empty()) {
    for (const std::unique_ptr<FunctionResult> &F : R.Functions) {
      const SourceFile *Last = nullptr;
      for (const ItemResult &I : F->Items) {
        if (std::exchange(Last, I.At.File) == I.At.File || !I.At.File)
          continue;
        std::vector<FunctionResult *> &OfFile = Functions[I.At.File];
        if (OfFile.empty() || OfFile.back() != F.get())
          OfFile.push_back(F.get());
      }
    }
  }
  auto Found = Functions.find(&File);
  if (Found == Functions.end())
    return {};
  return Found->second;
}

ArrayRef<Spot> Outline::spots(const SourceFile &File) {
  auto [Entry, IsNew] = Spots.try_emplace(&File);
  if (!IsNew)
    return Entry->second;
  // A counting sort: it is stable, and a file can have a million items.
  auto ForEach = [&](auto Visit) {
    for (FunctionResult *F : functions(File))
      for (auto [Index, I] : llvm::enumerate(F->Items))
        if (I.At.File == &File)
          Visit(I.At.First, Spot{F, ItemIndex(Index)});
  };
  std::vector<uint32_t> Starts(File.lexed().Tokens.size() + 1);
  ForEach([&](uint32_t Token, Spot) { ++Starts[Token + 1]; });
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  std::vector<Spot> &Sorted = Entry->second;
  Sorted.resize(Starts.back());
  ForEach([&](uint32_t Token, Spot S) { Sorted[Starts[Token]++] = S; });
  return Sorted;
}

ArrayRef<Spot> Outline::spotsOnLines(const SourceFile &File, uint32_t First,
                                     uint32_t Last) {
  ArrayRef<Spot> All = spots(File);
  return {llvm::partition_point(All, [&](Spot S) { return S.line() < First; }),
          llvm::partition_point(All, [&](Spot S) {
            return S.line() < First || S.line() <= Last;
          })};
}

Range Outline::wholeFunction(Spot S) {
  Range Whole = S.Function->At;
  for (Spot Body : children({S.Function, 0}, Role::Body))
    if (Body.at().File == Whole.File)
      Whole.Last = std::max(Whole.Last, Body.at().Last);
  return Whole;
}

SmallVector<Spot> Outline::functionsWithin(Spot S) {
  const Range Extent = S.Index ? S.at() : wholeFunction(S);
  SmallVector<Spot> Found;
  if (!Extent.File)
    return Found;
  ArrayRef<Spot> All = spots(*Extent.File);
  // One that starts on the same token comes from the same macro, and may lie
  // anywhere in it.
  for (const Spot *Next = llvm::partition_point(
           All, [&](Spot Other) { return Other.at().First <= Extent.First; });
       Next != All.end() && Next->at().First <= Extent.Last; ++Next)
    if (!Next->Index && Next->Function != S.Function)
      Found.push_back(*Next);
  return Found;
}

Spot Outline::continuedOn(const SourceFile &File, uint32_t Line) {
  ArrayRef<Spot> Earlier = spotsOnLines(File, 0, Line - 1);
  for (Spot S = Earlier.empty() ? Spot() : Earlier.back(); S; S = S.parent()) {
    const ItemKind Kind = S.model().Kind;
    if (isStatement(Kind) && S.at().File == &File && S.lastLine() >= Line)
      return Kind <= ItemKind::Throw ? S : Spot();
    if (Kind == ItemKind::Block && S.at().File == &File && S.lastLine() >= Line)
      break;
  }
  return {};
}

bool Outline::isCompiled(const SourceFile &File, uint32_t Token) {
  if (LiveTokens.empty())
    for (const MatchedUnit &U : R.Units.Fresh)
      for (const MatchedSource &S : U.Sources)
        if (S.Live)
          LiveTokens[S.File].insert(S.Live);
  return llvm::any_of(LiveTokens[&File], [&](const std::vector<uint32_t> *L) {
    return llvm::binary_search(*L, Token);
  });
}

} // namespace gbt
