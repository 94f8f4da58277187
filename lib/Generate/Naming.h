// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts goals into words, and names tests after what they cover:
//
//   /* Covers clamp.c:4: `x > hi` is true. */
//   static void clamp_when_x_gt_hi(void)

#ifndef GBT_LIB_GENERATE_NAMING_H
#define GBT_LIB_GENERATE_NAMING_H

#include "Assembly.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

class Namer {
public:
  /// It gives no name from \p Taken, which the subjects of a run share.
  Namer(const Workbench &Bench, llvm::StringSet<> &Taken);

  /// Its verdict is left open.
  GoalVerdict describe(const Goal &G) const;

  std::vector<WrittenTest> nameTests(ArrayRef<Examined> Tests) const;
  /// This name is taken at once.
  WrittenTest nameFinding(const Examined &Found);

  /// The qualified name of the function in which \p Stop lies.
  std::string functionOf(const Fault &Stop) const;

private:
  std::string textOf(const Goal &G) const;
  std::string phraseOf(const Goal &G) const;
  std::vector<Goal> pointsOf(const Examined &T,
                             ArrayRef<uint32_t> Counts) const;
  WrittenTest name(const Examined &T, StringRef Phrase,
                   llvm::StringSet<> &Used) const;

  const Workbench &Bench;
  const UnitFiles &Files;
  llvm::StringSet<> &Taken;
};

/// The words of \p Code, with its operators spelled out, as an identifier.
std::string identifierOf(StringRef Code);

} // namespace gbt

#endif // GBT_LIB_GENERATE_NAMING_H
