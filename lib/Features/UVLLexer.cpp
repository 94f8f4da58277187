// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "UVLLexer.h"
#include "Readers.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::uvl {

StringRef Token::unquoted() const {
  return Is == Kind::Quoted || Is == Kind::String
             ? Text.drop_front().drop_back()
             : Text;
}

namespace {

class Lexer {
public:
  Lexer(StringRef Path, StringRef Text) : Path(Path), Rest(Text) {}
  Expected<std::vector<Line>> outline();

private:
  /// The lines of one depth that later ones may still join.
  struct Level {
    StringRef Indent;
    std::vector<Line> *Lines;
  };

  Error readLine(Line &L);
  Expected<Token> readToken();
  Error place(Line L, StringRef Indent);
  SourceLine at(unsigned Number) const { return {Path.str(), Number}; }

  StringRef Path, Rest;
  unsigned LineNumber = 1;
  SmallVector<Level> Levels;
};

} // namespace

static bool startsWord(char C) {
  return llvm::isAlpha(C) || C == '_' || !llvm::isASCII(C);
}

static bool continuesWord(char C) {
  return startsWord(C) || llvm::isDigit(C) || StringRef("#%?\\';").contains(C);
}

/// Zero if \p Text starts with no number. The dots of "1..2" are not its own.
static size_t numberLength(StringRef Text) {
  StringRef Rest = Text.drop_while(llvm::isDigit);
  if (Rest.size() > 1 && Rest[0] == '.' && llvm::isDigit(Rest[1]))
    Rest = Rest.drop_front().drop_while(llvm::isDigit);
  return Text.size() - Rest.size();
}

Expected<Token> Lexer::readToken() {
  auto Take = [&](Token::Kind Is, size_t Length) {
    const Token T{Is, Rest.take_front(Length), LineNumber};
    Rest = Rest.substr(Length);
    return T;
  };
  // Text from a web page is often indented with no-break spaces.
  if (Rest.starts_with("\u00A0"))
    return malformed(at(LineNumber),
                     "a no-break space; replace it with a plain one");
  const char First = Rest.front();
  if (startsWord(First))
    return Take(Token::Kind::Word, Rest.take_while(continuesWord).size());
  if (const size_t Length = numberLength(Rest))
    return Take(Token::Kind::Number, Length);
  if (First == '"' || First == '\'') {
    const size_t End = Rest.find_first_of(First == '"' ? "\"\n" : "'\n", 1);
    if (End == StringRef::npos || Rest[End] != First)
      return malformed(at(LineNumber),
                       "the closing " + Twine(First) + " is missing");
    return Take(First == '"' ? Token::Kind::Quoted : Token::Kind::String,
                End + 1);
  }
  for (StringRef Symbol : {"<=>", "=>", "==", "!=", "<=", ">=", ".."})
    if (Rest.starts_with(Symbol))
      return Take(Token::Kind::Symbol, Symbol.size());
  return Take(Token::Kind::Symbol, 1);
}

Error Lexer::readLine(Line &L) {
  SmallVector<Token> Open;
  while (!(Rest = Rest.ltrim(" \t\f\v")).empty()) {
    if (Rest.consume_front("\n")) {
      ++LineNumber;
      if (Open.empty())
        break;
    } else if (Rest.starts_with("//")) {
      Rest = Rest.substr(Rest.find('\n'));
    } else if (Rest.starts_with("/*")) {
      const size_t End = Rest.find("*/", 2);
      if (End == StringRef::npos)
        return malformed(at(LineNumber), "this comment has no '*/'");
      LineNumber += Rest.take_front(End).count('\n');
      Rest = Rest.drop_front(End + 2);
    } else {
      Expected<Token> T = readToken();
      if (!T)
        return T.takeError();
      L.Tokens.push_back(*T);
      if (llvm::is_contained<StringRef>({"(", "[", "{"}, T->Text))
        Open.push_back(*T);
      else if (!Open.empty() &&
               llvm::is_contained<StringRef>({")", "]", "}"}, T->Text))
        Open.pop_back();
      if (Open.size() > MaxNesting)
        return nestedTooDeeply(at(LineNumber), "brackets are");
    }
  }
  if (!Open.empty())
    return malformed(at(Open.back().Line),
                     "this '" + Open.back().Text + "' is never closed");
  return Error::success();
}

/// Indentation is compared as text, so no width of a tab is assumed.
Error Lexer::place(Line L, StringRef Indent) {
  const SourceLine At = at(L.Tokens.front().Line);
  const StringRef Above = Levels.back().Indent;
  if (Levels.front().Lines->empty()) {
    Levels.front().Indent = Indent;
  } else if (Indent != Above && Indent.starts_with(Above)) {
    // A feature and its group take a level each.
    if (Levels.size() > 2 * MaxNesting)
      return nestedTooDeeply(At, "features are");
    Levels.push_back({Indent, &Levels.back().Lines->back().Children});
  }
  while (!Levels.empty() && Levels.back().Indent != Indent)
    Levels.pop_back();
  if (Levels.empty())
    return malformed(At, Above.starts_with(Indent)
                             ? "this indentation matches no line above"
                             : "this line and the one above differ in their "
                               "tabs and spaces; indent with one of the two");
  Levels.back().Lines->push_back(std::move(L));
  return Error::success();
}

Expected<std::vector<Line>> Lexer::outline() {
  std::vector<Line> Top;
  Levels.push_back({"", &Top});
  while (!Rest.empty()) {
    const StringRef Indent = Rest.take_front(Rest.find_first_not_of(" \t"));
    Line L;
    if (Error E = readLine(L))
      return E;
    if (L.Tokens.empty())
      continue;
    L.Tokens.push_back({Token::Kind::End, "", L.Tokens.back().Line});
    if (Error E = place(std::move(L), Indent))
      return E;
  }
  return Top;
}

Expected<std::vector<Line>> outline(StringRef Path, StringRef Text) {
  return Lexer(Path, Text).outline();
}

} // namespace gbt::uvl
