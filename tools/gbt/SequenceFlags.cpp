// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SequenceFlags.h"

namespace gbt {

using llvm::createStringError;

constexpr unsigned MostSteps = 100'000, MostRunSteps = 32, MostRuns = 10'000;

static Error checkCount(const cl::opt<unsigned> &Flag, unsigned Most) {
  if (!Flag.getNumOccurrences() || (Flag >= 1 && Flag <= Most))
    return Error::success();
  return createStringError("--" + Flag.ArgStr + " takes a number from 1 to " +
                           Twine(Most));
}

Error SequenceFlags::read(SubjectOptions &Input, bool HasDriver) {
  if (Steps.empty() && Classes.empty() && !HasDriver) {
    for (const cl::Option *Flag : std::initializer_list<const cl::Option *>{
             &Init, std::addressof(Inputs), std::addressof(Waypoints),
             std::addressof(Scenarios), std::addressof(Invariants),
             std::addressof(Modes), &CoversDefUse, std::addressof(Restrictions),
             std::addressof(Postamble), &AllRuns, &RandomRuns,
             std::addressof(Profile), &Boundaries, &Depth,
             std::addressof(Strategies), &Store})
      if (Flag->getNumOccurrences())
        return createStringError("--" + Flag->ArgStr +
                                 " is about sequences; add --step or --class");
    return Error::success();
  }
  if (!Classes.empty() && !(Init.empty() && Steps.empty()))
    return createStringError("give either --class, or --init and --step");
  if (!Input.Functions.empty())
    return createStringError("--function cannot go with sequences, whose calls "
                             "are the entry points");
  if (!Profile.empty() && !RandomRuns)
    return createStringError("--profile weights the steps of --random-runs; "
                             "add that");
  for (auto [Flag, Most] :
       {std::pair(&Depth, MostSteps), std::pair(&AllRuns, MostRunSteps),
        std::pair(&RandomRuns, MostRuns), std::pair(&Store, 1U << 20)})
    if (Error E = checkCount(*Flag, Most))
      return E;
  if (Depth && AllRuns > Depth)
    return createStringError(
        "--all-runs asks for more steps than --depth allows");

  Input.Sequences = {.Init = Init,
                     .Steps = Steps,
                     .Classes = Classes,
                     .Inputs = Inputs,
                     .Waypoints = Waypoints,
                     .Scenarios = Scenarios,
                     .Invariants = Invariants,
                     .Restrictions = Restrictions,
                     .Modes = Modes,
                     .CoversDefUse = CoversDefUse,
                     .Postamble = Postamble,
                     .AllRuns = AllRuns,
                     .NumRandomRuns = RandomRuns,
                     .Profile = Profile,
                     .AddsBoundaries = Boundaries,
                     .Depth = Depth,
                     .StoreLimit = uint64_t(Store) << 20};
  static constexpr StringRef Names[] = {"best", "random", "depth", "breadth"};
  for (StringRef Name : Strategies) {
    const StringRef *Known = llvm::find(Names, Name);
    if (Known == std::end(Names))
      return createStringError("unknown strategy '" + Name +
                               "'; use best, depth, breadth or random");
    Input.Sequences.Strategies.push_back(Strategy(Known - Names));
  }
  return Error::success();
}

} // namespace gbt
