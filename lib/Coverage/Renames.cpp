// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Renames.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

static llvm::DenseSet<StringRef> distinctLines(StringRef Text) {
  llvm::DenseSet<StringRef> Lines;
  for (StringRef Line : llvm::split(Text, '\n'))
    if (!Line.trim().empty())
      Lines.insert(Line.trim());
  return Lines;
}

std::map<size_t, size_t>
findRenames(ArrayRef<std::string> Deleted, ArrayRef<std::string> Added,
            llvm::function_ref<std::string(const std::string &Name)> Read) {
  if (Deleted.empty())
    return {};
  llvm::DenseMap<StringRef, SmallVector<uint32_t, 1>> Holders;
  std::vector<size_t> Sizes(Deleted.size());
  for (auto [Old, Text] : llvm::enumerate(Deleted)) {
    for (StringRef Line : distinctLines(Text)) {
      Holders[Line].push_back(Old);
      ++Sizes[Old];
    }
  }
  std::vector<std::tuple<double, size_t, size_t>> Likenesses;
  for (auto [New, Name] : llvm::enumerate(Added)) {
    const std::string Text = Read(Name);
    const llvm::DenseSet<StringRef> Lines = distinctLines(Text);
    std::vector<size_t> Shared(Deleted.size());
    for (StringRef Line : Lines)
      if (auto Found = Holders.find(Line); Found != Holders.end())
        for (uint32_t Old : Found->second)
          ++Shared[Old];
    for (auto [Old, Count] : llvm::enumerate(Shared))
      if (size_t Most = std::max<size_t>(Sizes[Old], Lines.size());
          Count && 2 * Count >= Most)
        Likenesses.emplace_back(-double(Count) / double(Most), New, Old);
  }
  llvm::sort(Likenesses);
  std::map<size_t, size_t> Renames;
  llvm::DenseSet<size_t> Continued;
  for (auto [Likeness, New, Old] : Likenesses)
    if (!Renames.contains(New) && Continued.insert(Old).second)
      Renames[New] = Old;
  return Renames;
}

} // namespace gbt
