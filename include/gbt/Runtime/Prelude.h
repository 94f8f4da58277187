// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The C that runs in the user's program. It is compiled as part of each
// instrumented unit, so a build needs no library and no link flag.

#ifndef GBT_RUNTIME_PRELUDE_H
#define GBT_RUNTIME_PRELUDE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace gbt {

enum class RuntimeKind : uint8_t {
  Hosted,
  /// No operating system.
  Bare,
  /// None, and no counters or model: a probe calls `__gbt_mark` with its
  /// number.
  Markers,
};

struct PreludeOptions {
  RuntimeKind Runtime = RuntimeKind::Hosted;
  /// Increment atomically.
  bool IsAtomic = false;
  /// A probe is a byte that is set to 1.
  bool IsHitOnly = false;
  /// The unit is of a C++20 module, so its probes can end up in other objects.
  bool IsModule = false;
  /// Identifies the unit's model, and so its counters.
  uint64_t UnitHash = 0;
  uint32_t NumCounters = 0;
  /// The serialised model.
  llvm::StringRef Model;
  /// The counters are not known yet. The assembler directives have gaps for
  /// them and the model, and the hash only serves to make names.
  bool IsDraft = false;
};

/// Returns the text that defines the unit's counters and the functions of
/// probes.h, embeds the model, and starts the runtime. It compiles without a
/// warning as any version of C or C++.
std::string makePrelude(const PreludeOptions &Options);

/// Fills the gaps in the \p Directives of the draft with the hash \p DraftHash.
std::string completeDirectives(llvm::StringRef Directives, uint64_t DraftHash,
                               const PreludeOptions &Final);

/// Makes the names in \p Code that start with `__gbt_` the unit's own, as they
/// are in its prelude. So two units never define one name in two ways.
std::string withUnitNames(llvm::StringRef Code, uint64_t UnitHash);

} // namespace gbt

#endif // GBT_RUNTIME_PRELUDE_H
