// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ProjectNames.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

std::vector<StringRef> spell(const LexedFile &File, ArrayRef<uint32_t> Tokens) {
  std::vector<StringRef> W;
  W.reserve(Tokens.size());
  for (uint32_t Token : Tokens)
    W.push_back(File.spelling(Token));
  return W;
}

static bool startsType(StringRef Word) {
  static const llvm::DenseSet<StringRef> Keywords = {
      "_Atomic",      "_Bool",    "_Thread_local", "auto",      "bool",
      "char",         "class",    "const",         "constexpr", "constinit",
      "decltype",     "double",   "enum",          "extern",    "float",
      "inline",       "int",      "long",          "mutable",   "register",
      "restrict",     "short",    "signed",        "static",    "struct",
      "thread_local", "typedef",  "typename",      "union",     "unsigned",
      "void",         "volatile", "__restrict"};
  return Keywords.contains(Word);
}

bool isName(StringRef Word) {
  static const llvm::DenseSet<StringRef> Keywords = {
      "break",    "case",     "catch",    "co_await",  "co_return", "co_yield",
      "continue", "default",  "delete",   "do",        "else",      "false",
      "final",    "for",      "goto",     "if",        "new",       "noexcept",
      "nullptr",  "override", "private",  "protected", "public",    "return",
      "sizeof",   "switch",   "template", "throw",     "true",      "try",
      "virtual",  "while"};
  return !Word.empty() &&
         (llvm::isAlpha(Word[0]) || Word[0] == '_' || Word[0] == '$' ||
          !llvm::isASCII(Word[0])) &&
         !Word.ends_with("\"") && !Word.ends_with("'") && !startsType(Word) &&
         !Keywords.contains(Word);
}

size_t endOf(Words W, size_t From, std::initializer_list<StringRef> Ends) {
  for (size_t Depth = 0; From < W.size(); ++From) {
    if (!Depth && (closes(W[From]) || isOneOf(W[From], Ends)))
      return From;
    Depth += opens(W[From]);
    Depth -= closes(W[From]);
  }
  return W.size();
}

size_t closing(Words W, size_t Open) { return endOf(W, Open + 1, {}); }

bool isBalanced(Words W) {
  std::string Open;
  for (StringRef Word : W) {
    if (opens(Word))
      Open += Word == "(" ? ')' : Word == "[" ? ']' : '}';
    else if (closes(Word) && !StringRef(Open).ends_with(Word))
      return false;
    else if (closes(Word))
      Open.pop_back();
  }
  return Open.empty();
}

/// As closing, for the `<` of template arguments.
static size_t closingAngle(Words W, size_t At) {
  for (int Depth = 0; At < W.size(); ++At) {
    if (opens(W[At]))
      At = closing(W, At);
    else if (W[At] == "<")
      ++Depth;
    else if (isOneOf(W[At], {">", ">>"}) && (Depth -= W[At].size()) <= 0)
      return At;
  }
  return W.size();
}

bool isDeclaration(Words W) {
  if (W.size() < 2 || startsType(W[0]))
    return W.size() >= 2;
  size_t At = W[0] == "::";
  while (At < W.size() && isName(W[At])) {
    if (++At < W.size() && W[At] == "<")
      At = closingAngle(W, At) + 1;
    if (At < W.size() && W[At] == "::") {
      ++At;
      continue;
    }
    while (At < W.size() && isOneOf(W[At], {"*", "&", "&&", "const"}))
      ++At;
    return At < W.size() && (isName(W[At]) || startsType(W[At]));
  }
  return false;
}

static bool isClassKey(StringRef Word) {
  return isOneOf(Word, {"class", "enum", "struct", "union"});
}

static bool isAnnotation(StringRef Word) {
  return isOneOf(Word, {"_Alignas", "_Atomic", "__asm__", "__attribute__",
                        "__declspec", "__typeof__", "alignas", "asm",
                        "decltype", "typeof"});
}

/// Reads the one that starts at \p At, perhaps with its type. \p IsConst is
/// what the type says.
static std::optional<DeclaredName> readDeclarator(Words W, size_t &At,
                                                  bool &IsConst) {
  DeclaredName D;
  bool HasName = false, IsSettled = false, IsPointerConst = false;
  bool PointsToCode = false;
  for (; At < W.size() && !isOneOf(W[At], {",", ";"}); ++At) {
    const StringRef Word = W[At];
    const StringRef Next = At + 1 < W.size() ? W[At + 1] : "";
    if (isAnnotation(Word) && Next == "(") {
      At = closing(W, At + 1);
    } else if (HasName && (Word == "=" || Word == ":")) {
      D.HasInitializer = true;
      At = endOf(W, At, {",", ";"});
      break;
    } else if (Word == "(" && !IsSettled && isOneOf(Next, {"*", "&"})) {
      // As in `int (*handler)(void)`, whose name is within.
    } else if (opens(Word)) {
      D.MayBeFunction |= Word == "(" && HasName && !IsSettled;
      // A function cannot change.
      PointsToCode |= Word == "(" && IsSettled && D.IsPointer;
      D.IsArray |= Word == "[" && HasName;
      D.HasInitializer |= HasName && !IsSettled && Word != "[";
      IsSettled |= HasName;
      At = closing(W, At);
    } else if (IsSettled || closes(Word)) {
      IsSettled = true;
    } else if (Word == "<") {
      At = closingAngle(W, At);
    } else if (Word == "*" || Word == "&") {
      D.IsPointer = true;
      IsPointerConst = Word == "&";
    } else if (Word == "const" || Word == "constexpr") {
      (D.IsPointer ? IsPointerConst : IsConst) = true;
    } else if (isName(Word) && (At == 0 || !isClassKey(W[At - 1]))) {
      D.Name = At;
      HasName = true;
    }
  }
  D.End = At = std::min(At, W.size());
  D.MentionsConst = IsConst;
  D.IsConstant = (IsConst || PointsToCode) && (!D.IsPointer || IsPointerConst);
  return HasName ? std::optional(D) : std::nullopt;
}

/// Whether \p Word, before a declared name, may stand for a class.
static bool mayNameClass(StringRef Word) {
  if (isOneOf(Word, {"auto", "class", "decltype", "struct", "union"}))
    return true;
  const bool IsInteger =
      Word.ends_with("_t") &&
      llvm::any_of(Words{"int8", "int16", "int32", "int64", "uint"},
                   [&](StringRef Start) { return Word.starts_with(Start); });
  return isName(Word) && !IsInteger && !isOneOf(Word, {"size_t", "std"});
}

SmallVector<DeclaredName, 2> declarators(Words W) {
  SmallVector<DeclaredName, 2> All;
  bool IsConst = false;
  size_t At = 0;
  do {
    if (std::optional<DeclaredName> D = readDeclarator(W, At, IsConst))
      All.push_back(*D);
  } while (At < W.size() && W[At++] == ",");
  for (DeclaredName &D : All)
    D.MayBeOfClass = llvm::any_of(W.take_front(All.front().Name), mayNameClass);
  return All;
}

void ProjectNames::addMacros(const LexedFile &File) {
  if (!WithMacros.insert(&File).second)
    return;
  for (const Directive &D : File.Directives) {
    if (D.Is != Directive::Kind::Define || D.End < D.Begin + 3)
      continue;
    std::vector<StringRef> Body =
        spell(File, llvm::to_vector(llvm::seq(D.Begin + 3, D.End)));
    const SpelledToken &Name = File.Tokens[D.Begin + 2];
    if (!Body.empty() && Body[0] == "(" &&
        File.Tokens[D.Begin + 3].Offset == Name.Offset + Name.Length) {
      const size_t End = std::min(closing(Body, 0) + 1, Body.size());
      const std::vector<StringRef> Parameters = Words(Body).take_front(End);
      Body = Words(Body).drop_front(End).vec();
      llvm::erase_if(Body, [&](StringRef Word) {
        return isName(Word) && llvm::is_contained(Parameters, Word);
      });
    }
    if (!isBalanced(Body))
      Body.push_back(Unbalanced);
    llvm::append_range(Macros[File.spelling(D.Begin + 2)], Body);
  }
}

void ProjectNames::addDeclaration(Words W, bool IsClass) {
  const Words Head = W.take_front(endOf(W, 0, {"="}));
  if (llvm::any_of(Head.take_front(endOf(W, 0, {"{"})), [](StringRef Word) {
        return isOneOf(Word, {"friend", "namespace", "operator",
                              "static_assert", "typedef", "using"});
      }))
    return;
  const bool IsMember = IsClass && !llvm::is_contained(Head, "static");
  for (const DeclaredName &D : declarators(W)) {
    if (IsMember && !D.MayBeFunction)
      Members.insert(W[D.Name]);
    if (IsMember || D.Name == 0)
      continue;
    Variable &V = Globals[W[D.Name]];
    V.IsConstant &= D.IsConstant;
    V.IsPointer |= D.IsPointer;
    V.MayBeOfClass |= D.MayBeOfClass;
    V.MayBeFunction &= D.MayBeFunction;
  }
}

void ProjectNames::addScope(Words W, bool IsClass, unsigned Depth) {
  constexpr unsigned MostDepth = 64;
  size_t Begin = 0;
  bool HasParameters = false, HasEquals = false, HasClassKey = false;
  auto StartAfter = [&](size_t End) {
    Begin = End + 1;
    HasParameters = HasEquals = HasClassKey = false;
  };
  for (size_t At = 0; At < W.size(); ++At) {
    const StringRef Word = W[At], Last = At > Begin ? W[At - 1] : "";
    const Words Head = W.slice(Begin, At - Begin);
    if (Word == ";") {
      addDeclaration(Head, IsClass);
      StartAfter(At);
    } else if (Word == ":" &&
               isOneOf(Last, {"public", "protected", "private"})) {
      StartAfter(At);
    } else if (Word == "<" && Last == "template") {
      At = closingAngle(W, At);
    } else if (Word == "{" && !HasEquals) {
      const size_t End = closing(W, At);
      const bool IsOpenScope =
          llvm::is_contained(Head, "namespace") || Last.starts_with("\"");
      if (Depth < MostDepth && (IsOpenScope || (HasClassKey && !HasParameters)))
        addScope(W.slice(At + 1, End - At - 1), !IsOpenScope, Depth + 1);
      if (IsOpenScope || HasParameters || Head.empty())
        StartAfter(End);
      At = End;
    } else if (opens(Word)) {
      HasParameters |= Word == "(" && !isAnnotation(Last);
      At = closing(W, At);
    } else {
      HasEquals |= Word == "=" && Last != "operator";
      // What precedes it was a macro without a semicolon, if anything.
      HasParameters &= !isClassKey(Word);
      HasClassKey |= isClassKey(Word);
    }
  }
}

void ProjectNames::addVariables(const LexedFile &File,
                                ArrayRef<uint32_t> Live) {
  if (WithVariables.insert(Live.data()).second)
    addScope(spell(File, Live), /*IsClass=*/false, 0);
}

void ProjectNames::addFunction(StringRef Name) {
  Functions.insert(unqualified(Name));
}

const ProjectNames::Variable *ProjectNames::global(StringRef Name) const {
  const auto Found = Globals.find(Name);
  if (Found == Globals.end() ||
      (Found->second.MayBeFunction && Functions.contains(Name)))
    return nullptr;
  return &Found->second;
}

llvm::SetVector<StringRef> ProjectNames::expand(Words W) const {
  llvm::SetVector<StringRef> All(W.begin(), W.end());
  for (size_t Next = 0; Next < All.size(); ++Next)
    if (const auto Macro = Macros.find(All[Next]); Macro != Macros.end())
      All.insert(Macro->second.begin(), Macro->second.end());
  return All;
}

} // namespace gbt
