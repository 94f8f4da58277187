// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whether a machine of bits can get into a state where a condition holds, after
// Bradley, "SAT-Based Model Checking without Unrolling" (2011), and Een,
// Mishchenko and Brayton, "Efficient Implementation of Property Directed
// Reachability" (2011).
//
// A *cube* is a set of states, given by some of their bits. The search goes
// back from the condition, a cube at a time. A cube that the start cannot reach
// in so many steps is made as large as it can be, and stored as a *lemma*; one
// that a lemma subsumes is not looked at again.
//
// The search only guesses. A No rests on this alone: no lemma that is used
// contains the start, and no step leads from outside all of them into one.

#ifndef GBT_LIB_SYMBOLIC_REACHABILITY_H
#define GBT_LIB_SYMBOLIC_REACHABILITY_H

#include "Circuit.h"
#include "llvm/ADT/BitVector.h"

namespace gbt::sym {

/// A part of the state. All other variables are chosen anew for each step.
struct Latch {
  Term Now, Next;
  uint64_t Initial = 0;
};

class Reachability {
public:
  /// A step can be taken if \p GoesOn holds. Each of \p Targets is a condition
  /// on a state and the inputs of its next step.
  Reachability(Meter &Effort, ArrayRef<Latch> Latches, Term GoesOn,
               ArrayRef<Term> Targets);

  /// False if the circuit would be too large for the memory or the meter.
  bool isReady() const { return IsReady; }

  /// Looks for a run of about as many steps as there were calls of deepen. On a
  /// Yes, \p Inputs has those of each step. No means that no run of any length
  /// gets there.
  Answer pursue(size_t Target, std::vector<Assignment> &Inputs);
  /// Allows for one more step, and finds the lemmas that hold for any number.
  void deepen();

private:
  /// Twice the number of a bit of the state, plus 1 if it is set. In order.
  using Cube = SmallVector<uint32_t, 8>;

  struct StateBit {
    Bit Now = 0, Next = 0;
    bool Initial = false;
  };
  struct Lemma {
    Cube States;
    /// No run of up to so many steps gets there; 0 if the lemma is retired.
    uint32_t Level = 0;
    /// While this holds, the state lies outside.
    Bit IsOn = 0;
  };
  /// States from which the Inputs lead into those of the Successor.
  struct Lead {
    Cube States;
    llvm::BitVector Inputs;
    size_t Successor = 0;
  };

  bool translate(Term T);
  SmallVector<Bit> bitsOf(const Cube &C, Bit StateBit::*Which,
                          int Sign = 1) const;
  bool hasStart(const Cube &C) const;
  SmallVector<Bit> frame(uint32_t Level) const;
  Lead lift(ArrayRef<Bit> Otherwise, size_t Successor);
  Answer isEntered(Cube &C, uint32_t Level);
  uint32_t generalize(Cube &C, uint32_t Level);
  void addLemma(Cube C, uint32_t Level);
  Answer block(std::vector<Lead> &Leads, size_t &First);
  void keepInductive();

  Meter &Effort;
  Circuit Logic;
  bool IsReady = true;
  std::vector<StateBit> Bits;
  /// Those that are not known to be constant.
  std::vector<uint32_t> Varying;
  std::vector<Bit> InputBits, Goals;
  std::vector<const Node *> Variables;
  Bit Continues = One;
  /// By level, what turns on its lemmas and those above. The first stands for
  /// the start.
  std::vector<Bit> Levels;
  std::vector<Lemma> Lemmas;
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_REACHABILITY_H
