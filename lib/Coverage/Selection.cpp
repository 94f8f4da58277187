// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Selection.h"
#include "SourceTree.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

Error checkPattern(StringRef Option, StringRef Pattern) {
  std::string Cause;
  if (llvm::Regex(Pattern).isValid(Cause))
    return Error::success();
  return llvm::createStringError(
      Option + " '" + Pattern +
      "' is not a POSIX extended regular expression: " + Cause);
}

static Error compile(StringRef Option, ArrayRef<std::string> Patterns,
                     std::vector<llvm::Regex> &Compiled) {
  for (const std::string &Pattern : Patterns) {
    if (Error E = checkPattern(Option, Pattern))
      return E;
    Compiled.emplace_back(Pattern);
  }
  return Error::success();
}

Expected<Selector> Selector::create(const Selection &S) {
  Selector Result(S);
  Result.FiltersFolder = realPath(absolutePath(S.FiltersFolder));
  Result.ExcludesFolder = realPath(absolutePath(S.ExcludesFolder));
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

static bool anyMatches(ArrayRef<llvm::Regex> Patterns, StringRef Folder,
                       const FileName &File) {
  for (const std::string &Path :
       {File.Path, File.Absolute, pathFrom(Folder, File.Absolute)}) {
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
        (Filters.empty() || anyMatches(Filters, FiltersFolder, File)) &&
        !anyMatches(Excludes, ExcludesFolder, File);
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
