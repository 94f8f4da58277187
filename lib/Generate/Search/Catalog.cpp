// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Catalog.h"
#include "../Slots.h"
#include "llvm/IR/Module.h"

namespace gbt {

static bool needsObject(const Interface &Api, const Callable &C) {
  return llvm::any_of(C.Parameters, [&](const Member &P) {
    const Type &Of = Api[P.Type];
    return Of.Is == Type::Kind::Class ||
           (Of.isIndirect() && isObject(Api[Of.Element]) &&
            Api[Of.Element].Is != Type::Kind::Struct);
  });
}

static bool isNamedAsRelease(const Callable &C) {
  const std::string Name = StringRef(C.Name).lower();
  return llvm::any_of(
      ArrayRef<StringRef>{"free", "del", "destroy", "release", "dispose",
                          "close", "ref", "clear", "clean", "fini", "deinit",
                          "end"},
      [&](StringRef Word) { return StringRef(Name).contains(Word); });
}

Catalog::Catalog(const Subject &S, const CodeMap &Map, bool AreEntriesNamed,
                 const llvm::BitVector *Absent)
    : Api(S.Api), Map(Map), IsHelper(S.Api.Callables.size()),
      ByType(S.Api.Types.size()) {
  std::vector<std::vector<TypeIndex>> Descendants(Api.Types.size());
  for (auto [Index, T] : llvm::enumerate(Api.Types)) {
    if (T.Canonical != Index)
      continue;
    Descendants[Index].push_back(Index);
    for (const BaseClass &Base : T.Bases)
      Descendants[Api[Base.Type].Canonical].push_back(Index);
  }
  auto AddProducer = [&](TypeIndex Made, Producer P) {
    ByType[Api[Made].Canonical].Producers.push_back(P);
    for (const BaseClass &Base : Api[Made].Bases)
      if (P.Output == NoIndex)
        ByType[Api[Base.Type].Canonical].Producers.push_back(P);
  };

  for (auto [Position, C] : llvm::enumerate(Api.Callables)) {
    const auto Index = CallableIndex(Position);
    if (Absent && Absent->test(Index))
      continue;
    if (C.Signature != NoIndex)
      ByType[Api[C.Signature].Canonical].Functions.push_back(Index);
    if (C.Thunk == NoIndex)
      continue;
    if (C.IsEntry)
      Entries.push_back(Index);
    if (const llvm::Function *F = S.Code->getFunction(C.Symbol);
        F && F->hasLocalLinkage() && !AreEntriesNamed)
      IsHelper[Index] = llvm::any_of(Map.callersOf(*F), [&](auto *Caller) {
        return Caller != F && Map.isUsers(Caller->getName());
      });
    const bool IsRelease = C.Is == Callable::Kind::Release;
    if (IsRelease && C.Spelling == "free")
      Free = Index;
    const Type &Result = Api[C.Result];
    const bool IsBasic = !needsObject(Api, C);
    if (Result.Is != Type::Kind::Void)
      AddProducer(Result.isIndirect() ? Result.Element : C.Result,
                  {Index, NoIndex, IsBasic});

    for (auto [Number, P] : llvm::enumerate(C.Parameters)) {
      const Type &Of = Api[P.Type];
      if (!Of.isIndirect())
        continue;
      const Type &Element = Api[Of.Element];
      if (Element.Is == Type::Kind::Pointer && !Of.IsElementConst &&
          isObject(Api[Element.Element]))
        AddProducer(Element.Element, {Index, uint32_t(Number), IsBasic});
      for (TypeIndex Taken : Descendants[Element.Canonical]) {
        Uses &U = ByType[Taken];
        if (!IsRelease)
          U.Consumers.push_back({Index, uint32_t(Number)});
        if (C.Parameters.size() != 1)
          continue;
        if (Of.IsElementConst && Result.Is != Type::Kind::Void &&
            (Result.isScalar() || Result.IsText ||
             (Result.isIndirect() && Api[Result.Element].IsText)))
          U.Observers.push_back(Index);
        else if (!Of.IsElementConst && (IsRelease || isNamedAsRelease(C)))
          U.Releasers.push_back(Index);
      }
    }
  }
  if (S.Sequences) {
    Sequences.emplace(S, Absent);
    IsHelper.reset();
  }
  IsProgram = S.Includes.IsVerifierTask && !Sequences && Entries.size() == 1 &&
              Api.Callables[Entries.front()].Name == "main";
  // Test-Comp has no way to say so, and a linked test no way to do it.
  CanFailAllocations = !IsProgram && !S.Includes.IsLinked;
}

bool Catalog::conform(Test &T) const {
  return Sequences ? Sequences->conform(T) : repair(Api, T);
}

} // namespace gbt
