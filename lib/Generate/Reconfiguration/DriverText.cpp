// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DriverText.h"
#include "Conditions.h"
#include "gbt/Features/MacroSettings.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt::reconfiguration {

using llvm::formatv;
using staged::Request;
using Kind = staged::Observable::Kind;

std::string DriverPlan::textOf(const Request &R) const {
  return A.States[R.From].Name + " -> " + A.States[R.To].Name;
}

SourceLine DriverPlan::placeOf(const Request &R) const {
  for (const staged::Transition &T : A.Transitions)
    if (T.From == R.From && T.To == R.To)
      return T.At;
  return A.States[R.From].At;
}

namespace {

class DriverWriter {
public:
  explicit DriverWriter(const DriverPlan &Plan);
  DriverText run();

private:
  template <typename... Parts> void add(const char *Format, Parts &&...Each) {
    Result.Text += formatv(Format, std::forward<Parts>(Each)...);
  }
  void addCheck(unsigned Indent, const Twine &Holds, const SourceLine &At,
                const Twine &Otherwise);
  void addGuarded(const Wire &W, const Twine &Statement);
  void addFromMacros(const Wire &W, const Twine &Target);
  std::string condition(StringRef What, const Request &R, const Formula &Holds);
  void addDeclarations();
  void addReading(const Wire &W);
  void addRead();
  void addStart();
  void addCase(const Request &R);
  void addRequest(staged::StateID To);

  const DriverPlan &Plan;
  const staged::CodeBinding &Code = Plan.A.Code;
  ArrayRef<Wire> Wires = Plan.Wired.Wires;
  ArrayRef<std::string> States = Plan.Wired.States;
  /// Those that it has a use for. The macros of the others stay out of it.
  std::vector<const Wire *> Used;
  DriverText Result;
};

} // namespace

DriverWriter::DriverWriter(const DriverPlan &Plan) : Plan(Plan) {
  llvm::BitVector IsUsed(Wires.size());
  for (const Request &R : Plan.Requests)
    for (const Formula &F : {R.IsAllowed, R.IsPossible, R.IsCertain})
      forEachAtom(F,
                  [&](const Formula &Atom) { IsUsed.set(Atom.feature() / 2); });
  for (size_t Index = Wires.size(); Index-- > 0;) {
    const Wire &W = Wires[Index];
    IsUsed[Index] = IsUsed[Index] || !W.Variable.empty();
    if (IsUsed[Index] && W.Owner)
      IsUsed.set(*W.Owner);
  }
  for (unsigned Index : IsUsed.set_bits())
    Used.push_back(&Wires[Index]);
}

void DriverWriter::addCheck(unsigned Indent, const Twine &Holds,
                            const SourceLine &At, const Twine &Otherwise) {
  const std::string Message = Otherwise.str();
  std::string Literal;
  for (char C : Message)
    Literal += llvm::isPrint(C) && !StringRef("\"\\?").contains(C)
                   ? std::string(1, C)
                   : octalEscape(C);
  Result.Checks[llvm::count(Result.Text, '\n') + 1] = {At, Message};
  add("{0}assert(({1}) && \"{2}\");\n", std::string(Indent, ' '), Holds,
      Literal);
}

void DriverWriter::addGuarded(const Wire &W, const Twine &Statement) {
  if (W.Guard.empty())
    add("{0}", Statement);
  else
    add("#if {0}\n{1}#endif\n", W.Guard, Statement);
}

/// Has \p Target take the value that the build gives.
void DriverWriter::addFromMacros(const Wire &W, const Twine &Target) {
  add("  {0} = {1};\n", Target, W.Initial);
  for (const std::string &Macro : {W.InitialMacro, W.Macro})
    if (!Macro.empty() && W.Seen.Is == Kind::Value)
      add("#ifdef {0}\n  {1} = {0};\n#endif\n", Macro, Target);
    else if (!Macro.empty())
      add("#if{0} {1}\n  {2} = 1;\n#endif\n",
          W.Seen.Is == Kind::IsStatic ? "def" : "", Macro, Target);
}

void DriverWriter::addDeclarations() {
  add("/* Written by gbt from a reconfiguration automaton. It asks the code\n"
      "   for states, and asserts that it does what the model allows. */\n\n"
      "#include \"{0}\"\n\n"
      "#undef NDEBUG\n"
      "#include <assert.h>\n\n"
      "enum {{\n",
      Plan.Source);
  for (const std::string &State : States)
    add("  {0}{1},\n", StatePrefix, State);
  add("};\n\nstruct spec_configuration {{\n");
  for (const Wire *W : Used)
    add("  long long of_{0};\n", W->Name);
  add("};\n\nstatic struct spec_configuration spec_was, spec_now;\n"
      "static int {0}, {1}, {2}, {3};\n\n",
      StateVariable, FromVariable, ChangedVariable, ForbiddenVariable);
}

void DriverWriter::addReading(const Wire &W) {
  const std::string Field = "spec_now.of_" + W.Name;
  const std::string Owner =
      W.Owner ? "spec_now.of_" + Wires[*W.Owner].Name : "";
  if (W.Variable.empty()) {
    addFromMacros(W, Field);
    if (W.Owner)
      add("  if (!{0})\n    {1} = {2};\n", Owner, Field, W.Initial);
    return;
  }
  if (!W.Values)
    return addGuarded(W, formatv("  {0} = !!({1});\n", Field, W.Variable));

  add("  {0} = {1};\n", Field, W.Initial);
  addGuarded(W, (W.Owner ? "  if (" + Owner + ")\n  " : "") +
                    formatv("  {0} = (long long)({1});\n", Field, W.Variable));
  SmallVector<std::string> Each;
  for (size_t Rank = 0; !W.Values->isRange() && Rank < W.Values->size(); ++Rank)
    Each.push_back(formatv("({0} == {1})", Field, (*W.Values)[Rank]));
  const Feature &F = Plan.Model.Features[W.Seen.Item];
  addCheck(2,
           Each.empty() ? formatv("({0} >= {1}) & ({0} <= {2})", Field,
                                  W.Values->front(), W.Values->back())
                        : llvm::join(Each, " | "),
           F.At, F.Name + " has a value outside its domain");
}

void DriverWriter::addRead() {
  add("/* Returns whether the configuration has changed since last read. */\n"
      "static int spec_read(void) {{\n"
      "  spec_was = spec_now;\n");
  SmallVector<std::string> Differences;
  for (const Wire *W : Used) {
    addReading(*W);
    if (!W->Variable.empty())
      Differences.push_back(
          formatv("(spec_was.of_{0} != spec_now.of_{0})", W->Name));
  }
  add("  return {0};\n}\n\n", llvm::join(Differences, " |\n         "));
}

void DriverWriter::addStart() {
  const auto Variables = llvm::make_filter_range(
      Used, [](const Wire *W) { return !W->Variable.empty(); });
  add("static int {0}(void) {{\n", StartFunction);
  for (const Wire *W : Variables)
    add("  long long initial_{0};\n", W->Name);
  for (const Wire *W : Variables)
    addFromMacros(*W, "initial_" + W->Name);
  for (const Wire *W : Variables) {
    if (W->InitialMacro.empty() || !Code.Start.empty())
      continue;
    // Only C++ needs a cast, for an enum. A bit-field would refuse it in C.
    std::string Assignment =
        formatv(!W->Values   ? "  {0} = initial_{1} != 0;\n"
                : Plan.IsCXX ? "  {0} = (__typeof__({0}))initial_{1};\n"
                             : "  {0} = initial_{1};\n",
                W->Variable, W->Name);
    // What the build has bound may be a constant.
    if (W->Values)
      Assignment = "#ifdef " + W->InitialMacro + "\n" + Assignment + "#endif\n";
    else if (!W->Macro.empty())
      Assignment = "#ifndef " + W->Macro + "\n" + Assignment + "#endif\n";
    addGuarded(*W, Assignment);
  }
  if (!Code.Start.empty())
    add("  {0};\n", Code.Start);
  if (!Plan.Init.empty())
    add("  {0}();\n", Plan.Init);
  add("  (void)spec_read();\n");
  const staged::State &First = Plan.A.States[Plan.A.Initial];
  for (const Wire *W : Variables)
    addCheck(2, formatv("spec_now.of_{0} == initial_{0}", W->Name), First.At,
             Plan.Model.Features[W->Seen.Item].Name +
                 " does not start as the initial configuration has it");
  add("  return {0} = {1}{2};\n}\n", StateVariable, StatePrefix,
      States[Plan.A.Initial]);
}

/// An expression for \p Holds. A function for it goes ahead of the request.
std::string DriverWriter::condition(StringRef What, const Request &R,
                                    const Formula &Holds) {
  if (Holds.isConstant(true) || Holds.isConstant(false))
    return Holds.isConstant(true) ? "1" : "0";
  const std::string Name =
      formatv("spec_{0}_{1}_to_{2}", What, States[R.From], States[R.To]);
  Result.Text += defineCondition(Name, Holds, Wires);
  return Name + "()";
}

void DriverWriter::addCase(const Request &R) {
  const std::string Possible = condition("is_possible", R, R.IsPossible);
  const bool CanBeTaken = Possible != "0";
  const std::string Allowed =
      CanBeTaken ? condition("is_allowed", R, R.IsAllowed) : "1";
  // To ask for the state that it is in demands nothing of the code.
  const std::string Certain = CanBeTaken && R.From != R.To && !Code.MayRefuse
                                  ? condition("is_certain", R, R.IsCertain)
                                  : "0";
  const std::string Text = Plan.textOf(R);
  const SourceLine At = Plan.placeOf(R);
  add("static void spec_check_{0}_to_{1}(void) {{\n  {2} = !{3};\n",
      States[R.From], States[R.To], ForbiddenVariable, Possible);
  if (Possible != "1")
    addCheck(2, formatv("!({0} & {1})", ChangedVariable, ForbiddenVariable), At,
             Text + " is forbidden, yet the configuration changes");
  if (Allowed != "1")
    addCheck(2, formatv("{0} <= {1}", ChangedVariable, Allowed), At,
             Text + " ends in a configuration that is not allowed");
  if (Certain != "0")
    addCheck(2, formatv("{0} >= {1}", ChangedVariable, Certain), At,
             Text + " is refused, although it is allowed");
  add("}\n\n");
}

void DriverWriter::addRequest(staged::StateID To) {
  const staged::State &Target = Plan.A.States[To];
  auto Own = llvm::make_filter_range(
      Plan.Requests, [&](const Request &R) { return R.To == To; });
  add("\n");
  for (const Request &R : Own)
    addCase(R);
  const auto Given = Code.Requests.find(To);
  const std::string Call =
      formatv("{0}({1})", Plan.Function,
              Given == Code.Requests.end() ? States[To] : Given->second);
  add("static int {0}{1}(void) {{\n  {2} = spec_read();\n", RequestPrefix,
      States[To], ChangedVariable);
  addCheck(2, "!" + ChangedVariable, {Plan.A.Path},
           "the configuration changes without a request");
  if (Code.Success.empty())
    add("  (void){0};\n", Call);
  else
    add("  const __typeof__({0}) result = {0};\n", Call);
  add("  {0} = spec_read();\n  {1} = {2};\n", ChangedVariable, FromVariable,
      StateVariable);
  for (const Request &R : Own)
    add("  if ({0} == {1}{2})\n    spec_check_{2}_to_{3}();\n", FromVariable,
        StatePrefix, States[R.From], States[To]);
  if (!Code.Success.empty())
    addCheck(2,
             formatv("({0} == {1}{2}) | ({3} == !!({4}))", FromVariable,
                     StatePrefix, States[To], ChangedVariable, Code.Success),
             Target.At,
             "the result does not tell whether " + Target.Name +
                 " was entered");
  add("  if ({0})\n    {1} = {2}{3};\n  return {1};\n}\n", ChangedVariable,
      StateVariable, StatePrefix, States[To]);
}

DriverText DriverWriter::run() {
  addDeclarations();
  addRead();
  addStart();
  for (staged::StateID To = 0; To < States.size(); ++To)
    addRequest(To);
  return std::move(Result);
}

DriverText writeDriver(const DriverPlan &Plan) {
  return DriverWriter(Plan).run();
}

} // namespace gbt::reconfiguration
