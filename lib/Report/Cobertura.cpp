// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes Cobertura's XML, after its coverage-04.dtd. A folder is a package, a
// file a class, and a function a method.

#include "Export.h"
#include "XML.h"
#include "gbt/Report/Report.h"
#include "gbt/Support/Version.h"
#include "llvm/Support/Path.h"
#include <ctime>

namespace gbt {

namespace {
struct Rates {
  Tally Lines, Branches;

  void add(const ExportedLine &Line) {
    tally(Lines, Line.Count);
    Branches.Covered += Line.Branches.Covered;
    Branches.Total += Line.Branches.Total;
  }
};

struct Scope {
  pugi::xml_node Element;
  Rates Sums;
};
} // namespace

static void addRate(pugi::xml_node Element, const char *Name, const Tally &T) {
  double Rate = T.Total ? double(T.Covered) / double(T.Total) : 1;
  Element.append_attribute(Name).set_value(Rate, /*precision=*/10);
}

static void addRates(const Scope &S) {
  pugi::xml_node Element = S.Element;
  addRate(Element, "line-rate", S.Sums.Lines);
  addRate(Element, "branch-rate", S.Sums.Branches);
  Element.append_attribute("complexity") = 0;
}

static void addLine(Scope &Owner, uint32_t Number, const ExportedLine &Line) {
  Owner.Sums.add(Line);
  pugi::xml_node Element = Owner.Element.child("lines").append_child("line");
  Element.append_attribute("number") = Number;
  Element.append_attribute("hits") = Line.Count;
  const Tally &T = Line.Branches;
  Element.append_attribute("branch") = T.Total > 0;
  if (T.Total)
    addText(Element, "condition-coverage",
            (Twine(T.Covered * 100 / T.Total) + "% (" + Twine(T.Covered) + "/" +
             Twine(T.Total) + ")")
                .str());
}

static void addClass(Scope &Package, Rates &Overall, const FileResult &File) {
  Scope Class = {Package.Element.child("classes").append_child("class")};
  addText(Class.Element, "name", File.File->name().Path);
  addText(Class.Element, "filename", File.File->name().Path);
  pugi::xml_node List = Class.Element.append_child("methods");
  Class.Element.append_child("lines");

  llvm::DenseMap<const FunctionResult *, Scope> Methods;
  for (const ExportedFunction &F : exportedFunctions(File)) {
    pugi::xml_node Method = List.append_child("method");
    addText(Method, "name", F.Name);
    addText(Method, "signature", "()");
    Method.append_child("lines");
    Methods[F.Result] = {Method};
  }
  for (const auto &[Number, Line] : exportedLines(File)) {
    addLine(Class, Number, Line);
    if (auto Method = Methods.find(Line.Function); Method != Methods.end())
      addLine(Method->second, Number, Line);
    Package.Sums.add(Line);
    Overall.add(Line);
  }
  llvm::for_each(llvm::make_second_range(Methods), addRates);
  addRates(Class);
}

void writeCobertura(raw_ostream &OS, const Results &R, const ReportOptions &) {
  pugi::xml_document Document;
  Scope All = {Document.append_child("coverage")};
  All.Element.append_child("sources").append_child("source").text() =
      xmlText(R.Units.Root).c_str();
  pugi::xml_node List = All.Element.append_child("packages");

  std::map<StringRef, Scope> Packages;
  for (const FileResult &File : exportedFiles(R)) {
    StringRef Folder = llvm::sys::path::parent_path(File.File->name().Path);
    Scope &Package = Packages[Folder];
    if (!Package.Element) {
      Package.Element = List.append_child("package");
      addText(Package.Element, "name", Folder.empty() ? "." : Folder);
      Package.Element.append_child("classes");
    }
    addClass(Package, All.Sums, File);
  }
  llvm::for_each(llvm::make_second_range(Packages), addRates);

  addRates(All);
  All.Element.append_attribute("lines-covered") = All.Sums.Lines.Covered;
  All.Element.append_attribute("lines-valid") = All.Sums.Lines.Total;
  All.Element.append_attribute("branches-covered") = All.Sums.Branches.Covered;
  All.Element.append_attribute("branches-valid") = All.Sums.Branches.Total;
  addText(All.Element, "version", ("gbt " + version()).str());
  All.Element.append_attribute("timestamp") = std::time(nullptr);
  writeXML(OS, Document);
}

} // namespace gbt
