// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Measured.h"
#include "SourceTree.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

static Range rangeIn(const SourceFile *File, ArrayRef<uint32_t> Live,
                     const Place &P) {
  if (!File || P.Last >= Live.size())
    return {nullptr, P.First, P.Last};
  return {File, Live[P.First], Live[P.Last]};
}

namespace {

/// A fresh unit, placed in the texts that results have.
struct Placement {
  Placement(const Results &R, const Unit &U, ArrayRef<std::string> Paths);

  Range resolve(const Place &P) const {
    return rangeIn(Files[P.Source], Live[P.Source], P);
  }
  /// Session files bring their own texts, which may be out of date.
  bool isCurrent(const FunctionResult &F) const {
    return llvm::none_of(F.Builds, [&](const FunctionBuild &B) {
      return Outdated.contains(B.Unit);
    });
  }

  /// Parallel to Unit::Sources.
  std::vector<const SourceFile *> Files;
  std::vector<std::vector<uint32_t>> Live;
  llvm::DenseSet<const MatchedUnit *> Outdated;
};

} // namespace

Placement::Placement(const Results &R, const Unit &U,
                     ArrayRef<std::string> Paths)
    : Files(U.Sources.size()), Live(U.Sources.size()) {
  llvm::DenseMap<const FileName *, SmallVector<uint32_t, 1>> Inclusions;
  for (auto [Index, Path] : llvm::enumerate(Paths))
    if (!Path.empty())
      Inclusions[&R.Units.Tree->file(Path).name()].push_back(Index);

  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>,
                 std::optional<std::vector<uint32_t>>>
      Matches;
  for (const MatchedUnit &Build : R.Units.Fresh) {
    for (const MatchedSource &S : Build.Sources) {
      if (!S.File)
        continue;
      for (uint32_t Index : Inclusions.lookup(S.Name)) {
        auto [Match, IsNew] = Matches.try_emplace({S.File, Index});
        if (IsNew)
          Match->second = matchSource(U.Sources[Index], S.File->lexed());
        if (!Match->second) {
          Outdated.insert(&Build);
        } else if (S.HoldsItems && !Files[Index]) {
          Files[Index] = S.File;
          Live[Index] = *Match->second;
        }
      }
    }
  }
}

static void takeOver(const FunctionResult &Result, const Function &F,
                     const Placement &In, MeasuredFunction &Measured) {
  const std::vector<ItemIndex> Items =
      findItems(Result, F, [&](const Place &P) { return In.resolve(P); });
  auto LineOf = [&](ItemIndex Item) {
    const Range &At = Result.Items[Item].At;
    return std::pair(At.File, At.File ? At.begin().Line : 0);
  };
  std::map<std::tuple<ItemIndex, Metric, Event>, Status> Statuses;
  llvm::DenseMap<decltype(LineOf(0)), Status> Lines;
  for (const ObligationResult &O : Result.Obligations) {
    if (O.Of == Metric::Line)
      Lines[LineOf(O.Item)] = O.status();
    else
      Statuses[{O.Item, O.Of, O.Wants}] = O.status();
  }
  const std::vector<Obligation> Obligations = obligationsOf(F);
  for (auto [O, Own] : llvm::zip_equal(Obligations, Measured.Statuses))
    if (const ItemIndex Item = Items[O.Item]; Item != NoItem)
      Own = O.Of == Metric::Line ? Lines.lookup(LineOf(Item))
                                 : Statuses[{Item, O.Of, O.Wants}];

  std::map<std::tuple<ItemIndex, uint64_t, std::vector<ItemIndex>>,
           std::vector<Vector>>
      Forms;
  for (const DecisionResult &D : Result.Decisions)
    Forms[{D.Root, D.Model->Key, D.Terms}] = D.Vectors;
  for (auto [D, Seen] : llvm::zip_equal(F.Decisions, Measured.Seen)) {
    std::vector<ItemIndex> Terms = termsOf(F, D.Root);
    for (ItemIndex &Term : Terms)
      Term = Items[Term];
    Seen = Forms[{Items[D.Root], D.Key, std::move(Terms)}];
  }
}

std::vector<MeasuredFunction> findMeasured(const Results &R, const Unit &U,
                                           ArrayRef<std::string> Paths) {
  static_assert(Status() == Status::Uncovered);
  const Placement In(R, U, Paths);
  std::map<std::tuple<const SourceFile *, uint32_t, uint64_t, std::string>,
           const FunctionResult *>
      ByPlace;
  for (const std::unique_ptr<FunctionResult> &F : R.Functions) {
    if (!F->At.File || !In.isCurrent(*F))
      continue;
    for (const FunctionBuild &B : F->Builds)
      ByPlace[{F->At.File, B.Unit->resolve(B.Model->At).First, B.Model->At.Path,
               writtenName(B.Unit->Recorded->Model, *B.Model)}] = F.get();
  }

  std::vector<MeasuredFunction> All;
  for (const Function &F : U.Functions) {
    MeasuredFunction &Measured = All.emplace_back();
    Measured.Statuses.resize(obligationsOf(F).size());
    Measured.Seen.resize(F.Decisions.size());
    const Range At = In.resolve(F.At);
    if (auto Result =
            ByPlace.find({At.File, At.First, F.At.Path, writtenName(U, F)});
        Result != ByPlace.end())
      takeOver(*Result->second, F, In, Measured);
  }
  return All;
}

Range UnitFiles::resolve(const Place &P) const {
  return rangeIn(Sources[P.Source].File.get(), Sources[P.Source].Live, P);
}

UnitFiles readUnitFiles(const Unit &U, ArrayRef<std::string> Paths,
                        const Lexer &Lex) {
  UnitFiles Result;
  llvm::StringMap<std::shared_ptr<const SourceFile>> Known;
  for (auto [Compiled, Path] : llvm::zip_equal(U.Sources, Paths)) {
    auto [File, IsNew] = Known.try_emplace(Path);
    if (IsNew)
      if (auto Buffer = llvm::MemoryBuffer::getFile(Path))
        File->second = std::make_shared<SourceFile>(
            FileName{Path, Path}, Lex((*Buffer)->getBuffer().str()));
    UnitFiles::Entry &Entry = Result.Sources.emplace_back();
    Entry.Path = Path;
    if (!File->second)
      continue;
    if (auto Live = matchSource(Compiled, File->second->lexed())) {
      Entry.File = File->second;
      Entry.Live = std::move(*Live);
    }
  }
  return Result;
}

ItemSource sourceOf(const UnitFiles &Files, const Function &F, ItemIndex Index,
                    size_t Limit) {
  const Item &I = F.Items[Index];
  const Place &P = Index == 0 ? F.At : I.At;
  ItemSource Result{Files.Sources[P.Source].Path, {}, I.Text};
  const Range At = Files.resolve(P);
  if (At.File)
    Result.At = At.begin();
  if (Index == 0)
    Result.Text = F.Name;
  else if (At.File && Result.Text.empty() && !I.IsImplicit)
    Result.Text = At.text(Limit);
  // A token can go on over several lines.
  llvm::erase_if(Result.Text, [](char C) { return C == '\n' || C == '\r'; });
  return Result;
}

} // namespace gbt
