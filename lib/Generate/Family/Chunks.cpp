// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Cuts the code of a file into chunks, and guesses what each declares. Every
// arm of a group is read as if it were the one that is taken.

#include "Outline.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::family {

bool isAmong(StringRef Word, StringRef Words) {
  return !Word.empty() && llvm::is_contained(llvm::split(Words, ' '), Word);
}

bool isKeyword(StringRef Word) {
  static const llvm::StringSet<> Keywords = [] {
    llvm::StringSet<> Words;
    for (StringRef Each : llvm::split(
             "_Alignas _Atomic _Bool _Noreturn _Static_assert _Thread_local "
             "__asm __asm__ __attribute__ __declspec __extension__ __inline "
             "__inline__ __restrict __typeof__ alignas asm auto break case "
             "catch char const continue decltype default do double else enum "
             "extern float for goto if inline int long noexcept operator "
             "register restrict return short signed sizeof static "
             "static_assert struct switch throw typedef typeof union unsigned "
             "void volatile while",
             ' '))
      Words.insert(Each);
    return Words;
  }();
  return Keywords.contains(Word);
}

bool looksLikeMacro(StringRef Name) {
  return isIdentifier(Name) &&
         (Name.starts_with("_") || llvm::none_of(Name, llvm::isLower));
}

namespace {

enum class Bracket : uint8_t {
  /// Nothing within it is declared at file scope.
  Private,
  Body,
  Record,
  Enum,
  /// Anything within it may be: it holds a declarator, or a macro's arguments.
  Declarator,
};

/// How far a declaration has been read.
struct Progress {
  SmallVector<Bracket> Open;
  bool HasBegun = false, HasParameters = false, IsInitializer = false;
  /// The last of `struct`, `enum` and their kin that has had no braces yet.
  StringRef Key;
  /// The namespaces and linkage blocks around it.
  unsigned NumScopes = 0;
};

class Cutter {
public:
  Cutter(Outline &Code, uint32_t Index)
      : Code(Code), Index(Index), F(Code.Files[Index]),
        HasBody(F.Regions.size()) {}

  void run();

private:
  struct Group {
    Progress AtStart;
    size_t NumCuts = 0;
    SmallVector<Progress, 2> AtEnds;
    bool HasElse = false;
  };

  bool isMacro(StringRef Name) const {
    return Code.Macros.contains(Name) || looksLikeMacro(Name);
  }
  bool isDead(uint32_t Token) const {
    return Code.Regions[F.Regions[Token]].Presence.isFalse();
  }
  void cutAfter(uint32_t Token);
  void readDirective(const Directive &D);
  bool opensScope(uint32_t Token) const;
  Bracket kindOfParenthesis(uint32_t Token) const;
  void open(uint32_t Token);
  void close(uint32_t Token);
  bool isDeclared(uint32_t Token) const;
  void readName(uint32_t Token);
  void read(uint32_t Token);
  bool affectsAll(const Chunk &C) const;

  Outline &Code;
  const uint32_t Index;
  const UnitFile &F;
  Progress Now;
  std::vector<Group> Groups;
  /// The tokens with which a chunk ends.
  std::vector<uint32_t> Cuts;
  std::multimap<uint32_t, std::string> Declared;
  llvm::BitVector HasBody;
  /// Its brackets make no sense, so it is a single chunk.
  bool IsConfused = false;
};

} // namespace

void Cutter::cutAfter(uint32_t Token) {
  Cuts.push_back(Token);
  Now = {.NumScopes = Now.NumScopes};
}

void Cutter::readDirective(const Directive &D) {
  if (D.Is == Directive::Kind::If)
    Groups.push_back({Now, Cuts.size()});
  if (Groups.empty() ||
      (D.Is != Directive::Kind::Else && D.Is != Directive::Kind::Endif))
    return;
  Group &G = Groups.back();
  if (!isDead(D.Begin - 1))
    G.AtEnds.push_back(Now);
  Now = G.AtStart;
  G.HasElse |= nameOf(F.lexed(), D) == "else";
  if (D.Is == Directive::Kind::Else)
    return;
  if (!G.HasElse || G.AtEnds.empty())
    G.AtEnds.push_back(G.AtStart);
  // Text that is one declaration in any product must be one chunk.
  auto *Unfinished = llvm::find_if(G.AtEnds, std::mem_fn(&Progress::HasBegun));
  if (G.AtStart.HasBegun || Unfinished != G.AtEnds.end())
    Cuts.resize(std::min(Cuts.size(), G.NumCuts));
  Now = Unfinished != G.AtEnds.end() ? *Unfinished : G.AtEnds.front();
  if (!Now.HasBegun)
    Cuts.push_back(D.Begin);
  Groups.pop_back();
}

/// Whether the brace is that of `namespace a::b {` or of `extern "C" {`.
bool Cutter::opensScope(uint32_t Token) const {
  Token = F.before(Token);
  if (F.spelling(Token).starts_with("\""))
    return true;
  while (F.spelling(Token) != "namespace" &&
         (isIdentifier(F.spelling(Token)) || F.spelling(Token) == "::") &&
         !isAmong(F.spelling(Token), "struct class union enum"))
    Token = F.before(Token);
  return F.spelling(Token) == "namespace";
}

Bracket Cutter::kindOfParenthesis(uint32_t Token) const {
  const StringRef Before = F.spelling(F.before(Token));
  if (Now.IsInitializer ||
      (!Now.Open.empty() && Now.Open.back() == Bracket::Record) ||
      isAmong(Before, "__attribute__ __declspec _Alignas alignas asm __asm "
                      "__asm__ decltype typeof __typeof__ sizeof noexcept "
                      "_Static_assert static_assert"))
    return Bracket::Private;
  // `int (name)(void)` keeps a macro of that name away.
  const bool HoldsName = F.spelling(F.after(F.after(Token))) == ")" &&
                         F.spelling(F.after(F.after(F.after(Token)))) == "(";
  return isMacro(Before) || HoldsName ||
                 isAmong(F.spelling(F.after(Token)), "* & (") ||
                 (!Now.Open.empty() && Before != ")")
             ? Bracket::Declarator
             : Bracket::Private;
}

void Cutter::open(uint32_t Token) {
  const StringRef Sign = F.spelling(Token);
  const bool IsOutermost = Now.Open.empty();
  Bracket Kind = Bracket::Private;
  if (!IsOutermost && (Now.Open.back() == Bracket::Private ||
                       Now.Open.back() == Bracket::Body)) {
    // All within is as private.
  } else if (Sign == "(") {
    Kind = kindOfParenthesis(Token);
    const StringRef Before = F.spelling(F.before(Token));
    if (IsOutermost && Kind == Bracket::Private && !isKeyword(Before)) {
      Now.HasParameters = true;
      Now.Key = "";
    }
  } else if (Sign == "{" && IsOutermost && opensScope(Token)) {
    ++Now.NumScopes;
    return cutAfter(Token);
  } else if (Sign == "{" && !Now.Key.empty() && !Now.IsInitializer) {
    Kind =
        std::exchange(Now.Key, "") == "enum" ? Bracket::Enum : Bracket::Record;
  } else if (Sign == "{" && IsOutermost && !Now.IsInitializer) {
    Kind = Bracket::Body;
    // In `int f(a) int a; {`, semicolons have cut off the function's head.
    for (uint32_t At = Token;
         !Now.HasBegun && At != None && !isAmong(F.spelling(At), "( }");
         At = F.before(At))
      if (!Cuts.empty() && Cuts.back() >= At)
        Cuts.pop_back();
  }
  HasBody[Token] = Kind == Bracket::Body || (F.IsCXX && Sign == "{");
  Now.HasBegun = true;
  Now.Open.push_back(Kind);
}

void Cutter::close(uint32_t Token) {
  if (Now.Open.empty()) {
    IsConfused |= Now.NumScopes == 0 || F.spelling(Token) != "}";
    Now.NumScopes -= Now.NumScopes > 0;
    return cutAfter(Token);
  }
  if (Now.Open.pop_back_val() != Bracket::Body)
    return;
  const uint32_t Next = F.after(Token);
  const bool GoesOn = isAmong(F.spelling(Next), "; , * { catch") ||
                      (isIdentifier(F.spelling(Next)) &&
                       isAmong(F.spelling(F.after(Next)), "; , = ["));
  if (!GoesOn)
    cutAfter(Token);
}

bool Cutter::isDeclared(uint32_t Token) const {
  const StringRef Next = F.spelling(Token + 1);
  if (Now.Open.empty())
    return !Now.IsInitializer &&
           (Next.empty() || isAmong(Next, "( ; , = [ { : } #") ||
            isAmong(Next, "asm final") ||
            (isMacro(Next) && !F.spelling(Token).ends_with("_t")));
  if (Now.Open.back() == Bracket::Record)
    return !Now.Key.empty() && isAmong(Next, "{ : #");
  return Now.Open.back() == Bracket::Enum ||
         Now.Open.back() == Bracket::Declarator;
}

void Cutter::readName(uint32_t Token) {
  const StringRef Name = F.spelling(Token);
  if (isAmong(Name, "struct union enum") || (F.IsCXX && Name == "class")) {
    if (Now.Key != "enum" &&
        (Now.Open.empty() || Now.Open.back() == Bracket::Record))
      Now.Key = Name;
    return;
  }
  const bool IsMacro = Code.Macros.contains(Name);
  if (isKeyword(Name) || !(isDeclared(Token) ||
                           (IsMacro && Now.Open.empty() && !Now.IsInitializer)))
    return;
  if (!IsMacro) {
    Declared.emplace(Token, Name);
    return;
  }
  // What merely stands for a type or an attribute declares nothing.
  const llvm::StringSet<> Words = wordsBehind(Code, Name);
  HasBody[Token] = Words.contains("{");
  const bool IsCalled = F.spelling(Token + 1) == "(";
  const bool IsConstant = !Now.Open.empty() && !IsCalled;
  if (!HasBody[Token] && !IsCalled && (IsConstant || !isDeclared(Token)) &&
      llvm::none_of(Code.Macros.lookup(Name), [&](ChunkIndex Definition) {
        const Chunk &C = Code.Chunks[Definition];
        return llvm::any_of(llvm::seq(C.First, C.End), [&](uint32_t At) {
          return isAmong(Code.Files[C.File].spelling(At), "; ,");
        });
      }))
    return;
  // The name of a macro that pastes tells that more may be declared.
  if (!IsCalled || Words.contains("##"))
    Declared.emplace(Token, Name);
  for (StringRef Word : Words.keys())
    if (isIdentifier(Word) && !isKeyword(Word) && !Code.Macros.contains(Word))
      Declared.emplace(Token, Word);
  // In other products, it may be no macro.
  if (IsCalled && !looksLikeMacro(Name))
    Declared.emplace(Token, Name);
}

void Cutter::read(uint32_t Token) {
  const StringRef Word = F.spelling(Token);
  if (isAmong(Word, "( [ {"))
    return open(Token);
  if (isAmong(Word, ") ] }"))
    return close(Token);
  Now.HasBegun = true;
  if (isIdentifier(Word))
    return readName(Token);
  if (Word == ";")
    Now.Key = "";
  if (!Now.Open.empty())
    return;
  if (Word == ";")
    cutAfter(Token);
  else if (Word == "=" && F.spelling(F.before(Token)) != "operator")
    Now.IsInitializer = true;
  // That was the default argument of a template, or else the end of a value.
  else if (Word == "," || (F.IsCXX && Word.starts_with(">")))
    Now.IsInitializer = false;
}

/// Code runs before `main`, and C++ finds some functions by no name.
bool Cutter::affectsAll(const Chunk &C) const {
  llvm::StringSet<> Head;
  bool IsInitialized = false, Calls = false;
  for (uint32_t Token = C.First; Token < C.End; Token = F.after(Token)) {
    const StringRef Word = F.spelling(Token);
    if (Word == "{" && !IsInitialized)
      break;
    Calls |= IsInitialized && Word == "(";
    IsInitialized |= Word == "=";
    Head.insert(Word);
  }
  auto Has = [&](StringRef Words) {
    return llvm::any_of(llvm::split(Words, ' '),
                        [&](StringRef Word) { return Head.contains(Word); });
  };
  if (Has("constructor __constructor__ _Pragma"))
    return true;
  if (!F.IsCXX)
    return false;
  if (Has("operator template namespace") ||
      llvm::any_of(C.Declares, [](StringRef Name) {
        return isAmong(Name, "begin end get swap");
      }))
    return true;
  const bool IsFunction = F.spelling(C.End - 1) == "}";
  const bool IsOfBuiltinType =
      Has("bool char double float int long short unsigned void") && !Has("<");
  return !IsFunction &&
         !Has("class constexpr enum extern static_assert struct typedef union "
              "using") &&
         (Calls || !IsOfBuiltinType);
}

void Cutter::run() {
  ArrayRef<Directive> Ahead = F.lexed().Directives;
  const auto NumTokens = uint32_t(F.Regions.size());
  for (uint32_t Token = 0; Token < NumTokens; ++Token) {
    if (!Ahead.empty() && Ahead.front().Begin == Token) {
      readDirective(Ahead.front());
      Ahead = Ahead.drop_front();
    } else if (!F.InDirective[Token] && !isDead(Token)) {
      read(Token);
    }
  }
  if (IsConfused)
    Cuts.clear();
  Cuts.push_back(NumTokens - 1);

  uint32_t From = 0;
  for (uint32_t Last : Cuts) {
    Chunk C{Chunk::Kind::Code, Index, std::exchange(From, Last + 1), Last + 1};
    auto IsNoCode = [&](uint32_t At) {
      return F.InDirective[At] || isDead(At);
    };
    while (C.First < C.End && IsNoCode(C.First))
      ++C.First;
    while (C.First < C.End && IsNoCode(C.End - 1))
      --C.End;
    if (C.First >= C.End)
      continue;
    C.HasBody = HasBody.find_first_in(C.First, C.End) >= 0;
    for (auto Each = Declared.lower_bound(C.First);
         Each != Declared.lower_bound(C.End); ++Each)
      C.Declares.insert(Each->second);
    C.IsAlwaysNeeded = affectsAll(C) || (IsConfused && F.IsGiven);
    Code.Chunks.push_back(std::move(C));
  }
}

void addCodeChunks(Outline &Code, uint32_t File) { Cutter(Code, File).run(); }

} // namespace gbt::family
