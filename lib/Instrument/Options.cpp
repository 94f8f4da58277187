// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Instrument/Options.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace gbt {
namespace {

template <typename T> struct Choice {
  StringRef Name;
  T Value;
};

struct Option {
  StringRef Name, Values, Help;
  Error (*Apply)(StringRef Value, InstrumentOptions &Options);
};

} // namespace

template <typename T>
static Error choose(StringRef What, StringRef Name, ArrayRef<Choice<T>> Choices,
                    T &Result) {
  Expected<const Choice<T> &> Found = lookUpName(What, Name, Choices);
  if (!Found)
    return Found.takeError();
  Result = Found->Value;
  return Error::success();
}

static Error addPattern(StringRef Pattern, std::vector<std::string> &Patterns) {
  std::string Problem;
  if (!llvm::Regex(Pattern).isValid(Problem))
    return llvm::createStringError("'" + Pattern +
                                   "' is no regular expression: " + Problem);
  Patterns.emplace_back(Pattern);
  return Error::success();
}

static Error setMaxVectors(StringRef Value, InstrumentOptions &Options) {
  constexpr uint32_t Limit = 1 << 20;
  uint32_t Number = 0;
  if (Value.getAsInteger(10, Number) || Number > Limit)
    return llvm::createStringError("max-vectors takes a number up to " +
                                   Twine(Limit) + ", not '" + Value + "'");
  Options.MaxVectors = Number;
  return Error::success();
}

static Error addConfigHeader(StringRef Path, InstrumentOptions &Options) {
  if (Path.starts_with("/") && !llvm::sys::fs::is_regular_file(Path))
    return llvm::createStringError("config-header: there is no file '" + Path +
                                   "'");
  Options.ConfigHeaders.emplace_back(Path);
  return Error::success();
}

constexpr Option AllOptions[] = {
    {"mode", "count|atomic|hit",
     "count (default), count exactly under threads, or only note what ran",
     [](StringRef Value, InstrumentOptions &Options) {
       return choose<CountMode>("mode", Value,
                                {{"count", CountMode::Count},
                                 {"atomic", CountMode::Atomic},
                                 {"hit", CountMode::Hit}},
                                Options.Mode);
     }},
    {"filter", "REGEX", "measure only the files whose absolute path matches",
     [](StringRef Value, InstrumentOptions &Options) {
       return addPattern(Value, Options.Filters);
     }},
    {"exclude", "REGEX", "leave out the files whose absolute path matches",
     [](StringRef Value, InstrumentOptions &Options) {
       return addPattern(Value, Options.Excludes);
     }},
    {"runtime", "hosted|bare",
     "hosted (default), or bare for a target with no operating system",
     [](StringRef Value, InstrumentOptions &Options) {
       return choose<RuntimeKind>(
           "runtime", Value,
           {{"hosted", RuntimeKind::Hosted}, {"bare", RuntimeKind::Bare}},
           Options.Runtime);
     }},
    {"config", "NAME", "name this configuration in reports",
     [](StringRef Value, InstrumentOptions &Options) -> Error {
       Options.Config = Value;
       return Error::success();
     }},
    {"config-header", "FILE",
     "a header whose macros are the features; the end of its path will do",
     addConfigHeader},
    {"max-vectors", "N",
     "the largest table of one decision's vectors (16384; if bare, 256)",
     setMaxVectors},
    {"probes", "few|all",
     "few (default), or all: one for each statement, which a crash cannot lose",
     [](StringRef Value, InstrumentOptions &Options) {
       return choose<bool>("placement", Value, {{"few", false}, {"all", true}},
                           Options.PlacesAll);
     }},
};

Error parseOption(StringRef Argument, InstrumentOptions &Options) {
  auto [Name, Value] = Argument.split('=');
  Expected<const Option &> Found =
      lookUpName<Option>("option", Name, AllOptions);
  if (!Found)
    return Found.takeError();
  if (Value.empty())
    return llvm::createStringError(
        "option '" + Name + "' needs a value: " + Name + "=" + Found->Values);
  return Found->Apply(Value, Options);
}

bool isOptionName(StringRef Name) {
  return llvm::any_of(AllOptions,
                      [&](const Option &O) { return O.Name == Name; });
}

void printOptionHelp(raw_ostream &OS, StringRef Prefix) {
  for (const Option &O : AllOptions)
    OS << llvm::formatv("  {0}{1}={2}\n      {3}\n", Prefix, O.Name, O.Values,
                        O.Help);
}

FileFilter makeFileFilter(const InstrumentOptions &Options) {
  return
      [Filters = Options.Filters, Excludes = Options.Excludes](StringRef Path) {
        auto Matches = [&](StringRef Pattern) {
          return llvm::Regex(Pattern).match(Path);
        };
        return (Filters.empty() || llvm::any_of(Filters, Matches)) &&
               llvm::none_of(Excludes, Matches);
      };
}

} // namespace gbt
