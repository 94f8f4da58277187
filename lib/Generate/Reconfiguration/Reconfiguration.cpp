// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Generate/Reconfiguration.h"
#include "../Subject/Names.h"
#include "../Writers/Surroundings.h"
#include "DriverText.h"
#include "gbt/Support/Outputs.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/PlacedError.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace gbt {

using namespace reconfiguration;
using llvm::formatv;

/// Each two of them are a goal.
constexpr size_t MostStates = 64;

static Error checkAutomaton(const staged::Automaton &A) {
  if (A.States.size() > MostStates)
    return llvm::make_error<PlacedError>(
        A.Path,
        formatv("tests can be made for at most {0} states", MostStates));
  if (A.Code.Variables.empty())
    return llvm::make_error<PlacedError>(
        A.Path, "say where the code keeps the dynamic features, as in 'code: "
                "{variables: {Log: is_logging}}'");
  return Error::success();
}

static Error checkFunctions(StringRef Function, const SequenceOptions &Asked,
                            const CodeBase &Code) {
  if (!Code.Text.Words.contains(Function.substr(Function.rfind(':') + 1)))
    return llvm::createStringError(
        "--reconfigure: the files have no function '" + Function + "'");
  for (StringRef Step : Asked.Steps)
    if (matchesName(Step, Function) || matchesName(Step, StartFunction))
      return llvm::createStringError(
          "--step '" + Step +
          "' matches a function that only gbt's driver may call; name just "
          "those that leave the configuration alone");
  return Error::success();
}

static void addGoals(const DriverPlan &Plan, SequenceOptions &Asked,
                     Driver &Made) {
  const ArrayRef<std::string> States = Plan.Wired.States;
  auto Add = [&](const SourceLine &At, SequenceGoal G) {
    Made.Places[G.Text] = At;
    Asked.Goals.push_back(std::move(G));
  };
  for (auto [ID, S] : llvm::enumerate(Plan.A.States))
    if (llvm::any_of(Plan.Requests,
                     [ID = ID](const auto &R) { return R.From == ID; }))
      Add(S.At,
          {"state", S.Name, "the state " + S.Name + " is reached",
           "enters_" + States[ID],
           formatv("{0} == {1}{2}", StateVariable, StatePrefix, States[ID]),
           /*HasGaps=*/true});
    else
      Made.Warnings.push_back(
          {S.At, "no life cycle reaches '" + S.Name + "', so it is no goal"});

  for (const staged::Request &R : Plan.Requests) {
    const std::string Text = Plan.textOf(R),
                      Pair = States[R.From] + "_to_" + States[R.To];
    const SourceLine At = Plan.placeOf(R);
    auto Asks = [&](StringRef Outcome) -> std::string {
      return formatv("...; {0}{1}: {2} == {3}{4} && {5}", RequestPrefix,
                     States[R.To], FromVariable, StatePrefix, States[R.From],
                     Outcome);
    };
    if (!R.IsPossible.isConstant(true))
      Add(At, {"refusal", Text, Text + " is refused where it is forbidden",
               "refuses_" + Pair, Asks(ForbiddenVariable)});
    if (R.IsPossible.isConstant(false)) {
      if (llvm::any_of(Plan.A.Transitions, [&](const staged::Transition &T) {
            return T.From == R.From && T.To == R.To;
          }))
        Made.Warnings.push_back({At, "no life cycle takes " + Text +
                                         ", so only its refusal is a goal"});
      continue;
    }
    Add(At, {"transition", Text, Text + " is taken", "goes_from_" + Pair,
             Asks(ChangedVariable)});
    for (const std::string &Step : Asked.Steps)
      Add(At, {"after-transition", Text + "; " + Step,
               "`" + Step + "` runs right after " + Text, "runs_after_" + Pair,
               Asks(ChangedVariable) + "; " + Step + ": 1"});
  }
}

Expected<Driver> addDriver(const staged::Automaton &A, StringRef Function,
                           GenerateOptions &Options, FamilyOptions &Products) {
  if (Error E = checkAutomaton(A))
    return E;
  if (Error E =
          checkFunctions(Function, Options.Input.Sequences, Products.Base))
    return E;
  const FeatureModel &Model = Products.Model;
  Expected<Wiring> Wired = wireUp(Model, A, Products.Features);
  if (!Wired)
    return Wired.takeError();
  std::vector<staged::Observable> Seen;
  for (const Wire &W : Wired->Wires)
    Seen.push_back(W.Seen);
  Expected<std::vector<staged::Request>> Requests =
      staged::describeRequests(Model, A, Seen);
  if (!Requests)
    return Requests.takeError();

  CompileCommand Unit = Options.Input.Files.front();
  llvm::SmallString<128> Real;
  if (auto Code =
          llvm::sys::fs::real_path(inFolder(Unit.Directory, Unit.File), Real))
    return llvm::createFileError(Unit.File, Code);
  const std::string Stem =
      (llvm::sys::path::stem(Unit.File) + "_automaton").str();
  if (Error E = checkFolder(Options.Folder, {Stem}))
    return E;
  SequenceOptions &Asked = Options.Input.Sequences;
  const std::string Source = writers::pathFrom(Options.Folder, Real);
  if (Source.find_first_of("\"\n") != std::string::npos)
    return llvm::createStringError("no #include can name '" + Unit.File + "'");
  const DriverPlan Plan{Model,  A,        *Wired,     *Requests,
                        Source, Function, Asked.Init, Unit.isCXX()};
  DriverText Written = writeDriver(Plan);
  Driver Made{inFolder(Options.Folder, Stem + (Unit.isCXX() ? ".cpp" : ".c")),
              std::move(Written.Checks)};
  Outputs Out;
  if (Error E =
          Out.addFile(Made.Path, [&](raw_ostream &OS) { OS << Written.Text; }))
    return E;
  if (Error E = Out.commit())
    return E;

  addGoals(Plan, Asked, Made);
  Asked.Init = StartFunction;
  Asked.Steps.insert(Asked.Steps.begin(), (RequestPrefix + "*").str());
  Asked.HasDriver = true;
  Unit.File = Made.Path;
  Options.Input.Files.insert(Options.Input.Files.begin(), std::move(Unit));
  Products.Model = std::move(Wired->Initial);
  return Made;
}

} // namespace gbt
