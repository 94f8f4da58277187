// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

constexpr size_t MostChoices = 60;

StringRef nearestName(StringRef Name, ArrayRef<StringRef> Known) {
  StringRef Nearest;
  unsigned Least = std::max<size_t>(2, Name.size() / 3) + 1;
  for (StringRef Candidate : Known) {
    unsigned Distance = Name.edit_distance_insensitive(Candidate);
    if (Distance < Least) {
      Least = Distance;
      Nearest = Candidate;
    }
  }
  return Nearest;
}

Error unknownName(StringRef What, StringRef Name, ArrayRef<StringRef> Known) {
  const StringRef Nearest = nearestName(Name, Known);
  std::string Message = ("unknown " + What + " '" + Name + "'").str();
  if (!Nearest.empty())
    Message += ("; did you mean '" + Nearest + "'?").str();
  else if (!Known.empty() && Known.size() <= MostChoices)
    Message += "; choose from " + llvm::join(Known, ", ");
  return llvm::createStringError(Message);
}

} // namespace gbt
