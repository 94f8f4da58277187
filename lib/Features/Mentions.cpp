// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Mentions.h"
#include "gbt/Conditions/Expression.h"

namespace gbt {

static std::string withoutSplices(StringRef Spelling) {
  std::string Text;
  while (!Spelling.empty())
    if (!Spelling.consume_front("\\\r\n") && !Spelling.consume_front("\\\n") &&
        !Spelling.consume_front("\\\r")) {
      Text += Spelling.front();
      Spelling = Spelling.drop_front();
    }
  return Text;
}

/// The tokens of \p D from the one at \p Skip on, with one space for each gap.
static std::string textOf(const LexedFile &File, const Directive &D,
                          unsigned Skip) {
  std::string Text;
  for (uint32_t Token = D.Begin + Skip; Token < D.End; ++Token) {
    if (!Text.empty() &&
        File.spelling(Token - 1).end() != File.spelling(Token).begin())
      Text += ' ';
    Text += withoutSplices(File.spelling(Token));
  }
  return Text;
}

std::optional<MacroDirective>
readMacroDirective(StringRef Path, const LexedFile &File, const Directive &D) {
  const bool Defines = D.Is == Directive::Kind::Define;
  if (D.End < D.Begin + 3 ||
      (!Defines && File.spelling(D.Begin + 1) != "undef"))
    return std::nullopt;
  const StringRef Name = File.spelling(D.Begin + 2);
  return MacroDirective{.At = {Path.str(), File.Tokens[D.Begin].Line},
                        .Name = withoutSplices(Name),
                        .Defines = Defines,
                        .IsFunctionLike = Defines && *Name.end() == '(',
                        .Text = textOf(File, D, 3)};
}

void Mentions::add(StringRef Path, const LexedFile &File, bool IsConfigHeader) {
  if (!IsConfigHeader)
    for (uint32_t Token = 0; Token < File.Tokens.size(); ++Token)
      if (isIdentifier(File.spelling(Token)))
        Words.insert(File.spelling(Token));
  for (const Directive &D : File.Directives) {
    if (std::optional<MacroDirective> M = readMacroDirective(Path, File, D))
      Directives[M->Name].push_back(*M);
    if (D.End < D.Begin + 3 || File.spelling(D.Begin + 1) != "include")
      continue;
    if (const StringRef First = File.spelling(D.Begin + 2); First == "<")
      AngledHeaders.emplace(StringRef(textOf(File, D, 3)).split('>').first);
    else if (isIdentifier(First))
      IncludedMacros.insert(First);
  }
}

ArrayRef<MacroDirective> Mentions::directivesFor(StringRef Macro) const {
  const auto Found = Directives.find(Macro);
  if (Found == Directives.end())
    return {};
  return Found->second;
}

} // namespace gbt
