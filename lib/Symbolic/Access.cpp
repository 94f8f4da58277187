// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads, stores and copies through pointers that may depend on variables. An
// exact run notes their faults. In an abstract one a bad load gives any value,
// and a bad store may change anything.

#include "Run.h"

namespace gbt::sym {

using Kind = Object::Kind;

/// How many offsets one load or store may choose from, and how many bytes a
/// copy may have if its size is not known, or at all.
constexpr size_t MostReads = 4096, MostWrites = 256, MostGuardedBytes = 256,
                 MostBytes = 1 << 22;

Targets targetsOf(Run &R, Term Pointer) {
  Targets Found = R.Objects.resolve(Pointer);
  if (Found.size() > 1) {
    for (Target &T : Found)
      T.When = under(*R.Now.When, T.When);
    llvm::erase_if(Found, [](const Target &T) { return T.When.isFalse(); });
  } else if (Found[0].Object == NoObject && !Pointer.isConstant()) {
    return R.Objects.resolve(pin(R, Pointer, "an address"));
  }
  if (Found.size() == 1)
    Found[0].When = Term::truth(true);
  return Found;
}

namespace {
struct Place : Target {
  /// Only an abstract run has places that may not be valid.
  Term IsValid;
};
} // namespace

/// The places at which \p Size bytes may be accessed.
static SmallVector<Place, 2> locate(Run &R, Term Pointer, Term Size,
                                    bool Writes) {
  SmallVector<Place, 2> Places;
  if (!R.Now.When)
    return Places;
  const Term Touches = ~eq(Size, 0);
  for (const Target &T : targetsOf(R, Pointer)) {
    if (T.Object == NoObject) {
      const Term IsNull = ult(T.Offset, Term::word(1 << 16)),
                 Fails = T.When & Touches;
      fault(R, FaultKind::NullAccess, Fails & IsNull);
      fault(R, FaultKind::OutOfBounds, Fails & ~IsNull);
      if (R.isAbstract())
        assume(R, ~Fails);
      if (!R.Now.When)
        break;
      continue;
    }
    const Object &O = R.Objects[T.Object];
    const Term IsAlive = R.Objects.contents(R.Now.Bytes, T.Object).IsAlive;
    Term Fits = ule(Size, O.Size);
    Fits &= ule(T.Offset, O.Size - Size);
    Term IsValid = IsAlive & Fits;
    if (Writes && O.IsConstant)
      IsValid = Term::truth(false);
    if (!IsValid.isTrue() && !R.isAbstract()) {
      const Term Fails = T.When & Touches;
      fault(R, FaultKind::UseAfterFree, Fails & ~IsAlive);
      fault(R, FaultKind::OutOfBounds, Fails & ~Fits);
      if (Writes && O.IsConstant)
        fault(R, FaultKind::Undefined, Fails);
      if (IsValid.isFalse())
        continue;
      IsValid = Term::truth(true);
    }
    Places.push_back({T, IsValid});
  }
  if (!R.Now.When)
    Places.clear();
  if (Places.size() == 1)
    Places[0].When = Term::truth(true);
  return Places;
}

/// Lists the offsets that \p At may have within its object. If they are too
/// many, an exact run pins it, and an abstract one fails.
static bool listOffsets(Run &R, Place &At, uint64_t Size, size_t Most,
                        SmallVector<uint64_t> &Offsets) {
  const uint64_t Room = R.Objects[At.Object].Size.max();
  if (Room < Size || listValues(At.Offset, Room - Size, Most, Offsets))
    return true;
  if (R.isAbstract())
    return false;
  At.Offset = pin(R, At.Offset, "an index into a large array");
  return listValues(At.Offset, Room - Size, Most, Offsets);
}

/// Chooses by the bits of \p Offset, which makes for a small circuit.
static Bytes readAmong(Run &R, const Contents &Of, ObjectId Id, Term Offset,
                       ArrayRef<uint64_t> Offsets, unsigned Size) {
  if (Offsets.size() == 1)
    return R.Objects.read(Of, Id, Offsets[0], Size);
  const unsigned Bit = llvm::Log2_64(Offsets.front() ^ Offsets.back());
  const size_t Split =
      llvm::partition_point(Offsets,
                            [&](uint64_t At) { return !(At >> Bit & 1); }) -
      Offsets.begin();
  const Bytes Low =
                  readAmong(R, Of, Id, Offset, Offsets.take_front(Split), Size),
              High =
                  readAmong(R, Of, Id, Offset, Offsets.drop_front(Split), Size);
  const Term IsHigh = extract(Offset, Bit, 1);
  return {ite(IsHigh, High.Value, Low.Value),
          ite(IsHigh, High.AreSet, Low.AreSet)};
}

static Bytes readAt(Run &R, Place At, unsigned Size) {
  const Contents Of = R.Objects.contents(R.Now.Bytes, At.Object);
  if (At.Offset.isConstant() && At.IsValid.isTrue())
    return R.Objects.read(Of, At.Object, At.Offset.value(), Size);
  SmallVector<uint64_t> Offsets;
  if (At.IsValid.isFalse() || !listOffsets(R, At, Size, MostReads, Offsets) ||
      Offsets.empty())
    return {R.arbitrary(8 * Size), Term::truth(true)};
  Bytes Read = readAmong(R, Of, At.Object, At.Offset, Offsets, Size);
  if (!At.IsValid.isTrue())
    Read.Value = ite(At.IsValid, Read.Value, R.arbitrary(8 * Size));
  return Read;
}

/// Reads \p Size bytes that lie \p Further on than the places.
static Bytes read(Run &R, ArrayRef<Place> Places, uint64_t Further,
                  unsigned Size) {
  if (Places.empty())
    return {R.arbitrary(8 * Size), Term::truth(true)};
  Bytes All;
  for (Place At : Places) {
    At.Offset = At.Offset + Further;
    const Bytes One = readAt(R, At, Size);
    All = !All.Value.exists() ? One
                              : Bytes{ite(At.When, One.Value, All.Value),
                                      ite(At.When, One.AreSet, All.AreSet)};
  }
  return All;
}

/// Makes arbitrary an object and its aliases.
static void forgetObject(Run &R, ObjectId Id) {
  Contents &Own = R.Objects.edit(R.Now.Bytes, Id);
  Own = {Own.IsAlive, R.Objects.arbitraryFill(), {}};
  R.Objects.forgetAliases(R.Now.Bytes, Id);
}

/// Returns whether what an abstract run writes there is worth keeping.
static bool prepareToWrite(Run &R, ArrayRef<Place> Places) {
  if (!R.isAbstract())
    return true;
  bool IsLost = false;
  for (const Place &At : Places) {
    if (At.IsValid.isTrue())
      continue;
    if (R.Objects[At.Object].Is == Kind::Foreign) {
      IsLost = true;
    } else if (Term &Strays = R.Abstract.Strays; Strays.exists()) {
      Strays |= R.Now.When->Whole & At.When & ~At.IsValid;
    } else if (mayHold(R, At.When & ~At.IsValid)) {
      R.Objects.forget(R.Now.Bytes, /*EvenPrivate=*/true);
      return false;
    }
  }
  if (IsLost)
    for (const Place &At : Places)
      if (!R.Objects[At.Object].IsConstant)
        forgetObject(R, At.Object);
  return !IsLost;
}

static void write(Run &R, ArrayRef<Place> Places, uint64_t Further, Bytes New,
                  Term If) {
  if (R.isAbstract())
    R.Objects.expose(New.Value);
  for (Place At : Places) {
    if (At.IsValid.isFalse())
      continue;
    At.Offset = At.Offset + Further;
    SmallVector<uint64_t> Offsets;
    if (!listOffsets(R, At, New.Value.width() / 8, MostWrites, Offsets)) {
      forgetObject(R, At.Object);
      continue;
    }
    Contents &Own = R.Objects.edit(R.Now.Bytes, At.Object);
    const Term Applies = If & At.When;
    for (uint64_t Offset : Offsets)
      R.Objects.write(Own, At.Object, Offset, New,
                      Applies & eq(At.Offset, Offset));
  }
}

static void finishWriting(Run &R, ArrayRef<Place> Places) {
  if (R.isAbstract())
    for (const Place &At : Places)
      R.Objects.forgetAliases(R.Now.Bytes, At.Object);
}

Term load(Run &R, Term Pointer, unsigned Size, bool MustBeSet) {
  const Bytes Read =
      read(R, locate(R, Pointer, Term::word(Size), /*Writes=*/false), 0, Size);
  if (MustBeSet)
    fault(R, FaultKind::UninitializedRead, ~Read.AreSet);
  return Read.Value;
}

void store(Run &R, Term Pointer, Term Value) {
  const auto Places =
      locate(R, Pointer, Term::word(Value.width() / 8), /*Writes=*/true);
  if (R.isAbstract())
    R.Objects.expose(Value);
  if (!prepareToWrite(R, Places))
    return;
  write(R, Places, 0, {Value, Term::truth(true)}, Term::truth(true));
  finishWriting(R, Places);
}

/// The most bytes that an operation on \p Size of them at \p Places is to
/// handle one by one. Nothing if an abstract run cannot afford them.
static std::optional<uint64_t> extentOf(Run &R, ArrayRef<Place> Places,
                                        Term &Size) {
  uint64_t Room = 0;
  for (const Place &At : Places)
    Room = std::max(Room, R.Objects[At.Object].Size.max());
  if (!Size.isConstant() && std::min(Size.max(), Room) > MostGuardedBytes) {
    if (R.isAbstract())
      return std::nullopt;
    Size = pin(R, Size, "a size");
  }
  const uint64_t Extent = std::min(Size.max(), Room);
  if (Extent <= (R.isAbstract() ? MostReads : MostBytes))
    return Extent;
  if (!R.isAbstract())
    cut(R, "a very large copy");
  return std::nullopt;
}

/// Writes to \p Size bytes the pieces that \p PieceAt gives for each offset.
static void
writePieces(Run &R, ArrayRef<Place> Places, Term Size,
            llvm::function_ref<Bytes(uint64_t At, uint64_t Most)> PieceAt) {
  const std::optional<uint64_t> Extent = extentOf(R, Places, Size);
  // All is read first, since the two ranges may overlap.
  std::vector<Bytes> Pieces;
  for (uint64_t At = 0; Extent && At < *Extent && R.Now.When;) {
    if (R.Effort.isExhausted() || R.Pool.isFull()) {
      return cut(R, "the end of the budget", /*IsForEffort=*/true);
    }
    // Below its least size, the whole of a piece is written.
    Pieces.push_back(PieceAt(At, At < Size.min() ? Size.min() - At : 1));
    At += Pieces.back().Value.width() / 8;
  }
  if (!R.Now.When || !prepareToWrite(R, Places))
    return;
  uint64_t At = 0;
  for (const Bytes &Piece : Pieces) {
    write(R, Places, At, Piece, ult(Term::word(At), Size));
    At += Piece.Value.width() / 8;
  }
  for (const Place &Lost : Places)
    if (!Extent && !Lost.IsValid.isFalse())
      forgetObject(R, Lost.Object);
  finishWriting(R, Places);
}

void copy(Run &R, Term To, Term From, Term Size) {
  const auto Sources = locate(R, From, Size, /*Writes=*/false),
             Places = locate(R, To, Size, /*Writes=*/true);
  writePieces(R, Places, Size, [&](uint64_t At, uint64_t Most) {
    // A stored value is copied whole, so that a pointer stays one.
    unsigned Length = At % 8 == 0 && Most >= 8 ? 8 : 1;
    if (Sources.size() == 1 && Sources[0].Offset.isConstant()) {
      const ObjectId Id = Sources[0].Object;
      const Contents Of = R.Objects.contents(R.Now.Bytes, Id);
      const uint64_t Offset = Sources[0].Offset.value() + At;
      const Cell First = R.Objects.cell(Of, Id, Offset);
      for (Length = 1; Length < std::min<uint64_t>(Most, 16); ++Length)
        if (R.Objects.cell(Of, Id, Offset + Length) !=
            Cell{First.Whole, First.IsSet, First.Index + Length})
          break;
      return read(R, Sources, At, Length);
    }
    Bytes Piece = read(R, Sources, At, Length);
    // Its padding must not make the rest of a word count as unset.
    if (Length > 1)
      Piece.AreSet = Term::truth(true);
    return Piece;
  });
}

void fill(Run &R, Term To, Term Byte, Term Size) {
  const auto Places = locate(R, To, Size, /*Writes=*/true);
  if (Places.size() == 1 && Places[0].IsValid.isTrue() &&
      Places[0].Offset == Term::word(0) && Byte == Term(8, 0) &&
      Size == R.Objects[Places[0].Object].Size) {
    Contents &Own = R.Objects.edit(R.Now.Bytes, Places[0].Object);
    Own = {Own.IsAlive, zeroFill(), {}};
    return finishWriting(R, Places);
  }
  writePieces(R, Places, Size, [&](uint64_t, uint64_t) {
    return Bytes{Byte, Term::truth(true)};
  });
}

} // namespace gbt::sym
