// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code of a family, as `gbt features` has to know it.
//
// A Family says when *some* unit reaches a line. That is not enough here, since
// an #error stops only the units that reach it, and a product need not build
// them all:
//
//   win.c:  #ifndef _WIN32       a.c:  #ifndef _WIN32
//           #error                     int poll;        is not dead

#ifndef GBT_FEATURES_CODEBASE_H
#define GBT_FEATURES_CODEBASE_H

#include "gbt/Features/MacroSettings.h"
#include "gbt/Features/Mentions.h"

namespace gbt {

struct ConditionalCode {
  SourceLine At;
  Condition Presence;
};

/// The arms of \p Code that count for the metric `variant`, in source order.
std::vector<ConditionalCode> variantArms(const Family &Code);

/// Units that stand and fall together, and start from the same macros.
struct UnitGroup {
  /// If not, they are headers that no source includes.
  bool AreSources = true;
  /// The tested macros that their compiler and flags define.
  std::map<std::string, int64_t, std::less<>> Defined;
  /// When they reach each of CodeBase::Code.Errors and of CodeBase::Arms.
  std::map<unsigned, Condition> Errors, Arms;
};

struct CodeBase {
  Family Code;
  Mentions Text;
  /// Those in question, in source order.
  std::vector<ConditionalCode> Arms;
  /// What the compilers, the flags and the configuration headers make of
  /// macros.
  MacroSettings Usual;
  std::vector<UnitGroup> Groups;
  /// The sources that a configuration can have its build leave out.
  std::set<std::string> OptionalSources;

  /// Adds to \p Unit what a scan of it \p Alone has found, and puts it in its
  /// group.
  void addUnit(UnitGroup Unit, const Family &Alone);
  /// In place of addUnit(): takes the #error of an optional source to stop that
  /// one, and any other to stop all.
  void groupByFile();
};

} // namespace gbt

#endif // GBT_FEATURES_CODEBASE_H
