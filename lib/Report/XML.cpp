// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "XML.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt {

std::string xmlText(StringRef Text) {
  std::string Result = printable(Text);
  for (size_t At = 0; At < Result.size(); ++At) {
    StringRef Character = StringRef(Result).substr(At, 3);
    if (Character == "\uFFFE" || Character == "\uFFFF")
      Result.replace(At, 3, "\uFFFD");
  }
  return Result;
}

void addText(pugi::xml_node Element, const char *Attribute, StringRef Text) {
  Element.append_attribute(Attribute) = xmlText(Text).c_str();
}

namespace {
struct XMLWriter : pugi::xml_writer {
  explicit XMLWriter(raw_ostream &OS) : OS(OS) {}
  void write(const void *Data, size_t Size) override {
    OS.write(static_cast<const char *>(Data), Size);
  }

  raw_ostream &OS;
};
} // namespace

void writeXML(raw_ostream &OS, const pugi::xml_document &Document) {
  XMLWriter Writer(OS);
  Document.save(Writer, " ");
}

} // namespace gbt
