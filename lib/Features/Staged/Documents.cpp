// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Documents.h"
#include "../Readers.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt::staged {

constexpr unsigned DocumentVersion = 1;

Expected<YAMLValue> readDocument(StringRef Path, StringRef What,
                                 const FeatureModel &Model) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createStringError("cannot read the " + What + " '" + Path +
                                   "': " + File.getError().message());
  if (!Model.Staged)
    return malformed({Path.str()},
                     "this " + What +
                         " needs a model in UVL whose root declares 'stages'");
  Expected<YAMLValue> Top = parseYAML((*File)->getBuffer(), Path);
  if (!Top)
    return Top;
  const std::string Entry = "version: " + std::to_string(DocumentVersion);
  if (Error E = Top->expectMap(Entry))
    return E;
  const auto Found = llvm::find_if(
      Top->Children, [](const YAMLValue &V) { return V.Key == "version"; });
  if (Found == Top->Children.end())
    return malformed({Path.str(), 1},
                     "the version is missing; start with '" + Entry + "'");
  unsigned Version = 0;
  if (Error E = fromYAML(*Found, Version))
    return E;
  if (Version != DocumentVersion)
    return Found->At.error("this gbt reads version " + Twine(DocumentVersion) +
                           ", and not " + Twine(Version));
  Top->Children.erase(Found);
  return Top;
}

} // namespace gbt::staged
