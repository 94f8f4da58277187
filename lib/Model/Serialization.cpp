// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each type has one function that lists its fields, for Encoder and Decoder
// alike, so that the two cannot drift apart. Tokens, probes and items are
// stored as distances from their neighbours, which are small and compress well.

#include "gbt/Model/Serialization.h"
#include "gbt/Model/Verifier.h"
#include "llvm/ADT/STLExtras.h"

namespace gbt {
namespace {

class Encoder {
public:
  template <typename T> using Ref = const T &;

  template <typename T> void number(T Value, T /*Max*/) {
    Out.number(uint64_t(Value));
  }
  /// Modulo 2^32, with the sign in the lowest bit.
  void distance(uint32_t Value, uint32_t From) {
    uint32_t Distance = Value - From;
    Out.number(Distance >> 31 ? ~(Distance << 1) : Distance << 1);
  }
  void hash(uint64_t Value) { Out.word(Value); }
  void optionalHash(uint64_t Value) {
    Out.number(Value != 0);
    if (Value)
      Out.word(Value);
  }
  void string(StringRef Text) { Out.string(Text); }
  template <typename... Bools> void flags(Bools... Flags) {
    unsigned Bits = 0, Next = 0;
    ((Bits |= unsigned(Flags) << Next++), ...);
    Out.number(Bits);
  }
  template <typename List, typename Fn> void list(const List &All, Fn Each) {
    Out.number(All.size());
    for (const auto &Element : All)
      Each(Element);
  }
  static bool goesOn(bool HasMore) { return HasMore; }

  ByteWriter Out;
};

class Decoder {
public:
  template <typename T> using Ref = T &;

  template <typename T> void number(T &Value, T Max) {
    Value = T(In.number(uint64_t(Max)));
  }
  void distance(uint32_t &Value, uint32_t From) {
    auto Stored = uint32_t(In.number(UINT32_MAX));
    Value = From + (Stored & 1 ? ~(Stored >> 1) : Stored >> 1);
  }
  void hash(uint64_t &Value) { Value = In.word(); }
  void optionalHash(uint64_t &Value) { Value = In.number(1) ? In.word() : 0; }
  void string(std::string &Text) { Text = In.string(); }
  template <typename... Bools> void flags(Bools &...Flags) {
    uint64_t Bits = In.number((1U << sizeof...(Flags)) - 1);
    ((Flags = Bits & 1, Bits >>= 1), ...);
  }
  template <typename List, typename Fn> void list(List &All, Fn Each) {
    size_t Left = In.count();
    // A false count must not cost much memory.
    All.reserve(std::min<size_t>(Left, 4096));
    for (; Left > 0 && !In.hasFailed(); --Left) {
      typename List::value_type Element{};
      Each(Element);
      All.push_back(std::move(Element));
    }
  }
  bool goesOn(bool /*HasMore*/) const { return !In.rest().empty(); }

  ByteReader In;
};

template <typename Coder> class Layout {
  template <typename T> using Ref = typename Coder::template Ref<T>;

public:
  explicit Layout(Coder &C) : C(C) {}

  void unit(Ref<Unit> U) {
    C.string(U.Config);
    C.number(U.Mode, CountMode::Hit);
    C.string(U.Failure);
    C.number(U.NumProbes, UINT32_MAX);
    C.list(U.Sources, [&](Ref<Source> S) { source(S); });
    C.list(U.Functions, [&](Ref<Function> F) { function(F); });
    C.list(U.Omissions, [&](Ref<Omission> O) {
      place(O.At);
      C.string(O.Reason);
    });
    C.list(U.OutsideMacros, [&](Ref<OutsideMacro> M) {
      C.string(M.Name);
      C.string(M.Value);
      C.flags(M.IsPlatform);
    });
    // Without the parts of later versions, an older model keeps its hash.
    if (C.goesOn(!U.Traits.empty() || !U.CountedPaths.empty()))
      fingerprint(U);
    if (C.goesOn(!U.CountedPaths.empty()))
      C.list(U.CountedPaths, [&](Ref<ProbePath> Path) {
        C.list(Path, [&](Ref<ProbeIndex> Probe) { probe(Probe); });
      });
  }

private:
  void fingerprint(Ref<Unit> U) {
    C.list(U.Traits, [&](Ref<Trait> T) {
      C.string(T.Name);
      C.string(T.Value);
    });
    if (U.Traits.empty())
      return;
    C.list(U.Renames, [&](Ref<Rename> R) {
      C.string(R.Written);
      C.string(R.Compiled);
    });
    for (Ref<Source> S : U.Sources) {
      C.optionalHash(S.ExpandedHash);
      C.flags(S.ExportsConstants);
    }
    for (Ref<Function> F : U.Functions)
      C.list(F.Instances, [&](Ref<uint64_t> Hash) { C.optionalHash(Hash); });
  }

  void source(Ref<Source> S) {
    C.string(S.Path);
    C.list(S.Arms, [&](Ref<bool> IsTaken) { C.flags(IsTaken); });
    C.hash(S.CodeHash);
    C.list(S.MacroHashes, [&](Ref<uint64_t> Hash) { C.hash(Hash); });
    C.hash(S.TestHash);
    C.list(S.TestedMacroHashes, [&](Ref<uint64_t> Hash) { C.hash(Hash); });
    C.list(S.Includes, [&](Ref<Include> I) {
      C.hash(I.Hash);
      C.number(I.Target, UINT32_MAX);
    });
    C.flags(S.IsMeasured, S.IsForced, S.IsConfigHeader);
  }

  void function(Ref<Function> F) {
    C.string(F.Name);
    place(F.At);
    C.number(F.Used, Use::RunTime);
    C.flags(F.IsIrregular);
    ItemIndex Index = 0;
    C.list(F.Items, [&](Ref<Item> I) { item(I, Index++); });
    ItemIndex LastRoot = 0;
    C.list(F.Decisions, [&](Ref<Decision> D) {
      C.distance(D.Root, LastRoot);
      LastRoot = D.Root;
      C.hash(D.Key);
      C.number(D.Recorded, Recording::TermsOnly);
      C.number(D.FirstProbe, UINT32_MAX);
    });
    C.list(F.MacroIfs, [&](Ref<MacroIf> M) {
      C.number(M.If, UINT32_MAX);
      C.string(M.Text);
      C.list(M.Macros, [&](Ref<std::string> Name) { C.string(Name); });
    });
  }

  void item(Ref<Item> I, ItemIndex Index) {
    C.number(I.Kind, ItemKind::Term);
    C.number(I.Is, Role::FalseArm);
    C.distance(I.Parent, Index);
    C.distance(I.Target, NoItem);
    place(I.At);
    C.string(I.Text);
    bool HasMacros = !I.Macros.empty();
    C.flags(I.IsImplicit, I.IsNegated, I.IsLabelled, I.EndIsUnobserved,
            HasMacros, I.IsFromMacro);
    if (HasMacros)
      C.list(I.Macros, [&](Ref<std::string> Name) { C.string(Name); });
    C.number(I.RuledOut.Bits, (1U << NumCounters) - 1);
    C.list(I.Probes, [&](Ref<Measurement> M) {
      C.number(M.Of, Counter(NumCounters - 1));
      probe(M.Probe);
    });
  }

  void probe(Ref<ProbeIndex> Probe) {
    C.distance(Probe, LastProbe);
    LastProbe = Probe;
  }

  void place(Ref<Place> At) {
    C.number(At.Source, UINT32_MAX);
    C.distance(At.First, LastToken);
    LastToken = At.First;
    C.distance(At.Last, At.First);
    C.optionalHash(At.Path);
  }

  Coder &C;
  uint32_t LastToken = 0;
  ProbeIndex LastProbe = 0;
};

} // namespace

std::string serializeUnit(const Unit &U) {
  Encoder E;
  Layout(E).unit(U);
  return seal(ModelFormat, E.Out.take());
}

uint64_t unitHash(StringRef Serialized) { return statedChecksum(Serialized); }

static void linkChildren(Function &F) {
  for (auto [Index, I] : llvm::enumerate(F.Items))
    if (I.Parent < Index)
      F.Items[I.Parent].Children.push_back(Index);
}

Expected<Unit> deserializeUnit(StringRef Serialized) {
  Expected<std::string> Payload = unseal(ModelFormat, Serialized);
  if (!Payload)
    return Payload.takeError();
  Unit U;
  Decoder D{ByteReader(*Payload)};
  Layout(D).unit(U);
  if (!D.In.isDone())
    return ModelFormat.corrupted("a value is out of range");
  for (Function &F : U.Functions)
    linkChildren(F);
  if (Error E = verifyUnit(U))
    return ModelFormat.corrupted(llvm::toString(std::move(E)));
  return U;
}

} // namespace gbt
