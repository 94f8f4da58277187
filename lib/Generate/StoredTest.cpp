// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StoredTest.h"
#include "Slots.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

namespace json = llvm::json;
using Kind = Value::Kind;

/// By Value::Kind.
constexpr StringRef KindNames[] = {"zero",  "scalar", "aggregate", "block",
                                   "alias", "result", "output",    "function"};

/// Tells overloads apart.
static std::string keyOf(const Interface &Api, const Callable &C) {
  SmallVector<std::string> Types;
  for (const Member &P : C.Parameters)
    Types.push_back(
        StringRef(Api[P.Type].Before + Api[P.Type].After).trim().str());
  return json::fixUTF8((C.Is == Callable::Kind::Method ? C.Name : C.Spelling) +
                       "(" + llvm::join(Types, ", ") + ")");
}

static json::Value store(const Interface &Api, const Value &V) {
  if (V.Is == Kind::Zero)
    return 0;
  if (V.Is == Kind::Scalar)
    return V.Bits;
  json::Object Stored{{KindNames[unsigned(V.Is)], V.Id}};
  if (V.Is == Kind::Function)
    Stored["function"] = keyOf(Api, Api.Callables[V.Id]);
  if (V.Is == Kind::Alias && V.Bits)
    Stored["at"] = V.Bits;
  if (!V.Bytes.empty())
    Stored["bytes"] = llvm::toHex(V.Bytes, /*LowerCase=*/true);
  json::Array Parts;
  for (const Value &Part : V.Parts)
    Parts.push_back(store(Api, Part));
  if (!Parts.empty())
    Stored["parts"] = std::move(Parts);
  return Stored;
}

json::Value storeTest(const Interface &Api, const Test &T) {
  json::Array Steps;
  for (const Step &Call : T.Steps) {
    json::Array Arguments;
    for (const Value &V : Call.Arguments)
      Arguments.push_back(store(Api, V));
    Steps.push_back(
        json::Object{{"call", keyOf(Api, Api.Callables[Call.Callee])},
                     {"arguments", std::move(Arguments)}});
  }
  json::Object Stored{{"steps", std::move(Steps)}}, Globals;
  for (const auto &[Index, V] : T.Globals)
    Globals[json::fixUTF8(Api.Globals[Index].Name)] = store(Api, V);
  if (!Globals.empty())
    Stored["globals"] = std::move(Globals);
  if (T.FailingAllocation)
    Stored["failing-allocation"] = T.FailingAllocation;
  return Stored;
}

static CallableIndex findCallable(const Interface &Api,
                                  std::optional<StringRef> Key) {
  for (auto [Index, C] : llvm::enumerate(Api.Callables))
    if (Key &&
        Key->starts_with(C.Is == Callable::Kind::Method ? C.Name
                                                        : C.Spelling) &&
        keyOf(Api, C) == Key)
      return Index;
  return NoIndex;
}

/// What makes no sense becomes Zero.
static Value restore(const Interface &Api, const json::Value &Stored) {
  if (std::optional<uint64_t> Bits = Stored.getAsUINT64())
    return {Kind::Scalar, 0, *Bits};
  // A tool may have rewritten 4 as 4.0.
  if (std::optional<int64_t> Bits = Stored.getAsInteger())
    return {Kind::Scalar, 0, uint64_t(*Bits)};
  const json::Object *Fields = Stored.getAsObject();
  if (!Fields)
    return {};
  Value V;
  for (auto [Number, Name] : llvm::enumerate(KindNames)) {
    if (Fields->get(Name)) {
      V.Is = Kind(Number);
      V.Id = V.Is == Kind::Function ? findCallable(Api, Fields->getString(Name))
                                    : Fields->getInteger(Name).value_or(0);
    }
  }
  V.Bits = Fields->getInteger("at").value_or(0);
  llvm::tryGetFromHex(Fields->getString("bytes").value_or(""), V.Bytes);
  if (const json::Array *Parts = Fields->getArray("parts"))
    for (const json::Value &Part : *Parts)
      V.Parts.push_back(restore(Api, Part));
  return V;
}

std::optional<Test> restoreTest(const Interface &Api,
                                const json::Value &Stored) {
  const json::Object *Fields = Stored.getAsObject();
  if (!Fields || !Fields->getArray("steps"))
    return std::nullopt;
  Test T;
  T.FailingAllocation = Fields->getInteger("failing-allocation").value_or(0);
  for (const json::Value &Each : *Fields->getArray("steps")) {
    const json::Object *Call = Each.getAsObject();
    const CallableIndex Callee =
        Call ? findCallable(Api, Call->getString("call")) : NoIndex;
    if (Callee == NoIndex || Api.Callables[Callee].Thunk == NoIndex ||
        !Call->getArray("arguments"))
      return std::nullopt;
    T.Steps.push_back({Callee});
    for (const json::Value &Argument : *Call->getArray("arguments"))
      T.Steps.back().Arguments.push_back(restore(Api, Argument));
  }
  if (const json::Object *Globals = Fields->getObject("globals"))
    for (auto [Index, G] : llvm::enumerate(Api.Globals))
      if (const json::Value *V = Globals->get(G.Name))
        T.Globals[Index] = restore(Api, *V);
  if (!repair(Api, T) || !Api.Callables[T.Steps.back().Callee].IsEntry)
    return std::nullopt;
  return T;
}

} // namespace gbt
