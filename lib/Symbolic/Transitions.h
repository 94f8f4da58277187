// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A System as terms: its state as latches, and what one call does to those.
//
// The state is what lasts of memory, in *words* of up to eight bytes. At first
// each word is taken to keep what the start has left there. The steps are then
// run again and again, each time with more words free, until they change no
// other. So what never changes stays a constant, and a pointer stays a choice
// among the few places that it can point to.

#ifndef GBT_LIB_SYMBOLIC_TRANSITIONS_H
#define GBT_LIB_SYMBOLIC_TRANSITIONS_H

#include "Reachability.h"
#include "Run.h"
#include "gbt/Symbolic/States.h"
#include <map>

namespace gbt::sym {

class Transitions {
public:
  /// \p R must be abstract, and afterwards has the trace of any one call.
  Transitions(Run &R, const System &Of);

  /// False if the run has left something out.
  bool isComplete() const { return !R.IsPartial; }
  ArrayRef<Latch> latches() const { return Latches; }
  /// The call returns or throws, so that another can follow.
  Term goesOn() const { return GoesOn; }
  /// The call that these values of the variables make.
  Performed callOf(Assignment &Values, bool IsFirst);

private:
  struct StateWord {
    /// As the start leaves it.
    Term Initial;
    /// Of a number, the bytes that are free.
    uint8_t Changing = 0;
    /// Of a pointer, what it may be. With IsWild it may be anything else too.
    std::vector<Term> Choices;
    bool IsPointer = false, IsWild = false;
    /// The variables that hold it: one a free byte, or one for the choice.
    SmallVector<Term, 1> Now;
  };
  /// By object and offset.
  using Place = std::pair<ObjectId, uint64_t>;

  /// The arguments of an action, of which only the state differs between runs.
  struct Supplied {
    ObjectId Object = NoObject;
    Term Fill, IsNull;
  };

  Arrival perform(ArrayRef<Action> Actions, size_t First, const State &From);
  void call(const Action &A, size_t Number);
  void findLasting(Memory &After);
  Term read(const Memory &In, Place At);
  bool isChoice(Term T) const;
  bool widen(StateWord &W, Term Value);
  bool noteChanges(const Memory &Before, const Memory &After);
  Memory freeState(Memory From);
  Term numberOf(const StateWord &W, Term Value);
  void addLatches(const Memory &After);

  Run &R;
  const System &Of;
  ObjectId Home = NoObject;
  /// Whether the start has run, and which action is taken.
  Term HasStarted, Selector, GoesOn;
  Memory Started;
  /// The objects of the state, and those that are arbitrary at each call.
  llvm::SetVector<ObjectId> Lasting, Arbitrary;
  std::map<Place, StateWord> Words;
  std::vector<std::vector<Supplied>> Arguments;
  std::vector<Latch> Latches;
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_TRANSITIONS_H
