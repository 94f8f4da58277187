// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SuiteSummary.h"
#include "gbt/Generate/SuiteFamily.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using llvm::formatv;

/// Of each kind; suite.json has the rest.
constexpr size_t MaxListed = 20;

static std::string place(StringRef File, uint32_t Line, uint32_t Column) {
  llvm::SmallString<128> Here;
  if (!llvm::sys::fs::current_path(Here))
    File.consume_front((Here + "/").str());
  return formatv("{0}:{1}:{2}", printable(File), Line, Column);
}

static void printList(ArrayRef<std::string> Lines, StringRef Folder,
                      raw_ostream &OS) {
  for (const std::string &Line : Lines.take_front(MaxListed))
    OS << Line << '\n';
  if (Lines.size() > MaxListed)
    OS << "... and " << Lines.size() - MaxListed << " more, in "
       << inFolder(Folder, "suite.json") << '\n';
  if (!Lines.empty())
    OS << '\n';
}

/// In a family, a test stands in the place of a reproducer.
static bool isBrokenInvariant(const GoalVerdict &G) {
  return G.Products && G.MetricName == "invariant" && !G.Tests.empty();
}

size_t numFindings(const Suite &S) {
  return S.Findings.size() + llvm::count_if(S.Goals, isBrokenInvariant) +
         (S.Family ? S.Family->Errors.size() : 0);
}

/// Nothing if it is about all products, or the only one.
static std::string where(StringRef Condition) {
  constexpr size_t MaxLength = 120;
  if (Condition.empty() || Condition == "1")
    return "";
  return Condition.size() > MaxLength ? " in some products"
                                      : " if " + Condition.str();
}

void printSummary(const Suite &S, StringRef Folder, raw_ostream &OS) {
  for (Verdict Listed : {Verdict::Infeasible, Verdict::Unknown}) {
    std::vector<std::string> Lines;
    // A branch that is missed takes along the pairs of its terms.
    std::set<std::pair<StringRef, uint32_t>> Mentioned;
    for (const GoalVerdict &G : S.Goals)
      if (G.Is == Listed && !G.IsElsewhere && G.Reason != NotCompiled &&
          (Mentioned.emplace(G.File, G.At.Line).second ||
           G.MetricName != "mcdc"))
        Lines.push_back(formatv(
            "{0}: {1}{2}: {3}{4}", place(G.File, G.At.Line, G.At.Column),
            name(G.Is),
            where(G.Products && G.Is == Verdict::Unknown ? G.Products->Unknown
                                                         : ""),
            printable(G.Description),
            G.Reason.empty() ? "" : " (" + printable(G.Reason) + ")"));
    printList(Lines, Folder, OS);
  }
  std::vector<std::string> Lines;
  // Most uses of null say only that a function does not check its arguments.
  std::vector<FoundFault> Findings = S.Findings;
  sortBy(Findings, [](auto &F) { return F.Kind == FaultKind::NullAccess; });
  for (const FoundFault &F : Findings)
    Lines.push_back(formatv("{0}: finding: {1} in '{2}'{3}; see {4}",
                            place(F.At.File, F.At.Line, F.At.Column),
                            describe(F.Kind), printable(F.Function),
                            where(F.Reproducer.Condition),
                            inFolder(Folder, F.Reproducer.File)));
  for (const GoalVerdict &G :
       llvm::make_filter_range(S.Goals, isBrokenInvariant))
    Lines.push_back(formatv("{0}: finding: {1}{2}; see the test {3}",
                            place(G.File, G.At.Line, G.At.Column),
                            printable(G.Description),
                            where(G.Products->Covered), G.Tests.front()));
  if (S.Family)
    for (const BuildError &E : S.Family->Errors)
      Lines.push_back(formatv("{0}: finding: the build fails{1}: {2}",
                              place(E.File, E.Line, 1), where(E.Condition),
                              printable(E.Message)));
  printList(Lines, Folder, OS);

  llvm::MapVector<StringRef, size_t> Files;
  for (const SuiteTest &T : S.Tests)
    ++Files[T.File];
  for (auto [File, Count] : Files)
    OS << inFolder(Folder, File) << ": " << counted(Count, "test") << '\n';
  if (S.Family)
    OS << formatv("{0:f0} valid products; 'gbt replay {1}' runs all tests on "
                  "{2} of them\n",
                  S.Family->Space.count(S.Family->Space.valid()), Folder,
                  S.Family->Products.size());
  OS << formatv("{0}: {1} covered, {2} infeasible, {3} unknown; {4}\n",
                counted(S.Goals.size(), "goal"), S.count(Verdict::Covered),
                S.count(Verdict::Infeasible), S.count(Verdict::Unknown),
                counted(numFindings(S), "finding"));
  if (const auto Count = llvm::count_if(S.Goals, [](const GoalVerdict &G) {
        return G.Reason == NotCompiled;
      }))
    OS << "Of the unknown goals, " << Count
       << " are so only in products that do not compile.\n";
  if (S.WasCutShort && llvm::any_of(S.Goals, [](const GoalVerdict &G) {
        return G.Is == Verdict::Unknown && !G.IsElsewhere;
      }))
    OS << "The search was cut short. To go on with it, add --from " << Folder
       << '\n';
}

} // namespace gbt
