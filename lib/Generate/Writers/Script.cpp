// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Script.h"
#include "Checks.h"
#include "Loops.h"
#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::writers {

using Ending = Outcome::Ending;

namespace {

class Narrator {
public:
  Narrator(Toolbox &Tools, const Interface &Api, const Test &Calls,
           const Outcome &Expected)
      : Tools(Tools), Api(Api), Calls(Calls), Expected(Expected),
        Named(Tools, Api, Calls, Expected, Out),
        Checked(Tools, Api, Named, Out) {}

  Script run();

private:
  void statement(const Twine &Text) {
    Out.Statements.push_back({Line::Kind::Code, (Text + ";").str()});
  }
  std::string receiver(const Callable &Callee, const Value &V);
  std::string argument(const Callable &Callee, const Member &Parameter,
                       const Value &V);
  std::vector<std::string> arguments(const Step &S);
  std::string discarded(const Callable &Callee, StringRef Call);
  std::string resultName(size_t Index);
  void returningStep(size_t Index);
  void lastStep(size_t Index);
  void addPattern(size_t Index, Paragraph &To);

  Toolbox &Tools;
  const Interface &Api;
  const Test &Calls;
  const Outcome &Expected;
  Script Out;
  Variables Named;
  Checks Checked;
  /// The variables for results that a compiler could find unused.
  std::vector<std::string> Results;
  /// Those of the latest call.
  std::vector<std::string> LatestArguments;
  /// The variables that steps of a sequence have been given copies of.
  std::vector<std::tuple<TypeIndex, Value, std::string>> Copied;
};

} // namespace

/// The call of an operator in its usual form; empty if that might do more or
/// less than call it.
static std::string operatorForm(const Interface &Api, const Callable &Callee,
                                ArrayRef<std::string> Arguments) {
  StringRef Sign = Callee.Spelling;
  // The namespace of an operand is searched.
  const StringRef Scope = Sign.take_front(Sign.rfind(':') + 1);
  if (llvm::any_of(Callee.Parameters, [&](const Member &Operand) {
        const Type &Of = Api[Operand.Type];
        StringRef Name =
            Api[Api[Of.Is == Type::Kind::Reference ? Of.Element : Operand.Type]
                    .Canonical]
                .Before;
        return Name.consume_front(Scope) &&
               !Name.split('<').first.contains(':');
      }))
    Sign.consume_front(Scope);
  if (!Sign.consume_front("operator") || Arguments.empty())
    return "";
  const std::string First = asPrimary(Arguments[0]);
  if (Sign.starts_with(" ") && Callee.Is == Callable::Kind::Method &&
      Sign != " co_await" && !Sign.contains('<'))
    return callOf("static_cast<" + Sign.ltrim().str() + ">", Arguments[0]);
  if (Sign == "()")
    return callOf(First, Arguments.drop_front());
  if (Sign == "[]" && Arguments.size() == 2)
    return First + "[" + Arguments[1] + "]";
  if (Sign == "++" || Sign == "--")
    return Arguments.size() == 1 ? Sign.str() + First
           : Arguments[1] == "0" ? First + Sign.str()
                                 : "";
  if (Arguments.size() == 1)
    return Sign.size() == 1 && StringRef("+-!~").contains(Sign)
               ? Sign.str() + First
               : "";
  constexpr StringRef Binary = "+ - * / % ^ & | < > = == != <= >= << >> += -= "
                               "*= /= %= ^= &= |= <<= >>=";
  // Compilers warn of an object that is compared with or assigned to itself.
  if (!llvm::is_contained(llvm::split(Binary, ' '), Sign) ||
      Arguments[0] == Arguments[1])
    return "";
  return asOperand(Arguments[0]) + " " + Sign.str() + " " +
         asOperand(Arguments[1]);
}

static std::string callText(const Interface &Api, const Callable &Callee,
                            ArrayRef<std::string> Arguments) {
  if (StringRef(Callee.Spelling).split('[').first.rtrim() == "delete")
    return Callee.Spelling + " " + asOperand(Arguments[0]);
  if (std::string Text = operatorForm(Api, Callee, Arguments); !Text.empty())
    return Text;
  if (Callee.Is == Callable::Kind::Method)
    return callOf(memberOf(Arguments[0], Callee.Spelling),
                  Arguments.drop_front());
  return callOf(Callee.Spelling, Arguments);
}

/// The object of a method, converted only if its own type would select another.
std::string Narrator::receiver(const Callable &Callee, const Value &V) {
  const Type &This = Api[Callee.Parameters[0].Type];
  const Pointer Object = Named.target(This, V, {});
  const bool HasRival = llvm::any_of(Api.Callables, [&](const Callable &Other) {
    if (&Other == &Callee || Other.Is != Callable::Kind::Method ||
        Other.Spelling != Callee.Spelling || Object.To == NoIndex)
      return false;
    const TypeIndex Class = Api[Other.Parameters[0].Type].Element;
    return !Api.isSame(Class, This.Element) && Api.offsetOf(Class, Object.To);
  });
  // An override that is not public is called through its base.
  const StringRef
      Owner = StringRef(Callee.Name).rsplit("::").first,
      Base = StringRef(Api[This.Element].Before).split('<').first.rtrim();
  const bool IsThroughBase =
      !Base.ends_with(Owner.substr(Owner.rfind(':') + 1));
  std::string Text =
      objectAt(Named
                   .converted(Object, This,
                              HasRival || IsThroughBase ||
                                  (Callee.IsOverloaded && Callee.IsConst &&
                                   !Object.IsConst))
                   .Text);
  if (!This.IsMoved)
    return Text;
  Tools.include("<utility>");
  return callOf("std::move", Text);
}

/// Steps that take the same struct take the same variable.
std::string Narrator::argument(const Callable &Callee, const Member &Parameter,
                               const Value &V) {
  const Type &Of = Api[Parameter.Type];
  if (!Callee.IsStep || Of.isScalar() || V.Is == Value::Kind::Result ||
      contains(Api, Parameter.Type, std::mem_fn(&Type::isIndirect)))
    return Named.argument(Parameter, V, Callee.IsOverloaded);
  for (const auto &[Had, Held, Name] : Copied)
    if (Had == Parameter.Type && Held == V)
      return Name;
  return std::get<2>(Copied.emplace_back(
      Parameter.Type, V, Named.argument(Parameter, V, Callee.IsOverloaded)));
}

std::vector<std::string> Narrator::arguments(const Step &S) {
  const Callable &Callee = Api.Callables[S.Callee];
  std::vector<std::string> Result;
  for (auto [Parameter, V] : llvm::zip_equal(Callee.Parameters, S.Arguments))
    if (Result.size() + Callee.NumAssigned == Callee.Parameters.size())
      Named.setGlobal({.Name = Parameter.Name, .Type = Parameter.Type}, V);
    else
      Result.push_back(Result.empty() && Callee.Is == Callable::Kind::Method
                           ? receiver(Callee, V)
                           : argument(Callee, Parameter, V));
  Named.finishValues();
  return LatestArguments = std::move(Result);
}

std::string Narrator::discarded(const Callable &Callee, StringRef Call) {
  const Type &Result = Api[Callee.Result];
  if (Result.Is == Type::Kind::Void)
    return Call.str();
  // `T(x);` would be a declaration, and compilers warn of `a == b;`.
  const StringRef Sign = StringRef(Callee.Spelling).split("operator").second;
  return Callee.Is == Callable::Kind::Constructor || Sign.starts_with(" ") ||
                 llvm::is_contained({"==", "!=", "<", ">", "<=", ">=", "<=>"},
                                    Sign.split(' ').first)
             ? Tools.cast("void", Call)
             : Call.str();
}

/// An object is named as the first function that takes it does.
std::string Narrator::resultName(size_t Index) {
  const Callable &Callee = Api.Callables[Calls.Steps[Index].Callee];
  if (!Named.isResultUsed(Index) && Callee.Is != Callable::Kind::Constructor)
    return "result";
  const size_t End = Calls.Steps.size() - Calls.NumClosingSteps;
  for (size_t Later = Index + 1; Later < End; ++Later) {
    const Step &S = Calls.Steps[Later];
    const Callable &Taker = Api.Callables[S.Callee];
    for (auto [Position, V] : llvm::enumerate(S.Arguments))
      if (V.Is == Value::Kind::Result && V.Id == Index &&
          (Position || Taker.Is != Callable::Kind::Method) &&
          Tools.isFree(Taker.Parameters[Position].Name) &&
          !Taker.Parameters[Position].Name.empty())
        return Taker.Parameters[Position].Name;
  }
  return Index + 1 == End && Callee.Is != Callable::Kind::Constructor
             ? "result"
             : Named.nameFor(Callee.Result);
}

void Narrator::returningStep(size_t Index) {
  const Callable &Callee = Api.Callables[Calls.Steps[Index].Callee];
  const Type &Returned = Api[Callee.Result];
  const StepOutcome &Seen = Expected.Steps[Index];
  const std::vector<std::string> Arguments = arguments(Calls.Steps[Index]);
  const std::string Call = callText(Api, Callee, Arguments);
  const bool IsConstructor = Callee.Is == Callable::Kind::Constructor;
  const bool IsKnown = Seen.Result.Is != Value::Kind::Unknown &&
                       !Callee.FallsOffEnd && Returned.Is != Type::Kind::Void &&
                       !(Returned.Is == Type::Kind::Reference &&
                         Seen.Result.Is == Value::Kind::NonNull);
  const bool IsKept = Named.isResultUsed(Index) || IsConstructor ||
                      (hasDestructor(Returned) && !Returned.IsText);
  // A check makes a string of its expression, which C89 wants short.
  if (!IsKept && IsKnown && Call.size() < 200 &&
      Checked.isOneCheck(Callee.Result, Seen.Result)) {
    Checked.expect({Call, Callee.Name}, Callee.Result, Seen.Result);
  } else if (!IsKept && !IsKnown) {
    statement(discarded(Callee, Call));
  } else {
    const std::string Name = Named.freshName(resultName(Index));
    Named.declareResult(Index, Name,
                        !IsConstructor       ? " = " + Call
                        : !Arguments.empty() ? callOf("", Arguments)
                                             : "");
    if (IsKnown)
      Checked.expect({Name, Name}, Callee.Result, Seen.Result);
    if (!hasDestructor(Returned))
      Results.push_back(Name);
  }
  // The calls that prepare and clean up have tests of their own.
  if (Callee.IsStep || Index + 1 + Calls.NumClosingSteps == Calls.Steps.size())
    Checked.expectChanges(Seen);
  else
    Checked.noteChanges(Seen);
}

static StringRef lastWordOf(StringRef Name) {
  return Name.substr(Name.find_last_of(":.") + 1);
}

/// The numbers that a step takes and gives are the cells of its row.
void Narrator::addPattern(size_t Index, Paragraph &To) {
  const Step &S = Calls.Steps[Index];
  const Callable &Callee = Api.Callables[S.Callee];
  if (!Callee.IsStep)
    return;
  auto AddCell = [&](StringRef Name, const Type &Of, StringRef Literal) {
    To.Cells.push_back({Name.str(), &Of, Literal.str()});
    return placeholder(To.Cells.size() - 1);
  };
  To.Pattern = To.Lines;
  auto Replace = [&](const std::string &Old, const std::string &New) {
    for (Line &Each : To.Pattern)
      if (const size_t At = Each.Text.find(Old);
          At == 0 || (At != std::string::npos && Each.Text[At - 1] == ' '))
        Each.Text.replace(At, Old.size(), New);
  };

  std::vector<std::string> Arguments = LatestArguments;
  for (auto [Position, P, V] :
       llvm::enumerate(Callee.Parameters, S.Arguments)) {
    const Type &Of = Api[P.Type];
    if (!Of.isScalar() || Of.Before.empty() || V.Is == Value::Kind::Result)
      continue;
    if (Position < Arguments.size()) {
      Arguments[Position] = AddCell(P.Name, Of, Arguments[Position]);
    } else {
      const std::string Literal = scalarLiteral(Tools, Of, V.Bits, {0, P.Name});
      Replace(P.Name + " = " + Literal + ";",
              P.Name + " = " + AddCell(lastWordOf(P.Name), Of, Literal) + ";");
    }
  }
  Replace(callText(Api, Callee, LatestArguments),
          callText(Api, Callee, Arguments));
  for (Line &Each : To.Pattern) {
    if (!Each.Of || Each.Of->Before.empty())
      continue;
    if (Each.Of->Is == Type::Kind::Bool) {
      Each.Expected =
          scalarLiteral(Tools, *Each.Of, Each.Is == Line::Kind::True);
      Each.Is = Line::Kind::Equal;
    }
    const bool IsName = llvm::all_of(Each.Text, [](char C) {
      return llvm::isAlnum(C) || StringRef("_.:").contains(C);
    });
    Each.Expected =
        AddCell(IsName ? "expected_" + lastWordOf(Each.Text).str() : "expected",
                *Each.Of, Each.Expected);
  }
}

/// The step that does not return.
void Narrator::lastStep(size_t Index) {
  const Callable &Callee = Api.Callables[Calls.Steps[Index].Callee];
  const std::string Call =
      discarded(Callee, callText(Api, Callee, arguments(Calls.Steps[Index])));
  if (Expected.Ended == Ending::Faulted)
    return statement(Call);
  if (Expected.Ended != Ending::Threw) {
    const bool Exits = Expected.Ended == Ending::Exited;
    Out.Statements.push_back(
        {Line::Kind::Ends, Call,
         Tools.use(Exits                               ? "EXITS"
                   : Expected.Ended == Ending::Aborted ? "ABORTS"
                                                       : "USES_UP_INPUTS")});
    if (Exits)
      Out.Statements.push_back({Line::Kind::Signed, Tools.use("exit_status"),
                                llvm::itostr(Expected.Status)});
    return;
  }
  std::string Thrown = Expected.Exception;
  if (asArgument(Thrown) != Thrown) {
    const std::string Alias = Named.freshName("thrown");
    statement("typedef " + Thrown + " " + Alias);
    Thrown = Alias;
  }
  Out.Statements.push_back(
      {Thrown.empty() ? Line::Kind::ThrowsAny : Line::Kind::Throws, Call,
       Thrown});
  Checked.expectChanges(Expected.Steps[Index]);
}

/// Marks those of \p Results as used that only their declaration names.
static void excuseUnused(Script &Out, const Toolbox &Tools,
                         ArrayRef<std::string> Results) {
  llvm::StringMap<int> Reads;
  for (const std::vector<Line> *Lines : {&Out.Declarations, &Out.Statements})
    for (const Line &Each : *Lines) {
      const StringRef Assigned = StringRef(Each.Text).split(" = ").first;
      if (Each.Is == Line::Kind::Code && llvm::is_contained(Results, Assigned))
        --Reads[Assigned];
      replaceNames(Each.Text + " " + Each.Expected, [&](StringRef Name) {
        ++Reads[Name];
        return std::string();
      });
    }
  for (const std::string &Name : Results)
    if (Reads[Name] < 2)
      Out.Statements.push_back(
          {Line::Kind::Code, Tools.cast("void", Name) + ";"});
}

Script Narrator::run() {
  for (const auto &[Index, V] : Calls.Globals)
    Named.setGlobal(Api.Globals[Index], V);
  Named.finishValues();
  if (Calls.FailingAllocation && Tools.isUsed("failing_allocation"))
    statement(Tools.use("failing_allocation") + " = " +
              Twine(Calls.FailingAllocation));
  if (Expected.LeavesMemory && Tools.isUsed("frees_leftovers"))
    statement(Tools.use("frees_leftovers") + " = 1");

  const bool Returns = Expected.Ended == Ending::Returned;
  const size_t Count = std::min(Expected.Steps.size(), Calls.Steps.size());
  std::vector<Paragraph> Steps;
  for (size_t Index = 0; Index < Count; ++Index) {
    const size_t First = Out.Statements.size();
    const bool HasReturned = Returns || Index + 1 < Count;
    if (HasReturned)
      returningStep(Index);
    else
      lastStep(Index);
    // Only a sequence is long enough for loops.
    if (Steps.empty() && !Api.Callables[Calls.Steps[Index].Callee].IsStep)
      continue;
    Steps.push_back({ArrayRef(Out.Statements).drop_front(First)});
    if (HasReturned)
      addPattern(Index, Steps.back());
  }
  for (const Paragraph &Each : Steps)
    Out.Statements.resize(Out.Statements.size() - Each.Lines.size());
  fold(Steps, Named, Out);
  Named.closeStreams();
  excuseUnused(Out, Tools, Results);

  if (Returns && llvm::none_of(Out.Statements, std::mem_fn(&Line::isCheck)))
    Out.Statements.push_back(
        {Line::Kind::Comment,
         "gbt has found nothing here that it can assert."});
  return std::move(Out);
}

Script scriptOf(Toolbox &Tools, const Interface &Api, const Test &Calls,
                const Outcome &Expected) {
  // A reproducer may come without what its steps did.
  Outcome Padded = Expected;
  if (Padded.Steps.empty())
    Padded.Steps.resize(Calls.Steps.size(), {{Value::Kind::Unknown}});
  return Narrator(Tools, Api, Calls, Padded).run();
}

} // namespace gbt::writers
