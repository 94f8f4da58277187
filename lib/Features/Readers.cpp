// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Readers.h"
#include "gbt/Support/PlacedError.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace gbt {

Error malformed(const SourceLine &At, const Twine &Message) {
  return llvm::make_error<PlacedError>(placeOf(At), Message);
}

Error nestedTooDeeply(const SourceLine &At, StringRef What) {
  return malformed(At, What + " nested more than " + Twine(MaxNesting) +
                           " deep, which is the limit");
}

Expected<std::string> readModelText(StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createStringError("cannot read the feature model '" + Path +
                                   "': " + File.getError().message());
  StringRef Bytes = (*File)->getBuffer();
  std::string Converted;
  if (const ArrayRef Raw(Bytes.data(), Bytes.size());
      llvm::hasUTF16ByteOrderMark(Raw) &&
      llvm::convertUTF16ToUTF8String(Raw, Converted))
    Bytes = Converted;
  Bytes.consume_front("\xEF\xBB\xBF");
  if (Bytes.contains('\0'))
    return malformed({Path.str()}, "this is not text; save it as UTF-8");

  std::string Text;
  while (!Bytes.empty()) {
    auto [Line, Rest] = Bytes.split('\r');
    (Text += Line) += '\n';
    Rest.consume_front("\n");
    Bytes = Rest;
  }
  return Text;
}

namespace {
struct ModelFormat {
  /// Match the name of a file, and one of its lines.
  StringRef Name, Line;
  Error (*Read)(StringRef, FeatureModel &);
};
} // namespace

constexpr ModelFormat Formats[] = {
    {"\\.uvl$", "^features[[:blank:]]*(/|$)", readUVL},
    {"\\.(dimacs|cnf)$", "^[[:blank:]]*p[[:blank:]]+cnf", readDIMACS},
    {"\\.xml$", "<(extended)?featureModel", readFeatureIDE},
    {"^kconfig|\\.kconfig$|^config\\.in$",
     "^[[:blank:]]*((menu)?config|mainmenu|source)[[:blank:]]", readKconfig},
};

static const ModelFormat *formatOf(StringRef Path, StringRef Text) {
  using llvm::Regex;
  for (const ModelFormat &F : Formats)
    if (Regex(F.Name, Regex::IgnoreCase).match(llvm::sys::path::filename(Path)))
      return &F;
  for (const ModelFormat &F : Formats)
    if (Regex(F.Line, Regex::IgnoreCase | Regex::Newline).match(Text))
      return &F;
  return nullptr;
}

/// Counting to K among N members takes the solver about N * K variables.
static Error checkSize(const Group &G) {
  const uint64_t Size = G.Members.size();
  for (uint64_t Bound : {G.Min, G.Max})
    if (Bound < Size && Size * std::min(Bound, Size - Bound) > MaxFeatures)
      return malformed(G.At, "counting to " + Twine(Bound) + " among " +
                                 Twine(Size) +
                                 " features is beyond the limit; split the "
                                 "group");
  return Error::success();
}

Expected<FeatureModel> readFeatureModel(StringRef Path) {
  Expected<std::string> Text = readModelText(Path);
  if (!Text)
    return Text.takeError();
  const ModelFormat *Format = formatOf(Path, *Text);
  if (!Format)
    return malformed({Path.str()},
                     "this is no feature model that gbt knows; it reads UVL "
                     "(.uvl), DIMACS (.dimacs), FeatureIDE (.xml) and Kconfig");
  FeatureModel Model;
  Model.Path = Path;
  if (Error E = Format->Read(*Text, Model))
    return E;
  if (Model.Features.empty())
    return malformed({Model.Path}, "the model declares no feature");
  for (const Group &G : Model.Groups)
    if (Error E = checkSize(G))
      return E;
  return Model;
}

} // namespace gbt
