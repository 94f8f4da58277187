// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rows are built one at a time, after the density method (Bryce and Colbourn,
// 2007). A row starts from one uncovered interaction. Then each variable takes
// the value that, with all that it implies, does most for the others. The
// solver has the last word on each row.
//
// The uncovered interactions are gathered in batches, so memory stays bounded.

#include "Interactions.h"
#include "gbt/Support/Progress.h"

namespace gbt {

namespace {

class RowBuilder {
public:
  RowBuilder(Solver &S, Propagator &P, ArrayRef<Literal> Variables,
             unsigned Strength, std::mt19937_64 &Random)
      : S(S), P(P), Variables(Variables), Strength(Strength), Random(Random),
        Columns(2 * S.variableCount() + 2), Containing(Columns.size()),
        Scores(Columns.size()) {}

  std::vector<Clause> run();

private:
  static constexpr size_t BatchLiterals = 1 << 24;
  static constexpr int Growth = 16;

  void gather(Clause &Prefix, size_t From, Progress &Shown);
  void gatherEndings(ArrayRef<Literal> Prefix, size_t From);
  void shrinkBatch(size_t Literals);
  ArrayRef<Literal> interaction(size_t I) const {
    return ArrayRef(Batch).slice(I * Strength, Strength);
  }
  bool isValid(ArrayRef<Literal> Interaction);
  void index();
  void account(Literal Assigned);
  std::optional<int64_t> gainOf(Literal L);
  std::vector<Literal> chooseValues(ArrayRef<Literal> Start);
  void addRow();

  Solver &S;
  Propagator &P;
  const ArrayRef<Literal> Variables;
  const unsigned Strength;
  std::mt19937_64 &Random;

  std::vector<Clause> Rows;
  /// For each literal, the rows that have it.
  std::vector<llvm::BitVector> Columns;
  /// Uncovered interactions, one after the other. Some may be invalid.
  std::vector<Literal> Batch;

  // The state of the row that is being built.
  /// For each literal, the interactions that have it.
  std::vector<std::vector<unsigned>> Containing;
  /// Multiplied by Growth with each literal of the interaction that holds, and
  /// zero once one fails. So what is nearly covered counts most.
  std::vector<int> Weights;
  /// For each literal, the sum of the weights of its interactions.
  std::vector<int64_t> Scores;
};

} // namespace

void RowBuilder::index() {
  for (std::vector<unsigned> &List : Containing)
    List.clear();
  Weights.assign(Batch.size() / Strength, 1);
  for (unsigned I = 0; I < Weights.size(); ++I)
    for (Literal L : interaction(I))
      Containing[indexOf(L)].push_back(I);
  for (auto [Score, List] : llvm::zip_equal(Scores, Containing))
    Score = List.size();
}

void RowBuilder::account(Literal Assigned) {
  for (int Sign : {1, -1})
    for (unsigned I : Containing[indexOf(Sign * Assigned)])
      if (const int Change = (Sign > 0 ? Growth - 1 : -1) * Weights[I]) {
        Weights[I] += Change;
        for (Literal L : interaction(I))
          Scores[indexOf(L)] += Change;
      }
}

/// Nothing if \p L leads to a conflict. What it rules out is not held against
/// it, or no member of a large group of alternatives would ever be chosen.
std::optional<int64_t> RowBuilder::gainOf(Literal L) {
  const size_t Before = P.trail().size();
  if (!P.decide(L))
    return std::nullopt;
  int64_t Gain = 0;
  for (Literal Implied : P.trail().drop_front(Before))
    Gain += Scores[indexOf(Implied)];
  P.undo(Before);
  return Gain;
}

std::vector<Literal> RowBuilder::chooseValues(ArrayRef<Literal> Start) {
  index();
  for (Literal L : Start)
    P.decide(L);
  std::vector<Literal> Open(Variables), Chosen;
  llvm::shuffle(Open.begin(), Open.end(), Random);
  auto Urgency = [&](Literal V) {
    return std::max(Scores[indexOf(V)], Scores[indexOf(-V)]);
  };
  for (size_t Accounted = 0;;) {
    for (; Accounted < P.trail().size(); ++Accounted)
      account(P.trail()[Accounted]);
    llvm::erase_if(Open, [&](Literal V) { return !P.isOpen(V); });
    if (Open.empty())
      break;
    auto Next = llvm::max_element(
        Open, [&](Literal A, Literal B) { return Urgency(A) < Urgency(B); });
    Literal L = Random() & 1 ? *Next : -*Next;
    Open.erase(Next);
    if (gainOf(L) < gainOf(-L))
      L = -L;
    P.decide(L);
    Chosen.push_back(L);
  }
  P.undo();
  return Chosen;
}

/// Adds the solver's solution, and drops from the batch what it covers.
void RowBuilder::addRow() {
  Clause &Row = Rows.emplace_back();
  for (Literal V : Variables) {
    Row.push_back(S.holds(V) ? V : -V);
    Columns[indexOf(V)].push_back(S.holds(V));
    Columns[indexOf(-V)].push_back(S.holds(-V));
  }
  auto Kept = Batch.begin();
  for (size_t I = 0, Count = Batch.size() / Strength; I < Count; ++I)
    if (!llvm::all_of(interaction(I), [&](Literal L) { return S.holds(L); }))
      for (Literal L : interaction(I))
        *Kept++ = L;
  Batch.erase(Kept, Batch.end());
}

bool RowBuilder::isValid(ArrayRef<Literal> Interaction) {
  const bool MayBe =
      llvm::all_of(Interaction, [&](Literal L) { return P.decide(L); });
  P.undo();
  return MayBe && S.solve(Interaction);
}

void RowBuilder::shrinkBatch(size_t Literals) {
  while (Batch.size() > Literals) {
    const size_t Pick = Random() % (Batch.size() / Strength);
    const Clause Start(interaction(Pick));
    if (isValid(Start)) {
      solveNear(S, P, Start, chooseValues(Start));
      addRow();
    } else {
      for (size_t I = Strength; I-- > 0; Batch.pop_back())
        Batch[Pick * Strength + I] = Batch.back();
    }
  }
}

/// Adds to the batch each uncovered interaction that \p Prefix lacks one
/// literal of, unless it is plainly invalid.
void RowBuilder::gatherEndings(ArrayRef<Literal> Prefix, size_t From) {
  llvm::BitVector WithPrefix(Rows.size(), true);
  for (Literal L : Prefix)
    WithPrefix &= Columns[indexOf(L)];
  if (llvm::all_of(Prefix, [&](Literal L) { return P.decide(L); }))
    for (Literal V : Variables.drop_front(From))
      for (Literal L : {V, -V})
        if (!WithPrefix.anyCommon(Columns[indexOf(L)]) && !P.holds(-L)) {
          llvm::append_range(Batch, Prefix);
          Batch.push_back(L);
        }
  P.undo();
}

void RowBuilder::gather(Clause &Prefix, size_t From, Progress &Shown) {
  if (Prefix.size() + 1 == Strength) {
    gatherEndings(Prefix, From);
    if (Batch.size() >= BatchLiterals)
      shrinkBatch(BatchLiterals / 2);
    return;
  }
  for (size_t I = From; I < Variables.size(); ++I) {
    for (Literal L : {Variables[I], -Variables[I]}) {
      Prefix.push_back(L);
      gather(Prefix, I + 1, Shown);
      Prefix.pop_back();
    }
    if (Prefix.empty())
      Shown.advance();
  }
}

std::vector<Clause> RowBuilder::run() {
  Progress Shown("covering interactions", Variables.size());
  Clause Prefix;
  gather(Prefix, 0, Shown);
  shrinkBatch(0);
  return std::move(Rows);
}

std::vector<Clause> coverInteractions(Solver &S, Propagator &P,
                                      ArrayRef<Literal> Variables,
                                      unsigned Strength,
                                      std::mt19937_64 &Random) {
  return RowBuilder(S, P, Variables, Strength, Random).run();
}

} // namespace gbt
