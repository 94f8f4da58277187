// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes sessions without a compiler, for the tests of results and reports.

#ifndef GBT_UNITTESTS_COVERAGE_MADESESSION_H
#define GBT_UNITTESTS_COVERAGE_MADESESSION_H

#include "../Model/FunctionBuilder.h"
#include "gbt/Coverage/Results.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

inline void PrintTo(const Tally &T, std::ostream *OS) {
  *OS << T.Covered << '/' << T.Total << " and " << T.Constant << " constant";
}

} // namespace gbt

namespace gbt::build {

/// Takes each word for a token.
inline LexedFile lexWords(std::string Text) {
  LexedFile File{std::move(Text)};
  SmallVector<StringRef> Words;
  llvm::SplitString(File.Text, Words);
  const SourceFile Lines({}, File);
  for (StringRef Word : Words) {
    const uint32_t Offset = Word.data() - File.Text.data();
    File.Tokens.push_back(
        {Offset, uint32_t(Word.size()), Lines.position(Offset).Line});
  }
  return File;
}

/// The Source of a file of words that held \p Text when it was compiled.
inline Source compiledFrom(std::string Path, std::string Text) {
  LexedFile File = lexWords(std::move(Text));
  auto Live = liveTokens(File, [](const Directive &) { return true; });
  return {.Path = std::move(Path), .CodeHash = hashTokens(File, Live)};
}

/// Puts each item of \p F on the token with its index, plus \p Offset.
inline Function placed(Function F, uint32_t Offset = 0) {
  for (uint32_t Index = 0; Index < F.Items.size(); ++Index)
    F.Items[Index].At = {.First = Offset + Index, .Last = Offset + Index};
  F.At = F.Items.front().At;
  return F;
}

struct Count {
  ItemIndex Item;
  Counter Of;
  uint64_t Times = 1;
};

/// All its sources are under /src, with the word tN on line N + 1.
class MadeSession {
public:
  /// Adds a unit that has run, with \p Counts in the first function.
  RecordedUnit &add(Unit U, ArrayRef<Count> Counts = {},
                    const std::string &Test = "") {
    std::string Text;
    for (int Word = 0; Word < 100; ++Word)
      Text += "t" + std::to_string(Word) + "\n";
    RecordedUnit &Added = Recorded.Units[Recorded.Units.size()];
    for (Source &S : U.Sources) {
      S = compiledFrom("/src" + S.Path, Text);
      Added.Texts[S.Path] = std::make_shared<std::string>(Text);
    }
    std::vector<ProbeCount> &Probes = Added.Tests[Test];
    for (const Count &C : Counts)
      Probes.push_back({probeOf(U.Functions.front(), C.Item, C.Of), C.Times});
    Added.Model = std::move(U);
    return Added;
  }

  Expected<Results> tryResults() const {
    return computeResults(Recorded, Chosen, lexWords);
  }
  Results results() const { return llvm::cantFail(tryResults()); }
  Tally tally(Metric M) const { return results().Figures[M]; }

  Session Recorded;
  Selection Chosen = {.Sources = {.Root = "/src"}};
};

} // namespace gbt::build

#endif // GBT_UNITTESTS_COVERAGE_MADESESSION_H
