// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Edits.h"
#include "gbt/Support/Alignment.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

namespace {
/// The lines of a file on which tokens start.
class Lines {
public:
  explicit Lines(const LexedFile &File);

  ArrayRef<uint64_t> hashes() const { return Hashes; }
  /// \p Line may be one past the last.
  uint32_t firstToken(uint32_t Line) const { return Starts[Line]; }
  uint64_t hash(uint32_t Begin, uint32_t End) const {
    return hashTokens(File,
                      llvm::to_vector(llvm::seq(Starts[Begin], Starts[End])));
  }
  size_t awkwardness(uint32_t Line) const;

private:
  const LexedFile &File;
  std::vector<uint32_t> Starts;
  std::vector<uint64_t> Hashes;
};
} // namespace

Lines::Lines(const LexedFile &File) : File(File) {
  for (auto [Index, Token] : llvm::enumerate(File.Tokens))
    if (!Index || Token.Line != File.Tokens[Index - 1].Line)
      Starts.push_back(Index);
  Starts.push_back(File.Tokens.size());
  for (uint32_t Line = 0; Line + 1 < Starts.size(); ++Line)
    Hashes.push_back(hash(Line, Line + 1));
}

/// How unlikely it is that a run of added or removed lines starts with \p Line.
size_t Lines::awkwardness(uint32_t Line) const {
  const StringRef First = File.spelling(Starts[Line]);
  if (First == "}" || First == "{")
    return StringRef::npos;
  const StringRef Before =
      StringRef(File.Text).take_front(File.Tokens[Starts[Line]].Offset);
  const StringRef Indent = Before.substr(Before.rtrim(" \t").size());
  return Indent.size() + 7 * Indent.count('\t');
}

/// Lines that are added beside their like can be read in several ways. People
/// add whole statements, so of these two the first is right:
///
///    if (a)            if (a)
///      return 1;      +  return 1;
///   +if (b)           +if (b)
///   +  return 1;         return 1;
///
/// \p H may move \p Up and \p Down lines, at most.
static Hunk slide(Hunk H, const Lines &Old, const Lines &New, uint32_t Up,
                  uint32_t Down) {
  if (H.oldSize() && H.newSize())
    return H;
  const Lines &Side = H.newSize() ? New : Old;
  const uint32_t Begin = H.newSize() ? H.NewBegin : H.OldBegin;
  const uint32_t Size = H.oldSize() + H.newSize();
  auto Repeats = [&](uint32_t Line) {
    return Side.hashes()[Line] == Side.hashes()[Line + Size];
  };
  uint32_t Line = Begin;
  while (Begin - Line < Up && Repeats(Line - 1))
    --Line;
  uint32_t Best = Line;
  while (Line < Begin + Down && Repeats(Line))
    if (Side.awkwardness(++Line) <= Side.awkwardness(Best))
      Best = Line;
  for (uint32_t *Index : {&H.OldBegin, &H.OldEnd, &H.NewBegin, &H.NewEnd})
    *Index = *Index + Best - Begin;
  return H;
}

Edits::Edits(const LexedFile &OldFile, const LexedFile &NewFile)
    : Written(NewFile.Tokens.size()), FollowsCut(NewFile.Tokens.size() + 1) {
  const Lines Old(OldFile), New(NewFile);
  if (Old.hash(0, Old.hashes().size()) == New.hash(0, New.hashes().size()))
    return;
  const std::vector<Hunk> Hunks = findHunks(Old.hashes(), New.hashes());
  uint32_t Floor = 0;
  for (auto [Index, Found] : llvm::enumerate(Hunks)) {
    const uint32_t Ceiling = Index + 1 < Hunks.size()
                                 ? Hunks[Index + 1].NewBegin
                                 : New.hashes().size();
    const Hunk H =
        slide(Found, Old, New, Found.NewBegin - Floor, Ceiling - Found.NewEnd);
    Floor = H.NewEnd;
    if (!H.newSize())
      FollowsCut.set(New.firstToken(H.NewBegin));
    else if (Old.hash(H.OldBegin, H.OldEnd) != New.hash(H.NewBegin, H.NewEnd))
      Written.set(New.firstToken(H.NewBegin), New.firstToken(H.NewEnd));
  }
}

bool Edits::touch(uint32_t First, uint32_t Last) const {
  return Written.find_first_in(First, Last + 1) >= 0 ||
         FollowsCut.find_first_in(First + 1, Last + 1) >= 0;
}

} // namespace gbt
