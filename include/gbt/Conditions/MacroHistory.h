// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The macros of a unit in all its configurations at once. Where a preprocessor
// has one definition of a macro, this has one for each *case*:
//
//   #ifndef LEVEL
//   #define LEVEL 3       LEVEL: 3 if !defined(LEVEL), else as it was set
//   #endif

#ifndef GBT_CONDITIONS_MACROHISTORY_H
#define GBT_CONDITIONS_MACROHISTORY_H

#include "gbt/Conditions/Condition.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

struct MacroText {
  bool IsFunctionLike = false;
  /// The last parameter takes the remaining arguments.
  bool IsVariadic = false;
  SmallVector<StringRef, 2> Parameters;
  SmallVector<StringRef, 2> Body;
  /// It stands in a header that was not read.
  bool IsUnknown = false;

  bool operator==(const MacroText &) const = default;
};

class MacroHistory {
  struct Change;

public:
  /// All that has happened to one macro. Null if nothing has.
  using Version = std::shared_ptr<const Change>;

  struct Case {
    Condition When;
    /// The macro is as the configuration set it.
    bool IsUntouched = false;
    /// Null if it is untouched or undefined.
    const MacroText *Definition = nullptr;
  };

  /// A macro was asked about or changed.
  struct Access {
    llvm::StringMapEntry<Version> *Macro;
    Version Before;
    bool IsChange = false;
  };

  /// \p Definition, which is null for an #undef, must outlive this.
  void set(StringRef Name, const MacroText *Definition, const Condition &When);
  /// `#pragma push_macro` and `#pragma pop_macro`.
  void push(StringRef Name, const Condition &When);
  void pop(StringRef Name, const Condition &When);

  // The answers that take a \p Context are right only where it holds.

  /// Exactly one of them applies.
  SmallVector<Case, 2> casesOf(StringRef Name, const Condition &Context);
  /// \p Initially is when the configuration defines it.
  Condition isDefined(StringRef Name, const Condition &Context,
                      const Condition &Initially);

  Version versionOf(StringRef Name) { return log(Name).Before; }
  Condition whenChanged(const Version &V, const Condition &Context);
  /// Whether one of the \p Latest changes plainly covers all of \p Context.
  bool isChangedThroughout(const Version &V, const Condition &Context,
                           size_t Latest = SIZE_MAX);
  /// Whether all changes, if any, come from the very object \p Definition. This
  /// is no access.
  bool isSetOnlyBy(StringRef Name, const MacroText &Definition) const;

  size_t now() const { return Log.size(); }
  ArrayRef<Access> accessesSince(size_t Start) const {
    return ArrayRef(Log).drop_front(Start);
  }
  /// With 0, every macro is untouched again.
  void rollBackTo(size_t Start);

  // A header does the same to the macros whenever it finds those that it uses
  // as they were, so most units need not read it again.

  /// The first access to each macro, and what became of that macro.
  using Effect = std::vector<std::pair<Access, Version>>;
  Effect effectSince(size_t Start) const;
  /// Returns false, and changes nothing, if \p E started from other macros.
  bool repeat(const Effect &E);

  /// The work that was done on these macros, in visits of a formula's operands.
  uint64_t Effort = 0;

private:
  Access &log(StringRef Name);
  void change(StringRef Name, Case New);
  /// The changes that matter in \p Context, the latest first.
  SmallVector<Case> changesIn(const Version &V, const Condition &Context);

  llvm::StringMap<Version> Macros;
  std::vector<Access> Log;
};

} // namespace gbt

#endif // GBT_CONDITIONS_MACROHISTORY_H
