// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What `gbt features list` and `gbt features check` print.

#ifndef GBT_REPORT_FEATURELISTING_H
#define GBT_REPORT_FEATURELISTING_H

#include "gbt/Features/Check.h"
#include "gbt/Features/Mapping.h"

namespace gbt {

struct FeatureListing {
  const ProductLine &Line;
  const Family &Code;
  const Mentions &Text;
  const Mismatches &Unmatched;
};

bool testsFeatures(const FeatureListing &L);

/// The macros that the code tests: those that a configuration sets, or with
/// \p ListsAll the others too.
void writeFeatureList(const FeatureListing &L, bool ListsAll, raw_ostream &OS);
void writeFeatureListJSON(const FeatureListing &L, bool ListsAll,
                          raw_ostream &OS);

void writeFeatureCheck(const FeatureListing &L, const FeatureCheck &Check,
                       raw_ostream &OS);
/// The fields of \p More go beside its own.
void writeFeatureCheckJSON(const FeatureListing &L, const FeatureCheck &Check,
                           llvm::json::Object More, raw_ostream &OS);

void writeCause(const Constraint &Rule, unsigned Indent, raw_ostream &OS);
llvm::json::Object causeJSON(const Constraint &Rule);

/// One indented line for each of \p Because.
void writeCauses(const ProductLine &Line, const Causes &Because,
                 raw_ostream &OS);

} // namespace gbt

#endif // GBT_REPORT_FEATURELISTING_H
