// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The text in which one variant reads a file. Each token stays on its line.

#ifndef GBT_LIB_GENERATE_FAMILY_OVERLAY_H
#define GBT_LIB_GENERATE_FAMILY_OVERLAY_H

#include "Dependence.h"
#include "Switches.h"

namespace gbt::family {

struct Overlay {
  uint32_t File = 0;
  std::string Text;
  /// By offset in Text, the tokens of the file that are still there. A lifted
  /// value is at the start of what stands for it.
  std::map<uint32_t, uint32_t> Tokens;
  /// By its offset, the arm of each `if` that asks for a switch.
  std::map<uint32_t, std::pair<const LiftedGroup *, const LiftedArm *>> Asking;
  /// The text that was added for arms, as the ends of ranges by their starts.
  std::map<uint32_t, uint32_t> Added;

  bool isAdded(uint32_t Offset) const;
};

/// With the lifts of \p Seen, to which the result refers. An arm is left out if
/// the variant stands for no product that has it.
Overlay liftedText(const Presence &Has, const Dependence::View &Seen,
                   uint32_t File, Switches &Asked);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_OVERLAY_H
