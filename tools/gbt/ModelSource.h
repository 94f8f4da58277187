// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes a source file, as a user names it, to the listing of its model.

#ifndef GBT_TOOLS_GBT_MODELSOURCE_H
#define GBT_TOOLS_GBT_MODELSOURCE_H

#include "gbt/Report/ModelListing.h"

namespace gbt {

struct ModelSource {
  std::string File;
  /// The folder of compile_commands.json; if empty, Flags apply.
  std::string Build;
  std::vector<std::string> Flags;
  bool WithHeaders = false;
};

/// Clang's errors go to standard error.
Expected<ModelListing> readModel(const ModelSource &From);

} // namespace gbt

#endif // GBT_TOOLS_GBT_MODELSOURCE_H
