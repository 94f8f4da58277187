// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Anchors.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/JSON.h"

namespace gbt {

static bool isBlock(Spot S) { return S.model().Kind == ItemKind::Block; }

static bool isLabelledBlock(Spot S) {
  return llvm::is_contained({Role::Case, Role::Default, Role::Handler},
                            S.model().Is);
}

static bool isWrittenBlock(Spot S) {
  return isBlock(S) && !S.model().IsImplicit && !S.isHidden() &&
         S.model().Is < Role::SubExpression;
}

/// The first item after a comment, unless other code or an #if lies between.
static Spot nextAfter(Outline &Code, const SourceFile &File, uint32_t Token) {
  const LexedFile &Lexed = File.lexed();
  ArrayRef<Spot> All = Code.spots(File);
  const Spot *Next =
      llvm::partition_point(All, [&](Spot S) { return S.at().First < Token; });
  if (Next == All.end())
    return {};
  const uint32_t First = Next->at().First;
  for (uint32_t Between : llvm::seq(Token, First))
    if (llvm::is_contained({";", "{", "}"}, Lexed.spelling(Between)))
      return {};
  for (auto D = llvm::partition_point(Lexed.Directives,
                                      [&](auto &D) { return D.Begin < Token; });
       D != Lexed.Directives.end() && D->Begin < First; ++D)
    if (D->Is != Directive::Kind::Other)
      return {};
  return *Next;
}

/// Whether a comment belongs to the code on its own line, not to what follows.
static bool trails(const SourceFile &File, const CommentPlace &Place) {
  const LexedFile &Lexed = File.lexed();
  return Place.FollowsCode &&
         (Place.NextToken == Lexed.Tokens.size() ||
          Lexed.Tokens[Place.NextToken].Line != Place.At.Line);
}

static uint32_t lineBefore(const SourceFile &File, const CommentPlace &Place) {
  return File.lexed().Tokens[Place.NextToken - 1].Line;
}

/// The block that holds nothing but comments before its closing \p Brace.
static Spot emptyBlockAt(Outline &Code, const SourceFile &File,
                         uint32_t Brace) {
  ArrayRef<Spot> All = Code.spots(File);
  const Spot *Next =
      llvm::partition_point(All, [&](Spot S) { return S.at().First < Brace; });
  return Next != All.begin() && isWrittenBlock(Next[-1]) &&
                 Next[-1].at().Last == Brace
             ? Next[-1]
             : Spot();
}

Spot subjectOf(Outline &Code, const SourceFile &File,
               const CommentPlace &Place) {
  if (Spot Block = emptyBlockAt(Code, File, Place.NextToken))
    return Block;
  const Spot Next = nextAfter(Code, File, Place.NextToken);
  if (!trails(File, Place))
    return Next && Next.model().Kind < ItemKind::Conditional ? Next : Spot();
  if (Next && Next.at().First == Place.NextToken && isWrittenBlock(Next) &&
      !isLabelledBlock(Next))
    return Next;

  const uint32_t Line = lineBefore(File, Place);
  ArrayRef<Spot> OnLine = Code.spotsOnLines(File, Line, Line);
  for (Spot S : llvm::reverse(OnLine))
    if (isWrittenBlock(S))
      return S;
  for (Spot S : OnLine)
    if (isStatement(S.model().Kind))
      return S;
  if (Spot S = Code.continuedOn(File, Line))
    return S;
  const bool FollowsLabel = File.lexed().spelling(Place.NextToken - 1) == ":";
  return FollowsLabel && Next && isStatement(Next.model().Kind) ? Next : Spot();
}

std::string Anchors::heading(Spot S) {
  const Item &I = S.model();
  if (I.IsImplicit || !S.at().File)
    return "";
  if (I.Is == Role::Else)
    return "else";
  if (!I.Text.empty())
    return StringRef(I.Text).rtrim(';').str();
  const bool HasBlocks = I.Kind == ItemKind::Program || isBlock(S) ||
                         (isStatement(I.Kind) && I.Kind > ItemKind::Throw);
  if ((isBlock(S) && !isLabelledBlock(S)) || (HasBlocks && S.isHidden()))
    return "";

  Range Head = S.Index ? S.at() : Code.wholeFunction(S);
  const LexedFile &Lexed = Head.File->lexed();
  if (HasBlocks) {
    for (Spot Child : Code.children(S))
      if ((isBlock(S) || isBlock(Child)) && Child.at().File == Head.File &&
          Child.model().Is < Role::SubExpression &&
          Child.at().First > Head.First)
        Head.Last = std::min(Head.Last, Child.at().First - 1);
    for (uint32_t Token = Head.First + 1; Token <= Head.Last; ++Token)
      if (Lexed.spelling(Token) == "{" && (isBlock(S) || Token == Head.Last))
        Head.Last = Token - 1;
  }
  if (Head.Last > Head.First && Lexed.spelling(Head.Last) == ";")
    --Head.Last;
  return Head.text();
}

/// A key is its tokens, each between two NULs, so that one can be searched for
/// in another. YAML is Unicode, so other bytes in a literal make no difference.
static void appendToken(std::string &Key, StringRef Spelling) {
  const std::string Token = llvm::json::isUTF8(Spelling)
                                ? Spelling.str()
                                : llvm::json::fixUTF8(Spelling);
  if (Key.empty())
    Key += '\0';
  llvm::copy_if(Token, std::back_inserter(Key),
                [](char C) { return C != '\r'; });
  Key += '\0';
}

const std::string &Anchors::key(StringRef Text) {
  auto [Entry, IsNew] = TextKeys.try_emplace(Text);
  if (IsNew) {
    const LexedFile Lexed = Lex(Text.rtrim(";{ \t\r\n").str());
    for (uint32_t Token : llvm::seq(Lexed.Tokens.size()))
      appendToken(Entry->second, Lexed.spelling(Token));
  }
  return Entry->second;
}

const std::string &Anchors::key(Spot S) {
  const std::string *&Known = ItemKeys[&S.result()];
  if (!Known)
    Known = &key(heading(S));
  return *Known;
}

StringRef Anchors::negatedKey(Spot S, bool HasParentheses) {
  if (!S.model().IsNegated)
    return "";
  return key(HasParentheses ? "!(" + heading(S) + ")" : "!" + heading(S));
}

const std::string &Anchors::skippedKey(const Range &Extent) {
  auto [Entry, IsNew] =
      SkippedKeys.try_emplace({Extent.File, Extent.First, Extent.Last});
  if (!IsNew)
    return Entry->second;
  const LexedFile &Lexed = Extent.File->lexed();
  // Whole runs of tokens between two directives are compiled, or are not.
  for (auto D = llvm::partition_point(
           Lexed.Directives, [&](auto &D) { return D.Begin < Extent.First; });
       D != Lexed.Directives.end() && D->End <= Extent.Last; ++D) {
    const uint32_t End =
        D + 1 == Lexed.Directives.end() ? Lexed.Tokens.size() : D[1].Begin;
    if (!Code.isCompiled(*Extent.File, D->End))
      for (uint32_t Token : llvm::seq(D->End, End))
        appendToken(Entry->second, Lexed.spelling(Token));
  }
  return Entry->second;
}

SmallVector<Spot> Anchors::surroundings(Spot S) {
  SmallVector<Spot> Found;
  while ((S = S.parent()))
    if (!key(S).empty())
      Found.push_back(S);
  return Found;
}

SmallVector<Spot> Anchors::predecessors(Spot S) {
  SmallVector<Spot> Found;
  for (; S; S = S.parent())
    if (Spot Before = Code.previousSibling(S);
        Before && S.model().Is == Role::Statement && !key(Before).empty())
      Found.push_back(Before);
  return Found;
}

bool Anchors::fitsContext(Spot S, const Anchor &A) {
  const SmallVector<Spot> Around = surroundings(S);
  return A.Within.size() <= Around.size() &&
         std::equal(A.Within.rbegin(), A.Within.rend(), Around.begin(),
                    [&](StringRef Text, Spot Outer) {
                      return key(Text) == key(Outer);
                    }) &&
         (A.After.empty() || llvm::any_of(predecessors(S), [&](Spot Before) {
            return key(A.After) == key(Before);
          }));
}

static Event opposite(Event E) {
  constexpr std::pair<Event, Event> Pairs[] = {
      {Event::True, Event::False},
      {Event::EffectiveTrue, Event::EffectiveFalse}};
  for (auto [True, False] : Pairs)
    if (E == True || E == False)
      return E == True ? False : True;
  return E;
}

/// The claims about those \p Candidates that read \p Text. An expression's
/// heading lacks its negation, but the user may well write that.
SmallVector<Claim> Anchors::named(ArrayRef<Spot> Candidates, StringRef Text,
                                  Event Never) {
  const std::string &Plain = key(Text);
  auto IsNegationOf = [&](Spot S) {
    return S.model().IsNegated &&
           (Plain == negatedKey(S, false) || Plain == negatedKey(S, true));
  };
  SmallVector<Claim> Found;
  for (Spot S : Candidates) {
    const bool IsPlain = !Plain.empty() && key(S) == Plain;
    const Claim C = {S, IsPlain ? Never : opposite(Never)};
    if ((IsPlain || IsNegationOf(S)) && !statedBy(Code, C).empty())
      Found.push_back(C);
  }
  return Found;
}

SmallVector<Claim> Anchors::find(const SourceFile &File,
                                 const JustifyingComment &C) {
  if (C.Code.empty() && C.Never.value_or(Event::Started) == Event::Started) {
    if (Spot Subject = subjectOf(Code, File, C))
      return {Claim{Subject}};
    return {};
  }

  const Spot Next = nextAfter(Code, File, C.NextToken);
  if (!trails(File, C) && !Next)
    return {};
  const uint32_t Line = trails(File, C) ? lineBefore(File, C) : Next.line();
  const ArrayRef<Spot> OnLine = Code.spotsOnLines(File, Line, Line);
  std::vector<Spot> Candidates = OnLine.vec();
  for (Spot S : OnLine)
    if (isStatement(S.model().Kind))
      for (Spot Part : Code.withExpressions(S))
        if (Part.at().File == &File && Part.line() != Line)
          Candidates.push_back(Part);
  if (!C.Code.empty())
    return named(Candidates, C.Code, *C.Never);

  // Without a name, it means the outermost: a statement before a decision, and
  // that before a term. A value is then as written, after any negation.
  std::array<SmallVector<Claim>, 3> ByRank;
  for (Spot S : Candidates) {
    const Item &I = S.model();
    const Claim Meant = {S, I.IsNegated ? opposite(*C.Never) : *C.Never};
    if (!llvm::all_of(statedBy(Code, Meant), [](const ObligationResult *O) {
          return O->status() == Status::Constant;
        }))
      ByRank[I.Is == Role::Operand ? 2 : !isStatement(I.Kind) && S.Index]
          .push_back(Meant);
  }
  for (const SmallVector<Claim> &Claims : ByRank)
    if (!Claims.empty())
      return Claims;
  return {};
}

const Anchors::SpotsByKey &Anchors::index(const SourceFile &File,
                                          StringRef Function) {
  auto [Entry, IsNew] = Indices.try_emplace({&File, Function.str()});
  SpotsByKey &Index = Entry->second;
  if (!IsNew)
    return Index;
  for (FunctionResult *F : Code.functions(File)) {
    if (F->Name != Function)
      continue;
    for (ItemIndex I : llvm::seq(F->Items.size())) {
      const Spot S = {F, I};
      if (S.at().File != &File)
        continue;
      if (!I)
        Index[""].push_back(S);
      for (StringRef Key :
           {StringRef(key(S)), negatedKey(S, false), negatedKey(S, true)})
        if (!Key.empty())
          Index[Key].push_back(S);
    }
  }
  return Index;
}

SmallVector<Claim> Anchors::find(const SourceFile &File, const Anchor &A,
                                 Event Never) {
  const SmallVector<Spot, 1> Candidates =
      index(File, A.Function).lookup(key(A.Code));
  SmallVector<Claim> Found;
  if (!A.Code.empty())
    Found = named(Candidates, A.Code, Never);
  else
    for (Spot Function : Candidates)
      if (!statedBy(Code, {Function, Never}).empty())
        Found.push_back({Function, Never});
  llvm::erase_if(Found, [&](const Claim &C) { return !fitsContext(C.Of, A); });
  return Found;
}

bool Anchors::mayBeSkipped(const SourceFile &File, const Anchor &A) {
  const size_t NumTokens = File.lexed().Tokens.size();
  const StringRef Skipped = skippedKey({&File, 0, uint32_t(NumTokens - 1)});
  StringRef Name = StringRef(A.Function).split("::<lambda>").first;
  Name = Name.substr(Name.rfind(':') + 1);
  if (Skipped.contains(key(Name)) && Skipped.contains(key(A.Code)))
    return true;
  return !A.Code.empty() &&
         llvm::any_of(Code.functions(File), [&](FunctionResult *F) {
           return F->Name == A.Function && F->At.File &&
                  StringRef(skippedKey(Code.wholeFunction({F, 0})))
                      .contains(key(A.Code));
         });
}

bool Anchors::hasSkippedTwin(Spot S, const Anchor &A) {
  // A term such as `n` is found in any text; its statement is not.
  while (S.Index && (!isStatement(S.model().Kind) || S.isHidden()) &&
         !isLabelledBlock(S))
    S = S.parent();
  if (!S.Index || !S.Function->At.File)
    return false;
  const StringRef Skipped = skippedKey(Code.wholeFunction(S));
  return !key(S).empty() && Skipped.contains(key(S)) &&
         Skipped.contains(key(A.After));
}

std::optional<Anchor> Anchors::anchorFor(const Claim &C) {
  const Spot S = C.Of;
  Anchor A{S.Function->Name.str()};
  auto IsUnique = [&] {
    return find(*S.at().File, A, C.Never) == SmallVector<Claim>{C} &&
           !hasSkippedTwin(S, A);
  };
  if (!S.Index && IsUnique())
    return A;
  A.Code = heading(S);
  if (A.Code.empty())
    return std::nullopt;

  // `return -1` or `n` says too little, even where it is unique today.
  const SmallVector<Spot> Around = surroundings(S);
  const ItemKind Kind = S.model().Kind;
  const bool SpeaksForItself = Kind >= ItemKind::If && Kind <= ItemKind::Try;
  const size_t Least = !SpeaksForItself && Around.size() > 1;
  SmallVector<Spot> Afters = predecessors(S);
  Afters.insert(Afters.begin(), Spot());
  // More context than this would make an entry that no edit leaves intact.
  constexpr size_t Most = 8;
  for (Spot After : ArrayRef(Afters).take_front(Most)) {
    A.After = After ? heading(After) : "";
    A.Within.clear();
    for (size_t Depth = 0; Depth <= std::min(Most, Around.size()); ++Depth) {
      if (Depth)
        A.Within.insert(A.Within.begin(), heading(Around[Depth - 1]));
      if (Depth >= Least && IsUnique())
        return A;
    }
  }
  return std::nullopt;
}

} // namespace gbt
