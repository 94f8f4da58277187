// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/FunctionResult.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <set>

namespace gbt {

StringRef name(Status S) {
  static constexpr StringRef Names[] = {"uncovered", "covered",   "constant",
                                        "excluded",  "justified", "infeasible"};
  return Names[unsigned(S)];
}

StringRef name(Waiver::Kind K) {
  static constexpr StringRef Names[] = {"marker", "macro", "function",
                                        "justification"};
  return Names[unsigned(K)];
}

StringRef name(Waiver::Flag F) {
  static constexpr StringRef Names[] = {"valid", "stale", "ran", "refused"};
  return Names[unsigned(F)];
}

std::vector<Vector> DecisionResult::missingVectors() const {
  if (!hasVectors(Recorded) || ModelFunction->Used == Use::CompileTime ||
      ModelFunction->Items[Model->Root].RuledOut.contains(Counter::Started))
    return {};
  return tree().missingVectors(Vectors);
}

static uint64_t attributionKey(const ObligationResult &O) {
  return uint64_t(O.Item) << 16 | unsigned(O.Of) << 8 | unsigned(O.Wants);
}

Attribution FunctionResult::attributionOf(const ObligationResult &O) const {
  if (Attributions.empty()) {
    Attribution Alone;
    if (!O.IsRuledOut || O.Count)
      llvm::append_range(Alone.CompiledIn, Configs);
    if (O.Count)
      llvm::append_range(Alone.CoveredIn, Configs);
    return Alone;
  }
  return Attributions.lookup(attributionKey(O));
}

static void addName(llvm::SmallVectorImpl<StringRef> &Sorted, StringRef Name) {
  if (auto *At = llvm::lower_bound(Sorted, Name);
      At == Sorted.end() || *At != Name)
    Sorted.insert(At, Name);
}

static void addTo(uint64_t &Sum, uint64_t Count) {
  Sum = llvm::SaturatingAdd(Sum, Count);
}

namespace {

/// File, first and last token, way there, and kind with role.
using ItemKey =
    std::tuple<const SourceFile *, uint32_t, uint32_t, uint64_t, unsigned>;

ItemKey keyOf(const Item &I, const Range &At) {
  bool IsExpression = isBoolean(I.Kind) || I.Kind == ItemKind::Conditional;
  return {At.File, At.First, IsExpression ? At.Last : 0, I.At.Path,
          unsigned(I.Kind) << 8 | unsigned(I.Is)};
}

/// A form of a decision, while vectors are still being added.
struct Form {
  DecisionResult Result;
  std::map<Vector, uint64_t> Seen;
  std::map<StringRef, std::set<Vector>> SeenByConfig;
};

class Merger {
public:
  Merger(const FunctionBuild &First, bool Attributes);

  void add(const FunctionBuild &Build);
  FunctionResult finish() &&;

private:
  void addCounts(const FunctionBuild &Build, ArrayRef<ItemIndex> Merged,
                 bool Decides);
  std::vector<ItemIndex> identifyItems(const FunctionBuild &Build,
                                       bool Decides);
  void addObligations(const Function &F, const FunctionCounts &Counts,
                      ArrayRef<ItemIndex> Merged, bool Decides);
  void addVectors(const Function &F, const FunctionCounts &Counts,
                  ArrayRef<ItemIndex> Merged, bool Decides);
  ObligationResult *find(ItemIndex Item, Metric Of, Event Wants);
  void findPairs(Form &F);
  void attribute(const ObligationResult &O, StringRef Of, bool IsMet);
  void attributeLines();

  FunctionResult Result;
  /// There are several configurations, and this is that of the build at hand.
  bool Attributes;
  StringRef Config;
  /// Items of one build never merge with each other, so a key may have several.
  /// It is empty until a second build comes, which most functions never see.
  llvm::DenseMap<ItemKey, SmallVector<ItemIndex, 1>> ItemsByKey;
  /// Parallel to Result.Items.
  std::vector<SmallVector<ObligationResult, 6>> Obligations;
  std::map<std::tuple<ItemIndex, uint64_t, std::vector<ItemIndex>>, Form> Forms;
};

} // namespace

Merger::Merger(const FunctionBuild &First, bool Attributes)
    : Result{.Name = First.Model->Name,
             .At = First.Unit->resolve(First.Model->At),
             .Used = First.Model->Used,
             .Unit = First.Unit},
      Attributes(Attributes) {
  ArrayRef<Item> Items = First.Model->Items;
  Result.Items.reserve(Items.size());
  Result.Items.push_back(
      {.Model = &Items.front(), .Unit = First.Unit, .At = Result.At});
  for (const Item &I : Items.drop_front())
    Result.Items.push_back({.Model = &I,
                            .Unit = First.Unit,
                            .Parent = I.Parent,
                            .Target = I.Target,
                            .At = First.Unit->resolve(I.At)});
  addCounts(First, llvm::to_vector(llvm::seq<ItemIndex>(Items.size())),
            /*Decides=*/true);
}

/// For each item of \p Build, its index in the result. An item that is new gets
/// one only if the build \p Decides, and NoItem otherwise.
std::vector<ItemIndex> Merger::identifyItems(const FunctionBuild &Build,
                                             bool Decides) {
  if (ItemsByKey.empty())
    for (auto [Index, I] : llvm::drop_begin(llvm::enumerate(Result.Items)))
      ItemsByKey[keyOf(*I.Model, I.At)].push_back(Index);

  ArrayRef<Item> Items = Build.Model->Items;
  const size_t NumKnown = Result.Items.size();
  std::vector<ItemIndex> Merged = {0};
  llvm::DenseMap<ItemKey, uint32_t> Occurrences(Items.size());
  for (const Item &I : Items.drop_front()) {
    Range At = Build.Unit->resolve(I.At);
    const ItemKey Key = keyOf(I, At);
    SmallVector<ItemIndex, 1> &Known = ItemsByKey[Key];
    uint32_t Occurrence = Occurrences[Key]++;
    if (Occurrence == Known.size() && Decides) {
      Known.push_back(Result.Items.size());
      Result.Items.push_back({.Model = &I,
                              .Unit = Build.Unit,
                              .Parent = Merged[I.Parent],
                              .At = At});
    }
    Merged.push_back(Occurrence < Known.size() ? Known[Occurrence] : NoItem);
  }
  for (auto [I, Index] : llvm::zip_equal(Items, Merged))
    if (Index != NoItem && Index >= NumKnown && I.Target != NoItem)
      Result.Items[Index].Target = Merged[I.Target];
  return Merged;
}

ObligationResult *Merger::find(ItemIndex Item, Metric Of, Event Wants) {
  for (ObligationResult &O : Obligations[Item])
    if (O.Of == Of && O.Wants == Wants)
      return &O;
  return nullptr;
}

void Merger::attribute(const ObligationResult &O, StringRef Of, bool IsMet) {
  Attribution &A = Result.Attributions[attributionKey(O)];
  addName(A.CompiledIn, Of);
  if (IsMet)
    addName(A.CoveredIn, Of);
}

void Merger::addObligations(const Function &F, const FunctionCounts &Counts,
                            ArrayRef<ItemIndex> Merged, bool Decides) {
  for (const Obligation &O : obligationsOf(F)) {
    ItemIndex Item = Merged[O.Item];
    if (Item == NoItem)
      continue;
    ObligationResult *Known = find(Item, O.Of, O.Wants);
    if (Decides) {
      if (!Known)
        Known = &Obligations[Item].emplace_back(
            ObligationResult{.Of = O.Of,
                             .Wants = O.Wants,
                             .IsRuledOut = true,
                             .Item = Item,
                             .Witness = Merged[O.Witness]});
      Known->IsRuledOut &= O.IsRuledOut;
      Known->IsUnrecorded |= O.IsUnrecorded && F.Used == Use::RunTime;
    }
    if (!Known)
      continue;
    uint64_t Own = 0;
    for (uint32_t Bits = O.Evidence.Bits; Bits; Bits &= Bits - 1)
      addTo(Own, Counts.Items[O.Witness][Counter(llvm::countr_zero(Bits))]);
    addTo(Known->Count, Own);
    if (Attributes && (Own || !O.IsRuledOut))
      attribute(*Known, Config, Own);
  }
}

void Merger::addVectors(const Function &F, const FunctionCounts &Counts,
                        ArrayRef<ItemIndex> Merged, bool Decides) {
  for (auto [D, Vectors] : llvm::zip_equal(F.Decisions, Counts.Vectors)) {
    std::vector<ItemIndex> Terms = termsOf(F, D.Root);
    for (ItemIndex &Term : Terms)
      Term = Merged[Term];
    std::tuple Key(Merged[D.Root], D.Key, Terms);
    auto Known = Forms.find(Key);
    if (Known == Forms.end()) {
      if (!Decides)
        continue;
      DecisionResult New{Merged[D.Root], std::move(Terms), &F, &D, D.Recorded};
      Known = Forms.emplace(std::move(Key), Form{std::move(New)}).first;
    }
    Recording &Recorded = Known->second.Result.Recorded;
    if (Decides)
      Recorded = std::max(Recorded, D.Recorded);
    for (const VectorCount &V : Vectors) {
      addTo(Known->second.Seen[V.Values], V.Count);
      if (Attributes)
        Known->second.SeenByConfig[Config].insert(V.Values);
    }
  }
}

void Merger::add(const FunctionBuild &Build) {
  const bool Decides = Build.Model->Used == Result.Used;
  addCounts(Build, identifyItems(Build, Decides), Decides);
}

void Merger::addCounts(const FunctionBuild &Build, ArrayRef<ItemIndex> Merged,
                       bool Decides) {
  const Function &F = *Build.Model;
  const Unit &U = Build.Unit->Recorded->Model;
  Config = U.Config;
  if (Decides && (Result.Configs.empty() || Result.Configs.back() != U.Config))
    Result.Configs.push_back(U.Config);

  Obligations.resize(Result.Items.size());
  FunctionCounts Counts = deriveCounters(F, Build.Probes);
  for (auto [Index, Own] : llvm::zip_equal(Merged, Counts.Items)) {
    // A difference of hits means nothing.
    if (U.Mode == CountMode::Hit)
      Own[Counter::Abrupt] = 0;
    if (Index != NoItem)
      for (unsigned C = 0; C < NumCounters; ++C)
        addTo(Result.Items[Index].Counts.Values[C], Own.Values[C]);
  }
  addObligations(F, Counts, Merged, Decides);
  addVectors(F, Counts, Merged, Decides);
}

void Merger::findPairs(Form &F) {
  DecisionResult &D = F.Result;
  for (const auto &[Values, Count] : F.Seen) {
    D.Vectors.push_back(Values);
    D.Counts.push_back(Count);
  }
  if (D.Vectors.size() < 2)
    D.Pairs.resize(D.Terms.size());
  else
    D.Pairs = D.tree().independencePairs(D.Vectors);
  for (auto [Term, Pair] : llvm::zip_equal(D.Terms, D.Pairs))
    if (Pair)
      ++find(Term, Metric::MCDC, Event::Independent)->Count;
  for (const auto &[Of, Seen] : F.SeenByConfig) {
    const auto Pairs = D.tree().independencePairs(llvm::to_vector(Seen));
    for (auto [Term, Pair] : llvm::zip_equal(D.Terms, Pairs))
      if (Pair)
        attribute(*find(Term, Metric::MCDC, Event::Independent), Of, true);
  }
}

/// Any statement of a line may come to speak for it, so each gets the
/// attribution of them all.
void Merger::attributeLines() {
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>,
                 SmallVector<const ObligationResult *, 2>>
      Lines;
  for (auto [Item, OfItem] : llvm::zip_equal(Result.Items, Obligations))
    for (const ObligationResult &O : OfItem)
      if (O.Of == Metric::Line && Item.At.File)
        Lines[{Item.At.File, Item.At.begin().Line}].push_back(&O);
  for (const auto &[Line, All] : Lines) {
    for (const ObligationResult *O : llvm::drop_begin(All)) {
      const Attribution Own = Result.Attributions.lookup(attributionKey(*O));
      for (StringRef Of : Own.CompiledIn)
        attribute(*All.front(), Of, llvm::is_contained(Own.CoveredIn, Of));
    }
    const Attribution Joint =
        Result.Attributions.lookup(attributionKey(*All.front()));
    for (const ObligationResult *O : llvm::drop_begin(All))
      Result.Attributions[attributionKey(*O)] = Joint;
  }
}

bool mergeLine(ObligationResult &Line, const ObligationResult &Other) {
  // The statement that comes last here speaks for the line.
  static constexpr Status Order[] = {Status::Constant,   Status::Excluded,
                                     Status::Infeasible, Status::Justified,
                                     Status::Uncovered,  Status::Covered};
  if (Line.status() == Other.status())
    Line.Count = std::max(Line.Count, Other.Count);
  if (Line.Proved && Other.Proved && Line.Proved->Assumptions.empty())
    Line.Proved = Other.Proved;
  if (llvm::find(Order, Other.status()) <= llvm::find(Order, Line.status()))
    return false;
  Line = Other;
  Line.Of = Metric::Line;
  return true;
}

void updateLines(FunctionResult &F) {
  auto LineOf = [&](const ObligationResult &O) {
    const Range &At = F.Items[O.Item].At;
    return std::pair(At.File, At.begin().Line);
  };
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>, ObligationResult *>
      Lines;
  for (ObligationResult &O : F.Obligations) {
    if (O.Of == Metric::Line) {
      O.Count = 0;
      O.IsRuledOut = true;
      Lines[LineOf(O)] = &O;
    }
  }
  for (const ObligationResult &O : F.Obligations)
    if (O.Of == Metric::Statement)
      mergeLine(*Lines[LineOf(O)], O);
}

FunctionResult Merger::finish() && {
  Result.Decisions.reserve(Forms.size());
  for (auto &[Key, F] : Forms) {
    findPairs(F);
    Result.Decisions.push_back(std::move(F.Result));
  }
  if (Attributes)
    attributeLines();
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>, size_t> Lines(
      Result.Items.size() / 2);
  size_t Size = 0;
  for (const auto &OfItem : Obligations)
    Size += OfItem.size();
  Result.Obligations.reserve(Size);
  for (auto [Item, OfItem] : llvm::zip_equal(Result.Items, Obligations)) {
    if (!Item.At.File)
      continue;
    for (const ObligationResult &O : OfItem) {
      if (O.Of == Metric::Line) {
        auto [Line, IsNew] = Lines.try_emplace(
            {Item.At.File, Item.At.begin().Line}, Result.Obligations.size());
        if (!IsNew) {
          mergeLine(Result.Obligations[Line->second], O);
          continue;
        }
      }
      Result.Obligations.push_back(O);
    }
  }
  return std::move(Result);
}

FunctionResult mergeBuilds(std::vector<FunctionBuild> Builds) {
  auto Order = [](const FunctionBuild &B) {
    return std::tuple(-int(B.Model->Used),
                      StringRef(B.Unit->Recorded->Model.Config), B.Unit,
                      B.Model);
  };
  llvm::sort(Builds, [&](auto &A, auto &B) { return Order(A) < Order(B); });
  Merger M(Builds.front(), llvm::any_of(Builds, [&](const FunctionBuild &B) {
             return std::get<StringRef>(Order(B)) !=
                    std::get<StringRef>(Order(Builds[0]));
           }));
  for (const FunctionBuild &Build : llvm::drop_begin(Builds))
    M.add(Build);
  FunctionResult Result = std::move(M).finish();
  // A test that includes the source may have renamed the function.
  for (const FunctionBuild &Build : Builds)
    if (Build.Model->Name.size() < Result.Name.size())
      Result.Name = Build.Model->Name;
  if (writtenName(Builds[0].Unit->Recorded->Model, *Builds[0].Model) == "main")
    Result.Name = "main";
  Result.Builds = std::move(Builds);
  return Result;
}

std::vector<ItemIndex>
findItems(const FunctionResult &Result, const Function &F,
          llvm::function_ref<Range(const Place &)> Resolve) {
  llvm::DenseMap<ItemKey, SmallVector<ItemIndex, 1>> Unclaimed;
  for (ItemIndex Index :
       llvm::reverse(llvm::seq<ItemIndex>(1, Result.Items.size())))
    Unclaimed[keyOf(*Result.Items[Index].Model, Result.Items[Index].At)]
        .push_back(Index);
  std::vector<ItemIndex> Found = {0};
  for (const Item &I : llvm::drop_begin(F.Items)) {
    SmallVector<ItemIndex, 1> &Same = Unclaimed[keyOf(I, Resolve(I.At))];
    Found.push_back(Same.empty() ? NoItem : Same.pop_back_val());
  }
  return Found;
}

std::string writtenName(const Unit &U, const Function &F) {
  if (U.Renames.empty())
    return F.Name;
  auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  std::string Name;
  for (StringRef Rest = F.Name; !Rest.empty();) {
    const StringRef Word = IsLetter(Rest.front()) ? Rest.take_while(IsLetter)
                                                  : Rest.take_until(IsLetter);
    const auto Renamed = llvm::find_if(
        U.Renames, [&](const Rename &R) { return R.Compiled == Word; });
    Name += Renamed == U.Renames.end() ? Word : StringRef(Renamed->Written);
    Rest = Rest.drop_front(Word.size());
  }
  return Name;
}

} // namespace gbt
