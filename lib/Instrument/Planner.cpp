// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Planner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

Planner::Planner(Function &F, const FunctionSites &Facts, UnitPlan &Unit)
    : F(F), Facts(Facts), Sites(Facts.Sites), Unit(Unit),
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

void Planner::run() { planChildren(0); }

ProbeIndex Planner::allocate(uint64_t Count) {
  return std::exchange(Unit.NumProbes, Unit.NumProbes + Count);
}

std::string Planner::hit(const Twine &Probe) {
  return ("__gbt_hit(" + Probe + ")").str();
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
  if (Steps.empty())
    return;
  SmallVector<std::string, 2> Discarded;
  for (StringRef Step : Steps)
    Discarded.push_back(("(void)" + Step).str());
  std::string Text = llvm::join(Discarded, ", ");
  if (AsDeclaration)
    insert(After, "int __gbt_d" + Twine(Unit.Insertions.size()) +
                      " __attribute__((__unused__)) = (" + Text + ", 0);");
  else
    insert(After, Text + ";");
}

ProbeIndex Planner::probeAfter(TokenIndex After, bool AsDeclaration) {
  ProbeIndex Probe = allocate();
  perform(After, hit(Twine(Probe)), AsDeclaration);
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
