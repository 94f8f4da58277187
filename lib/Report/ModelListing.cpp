// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/ModelListing.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Model/Arms.h"
#include "gbt/Report/Wording.h"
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

/// Gives the items in \p File their presence, and lists its arms.
static void addConditions(ModelListing &Listing, const SourceFile &File,
                          ArrayRef<Source> Sources, const Family &Conditions) {
  const auto Found = Conditions.Files.find(File.name().Absolute);
  if (Found == Conditions.Files.end())
    return;
  auto Intern = [&](const Condition &C) -> const std::string * {
    std::optional<std::string> Text = conditionText(C);
    return Text ? &*Listing.Conditions.insert(*Text).first : nullptr;
  };
  const std::vector<Arm> Arms = findArms(File.lexed());
  std::vector<ListedArm> Listed;
  for (const FamilyArm &A : Found->second.Arms)
    Listed.push_back({&File, A, false, Intern(A.Presence)});
  const std::string *OfFile = Intern(Found->second.Presence);
  for (ListedFunction &F : Listing.Functions) {
    for (ListedItem &I : F.Items) {
      if (I.At.File != &File)
        continue;
      const ArmIndex Around = armAround(File.lexed(), Arms, I.At.First);
      I.Presence = Around == NoArm ? OfFile : Listed[Around].Presence;
    }
  }

  bool IsListed = false;
  for (const Source &S : Sources) {
    if (S.Path != File.name().Absolute || !S.IsMeasured)
      continue;
    IsListed = true;
    const std::vector<bool> Taken = takenArms(File.lexed(), Arms, S);
    for (auto [Index, A] : llvm::enumerate(Listed))
      A.IsCompiled |= Taken[Index];
  }
  // For each arm its index in the listing, and for a guard that of its parent.
  std::vector<ArmIndex> Renumbered;
  for (ListedArm &A : Listed) {
    if (A.Model.Parent != NoArm)
      A.Model.Parent = Renumbered[A.Model.Parent];
    Renumbered.push_back(A.Model.IsGuard ? A.Model.Parent
                                         : Listing.Arms.size());
    if (IsListed && !A.Model.IsGuard)
      Listing.Arms.push_back(A);
  }
}

static void addMacros(ModelListing &Listing, const Family &Conditions) {
  std::vector<Condition> All;
  for (const ListedArm &A : Listing.Arms)
    All.insert(All.end(), {A.Model.Written, A.Model.Presence});
  for (const Atom &A : atomsOf(All))
    for (StringRef Name : macrosOf(A))
      if (auto Macro = Conditions.Macros.find(Name);
          Macro != Conditions.Macros.end())
        Listing.Macros[Macro->first] = Macro->second.Is;
}

Expected<ModelListing>
listModel(Unit U, const Family &Conditions,
          llvm::function_ref<LexedFile(std::string)> Lex) {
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
  for (const std::unique_ptr<SourceFile> &File : Listing.Files)
    addConditions(Listing, *File, U.Sources, Conditions);
  addMacros(Listing, Conditions);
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
