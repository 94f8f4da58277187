// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The inside of Scanner. Scan.cpp reads the directives of one file,
// ScanIncludes.cpp decides which file is read when, and ScanResult.cpp makes a
// Family of what they found.

#ifndef GBT_LIB_MODEL_SCANSTATE_H
#define GBT_LIB_MODEL_SCANSTATE_H

#include "Steps.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace gbt {

class Scanner::State {
public:
  explicit State(ArrayRef<OutsideMacro> Outside);

  void scanUnit(ArrayRef<ScannedFile *> Roots, IncludeFinder Finder);
  bool hasScanned(const ScannedFile &File) const {
    return Files.contains(&File);
  }
  Family finish();

private:
  /// Conditions of which any will do, each once.
  using Options = llvm::MapVector<uint64_t, Condition>;
  using Lookups = std::vector<std::pair<IncludeRequest, ScannedFile *>>;

  /// All that one inclusion of a file depended on, and did.
  struct Inclusion {
    Condition Context;
    size_t NumForeign;
    MacroHistory::Effect OnMacros;
    Lookups Includes;
  };

  /// What the readings of an arm's directive have found.
  struct Test {
    /// Its first value, and whether it has ever had another.
    std::optional<Condition> Value;
    bool Varies = false;
    std::set<std::string> Macros;
  };

  struct FileState {
    ScannedFile &File;
    FileSteps Directives;
    /// The macro that stands for its `#pragma once`.
    std::string Once;
    /// Parallel to the arms.
    std::vector<Test> Tests;
    /// When the file is read, and when each directive and question is reached.
    /// For a directive that opens an arm, it is when the arm is taken.
    Options Presence;
    std::map<uint32_t, Options> ByDirective, ByQuestion;
    /// The latest few.
    std::vector<Inclusion> Inclusions;
    /// Files rank as their first readings end, so above what they include.
    unsigned Rank = 0;
    unsigned TimesOpen = 0;
    /// The last units that have read it, and that have given up on it.
    unsigned ReadIn = 0, LostIn = 0;
    /// A sweep from here has failed.
    bool NeedsOrder = false;

    /// The macro that is set wherever the file has been read, if it has a seal.
    StringRef sealMacro() const {
      const ScanStep &Seal = *Directives.Seal;
      return Seal.Is == ScanStep::Kind::Define ? Seal.Tokens.front() : Once;
    }
  };

  /// When the preprocessor gets to some place in a file.
  struct Reach {
    Condition When;
    /// If set, When also holds where this seal of the file has kept it shut.
    MacroHistory::Version Sealed;
  };

  struct Sweep {
    /// The highest rank first.
    std::map<unsigned, std::pair<FileState *, Options>, std::greater<>> Waiting;
    /// They count only if the sweep succeeds.
    std::vector<std::pair<Options *, Condition>> Findings;
    bool HasFailed = false;
  };

  // Scan.cpp
  void read(FileState &Known, const Reach &Start);
  Condition exactly(const Reach &R);
  void note(Options &To, const Condition &C);
  Condition test(FileState &Known, const ScanStep &S, const Condition &Reached);
  Condition evaluate(Spellings Tokens, const Condition &Context,
                     const ScannedFile &File, uint32_t Line);
  void changeMacro(const ScanStep &S, const Reach &Here);
  bool mayBeForeign(StringRef Macro) const;
  void passUnreadHeader(const Reach &Here);

  // ScanIncludes.cpp
  FileState &stateOf(ScannedFile &File);
  void include(const IncludeRequest &Request, Spellings Tokens,
               const Reach &Here, unsigned Aliases = 0);
  void enter(FileState &Known, const Reach &From);
  bool isSealed(const FileState &Known) const;
  bool repeat(const Inclusion &Earlier, const Condition &Context);
  void open(FileState &Known, const Reach &Start);
  bool sweep(FileState &Root, const Condition &Context);
  void giveUp(FileState &Root);
  void findCandidates(const IncludeRequest &Request, Spellings Tokens,
                      std::vector<FileState *> &Found, unsigned Aliases = 0);
  bool isOverBudget() const { return Spent > Budget; }

  // ScanResult.cpp
  static Condition anyOf(const Options &From);
  void describeFile(FileState &Known);
  void describeMacros(ArrayRef<Condition *> Conditions);

  Family Result;
  MacroHistory Macros;
  llvm::MapVector<const ScannedFile *, std::unique_ptr<FileState>> Files;
  llvm::StringMap<OutsideMacro> Origins;
  /// The macros that some file defines.
  llvm::StringSet<> Defined;
  /// Those that some file undefines, and that a system header may define.
  llvm::SetVector<StringRef> Foreign;
  unsigned Unit = 0, LastRank = 0;
  /// What a unit may spend on reading files again, as MacroHistory::Effort. At
  /// first it is a few seconds.
  uint64_t Budget = 100'000'000;

  // Of the unit at hand.
  IncludeFinder Find;
  Lookups Includes;
  unsigned Depth = 0;
  bool IsRereading = false;
  uint64_t Spent = 0;
  Sweep *Sweeping = nullptr;
  bool HasGivenUp = false;
  /// By macro, the size of all the conditions of its pushes and pops.
  llvm::StringMap<unsigned> StackAtoms;
  /// The macros that the files which were given up on may have changed, with
  /// the definitions there.
  llvm::StringMap<SmallVector<const MacroText *, 1>> Lost;
};

/// An opaque atom for \p Test, which holds or not at one place only.
Condition unknownAt(StringRef Test, const ScannedFile &File, uint32_t Line);

} // namespace gbt

#endif // GBT_LIB_MODEL_SCANSTATE_H
