// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lifts.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::family {

using Form = LiftedArm::Form;

bool isNamedWithout(const Presence &Has, const Chunk &C, RegionIndex R,
                    StringRef Name, uint32_t From) {
  const UnitFile &F = Has.Code.Files[C.File];
  bool IsNamed = false;
  Has.Code.forEachUse(C, [&](uint32_t Token) {
    const StringRef Word = F.spelling(Token);
    IsNamed |= Token >= From && !isAmong(F.spelling(Token - 1), ". ->") &&
               (Word == Name || (Has.Code.Macros.contains(Word) &&
                                 wordsBehind(Has.Code, Word).contains(Name))) &&
               (R == None || !(Has.exact(F.Regions[Token]) & Has.Space.valid())
                                  .implies(Has.exact(R)));
  });
  return IsNamed;
}

bool usesCounter(const Presence &Has, const Chunk &C) {
  constexpr StringRef Name = "__COUNTER__";
  return C.Is == Chunk::Kind::Code && Has.Code.Used.contains(Name) &&
         isNamedWithout(Has, C, None, Name, 0);
}

/// A class of C++ may have a constructor, whatever its name.
static bool isScalarOfTheLibrary(StringRef Type) {
  return isAmong(Type, "bool size_t ssize_t ptrdiff_t") ||
         (Type.ends_with("_t") &&
          (Type.starts_with("int") || Type.starts_with("uint")));
}

namespace {

/// Looks for lifts in one chunk.
class Scout {
public:
  Scout(const Presence &Has, ChunkIndex Index, bool Rewrites)
      : Has(Has), Index(Index), C(Has.Code.Chunks[Index]),
        F(Has.Code.Files[C.File]), Rewrites(Rewrites) {}

  void addGroups(std::vector<LiftedGroup> &Groups);
  bool isLiftableValue(uint32_t Token) const;

private:
  bool isDead(RegionIndex R) const {
    return !Has.of(R).meets(Has.Space.valid());
  }
  uint32_t next(uint32_t Token) const;
  uint32_t previous(uint32_t Token) const;
  uint32_t opener(uint32_t Token) const;
  bool isInBlock(uint32_t Token) const;
  uint32_t endOfPlainDeclaration(uint32_t First, const LiftedArm &A) const;
  bool findLabels(LiftedArm &A) const;
  bool hasOnlyLiftedDirectives(const LiftedArm &A) const;
  std::optional<LiftedArm> lift(ArmIndex Number, bool IsAlone) const;

  const Presence &Has;
  const ChunkIndex Index;
  const Chunk &C;
  const UnitFile &F;
  const bool Rewrites;
  std::set<RegionIndex> Lifted;
};

} // namespace

/// These skip directives, and what no product has.
uint32_t Scout::next(uint32_t Token) const {
  do
    Token = F.after(Token);
  while (Token != None && isDead(F.Regions[Token]));
  return Token;
}

uint32_t Scout::previous(uint32_t Token) const {
  do
    Token = F.before(Token);
  while (Token != None && isDead(F.Regions[Token]));
  return Token;
}

/// The bracket that is open at \p Token, or None.
uint32_t Scout::opener(uint32_t Token) const {
  for (int Depth = 0; (Token = previous(Token)) != None && Token >= C.First;) {
    Depth += isAmong(F.spelling(Token), ") ] }");
    if (isAmong(F.spelling(Token), "( [ {") && Depth-- == 0)
      return Token;
  }
  return None;
}

bool Scout::isInBlock(uint32_t Token) const {
  const uint32_t Brace = opener(Token);
  if (F.spelling(Brace) != "{")
    return false;
  const StringRef Before = F.spelling(previous(Brace));
  if (isAmong(Before, "; { } : else do"))
    return isInBlock(Brace);
  for (uint32_t At = opener(Brace); At != None; At = opener(At))
    if (F.spelling(At) != "{")
      return false;
  return isAmong(Before, ") const noexcept override final try");
}

/// The token after `int a, b[4] = {0};`, or \p First if no such declaration
/// starts there. It runs no code, so it does no harm to products that lack it.
uint32_t Scout::endOfPlainDeclaration(uint32_t First,
                                      const LiftedArm &A) const {
  unsigned NumWords = 0, Depth = 0;
  bool IsValue = false;
  SmallVector<StringRef> Names;
  for (uint32_t At = First; At < A.End && !F.InDirective[At]; ++At) {
    const StringRef Word = F.spelling(At);
    if (Word == ";")
      return !Names.empty() && llvm::none_of(Names,
                                             [&](StringRef Name) {
                                               return isNamedWithout(
                                                   Has, C, A.Region, Name, 0);
                                             })
                 ? At + 1
                 : First;
    if (isAmong(Word, "[ {") && !Names.empty()) {
      ++Depth;
    } else if (isAmong(Word, "] }") && Depth) {
      --Depth;
    } else if (isAmong(Word, "= ,") && !Names.empty()) {
      IsValue = Depth ? IsValue : Word == "=";
    } else if (IsValue || Depth) {
      if (!isAmong(Word, "NULL nullptr true false -") &&
          !llvm::isDigit(Word.front()) &&
          (IsValue || !Has.Code.Macros.contains(Word)))
        return First;
    } else if (isIdentifier(Word)) {
      if (isAmong(Word, "return goto else do case break continue throw delete "
                        "using typedef extern") ||
          Has.Code.Macros.contains(Word) ||
          (F.IsCXX && NumWords == 0 && !isKeyword(Word) &&
           (!isScalarOfTheLibrary(Word) ||
            Has.Code.Declaring.contains(Word))) ||
          (F.IsCXX && isAmong(Word, "const static struct volatile")))
        return First;
      if (NumWords++ && isAmong(F.spelling(At + 1), "; , = ["))
        Names.push_back(Word);
    } else if (Word != "*" || !NumWords) {
      return First;
    }
  }
  return First;
}

/// Returns whether the arm has whole runs of labels, of a switch that can be
/// given another value.
bool Scout::findLabels(LiftedArm &A) const {
  const uint32_t Brace = opener(A.First);
  A.Operand = {opener(Brace - 1), Brace - 1};
  if (F.spelling(A.Operand.second) != ")" || A.Operand.first == None ||
      F.spelling(A.Operand.first - 1) != "switch" ||
      F.InDirective.find_first_in(A.Operand.first - 1, Brace) >= 0 ||
      F.spelling(previous(A.First)) == ":" ||
      F.spelling(previous(A.End)) == ":")
    return false;
  for (uint32_t At = A.First; At < A.End; At = next(At)) {
    if (!isAmong(F.spelling(At), "case default") || opener(At) != Brace)
      continue;
    uint32_t Colon = At;
    while (Colon < A.End && !isAmong(F.spelling(Colon), ": ? ... #"))
      ++Colon;
    if (F.spelling(At) != "case" || F.spelling(Colon) != ":" ||
        F.Regions[At] != A.Region)
      return false;
    A.Labels.emplace_back(At, Colon);
  }
  return true;
}

bool Scout::hasOnlyLiftedDirectives(const LiftedArm &A) const {
  for (const Directive &D : F.lexed().Directives)
    if (A.First <= D.Begin && D.Begin < A.End && !isDead(F.Regions[D.Begin]) &&
        (D.Is == Directive::Kind::Define || D.Is == Directive::Kind::Other))
      return false;
  return llvm::all_of(llvm::seq(A.First, A.End), [&](uint32_t At) {
    const RegionIndex R = F.Regions[At];
    return R == A.Region || R == F.Regions[At - 1] || Lifted.contains(R) ||
           Has.isPlatforms(R);
  });
}

std::optional<LiftedArm> Scout::lift(ArmIndex Number, bool IsAlone) const {
  const Arm &Written = F.Arms[Number];
  const ArrayRef<Directive> Directives = F.lexed().Directives;
  LiftedArm A{.Region = F.FirstRegion + 1 + Number,
              .First = Directives[Written.Opening].End,
              .Body = A.First,
              .End = Directives[Written.Closing].Begin};
  const uint32_t First = next(A.First - 1), Last = previous(A.End);
  if (isDead(A.Region))
    return A;
  const Diagram &Around = Has.exact(Has.Code.Regions[A.Region].Parent);
  if (Has.isOpaque(A.Region) || !hasOnlyLiftedDirectives(A) ||
      (Has.exact(A.Region) ^ (Around & Has.of(A.Region)))
          .meets(Has.Space.valid()))
    return std::nullopt;
  if (First >= A.End)
    return A;
  // Its brackets must be its own.
  if (opener(A.End) != opener(A.First))
    return std::nullopt;

  const StringRef Start = F.spelling(First), End = F.spelling(Last);
  const bool IsOwnStart = First == A.First, IsOwnEnd = Last + 1 == A.End;
  if (End == "else") {
    A.Is = Form::BeforeElse;
    return Rewrites && IsAlone && IsOwnStart && IsOwnEnd && Start == "if"
               ? std::optional(A)
               : std::nullopt;
  }
  if (!isAmong(End, "; } :"))
    return std::nullopt;
  if (Start == "else") {
    A.Is = F.spelling(First + 1) == "if" ? Form::AfterElse : Form::LastElse;
    return Rewrites && IsAlone && IsOwnStart ? std::optional(A) : std::nullopt;
  }
  if (isAmong(Start, "case default")) {
    A.Is = Form::Cases;
    return Rewrites && IsOwnStart && findLabels(A) ? std::optional(A)
                                                   : std::nullopt;
  }
  for (uint32_t Before = None; std::exchange(Before, A.Body) != A.Body;)
    A.Body = endOfPlainDeclaration(A.Body, A);
  return A;
}

void Scout::addGroups(std::vector<LiftedGroup> &Groups) {
  const ArrayRef<Directive> Directives = F.lexed().Directives;
  // By the directive that ends them, so that inner groups come first.
  std::map<uint32_t, ArmIndex> LastArms;
  for (auto [Number, A] : llvm::enumerate(F.Arms))
    if (A.Closing < Directives.size() &&
        Directives[A.Closing].Is == Directive::Kind::Endif &&
        C.First < Directives[A.Opening].Begin &&
        Directives[A.Closing].End < C.End)
      LastArms[A.Closing] = Number;
  for (auto [Closing, Last] : LastArms) {
    SmallVector<ArmIndex> Arms;
    for (ArmIndex A = Last; A != NoArm; A = F.Arms[A].Previous)
      Arms.insert(Arms.begin(), A);
    LiftedGroup G{Index,
                  {},
                  Directives[F.Arms[Arms.front()].Opening].Begin,
                  Directives[Closing].End};
    if (G.First < C.First || !isInBlock(G.First) ||
        llvm::all_of(
            Arms,
            [&](ArmIndex A) { return Has.isPlatforms(F.FirstRegion + 1 + A); }))
      continue;
    for (ArmIndex Number : Arms)
      if (std::optional<LiftedArm> A = lift(Number, Arms.size() == 1))
        G.Arms.push_back(std::move(*A));
    if (G.Arms.size() < Arms.size())
      continue;
    for (const LiftedArm &A : G.Arms)
      Lifted.insert(A.Region);
    Groups.push_back(std::move(G));
  }
}

bool Scout::isLiftableValue(uint32_t Token) const {
  const StringRef Name = F.spelling(Token);
  const uint32_t Number = Has.dimensionOf(Name);
  if (Number == None)
    return false;
  const ProductSpace &Space = Has.Space;
  const ProductSet Here = Has.of(C.File, Token) & Space.valid();
  for (auto [Position, V] : llvm::enumerate(Space.dimensions()[Number].Values))
    if ((!V.Number || V.Text != llvm::itostr(*V.Number) ||
         !llvm::isInt<32>(*V.Number) || *V.Number == INT32_MIN) &&
        Here.meets(Space.where(Number, Position)))
      return false;
  for (ChunkIndex Definition : Has.Code.Macros.lookup(Name))
    if (const Chunk &D = Has.Code.Chunks[Definition];
        !Has.Code.Files[D.File].IsConfigHeader && Has.of(D).meets(Here))
      return false;

  // A macro may paste or quote it, and some places want a constant.
  uint32_t At = Token;
  for (uint32_t Open; F.spelling(Open = opener(At)) == "("; At = Open)
    if (const StringRef Callee = F.spelling(previous(Open));
        Has.Code.Macros.contains(Callee) || looksLikeMacro(Callee) ||
        isAmong(Callee, "assert static_assert constexpr"))
      return false;
  if (!isInBlock(At))
    return false;
  while (!isAmong(F.spelling(previous(At)), "; { }"))
    At = previous(At);
  const bool IsLabel = F.spelling(At) == "case" &&
                       llvm::none_of(llvm::seq(At, Token), [&](uint32_t Each) {
                         return F.spelling(Each) == ":";
                       });
  return !IsLabel && !isAmong(F.spelling(At), "static typedef enum") &&
         !(F.IsCXX && F.spelling(At) == "const");
}

Lifts::Lifts(const Presence &Has, bool Rewrites) : Has(&Has) {
  for (auto [Index, C] : llvm::enumerate(Has.Code.Chunks)) {
    const UnitFile &F = Has.Code.Files[C.File];
    if (!C.HasBody || !F.IsGiven || !F.IsReadOnce || usesCounter(Has, C) ||
        llvm::any_of(llvm::seq(C.First, C.End), [&](uint32_t At) {
          return isAmong(F.spelling(At), "constexpr consteval template");
        }))
      continue;
    Scout Within(Has, Index, Rewrites);
    Within.addGroups(Groups);
    Has.Code.forEachUse(C, [&, File = C.File](uint32_t Token) {
      if (Within.isLiftableValue(Token))
        Values.emplace(File, Token);
    });
  }
  keepGroups([](const LiftedGroup &) { return true; });
}

void Lifts::keepGroups(llvm::function_ref<bool(const LiftedGroup &)> Stays) {
  llvm::erase_if(Groups, std::not_fn(Stays));
  Regions.clear();
  for (const LiftedGroup &G : Groups)
    for (const LiftedArm &A : G.Arms)
      Regions.insert(A.Region);
}

RegionIndex Lifts::anchorOf(RegionIndex R) const {
  RegionIndex Anchor = R;
  for (; R != None; R = Has->Code.Regions[R].Parent)
    if (Regions.contains(R))
      Anchor = Has->Code.Regions[R].Parent;
  return Anchor;
}

bool Lifts::withdraw(llvm::function_ref<bool(uint32_t, uint32_t)> Hits) {
  const size_t Before = Groups.size();
  keepGroups([&](const LiftedGroup &G) {
    return llvm::none_of(llvm::seq(G.First, G.End), [&](uint32_t Token) {
      return Hits(Has->Code.Chunks[G.Chunk].File, Token);
    });
  });
  return Groups.size() < Before;
}

bool Lifts::withdrawAt(uint32_t File, uint32_t Line) {
  auto IsThere = [&](uint32_t In, uint32_t Token) {
    return In == File && Has->Code.Files[In].lexed().Tokens[Token].Line == Line;
  };
  return std::erase_if(Values,
                       [&](auto &V) { return IsThere(V.first, V.second); }) ||
         withdraw(IsThere);
}

static bool spans(const Outline &Code, ChunkIndex Index, uint32_t File,
                  uint32_t Line) {
  const Chunk &C = Code.Chunks[Index];
  const ArrayRef<SpelledToken> Tokens = Code.Files[C.File].lexed().Tokens;
  return C.File == File && Tokens[C.First].Line <= Line &&
         Line <= Tokens[C.End - 1].Line;
}

bool Lifts::withdrawDeclaring(uint32_t File, uint32_t Line, StringRef Message) {
  std::set<uint32_t> Starts;
  for (const LiftedGroup &G : Groups) {
    if (!spans(Has->Code, G.Chunk, File, Line))
      continue;
    const UnitFile &F = Has->Code.Files[File];
    for (uint32_t At = G.First;
         At < G.End && F.lexed().Tokens[G.End - 1].Line < Line; ++At)
      if (isIdentifier(F.spelling(At)) && !isKeyword(F.spelling(At)) &&
          Message.contains(("'" + F.spelling(At) + "'").str()))
        Starts.insert(G.First);
  }
  return withdraw([&](uint32_t In, uint32_t Token) {
    return In == File && Starts.contains(Token);
  });
}

bool Lifts::withdrawAround(uint32_t File, uint32_t Line) {
  const size_t Before = Groups.size() + Values.size();
  for (bool TakesAll : {false, true}) {
    auto Goes = [&](ChunkIndex Index) {
      return TakesAll || spans(Has->Code, Index, File, Line);
    };
    keepGroups([&](const LiftedGroup &G) { return !Goes(G.Chunk); });
    std::erase_if(Values, [&](const auto &V) {
      return Goes(Has->Code.chunkAt(V.first, V.second));
    });
    if (Groups.size() + Values.size() < Before)
      return true;
  }
  return false;
}

} // namespace gbt::family
