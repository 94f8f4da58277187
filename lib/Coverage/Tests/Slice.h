// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A backward slice (Weiser, 1984) of one predicate, over the items of its
// function: the assignments that can reach it, what those read and what decides
// whether they run, and so on back to the parameters and globals.
//
//   limit = base * 2;     for `n > limit`: the first assignment, the
//   count = 0;            parameter n, and the global base
//   if (n > limit)
//
// It serves to point a person at the inputs, and nothing is proved with it. It
// reads tokens, so it knows no aliases.

#ifndef GBT_LIB_COVERAGE_TESTS_SLICE_H
#define GBT_LIB_COVERAGE_TESTS_SLICE_H

#include "ProjectNames.h"
#include "gbt/Coverage/Hints.h"

namespace gbt {

class Slicer {
public:
  explicit Slicer(const Results &R);
  ~Slicer();

  /// That of the tokens \p Predicate, which belong to the item \p Item of \p F.
  Dependences slice(const FunctionResult &F, ItemIndex Item,
                    const Range &Predicate);

  /// Whether \p Name is a pointer within \p F.
  bool isPointer(const FunctionResult &F, StringRef Name) const;

  struct Facts;

private:
  const std::set<StringRef> &globalsOfCall(StringRef Name);

  ProjectNames Project;
  llvm::DenseMap<const FunctionResult *, std::unique_ptr<Facts>> Functions;
  std::multimap<StringRef, const Facts *> ByName;
  /// By the name of a global, the functions that assign to it.
  std::map<StringRef, llvm::SetVector<const Facts *>> Writers;
  std::map<StringRef, std::set<StringRef>> ReadByCall;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_TESTS_SLICE_H
