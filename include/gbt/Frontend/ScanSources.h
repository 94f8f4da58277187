// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the presence conditions of sources on the disk. It runs no compiler, so
// the sources need not compile in any one configuration.

#ifndef GBT_FRONTEND_SCANSOURCES_H
#define GBT_FRONTEND_SCANSOURCES_H

#include "gbt/Conditions/Family.h"
#include "gbt/Frontend/CompileCommand.h"
#include "gbt/Model/Source.h"

namespace gbt {

/// Follows the -I, -iquote and -include of each of \p Units. A header among
/// them is scanned by itself only if no other unit includes it. The paths of
/// the result are real and absolute. \p Outside is what a parse has found.
Expected<Family> scanSources(ArrayRef<CompileCommand> Units,
                             ArrayRef<std::string> ConfigHeaders,
                             std::vector<OutsideMacro> Outside = {});

} // namespace gbt

#endif // GBT_FRONTEND_SCANSOURCES_H
