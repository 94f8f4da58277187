// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace gbt {

static bool isWordByte(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
}

bool isIdentifier(StringRef Spelling) {
  return !Spelling.empty() && !llvm::isDigit(Spelling.front()) &&
         llvm::all_of(Spelling, isWordByte);
}

static size_t tokenLength(StringRef Text) {
  const char First = Text.front();
  if (llvm::isDigit(First))
    return Text.find_if_not([](char C) { return isWordByte(C) || C == '\''; });
  if (isWordByte(First))
    return Text.find_if_not(isWordByte);
  if (First == '"' || First == '\'') {
    size_t End = 1;
    while (End < Text.size() && Text[End] != First)
      End += Text[End] == '\\' ? 2 : 1;
    return End + 1;
  }
  constexpr StringRef Pairs[] = {
      "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##", "::", "->"};
  return llvm::is_contained(Pairs, Text.take_front(2)) ? 2 : 1;
}

SmallVector<StringRef> splitTokens(StringRef Text) {
  SmallVector<StringRef> Tokens;
  while (true) {
    Text = Text.ltrim(" \t\r\n\v\f\\");
    if (Text.empty())
      return Tokens;
    if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
    } else if (Text.consume_front("//")) {
      Text = Text.split('\n').second;
    } else {
      Tokens.push_back(Text.take_front(tokenLength(Text)));
      Text = Text.drop_front(Tokens.back().size());
    }
  }
}

std::string joinTokens(Spellings Tokens) {
  std::string Text;
  StringRef Last;
  bool InHeaderName = false;
  for (StringRef Token : Tokens) {
    const bool IsGlued = Last.empty() || InHeaderName || Token == ")" ||
                         Token == "," || Token == "::" || Last == "::" ||
                         Last == "(" || Last == "!" || Last == "~" ||
                         (Token == "(" && isIdentifier(Last));
    Text += IsGlued ? "" : " ";
    Text += Token;
    InHeaderName = InHeaderName ? Token != ">"
                                : Token == "<" && (Last == "(" || Last.empty());
    Last = Token;
  }
  return Text;
}

SmallVector<StringRef> macrosOf(Spellings Tokens) {
  constexpr StringRef Keywords[] = {"defined", "true", "false",
                                    "and",     "or",   "not"};
  SmallVector<StringRef> Names;
  for (size_t At = 0; At < Tokens.size(); ++At) {
    StringRef Token = Tokens[At];
    if (isIdentifier(Token) && !llvm::is_contained(Keywords, Token) &&
        !llvm::is_contained(Names, Token))
      Names.push_back(Token);
    // What __has_include and its like ask about is no macro.
    if (Token.starts_with("__has_") && At + 1 < Tokens.size() &&
        Tokens[At + 1] == "(")
      while (At < Tokens.size() && Tokens[At] != ")")
        ++At;
  }
  return Names;
}

SmallVector<StringRef> macrosOf(const Atom &A) {
  return macrosOf(splitTokens(A.Name));
}

bool isPlatformMacro(StringRef Name) {
  static const llvm::Regex Known(
      // The names that C reserves, and what compilers define beyond them.
      "^(_[_A-Z].*|linux|unix|i386|sun|WIN32|WIN64|"
      // <limits.h>, <stdint.h>, <float.h> and <endian.h>.
      "CHAR_BIT|(S?S|U)?(CHAR|SHRT|INT|LONG|LLONG|SIZE)_(MIN|MAX)|"
      "U?INT(_LEAST|_FAST)?(8|16|32|64|PTR|MAX)_(MIN|MAX)|"
      "(PTRDIFF|WCHAR|PATH)_(MIN|MAX)|(FLT|L?DBL)_(MANT_DIG|DIG|RADIX)|"
      "BYTE_ORDER|(BIG|LITTLE)_ENDIAN)$");
  return Known.match(Name);
}

} // namespace gbt
