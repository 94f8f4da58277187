// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A test whose numbers and characters are variables, and where it is performed.

#ifndef GBT_LIB_GENERATE_SOLVING_INPUTS_H
#define GBT_LIB_GENERATE_SOLVING_INPUTS_H

#include "../Slots.h"
#include "Defaults.h"
#include "gbt/Symbolic/Machine.h"

namespace gbt {

class Inputs {
public:
  /// Each string, and each block with a length, may gain \p Growth elements.
  Inputs(const Subject &S, const Catalog &Menu, Test From, size_t Growth,
         sym::TermPool &Pool)
      : Inputs(S, Menu, std::move(From), Growth, Pool, /*IsFixed=*/false) {}
  /// The test as it is, with no variables.
  Inputs(const Subject &S, const Catalog &Menu, Test From, sym::TermPool &Pool)
      : Inputs(S, Menu, std::move(From), 0, Pool, /*IsFixed=*/true) {}

  /// If set, it is called just before each step with a Result of 0, and just
  /// after it. \p Blocks has the addresses of the test's blocks so far.
  std::function<void(size_t Step, uint64_t Result,
                     const std::map<BlockId, uint64_t> &Blocks)>
      Watch;

  /// Makes the calls, with \p Last as the last callee. Returns the numbers that
  /// the last step has returned or left in the place of inputs, if \p Observes.
  std::vector<sym::Term> perform(sym::Machine &On, CallableIndex Last,
                                 bool Observes = false);
  /// The seed with these values.
  Test instantiate(sym::Assignment &Values);

  sym::Term failingAllocation() const { return FailingAllocation; }
  /// No length exceeds the block that it counts.
  sym::Term haveProperLengths() const { return HaveProperLengths; }

private:
  class Performance;

  Inputs(const Subject &S, const Catalog &Menu, Test From, size_t Growth,
         sym::TermPool &Pool, bool IsFixed);
  sym::Term variable(const Type &T, unsigned Width, uint64_t Usual);
  void grow(const Slot &Pointer, size_t By);
  void addElements(const Slot &Holder);
  void limitLength(const Slot &Pointer);

  const Subject &S;
  const bool IsFixed;
  Test Seed;
  const Defaults Unset;
  sym::TermPool &Pool;
  /// The seed, with each Zero spelled out that holds a number.
  Test Shape;
  /// The bits of a Scalar of Shape, or of its first packed elements.
  llvm::DenseMap<const Value *, SmallVector<sym::Term, 1>> Terms;
  /// For the blocks of Shape that have grown, how many elements they had.
  llvm::DenseMap<const Value *, size_t> Grown;
  sym::Term FailingAllocation, HaveProperLengths = sym::Term::truth(true);
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SOLVING_INPUTS_H
