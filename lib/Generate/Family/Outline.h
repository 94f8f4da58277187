// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The text of a family, with all its arms, cut into *chunks*: declarations and
// definitions at file scope, and directives. Each chunk may declare some names,
// and uses others:
//
//   #if WIDE
//   typedef long word;                 declares word
//   #else
//   typedef int word;                  declares word
//   #endif
//   word twice(word x) { ... }         declares twice, and uses word
//
// Most of this text is in no one product, so no parser can help, and names are
// all there is to go by. Where tokens leave a doubt, a chunk is made larger, or
// declares more. That costs variants, and hides none.

#ifndef GBT_LIB_GENERATE_FAMILY_OUTLINE_H
#define GBT_LIB_GENERATE_FAMILY_OUTLINE_H

#include "gbt/Coverage/SourceFile.h"
#include "gbt/Frontend/CompileCommand.h"
#include "gbt/Model/Arms.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace gbt::family {

using RegionIndex = uint32_t;
using ChunkIndex = uint32_t;
constexpr uint32_t None = ~uint32_t(0);

/// A file, or an arm of one.
struct Region {
  uint32_t File = 0;
  RegionIndex Parent = None;
  /// NoArm for the file.
  ArmIndex Arm = NoArm;
  Condition Presence;
};

/// A file as one unit reads it.
struct UnitFile {
  std::shared_ptr<const SourceFile> Text;
  std::vector<Arm> Arms;
  /// It is the unit's main file.
  bool IsGiven = false;
  bool IsConfigHeader = false, IsCXX = false;
  /// Otherwise its conditions say only what some inclusion compiles.
  bool IsReadOnce = true;
  /// That of the file. Those of its arms follow.
  RegionIndex FirstRegion = 0;
  /// By token. A directive that opens or closes an arm lies outside it.
  std::vector<RegionIndex> Regions;
  llvm::BitVector InDirective;

  const LexedFile &lexed() const { return Text->lexed(); }
  StringRef path() const { return Text->name().Absolute; }
  StringRef spelling(uint32_t Token) const {
    return Token < Regions.size() ? lexed().spelling(Token) : "";
  }
  /// The nearest token outside directives; None if there is none.
  uint32_t before(uint32_t Token) const;
  uint32_t after(uint32_t Token) const;
};

struct Chunk {
  enum class Kind : uint8_t { Code, Macro, Include, Pragma };

  Kind Is = Kind::Code;
  uint32_t File = 0;
  /// Its tokens. Code leaves out the directives among them.
  uint32_t First = 0, End = 0;
  /// It may well define a function.
  bool HasBody = false;
  /// It may change what any other code means.
  bool IsAlwaysNeeded = false;
  std::set<std::string> Declares;
  /// Names that it uses, and does not spell out.
  std::set<std::string> Implies;
};

/// Declared by each #include of a system header.
inline constexpr llvm::StringLiteral SystemHeaders = "<system>";

struct Outline {
  std::vector<UnitFile> Files;
  std::vector<Region> Regions;
  std::vector<Chunk> Chunks;
  /// By name, the chunks that may declare it.
  llvm::StringMap<SmallVector<ChunkIndex, 2>> Declaring;
  /// By name, the #define and #undef directives for it.
  llvm::StringMap<SmallVector<ChunkIndex, 1>> Macros;
  /// The names that chunks use, other than the macros of configuration headers.
  llvm::StringSet<> Used;
  std::vector<FamilyError> Errors;

  /// The given file at \p Path, or else any; None if there is none.
  uint32_t fileAt(StringRef Path) const;
  /// None if no code has the token.
  ChunkIndex chunkAt(uint32_t File, uint32_t Token) const;
  /// Calls \p Visit for each token that is a name which \p C uses.
  void forEachUse(const Chunk &C,
                  llvm::function_ref<void(uint32_t Token)> Visit) const;
};

Expected<Outline> outlineOf(ArrayRef<CompileCommand> Units,
                            ArrayRef<std::string> ConfigHeaders);

/// A part of outlineOf, once the Macros are known: adds the code of a file.
void addCodeChunks(Outline &Code, uint32_t File);

/// The identifiers in the definitions of the macro \p Name, and of the macros
/// among those. Numbers and `{` are there too, and `##` if one of them pastes.
llvm::StringSet<> wordsBehind(const Outline &Code, StringRef Name);

/// \p Words has a space between each two.
bool isAmong(StringRef Word, StringRef Words);
bool isKeyword(StringRef Word);
/// Whether a system header might have a macro of this name.
bool looksLikeMacro(StringRef Name);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_OUTLINE_H
