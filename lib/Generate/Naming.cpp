// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Naming.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace gbt {

using llvm::formatv;

constexpr size_t MaxName = 64, MaxText = 72, MaxMentioned = 3;

std::string identifierOf(StringRef Code) {
  static constexpr std::pair<StringRef, StringRef> Operators[] = {
      {"->", ""},
      {"::", ""},
      {"'\\0'", "nul"},
      {"' '", "space"},
      {"'\\n'", "newline"},
      {"'\\t'", "tab"},
      {"'\\\\'", "backslash"},
      {"'\"'", "quote"},
      {"'\\\"'", "quote"},
      {"','", "comma"},
      {"'.'", "dot"},
      {"'*'", "star"},
      {"'/'", "slash"},
      {"':'", "colon"},
      {"'['", "bracket"},
      {"'{'", "brace"},
      {"'('", "paren"},
      {"']'", "closing_bracket"},
      {"'}'", "closing_brace"},
      {"')'", "closing_paren"},
      {"<<", "shl"},
      {">>", "shr"},
      {"==", "is"},
      {"!=", "is_not"},
      {"<=", "le"},
      {">=", "ge"},
      {"&&", "and"},
      {"||", "or"},
      {"++", "inc"},
      {"--", "dec"},
      {"<", "lt"},
      {">", "gt"},
      {"!", "not"},
      {"+", "plus"},
      {"-", "minus"},
      {" * ", "times"},
      {"/", "over"},
      {"%", "mod"},
      {"~", "not"}};
  SmallVector<StringRef> Words;
  while (!Code.empty()) {
    StringRef Word = Code.take_while(llvm::isAlnum);
    Code = Code.drop_front(Word.size());
    if (Word.empty()) {
      const auto *Known = llvm::find_if(Operators, [&](auto &Each) {
        return Code.consume_front(Each.first);
      });
      if (Known == std::end(Operators))
        Code = Code.drop_front();
      else
        Word = Known->second;
    }
    if (!Word.empty())
      Words.push_back(Word);
  }
  return llvm::join(Words, "_");
}

Namer::Namer(const Workbench &Bench, llvm::StringSet<> &Taken)
    : Bench(Bench), Files(Bench.S.Files), Taken(Taken) {
  for (const std::string &Name : Bench.S.Includes.TakenNames)
    Taken.insert(Name);
}

/// The code that the goal is about: for a branch its condition, not its
/// statement.
std::string Namer::textOf(const Goal &G) const {
  const Function &F = Bench.S.Model.Functions[G.Function];
  const Item &I = F.Items[G.Wants.Item];
  ItemIndex About = G.Wants.Item;
  if (G.Wants.Wants == Event::True || G.Wants.Wants == Event::False)
    About = G.Wants.Witness;
  else if (isLoop(I.Kind) && G.Wants.Of == Metric::Loop)
    About = F.child(About, Role::Condition);
  if (I.IsImplicit && I.Is == Role::Default)
    return "default";
  if (F.Items[About].IsImplicit && F.Items[About].Is == Role::Else)
    return "else";
  std::string Text = sourceOf(Files, F, About, MaxText).Text;
  // As for `for (;;)`.
  if (Text.empty())
    Text = sourceOf(Files, F, G.Wants.Item, MaxText).Text;
  if (I.Is == Role::Case || I.Is == Role::Default) {
    size_t Colon = 0;
    while ((Colon = Text.find(':', Colon + 1)) != Text.npos &&
           (Text[Colon - 1] == '\'' || Text[Colon - 1] == ':' ||
            Text[Colon + 1] == ':') &&
           StringRef(Text).substr(Colon - 1, 3) != "': ")
      ;
    Text = Text.substr(0, Colon);
  }
  return Text.size() > MaxText
             ? Text.substr(0, Text.rfind(' ', MaxText)) + " ..."
             : Text;
}

/// Of a goal for an outcome, the value that the text of its witness must have.
static bool ownValue(const Obligation &O) {
  return O.Evidence.contains(Counter::True) ||
         O.Evidence.contains(Counter::EffectiveTrue);
}

GoalVerdict Namer::describe(const Goal &G) const {
  const Function &F = Bench.S.Model.Functions[G.Function];
  ItemSource Source = sourceOf(Files, F, G.Wants.Item, 0);
  GoalVerdict V{std::move(Source.Path), Source.At, F.Name};
  V.Path = F.Items[G.Wants.Item].At.Path;
  V.IsElsewhere = G.IsElsewhere;
  if (G.Follows) {
    V.MetricName = "goal";
    V.EventName = "reached";
    V.Text = G.Follows->Text;
    V.Description = "the goal `" + V.Text + "` is reached";
    if (!G.Follows->Kind.empty()) {
      V.MetricName = G.Follows->Kind;
      V.Description = G.Follows->Description;
    }
    return V;
  }
  V.MetricName = gbt::name(G.Wants.Of);
  V.EventName = gbt::name(G.Wants.Wants);
  V.Text = textOf(G);
  const StringRef Truth = ownValue(G.Wants) ? "true" : "false";
  static constexpr const char *Sentences[] = {
      "`{0}` is reached",
      "the switch goes to `{0}`",
      "`{0}` comes to its end",
      "`{0}` is {1}",
      "`{0}` is {1}",
      "`{0}` is {1} and decides",
      "`{0}` is {1} and decides",
      "`{0}` alone changes the outcome",
      "the loop on `{0}` is skipped",
      "the loop on `{0}` runs once",
      "the loop on `{0}` runs more than once"};
  static_assert(std::size(Sentences) == unsigned(Event::Many) + 1);
  V.Description = Sentences[unsigned(G.Wants.Wants)];
  if (size_t At = V.Description.find("{1}"); At != std::string::npos)
    V.Description.replace(At, 3, Truth);
  V.Description.replace(V.Description.find("{0}"), 3, V.Text);
  return V;
}

std::string Namer::phraseOf(const Goal &G) const {
  if (G.Follows && !G.Follows->Phrase.empty())
    return identifierOf(G.Follows->Phrase);
  if (G.Follows)
    return formatv("reaches_goal_{0}", G.Follows - Bench.S.Routes.data() + 1);
  const Item &I = Bench.S.Model.Functions[G.Function].Items[G.Wants.Item];
  std::string Words = identifierOf(textOf(G));
  switch (G.Wants.Wants) {
  case Event::Dispatched:
    return Words;
  case Event::Started:
  case Event::Ended:
    return I.Kind == ItemKind::Program ? "runs"
           : I.Is == Role::Handler     ? Words
                                       : "reaches_" + Words;
  case Event::Zero:
    return "skips_loop";
  case Event::One:
    return "loops_once";
  case Event::Many:
    return "loops_repeatedly";
  default:
    return (ownValue(G.Wants) ? "when_" : "unless_") + Words;
  }
}

static std::string groupOf(StringRef Function) {
  // The namespace is the same for most, and would only make names long.
  const size_t Operator = Function.find("operator");
  SmallVector<StringRef> Scopes;
  Function.take_front(Operator).split(Scopes, "::");
  const std::string Name =
      identifierOf(llvm::join(ArrayRef(Scopes).take_back(2), "_") +
                   Function.substr(Operator).str());
  return Name.empty() || llvm::isDigit(Name.front()) ? "function" + Name : Name;
}

WrittenTest Namer::name(const Examined &T, StringRef Phrase,
                        llvm::StringSet<> &Used) const {
  const std::string Group =
      groupOf(Bench.S.Api.Callables[entryOf(T.Calls)].Name);
  std::string Stem = Group + "_" + Phrase.rtrim('_').str();
  if (Phrase.empty())
    Stem += "runs";
  if (const size_t Most = std::max(MaxName, Group.size() + 24);
      Stem.size() > Most)
    Stem.resize(std::max(Stem.rfind('_', Most), Group.size() + 8));
  Stem = StringRef(Stem).rtrim('_');
  std::string Name = Stem;
  for (unsigned Number = 2; !Used.insert(Name).second; ++Number)
    Name = formatv("{0}_{1}", Stem, Number);
  return {Group, Name, {}, T.Calls, T.Observed};
}

static std::string shortPlace(StringRef File, uint32_t Line) {
  return formatv("{0}:{1}", llvm::sys::path::filename(File), Line);
}

/// The goals that say most about \p T, the best first. \p Counts tells how many
/// tests pass each marker.
std::vector<Goal> Namer::pointsOf(const Examined &T,
                                  ArrayRef<uint32_t> Counts) const {
  const uint32_t Own =
      Bench.Map.modelFunction(Bench.S.Api.Callables[entryOf(T.Calls)].Symbol);
  std::vector<std::pair<uint32_t, Goal>> Ranked;
  for (uint32_t Marker : T.Markers)
    for (uint32_t Number : Bench.Aims.servedBy(Marker))
      Ranked.emplace_back(Counts[Marker],
                          Bench.Aims.partOf(Bench.Aims.all()[Number], Marker));
  auto IsCompound = [&](const Goal &G) {
    using enum ItemKind;
    const auto &Items = Bench.S.Model.Functions[G.Function].Items;
    return !G.Follows && llvm::is_contained({AndThen, OrElse, And, Or},
                                            Items[G.Wants.Witness].Kind);
  };
  // What it alone covers says the most: in its own function, and late in that.
  sortBy(Ranked, [&](const auto &Each) {
    const Goal &G = Each.second;
    return std::tuple(Each.first, !G.Follows, G.IsExtra && G.Function != Own,
                      IsCompound(G), G.Function != Own,
                      G.Wants.Evidence.contains(Counter::False),
                      -int64_t(G.Wants.Witness));
  });

  std::vector<Goal> Points;
  std::set<std::pair<uint32_t, ItemIndex>> Mentioned;
  for (const auto &[Count, G] : Ranked)
    if (Points.size() < MaxMentioned && Count == Ranked.front().first &&
        IsCompound(G) == IsCompound(Ranked.front().second) &&
        Mentioned.insert({G.Function, G.Wants.Witness}).second)
      Points.push_back(G);
  return Points;
}

std::vector<WrittenTest> Namer::nameTests(ArrayRef<Examined> Tests) const {
  std::vector<uint32_t> Counts(Bench.S.NumMarkers);
  for (const Examined &T : Tests)
    for (uint32_t Marker : T.Markers)
      Counts[Marker] += T.Purpose.empty();

  llvm::StringSet<> Used = Taken;
  std::vector<WrittenTest> Named;
  for (const Examined &T : Tests) {
    if (!T.Purpose.empty()) {
      Named.push_back(name(T, T.Purpose, Used));
      continue;
    }
    const std::vector<Goal> Points = pointsOf(T, Counts);
    const Goal &Main = Points.front();
    const Function &F = Bench.S.Model.Functions[Main.Function];
    std::string Phrase = phraseOf(Main);
    if (Main.Wants.Of == Metric::Function && !Main.Follows &&
        F.Name != Bench.S.Api.Callables[entryOf(T.Calls)].Name)
      Phrase = "calls_" + groupOf(F.Name);
    if (T.Calls.FailingAllocation)
      Phrase = "without_memory_" + Phrase;
    WrittenTest &W = Named.emplace_back(name(T, Phrase, Used));

    std::vector<GoalVerdict> Described;
    for (const Goal &G : Points)
      Described.push_back(describe(G));
    sortBy(Described, [](const GoalVerdict &V) {
      return std::pair(V.At.Line, V.At.Column);
    });
    for (const GoalVerdict &V : Described) {
      const bool IsInDriver = Bench.Options.Input.Sequences.HasDriver &&
                              V.File == Bench.S.Includes.Sources.front().Path;
      W.Comment.push_back(
          (IsInDriver ? "automaton" : shortPlace(V.File, V.At.Line)) + ": " +
          V.Description + ".");
    }
  }
  return Named;
}

std::string Namer::functionOf(const Fault &Stop) const {
  const std::string &Symbol = Bench.Native.site(Stop.Site).Function;
  const uint32_t InModel = Bench.Map.modelFunction(Symbol);
  return InModel == NoIndex ? llvm::demangle(Symbol)
                            : Bench.S.Model.Functions[InModel].Name;
}

WrittenTest Namer::nameFinding(const Examined &Found) {
  const CodePlace &At = Bench.Native.site(Found.Stop.Site).At;
  std::string Kind = gbt::name(Found.Stop.Kind).str();
  std::ranges::replace(Kind, '-', '_');
  WrittenTest W =
      name(Found, formatv("{0}_line_{1}", Kind, At.Line).str(), Taken);
  W.Comment = {formatv("{0}: {1} in `{2}`.", shortPlace(At.File, At.Line),
                       gbt::describe(Found.Stop.Kind), functionOf(Found.Stop))};
  if (!Found.Purpose.empty())
    W.Comment.push_back("It is `" + Found.Purpose + "`.");
  return W;
}

} // namespace gbt
