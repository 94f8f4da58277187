// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedState.h"
#include "gbt/Coverage/TestMarks.h"
#include "llvm/ADT/BitVector.h"

namespace gbt {

static bool isStatic(StringRef Word) {
  return isOneOf(Word, {"static", "thread_local", "_Thread_local", "__thread"});
}

/// A constant that a name initialises is computed by the first test to get
/// there.
static bool declaresState(Words W) {
  W = W.take_front(endOf(W, 0, {";"}));
  const bool IsConstexpr = llvm::is_contained(W, "constexpr");
  const SmallVector<DeclaredName, 2> All = declarators(W);
  return All.empty() || llvm::any_of(All, [&](const DeclaredName &D) {
           const Words Value = W.slice(D.Name + 1, D.End - D.Name - 1);
           if (D.MayBeOfClass || IsConstexpr)
             return D.MayBeOfClass;
           return !D.IsConstant || !D.HasInitializer ||
                  llvm::any_of(
                      Value.drop_front(endOf(Value, 0, {"=", "(", "{"})),
                      isName);
         });
}

SharedState::SharedState(const Session &S, ArrayRef<NamedTest> Tests,
                         ArrayRef<CompiledUnit> Units)
    : Tests(Tests), StateOf(Tests.size()) {
  for (const CompiledUnit &U : Units) {
    for (const CompiledText &Text : U.Texts) {
      if (Text.Live) {
        Project.addMacros(*Text.File);
        Project.addVariables(*Text.File, *Text.Live);
      }
    }
    for (const Function &F : U.Recorded->Model.Functions)
      Project.addFunction(F.Name);
  }
  for (const CompiledUnit &U : Units)
    add(*U.Recorded, U.Texts);
  const std::vector<StringRef> Servers = marksOf(S, Mark::Served);
  for (auto [Test, Own] : llvm::zip_equal(Tests, StateOf))
    if (const std::optional<StringRef> Outer = Test.outerName();
        Outer && llvm::binary_search(Servers, *Outer))
      Own.insert(numberOf("a program that keeps running"));
}

uint32_t SharedState::numberOf(const Twine &Name) {
  const auto [Entry, IsNew] = Numbers.try_emplace(Name.str(), Names.size());
  if (IsNew)
    Names.push_back(Entry->first);
  return Entry->second;
}

std::vector<uint32_t> SharedState::stateOf(const Function &F,
                                           const CompiledText &Text) {
  std::vector<uint32_t> State;
  const Place &Body = F.Items[F.child(0, Role::Body)].At;
  // The initialisers of a constructor precede its body.
  const uint32_t First = Body.Source == F.At.Source
                             ? std::min(F.At.First, Body.First)
                             : Body.First;
  if (!Text.Live || First > Body.Last || Body.Last >= Text.Live->size())
    return State;
  const std::vector<StringRef> W = spell(
      *Text.File, ArrayRef(*Text.Live).slice(First, Body.Last - First + 1));
  llvm::DenseSet<StringRef> Uncalled;
  std::vector<StringRef> Others;
  bool HasStatics = false;
  for (auto [At, Word] : llvm::enumerate(W)) {
    if (isStatic(Word))
      HasStatics |= declaresState(Words(W).drop_front(At));
    else
      Others.push_back(Word);
    if (At + 1 == W.size() || W[At + 1] != "(")
      Uncalled.insert(Word);
  }
  for (StringRef Word : Project.expand(Others)) {
    HasStatics |= isStatic(Word);
    const ProjectNames::Variable *Global = Project.global(Word);
    if (Global && (!Global->IsConstant || Global->MayBeOfClass) &&
        (!Global->MayBeFunction || Uncalled.contains(Word)))
      State.push_back(numberOf("'" + Word + "'"));
  }
  if (HasStatics)
    State.push_back(numberOf("a static variable of '" + F.Name + "'"));
  return State;
}

void SharedState::add(const RecordedUnit &U, ArrayRef<CompiledText> Texts) {
  // The first stands for none.
  std::vector<std::vector<uint32_t>> States(1);
  std::vector<uint32_t> ByProbe(U.Model.NumProbes);
  for (const Function &F : U.Model.Functions) {
    std::vector<uint32_t> State =
        stateOf(F, Texts[F.Items[F.child(0, Role::Body)].At.Source]);
    if (State.empty())
      continue;
    for (const Item &I : F.Items)
      for (const Measurement &M : I.Probes)
        ByProbe[M.Probe] = States.size();
    States.push_back(std::move(State));
  }
  for (const auto &[Name, Counts] : U.Tests) {
    const std::optional<TestIndex> Test = findTest(Tests, Name);
    if (!Test || !Tests[*Test].outerName())
      continue;
    uint32_t Last = 0;
    for (const ProbeCount &C : Counts)
      if (const uint32_t Own = ByProbe[C.Probe];
          Own != std::exchange(Last, Own))
        StateOf[*Test].insert(States[Own].begin(), States[Own].end());
  }
}

std::map<std::string, TestList>
SharedState::spread(ArrayRef<TestIndex> Affected) const {
  // Each outer test is a process, with variables of its own.
  auto KeyOf = [&](TestIndex Test, uint32_t State) {
    return std::pair(Tests[Test].outerName().value_or(""), State);
  };
  std::map<std::pair<StringRef, uint32_t>, TestList> Users;
  for (auto [Test, All] : llvm::enumerate(StateOf))
    for (uint32_t State : All)
      Users[KeyOf(Test, State)].push_back(Test);

  std::map<std::string, TestList> Linked;
  llvm::SetVector<TestIndex> Reached(Affected.begin(), Affected.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const TestIndex Test = Reached[Next];
    for (uint32_t State : StateOf[Test])
      for (TestIndex Other : std::exchange(Users[KeyOf(Test, State)], {}))
        if (Reached.insert(Other))
          Linked[Names[State]].push_back(Other);
  }
  return Linked;
}

} // namespace gbt
