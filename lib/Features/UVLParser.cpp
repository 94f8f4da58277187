// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "UVLParser.h"
#include "Readers.h"
#include "Staged/Comparison.h"
#include "llvm/ADT/StringExtras.h"

namespace json = llvm::json;

namespace gbt::uvl {

using staged::Truth;

static bool isOneOf(const Token &T, ArrayRef<StringRef> Texts) {
  return llvm::is_contained(Texts, T.Text);
}

const Token &LineParser::next() {
  const Token &T = peek();
  if (T.Is != Token::Kind::End)
    Rest = Rest.drop_front();
  return T;
}

bool LineParser::take(StringRef Text) {
  if (peek().Text != Text)
    return false;
  next();
  return true;
}

Error LineParser::expect(StringRef Text) {
  return take(Text) ? Error::success() : expected("'" + Text + "'");
}

Error LineParser::expectEnd() {
  return peek().Is == Token::Kind::End ? Error::success()
                                       : expected("the end of the line");
}

Error LineParser::expected(const Twine &What) const {
  if (peek().Is == Token::Kind::End)
    return malformed(here(), "expected " + What + " before the line ends");
  return malformed(here(), "expected " + What + ", not '" + peek().Text + "'");
}

Error LineParser::unsupported(const Twine &What, StringRef Level) const {
  return malformed(here(), What + " the UVL level '" + Level +
                               "', which gbt does not support; it reads "
                               "'Boolean' and 'Boolean.group-cardinality', and "
                               "comparisons if the root declares 'stages'");
}

Expected<std::string> LineParser::reference() {
  SmallVector<StringRef> Parts;
  do {
    if (!peek().isName())
      return expected("a name");
    Parts.push_back(next().unquoted());
  } while (take("."));
  return llvm::join(Parts, ".");
}

Error LineParser::cardinality(unsigned &Min, unsigned &Max) {
  auto Bound = [&](unsigned &Into) -> Error {
    if (peek().Text.getAsInteger(10, Into))
      return expected("a number of features");
    next();
    return Error::success();
  };
  if (Error E = Bound(Min))
    return E;
  Max = Min;
  if (take("..")) {
    Max = UINT_MAX;
    if (Error E = take("*") ? Error::success() : Bound(Max))
      return E;
  }
  if (Min > Max)
    return malformed(here(), "the lower bound " + Twine(Min) +
                                 " exceeds the upper bound " + Twine(Max));
  return expect("]");
}

Error LineParser::list(StringRef Closer, llvm::function_ref<Error()> Element) {
  while (!take(Closer)) {
    if (Error E = Element())
      return E;
    if (!take(",") && peek().Text != Closer)
      return expected("',' or '" + Closer + "'");
  }
  return Error::success();
}

static std::string validText(const Token &T) {
  return json::isUTF8(T.unquoted()) ? T.unquoted().str()
                                    : json::fixUTF8(T.unquoted());
}

Expected<json::Value> LineParser::value(std::vector<LineParser> &Constraints) {
  if (take("{")) {
    json::Object Nested;
    if (Error E = attributes(Nested, Constraints))
      return E;
    return json::Value(std::move(Nested));
  }
  if (take("[")) {
    json::Array Elements;
    if (Error E = list("]", [&] {
          Elements.push_back(nullptr);
          return value(Constraints).moveInto(Elements.back());
        }))
      return E;
    return json::Value(std::move(Elements));
  }
  if (isOneOf(peek(), {"true", "false"}))
    return next().Text == "true";
  // The grammar has single quotes, and FeatureIDE writes double ones.
  if (peek().Is == Token::Kind::String || peek().Is == Token::Kind::Quoted)
    return validText(next());

  const int Sign = take("-") ? -1 : 1;
  int64_t Integer;
  double Real;
  if (peek().Is != Token::Kind::Number || peek().Text.getAsDouble(Real))
    return expected("a number, a string in quotes, 'true', 'false', '[' or "
                    "'{'");
  if (next().Text.getAsInteger(10, Integer))
    return Sign * Real;
  return Sign * Integer;
}

Error LineParser::setAside(std::vector<LineParser> &Constraints) {
  Constraints.push_back(*this);
  for (int Depth = 0; Depth > 0 || !isOneOf(peek(), {",", "]", "}"});) {
    if (peek().Is == Token::Kind::End)
      return expected("')'");
    Depth += int(peek().Text == "(") - int(peek().Text == ")");
    next();
  }
  return Error::success();
}

Error LineParser::attributes(json::Object &Into,
                             std::vector<LineParser> &Constraints) {
  return list("}", [&]() -> Error {
    if (take("constraint"))
      return setAside(Constraints);
    if (take("constraints")) {
      if (Error E = expect("["))
        return E;
      return list("]", [&] { return setAside(Constraints); });
    }
    if (!peek().isName())
      return expected("the name of an attribute");
    const std::string Key = validText(next());
    json::Value Value = true;
    if (!isOneOf(peek(), {",", "}"}))
      if (Error E = value(Constraints).moveInto(Value))
        return E;
    if (!Into.try_emplace(Key, std::move(Value)).second)
      return malformed(here(), "the attribute '" + Key + "' is given twice");
    return Error::success();
  });
}

/// Looks through the constraint that starts here, so that it is refused for its
/// level and not for the first token that Boolean logic lacks.
Error LineParser::refuseHigherLevels() const {
  const ArrayRef<Token> Tokens =
      Rest.take_until([](const Token &T) { return isOneOf(T, {",", "}"}); });
  for (auto [I, T] : llvm::enumerate(Tokens)) {
    const bool IsCall = peek(I + 1).Text == "(";
    if (IsCall && isOneOf(T, {"sum", "avg", "floor", "ceil"}))
      return unsupported("'" + T.Text + "' needs",
                         "Arithmetic.aggregate-function");
    if ((IsCall && T.Text == "len") || T.Is == Token::Kind::String)
      return unsupported("a string in a constraint needs",
                         "Type.string-constraints");
  }
  for (const Token &T : Tokens)
    if (isOneOf(T, {"==", "!=", "<", "<=", ">", ">="}))
      // "->" is a mistyped implication.
      if (&T == Tokens.begin() || (&T - 1)->Text != "-")
        return unsupported("'" + T.Text + "' needs", "Arithmetic");
  return Error::success();
}

Expected<Truth> LineParser::positiveOperand(const Scope &S) {
  if (S.Model.Staged && staged::startsComparison(*this))
    return staged::parseComparison(*this, S.Model, S.Prefix);
  if (take("(")) {
    Expected<Truth> Inner = binary(S, 0);
    if (Inner)
      if (Error E = expect(")"))
        return E;
    return Inner;
  }
  if (!peek().isName())
    return expected("a feature, '!' or '('");
  const SourceLine At = here();
  Expected<std::string> Name = reference();
  if (!Name)
    return Name.takeError();
  if (S.Model.Staged && staged::namesVariable(S.Model, S.Prefix.str() + *Name))
    return malformed(At, "'" + *Name +
                             "' is not true or false; compare it, as with "
                             "'==' or '<'");
  Expected<FeatureID> F = S.Model.lookUp(S.Prefix.str() + *Name, At);
  if (!F)
    return F.takeError();
  return Truth(Formula::selected(*F));
}

Expected<Truth> LineParser::operand(const Scope &S) {
  bool IsNegated = false;
  while (take("!"))
    IsNegated = !IsNegated;
  Expected<Truth> Positive = positiveOperand(S);
  if (Positive && IsNegated)
    return !*Positive;
  return Positive;
}

namespace {
struct Operator {
  StringRef Symbol;
  /// One of the two is set.
  Truth (*Pair)(Truth, Truth);
  Truth (*Chain)(std::vector<Truth>);
};
} // namespace

/// The loosest first. Each groups to the left, even '=>'.
constexpr Operator Operators[] = {{"<=>", Truth::same, nullptr},
                                  {"=>", Truth::implies, nullptr},
                                  {"|", nullptr, Truth::any},
                                  {"&", nullptr, Truth::all}};

Expected<Truth> LineParser::binary(const Scope &S, unsigned Precedence) {
  if (Precedence == std::size(Operators))
    return operand(S);
  const Operator &O = Operators[Precedence];
  std::vector<Truth> Operands;
  do {
    Expected<Truth> Next = binary(S, Precedence + 1);
    if (!Next)
      return Next;
    if (O.Pair && !Operands.empty())
      Operands.back() = O.Pair(Operands.back(), *Next);
    else
      Operands.push_back(*Next);
    // A level of brackets may add a negation and each of the operators.
    if (Operands.back().isNotFalse().depth() > 8 * MaxNesting)
      return nestedTooDeeply(here(), "this constraint is");
  } while (take(O.Symbol));
  return O.Chain ? O.Chain(std::move(Operands)) : Operands.front();
}

Expected<Constraint> LineParser::constraint(const FeatureModel &Model,
                                            StringRef Prefix, bool MustBeTrue) {
  if (!Model.Staged)
    if (Error E = refuseHigherLevels())
      return E;
  const SourceLine At = here();
  const Token &First = peek();
  Expected<Truth> Holds = binary({Model, Prefix}, 0);
  if (!Holds)
    return Holds.takeError();
  if (peek().Is != Token::Kind::End && !isOneOf(peek(), {",", "]", "}"}))
    return expected("'&', '|', '=>' or '<=>'");

  std::string Text;
  for (const Token *T = &First; T != &peek(); ++T) {
    if (T != &First && (T - 1)->Text.end() != T->Text.begin())
      Text += ' ';
    Text += T->Text;
  }
  return Constraint{MustBeTrue ? Holds->isTrue() : Holds->isNotFalse(), At,
                    std::move(Text)};
}

} // namespace gbt::uvl
