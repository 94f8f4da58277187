// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//
// Writes the HTML report: one page, whose scripts draw everything from a file
// of data for each source. Main.js is where they start.

#include "Data.h"

namespace gbt {

constexpr StringRef PageText =
#include "HTML/index.html.inc"
    ;
constexpr StringRef StyleText =
#include "HTML/report.css.inc"
    ;
constexpr StringRef ScriptTexts[] = {
    "'use strict';\n",
#include "HTML/Common.js.inc"
    ,
#include "HTML/Family.js.inc"
    ,
#include "HTML/Tree.js.inc"
    ,
#include "HTML/Tests.js.inc"
    ,
#include "HTML/File.js.inc"
    ,
#include "HTML/Listing.js.inc"
    ,
#include "HTML/Inspector.js.inc"
    ,
#include "HTML/FileView.js.inc"
    ,
#include "HTML/Main.js.inc"
};

void writeHTML(FileSink AddFile, const Results &R,
               const ReportOptions &Options) {
  const std::vector<Metric> Metrics = Options.defaultAndChosen();
  for (auto File : llvm::enumerate(fileData(R, Metrics, Options.Families)))
    AddFile("gbt/" + std::to_string(File.index()) + ".js",
            [&](raw_ostream &OS) { writeFileData(OS, File.value()); });
  AddFile("gbt/index.js", [&](raw_ostream &OS) {
    writeIndexData(OS, R, Metrics, Options.Families);
  });
  AddFile("gbt/report.css", [](raw_ostream &OS) { OS << StyleText; });
  AddFile("gbt/report.js", [](raw_ostream &OS) {
    for (StringRef Script : ScriptTexts)
      OS << Script;
  });
  AddFile("index.html", [](raw_ostream &OS) { OS << PageText; });
}

} // namespace gbt
