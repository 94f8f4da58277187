// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The bytes of objects, at offsets that are known.

#include "Memory.h"

namespace gbt::sym {

using Kind = Object::Kind;

ObjectId Storage::add(Kind Is, Term Size, Region In) {
  Pool.meter().charge(200);
  const ObjectId Id = Objects.size();
  Objects.push_back({.Is = Is,
                     .Address = IsAbstract && Is != Kind::Foreign
                                    ? Pool.address(Id, Size.min(), In)
                                    : Term::word(usualAddress(Id)),
                     .Size = Size});
  return Id;
}

ObjectId Storage::allocate(Memory &In, Kind Is, Term Size, Term Fill) {
  const ObjectId Id =
      add(Is, Size, Is == Kind::Stack ? Region::Stack : Region::Heap);
  In.Own.edit(Id) = {Term::truth(true), Fill, {}};
  return Id;
}

void Storage::map(uint64_t Address, uint64_t Size) {
  Mapped.push_back(add(Kind::Static, Term::word(Size), Region::Unique));
  Objects.back().Address = Term::word(Address);
}

Contents Storage::contents(const Memory &In, ObjectId Id) {
  const Object &O = Objects[Id];
  const Contents *Found =
      (O.Is == Kind::Foreign ? In.Foreign : In.Own).find(Id);
  if (Found && Found->Fill.exists())
    return *Found;
  if (O.Is == Kind::Foreign)
    return {Term::truth(true), In.ForeignFill, {}};
  if (O.Is != Kind::Static)
    return {Term::truth(false), unsetFill(), {}};
  if (!O.Initial.Fill.exists())
    initialize(Id);
  return O.Initial;
}

Contents &Storage::edit(Memory &In, ObjectId Id) {
  Contents &Own =
      (Objects[Id].Is == Kind::Foreign ? In.Foreign : In.Own).edit(Id);
  if (!Own.Fill.exists())
    Own = contents(In, Id);
  return Own;
}

Cell Storage::cell(const Contents &Of, ObjectId Id, uint64_t Offset) {
  if (const Cell *Found = Of.Cells.find(Offset); Found && Found->Whole.exists())
    return *Found;
  const Term Word = mapLeaves(Of.Fill, [&](Term Fill) {
    if (Fill == zeroFill() || Fill == unsetFill())
      return Term::word(0);
    Term &Arbitrary = ArbitraryWords[{Fill.value(), Id, Offset / 8}];
    return Arbitrary.exists() ? Arbitrary : Arbitrary = Pool.variable(64);
  });
  return {Word, ~eq(Of.Fill, unsetFill()), uint32_t(Offset % 8)};
}

Bytes Storage::read(const Contents &Of, ObjectId Id, uint64_t Offset,
                    uint64_t Size) {
  Pool.meter().charge(20 + 8 * Size);
  Bytes Result{{}, Term::truth(true)};
  Cell First;
  unsigned Length = 0;
  auto Flush = [&] {
    const Term Piece = extract(First.Whole, 8 * First.Index, 8 * Length);
    Result.Value =
        Result.Value.exists() ? Pool.concat(Piece, Result.Value) : Piece;
  };
  for (uint64_t At = Offset; At < Offset + Size; ++At, ++Length) {
    const Cell Next = cell(Of, Id, At);
    if (Next.IsSet != Result.AreSet)
      Result.AreSet &= Next.IsSet;
    if (Next.Whole == First.Whole && Next.Index == First.Index + Length)
      continue;
    if (Length)
      Flush();
    First = Next;
    Length = 0;
  }
  Flush();
  return Result;
}

void Storage::write(Contents &Of, ObjectId Id, uint64_t Offset, Bytes New,
                    Term When) {
  const uint32_t Size = New.Value.width() / 8;
  Pool.meter().charge(30 + 10 * Size);
  if (!When.isTrue())
    New.Value = ite(When, New.Value, read(Of, Id, Offset, Size).Value);
  for (uint32_t Index = 0; Index < Size; ++Index) {
    const Term IsSet = When.isTrue() ? New.AreSet
                                     : ite(When, New.AreSet,
                                           cell(Of, Id, Offset + Index).IsSet);
    Of.Cells.edit(Offset + Index) = {New.Value, IsSet, Index};
  }
}

Term Storage::mergeFills(Term Keeps, Term Kept, Term Other) {
  const Term Either = ite(Keeps, Kept, Other);
  if (leavesOf(Either))
    return Either;
  return IsAbstract ? arbitraryFill() : zeroFill();
}

void Storage::mergeCells(Contents &Into, const Contents &Other, ObjectId Id,
                         Term Keeps) {
  using Cells = SharedArray<Cell>;
  const Contents Kept = Into;
  auto Has = [](const Contents &Of, uint64_t At) {
    const Cell *Found = Of.Cells.find(At);
    return Found && Found->Whole.exists();
  };
  uint64_t At = 0;
  for (uint64_t Page : Cells::differences(Kept.Cells, Other.Cells)) {
    Pool.meter().charge(600);
    for (At = std::max(At, Page); At < Page + Cells::PageSize;) {
      if (!Has(Kept, At) && !Has(Other, At)) {
        ++At;
        continue;
      }
      const Cell A = cell(Kept, Id, At), B = cell(Other, Id, At);
      if (A == B && Has(Kept, At)) {
        ++At;
        continue;
      }
      // Whole values merge, so that a pointer stays one.
      auto Span = [&](const Contents &Of, const Cell &First) {
        uint32_t Length = Has(Of, At);
        for (; Length && Length < 16 && Has(Of, At + Length); ++Length)
          if (const Cell Next = cell(Of, Id, At + Length);
              Next.Whole != First.Whole || Next.Index != First.Index + Length)
            break;
        return Length;
      };
      const uint32_t Size = std::max(Span(Kept, A), Span(Other, B));
      const Term X = read(Kept, Id, At, Size).Value,
                 Y = read(Other, Id, At, Size).Value, Either = ite(Keeps, X, Y);
      for (uint32_t Index = 0; Index < Size; ++Index, ++At)
        Into.Cells.edit(At) = {
            Either,
            ite(Keeps, cell(Kept, Id, At).IsSet, cell(Other, Id, At).IsSet),
            Index};
    }
  }
  Into.Fill = mergeFills(Keeps, Kept.Fill, Other.Fill);
}

void Storage::merge(Memory &Into, const Memory &Other, Term Keeps) {
  using Table = SharedArray<Contents>;
  for (Table Memory::*Which : {&Memory::Own, &Memory::Foreign}) {
    if (Into.*Which == Other.*Which)
      continue;
    for (uint64_t Page : Table::differences(Into.*Which, Other.*Which)) {
      Pool.meter().charge(500);
      for (ObjectId Id = Page; Id < Page + Table::PageSize; ++Id) {
        const Contents *A = (Into.*Which).find(Id),
                       *B = (Other.*Which).find(Id);
        const bool HasA = A && A->Fill.exists(), HasB = B && B->Fill.exists();
        if (HasA && HasB ? *A == *B : !HasA && !HasB)
          continue;
        // What only one side has allocated, only that side can reach.
        if (Objects[Id].Is != Kind::Static && Objects[Id].Is != Kind::Foreign &&
            HasA != HasB) {
          if (HasB)
            Into.Own.edit(Id) = *B;
          continue;
        }
        const Contents Theirs = contents(Other, Id);
        Contents &Ours = edit(Into, Id);
        if (Ours.IsAlive.isFalse()) {
          Ours = {~Keeps & Theirs.IsAlive, Theirs.Fill, Theirs.Cells};
          continue;
        }
        Ours.IsAlive = ite(Keeps, Ours.IsAlive, Theirs.IsAlive);
        if (!Theirs.IsAlive.isFalse())
          mergeCells(Ours, Theirs, Id, Keeps);
      }
    }
  }
  Into.ForeignFill = mergeFills(Keeps, Into.ForeignFill, Other.ForeignFill);
}

} // namespace gbt::sym
