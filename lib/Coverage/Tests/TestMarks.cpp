// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/TestMarks.h"
#include "gbt/Support/Git.h"

namespace gbt {

static std::string keyOf(Mark Kind) { return {'\0', char(Kind)}; }

void addMark(Session &S, Mark Kind, StringRef Text) {
  S.Tests.try_emplace(keyOf(Kind) + Text.str());
}

std::vector<StringRef> marksOf(const Session &S, Mark Kind) {
  const std::string Key = keyOf(Kind);
  std::vector<StringRef> Texts;
  for (auto At = S.Tests.lower_bound(Key);
       At != S.Tests.end() && At->first.starts_with(Key); ++At)
    Texts.push_back(StringRef(At->first).drop_front(Key.size()));
  return Texts;
}

std::string currentCommit(StringRef Folder) {
  return llvm::expectedToOptional(
             askGitForLine(Folder,
                           {"rev-parse", "--verify", "--quiet", "HEAD"}))
      .value_or("");
}

std::optional<StringRef> servedPrefix(const NamedTest &Test) {
  StringRef Prefix = Test.Name;
  if (!Test.Info.OuterLength || !Prefix.consume_back("* (set-up)"))
    return std::nullopt;
  return Prefix;
}

} // namespace gbt
