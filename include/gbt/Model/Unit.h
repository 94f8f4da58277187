// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The model of one translation unit. It travels inside the unit's object file,
// and is all that a reader needs to make sense of the unit's probe counts.

#ifndef GBT_MODEL_UNIT_H
#define GBT_MODEL_UNIT_H

#include "gbt/Model/Item.h"

namespace gbt {

/// How the evaluations of a decision are recorded. A *vector* is the values
/// that the terms had in one evaluation; see Decision.h.
enum class Recording : uint8_t {
  /// The outcome of the last term tells the whole vector, as in `a && b && c`,
  /// so the counters of the terms are enough.
  ByLastTerm,
  /// One probe for each vector number, from Decision::FirstProbe on.
  Table,
  /// The vectors outgrow the table. The terms' effective outcomes are measured
  /// directly, and MC/DC is not.
  EffectiveTerms,
  /// Only the outcomes of the terms are measured.
  TermsOnly,
};

struct Decision {
  ItemIndex Root = NoItem;
  /// Hash of the expanded tokens and of the constant terms. Vectors under
  /// different keys belong to different code, and never form a pair.
  uint64_t Key = 0;
  Recording Recorded = Recording::TermsOnly;
  ProbeIndex FirstProbe = 0;

  bool operator==(const Decision &) const = default;
};

/// An If with terms that are Item::IsFromMacro, as in `if (ENABLE_X && ready)`.
struct MacroIf {
  ItemIndex If = NoItem;
  /// Its condition as it is spelled, if only in the body of a macro.
  std::string Text;
  /// The macros that supply those terms.
  std::vector<std::string> Macros;

  bool operator==(const MacroIf &) const = default;
};

/// What a unit knows about when a function runs. Of all the units that hold a
/// function, those with the greatest value know best.
enum class Use : uint8_t {
  /// A template that this unit never instantiates, or a constexpr function that
  /// it never calls.
  None,
  /// Only while compiling.
  CompileTime,
  RunTime,
};

/// A function with a written body. A template is one function.
struct Function {
  /// Qualified, without parameters or template arguments.
  std::string Name;
  /// On the name, or on the introducer of a lambda.
  Place At;
  Use Used = Use::RunTime;
  /// Control can enter or leave items in ways that their nets lack: by goto,
  /// nested case labels, setjmp, OpenMP, or jumps out of an expression or out
  /// of a system header's macro. Conservation and dominance do not hold.
  bool IsIrregular = false;
  /// In pre-order; the first is the Program.
  std::vector<Item> Items;
  /// Ordered by Root.
  std::vector<Decision> Decisions;
  std::vector<MacroIf> MacroIfs;
  /// For a template, hashes of the names of its instantiations, in order. Zero
  /// stands for those that have no such hash.
  std::vector<uint64_t> Instances;

  /// The first child of \p Parent with the role \p R, or NoItem.
  ItemIndex child(ItemIndex Parent, Role R) const {
    for (ItemIndex Child : Items[Parent].Children)
      if (Items[Child].Is == R)
        return Child;
    return NoItem;
  }

  bool operator==(const Function &) const = default;
};

/// Code that is left as it is, because it cannot take a probe.
struct Omission {
  Place At;
  std::string Reason;

  bool operator==(const Omission &) const = default;
};

enum class CountMode : uint8_t {
  Count,
  /// Exact under threads.
  Atomic,
  /// A probe holds 0 or 1.
  Hit,
};

/// Something about the target or the flags that gives code its meaning.
struct Trait {
  /// As messages have them: "char" and "unsigned".
  std::string Name, Value;

  bool operator==(const Trait &) const = default;
};

/// A macro by which a test that includes a source file gives one of its names
/// another, as in `#define main tested_main` or `#define fopen stub_fopen`. The
/// hashes of the model are those of the code without it.
struct Rename {
  std::string Written, Compiled;

  bool operator==(const Rename &) const = default;
};

/// The probes along a stretch of optimised code, each as often as it is passed.
using ProbePath = SmallVector<ProbeIndex, 4>;

struct Unit {
  /// The user's name for the configuration, or empty.
  std::string Config;
  CountMode Mode = CountMode::Count;
  /// The main file comes first.
  std::vector<Source> Sources;
  std::vector<Function> Functions;
  std::vector<Omission> Omissions;
  /// Ordered by name.
  std::vector<OutsideMacro> OutsideMacros;
  /// If not empty, why the whole unit was compiled without probes.
  std::string Failure;
  uint32_t NumProbes = 0;
  /// Empty in a model of version 1, which also lacks Renames, Instances,
  /// ExportsConstants and ExpandedHash.
  std::vector<Trait> Traits;
  std::vector<Rename> Renames;
  /// What each of the unit's counters counts. If it is empty, each probe has
  /// the counter of its own number.
  std::vector<ProbePath> CountedPaths;

  size_t numCounters() const {
    return CountedPaths.empty() ? NumProbes : CountedPaths.size();
  }

  bool operator==(const Unit &) const = default;
};

} // namespace gbt

#endif // GBT_MODEL_UNIT_H
