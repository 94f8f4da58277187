// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The exchange format of the Competition on Software Testing, version 1.1:
// https://gitlab.com/sosy-lab/software/test-format

#include "Formats.h"
#include "Literals.h"
#include "Surroundings.h"
#include "Syntax.h"
#include "gbt/Support/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SHA256.h"
#include <cmath>
#include <ctime>
#include <pugixml.hpp>
#include <sstream>

namespace gbt::writers {

/// Starts \p Document, and returns its root.
static pugi::xml_node startDocument(pugi::xml_document &Document,
                                    const std::string &Root) {
  pugi::xml_node Declaration = Document.append_child(pugi::node_declaration);
  Declaration.append_attribute("version") = "1.0";
  Declaration.append_attribute("encoding") = "UTF-8";
  Declaration.append_attribute("standalone") = "no";
  Document.append_child(pugi::node_doctype)
      .set_value((Root + " PUBLIC \"+//IDN sosy-lab.org//DTD test-format " +
                  Root + " 1.1//EN\" \"https://sosy-lab.org/test-format/" +
                  Root + "-1.1.dtd\"")
                     .c_str());
  return Document.append_child(Root.c_str());
}

static std::string textOf(const pugi::xml_document &Document) {
  std::ostringstream Text;
  Document.save(Text, "  ");
  return Text.str();
}

/// That of SOURCE_DATE_EPOCH or else of \p Program, so that runs repeat.
static std::string creationTime(StringRef Program) {
  std::time_t Seconds = 0;
  const char *Epoch = std::getenv("SOURCE_DATE_EPOCH");
  llvm::sys::fs::file_status Status;
  if ((!Epoch || StringRef(Epoch).getAsInteger(10, Seconds)) &&
      !llvm::sys::fs::status(Program, Status))
    Seconds = llvm::sys::toTimeT(Status.getLastModificationTime());
  std::tm Parts = {};
  gmtime_r(&Seconds, &Parts);
  char Text[64];
  return {Text, std::strftime(Text, sizeof Text, "%Y-%m-%dT%H:%M:%SZ", &Parts)};
}

/// As strtoull and strtold read it.
static std::string inputText(const Type &Of, const Value &V) {
  if (Of.Is != Type::Kind::Float) {
    const uint64_t Number = extended(Of, V.Bits);
    return Of.IsSigned ? llvm::itostr(Number) : llvm::utostr(Number);
  }
  const double Number = floatValue(Of, V.Bits);
  if (std::isfinite(Number))
    return floatDigits(Of, Number);
  return std::string(std::signbit(Number) ? "-" : "") +
         (std::isnan(Number) ? "nan" : "inf");
}

static std::string testCase(const Interface &Api, const WrittenTest &T) {
  pugi::xml_document Document;
  pugi::xml_node Root = startDocument(Document, "testcase");
  if (T.Expected.Ended == Outcome::Ending::Faulted)
    Root.append_attribute("coversError") = "true";
  std::map<GlobalIndex, size_t> Next;
  for (GlobalIndex Queue : T.Expected.Inputs) {
    const Type &Of = Api[Api.Globals[Queue].Type];
    const auto Values = T.Calls.Globals.find(Queue);
    const size_t Index = Next[Queue]++;
    // The call that finds its queue empty ends the test.
    if (Values == T.Calls.Globals.end() || Index >= countOf(Values->second, Of))
      break;
    pugi::xml_node Input = Root.append_child("input");
    Input.append_attribute("type") = declarator(Of).c_str();
    Input.text() = inputText(Of, elementOf(Values->second, Of, Index)).c_str();
  }
  return textOf(Document);
}

Expected<std::vector<WrittenFile>> writeTestComp(const WriteRequest &Request) {
  const std::string &Program = Request.Includes.Sources.front().Path;
  if (!Request.Includes.IsVerifierTask || !Request.Includes.HasMain)
    return llvm::createStringError(
        "cannot write Test-Comp tests for '" + Program + "': it " +
        (Request.Includes.HasMain ? "calls no __VERIFIER_nondet function"
                                  : "has no main function") +
        ", and such tests hold only the inputs of a whole program; use "
        "--emit c");
  auto Source = llvm::MemoryBuffer::getFile(Program);
  if (!Source)
    return llvm::createFileError(Program, Source.getError());

  const std::string Folder = "test-suite/";
  const std::pair<const char *, std::string> Fields[] = {
      {"sourcecodelang", "C"},
      {"producer", "gbt " + version().str()},
      {"specification",
       "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )"},
      {"programfile", pathFrom(Request.Folder, Program)},
      {"programhash",
       llvm::toHex(llvm::SHA256::hash(
                       llvm::arrayRefFromStringRef((*Source)->getBuffer())),
                   /*LowerCase=*/true)},
      {"entryfunction", "main"},
      {"architecture", llvm::utostr(8 * sizeof(void *)) + "bit"},
      {"creationtime", creationTime(Program)}};
  pugi::xml_document Metadata;
  pugi::xml_node Root = startDocument(Metadata, "test-metadata");
  for (const auto &[Name, Text] : Fields)
    Root.append_child(Name).text() = Text.c_str();

  std::vector<WrittenFile> Files = {
      {Folder + "metadata.xml", textOf(Metadata)}};
  for (const WrittenTest &T : Request.Tests)
    Files.push_back(
        {Folder + "testcase-" + T.Name + ".xml", testCase(Request.Api, T)});
  return Files;
}

} // namespace gbt::writers
