// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Runtime/Prelude.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using llvm::formatv;
using llvm::StringRef;

constexpr StringRef QuietText =
#include "quiet.h.inc"
    ;
constexpr StringRef CountersText =
#include "counters.h.inc"
    ;
constexpr StringRef HostedText =
#include "linux.h.inc"

#include "sections.h.inc"

#include "hosted.c.inc"
    ;
constexpr StringRef BareText =
#include "bare.h.inc"
    ;
constexpr StringRef MarkersText =
#include "markers.h.inc"
    ;
constexpr StringRef InlineText =
#include "inline.h.inc"
    ;
constexpr StringRef ProbesText =
#include "probes.h.inc"
    ;

static std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  llvm::SmallVector<StringRef> Pieces;
  Text.split(Pieces, Old);
  return llvm::join(Pieces, New);
}

std::string withUnitNames(StringRef Code, uint64_t UnitHash) {
  return replaceAll(Code, "__gbt_", formatv("__gbt_{0:x-16}_", UnitHash).str());
}

/// The lines that assemble to \p Model.
static std::vector<std::string> modelDirectives(StringRef Model) {
  constexpr size_t BytesPerLine = 512;
  std::vector<std::string> Lines;
  for (; !Model.empty(); Model = Model.substr(BytesPerLine)) {
    std::string &Text = Lines.emplace_back(".ascii \"");
    for (unsigned char Byte : Model.take_front(BytesPerLine)) {
      // A digit could lengthen the escape before it.
      if (llvm::isAlpha(char(Byte))) {
        Text += char(Byte);
        continue;
      }
      Text += '\\';
      for (int Shift : {6, 3, 0})
        if (Byte >> Shift || Shift == 0)
          Text += char('0' + (Byte >> Shift & 7));
    }
    Text += "\"\n";
  }
  return Lines;
}

/// A draft has the names of these macros where their values belong.
static std::string defineContents(const PreludeOptions &Options) {
  if (Options.IsDraft)
    return withUnitNames("#define __gbt_model \"__gbt_model\"\n",
                         Options.UnitHash);
  std::string Text =
      withUnitNames(formatv("#define __gbt_hash {0:x16}\n"
                            "#define __gbt_num_counters {1}\n"
                            "#define __gbt_model \"\"",
                            Options.UnitHash, std::max(Options.NumCounters, 1U))
                        .str(),
                    Options.UnitHash);
  llvm::raw_string_ostream Out(Text);
  for (const std::string &Line : modelDirectives(Options.Model))
    (Out << " \\\n  \"").write_escaped(Line) << '"';
  return Text + '\n';
}

std::string completeDirectives(StringRef Directives, uint64_t DraftHash,
                               const PreludeOptions &Final) {
  const std::pair<StringRef, std::string> Gaps[] = {
      {"__gbt_hash", formatv("{0:x16}", Final.UnitHash)},
      {"__gbt_num_counters", std::to_string(Final.NumCounters)},
      {"__gbt_model", llvm::join(modelDirectives(Final.Model), "")},
      {"__gbt_", withUnitNames("__gbt_", Final.UnitHash)}};
  std::string Text = Directives.str();
  for (const auto &[Name, Value] : Gaps)
    Text = replaceAll(Text, withUnitNames(Name, DraftHash), Value);
  return Text;
}

static std::string defineParameters(const PreludeOptions &Options) {
  return formatv("#define __gbt_is_bare {0}\n"
                 "#define __gbt_is_atomic {1}\n"
                 "#define __gbt_is_hit_only {2}\n"
                 "#define __gbt_is_module {3}\n"
                 "#define __gbt_is_draft {4}\n",
                 int(Options.Runtime == RuntimeKind::Bare),
                 int(Options.IsAtomic), int(Options.IsHitOnly),
                 int(Options.IsModule), int(Options.IsDraft));
}

static std::string withCLinkage(const llvm::Twine &Code) {
  return ("#ifdef __cplusplus\nextern \"C\" {\n#endif\n" + Code +
          "#ifdef __cplusplus\n}\n#endif\n")
      .str();
}

/// Builds of old or embedded code define these keywords away on the command
/// line, which a launcher's compiler reads ahead of \p Code.
static std::string withKeywordsIntact(std::string Code) {
  for (StringRef Keyword : {"__asm__", "__attribute__", "__extension__",
                            "__inline__", "__volatile__", "register"})
    Code = formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n{1}"
                   "#pragma pop_macro(\"{0}\")\n",
                   Keyword, Code);
  return Code;
}

std::string makePrelude(const PreludeOptions &Options) {
  if (Options.Runtime == RuntimeKind::Markers)
    return withUnitNames(withCLinkage(InlineText + MarkersText) +
                             ProbesText.str(),
                         Options.UnitHash);
  StringRef Runtime =
      Options.Runtime == RuntimeKind::Bare ? BareText : HostedText;
  std::string Code = defineParameters(Options) +
                     withCLinkage(InlineText + CountersText + Runtime) +
                     ProbesText.str();
  return QuietText.str() + defineContents(Options) +
         withKeywordsIntact(withUnitNames(Code, Options.UnitHash)) +
         "#pragma GCC diagnostic pop\n";
}

} // namespace gbt
