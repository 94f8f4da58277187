// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/ConfigHeader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";

/// Where the first of \p Marks stands outside of quotes, or the size of \p
/// Text.
static size_t findUnquoted(StringRef Text, ArrayRef<StringRef> Marks) {
  char Quote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Quote) {
      if (Text[I] == Quote)
        Quote = 0;
      I += Text[I] == '\\';
    } else if (llvm::any_of(Marks, [&](StringRef Mark) {
                 return Text.drop_front(I).starts_with(Mark);
               })) {
      return I;
    } else if ((Text[I] == '"' || Text[I] == '\'') &&
               Text.drop_front(I + 1).contains(Text[I])) {
      Quote = Text[I];
    }
  }
  return Text.size();
}

/// Whether a block comment is open after \p Line.
static bool endsInComment(StringRef Line, bool IsInComment) {
  for (;; IsInComment = !IsInComment) {
    Line = Line.substr(IsInComment ? Line.find("*/")
                                   : findUnquoted(Line, {"/*", "//"}));
    if (!Line.consume_front(IsInComment ? "*/" : "/*"))
      return IsInComment;
  }
}

static size_t lengthOfLine(StringRef Text) {
  size_t End = Text.find('\n');
  while (End != StringRef::npos &&
         Text.take_front(End).rtrim('\r').ends_with('\\'))
    End = Text.find('\n', End + 1);
  return End == StringRef::npos ? Text.size() : End + 1;
}

void ConfigHeader::readDirective(Line &L) {
  StringRef Rest = StringRef(L.Text).ltrim();
  const size_t Begin = L.Text.size() - Rest.size();
  const bool IsInBlock = Rest.consume_front("/*");
  const bool IsLive = !IsInBlock && !Rest.consume_front("//");
  Rest = Rest.ltrim();
  if (!Rest.consume_front("#"))
    return;
  Rest = Rest.ltrim();
  const bool Defines = Rest.consume_front("define");
  if ((!Defines && !Rest.consume_front("undef")) || Rest == Rest.ltrim())
    return;
  const StringRef Name = Rest.ltrim().take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_'; });
  Rest = Rest.ltrim().drop_front(Name.size());
  if (Name.empty() || Rest.starts_with('(') ||
      (IsInBlock && !Rest.contains("*/")))
    return;

  const StringRef Body =
      Rest.take_front(IsInBlock ? Rest.find("*/")
                                : findUnquoted(Rest, {"/*", "//"}))
          .rtrim();
  L.Macro = Name;
  L.IsLive = IsLive;
  L.Begin = Begin;
  L.End = Body.end() - L.Text.data();
  if (IsInBlock)
    L.End = L.Text.find("*/", L.End) + 2;
  // A comment that starts here would swallow lines once this one is live.
  else if (!IsLive && endsInComment(Rest, false))
    L.End = StringRef(L.Text).rtrim().size();

  std::string Text;
  for (StringRef Part : llvm::split(Body, '\n')) {
    Part = Part.rtrim('\r');
    Part.consume_back("\\");
    Text += Part;
  }
  MacroSetting &Setting = Settings[L.Macro];
  if (IsLive)
    Setting.IsDefined = Defines;
  if (Defines && (IsLive || (!Setting.IsDefined && Setting.Text.empty())))
    Setting.Text = StringRef(Text).trim();
}

ConfigHeader::ConfigHeader(std::string Path, StringRef Text)
    : Path(std::move(Path)),
      HasByteOrderMark(Text.consume_front(ByteOrderMark)) {
  for (bool IsInComment = false; !Text.empty();) {
    Line &L = Lines.emplace_back();
    L.Text = Text.take_front(lengthOfLine(Text));
    Text = Text.drop_front(L.Text.size());
    if (!IsInComment)
      readDirective(L);
    IsInComment = endsInComment(L.Text, IsInComment);
  }
}

Expected<ConfigHeader> ConfigHeader::read(StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createStringError("cannot read the configuration header '" +
                                   Path + "': " + File.getError().message());
  return ConfigHeader(Path.str(), (*File)->getBuffer());
}

static std::string directiveFor(StringRef Macro, const MacroSetting &Setting) {
  if (!Setting.IsDefined)
    return ("/* #undef " + Macro + " */").str();
  return ("#define " + Macro + (Setting.Text.empty() ? "" : " ") + Setting.Text)
      .str();
}

void ConfigHeader::write(const MacroSettings &Wanted,
                         const MacroSettings &Added, raw_ostream &OS) const {
  if (HasByteOrderMark)
    OS << ByteOrderMark;
  for (const auto &[Macro, Setting] : Added)
    OS << directiveFor(Macro, Setting) << '\n';

  // Live lines all change. Of comments, only the first, and only if need be.
  llvm::StringSet<> HasLine;
  for (const Line &L : Lines)
    if (L.IsLive)
      HasLine.insert(L.Macro);
  for (const Line &L : Lines) {
    const StringRef Text = L.Text;
    auto New = Wanted.find(L.Macro);
    if (New == Wanted.end() || New->second == Settings.at(L.Macro) ||
        (!L.IsLive &&
         (!New->second.IsDefined || !HasLine.insert(L.Macro).second))) {
      OS << Text;
      continue;
    }
    OS << Text.take_front(L.Begin) << directiveFor(L.Macro, New->second);
    for (size_t N = Text.slice(L.Begin, L.End).count('\n'); N > 0; --N)
      OS << (Text.contains('\r') ? "\r\n" : "\n");
    OS << Text.drop_front(L.End);
  }
}

} // namespace gbt
