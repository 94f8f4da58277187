// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FindVariants.h"
#include "MacroBranches.h"
#include "gbt/Model/Arms.h"
#include "llvm/ADT/MapVector.h"

namespace gbt {

namespace {
/// The first token of the `if`, the way there, and the side.
using BranchKey = std::tuple<uint32_t, uint64_t, Role>;

/// The variants of one file, while builds are still being added.
struct FileVariants {
  const SourceFile *File = nullptr;
  std::vector<Arm> Arms;
  /// Parallel to Arms. Empty until a build that measures the file comes.
  std::vector<VariantResult> OfArms;
  /// Units of one configuration mostly take the same arms of a header.
  std::set<std::pair<StringRef, const std::vector<uint32_t> *>> Seen;
  std::map<BranchKey, VariantResult> Branches;
};

/// By FileName::Path.
using VariantsByFile = llvm::MapVector<StringRef, FileVariants>;

/// The text of a branch in one unit.
struct GuardedText {
  Range At;
  Condition Guard;
  bool IsRuledOut = false;
};

/// By index into Unit::Sources; an outer branch precedes those within it.
using GuardedTexts = std::map<uint32_t, std::vector<GuardedText>>;
} // namespace

static void addArms(FileVariants &To, const MatchedSource &S,
                    const Source &Compiled, StringRef Config,
                    ArrayRef<GuardedText> Guarded) {
  if (!To.File)
    To.File = S.File;
  const LexedFile &Lexed = To.File->lexed();
  if (To.Seen.empty()) {
    To.Arms = findArms(Lexed);
    To.OfArms.resize(To.Arms.size());
  }
  // Session files can bring several texts of a header.
  if ((!To.Seen.emplace(Config, S.Live).second && Guarded.empty()) ||
      (S.File != To.File && !matchSource(Compiled, Lexed)))
    return;
  std::vector<bool> IsLive = takenArms(Lexed, To.Arms, Compiled);
  for (const GuardedText &Text : Guarded) {
    auto NumBefore = [&](uint32_t Token) -> size_t {
      auto IsBefore = [&](const Arm &A) {
        return Lexed.Directives[A.Opening].Begin < Token;
      };
      return llvm::partition_point(To.Arms, IsBefore) - To.Arms.begin();
    };
    for (size_t Index = NumBefore(Text.At.First), End = NumBefore(Text.At.Last);
         Index < End; ++Index) {
      // An arm that goes on after the branch holds other code too.
      if (const uint32_t Closing = To.Arms[Index].Closing;
          Text.At.File != To.File || Closing >= Lexed.Directives.size() ||
          Lexed.Directives[Closing].Begin > Text.At.Last)
        continue;
      To.OfArms[Index].Guard = Text.Guard;
      if (Text.IsRuledOut)
        IsLive[Index] = false;
    }
  }
  for (auto [Index, V] : llvm::enumerate(To.OfArms))
    if (IsLive[Index])
      V.CompiledIn.insert(Config);
}

static BranchKey keyOf(const MatchedUnit &U, const Function &F,
                       const Item &Block) {
  const Place &If = F.Items[Block.Parent].At;
  return {U.resolve(If).First, If.Path, Block.Is};
}

static GuardedTexts addBranches(VariantsByFile &Files, const MatchedUnit &U,
                                Selector &Select) {
  GuardedTexts Texts;
  for (const Function &F : U.Recorded->Model.Functions) {
    for (const auto &[Index, Guard, Reach] : macroBranchesOf(F)) {
      const Item &Block = F.Items[Index];
      Range At = U.resolve(Block.At);
      if (!At.File || !Select.selectsFile(At.File->name()))
        continue;
      if (Block.IsImplicit)
        At.Last = At.First;
      Files[At.File->name().Path].Branches.try_emplace(
          keyOf(U, F, Block),
          VariantResult{.At = At, .IsBranch = true, .Guard = Guard});
      Texts[Reach.Source].push_back(
          {U.resolve(Reach), Guard, Block.RuledOut.contains(Counter::Started)});
    }
  }
  return Texts;
}

/// A build may also compile a branch because its macro is no constant there.
static void creditBranches(VariantsByFile &Files, const MatchedUnit &U) {
  const Unit &Model = U.Recorded->Model;
  SmallVector<FileVariants *> BySource;
  for (const MatchedSource &S : U.Sources) {
    auto *File = Files.find(S.Name->Path);
    BySource.push_back(File == Files.end() ? nullptr : &File->second);
  }
  for (const Function &F : Model.Functions) {
    for (const Item &I : F.Items) {
      FileVariants *File = BySource[I.At.Source];
      if (!File || (I.Is != Role::Then && I.Is != Role::Else) ||
          I.RuledOut.contains(Counter::Started))
        continue;
      if (auto Branch = File->Branches.find(keyOf(U, F, I));
          Branch != File->Branches.end())
        Branch->second.CompiledIn.insert(Model.Config);
    }
  }
}

static std::vector<VariantResult> listVariants(FileVariants &From) {
  const LexedFile &Lexed = From.File->lexed();
  std::vector<VariantResult> List;
  for (auto [Index, A] : llvm::enumerate(From.Arms)) {
    if (!A.IsVariant)
      continue;
    const uint32_t End = A.Closing < Lexed.Directives.size()
                             ? Lexed.Directives[A.Closing].Begin
                             : Lexed.Tokens.size();
    VariantResult &V = List.emplace_back(std::move(From.OfArms[Index]));
    V.At = {From.File, Lexed.Directives[A.Opening].Begin, End - 1};
    V.Arm = Index;
  }
  ArmIndex Next = From.Arms.size();
  for (VariantResult &Branch : llvm::make_second_range(From.Branches)) {
    Branch.Arm = Next++;
    List.push_back(std::move(Branch));
  }
  llvm::sort(List, [](const VariantResult &A, const VariantResult &B) {
    return std::tie(A.At.First, A.Arm) < std::tie(B.At.First, B.Arm);
  });
  return List;
}

/// Gives \p File its \p Variants, each with the innermost function around it.
static void placeVariants(FileResult &File,
                          std::vector<VariantResult> Variants) {
  ArrayRef<FileFunction> Ahead = File.Functions;
  // The functions that have begun, with their last tokens.
  SmallVector<std::pair<const FunctionResult *, uint32_t>> Open;
  for (VariantResult &V : Variants) {
    for (; !Ahead.empty() && Ahead.front().Result->At.First <= V.At.First;
         Ahead = Ahead.drop_front()) {
      const FunctionResult &F = *Ahead.front().Result;
      const ItemResult &Body = *llvm::find_if(F.Items, [](const ItemResult &I) {
        return I.Parent == 0 && I.Model->Is == Role::Body;
      });
      Open.emplace_back(&F, Body.At.File == File.File ? Body.At.Last : 0);
    }
    while (!Open.empty() && Open.back().second < V.At.First)
      Open.pop_back();
    if (!Open.empty())
      V.Function = Open.back().first;
  }
  File.Variants = std::move(Variants);
}

void findVariants(Results &R, Selector &Select) {
  VariantsByFile Files;
  for (const FileResult &File : R.Files)
    Files[File.File->name().Path].File = File.File;
  const size_t NumKnown = R.Files.size();
  for (const MatchedUnit &U : R.Units.Fresh) {
    const Unit &Model = U.Recorded->Model;
    if (!Model.Failure.empty())
      continue;
    GuardedTexts Guarded = addBranches(Files, U, Select);
    for (auto [Index, Compiled, S] : llvm::enumerate(Model.Sources, U.Sources))
      if (S.Live && Compiled.IsMeasured && Select.selectsFile(*S.Name))
        addArms(Files[S.Name->Path], S, Compiled, Model.Config, Guarded[Index]);
  }
  for (const MatchedUnit &U : R.Units.Fresh)
    creditBranches(Files, U);

  for (auto [Index, Entry] : llvm::enumerate(Files)) {
    if (!Entry.second.File)
      continue;
    std::vector<VariantResult> Variants = listVariants(Entry.second);
    if (Index < NumKnown)
      placeVariants(R.Files[Index], std::move(Variants));
    else if (!Variants.empty())
      R.Files.push_back(
          {.File = Entry.second.File, .Variants = std::move(Variants)});
  }
}

void countVariants(FileResult &File, Totals &Overall) {
  llvm::DenseMap<const FunctionResult *, Totals *> OfFunctions;
  for (FileFunction &F : File.Functions)
    OfFunctions[F.Result] = &F.Figures;
  for (const VariantResult &V : File.Variants)
    for (Totals *Sum :
         {&Overall, &File.Figures, OfFunctions.lookup(V.Function)})
      if (Sum)
        Sum->add(Metric::Variant, V.status());
}

} // namespace gbt
