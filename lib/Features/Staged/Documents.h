// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the YAML files that go with a staged model have in common.

#ifndef GBT_LIB_FEATURES_STAGED_DOCUMENTS_H
#define GBT_LIB_FEATURES_STAGED_DOCUMENTS_H

#include "gbt/Features/Staging.h"
#include "gbt/Support/YAML.h"

namespace gbt::staged {

/// Reads a map whose `version` gbt knows, and leaves that key out. \p What says
/// what the file is for, as in "automaton".
Expected<YAMLValue> readDocument(StringRef Path, StringRef What,
                                 const FeatureModel &Model);

inline SourceLine lineOf(const YAMLPlace &At) { return {At.Path, At.Line}; }

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_DOCUMENTS_H
