// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes one life cycle out of the sets in which a property fails, and says in
// the words of the model why that cannot go on.

#ifndef GBT_LIB_FEATURES_STAGED_WITNESS_H
#define GBT_LIB_FEATURES_STAGED_WITNESS_H

#include "Machine.h"

namespace gbt::staged {

/// \p Stuck is reachable, and no transition leads out of it.
void showStuck(Machine &M, const Region &Stuck, Failure &F);

/// \p Reached is all that is reachable, and lacks the state of \p F.
void showUnreached(Machine &M, const Region &Reached, Failure &F);

/// \p Cut is reachable, and no path leads from it to the state of \p F.
void showCutOff(Machine &M, const Region &Cut, Failure &F);

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_WITNESS_H
