// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Flags.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace gbt {

constexpr size_t MostSuggestions = 5;

Error flagError(StringRef What, StringRef Flag, const Twine &Cause) {
  return llvm::createStringError("in the " + What + " '" + Flag +
                                 "': " + Cause);
}

std::pair<StringRef, StringRef> splitAssumption(StringRef Flag) {
  size_t Colon = Flag.find(':');
  while (Flag.substr(Colon).starts_with("::"))
    Colon = Flag.find(':', Colon + 2);
  return {Flag.take_front(Colon).trim(), Flag.substr(Colon).substr(1).trim()};
}

std::optional<std::pair<StringRef, StringRef>> splitReference(StringRef Flag) {
  if (!Flag.contains('=') || llvm::sys::fs::is_regular_file(Flag))
    return std::nullopt;
  auto [Function, Other] = Flag.rsplit('=');
  return std::pair(Function.trim(), Other.trim());
}

SmallVector<StringRef> splitStops(StringRef Text) {
  SmallVector<StringRef> Stops;
  size_t Start = 0;
  char Quote = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Quote && Text[At] == '\\')
      ++At;
    else if (Quote ? Text[At] == Quote : Text[At] == '\'' || Text[At] == '"')
      Quote = Quote ? 0 : Text[At];
    else if (!Quote && Text[At] == ';')
      Stops.push_back(Text.slice(std::exchange(Start, At + 1), At));
  }
  if (!Text.substr(Start).trim().empty() || Stops.empty())
    Stops.push_back(Text.substr(Start));
  return Stops;
}

/// Text with an open bracket would spoil the code around it.
static bool isBalanced(StringRef Expression) {
  static const llvm::Regex Literal(R"("([^"\]|\\.)*"|'([^'\]|\\.)*')");
  std::string Bare = Expression.str(), Open;
  while (Literal.match(Bare))
    Bare = Literal.sub("0", Bare);
  for (char Letter : Bare) {
    if (size_t Kind = StringRef("([{").find(Letter); Kind != StringRef::npos)
      Open += ")]}"[Kind];
    else if (!Open.empty() && Open.back() == Letter)
      Open.pop_back();
    else if (StringRef(")]}\"#").contains(Letter))
      return false;
  }
  return Open.empty() && Bare.find("/*") == std::string::npos &&
         Bare.find("//") == std::string::npos;
}

static bool hasAssignment(StringRef Expression) {
  static const llvm::Regex Quoted(R"('(\\.|[^'\\])*'|"(\\.|[^"\\])*")"),
      Assignment(R"([^=!<>]=[^=>]|<<=|>>=|\+\+|--)");
  std::string Code = Expression.str();
  while (Quoted.match(Code))
    Code = Quoted.sub("0", Code);
  return Assignment.match(Code);
}

constexpr StringRef Assigns =
    "its expression changes a variable; did you mean '=='?";
constexpr StringRef Unbalanced =
    "the expression has a comment, or a bracket or quote without its match";

Expected<std::vector<Stop>> parseRoute(StringRef Flag) {
  static const llvm::Regex Predicate("[0-9][ \t]+if([ \t(!*].*)?$");
  std::vector<Stop> Stops;
  for (StringRef Text : splitStops(Flag)) {
    Stop &Next = Stops.emplace_back();
    if (SmallVector<StringRef, 2> Found; Predicate.match(Text, &Found)) {
      Next.Predicate = Found[1].trim();
      Text = Text.drop_back(Found[0].size() - 1);
      if (Next.Predicate.empty())
        return flagError("goal", Flag, "'if' needs an expression");
      if (!isBalanced(Next.Predicate))
        return flagError("goal", Flag, Unbalanced);
      if (hasAssignment(Next.Predicate))
        return flagError("goal", Flag, Assigns);
    }
    for (StringRef Place : llvm::split(Text, '|')) {
      auto [File, Digits] = Place.trim().rsplit(':');
      unsigned Line = 0;
      if (File.empty() || Digits.getAsInteger(10, Line) || Line == 0)
        return flagError("goal", Flag,
                         "'" + Place.trim() + "' is not of the form FILE:LINE");
      Next.Places.emplace_back(File, Line);
    }
  }
  return Stops;
}

bool hasPredicates(const SubjectOptions &Options) {
  return llvm::any_of(Options.Routes, [](StringRef Text) {
    return llvm::any_of(
        llvm::expectedToOptional(parseRoute(Text))
            .value_or(std::vector<Stop>()),
        [](const Stop &Each) { return !Each.Predicate.empty(); });
  });
}

Clause parseClause(StringRef Text) {
  static const llvm::Regex Name("^[[:alpha:]_*][[:alnum:]_:*]*$");
  const auto [Function, Expression] = splitAssumption(Text);
  if (Function == Text.trim() || !Name.match(Function))
    return {"", Text.trim()};
  return {Function, Expression.empty() ? "1" : Expression};
}

std::optional<std::pair<unsigned, StringRef>> splitProfile(StringRef Flag) {
  const auto [Digits, Rest] = Flag.split(':');
  unsigned Weight = 0;
  if (Digits.trim().getAsInteger(10, Weight) || !Weight || Weight > 1'000'000)
    return std::nullopt;
  return std::pair(Weight, Rest.trim());
}

static Error checkClause(StringRef What, StringRef Flag, StringRef Text) {
  if (Text.trim().empty())
    return flagError(What, Flag, "an expression is missing");
  if (hasAssignment(Text))
    return flagError(What, Flag, Assigns);
  return isBalanced(Text) ? Error::success()
                          : flagError(What, Flag, Unbalanced);
}

static Error checkSequenceFlags(const SubjectOptions &Options) {
  const SequenceOptions &Own = Options.Sequences;
  const std::pair<StringRef, ArrayRef<std::string>> Lists[] = {
      {"goal", Own.Waypoints},
      {"scenario", Own.Scenarios},
      {"invariant", Own.Invariants},
      {"restriction", Own.Restrictions},
      {"assumption", Options.Assumptions},
      {"mode", Own.Modes}};
  for (auto [What, Flags] : Lists) {
    for (StringRef Flag : Flags) {
      const SmallVector<StringRef> Parts = splitStops(Flag);
      const bool IsList = What == "goal" || What == "scenario";
      if (Parts.size() > (IsList ? 31 : 1) || (!IsList && Parts[0] != Flag))
        return flagError(What, Flag,
                         IsList ? "it has more than 31 parts"
                                : "it must be one expression, without ';'");
      for (StringRef Part : Parts)
        if (Error E = checkClause(What, Flag, Part))
          return E;
    }
  }
  for (StringRef Flag : Own.Profile) {
    const auto Parts = splitProfile(Flag);
    if (!Parts)
      return flagError("profile", Flag,
                       "write 'WEIGHT: EXPRESSION', with a whole number from 1 "
                       "to 1000000");
    if (Error E = checkClause("profile", Flag, Parts->second))
      return E;
  }
  return Error::success();
}

Error checkFlags(const SubjectOptions &Options) {
  const bool AreClauses = Options.Sequences.areWanted();
  if (AreClauses)
    if (Error E = checkSequenceFlags(Options))
      return E;
  for (StringRef Flag :
       AreClauses ? ArrayRef<std::string>() : ArrayRef(Options.Assumptions)) {
    auto [Function, Expression] = splitAssumption(Flag);
    if (Function.empty() || Expression.empty())
      return flagError("assumption", Flag, "write 'FUNCTION: EXPRESSION'");
    if (!isBalanced(Expression))
      return flagError("assumption", Flag, Unbalanced);
  }
  for (StringRef Flag : Options.Routes)
    if (Error E = parseRoute(Flag).takeError())
      return E;
  for (StringRef Flag : Options.References) {
    auto Pair = splitReference(Flag);
    if (Pair ? Pair->first.empty() || Pair->second.empty()
             : !llvm::sys::fs::is_regular_file(Flag))
      return flagError("reference", Flag,
                       "write 'FUNCTION=OTHER', or name a file that exists");
  }
  return Error::success();
}

Error unknownFunction(StringRef Name, ArrayRef<std::string> Known) {
  // A name without a scope is compared with the ends of the others.
  SmallVector<StringRef> Whole(Known), Ends;
  for (StringRef Each : Whole)
    Ends.push_back(Name.contains("::") || !Each.contains("::")
                       ? Each
                       : Each.rsplit("::").second);
  SmallVector<StringRef> Near;
  while (Near.size() < MostSuggestions) {
    const StringRef Nearest = nearestName(Name, Ends);
    auto *Found = llvm::find_if(Ends, [&](StringRef End) {
      return Nearest.empty() ? End.contains_insensitive(Name) : End == Nearest;
    });
    if (Found == Ends.end())
      break;
    auto *Full = Whole.begin() + (Found - Ends.begin());
    Near.push_back(*Full);
    Whole.erase(Full);
    Ends.erase(Found);
  }

  std::string Message = ("unknown function '" + Name + "'").str();
  if (!Near.empty())
    Message += "; did you mean '" + llvm::join(Near, "', '") + "'?";
  else if (!Known.empty())
    Message += "; the files define " +
               llvm::join(Known.take_front(MostSuggestions), ", ") +
               (Known.size() > MostSuggestions ? " and others" : "");
  return llvm::createStringError(Message);
}

} // namespace gbt
