// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells for which products a parse of one product can stand.
//
// Some code *needs* the chunks that declare the names which it uses, on the
// products that have that use, and so on. It is *alike* in two products if all
// that it needs has the same text in both, or differs only where it is lifted:
//
//   #if LOG
//   void log(int);
//   #endif
//   void f(void) {        Parsed with LOG, f is alike in all products. Parsed
//   #if LOG               without, it is alike only in those that lack LOG,
//     log(1);             since the others need a declaration which that parse
//   #endif                has not seen.
//   }

#ifndef GBT_LIB_GENERATE_FAMILY_DEPENDENCE_H
#define GBT_LIB_GENERATE_FAMILY_DEPENDENCE_H

#include "Lifts.h"

namespace gbt::family {

class Dependence {
public:
  /// \p Chunks and \p Names are what the code consists of and uses.
  struct Start {
    std::vector<ChunkIndex> Chunks;
    std::vector<std::string> Names;

    auto operator<=>(const Start &) const = default;
  };

  /// All code uses the names \p Shared.
  Dependence(const Presence &Has, ArrayRef<std::string> Shared);

  /// Adds to those. Returns whether it is news.
  bool share(StringRef Name);

  /// The answers for one product, and for what is lifted at the time.
  class View {
  public:
    View(Dependence &Of, const Lifts &Lifted, Point P)
        : Of(&Of), Lifted(Lifted), P(std::move(P)) {}

    const Point &product() const { return P; }
    const Lifts &lifts() const { return Lifted; }
    ProductSet alike(const Start &From) const;
    ProductSet alike(ChunkIndex C) const { return alike({.Chunks = {C}}); }
    ProductSet alike(StringRef Name) const {
      return alike({.Names = {Name.str()}});
    }

  private:
    const ProductSet &sameText(ChunkIndex Index) const;
    ProductSet pinned(StringRef Name) const;

    Dependence *Of;
    Lifts Lifted;
    Point P;
    mutable std::map<ChunkIndex, ProductSet> Texts;
    mutable std::map<RegionIndex, ProductSet> Regions;
  };

private:
  /// By chunk, the products on which it is needed.
  using Needs = std::map<ChunkIndex, ProductSet>;
  using Uses = std::map<std::string, ProductSet, std::less<>>;

  const Needs &needsOf(const Start &From);
  const Uses &usesOf(ChunkIndex Index);
  /// The names in the directives that decide on a chunk, if the conditions of
  /// its regions do not say all.
  std::vector<StringRef> namesInDirectives(const Chunk &C) const;

  const Presence &Has;
  const Outline &Code;
  Start Always;
  std::map<Start, Needs> KnownNeeds;
  std::map<ChunkIndex, Uses> KnownUses;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_DEPENDENCE_H
