// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which objects a pointer may point into, and which it may alias. A wrong guess
// at the object does no harm, since the offset is then out of its bounds.

#include "Memory.h"
#include "llvm/ADT/STLExtras.h"

namespace gbt::sym {

using Kind = Object::Kind;

/// A foreign object is this large, and a pointer without a constant offset
/// points to its middle.
constexpr uint64_t ForeignSize = 1 << 24;

Target Storage::resolveLeaf(Term Pointer) {
  const Term Always = Term::truth(true);
  const auto [Rest, Constant] = asSum(Pointer);
  if (Rest.op() == Op::Address)
    return {ObjectId(Rest.node()->Detail), Always, Constant};
  if (KnowsNull && Pointer.isConstant() && Pointer.value() < 4096)
    return {NoObject, Always, Pointer};
  if (IsAbstract) {
    expose(Pointer);
    const uint64_t Offset = (Constant.value() + ForeignSize / 2) % ForeignSize;
    auto [Known, IsNew] =
        Foreigners.try_emplace({Rest.node(), Constant.value() - Offset});
    if (IsNew)
      Known->second = add(Kind::Foreign, Term::word(ForeignSize), Region::Heap);
    return {Known->second, Always, Term::word(Offset)};
  }
  if (isPointer(Constant)) {
    const uint64_t Id =
        (Constant.value() + ObjectSpacing / 2 - FirstAddress) / ObjectSpacing;
    if (Id < Objects.size())
      return {ObjectId(Id), Always, Pointer - Objects[Id].Address};
  }
  for (ObjectId Id : Mapped)
    if (Constant.value() - Objects[Id].Address.value() <
        Objects[Id].Size.value())
      return {Id, Always, Pointer - Objects[Id].Address};
  return {NoObject, Always, Pointer};
}

Targets Storage::resolve(Term Pointer, unsigned Depth) {
  constexpr unsigned MostDepth = 400, MostTargets = 256;
  if (Pointer.op() != Op::Ite && Pointer.op() != Op::Add)
    return {resolveLeaf(Pointer)};
  if (auto Known = Resolved.find(Pointer.node()); Known != Resolved.end())
    return Known->second;

  const auto [A, B, C] = Pointer.node()->Operands;
  Targets Found;
  if (Depth > MostDepth)
    return Resolved[Pointer.node()] = {resolveLeaf(Pointer)};
  if (Pointer.op() == Op::Ite && (isPointer(Pointer) || !IsAbstract)) {
    Found = resolve(B, Depth + 1);
    for (Target &Then : Found)
      Then.When &= A;
    for (const Target &Else : resolve(C, Depth + 1)) {
      auto *Same = llvm::find_if(
          Found, [&](const Target &T) { return T.Object == Else.Object; });
      if (Same == Found.end())
        Found.push_back({Else.Object, ~A & Else.When, Else.Offset});
      else
        *Same = {Else.Object, Same->When | (~A & Else.When),
                 ite(A, Same->Offset, Else.Offset)};
    }
    Pool.meter().charge(5 * Found.size() * Found.size());
  } else if (Pointer.op() == Op::Add && isPointer(A) != isPointer(B) &&
             !(isPointer(B) && B.isConstant())) {
    Found = resolve(isPointer(A) ? A : B, Depth + 1);
    for (Target &Moved : Found) {
      Moved.Offset = Moved.Offset + (isPointer(A) ? B : A);
      if (Moved.Object != NoObject &&
          Objects[Moved.Object].Is == Kind::Foreign &&
          !Moved.Offset.isConstant())
        expose(std::exchange(Moved.Offset, Term::word(ForeignSize)));
    }
  }
  if (Found.empty() || Found.size() > MostTargets)
    Found = {resolveLeaf(Pointer)};
  if (Found.size() == 1)
    Found.front().When = Term::truth(true);
  return Resolved[Pointer.node()] = Found;
}

Targets Storage::resolve(Term Pointer) { return resolve(Pointer, 0); }

void Storage::expose(Term Value) {
  visitNodes(
      Value,
      [&](const Node *N) { return !N->HasAddress || Searched.contains(N); },
      [&](const Node *N) {
        Searched.insert(N);
        if (N->Is == Op::Address)
          exposeObject(N->Detail);
      });
}

void Storage::exposeObject(ObjectId Id) {
  if (Object &O = Objects[Id];
      !O.IsConstant && !std::exchange(O.IsExposed, true))
    Exposed.push_back(Id);
}

void Storage::forget(Memory &In, bool EvenPrivate) {
  const Term Fill = arbitraryFill();
  auto Forget = [&](ObjectId Id) {
    Pool.meter().charge(60);
    const Contents *Own = In.Own.find(Id);
    if (Objects[Id].Is == Kind::Static)
      In.Own.edit(Id) = {Term::truth(true), Fill, {}};
    else if (Own && Own->Fill.exists())
      In.Own.edit(Id) = {Own->IsAlive, Fill, {}};
  };
  In.Foreign = {};
  In.ForeignFill = Fill;
  if (!EvenPrivate) {
    llvm::for_each(Exposed, Forget);
    return;
  }
  for (ObjectId Id = 0; Id < Objects.size(); ++Id)
    if (!Objects[Id].IsConstant)
      Forget(Id);
}

void Storage::forgetAliases(Memory &In, ObjectId Written) {
  if (Objects[Written].Is == Kind::Foreign) {
    Contents Own = contents(In, Written);
    forget(In);
    In.Foreign.edit(Written) = std::move(Own);
  } else if (Objects[Written].IsExposed) {
    In.Foreign = {};
    In.ForeignFill = arbitraryFill();
  }
}

} // namespace gbt::sym
