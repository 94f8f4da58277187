// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/ConfigHeader.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Features/Mentions.h"
#include "gbt/Support/Lines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

/// Splits off the start of \p Gap, which lies between two tokens: a comment, a
/// line's end or another character.
static StringRef takePiece(StringRef &Gap) {
  size_t Length = Gap.starts_with("\r\n") ? 2 : 1;
  if (Gap.starts_with("/*")) {
    Length = std::min(Gap.find("*/", 2), Gap.size()) + 2;
  } else if (Gap.starts_with("//")) {
    Length = Gap.find_first_of("\r\n");
    while (Length != StringRef::npos && Gap[Length - 1] == '\\')
      Length = Gap.find_first_of(
          "\r\n", Length + (Gap.substr(Length, 2) == "\r\n" ? 2 : 1));
  }
  const StringRef Piece = Gap.take_front(Length);
  Gap = Gap.substr(Length);
  return Piece;
}

static bool endsLine(StringRef Piece) {
  return Piece.front() == '\n' || Piece.front() == '\r';
}

/// The text of \p File between \p Token, which may be past the end, and the one
/// before it. The result points into \p Text, a copy of that of the file.
static StringRef gapBefore(const LexedFile &File, uint32_t Token,
                           StringRef Text) {
  return Text.slice(
      Token ? File.Tokens[Token - 1].Offset + File.Tokens[Token - 1].Length
            : lineStarts(Text).front(),
      Token < File.Tokens.size() ? File.Tokens[Token].Offset : Text.size());
}

/// The comments in \p Gap that are the first thing on a line without tokens.
static SmallVector<StringRef> leadingComments(StringRef Gap, bool StartsFile,
                                              bool EndsFile) {
  SmallVector<StringRef> Comments;
  StringRef Leading;
  for (bool IsFirst = StartsFile; !Gap.empty();) {
    const StringRef Piece = takePiece(Gap);
    if (Piece.front() == '/' && std::exchange(IsFirst, false))
      Leading = Piece;
    IsFirst |= endsLine(Piece);
    if (!Leading.empty() && (endsLine(Piece) || (EndsFile && Gap.empty())))
      Comments.push_back(std::exchange(Leading, {}));
  }
  return Comments;
}

/// Tells `// #define TIMEOUT to the number of seconds` from a value.
static bool isProse(Spellings Tokens) {
  constexpr StringRef Specifiers[] = {"const",  "extern", "long",     "short",
                                      "signed", "static", "unsigned", "struct"};
  auto IsWord = [](StringRef Token) { return llvm::isAlnum(Token.front()); };
  for (auto [First, Second] : llvm::zip(Tokens, Tokens.drop_front()))
    if (IsWord(First) && IsWord(Second) &&
        !llvm::is_contained(Specifiers, First))
      return true;
  const bool IsPlaceholder =
      Tokens.front() == "<" && !llvm::is_contained(Tokens, ".");
  return IsPlaceholder || StringRef(".,:?!").contains(Tokens.back());
}

void ConfigHeader::readComment(StringRef Comment, bool IsConditional) {
  StringRef Content = Comment.drop_front(2);
  const bool IsBlock = Comment.starts_with("/*") && Content.consume_back("*/");
  const SmallVector<StringRef> Tokens = splitTokens(Content);
  if (Content.find_first_of("\r\n") != StringRef::npos || Tokens.size() < 3 ||
      Tokens[0] != "#" || (Tokens[1] != "define" && Tokens[1] != "undef") ||
      !isIdentifier(Tokens[2]) || *Tokens[2].end() == '(')
    return;
  const Spellings Value = ArrayRef(Tokens).drop_front(3);
  if (!Value.empty() && (Tokens[1] == "undef" || isProse(Value)))
    return;

  MacroSetting &Setting = Settings[Tokens[2].str()];
  if (!Value.empty() && !Setting.IsDefined && Setting.Text.empty())
    Setting.Text.assign(Value.front().begin(), Value.back().end());
  // A comment that starts here would swallow lines once this one is live.
  const StringRef Rest = Content.substr(Tokens.back().end() - Content.begin());
  const bool TakesAll = IsBlock || Rest.count("/*") != Rest.count("*/");
  if (!IsConditional)
    Lines.push_back(
        {Tokens[2].str(), false, size_t(Comment.begin() - Text.data()),
         size_t((TakesAll ? Comment.end() : Rest.begin()) - Text.data())});
}

/// What the directives around \p Line ask, or around the text just before it.
static Condition writtenAt(ArrayRef<FamilyArm> Arms, uint32_t Line) {
  for (const FamilyArm &Arm : llvm::reverse(Arms))
    if (Arm.Line < Line && Line <= Arm.EndLine)
      return Arm.Written;
  return {};
}

static size_t topOf(const LexedFile &File, ArrayRef<FamilyArm> Arms) {
  ArrayRef<Directive> All = File.Directives;
  if (Arms.empty() || !Arms.front().IsGuard || All[0].Begin != 0 ||
      All[0].Is != Directive::Kind::If)
    return lineStarts(File.Text).front();
  const Directive &Last =
      All[All[1].Is == Directive::Kind::Define && All[1].Begin == All[0].End];
  StringRef Gap = gapBefore(File, Last.End, File.Text);
  while (!Gap.empty() && !endsLine(takePiece(Gap)))
    ;
  return Gap.begin() - File.Text.data();
}

ConfigHeader::ConfigHeader(std::string Path, const LexedFile &File,
                           ArrayRef<FamilyArm> Arms)
    : Path(std::move(Path)), Text(File.Text), Top(topOf(File, Arms)) {
  ArrayRef<Directive> Ahead = File.Directives;
  for (uint32_t Token = 0; Token <= File.Tokens.size();) {
    const bool IsEnd = Token == File.Tokens.size();
    const Condition Written =
        IsEnd ? Condition() : writtenAt(Arms, File.Tokens[Token].Line);
    for (StringRef Comment :
         leadingComments(gapBefore(File, Token, Text), Token == 0, IsEnd))
      readComment(Comment, !Written.isTrue());
    if (Ahead.empty() || Ahead.front().Begin != Token) {
      ++Token;
      continue;
    }

    const Directive &D = Ahead.front();
    Ahead = Ahead.drop_front();
    Token = D.End;
    const std::optional<MacroDirective> M = readMacroDirective("", File, D);
    const size_t Begin = File.Tokens[D.Begin].Offset;
    if (!M || M->IsFunctionLike || Begin < Top ||
        !(Written.isTrue() || Written == !Condition::defined(M->Name)))
      continue;
    Lines.push_back(
        {M->Name, true, Begin,
         size_t(File.spelling(D.End - 1).end() - File.Text.data())});
    MacroSetting &Setting = Settings[M->Name];
    Setting.IsDefined = M->Defines;
    if (M->Defines)
      Setting.Text = M->Text;
  }
  // These lie outside of the guard, and would be read again and again.
  std::erase_if(Lines, [&](const Line &L) { return L.Begin < Top; });
}

bool ConfigHeader::hasLineFor(StringRef Macro) const {
  return llvm::any_of(Lines, [&](const Line &L) { return L.Macro == Macro; });
}

static std::string directiveFor(StringRef Macro, const MacroSetting &Setting) {
  if (!Setting.IsDefined)
    return ("/* #undef " + Macro + " */").str();
  return ("#define " + Macro + (Setting.Text.empty() ? "" : " ") + Setting.Text)
      .str();
}

void ConfigHeader::write(const MacroSettings &Wanted,
                         const MacroSettings &Added, raw_ostream &OS) const {
  const StringRef Whole = Text;
  const StringRef Newline = Whole.contains("\r\n") ? "\r\n"
                            : Whole.contains('\r') ? "\r"
                                                   : "\n";
  OS << Whole.take_front(Top);
  for (const auto &[Macro, Setting] : Added)
    OS << directiveFor(Macro, Setting) << Newline;

  // Live lines all change. Of comments, only the first, and only if need be.
  llvm::StringSet<> HasLine;
  for (const Line &L : Lines)
    if (L.IsLive)
      HasLine.insert(L.Macro);
  size_t Copied = Top;
  for (const Line &L : Lines) {
    auto New = Wanted.find(L.Macro);
    if (New == Wanted.end() || New->second == Settings.at(L.Macro) ||
        (!New->second.IsDefined && !Settings.at(L.Macro).IsDefined) ||
        (!L.IsLive && !HasLine.insert(L.Macro).second))
      continue;
    OS << Whole.slice(Copied, L.Begin) << directiveFor(L.Macro, New->second);
    for (size_t N = lineStarts(Whole.slice(L.Begin, L.End)).size(); N > 1; --N)
      OS << Newline;
    Copied = L.End;
  }
  OS << Whole.drop_front(Copied);
}

} // namespace gbt
