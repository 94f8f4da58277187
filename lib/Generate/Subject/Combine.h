// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts several source files into one unit, as a test file does. Each was
// written to stand alone, so their private names are kept apart by macros:
//
//   #include "/src/a.c"
//   #undef LIMIT                 a macro of a.c's
//   #define helper b_helper      both files have a static `helper`
//   #include "/src/b.c"
//   #undef helper
//
// That can still change what a file means, which shows in its tokens.

#ifndef GBT_LIB_GENERATE_SUBJECT_COMBINE_H
#define GBT_LIB_GENERATE_SUBJECT_COMBINE_H

#include "Passes.h"
#include "gbt/Generate/Harness.h"
#include <set>

namespace gbt {

/// What a file is like on its own.
struct Summary {
  struct Name {
    /// No other file can mean the same thing by it.
    bool IsPrivate = false;
    /// The file defines it for others.
    bool IsExported = false;
    /// It is, or may be, another file's or the system's.
    bool IsShared = false, IsSystems = false;
    /// A header of the user's declares it as a function of C.
    bool HasPrototype = false;
  };

  const HostCommand *Command = nullptr;
  /// The symbols that it defines, each with its identifier if it has one.
  std::map<std::string, std::string> Defines;
  std::set<std::string> Needs;
  std::map<std::string, Name> Names;
  /// The macros that the file itself leaves defined.
  std::set<std::string> Macros;
  /// The static variables that it has from headers, and so has for itself.
  std::set<std::string> HeaderVariables;
  /// Hashes of the expanded tokens of the file, and of each of its headers.
  uint64_t OwnText = 0;
  std::set<uint64_t> Texts;
};

/// The error for a file that does not parse on its own.
Error parseError(const CompileErrors &Errors);

Expected<Summary> summarize(const HostCommand &Command);

struct Part {
  IncludedSource Included;
  /// Null if the unit has no other part.
  const Summary *Alone = nullptr;
  bool IsReference = false;
  /// Its first line in the wrapper.
  unsigned Line = 1;
};

struct Combination {
  std::vector<Part> Parts;
  std::string Wrapper;

  const Part &partAt(unsigned WrapperLine) const;
};

/// What the names of a file with reference versions start with.
inline constexpr StringRef ReferencePrefix = "reference_";

Combination standAlone(const HostCommand &Command);

/// \p Roots, the \p Others that they need, directly or not, and those of the
/// \p References that share a function with the first.
Combination combine(std::vector<const Summary *> Roots,
                    ArrayRef<const Summary *> Others,
                    ArrayRef<Summary> References);

/// A part that does not mean in \p Parsed what it means alone, and why.
std::optional<std::pair<const Part *, std::string>>
findChangedPart(const Combination &Whole, const Parse &Parsed);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_COMBINE_H
