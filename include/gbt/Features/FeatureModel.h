// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A feature model says which products of a family are valid. This is one form
// for all the formats that gbt reads: features, a tree of groups if the format
// has one, and constraints. Everything remembers where it was written, so that
// an analysis can name its causes.

#ifndef GBT_FEATURES_FEATUREMODEL_H
#define GBT_FEATURES_FEATUREMODEL_H

#include "gbt/Conditions/Family.h"
#include "gbt/Features/Formula.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include <optional>
#include <string>

namespace gbt {

namespace staged {
struct Staging;
} // namespace staged

/// As in "car.uvl:12", or just the path if the line is zero.
std::string placeOf(const SourceLine &At);

struct Remark {
  SourceLine At;
  std::string Message;
};

struct Feature {
  /// What a selected feature has. The value of a Text is an index into
  /// FeatureModel::Texts.
  enum class Type { Boolean, Integer, Hexadecimal, Text };

  /// That of an imported feature starts with the import's alias and a dot.
  std::string Name;
  SourceLine At;
  Type Has = Type::Boolean;
  /// It gives the model structure, and no code is expected to test it.
  bool IsAbstract = false;
  /// It only helps to state constraints, and is never shown or counted.
  bool IsAuxiliary = false;
  /// A sample leaves it as it usually is, if the rules allow.
  bool IsFixed = false;
  /// What a product has that has no reason to differ.
  bool IsUsuallySelected = false;
  int64_t UsualValue = 1;
  /// For a tristate of Kconfig, which this selects as y: the feature for m.
  std::optional<FeatureID> AsModule;
  /// Those of UVL. One that was written without a value is true.
  llvm::json::Object Attributes;
  /// It holds the value of another feature's attribute, such as `Sensor.rate`,
  /// and is selected along with that feature.
  bool IsAttribute = false;
  /// Only dynamic stages can bind it, so a build does not decide it.
  bool IsDynamic = false;
};

/// A member needs the parent, and the parent needs from Min to Max members.
struct Group {
  FeatureID Parent;
  std::vector<FeatureID> Members;
  unsigned Min, Max;
  SourceLine At;
};

struct Constraint {
  enum class Origin {
    Model,
    /// How gbt maps a feature to the values of its macro.
    Mapping,
    /// That no build sets a macro which the sources define.
    Guess,
    Error,
  };

  Formula Holds;
  SourceLine At;
  /// For the user, in the words of the model where it has any.
  std::string Text;
  Origin From = Origin::Model;
};

struct FeatureModel {
  std::string Path;
  /// The files that it imports or sources.
  std::vector<std::string> Parts;
  /// Parents come before their children.
  std::vector<Feature> Features;
  /// Every product selects it. DIMACS and Kconfig have none.
  std::optional<FeatureID> Root;
  std::vector<Group> Groups;
  std::vector<Constraint> Constraints;
  std::vector<std::string> Texts;
  /// Only Kconfig has one. It also fixes the types of its features.
  std::optional<std::string> KconfigPrefix;
  /// What the reader found odd, and read all the same.
  std::vector<Remark> Warnings;
  /// If it declares stages. Its attributes and binding times are then among the
  /// features and constraints too, so rulesOf() still says all that it demands.
  std::shared_ptr<const staged::Staging> Staged;

  /// It is an error if the name is taken, unless \p F is auxiliary.
  Expected<FeatureID> add(Feature F);
  std::optional<FeatureID> find(StringRef Name) const;
  /// Like find(), with an error that suggests a name.
  Expected<FeatureID> lookUp(StringRef Name, const SourceLine &At) const;
  /// The features that are not auxiliary.
  std::vector<FeatureID> namedFeatures() const;

private:
  llvm::StringMap<FeatureID> ByName;
};

/// Reads UVL, DIMACS, FeatureIDE's XML or Kconfig. The name of the file tells
/// which, or else its text. A mistake in it is a PlacedError.
Expected<FeatureModel> readFeatureModel(StringRef Path);

/// All that \p Model demands: what its tree means, and then its constraints.
std::vector<Constraint> rulesOf(const FeatureModel &Model);

} // namespace gbt

#endif // GBT_FEATURES_FEATUREMODEL_H
