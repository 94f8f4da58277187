// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FindVariants.h"
#include "MacroBranches.h"
#include "gbt/Model/Arms.h"
#include "llvm/ADT/MapVector.h"

namespace gbt {

namespace {
/// The variants of one file, while builds are still being added.
struct FileVariants {
  const SourceFile *File = nullptr;
  std::vector<Arm> Arms;
  /// Parallel to Arms. Empty until a build that measures the file comes.
  std::vector<std::set<StringRef>> CompiledIn;
  /// Units of one configuration mostly take the same arms of a header.
  std::set<std::pair<StringRef, const std::vector<uint32_t> *>> Seen;
  /// By the first token of the `if`, the way there, and the side.
  std::map<std::tuple<uint32_t, uint64_t, Role>, VariantResult> Branches;
};

/// By FileName::Path.
using VariantsByFile = llvm::MapVector<StringRef, FileVariants>;
} // namespace

static void addArms(FileVariants &To, const MatchedSource &S,
                    const Source &Compiled, StringRef Config) {
  if (!To.File)
    To.File = S.File;
  const LexedFile &Lexed = To.File->lexed();
  if (To.Seen.empty()) {
    To.Arms = findArms(Lexed);
    To.CompiledIn.resize(To.Arms.size());
  }
  // Session files can bring several texts of a header.
  if (!To.Seen.emplace(Config, S.Live).second ||
      (S.File != To.File && !matchSource(Compiled, Lexed)))
    return;
  const std::vector<bool> Taken = takenArms(Lexed, To.Arms, Compiled);
  for (auto [Index, Configs] : llvm::enumerate(To.CompiledIn))
    if (Taken[Index])
      Configs.insert(Config);
}

static void addBranches(VariantsByFile &Files, const MatchedUnit &U,
                        const Function &F, Selector &Select) {
  for (const MacroBranch &Branch : macroBranchesOf(F)) {
    const Item &Block = F.Items[Branch.Block];
    const Item &If = F.Items[Block.Parent];
    Range At = U.resolve(Block.At);
    if (!At.File || !Select.selectsFile(At.File->name()))
      continue;
    if (Block.IsImplicit)
      At.Last = At.First;
    const std::tuple Key(U.resolve(If.At).First, If.At.Path, Block.Is);
    VariantResult &V =
        Files[At.File->name().Path]
            .Branches
            .try_emplace(Key, VariantResult{.At = At, .Guard = Branch.Guard})
            .first->second;
    if (!Block.RuledOut.contains(Counter::Started))
      V.CompiledIn.insert(U.Recorded->Model.Config);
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
    List.push_back({{From.File, Lexed.Directives[A.Opening].Begin, End - 1},
                    ArmIndex(Index),
                    std::move(From.CompiledIn[Index])});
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
    for (auto [Compiled, S] : llvm::zip_equal(Model.Sources, U.Sources))
      if (S.Live && Compiled.IsMeasured && Select.selectsFile(*S.Name))
        addArms(Files[S.Name->Path], S, Compiled, Model.Config);
    for (const Function &F : Model.Functions)
      addBranches(Files, U, F, Select);
  }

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
