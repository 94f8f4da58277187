// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sorts a subject's callables by what they are good for in a test.

#ifndef GBT_LIB_GENERATE_SEARCH_CATALOG_H
#define GBT_LIB_GENERATE_SEARCH_CATALOG_H

#include "../CodeMap.h"
#include "../Sequence/Grammar.h"

namespace gbt {

struct Catalog {
  /// For a product of a family, \p Absent are the callables that it lacks.
  Catalog(const Subject &S, const CodeMap &Map, bool AreEntriesNamed,
          const llvm::BitVector *Absent = nullptr);

  /// Makes an object: as its result, or through its parameter Output.
  struct Producer {
    CallableIndex Callee = 0;
    uint32_t Output = NoIndex;
    /// It needs no other object.
    bool IsBasic = false;
  };
  struct Consumer {
    CallableIndex Callee = 0;
    uint32_t Parameter = 0;
  };
  /// Each list is for objects of one type, and for those derived from it or
  /// that it is derived from, as fits.
  struct Uses {
    std::vector<Producer> Producers;
    /// Those that take a pointer or reference to one.
    std::vector<Consumer> Consumers;
    /// Of those, the ones that take nothing else: to release it, or to tell
    /// something about it.
    std::vector<CallableIndex> Releasers, Observers;
    /// For a Function type, what can be pointed to.
    std::vector<CallableIndex> Functions;
  };

  const Uses &usesOf(TypeIndex T) const { return ByType[Api[T].Canonical]; }

  const Interface &Api;
  const CodeMap &Map;
  std::vector<CallableIndex> Entries;
  /// By callable, whether it is private to its file and called there, unless
  /// the user has named it.
  llvm::BitVector IsHelper;
  /// `free`, if the code allocates.
  CallableIndex Free = NoIndex;
  /// A test is one call of `main`, from the program's initial state.
  bool IsProgram = false;
  /// The code under test calls an allocation function that a test can make
  /// fail.
  bool CanFailAllocations = false;
  /// In a family, the values of the switches in the product at hand.
  std::vector<int32_t> Switches;
  /// If tests are sequences, what they may be made of.
  std::optional<Grammar> Sequences;

  /// Makes \p T, which has no closing steps, well formed and a test that may be
  /// written. Returns false if it cannot be.
  bool conform(Test &T) const;
  bool maySet(GlobalIndex G) const {
    return Sequences ? Sequences->maySet(G)
                     : !IsProgram || Api.Globals[G].Is == Global::Kind::Queue;
  }

private:
  std::vector<Uses> ByType;
};

/// Whether a value of this type has an identity that calls can build on.
inline bool isObject(const Type &T) {
  return T.Is == Type::Kind::Struct || T.Is == Type::Kind::Union ||
         T.Is == Type::Kind::Class || T.Is == Type::Kind::Opaque;
}

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_CATALOG_H
