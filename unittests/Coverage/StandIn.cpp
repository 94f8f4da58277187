// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes the generator's place where test/Proofs needs proofs that are wrong, or
// that the generator would not attempt.
//
//   stand-in WRAPPER [COMPILER FLAG...]
//
// prints a suite.json for the files that WRAPPER includes. It "proves" what
// their comments claim: `// INFEASIBLE: true started` names events of the items
// whose witness starts on that line.

#include "gbt/Coverage/Measured.h"
#include "gbt/Coverage/Proofs.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Frontend/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace gbt;

static bool claims(StringRef Line, const Obligation &O) {
  return llvm::is_contained(llvm::split(Line.split("INFEASIBLE: ").second, ' '),
                            name(O.Wants));
}

int main(int Count, char **Words) {
  const llvm::ExitOnError Check("stand-in: ");
  if (Count < 2)
    Check(llvm::createStringError("give a file"));
  const std::vector<std::string> Flags(Words + std::min(Count, 3),
                                       Words + Count);
  LoweredUnit Lowered = Check(lowerFile(
      Check(makeCompileCommand(Words[1], Flags, Count > 2 ? Words[2] : "")),
      [](StringRef) { return true; }, &llvm::errs()));
  Unit &U = Lowered.Model;
  const UnitFiles Files = readUnitFiles(U, Lowered.RealPaths, lexFile);
  std::vector<ProvedObligation> Claims;
  for (auto [Index, F] : llvm::enumerate(U.Functions))
    for (const Obligation &O : obligationsOf(F))
      if (const Range At = Files.resolve(F.Items[O.Witness].At);
          At.File && claims(At.File->line(At.begin().Line), O))
        Claims.push_back({uint32_t(Index), O});

  U.Sources.front().Includes.clear();
  llvm::outs() << llvm::json::Value(llvm::json::Object{
      {"version", SuiteVersion},
      {"proofs",
       llvm::json::Array{describeProofs(U, Lowered.RealPaths, Claims)}}});
}
