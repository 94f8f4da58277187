// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Tests.h"
#include "gbt/Coverage/TestMarks.h"

namespace gbt {

constexpr uint64_t OutcomeMask = 7, GeneratedFlag = 8;
constexpr unsigned OuterShift = 4;

StringRef name(TestOutcome O) {
  static constexpr StringRef Names[] = {"unknown", "skipped", "passed",
                                        "unfinished", "failed"};
  return Names[unsigned(O)];
}

void TestInfo::merge(const TestInfo &Other) {
  Ended = std::max(Ended, Other.Ended);
  IsGenerated |= Other.IsGenerated;
  OuterLength = std::max(OuterLength, Other.OuterLength);
}

uint64_t TestInfo::encode() const {
  const uint64_t Outer = OuterLength ? uint64_t(*OuterLength) + 1 : 0;
  return uint64_t(Ended) | (IsGenerated ? GeneratedFlag : 0) |
         Outer << OuterShift;
}

std::optional<TestInfo> TestInfo::decode(uint64_t Number, StringRef Name) {
  const uint64_t Outer = Number >> OuterShift;
  if ((Number & OutcomeMask) > uint64_t(TestOutcome::Failed) ||
      Outer > Name.size())
    return std::nullopt;
  TestInfo Info{TestOutcome(Number & OutcomeMask),
                (Number & GeneratedFlag) != 0};
  if (Outer)
    Info.OuterLength = Outer - 1;
  return Info;
}

std::optional<StringRef> NamedTest::outerName() const {
  if (!Info.OuterLength)
    return std::nullopt;
  return Name.take_front(*Info.OuterLength);
}

StringRef NamedTest::ownName() const {
  const uint32_t Outer = Info.OuterLength.value_or(0);
  return Outer ? Name.substr(Outer + 1) : Name;
}

TestList unite(ArrayRef<TestIndex> A, ArrayRef<TestIndex> B) {
  TestList Both(A.size() + B.size());
  Both.erase(
      std::set_union(A.begin(), A.end(), B.begin(), B.end(), Both.begin()),
      Both.end());
  return Both;
}

static TestIndex firstFrom(ArrayRef<NamedTest> Tests, StringRef Name) {
  return llvm::partition_point(
             Tests, [&](const NamedTest &T) { return T.Name < Name; }) -
         Tests.begin();
}

std::optional<TestIndex> findTest(ArrayRef<NamedTest> Tests, StringRef Name) {
  const TestIndex Found = firstFrom(Tests, Name);
  if (Found == Tests.size() || Tests[Found].Name != Name)
    return std::nullopt;
  return Found;
}

std::vector<TestList> runnableTests(ArrayRef<NamedTest> Tests) {
  std::vector<std::optional<TestIndex>> Outers(Tests.size());
  std::vector<bool> IsRunnable;
  for (auto [Test, Outer] : llvm::zip_equal(Tests, Outers)) {
    IsRunnable.push_back(!Test.Name.empty() && !servedPrefix(Test));
    if (Test.outerName())
      Outer = findTest(Tests, *Test.outerName());
    if (Outer && !servedPrefix(Test))
      IsRunnable[*Outer] = false;
  }
  std::vector<TestList> Lists(Tests.size());
  for (TestIndex Index = 0; Index < Tests.size(); ++Index) {
    if (IsRunnable[Index])
      for (std::optional<TestIndex> Up = Index; Up; Up = Outers[*Up])
        Lists[*Up].push_back(Index);
    const std::optional<StringRef> Prefix = servedPrefix(Tests[Index]);
    if (!Prefix)
      continue;
    for (TestIndex Served = firstFrom(Tests, *Prefix);
         Served < Tests.size() && Tests[Served].Name.starts_with(*Prefix);
         ++Served)
      if (IsRunnable[Served])
        Lists[Index].push_back(Served);
    // A program that runs one test may have that test's name.
    if (Outers[Index] && IsRunnable[*Outers[Index]])
      Lists[Index].push_back(*Outers[Index]);
  }
  for (TestList &List : Lists) {
    llvm::sort(List);
    List.erase(llvm::unique(List), List.end());
  }
  return Lists;
}

std::pair<std::string, TestInfo> innerTest(StringRef Outer, StringRef OwnName) {
  if (OwnName.empty() || OwnName == Outer)
    return {Outer.str(), {}};
  return {(Outer + (Outer.empty() ? "" : "/") + OwnName).str(),
          {.OuterLength = Outer.size()}};
}

} // namespace gbt
