// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Source.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

bool isNamedBy(StringRef Path, ArrayRef<std::string> Names) {
  return llvm::any_of(Names, [&](const std::string &Name) {
    return Path.ends_with("/" + Name) || llvm::sys::fs::equivalent(Path, Name);
  });
}

/// For each directive that opens an arm, the index of the one that ends it.
/// Where there is none, the index is past the end.
static std::vector<size_t> findArmEnds(ArrayRef<Directive> Directives) {
  std::vector<size_t> Ends(Directives.size(), Directives.size());
  SmallVector<size_t> Open;
  for (auto [Index, D] : llvm::enumerate(Directives)) {
    bool Closes =
        D.Is == Directive::Kind::Else || D.Is == Directive::Kind::Endif;
    if (Closes && !Open.empty())
      Ends[Open.pop_back_val()] = Index;
    if (D.Is == Directive::Kind::If || D.Is == Directive::Kind::Else)
      Open.push_back(Index);
  }
  return Ends;
}

std::vector<uint32_t>
liveTokens(const LexedFile &File,
           llvm::function_ref<bool(const Directive &End)> IsTaken) {
  ArrayRef<Directive> Directives = File.Directives;
  std::vector<size_t> ArmEnds = findArmEnds(Directives);
  std::vector<uint32_t> Live;
  Live.reserve(File.Tokens.size());
  uint32_t Next = 0;
  for (size_t Index = 0; Index < Directives.size();) {
    llvm::append_range(Live, llvm::seq(Next, Directives[Index].Begin));
    size_t End = ArmEnds[Index];
    if (End < Directives.size() && !IsTaken(Directives[End])) {
      Next = Directives[End].Begin;
      Index = End;
    } else {
      Next = Directives[Index++].End;
    }
  }
  llvm::append_range(Live, llvm::seq<uint32_t>(Next, File.Tokens.size()));
  return Live;
}

uint64_t hashTokens(const LexedFile &File, ArrayRef<uint32_t> Tokens) {
  size_t Size = 0;
  for (uint32_t Token : Tokens)
    Size += File.Tokens[Token].Length + 1;
  // Each is followed by a zero.
  std::string Spellings(Size, '\0');
  char *Next = Spellings.data();
  for (uint32_t Token : Tokens)
    Next = llvm::copy(File.spelling(Token), Next) + 1;
  std::erase(Spellings, '\r');
  return llvm::xxh3_64bits(Spellings);
}

uint64_t hashDirective(const LexedFile &File, const Directive &D) {
  return hashTokens(File, llvm::to_vector(llvm::seq(D.Begin, D.End)));
}

bool definesAll(const LexedFile &File, ArrayRef<uint64_t> Hashes) {
  if (Hashes.empty())
    return true;
  std::vector<uint64_t> Defined;
  for (const Directive &D : File.Directives)
    if (D.Is == Directive::Kind::Define)
      Defined.push_back(hashDirective(File, D));
  llvm::sort(Defined);
  return llvm::all_of(Hashes, [&](uint64_t Hash) {
    return llvm::binary_search(Defined, Hash);
  });
}

std::optional<std::vector<uint32_t>> matchSource(const Source &Compiled,
                                                 const LexedFile &File) {
  size_t Arm = 0;
  std::vector<uint32_t> Live = liveTokens(File, [&](const Directive &) {
    return Arm < Compiled.Arms.size() && Compiled.Arms[Arm++];
  });
  if (hashTokens(File, Live) != Compiled.CodeHash ||
      !definesAll(File, Compiled.MacroHashes))
    return std::nullopt;
  return Live;
}

} // namespace gbt
