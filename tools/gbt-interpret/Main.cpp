// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Drives the symbolic engine alone, for its tests. It is not installed.
//
//   gbt-interpret FILE [-- FLAG...]      runs main, and prints what it prints
//   gbt-interpret --search=HOW FILE      lists inputs for markers and faults
//
// A search takes each function whose name starts with `check`. A marker is a
// call of __gbt_mark. Numbers are inputs, and each pointer points
// to a string of seven letters that are.

#include "gbt/Symbolic/Search.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"
#include <set>

using namespace gbt;
using namespace gbt::sym;
using namespace llvm;

constexpr uint32_t NumMarkers = 4096;

static Expected<std::unique_ptr<Module>>
compile(StringRef Path, ArrayRef<std::string> Flags, LLVMContext &Context) {
  SmallString<128> Output;
  if (std::error_code Failure =
          sys::fs::createTemporaryFile("gbt-interpret", "bc", Output))
    return errorCodeToError(Failure);
  const FileRemover Remover(Output);
  std::vector<StringRef> Command = {GBT_CLANG, "-c", "-emit-llvm", "-w",
                                    Path,      "-o", Output};
  append_range(Command, Flags);
  append_range(Command, clangFlags());
  SMDiagnostic Problem;
  if (sys::ExecuteAndWait(GBT_CLANG, Command) == 0)
    if (std::unique_ptr<Module> Code = parseIRFile(Output, Problem, Context))
      return Code;
  return createStringError("'" + Path + "' does not compile");
}

static Expected<std::unique_ptr<Module>>
compileModels(StringRef Text, const char *Flag, LLVMContext &Context) {
  SmallString<128> Path;
  int Descriptor = 0;
  if (std::error_code Failure =
          sys::fs::createTemporaryFile("gbt-models", "c", Descriptor, Path))
    return errorCodeToError(Failure);
  const FileRemover Remover(Path);
  raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Text;
  return compile(Path, {"-ffreestanding", Flag}, Context);
}

/// Returns whether there was neither a fault nor a cut.
static bool reportEnd(const Trace &Log) {
  for (const FaultHit &Hit : Log.Faults)
    outs() << "fault: " << name(Hit.Kind) << " in line "
           << placeOf(*Hit.At).Line << '\n';
  for (const Cut &C : Log.Cuts)
    outs() << "cut: " << describe(C) << '\n';
  return Log.Faults.empty() && Log.Cuts.empty();
}

static int runMain(const Module &Code, Settings How, Meter &Effort) {
  TermPool Pool(Effort);
  Solver Solve(Pool);
  How.Print = [](StringRef Text) { outs() << Text; };
  Machine Runner(Code, Solve, How);
  Runner.construct();
  const Term Status = Runner.call(*Code.getFunction("main"),
                                  {Term(32, 1), Runner.allocate(16)});
  return !reportEnd(Runner.trace()) ? 3 : int(Status.value());
}

namespace {
/// Confirms each candidate by a run on its constants.
class FunctionQuest : public Quest {
public:
  FunctionQuest(const Function &F, Solver &Solve, Settings How)
      : F(F), Solve(Solve), How(std::move(How)) {
    TermPool &Pool = Solve.pool();
    for (const Argument &Parameter : F.args()) {
      Type *T = Parameter.getType();
      std::vector<Term> &Own = Inputs.emplace_back();
      if (!T->isPointerTy())
        Own.push_back(
            Pool.variable(T->getPrimitiveSizeInBits(), 0,
                          T->isIntegerTy() ? Taste::Number : Taste::Float));
      while (T->isPointerTy() && Own.size() < 7)
        Own.push_back(Pool.variable(8, 'a', Taste::Text));
    }
  }

  void perform(Machine &On) override {
    call(On, [](Term T) { return T; });
  }
  bool wantsMarker(uint32_t Marker) const override { return !Reached[Marker]; }
  bool wantsFault(FaultKind Kind, const Instruction &At) const override {
    return !Faults.contains({Kind, placeOf(At).Line});
  }

  void propose(Assignment &Candidate) override {
    Settings Concrete = How;
    Concrete.FailingAllocation = Candidate.evaluate(How.FailingAllocation);
    Machine Runner(*F.getParent(), Solve, Concrete);
    std::string Values;
    call(Runner, [&](Term Input) {
      const Term Value = Candidate.evaluate(Input);
      Values += " " + itostr(Value.signedValue());
      return Value;
    });
    for (const MarkerHit &Hit : Runner.trace().Markers)
      if (const uint64_t Marker = Hit.Number.value(); !Reached[Marker]) {
        Reached.set(Marker);
        outs() << "reached " << Marker << " with" << Values << '\n';
      }
    for (const FaultHit &Hit : Runner.trace().Faults)
      if (const uint32_t Line = placeOf(*Hit.At).Line;
          Faults.insert({Hit.Kind, Line}).second)
        outs() << name(Hit.Kind) << ' ' << Line << " with" << Values << '\n';
  }

private:
  void call(Machine &On, function_ref<Term(Term)> ValueOf) {
    On.construct();
    SmallVector<Term> Arguments;
    for (const std::vector<Term> &Own : Inputs) {
      Arguments.push_back(Own.size() == 1 ? ValueOf(Own[0])
                                          : On.allocate(Own.size() + 1));
      for (size_t At = 0; Own.size() > 1 && At < Own.size(); ++At)
        On.store(Arguments.back() + At, ValueOf(Own[At]));
    }
    On.call(F, Arguments);
  }

  const Function &F;
  Solver &Solve;
  const Settings How;
  std::vector<std::vector<Term>> Inputs;
  BitVector Reached{NumMarkers};
  std::set<std::pair<FaultKind, uint32_t>> Faults;
};
} // namespace

static void listReached(const Function &F, Settings How, Meter &Effort) {
  TermPool Pool(Effort);
  Solver Solve(Pool);
  How.FailingAllocation = Pool.variable(32);
  FunctionQuest For(F, Solve, How);
  search(*F.getParent(), NumMarkers, Solve, How, For);
}

int main(int argc, char **argv) {
  const InitLLVM Initialized(argc, argv);
  cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("FILE"));
  cl::list<std::string> Flags(cl::Positional, cl::desc("[-- FLAG...]"));
  cl::opt<Mode> Search(
      "search", cl::desc("List inputs for markers and faults"),
      cl::values(clEnumValN(Mode::Follow, "nearby", "around one path"),
                 clEnumValN(Mode::Merge, "everywhere", "on all paths")));
  cl::opt<unsigned> Budget("effort", cl::init(10'000),
                           cl::desc("About so many milliseconds a function"));
  cl::ParseCommandLineOptions(argc, argv);

  const ExitOnError Check("gbt-interpret: error: ", 2);
  LLVMContext Context;
  std::unique_ptr<Module> Code = Check(compile(Path, Flags, Context)),
                          Runtime = Check(compileModels(
                              runtimeModels(), "-fexceptions", Context));
  Check(linkModels(*Code, Check(compileModels(libraryModels(),
                                              "-fno-exceptions", Context))));
  for (Module *Each : {Code.get(), Runtime.get()}) {
    prepareModule(*Each);
    if (verifyModule(*Each, &errs()))
      Check(createStringError("the prepared code is not valid"));
  }

  const bool Runs = !Search.getNumOccurrences();
  const Settings How{.Is = Runs ? Mode::Follow : Search.getValue(),
                     .Runtime = Runtime.get()};
  int Status = 0;
  for (const Function &F : *Code) {
    if (F.isDeclaration() ||
        !(Runs ? F.getName() == "main" : F.getName().starts_with("check")))
      continue;
    Meter Effort(Budget * Millisecond);
    if (Runs)
      Status = runMain(*Code, How, Effort);
    else
      listReached(F, How, Effort);
  }
  return Status;
}
