// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Generate/Suite.h"
#include "gbt/Generate/SuiteFamily.h"
#include "gbt/Support/Outputs.h"
#include "gbt/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace json = llvm::json;

constexpr int64_t SuiteVersion = 1;
constexpr StringRef SuiteFile = "suite.json", BuildErrorKind = "build-error";
constexpr Verdict AllVerdicts[] = {Verdict::Covered, Verdict::Infeasible,
                                   Verdict::Unknown};

StringRef name(Verdict V) {
  static constexpr StringRef Names[] = {"infeasible", "unknown", "covered"};
  return Names[unsigned(V)];
}

static void text(json::OStream &J, StringRef Key, StringRef Text) {
  J.attribute(Key, json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
}

static void writeProducts(json::OStream &J, const GoalProducts &P) {
  J.attributeObject("on", [&] {
    J.attribute("covered", P.Covered);
    J.attribute("infeasible", P.Infeasible);
    J.attribute("unknown", P.Unknown);
  });
  J.attributeArray("by", [&] {
    for (const auto &[Test, On] : P.By)
      J.value(json::Object{{"test", Test}, {"on", On}});
  });
  J.attribute("confirmed", json::Array(P.Confirmed));
}

static void writeGoal(json::OStream &J, const GoalVerdict &G) {
  text(J, "file", G.File);
  J.attribute("line", G.At.Line);
  J.attribute("column", G.At.Column);
  text(J, "function", G.Function);
  J.attribute("metric", G.MetricName);
  J.attribute("event", G.EventName);
  text(J, "text", G.Text);
  J.attribute("verdict", name(G.Is));
  J.attribute("tests", json::Array(G.Tests));
  if (!G.Reason.empty())
    text(J, "reason", G.Reason);
  if (!G.Products)
    return;
  text(J, "description", G.Description);
  writeProducts(J, *G.Products);
}

static void writeCalls(json::OStream &J, const SuiteTest &T) {
  text(J, "source", T.Source);
  if (!T.Condition.empty())
    J.attribute("condition", T.Condition);
  J.attributeBegin("calls");
  J.rawValue([&](raw_ostream &OS) { OS << T.Calls; });
  J.attributeEnd();
}

static void writeTest(json::OStream &J, const SuiteTest &T) {
  J.attribute("name", T.Name);
  text(J, "file", T.File);
  text(J, "function", T.Function);
  writeCalls(J, T);
}

static void writeFinding(json::OStream &J, const FoundFault &F) {
  J.attribute("kind", name(F.Kind));
  text(J, "file", F.At.File);
  J.attribute("line", F.At.Line);
  J.attribute("column", F.At.Column);
  text(J, "function", F.Function);
  J.attribute("message", describe(F.Kind));
  J.attribute("name", F.Reproducer.Name);
  text(J, "reproducer", F.Reproducer.File);
  writeCalls(J, F.Reproducer);
}

static void writeBuildError(json::OStream &J, const BuildError &E) {
  J.attribute("kind", BuildErrorKind);
  text(J, "file", E.File);
  J.attribute("line", E.Line);
  text(J, "message", E.Message);
  J.attribute("condition", E.Condition);
  J.attribute("flags", json::Array(E.Flags));
}

static void writeJSON(const Suite &S, raw_ostream &OS) {
  json::OStream J(OS, /*IndentSize=*/1);
  auto List = [&](StringRef Key, const auto &Elements, auto Write) {
    J.attributeArray(Key, [&] {
      for (const auto &Each : Elements)
        J.object([&] { Write(J, Each); });
    });
  };
  J.object([&] {
    J.attribute("version", SuiteVersion);
    J.attributeObject("goals", [&] {
      for (Verdict V : AllVerdicts)
        J.attribute(name(V), S.count(V));
    });
    J.attribute("repeatable", !S.WasCutShort);
    if (S.Family)
      J.attributeObject("family", [&] { writeFamily(J, *S.Family); });
    List("verdicts", S.Goals, writeGoal);
    List("tests", S.Tests, writeTest);
    J.attributeArray("findings", [&] {
      for (const FoundFault &F : S.Findings)
        J.object([&] { writeFinding(J, F); });
      if (S.Family)
        for (const BuildError &E : S.Family->Errors)
          J.object([&] { writeBuildError(J, E); });
    });
    J.attribute("proofs", json::Array(S.Proofs));
  });
  OS << '\n';
}

std::vector<std::string> addFiles(Suite &S, std::vector<WrittenFile> Files,
                                  StringRef Subfolder) {
  std::vector<std::string> Paths;
  for (WrittenFile &File : Files) {
    File.Path = Paths.emplace_back(inFolder(Subfolder, File.Path));
    if (llvm::none_of(S.Files,
                      [&](auto &Known) { return Known.Path == File.Path; }))
      S.Files.push_back(std::move(File));
  }
  return Paths;
}

std::vector<std::string> stemsOf(ArrayRef<std::string> Sources) {
  std::vector<std::string> Stems;
  for (const std::string &Path : Sources) {
    const StringRef Own = llvm::sys::path::stem(Path);
    std::string Stem = (Own + "_test").str();
    for (unsigned Number = 2; llvm::is_contained(Stems, Stem); ++Number)
      Stem = llvm::formatv("{0}_{1}_test", Own, Number);
    Stems.push_back(Stem);
  }
  return Stems;
}

Error checkFolder(StringRef Folder, ArrayRef<std::string> Stems) {
  if (auto Code = llvm::sys::fs::create_directories(Folder))
    return llvm::createStringError("cannot make the folder '" + Folder +
                                   "': " + Code.message());
  if (auto Code =
          llvm::sys::fs::access(Folder, llvm::sys::fs::AccessMode::Write))
    return llvm::createStringError("cannot write into '" + Folder +
                                   "': " + Code.message());
  for (const std::string &Stem : Stems)
    for (StringRef Ending : {".c", ".cpp", "_cases.c"})
      if (auto Text =
              llvm::MemoryBuffer::getFile(inFolder(Folder, Stem) + Ending);
          Text && !(*Text)->getBuffer().contains("by gbt"))
        return llvm::createStringError(
            "'" + (*Text)->getBufferIdentifier() +
            "' was not written by gbt; remove it, or name another folder");
  return Error::success();
}

Error writeSuite(const Suite &S, StringRef Folder) {
  // In a subfolder, what an earlier run wrote makes way. The tests of other
  // sources stay.
  std::map<StringRef, std::vector<const WrittenFile *>> Subfolders;
  if (llvm::sys::fs::exists(inFolder(Folder, FindingsFolder)))
    Subfolders[FindingsFolder];
  Outputs Out;
  for (const WrittenFile &File : S.Files) {
    if (const auto [Subfolder, Rest] = StringRef(File.Path).split('/');
        !Rest.empty())
      Subfolders[Subfolder].push_back(&File);
    else if (Error E = Out.addFile(inFolder(Folder, File.Path),
                                   [&](raw_ostream &OS) { OS << File.Text; }))
      return E;
  }
  for (const auto &Subfolder : Subfolders)
    if (Error E =
            Out.addFolder(inFolder(Folder, Subfolder.first), [&](FileSink Add) {
              for (const WrittenFile *File : Subfolder.second)
                Add(StringRef(File->Path).split('/').second,
                    [&](raw_ostream &OS) { OS << File->Text; });
            }))
      return E;
  if (Error E = Out.addFile(inFolder(Folder, SuiteFile),
                            [&](raw_ostream &OS) { writeJSON(S, OS); }))
    return E;
  return Out.commit();
}

static bool fromJSON(const json::Value &Stored, GoalVerdict &G, json::Path At) {
  json::ObjectMapper Fields(Stored, At);
  std::string Is;
  int64_t Line = 0, Column = 0;
  if (!Fields || !Fields.map("file", G.File) || !Fields.map("line", Line) ||
      !Fields.map("column", Column) || !Fields.map("function", G.Function) ||
      !Fields.map("verdict", Is))
    return false;
  G.At = {uint32_t(Line), uint32_t(Column)};
  for (Verdict V : AllVerdicts)
    if (name(V) == Is)
      G.Is = V;
  return true;
}

static bool fromJSON(const json::Value &Stored, SuiteTest &T, json::Path At) {
  json::ObjectMapper Fields(Stored, At);
  if (!Fields || !Fields.map("name", T.Name) || !Fields.map("source", T.Source))
    return false;
  if (const json::Value *Calls = Stored.getAsObject()->get("calls"))
    T.Calls = *Calls;
  return true;
}

static bool fromJSON(const json::Value &Stored, FoundFault &F, json::Path At) {
  const json::Object *Fields = Stored.getAsObject();
  return (Fields && Fields->getString("kind") == BuildErrorKind) ||
         fromJSON(Stored, F.Reproducer, At);
}

Expected<Suite> readSuite(StringRef Given) {
  const std::string Path = llvm::sys::fs::is_directory(Given)
                               ? inFolder(Given, SuiteFile)
                               : Given.str();
  auto Text = llvm::MemoryBuffer::getFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  auto Damaged = [&](Error Cause) {
    return llvm::createStringError(
        "'" + Path + "' is no suite of gbt's: " + toString(std::move(Cause)));
  };
  StringRef Bytes = (*Text)->getBuffer();
  Bytes.consume_front("\xef\xbb\xbf");
  Expected<json::Value> Stored = json::parse(Bytes);
  if (!Stored)
    return Damaged(Stored.takeError());

  json::Path::Root Root("suite");
  json::ObjectMapper Fields(*Stored, Root);
  int64_t Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return Damaged(Root.getError());
  if (Version > SuiteVersion)
    return llvm::createStringError("'" + Path + "' is of version " +
                                   Twine(Version) +
                                   ", which takes a newer gbt");
  Suite S;
  std::optional<SuiteFamily> Family;
  if (!Fields.map("verdicts", S.Goals) || !Fields.map("tests", S.Tests) ||
      !Fields.map("findings", S.Findings) || !Fields.map("family", Family))
    return Damaged(Root.getError());
  if (Family)
    S.Family = std::make_shared<SuiteFamily>(std::move(*Family));
  return S;
}

} // namespace gbt
