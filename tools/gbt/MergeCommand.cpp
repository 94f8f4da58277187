// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/TestMarks.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Wording.h"

namespace gbt {

static bool hasRun(const Session &S) {
  return llvm::any_of(llvm::make_second_range(S.Units),
                      [](const RecordedUnit &U) { return !U.Tests.empty(); });
}

static bool hasNewNamedRun(const RecordedUnit &U) {
  return U.Texts.empty() && U.Tests.size() > U.Tests.count("");
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  cl::opt<std::string> Output("output", cl::value_desc("FILE"),
                              cl::desc("The session file to write"));
  cl::alias ShortOutput("o", cl::aliasopt(Output), cl::desc("--output"));
  SourceFlags Sources;
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Output.empty())
    return llvm::createStringError("name the session file with -o FILE.gbt");
  Expected<Settings> Project = Sources.settings();
  if (!Project)
    return Project.takeError();

  Expected<Session> S = loadSession(dataPaths(Paths, *Project));
  if (!S)
    return S.takeError();
  for (const Caveat &C : damageOf(*S))
    printWarning(printable(C.Message), location(C));
  if (!hasRun(*S))
    return llvm::createStringError(
        "no recorded run to merge; run the instrumented tests, and name their "
        "data folders or session files");

  // `gbt select` must know what else has changed since the tests ran. What
  // comes from a session file may be of any age.
  if (llvm::any_of(llvm::make_second_range(S->Units), hasNewNamedRun))
    if (const std::string Commit = currentCommit(Project->Chosen.Sources.Root);
        !Commit.empty())
      addMark(*S, Mark::Commit, Commit);

  Expected<std::vector<ChangedFile>> Changed =
      embedSources(*S, Project->Chosen.Sources, lexFile);
  if (!Changed)
    return Changed.takeError();
  for (const ChangedFile &File : *Changed)
    printNote(File.message(), printable(File.Path));
  if (!hasRun(*S))
    return llvm::createStringError(
        "no recorded run of the current code; build and run the tests again, "
        "or "
        "point --root or --path-map at the sources that were compiled");

  if (Error E = writeSessionFile(*S, Output))
    return E;
  return Success;
}

const Command MergeCommand = {
    "merge", "Combine recorded runs in one self-contained session file",
    "[PATH...] -o FILE.gbt",
    "Writes the models, the source texts and the counts of each test that PATH "
    "holds: folders to search, binaries or session files, by default the "
    "current folder. A report on the result needs neither the build nor the "
    "sources.",
    run};

} // namespace gbt
