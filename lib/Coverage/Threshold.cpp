// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Threshold.h"
#include "SourceTree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

namespace gbt {

constexpr size_t Decimals = 6;
constexpr uint32_t OnePercent = 1'000'000;
constexpr uint32_t Everything = 100 * OnePercent;

/// Whether \p Glob matches \p Path or a folder above it. LLVM's GlobPattern
/// would let `*` cross slashes, and `a/**/b` miss `a/b`.
static bool matches(StringRef Glob, StringRef Path) {
  if (Glob.empty() || Path.empty())
    return Glob.empty();
  auto [Pattern, OtherPatterns] = Glob.split('/');
  auto [Name, OtherNames] = Path.split('/');
  if (Pattern == "**")
    return matches(OtherPatterns, Path) || matches(Glob, OtherNames);
  return (Pattern == Name ||
          !fnmatch(Pattern.str().c_str(), Name.str().c_str(), 0)) &&
         matches(OtherPatterns, OtherNames);
}

static std::string plainGlob(StringRef Path) {
  llvm::SmallString<128> Plain(Path);
  llvm::sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  return Plain.str().str();
}

bool FileScope::holds(const FileName &File, StringRef Root) const {
  if (Path.empty())
    return true;
  // Only the glob's own part of the path can hold wildcards.
  std::string Start = Folder.empty() ? Root.str() : Folder;
  const std::string Plain = plainGlob(Path);
  StringRef Glob = Plain;
  if (Glob.consume_front("/"))
    Start = "/";
  for (; Glob.split('/').first == ".."; Glob = Glob.split('/').second)
    Start = absolutePath(Start + "/..");
  std::optional<StringRef> Rest = relativeTo(File.Absolute, Start);
  return Rest && matches(Glob, *Rest);
}

uint64_t Threshold::required(uint64_t Total) const {
  return llvm::divideCeil(Total * Share, uint64_t(Everything));
}

std::string Threshold::percent() const {
  std::string Text = llvm::utostr(Share / OnePercent) + '.' +
                     llvm::utostr(OnePercent + Share % OnePercent).substr(1);
  return StringRef(Text).rtrim('0').rtrim('.').str() + '%';
}

bool Threshold::competesWith(const Threshold &Other) const {
  return Of == Other.Of && In.IsPerFile == Other.In.IsPerFile &&
         In.IsPerConfig == Other.In.IsPerConfig &&
         plainGlob(In.Path) == plainGlob(Other.In.Path);
}

std::optional<uint32_t> parseShare(StringRef Percent) {
  Percent = Percent.trim();
  Percent.consume_back("%");
  auto [Whole, Fraction] = Percent.rtrim().split('.');
  std::string Digits = (Whole + Fraction).str();
  uint32_t Share = 0;
  if (Digits.empty() || Fraction.size() > Decimals ||
      StringRef(Digits.append(Decimals - Fraction.size(), '0'))
          .getAsInteger(10, Share) ||
      Share > Everything)
    return std::nullopt;
  return Share;
}

Expected<Threshold> parseThreshold(StringRef Text) {
  if (!Text.contains('='))
    return llvm::createStringError("'" + Text +
                                   "' is no threshold; write METRIC=PERCENT, "
                                   "such as branch=80");
  auto [Name, Percent] = Text.rsplit('=');
  StringRef Path;
  if (Name.contains(':'))
    std::tie(Path, Name) = Name.rsplit(':');
  Expected<Metric> Of = parseMetric(Name.trim());
  if (!Of)
    return Of.takeError();
  std::optional<uint32_t> Share = parseShare(Percent);
  if (!Share)
    return llvm::createStringError(
        "the threshold in '" + Text +
        "' must be a number from 0 to 100, with at most six decimals");
  return Threshold{*Of, *Share, {Path.str()}};
}

Expected<std::vector<Threshold>> parseThresholds(StringRef Text) {
  std::vector<Threshold> All;
  do {
    // A comma before the equals sign is part of a path.
    const size_t End = Text.find(',', Text.find('='));
    if (Error E = parseThreshold(Text.take_front(End).ltrim())
                      .moveInto(All.emplace_back()))
      return E;
    Text = Text.substr(End).substr(1);
  } while (!Text.empty());
  return All;
}

} // namespace gbt
