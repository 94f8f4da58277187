// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SourceTests.h"
#include "../Writers/Surroundings.h"
#include "Dimensions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt::family {

using llvm::formatv;
using writers::guarded;

/// Whether the sources define or undefine \p Macro in some valid product.
static bool isChanged(const Presence &Has, StringRef Macro) {
  return llvm::any_of(Has.Code.Macros.lookup(Macro), [&](ChunkIndex Index) {
    const Chunk &C = Has.Code.Chunks[Index];
    return !Has.Code.Files[C.File].IsConfigHeader &&
           Has.of(C).meets(Has.Space.valid());
  });
}

SourceTests::SourceTests(const Presence &Has, const Ledger &Book,
                         StringRef Source, ProductSet Care)
    : Has(Has), Spoken(Has.Space), Care(std::move(Care)) {
  for (auto [Index, D] : llvm::enumerate(Has.Space.dimensions()))
    if (isChanged(Has, D.Macro))
      Spoken.renameMacro(Index, MacroPrefix.str() + D.Macro);
  for (const Dialect &D : Book.Dialects)
    if (D.source() == Source)
      append(D);
  guardDefinitions();
}

template <typename T, typename Key = std::identity>
static void unite(std::vector<T> &All, const std::vector<T> &More,
                  Key KeyOf = {}) {
  for (const T &Each : More)
    if (std::ranges::find(All, std::invoke(KeyOf, Each), KeyOf) == All.end())
      All.push_back(Each);
}

void SourceTests::append(const Dialect &D) {
  Interface &Api = Joined.Api;
  const Offsets At =
      Starts[&D] = {uint32_t(Api.Types.size()), uint32_t(Api.Callables.size()),
                    uint32_t(Api.Globals.size())};
  auto Shift = [](uint32_t &Index, uint32_t By) {
    Index += Index == NoIndex ? 0 : By;
  };
  for (Type T : D.Api.Types) {
    Shift(T.Canonical, At.Types);
    Shift(T.Element, At.Types);
    for (Member &Field : T.Fields)
      Shift(Field.Type, At.Types);
    for (BaseClass &Base : T.Bases)
      Shift(Base.Type, At.Types);
    Api.Types.push_back(std::move(T));
  }
  for (Callable C : D.Api.Callables) {
    for (Member &Parameter : C.Parameters)
      Shift(Parameter.Type, At.Types);
    Shift(C.Result, At.Types);
    Shift(C.Signature, At.Types);
    Shift(C.Reference, At.Callables);
    Api.Callables.push_back(std::move(C));
  }
  for (Global G : D.Api.Globals) {
    Shift(G.Type, At.Types);
    Api.Globals.push_back(std::move(G));
  }
  for (Stub S : D.Api.Stubs) {
    for (GlobalIndex &Queue : S.Queues)
      Shift(Queue, At.Globals);
    Api.Stubs.push_back(std::move(S));
  }
  llvm::append_range(Joined.Globals, D.Globals);
  llvm::append_range(Joined.Stubs, D.Stubs);
  llvm::append_range(Joined.Definitions, D.Definitions);
  unite(Joined.Libraries, D.Libraries);
  Joined.IsOrderDependent |= D.IsOrderDependent;

  Harness &All = Joined.Includes;
  const Harness &Own = D.Includes;
  if (Starts.size() == 1) {
    Joined.Compile = D.Compile;
    All = Own;
    return;
  }
  unite(All.Sources, Own.Sources, &IncludedSource::Path);
  for (auto List :
       {&Harness::FeatureMacros, &Harness::SystemHeaders, &Harness::Headers,
        &Harness::Settings, &Harness::Intercepted})
    unite(All.*List, Own.*List);
  llvm::append_range(All.Definitions, Own.Definitions);
  std::vector<std::string> Names;
  std::ranges::set_union(All.TakenNames, Own.TakenNames,
                         std::back_inserter(Names));
  All.TakenNames = std::move(Names);
  All.HasMain |= Own.HasMain;
  if (All.HarnessHeader.empty())
    All.HarnessHeader = Own.HarnessHeader;
  if (All.OpenedFiles == NoIndex)
    Shift(All.OpenedFiles = Own.OpenedFiles, At.Globals);
}

namespace {

/// The definitions of some names, of which each product is to have one at most.
class Definitions {
public:
  /// Returns whether \p Text is new.
  bool add(StringRef Name, const std::string &Text, const ProductSet &On) {
    const bool IsNew = !ByText.contains(Text);
    ByText[Text] |= On - ByName[Name];
    ByName[Name] |= On;
    return IsNew;
  }
  const ProductSet &of(const std::string &Text) { return ByText[Text]; }

private:
  llvm::StringMap<ProductSet> ByName, ByText;
};

} // namespace

void SourceTests::guardDefinitions() {
  Interface &Api = Joined.Api;
  Definitions All;
  std::vector<Stub> Stubs;
  for (auto [S, On] : llvm::zip_equal(Api.Stubs, Joined.Stubs))
    if (All.add(S.DefinedAs, S.Definition,
                S.Is == Stub::Kind::System ? Care : On))
      Stubs.push_back(S);
  std::map<std::string, ProductSet> Globals;
  for (auto [G, On] : llvm::zip_equal(Api.Globals, Joined.Globals)) {
    Globals[G.Name] |= On;
    G.IsUndefined = G.IsUndefined && All.add(G.Name, G.Definition, On);
  }
  std::vector<std::string> Lines;
  for (auto [Line, On] :
       llvm::zip_equal(Joined.Includes.Definitions, Joined.Definitions))
    if (All.add(Line, Line, On))
      Lines.push_back(Line);

  auto Guard = [&](std::string &Text) {
    Text = guarded(describe(All.of(Text), Care), Text);
  };
  std::erase_if(Stubs, [&](Stub &S) { return All.of(S.Definition).isFalse(); });
  for (Stub &S : Stubs)
    Guard(S.Definition);
  for (Global &G : Api.Globals)
    if (G.IsUndefined)
      Guard(G.Definition);
  llvm::for_each(Lines, Guard);
  Lines.emplace_back("\n/* No product has a use for all that follows. */");
  for (StringRef Unused : {"function", "variable"})
    Lines.push_back(
        formatv("#pragma GCC diagnostic ignored \"-Wunused-{0}\"", Unused));
  Api.Stubs = std::move(Stubs);
  Joined.Includes.Definitions = std::move(Lines);
  for (const auto &[Name, On] : Globals)
    GlobalConditions[Name] = describe(On, Care);
}

std::string SourceTests::describe(const ProductSet &Set,
                                  const ProductSet &Among) const {
  const auto [Known, IsNew] = Descriptions.try_emplace({Set.id(), Among.id()});
  if (IsNew)
    Known->second = {Set, Among, Spoken.describe(Set, Among & Care).str()};
  return std::get<std::string>(Known->second);
}

/// Gives \p Copy the value that the macro of \p D has now.
static std::string snapshotOf(const Dimension &D, StringRef Copy) {
  std::string Text;
  for (const Dimension::Option &V : llvm::reverse(D.Values)) {
    const bool IsLowest = &V == &D.Values[D.Values.front().Number ? 0 : 1];
    if (!V.Number)
      continue;
    Text += Text.empty() ? "#if " : "#elif ";
    Text += IsLowest && (D.IsOnlyDefined || D.IsOpen)
                ? "defined(" + D.Macro + ")"
                : formatv("defined({0}) && {0} {1} {2}", D.Macro,
                          D.IsOpen ? ">=" : "==", *V.Number)
                      .str();
    Text += formatv("\n#define {0} {1}\n", Copy, *V.Number);
  }
  return Text + "#endif\n";
}

std::string SourceTests::prologue(StringRef Folder) const {
  std::vector<std::string> Headers;
  for (const UnitFile &F : Has.Code.Files)
    if (F.IsConfigHeader)
      unite(Headers,
            {"#include \"" + writers::pathFrom(Folder, F.path()) + "\""});
  std::string Text, Snapshots;
  if (!Headers.empty())
    for (const std::string &Line : llvm::concat<const std::string>(
             Joined.Includes.FeatureMacros, Headers))
      Text += Line + "\n";
  for (auto [D, Own, Usual] : llvm::zip_equal(
           Has.Space.dimensions(), Spoken.dimensions(), Has.Space.pick(Care))) {
    if (D.IsVariable)
      Text += formatv("#ifndef {0}\n#define {0} {1}\n#endif\n", D.Macro,
                      D.Values[Usual].Text);
    if (D.Macro != Own.Macro)
      Snapshots += snapshotOf(D, Own.Macro);
  }
  if (const Condition Valid = Has.Space.describeValid(); !Valid.isTrue())
    Text += guarded((!Valid).str(),
                    "#error \"These tests are for no such product.\"\n");
  if (!Snapshots.empty())
    Text +=
        "\n/* The features as they are before the source changes them. */\n" +
        Snapshots;
  return Text.empty() ? "" : Text + "\n";
}

static std::string statementOf(const Operation &O) {
  const auto Number = int64_t(O.Operand);
  if (O.Is == sym::Op::Add && Number < 0 && Number != INT64_MIN)
    return formatv("-= {0}", -Number);
  const StringRef Sign = O.Is == sym::Op::Add   ? "+"
                         : O.Is == sym::Op::Mul ? "*"
                         : O.Is == sym::Op::And ? "&"
                         : O.Is == sym::Op::Or  ? "|"
                                                : "^";
  return Number >= 0 && (O.Is == sym::Op::Add || O.Is == sym::Op::Mul)
             ? formatv("{0}= {1}", Sign, Number).str()
             : formatv("{0}= {1:x}", Sign, O.Operand).str();
}

Expected<std::vector<WrittenFile>>
SourceTests::write(TestFormat Format, ArrayRef<const FamilyTest *> Tests,
                   const std::string &Folder, const std::string &Stem,
                   bool AreFindings) const {
  WrittenFamily Family{prologue(Folder), GlobalConditions};
  std::vector<WrittenTest> Cases;
  std::vector<ProductSet> Sets;
  for (const FamilyTest *T : Tests) {
    for (const Case &C : T->Cases) {
      if (!C.On.meets(Care))
        continue;
      const Offsets At = Starts.at(C.In);
      const size_t NumRecipes = Family.Recipes.size();
      auto Shift = [&](auto &Self, Value &V) -> void {
        if (V.Is == Value::Kind::Function)
          V.Id += At.Callables;
        else if (V.Is == Value::Kind::Scalar && V.Id)
          V.Id += NumRecipes;
        for (Value &Part : V.Parts)
          Self(Self, Part);
      };
      auto ShiftAll = [&](std::map<uint32_t, Value> &Values, uint32_t By) {
        for (auto &[Index, V] : std::exchange(Values, {})) {
          Shift(Shift, V);
          Values[Index + By] = std::move(V);
        }
      };
      WrittenTest &W = Cases.emplace_back(T->Head);
      W.Calls = C.Seen.Calls;
      W.Expected = C.Seen.Observed;
      ShiftAll(W.Calls.Globals, At.Globals);
      for (Step &Call : W.Calls.Steps) {
        Call.Callee += At.Callables;
        for (Value &Argument : Call.Arguments)
          Shift(Shift, Argument);
      }
      for (StepOutcome &Done : W.Expected.Steps) {
        Shift(Shift, Done.Result);
        ShiftAll(Done.Blocks, 0);
        ShiftAll(Done.Globals, At.Globals);
      }
      for (GlobalIndex Index : std::exchange(W.Expected.Disturbed, {}))
        W.Expected.Disturbed.insert(Index + At.Globals);
      for (GlobalIndex &Queue : W.Expected.Inputs)
        Queue += At.Globals;
      for (const Recipe &R : C.Recipes) {
        auto &Lines =
            Family.Recipes.emplace_back(WrittenFamily::Recipe{Sets.size()})
                .Statements;
        for (const Operation &O : R)
          Lines.emplace_back(describe(O.On, C.On), statementOf(O));
      }
      Sets.push_back(C.On);
    }
  }
  Family.Describe = [&](ArrayRef<size_t> Some, ArrayRef<size_t> Among) {
    auto UnionOf = [&](ArrayRef<size_t> Indices) {
      ProductSet All = Indices.empty() ? Care : ProductSet();
      for (size_t Index : Indices)
        All |= Sets[Index];
      return All;
    };
    return describe(UnionOf(Some), UnionOf(Among));
  };
  return writeTests(Format, {Joined.Includes, Joined.Api, Cases, Folder, Stem,
                             AreFindings, &Family});
}

} // namespace gbt::family
