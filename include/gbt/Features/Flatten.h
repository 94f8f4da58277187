// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns a staged model into a plain one, for tools that know only features.
// Each value and each binding time becomes a feature in an alternative group,
// so the products of the result are the bound configurations of the original:
//
//   Sensor.rate == 2     "Sensor:rate=2"        Log.binding == 'run' "Log@run"

#ifndef GBT_FEATURES_FLATTEN_H
#define GBT_FEATURES_FLATTEN_H

#include "gbt/Features/FeatureModel.h"

namespace gbt::staged {

/// It is an error if a domain is too large, or two features get one name.
Expected<FeatureModel> flatten(const FeatureModel &Model);

/// These write what flatten() has made.
void writeUVL(const FeatureModel &Flat, raw_ostream &OS);
void writeDIMACS(const FeatureModel &Flat, raw_ostream &OS);

} // namespace gbt::staged

#endif // GBT_FEATURES_FLATTEN_H
