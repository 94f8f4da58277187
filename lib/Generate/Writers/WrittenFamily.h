// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What makes a test file serve all the products of a family. Tests of a request
// that follow each other under one name are the *cases* of one test, each for
// products of its own. They are written as one, with #if where they differ.

#ifndef GBT_LIB_GENERATE_WRITERS_WRITTENFAMILY_H
#define GBT_LIB_GENERATE_WRITERS_WRITTENFAMILY_H

#include "gbt/Support/LLVM.h"
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace gbt {

struct WrittenFamily {
  /// Directives for the top of each file.
  std::string Prologue;
  /// By name, the condition of each global.
  std::map<std::string, std::string> Globals;
  /// The condition of the cases \p Some, among the products of the cases
  /// \p Among, or among all if there are none. Cases are indices into the
  /// request's tests.
  std::function<std::string(ArrayRef<size_t> Some, ArrayRef<size_t> Among)>
      Describe;

  /// An expected value that is worked out by statements on `value`.
  struct Recipe {
    size_t Case = 0;
    /// Each with its condition.
    std::vector<std::pair<std::string, std::string>> Statements;
  };
  /// An expected Scalar with an Id has the value of the recipe Id - 1.
  std::vector<Recipe> Recipes;
};

namespace writers {

/// The function that gives the value of a recipe.
inline std::string recipeName(uint32_t Id) {
  return "expected_value_" + std::to_string(Id);
}

/// \p Text, which ends in line breaks, under \p Condition, unless that is "1".
std::string guarded(StringRef Condition, StringRef Text);

/// Weaves together the \p Bodies of the cases from \p First on. Each is a list
/// of statements.
std::string weave(const WrittenFamily &Family, size_t First,
                  ArrayRef<std::vector<std::string>> Bodies);

} // namespace writers
} // namespace gbt

#endif // GBT_LIB_GENERATE_WRITERS_WRITTENFAMILY_H
