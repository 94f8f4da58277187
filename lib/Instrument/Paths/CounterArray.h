// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The counters of a unit that counts paths: which there are, and the code that
// adds to one. It does in IR what the runtime's counters.h does in C.

#ifndef GBT_LIB_INSTRUMENT_PATHS_COUNTERARRAY_H
#define GBT_LIB_INSTRUMENT_PATHS_COUNTERARRAY_H

#include "gbt/Instrument/Options.h"
#include "llvm/IR/IRBuilder.h"
#include <map>

namespace gbt {

class CounterArray {
public:
  CounterArray(llvm::Module &M, const InstrumentOptions &Options);

  bool isAtomic() const { return Mode == CountMode::Atomic; }
  void setName(const Twine &Name) { Array->setName(Name); }

  /// Counts the one of \p Paths whose number is \p Taken, an i32. \p Amount is
  /// null for 1.
  void count(llvm::IRBuilderBase &Builder, const std::vector<ProbePath> &Paths,
             llvm::Value *Taken, llvm::Value *Amount = nullptr);

  /// As Unit::CountedPaths, and never empty.
  std::vector<ProbePath> takePaths();

private:
  CountMode Mode;
  llvm::IntegerType *Type;
  llvm::GlobalVariable *Array;
  std::vector<ProbePath> Counted;
  /// Copies of one piece of code share their counters.
  std::map<std::vector<ProbePath>, size_t> Firsts;
};

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_PATHS_COUNTERARRAY_H
