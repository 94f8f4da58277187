// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The texts of SubjectOptions, taken apart.

#ifndef GBT_LIB_GENERATE_SUBJECT_FLAGS_H
#define GBT_LIB_GENERATE_SUBJECT_FLAGS_H

#include "gbt/Generate/Subject.h"

namespace gbt {

/// The function and the expression; the latter is empty if there is none.
std::pair<StringRef, StringRef> splitAssumption(StringRef Flag);

/// The function and its other version; nothing if \p Flag names a file.
std::optional<std::pair<StringRef, StringRef>> splitReference(StringRef Flag);

struct Stop {
  /// A file and a line. Any one of them will do.
  std::vector<std::pair<StringRef, unsigned>> Places;
  StringRef Predicate;
};

Expected<std::vector<Stop>> parseRoute(StringRef Flag);

/// The expression of a goal runs as a part of the user's code. What it calls or
/// where it faults would then be taken for that code's own doing.
bool hasPredicates(const SubjectOptions &Options);

/// Splits \p Text at each semicolon outside quotes.
SmallVector<StringRef> splitStops(StringRef Text);

/// As in Sequences.h.
struct Clause {
  /// Empty if it is about any step.
  StringRef Function;
  StringRef Expression;
};

Clause parseClause(StringRef Text);

/// The weight and the clause; nothing if \p Flag has no weight.
std::optional<std::pair<unsigned, StringRef>> splitProfile(StringRef Flag);

/// Finds the mistakes that show without any source.
Error checkFlags(const SubjectOptions &Options);

/// \p What says what the user has given as \p Flag.
Error flagError(StringRef What, StringRef Flag, const Twine &Cause);

/// The error for a \p Name that is none of \p Known, which are qualified.
Error unknownFunction(StringRef Name, ArrayRef<std::string> Known);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_FLAGS_H
