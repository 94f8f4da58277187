// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes SonarQube's generic test coverage format.

#include "Export.h"
#include "XML.h"
#include "gbt/Report/Report.h"

namespace gbt {

void writeSonarQube(raw_ostream &OS, const Results &R, const ReportOptions &) {
  pugi::xml_document Document;
  pugi::xml_node Root = Document.append_child("coverage");
  Root.append_attribute("version") = 1;
  for (const FileResult &File : exportedFiles(R)) {
    pugi::xml_node List = Root.append_child("file");
    addText(List, "path", File.File->name().Path);
    for (const auto &[Number, Line] : exportedLines(File)) {
      pugi::xml_node Element = List.append_child("lineToCover");
      Element.append_attribute("lineNumber") = Number;
      Element.append_attribute("covered") = Line.Count > 0;
      if (!Line.Branches.Total)
        continue;
      Element.append_attribute("branchesToCover") = Line.Branches.Total;
      Element.append_attribute("coveredBranches") = Line.Branches.Covered;
    }
  }
  writeXML(OS, Document);
}

} // namespace gbt
