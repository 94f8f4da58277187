// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Planner.h"
#include "gbt/Model/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

Planner::Planner(Function &F, const FunctionSites &Facts, UnitPlan &Unit)
    : F(F), Facts(Facts), Sites(Facts.Sites), Unit(Unit), First(Unit.NumProbes),
      Depths(F.Items.size()),
      SharesState(!Facts.ReturnsTwice &&
                  llvm::none_of(Sites, std::mem_fn(&Site::JumpsAnywhere))) {
  // For each item, the loop or switch that is closest around it.
  std::vector<ItemIndex> Around(F.Items.size(), NoItem);
  for (auto [Index, I] : llvm::drop_begin(llvm::enumerate(F.Items))) {
    ItemKind Parent = F.Items[I.Parent].Kind;
    bool HasState = isLoop(Parent) || Parent == ItemKind::Switch;
    Depths[Index] = Depths[I.Parent] + HasState;
    Around[Index] = HasState ? I.Parent : Around[I.Parent];
    for (ItemIndex Outer = Around[Index];
         I.IsLabelled && Outer != NoItem && Enterable.insert(Outer);)
      Outer = Around[Outer];
    if (I.Kind == ItemKind::Block && I.Target != NoItem && !I.IsImplicit)
      Cases[I.Target].push_back(Index);
    if (I.Kind == ItemKind::Break)
      Broken.insert(I.Target);
  }
}

llvm::BitVector Planner::run() {
  planChildren(0);
  if (Unit.NumProbes <= MaxProbes)
    Optional.resize(Unit.NumProbes - First);
  return std::move(Optional);
}

void Planner::runWith(Savings Found, size_t NumProbes) {
  Saved = std::move(Found);
  if (!countsRuns())
    Saved.Hoisted.clear();
  for (ProbeIndex Probe : llvm::make_second_range(Saved.Hoisted))
    Silent.insert(Probe);
  ProbeIndex Next = First;
  for (ProbeIndex Probe = First; Probe < First + NumProbes; ++Probe) {
    Slots.push_back(Next);
    if (Saved.Sums.contains(Probe))
      Silent.insert(Probe);
    else
      ++Next;
  }
  planChildren(0);

  Unit.NumProbes = Next;
  for (Decision &D : F.Decisions)
    if (D.Recorded == Recording::Table)
      D.FirstProbe = slot(D.FirstProbe);
  for (Item &I : F.Items) {
    for (const Measurement &M : std::exchange(I.Probes, {})) {
      const auto Sum = Saved.Sums.find(M.Probe);
      for (ProbeIndex Probe :
           Sum == Saved.Sums.end() ? ArrayRef(M.Probe) : ArrayRef(Sum->second))
        I.Probes.push_back({M.Of, slot(Probe)});
    }
  }
}

void planFunction(Function &F, const FunctionSites &Facts, UnitPlan &Unit) {
  const size_t NumInsertions = Unit.Insertions.size();
  const uint64_t First = Unit.NumProbes;
  const llvm::BitVector Optional = Planner(F, Facts, Unit).run();
  if (!Unit.Saves || Unit.NumProbes > MaxProbes)
    return;
  Savings Found = findSavings(F, Facts, First, Optional);
  Unit.Insertions.resize(NumInsertions);
  Unit.NumProbes = First;
  for (Item &I : F.Items)
    I.Probes.clear();
  Planner(F, Facts, Unit).runWith(std::move(Found), Optional.size());
}

ProbeIndex Planner::allocate(uint64_t Count) {
  return std::exchange(Unit.NumProbes, Unit.NumProbes + Count);
}

ProbeIndex Planner::allocateOptional() {
  if (Unit.NumProbes <= MaxProbes) {
    Optional.resize(Unit.NumProbes - First);
    Optional.push_back(true);
  }
  return allocate();
}

ProbeIndex Planner::slot(ProbeIndex Probe) const {
  return Slots.empty() ? Probe : Slots[Probe - First];
}

std::string Planner::hit(ProbeIndex Probe) const {
  return Silent.contains(Probe) ? "" : hitAt(Twine(slot(Probe)));
}

std::string Planner::hitAt(const Twine &Slot) {
  return ("__gbt_hit(" + Slot + ")").str();
}

std::string Planner::among(ProbeIndex Probe, unsigned Count,
                           StringRef Choice) const {
  return llvm::formatv("__gbt_among({0}, {1}, {2})", slot(Probe), Count,
                       Choice);
}

bool Planner::countsRuns() const {
  return Unit.Saves && !Unit.IsBare && Facts.IsOptimised && !Facts.ReturnsTwice;
}

std::string Planner::tallyOf(ItemIndex Loop) {
  return countsRuns() ? local("t" + Twine(SharesState ? Depths[Loop] : Loop),
                              "__gbt_tally", "")
                      : stateOf(Loop);
}

/// The slot of the probe for the class of a loop that is being left.
std::string Planner::classOf(ItemIndex Loop) {
  if (runsOnce(Loop)) {
    const ProbeIndex Own = allocate();
    measure(Loop, Counter::One, Own);
    return std::to_string(slot(Own));
  }
  const std::string Tally = tallyOf(Loop);
  return among(FirstProbes.lookup(Loop), 3,
               countsRuns() ? "__gbt_class(" + Tally + ")" : Tally);
}

void Planner::measure(ItemIndex Index, Counter C, ArrayRef<ProbeIndex> Sum) {
  for (ProbeIndex Probe : Sum)
    F.Items[Index].Probes.push_back({C, Probe});
}

Planner::Probes Planner::probesOf(ItemIndex Index, Counter C) const {
  Probes Sum;
  for (const Measurement &M : F.Items[Index].Probes)
    if (M.Of == C)
      Sum.push_back(M.Probe);
  return Sum;
}

void Planner::insert(TokenIndex After, const Twine &Text) {
  Unit.Insertions.push_back({After, Text.str()});
}

/// Inserts \p Steps where a statement can stand.
void Planner::perform(TokenIndex After, ArrayRef<std::string> Steps,
                      bool AsDeclaration) {
  SmallVector<std::string, 2> Discarded;
  for (StringRef Step : Steps)
    if (!Step.empty())
      Discarded.push_back(("(void)" + Step).str());
  if (Discarded.empty())
    return;
  std::string Text = llvm::join(Discarded, ", ");
  if (AsDeclaration)
    insert(After, "int __gbt_d" + Twine(Unit.Insertions.size()) +
                      " __attribute__((__unused__)) = (" + Text + ", 0);");
  else
    insert(After, Text + ";");
}

ProbeIndex Planner::probeAfter(TokenIndex After, bool AsDeclaration) {
  ProbeIndex Probe = allocateOptional();
  perform(After, hit(Probe), AsDeclaration);
  return Probe;
}

/// Declares, after the token \p After, the locals that the contents ask for.
/// There no jump can pass them by, and each call and thread has its own.
void Planner::withScope(TokenIndex After,
                        llvm::function_ref<void()> PlanContents) {
  Scope Inner{Unit.Insertions.size()};
  insert(After, "");
  llvm::SaveAndRestore Enter(CurrentScope, &Inner);
  PlanContents();
  Unit.Insertions[Inner.Insertion].Text =
      llvm::join(llvm::make_second_range(Inner.Locals), " ");
}

/// Declares a local unless the scope has it, and returns its name. \p Suffix is
/// the size of an array.
std::string Planner::local(const Twine &Name, StringRef Type,
                           const Twine &Suffix) {
  std::string Full = ("__gbt_" + Name).str();
  CurrentScope->Locals.try_emplace(
      Full, (Type + " " + Full + Suffix + " __attribute__((__unused__)) = " +
             (Suffix.isTriviallyEmpty() ? "0;" : "{0};"))
                .str());
  return Full;
}

std::string Planner::stateOf(ItemIndex LoopOrSwitch, char Kind) {
  return local(Twine(Kind) +
                   Twine(SharesState ? Depths[LoopOrSwitch] : LoopOrSwitch),
               Facts.ReturnsTwice ? "volatile unsigned" : "unsigned", "");
}

} // namespace gbt
