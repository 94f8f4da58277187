// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Standing.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Frontend/Lexer.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

namespace gbt::family {

void Standing::place(Subject &Loaded, uint32_t Index, const Overlay &Text) {
  const LexedFile Lifted = lexFile(Text.Text);
  const std::optional<std::vector<uint32_t>> Live =
      matchSource(S.Model.Sources[Index], Lifted);
  if (!Live)
    return;
  UnitFiles::Entry &Entry = Loaded.Files.Sources[Index];
  Entry.File = Has.Code.Files[Text.File].Text;
  Entry.Live.clear();
  for (uint32_t Token : *Live) {
    const uint32_t Offset = Lifted.Tokens[Token].Offset;
    Entry.Live.push_back(std::prev(Text.Tokens.upper_bound(Offset))->second);
    Sources[Index].IsAdded.push_back(Text.isAdded(Offset));
  }
}

ChunkIndex Standing::chunkOf(const Place &At) const {
  const Range Written = S.Files.resolve(At);
  return Written.File ? Has.Code.chunkAt(Sources[At.Source].File, Written.First)
                      : None;
}

Standing::Standing(const Presence &Has, const Variants &All, const Variant &V,
                   Subject &Loaded)
    : Space(Has.Space), Asked(All.switches()), Whole(V.Whole), Has(Has), V(V),
      S(Loaded), Sources(S.Paths.size()) {
  for (auto [Index, Path] : llvm::enumerate(S.Paths)) {
    Sources[Index].File = Has.Code.fileAt(Path);
    for (const Overlay &Text : V.Overlays)
      if (Text.File == Sources[Index].File)
        place(Loaded, Index, Text);
  }
  llvm::StringMap<std::vector<ChunkIndex>> ChunksByName;
  for (const Function &F : S.Model.Functions) {
    const ChunkIndex Own = S.IsGiven[F.At.Source] ? chunkOf(F.At) : None;
    if (Own != None)
      ChunksByName[F.Name].push_back(Own);
    Functions.push_back(Own == None ? Space.only(V.Seen.product())
                                    : V.alike({.Chunks = {Own}}));
    if (All.isWhole())
      Functions.back() &= Whole;
  }

  auto Naming = [&](StringRef Text, std::vector<ChunkIndex> Chunks = {}) {
    Dependence::Start From{std::move(Chunks)};
    for (StringRef Word : splitTokens(Text))
      if (Has.Code.Declaring.contains(Word))
        From.Names.emplace_back(Word);
    return V.alike(From);
  };
  const Interface &Api = S.Api;
  for (const Global &G : Api.Globals)
    Globals.push_back(Naming(G.Is == Global::Kind::Variable ? G.Name : ""));
  llvm::StringMap<ProductSet> Callbacks;
  for (const Stub &Each : Api.Stubs) {
    const bool IsCallback = Each.Is == Stub::Kind::Callback;
    Stubs.push_back(Naming(IsCallback ? Each.Definition : Each.Name));
    if (IsCallback)
      Callbacks[Each.DefinedAs] = Stubs.back();
    for (GlobalIndex Queue : Each.Queues)
      Globals[Queue] = Stubs.back();
  }
  for (const Callable &C : Api.Callables) {
    const auto Callback = Callbacks.find(C.Spelling);
    Callables.push_back(
        Callback != Callbacks.end()
            ? Callback->second
            : Naming(C.Name + " " + C.Spelling, ChunksByName.lookup(C.Name)));
    if (C.Reference != NoIndex)
      Callables.back() &= Naming(Api.Callables[C.Reference].Name);
  }
  for (const std::string &Line : S.Includes.Definitions)
    Definitions.push_back(Naming(Line.starts_with("#") ? "" : Line));
}

/// Such a term is a constant in each real product.
bool Standing::isOfValuesAlone(const Place &At) const {
  const Range Written = S.Files.resolve(At);
  bool HasValue = false;
  for (uint32_t Token = Written.First; Token <= Written.Last; ++Token) {
    const bool IsValue = V.Seen.lifts().isValue(Sources[At.Source].File, Token);
    if (!IsValue && isIdentifier(Written.File->lexed().spelling(Token)))
      return false;
    HasValue |= IsValue;
  }
  return HasValue;
}

ProductSet Standing::ofGoal(const Goal &G) const {
  const Place &At = S.Model.Functions[G.Function].Items[G.Wants.Item].At;
  const Source &In = Sources[At.Source];
  if (G.Follows)
    return Whole;
  if (In.IsAdded.empty())
    return Functions[G.Function];
  if (In.IsAdded[At.First] ||
      (G.Wants.Of == Metric::MCDC && isOfValuesAlone(At)))
    return {};
  return Functions[G.Function] & ofText(G);
}

ProductSet Standing::ofText(const Goal &G) const {
  const Place &At = S.Model.Functions[G.Function].Items[G.Wants.Item].At;
  const Range Written = S.Files.resolve(At);
  const uint32_t File = Sources[At.Source].File;
  return Written.File && File != None && !G.Follows
             ? Space.valid() & Has.of(File, Written.First)
             : Space.valid();
}

ChunkIndex Standing::chunkOf(const Goal &G) const {
  return chunkOf(S.Model.Functions[G.Function].At);
}

ProductSet Standing::ofCalls(const Test &T) const {
  ProductSet On = Space.valid();
  auto Visit = [&](auto &Self, const Value &Each) -> void {
    if (Each.Is == Value::Kind::Function)
      On &= Callables[Each.Id];
    for (const Value &Part : Each.Parts)
      Self(Self, Part);
  };
  for (const Step &Call : T.Steps) {
    On &= Callables[Call.Callee];
    for (const Value &Argument : Call.Arguments)
      Visit(Visit, Argument);
  }
  for (const auto &[Index, Set] : T.Globals)
    Visit(Visit, Set);
  return On;
}

llvm::BitVector Standing::absentIn(const Point &P) const {
  llvm::BitVector Absent;
  for (const ProductSet &On : Callables)
    Absent.push_back(!Space.contains(On, P));
  return Absent;
}

Error checkFeatureVariables(const Subject &S, const SubjectOptions &Input) {
  // Each read has become a switch.
  for (const llvm::GlobalVariable &Variable : S.Code->globals()) {
    const std::string Name = llvm::demangle(Variable.getName());
    const StringRef Own = StringRef(Name).substr(Name.rfind(':') + 1);
    if (llvm::any_of(Input.FeatureVariables,
                     [&](auto &Feature) { return Feature.Name == Own; }) &&
        llvm::any_of(Variable.users(), [](const llvm::User *U) {
          const auto *Holder = llvm::dyn_cast<llvm::Instruction>(U);
          return Holder ? !Holder->getFunction()->getName().contains("__gbt_")
                        : llvm::any_of(U->users(),
                                       [](const llvm::User *Up) {
                                         return !Up->getName().starts_with(
                                             "llvm.");
                                       }) ||
                              llvm::isa<llvm::GlobalVariable>(U);
        }))
      return llvm::createStringError(
          "the code changes the feature '" + Own +
          "', or takes its address; leave it out, and it becomes an input of "
          "the tests");
  }
  return Error::success();
}

} // namespace gbt::family
