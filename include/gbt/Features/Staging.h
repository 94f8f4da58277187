// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// When the decisions about a product are made, after Bürdek's dissertation
// (2018). See docs/reconfiguration.md.
//
// An *item* is a feature, or an attribute with a finite domain. Each is decided
// in one of the model's *stages*, its *binding time*; a feature has one even if
// it is deselected. The value of an attribute and each binding time are held by
// features of their own, so that plain formulas can speak of them:
//
//   Log.binding == 'run'       Formula::reaches(Log's Binding.Holder, 2)

#ifndef GBT_FEATURES_STAGING_H
#define GBT_FEATURES_STAGING_H

#include "gbt/Features/FeatureModel.h"

namespace gbt::staged {

/// Some integers in ascending order, and at least one.
class Domain {
public:
  /// No value is larger, nor less than minus this. So no sum of two overflows.
  static constexpr int64_t Largest = 1'000'000'000'000'000'000;

  Domain(int64_t Min, int64_t Max) : Min(Min), Max(Max) {}
  explicit Domain(std::vector<int64_t> Values);

  uint64_t size() const { return isRange() ? Max - Min + 1 : Listed.size(); }
  int64_t operator[](uint64_t Index) const {
    return isRange() ? Min + int64_t(Index) : Listed[Index];
  }
  int64_t front() const { return Min; }
  int64_t back() const { return Max; }
  bool isRange() const { return Listed.empty(); }
  /// How many are less than \p Value, which is its index if it is one.
  uint64_t rankOf(int64_t Value) const;
  bool contains(int64_t Value) const {
    return Value <= Max && (*this)[rankOf(Value)] == Value;
  }

private:
  int64_t Min, Max;
  std::vector<int64_t> Listed;
};

/// The value of an attribute, or a binding time.
struct Variable {
  FeatureID Holder;
  Domain Values;
  /// If it is no number: what the values from 0 on are called.
  std::vector<std::string> Names;

  /// These tell only values of the domain apart, and are constant if they can.
  Formula reaches(int64_t Bound) const;
  Formula within(int64_t Low, int64_t High) const;
  Formula is(int64_t Value) const { return within(Value, Value); }

  std::string spell(int64_t Value) const;
  /// As in "from 1 to 3" and "one of low, high".
  std::string describeValues() const;
};

struct Item {
  /// The two are equal for a feature.
  FeatureID ID, Owner;
  /// Its values index the stages.
  Variable Binding;
  /// Only an attribute has one.
  std::optional<Variable> Value;
  /// It can be bound again in any of its dynamic stages. Otherwise it is
  /// *persistent*, and keeps the stage in which it was first bound.
  bool IsResettable = false;

  bool isAttribute() const { return Value.has_value(); }
  /// That it has a value and a binding time.
  Formula exists() const;
  /// That it has this value, which for a feature is 0 or 1.
  Formula has(int64_t Wanted) const;
};

struct Staging {
  /// In their order, which has the static ones first.
  std::vector<std::string> Stages;
  unsigned NumStatic = 0;
  /// In the order of their IDs, so each attribute comes after its owner.
  std::vector<Item> Items;

  bool isDynamic(int64_t Stage) const { return Stage >= NumStatic; }
  /// Of a named feature of the model.
  size_t indexOf(FeatureID ID) const;
  const Item &itemOf(FeatureID ID) const { return Items[indexOf(ID)]; }
};

/// How an item is bound.
struct Setting {
  int64_t Value;
  unsigned Stage;

  bool operator==(const Setting &) const = default;
};

/// Parallel to Staging::Items. The attributes of a deselected feature have
/// none.
using Configuration = std::vector<std::optional<Setting>>;

} // namespace gbt::staged

#endif // GBT_FEATURES_STAGING_H
