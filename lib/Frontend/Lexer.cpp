// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/Lexer.h"
#include "gbt/Support/Lines.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

namespace gbt {

/// A language whose tokens are those of every other, or runs of them.
static clang::LangOptions widestLanguage() {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.RawStringLiterals = Language.LineComment = true;
  Language.Digraphs = Language.DollarIdents = true;
  return Language;
}

static Directive::Kind classifyDirective(StringRef Name) {
  return llvm::StringSwitch<Directive::Kind>(Name)
      .Case("if", Directive::Kind::If)
      .Case("ifdef", Directive::Kind::If)
      .Case("ifndef", Directive::Kind::If)
      .Case("else", Directive::Kind::Else)
      .StartsWith("elif", Directive::Kind::Else)
      .Case("endif", Directive::Kind::Endif)
      .Case("define", Directive::Kind::Define)
      .Default(Directive::Kind::Other);
}

/// Clang starts a token at a line splice that directly precedes it.
static StringRef dropLeadingSplices(StringRef Spelling) {
  while (Spelling.consume_front("\\\n") || Spelling.consume_front("\\\r\n"))
    ;
  return Spelling;
}

LexedFile lexFile(std::string Text) {
  LexedFile File{std::move(Text)};
  StringRef Buffer = File.Text;
  clang::LangOptions Language = widestLanguage();
  clang::Lexer Lexer(clang::SourceLocation(), Language, Buffer.begin(),
                     Buffer.begin(), Buffer.end());

  constexpr size_t UsualBytesPerToken = 6;
  File.Tokens.reserve(Buffer.size() / UsualBytesPerToken);
  const std::vector<uint32_t> LineStarts = lineStarts(Buffer);
  uint32_t Line = 1;
  bool InDirective = false;
  clang::Token T;
  for (Lexer.LexFromRawLexer(T); T.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(T)) {
    StringRef Spelling = dropLeadingSplices(
        {Lexer.getBufferLocation() - T.getLength(), T.getLength()});
    uint32_t Offset = Spelling.begin() - Buffer.begin();
    uint32_t Index = File.Tokens.size();
    while (Line < LineStarts.size() && LineStarts[Line] <= Offset)
      ++Line;
    File.Tokens.push_back({Offset, uint32_t(Spelling.size()), Line});

    if (T.isAtStartOfLine()) {
      InDirective = T.is(clang::tok::hash);
      if (InDirective)
        File.Directives.push_back({Directive::Kind::Other, Index, Index});
    }
    if (InDirective) {
      Directive &D = File.Directives.back();
      D.End = Index + 1;
      if (Index == D.Begin + 1)
        D.Is = classifyDirective(Spelling);
    }
  }
  return File;
}

} // namespace gbt
