// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Packs plain data for the way from a worker to its parent. Both are the same
// program, so there is no version, and nothing of this is ever stored.

#ifndef GBT_LIB_GENERATE_MESSAGES_H
#define GBT_LIB_GENERATE_MESSAGES_H

#include "Search/Corpus.h"
#include "Search/Examine.h"
#include "gbt/Support/Bytes.h"

namespace gbt {

// A struct can be sent once fieldsOf ties its members.
inline auto fieldsOf(Value &V) {
  return std::tie(V.Is, V.Id, V.Bits, V.Parts, V.Bytes);
}
inline auto fieldsOf(Step &S) { return std::tie(S.Callee, S.Arguments); }
inline auto fieldsOf(Test &T) {
  return std::tie(T.Globals, T.Steps, T.NumClosingSteps, T.FailingAllocation);
}
inline auto fieldsOf(StepOutcome &S) {
  return std::tie(S.Result, S.Blocks, S.Globals);
}
inline auto fieldsOf(Outcome &O) {
  return std::tie(O.Steps, O.Ended, O.Exception, O.Status, O.Released,
                  O.Written, O.Disturbed, O.LeavesMemory, O.IsSticky, O.Inputs);
}
inline auto fieldsOf(Fault &F) { return std::tie(F.Kind, F.Site); }
inline auto fieldsOf(Entry &E) {
  return std::tie(E.Calls, E.Cost, E.Work, E.Status, E.Stop, E.Aspects,
                  E.Distances);
}
inline auto fieldsOf(Examined &E) {
  return std::tie(E.Calls, E.Status, E.Stop, E.IsFinding, E.Observed, E.Markers,
                  E.Purpose);
}
template <typename A, typename B> auto fieldsOf(std::pair<A, B> &P) {
  return std::tie(P.first, P.second);
}

namespace detail {

template <typename T> struct Mutable : std::type_identity<T> {};
template <typename K, typename V>
struct Mutable<std::pair<const K, V>> : std::type_identity<std::pair<K, V>> {};

template <typename T> void pack(ByteWriter &Out, const T &Data) {
  if constexpr (std::is_scalar_v<T>) {
    Out.number(uint64_t(Data));
  } else if constexpr (std::is_same_v<T, std::string>) {
    Out.string(Data);
  } else if constexpr (requires { Data.pack(); }) {
    Out.string(Data.pack());
  } else if constexpr (std::ranges::range<T>) {
    Out.number(Data.size());
    for (const auto &Each : Data)
      pack(Out, Each);
  } else {
    std::apply([&](const auto &...Fields) { (pack(Out, Fields), ...); },
               fieldsOf(const_cast<T &>(Data)));
  }
}

template <typename T> void unpack(ByteReader &In, T &Data) {
  if constexpr (std::is_scalar_v<T>) {
    Data = T(In.number());
  } else if constexpr (std::is_same_v<T, std::string>) {
    Data = In.string();
  } else if constexpr (requires { Data.pack(); }) {
    Data = T::unpack(In.string());
  } else if constexpr (std::ranges::range<T>) {
    for (size_t Left = In.count(); Left > 0; --Left) {
      typename Mutable<typename T::value_type>::type Each{};
      unpack(In, Each);
      Data.insert(Data.end(), std::move(Each));
    }
  } else {
    std::apply([&](auto &...Fields) { (unpack(In, Fields), ...); },
               fieldsOf(Data));
  }
}

} // namespace detail

template <typename T> std::string pack(const T &Data) {
  ByteWriter Out;
  detail::pack(Out, Data);
  return Out.take();
}

template <typename T> T unpack(StringRef Message) {
  ByteReader In(Message);
  T Data{};
  detail::unpack(In, Data);
  return Data;
}

} // namespace gbt

#endif // GBT_LIB_GENERATE_MESSAGES_H
