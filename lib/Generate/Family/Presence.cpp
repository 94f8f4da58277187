// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Presence.h"
#include "gbt/Conditions/Expression.h"

namespace gbt::family {

Presence::Presence(const Outline &Code, const ProductSpace &Space,
                   const MacroSettings &Usual)
    : Code(Code), Space(Space) {
  for (auto [Index, D] : llvm::enumerate(Space.dimensions()))
    if (!D.IsVariable)
      Dimensions[D.Macro] = Index;
  for (unsigned Number = Space.numVariables(); Number-- > 0;)
    Features &= Diagram::variable(Number);
  for (const Region &R : Code.Regions)
    Regions.push_back(setOf(R.Presence, Usual));
  for (const FamilyError &E : Code.Errors)
    Errors.push_back(setOf(E.Presence, Usual));
  for (const Diagram &Each : Regions)
    Possible.push_back(possibly(Each));
  for (Diagram &Each : Errors)
    Each = certainly(Each);
}

uint32_t Presence::dimensionOf(StringRef Macro) const {
  const auto Found = Dimensions.find(Macro);
  return Found == Dimensions.end() ? None : Found->second;
}

Diagram Presence::setOf(const Condition &C, const MacroSettings &Usual) {
  return Space.setOf(C, [&](const Atom &A) {
    if (A.Is != Atom::Kind::Opaque && !isPlatformMacro(A.Name)) {
      const auto Set = Usual.find(A.Name);
      if (Set == Usual.end() || !Set->second.IsDefined)
        return Diagram::constant(A.holdsFor(std::nullopt));
      if (A.Is == Atom::Kind::Defined)
        return Diagram::constant(true);
      if (const MacroValue Number = numberIn(Set->second.Text, Usual))
        return Diagram::constant(A.holdsFor(Number));
    }
    const auto [Known, IsNew] =
        Variables.try_emplace(A, Space.numVariables() + Variables.size());
    const Diagram Variable = Diagram::variable(Known->second);
    Unknowns &= Variable;
    if (IsNew && A.Is == Atom::Kind::Opaque) {
      // A scan that has run out of its budget says so, and names no macro.
      const bool IsAnyones = StringRef(A.Name).contains("not followed");
      std::vector<uint32_t> &Behind = Opaque[Known->second];
      for (auto [Index, D] : llvm::enumerate(Space.dimensions()))
        if (IsAnyones || llvm::is_contained(macrosOf(A), D.Macro))
          Behind.push_back(Index);
    }
    return Variable;
  });
}

ProductSet Presence::of(const Chunk &C) const {
  ProductSet Set;
  const ArrayRef<RegionIndex> All = Code.Files[C.File].Regions;
  for (uint32_t Token = C.First; Token < C.End; ++Token)
    if (Token == C.First || All[Token] != All[Token - 1])
      Set |= of(All[Token]);
  return Set;
}

ProductSet Presence::alike(RegionIndex R, const Point &P) const {
  const Diagram &Own = Regions[R];
  ProductSet Same = certainly(~(Own ^ Own.given(Space.only(P))));
  for (unsigned Number : Own.support()) {
    const auto Behind = Opaque.find(Number);
    if (Behind == Opaque.end())
      continue;
    ProductSet Pinned = Diagram::constant(true);
    for (uint32_t Index : Behind->second)
      Pinned &= Space.where(Index, P[Index]);
    const Diagram Variable = Diagram::variable(Number);
    Same &= Pinned | ~possibly(Own.given(Variable) ^ Own.given(~Variable));
  }
  return Same;
}

bool Presence::isOpaque(RegionIndex R) const {
  return llvm::any_of(Regions[R].support(),
                      [&](unsigned Number) { return Opaque.contains(Number); });
}

bool Presence::isPlatforms(RegionIndex R) const {
  auto IsConditional = [&](ChunkIndex Index) {
    const Chunk &C = Code.Chunks[Index];
    const Diagram &Own = Regions[Code.Files[C.File].Regions[C.First]];
    return Own != Own.exists(Features);
  };
  auto Varies = [&](StringRef Name) {
    return Name == "##" || dimensionOf(Name) != None ||
           llvm::any_of(Code.Macros.lookup(Name), IsConditional);
  };
  // Its presence would not tell: `#if A` adds nothing to it within `#if A`.
  const UnitFile &F = Code.Files[Code.Regions[R].File];
  for (ArmIndex A = Code.Regions[R].Arm; A != NoArm; A = F.Arms[A].Previous)
    for (StringRef Word :
         operandsOf(F.lexed(), F.lexed().Directives[F.Arms[A].Opening]))
      if (Varies(Word) || llvm::any_of(wordsBehind(Code, Word).keys(), Varies))
        return false;
  return !isOpaque(R);
}

} // namespace gbt::family
