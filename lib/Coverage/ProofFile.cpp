// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each stored type has one function that lists its fields, for Writer and
// Reader alike. docs/formats.md describes them.

#include "ProofFile.h"
#include "gbt/Coverage/FunctionResult.h"
#include "gbt/Coverage/Proofs.h"
#include "gbt/Support/PlacedError.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <set>

namespace gbt {

namespace json = llvm::json;

constexpr int64_t ProofsVersion = 1;

static void fields(Trait &T, auto Field) {
  Field("name", T.Name);
  Field("value", T.Value);
}
static void fields(StoredFile &F, auto Field) {
  Field("path", F.Path);
  Field("hash", F.ExpandedHash);
}
static void fields(StoredScope &S, auto Field) {
  Field("path", S.Path);
  Field("files", S.Files);
}
static void fields(StoredProof &P, auto Field) {
  Field("metric", P.Of);
  Field("wants", P.Wants);
  Field("item", P.Item);
  Field("token", P.Token);
  Field("assumptions", P.Assumptions);
  Field("relies-on", P.ReliesOn);
}
static void fields(StoredFunction &F, auto Field) {
  Field("name", F.Name);
  Field("path", F.Path);
  Field("token", F.Token);
  Field("way", F.Way);
  Field("scope", F.Scope);
  Field("items", F.NumItems);
  Field("instances", F.Instances);
  Field("obligations", F.Proofs);
}
static void fields(StoredUnit &U, auto Field) {
  Field("traits", U.Traits);
  Field("renamed", U.Renamed);
  Field("scopes", U.Scopes);
  Field("functions", U.Functions);
}

/// Other tools would round a number this large.
static std::string hashText(uint64_t Hash) {
  return llvm::utohexstr(Hash, /*LowerCase=*/true, /*Width=*/16);
}

/// The same for any spacing and any order of keys.
static std::string checksumOf(const json::Value &Unsealed) {
  return hashText(llvm::xxh3_64bits(llvm::formatv("{0}", Unsealed).str()));
}

namespace {

struct Writer {
  static json::Value write(std::string &Text) {
    return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
  }
  static json::Value write(uint32_t Number) { return Number; }
  static json::Value write(uint64_t Hash) { return hashText(Hash); }
  static json::Value write(Metric M) { return name(M); }
  static json::Value write(Event E) { return name(E); }
  template <typename T> static json::Value write(std::vector<T> &List) {
    json::Array Result;
    for (T &Element : List)
      Result.push_back(write(Element));
    return Result;
  }
  template <typename T> static json::Value write(T &Record) {
    json::Object Result;
    fields(Record,
           [&](StringRef Key, auto &Value) { Result[Key] = write(Value); });
    return Result;
  }
};

/// Each returns whether the value has the right form.
struct Reader {
  static bool read(const json::Value &V, std::string &Text) {
    Text = V.getAsString().value_or("");
    return V.kind() == json::Value::String;
  }
  static bool read(const json::Value &V, uint32_t &Number) {
    Number = V.getAsInteger().value_or(0);
    return V.getAsInteger() == int64_t(Number);
  }
  static bool read(const json::Value &V, uint64_t &Hash) {
    return !V.getAsString().value_or("").getAsInteger(16, Hash);
  }
  static bool read(const json::Value &V, Metric &M) {
    return !llvm::errorToBool(
        parseMetric(V.getAsString().value_or("")).moveInto(M));
  }
  static bool read(const json::Value &V, Event &E) {
    return !llvm::errorToBool(
        parseEvent(V.getAsString().value_or("")).moveInto(E));
  }
  template <typename T>
  static bool read(const json::Value &V, std::vector<T> &List) {
    return V.getAsArray() &&
           llvm::all_of(*V.getAsArray(), [&](const json::Value &Element) {
             return read(Element, List.emplace_back());
           });
  }
  template <typename T> static bool read(const json::Value &V, T &Record) {
    const json::Object *Object = V.getAsObject();
    bool IsRight = Object;
    fields(Record, [&](StringRef Key, auto &Value) {
      IsRight = IsRight && Object->get(Key) && read(*Object->get(Key), Value);
    });
    return IsRight;
  }
};

/// The scopes of a unit's first file, and of those that no other includes.
struct Scopes {
  explicit Scopes(const Unit &U);

  /// One that holds \p F: \p Preferred if it does, or else the smallest.
  std::optional<uint32_t> of(const Function &F,
                             std::optional<uint32_t> Preferred = {}) const;

  const Unit &U;
  std::vector<std::vector<uint32_t>> Sources;
  std::vector<std::set<StringRef>> Paths;
  /// Nothing tells which proofs have read these constants.
  std::set<uint32_t> WithConstants;
};

} // namespace

std::vector<uint32_t> scopeOf(const Unit &U, uint32_t Root) {
  std::multimap<StringRef, const Source *> Inclusions;
  std::vector<uint32_t> Pending;
  for (auto [Index, S] : llvm::enumerate(U.Sources)) {
    Inclusions.emplace(S.Path, &S);
    if (S.IsForced)
      Pending.push_back(Index);
  }
  Pending.push_back(Root);

  std::vector<uint32_t> Scope;
  while (!Pending.empty()) {
    const uint32_t Next = Pending.back();
    Pending.pop_back();
    const auto [Begin, End] = Inclusions.equal_range(U.Sources[Next].Path);
    if (Begin == End)
      continue;
    Scope.push_back(Next);
    for (const auto &[Path, S] : llvm::make_range(Begin, End))
      for (const Include &I : S->Includes)
        Pending.push_back(I.Target);
    Inclusions.erase(Begin, End);
  }
  return Scope;
}

Scopes::Scopes(const Unit &U) : U(U) {
  std::set<StringRef> Included;
  for (const Source &S : U.Sources)
    for (const Include &I : S.Includes)
      Included.insert(U.Sources[I.Target].Path);
  for (auto [Root, File] : llvm::enumerate(U.Sources)) {
    if (!File.ExpandedHash || File.IsForced ||
        (!Included.insert(File.Path).second && Root > 0))
      continue;
    std::set<StringRef> &Own = Paths.emplace_back();
    for (uint32_t Index : Sources.emplace_back(scopeOf(U, Root)))
      Own.insert(U.Sources[Index].Path);
    for (const Source &S : U.Sources)
      if (S.ExportsConstants && Own.contains(S.Path))
        WithConstants.insert(Paths.size() - 1);
  }
}

std::optional<uint32_t> Scopes::of(const Function &F,
                                   std::optional<uint32_t> Preferred) const {
  const StringRef Path = U.Sources[F.At.Source].Path;
  if (Preferred && Paths[*Preferred].contains(Path))
    return Preferred;
  std::optional<uint32_t> Best;
  for (auto [Index, Own] : llvm::enumerate(Paths))
    if (Own.contains(Path) && (!Best || Own.size() < Paths[*Best].size()))
      Best = Index;
  return Best;
}

static std::vector<uint32_t> scopesNeeded(const Scopes &All, uint32_t Own,
                                          const ProvedObligation &P) {
  std::set<uint32_t> Needed = All.WithConstants;
  for (uint32_t Other : P.ReliesOn)
    if (std::optional<uint32_t> Scope = All.of(All.U.Functions[Other], Own))
      Needed.insert(*Scope);
  // Any file may have brought the types of a template's instantiations.
  if (!All.U.Functions[P.Function].Instances.empty())
    for (uint32_t Scope = 0; Scope < All.Paths.size(); ++Scope)
      Needed.insert(Scope);
  Needed.erase(Own);
  return {Needed.begin(), Needed.end()};
}

/// Obligations with the same demand stand and fall together.
static auto demandOf(uint32_t Function, const Obligation &O) {
  return std::tuple(Function, O.Witness, O.Evidence.Bits);
}

json::Value describeProofs(const Unit &U, ArrayRef<std::string> Paths,
                           ArrayRef<ProvedObligation> Proofs) {
  StoredUnit Stored;
  // No proof holds under a flag that Clang ignored when it made the code.
  llvm::copy_if(U.Traits, std::back_inserter(Stored.Traits),
                [](const Trait &T) { return T.Value != IgnoredByClang; });
  for (const Rename &R : U.Renames)
    Stored.Renamed.push_back(R.Written);
  const Scopes All(U);
  for (ArrayRef<uint32_t> Sources : All.Sources) {
    StoredScope &Scope = Stored.Scopes.emplace_back();
    Scope.Path = Paths[Sources.front()];
    for (uint32_t Index : Sources)
      if (uint64_t Hash = U.Sources[Index].ExpandedHash)
        Scope.Files.push_back({Paths[Index], Hash});
  }

  std::map<decltype(demandOf(0, {})), const ProvedObligation *> ByDemand;
  std::set<uint32_t> Functions;
  for (const ProvedObligation &P : Proofs) {
    Functions.insert(P.Function);
    const ProvedObligation *&Best = ByDemand[demandOf(P.Function, P.Proved)];
    if (!Best || P.Assumptions.size() < Best->Assumptions.size())
      Best = &P;
  }
  for (uint32_t Index : Functions) {
    const Function &F = U.Functions[Index];
    const std::optional<uint32_t> Scope = All.of(F);
    if (!Scope)
      continue;
    StoredFunction &Entry = Stored.Functions.emplace_back(StoredFunction{
        writtenName(U, F), Paths[F.At.Source], F.At.First, F.At.Path, *Scope,
        uint32_t(F.Items.size()), F.Instances});
    for (const Obligation &O : obligationsOf(F))
      if (auto P = ByDemand.find(demandOf(Index, O));
          P != ByDemand.end() && O.Of != Metric::Line)
        Entry.Proofs.push_back({O.Of, O.Wants, O.Item, F.Items[O.Item].At.First,
                                P->second->Assumptions,
                                scopesNeeded(All, *Scope, *P->second)});
  }

  json::Value Result = Writer::write(Stored);
  Result.getAsObject()->try_emplace("version", ProofsVersion);
  Result.getAsObject()->try_emplace("checksum", checksumOf(Result));
  return Result;
}

static bool hasValidIndices(const StoredUnit &U) {
  auto IsScope = [&](uint32_t Index) { return Index < U.Scopes.size(); };
  return llvm::all_of(U.Functions, [&](const StoredFunction &F) {
    return IsScope(F.Scope) &&
           llvm::all_of(F.Proofs, [&](const StoredProof &P) {
             return P.Item < F.NumItems && llvm::all_of(P.ReliesOn, IsScope);
           });
  });
}

static Error damaged(StringRef Path, const Twine &Cause) {
  return llvm::make_error<PlacedError>(
      Path, "cannot take proofs from this file: " + Cause +
                "; 'gbt generate' writes it anew");
}

static Error checkVersion(StringRef Path, const json::Object &Holder,
                          int64_t Known) {
  const int64_t Version = Holder.getInteger("version").value_or(0);
  if (Version <= Known)
    return Error::success();
  return llvm::make_error<PlacedError>(
      Path, "the proofs have format version " + Twine(Version) +
                ", from a newer gbt; this one reads version " + Twine(Known));
}

static Expected<StoredUnit> readUnit(StringRef Path, json::Value &Sealed) {
  json::Object *Object = Sealed.getAsObject();
  if (!Object)
    return damaged(Path, "an element of 'proofs' is no object");
  if (Error E = checkVersion(Path, *Object, ProofsVersion))
    return E;
  const std::string Stated = Object->getString("checksum").value_or("").str();
  Object->erase("checksum");
  if (Stated != checksumOf(Sealed))
    return damaged(Path, "it was changed, and its checksum is wrong");
  StoredUnit U{Path.str()};
  if (!Reader::read(Sealed, U) || !hasValidIndices(U))
    return damaged(Path, "a value is missing or out of range");
  return U;
}

bool isTooDeep(StringRef Text) {
  constexpr int MaxDepth = 100;
  int Depth = 0;
  bool IsInString = false;
  for (size_t At = 0; At < Text.size() && Depth <= MaxDepth; ++At) {
    const char C = Text[At];
    IsInString ^= C == '"';
    if (IsInString)
      At += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

static Error readSuite(StringRef Path, std::vector<StoredUnit> &Units) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::make_error<PlacedError>(Path, "cannot read the proofs: " +
                                                   Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (isTooDeep(Text))
    return damaged(Path, "it nests too deeply");
  Expected<json::Value> Suite = json::parse(Text);
  if (!Suite)
    return damaged(Path, "it is no JSON: " + llvm::toString(Suite.takeError()));
  json::Object *Object = Suite->getAsObject();
  if (Object)
    if (Error E = checkVersion(Path, *Object, SuiteVersion))
      return E;
  json::Array *List = Object ? Object->getArray("proofs") : nullptr;
  if (!List)
    return damaged(Path, "it has no list 'proofs'");
  for (json::Value &Element : *List)
    if (Error E = readUnit(Path, Element).moveInto(Units.emplace_back()))
      return E;
  return Error::success();
}

std::string suitePath(StringRef Path) {
  return llvm::sys::fs::is_directory(Path)
             ? (Path.rtrim('/') + "/suite.json").str()
             : Path.str();
}

Expected<std::vector<StoredUnit>> readProofs(ArrayRef<std::string> Paths) {
  std::vector<StoredUnit> Units;
  for (StringRef Path : Paths)
    if (Error E = readSuite(suitePath(Path), Units))
      return E;
  return Units;
}

} // namespace gbt
