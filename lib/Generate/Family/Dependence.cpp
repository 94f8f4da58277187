// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dependence.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/SetVector.h"

namespace gbt::family {

Dependence::Dependence(const Presence &Has, ArrayRef<std::string> Shared)
    : Has(Has), Code(Has.Code), Always{.Names = Shared.vec()} {
  for (auto [Index, C] : llvm::enumerate(Code.Chunks))
    if (C.IsAlwaysNeeded || usesCounter(Has, C))
      Always.Chunks.push_back(Index);
}

bool Dependence::share(StringRef Name) {
  if (llvm::is_contained(Always.Names, Name) ||
      (Has.dimensionOf(Name) == None && !Code.Macros.contains(Name)))
    return false;
  Always.Names.emplace_back(Name);
  KnownNeeds.erase(Start());
  return true;
}

std::vector<StringRef> Dependence::namesInDirectives(const Chunk &C) const {
  const UnitFile &F = Code.Files[C.File];
  llvm::SetVector<StringRef> Names;
  const std::set<RegionIndex> Own(F.Regions.begin() + C.First,
                                  F.Regions.begin() + C.End);
  for (RegionIndex R : Own) {
    if (F.IsReadOnce && !Has.isOpaque(R))
      continue;
    for (ArmIndex Outer = Code.Regions[R].Arm; Outer != NoArm;
         Outer = F.Arms[Outer].Parent)
      for (ArmIndex A = Outer; A != NoArm; A = F.Arms[A].Previous)
        for (StringRef Word :
             operandsOf(F.lexed(), F.lexed().Directives[F.Arms[A].Opening]))
          if (isIdentifier(Word))
            Names.insert(Word);
  }
  return {Names.begin(), Names.end()};
}

const Dependence::Uses &Dependence::usesOf(ChunkIndex Index) {
  const auto [Known, IsNew] = KnownUses.try_emplace(Index);
  Uses &Found = Known->second;
  if (!IsNew)
    return Found;
  const Chunk &C = Code.Chunks[Index];
  const UnitFile &F = Code.Files[C.File];
  Code.forEachUse(C, [&](uint32_t Token) {
    if (Code.Declaring.contains(F.spelling(Token)))
      Found[F.spelling(Token).str()] |= Has.of(C.File, Token);
  });
  const ProductSet Anywhere = Has.of(C);
  for (const std::string &Name : C.Implies)
    Found[Name] |= Anywhere;
  for (StringRef Name : namesInDirectives(C))
    Found[Name.str()] = Diagram::constant(true);
  return Found;
}

const Dependence::Needs &Dependence::needsOf(const Start &Given) {
  const auto [Known, IsNew] = KnownNeeds.try_emplace(Given);
  Needs &Found = Known->second;
  if (!IsNew)
    return Found;
  const Start &From = Given == Start() ? Always : Given;
  llvm::SetVector<ChunkIndex> Left;
  auto Need = [&](ChunkIndex Index, const ProductSet &On) {
    if (ProductSet &Own = Found[Index]; !On.implies(Own)) {
      Own |= On;
      Left.insert(Index);
    }
  };
  auto Use = [&](StringRef Name, const ProductSet &On) {
    if (const auto Chunks = Code.Declaring.find(Name);
        Chunks != Code.Declaring.end() && !On.isFalse())
      for (ChunkIndex Index : Chunks->second)
        Need(Index, On);
  };
  for (ChunkIndex Index : From.Chunks)
    Need(Index, Diagram::constant(true));
  for (const std::string &Name : From.Names)
    Use(Name, Diagram::constant(true));
  while (!Left.empty()) {
    const ChunkIndex Index = Left.pop_back_val();
    const ProductSet On = Found[Index];
    for (const auto &[Name, Where] : usesOf(Index))
      Use(Name, On & Where);
  }
  return Found;
}

ProductSet Dependence::View::pinned(StringRef Name) const {
  const uint32_t Index = Of->Has.dimensionOf(Name);
  return Index == None ? Diagram::constant(true)
                       : Of->Has.Space.where(Index, P[Index]);
}

const ProductSet &Dependence::View::sameText(ChunkIndex Index) const {
  const auto [Known, IsNew] = Texts.try_emplace(Index, Diagram::constant(true));
  ProductSet &Same = Known->second;
  if (!IsNew)
    return Same;
  const Presence &Has = Of->Has;
  const Chunk &C = Of->Code.Chunks[Index];
  const UnitFile &F = Of->Code.Files[C.File];
  std::set<RegionIndex> Own;
  for (uint32_t Token = C.First; Token < C.End; ++Token)
    if (C.Is != Chunk::Kind::Code || !F.InDirective[Token])
      Own.insert(F.Regions[Token]);
  for (RegionIndex R : Own) {
    const auto [Alike, IsFirst] = Regions.try_emplace(Lifted.anchorOf(R));
    if (IsFirst)
      Alike->second = Has.alike(Alike->first, P);
    Same &= Alike->second;
  }
  Of->Code.forEachUse(C, [&](uint32_t Token) {
    if (Has.dimensionOf(F.spelling(Token)) != None &&
        !Lifted.isValue(C.File, Token))
      Same &= pinned(F.spelling(Token)) | ~Has.of(C.File, Token);
  });
  for (const std::string &Name : C.Implies)
    Same &= pinned(Name);
  for (StringRef Name : Of->namesInDirectives(C))
    Same &= pinned(Name);
  return Same;
}

ProductSet Dependence::View::alike(const Start &From) const {
  ProductSet Alike = Of->Has.Space.valid();
  for (const std::string &Name : Of->Always.Names)
    Alike &= pinned(Name);
  for (const Start &Each : {Start(), From})
    for (const auto &[Index, On] : Of->needsOf(Each))
      if (const ProductSet &Same = sameText(Index); !Same.isTrue())
        Alike -= On - Same;
  return Alike;
}

} // namespace gbt::family
