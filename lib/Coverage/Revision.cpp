// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Revision.h"
#include "ProjectFiles.h"
#include "Renames.h"
#include "SourceTree.h"
#include "gbt/Support/Git.h"
#include "gbt/Support/SourceKind.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

namespace gbt {

namespace fs = llvm::sys::fs;
using llvm::createStringError;

/// An answer that serves only to word a message.
static std::string hint(StringRef Top, ArrayRef<std::string> Arguments) {
  return llvm::expectedToOptional(askGitForLine(Top, Arguments)).value_or("");
}

static bool isShallow(StringRef Top) {
  return hint(Top, {"rev-parse", "--is-shallow-repository"}) == "true";
}

constexpr StringRef Deepen =
    "this clone is shallow, so deepen it with 'git fetch --unshallow', or in "
    "CI with 'fetch-depth: 0' or 'GIT_DEPTH: 0'";

static Error unknownRevision(StringRef Top, StringRef Name) {
  const std::string Refs =
      hint(Top, {"for-each-ref", "--format=%(refname:lstrip=2)"}) + "\nHEAD";
  const auto Known = llvm::to_vector(llvm::split(Refs, '\n'));
  const StringRef Ref = Name.take_front(Name.find_first_of("~^@"));
  // A clone in CI often has the branch only as that of a remote.
  const auto *Remote = llvm::find_if(
      Known, [&](StringRef Other) { return Other.split('/').second == Ref; });
  const StringRef Nearest =
      Remote == Known.end() ? nearestName(Ref, Known) : *Remote;

  std::string Message = ("unknown revision '" + Name + "'").str();
  const bool Suggests = !Nearest.empty() && !llvm::is_contained(Known, Ref);
  if (Name.contains(".."))
    Message += "; name one revision, not a range";
  else if (isShallow(Top))
    Message += "; " + Deepen.str();
  else if (llvm::is_contained(Known, Ref))
    Message += "; the history does not reach that far";
  else if (!Suggests)
    Message += "; check the name, or get it with 'git fetch'";
  if (Suggests)
    Message +=
        ("; did you mean '" + Nearest + Name.substr(Ref.size()) + "'?").str();
  return createStringError(Message);
}

Expected<Revision> Revision::mergeBase(StringRef Folder, StringRef Name) {
  if (Name.empty())
    return createStringError("--diff needs a revision, such as origin/main");
  std::string Top, Named, Base;
  if (Error E =
          askGitForLine(Folder, {"rev-parse", "--show-toplevel"}).moveInto(Top))
    return createStringError("--diff needs the git repository of '" + Folder +
                             "': " + llvm::toString(std::move(E)));
  Named = hint(Top, {"rev-parse", "--verify", "--quiet", "--end-of-options",
                     (Name + "^{commit}").str()});
  if (Named.empty() || !llvm::all_of(Named, llvm::isHexDigit))
    return unknownRevision(Top, Name);
  if (Error E =
          askGitForLine(Top, {"merge-base", Named, "HEAD"}).moveInto(Base))
    return E;
  if (Base.empty())
    return createStringError(
        "'" + Name + "' and HEAD have no commit in common; " +
        (isShallow(Top) ? Deepen : "name a revision that HEAD branched from"));
  return load(realPath(Top), Base);
}

Expected<Revision> Revision::load(StringRef Top, StringRef Commit) {
  // A record is "MODE ... OBJECT ...\tNAME".
  auto List = [&](ArrayRef<std::string> Command, size_t ObjectField,
                  Entries &Out) -> Error {
    Expected<std::vector<std::string>> Records = askGitForRecords(Top, Command);
    if (!Records)
      return Records.takeError();
    for (StringRef Record : *Records) {
      auto [Head, Name] = Record.split('\t');
      const auto Fields = llvm::to_vector(llvm::split(Head, ' '));
      if (Fields.size() > ObjectField)
        Out[Name.str()] = {Fields[ObjectField].str(), Fields[0] == "160000"};
    }
    return Error::success();
  };
  Revision R;
  R.Top = Top.rtrim('/').str() + "/";
  R.Commit = Commit;
  Error E = List({"ls-tree", "-r", "-z", R.Commit}, 2, R.Committed);
  if (!E)
    E = List({"ls-files", "--stage", "-z"}, 1, R.Staged);
  if (E)
    return createStringError("cannot read the commit " + Commit + " in '" +
                             Top + "': " + llvm::toString(std::move(E)) + "; " +
                             (isShallow(Top) ? Deepen : "try 'git fetch'"));
  return R;
}

bool Revision::tracks(StringRef Path) const {
  return Path.consume_front(Top) && Staged.contains(Path);
}

Expected<std::vector<std::string>>
Revision::filesChangedSince(StringRef Other) const {
  // It may come from a data file, and must not be taken for an option.
  if (Other.empty() || !llvm::all_of(Other, llvm::isHexDigit))
    return createStringError("not the hash of a commit");
  Expected<std::vector<std::string>> Names = askGitForRecords(
      Top, {"diff", "--name-only", "-z", "--no-renames", "--no-ext-diff",
            "--ignore-submodules=none", Other.str(), "--"});
  if (Names)
    for (std::string &Name : *Names)
      Name.insert(0, Top);
  return Names;
}

Expected<std::vector<std::string>> Revision::changedFiles() const {
  std::vector<std::string> Names, Untracked;
  if (Error E = filesChangedSince(Commit).moveInto(Names))
    return E;
  if (Error E = askGitForRecords(
                    Top, {"ls-files", "-z", "--others", "--exclude-standard"})
                    .moveInto(Untracked))
    return E;
  BuildFolders Builds(Top);
  for (const std::string &Name : Untracked)
    if (!Builds.hold(Name))
      Names.push_back(Top + Name);
  return Names;
}

StringRef Revision::submoduleOf(StringRef Name) const {
  while (!(Name = llvm::sys::path::parent_path(Name)).empty())
    if (auto Found = Committed.find(Name);
        Found != Committed.end() && Found->second.IsSubmodule)
      return Found->first;
  return "";
}

static bool isBlobOf(StringRef Object, StringRef Text) {
  const std::string Blob =
      "blob " + std::to_string(Text.size()) + '\0' + Text.str();
  const ArrayRef<uint8_t> Bytes = llvm::arrayRefFromStringRef(Blob);
  constexpr size_t DigitsOfSHA1 = 40;
  return Object.equals_insensitive(
      Object.size() == DigitsOfSHA1 ? llvm::toHex(llvm::SHA1::hash(Bytes))
                                    : llvm::toHex(llvm::SHA256::hash(Bytes)));
}

Expected<std::vector<std::string>>
Revision::readBlobs(ArrayRef<std::string> Names) const {
  std::string Objects, Output;
  for (const std::string &Name : Names)
    Objects += Committed.at(Name).Object + '\n';
  if (Error E = askGit(Top, {"cat-file", "--batch=%(objectsize)"}, Objects)
                    .moveInto(Output))
    return E;
  std::vector<std::string> Blobs;
  StringRef Rest = Output;
  for (const std::string &Name : Names) {
    size_t Size = 0;
    if (Rest.consumeInteger(10, Size) || !Rest.consume_front("\n"))
      return createStringError("git lacks '" + Name + "' of the commit " +
                               Commit + "; try 'git fetch'");
    Blobs.push_back(Rest.take_front(Size).str());
    Rest = Rest.substr(Size + 1);
  }
  return Blobs;
}

Error Revision::dropGenerated(std::vector<std::string> &Names) const {
  // Without the dot, a leading colon would be magic.
  std::string Input;
  for (const std::string &Name : Names)
    Input += "./" + Name + '\0';
  Expected<std::vector<std::string>> Records = askGitForRecords(
      Top, {"check-ignore", "--no-index", "--stdin", "-z"}, Input);
  if (!Records)
    return Records.takeError();
  llvm::StringSet<> Ignored;
  Ignored.insert(Records->begin(), Records->end());
  BuildFolders Builds(Top);
  llvm::erase_if(Names, [&](const std::string &Name) {
    return !Staged.contains(Name) &&
           (Ignored.contains("./" + Name) || Builds.hold(Name));
  });
  return Error::success();
}

Expected<std::vector<std::string>>
Revision::textsBeforeRenaming(ArrayRef<std::string> Added,
                              TextReader Read) const {
  using llvm::sys::path::extension;
  llvm::StringSet<> Extensions;
  for (const std::string &Name : Added)
    Extensions.insert(extension(Name));
  std::vector<std::string> Deleted, Blobs;
  for (const auto &[Name, Then] : Committed)
    if (!Then.IsSubmodule &&
        (sourceKind(Name) || Extensions.contains(extension(Name))) &&
        !fs::exists(Top + Name))
      Deleted.push_back(Name);
  if (Error E = readBlobs(Deleted).moveInto(Blobs))
    return E;

  std::vector<std::string> Before(Added.size());
  for (auto [New, Old] :
       findRenames(Blobs, Added,
                   [&](const std::string &Name) { return Read(Top + Name); }))
    Before[New] = std::move(Blobs[Old]);
  return Before;
}

Expected<Revision::Texts> Revision::formerTextsIn(StringRef Submodule,
                                                  ArrayRef<std::string> Paths,
                                                  TextReader Read) const {
  const std::string &Then = Committed.find(Submodule)->second.Object;
  if (fs::exists(Top + Submodule + "/.git")) {
    Expected<Revision> Inner = load(Top + Submodule.str(), Then);
    if (!Inner)
      return Inner.takeError();
    return Inner->formerTexts(Paths, Read);
  }
  // It is not checked out, so all that is known is whether it has moved on.
  Texts Former;
  auto Now = Staged.find(Submodule);
  if (Now == Staged.end() || Now->second.Object != Then)
    for (const std::string &Path : Paths)
      Former.try_emplace(Path);
  return Former;
}

Expected<Revision::Texts> Revision::formerTexts(ArrayRef<std::string> Paths,
                                                TextReader Read) const {
  std::vector<std::string> Edited, Added;
  std::map<StringRef, std::vector<std::string>> BySubmodule;
  for (const std::string &Path : Paths) {
    StringRef Name = Path;
    if (!Name.consume_front(Top))
      continue;
    auto Then = Committed.find(Name);
    if (StringRef Submodule = submoduleOf(Name); !Submodule.empty())
      BySubmodule[Submodule].push_back(Path);
    else if (Then == Committed.end() || Then->second.IsSubmodule)
      Added.push_back(Name.str());
    else if (!isBlobOf(Then->second.Object, Read(Path)))
      Edited.push_back(Name.str());
  }

  Texts Former;
  auto Add = [&](ArrayRef<std::string> Names,
                 Expected<std::vector<std::string>> Blobs) {
    if (Blobs)
      for (auto [Name, Blob] : llvm::zip_equal(Names, *Blobs))
        Former[Top + Name] = std::move(Blob);
    return Blobs.takeError();
  };
  if (Error E = Add(Edited, readBlobs(Edited)))
    return E;
  if (Error E = dropGenerated(Added))
    return E;
  if (!Added.empty())
    if (Error E = Add(Added, textsBeforeRenaming(Added, Read)))
      return E;
  for (const auto &[Submodule, Within] : BySubmodule) {
    Expected<Texts> Inner = formerTextsIn(Submodule, Within, Read);
    if (!Inner)
      return Inner.takeError();
    Former.merge(*Inner);
  }
  return Former;
}

} // namespace gbt
