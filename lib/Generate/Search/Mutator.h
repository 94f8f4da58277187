// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Changes a test a little, in a way that suits the types of its values.
//
// The comparisons that the test made tell which changes are worth trying: where
// an operand stands among the inputs, the other one is put in its place
// (Aschermann et al., "REDQUEEN: Fuzzing with Input-to-State Correspondence",
// 2019).

#ifndef GBT_LIB_GENERATE_SEARCH_MUTATOR_H
#define GBT_LIB_GENERATE_SEARCH_MUTATOR_H

#include "../Native/Run.h"
#include "Maker.h"

namespace gbt {

/// What the run of the test at hand compared.
struct Operands {
  /// Those that have always had the same outcome come first.
  std::vector<ComparedPair> Numbers;
  size_t NumOpen = 0;
  std::vector<std::pair<std::string, std::string>> Strings;
  uint32_t NumAllocations = 0;
};

class Mutator {
public:
  Mutator(const Catalog &Menu, Random &Dice)
      : Menu(Menu), Api(Menu.Api), Dice(Dice) {}

  /// One call of \p Entry, with what that needs. Call repair afterwards.
  Test invent(CallableIndex Entry);

  /// \p Other is a test to borrow from. Returns whether \p T is well formed.
  bool mutate(Test &T, const Operands &Seen, Test &Other);
  /// The same, and it keeps the calls.
  bool mutateValues(Test &T, const Operands &Seen, Test &Other) {
    return mutate(T, Seen, Other, /*StepShare=*/0);
  }

private:
  bool mutate(Test &T, const Operands &Seen, Test &Other, unsigned StepShare);
  const Slot &pickSlot(ArrayRef<Slot> Slots, size_t NumSteps);
  const ComparedPair *pickComparison();
  Maker makerFor(Test &T, size_t Position);

  // MutateValues.cpp
  uint64_t changeScalar(uint64_t Bits, const Type &Of, unsigned Width,
                        Maker &Make);
  void changePacked(const Slot &S, Maker &Make);
  void splice(std::string &Bytes, size_t At, StringRef Donor, size_t Stride);
  void changeParts(const Slot &S, Maker &Make);
  void changeValue(Test &T);
  void replaceNumber(Test &T);
  void adjustNumber(Test &T);
  void replaceWord(Test &T);
  void replaceString(Test &T);
  void borrowValue(Test &T);

  // Mutator.cpp
  void setGlobal(Test &T);
  void failAllocation(Test &T);
  void useObject(Test &T);
  void addEntry(Test &T);
  void recast(Test &T, size_t Position, CallableIndex Callee);
  CallableIndex pickSibling(const Callable &Old);
  void changeCallee(Test &T);
  void mirrorSteps(Test &T);
  void dropStep(Test &T);
  void repeatStep(Test &T);
  void moveStep(Test &T);
  void borrowSteps(Test &T);

  const Catalog &Menu;
  const Interface &Api;
  Random &Dice;
  const Operands *Seen = nullptr;
  Test *Other = nullptr;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_MUTATOR_H
