// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestSettings.h"
#include "llvm/Support/GlobPattern.h"

namespace gbt {

StringRef name(Criterion C) {
  static constexpr StringRef Names[] = {
      "specific", "predicate", "size",     "faults",   "unchecked",
      "changes",  "risk",      "strength", "priority", "effort"};
  static_assert(std::size(Names) == NumCriteria);
  return Names[unsigned(C)];
}

bool matchesPath(StringRef Pattern, StringRef Path) {
  Pattern.consume_front("./");
  if (StringRef Rest = Path; Rest.consume_front(Pattern.rtrim('/')) &&
                             (Rest.empty() || Rest.starts_with("/")))
    return true;
  const std::optional<llvm::GlobPattern> Glob =
      llvm::expectedToOptional(llvm::GlobPattern::create(Pattern));
  return Glob && Glob->match(Path);
}

static Error readNumber(const YAMLValue &Value, double &Out) {
  constexpr double Most = 1e9;
  if (StringRef(Value.Text).getAsDouble(Out) || !(Out >= 0 && Out <= Most))
    return Value.mismatch("a number from 0 to 1000000000");
  return Error::success();
}

static YAMLKey::Reader ratings(std::vector<Rating> &Out) {
  return [&Out](const YAMLValue &Map) -> Error {
    if (Error E = Map.expectMap("NAME: 1"))
      return E;
    for (const YAMLValue &Entry : Map.Children)
      if (Error E =
              readNumber(Entry, Out.emplace_back(Rating{Entry.Key}).Value))
        return E;
    return Error::success();
  };
}

Error readHintSettings(const YAMLValue &Hints, Settings &S) {
  std::vector<YAMLKey> Weights, Keys;
  for (unsigned C = 0; C < NumCriteria; ++C)
    Weights.emplace_back(name(Criterion(C)), [&S, C](const YAMLValue &Value) {
      return readNumber(Value, S.Hints.Weights[C].emplace());
    });
  Keys.emplace_back(
      "weights", [&](const YAMLValue &Map) { return Map.readKeys(Weights); });
  for (Criterion C : {Criterion::Faults, Criterion::Risk, Criterion::Strength,
                      Criterion::Priority, Criterion::Effort})
    Keys.emplace_back(name(C), ratings(S.Hints.Ratings[unsigned(C)]));
  return Hints.readKeys(Keys);
}

Error readSelectSettings(const YAMLValue &Select, Settings &S) {
  return Select.readKeys(
      {{"ignore", S.Select.Ignored}, {"independent", S.Select.AreIndependent}});
}

} // namespace gbt
