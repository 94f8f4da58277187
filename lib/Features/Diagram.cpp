// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Diagram.h"
#include "gbt/Support/Bytes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/ErrorHandling.h"
#include <bdd.h>
#include <cmath>

// We hold the nodes of the C interface.
#undef bdd_init
#undef bdd_ithvar

namespace gbt {

/// A node takes 20 bytes, and its share of the caches nearly as many.
constexpr int MostNodes = 1 << 24;

Diagram::Diagram(int Root) : Root(Root < 2 ? Root : bdd_addref(Root)) {}

Diagram::~Diagram() {
  if (!isConstant())
    bdd_delref(Root);
}

static void makeTable(int Nodes, int NodesPerCacheEntry) {
  if (bdd_isrunning())
    return;
  bdd_init(Nodes, Nodes / NodesPerCacheEntry);
  bdd_setcacheratio(NodesPerCacheEntry);
  bdd_setmaxincrease(MostNodes / 4);
  bdd_setmaxnodenum(MostNodes);
  bdd_gbc_hook(nullptr);
  bdd_error_hook([](int Code) {
    llvm::report_fatal_error(Twine("the conditions have grown too large: ") +
                                 bdd_errstring(Code),
                             /*gen_crash_diag=*/false);
  });
}

void Diagram::expectLargeOnes() {
  makeTable(1 << 21, /*NodesPerCacheEntry=*/4);
}

/// Constants do without the table, so most commands never make one.
Diagram Diagram::variable(unsigned Number) {
  makeTable(1 << 14, /*NodesPerCacheEntry=*/8);
  if (int(Number) >= bdd_varnum())
    bdd_setvarnum(int(2 * Number + 64));
  return Diagram(bdd_ithvar(int(Number)));
}

Diagram Diagram::choice(const Diagram &If, const Diagram &Then,
                        const Diagram &Else) {
  if (If.isConstant())
    return If.isTrue() ? Then : Else;
  return Diagram(bdd_ite(If.Root, Then.Root, Else.Root));
}

Diagram Diagram::operator~() const {
  return choice(*this, constant(false), constant(true));
}

Diagram Diagram::operator&(const Diagram &Other) const {
  return choice(*this, Other, constant(false));
}

Diagram Diagram::operator|(const Diagram &Other) const {
  return choice(*this, constant(true), Other);
}

Diagram Diagram::operator^(const Diagram &Other) const {
  return choice(*this, ~Other, Other);
}

Diagram Diagram::operator-(const Diagram &Other) const {
  return choice(Other, constant(false), *this);
}

Diagram Diagram::exists(const Diagram &Variables) const {
  return isConstant() ? *this : Diagram(bdd_exist(Root, Variables.Root));
}

Diagram Diagram::andExists(const Diagram &Other,
                           const Diagram &Variables) const {
  if (isConstant() || Other.isConstant())
    return (*this & Other).exists(Variables);
  return Diagram(bdd_appex(Root, Other.Root, bddop_and, Variables.Root));
}

Diagram Diagram::renamed(ArrayRef<std::pair<unsigned, unsigned>> Pairs) const {
  if (isConstant())
    return *this;
  for (auto [From, To] : Pairs)
    variable(std::max(From, To));
  bddPair *Table = bdd_newpair();
  for (auto [From, To] : Pairs)
    bdd_setpair(Table, int(From), int(To));
  Diagram Result(bdd_replace(Root, Table));
  bdd_freepair(Table);
  return Result;
}

Diagram Diagram::given(const Diagram &Literals) const {
  return isConstant() ? *this : Diagram(bdd_restrict(Root, Literals.Root));
}

Diagram Diagram::simplified(const Diagram &Care) const {
  return isConstant() ? *this : Diagram(bdd_simplify(Root, Care.Root));
}

std::vector<unsigned> Diagram::support() const {
  std::vector<unsigned> Variables;
  if (!isConstant())
    for (int Rest = bdd_support(Root); Rest > 1; Rest = bdd_high(Rest))
      Variables.push_back(bdd_var(Rest));
  return Variables;
}

double Diagram::count(const Diagram &Variables) const {
  // BuDDy's own count overflows with a thousand variables in its table.
  const std::vector<unsigned> Counted = Variables.support();
  llvm::DenseMap<int, double> Shares = {{0, 0.0}, {1, 1.0}};
  auto ShareOf = [&](auto &Self, int Node) -> double {
    if (auto Known = Shares.find(Node); Known != Shares.end())
      return Known->second;
    const double Share =
        (Self(Self, bdd_low(Node)) + Self(Self, bdd_high(Node))) / 2;
    return Shares[Node] = Share;
  };
  return std::ldexp(ShareOf(ShareOf, Root), int(Counted.size()));
}

unsigned Diagram::top() const { return bdd_var(Root); }

Diagram Diagram::branch(bool Value) const {
  return Diagram(Value ? bdd_high(Root) : bdd_low(Root));
}

size_t Diagram::size() const { return isConstant() ? 0 : bdd_nodecount(Root); }

/// Nodes follow their branches, and are numbered after the two constants.
std::string Diagram::pack() const {
  ByteWriter Out;
  llvm::DenseMap<int, uint64_t> Numbers = {{0, 0}, {1, 1}};
  auto Write = [&](auto &Self, int Node) -> uint64_t {
    if (auto Known = Numbers.find(Node); Known != Numbers.end())
      return Known->second;
    const uint64_t High = Self(Self, bdd_high(Node)),
                   Low = Self(Self, bdd_low(Node)), Own = Numbers.size();
    for (uint64_t Field : {uint64_t(bdd_var(Node)), High, Low})
      Out.number(Field);
    return Numbers[Node] = Own;
  };
  Out.number(size());
  Out.number(Write(Write, Root));
  return Out.take();
}

Diagram Diagram::unpack(StringRef Packed) {
  ByteReader In(Packed);
  std::vector<Diagram> Nodes = {constant(false), constant(true)};
  for (uint64_t Left = In.number(); Left > 0; --Left) {
    const Diagram Tested = variable(In.number());
    const uint64_t High = In.number(), Low = In.number();
    Nodes.push_back(choice(Tested, Nodes[High], Nodes[Low]));
  }
  return Nodes[In.number()];
}

} // namespace gbt
