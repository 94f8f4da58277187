// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The first tests of an entry point. Each input gets a few values, at the
// limits of its type and around the constants of the code, and an orthogonal
// array brings every two of them together: with P a prime, the test (I, J)
// gives the input K its value number (I + J * K) mod P.

#include "Searcher.h"
#include <cmath>

namespace gbt {

using Kind = Value::Kind;

constexpr size_t MaxValues = 23;

static std::vector<uint64_t> boundariesOf(const Slot &S,
                                          const CodeMap::Surroundings &Around) {
  const unsigned Width = S.width();
  std::vector<uint64_t> Values;
  auto Add = [&](uint64_t Bits) {
    if (Bits &= maskOf(Width);
        Values.size() < MaxValues && !llvm::is_contained(Values, Bits))
      Values.push_back(Bits);
  };
  if (S.Of->Is == Type::Kind::Bool)
    return {0, 1};
  if (S.Of->Is == Type::Kind::Float) {
    for (double Number :
         {0.0, 1.0, -1.0, 0.5, 1e30, double(INFINITY), double(NAN)})
      Add(floatBits(Number, Width));
    for (double Number : Around.Floats)
      for (double Step : {0, 1, -1})
        Add(floatBits(Number + Step, Width));
    return Values;
  }
  for (const Enumerator &E : S.Of->Enumerators)
    Add(E.Bits);
  const uint64_t Sign = uint64_t(1) << (Width - 1);
  for (uint64_t Bits :
       {uint64_t(0), uint64_t(1), uint64_t(2), ~uint64_t(0), Sign - 1, Sign})
    Add(Bits);
  for (uint64_t Number : Around.Numbers)
    for (uint64_t Bits : {Number, Number + 1, Number - 1})
      Add(Bits);
  return Values;
}

void Searcher::tryBoundaries(CallableIndex Entry, uint64_t WorkLimit) {
  const uint64_t Start = work(), Quick = RunOptions::limitAfter(0);
  // The pointers among the inputs need a shape, and best one that passes.
  std::optional<Test> Shape;
  for (unsigned Tries = 0; Tries < 48 && work() < Start + WorkLimit / 2;
       ++Tries) {
    Test T = Change.invent(Entry);
    if (!Menu.conform(T))
      continue;
    const Run &Seen = run(T, Quick);
    if (Seen.Status == RunStatus::Passed || !Shape)
      Shape = T;
    follow(std::move(T), Seen, Quick);
  }
  if (!Shape)
    return;

  Test &T = *Shape;
  const CodeMap::Surroundings &Around = Menu.Map.around(Entry);
  for (GlobalIndex G : ArrayRef(Around.Globals).take_front(8))
    if (Menu.maySet(G) && Api.Globals[G].Is != Global::Kind::Queue &&
        Api[Api.Globals[G].Type].isScalar())
      T.Globals.try_emplace(G);
  std::vector<std::pair<Value *, std::vector<uint64_t>>> Inputs;
  size_t Prime = 2;
  for (const Slot &S : slotsOf(Api, T)) {
    if (!S.Of->isScalar() || Inputs.size() == MaxValues)
      continue;
    Inputs.emplace_back(S.V, boundariesOf(S, Around));
    Prime = std::max({Prime, Inputs.size(), Inputs.back().second.size()});
  }
  static constexpr size_t Primes[] = {2, 3, 5, 7, 11, 13, 17, 19, MaxValues};
  Prime = *llvm::lower_bound(Primes, Prime);
  const size_t NumRows =
      Inputs.size() < 2 ? Inputs.size() * Prime : Prime * Prime;
  for (size_t Row = 0; Row < NumRows && work() < Start + WorkLimit; ++Row) {
    for (auto [K, Input] : llvm::enumerate(Inputs))
      *Input.first = {
          Kind::Scalar, 0,
          Input.second[(Row + Row / Prime * K) % Prime % Input.second.size()]};
    if (Test Tried = T; repair(Api, Tried))
      attempt(std::move(Tried), Quick);
  }
}

} // namespace gbt
