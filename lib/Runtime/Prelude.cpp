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

std::string withUnitNames(StringRef Code, uint64_t UnitHash) {
  constexpr StringRef Prefix = "__gbt_";
  llvm::SmallVector<StringRef> Pieces;
  Code.split(Pieces, Prefix);
  return llvm::join(Pieces, formatv("{0}{1:x-16}_", Prefix, UnitHash).str());
}

/// Defines `__gbt_model` as the directives that assemble to \p Model.
static std::string defineModel(StringRef Model, uint64_t UnitHash) {
  constexpr size_t BytesPerLine = 512;
  std::string Text = withUnitNames("#define __gbt_model \"\"", UnitHash);
  for (; !Model.empty(); Model = Model.substr(BytesPerLine)) {
    Text += " \\\n  \".ascii \\\"";
    for (unsigned char Byte : Model.take_front(BytesPerLine)) {
      // A digit could lengthen the escape before it.
      if (llvm::isAlpha(char(Byte))) {
        Text += char(Byte);
        continue;
      }
      Text += "\\\\";
      for (int Shift : {6, 3, 0})
        if (Byte >> Shift || Shift == 0)
          Text += char('0' + (Byte >> Shift & 7));
    }
    Text += R"(\"\n")";
  }
  return Text + '\n';
}

static std::string defineParameters(const PreludeOptions &Options) {
  return formatv("#define __gbt_hash {0:x16}\n"
                 "#define __gbt_num_probes {1}\n"
                 "#define __gbt_is_bare {2}\n"
                 "#define __gbt_is_atomic {3}\n"
                 "#define __gbt_is_hit_only {4}\n"
                 "#define __gbt_is_module {5}\n",
                 Options.UnitHash, std::max(Options.NumProbes, 1U),
                 int(Options.Runtime == RuntimeKind::Bare),
                 int(Options.IsAtomic), int(Options.IsHitOnly),
                 int(Options.IsModule));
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
  return QuietText.str() + defineModel(Options.Model, Options.UnitHash) +
         withKeywordsIntact(withUnitNames(Code, Options.UnitHash)) +
         "#pragma GCC diagnostic pop\n";
}

} // namespace gbt
