// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Baseline.h"
#include "Counterparts.h"
#include "Edits.h"
#include "Renames.h"
#include "SourceTree.h"
#include "Tokens.h"
#include "gbt/Support/PlacedError.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

/// The folder that was to \p S what \p Root is now, unless that is the root
/// itself. Sources are usually found in another checkout by their tokens, but
/// those of a baseline have been edited, so this goes by their names.
static std::optional<StringRef> formerRoot(const Session &S, StringRef Root) {
  std::map<StringRef, unsigned> Votes;
  for (const RecordedUnit &U : llvm::make_second_range(S.Units)) {
    const StringRef Path = U.Model.Sources.front().Path;
    if (!Path.starts_with("/") || relativeTo(Path, Root))
      return std::nullopt;
    for (size_t Cut = 0; Cut != StringRef::npos; Cut = Path.find('/', Cut + 1))
      if (llvm::sys::fs::is_regular_file(Root + Path.drop_front(Cut)))
        ++Votes[Path.take_front(Cut + 1)];
  }
  auto Best = llvm::max_element(Votes, llvm::less_second());
  return Best == Votes.end() ? std::nullopt : std::optional(Best->first);
}

Expected<Results> loadBaseline(StringRef Path, Session &Out, Selection Chosen,
                               const Lexer &Lex) {
  auto Unusable = [&](const Twine &Cause) {
    return llvm::make_error<PlacedError>(Path,
                                         "not usable as a baseline: " + Cause);
  };
  if (Error E = loadSession(Path.str()).moveInto(Out))
    return E;
  if (!Out.Damaged.empty())
    return Unusable(Out.Damaged.front().Cause);
  if (Out.Units.empty() || llvm::any_of(llvm::make_second_range(Out.Units),
                                        [](const RecordedUnit &U) {
                                          return U.Texts.empty() &&
                                                 U.Model.Failure.empty();
                                        }))
    return Unusable("it is no session file; write one with 'gbt merge'");

  const std::string Root = realPath(absolutePath(Chosen.Sources.Root));
  if (std::optional<StringRef> Former = formerRoot(Out, Root))
    Chosen.Sources.PathMaps.push_back({Former->str(), Root});
  Expected<Results> R = computeResults(Out, Chosen, Lex);
  if (!R)
    return Unusable(llvm::toString(R.takeError()));
  return R;
}

bool MetricChange::hasDropped() const {
  return After.Total - After.met() > Before.Total - Before.met() &&
         (!Before.Total ||
          After.met() * Before.Total < Before.met() * After.Total);
}

bool BaselineVerdict::passes() const {
  return Vanished.empty() &&
         llvm::all_of(Metrics, [](auto &M) { return M.passes(); });
}

/// Lines come and go with the layout, so a line is followed by its statement.
static auto keyOf(ItemOf Item, const ObligationResult &O) {
  const Metric Of = O.Of == Metric::Line ? Metric::Statement : O.Of;
  return std::tuple(Item, Of, O.Wants);
}

static std::vector<Regression> findRegressions(const Results &Before,
                                               const Results &After) {
  llvm::DenseMap<decltype(keyOf({}, {})), Status> Then;
  for (const FileResult &File : Before.Files)
    for (const FileObligation &O : File.Obligations)
      if (O.Of != Metric::Line)
        Then[keyOf({O.Function, O.Item}, O)] = O.status();

  const llvm::DenseMap<ItemOf, ItemOf> Old = findCounterparts(Before, After);
  std::vector<Regression> Regressions;
  for (const FileResult &File : After.Files) {
    for (const FileObligation &O : File.Obligations) {
      if (O.status() != Status::Uncovered)
        continue;
      auto Was = Then.find(keyOf(Old.lookup({O.Function, O.Item}), O));
      if (Was == Then.end() || Was->second != Status::Uncovered)
        Regressions.push_back(
            {O, Was != Then.end() && Was->second == Status::Covered});
    }
  }
  return Regressions;
}

/// Where the file is as it was, only a missing build can have dropped code.
static void addSkipped(const FileResult &Old, const SourceFile &New,
                       const CompiledTokens &Compiled,
                       std::vector<Caveat> &Vanished) {
  const llvm::BitVector Skipped = Compiled.skippedIn(New);
  if (Skipped.none() || !Edits(Old.File->lexed(), New.lexed()).empty())
    return;
  uint32_t Next = 0;
  for (const FileObligation &O : Old.Obligations) {
    const uint32_t Token = O.item().At.First;
    if (Token < Next || O.status() != Status::Covered || !Skipped[Token])
      continue;
    Vanished.push_back({Caveat::Kind::Unmeasured, New.name().Path,
                        Range{&New, Token, Token}.begin(),
                        "no build compiles this code any more"});
    Next = Skipped.find_next_unset(Token);
  }
}

static std::vector<Caveat> findVanished(const Results &Before,
                                        const Results &After) {
  llvm::StringMap<const SourceFile *> Measured;
  for (const FileResult &File : After.Files)
    if (File.hasItems())
      Measured[File.File->name().Path] = File.File;
  std::map<StringRef, const Caveat *> Unmeasured;
  for (const Caveat &C : After.Caveats)
    if (C.Is == Caveat::Kind::LeftOut || C.Is == Caveat::Kind::Unmeasured ||
        C.Is == Caveat::Kind::Uninstrumented)
      Unmeasured[C.Path] = &C;

  const CompiledTokens Compiled(After);
  std::vector<Caveat> Vanished;
  std::vector<std::string> Gone;
  for (const FileResult &File : Before.Files) {
    const std::string &Path = File.File->name().Path;
    auto Lacking = Unmeasured.extract(Path);
    if (const SourceFile *New = Measured.lookup(Path))
      addSkipped(File, *New, Compiled, Vanished);
    else if (!File.Figures[Metric::Block].Covered &&
             !File.Figures[Metric::Statement].Covered)
      continue;
    else if (Lacking)
      Vanished.push_back(*Lacking.mapped());
    else
      Gone.push_back(File.File->lexed().Text);
  }

  // A file that moves is easily left out of the build.
  const auto Others =
      llvm::to_vector_of<std::string>(llvm::make_first_range(Unmeasured));
  auto Read = [&](const std::string &Path) {
    auto Buffer = llvm::MemoryBuffer::getFile(After.Units.Root + "/" + Path);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  };
  for (auto [New, Old] : findRenames(Gone, Others, Read))
    Vanished.push_back(*Unmeasured[Others[New]]);
  return Vanished;
}

BaselineVerdict compareWithBaseline(const Results &Before, const Results &After,
                                    ArrayRef<Metric> Metrics) {
  BaselineVerdict V{.Regressions = findRegressions(Before, After),
                    .Vanished = findVanished(Before, After)};
  std::array<const MetricChange *, NumMetrics> Compared = {};
  V.Metrics.reserve(NumMetrics);
  for (const MetricInfo &M : allMetrics()) {
    if (Metrics.empty() ? M.IsOptIn : !llvm::is_contained(Metrics, M.Id))
      continue;
    const uint64_t Lost = llvm::count_if(V.Regressions, [&](auto &R) {
      return R.WasCovered && R.Gap.Of == M.Id;
    });
    Compared[unsigned(M.Id)] = &V.Metrics.emplace_back(
        MetricChange{M.Id, Before.Figures[M.Id], After.Figures[M.Id], Lost});
  }
  llvm::erase_if(V.Regressions, [&](const Regression &R) {
    const MetricChange *Change = Compared[unsigned(R.Gap.Of)];
    return !Change || !(R.WasCovered || Change->hasDropped());
  });
  return V;
}

} // namespace gbt
