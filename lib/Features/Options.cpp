// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Options.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

Error setFeatureStyle(StringRef Name, FeatureOptions &Options) {
  if (Name != "defined" && Name != "value")
    return unknownName("feature style", Name, {"defined", "value"});
  Options.IsAlwaysDefined = Name == "value";
  return Error::success();
}

} // namespace gbt
