// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Defaults.h"
#include "../Slots.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace gbt {

constexpr size_t MostGlobals = 32, QueueLength = 8;
constexpr uint64_t LargestGlobal = 256;

/// Nothing unless it is zero or one number.
static std::optional<Value> initialValue(const Subject &S, const Global &G) {
  const Type &T = S.Api[G.Type];
  if (G.Is == Global::Kind::Queue) {
    Value Zeros{Value::Kind::Block};
    resize(Zeros, T, QueueLength);
    return T.isScalar() && isPacked(T) ? std::optional(Zeros) : std::nullopt;
  }
  if (G.Is == Global::Kind::Register)
    return Value();
  const llvm::GlobalVariable *Variable = S.Code->getNamedGlobal(G.Symbol);
  if (!Variable || !Variable->hasInitializer() || T.Destroy != NoIndex ||
      T.Is == Type::Kind::Class || T.isIndirect() || T.Size > LargestGlobal)
    return std::nullopt;
  const llvm::Constant *Initial = Variable->getInitializer();
  if (Initial->isNullValue())
    return Value();
  auto *Number = llvm::dyn_cast<llvm::ConstantInt>(Initial);
  if (!Number || !T.isScalar() || !isPacked(T))
    return std::nullopt;
  return Value{.Is = Value::Kind::Scalar, .Bits = Number->getZExtValue()};
}

Defaults::Defaults(const Subject &S, const Catalog &Menu, Test &T)
    : Api(S.Api) {
  for (GlobalIndex Index : Menu.Map.around(T.Steps.back().Callee).Globals) {
    if (Added.size() == MostGlobals || T.Globals.contains(Index) ||
        !Menu.maySet(Index))
      continue;
    if (std::optional<Value> Initial = initialValue(S, Api.Globals[Index]))
      T.Globals[Index] = Added[Index] = *Initial;
  }
}

void Defaults::drop(Test &T) const {
  for (const auto &[Index, Initial] : Added) {
    Value &Now = T.Globals.at(Index);
    const Type &Element = Api[Api.Globals[Index].Type];
    if (Now == Initial)
      T.Globals.erase(Index);
    else if (Now.Is == Value::Kind::Block)
      resize(Now, Element,
             llvm::divideCeil(StringRef(Now.Bytes).rtrim('\0').size(),
                              strideOf(Element)));
  }
}

} // namespace gbt
