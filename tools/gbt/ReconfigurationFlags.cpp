// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ReconfigurationFlags.h"
#include "FeatureInputs.h"
#include "gbt/Features/Mapping.h"
#include "gbt/Generate/Reconfiguration.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/Path.h"

namespace gbt {

using llvm::createStringError;

/// If not, the flags of the compiler give the only product.
static bool usesFeatures(FamilyOptions Products) {
  const auto Bindings = llvm::expectedToOptional(
      bindFeatures(Products.Model, Products.Base, Products.Features));
  return !Bindings || !Products.Features.Macros.empty() ||
         llvm::any_of(*Bindings, [&](const Binding &B) {
           return B.Is == Binding::Role::Settable &&
                  Products.Base.Text.Words.contains(B.Macro);
         });
}

static void placeGoals(const Driver &Made, Suite &S) {
  for (GoalVerdict &G : S.Goals)
    if (auto Own = Made.Places.find(G.Text);
        Own != Made.Places.end() &&
        realPathOf(G.File) == realPathOf(Made.Path)) {
      G.File = realPathOf(Own->second.Path);
      G.At = {Own->second.Line, 1};
    }
}

/// The driver is one program, and a proof is about its runs alone.
static void addPremises(Suite &S) {
  for (GoalVerdict &G : S.Goals) {
    auto Add = [&](StringRef Premise) {
      G.Reason += (G.Reason.empty() ? "assuming " : "; and ") + Premise.str();
    };
    if (G.Is == Verdict::Unknown)
      continue;
    if (!G.Reason.empty())
      Add("that requests have the arguments that the automaton gives");
    if (G.Is == Verdict::Infeasible && G.Products && G.MetricName == "mcdc")
      Add("that both runs start in the same configuration");
  }
}

/// An error in the driver is one in the texts that the user has given for it.
static Error blameAutomaton(Error E, const Driver &Made, StringRef Automaton) {
  const std::string Message = toString(std::move(E));
  if (!StringRef(Message).contains(llvm::sys::path::filename(Made.Path)))
    return createStringError(Message);
  return createStringError(
      Message + "\n  gbt has written that file from 'code' in " + Automaton +
      "; a variable that cannot be assigned to needs 'start'");
}

static void printFailedChecks(const Driver &Made, const Suite &S) {
  for (const FoundFault &F : S.Findings)
    if (auto Check = Made.Checks.find(F.At.Line);
        Check != Made.Checks.end() &&
        realPathOf(F.At.File) == realPathOf(Made.Path))
      llvm::outs() << printable(placeOf(Check->second.At) + ": " +
                                Check->second.Message)
                   << "; see the finding in line " << F.At.Line
                   << " of the driver\n";
}

Expected<Suite> ReconfigurationFlags::generate(GenerateOptions Options,
                                               FamilyReader ReadFamily) const {
  if (Function.empty())
    return createStringError("--automaton needs --reconfigure, with the "
                             "function that switches the states");
  if (Options.Input.Links || !Options.Input.Sequences.Classes.empty() ||
      !Options.Input.References.empty())
    return createStringError(
        "--reconfigure cannot go with --link, --class or --reference");
  Expected<FamilyOptions> Products = ReadFamily(Options.Input.Files);
  if (!Products)
    return Products.takeError();
  if (!Products->Model.Staged)
    return createStringError("--reconfigure needs a --feature-model in UVL "
                             "whose root declares 'stages'");
  Expected<staged::Automaton> Modes =
      staged::readAutomaton(Automaton.path(Products->Model), Products->Model);
  if (!Modes)
    return Modes.takeError();
  for (const Remark &R : Products->Model.Warnings)
    printWarning(printable(R.Message), printable(placeOf(R.At)));
  Expected<Driver> Made = addDriver(*Modes, Function, Options, *Products);
  if (!Made)
    return Made.takeError();
  for (const Remark &R : Made->Warnings)
    printWarning(printable(R.Message), printable(placeOf(R.At)));

  Expected<FamilyOptions> Driven = ReadFamily(Options.Input.Files);
  if (!Driven)
    return Driven.takeError();
  Products->Base = std::move(Driven->Base);
  Expected<Suite> Result = usesFeatures(*Products)
                               ? generateFamily(Options, *Products)
                               : gbt::generate(Options);
  if (!Result)
    return blameAutomaton(Result.takeError(), *Made, Modes->Path);
  placeGoals(*Made, *Result);
  addPremises(*Result);
  printFailedChecks(*Made, *Result);
  return Result;
}

} // namespace gbt
