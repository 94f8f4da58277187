// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine.h"
#include "../Perform.h"
#include "../Slots.h"
#include "Observer.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <cstring>
#include <sys/mman.h>

namespace gbt {

using Origin = Arena::Origin;

/// What the program's start may spend.
constexpr uint64_t StartWork = 2'000'000'000;
constexpr uint64_t StreamRoom = 4096;

/// One run of a test.
class Machine::Performance final : public Stage {
public:
  Performance(Machine &M, const Test &T, Outcome *Observed)
      : M(M), T(T), Watcher(M.Watcher), Observed(Observed) {
    if (Observed)
      Looker.emplace(M.S.Api, T, Watcher, M.Globals,
                     [&M](ThunkIndex Thunk, void **Arguments, void *Result) {
                       thunkOf(M, Thunk)(Arguments, Result);
                     });
  }

  Address allocate(uint64_t Size, uint64_t Alignment, BlockId Block) override {
    const Address At = Watcher.allocate(
        Size, Alignment, Block ? Origin::Input : Origin::Scratch, Block);
    clear(At, Size);
    return At;
  }
  Address reserve(uint64_t Size, uint64_t Alignment) override {
    return Watcher.allocate(Size, Alignment, Origin::Scratch);
  }
  Address stream(const Value &Contents) override {
    Watcher.spend(2000);
    FILE *File = fmemopen(nullptr, Contents.Bytes.size() + StreamRoom, "w+");
    Watcher.OpenStreams.emplace_back(File, Contents.Id);
    std::fwrite(Contents.Bytes.data(), 1, Contents.Bytes.size(), File);
    std::rewind(File);
    return addressOf(File);
  }
  Address global(GlobalIndex G) override {
    if (!M.Globals[G])
      Watcher.stop(RunStatus::Rejected);
    return M.Globals[G];
  }
  Address function(CallableIndex C) override {
    if (M.Code.Functions[C] == NoIndex)
      Watcher.stop(RunStatus::Rejected);
    return addressOf(M.Exports[M.Code.Functions[C]]);
  }

  void scalar(Address To, const Type &T, const Value &V, unsigned Shift,
              unsigned Width) override {
    if (Width) {
      const size_t Size = (Shift + Width + 7) / 8;
      __uint128_t Bits = 0;
      std::memcpy(&Bits, bytesAt(To), Size);
      Bits |= __uint128_t(V.Bits & maskOf(Width)) << Shift;
      std::memcpy(bytesAt(To), &Bits, Size);
    } else if (T.Size > 8 && T.Is == Type::Kind::Float) {
      const long double Wide = llvm::bit_cast<double>(V.Bits);
      std::memcpy(bytesAt(To), &Wide, sizeof(Wide));
    } else {
      const __int128_t Wide =
          T.IsSigned ? __int128_t(int64_t(V.Bits)) : __int128_t(V.Bits);
      std::memcpy(bytesAt(To), &Wide, std::min(T.Size, sizeof(Wide)));
    }
  }
  void packed(Address To, const Type &, const Value &V) override {
    llvm::copy(V.Bytes, bytesAt(To));
  }
  void pointer(Address To, Address Target) override {
    // To pass on what has been freed would be the test's own fault.
    hooks::assume(!isDead(Target));
    Given.push_back(Target);
    size(To, Target);
  }
  void size(Address To, uint64_t Size) override {
    std::memcpy(bytesAt(To), &Size, sizeof(Size));
  }
  void clear(Address To, uint64_t Size) override {
    std::memset(bytesAt(To), 0, Size);
  }
  void copy(Address To, Address From, uint64_t Size) override {
    Watcher.checkRange(From, From, Size, false);
    std::memcpy(bytesAt(To), bytesAt(From), Size);
  }
  Address follow(Address From, uint64_t Offset) override {
    Watcher.checkRange(From, From, sizeof(Address), false);
    Address Target = 0;
    std::memcpy(&Target, bytesAt(From), sizeof(Target));
    hooks::assume(!isDead(Target));
    return Target ? Target + Offset : 0;
  }
  bool require(Address Pointer) override {
    hooks::assume(Pointer != 0);
    return true;
  }

  bool call(ThunkIndex Thunk, Address Arguments, Address Result) override {
    Watcher.spend(100);
    // The end of an object is a part of its life.
    if (M.S.Sequences && M.S.Sequences->IsOfClasses)
      for (const Reactor &R : M.S.Sequences->Reactors)
        Watcher.IsCounting |= M.S.Api[R.State].Destroy == Thunk;
    const bool Returned = callCatching(thunkOf(M, Thunk), bytesAt(Arguments),
                                       bytesAt(Result), Watcher.Seen.Exception);
    Watcher.Site = 0;
    Watcher.IsCounting = !M.OnlyEntries;
    if (Returned)
      return true;
    // Only a step may throw, and not a copy or a destructor.
    hooks::assume(M.Results.size() < Watcher.Seen.NumSteps &&
                  Watcher.Seen.Ended == Outcome::Ending::Returned);
    Watcher.Seen.Ended = Outcome::Ending::Threw;
    Watcher.spend(5000);
    return false;
  }
  bool resume() override { return true; }

  void beforeStep(size_t Step) override {
    Watcher.IsCounting |= M.S.Api.Callables[T.Steps[Step].Callee].IsEntry;
    ++Watcher.Seen.NumSteps;
    M.FirstOfLastStep = std::ssize(M.Memory->objects());
    if (!Looker)
      return;
    Observed->Steps.push_back({{Value::Kind::Unknown}});
    unwatched([&] { Looker->beforeStep(); });
  }
  void afterStep(size_t, Address Result) override {
    M.Results.push_back(Result);
    Watcher.Seen.HasGivenUp |=
        llvm::any_of(Given, [&](Address At) { return isDead(At); });
    Given.clear();
    if (Looker)
      unwatched([&] { Observed->Steps.back() = Looker->afterStep(M.Results); });
  }

private:
  using Thunk = void (*)(void *, void *);
  static Thunk thunkOf(Machine &M, ThunkIndex Index) {
    return reinterpret_cast<Thunk>(M.Exports[M.Code.Thunks[Index]]);
  }

  bool isDead(Address At) const {
    return M.Memory->contains(At) && !M.Memory->at(At).IsLive;
  }

  /// Looking must not change what a run is known by.
  void unwatched(llvm::function_ref<void()> Look) {
    const uint64_t Work = Watcher.Seen.Work, NumReads = Watcher.NumReads;
    const size_t NumSuspects = Watcher.Seen.Suspects.size();
    Look();
    Watcher.Seen.Work = Work;
    Watcher.NumReads = NumReads;
    Watcher.Seen.Suspects.resize(NumSuspects);
  }

  Machine &M;
  const Test &T;
  Monitor &Watcher;
  Outcome *Observed;
  std::optional<Observer> Looker;
  /// The pointers that the test has stored for the step at hand.
  SmallVector<Address, 32> Given;
};

/// Returns whether the pages around the register \p G are there to be used.
static bool mapRegister(const Global &G, uint64_t Size,
                        std::set<uintptr_t> &Mapped) {
  const uint64_t PageSize = llvm::sys::Process::getPageSizeEstimate();
  for (uintptr_t Page = llvm::alignDown(G.Address, PageSize);
       Page < G.Address + Size; Page += PageSize) {
    if (!Mapped.contains(Page) &&
        (!Page || mmap(bytesAt(Page), PageSize, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                       0) == MAP_FAILED))
      return false;
    Mapped.insert(Page);
  }
  return true;
}

Error Machine::start() {
  Watcher.activate();
  Watcher.AbortIsAssumption = S.Includes.IsVerifierTask;
  Watcher.Seen.Counts.resize(S.NumMarkers);
  Watcher.Seen.Comparisons.resize(Code.Comparisons.size());

  std::set<uintptr_t> Pages;
  for (auto [Index, G] : llvm::enumerate(S.Api.Globals)) {
    uintptr_t &At =
        Globals.emplace_back(Code.Variables.lookup(G.Symbol).Address);
    const uint64_t Size = S.Api[G.Type].Size;
    if (G.Is == Global::Kind::Register && mapRegister(G, Size, Pages))
      At = G.Address;
    if (auto Known = Code.Foreign.find(Index); Known != Code.Foreign.end()) {
      At = addressOf(Exports[Known->second]);
      ForeignState.emplace_back(At, std::string(bytesAt(At), Size));
    }
  }
  for (uintptr_t Page : Pages)
    ForeignState.emplace_back(
        Page, std::string(llvm::sys::Process::getPageSizeEstimate(), 0));
  for (const auto &[Symbol, V] : Code.Variables) {
    if (V.Image != NoIndex)
      std::memcpy(bytesAt(V.Address), Exports[V.Image], V.Size);
    if (Symbol.starts_with(GhostPrefix))
      Ghosts.push_back(V.Address);
    else if (!V.IsConstant)
      Hidden[V.Address] = V.Size;
  }
  for (auto [G, At] : llvm::zip_equal(S.Api.Globals, Globals))
    if (const Type &Of = S.Api[G.Type];
        G.Is == Global::Kind::Queue ||
        (Of.Destroy == NoIndex && Of.Is != Type::Kind::Class))
      Hidden.erase(At);

  Watcher.WorkLimit = StartWork;
  Watcher.guard([&] {
    for (uint32_t Index : Code.Constructors)
      if (!callCatching(
              reinterpret_cast<void (*)(void *, void *)>(Exports[Index]),
              nullptr, nullptr, Watcher.Seen.Exception))
        Watcher.fail(FaultKind::Abort);
  });
  if (const Run &R = Watcher.Seen;
      R.Status != RunStatus::Passed || R.Ended != Outcome::Ending::Returned) {
    const CodePlace &At = site(R.Stop.Site).At;
    return llvm::createStringError(
        "the initialisation of its globals does not finish" +
        (At.File.empty()
             ? ""
             : llvm::formatv(", at {0}:{1}", At.File, At.Line).str()));
  }
  for (const Arena::Object &O : Memory->objects())
    if (O.IsLive && O.isOnHeap())
      Hidden[O.Begin] = O.Size;
  Memory->save();
  if (S.Sequences) {
    // What a test sets for each step is no part of the state.
    llvm::DenseSet<uintptr_t> Inputs;
    for (auto [G, At] : llvm::zip_equal(S.Api.Globals, Globals))
      if (G.Is == Global::Kind::Queue ||
          llvm::is_contained(S.Sequences->Inputs, G.Symbol))
        Inputs.insert(At);
    States.emplace(Watcher, Inputs);
  }
  SwitchesOfStart = Watcher.Seen.Switches;
  return Error::success();
}

void Machine::reset(const RunOptions &Options) {
  Run &Seen = Watcher.Seen;
  for (uint32_t Marker : Seen.Markers)
    Seen.Counts[Marker] = 0;
  for (uint32_t Index : Seen.Compared)
    Seen.Comparisons[Index] = {};
  Seen.Markers.clear();
  Seen.Switches = SwitchesOfStart;
  Seen.Compared.clear();
  Seen.Matches.clear();
  Seen.Suspects.clear();
  Seen.Numbers.clear();
  Seen.Strings.clear();
  Seen.Exception.clear();
  Seen.Status = RunStatus::Passed;
  Seen.Ended = Outcome::Ending::Returned;
  Seen.Stop = {};
  Seen.ExitStatus = 0;
  Seen.NumSteps = Seen.NumAllocations = 0;
  Seen.EmptyQueue = NoIndex;
  Seen.Overrun = 0;
  Seen.HasGivenUp = false;
  Seen.Work = 1500;

  if (Options.Continues) {
    for (uintptr_t At : llvm::concat<uintptr_t>(Globals, Ghosts))
      if (Memory->contains(At) && !Hidden.contains(At))
        llvm::copy(Memory->saved(At, Memory->at(At).Size), bytesAt(At));
  } else {
    Seen.Work += Memory->restore() / 16;
  }
  for (const auto &[At, Bytes] : ForeignState)
    llvm::copy(Bytes, bytesAt(At));
  Memory->beginRun(Options.Varies);
  errno = 0;

  Watcher.WorkLimit = Seen.Work + Options.WorkLimit;
  Watcher.Pattern = Options.Zeroes ? 0 : Options.Varies ? 0x59 : 0xa6;
  Watcher.NextToken = nullptr;
  Watcher.Salt = Options.Salt;
  Watcher.KeepsOperands = Options.KeepsOperands;
  Watcher.Site = 0;
  Watcher.IsCounting = !OnlyEntries;
  Watcher.NumReads = Watcher.NumOperands = 0;
  Watcher.Released.clear();
  Watcher.Inputs.clear();
  Results.clear();
}

void Machine::noteAftermath(Outcome &Observed) {
  const Run &Seen = Watcher.Seen;
  Observed.Ended = Seen.Ended;
  Observed.Exception = Seen.Exception;
  Observed.Status = Seen.ExitStatus;
  Observed.Released = Watcher.Released;
  for (uintptr_t Queue : Watcher.Inputs)
    Observed.Inputs.push_back(llvm::find(Globals, Queue) - Globals.begin());
  if (Seen.Ended == Outcome::Ending::RanOut && !Observed.Inputs.empty())
    Observed.Inputs.pop_back();
  auto HasChanged = [&](uintptr_t At, uint64_t Size) {
    return Memory->saved(At, Size) != StringRef(bytesAt(At), Size);
  };
  for (auto [Index, At] : llvm::enumerate(Globals))
    if (S.Api.Globals[Index].Is == Global::Kind::Variable &&
        Memory->contains(At) && !Hidden.contains(At) &&
        HasChanged(At, Memory->at(At).Size))
      Observed.Disturbed.insert(Index);

  // What is left is lost, unless state that outlives the test leads to it.
  std::vector<std::pair<uintptr_t, uint64_t>> Roots;
  for (auto [At, Size] : Hidden) {
    Observed.IsSticky |= HasChanged(At, Size) || !Memory->at(At).IsLive;
    Roots.emplace_back(At, Size);
  }
  std::set<uintptr_t> Kept;
  while (!Roots.empty()) {
    const auto [Begin, Size] = Roots.back();
    Roots.pop_back();
    for (uint64_t Offset = 0; Offset + sizeof(void *) <= Size;
         Offset += sizeof(void *)) {
      const uintptr_t Target = *reinterpret_cast<uintptr_t *>(Begin + Offset);
      if (!Memory->contains(Target))
        continue;
      const Arena::Object &O = Memory->at(Target);
      if (O.IsLive && O.isOnHeap() && Kept.insert(O.Begin).second)
        Roots.emplace_back(O.Begin, O.Size);
    }
  }
  // What a call has made as it ends the program, the test file overlooks.
  const bool HasLeft = Seen.Ended != Outcome::Ending::Returned &&
                       Seen.Ended != Outcome::Ending::Threw;
  for (const Arena::Object &O : Memory->recent()) {
    if (O.Block && O.IsWritten)
      Observed.Written.insert(O.Block);
    if (!O.IsLive || Seen.Status != RunStatus::Passed)
      continue;
    if (!Kept.contains(O.Begin) && O.From == Origin::Malloc)
      Observed.LeavesMemory = true;
    else if (!Kept.contains(O.Begin) && O.isOnHeap() &&
             !(HasLeft && &O - Memory->objects().data() >= FirstOfLastStep))
      Watcher.Seen.Status = RunStatus::Leaks;
  }
}

const Run &Machine::run(const Test &T, const RunOptions &Options) {
  reset(Options);
  Watcher.FailingAllocation = T.FailingAllocation;
  if (Options.Observed)
    *Options.Observed = {};
  Performance Stage(*this, T, Options.Observed);
  Watcher.guard([&] { perform(S.Api, T, Stage); });

  Run &Seen = Watcher.Seen;
  if (Seen.Ended == Outcome::Ending::RanOut && !Watcher.Inputs.empty())
    Seen.EmptyQueue =
        llvm::find(Globals, Watcher.Inputs.back()) - Globals.begin();
  if (Options.Observed)
    noteAftermath(*Options.Observed);
  closeStreams();
  return Seen;
}

const Run &Machine::advance(const Test &T, Passage &Way,
                            const RunOptions &Options) {
  reset(Options);
  Watcher.FailingAllocation = 0;
  if (Options.Observed)
    *Options.Observed = {};
  Performance Stage(*this, T, Options.Observed);
  std::optional<uintptr_t> Object;
  Watcher.guard([&] {
    uintptr_t Earlier = 0;
    if (!Way.From.empty())
      Earlier = States->restore(Way.From);
    else if (Way.State != NoIndex && Way.Holder == earlierState())
      Earlier =
          Stage.allocate(S.Api[Way.State].Size, S.Api[Way.State].Alignment, 0);
    Object = performPart(S.Api, T, Stage, Way.State, Earlier, Way.Holder);
  });
  Way.To.clear();
  if (Object)
    States->capture(*Object, Way.To);
  Watcher.Seen.Work += 4 * Way.To.size();
  Way.Taken.clear();
  for (GlobalIndex G : llvm::make_first_range(T.Globals))
    if (S.Api.Globals[G].Is == Global::Kind::Queue && Globals[G])
      Way.Taken.emplace_back(G, reinterpret_cast<size_t *>(Globals[G])[2]);
  if (Options.Observed) {
    Options.Observed->Ended = Watcher.Seen.Ended;
    Options.Observed->Exception = Watcher.Seen.Exception;
  }
  closeStreams();
  return Watcher.Seen;
}

void Machine::closeStreams() {
  llvm::append_range(Watcher.ClosedStreams,
                     llvm::make_first_range(Watcher.OpenStreams));
  Watcher.OpenStreams.clear();
  for (FILE *Stream : std::exchange(Watcher.ClosedStreams, {}))
    std::fclose(Stream);
}

bool Machine::isOnHeap(uintptr_t Cell) const {
  const uintptr_t Target = *reinterpret_cast<uintptr_t *>(Cell);
  return Memory->contains(Target) && Memory->at(Target).IsLive &&
         Memory->at(Target).isOnHeap();
}

bool Machine::ownsResult(size_t Step) const {
  return Step < Results.size() && isOnHeap(Results[Step]);
}

bool Machine::ownsOutput(BlockId Block) const {
  return llvm::any_of(Memory->recent(), [&](const Arena::Object &O) {
    return O.Block == Block && O.IsLive && isOnHeap(O.Begin);
  });
}

size_t Machine::numLeftOver() const {
  return llvm::count_if(Memory->recent(), [](const Arena::Object &O) {
    return O.IsLive && O.isOnHeap();
  });
}

} // namespace gbt
