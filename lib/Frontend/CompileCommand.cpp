// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/CompileCommand.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace gbt;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using enum Argument::Kind;

namespace {

enum Form : uint8_t {
  Flag,
  /// The value follows the name in the same word.
  Joined,
  /// The value is the next word.
  Separate,
  Either,
};

struct OptionGroup {
  Argument::Kind Is;
  Form Written;
  /// Separated by spaces.
  llvm::StringLiteral Names;
};

} // namespace

/// The options that need telling apart, and those whose value could be taken
/// for an input. The first match counts.
static constexpr OptionGroup OptionGroups[] = {
    {Stage, Flag, "-c -S --compile --assemble"},
    {NoCode, Flag,
     "-E -M -MM -### -fsyntax-only --preprocess --version --analyze -emit-ast "
     "-dumpversion -dumpfullversion -dumpmachine -dumpspecs -cc1 -cc1as "
     "-fmodule-only --precompile --target-help"},
    {NoCode, Joined, "--help -print- --print- -fmodule-header"},
    {SideOutput, Flag, "-MD -MMD -MP -MG -MV -H -v --verbose -ftime-report"},
    {SideOutput, Either, "-MF -MT -MQ -MJ"},
    {SideOutput, Separate, "--serialize-diagnostics -aux-info"},
    {SideOutput, Joined,
     "-Wp,-M -save-temps --save-temps -fdiagnostics- -fcolor-diagnostics "
     "-fdeps- -fmodule-output -fmessage-length="},
    {ForcedInclude, Separate, "-include-pch --include"},
    {ForcedInclude, Either, "-include --include="},
    {Linker, Separate, "-Xlinker -e -u -z -rpath -framework"},
    {Linker, Flag,
     "-s -r -shared -rdynamic -pie -no-pie -nostartfiles -nodefaultlibs "
     "-nostdlib -nostdlib++ -nolibc"},
    {Linker, Joined,
     "-Wl, -fuse-ld= --ld-path= -static-lib -shared-lib -rtlib= --rtlib= "
     "-unwindlib= --unwindlib="},
    {Linker, Either, "-l -L -T"},
    {Preprocessor, Separate, "-Xpreprocessor --define-macro --undefine-macro"},
    {Preprocessor, Joined, "-Wp, -finput-charset="},
    {Preprocessor, Either, "-D -U -I -iquote -imacros"},
    {SystemSearch, Flag, "-nostdinc -nostdinc++ -nostdlibinc -nobuiltininc"},
    {SystemSearch, Separate, "-isystem-after -cxx-isystem"},
    {SystemSearch, Either,
     "-isystem -idirafter -iprefix -iwithprefixbefore -iwithprefix -isysroot "
     "-imultilib"},
    {Output, Separate, "--output"},
    {Output, Either, "-o --output="},
    {Language, Either, "-x --language="},
    {Other, Separate,
     "-Xclang -Xassembler -Xanalyzer -mllvm -target -arch -A -B -F -G --param "
     "--sysroot --config -specs --specs -wrapper -dumpbase -dumpbase-ext "
     "-dumpdir -resource-dir -ivfsoverlay -gcc-toolchain -mthread-model"},
};

static StringRef languageOf(StringRef File, StringRef Compiler) {
  const std::optional<SourceKind> Kind = sourceKind(File);
  if (Kind == SourceKind::C)
    return path::filename(Compiler).contains("++") ? "c++" : "c";
  if (Kind == SourceKind::CXX)
    return "c++";
  return Kind == SourceKind::Module ? "c++-module" : "";
}

bool Argument::isSource() const {
  return Is == Input &&
         (Value == "c" || Value == "c++" || Value == "c++-module");
}

/// Takes the first argument off \p Words.
static Argument takeArgument(ArrayRef<const char *> &Words) {
  auto Take = [&](Argument::Kind Is, size_t Count, StringRef Value) {
    Argument Result{Is, {Words.begin(), Words.begin() + Count}, Value.str()};
    Words = Words.drop_front(Count);
    return Result;
  };
  StringRef Word = Words.front();
  if (Word == "-" || !Word.starts_with("-"))
    return Take(Input, 1, "");
  // This is how CMake hands Clang a precompiled header.
  if (Word == "-Xclang" && Words.size() >= 4 &&
      StringRef(Words[1]).starts_with("-include"))
    return Take(ForcedInclude, 4, Words[3]);

  for (const OptionGroup &Group : OptionGroups) {
    for (StringRef Name : llvm::split(Group.Names, ' ')) {
      bool IsExact = Word == Name;
      if (IsExact && (Group.Written == Separate || Group.Written == Either))
        // The compiler will complain of a missing value.
        return Words.size() > 1 ? Take(Group.Is, 2, Words[1])
                                : Take(NoCode, 1, "");
      if (IsExact || (Word.starts_with(Name) &&
                      (Group.Written == Joined || Group.Written == Either)))
        return Take(Group.Is, 1, Word.drop_front(Name.size()));
    }
  }
  return Take(Other, 1, "");
}

static bool isWrapper(StringRef Program) {
  static constexpr llvm::StringLiteral Wrappers[] = {
      "ccache", "sccache", "buildcache", "distcc", "icecc", "gbt-instrument"};
  return llvm::is_contained(Wrappers, path::filename(Program));
}

const Argument *CompilerLine::last(Argument::Kind K) const {
  for (const Argument &A : llvm::reverse(Arguments))
    if (A.Is == K)
      return &A;
  return nullptr;
}

Expected<CompilerLine> gbt::parseCompilerLine(ArrayRef<std::string> Words,
                                              StringRef Directory) {
  CompilerLine Line;
  // A wrapper's own options have two dashes.
  while (!Words.empty() &&
         (isWrapper(Words.front()) ||
          (!Line.Wrappers.empty() && Words.front().starts_with("--")))) {
    Line.Wrappers.push_back(Words.front());
    Words = Words.drop_front();
  }
  // distcc may be called without a compiler.
  if (Words.empty() || Words.front().starts_with("-")) {
    Line.Compiler = "cc";
  } else {
    Line.Compiler = Words.front();
    Words = Words.drop_front();
  }

  SmallVector<const char *> Expanded;
  for (const std::string &Word : Words)
    Expanded.push_back(Word.c_str());
  llvm::BumpPtrAllocator Allocator;
  if (Error E = llvm::cl::ExpansionContext(Allocator,
                                           llvm::cl::TokenizeGNUCommandLine)
                    .setCurrentDir(Directory)
                    .expandResponseFiles(Expanded))
    return E;

  std::string Forced = "none";
  for (ArrayRef<const char *> Rest = Expanded; !Rest.empty();) {
    Argument &A = Line.Arguments.emplace_back(takeArgument(Rest));
    if (A.Is == Language)
      Forced = A.Value;
    else if (A.Is == Input)
      A.Value =
          Forced == "none" ? languageOf(A.name(), Line.Compiler).str() : Forced;
  }
  return Line;
}

std::vector<std::string> gbt::wordsOf(ArrayRef<Argument> Arguments,
                                      ArrayRef<Argument::Kind> Kinds) {
  std::vector<std::string> Words;
  for (const Argument &A : Arguments)
    if (llvm::is_contained(Kinds, A.Is))
      llvm::append_range(Words, A.Words);
  return Words;
}

static Expected<CompileCommand> commandFor(const Argument &Source,
                                           const CompilerLine &Line) {
  if (!Source.isSource())
    return llvm::createStringError(
        "cannot tell that '" + Source.name() +
        "' is C or C++; name its language with '-x c' or '-x c++'");
  return CompileCommand{.Compiler = Line.Compiler,
                        .Arguments = Line.Arguments,
                        .File = Source.name().str(),
                        .Language = Source.Value};
}

Expected<CompileCommand> gbt::makeCompileCommand(StringRef File,
                                                 ArrayRef<std::string> Flags,
                                                 StringRef Compiler) {
  if (std::error_code Code = fs::access(File, fs::AccessMode::Exist))
    return llvm::createStringError("cannot read '" + File +
                                   "': " + Code.message());
  std::vector<std::string> Words{Compiler.str()};
  llvm::append_range(Words, Flags);
  Words.push_back(File.str());
  Expected<CompilerLine> Line = parseCompilerLine(Words);
  if (!Line)
    return Line.takeError();
  if (Line->Arguments.back().Is != Input)
    return llvm::createStringError("'" + Line->Arguments.back().name() +
                                   "' needs a value");
  return commandFor(Line->Arguments.back(), *Line);
}

static std::vector<std::string> wordsOfEntry(const llvm::json::Object &Entry) {
  std::vector<std::string> Words;
  if (const llvm::json::Array *Arguments = Entry.getArray("arguments")) {
    for (const llvm::json::Value &Word : *Arguments)
      Words.emplace_back(Word.getAsString().value_or(""));
    return Words;
  }
  llvm::BumpPtrAllocator Allocator;
  llvm::StringSaver Saver(Allocator);
  SmallVector<const char *> Split;
  llvm::cl::TokenizeGNUCommandLine(Entry.getString("command").value_or(""),
                                   Saver, Split);
  return {Split.begin(), Split.end()};
}

static llvm::SmallString<128> databaseIn(StringRef Build) {
  llvm::SmallString<128> Database(Build);
  if (fs::is_directory(Database))
    path::append(Database, "compile_commands.json");
  return Database;
}

static Expected<llvm::json::Array> readEntries(StringRef Database) {
  auto Buffer = llvm::MemoryBuffer::getFile(Database);
  if (!Buffer)
    return llvm::createStringError(
        "cannot read '" + Database + "': " + Buffer.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<llvm::json::Value> Entries = llvm::json::parse(Text);
  if (!Entries)
    return llvm::createFileError(Database, Entries.takeError());
  if (!Entries->getAsArray())
    return llvm::createStringError("'" + Database +
                                   "' is not a list of compile commands");
  return std::move(*Entries->getAsArray());
}

Expected<std::vector<CompileCommand>>
gbt::readCompileCommands(StringRef Build) {
  const llvm::SmallString<128> Database = databaseIn(Build);
  Expected<llvm::json::Array> Entries = readEntries(Database);
  if (!Entries)
    return Entries.takeError();
  std::vector<CompileCommand> Commands;
  for (const llvm::json::Value &Value : *Entries) {
    const llvm::json::Object *Entry = Value.getAsObject();
    if (!Entry)
      continue;
    StringRef Directory = Entry->getString("directory").value_or("");
    Expected<CompilerLine> Line =
        parseCompilerLine(wordsOfEntry(*Entry), Directory);
    if (!Line)
      return Line.takeError();
    for (const Argument &A : Line->Arguments)
      if (A.isSource())
        Commands.emplace_back(llvm::cantFail(commandFor(A, *Line))).Directory =
            Directory;
  }
  if (Commands.empty())
    return llvm::createStringError("'" + Database +
                                   "' has no command that compiles C or C++");
  return Commands;
}

Expected<CompileCommand> gbt::findCompileCommand(StringRef File,
                                                 StringRef Build) {
  const llvm::SmallString<128> Database = databaseIn(Build);
  Expected<llvm::json::Array> Entries = readEntries(Database);
  if (!Entries)
    return Entries.takeError();
  for (const llvm::json::Value &Value : *Entries) {
    const llvm::json::Object *Entry = Value.getAsObject();
    if (!Entry)
      continue;
    StringRef Directory = Entry->getString("directory").value_or("");
    auto IsFile = [&](StringRef Name) {
      return fs::equivalent(inFolder(Directory, Name), File);
    };
    if (!IsFile(Entry->getString("file").value_or("")))
      continue;
    Expected<CompilerLine> Line =
        parseCompilerLine(wordsOfEntry(*Entry), Directory);
    if (!Line)
      return Line.takeError();
    for (const Argument &A : Line->Arguments) {
      if (A.Is != Input || !IsFile(A.name()))
        continue;
      Expected<CompileCommand> Found = commandFor(A, *Line);
      if (Found)
        Found->Directory = Directory;
      return Found;
    }
  }
  return llvm::createStringError("'" + Database + "' has no command for '" +
                                 File + "'; give its flags after '--' instead");
}
