// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Trial.h"
#include "Messages.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Frontend/RealCompiler.h"
#include "gbt/Support/Outputs.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <sys/resource.h>

namespace gbt {

namespace fs = llvm::sys::fs;

/// The name of a test, or none for the whole file, and what is wrong with it.
using Complaint = std::pair<std::string, std::string>;
constexpr unsigned MaxBuilds = 4;

namespace {

/// Builds and runs the tests in a folder of its own, within a job.
class Trial {
public:
  Trial(const TrialPlan &Plan, const Worker &Self, std::string Folder)
      : Plan(Plan), Self(Self), Folder(std::move(Folder)), Tests(Plan.Tests) {}

  /// Leaves out the tests that the compiler blames, if it blames any.
  Error build(const Words &Compiler);
  /// Afterwards the data folder holds a run of just the tests that pass.
  Error run();

private:
  void reject(const Complaints &Culprits);
  Expected<ProcessResult> execute(ArrayRef<std::string> Some) const;
  std::string causeOf(const std::string &Failed) const;
  Error rejectLeaks(ArrayRef<std::string> Some, Complaints &Culprits) const;

  const TrialPlan &Plan;
  const Worker &Self;
  std::string Folder;
  Words Tests;
  Complaints Rejected;
};

} // namespace

void Trial::reject(const Complaints &Culprits) {
  for (const auto &Each : Culprits)
    Self.send(pack(Complaint(Each)));
  Rejected.insert(Culprits.begin(), Culprits.end());
  std::erase_if(Tests, [&](auto &T) { return Culprits.contains(T); });
}

Words buildFlags(const CompileCommand &Compile, const Harness &Includes,
                 ArrayRef<std::string> Libraries) {
  using enum Argument::Kind;
  Words Flags;
  for (const IncludedSource &Source : Includes.Sources)
    if (Includes.IsLinked)
      Flags.push_back(Source.Path);
  for (const Argument &A : Compile.Arguments) {
    const bool IsOwn = llvm::any_of(
        ArrayRef<StringRef>{"-O", "-g", "-fsanitize", "-fplugin", "-flto",
                            "-fprofile", "-fcoverage", "--coverage", "-static"},
        [&](StringRef Prefix) { return A.name().starts_with(Prefix); });
    if (!IsOwn &&
        llvm::is_contained(
            {Preprocessor, ForcedInclude, SystemSearch, Linker, Other}, A.Is))
      llvm::append_range(Flags, A.Words);
  }
  llvm::append_range(Flags, Libraries);
  Flags.insert(Flags.end(), {"-w", "-Wno-error", "-lm"});
  return Flags;
}

/// The test in which the line \p Line of \p Text lies, if any.
static StringRef testAt(StringRef Text, unsigned Line,
                        ArrayRef<std::string> Tests) {
  StringRef Found;
  for (StringRef Each : llvm::split(Text, '\n')) {
    if (Line-- == 0)
      break;
    if (Each.starts_with("}"))
      Found = {};
    for (const std::string &T : Tests)
      if (Found.empty() && !Each.starts_with(" ") && Each.contains(T + "("))
        Found = T;
  }
  return Found;
}

Error Trial::build(const Words &Compiler) {
  if (auto Code = fs::create_directories(Folder))
    return llvm::createFileError(Folder, Code);
  for (unsigned Attempt = 1;; ++Attempt) {
    Expected<std::vector<WrittenFile>> Files = Plan.Write(Folder, Rejected);
    if (!Files)
      return Files.takeError();
    Outputs Out;
    if (Error E = Out.addFolder(Folder, [&](FileSink Add) {
          for (const WrittenFile &File : *Files)
            Add(File.Path, [&](raw_ostream &OS) { OS << File.Text; });
        }))
      return E;
    if (Error E = Out.commit())
      return E;

    const std::string Main = inFolder(Folder, Files->front().Path);
    Process Build{Compiler, inFolder(Plan.Pool.homeFolder(), Plan.Directory)};
    Build.Words.insert(Build.Words.end(),
                       {Main, "-I" + Folder, "-o", inFolder(Folder, "tests")});
    llvm::append_range(Build.Words, Plan.Flags);
    Build.CapturesErrors = true;
    Expected<ProcessResult> Built = runProcess(Build);
    if (!Built || Built->Status == 0)
      return Built.takeError();

    Complaints Blamed;
    for (StringRef Line : llvm::split(Built->Errors, '\n'))
      if (unsigned Number = 0;
          Line.consume_front(Main + ":") && !Line.consumeInteger(10, Number))
        Blamed.try_emplace(testAt(Files->front().Text, Number, Tests).str(),
                           Line.split(": ").second);
    Blamed.erase("");
    if (Blamed.empty() || Attempt == MaxBuilds)
      return llvm::createStringError(firstError(Built->Errors));
    reject(Blamed);
  }
}

Expected<ProcessResult> Trial::execute(ArrayRef<std::string> Some) const {
  fs::remove_directories(inFolder(Folder, "gbt-data"));
  Process Program{{inFolder(Folder, "tests")}, Folder};
  Program.CapturesOutput = Program.CapturesErrors = true;
  for (const std::string &T : Some)
    Program.Words.push_back(T);
  return runProcess(Program);
}

/// A leak shows only at the end, and so takes a search.
Error Trial::rejectLeaks(ArrayRef<std::string> Some,
                         Complaints &Culprits) const {
  if (Some.size() == 1) {
    Culprits[Some.front()] = "it leaks memory";
    return Error::success();
  }
  for (ArrayRef<std::string> Half :
       {Some.take_front(Some.size() / 2), Some.drop_front(Some.size() / 2)}) {
    Expected<ProcessResult> Ran = execute(Half);
    if (!Ran)
      return Ran.takeError();
    if (Ran->Status != 0)
      if (Error E = rejectLeaks(Half, Culprits))
        return E;
  }
  return Error::success();
}

/// Runs \p Failed alone to see. It leaves out addresses, which differ from run
/// to run.
std::string Trial::causeOf(const std::string &Failed) const {
  Expected<ProcessResult> Ran = execute(Failed);
  if (!Ran)
    return toString(Ran.takeError());
  if (Ran->Status == 0)
    return "it fails after the other tests";
  for (StringRef Rest :
       {StringRef(Ran->Errors).split("runtime error: ").second,
        StringRef(Ran->Errors).split("SUMMARY: ").second,
        StringRef(Ran->Output).split("/tests.c").second.split(": ").second})
    if (!Rest.empty())
      return Rest.split('\n').first.split(" 0x").first.split(" (/").first.str();
  return "it ends with the status " + std::to_string(Ran->Status);
}

Error Trial::run() {
  const rlimit Seconds = {20, 20};
  setrlimit(RLIMIT_CPU, &Seconds);
  unsetenv("GBT_DIR");
  unsetenv("GBT_TEST");
  unsetenv("UBSAN_OPTIONS");
  const std::string Settings =
      "symbolize=0:verify_asan_link_order=0:hard_rss_limit_mb=" +
      std::to_string(Plan.Options.Memory >> 20);
  setenv("ASAN_OPTIONS", Settings.c_str(), /*overwrite=*/1);
  for (bool SeeksLeaks = true; !Tests.empty();) {
    Expected<ProcessResult> Ran = execute(Tests);
    if (!Ran)
      return Ran.takeError();
    // It needs ptrace, which a debugger or a container may deny it.
    if (StringRef(Ran->Errors)
            .contains("LeakSanitizer has encountered a fatal") &&
        std::exchange(SeeksLeaks, false)) {
      setenv("ASAN_OPTIONS", (Settings + ":detect_leaks=0").c_str(), 1);
      continue;
    }
    // The code under test may print as well.
    const StringRef Output = Ran->Output;
    Complaints Culprits;
    size_t At = 0;
    for (const std::string &T : Tests) {
      if (const size_t Passed = Output.find("ok " + T + "\n", At);
          Passed != StringRef::npos) {
        At = Passed;
        continue;
      }
      Culprits[T] = causeOf(T);
      if (Output.find("FAILED " + T + "\n", At) == StringRef::npos)
        break;
    }
    if (Culprits.empty() && Ran->Status == 0)
      break;
    if (Culprits.empty())
      if (Error E = rejectLeaks(Tests, Culprits))
        return E;
    if (Culprits.empty())
      return llvm::createStringError(
          "they fail together, and none fails alone");
    reject(Culprits);
  }
  return Error::success();
}

Words measuringClang(StringRef Plugin, bool IsCXX) {
  return {GBT_CLANG_PROGRAM, IsCXX ? "--driver-mode=g++" : "--driver-mode=gcc",
          "-Wno-everything", "-Qunused-arguments", "-fplugin=" + Plugin.str()};
}

std::vector<Words> measuringCompilers(const GenerateOptions &Options,
                                      const CompileCommand &Compile) {
  std::vector<Words> Plain = {measuringClang(Options.Plugin, Compile.isCXX())},
                     All;
  if (!Compile.Compiler.empty())
    Plain.push_back({Options.Launcher, Compile.Compiler});
  for (Words Compiler : Plain) {
    Compiler.insert(Compiler.end(), {"-fsanitize=address,undefined",
                                     "-fno-sanitize-recover=all"});
    All.push_back(std::move(Compiler));
  }
  // Linking the static library would take as long as compiling a file of C.
  All.front().insert(All.front().end(),
                     {"-shared-libsan", "-frtlib-add-rpath",
                      "-Wl,-rpath," GBT_CLANG_RESOURCE_DIR "/lib/linux"});
  llvm::append_range(All, Plain);
  return All;
}

void startTrial(const TrialPlan &Plan, const std::string &Folder,
                ArrayRef<Words> Compilers, TrialResult &Result) {
  auto Work = [&](const Worker &Self) {
    std::string First;
    for (const Words &Compiler : Compilers) {
      Trial Attempt(Plan, Self, Folder);
      Error E = Attempt.build(Compiler);
      if (!E && !(E = Attempt.run()))
        return;
      if (const std::string Cause = toString(std::move(E)); First.empty())
        First = Cause;
    }
    Self.send(pack(Complaint("", First)));
  };
  Plan.Pool.start(Work, [&Result, Interrupts = Plan.Options.Interrupts](
                            ArrayRef<StringRef> Messages, bool IsComplete) {
    if (!IsComplete)
      Result.Failure = Interrupts && *Interrupts
                           ? "interrupted"
                           : "the time ran out; raise --time";
    for (StringRef Message : Messages)
      if (auto [Name, Cause] = unpack<Complaint>(Message); Name.empty())
        Result.Failure = Cause;
      else
        Result.Rejected[Name] = Cause;
    Result.IsBroken = IsComplete && !Result.Failure.empty();
  });
}

void measureTrial(StringRef Folder,
                  llvm::function_ref<void(const Results &)> Use) {
  Expected<Session> Recorded = loadSession(inFolder(Folder, "gbt-data"));
  if (llvm::errorToBool(Recorded.takeError()))
    return;
  Selection Everything;
  Everything.Sources.Root = "/";
  Everything.Waivers.IgnoresAll = true;
  Expected<Results> Coverage = computeResults(*Recorded, Everything, lexFile);
  if (!llvm::errorToBool(Coverage.takeError()))
    Use(*Coverage);
}

} // namespace gbt
