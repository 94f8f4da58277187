// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Selection.h"
#include "SourceTree.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"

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

namespace {
class TestPatterns {
public:
  explicit TestPatterns(ArrayRef<std::string> Patterns) {
    // What is no glob, such as "parse[", can still be the name of a test.
    for (StringRef Pattern : Patterns) {
      Names.insert(Pattern);
      if (Pattern.find_first_of("*?[\\") == StringRef::npos)
        continue;
      if (auto Glob =
              llvm::expectedToOptional(llvm::GlobPattern::create(Pattern)))
        Globs.push_back(std::move(*Glob));
    }
  }

  /// The tests must be asked about in order, so that an outer one comes first.
  bool match(const NamedTest &Test) {
    const StringRef Outer = Test.outerName().value_or("");
    if (!matchName(Test.Name) && !matchName(Test.ownName()) &&
        (Outer.empty() || (!Matched.contains(Outer) && !matchName(Outer))))
      return false;
    Matched.insert(Test.Name);
    return true;
  }

private:
  bool matchName(StringRef Name) const {
    return Names.contains(Name) ||
           llvm::any_of(Globs, [&](const llvm::GlobPattern &Glob) {
             return Glob.match(Name);
           });
  }

  llvm::DenseSet<StringRef> Names, Matched;
  std::vector<llvm::GlobPattern> Globs;
};
} // namespace

std::vector<NamedTest> selectTests(ArrayRef<NamedTest> All,
                                   const Selection &S) {
  TestPatterns Wanted(S.Tests), Unwanted(S.ExcludedTests);
  std::vector<NamedTest> Selected;
  for (const NamedTest &Test : All) {
    const bool IsWanted = S.Tests.empty() || Wanted.match(Test);
    if (!Unwanted.match(Test) && IsWanted &&
        !(S.ExcludesFailed && Test.Info.hasFailed()) &&
        !(S.ExcludesGenerated && Test.Info.IsGenerated))
      Selected.push_back(Test);
  }
  return Selected;
}

Expected<Selector> Selector::create(const Selection &S) {
  Selector Result(S);
  Result.FiltersFolder = realPath(absolutePath(S.FiltersFolder));
  Result.ExcludesFolder = realPath(absolutePath(S.ExcludesFolder));
  if (Error E = compile("--filter", S.Filters, Result.Filters))
    return E;
  if (Error E = compile("--exclude", S.Excludes, Result.Excludes))
    return E;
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

bool Selector::selectsConfig(StringRef Name) const {
  return S->Configs.empty() || llvm::is_contained(S->Configs, Name);
}

} // namespace gbt
