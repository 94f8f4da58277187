// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Hints.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

static Expected<std::optional<Criterion>> parseOrder(StringRef Name) {
  SmallVector<StringRef> Known = {"score"};
  for (unsigned C = 0; C < NumCriteria; ++C)
    if (Known.emplace_back(name(Criterion(C))) == Name)
      return Criterion(C);
  if (Name == Known.front())
    return std::nullopt;
  return unknownName("criterion", Name, Known);
}

/// Nothing if all tests are selected anyway.
static Expected<std::optional<Results>> resultsOfAllTests(const Session &S,
                                                          Selection Chosen) {
  if (Chosen.Tests.empty() && Chosen.ExcludedTests.empty())
    return std::nullopt;
  Chosen.Tests = Chosen.ExcludedTests = {};
  return computeResults(S, Chosen, lexFile);
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  ResultFlags Flags;
  cl::opt<std::string> FormatName(
      "format", cl::value_desc("FORMAT"), cl::init("text"),
      cl::desc("text (the default), csv, json or html"));
  cl::opt<std::string> Output("o", cl::value_desc("FILE"), cl::init("-"),
                              cl::desc("Write there, not to standard output"));
  cl::list<std::string> KindNames(
      "kind", cl::CommaSeparated, cl::value_desc("KIND,..."),
      cl::desc("Only these of then, else, loop-body, operand, catch, case, "
               "statement, arm, term, pair, loop and function"));
  cl::opt<std::string> Order(
      "sort", cl::value_desc("CRITERION"), cl::init("score"),
      cl::desc("Rank by one criterion, such as size, before the score"));
  cl::opt<unsigned> Limit("limit", cl::value_desc("N"), cl::init(UINT_MAX),
                          cl::desc("Only the first N hints"));
  cl::opt<std::string> Build(
      "p", cl::value_desc("BUILD"),
      cl::desc("The build folder that the 'gbt generate' commands name"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  Expected<const HintFormat &> Format =
      lookUpName("format", FormatName, hintFormats());
  if (!Format)
    return Format.takeError();
  std::vector<HintKind> Kinds;
  for (StringRef Name : KindNames) {
    Expected<const HintKindInfo &> Kind =
        lookUpName("kind", Name.trim(), allHintKinds());
    if (!Kind)
      return Kind.takeError();
    Kinds.push_back(Kind->Id);
  }
  Expected<std::optional<Criterion>> Only = parseOrder(Order);
  if (!Only)
    return Only.takeError();
  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  Expected<LoadedResults> Loaded = loadResults(Paths, *S);
  if (!Loaded)
    return Loaded.takeError();
  const Results &R = Loaded->Coverage;
  printRemainingCaveats(R);
  if (Error E = requireNamedTests(R.Tests))
    printNote("the hints cannot name their tangent tests: " +
              llvm::toString(std::move(E)));
  Expected<std::optional<Results>> OfAll =
      resultsOfAllTests(*Loaded->Recorded, S->Chosen);
  if (!OfAll)
    return OfAll.takeError();

  std::vector<Hint> Hints = findHints(R, Kinds);
  rankHints(Hints, R, *OfAll ? &**OfAll : nullptr, S->Hints, *Only);
  if (Hints.empty())
    printNote("no hints: the tests leave no such target open");
  const HintListing Listing{R, ArrayRef(Hints).take_front(Limit), Build,
                            dataPaths(Paths, *S)};
  if (Error E = writeOutput(
          Output, [&](raw_ostream &OS) { Format->Write(OS, Listing); }))
    return E;
  return Success;
}

const Command HintsCommand = {
    "hints", "Suggest new tests, each from one that comes close",
    "[PATH...] [--format FORMAT] [-o FILE] [OPTION...]",
    "Lists what no test does although some get next to it: the predicate in "
    "the way, the value that it needs, what it depends on, and the tests that "
    "reach it. The most promising come first.",
    run};

} // namespace gbt
