// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Instrument/Plan.h"
#include "Limits.h"
#include "Planner.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Model/Serialization.h"
#include "gbt/Model/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

namespace gbt {

/// In the compiler, a path takes far more memory than a counter does.
constexpr uint32_t MostProbesInPaths = 1 << 22;

static Plan finishPlan(Unit &Model, ArrayRef<Insertion> Insertions,
                       const InstrumentOptions &Options, bool IsModule) {
  Model.Config = Options.Config;
  Model.Mode = Options.Mode;
  std::string Serialized = serializeUnit(Model);
  uint64_t Hash = unitHash(Serialized);

  // Importers compile a module's functions, and cannot add to its counters.
  const bool IsDraft = Options.CanCountPaths && !Options.PlacesAll &&
                       !IsModule && Model.NumProbes > 0 &&
                       Model.NumProbes <= MostProbesInPaths;

  Plan Result;
  if (IsDraft)
    Result.DraftHash = Hash;
  Result.Prelude =
      makePrelude({Options.Runtime, Options.Mode == CountMode::Atomic,
                   Options.Mode == CountMode::Hit, IsModule, Hash,
                   Model.NumProbes, Serialized, IsDraft});
  std::map<TokenIndex, std::string> Texts;
  for (const Insertion &I : Insertions)
    if (!I.Text.empty())
      Texts[I.After] += " " + I.Text;
  for (const auto &[After, Text] : Texts)
    Result.Insertions.push_back(
        {After, withUnitNames(StringRef(Text).drop_front(), Hash)});
  return Result;
}

Plan planProbes(LoweredUnit &Lowered, const InstrumentOptions &Options) {
  Unit &Model = Lowered.Model;
  if (Model.Functions.empty() && Model.Omissions.empty() &&
      !Lowered.HasOnlyVariants)
    return {};
  for (auto [S, Path] : llvm::zip_equal(Model.Sources, Lowered.RealPaths)) {
    S.IsConfigHeader = isNamedBy(Path, Options.ConfigHeaders);
    if (S.IsConfigHeader) {
      S.MacroHashes.clear();
      S.TestedMacroHashes.clear();
      S.TestHash = 0;
    }
  }

  auto Refuse = [&](Error E) {
    return planFailure(Model.Sources.front().Path, toString(std::move(E)),
                       Options);
  };
  if (Error E = checkLimits(Model))
    return Refuse(std::move(E));

  bool IsBare = Options.Runtime == RuntimeKind::Bare;
  UnitPlan Shared{
      Lowered.IsCXX, Options.MaxVectors.value_or(IsBare ? 256 : 16384),
      !Options.PlacesAll && Options.Runtime != RuntimeKind::Markers, IsBare};
  for (auto [F, Sites] : llvm::zip(Model.Functions, Lowered.Functions))
    planFunction(F, Sites, Shared);

  for (const FoldableArm &Arm : Lowered.FoldableArms)
    separateArm(Arm, Shared);
  Model.NumProbes = std::min<uint64_t>(Shared.NumProbes, MaxProbes + 1ULL);
  // A model that readers would refuse is found out now, not after the tests.
  if (Error E = verifyUnit(Model))
    return Refuse(std::move(E));
  return finishPlan(Model, Shared.Insertions, Options, Lowered.IsModule);
}

Plan planFailure(StringRef MainFile, StringRef Reason,
                 const InstrumentOptions &Options) {
  Unit Model;
  Model.Sources = {{MainFile.str()}};
  // The failure is forgotten once the file changes outside its #if arms.
  if (auto Text = llvm::MemoryBuffer::getFile(MainFile)) {
    LexedFile File = lexFile((*Text)->getBuffer().str());
    Model.Sources.front().CodeHash = hashTokens(
        File, liveTokens(File, [](const Directive &) { return false; }));
  }
  Model.Failure = Reason;
  Plan Result = finishPlan(Model, {}, Options, /*IsModule=*/false);
  Result.Failure = Reason;
  return Result;
}

void warnOfFailure(StringRef MainFile, StringRef Reason) {
  llvm::WithColor::warning(llvm::errs(), "gbt")
      << MainFile
      << " is compiled without coverage, which fails 'gbt check': " << Reason
      << '\n';
}

} // namespace gbt
