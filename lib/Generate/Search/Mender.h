// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps checksums and lengths right while a test is varied. Nearly any change
// breaks such an equation, and what lies behind it would never see the change.
// The mender learns which equations those are, and which number among the
// inputs makes up for a difference between their two sides.

#ifndef GBT_LIB_GENERATE_SEARCH_MENDER_H
#define GBT_LIB_GENERATE_SEARCH_MENDER_H

#include "../Native/Run.h"
#include "Random.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

/// A number among the inputs of a test, and what to do to it.
struct Adjustment {
  /// Among the integers and the blocks of bytes, counting from the last.
  uint32_t Input = 0;
  /// In a block, where the number starts; from the end if negative.
  int64_t Offset = 0;
  uint8_t Size = 1;
  bool IsBigEndian = false;
  enum class Kind : uint8_t { Add, Subtract, Flip } Is = Kind::Add;
};

/// One that may make \p Left and \p Right equal, if the inputs enter them in a
/// plain way.
Adjustment guessAdjustment(const Interface &Api, Test &T, uint64_t Left,
                           uint64_t Right, Random &Dice);
/// Returns whether \p T has such a number.
bool adjust(const Interface &Api, Test &T, const Adjustment &How, uint64_t Left,
            uint64_t Right);

class Mender {
public:
  Mender(const Interface &Api, Random &Dice) : Api(Api), Dice(Dice) {}

  /// Notes the equations that hold in the run of a test about to be varied.
  void watch(const Run &Parent);

  /// \p Seen is the run of \p T, which \p IsFirst if it is a new variation, and
  /// is otherwise the last answer. If it has broken an equation, the answer may
  /// be a mended version.
  std::optional<Test> mend(const Test &T, const Run &Seen, bool IsFirst);

private:
  struct Equation {
    uint32_t NumTried = 0, NumBroken = 0, NumMended = 0, NumFailed = 0;
    Adjustment Last;

    bool isWorthMending() const {
      return NumBroken > 2 + NumTried / 6 && NumFailed < 300 + 8 * NumMended;
    }
  };

  const Interface &Api;
  Random &Dice;
  /// By comparison.
  llvm::DenseMap<uint32_t, Equation> Equations;
  std::vector<uint32_t> Watched;
  /// The comparison that the last answer was for, and what it did.
  std::pair<uint32_t, Adjustment> Pending;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_MENDER_H
