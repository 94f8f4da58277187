// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Decision.h"
#include "llvm/ADT/Sequence.h"
#include <random>
#include <unordered_map>

namespace gbt {

using Node = BooleanTree::Node;
using NodeIndex = BooleanTree::NodeIndex;
using Pair = std::pair<size_t, size_t>;

/// For each node, whether it is effective in the evaluation \p Values.
static SmallVector<bool, 32> effectiveNodes(const BooleanTree &Tree,
                                            const BooleanTree::Values &Values) {
  SmallVector<bool, 32> Effective(Values.size());
  Effective[0] = true;
  for (auto [Index, N] : llvm::enumerate(Tree.nodes())) {
    if (N.isTerm() || !Effective[Index])
      continue;
    auto Masks = [&, Neutral = neutralValue(N.Kind)](NodeIndex Operand) {
      return Values[Operand] == Tree[Operand].seen(!Neutral);
    };
    Effective[N.Left] = !Masks(N.Right);
    Effective[N.Right] = Values[N.Right].has_value() && !Masks(N.Left);
  }
  return Effective;
}

namespace {

/// Finds the independence pairs among vectors in one pass.
///
/// Two vectors are a pair for a term just if the term is effective in both,
/// with opposite values, and they agree on its *context*: the terms to its
/// left, and the right operands of the & and | that have it on their left. No
/// other term can be evaluated in both. So each vector is filed under a hash of
/// the context of each of its effective terms.
class PairFinder {
public:
  explicit PairFinder(const BooleanTree &Tree)
      : Tree(Tree), Terms(Tree.numTerms()) {
    std::mt19937_64 Random(Terms.size());
    for (TermState &Term : Terms)
      Term.Hashes = {Random(), Random()};
  }

  /// \p V must outlive the finder. Vectors are numbered as they are added.
  void add(const Vector &V);

  std::optional<Pair> pair(size_t Term) const { return Terms[Term].Found; }

  /// Some vector in which \p Term is effective with \p Value, or null.
  const Vector *half(size_t Term, bool Value) const {
    return Terms[Term].FirstHalf[Value];
  }

private:
  struct TermState {
    /// By value, what the term adds to the hash of a context.
    std::array<uint64_t, 2> Hashes = {};
    std::array<const Vector *, 2> FirstHalf = {};
    /// By value and context, a vector in which the term is effective.
    std::array<std::unordered_map<uint64_t, size_t>, 2> Halves;
    std::optional<Pair> Found;
  };

  void addHalf(size_t Term, bool Value, uint64_t Context);

  const BooleanTree &Tree;
  std::vector<TermState> Terms;
  std::vector<const Vector *> Vectors;
};

/// Completes vectors so that they serve the terms that still lack a pair.
class VectorCompleter {
public:
  /// \p Worth rates a term's being effective with a value.
  VectorCompleter(const BooleanTree &Tree,
                  llvm::function_ref<int(size_t Term, bool Value)> Worth);

  /// Returns a vector in which \p Term is effective with \p Value. It agrees
  /// with \p V, in which the term is effective too, or all terms are skipped.
  Vector complete(Vector V, size_t Term, bool Value) const;

private:
  static constexpr int Impossible = -1;

  int gain(NodeIndex Index, bool Seen) const {
    return Gains[Index][Tree[Index].seen(Seen)];
  }
  /// The gain if \p Operand alone keeps its parent from the neutral value.
  int gainIfDecisive(NodeIndex Operand) const;
  void assign(NodeIndex Top, bool Seen, Vector &V) const;

  const BooleanTree &Tree;
  /// By node and own value, the greatest worth of the terms that decide it.
  std::vector<std::array<int, 2>> Gains;
};

} // namespace

static bool agreeExceptIn(size_t Term, const Vector &A, const Vector &B) {
  return llvm::all_of(llvm::seq(A.size()), [&](size_t Other) {
    return Other == Term || !A[Other] || !B[Other] || A[Other] == B[Other];
  });
}

void PairFinder::add(const Vector &V) {
  Vectors.push_back(&V);
  BooleanTree::Values Values = Tree.evaluate(V);
  SmallVector<bool, 32> Effective = effectiveNodes(Tree, Values);

  // The hash of a range of terms is the difference of two of these.
  SmallVector<uint64_t, 32> HashBefore(V.size() + 1);
  for (auto [Term, Value] : llvm::enumerate(V))
    HashBefore[Term + 1] =
        HashBefore[Term] + (Value ? Terms[Term].Hashes[*Value] : 0);

  SmallVector<uint64_t, 32> RightContext(Values.size());
  for (auto [Index, N] : llvm::enumerate(Tree.nodes())) {
    if (!Effective[Index])
      continue;
    if (N.isTerm()) {
      addHalf(N.FirstTerm, Values[Index] == true,
              HashBefore[N.FirstTerm] + RightContext[Index]);
      continue;
    }
    RightContext[N.Left] = RightContext[N.Right] = RightContext[Index];
    if (!isShortCircuit(N.Kind))
      RightContext[N.Left] +=
          HashBefore[N.EndTerm] - HashBefore[Tree[N.Right].FirstTerm];
  }
}

void PairFinder::addHalf(size_t Term, bool Value, uint64_t Context) {
  TermState &State = Terms[Term];
  if (State.Found)
    return;
  size_t Newest = Vectors.size() - 1;
  if (!State.FirstHalf[Value])
    State.FirstHalf[Value] = Vectors[Newest];

  // A hash only proposes a pair; that a term is covered never rests on it.
  auto Other = State.Halves[!Value].find(Context);
  if (Other == State.Halves[!Value].end() ||
      !agreeExceptIn(Term, *Vectors[Other->second], *Vectors[Newest])) {
    State.Halves[Value].try_emplace(Context, Newest);
    return;
  }
  State.Found =
      Value ? Pair(Other->second, Newest) : Pair(Newest, Other->second);
  State.Halves = {};
}

VectorCompleter::VectorCompleter(
    const BooleanTree &Tree,
    llvm::function_ref<int(size_t Term, bool Value)> Worth)
    : Tree(Tree), Gains(Tree.nodes().size()) {
  for (NodeIndex Index : llvm::reverse(llvm::seq<NodeIndex>(Gains.size()))) {
    const Node &N = Tree[Index];
    for (bool Value : {false, true}) {
      int &Gain = Gains[Index][Value];
      if (!N.CanBe[Value])
        Gain = Impossible;
      else if (N.isTerm())
        Gain = Worth(N.FirstTerm, Value);
      else if (Value == neutralValue(N.Kind))
        Gain = gain(N.Left, Value) + gain(N.Right, Value);
      else
        Gain = std::max({gainIfDecisive(N.Left), gainIfDecisive(N.Right), 0});
    }
  }
}

int VectorCompleter::gainIfDecisive(NodeIndex Operand) const {
  bool Neutral = neutralValue(Tree[Tree[Operand].Parent].Kind);
  if (!Tree[Tree.sibling(Operand)].canBeSeenAs(Neutral))
    return Impossible;
  return gain(Operand, !Neutral);
}

void VectorCompleter::assign(NodeIndex Top, bool Seen, Vector &V) const {
  SmallVector<std::pair<NodeIndex, bool>> Pending = {{Top, Seen}};
  while (!Pending.empty()) {
    auto [Index, Wanted] = Pending.pop_back_val();
    const Node &N = Tree[Index];
    // Where a constant refuses the value, it masks what was wanted of it.
    bool Value = N.seen(N.canBeSeenAs(Wanted) ? Wanted : !Wanted);
    if (N.isTerm()) {
      V[N.FirstTerm] = Value;
      continue;
    }
    bool Neutral = neutralValue(N.Kind);
    bool LeftDecides = gainIfDecisive(N.Left) >= gainIfDecisive(N.Right);
    Pending.append({{N.Left, LeftDecides ? Value : Neutral},
                    {N.Right, LeftDecides ? Neutral : Value}});
  }
}

Vector VectorCompleter::complete(Vector V, size_t Term, bool Value) const {
  V[Term] = Value;
  for (NodeIndex Index = Tree.term(Term); Index; Index = Tree[Index].Parent) {
    NodeIndex Sibling = Tree.sibling(Index);
    if (!V[Tree[Sibling].FirstTerm])
      assign(Sibling, neutralValue(Tree[Tree[Index].Parent].Kind), V);
  }
  return Tree.vectorOf(Tree.evaluate(V));
}

DecisionTree::DecisionTree(const Function &F, ItemIndex Root)
    : Tree(F, Root), IsUnmasked(Tree.nodes().size(), {true, true}) {
  for (auto [Index, N] : llvm::enumerate(Tree.nodes())) {
    if (N.isTerm())
      Terms.push_back(N.Item);
    if (Index == 0)
      continue;
    ItemKind Operator = Tree[N.Parent].Kind;
    bool Neutral = neutralValue(Operator);
    for (bool Seen : {false, true}) {
      bool SkipsSibling =
          Tree.isLeft(Index) && isShortCircuit(Operator) && Seen != Neutral;
      IsUnmasked[Index][N.seen(Seen)] =
          IsUnmasked[N.Parent][Seen] &&
          (SkipsSibling || Tree[Tree.sibling(Index)].canBeSeenAs(Neutral));
    }
  }
}

bool DecisionTree::result(const Vector &V) const {
  return Tree.evaluate(V)[0] == Tree[0].seen(true);
}

std::vector<bool> DecisionTree::effectiveTerms(const Vector &V) const {
  SmallVector<bool, 32> Nodes = effectiveNodes(Tree, Tree.evaluate(V));
  std::vector<bool> Effective(Terms.size());
  for (size_t Term : llvm::seq(Terms.size()))
    Effective[Term] = Nodes[Tree.term(Term)];
  return Effective;
}

std::vector<std::optional<Pair>>
DecisionTree::independencePairs(ArrayRef<Vector> Seen) const {
  std::vector<std::optional<Pair>> Pairs(Terms.size());
  if (Seen.size() < 2)
    return Pairs;
  PairFinder Finder(Tree);
  for (const Vector &V : Seen)
    Finder.add(V);
  for (size_t Term : llvm::seq(Terms.size()))
    Pairs[Term] = Finder.pair(Term);
  return Pairs;
}

std::vector<Vector> DecisionTree::missingVectors(ArrayRef<Vector> Seen) const {
  PairFinder Finder(Tree);
  for (const Vector &V : Seen)
    Finder.add(V);

  auto LacksPair = [&](size_t Term) {
    return canBeIndependent(Term) && !Finder.pair(Term);
  };
  auto HasHalf = [&](size_t Term) {
    return Finder.half(Term, false) || Finder.half(Term, true);
  };
  // A half that may complete a pair is worth more than one that begins a pair.
  auto Worth = [&](size_t Term, bool Value) {
    if (!LacksPair(Term))
      return 0;
    return Finder.half(Term, !Value) ? 2 : int(!HasHalf(Term));
  };

  // Each round gives a pair to one term, or else its first half. The finder
  // points at the vectors, so they must not move.
  std::vector<Vector> Missing;
  Missing.reserve(2 * Terms.size());
  // Later terms go first: their partners keep more of a known vector, and so
  // are more likely to complete other pairs as well.
  SmallVector<size_t> Open(llvm::reverse(llvm::seq(Terms.size())));
  while (true) {
    llvm::erase_if(Open, std::not_fn(LacksPair));
    if (Open.empty())
      break;
    const size_t *Begun = llvm::find_if(Open, HasHalf);
    size_t Term = Begun == Open.end() ? Open.front() : *Begun;
    bool Value = Finder.half(Term, false) != nullptr;
    const Vector *Partner = Finder.half(Term, !Value);
    Missing.push_back(
        VectorCompleter(Tree, Worth)
            .complete(Partner ? *Partner : Vector(Terms.size()), Term, Value));
    Finder.add(Missing.back());
  }
  llvm::sort(Missing);
  return Missing;
}

bool DecisionTree::canEvaluateTo(ItemIndex Expression, bool Value) const {
  const Node &N = Tree[Tree.find(Expression)];
  return N.IsReachable && N.CanBe[Value];
}

bool DecisionTree::canBeEffective(size_t Term, bool Value) const {
  NodeIndex Index = Tree.term(Term);
  return Tree[Index].CanBe[Value] && IsUnmasked[Index][Value];
}

bool DecisionTree::canBeIndependent(size_t Term) const {
  return canBeEffective(Term, false) && canBeEffective(Term, true);
}

} // namespace gbt
