// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Export.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

std::vector<ExportedFunction> exportedFunctions(const FileResult &File) {
  std::vector<ExportedFunction> Functions;
  llvm::StringMap<unsigned> Namesakes, Taken;
  for (const FileObligation &O : exported(File, Metric::Function)) {
    std::string Name = printable(O.Function->Name);
    std::replace(Name.begin(), Name.end(), ',', ';');
    ++Namesakes[Name];
    Functions.push_back({O.Function, Name, O.item().At.begin().Line, O.Count});
  }
  for (ExportedFunction &F : Functions) {
    if (Namesakes[F.Name] > 1)
      F.Name += "@" + std::to_string(F.Line);
    if (unsigned Number = ++Taken[F.Name]; Number > 1)
      F.Name += "#" + std::to_string(Number);
  }
  return Functions;
}

const ItemResult &chooserOf(const FileObligation &O) {
  const ItemResult &Branch = O.item();
  if (Branch.Model->Kind != ItemKind::Block)
    return Branch;
  ItemIndex Index =
      Branch.Model->Is == Role::Handler ? Branch.Parent : Branch.Target;
  const ItemResult &Chooser = O.Function->Items[Index];
  return Chooser.At.File == Branch.At.File ? Chooser : Branch;
}

ExportedLines exportedLines(const FileResult &File) {
  ExportedLines Lines;
  for (const FileObligation &O : exported(File, Metric::Line))
    Lines.try_emplace(Lines.end(), O.item().At.begin().Line,
                      ExportedLine{O.Function, O.Count});
  for (const FileObligation &O : exported(File, Metric::Branch)) {
    // A label in an included file has no statement on its line.
    const ExportedLine OfLabel = {O.Function, O.Count};
    auto Line = Lines.try_emplace(chooserOf(O).At.begin().Line, OfLabel).first;
    tally(Line->second.Branches, O.Count);
  }
  return Lines;
}

} // namespace gbt
