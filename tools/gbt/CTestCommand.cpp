// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CTest tells a test nothing of its name. So it is started in a folder of our
// own, whose test file reads the build's and then adds GBT_TEST to each test's
// environment. Only CTest knows what counts as a pass, and its JUnit file says.

#include "Running.h"
#include "gbt/Coverage/TestLog.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include <pugixml.hpp>

namespace gbt {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

/// \p Text as one argument of a CMake command.
static std::string bracketed(StringRef Text) {
  std::string Level = "=";
  while (StringRef((Text + "]").str()).contains("]" + Level + "]"))
    Level += '=';
  return ("[" + Level + "[\n" + Text + "]" + Level + "]").str();
}

/// \p Text as an element of a CMake list.
static std::string listElement(StringRef Text) {
  std::string Element;
  for (char C : Text)
    Element += C == ';' ? "\\;" : std::string(1, C);
  return Element;
}

static void writeEnvironment(raw_ostream &OS, const json::Object &Test) {
  const StringRef Name = Test.getString("name").value_or("");
  std::string List;
  // Some releases add to the property, and others replace it.
  if (const json::Array *Properties = Test.getArray("properties"))
    for (const json::Value &Each : *Properties)
      if (const json::Object *Property = Each.getAsObject();
          Property && Property->getString("name") == "ENVIRONMENT")
        if (const json::Array *Values = Property->getArray("value"))
          for (const json::Value &Value : *Values)
            List += listElement(Value.getAsString().value_or("")) + ";";
  OS << "set_tests_properties(" << bracketed(Name) << " PROPERTIES ENVIRONMENT "
     << bracketed(List + "GBT_TEST=" + listElement(Name)) << ")\n";
}

/// The value of the last of the options \p Names among \p Words, if any.
static std::optional<std::string> valueOf(ArrayRef<std::string> Words,
                                          ArrayRef<StringRef> Names) {
  std::optional<std::string> Value;
  for (auto [Index, Word] : llvm::enumerate(Words)) {
    for (StringRef Name : Names) {
      StringRef Rest = Word;
      if (Rest == Name && Index + 1 < Words.size())
        Value = Words[Index + 1];
      else if (Rest.consume_front(Name) &&
               (Rest.consume_front("=") || Name.size() == 2))
        Value = Rest;
    }
  }
  return Value;
}

static Expected<json::Array> listTests(const std::string &Program,
                                       const std::string &Build,
                                       ArrayRef<std::string> Options) {
  Process CTest{.Words = {Program, "--show-only=json-v1"},
                .Directory = Build,
                .CapturesOutput = true};
  if (std::optional<std::string> Config =
          valueOf(Options, {"-C", "--build-config"}))
    CTest.Words.insert(CTest.Words.end(), {"-C", *Config});
  Expected<ProcessResult> Listed = runProcess(CTest);
  if (!Listed)
    return Listed.takeError();
  // The scripts that discover tests may print something first.
  const StringRef Output = Listed->Output;
  std::optional<json::Value> Parsed = llvm::expectedToOptional(json::parse(
      Output.starts_with("{") ? Output : Output.substr(Output.find("\n{"))));
  json::Object *Top = Parsed ? Parsed->getAsObject() : nullptr;
  json::Array *Tests = Top ? Top->getArray("tests") : nullptr;
  if (!Tests || Tests->empty())
    return llvm::createStringError(
        "CTest lists no tests in '" + Build +
        "'; name the build folder, and for several configurations add '-- -C "
        "CONFIG'");
  return std::move(*Tests);
}

static Error writeFolder(const std::string &Folder, const std::string &Build,
                         const json::Array &Tests) {
  if (std::error_code EC = fs::create_directories(Folder))
    return llvm::createFileError(Folder, EC);
  for (StringRef Name : {"CTestConfiguration.ini", "CTestCustom.cmake",
                         "CTestCustom.ctest", "DartConfiguration.tcl"}) {
    const std::string From = inFolder(Build, Name), To = inFolder(Folder, Name);
    if (std::error_code EC =
            fs::exists(From) ? fs::copy_file(From, To) : fs::remove(To))
      return llvm::createFileError(To, EC);
  }
  return writeOutput(Folder + "/CTestTestfile.cmake", [&](raw_ostream &OS) {
    OS << "# Written by 'gbt ctest'.\nsubdirs(" << bracketed(Build) << ")\n";
    for (const json::Value &Test : Tests)
      if (const json::Object *Fields = Test.getAsObject())
        writeEnvironment(OS, *Fields);
  });
}

static TestOutcome outcomeOf(pugi::xml_node Case) {
  const StringRef Status = Case.attribute("status").value();
  if (Status == "run")
    return TestOutcome::Passed;
  // The file also calls a test skipped that CTest fails for lack of its
  // program, its files or its fixture.
  const StringRef Why = Case.child("skipped").attribute("message").value();
  return Status == "disabled" || Why.starts_with("SKIP_") ? TestOutcome::Skipped
                                                          : TestOutcome::Failed;
}

static Error logOutcomes(const std::string &Results, const std::string &Data) {
  pugi::xml_document Document;
  // With an option such as -N, CTest runs nothing.
  if (!Document.load_file(Results.c_str(), pugi::parse_escapes))
    return Error::success();
  for (pugi::xml_node Case : Document.child("testsuite").children("testcase")) {
    const NamedTest Test{Case.attribute("name").value(), {outcomeOf(Case)}};
    if (Error E = logMark(Data, Mark::OfCTest, Test.Name))
      return E;
    if (Error E = logBeginning(Data, Test))
      return E;
    if (Error E = logEnd(Data, Test))
      return E;
  }
  return logCommit(Data);
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> Given(cl::Positional, cl::init("."));
  cl::opt<std::string> Program("ctest", cl::value_desc("PROGRAM"),
                               cl::init("ctest"),
                               cl::desc("The CTest to run, 3.21 or later"));
  std::vector<std::string> Words =
      Line.takeTrailing().value_or(std::vector<std::string>());
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (valueOf(Words, {"--test-dir", "--preset"}))
    return llvm::createStringError(
        "in place of --test-dir or --preset, name the build folder, as in 'gbt "
        "ctest build -- -j4'");
  llvm::SmallString<128> Real;
  if (std::error_code EC = fs::real_path(Given, Real))
    return llvm::createFileError(Given, EC);
  const std::string Build(Real), Folder = Build + "/Testing/gbt";

  Expected<std::string> Data = exportDataFolder();
  if (!Data)
    return Data.takeError();
  Expected<json::Array> Tests = listTests(Program, Build, Words);
  if (!Tests)
    return Tests.takeError();
  if (Error E = writeFolder(Folder, Build, *Tests))
    return E;

  const std::optional<std::string> Asked = valueOf(Words, {"--output-junit"});
  const std::string Results =
      Asked ? inFolder(Build, *Asked) : Folder + "/results.xml";
  if (std::error_code EC = fs::remove(Results))
    return llvm::createFileError(Results, EC);
  Words.insert(Words.begin(), {Program, "--test-dir", Folder});
  Words.insert(Words.end(), {"--output-junit", Results});
  return supervise(Words, [&](bool) {
    if (Error E = logOutcomes(Results, *Data))
      printWarning(llvm::toString(std::move(E)));
  });
}

const Command CTestCommand = {
    "ctest", "Run CTest, and record each test under its name",
    "[BUILD] [-- CTEST-OPTION...]",
    "Runs the tests of the build folder BUILD, by default the current one, and "
    "records the coverage and the outcome of each, where 'gbt run' would. The "
    "project needs no change. The exit status is CTest's.",
    run};

} // namespace gbt
