// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The constants of the IR, and the objects of its variables and functions.

#include "Memory.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gbt::sym {

using namespace llvm;

Storage::Storage(TermPool &Pool, const Module &Code, const Module *Runtime,
                 bool IsAbstract)
    : Pool(Pool), Code(Code), Runtime(Runtime), Layout(Code.getDataLayout()),
      IsAbstract(IsAbstract) {
  // What is to be forgotten must be known.
  if (IsAbstract)
    for (const GlobalVariable &Variable : Code.globals())
      if (!Variable.isConstant() || !Variable.hasDefinitiveInitializer())
        exposeObject(objectOf(Variable));
}

unsigned Storage::widthOf(Type *T) const {
  if (!T->isSized() || T->isScalableTy())
    return 0;
  return Layout.getTypeSizeInBits(T).getFixedValue();
}

const GlobalValue &Storage::definition(const GlobalValue &Named) const {
  if (auto *Alias = dyn_cast<GlobalAlias>(&Named);
      Alias && !(IsAbstract && Alias->isInterposable()))
    if (auto *Aliasee = dyn_cast<GlobalValue>(Alias->getAliasee()))
      return definition(*Aliasee);
  if (!Named.isDeclaration() || !Runtime)
    return Named;
  const bool IsOwn = Named.getParent() == &Code;
  const GlobalValue *Other =
      (IsOwn ? *Runtime : Code).getNamedValue(Named.getName());
  if (!Other || Other->hasLocalLinkage() || (IsOwn && Other->isDeclaration()))
    return Named;
  return Other->isDeclaration() ? *Other : definition(*Other);
}

ObjectId Storage::objectOf(const GlobalValue &Named) {
  const GlobalValue &Source = definition(Named);
  if (auto Known = Globals.find(&Source); Known != Globals.end())
    return Known->second;
  auto *Variable = dyn_cast<GlobalVariable>(&Source);
  uint64_t Size = Variable ? 0 : 1;
  if (Variable && Variable->getValueType()->isSized())
    Size = Layout.getTypeAllocSize(Variable->getValueType());
  const bool IsKnown =
      Variable ? Variable->hasDefinitiveInitializer() : isa<Function>(Source);
  const Region In =
      Variable && !Variable->isConstant() ? Region::Unique : Region::Constants;
  const ObjectId Id = add(Object::Kind::Static, Term::word(Size),
                          IsKnown ? In : Region::Anywhere);
  Objects[Id].Source = &Source;
  Objects[Id].IsConstant = !Variable || (IsKnown && Variable->isConstant());
  // It may be null, or another name of anything.
  if (IsAbstract && (Source.isInterposable() || (!Variable && !IsKnown)))
    Objects[Id].Address = Pool.variable(64);
  return Globals[&Source] = Id;
}

void Storage::initialize(ObjectId Id) {
  auto *Variable = dyn_cast_or_null<GlobalVariable>(Objects[Id].Source);
  Contents Initial{Term::truth(true), zeroFill(), {}};
  auto Store = [&](uint64_t Offset, Term Value) {
    write(Initial, Id, Offset,
          {Pool.resize(Value, alignTo(Value.width(), 8)), Term::truth(true)},
          Term::truth(true));
  };
  const bool IsKnown = Variable && Variable->hasInitializer() &&
                       forEachScalar(*Variable->getInitializer(), 0, Store) &&
                       Variable->hasDefinitiveInitializer();
  if (IsAbstract && !IsKnown)
    Initial = {Term::truth(true), arbitraryFill(), {}};
  Objects[Id].Initial = std::move(Initial);
}

/// Leaves out what is zero. Returns whether all could be evaluated.
bool Storage::forEachScalar(const Constant &C, uint64_t Offset,
                            function_ref<void(uint64_t, Term)> Visit) {
  if (C.isNullValue() || isa<UndefValue>(C))
    return true;
  Type *T = C.getType();
  if (!T->isAggregateType() && !T->isVectorTy()) {
    const Term Value = constant(C);
    if (Value.exists())
      Visit(Offset, Value);
    return Value.exists();
  }
  auto *Struct = dyn_cast<StructType>(T);
  if (isa<ConstantExpr>(C) || (T->isVectorTy() && T->getScalarSizeInBits() % 8))
    return false;
  for (unsigned I = 0; const Constant *Part = C.getAggregateElement(I); ++I) {
    const uint64_t Within =
        Struct ? Layout.getStructLayout(Struct)->getElementOffset(I)
               : Layout.getTypeAllocSize(Part->getType()) * I;
    if (!forEachScalar(*Part, Offset + Within, Visit))
      return false;
  }
  return true;
}

Term Storage::constant(const Constant &C) {
  const unsigned Width = widthOf(C.getType());
  if (!Width)
    return {};
  if (C.isNullValue() || isa<UndefValue>(C))
    return Pool.zero(Width);
  if (C.getType()->isAggregateType() || C.getType()->isVectorTy()) {
    Term Whole = Pool.zero(Width);
    const bool IsKnown = forEachScalar(C, 0, [&](uint64_t Offset, Term Part) {
      Whole |= apply(Op::Shl, Pool.resize(Part, Width), Whole.like(8 * Offset));
    });
    return IsKnown ? Whole : Term();
  }
  if (auto *Integer = dyn_cast<ConstantInt>(&C))
    return Pool.constant(Integer->getValue());
  if (auto *Float = dyn_cast<ConstantFP>(&C))
    return Pool.constant(Float->getValueAPF().bitcastToAPInt());
  if (auto *Named = dyn_cast<GlobalValue>(&C))
    return Objects[objectOf(*Named)].Address;
  if (auto *Label = dyn_cast<BlockAddress>(&C); Label && !IsAbstract) {
    const BasicBlock *Block = Label->getBasicBlock();
    return constant(*Block->getParent()) +
           std::distance(Block->getParent()->begin(), Block->getIterator());
  }

  auto *Expression = dyn_cast<ConstantExpr>(&C);
  const Term A = Expression ? constant(*Expression->getOperand(0)) : Term();
  if (!A.exists())
    return {};
  if (Expression->isCast())
    return Pool.resize(A, Width);
  if (APInt Offset(64, 0); auto *Element = dyn_cast<GEPOperator>(Expression))
    return Element->accumulateConstantOffset(Layout, Offset)
               ? A + Offset.getSExtValue()
               : Term();
  const unsigned Opcode = Expression->getOpcode();
  if (Opcode != Instruction::Add && Opcode != Instruction::Sub)
    return {};
  const Term B = constant(*Expression->getOperand(1));
  return !B.exists() ? B : Opcode == Instruction::Add ? A + B : A - B;
}

} // namespace gbt::sym
