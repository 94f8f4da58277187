// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Sample.h"
#include "Backbone.h"
#include "Encoder.h"
#include "Interactions.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

constexpr double MaxInteractions = 2e9;

static Error checkSize(size_t Factors, unsigned Strength) {
  double Interactions = 1;
  for (unsigned I = 0; I < Strength; ++I)
    Interactions *= 2.0 * double(Factors - I) / (I + 1);
  if (Interactions <= MaxInteractions)
    return Error::success();
  return llvm::createStringError(
      llvm::formatv(
          "{0} free features have {1:e1} interactions of {2}, and the "
          "limit is {3:e0}; lower the strength",
          Factors, Interactions, Strength, MaxInteractions)
          .str());
}

namespace {

class Sampler {
public:
  Sampler(ArrayRef<Feature> Features, uint64_t Seed, bool AreAllWishesFirm)
      : Features(Features), AreAllWishesFirm(AreAllWishesFirm), Random(Seed) {}
  Expected<Sample> run(ArrayRef<Constraint> Rules,
                       const SampleRequest &Request);

private:
  /// A product, and which of the goals it satisfies.
  struct Candidate {
    Product Is;
    llvm::BitVector Meets;
  };

  Clause usualLiterals(bool OfFixed);
  void fix(const Clause &Preferred);
  void fixWhatIsGiven(ArrayRef<Wish> Wished);
  int64_t valueOf(FeatureID F);
  void addProduct(Propagator &P, ArrayRef<Literal> Required);
  Clause packGoals(Propagator &P, ArrayRef<Literal> Open);
  void coverGoals(Propagator &P, ArrayRef<Occurrence> Occurrences);
  void dropRedundant(size_t From);

  const ArrayRef<Feature> Features;
  const bool AreAllWishesFirm;
  std::mt19937_64 Random;
  Solver S;
  Encoder E{S};
  Clause Goals, Wishes, Usual;
  std::vector<Candidate> Chosen;
};

} // namespace

Clause Sampler::usualLiterals(bool OfFixed) {
  Clause Choices, Values;
  for (auto [ID, F] : llvm::enumerate(Features)) {
    const Literal Selected = E.selected(ID);
    if (F.IsAuxiliary || F.IsFixed != OfFixed)
      continue;
    Choices.push_back(F.IsUsuallySelected ? Selected : -Selected);
    for (auto [Bound, Reaches] : E.bounds(ID))
      Values.push_back(F.UsualValue >= Bound ? Reaches : -Reaches);
  }
  Choices.append(Values);
  return Choices;
}

/// Settles each of \p Preferred for good, in its favour if the earlier allow.
void Sampler::fix(const Clause &Preferred) {
  Propagator P(S);
  solveNear(S, P, {}, Preferred);
  for (Literal L : Preferred)
    S.addClause({S.holds(L) ? L : -L});
}

/// What is known of the platform may be incomplete, so a rule can overrule it.
/// A wish cannot.
void Sampler::fixWhatIsGiven(ArrayRef<Wish> Wished) {
  Clause Given = usualLiterals(/*OfFixed=*/true), Loose;
  for (auto [W, L] : llvm::zip_equal(Wished, Wishes))
    (W.IsFirm ? Given : Loose).push_back(L);
  if (AreAllWishesFirm)
    Given.append(Loose);
  else
    Usual.insert(Usual.begin(), Loose.begin(), Loose.end());
  fix(Given);
}

/// Of the values that fit the solution, the nearest to the usual one.
int64_t Sampler::valueOf(FeatureID F) {
  int64_t Value = Features[F].UsualValue;
  for (auto [Bound, Reaches] : E.bounds(F))
    Value =
        S.holds(Reaches) ? std::max(Value, Bound) : std::min(Value, Bound - 1);
  return Value;
}

void Sampler::addProduct(Propagator &P, ArrayRef<Literal> Required) {
  solveNear(S, P, Required, Usual);
  Candidate &C = Chosen.emplace_back();
  for (FeatureID F = 0; F < Features.size(); ++F) {
    C.Is.Selected.push_back(S.holds(E.selected(F)));
    C.Is.Values.push_back(valueOf(F));
  }
  for (auto [Index, L] : llvm::enumerate(Wishes))
    if (!S.holds(L))
      C.Is.DeniedWishes.push_back(Index);
  for (Literal Goal : Goals)
    C.Meets.push_back(S.holds(Goal));
}

/// As many of \p Open as one product can satisfy, the earlier ones first.
Clause Sampler::packGoals(Propagator &P, ArrayRef<Literal> Open) {
  solveNear(S, P, Open.take_front(), Open.drop_front());
  Clause Packed;
  llvm::copy_if(Open, std::back_inserter(Packed),
                [&](Literal Goal) { return S.holds(Goal); });
  return Packed;
}

void Sampler::coverGoals(Propagator &P, ArrayRef<Occurrence> Occurrences) {
  // The goals that imply most fit least easily, so they choose first.
  std::vector<std::tuple<size_t, uint64_t, unsigned>> Order;
  for (unsigned I = 0; I < Goals.size(); ++I)
    if (Occurrences[I] != Occurrence::Never) {
      P.decide(Goals[I]);
      Order.emplace_back(P.trail().size(), Random(), I);
      P.undo();
    }
  llvm::sort(Order, std::greater());

  Progress Shown("covering arms", Order.size());
  for (;;) {
    Shown.advance(std::erase_if(Order, [&](const auto &Entry) {
      return llvm::any_of(Chosen, [&](const Candidate &C) {
        return C.Meets[std::get<unsigned>(Entry)];
      });
    }));
    if (Order.empty())
      return;
    Clause Open;
    for (auto [Implied, Lot, I] : Order)
      Open.push_back(Goals[I]);
    addProduct(P, packGoals(P, Open));
  }
}

/// Later products may between them do all that an earlier one was for.
void Sampler::dropRedundant(size_t From) {
  for (size_t I = Chosen.size(); I-- > From;) {
    llvm::BitVector Alone = Chosen[I].Meets;
    for (const Candidate &Other : Chosen)
      if (&Other != &Chosen[I])
        Alone.reset(Other.Meets);
    if (Alone.none())
      Chosen.erase(Chosen.begin() + I);
  }
}

Expected<Sample> Sampler::run(ArrayRef<Constraint> Rules,
                              const SampleRequest &Request) {
  for (const Constraint &Rule : Rules)
    E.require(Rule.Holds);
  const Clause Factors = E.literals(Request.Factors);
  Goals = E.literals(Request.Goals);
  for (const Wish &W : Request.Wishes)
    Wishes.push_back(E.literal(W.Holds));
  Usual = usualLiterals(/*OfFixed=*/false);
  if (!S.solve())
    return llvm::createStringError("no product is valid");
  fixWhatIsGiven(Request.Wishes);

  Clause Questions = Goals;
  Questions.append(Factors);
  const std::vector<Occurrence> Occurrences = findBackbone(S, Questions);
  Propagator P(S);
  if (Request.Strength) {
    // What is the same in all products interacts with nothing.
    llvm::SetVector<Literal> Free;
    for (size_t I = Goals.size(); I < Questions.size(); ++I)
      if (Occurrences[I] == Occurrence::Sometimes)
        Free.insert(std::abs(Questions[I]));
    const unsigned Strength = std::min<size_t>(Request.Strength, Free.size());
    if (Error Err = checkSize(Free.size(), Strength))
      return Err;
    if (Free.empty())
      addProduct(P, {});
    else
      for (const Clause &Row :
           coverInteractions(S, P, Free.getArrayRef(), Strength, Random))
        addProduct(P, Row);
  }
  const size_t ForInteractions = Chosen.size();
  coverGoals(P, Occurrences);
  dropRedundant(ForInteractions);

  Sample Result;
  Result.ProductOfGoal.resize(Goals.size());
  for (Candidate &C : Chosen) {
    for (unsigned Goal : C.Meets.set_bits())
      if (!Result.ProductOfGoal[Goal])
        Result.ProductOfGoal[Goal] = Result.Products.size();
    Result.Products.push_back(std::move(C.Is));
  }
  return Result;
}

Expected<Sample> sampleProducts(ArrayRef<Feature> Features,
                                ArrayRef<Constraint> Rules,
                                const SampleRequest &Request) {
  Expected<Sample> Whole =
      Sampler(Features, Request.Seed, /*AreAllWishesFirm=*/true)
          .run(Rules, Request);
  if (!Whole || llvm::all_of(Request.Wishes, std::mem_fn(&Wish::IsFirm)))
    return Whole;

  SampleRequest Rest{.Wishes = Request.Wishes};
  for (auto [Goal, Met] : llvm::zip_equal(Request.Goals, Whole->ProductOfGoal))
    Rest.Goals.push_back(Met ? Formula::constant(false) : Goal);
  Expected<Sample> More =
      Sampler(Features, Request.Seed, /*AreAllWishesFirm=*/false)
          .run(Rules, Rest);
  if (!More)
    return More;
  for (auto [Met, Now] :
       llvm::zip_equal(Whole->ProductOfGoal, More->ProductOfGoal))
    if (Now)
      Met = Whole->Products.size() + *Now;
  llvm::append_range(Whole->Products, More->Products);
  return Whole;
}

} // namespace gbt
