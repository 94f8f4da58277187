// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes the generator's place in test/Proofs, which also needs proofs that are
// wrong, and proofs for targets that it cannot run.
//
//   stand-in prove WRAPPER [COMPILER FLAG...]
//     Prints a suite.json. It "proves" what the comments of the sources claim:
//       // INFEASIBLE: true started; relies on f; assuming x > 0
//     names events of the items whose witness starts on that line.
//   stand-in measured WRAPPER [COMPILER FLAG...]
//     Prints what the data under the current folder says of the unit.

#include "gbt/Coverage/Measured.h"
#include "gbt/Coverage/Proofs.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Frontend/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace gbt;

static std::optional<ProvedObligation>
claimOf(StringRef Line, const Unit &U, uint32_t Function, const Obligation &O) {
  auto [Events, Rest] = Line.split("INFEASIBLE: ").second.split("; ");
  if (!llvm::is_contained(llvm::split(Events, ' '), name(O.Wants)))
    return std::nullopt;
  ProvedObligation Claim{Function, O};
  for (StringRef Clause : llvm::split(Rest, "; ")) {
    if (Clause.consume_front("assuming "))
      Claim.Assumptions.push_back(Clause.str());
    else if (Clause.consume_front("relies on "))
      for (auto [Index, Other] : llvm::enumerate(U.Functions))
        if (Other.Name == Clause)
          Claim.ReliesOn.push_back(Index);
  }
  return Claim;
}

static void prove(const Unit &U, ArrayRef<std::string> Paths) {
  const UnitFiles Files = readUnitFiles(U, Paths, lexFile);
  std::vector<ProvedObligation> Claims;
  for (auto [Index, F] : llvm::enumerate(U.Functions))
    for (const Obligation &O : obligationsOf(F))
      if (const Range At = Files.resolve(F.Items[O.Witness].At); At.File)
        if (auto Claim = claimOf(At.File->line(At.begin().Line), U, Index, O))
          Claims.push_back(std::move(*Claim));
  llvm::outs() << llvm::formatv(
      "{0:2}\n",
      llvm::json::Value(llvm::json::Object{
          {"version", SuiteVersion},
          {"proofs", llvm::json::Array{describeProofs(U, Paths, Claims)}}}));
}

static void printMeasured(const Results &R, const Unit &U,
                          ArrayRef<std::string> Paths) {
  const UnitFiles Files = readUnitFiles(U, Paths, lexFile);
  const std::vector<MeasuredFunction> All = findMeasured(R, U, Paths);
  for (auto [F, Measured] : llvm::zip_equal(U.Functions, All)) {
    auto Start = [&, &F = F](ItemIndex Index) -> raw_ostream & {
      const ItemSource At = sourceOf(Files, F, Index);
      return llvm::outs() << llvm::sys::path::filename(At.Path) << ':'
                          << At.At.Line << ':' << At.At.Column << " '"
                          << At.Text << "' ";
    };
    const std::vector<Obligation> Obligations = obligationsOf(F);
    for (auto [O, S] : llvm::zip_equal(Obligations, Measured.Statuses))
      Start(O.Item) << name(O.Of) << ' ' << name(O.Wants) << ": " << name(S)
                    << '\n';
    for (auto [D, Seen] : llvm::zip_equal(F.Decisions, Measured.Seen)) {
      raw_ostream &OS = Start(D.Root) << "seen:";
      for (const Vector &V : Seen) {
        OS << ' ';
        for (std::optional<bool> Value : V)
          OS << (Value ? "FT"[*Value] : '-');
      }
      OS << '\n';
    }
  }
}

int main(int Count, char **Words) {
  const llvm::ExitOnError Check("stand-in: ");
  if (Count < 3)
    Check(llvm::createStringError("give a command and a file"));
  const std::vector<std::string> Flags(Words + std::min(Count, 4),
                                       Words + Count);
  const LoweredUnit Lowered = Check(lowerFile(
      Check(makeCompileCommand(Words[2], Flags, Count > 3 ? Words[3] : "")),
      [](StringRef) { return true; }, &llvm::errs()));
  if (StringRef(Words[1]) == "prove") {
    prove(Lowered.Model, Lowered.RealPaths);
  } else {
    const Session Recorded = Check(loadSession(std::string(".")));
    printMeasured(Check(computeResults(Recorded, {}, lexFile)), Lowered.Model,
                  Lowered.RealPaths);
  }
}
