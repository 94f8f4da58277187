// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The Petri net of a function, which defines what its counters mean.
//
// Each item is a net of its own, with one entry place and an exit place for
// each way in which it can end. A parent touches only these border places of
// its children. For `f();`:
//
//   sIn -> tIn -> sE -+-> tENormal -> eN -> tNormal -> sN
//           |         |                        `-----> sCNF, sCN
//           v         `-> tEAbrupt -> eA -> tAbrupt -> sA
//          sCIn                                `-----> sCA
//
// A *counter place* (sC...) has no way out, so its tokens count an event. Where
// transitions compete for a token, only the real run decides. docs/model.md
// gives the net of each kind of item.

#ifndef GBT_MODEL_NET_H
#define GBT_MODEL_NET_H

#include "gbt/Model/Unit.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

/// Index into Net::Places.
using PlaceIndex = uint32_t;

struct NetPlace {
  enum class Kind : uint8_t {
    Entry,
    Exit,
    /// A border place of a boolean expression, which tells it afterwards
    /// whether it was effective.
    Verdict,
    Counter,
    Inner,
  };

  Kind Is = Kind::Inner;
  ItemIndex Owner = NoItem;
  /// Unique among the places of its owner.
  std::string Name;
  /// What a counter place counts, or the end that an exit stands for. The
  /// counter places that no metric uses have none.
  std::optional<Counter> Meaning;
};

/// It takes one token from each input, and puts one on each output.
struct Transition {
  SmallVector<PlaceIndex, 2> Inputs;
  SmallVector<PlaceIndex, 3> Outputs;
  /// Empty if it just hands the token on.
  StringRef Name;
};

/// What an item adds to the nets of its children.
struct ItemNet {
  /// Its places, as a half-open range. The first is its entry.
  PlaceIndex Entry = 0, EndPlace = 0;
  std::vector<Transition> Transitions;

  auto places() const { return llvm::seq(Entry, EndPlace); }
};

struct Net {
  std::vector<NetPlace> Places;
  /// Parallel to Function::Items. A call puts a token on the first one's entry.
  std::vector<ItemNet> Items;
};

Net buildNet(const Function &F);

} // namespace gbt

#endif // GBT_MODEL_NET_H
