// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_INSTRUMENT_TOKENINJECTOR_H
#define GBT_LIB_INSTRUMENT_TOKENINJECTOR_H

#include "gbt/Instrument/Plan.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gbt {

/// Makes \p PP, which has yet to enter its main file, deliver the prelude and
/// the insertions of \p P along with the user's tokens. Those must be
/// \p Tokens, from which the plan was made; it is an error if they are not.
void injectPlan(clang::Preprocessor &PP, Plan P,
                std::vector<ExpandedToken> Tokens);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_TOKENINJECTOR_H
