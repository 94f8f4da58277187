// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Goals.h"

namespace gbt {

llvm::BitVector destructorsOf(const Subject &S, const CodeMap &Map) {
  llvm::BitVector Functions(S.Model.Functions.size());
  if (S.Sequences && S.Sequences->IsOfClasses)
    for (const Reactor &R : S.Sequences->Reactors)
      if (const ThunkIndex Destroy = S.Api[R.State].Destroy; Destroy != NoIndex)
        Functions |= Map.around(S.Api.Thunks[Destroy]).Functions;
  return Functions;
}

llvm::BitVector functionsToCover(const Subject &S, const CodeMap &Map,
                                 ArrayRef<Subject> All, bool AreEntriesNamed) {
  llvm::BitVector Chosen(S.Model.Functions.size());
  for (auto [Index, C] : llvm::enumerate(S.Api.Callables))
    if (C.IsEntry)
      Chosen |= Map.around(Index).Functions;
  Chosen |= destructorsOf(S, Map);
  AreEntriesNamed |= S.Sequences.has_value();
  for (auto [Index, F] : llvm::enumerate(S.Model.Functions)) {
    const std::string &Path = S.Paths[F.At.Source];
    auto IsFileOf = [&](const Subject &Other) {
      return Other.Includes.Sources.front().Path == Path;
    };
    if (!S.IsGiven[F.At.Source] ||
        (S.Sequences && S.Sequences->HasDriver && IsFileOf(S)))
      Chosen.reset(Index);
    else if (!AreEntriesNamed && llvm::any_of(All, IsFileOf))
      Chosen[Index] = IsFileOf(S);
  }
  return Chosen;
}

void Goals::addFunction(const Subject &S, uint32_t Index,
                        ArrayRef<Metric> Metrics,
                        const MeasuredFunction *Measured) {
  const Function &F = S.Model.Functions[Index];
  const ProbeMap Probes(F);
  llvm::DenseMap<ItemIndex, std::pair<uint32_t, uint32_t>> Terms;
  for (auto [Number, D] : llvm::enumerate(F.Decisions)) {
    if (!llvm::is_contained(Metrics, Metric::MCDC))
      break;
    Tables.push_back({{F, D.Root}, Probes.vectorsOf(Number)});
    if (Measured)
      Tables.back().Measured = Measured->Seen[Number];
    for (auto [Position, Term] : llvm::enumerate(Tables.back().Tree.terms()))
      Terms[Term] = {Tables.size() - 1, Position};
  }

  // By source and line, its goal; NoIndex if it has been met.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> Lines;
  for (auto [Number, O] : llvm::enumerate(obligationsOf(F))) {
    if (O.IsRuledOut || !llvm::is_contained(Metrics, O.Of))
      continue;
    const bool IsSettled = Measured && Measured->isSettled(Number);
    Goal G{Index, O, nullptr, Probes.probesOf(O.Witness, O.Evidence),
           uint32_t(Number)};
    if (O.Of == Metric::Line) {
      auto [Line, IsNew] = Lines.try_emplace(
          {F.Items[O.Item].At.Source, sourceOf(S.Files, F, O.Item, 0).At.Line},
          IsSettled ? NoIndex : List.size());
      if (!IsNew && Line->second != NoIndex)
        llvm::append_range(List[Line->second].Evidence, G.Evidence);
      if (!IsNew)
        continue;
    }
    if (IsSettled)
      continue;
    if (O.Wants == Event::Independent) {
      std::tie(G.Decision, G.Term) = Terms.lookup(O.Item);
      const Table &T = Tables[G.Decision];
      for (const VectorProbes &V : T.Vectors)
        if (T.Tree.effectiveTerms(V.Values)[G.Term])
          llvm::append_range(G.Evidence, V.Probes);
    }
    List.push_back(std::move(G));
  }
}

Goals::Goals(const Subject &S, const llvm::BitVector &Functions,
             ArrayRef<Metric> Metrics, ArrayRef<MeasuredFunction> Measured,
             bool HasExtras)
    : Served(S.NumMarkers) {
  for (unsigned Index : Functions.set_bits()) {
    const MeasuredFunction *Own = Measured.empty() ? nullptr : &Measured[Index];
    const size_t Before = List.size();
    addFunction(S, Index, Metrics, Own);
    if (!HasExtras || List.size() > Before)
      continue;
    addFunction(S, Index, Metric::Function, Own);
    for (Goal &G : llvm::drop_begin(List, Before))
      G.IsExtra = true;
  }
  for (const Route &R : S.Routes)
    List.push_back(
        {R.Function, {.Item = R.Item}, &R, {R.First + R.NumStops - 1}});
  index();
}

void Goals::index() {
  Served.assign(Served.size(), {});
  for (auto [Index, G] : llvm::enumerate(List))
    for (ProbeIndex Marker : G.Evidence)
      Served[Marker].push_back(Index);
}

void Goals::dropIf(llvm::function_ref<bool(const Goal &)> Goes) {
  std::erase_if(List, Goes);
  index();
}

void Goals::keepShard(unsigned Shard, unsigned NumShards) {
  // Neighbours share their tests, so each shard gets one stretch.
  for (auto [Index, G] : llvm::enumerate(List))
    G.IsElsewhere = Index * NumShards / List.size() != Shard;
}

std::optional<SmallVector<uint32_t, 2>>
Goals::witnesses(const Goal &G, const llvm::BitVector &Available,
                 const llvm::BitVector *Preferred) const {
  SmallVector<const llvm::BitVector *, 2> Choices = {&Available};
  if (Preferred)
    Choices.insert(Choices.begin(), Preferred);
  if (G.Decision == NoIndex) {
    for (const llvm::BitVector *From : Choices)
      for (ProbeIndex Marker : G.Evidence)
        if (From->test(Marker))
          return {{Marker}};
    return std::nullopt;
  }

  // The first pair that is complete is the one found.
  const Table &T = Tables[G.Decision];
  std::vector<Vector> Seen = T.Measured;
  std::vector<uint32_t> Shown(Seen.size(), NoIndex);
  for (const llvm::BitVector *From : Choices) {
    for (const VectorProbes &V : T.Vectors) {
      auto Marker =
          llvm::find_if(V.Probes, [&](ProbeIndex M) { return From->test(M); });
      if (Marker != V.Probes.end()) {
        Seen.push_back(V.Values);
        Shown.push_back(*Marker);
      }
    }
  }
  const auto Pair = T.Tree.independencePairs(Seen)[G.Term];
  if (!Pair)
    return std::nullopt;
  SmallVector<uint32_t, 2> Markers = {Shown[Pair->first], Shown[Pair->second]};
  llvm::erase(Markers, NoIndex);
  return Markers;
}

std::vector<std::pair<uint32_t, uint32_t>> Goals::waysOf(const Goal &G) const {
  std::vector<std::pair<uint32_t, uint32_t>> Ways;
  if (G.Decision == NoIndex) {
    for (ProbeIndex Marker : G.Evidence)
      Ways.emplace_back(Marker, Marker);
    return Ways;
  }
  const Table &T = Tables[G.Decision];
  SmallVector<const VectorProbes *> ByValue[2];
  for (const VectorProbes &V : T.Vectors)
    if (T.Tree.effectiveTerms(V.Values)[G.Term])
      ByValue[V.Values[G.Term] == true].push_back(&V);
  for (const VectorProbes *False : ByValue[0])
    for (const VectorProbes *True : ByValue[1])
      if (T.Tree.independencePairs({False->Values, True->Values})[G.Term])
        for (ProbeIndex First : False->Probes)
          for (ProbeIndex Second : True->Probes)
            Ways.emplace_back(First, Second);
  return Ways;
}

Goal Goals::partOf(const Goal &G, uint32_t Marker) const {
  Goal Part{G.Function, G.Wants, G.Follows};
  Part.IsExtra = G.IsExtra;
  if (G.Decision == NoIndex)
    return Part;
  const bool Value =
      *llvm::find_if(Tables[G.Decision].Vectors, [&](const VectorProbes &V) {
         return llvm::is_contained(V.Probes, Marker);
       })->Values[G.Term];
  Part.Wants.Wants = Value ? Event::True : Event::False;
  Part.Wants.Witness = G.Wants.Item;
  Part.Wants.Evidence.insert(outcome(Value));
  return Part;
}

llvm::BitVector Goals::wanted(const llvm::BitVector &Reached,
                              const llvm::BitVector &Possible) const {
  llvm::BitVector Wanted(Reached.size());
  for (const Goal &G : List) {
    auto IsOpen = [&](ProbeIndex M) { return !Reached[M] && Possible[M]; };
    if (G.IsElsewhere || G.IsExtra || llvm::none_of(G.Evidence, IsOpen) ||
        isMet(G, Reached) || isRefuted(G, Possible))
      continue;
    for (ProbeIndex Marker : llvm::make_filter_range(G.Evidence, IsOpen))
      Wanted.set(Marker);
    if (G.Follows)
      Wanted.set(G.Follows->First, G.Evidence.front());
  }
  return Wanted.reset(Reached);
}

} // namespace gbt
