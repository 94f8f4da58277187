// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/ModelListing.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <map>

namespace gbt {

static char idPrefix(ItemKind Kind) {
  if (Kind == ItemKind::Program)
    return 'P';
  if (Kind == ItemKind::Block)
    return 'B';
  return isStatement(Kind) ? 'S' : 'E';
}

/// A file below the current folder goes by its path from there.
static FileName nameOf(StringRef Path) {
  llvm::SmallString<128> Here;
  StringRef Relative = Path;
  bool IsBelow = !llvm::sys::fs::current_path(Here) &&
                 Relative.consume_front(Here) && Relative.consume_front("/");
  return {(IsBelow ? Relative : Path).str(), Path.str(), IsBelow};
}

Expected<ModelListing>
listModel(Unit U, llvm::function_ref<LexedFile(std::string)> Lex) {
  ModelListing Listing;
  llvm::StringMap<const SourceFile *> ByPath;
  std::vector<std::pair<const SourceFile *, std::vector<uint32_t>>> Inclusions;
  for (const Source &S : U.Sources) {
    const SourceFile *&File = ByPath[S.Path];
    if (!File) {
      auto Buffer = llvm::MemoryBuffer::getFile(S.Path);
      if (!Buffer)
        return llvm::createStringError("cannot read '" + S.Path +
                                       "': " + Buffer.getError().message());
      Listing.Files.push_back(std::make_unique<SourceFile>(
          nameOf(S.Path), Lex((*Buffer)->getBuffer().str())));
      File = Listing.Files.back().get();
    }
    std::optional<std::vector<uint32_t>> Live = matchSource(S, File->lexed());
    if (!Live)
      return llvm::createStringError(
          "'" + S.Path + "' changed while it was read; run the command again");
    Inclusions.emplace_back(File, std::move(*Live));
  }
  auto Locate = [&](const Place &At) {
    const auto &[File, Live] = Inclusions[At.Source];
    return Range{File, Live[At.First], Live[At.Last]};
  };

  std::map<char, unsigned> LastId;
  for (Function &F : U.Functions) {
    ListedFunction &Listed = Listing.Functions.emplace_back();
    Listed.At = Locate(F.At);
    for (const Item &I : F.Items) {
      char Prefix = idPrefix(I.Kind);
      Listed.Items.push_back(
          {Prefix + std::to_string(++LastId[Prefix]), Locate(I.At)});
    }
    Listed.Model = std::move(F);
  }
  for (Omission &O : U.Omissions)
    Listing.Omissions.push_back({Locate(O.At), std::move(O.Reason)});
  return Listing;
}

static bool hasName(const ListedFunction &F, StringRef Name) {
  StringRef Qualifiers = F.Model.Name;
  return Qualifiers.consume_back(Name) &&
         (Qualifiers.empty() || Qualifiers.ends_with("::"));
}

Error selectFunctions(ModelListing &Listing, ArrayRef<std::string> Names) {
  for (StringRef Name : Names) {
    if (llvm::any_of(Listing.Functions,
                     [&](const ListedFunction &F) { return hasName(F, Name); }))
      continue;
    SmallVector<StringRef> Known;
    for (const ListedFunction &F : Listing.Functions)
      Known.push_back(F.Model.Name);
    return unknownName("function", Name, Known);
  }
  llvm::erase_if(Listing.Functions, [&](const ListedFunction &F) {
    return llvm::none_of(Names,
                         [&](StringRef Name) { return hasName(F, Name); });
  });
  return Error::success();
}

} // namespace gbt
