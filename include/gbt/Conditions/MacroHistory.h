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

  bool operator==(const MacroText &) const = default;
};

class MacroHistory {
  struct Change;
  using State = std::shared_ptr<const Change>;

  /// A macro that was asked about or changed.
  struct Access {
    State *Macro;
    uint64_t HashBefore;
    State After;
  };

public:
  struct Case {
    Condition When;
    /// The macro is as the configuration set it.
    bool IsUntouched = false;
    /// Null if it is untouched or undefined.
    const MacroText *Definition = nullptr;
  };

  /// Makes every macro untouched again.
  void startUnit();
  /// \p Definition, which is null for an #undef, must outlive this.
  void set(StringRef Name, const MacroText *Definition, const Condition &When);

  // The answers of these two are right only where \p Context holds.

  /// Exactly one of them applies.
  SmallVector<Case, 2> casesOf(StringRef Name, const Condition &Context);
  Condition isDefined(StringRef Name, const Condition &Context);

  // A header does the same to the macros whenever it finds those that it uses
  // as they were, so most units need not read it again.

  using Effect = std::vector<Access>;
  size_t now() const { return Log.size(); }
  Effect effectSince(size_t Start) const;
  /// Returns false, and changes nothing, if \p E started from other macros.
  bool repeat(const Effect &E);

private:
  State &access(StringRef Name);

  llvm::StringMap<State> Macros;
  /// Of this unit, without Access::After.
  std::vector<Access> Log;
};

} // namespace gbt

#endif // GBT_CONDITIONS_MACROHISTORY_H
