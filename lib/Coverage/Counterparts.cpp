// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Counterparts.h"
#include "Tokens.h"
#include "gbt/Support/Alignment.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/Sequence.h"
#include <deque>

namespace gbt {

namespace {
/// Hashes of a function's items, each less telling than the one before.
struct Fingerprint {
  explicit Fingerprint(const FunctionResult &F);

  const FunctionResult *Function;
  /// Its text, and that of what chooses it: one `return -1` among many.
  std::vector<uint64_t> InContext;
  std::vector<uint64_t> Texts;
  std::vector<uint64_t> Shapes;
  /// Of all that, without the function's name.
  uint64_t Body = 0;
};

/// What has to be the same for two functions to be taken as one.
struct Likeness {
  bool File, Name, Body;

  uint64_t key(const Fingerprint &O) const {
    const SourceFile *Source = O.Function->At.File;
    return llvm::hash_combine(File && Source ? Source->name().Path : "",
                              Name ? O.Function->Name : "", Body ? O.Body : 0);
  }
};
} // namespace

Fingerprint::Fingerprint(const FunctionResult &F) : Function(&F) {
  // A long expression would be hashed once for each of its levels.
  constexpr uint32_t MostTokens = 64;
  for (auto [I, Head] : llvm::zip_equal(F.Items, headsOf(F))) {
    const Item &Model = *I.Model;
    Shapes.push_back(llvm::hash_combine(Model.Kind, Model.Is));
    uint64_t Text = llvm::hash_combine(Model.Kind, Model.Text);
    if (Head.File && I.Parent != NoItem)
      Text ^= hashTokens(
          Head.File->lexed(),
          llvm::to_vector(llvm::seq_inclusive(
              Head.First, std::min(Head.Last, Head.First + MostTokens))));
    const uint64_t Around = I.Parent == NoItem ? 0 : Texts[I.Parent];
    if (Model.Kind == ItemKind::Block && !Head.File)
      Text = llvm::hash_combine(Shapes.back(), Around);
    Texts.push_back(Text);
    InContext.push_back(llvm::hash_combine(Text, Around));
  }
  Body = llvm::hash_combine_range(InContext.begin(), InContext.end());
}

/// Matches the items within \p Open by \p Keys, and returns what is left.
static std::vector<Hunk> matchBy(std::vector<uint64_t> Fingerprint::*Keys,
                                 const Fingerprint &Old, const Fingerprint &New,
                                 ArrayRef<Hunk> Open,
                                 llvm::DenseMap<ItemOf, ItemOf> &Found) {
  std::vector<Hunk> Left;
  for (const Hunk &Within : Open) {
    uint32_t OldIndex = Within.OldBegin, NewIndex = Within.NewBegin;
    auto MatchUpTo = [&](uint32_t End) {
      while (NewIndex < End)
        Found[{New.Function, NewIndex++}] = {Old.Function, OldIndex++};
    };
    for (const Hunk &H : findHunks(Old.*Keys, New.*Keys, Within)) {
      MatchUpTo(H.NewBegin);
      OldIndex = H.OldEnd;
      NewIndex = H.NewEnd;
      Left.push_back(H);
    }
    MatchUpTo(Within.NewEnd);
  }
  return Left;
}

static void matchItems(const Fingerprint &Old, const Fingerprint &New,
                       llvm::DenseMap<ItemOf, ItemOf> &Found) {
  std::vector<Hunk> Open = {
      {0, uint32_t(Old.Texts.size()), 0, uint32_t(New.Texts.size())}};
  for (auto Keys :
       {&Fingerprint::InContext, &Fingerprint::Texts, &Fingerprint::Shapes})
    Open = matchBy(Keys, Old, New, Open, Found);
}

static std::set<uint64_t> statementsOf(const Fingerprint &O) {
  std::set<uint64_t> Statements;
  for (auto [I, Text] : llvm::zip_equal(O.Function->Items, O.Texts))
    if (isStatement(I.Model->Kind))
      Statements.insert(Text);
  return Statements;
}

/// Pairs the functions that were renamed and edited, and keep half of their
/// statements.
static void matchLeftovers(ArrayRef<Fingerprint> Old, ArrayRef<Fingerprint> New,
                           std::set<const Fingerprint *> &Paired,
                           llvm::DenseMap<ItemOf, ItemOf> &Found) {
  // Null for a statement that several have, which tells nothing.
  std::map<uint64_t, const Fingerprint *> Owners;
  for (const Fingerprint &O : Old)
    if (!Paired.contains(&O))
      for (uint64_t Text : statementsOf(O))
        if (auto [Owner, IsNew] = Owners.try_emplace(Text, &O); !IsNew)
          Owner->second = nullptr;
  for (const Fingerprint &O : New) {
    if (Paired.contains(&O))
      continue;
    const std::set<uint64_t> Statements = statementsOf(O);
    std::map<const Fingerprint *, size_t> Votes;
    for (uint64_t Text : Statements)
      if (auto Owner = Owners.find(Text);
          Owner != Owners.end() && Owner->second)
        ++Votes[Owner->second];
    auto Best = llvm::max_element(Votes, llvm::less_second());
    if (Best != Votes.end() && 2 * Best->second >= Statements.size() &&
        Paired.insert(Best->first).second)
      matchItems(*Best->first, O, Found);
  }
}

static std::vector<Fingerprint> fingerprintsOf(const Results &R) {
  std::vector<Fingerprint> Prints;
  Prints.reserve(R.Functions.size());
  for (const std::unique_ptr<FunctionResult> &F : R.Functions)
    Prints.emplace_back(*F);
  return Prints;
}

llvm::DenseMap<ItemOf, ItemOf> findCounterparts(const Results &Before,
                                                const Results &After) {
  // As it was; edited; moved; renamed; moved and renamed; moved and edited.
  static constexpr Likeness Passes[] = {
      {true, true, true},  {true, true, false},  {false, true, true},
      {true, false, true}, {false, false, true}, {false, true, false}};
  llvm::DenseMap<ItemOf, ItemOf> Found;
  const std::vector<Fingerprint> Old = fingerprintsOf(Before),
                                 New = fingerprintsOf(After);
  std::set<const Fingerprint *> Paired;
  for (const Likeness &Pass : Passes) {
    std::map<uint64_t, std::deque<const Fingerprint *>> Waiting;
    for (const Fingerprint &O : Old)
      if (!Paired.contains(&O))
        Waiting[Pass.key(O)].push_back(&O);
    for (const Fingerprint &O : New) {
      auto Alike = Waiting.find(Pass.key(O));
      if (Paired.contains(&O) || Alike == Waiting.end() ||
          Alike->second.empty())
        continue;
      matchItems(*Alike->second.front(), O, Found);
      Paired.insert({Alike->second.front(), &O});
      Alike->second.pop_front();
    }
  }
  matchLeftovers(Old, New, Paired, Found);
  return Found;
}

} // namespace gbt
