// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Macros are expanded as text, and the result is parsed. A macro with several
// cases becomes one piece with several values, if each of them binds like a
// single token. Otherwise the whole expression is evaluated for each case.
//
// Pasting needs the spelling of a value, which a feature does not have. But
// Linux's IS_ENABLED and its kin only tell `1` from all else: they paste the
// value onto a prefix that makes a *placeholder* of `1`, a macro with a comma.
// Such a call is evaluated for the feature undefined, 1, and anything else.

#include "gbt/Conditions/Expression.h"
#include "Value.h"
#include "gbt/Conditions/Simplify.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"

namespace gbt {

using namespace arithmetic;

/// Of the nesting of parentheses, arguments and cases.
constexpr unsigned MaxDepth = 200;

namespace {

struct Piece {
  enum class Kind : uint8_t {
    Token,
    /// An identifier that must not be expanded again, and so stands for 0.
    Final,
    /// Its spelling depends on the configuration.
    Evaluated,
    /// The innermost expansion ends here.
    EndOfMacro,
  };

  StringRef Spelling;
  Kind Is = Kind::Token;
  Value Holds;
  /// The macro whose value it holds, if any.
  StringRef Origin;
};
using Pieces = std::vector<Piece>;

/// Parses pieces in which no macro is left.
class Parser {
public:
  explicit Parser(ArrayRef<Piece> Input) : Input(Input) {}

  Value parse() {
    Value V = conditional();
    return Input.empty() ? V : Value();
  }

private:
  StringRef peek() const;
  bool consume(StringRef Spelling);
  Value conditional();
  Value binary(int MinPrecedence);
  Value unary();

  ArrayRef<Piece> Input;
  unsigned Depth = 0;
};

class Evaluator {
public:
  Evaluator(Spellings Tokens, MacroHistory &Macros, const Condition &Context)
      : Tokens(Tokens), Macros(Macros), Context(Context) {}

  Condition evaluate();

private:
  SmallVector<MacroHistory::Case, 2> casesOf(StringRef Name);
  // Pending is a stack, with the next piece on top.
  Pieces expand(Pieces Input);
  Piece takeNext(Pieces &Pending);
  Piece readDefined(Pieces &Pending);
  std::vector<Pieces> readArguments(Pieces &Pending, size_t MaxArguments);
  Piece readWholeCall(StringRef Name, Pieces &Pending, bool IsExpandable);
  Value evaluateCall(const Pieces &Call);
  SmallVector<MacroHistory::Case> spelledCasesOf(StringRef Name);
  bool isPlaceholderPrefix(StringRef Prefix);
  Piece joinCases(StringRef Name, ArrayRef<MacroHistory::Case> Cases);
  void replace(StringRef Name, const MacroText &Macro, Pieces &Pending);
  void paste(Piece &Left, const Piece &Right);

  Spellings Tokens;
  MacroHistory &Macros;
  const Condition &Context;

  llvm::StringMap<SmallVector<MacroHistory::Case, 2>> KnownCases;
  /// The cases that the attempt at hand assumes.
  llvm::StringMap<MacroHistory::Case> Assumed;
  /// The macros that paste values, and whose calls are evaluated by themselves.
  SmallVector<StringRef> Pasting;
  bool IsInCall = false;
  /// The macros whose assumed case is one of spelledCasesOf.
  SmallVector<StringRef> Spelled;
  /// The macros that are being expanded, the outermost first.
  SmallVector<StringRef> Active;

  /// The attempt has failed. It may succeed once it assumes a case of the macro
  /// NeedsCase, or knows that the macro Pastes does.
  bool HasFailed = false;
  StringRef NeedsCase, Pastes;
  /// The macro that was to be pasted onto the prefix of a placeholder.
  StringRef NeedsSpelling;
  const MacroText One{.Body = {"1"}};

  /// How many more pieces all the attempts may handle.
  int64_t Budget = 20'000;
  unsigned Depth = 0;
  llvm::BumpPtrAllocator Arena;
};

} // namespace

StringRef Parser::peek() const {
  StringRef Spelling = Input.empty() ? "" : Input.front().Spelling;
  return llvm::StringSwitch<StringRef>(Spelling)
      .Case("and", "&&")
      .Case("or", "||")
      .Case("not", "!")
      .Default(Spelling);
}

bool Parser::consume(StringRef Spelling) {
  const bool IsNext = peek() == Spelling;
  Input = Input.drop_front(IsNext);
  return IsNext;
}

Value Parser::conditional() {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Value Test = binary(1);
  if (Test.empty() || !consume("?"))
    return Test;
  Value Then = conditional();
  return consume(":") ? applyConditional(Test, Then, conditional()) : Value();
}

/// Zero for what is no binary operator.
static int precedence(StringRef Operator) {
  static constexpr std::pair<StringRef, int> Levels[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (auto [Spelled, Level] : Levels)
    if (Spelled == Operator)
      return Level;
  return 0;
}

Value Parser::binary(int MinPrecedence) {
  Value Left = unary();
  while (!Left.empty() && precedence(peek()) >= MinPrecedence) {
    StringRef Operator = peek();
    consume(Operator);
    Left = applyBinary(Operator, Left, binary(precedence(Operator) + 1));
  }
  return Left;
}

static bool isUnary(StringRef Spelling) {
  return Spelling.size() == 1 && StringRef("+-!~").contains(Spelling);
}

Value Parser::unary() {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Input.empty() || Depth > MaxDepth)
    return {};
  StringRef Spelling = peek();
  const Piece &First = Input.front();
  Input = Input.drop_front();
  if (First.Is == Piece::Kind::Evaluated)
    return First.Holds;
  if (isUnary(Spelling))
    return applyUnary(Spelling, unary());
  if (Spelling == "(") {
    Value Inner = conditional();
    return consume(")") ? Inner : Value();
  }
  if (isIdentifier(Spelling))
    return valueOf(Condition::constant(Spelling == "true"));
  return valueOfLiteral(Spelling);
}

static Piece evaluated(Value V, StringRef Origin = "") {
  return {"", Piece::Kind::Evaluated, std::move(V), Origin};
}

static Piece evaluated(Operand O, StringRef Origin = "") {
  return evaluated(Value{{Condition(), std::move(O)}}, Origin);
}

static bool isParenthesisNext(const Pieces &Pending) {
  for (const Piece &P : llvm::reverse(Pending))
    if (P.Is != Piece::Kind::EndOfMacro)
      return P.Spelling == "(";
  return false;
}

SmallVector<MacroHistory::Case, 2> Evaluator::casesOf(StringRef Name) {
  if (auto Case = Assumed.find(Name); Case != Assumed.end())
    return {Case->second};
  auto [Known, IsNew] = KnownCases.try_emplace(Name);
  if (IsNew) {
    Known->second = Macros.casesOf(Name, Context);
    if (Known->second.size() > 1)
      llvm::erase_if(Known->second, [&](const MacroHistory::Case &Case) {
        const Condition Both = Context && Case.When;
        Macros.Effort += effortOfSolving(Both);
        return !mayHold(Both);
      });
    // No case is left only where the context cannot hold, and any will do.
    if (Known->second.empty())
      Known->second.emplace_back();
  }
  return Known->second;
}

Piece Evaluator::takeNext(Pieces &Pending) {
  while (!Pending.empty() && --Budget > 0) {
    Piece Next = std::move(Pending.back());
    Pending.pop_back();
    if (Next.Is != Piece::Kind::EndOfMacro)
      return Next;
    Active.pop_back();
  }
  HasFailed = true;
  return {};
}

Piece Evaluator::readDefined(Pieces &Pending) {
  StringRef Name = takeNext(Pending).Spelling;
  if (Name == "(") {
    Name = takeNext(Pending).Spelling;
    HasFailed |= takeNext(Pending).Spelling != ")";
  }
  HasFailed |= !isIdentifier(Name);
  return evaluated(
      valueOf(Macros.isDefined(Name, Context, Condition::defined(Name))));
}

/// Once there are \p MaxArguments, the last one takes the commas too.
std::vector<Pieces> Evaluator::readArguments(Pieces &Pending,
                                             size_t MaxArguments) {
  takeNext(Pending);
  std::vector<Pieces> Arguments(1);
  for (int Open = 1; !HasFailed;) {
    Piece Next = takeNext(Pending);
    Open += (Next.Spelling == "(") - (Next.Spelling == ")");
    if (Open == 0)
      break;
    if (Open == 1 && Next.Spelling == "," && Arguments.size() < MaxArguments)
      Arguments.emplace_back();
    else
      Arguments.back().push_back(std::move(Next));
  }
  return Arguments;
}

/// Whether no operator next to \p Expansion can tear it apart.
static bool bindsTightly(ArrayRef<Piece> Expansion) {
  Expansion =
      Expansion.drop_while([](const Piece &P) { return isUnary(P.Spelling); });
  int Open = 0;
  for (const Piece &P : Expansion) {
    Open += (P.Spelling == "(") - (P.Spelling == ")");
    if (Open == 0)
      return &P == &Expansion.back();
  }
  return false;
}

Piece Evaluator::joinCases(StringRef Name, ArrayRef<MacroHistory::Case> Cases) {
  Value Joined;
  for (const MacroHistory::Case &Case : Cases) {
    Assumed[Name] = Case;
    Pieces Expansion = expand({{Name}});
    Assumed.erase(Name);
    Value V = bindsTightly(Expansion) ? Parser(Expansion).parse() : Value();
    if (HasFailed || V.empty()) {
      HasFailed = true;
      NeedsCase = Name;
      break;
    }
    addAlternatives(Joined, Case.When, V);
  }
  return evaluated(std::move(Joined), Name);
}

/// The cases of \p Name, in which it is untouched only if it is defined and not
/// 1.
SmallVector<MacroHistory::Case> Evaluator::spelledCasesOf(StringRef Name) {
  const Condition IsDefined = Condition::defined(Name),
                  IsOne = Condition::compare(Name, Comparison::Equal, 1);
  SmallVector<MacroHistory::Case> Cases;
  for (const MacroHistory::Case &C : casesOf(Name)) {
    if (C.IsUntouched)
      Cases.append({{C.When && IsOne, /*IsUntouched=*/false, &One},
                    {C.When && !IsDefined},
                    {C.When && IsDefined && !IsOne, /*IsUntouched=*/true}});
    else
      Cases.push_back(C);
  }
  return Cases;
}

Value Evaluator::evaluateCall(const Pieces &Call) {
  NeedsSpelling = "";
  const Pieces Expansion = expand(Call);
  if (!std::exchange(HasFailed, false))
    return bindsTightly(Expansion) ? Parser(Expansion).parse() : Value();
  const StringRef Name = NeedsSpelling;
  if (Name.empty() || llvm::is_contained(Spelled, Name))
    return {};
  llvm::SaveAndRestore OuterCases(Assumed);
  llvm::SaveAndRestore OuterNames(Spelled);
  Spelled.push_back(Name);
  Value Joined;
  for (const MacroHistory::Case &Case : spelledCasesOf(Name)) {
    Assumed[Name] = Case;
    const Value V = evaluateCall(Call);
    if (V.empty())
      return {};
    addAlternatives(Joined, Case.When, V);
  }
  return Joined;
}

Piece Evaluator::readWholeCall(StringRef Name, Pieces &Pending,
                               bool IsExpandable) {
  Pieces Call = {{Name}, {"("}};
  llvm::append_range(Call, readArguments(Pending, 1).front());
  Call.push_back({")"});
  if (IsExpandable && !HasFailed) {
    llvm::SaveAndRestore InCall(IsInCall, true);
    if (Value V = evaluateCall(Call); !V.empty())
      return evaluated(std::move(V));
  }
  SmallVector<StringRef> Text;
  for (const Piece &P : Call) {
    HasFailed |= P.Is == Piece::Kind::Evaluated;
    Text.push_back(P.Spelling);
  }
  return evaluated(Operand{Operand::Kind::Opaque, joinTokens(Text)});
}

bool Evaluator::isPlaceholderPrefix(StringRef Prefix) {
  auto HasComma = [&](StringRef Number) {
    return llvm::any_of(
        casesOf((Prefix + Number).str()), [](const MacroHistory::Case &C) {
          return C.Definition && llvm::is_contained(C.Definition->Body, ",");
        });
  };
  return HasComma("1") && !HasComma("0") && !HasComma("2");
}

void Evaluator::paste(Piece &Left, const Piece &Right) {
  const bool IsLeftSpelled = Left.Is != Piece::Kind::Evaluated,
             IsRightSpelled = Right.Is != Piece::Kind::Evaluated;
  if (IsLeftSpelled && IsRightSpelled) {
    Left = {llvm::StringSaver(Arena).save(Left.Spelling + Right.Spelling)};
    return;
  }
  const StringRef Origin = IsLeftSpelled ? Right.Origin : Left.Origin;
  if (IsInCall &&
      (IsLeftSpelled ? isPlaceholderPrefix(Left.Spelling) : IsRightSpelled)) {
    // It is no placeholder. It has no value either, so it had better vanish.
    if (llvm::is_contained(Spelled, Origin)) {
      Left = evaluated(Value(), Origin);
      return;
    }
    if (IsLeftSpelled)
      NeedsSpelling = Origin;
  }
  HasFailed = true;
  const auto *Outermost = llvm::find_if(Active, [&](StringRef Name) {
    const MacroText *Macro = casesOf(Name).front().Definition;
    return Macro && Macro->IsFunctionLike;
  });
  if (Outermost != Active.end())
    Pastes = *Outermost;
}

/// Whether the token \p At of \p Body is an operand of `##`.
static bool isPasted(Spellings Body, size_t At) {
  return (At > 0 && Body[At - 1] == "##") ||
         (At + 1 < Body.size() && Body[At + 1] == "##");
}

/// An argument that is only pasted or dropped names no macro.
static bool isExpanded(Spellings Body, StringRef Parameter) {
  return llvm::any_of(llvm::seq(Body.size()), [&](size_t At) {
    return Body[At] == Parameter && !isPasted(Body, At);
  });
}

void Evaluator::replace(StringRef Name, const MacroText &Macro,
                        Pieces &Pending) {
  const size_t NumParameters = Macro.Parameters.size();
  std::vector<Pieces> Written, Expanded;
  if (Macro.IsFunctionLike) {
    Written = readArguments(Pending, Macro.IsVariadic ? NumParameters : -1);
    if (Macro.IsVariadic && Written.size() + 1 == NumParameters)
      Written.emplace_back();
    HasFailed |= Written.size() != std::max<size_t>(NumParameters, 1);
    for (auto [Argument, Parameter] : llvm::zip(Written, Macro.Parameters))
      Expanded.push_back(isExpanded(Macro.Body, Parameter) ? expand(Argument)
                                                           : Pieces());
  }
  Active.push_back(Name);

  Pieces Result;
  // Where the operand starts that a following ## joins on to.
  size_t Operand = 0;
  Spellings Body = Macro.Body;
  for (size_t At = 0; At < Body.size() && !HasFailed; ++At) {
    if (Body[At] == "##")
      continue;
    const bool IsPastedOn = At > 0 && Body[At - 1] == "##";
    const size_t Parameter =
        llvm::find(Macro.Parameters, Body[At]) - Macro.Parameters.begin();
    const Piece Token{Body[At]};
    ArrayRef<Piece> Insert = Token;
    if (Parameter < NumParameters)
      Insert = (isPasted(Body, At) ? Written : Expanded)[Parameter];
    if (!IsPastedOn)
      Operand = Result.size();
    if (Result.size() > Operand && !Insert.empty()) {
      paste(Result.back(), Insert.front());
      Insert = Insert.drop_front();
    }
    llvm::append_range(Result, Insert);
    Budget -= Insert.size();
    HasFailed |= Budget <= 0;
  }
  Pending.push_back({"", Piece::Kind::EndOfMacro});
  llvm::append_range(Pending, llvm::reverse(Result));
}

Pieces Evaluator::expand(Pieces Input) {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  HasFailed |= Depth > MaxDepth;
  const size_t NumOuter = Active.size();
  Pieces Pending(Input.rbegin(), Input.rend()), Output;
  // Each expansion of ours that is still active has its end in Pending.
  while (!HasFailed && Pending.size() > Active.size() - NumOuter) {
    Piece Next = takeNext(Pending);
    StringRef Name = Next.Spelling;
    if (Name == "defined") {
      Output.push_back(readDefined(Pending));
      continue;
    }
    if (Next.Is != Piece::Kind::Token || macrosOf(Name).empty()) {
      Output.push_back(std::move(Next));
      continue;
    }

    const SmallVector<MacroHistory::Case, 2> Cases = casesOf(Name);
    const MacroText *Macro = Cases.front().Definition;
    const bool IsCall = isParenthesisNext(Pending);
    const bool IsUntouched = Cases.size() == 1 && Cases.front().IsUntouched;
    const bool IsUnknown = Cases.size() == 1 && Macro && Macro->IsUnknown;
    if (llvm::is_contained(Active, Name)) {
      Output.push_back({Name, Piece::Kind::Final});
    } else if (IsCall && (IsUntouched || IsUnknown)) {
      Output.push_back(readWholeCall(Name, Pending, /*IsExpandable=*/false));
    } else if (IsCall && !IsInCall && Cases.size() == 1 &&
               llvm::is_contained(Pasting, Name)) {
      Output.push_back(readWholeCall(Name, Pending, /*IsExpandable=*/true));
    } else if (IsUntouched) {
      Output.push_back(
          evaluated(Operand{Operand::Kind::Macro, Name.str()}, Name));
    } else if (IsUnknown) {
      Output.push_back(evaluated(Operand{Operand::Kind::Opaque, Name.str()}));
    } else if (Cases.size() > 1 && IsCall) {
      HasFailed = true;
      NeedsCase = Name;
    } else if (Cases.size() > 1) {
      Output.push_back(joinCases(Name, Cases));
    } else if (Macro && (IsCall || !Macro->IsFunctionLike)) {
      replace(Name, *Macro, Pending);
    } else {
      Output.push_back(std::move(Next));
    }
  }
  Active.truncate(std::min(NumOuter, Active.size()));
  return Output;
}

Condition Evaluator::evaluate() {
  HasFailed = false;
  NeedsCase = Pastes = "";
  Pieces Input;
  for (StringRef Token : Tokens)
    Input.push_back({Token});
  Pieces Expansion = expand(std::move(Input));
  if (Value V = HasFailed ? Value() : Parser(Expansion).parse(); !V.empty())
    return isNonzero(V);

  if (!Pastes.empty() && !llvm::is_contained(Pasting, Pastes)) {
    Pasting.push_back(Pastes);
    return evaluate();
  }
  if (NeedsCase.empty() || Budget <= 0)
    return Condition::opaque(joinTokens(Tokens));
  const StringRef Name = NeedsCase;
  SmallVector<Condition> Options;
  for (const MacroHistory::Case &Case : casesOf(Name)) {
    Assumed[Name] = Case;
    Options.push_back(Case.When && evaluate());
  }
  Assumed.erase(Name);
  return Budget > 0 ? Condition::anyOf(Options)
                    : Condition::opaque(joinTokens(Tokens));
}

Condition parseCondition(Spellings Tokens, MacroHistory &Macros,
                         const Condition &Context) {
  return Evaluator(Tokens, Macros, Context).evaluate();
}

Condition parseCondition(Spellings Tokens) {
  MacroHistory Untouched;
  return parseCondition(Tokens, Untouched);
}

Condition parseCondition(StringRef Text) {
  return parseCondition(splitTokens(Text));
}

} // namespace gbt
