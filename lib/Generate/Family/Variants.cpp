// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Variants.h"
#include "../Subject/Names.h"
#include "ConfigHeaders.h"
#include "Dimensions.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace gbt::family {

using Form = LiftedArm::Form;

CompileCommand withoutFeatures(CompileCommand Command,
                               const ProductSpace &Space) {
  std::erase_if(Command.Arguments, [&](const Argument &A) {
    return (A.name().starts_with("-D") || A.name().starts_with("-U")) &&
           llvm::any_of(Space.dimensions(), [&](const Dimension &D) {
             return StringRef(A.Value).split('=').first == D.Macro;
           });
  });
  return Command;
}

/// The names in the expressions of flags, which become a part of the code.
static std::vector<std::string> namesInFlags(const SubjectOptions &Input) {
  std::vector<std::string> Names;
  const SequenceOptions &Clauses = Input.Sequences;
  for (const std::vector<std::string> *Flags :
       {&Input.Assumptions, &Input.Routes, &Clauses.Inputs, &Clauses.Waypoints,
        &Clauses.Scenarios, &Clauses.Invariants, &Clauses.Restrictions,
        &Clauses.Modes, &Clauses.Profile})
    for (StringRef Flag : *Flags)
      for (StringRef Word : splitTokens(Flag))
        if (isIdentifier(Word))
          Names.emplace_back(Word);
  return Names;
}

/// The rewrites of `else` and `case` move what these metrics count.
static bool allowsRewrites(const GenerateOptions &Options) {
  using enum Metric;
  return Options.Input.Routes.empty() &&
         llvm::none_of(Options.Metrics, [](Metric M) {
           return llvm::is_contained(
               {Line, Block, StrictBlock, Branch, EmptyElse}, M);
         });
}

Variants::Variants(const Presence &Has, const GenerateOptions &Options,
                   FamilyMode Mode)
    : Has(Has), Code(Has.Code), Space(Has.Space), Options(Options),
      IsByProduct(Mode >= FamilyMode::Products),
      Needs(Has, namesInFlags(Options.Input)),
      Lifted(IsByProduct ? Lifts(Has) : Lifts(Has, allowsRewrites(Options))),
      Asked(Space) {
  findRoots();
}

static bool mayDefine(const Outline &Code, const Chunk &C,
                      ArrayRef<std::string> Patterns) {
  auto Matches = [&](StringRef Name) {
    return llvm::any_of(Patterns, [&](StringRef Pattern) {
      return matchesName(Pattern.substr(Pattern.rfind(':') + 1), Name);
    });
  };
  bool IsNamed = llvm::any_of(C.Declares, Matches);
  // The members of a class are not among its names.
  if (const UnitFile &F = Code.Files[C.File]; F.IsCXX)
    Code.forEachUse(C,
                    [&](uint32_t At) { IsNamed |= Matches(F.spelling(At)); });
  return IsNamed;
}

void Variants::findRoots() {
  const SubjectOptions &Input = Options.Input;
  IsWhole = !Input.Functions.empty() || !Input.Routes.empty() ||
            !Input.Assumptions.empty() || Input.Sequences.areWanted() ||
            llvm::any_of(Code.Used.keys(), [](StringRef Name) {
              return Name.starts_with("__VERIFIER_nondet");
            });
  std::vector<ChunkIndex> Bodies;
  for (auto [Index, C] : llvm::enumerate(Code.Chunks)) {
    if (!Code.Files[C.File].IsGiven)
      continue;
    if (C.HasBody)
      Bodies.push_back(Index);
    if (C.Is == Chunk::Kind::Code || C.Is == Chunk::Kind::Include)
      Unparsed.push_back(
          {{.Chunks = {ChunkIndex(Index)}}, Has.of(C) & Space.valid()});
  }
  for (auto [Position, Index] : llvm::enumerate(Bodies)) {
    const Chunk &C = Code.Chunks[Index];
    if (Position * Options.NumShards / Bodies.size() != Options.Shard)
      Elsewhere.insert(Index);
    if (!Input.Functions.empty() && !mayDefine(Code, C, Input.Functions))
      continue;
    if (Roots.empty() || !IsWhole)
      Roots.emplace_back();
    Roots.back().Code.Chunks.push_back(Index);
    Roots.back().Left |= Has.of(C) & Space.valid();
  }
  // What no function needs may still fail to compile, or want a stub.
  for (auto [Index, R] : llvm::enumerate(Code.Regions))
    if (Input.Functions.empty() && Code.Files[R.File].IsGiven &&
        Lifted.anchorOf(Index) == Index)
      Unseen.push_back(Has.of(Index) & Space.valid());
}

SubjectOptions Variants::inputFor(const Point &P) const {
  SubjectOptions Input = Options.Input;
  Input.IsVariant = true;
  for (CompileCommand &File : Input.Files) {
    File = withoutFeatures(std::move(File), Space);
    for (const std::string &Flag : Space.flagsOf(P))
      File.Arguments.push_back(
          {Argument::Kind::Preprocessor, {Flag}, Flag.substr(2)});
  }
  for (auto [Index, D] : llvm::enumerate(Space.dimensions()))
    if (D.IsVariable)
      Input.FeatureVariables.push_back(
          {D.Macro.substr(MacroPrefix.size()), uint32_t(Index), D.Macro});
  for (const UnitFile &F : Code.Files)
    if (F.IsConfigHeader)
      Input.Overlays[F.path().str()] = withoutSettings(F.lexed(), Space);
  return Input;
}

Expected<std::optional<CompileError>> Variants::errorOf(const Point &P) const {
  const SubjectOptions Input = inputFor(P);
  for (const CompileCommand &File : Input.Files) {
    Expected<Inspection> Seen = inspectVariant(File, Input.Overlays);
    if (!Seen)
      return Seen.takeError();
    if (!Seen->Errors.empty())
      return Seen->Errors.front();
  }
  return std::nullopt;
}

/// The error holds wherever its line is present, and what that needs is alike.
/// A second product puts that to the test.
Error Variants::noteBroken(const Point &P, const CompileError &Cause) {
  const uint32_t File = Code.fileAt(Cause.Path);
  ProductSet Present = Space.valid() - Broken;
  Dependence::Start Around;
  if (File != None && !Code.Files[File].Regions.empty()) {
    const ArrayRef<SpelledToken> Tokens = Code.Files[File].lexed().Tokens;
    const uint32_t Token =
        llvm::partition_point(Tokens.drop_back(),
                              [&](auto &T) { return T.Line < Cause.Line; }) -
        Tokens.begin();
    if (const RegionIndex R = Code.Files[File].Regions[Token];
        Space.contains(Has.of(R), P))
      Present &= Has.alike(R, P);
    for (auto [Index, C] : llvm::enumerate(Code.Chunks))
      if (C.File == File && C.First <= Token && Token < C.End)
        Around.Chunks.push_back(Index);
  }
  Lifts Fewer = Lifted;
  Fewer.withdrawAt(File, Cause.Line);
  Fewer.withdrawDeclaring(File, Cause.Line, Cause.Message);

  ProductSet On = Space.only(P);
  for (const Lifts &With : {Fewer, Lifts(Has)}) {
    const ProductSet Guess =
        Present & Dependence::View(Needs, With, P).alike(Around);
    std::vector<ProductSet> Opposite;
    for (auto [Index, Value] : llvm::enumerate(P))
      Opposite.push_back(~Space.where(Index, Value));
    const Point Far = Space.pick(Space.narrow(Guess, Opposite));
    std::optional<CompileError> Also = Cause;
    if (Far != P)
      if (Error E = errorOf(Far).moveInto(Also))
        return E;
    if (Also) {
      On = Guess;
      break;
    }
  }
  Broken |= On;
  const SourceLine At{Cause.Path, Cause.Line};
  auto Known = llvm::find_if(Errors, [&](const BrokenProducts &Each) {
    return Each.At == At && Each.Message == Cause.Message;
  });
  if (Known == Errors.end())
    Errors.push_back({At, Cause.Message, On});
  else
    Known->On |= On;
  if (Space.valid().implies(Broken))
    return llvm::createStringError("no product compiles: " + Cause.text());
  return Error::success();
}

bool Variants::withdrawMisfits(const Variant &V, uint32_t File,
                               const Inspection &Seen) {
  std::set<uint32_t> Misfits;
  for (const Overlay &Text : V.Overlays) {
    for (const auto &[Offset, Asks] : Text.Asking) {
      const auto Found = Seen.Blocks.find(Offset);
      if (Text.File != File || Found == Seen.Blocks.end())
        continue;
      const SwitchedBlock &Block = Found->second;
      const LiftedArm &A = *Asks.second;
      const Chunk &C = Code.Chunks[Asks.first->Chunk];
      // The arms of one group never see each other's names.
      auto Escapes = [&](StringRef Name) {
        return A.Is == Form::Cases ||
               isNamedWithout(Has, C, None, Name, Asks.first->End);
      };
      auto IsJumpedTo = [&](StringRef Label) {
        return isNamedWithout(Has, C, A.Region, Label, 0);
      };
      const bool Fits = A.Is == Form::Statements || A.Is == Form::Cases
                            ? Block.IsInBlock && !Block.HasElse
                            : Block.NumStatements == 1;
      if (!Fits || Block.IsFragile || llvm::any_of(Block.Declared, Escapes) ||
          llvm::any_of(Block.Labels, IsJumpedTo))
        Misfits.insert(Asks.first->First);
    }
  }
  return Lifted.withdraw([&](uint32_t In, uint32_t Token) {
    return In == File && Misfits.contains(Token);
  });
}

Expected<std::unique_ptr<Variant>> Variants::attempt(const Point &P) {
  auto V = std::make_unique<Variant>(
      Variant{.Seen = {Needs, Lifted, P}, .Input = inputFor(P)});
  for (auto [Index, F] : llvm::enumerate(Code.Files)) {
    if (!F.IsGiven || F.IsConfigHeader)
      continue;
    V->Overlays.push_back(liftedText(Has, V->Seen, Index, Asked));
    V->Input.Overlays[F.path().str()] = V->Overlays.back().Text;
  }
  bool HasChanged = false;
  for (const CompileCommand &Unit : V->Input.Files) {
    Expected<Inspection> Seen = inspectVariant(Unit, V->Input.Overlays);
    if (!Seen)
      return Seen.takeError();
    if (!Seen->Errors.empty()) {
      Expected<std::optional<CompileError>> Plain = errorOf(P);
      if (!Plain)
        return Plain.takeError();
      if (*Plain) {
        if (Error E = noteBroken(P, **Plain))
          return E;
        return nullptr;
      }
      const CompileError &First = Seen->Errors.front();
      const uint32_t File = Code.fileAt(First.Path);
      if (Lifted.withdrawDeclaring(File, First.Line, First.Message) ||
          Lifted.withdrawAt(File, First.Line) ||
          Lifted.withdrawAround(File, First.Line))
        return nullptr;
      return llvm::createStringError(First.text());
    }
    for (StringRef Test : Seen->SystemTests)
      for (StringRef Name : macrosOf(splitTokens(Test)))
        HasChanged |= Needs.share(Name);
    for (auto [Index, F] : llvm::enumerate(Code.Files))
      if (F.IsGiven && llvm::sys::fs::equivalent(
                           F.path(), inFolder(Unit.Directory, Unit.File)))
        HasChanged |= withdrawMisfits(*V, Index, *Seen);
  }
  if (HasChanged)
    return nullptr;
  if (IsByProduct)
    V->Limit = Space.only(P);
  for (Root &R : Unparsed)
    if (!R.Left.isFalse())
      R.Left -= V->alike(R.Code);
  return V;
}

std::optional<Point> Variants::choose(ArrayRef<ProductSet> Wishes) const {
  if (llvm::all_of(Wishes, [&](auto &Set) { return Set.implies(Broken); }))
    return std::nullopt;
  return Space.pick(Space.narrow(~Broken, Wishes));
}

Expected<bool> Variants::parseAnother() {
  std::vector<ProductSet> Wishes;
  for (const Root &R : Unparsed)
    Wishes.push_back(R.Left);
  const std::optional<Point> P = choose(Wishes);
  if (Error E = P ? attempt(*P).takeError() : Error::success())
    return E;
  return P.has_value();
}

Expected<std::unique_ptr<Variant>> Variants::next() {
  while (true) {
    std::vector<ProductSet> Wishes;
    for (const Root &R : Roots)
      if (isOurs(R.Code.Chunks.front()) || IsWhole)
        Wishes.push_back(R.Left);
    llvm::append_range(Wishes, Unseen);
    const std::optional<Point> P = choose(Wishes);
    if (!P)
      return nullptr;
    Expected<std::unique_ptr<Variant>> Made = attempt(*P);
    if (!Made)
      return Made;
    if (!*Made)
      continue;
    Variant &V = **Made;
    V.Whole = Space.valid();
    for (Root &R : Roots) {
      const ProductSet Alike = V.alike(R.Code);
      R.Left -= Alike;
      V.Whole &= Alike;
    }
    std::erase_if(Unseen, [&](auto &Set) { return Space.contains(Set, *P); });
    return Made;
  }
}

std::vector<std::pair<ChunkIndex, ProductSet>> Variants::left() const {
  std::vector<std::pair<ChunkIndex, ProductSet>> Left;
  for (const Root &R : Roots)
    for (ChunkIndex Index : R.Code.Chunks)
      if (const ProductSet On = R.Left & Has.of(Code.Chunks[Index]);
          !On.isFalse())
        Left.emplace_back(Index, On);
  return Left;
}

} // namespace gbt::family
