// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stored form of a unit's model: versioned, compressed and checksummed.

#ifndef GBT_MODEL_SERIALIZATION_H
#define GBT_MODEL_SERIALIZATION_H

#include "gbt/Model/Unit.h"
#include "gbt/Support/Bytes.h"

namespace gbt {

inline constexpr Format ModelFormat = {"gbt-unit", 3, "model"};

/// Equal units give equal bytes.
std::string serializeUnit(const Unit &U);

/// Identifies a unit by its serialised form, however that was compressed.
uint64_t unitHash(StringRef Serialized);

/// Accepts only a well-formed model, so that its users can trust every index,
/// and every item to have the children that its kind calls for.
Expected<Unit> deserializeUnit(StringRef Serialized);

} // namespace gbt

#endif // GBT_MODEL_SERIALIZATION_H
