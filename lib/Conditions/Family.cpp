// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Conditions/Family.h"

namespace gbt {

StringRef name(FamilyMacro::Kind K) {
  static constexpr StringRef Names[] = {"feature", "derived", "platform"};
  return Names[unsigned(K)];
}

} // namespace gbt
