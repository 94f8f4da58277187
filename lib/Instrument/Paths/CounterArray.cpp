// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CounterArray.h"
#include "llvm/IR/Module.h"

namespace gbt {

using namespace llvm;

static unsigned bitsOfCounter(const InstrumentOptions &Options) {
  if (Options.Mode == CountMode::Hit)
    return 8;
  return Options.Runtime == RuntimeKind::Bare ? 32 : 64;
}

CounterArray::CounterArray(Module &M, const InstrumentOptions &Options)
    : Mode(Options.Mode),
      Type(IntegerType::get(M.getContext(), bitsOfCounter(Options))),
      Array(new GlobalVariable(M, ArrayType::get(Type, 0), /*isConstant=*/false,
                               GlobalValue::ExternalLinkage, nullptr)) {
  Array->setVisibility(GlobalValue::HiddenVisibility);
}

void CounterArray::count(IRBuilderBase &Builder,
                         const std::vector<ProbePath> &Paths, Value *Taken,
                         Value *Amount) {
  const auto [Known, IsNew] = Firsts.try_emplace(Paths, Counted.size());
  if (IsNew)
    append_range(Counted, Paths);
  Value *Address = Builder.CreateGEP(
      Type, Builder.CreateConstGEP1_64(Type, Array, Known->second),
      Builder.CreateZExt(Taken, Builder.getInt64Ty()));
  Amount = Amount ? Builder.CreateZExtOrTrunc(Amount, Type)
                  : ConstantInt::get(Type, 1);

  // ThreadSanitizer must not report the races on counters as the user's.
  auto Hide = [](Instruction *Access) {
    Access->setNoSanitizeMetadata();
    return Access;
  };
  const Align Natural(Type->getBitWidth() / 8);
  if (isAtomic()) {
    Hide(Builder.CreateAtomicRMW(AtomicRMWInst::Add, Address, Amount, Natural,
                                 AtomicOrdering::Monotonic));
    return;
  }
  // The instruction is the same, and the optimiser spends no time on it.
  constexpr bool IsVolatile = true;
  if (Mode == CountMode::Count)
    Amount = Builder.CreateAdd(
        Hide(Builder.CreateAlignedLoad(Type, Address, Natural, IsVolatile)),
        Amount);
  Hide(Builder.CreateAlignedStore(Amount, Address, Natural, IsVolatile));
}

std::vector<ProbePath> CounterArray::takePaths() {
  if (Counted.empty())
    Counted.emplace_back();
  return std::move(Counted);
}

} // namespace gbt
