// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Selection.h"
#include "SourceTree.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

static Error compile(StringRef Option, ArrayRef<std::string> Patterns,
                     std::vector<llvm::Regex> &Compiled) {
  for (const std::string &Pattern : Patterns) {
    std::string Cause;
    if (!llvm::Regex(Pattern).isValid(Cause))
      return llvm::createStringError(
          Option + " '" + Pattern +
          "' is not a POSIX extended regular expression: " + Cause);
    Compiled.emplace_back(Pattern);
  }
  return Error::success();
}

Expected<Selector> Selector::create(const Selection &S) {
  Selector Result(S);
  Result.CurrentFolder = realPath(absolutePath("."));
  if (Error E = compile("--filter", S.Filters, Result.Filters))
    return E;
  if (Error E = compile("--exclude", S.Excludes, Result.Excludes))
    return E;
  // What is no glob, such as "parse[", can still be the name of a test.
  for (const std::string &Test : S.Tests)
    if (auto Glob = llvm::expectedToOptional(llvm::GlobPattern::create(Test)))
      Result.Tests.push_back(std::move(*Glob));
  return Result;
}

/// The path of \p File from \p Folder, with leading ".." where need be.
static std::string pathFrom(StringRef Folder, StringRef File) {
  std::string Up;
  for (; !Folder.empty(); Folder = Folder.take_front(Folder.rfind('/'))) {
    if (std::optional<StringRef> Rest = relativeTo(File, Folder))
      return Up + Rest->str();
    Up += "../";
  }
  return Up + File.ltrim('/').str();
}

bool Selector::anyMatches(ArrayRef<llvm::Regex> Patterns,
                          const FileName &File) const {
  for (const std::string &Path :
       {File.Path, File.Absolute, pathFrom(CurrentFolder, File.Absolute)}) {
    for (const llvm::Regex &Pattern : Patterns) {
      SmallVector<StringRef> Groups;
      if (Pattern.match(Path, &Groups) && Groups.front().data() == Path.data())
        return true;
    }
  }
  return false;
}

bool Selector::isOnlyFile(const FileName &File) const {
  return realPath(File.Absolute) == realPath(absolutePath(S->OnlyFile)) ||
         (File.Path == S->OnlyFile && !llvm::sys::fs::exists(S->OnlyFile));
}

bool Selector::selectsFile(const FileName &File) {
  auto [Answer, IsNew] = Answers.try_emplace(&File);
  if (IsNew)
    Answer->second =
        (S->OnlyFile.empty() ? File.IsUnderRoot : isOnlyFile(File)) &&
        (Filters.empty() || anyMatches(Filters, File)) &&
        !anyMatches(Excludes, File);
  return Answer->second;
}

bool Selector::selectsTest(StringRef Name) const {
  return S->Tests.empty() || llvm::is_contained(S->Tests, Name) ||
         llvm::any_of(Tests, [&](const llvm::GlobPattern &Glob) {
           return Glob.match(Name);
         });
}

bool Selector::selectsConfig(StringRef Name) const {
  return S->Configs.empty() || llvm::is_contained(S->Configs, Name);
}

} // namespace gbt
