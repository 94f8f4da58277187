// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each clause becomes a function for each call that it is about, which names
// the state and the arguments and returns its value. The thunks call those, and
// keep what has to be remembered in variables that are part of the state.

#include "Flags.h"
#include "Names.h"
#include "Reactors.h"
#include "Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::formatv;

/// In a thunk, 0 where the step has thrown.
constexpr StringRef HasReturned = "__gbt_has_returned";

namespace {

class ClauseWriter {
public:
  ClauseWriter(Draft &D, llvm::MutableArrayRef<Stimulus> All);
  Error run();

private:
  /// A flag of the user's, and what a message calls it.
  struct Source {
    StringRef What, Flag;
  };
  enum Moment : uint8_t { BeforeStep, AfterStep, AfterAny };
  /// A demand is a truth that holds where a step has no result to ask about.
  enum Use : uint8_t { Truth, Demand, Number };

  void define(Source From, const Twine &Text) {
    D.Pieces.push_back(
        {Piece::Kind::Precondition, From.Flag.str(), Text.str(), From.What});
  }
  std::string ghost(Source From, StringRef Type);
  uint32_t addGoal(Source From, uint32_t NumStops, const Twine &Text,
                   const Twine &Description, const Twine &Phrase);
  void shareState();
  bool isLocal(const Clause &C, StringRef Name) const;
  bool isAbout(const Clause &C, const Stimulus &S, Moment When) const;
  std::string bindings(const Clause &C, const Stimulus &S, Moment When,
                       bool HasResult) const;
  Expected<std::string> remember(Source From, bool Counts, StringRef Inner,
                                 Moment When);
  Expected<std::string> withoutHistory(Source From, StringRef Expression,
                                       Moment When);
  /// For each stimulus, an expression; empty if the clause is not about it.
  Expected<std::vector<std::string>> evaluate(Source From, StringRef Text,
                                              Moment When, Use As = Truth);

  Error addAssumption(StringRef Flag);
  Error addRestriction(StringRef Flag);
  Error addOrder(Source From, bool HasGaps, size_t Ordinal);
  Error addInvariant(StringRef Flag);
  Error addMode(StringRef Flag);
  Error addProfile(StringRef Flag);
  void trackObject();
  void finish(Stimulus &S) const;

  Draft &D;
  SequenceDraft &Own;
  llvm::MutableArrayRef<Stimulus> All;
  /// What the functions call the state, and whether they take it by pointer.
  std::vector<std::string> StateNames;
  llvm::StringSet<> Pointers;
  /// The names that only some calls have.
  llvm::StringSet<> Locals;
  /// By stimulus, what follows all other statements before and after its call.
  std::vector<std::pair<std::string, std::string>> Updates;
};

} // namespace

/// The identifiers of \p Expression, other than those of members.
static SmallVector<StringRef> namesIn(StringRef Expression) {
  SmallVector<StringRef> Names;
  auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  for (StringRef Rest = Expression; !Rest.empty();) {
    const StringRef Word = Rest.take_while(IsLetter);
    const StringRef Before = Expression.drop_back(Rest.size()).rtrim();
    if (!Word.empty() && !Before.ends_with(".") && !Before.ends_with("->") &&
        !Before.ends_with("::") && !Before.ends_with("'"))
      Names.push_back(Word);
    Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
  }
  return Names;
}

static std::string mark(const Twine &Number) {
  return ("__gbt_clause_mark(" + FirstClauseMarker + " + " + Number + "); ")
      .str();
}

ClauseWriter::ClauseWriter(Draft &D, llvm::MutableArrayRef<Stimulus> All)
    : D(D), Own(*D.Sequences), All(All), Updates(All.size()) {
  if (Own.Made.IsOfClasses)
    StateNames.emplace_back("self");
  Locals.insert("result");
  for (const Stimulus &S : All) {
    for (auto [Position, P] : llvm::enumerate(S.Made.Parameters)) {
      if (Position != S.Made.Described.State) {
        Locals.insert(P.Name);
      } else if (S.IsStep && !P.Name.empty() &&
                 !llvm::is_contained(StateNames, P.Name)) {
        StateNames.push_back(P.Name);
        if (P.Type->isPointerType())
          Pointers.insert(P.Name);
      }
    }
  }
}

std::string ClauseWriter::ghost(Source From, StringRef Type) {
  const std::string Name =
      formatv("{0}ghost_{1}", GhostPrefix, D.Pieces.size());
  // Its symbol is then its name, in C++ too.
  define(From, Type + " " + Name + ";");
  return Name;
}

uint32_t ClauseWriter::addGoal(Source From, uint32_t NumStops,
                               const Twine &Text, const Twine &Description,
                               const Twine &Phrase) {
  Own.Routes.push_back({.Text = Text.str(),
                        .First = Own.NumMarkers,
                        .NumStops = NumStops,
                        .Kind = From.What.str(),
                        .Description = Description.str(),
                        .Phrase = Phrase.str()});
  return std::exchange(Own.NumMarkers, Own.NumMarkers + NumStops);
}

/// Whether \p Name means a parameter in \p C, in the calls that have one.
bool ClauseWriter::isLocal(const Clause &C, StringRef Name) const {
  const auto *Global = dyn_cast_or_null<VarDecl>(D.Unit.lookUp(Name));
  return Locals.contains(Name) &&
         (!C.Function.empty() || (!llvm::is_contained(StateNames, Name) &&
                                  !(Global && D.Unit.isUsers(*Global))));
}

bool ClauseWriter::isAbout(const Clause &C, const Stimulus &S,
                           Moment When) const {
  if (!C.Function.empty())
    return matchesName(C.Function, S.Made.Described.Name);
  if (!S.IsStep && When != AfterAny)
    return false;
  return llvm::all_of(namesIn(C.Expression), [&](StringRef Name) {
    if (llvm::is_contained(StateNames, Name))
      return !S.Pointer.empty();
    return !isLocal(C, Name) ||
           (Name == "result" && S.IsStep && !S.Made.Result->isVoidType()) ||
           llvm::any_of(S.Made.Parameters,
                        [&](const Sibling &P) { return P.Name == Name; });
  });
}

std::string ClauseWriter::bindings(const Clause &C, const Stimulus &S,
                                   Moment When, bool HasResult) const {
  std::string Text;
  if (const DeclContext *Space =
          S.Made.Function->getEnclosingNamespaceContext();
      D.Unit.IsCXX)
    if (std::string Scope = D.Spell.scope(*Space).value_or(""); !Scope.empty())
      Text += formatv(" using namespace {0};", StringRef(Scope).drop_back(2));
  llvm::StringSet<> Bound;
  auto Bind = [&](StringRef Name, const Twine &Type, bool IsCopy,
                  const Twine &Value) {
    if (!Name.empty() && Bound.insert(Name).second)
      Text += (" " + Type + (IsCopy ? " " : " &") + Name + " = " + Value + ";")
                  .str();
  };
  for (auto [Position, P] : llvm::enumerate(S.Made.Parameters))
    if (Position != S.Made.Described.State && isLocal(C, P.Name))
      Bind(P.Name, *D.word(P.Type.getNonReferenceType()), !D.Unit.IsCXX,
           argumentOf(D, S.Made, Position));
  if (!S.Pointer.empty() && (When != BeforeStep || S.IsStep)) {
    const std::string Type = *D.word(S.State);
    const std::string Pointer = "(" + Type + " *)" + S.Pointer;
    for (const std::string &Name : StateNames)
      if (Pointers.contains(Name))
        Bind(Name, Type + " *", /*IsCopy=*/true, Pointer);
      else
        Bind(Name, Type, /*IsCopy=*/false, "*" + Pointer);
  }
  if (const QualType T = S.Made.Result; HasResult && !T->isVoidType()) {
    const std::string Type = *D.word(T.getNonReferenceType());
    Bind("result", Type, !D.Unit.IsCXX,
         T->isReferenceType() ? "**(" + Type + " **)__gbt_out"
                              : "*(" + Type + " *)__gbt_out");
  }
  return Text;
}

/// Has each step that can evaluate \p Inner keep a ghost up to date, whatever
/// the clause around it is about. Returns its name.
Expected<std::string> ClauseWriter::remember(Source From, bool Counts,
                                             StringRef Inner, Moment When) {
  std::vector<std::string> Values;
  if (Error E = evaluate(From, Inner,
                         When == BeforeStep ? When
                         : Counts           ? AfterStep
                                            : AfterAny,
                         Counts ? Truth : Number)
                    .moveInto(Values))
    return E;
  const std::string Kept = ghost(From, "long long"),
                    IsSet = Counts ? "" : ghost(From, "char");
  for (auto [S, Value, Late] : llvm::zip_equal(All, Values, Updates)) {
    if (Value.empty())
      continue;
    const bool IsBefore = When == BeforeStep;
    std::string &Early = IsBefore ? S.Before : S.After;
    if (Counts) {
      Early += formatv("{0} += {1}; ", Kept, Value);
      continue;
    }
    Early += formatv("if (!{0}) {{ {0} = 1; {1} = {2}; } ", IsSet, Kept, Value);
    // What is around it must see its old value.
    (IsBefore ? Late.first : Late.second)
        .insert(0, Kept + " = " + Value + "; ");
  }
  return Kept;
}

/// Replaces each `gbt_previous(E)` and `gbt_count(E)` by a ghost.
Expected<std::string>
ClauseWriter::withoutHistory(Source From, StringRef Expression, Moment When) {
  const SmallVector<StringRef> Names = namesIn(Expression);
  const auto *Found = llvm::find_if(Names, [](StringRef Name) {
    return Name == "gbt_previous" || Name == "gbt_count";
  });
  if (Found == Names.end())
    return Expression.str();
  const StringRef Ahead =
      Expression.take_front(Found->data() - Expression.data());
  const StringRef Rest =
      Expression.substr(Ahead.size() + Found->size()).ltrim();
  size_t End = 0;
  for (int Depth = 0; End < Rest.size(); ++End)
    if (!(Depth += (Rest[End] == '(') - (Rest[End] == ')')))
      break;
  if (!Rest.starts_with("(") || End == Rest.size())
    return flagError(From.What, From.Flag,
                     *Found + " takes an expression in parentheses");
  Expected<std::string> Kept =
      remember(From, *Found == "gbt_count", Rest.slice(1, End), When);
  if (!Kept)
    return Kept;
  Expected<std::string> Behind =
      withoutHistory(From, Rest.drop_front(End + 1), When);
  if (!Behind)
    return Behind;
  return Ahead.str() + *Kept + *Behind;
}

Expected<std::vector<std::string>>
ClauseWriter::evaluate(Source From, StringRef Text, Moment When, Use As) {
  Clause C = parseClause(Text);
  // The bare name of a function is a call of it.
  if (C.Function.empty() && llvm::any_of(All, [&](const Stimulus &S) {
        return !C.Expression.contains('*') &&
               matchesName(C.Expression, S.Made.Described.Name);
      }))
    C = {C.Expression, "1"};
  Expected<std::string> Expression = withoutHistory(From, C.Expression, When);
  if (!Expression)
    return Expression.takeError();
  const bool NeedsResult = When != BeforeStep && isLocal(C, "result") &&
                           llvm::is_contained(namesIn(*Expression), "result");
  std::vector<std::string> Calls(All.size());
  for (auto [S, Call] : llvm::zip_equal(All, Calls)) {
    if (!isAbout(C, S, When))
      continue;
    const std::string Name = formatv("__gbt_clause_{0}", D.Pieces.size());
    define(From,
           formatv("static long long {0}(void **__gbt_in, void *__gbt_out) {{ "
                   "long long __gbt_value; __gbt_clause_mark({1}u); {{{2} "
                   "__gbt_value = (long long)((\n{3}\n){4}); } "
                   "__gbt_clause_mark({5}u); return __gbt_value; }",
                   Name, PauseMarker, bindings(C, S, When, NeedsResult),
                   *Expression, As == Number ? "" : " ? 1 : 0", ResumeMarker));
    Call = Name + "(__gbt_in, __gbt_out)";
    if (NeedsResult)
      Call = formatv("({0} ? {1} : {2})", HasReturned, Call, int(As == Demand));
  }
  if (!D.Asked.Options.IsVariant &&
      llvm::all_of(Calls, std::mem_fn(&std::string::empty)))
    return flagError(From.What, From.Flag,
                     C.Function.empty()
                         ? "no step has all the names in '" + C.Expression + "'"
                         : "'" + C.Function +
                               "' is neither the start nor a step");
  return Calls;
}

Error ClauseWriter::addAssumption(StringRef Flag) {
  std::vector<std::string> Holds;
  if (Error E =
          evaluate({"assumption", Flag}, Flag, BeforeStep).moveInto(Holds))
    return E;
  D.Answered.insert(Flag);
  for (auto [S, Value] : llvm::zip_equal(All, Holds)) {
    if (Value.empty())
      continue;
    S.Before += "__gbt_assume((int)" + Value + "); ";
    S.Made.Described.HasPrecondition = true;
  }
  return Error::success();
}

Error ClauseWriter::addRestriction(StringRef Flag) {
  std::vector<std::string> Holds;
  if (Error E = evaluate({"restriction", Flag}, Flag, AfterAny, Demand)
                    .moveInto(Holds))
    return E;
  for (auto [S, Value] : llvm::zip_equal(All, Holds))
    if (!Value.empty())
      S.After += formatv("{0}((int){1}); ", RestrictFunction, Value);
  return Error::success();
}

/// A bit for each clause says whether the run can have got as far as that.
Error ClauseWriter::addOrder(Source From, bool HasGaps, size_t Ordinal) {
  std::vector<std::vector<std::string>> Events;
  uint32_t Waits = 0;
  for (StringRef Part : splitStops(From.Flag)) {
    const bool IsGap = Part.trim() == "...";
    if (HasGaps || IsGap)
      Waits |= 1U << Events.size();
    if (!IsGap)
      if (Error E = evaluate(From, Part, HasGaps ? AfterAny : AfterStep)
                        .moveInto(Events.emplace_back()))
        return E;
  }
  if (Events.empty())
    return flagError(From.What, From.Flag, "an expression is missing");
  const uint32_t First =
      addGoal(From, Events.size(), From.Flag,
              "the " + From.What + " `" + From.Flag +
                  (HasGaps ? "` is reached" : "` is played"),
              (HasGaps ? "reaches_goal_" : "plays_scenario_") + Twine(Ordinal));

  // The lowest bit is kept inverted, so that all start as zero.
  const std::string Progress = ghost(From, "unsigned");
  const uint32_t Mask = (1U << Events.size()) - 1;
  for (auto [Index, S] : llvm::enumerate(All)) {
    if (!S.IsStep && llvm::all_of(Events, [Index = Index](auto &Values) {
          return Values[Index].empty();
        }))
      continue;
    S.After += formatv("{{ unsigned __gbt_was = {0} ^ 1u, __gbt_now = "
                       "__gbt_was & {1}u; ",
                       Progress, S.IsStep ? Waits : Waits | 1);
    for (auto [Stop, Values] : llvm::enumerate(Events))
      if (!Values[Index].empty())
        S.After +=
            formatv("if (__gbt_was & {0}u && {1}) {{ __gbt_now |= {2}u; {3}} ",
                    1U << Stop, Values[Index], (2U << Stop) & Mask,
                    mark(Twine(First + Stop)));
    S.After += Progress + " = __gbt_now ^ 1u; } ";
  }
  return Error::success();
}

/// A reproducer checks it with a function of its own.
Error ClauseWriter::addInvariant(StringRef Flag) {
  const Source From{"invariant", Flag};
  for (StringRef Name : namesIn(Flag))
    if (!parseClause(Flag).Function.empty() || Name.starts_with("gbt_") ||
        isLocal({}, Name))
      return flagError(From.What, Flag,
                       "it may name only the state and globals; for a step's "
                       "own values, use --reach with the opposite");
  std::vector<std::string> Holds;
  if (Error E = evaluate(From, Flag, AfterAny).moveInto(Holds))
    return E;
  const size_t Ordinal = Own.Made.Invariants.size() + 1;
  const uint32_t Marker =
      addGoal(From, 1, Flag, "the invariant `" + Flag + "` is broken",
              "breaks_invariant_" + Twine(Ordinal));
  for (auto [S, Value] : llvm::zip_equal(All, Holds))
    if (!Value.empty())
      S.After += "if (!" + Value + ") " + mark(Twine(Marker));

  const std::string Name =
      D.freshName("invariant_" + Twine(Ordinal) + "_holds");
  Call Check{
      {.Name = Name, .Spelling = Name, .IsStep = true}, {}, D.Unit.AST.IntTy};
  std::string Parameter = "void", Body;
  if (const TypeIndex State = Own.Made.Reactors.front().State;
      State != NoIndex) {
    const QualType T = D.ClangTypes[State];
    const std::string Object = D.freshName("the_state");
    Check.Parameters.push_back({Object, D.Unit.AST.getPointerType(T)});
    Check.Described.State = 0;
    const Declarator Spelled = *D.Spell.type(T);
    Parameter = Spelled.declare("*" + Object);
    Body = "  (void)" + Object + ";\n";
    for (const std::string &Each : StateNames)
      if (llvm::is_contained(namesIn(Flag), Each))
        Body = formatv("  {0} = {1}{2};\n",
                       Spelled.declare((Pointers.contains(Each) ? "*" : "&") +
                                       Each),
                       Pointers.contains(Each) ? "" : "*", Object)
                   .str() +
               (Body.starts_with("  (void)") ? "" : Body);
  }
  if (D.Unit.IsCXX)
    if (const std::string Scope =
            D.Spell
                .scope(
                    *All.front().Made.Function->getEnclosingNamespaceContext())
                .value_or("");
        !Scope.empty())
      Body +=
          formatv("  using namespace {0};\n", StringRef(Scope).drop_back(2));
  Own.Checks.push_back(
      formatv("__attribute__((__unused__)) static int {0}({1}) "
              "{{\n{2}  return ({3}) ? 1 : 0;\n}",
              Name, Parameter, Body, Flag));
  define(From, Own.Checks.back());
  Own.Made.Invariants.push_back(
      {Marker, addCall(D, Check, "check " + Name), Flag.str()});
  return Error::success();
}

Error ClauseWriter::addMode(StringRef Flag) {
  const Source From{"mode", Flag};
  Expected<Mode> Found =
      findMode(D, Flag, StateNames,
               !StateNames.empty() && Pointers.contains(StateNames.front()));
  if (!Found)
    return Found.takeError();
  std::vector<std::string> Before, After;
  for (auto [When, Values] :
       {std::pair(BeforeStep, &Before), std::pair(AfterAny, &After)})
    if (Error E =
            evaluate(From, Found->Expression, When, Number).moveInto(*Values))
      return E;

  const uint32_t First = Own.NumMarkers;
  const std::string Rank = formatv("__gbt_mode_{0}", D.Pieces.size());
  std::string Cases;
  for (auto [Index, Value] : llvm::enumerate(Found->Values)) {
    Cases += formatv("if (__gbt_is == (long long)(\n{0}\n)) return {1}; ",
                     Value.second, Index);
    addGoal({"state"}, 1, Found->Name + ": " + Value.first,
            "`" + Found->Name + "` becomes " + Value.first,
            "enters_" + Value.first);
  }
  const size_t Count = Found->Values.size();
  define(From, formatv("static unsigned {0}(long long __gbt_is) {{ {1}return "
                       "{2}; }",
                       Rank, Cases, Count));
  for (StringRef Source : llvm::make_first_range(Found->Values))
    for (StringRef Target : llvm::make_first_range(Found->Values))
      addGoal({"transition"}, 1, Found->Name + ": " + Source + " -> " + Target,
              "`" + Found->Name + "` " +
                  (Source == Target
                       ? "stays " + Source.str()
                       : ("goes from " + Source + " to " + Target).str()),
              Source == Target
                  ? "stays_in_" + Source.str()
                  : ("goes_from_" + Source + "_to_" + Target).str());

  for (auto [S, Was, Is] : llvm::zip_equal(All, Before, After)) {
    if (Is.empty())
      continue;
    S.After += formatv("{{ unsigned __gbt_to = {0}({1}); if (__gbt_to < {2}) "
                       "{{ {3}",
                       Rank, Is, Count, mark(Twine(First) + " + __gbt_to"));
    if (!Was.empty()) {
      S.Before += formatv("unsigned {0}_was = {0}({1}); ", Rank, Was);
      S.After += formatv("if ({0}_was < {1}) {2}", Rank, Count,
                         mark(formatv("{0} + {1}_was * {2} + __gbt_to",
                                      First + Count, Rank, Count)));
    }
    S.After += "} } ";
  }
  return Error::success();
}

Error ClauseWriter::addProfile(StringRef Flag) {
  const auto [Weight, Text] = *splitProfile(Flag);
  std::vector<std::string> Holds;
  if (Error E = evaluate({"profile", Flag}, Text, AfterStep).moveInto(Holds))
    return E;
  Own.Made.Profile.emplace_back(Own.NumMarkers, Weight);
  for (auto [S, Value] : llvm::zip_equal(All, Holds))
    if (!Value.empty())
      S.After += "if (" + Value + ") " + mark(Twine(Own.NumMarkers));
  ++Own.NumMarkers;
  return Error::success();
}

/// Of several objects, the first is the one.
void ClauseWriter::trackObject() {
  define({"goal", "--def-use"}, "void *" + TrackedObject + ";");
  for (Stimulus &S : All) {
    if (S.Pointer.empty() || (S.IsStep && S.Made.Described.State == NoIndex) ||
        S.State->getAsRecordDecl()->getDefinition() != Own.State)
      continue;
    const bool IsKnown = S.IsStep || Own.Made.IsOfClasses ||
                         StringRef(S.Pointer).starts_with("*(void **)__gbt_in");
    (IsKnown ? S.Before : S.After) +=
        formatv("if (!{0}) {0} = {1}; ", TrackedObject, S.Pointer);
  }
}

/// A step that is not given the state, as an interrupt handler is not, may
/// still change it. So the other calls leave its address in a ghost.
void ClauseWriter::shareState() {
  auto Lacks = [](const Stimulus &S) { return S.IsStep && S.Pointer.empty(); };
  const Reactor &First = Own.Made.Reactors.front();
  if (First.State == NoIndex || Own.Made.Reactors.size() > 1 ||
      llvm::none_of(All, Lacks))
    return;
  const QualType State = D.ClangTypes[First.State];
  const std::string Address = ghost({}, "void *"), Zeros = Address + "_zeros";
  define({}, formatv("static const char {0}[sizeof({1})] "
                     "__attribute__((__aligned__)) = {{0};",
                     Zeros, *D.word(State)));
  const bool HasStart = llvm::any_of(All, std::mem_fn(&Stimulus::IsStart));
  for (Stimulus &S : All) {
    if (!Lacks(S)) {
      if (!S.Pointer.empty())
        (S.IsStep ? S.Before : S.After) += Address + " = " + S.Pointer + "; ";
      continue;
    }
    if (HasStart)
      S.Before += formatv("{0}({1} != 0); ", RestrictFunction, Address);
    S.State = State;
    S.Pointer = formatv("({0} ? {0} : (void *){1})", Address, Zeros);
  }
}

void ClauseWriter::finish(Stimulus &S) const {
  auto Given = [&](int Returned) -> std::string {
    return formatv("{{ const int {0} = {1}; {2}} ", HasReturned, Returned,
                   S.After);
  };
  std::string After = S.After.empty() ? "" : Given(1);
  if (!S.IsStep && !S.Pointer.empty() && !After.empty())
    After = "if (" + S.Pointer + ") " + After;
  // The state that an exception leaves is one like any other.
  if (S.IsStep && !After.empty() && D.Unit.IsCXX &&
      D.Unit.AST.getLangOpts().CXXExceptions) {
    S.Before += "try { ";
    After = "} catch (...) { " + Given(0) + "throw; } " + After;
  }
  S.After = S.IsStep ? After + mark(Twine(Own.Made.StepMarker)) : After;
}

Error ClauseWriter::run() {
  const SequenceOptions &Asked = D.Asked.Options.Sequences;
  const StringRef Linkage = D.Unit.IsCXX ? "extern \"C\" " : "";
  define({},
         formatv("{0}void __gbt_clause_mark(unsigned) "
                 "__attribute__((__nothrow__)); {0}void {1}(int __gbt_holds) "
                 "{{ __gbt_assume(__gbt_holds); }",
                 Linkage, RestrictFunction));
  define({}, "extern const unsigned " + FirstClauseMarker + ";");
  if (Asked.isSpecific() || !Asked.Restrictions.empty() ||
      !Asked.Profile.empty() || !D.Asked.Options.Assumptions.empty())
    shareState();
  using Adder = Error (ClauseWriter::*)(StringRef);
  auto AddEach = [&](ArrayRef<std::string> Flags, Adder Add) -> Error {
    for (StringRef Flag : Flags)
      if (Error E = (this->*Add)(Flag))
        return E;
    return Error::success();
  };
  // A step that is ruled out must pass no marker of a goal.
  const std::pair<ArrayRef<std::string>, Adder> Lists[] = {
      {D.Asked.Options.Assumptions, &ClauseWriter::addAssumption},
      {Asked.Restrictions, &ClauseWriter::addRestriction},
      {Asked.Invariants, &ClauseWriter::addInvariant},
      {Asked.Modes, &ClauseWriter::addMode},
      {Asked.Profile, &ClauseWriter::addProfile}};
  for (auto [Flags, Add] : Lists)
    if (Error E = AddEach(Flags, Add))
      return E;
  // Those of --goal have the first numbers.
  size_t Ordinal = D.Asked.Options.Routes.size();
  for (StringRef Flag : Asked.Waypoints)
    if (Error E = addOrder({"goal", Flag}, /*HasGaps=*/true, ++Ordinal))
      return E;
  for (auto [Index, Flag] : llvm::enumerate(Asked.Scenarios))
    if (Error E = addOrder({"scenario", Flag}, /*HasGaps=*/false, Index + 1))
      return E;
  for (const SequenceGoal &G : Asked.Goals) {
    if (Error E = addOrder({G.Kind, G.Clauses}, G.HasGaps, 0))
      return E;
    Route &Added = Own.Routes.back();
    std::tie(Added.Text, Added.Description, Added.Phrase) =
        std::tie(G.Text, G.Description, G.Phrase);
  }
  if (Asked.CoversDefUse)
    trackObject();

  Own.Made.StepMarker = Own.NumMarkers++;
  for (auto [S, Late] : llvm::zip_equal(All, Updates)) {
    S.Before += Late.first;
    S.After += Late.second;
    finish(S);
  }
  return Error::success();
}

Error addClauses(Draft &D, llvm::MutableArrayRef<Stimulus> All) {
  return ClauseWriter(D, All).run();
}

} // namespace gbt
