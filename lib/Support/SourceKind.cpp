// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt {

std::optional<SourceKind> sourceKind(StringRef Path) {
  using enum SourceKind;
  static constexpr std::pair<SourceKind, StringRef> Extensions[] = {
      {C, ".c"},
      {CXX, ".C .c++ .cc .cp .cpp .CPP .cxx"},
      {Module, ".c++m .ccm .cppm .cxxm"},
      {Other, ".h .h++ .hh .hpp .hxx .inl .ipp .ixx .tcc .tpp"}};
  auto Find = [](StringRef Extension) -> std::optional<SourceKind> {
    for (auto [Kind, Names] : Extensions)
      if (llvm::is_contained(llvm::split(Names, ' '), Extension))
        return Kind;
    return std::nullopt;
  };
  const StringRef Extension = llvm::sys::path::extension(Path);
  if (std::optional<SourceKind> Kind = Find(Extension))
    return Kind;
  return Find(Extension.lower()) ? std::optional(Other) : std::nullopt;
}

} // namespace gbt
