// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Alignment.h"
#include "llvm/ADT/STLExtras.h"
#include <unordered_map>

namespace gbt {

/// An index into the old sequence, and one into the new.
using Match = std::pair<uint32_t, uint32_t>;

/// The longest chain of elements that each side has once, by patience sorting.
static std::vector<Match> matchUnique(ArrayRef<uint64_t> Old,
                                      ArrayRef<uint64_t> New, const Hunk &H) {
  struct Occurrences {
    uint32_t InOld = 0, InNew = 0, OldIndex = 0;
  };
  std::unordered_map<uint64_t, Occurrences> Seen;
  for (uint32_t Index = H.OldBegin; Index < H.OldEnd; ++Index) {
    Occurrences &O = Seen[Old[Index]];
    ++O.InOld;
    O.OldIndex = Index;
  }
  for (uint64_t Element : New.slice(H.NewBegin, H.newSize()))
    ++Seen[Element].InNew;

  constexpr size_t None = -1;
  std::vector<std::pair<Match, size_t>> Links;
  // For each length, the link that ends the best chain of that length.
  std::vector<size_t> Ends;
  for (uint32_t Index = H.NewBegin; Index < H.NewEnd; ++Index) {
    const Occurrences &O = Seen[New[Index]];
    if (O.InOld != 1 || O.InNew != 1)
      continue;
    const size_t Length =
        llvm::partition_point(
            Ends,
            [&](size_t Link) { return Links[Link].first.first < O.OldIndex; }) -
        Ends.begin();
    Ends.resize(std::max(Ends.size(), Length + 1));
    Ends[Length] = Links.size();
    Links.push_back({{O.OldIndex, Index}, Length ? Ends[Length - 1] : None});
  }
  std::vector<Match> Chain(Ends.size());
  size_t Link = Ends.empty() ? None : Ends.back();
  for (Match &M : llvm::reverse(Chain))
    std::tie(M, Link) = Links[Link];
  return Chain;
}

/// A longest common subsequence, or nothing if its table would be too large.
static std::vector<Match> matchCommon(ArrayRef<uint64_t> Old,
                                      ArrayRef<uint64_t> New, const Hunk &H) {
  constexpr size_t MostCells = 1 << 24;
  const size_t Rows = H.oldSize() + 1, Columns = H.newSize() + 1;
  if (Rows * Columns > MostCells)
    return {};
  std::vector<uint16_t> Table(Rows * Columns);
  auto Length = [&](size_t I, size_t J) -> uint16_t & {
    return Table[(I - H.OldBegin) * Columns + J - H.NewBegin];
  };
  for (size_t I = H.OldEnd; I-- > H.OldBegin;)
    for (size_t J = H.NewEnd; J-- > H.NewBegin;)
      Length(I, J) = Old[I] == New[J]
                         ? Length(I + 1, J + 1) + 1
                         : std::max(Length(I + 1, J), Length(I, J + 1));
  std::vector<Match> Matches;
  for (uint32_t I = H.OldBegin, J = H.NewBegin; Length(I, J);) {
    if (Old[I] == New[J])
      Matches.emplace_back(I++, J++);
    else
      ++(Length(I + 1, J) >= Length(I, J + 1) ? I : J);
  }
  return Matches;
}

std::vector<Hunk> findHunks(ArrayRef<uint64_t> Old, ArrayRef<uint64_t> New,
                            Hunk Within) {
  std::vector<Hunk> Hunks, Pending = {Within};
  while (!Pending.empty()) {
    Hunk H = Pending.back();
    Pending.pop_back();
    while (H.oldSize() && H.newSize() && Old[H.OldBegin] == New[H.NewBegin]) {
      ++H.OldBegin;
      ++H.NewBegin;
    }
    while (H.oldSize() && H.newSize() &&
           Old[H.OldEnd - 1] == New[H.NewEnd - 1]) {
      --H.OldEnd;
      --H.NewEnd;
    }
    if (!H.oldSize() && !H.newSize())
      continue;
    std::vector<Match> Matches = matchUnique(Old, New, H);
    if (Matches.empty())
      Matches = matchCommon(Old, New, H);
    for (auto [OldIndex, NewIndex] : llvm::reverse(Matches)) {
      Pending.push_back({OldIndex + 1, H.OldEnd, NewIndex + 1, H.NewEnd});
      H.OldEnd = OldIndex;
      H.NewEnd = NewIndex;
    }
    (Matches.empty() ? Hunks : Pending).push_back(H);
  }
  return Hunks;
}

std::vector<Hunk> findHunks(ArrayRef<uint64_t> Old, ArrayRef<uint64_t> New) {
  return findHunks(Old, New,
                   {0, uint32_t(Old.size()), 0, uint32_t(New.size())});
}

} // namespace gbt
