// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Hints.h"
#include "../Tokens.h"
#include "Slice.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Support/Progress.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

ArrayRef<HintKindInfo> allHintKinds() {
  static constexpr HintKindInfo Kinds[] = {
      {"then", HintKind::Then},           {"else", HintKind::Else},
      {"loop-body", HintKind::LoopBody},  {"operand", HintKind::Operand},
      {"catch", HintKind::Catch},         {"case", HintKind::Case},
      {"statement", HintKind::Statement}, {"arm", HintKind::Arm},
      {"term", HintKind::Term},           {"pair", HintKind::Pair},
      {"loop", HintKind::Loop},           {"function", HintKind::Function}};
  return Kinds;
}

namespace {
/// Turns the open obligations of one function into hints.
class Finder {
public:
  explicit Finder(const FunctionResult &F);

  std::optional<Hint> hintFor(const ObligationResult &O) const;
  bool testsForNull(ItemIndex Predicate, const Slicer &Slices) const;

private:
  const Item &model(ItemIndex I) const { return *F.Items[I].Model; }
  bool hasStarted(ItemIndex I) const {
    return I != NoItem && F.Items[I].Counts[Counter::Started] > 0;
  }
  ItemIndex child(ItemIndex Parent, Role R) const;
  bool lacksValue(ItemIndex Term) const;
  void want(Hint &H, ItemIndex Predicate, bool Seen) const;
  bool describeBlock(Hint &H) const;
  bool describe(Hint &H) const;

  const FunctionResult &F;
  std::vector<Range> Heads;
  std::vector<SmallVector<ItemIndex, 2>> Children;
  /// For a statement, the one before it in its block.
  std::vector<ItemIndex> Previous;
  std::vector<uint32_t> Sizes;
};
} // namespace

Finder::Finder(const FunctionResult &F)
    : F(F), Heads(headsOf(F)), Children(F.Items.size()),
      Previous(F.Items.size(), NoItem), Sizes(F.Items.size()) {
  std::vector<ItemIndex> Last(F.Items.size(), NoItem);
  for (ItemIndex I = 1; I < F.Items.size(); ++I) {
    Children[F.Items[I].Parent].push_back(I);
    if (isStatement(model(I).Kind))
      Previous[I] = std::exchange(Last[F.Items[I].Parent], I);
  }
  for (ItemIndex I = F.Items.size() - 1; I > 0; --I)
    Sizes[F.Items[I].Parent] += Sizes[I] += isStatement(model(I).Kind);
}

ItemIndex Finder::child(ItemIndex Parent, Role R) const {
  for (ItemIndex Child : Children[Parent])
    if (model(Child).Is == R)
      return Child;
  return NoItem;
}

bool Finder::lacksValue(ItemIndex Term) const {
  for (auto O = llvm::partition_point(
           F.Obligations,
           [&](const ObligationResult &O) { return O.Item < Term; });
       O != F.Obligations.end() && O->Item == Term; ++O)
    if (O->Of == Metric::Term && O->status() == Status::Uncovered)
      return true;
  return false;
}

/// \p Seen is the value after negation.
void Finder::want(Hint &H, ItemIndex Predicate, bool Seen) const {
  H.Predicate = Predicate;
  if (Predicate != NoItem)
    H.Value = Seen != model(Predicate).IsNegated;
}

bool Finder::describeBlock(Hint &H) const {
  const ItemIndex Block = H.Lacks->Item;
  const Role Is = model(Block).Is;
  H.Size = Sizes[Block];
  if (Is == Role::Handler) {
    H.Is = HintKind::Catch;
    H.Subject = Heads[Block];
    // Its range may be that of its braces, with the clause before them.
    const Range &At = F.Items[Block].At;
    const LexedFile &File = At.File->lexed();
    uint32_t First = At.First, Last = At.First;
    while (First > 0 && File.spelling(At.First) == "{" &&
           File.spelling(First) != "catch")
      --First;
    while (Last < At.Last && File.spelling(Last) != "{")
      ++Last;
    if (First < Last && File.spelling(First) == "catch")
      H.Subject = {At.File, First, Last - 1};
    return true;
  }
  H.Is = Is == Role::Then   ? HintKind::Then
         : Is == Role::Else ? HintKind::Else
                            : HintKind::LoopBody;
  want(H, child(H.Dominator, Role::Condition), Is != Role::Else);
  return H.Predicate != NoItem;
}

/// What is between the parentheses that follow the first token of \p Head.
static Range parenthesized(const Range &Head) {
  if (!Head.File || Head.Last < Head.First + 3)
    return Head;
  const std::vector<StringRef> W =
      spell(Head.File->lexed(),
            llvm::to_vector(llvm::seq_inclusive(Head.First, Head.Last)));
  const size_t End = closing(W, 1);
  if (W[1] != "(" || End == 2 || End == W.size())
    return Head;
  return {Head.File, Head.First + 2, uint32_t(Head.First + End - 1)};
}

bool Finder::describe(Hint &H) const {
  const ObligationResult &O = *H.Lacks;
  const ItemResult &I = F.Items[O.Item];
  H.Dominator = I.Parent;
  switch (O.Of) {
  case Metric::Function:
    H.Is = HintKind::Function;
    H.Size = Sizes[0];
    return true;
  case Metric::Block:
    return I.Model->Is != Role::Case && I.Model->Is != Role::Default &&
           describeBlock(H);
  case Metric::Branch:
    if (O.Wants != Event::Dispatched || I.Target == NoItem)
      return false;
    H.Is = HintKind::Case;
    H.Dominator = I.Target;
    H.Subject = parenthesized(Heads[I.Target]);
    H.Labels = Heads[O.Item];
    H.Size = Sizes[O.Item];
    return true;
  case Metric::Statement:
    if (!hasStarted(Previous[O.Item]))
      return false;
    H.Is = HintKind::Statement;
    H.Subject = Heads[Previous[O.Item]];
    H.Size = Sizes[O.Item];
    return true;
  case Metric::Decision:
  case Metric::Conditional:
    H.Is = O.Of == Metric::Decision ? HintKind::Operand : HintKind::Arm;
    H.Dominator = O.Item;
    want(H, O.Witness, O.Wants == Event::True);
    return H.Is == HintKind::Arm ||
           (isShortCircuit(I.Model->Kind) &&
            (O.Wants == Event::True) == neutralValue(I.Model->Kind));
  case Metric::Term:
  case Metric::MCDC:
    H.Is = O.Of == Metric::Term ? HintKind::Term : HintKind::Pair;
    H.Predicate = H.Dominator = O.Item;
    while (model(H.Dominator).Is == Role::Operand)
      H.Dominator = F.Items[H.Dominator].Parent;
    if (H.Is == HintKind::Term)
      H.Value = O.Wants == Event::EffectiveTrue;
    return hasStarted(O.Item) && (H.Value || !lacksValue(O.Item));
  case Metric::Loop:
    H.Is = HintKind::Loop;
    H.Dominator = O.Item;
    H.Predicate = child(O.Item, Role::Condition);
    // The hint for the body stands for any number of iterations.
    return O.Wants == Event::Zero || hasStarted(child(O.Item, Role::Body));
  default:
    return false;
  }
}

std::optional<Hint> Finder::hintFor(const ObligationResult &O) const {
  Hint H{.Function = &F, .Lacks = &O};
  if (O.status() != Status::Uncovered || O.IsUnrecorded || !describe(H) ||
      (H.Is != HintKind::Function && !hasStarted(H.Dominator)))
    return std::nullopt;
  // A range-based loop has no written condition.
  if (H.Predicate != NoItem && model(H.Predicate).IsImplicit) {
    ItemIndex Loop = H.Predicate;
    while (Loop != 0 && !isLoop(model(Loop).Kind))
      Loop = F.Items[Loop].Parent;
    H.Subject = parenthesized(Heads[Loop]);
  }
  return H;
}

bool Finder::testsForNull(ItemIndex Predicate, const Slicer &Slices) const {
  for (std::vector<ItemIndex> Open = {Predicate}; !Open.empty();) {
    const ItemResult &I = F.Items[Open.back()];
    const ArrayRef<ItemIndex> Within = Children[Open.back()];
    Open.pop_back();
    if (I.Model->Kind != ItemKind::Term) {
      llvm::append_range(Open, Within);
      continue;
    }
    if (!I.At.File)
      continue;
    std::vector<StringRef> W =
        spell(I.At.File->lexed(),
              llvm::to_vector(llvm::seq_inclusive(I.At.First, I.At.Last)));
    const bool Compares =
        llvm::is_contained(W, "==") || llvm::is_contained(W, "!=");
    if (Compares &&
        (llvm::is_contained(W, "NULL") || llvm::is_contained(W, "nullptr")))
      return true;
    llvm::erase_if(W, [](StringRef Word) {
      return isOneOf(Word, {"(", ")", "!", "==", "!=", "0"});
    });
    if (W.size() == 1 && Slices.isPointer(F, W[0]))
      return true;
  }
  return false;
}

std::vector<Hint> findHints(const Results &R, ArrayRef<HintKind> Kinds) {
  llvm::DenseSet<const SourceFile *> Selected;
  for (const FileResult &File : R.Files)
    Selected.insert(File.File);
  const TestCoverage Index(R);
  Slicer Slices(R);
  std::vector<Hint> Hints;
  Progress Functions("finding hints", R.Functions.size());
  for (const auto &F : R.Functions) {
    Functions.advance();
    const Finder Find(*F);
    const FunctionTests Tests = Index.of(*F);
    for (const ObligationResult &O : F->Obligations) {
      if (!Selected.contains(F->Items[O.Item].At.File))
        continue;
      std::optional<Hint> H = Find.hintFor(O);
      if (!H || (!Kinds.empty() && !llvm::is_contained(Kinds, H->Is)))
        continue;
      if (H->Dominator != NoItem)
        H->Tangent = Tests.thatStarted(H->Dominator);
      if (H->Subject.File && H->Is != HintKind::Catch) {
        H->DependsOn = Slices.slice(
            *F, H->Is == HintKind::Statement ? O.Item : H->Dominator,
            H->Subject);
      } else if (H->Predicate != NoItem) {
        // Whether a term decides depends on the other terms too.
        const bool IsOfTerm =
            H->Is == HintKind::Term || H->Is == HintKind::Pair;
        const ItemIndex Whole = IsOfTerm ? H->Dominator : H->Predicate;
        H->DependsOn = Slices.slice(*F, Whole, F->Items[Whole].At);
        H->TestsForNull = Find.testsForNull(H->Predicate, Slices);
      }
      Hints.push_back(std::move(*H));
    }
  }
  sortBy(Hints, [](const Hint &H) {
    return std::pair(StringRef(H.at().File->name().Path), H.at().First);
  });
  return Hints;
}

} // namespace gbt
