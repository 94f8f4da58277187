// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes code out of the figures: by marker, by macro and by function.

#include "Anchors.h"
#include "Waivers.h"
#include "gbt/Coverage/NamePatterns.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using Scope = Marker::Scope;
using Form = Marker::Form;

namespace {

/// A waiver, with the obligations that it takes of an item.
struct Exclusion {
  const Waiver *By = nullptr;
  Scope Takes = Scope::Everything;
};

/// A #define, with the markers in it.
struct Definition {
  const Directive *Where = nullptr;
  uint64_t Hash = 0;
  SmallVector<Exclusion, 1> Marks;
};

class NameMatcher;

class Excluder {
public:
  explicit Excluder(Waiving &W) : W(W), Code(W.Code) {}

  void run();

private:
  void exclude(Spot Of, ObligationResult &O, Exclusion E);
  void excludeItem(Spot S, Exclusion E);
  void excludeFunction(Spot S, Exclusion E);
  void excludeEmptiedBlocks(FunctionResult &F);

  Exclusion add(const SourceFile &File, const Marker &M, const Twine &Reason);
  /// These return why the marker has no effect, if it has none.
  std::string applyMarker(const SourceFile &File, const Marker &M);
  std::string applyToLines(const SourceFile &File, const Marker &M);
  std::string applyToFunction(const SourceFile &File, const Marker &M);
  std::string applyToSource(const SourceFile &File, const Marker &M);
  std::string applyToMissed(const SourceFile &File, const Marker &M);
  void applyMarkers();

  void markDefinition(const SourceFile &File, const Marker &M, StringRef Macro);
  llvm::MutableArrayRef<Definition> definitions(const SourceFile &File,
                                                StringRef Name);
  SmallVector<Exclusion, 1> marksOfMacro(Spot Use, StringRef Name);
  void excludeMacros();
  void excludeFunctions(const NameMatcher &Named);
  bool isExcluded(const Range &Omitted, const NameMatcher &Named);
  void excludeOmissions(const NameMatcher &Named);

  Waiving &W;
  Outline &Code;
  llvm::SetVector<FunctionResult *> Touched;
  /// The first and the last line of what markers take out entirely.
  std::multimap<const SourceFile *, std::pair<uint32_t, uint32_t>> MarkedLines;
  /// The names of the macros that have a marker in some definition.
  llvm::DenseSet<StringRef> MarkedMacros;
  llvm::DenseMap<const SourceFile *, llvm::StringMap<std::vector<Definition>>>
      Definitions;
  /// The definitions of a name that a unit expanded.
  llvm::DenseMap<std::pair<const MatchedUnit *, StringRef>,
                 SmallVector<std::pair<const SourceFile *, const Definition *>>>
      Expanded;
};

} // namespace

static bool isBranch(const ObligationResult &O) {
  return O.Of == Metric::Branch || O.Of == Metric::Decision;
}

static bool isInScope(const Item &I, const ObligationResult &O, Scope S) {
  switch (S) {
  case Scope::Everything:
    return true;
  case Scope::Branches:
    // An `else` or `default` that is not written is nothing but a branch.
    if (I.Kind == ItemKind::Block)
      return isBranch(O) || (I.IsImplicit && I.Is != Role::Body);
    return O.Wants != Event::Started;
  case Scope::Handlers:
    return I.Is == Role::Handler && isBranch(O);
  }
  llvm_unreachable("unknown scope");
}

void Excluder::exclude(Spot Of, ObligationResult &O, Exclusion E) {
  if (!O.Waived && O.status() != Status::Constant &&
      isInScope(Of.model(), O, E.Takes)) {
    O.Waived = E.By;
    Touched.insert(Of.Function);
  }
}

/// Also takes the branches that \p S chooses, which belong to other items.
void Excluder::excludeItem(Spot S, Exclusion E) {
  for (ObligationResult *O : Code.obligations(S))
    exclude(S, *O, E);
  const ItemKind Kind = S.model().Kind;
  if (isBoolean(Kind))
    for (ObligationResult *O : Code.obligations(S.parent()))
      if (O->Witness == S.Index)
        exclude(S.parent(), *O, E);
  if (Kind == ItemKind::Switch || Kind == ItemKind::Try)
    for (Spot Block : Code.children(S))
      for (ObligationResult *O : Code.obligations(Block))
        if (Block.model().Kind == ItemKind::Block && isBranch(*O))
          exclude(Block, *O, E);
}

void Excluder::excludeFunction(Spot S, Exclusion E) {
  SmallVector<Spot> Functions = Code.functionsWithin(S);
  Functions.push_back(S);
  for (Spot Each : Functions)
    for (ObligationResult &O : Each.Function->Obligations)
      if (O.Of != Metric::Line)
        exclude({Each.Function, O.Item}, O, E);
}

/// Other tools have no blocks, so markers are put on the statements alone. The
/// branch into such a block stays, as it does there.
void Excluder::excludeEmptiedBlocks(FunctionResult &F) {
  // For each block, a waiver of its statements; null if one of them counts.
  llvm::DenseMap<ItemIndex, const Waiver *> Blocks;
  for (const ObligationResult &O : F.Obligations) {
    if (O.Of != Metric::Statement || O.status() == Status::Constant)
      continue;
    auto Known = Blocks.try_emplace(F.Items[O.Item].Parent, O.Waived).first;
    if (!O.Waived)
      Known->second = nullptr;
  }
  for (ObligationResult &O : F.Obligations)
    if (const Waiver *By = Blocks.lookup(O.Item); By && !isBranch(O))
      exclude({&F, O.Item}, O, {By});
}

Exclusion Excluder::add(const SourceFile &File, const Marker &M,
                        const Twine &Reason) {
  return {&W.add({Waiver::Kind::Marker, Reason.str(), File.name().Path, M.At}),
          M.Takes};
}

std::string Excluder::applyToLines(const SourceFile &File, const Marker &M) {
  std::vector<Spot> Marked =
      Code.spotsOnLines(File, M.At.Line, M.LastLine).vec();
  // Formatters and gcov both favour the last line of a long statement.
  if (Marked.empty() && M.Is == Form::Line)
    if (Spot S = Code.continuedOn(File, M.At.Line))
      Marked = Code.withExpressions(S);

  for (Spot S : Marked)
    if (M.MustNotRun && S.result().Counts[Counter::Started] &&
        !S.model().IsImplicit)
      return llvm::formatv("{0} says that line {1} cannot run, and it ran",
                           M.Name, S.line());

  const Exclusion E = add(File, M, M.reason());
  for (Spot S : Marked) {
    excludeItem(S, E);
    if (isStatement(S.model().Kind) && M.Takes == Scope::Everything)
      for (Spot Part : Code.withExpressions(S))
        excludeItem(Part, E);
    // To gcov, the branches of a statement are those of its last term.
    if (S.model().Kind != ItemKind::Term)
      continue;
    while (S.model().Is == Role::Operand &&
           Code.children(S.parent(), Role::Operand).back() == S)
      S = S.parent();
    if (S.model().Is == Role::Condition)
      for (ObligationResult *O : Code.obligations(S.parent()))
        if (O->Witness == S.Index)
          exclude(S.parent(), *O, E);
  }
  return "";
}

std::string Excluder::applyToFunction(const SourceFile &File, const Marker &M) {
  // The last function whose name or opening brace is on the line, before the
  // marker. A lambda can share the line with the function around it.
  for (Spot S : llvm::reverse(Code.spotsOnLines(File, M.At.Line, M.At.Line))) {
    if (S.model().Is == Role::Body && S.result().Parent == 0)
      S = S.parent();
    if (!S.Index && S.at().First < M.NextToken) {
      excludeFunction(S, add(File, M, M.Name));
      return "";
    }
  }
  return (M.Name + " must follow the name of a function, on the line of that "
                   "name or of its opening brace")
      .str();
}

std::string Excluder::applyToSource(const SourceFile &File, const Marker &M) {
  Spot Block = subjectOf(Code, File, M);
  if (Block && isStatement(Block.model().Kind))
    Block = Block.parent();
  if (!Block || !Block.Index || Block.result().Parent == 0)
    return (M.Name + " is on a line that no branch leads to").str();

  const Obligations Implied = consequencesOf(Code, {Block}).Implied;
  const llvm::DenseSet<const ObligationResult *> WayIn(Implied.begin(),
                                                       Implied.end());
  const Exclusion E = add(File, M, M.Name);
  std::vector<Spot> Around = Code.withExpressions(Block.parent());
  Around.push_back(Block);
  for (Spot S : Around)
    for (ObligationResult *O : Code.obligations(S))
      if (WayIn.contains(O))
        exclude(S, *O, E);
  return "";
}

std::string Excluder::applyToMissed(const SourceFile &File, const Marker &M) {
  // gcov has a branch for each outcome of a term, and for each case.
  std::vector<std::pair<Spot, ObligationResult *>> Open;
  uint32_t Missed = 0, Total = 0;
  for (Spot S : Code.spotsOnLines(File, M.At.Line, M.At.Line)) {
    SmallVector<Spot> Owners = {S};
    if (S.model().Kind == ItemKind::Switch)
      for (Spot Block : Code.children(S))
        if (Block.result().Target == S.Index && Block.at().File == &File &&
            Block.line() != M.At.Line)
          Owners.push_back(Block);
    for (Spot Owner : Owners) {
      for (ObligationResult *O : Code.obligations(Owner)) {
        if (O->status() == Status::Constant)
          continue;
        if (!O->Count && O->Of != Metric::Loop)
          Open.emplace_back(Owner, O);
        if (O->Of == Metric::Condition ||
            (O->Of == Metric::Branch && O->Witness == O->Item)) {
          ++Total;
          Missed += !O->Count;
        }
      }
    }
  }
  // With none missed, it was written for branches of the compiler's making.
  if (!Missed)
    return "";
  if (Missed != M.Missed || Total != M.Total)
    return llvm::formatv("{0} expects {1} of {2} branches to be missed, but "
                         "{3} of {4} are",
                         M.Name, M.Missed, M.Total, Missed, Total);
  const Exclusion E = add(File, M, M.Name);
  for (auto [Owner, O] : Open)
    exclude(Owner, *O, E);
  return "";
}

std::string Excluder::applyMarker(const SourceFile &File, const Marker &M) {
  if (M.Is == Form::Line || M.Is == Form::Region) {
    if (M.Takes == Scope::Everything && !M.MustNotRun)
      MarkedLines.insert({&File, {M.At.Line, std::max(M.At.Line, M.LastLine)}});
    return applyToLines(File, M);
  }
  if (!Code.isCompiled(File, M.NextToken - 1) &&
      !Code.isCompiled(File, M.NextToken))
    return "";
  if (M.Is == Form::Function)
    return applyToFunction(File, M);
  return M.Is == Form::Source ? applyToSource(File, M) : applyToMissed(File, M);
}

/// The name that \p D defines, if it is a #define.
static StringRef definedName(const LexedFile &Lexed, const Directive *D) {
  return D && D->Is == Directive::Kind::Define && D->End > D->Begin + 2
             ? Lexed.spelling(D->Begin + 2)
             : "";
}

void Excluder::applyMarkers() {
  // A macro's marker counts wherever it is defined, selected or not.
  llvm::SetVector<const SourceFile *> Files(W.Files.begin(), W.Files.end());
  for (const MatchedUnit &U : W.R.Units.Fresh)
    for (auto [Compiled, S] :
         llvm::zip_equal(U.Recorded->Model.Sources, U.Sources))
      if (S.Live && !Compiled.MacroHashes.empty())
        Files.insert(S.File);

  for (auto [Number, File] : llvm::enumerate(Files)) {
    const bool IsSelected = Number < W.Files.size();
    for (Marker &M : findMarkers(*File)) {
      const StringRef Macro = definedName(File->lexed(), M.Within);
      if (M.Mistake.empty() && !Macro.empty()) {
        if (M.MustNotRun || M.Is == Form::Source || M.Is == Form::WithoutHit)
          M.Mistake = (M.Name + " cannot stand in a macro's definition").str();
        else
          markDefinition(*File, M, Macro);
      } else if (M.Mistake.empty() && IsSelected) {
        M.Mistake = applyMarker(*File, M);
      }
      if (!M.Mistake.empty() && IsSelected)
        W.R.Caveats.insert({Caveat::Kind::Marker, File->name().Path, M.At,
                            "marker without effect: " + M.Mistake});
    }
  }
}

void Excluder::markDefinition(const SourceFile &File, const Marker &M,
                              StringRef Macro) {
  MarkedMacros.insert(Macro);
  for (Definition &D : definitions(File, Macro))
    if (D.Where == M.Within)
      D.Marks.push_back(add(File, M, M.Name + " in macro '" + Macro + "'"));
}

llvm::MutableArrayRef<Definition> Excluder::definitions(const SourceFile &File,
                                                        StringRef Name) {
  auto [OfFile, IsNew] = Definitions.try_emplace(&File);
  const LexedFile &Lexed = File.lexed();
  if (IsNew)
    for (const Directive &D : Lexed.Directives)
      if (StringRef Defined = definedName(Lexed, &D); !Defined.empty())
        OfFile->second[Defined].push_back({&D, hashDirective(Lexed, D)});
  auto Found = OfFile->second.find(Name);
  if (Found == OfFile->second.end())
    return {};
  return Found->second;
}

/// The model knows the definitions that a unit expanded, and the names at each
/// use. If a name had several, the last before the use in its own file counts;
/// without one, all must be marked.
SmallVector<Exclusion, 1> Excluder::marksOfMacro(Spot Use, StringRef Name) {
  const MatchedUnit &U = *Use.result().Unit;
  auto [Entry, IsNew] = Expanded.try_emplace({&U, Name});
  if (IsNew)
    for (auto [Compiled, S] :
         llvm::zip_equal(U.Recorded->Model.Sources, U.Sources))
      if (S.Live && !Compiled.MacroHashes.empty())
        for (const Definition &D : definitions(*S.File, Name))
          if (llvm::is_contained(Compiled.MacroHashes, D.Hash))
            Entry->second.emplace_back(S.File, &D);

  for (auto [File, D] : llvm::reverse(Entry->second))
    if (File == Use.at().File && D->Where->Begin < Use.at().First)
      return D->Marks;
  SmallVector<Exclusion, 1> Marks;
  for (auto [File, D] : Entry->second) {
    if (D->Marks.empty())
      return {};
    if (Marks.empty())
      Marks = D->Marks;
  }
  return Marks;
}

namespace {
/// The first of some patterns that matches a name, as a waiver.
class NameMatcher {
public:
  NameMatcher(Waiving &W, ArrayRef<NamePattern> Patterns, Waiver::Kind Is) {
    for (const NamePattern &P : Patterns)
      Entries.emplace_back(
          NameGlob(P.Text),
          &W.add({Is, (name(Is) + " '" + P.Text + "'").str(), P.Path, P.At}));
  }

  const Waiver *match(StringRef Name) const {
    for (const auto &[Glob, By] : Entries)
      if (Glob.matches(Name))
        return By;
    return nullptr;
  }

private:
  std::vector<std::pair<NameGlob, const Waiver *>> Entries;
};
} // namespace

void Excluder::excludeMacros() {
  if (W.Options.Macros.empty() && MarkedMacros.empty())
    return;
  const NameMatcher Named(W, W.Options.Macros, Waiver::Kind::Macro);
  for (const std::unique_ptr<FunctionResult> &F : W.R.Functions) {
    for (auto [Index, I] : llvm::enumerate(F->Items)) {
      const Spot S = {F.get(), ItemIndex(Index)};
      for (StringRef Name : I.Model->Macros) {
        if (const Waiver *By = Named.match(Name))
          excludeItem(S, {By});
        else if (MarkedMacros.contains(Name))
          for (Exclusion E : marksOfMacro(S, Name))
            excludeItem(S, E);
      }
    }
  }
}

void Excluder::excludeFunctions(const NameMatcher &Named) {
  for (const std::unique_ptr<FunctionResult> &F : W.R.Functions)
    if (const Waiver *By = Named.match(F->Name))
      excludeFunction({F.get(), 0}, {By});
}

bool Excluder::isExcluded(const Range &Omitted, const NameMatcher &Named) {
  if (std::string Name = omittedFunction(Omitted);
      !Name.empty() && Named.match(Name))
    return true;

  const uint32_t Line = Omitted.begin().Line;
  for (auto [First, Last] : llvm::make_second_range(
           llvm::make_range(MarkedLines.equal_range(Omitted.File))))
    if (First <= Line && Line <= Last)
      return true;
  return llvm::any_of(Code.functions(*Omitted.File), [&](FunctionResult *F) {
    if (F->Obligations.empty() ||
        F->Obligations.front().status() != Status::Excluded)
      return false;
    const Range Whole = Code.wholeFunction({F, 0});
    return Whole.File == Omitted.File && Whole.First <= Omitted.First &&
           Omitted.Last <= Whole.Last;
  });
}

/// What the user has excluded is not missed for lacking probes.
void Excluder::excludeOmissions(const NameMatcher &Named) {
  std::set<std::tuple<StringRef, uint32_t, uint32_t>> Excluded;
  for (const MatchedUnit &U : W.R.Units.Fresh)
    for (const Omission &O : U.Recorded->Model.Omissions)
      if (const Range At = U.resolve(O.At); At.File && isExcluded(At, Named))
        Excluded.emplace(At.File->name().Path, At.begin().Line,
                         At.begin().Column);
  std::erase_if(W.R.Caveats, [&](const Caveat &C) {
    return C.Is == Caveat::Kind::Omitted &&
           Excluded.contains({C.Path, C.At.Line, C.At.Column});
  });
}

void Excluder::run() {
  const NameMatcher Functions(W, W.Options.Functions, Waiver::Kind::Function);
  excludeFunctions(Functions);
  if (!W.Options.IgnoresMarkers)
    applyMarkers();
  excludeMacros();
  for (FunctionResult *F : Touched.getArrayRef().vec())
    excludeEmptiedBlocks(*F);
  excludeOmissions(Functions);
}

void applyExclusions(Waiving &W) { Excluder(W).run(); }

} // namespace gbt
