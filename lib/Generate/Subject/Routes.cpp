// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routes.h"
#include "Flags.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using llvm::formatv;

namespace {

struct Statement {
  uint32_t Function = 0;
  ItemIndex Item = NoItem;
  unsigned Line = 0;
};

class RoutePlanner {
public:
  RoutePlanner(const Parse &Parsed, const LoweredUnit &Lowered, bool IsVariant)
      : SM(Parsed.AST.getSourceManager()), Lowered(Lowered),
        IsVariant(IsVariant) {
    Result.NumMarkers = Lowered.Model.NumProbes;
  }

  Error add(StringRef Flag);
  PlannedRoutes finish(Plan &Probes);

private:
  clang::SourceLocation locationOf(TokenIndex T) const {
    return clang::SourceLocation::getFromRawEncoding(
        Lowered.Tokens[T].Location);
  }
  Expected<StringRef> findFile(StringRef Flag, StringRef File) const;
  Expected<Statement> findStatement(StringRef Flag, StringRef File,
                                    StringRef Path, unsigned Line) const;
  void insert(const Statement &At, StringRef Flag, StringRef Predicate,
              const Twine &Test);

  const clang::SourceManager &SM;
  const LoweredUnit &Lowered;
  const bool IsVariant;
  PlannedRoutes Result;
  std::map<TokenIndex, std::string> Texts;
};

} // namespace

/// The path of the source that the user calls \p File; empty if there is none.
Expected<StringRef> RoutePlanner::findFile(StringRef Flag,
                                           StringRef File) const {
  StringRef Found;
  for (StringRef Path : Lowered.RealPaths)
    if (llvm::sys::fs::equivalent(Path, File))
      return Path;
  if (llvm::sys::fs::exists(File))
    return Found;
  for (StringRef Path : Lowered.RealPaths) {
    if (!Path.ends_with(("/" + File).str()) || Path == Found)
      continue;
    if (!Found.empty())
      return flagError("goal", Flag,
                       "'" + File + "' may be '" + Found + "' or '" + Path +
                           "'");
    Found = Path;
  }
  return Found;
}

Expected<Statement> RoutePlanner::findStatement(StringRef Flag, StringRef File,
                                                StringRef Path,
                                                unsigned Line) const {
  std::optional<std::tuple<unsigned, bool, TokenIndex>> Best;
  Statement Nearest;
  for (auto [Number, F, Facts] :
       llvm::enumerate(Lowered.Model.Functions, Lowered.Functions)) {
    for (auto [Index, I, S] : llvm::enumerate(F.Items, Facts.Sites)) {
      if (!isStatement(I.Kind) || F.Items[I.Parent].IsImplicit ||
          Lowered.RealPaths[I.At.Source] != Path)
        continue;
      const unsigned At =
          SM.getSpellingLineNumber(SM.getFileLoc(locationOf(S.First)));
      const std::tuple Rank(At > Line ? At - Line : Line - At, At < Line,
                            S.First);
      if (!Best || Rank < *Best) {
        Best = Rank;
        Nearest = {uint32_t(Number), ItemIndex(Index), At};
      }
    }
  }
  const std::string Place = formatv("{0}:{1}", File, Line);
  if (Nearest.Line != Line)
    return flagError(
        "goal", Flag,
        "no statement starts on " + Place +
            (Best ? formatv("; the nearest is on line {0}", Nearest.Line).str()
                  : ""));
  if (Lowered.Functions[Nearest.Function].IsSingleExpression)
    return flagError("goal", Flag,
                     Place + " is in a constexpr function of C++11, which has "
                             "no room for a goal");
  return Nearest;
}

void RoutePlanner::insert(const Statement &At, StringRef Flag,
                          StringRef Predicate, const Twine &Test) {
  const Function &F = Lowered.Model.Functions[At.Function];
  const std::vector<Site> &Sites = Lowered.Functions[At.Function].Sites;
  const TokenIndex Entry = Sites[At.Item].Entry;
  const std::string Guarded =
      ((Lowered.IsCXX ? "!__builtin_is_constant_evaluated() && " : "") + Test)
          .str();
  // The `if` of an `else if` gets no braces, and must stay a single statement.
  Texts[Entry] += Sites[F.Items[At.Item].Parent].IsElseIf
                      ? " if (" + Guarded + " && 0) {} else"
                      : " (void)(" + Guarded + ");";
  if (Predicate.empty())
    return;
  const clang::SourceLocation Loc = SM.getExpansionLoc(locationOf(Entry));
  Result.Predicates[{Lowered.RealPaths[F.Items[At.Item].At.Source],
                     SM.getExpansionLineNumber(Loc)}] = Flag;
}

Error RoutePlanner::add(StringRef Flag) {
  std::vector<Stop> Stops;
  if (Error E = parseRoute(Flag).moveInto(Stops))
    return E;
  std::vector<std::vector<Statement>> Found(Stops.size());
  for (auto [Each, Statements] : llvm::zip_equal(Stops, Found)) {
    for (auto [File, Line] : Each.Places) {
      StringRef Path;
      if (Error E = findFile(Flag, File).moveInto(Path))
        return E;
      if (Path.empty())
        continue;
      if (Expected<Statement> At = findStatement(Flag, File, Path, Line))
        Statements.push_back(*At);
      else if (IsVariant)
        llvm::consumeError(At.takeError());
      else
        return At.takeError();
    }
    // It is another unit's.
    if (Statements.empty())
      return Error::success();
  }

  const std::string State =
      formatv("{0}[{1}]", RouteVariable, Result.Routes.size());
  // One start of a statement makes one stop, so later ones are tested first.
  for (size_t Number = Stops.size(); Number-- > 0;) {
    std::string Predicate = Stops[Number].Predicate.str();
    std::replace(Predicate.begin(), Predicate.end(), '\n', ' ');
    const std::string Holds = Predicate.empty() ? "1" : "(" + Predicate + ")";
    const std::string Mark =
        formatv("__gbt_route_mark({0})", Result.NumMarkers + Number);
    for (const Statement &At : Found[Number])
      insert(At, Flag, Predicate,
             Stops.size() == 1
                 ? formatv("{0} && ({1}, 1)", Holds, Mark).str()
                 : formatv("{0} == {1} && {2} && ({0} = {3}, {4}, 1)", State,
                           Number, Holds, Number + 1, Mark)
                       .str());
  }
  Result.Routes.push_back(
      {Flag.str(), Result.NumMarkers, uint32_t(Stops.size()),
       Found.back().front().Function, Found.back().front().Item});
  Result.NumMarkers += Stops.size();
  return Error::success();
}

PlannedRoutes RoutePlanner::finish(Plan &Probes) {
  if (!Texts.empty())
    Probes.Prelude +=
        formatv("extern unsigned {0}[];\n{1}void __gbt_route_mark(unsigned) "
                "__attribute__((__nothrow__));\n",
                RouteVariable, Lowered.IsCXX ? "extern \"C\" " : "");
  for (const auto &[After, Text] : Texts) {
    auto At = llvm::partition_point(
        Probes.Insertions,
        [Token = After](const Insertion &I) { return I.After < Token; });
    if (At == Probes.Insertions.end() || At->After != After)
      At = Probes.Insertions.insert(At, {After});
    At->Text += Text;
    At->HasMacros = true;
  }
  return std::move(Result);
}

Expected<PlannedRoutes> planRoutes(const SubjectOptions &Options,
                                   const Parse &Parsed,
                                   const LoweredUnit &Lowered, Plan &Probes) {
  RoutePlanner Planner(Parsed, Lowered, Options.IsVariant);
  for (StringRef Flag : Options.Routes)
    if (Error E = Planner.add(Flag))
      return E;
  return Planner.finish(Probes);
}

} // namespace gbt
