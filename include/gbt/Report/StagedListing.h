// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What `gbt features` prints about stages and reconfiguration.

#ifndef GBT_REPORT_STAGEDLISTING_H
#define GBT_REPORT_STAGEDLISTING_H

#include "gbt/Features/StagedCheck.h"

namespace gbt {

void writeStagedCheck(const FeatureModel &Model,
                      const staged::StagedCheck &Check, raw_ostream &OS);
/// The fields that a staged model adds to those of writeFeatureCheckJSON().
llvm::json::Object stagedCheckJSON(const FeatureModel &Model,
                                   const staged::StagedCheck &Check);

void writeAutomatonDOT(const FeatureModel &Model, const staged::Automaton &A,
                       raw_ostream &OS);

} // namespace gbt

#endif // GBT_REPORT_STAGEDLISTING_H
