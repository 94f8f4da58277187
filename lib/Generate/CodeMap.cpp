// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeMap.h"
#include "gbt/Model/VectorNumbering.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace gbt {

using llvm::dyn_cast;
using llvm::isa;

/// More than this many constants of a kind would only dilute the nearest.
constexpr size_t MaxConstants = 256;

/// Fills in the nodes.
class CodeMap::Reader {
public:
  Reader(const Subject &S, CodeMap &Map);
  void read(Node &N);

private:
  void readInstruction(const llvm::Instruction &I, Node &N);
  void readNumber(const llvm::Value &V, Node &N);
  void readReference(const llvm::Constant &C, bool IsRead, Node &N);

  CodeMap &Map;
  llvm::StringMap<GlobalIndex> Globals;
  std::vector<GlobalIndex> Registers;
  llvm::DenseMap<const llvm::FunctionType *, std::vector<uint32_t>> Targets;
  llvm::DenseSet<std::pair<const llvm::Constant *, unsigned>> Visited;
};

CodeMap::Reader::Reader(const Subject &S, CodeMap &Map) : Map(Map) {
  for (auto [Index, G] : llvm::enumerate(S.Api.Globals)) {
    if (G.Is == Global::Kind::Register)
      Registers.push_back(Index);
    else
      Globals[G.Symbol] = Index;
  }
  llvm::StringSet<> Callbacks;
  for (const Stub &Each : S.Api.Stubs)
    if (Each.Is == Stub::Kind::Callback)
      Callbacks.insert(Each.Symbol);
  for (auto [Index, N] : llvm::enumerate(Map.Nodes))
    if (Callbacks.contains(N.Code->getName()) ||
        N.Code->hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true))
      Targets[N.Code->getFunctionType()].push_back(Index);
}

void CodeMap::Reader::readReference(const llvm::Constant &C, bool IsRead,
                                    Node &N) {
  if (isa<llvm::ConstantData, llvm::BlockAddress>(C) ||
      !Visited.insert({&C, IsRead}).second)
    return;
  if (isa<llvm::Function>(C)) {
    if (auto Known = Map.NodeIndices.find(C.getName());
        Known != Map.NodeIndices.end())
      N.Callees.push_back(Known->second);
    return;
  }
  if (auto *Variable = dyn_cast<llvm::GlobalVariable>(&C)) {
    if (auto Known = Globals.find(C.getName());
        IsRead && Known != Globals.end())
      N.Own.Globals.push_back(Known->second);
    auto *Text = dyn_cast_or_null<llvm::ConstantDataArray>(
        Variable->hasInitializer() ? Variable->getInitializer() : nullptr);
    if (N.IsUsers && Text && Text->isString() && Text->getNumElements() <= 96)
      N.Own.Strings.emplace_back(Text->isCString() ? Text->getAsCString()
                                                   : Text->getAsString());
  }
  for (const llvm::Value *Part : C.operands())
    readReference(*llvm::cast<llvm::Constant>(Part), IsRead, N);
}

void CodeMap::Reader::readNumber(const llvm::Value &V, Node &N) {
  if (auto *Integer = dyn_cast<llvm::ConstantInt>(&V);
      Integer && Integer->getBitWidth() > 1 && Integer->getBitWidth() <= 64)
    N.Own.Numbers.push_back(Integer->getSExtValue());
  if (auto *Float = dyn_cast<llvm::ConstantFP>(&V);
      Float && Float->getType()->getPrimitiveSizeInBits() <= 64)
    N.Own.Floats.push_back(Float->getValueAPF().convertToDouble());
}

void CodeMap::Reader::readInstruction(const llvm::Instruction &I, Node &N) {
  auto *Call = dyn_cast<llvm::CallBase>(&I);
  if (Call && Call->getCalledOperand()->getName() == MarkHook) {
    // Its number is one of the function's probes, or that plus an outcome.
    const llvm::Value *First = Call->getArgOperand(0);
    if (auto *Sum = dyn_cast<llvm::BinaryOperator>(First))
      First = Sum->getOperand(0);
    auto *Number = dyn_cast<llvm::ConstantInt>(First);
    if (Number && N.InModel == NoIndex &&
        Number->getZExtValue() < Map.Owners.size())
      N.InModel = Map.Owners[Number->getZExtValue()];
    return;
  }
  if (Call && Call->isIndirectCall())
    llvm::append_range(N.Callees, Targets[Call->getFunctionType()]);
  if (auto *Load = dyn_cast<llvm::LoadInst>(&I); Load && Load->isVolatile())
    llvm::append_range(N.Own.Globals, Registers);

  const bool Decides = isa<llvm::CmpInst>(I) || I.isIntDivRem() ||
                       I.getOpcode() == llvm::Instruction::And;
  for (const llvm::Use &Operand : I.operands()) {
    if (N.IsUsers && Decides)
      readNumber(*Operand, N);
    const bool IsWritten =
        (isa<llvm::StoreInst>(I) && Operand.getOperandNo() == 1) ||
        (isa<llvm::MemIntrinsic>(I) && Operand.getOperandNo() == 0);
    if (auto *Constant = dyn_cast<llvm::Constant>(Operand))
      readReference(*Constant, !IsWritten, N);
  }
  if (auto *Switch = dyn_cast<llvm::SwitchInst>(&I); Switch && N.IsUsers)
    for (const auto &Case : Switch->cases())
      readNumber(*Case.getCaseValue(), N);
}

void CodeMap::Reader::read(Node &N) {
  Visited.clear();
  for (const llvm::Instruction &I : llvm::instructions(*N.Code))
    readInstruction(I, N);
}

static std::vector<uint32_t> findOwners(const Subject &S) {
  std::vector<uint32_t> Owners(S.NumMarkers, NoIndex);
  for (auto [Index, F] : llvm::enumerate(S.Model.Functions)) {
    for (const Item &I : F.Items)
      for (const Measurement &M : I.Probes)
        Owners[M.Probe] = Index;
    for (const Decision &D : F.Decisions)
      if (D.Recorded == Recording::Table)
        std::fill_n(Owners.begin() + D.FirstProbe,
                    VectorNumbering(F, D.Root).size(), Index);
  }
  return Owners;
}

CodeMap::CodeMap(const Subject &S)
    : Owners(findOwners(S)), Code(S.Model.Functions.size()) {
  llvm::StringSet<> Paths;
  for (const std::string &Path : S.Paths)
    Paths.insert(Path);
  for (const llvm::Function &F : *S.Code) {
    if (F.isDeclaration())
      continue;
    NodeIndices[F.getName()] = Nodes.size();
    Nodes.push_back({&F, !isModel(F) && !F.getName().contains("__gbt_") &&
                             Paths.contains(placeOf(F.front().back()).File)});
  }
  Reader Read(S, *this);
  for (Node &N : Nodes) {
    Read.read(N);
    if (N.InModel != NoIndex) {
      Code[N.InModel].push_back(N.Code);
      N.IsUsers = true;
    }
  }
  for (const Route &R : S.Routes)
    std::fill_n(Owners.begin() + R.First, R.NumStops, R.Function);
  for (const Callable &C : S.Api.Callables) {
    auto Thunk =
        NodeIndices.find(C.Thunk == NoIndex ? "" : S.Api.Thunks[C.Thunk]);
    Callables.push_back(Thunk == NodeIndices.end() ? Surroundings()
                                                   : gather(Thunk->second));
  }
}

template <typename T>
static void appendNew(std::vector<T> &To, const std::vector<T> &From,
                      size_t Most) {
  for (const T &Each : From)
    if (To.size() < Most && !llvm::is_contained(To, Each))
      To.push_back(Each);
}

CodeMap::Surroundings CodeMap::gather(uint32_t Start) const {
  Surroundings All{llvm::BitVector(Code.size())};
  llvm::SetVector<uint32_t> Reached;
  Reached.insert(Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Node &N = Nodes[Reached[Next]];
    Reached.insert(N.Callees.begin(), N.Callees.end());
    if (N.InModel != NoIndex)
      All.Functions.set(N.InModel);
    appendNew(All.Globals, N.Own.Globals, SIZE_MAX);
    appendNew(All.Numbers, N.Own.Numbers, MaxConstants);
    appendNew(All.Floats, N.Own.Floats, MaxConstants);
    appendNew(All.Strings, N.Own.Strings, MaxConstants);
  }
  return All;
}

bool CodeMap::isUsers(StringRef Symbol) const {
  auto Known = NodeIndices.find(Symbol);
  return Known != NodeIndices.end() && Nodes[Known->second].IsUsers;
}

uint32_t CodeMap::modelFunction(StringRef Symbol) const {
  auto Known = NodeIndices.find(Symbol);
  return Known == NodeIndices.end() ? NoIndex : Nodes[Known->second].InModel;
}

std::vector<const llvm::Function *>
CodeMap::callersOf(const llvm::Function &F) const {
  const uint32_t Callee = NodeIndices.lookup(F.getName());
  std::vector<const llvm::Function *> Callers;
  for (const Node &N : Nodes)
    if (llvm::is_contained(N.Callees, Callee))
      Callers.push_back(N.Code);
  return Callers;
}

} // namespace gbt
