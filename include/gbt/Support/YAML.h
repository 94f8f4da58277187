// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads YAML that people write. Unlike llvm::yaml::Input, it keeps the position
// of each value, suggests the key that was meant, and takes the file as editors
// save it: with any line ending, tabs, or bytes that are not UTF-8.
//
//   return Value.readKeys({{"name", Person.Name}, {"pets", Person.Pets}});
//
// A type becomes readable by an overload of fromYAML beside it.

#ifndef GBT_SUPPORT_YAML_H
#define GBT_SUPPORT_YAML_H

#include "gbt/Support/LLVM.h"
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gbt {

struct YAMLKey;

struct YAMLPlace {
  std::string Path;
  /// Both count from 1.
  uint32_t Line = 1, Column = 1;

  /// As in "a.yaml:3:7".
  std::string str() const;
  /// Each makes a PlacedError. The second passes success on.
  Error error(const Twine &Cause) const;
  Error error(Error Cause) const;
};

struct YAMLValue {
  enum class Kind : uint8_t { Empty, Text, List, Map };

  Kind Is = Kind::Empty;
  YAMLPlace At;
  std::string Text;
  /// The elements of a list, or the entries of a map in their written order.
  std::vector<YAMLValue> Children;
  /// For an entry of a map. No two entries have the same.
  std::string Key;
  YAMLPlace KeyAt;

  /// Of a list; a lone value is its own first element.
  const YAMLValue &element(size_t Index) const {
    return Is == Kind::List ? Children[Index] : *this;
  }
  /// The error for a value that is not \p Wanted, such as "a number".
  Error mismatch(const Twine &Wanted) const;
  /// Fails unless this is a map or empty. \p Example shows an entry.
  Error expectMap(const Twine &Example) const;
  /// Reads each entry of this map as \p Keys say. Any other key is an error.
  Error readKeys(ArrayRef<YAMLKey> Keys) const;
};

/// Parses the one document in \p Text. \p Path is for messages.
Expected<YAMLValue> parseYAML(StringRef Text, StringRef Path);

/// The text must not be empty.
Error fromYAML(const YAMLValue &Value, std::string &Out);
Error fromYAML(const YAMLValue &Value, bool &Out);
Error fromYAML(const YAMLValue &Value, unsigned &Out);

template <typename T>
Error fromYAML(const YAMLValue &Value, std::optional<T> &Out) {
  return fromYAML(Value, Out.emplace());
}

/// A lone value stands for a list of one.
template <typename T>
Error fromYAML(const YAMLValue &Value, std::vector<T> &Out) {
  if (Value.Is == YAMLValue::Kind::Text || Value.Is == YAMLValue::Kind::Map)
    return fromYAML(Value, Out.emplace_back());
  for (const YAMLValue &Element : Value.Children)
    if (Error E = fromYAML(Element, Out.emplace_back()))
      return E;
  return Error::success();
}

/// A key that a map may have, with a variable for its value or a function that
/// reads it.
struct YAMLKey {
  using Reader = std::function<Error(const YAMLValue &)>;

  StringRef Name;
  Reader Read;

  YAMLKey(StringRef Name, Reader Read) : Name(Name), Read(std::move(Read)) {}

  template <typename T>
    requires(!std::is_convertible_v<T, Reader>)
  YAMLKey(StringRef Name, T &Out)
      : YAMLKey(Name, [&Out](const YAMLValue &V) { return fromYAML(V, Out); }) {
  }
};

} // namespace gbt

#endif // GBT_SUPPORT_YAML_H
