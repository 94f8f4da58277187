// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/SourceFile.h"
#include "gbt/Support/Lines.h"

namespace gbt {

SourceFile::SourceFile(FileName Name, LexedFile Lexed)
    : Name(std::move(Name)), Lexed(std::move(Lexed)),
      LineStarts(lineStarts(this->Lexed.Text)) {}

Position SourceFile::position(uint32_t Offset) const {
  Offset = std::max(Offset, LineStarts.front());
  uint32_t Line = llvm::upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {Line, Offset - LineStarts[Line - 1] + 1};
}

Position SourceFile::position(const SpelledToken &Token) const {
  return {Token.Line, Token.Offset - LineStarts[Token.Line - 1] + 1};
}

uint32_t SourceFile::numLines() const {
  return LineStarts.size() - (LineStarts.back() == Lexed.Text.size() ? 1 : 0);
}

StringRef SourceFile::line(uint32_t Number) const {
  size_t End =
      Number < LineStarts.size() ? LineStarts[Number] : StringRef::npos;
  return StringRef(Lexed.Text).slice(LineStarts[Number - 1], End).rtrim("\r\n");
}

Position Range::begin() const {
  return File->position(File->lexed().Tokens[First]);
}

Position Range::end() const {
  const SpelledToken &Token = File->lexed().Tokens[Last];
  return File->position(Token.Offset + Token.Length);
}

std::string Range::text(size_t Limit) const {
  const LexedFile &Lexed = File->lexed();
  std::string Text;
  uint32_t End = Lexed.Tokens[First].Offset;
  for (uint32_t Token = First; Token <= Last && Text.size() <= Limit; ++Token) {
    if (Lexed.Tokens[Token].Offset != End)
      Text += ' ';
    Text += Lexed.spelling(Token);
    End = Lexed.Tokens[Token].Offset + Lexed.Tokens[Token].Length;
  }
  return Text;
}

} // namespace gbt
