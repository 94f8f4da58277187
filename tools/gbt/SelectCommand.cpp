// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/TestLists.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

static void explain(const Impact &I, bool ExplainsAll) {
  constexpr size_t MostNotes = 20;
  size_t NumNotes = 0;
  for (const ImpactReason &R : I.Reasons) {
    if (!ExplainsAll &&
        ((!R.IsWide && !R.Tests.empty()) || ++NumNotes > MostNotes))
      continue;
    const std::string Where =
        R.Line ? R.Path + ":" + std::to_string(R.Line) : R.Path;
    printNote("selects " + counted(R.Tests.size(), "test") + ": " +
                  printable(R.Why),
              Where.empty() ? "gbt" : printable(Where));
  }
  if (NumNotes > MostNotes)
    printNote("--explain gives the other reasons");
  for (const std::string &Assumption : I.Assumptions)
    printWarning(Assumption);
  printNote("selected " + Twine(I.Selected.size()) + " of " +
            counted(I.Runnable.size(), "test"));
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  SourceFlags Sources;
  cl::opt<std::string> Revision(
      "diff", cl::value_desc("REF"),
      cl::desc("The change is all since the merge base of HEAD and this git "
               "revision, committed or not"));
  cl::opt<std::string> FormatName(
      "format", cl::value_desc("FORMAT"), cl::init("names"),
      cl::desc(
          "names (the default), ctest for 'ctest -R', ctest-exclude for "
          "'ctest -E', gtest or gtest-exclude for --gtest_filter, or json"));
  cl::opt<std::string> Output("o", cl::value_desc("FILE"), cl::init("-"),
                              cl::desc("Write there, not to standard output"));
  cl::list<std::string> Ignored(
      "ignore", cl::value_desc("GLOB"),
      cl::desc("No test depends on the matching files, or on this folder"));
  cl::opt<bool> AreIndependent(
      "independent",
      cl::desc("No test leaves state to another in the same process"));
  cl::opt<bool> ExplainsAll(
      "explain", cl::desc("Give the reason for every change, and not only for "
                          "those that coverage cannot narrow"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  std::vector<TestListFormat> Formats = testListFormats();
  Formats.push_back({"json"});
  Expected<const TestListFormat &> Format =
      lookUpName<TestListFormat>("format", FormatName, Formats);
  if (!Format)
    return Format.takeError();
  if (Revision.empty())
    return llvm::createStringError(
        "name the revision to compare with, as in '--diff origin/main'");
  Expected<Settings> S = Sources.settings();
  if (!S)
    return S.takeError();
  if (!Ignored.empty())
    S->Select.Ignored = Ignored;
  if (AreIndependent.getNumOccurrences())
    S->Select.AreIndependent = AreIndependent;
  Expected<Session> Recorded = loadSession(dataPaths(Paths, *S));
  if (!Recorded)
    return Recorded.takeError();
  for (const Caveat &C : damageOf(*Recorded))
    printWarning(printable(C.Message), location(C));
  Expected<Impact> I =
      findImpact(*Recorded, Revision, S->Chosen.Sources, S->Select, lexFile);
  if (!I)
    return I.takeError();

  TestChoice Choice{.Recorded = *Recorded,
                    .Tests = I->Tests,
                    .Chosen = I->Selected,
                    .WantsUnknown = I->MayAddTests,
                    .WantsUnknownInner = I->MayAddInnerTests,
                    .PrefersAll = true};
  std::set_difference(I->Runnable.begin(), I->Runnable.end(),
                      I->Selected.begin(), I->Selected.end(),
                      std::back_inserter(Choice.Others));
  std::string Remark;
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        if (Format->Write)
          Remark = Format->Write(OS, Choice);
        else
          writeImpactJSON(OS, *I);
      }))
    return E;
  explain(*I, ExplainsAll);
  if (!Remark.empty())
    printNote(Remark);
  return Success;
}

const Command SelectCommand = {
    "select", "List the tests that a change can affect",
    "--diff REF [PATH...] [--format FORMAT] [OPTION...]",
    "Prints the recorded tests that ran changed code. Where coverage cannot "
    "tell, as for a type, a macro or a build file, it takes every test that "
    "might depend on the change, and says why. The data is best recorded at "
    "REF.",
    run};

} // namespace gbt
