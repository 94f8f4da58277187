// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"
#include "gbt/Support/Outputs.h"
#include "gbt/Support/Spelling.h"
#include "gbt/Support/Version.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <map>

namespace gbt {

CommandLine::CommandLine(const Command &Chosen,
                         ArrayRef<const char *> Arguments)
    : Chosen(Chosen), Arguments(Arguments) {
  // libLLVM registers thousands of options, the last of them on first use. None
  // is ours to accept, and their names would clash with ours.
  cl::getRegisteredOptions();
  cl::ResetCommandLineParser();
}

std::optional<std::vector<std::string>> CommandLine::takeTrailing() {
  const auto *Dashes = llvm::find(Arguments, StringRef("--"));
  if (Dashes == Arguments.end())
    return std::nullopt;
  std::vector<std::string> Trailing(Dashes + 1, Arguments.end());
  Arguments = ArrayRef(Arguments.begin(), Dashes);
  return Trailing;
}

std::vector<std::string> CommandLine::takeCommand() {
  size_t Own = 0;
  for (; Own < Arguments.size(); ++Own) {
    const StringRef Argument = Arguments[Own];
    if (!Argument.starts_with("-") || Argument == "--")
      break;
    const cl::Option *O =
        cl::getRegisteredOptions().lookup(Argument.ltrim('-'));
    Own += O && O->getValueExpectedFlag() == cl::ValueRequired &&
           Own + 1 < Arguments.size();
  }
  ArrayRef<const char *> Words = Arguments.drop_front(Own);
  Arguments = Arguments.take_front(Own);
  if (!Words.empty() && StringRef(Words.front()) == "--")
    Words = Words.drop_front();
  return {Words.begin(), Words.end()};
}

static std::string spell(const cl::Option &O) {
  return (O.ArgStr.size() == 1 ? "-" : "--") + O.ArgStr.str();
}

/// Finds the usual mistakes before LLVM's parser does, whose messages speak of
/// groups of options and suggest names that are far off.
static Error checkOptions(ArrayRef<const char *> Arguments) {
  const auto &Options = cl::getRegisteredOptions();
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.front();
    Arguments = Arguments.drop_front();
    if (!Argument.starts_with("-") || Argument == "-")
      continue;
    StringRef Spelled = Argument.split('=').first;
    const cl::Option *O = Options.lookup(Spelled.ltrim('-'));
    // As in -j4.
    if (const cl::Option *Short = Options.lookup(Argument.substr(1, 1));
        !O && Short && Short->getFormattingFlag() == cl::Prefix)
      continue;
    if (!O) {
      std::vector<std::string> Known = {"--help"};
      for (const auto &[Name, Other] : Options)
        if (Other->getOptionHiddenFlag() == cl::NotHidden)
          Known.push_back(spell(*Other));
      llvm::sort(Known);
      return unknownName("option", Spelled,
                         llvm::to_vector_of<StringRef>(Known));
    }
    if (O->getValueExpectedFlag() == cl::ValueRequired && Spelled == Argument) {
      if (Arguments.empty())
        return llvm::createStringError("'" + Spelled + "' needs a value");
      Arguments = Arguments.drop_front();
    }
  }
  return Error::success();
}

std::optional<ExitStatus> CommandLine::parse() {
  ArrayRef<const char *> Leading =
      Arguments.take_until([](StringRef Argument) { return Argument == "--"; });
  for (StringRef Argument : Leading) {
    if (Argument == "--help" || Argument == "-h") {
      printHelp();
      return Success;
    }
    if (Argument == "--version") {
      printVersion();
      return Success;
    }
  }
  if (Error E = checkOptions(Leading)) {
    printError(llvm::toString(std::move(E)));
    return BadInput;
  }
  std::string Program = ("gbt " + Chosen.Name).str();
  SmallVector<const char *> Argv = {Program.c_str()};
  llvm::append_range(Argv, Arguments);
  if (!cl::ParseCommandLineOptions(int(Argv.size()), Argv.data(), "",
                                   &llvm::errs()))
    return BadInput;
  return std::nullopt;
}

/// Prints \p Text from the column \p Indent on, where the output stands.
static void printWrapped(StringRef Text, unsigned Indent) {
  const size_t Width = 80 - Indent;
  while (Text.size() > Width) {
    size_t Break = Text.rfind(' ', Width + 1);
    if (Break == StringRef::npos)
      break;
    (llvm::outs() << Text.take_front(Break) << '\n').indent(Indent);
    Text = Text.drop_front(Break + 1);
  }
  llvm::outs() << Text << '\n';
}

void CommandLine::printHelp() const {
  raw_ostream &OS = llvm::outs();
  OS << "usage: gbt " << Chosen.Name << ' ' << Chosen.Usage << "\n\n";
  printWrapped(Chosen.Description, 0);

  std::map<StringRef, std::pair<std::string, StringRef>> Rows = {
      {"help", {"--help", "Print this text"}}};
  for (const auto &[Name, O] : cl::getRegisteredOptions())
    if (O->getOptionHiddenFlag() == cl::NotHidden)
      Rows[Name] = {spell(*O) + ' ' + O->ValueStr.str(), O->HelpStr};
  unsigned Width = 0;
  for (const auto &[Name, Row] : Rows)
    Width = std::max<unsigned>(Width, Row.first.size());
  OS << "\noptions:\n";
  for (const auto &[Name, Row] : Rows) {
    OS << "  " << llvm::left_justify(Row.first, Width) << "  ";
    printWrapped(Row.second, Width + 4);
  }
}

void printCommands(raw_ostream &OS, ArrayRef<Command> Commands) {
  for (const Command &C : Commands)
    OS << "  " << llvm::left_justify(C.Name, 10) << C.Summary << '\n';
}

Expected<ExitStatus> CommandLine::runSubcommand(ArrayRef<Command> Commands) {
  const StringRef Word = Arguments.empty() ? "" : Arguments.front();
  if (Word == "--version") {
    printVersion();
    return Success;
  }
  if (Word.empty() || Word == "--help" || Word == "-h") {
    raw_ostream &OS = Word.empty() ? llvm::errs() : llvm::outs();
    OS << "usage: gbt " << Chosen.Name << ' ' << Chosen.Usage << "\n\n"
       << Chosen.Description << "\n\n";
    printCommands(OS, Commands);
    return Word.empty() ? BadInput : Success;
  }
  Expected<const Command &> Found = lookUpName("command", Word, Commands);
  if (!Found)
    return Found.takeError();
  const std::string Name = (Chosen.Name + " " + Word).str();
  Command Inner = *Found;
  Inner.Name = Name;
  CommandLine Line(Inner, Arguments.drop_front());
  return Inner.Run(Line);
}

void printVersion() {
  llvm::outs() << "gbt " << version() << " (LLVM " LLVM_VERSION_STRING ")\n";
}

// Results are flushed first, so that a log keeps both streams in order.
std::string CommandLine::text() const {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "gbt " << Chosen.Name;
  for (StringRef Argument : Arguments)
    llvm::sys::printArg(OS << ' ', Argument, /*Quote=*/false);
  return Text;
}

void printError(const Twine &Message, StringRef Where) {
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(), Where) << Message << '\n';
}

void printWarning(const Twine &Message, StringRef Where) {
  llvm::outs().flush();
  llvm::WithColor::warning(llvm::errs(), Where) << Message << '\n';
}

void printNote(const Twine &Message, StringRef Where) {
  llvm::outs().flush();
  llvm::WithColor::note(llvm::errs(), Where) << Message << '\n';
}

Error writeOutput(StringRef Path,
                  llvm::function_ref<void(raw_ostream &)> Write) {
  Outputs Written;
  if (Error E = Written.addFile(Path, Write))
    return E;
  return Written.commit();
}

} // namespace gbt
