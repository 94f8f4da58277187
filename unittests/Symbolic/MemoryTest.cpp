// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Symbolic/Machine.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include <cstring>
#include <gtest/gtest.h>
#include <random>

namespace gbt::sym {
namespace {

constexpr unsigned ObjectSize = 24;

struct Bench {
  llvm::LLVMContext Context;
  llvm::Module Code{"empty", Context};
  Meter Effort{~Work(0)};
  TermPool Pool{Effort};
  Solver Solve{Pool};
  Machine Runner{Code, Solve, {}};
  const Term Objects[2] = {Runner.allocate(ObjectSize),
                           Runner.allocate(ObjectSize)};
};

TEST(Memory, IsArraysOfBytesWhereverPointersLead) {
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    SCOPED_TRACE(Seed);
    Bench B;
    std::mt19937_64 Random(Seed);
    Assignment Values;
    uint8_t Real[2][ObjectSize] = {};
    auto Input = [&](unsigned Width, uint64_t Value) {
      if (Random() % 3 == 0)
        return Term(Width, Value);
      const Term Variable = B.Pool.variable(Width);
      Values.set(Variable, Value);
      return Variable;
    };
    auto Place = [&](unsigned Size) {
      const unsigned Which = Random() % 2,
                     Offset = Random() % (ObjectSize - Size + 1);
      const Term Base = ite(Input(1, Which), B.Objects[1], B.Objects[0]);
      return std::pair(Base + B.Pool.resize(Input(8, Offset), 64),
                       &Real[Which][Offset]);
    };
    for (unsigned Step = 0; Step < 12; ++Step) {
      const unsigned Size = 1U << Random() % 4;
      const auto [To, RealTo] = Place(Size);
      const auto [From, RealFrom] = Place(Size);
      uint64_t Value = Random();
      if (Step % 3 == 2) {
        B.Runner.copy(To, From, Size);
        std::memmove(RealTo, RealFrom, Size);
      } else {
        B.Runner.store(To, Input(8 * Size, Value));
        std::memcpy(RealTo, &Value, Size);
      }
      std::memcpy(&(Value = 0), RealFrom, Size);
      ASSERT_EQ(Values.evaluate(B.Runner.load(From, Size)).value(), Value);
    }
    EXPECT_TRUE(Values.satisfies(B.Runner.trace().IsSafe));
  }
}

TEST(Memory, AnAccessIsAFaultExactlyOutsideItsObject) {
  Bench B;
  const Term Offset = B.Pool.variable(8);
  B.Runner.load(B.Objects[0] + B.Pool.resize(Offset, 64, true), 4);
  ASSERT_EQ(B.Runner.trace().Faults.size(), 1U);
  const FaultHit &Hit = B.Runner.trace().Faults.front();
  EXPECT_EQ(Hit.Kind, FaultKind::OutOfBounds);
  for (int At = -128; At < 128; ++At) {
    Assignment Values;
    Values.set(Offset, At);
    EXPECT_EQ(Values.satisfies(Hit.When), At < 0 || At + 4 > int(ObjectSize));
  }
}

} // namespace
} // namespace gbt::sym
