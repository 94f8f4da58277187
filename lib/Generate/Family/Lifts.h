// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the #if groups, and the uses of a feature's value, that can become
// questions at run time. Tokens only suggest a lift. Clang has the last word on
// each variant, and what it objects to is withdrawn and enumerated instead.

#ifndef GBT_LIB_GENERATE_FAMILY_LIFTS_H
#define GBT_LIB_GENERATE_FAMILY_LIFTS_H

#include "Presence.h"

namespace gbt::family {

struct LiftedArm {
  /// What the arm holds, and what it becomes.
  enum class Form : uint8_t {
    /// `a; b;` is `if (on) { a; b; }`.
    Statements,
    /// `case X: a;` is `case X: if (on) { a; }`, and unless it is on, the
    /// switch
    /// is given another value in place of X.
    Cases,
    /// `if (c) a; else` is `if (on) { if (c) a; else goto L; } else L:`.
    BeforeElse,
    /// `else if (c) a;` is `else if (on) { if (c) a; else goto L; } else L:
    /// if (0) {}`.
    AfterElse,
    /// `else a;` is `else if (on) { a; }`.
    LastElse,
  };

  Form Is = Form::Statements;
  RegionIndex Region = 0;
  /// Its tokens. Those before Body are declarations that all products get.
  uint32_t First = 0, Body = 0, End = 0;
  /// Of each label, the tokens `case` and `:`.
  std::vector<std::pair<uint32_t, uint32_t>> Labels;
  /// The parentheses of their switch.
  std::pair<uint32_t, uint32_t> Operand;
};

struct LiftedGroup {
  ChunkIndex Chunk = 0;
  std::vector<LiftedArm> Arms;
  /// From the `#` of its #if to the end of its #endif.
  uint32_t First = 0, End = 0;
};

class Lifts {
public:
  /// Lifts nothing.
  explicit Lifts(const Presence &Has) : Has(&Has) {}
  /// Lifts what it can; with \p Rewrites, more than whole statements.
  Lifts(const Presence &Has, bool Rewrites);

  /// In the order of their ends.
  ArrayRef<LiftedGroup> groups() const { return Groups; }
  /// Each is a file and a token.
  const std::set<std::pair<uint32_t, uint32_t>> &values() const {
    return Values;
  }
  bool isValue(uint32_t File, uint32_t Token) const {
    return Values.contains({File, Token});
  }
  /// The innermost region around \p R, or itself, that is in no lifted group.
  RegionIndex anchorOf(RegionIndex R) const;

  // Each withdraws some lifts and those around them, and tells if there were
  // any.

  /// The groups that have a token for which \p Hits holds.
  bool withdraw(llvm::function_ref<bool(uint32_t File, uint32_t Token)> Hits);
  /// The earlier groups of a function that may declare what the \p Message of
  /// an error quotes.
  bool withdrawDeclaring(uint32_t File, uint32_t Line, StringRef Message);
  /// The values on a line, or else its groups.
  bool withdrawAt(uint32_t File, uint32_t Line);
  /// All of the chunk around a line, or else all.
  bool withdrawAround(uint32_t File, uint32_t Line);

private:
  void keepGroups(llvm::function_ref<bool(const LiftedGroup &)> Stays);

  const Presence *Has;
  std::vector<LiftedGroup> Groups;
  std::set<RegionIndex> Regions;
  std::set<std::pair<uint32_t, uint32_t>> Values;
};

/// Whether \p C, from the token \p From on, has \p Name in a product that lacks
/// the region \p R; or in any, if that is None.
bool isNamedWithout(const Presence &Has, const Chunk &C, RegionIndex R,
                    StringRef Name, uint32_t From);

/// Then the text of \p C decides what `__COUNTER__` is in all code after it.
bool usesCounter(const Presence &Has, const Chunk &C);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_LIFTS_H
