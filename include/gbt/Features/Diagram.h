// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A Boolean function of numbered variables, as a reduced, ordered binary
// decision diagram (Bryant, "Graph-Based Algorithms for Boolean Function
// Manipulation", 1986). Equal functions are identical, so a diagram serves as a
// set that is cheap to compare, however many members it has.
//
// Variables are ordered by their numbers. Only Diagram.cpp knows that the nodes
// are BuDDy's, which keeps them in one table for the process: diagrams are for
// one thread, and a forked process has its own copy of all.

#ifndef GBT_FEATURES_DIAGRAM_H
#define GBT_FEATURES_DIAGRAM_H

#include "gbt/Support/LLVM.h"
#include <string>
#include <vector>

namespace gbt {

class Diagram {
public:
  /// False, or the empty set.
  Diagram() = default;
  Diagram(const Diagram &Other) : Diagram(Other.Root) {}
  Diagram(Diagram &&Other) noexcept : Root(std::exchange(Other.Root, 0)) {}
  Diagram &operator=(Diagram Other) noexcept {
    std::swap(Root, Other.Root);
    return *this;
  }
  ~Diagram();

  /// Before the first variable, this makes the table start at 120 MB. Its
  /// caches only grow with it, and where they are too small, quantifiers take
  /// exponential time.
  static void expectLargeOnes();

  static Diagram constant(bool Value) { return Diagram(Value ? 1 : 0); }
  static Diagram variable(unsigned Number);
  static Diagram choice(const Diagram &If, const Diagram &Then,
                        const Diagram &Else);

  Diagram operator~() const;
  Diagram operator&(const Diagram &Other) const;
  Diagram operator|(const Diagram &Other) const;
  Diagram operator^(const Diagram &Other) const;
  /// This, and not \p Other.
  Diagram operator-(const Diagram &Other) const;
  Diagram &operator&=(const Diagram &Other) { return *this = *this & Other; }
  Diagram &operator|=(const Diagram &Other) { return *this = *this | Other; }
  Diagram &operator-=(const Diagram &Other) { return *this = *this - Other; }
  bool operator==(const Diagram &) const = default;

  bool isFalse() const { return Root == 0; }
  bool isTrue() const { return Root == 1; }
  bool isConstant() const { return Root < 2; }
  bool meets(const Diagram &Other) const { return !(*this & Other).isFalse(); }
  bool implies(const Diagram &Other) const { return (*this - Other).isFalse(); }

  /// \p Variables is a conjunction of variables, none of them negated.
  Diagram exists(const Diagram &Variables) const;
  /// As (*this & Other).exists(Variables), without building the conjunction.
  Diagram andExists(const Diagram &Other, const Diagram &Variables) const;
  /// With the second variable of each pair in place of the first. It depends on
  /// no second one that is not also a first.
  Diagram renamed(ArrayRef<std::pair<unsigned, unsigned>> Pairs) const;
  /// With the values that \p Literals, a conjunction, gives to its variables.
  Diagram given(const Diagram &Literals) const;
  /// A diagram, mostly a smaller one, that equals this wherever \p Care holds.
  Diagram simplified(const Diagram &Care) const;
  /// The variables that it depends on, in order.
  std::vector<unsigned> support() const;
  /// How many settings of the \p Variables satisfy it. It depends on no others.
  double count(const Diagram &Variables) const;

  /// Of one that is not constant: its first variable, and what is left of it if
  /// that has the \p Value.
  unsigned top() const;
  Diagram branch(bool Value) const;
  /// The number of its nodes.
  size_t size() const;
  /// Equal for equal diagrams, as long as one of them lives.
  unsigned id() const { return Root; }

  /// For the way from one process to another.
  std::string pack() const;
  static Diagram unpack(StringRef Packed);

private:
  explicit Diagram(int Root);

  int Root = 0;
};

} // namespace gbt

#endif // GBT_FEATURES_DIAGRAM_H
