// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ConfigHeaders.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Model/Arms.h"
#include "gbt/Support/Outputs.h"
#include "gbt/Support/Paths.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt::family {

namespace json = llvm::json;

std::string withoutSettings(const LexedFile &Header,
                            const ProductSpace &Space) {
  std::string Text = Header.Text;
  const std::vector<Arm> Arms = findArms(Header);
  for (const Directive &D : Header.Directives) {
    if ((D.Is != Directive::Kind::Define && nameOf(Header, D) != "undef") ||
        D.End < D.Begin + 3)
      continue;
    const StringRef Name = operandsOf(Header, D).front();
    bool IsSetting = llvm::any_of(
        Space.dimensions(), [&](auto &Each) { return Each.Macro == Name; });
    // Under a condition other than its own default's, it is no setting.
    for (ArmIndex A = armAround(Header, Arms, D.Begin); A != NoArm;
         A = Arms[A].Parent)
      IsSetting &=
          !Arms[A].Guard.empty() ||
          llvm::is_contained(
              operandsOf(Header, Header.Directives[Arms[A].Opening]), Name);
    if (!IsSetting)
      continue;
    const SpelledToken &Last = Header.Tokens[D.End - 1];
    std::replace_if(
        Text.begin() + Header.Tokens[D.Begin].Offset,
        Text.begin() + Last.Offset + Last.Length,
        [](char C) { return C != '\n' && C != '\r'; }, ' ');
  }
  return Text;
}

Expected<std::vector<std::string>> overlayHeaders(ArrayRef<std::string> Headers,
                                                  const ProductSpace &Space,
                                                  StringRef Folder) {
  if (Headers.empty())
    return std::vector<std::string>();
  Outputs Out;
  json::Array Roots;
  for (const std::string &Path : Headers) {
    auto Text = llvm::MemoryBuffer::getFile(Path);
    if (!Text)
      return llvm::createFileError(Path, Text.getError());
    const std::string Copy =
        inFolder(Folder, "config-" + std::to_string(Roots.size()) + ".h");
    if (Error E = Out.addFile(Copy, [&](raw_ostream &OS) {
          OS << withoutSettings(lexFile((*Text)->getBuffer().str()), Space);
        }))
      return E;
    Roots.push_back(json::Object{{"type", "file"},
                                 {"name", json::fixUTF8(Path)},
                                 {"external-contents", json::fixUTF8(Copy)}});
  }
  const std::string Map = inFolder(Folder, "config.json");
  if (Error E = Out.addFile(Map, [&](raw_ostream &OS) {
        OS << json::Value(json::Object{{"version", 0},
                                       {"use-external-names", false},
                                       {"roots", std::move(Roots)}});
      }))
    return E;
  if (Error E = Out.commit())
    return E;
  return std::vector<std::string>{"-ivfsoverlay", Map};
}

} // namespace gbt::family
