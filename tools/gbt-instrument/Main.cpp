// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// gbt-instrument: instruments C and C++ for any compiler.

#include "gbt/Instrument/Launch.h"
#include "gbt/Support/SourceKind.h"
#include "gbt/Support/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace gbt;

static void printHelp() {
  llvm::outs() << R"(Instruments C and C++ for coverage.

usage: gbt-instrument [OPTION...] COMPILER ARGUMENT...
       gbt-instrument [OPTION...] FILE... -o FOLDER [-p BUILD | -- FLAG...]

The first form runs gcc or clang, with probes in the code that it compiles:
  make CC="gbt-instrument gcc"
  cmake -DCMAKE_C_COMPILER_LAUNCHER=gbt-instrument ...

The second writes instrumented source:
  -o FOLDER           where to write it; - for the standard output
  -p BUILD            take the flags from BUILD/compile_commands.json
  --compiler=PROGRAM  the compiler that will compile it

options:
)";
  printOptionHelp(llvm::outs(), "--");
}

static Error usageError(const Twine &Message) {
  return llvm::createStringError(Message + "; see 'gbt-instrument --help'");
}

static Expected<int> run(ArrayRef<std::string> Words) {
  InstrumentOptions Options;
  SourceRequest Request;
  bool WritesSource = false;
  for (; !Words.empty(); Words = Words.drop_front()) {
    StringRef Word = Words.front();
    if (Word == "--help" || Word == "-h") {
      printHelp();
      return 0;
    }
    if (Word == "--version") {
      llvm::outs() << "gbt-instrument " << version() << '\n';
      return 0;
    }
    if (Word == "--") {
      Request.Flags = Words.drop_front();
      break;
    }
    if (Word.consume_front("--compiler=")) {
      Request.Compiler = Word;
    } else if (Word.consume_front("--")) {
      if (Error E = parseOption(Word, Options))
        return E;
      continue;
    } else if (Word == "-o" || Word == "-p") {
      Words = Words.drop_front();
      if (Words.empty())
        return usageError("'" + Word + "' needs a folder");
      (Word == "-o" ? Request.Output : Request.Build) = Words.front();
    } else if (Word.starts_with("-")) {
      return usageError("unknown option '" + Word +
                        "'; flags go after a compiler, or after '--'");
    } else if (!WritesSource && !sourceKind(Word)) {
      return launchCompiler(Words, Options);
    } else {
      Request.Files.emplace_back(Word);
    }
    WritesSource = true;
  }

  if (Request.Files.empty())
    return usageError("name a compiler, or a source file");
  if (Request.Output.empty())
    return usageError("name a folder for the instrumented source with -o");
  if (Request.Output == "-" && Request.Files.size() > 1)
    return usageError("'-o -' takes one source file");
  if (!Request.Build.empty() && !Request.Flags.empty())
    return usageError("give either -p or flags after '--'");
  if (Error E = writeInstrumentedSources(Request, Options))
    return E;
  return 0;
}

int main(int argc, char **argv) {
  Expected<int> Status = run(std::vector<std::string>(argv + 1, argv + argc));
  if (Status)
    return *Status;
  llvm::WithColor::error(llvm::errs(), "gbt-instrument")
      << toString(Status.takeError()) << '\n';
  return 2;
}
