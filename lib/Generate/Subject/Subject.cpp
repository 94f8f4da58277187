// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Generate/Subject.h"
#include "Build.h"
#include "Flags.h"
#include "ForeignAsm.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include <deque>

namespace gbt {

Subject::Subject() = default;
Subject::Subject(Subject &&) = default;
Subject::~Subject() = default;

namespace {

class Loader {
public:
  Loader(const SubjectOptions &Options, WarningHandler Warn)
      : Options(Options), Warn(Warn) {}

  Expected<std::vector<Subject>> run();

private:
  /// A part that cannot be in its unit, and why.
  using Misfit = std::pair<const Part *, std::string>;

  Error readFiles();
  Error readReference(StringRef Flag);
  Expected<std::optional<Misfit>> load(const HostCommand &Command,
                                       const Combination &Whole);
  Error loadCombined(const Summary &First);
  Error checkFunction(StringRef Pattern);
  Error checkSequences();
  Error checkMatches();

  const SubjectOptions &Options;
  WarningHandler Warn;
  /// Summaries point to these.
  std::deque<HostCommand> Commands, ReferenceCommands;
  llvm::StringSet<> Given;
  /// Empty if one file stands alone.
  std::vector<Summary> Summaries, References;
  Matches Met;
  std::vector<Subject> Subjects;
};

} // namespace

Error Loader::readReference(StringRef Flag) {
  SmallVector<char, 128> Path;
  if (std::error_code Code = llvm::sys::fs::real_path(Flag, Path))
    return flagError("reference", Flag, Code.message());
  HostCommand &Command = ReferenceCommands.emplace_back(Commands.front());
  Command.Compile.File = Flag;
  Command.Path.assign(Path.begin(), Path.end());
  if (Given.contains(Command.Path))
    return flagError("reference", Flag, "it is a file under test as well");
  return summarize(Command).moveInto(References.emplace_back());
}

Error Loader::readFiles() {
  for (const CompileCommand &Compile : Options.Files) {
    Expected<HostCommand> Command = commandForHost(Compile, Warn);
    if (!Command)
      return Command.takeError();
    Command->Overlays = &Options.Overlays;
    if (Given.insert(Command->Path).second)
      Commands.push_back(std::move(*Command));
  }
  // Files that share a unit must read their headers alike.
  if (llvm::any_of(Commands, hasForeignAsm))
    for (HostCommand &Command : Commands)
      if (Command.IsForeign)
        hideAsm(Command);
  for (StringRef Flag : Options.References)
    if (!splitReference(Flag) && !Commands.empty())
      if (Error E = readReference(Flag))
        return E;
  if (Commands.size() + References.size() > 1)
    for (const HostCommand &Command : Commands)
      if (Error E = summarize(Command).moveInto(Summaries.emplace_back()))
        return E;
  return Error::success();
}

Expected<std::optional<Loader::Misfit>> Loader::load(const HostCommand &Command,
                                                     const Combination &Whole) {
  const LinkedLibraries Libraries = findLibraries(Command.Compile, Warn);
  const unsigned NumLines = llvm::count(Whole.Wrapper, '\n');
  std::optional<std::vector<std::string>> Preparations;
  while (true) {
    Combination Prepared = Whole;
    if (Preparations)
      for (const std::string &Line : *Preparations)
        Prepared.Wrapper += Line + "\n";
    const Building Job{Options, Command, Given, Libraries, Prepared, Met, Warn};
    std::optional<Misfit> Changed;
    std::optional<Expected<std::optional<Subject>>> Built;
    const CompileErrors Errors =
        parseUnit(Command, {Prepared.Wrapper}, false, [&](Parse &Parsed) {
          if (!Preparations &&
              ((Changed = findChangedPart(Whole, Parsed)) ||
               !Preparations.emplace(findPreparations(Job, Parsed)).empty()))
            return;
          Built.emplace(buildSubject(Job, Parsed));
        });
    if (Changed)
      return Changed;
    if (Built) {
      if (!*Built)
        return Built->takeError();
      if (**Built)
        Subjects.push_back(std::move(***Built));
      return std::nullopt;
    }
    if (Errors.empty())
      continue;

    if (!Preparations || Preparations->empty()) {
      const Part &Culprit = Whole.partAt(Errors.front().WrapperLine);
      if (Whole.Parts.size() == 1)
        return parseError(Errors);
      return Misfit(&Culprit == &Whole.Parts.front() ? &Whole.Parts.back()
                                                     : &Culprit,
                    Errors.front().text());
    }
    // The unit was sound without them.
    for (const CompileError &E : Errors)
      if (size_t At = E.WrapperLine - NumLines - 1; At < Preparations->size())
        (*Preparations)[At].clear();
    if (std::erase(*Preparations, "") == 0)
      Preparations->clear();
  }
}

/// Whether \p S defines a function that sequences call by its name.
static bool hasStimulus(const Summary &S, const SequenceOptions &Asked) {
  auto Defines = [&](StringRef Pattern) {
    return llvm::any_of(S.Names, [&](const auto &Each) {
      return (Each.second.IsExported || Each.second.IsPrivate) &&
             matchesName(Pattern, Each.first);
    });
  };
  return (!Asked.Init.empty() && Defines(Asked.Init)) ||
         llvm::any_of(Asked.Steps, Defines) ||
         llvm::any_of(Asked.Postamble, Defines);
}

Error Loader::loadCombined(const Summary &First) {
  std::vector<const Summary *> Others;
  for (const Summary &S : Summaries)
    if (&S != &First)
      Others.push_back(&S);
  while (true) {
    std::vector<const Summary *> Roots = {&First};
    llvm::copy_if(Others, std::back_inserter(Roots), [&](const Summary *S) {
      return hasStimulus(*S, Options.Sequences) &&
             !First.Texts.contains(S->OwnText);
    });
    const Combination Whole = combine(Roots, Others, References);
    HostCommand Command = *First.Command;
    std::optional<Misfit> Failed;
    for (const Part &P : llvm::drop_begin(Whole.Parts)) {
      addSearchPaths(Command, *P.Alone->Command);
      if (P.Alone->Command->Compile.Language != Command.Compile.Language)
        Failed.emplace(&P, "it is in another language");
    }
    if (!Failed)
      if (Error E = load(Command, Whole).moveInto(Failed))
        return E;
    if (!Failed)
      return Error::success();

    const auto &[Culprit, Why] = *Failed;
    const std::string &File = Culprit->Alone->Command->Compile.File;
    const std::string Cause =
        "cannot share a test file with '" + Command.Compile.File + "'";
    if (Culprit->IsReference)
      return flagError("reference", File, "it " + Cause + ": " + Why);
    Warn("'" + File + "' " + Cause + ", so stubs take its place: " + Why);
    std::erase(Others, Culprit->Alone);
  }
}

Error Loader::checkFunction(StringRef Pattern) {
  std::vector<std::string> Known(Met.Defined.begin(), Met.Defined.end());
  bool IsKnown = false, IsCallable = false;
  std::string Refusal;
  for (const std::string &Name : Known) {
    if (!matchesName(Pattern, Name))
      continue;
    IsKnown = true;
    if (auto Why = Met.Uncallable.find(Name); Why == Met.Uncallable.end())
      IsCallable = true;
    else if (Refusal.empty())
      Refusal = "no test can call '" + Name + "': " + Why->second;
  }
  if (!IsKnown)
    return unknownFunction(Pattern, Known);
  return IsCallable ? Error::success() : llvm::createStringError(Refusal);
}

Error Loader::checkSequences() {
  const SequenceOptions &Own = Options.Sequences;
  if (!Own.areWanted() || !Subjects.empty())
    return Error::success();
  if (!Own.Classes.empty())
    return llvm::createStringError(
        "the files define no class '" + Own.Classes.front() +
        "', or none of its members; if a header does, name that as a file");
  if (Error E = checkFunction(Own.Steps.front()))
    return E;
  return llvm::createStringError("no test can call '" + Own.Steps.front() +
                                 "'");
}

Error Loader::checkMatches() {
  if (Error E = checkSequences())
    return E;
  for (StringRef Pattern : Options.Functions)
    if (Error E = checkFunction(Pattern))
      return E;
  auto Unanswered = [&](StringRef What, StringRef Flag, StringRef Function,
                        const Twine &Otherwise) {
    Error E = checkFunction(Function);
    return flagError(What, Flag, E ? toString(std::move(E)) : Otherwise.str());
  };
  for (StringRef Flag : Options.Assumptions)
    if (StringRef Name = splitAssumption(Flag).first;
        !Met.Answered.contains(Flag))
      return Unanswered("assumption", Flag, Name,
                        "'" + Name + "' is not among the entry points");
  for (StringRef Flag : Options.Routes)
    if (!Met.Answered.contains(Flag))
      return flagError("goal", Flag,
                       "no file under test has code from all of these files");
  for (StringRef Flag : Options.References)
    if (auto Pair = splitReference(Flag); Pair && !Met.Answered.contains(Flag))
      return Unanswered("reference", Flag, Pair->first,
                        "'" + Pair->first + "' must be an entry point, and '" +
                            Pair->second + "' have its signature");
  for (const HostCommand &Command : ReferenceCommands)
    if (!Met.Answered.contains(Command.Path))
      return flagError("reference", Command.Compile.File,
                       "it has no function with the name and signature of an "
                       "entry point");
  return Error::success();
}

Expected<std::vector<Subject>> Loader::run() {
  if (Error E = checkFlags(Options))
    return E;
  if (Error E = readFiles())
    return E;
  if (Summaries.empty() && !Commands.empty())
    if (Error E = load(Commands[0], standAlone(Commands[0])).takeError())
      return E;
  for (const Summary &First : ArrayRef(Summaries).take_front(
           Options.Sequences.HasDriver ? 1 : SIZE_MAX))
    if (Error E = loadCombined(First))
      return E;
  if (!Options.IsVariant)
    if (Error E = checkMatches())
      return E;
  return std::move(Subjects);
}

Expected<std::vector<Subject>> loadSubjects(const SubjectOptions &Options,
                                            WarningHandler Warn) {
  llvm::StringSet<> Told;
  auto WarnOnce = [&](const Twine &Warning) {
    if (Told.insert(Warning.str()).second)
      Warn(Warning);
  };
  return Loader(Options, WarnOnce).run();
}

} // namespace gbt
