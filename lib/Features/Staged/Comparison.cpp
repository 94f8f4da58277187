// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Comparison.h"
#include "../Readers.h"
#include "Declarations.h"
#include "Quantity.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/BitVector.h"

namespace gbt::staged {

using uvl::Token;

constexpr StringRef Comparators[] = {"==", "!=", "<", "<=", ">", ">="};

bool startsComparison(const uvl::LineParser &P) {
  unsigned Depth = 0;
  for (size_t Ahead = 0; P.peek(Ahead).Is != Token::Kind::End; ++Ahead) {
    const StringRef Text = P.peek(Ahead).Text;
    if (Depth == 0 && llvm::is_contained(Comparators, Text))
      // "->" is a mistyped implication.
      return Ahead == 0 || P.peek(Ahead - 1).Text != "-";
    if (Depth == 0 && llvm::is_contained<StringRef>(
                          {"&", "|", "=>", "<=>", ")", ",", "]", "}"}, Text))
      break;
    Depth += int(Text == "(") - int(Text == ")");
  }
  return false;
}

/// The item whose binding time \p Name is.
static std::optional<FeatureID> boundBy(const FeatureModel &Model,
                                        StringRef Name) {
  auto [Front, Last] = Name.rsplit('.');
  return Last == BindingKey ? Model.find(Front) : std::nullopt;
}

bool namesVariable(const FeatureModel &Model, StringRef Name) {
  const std::optional<FeatureID> ID = Model.find(Name);
  return ID ? Model.Features[*ID].IsAttribute
            : boundBy(Model, Name).has_value();
}

namespace {

/// A number, a variable whose values have names, or one such name.
struct Operand {
  Quantity Amount;
  /// As it was written, unless it is a number.
  std::string Text;
  const Variable *Named = nullptr;
  bool IsName = false;

  bool isNumber() const { return !Named && !IsName; }
};

class ComparisonParser {
public:
  ComparisonParser(uvl::LineParser &P, const FeatureModel &Model,
                   StringRef Prefix)
      : P(P), Model(Model), Prefix(Prefix) {}

  Expected<Truth> parse();

private:
  Expected<Operand> chain(unsigned Precedence);
  Expected<Operand> signedAtom();
  Expected<Operand> atom();
  Expected<Operand> variable();
  Expected<Operand> sum();
  Error apply(Operand &Left, char Operator, const Operand &Right);
  Error adapt(Operand &Other, const Operand &To, bool NeedsOrder);
  Error fail(const Twine &Why) const { return malformed(P.here(), Why); }
  Error fail(Error Why) const { return fail(llvm::toString(std::move(Why))); }

  uvl::LineParser &P;
  const FeatureModel &Model;
  const StringRef Prefix;
  unsigned NumOperations = 0;
};

} // namespace

Error ComparisonParser::apply(Operand &Left, char Operator,
                              const Operand &Right) {
  if (!Left.isNumber() || !Right.isNumber())
    return fail("'" + Twine(Operator) + "' needs numbers, and '" +
                (Left.isNumber() ? Right : Left).Text + "' is none");
  if (++NumOperations > MaxNesting)
    return nestedTooDeeply(P.here(), "this arithmetic is");
  if (Error E = Left.Amount.apply(Operator, Right.Amount).moveInto(Left.Amount))
    return fail(std::move(E));
  return Error::success();
}

Expected<Operand> ComparisonParser::variable() {
  const SourceLine At = P.here();
  Expected<std::string> Written = P.reference();
  if (!Written)
    return Written.takeError();
  const std::string Name = Prefix.str() + *Written;
  if (namesVariable(Model, Name)) {
    const std::optional<FeatureID> ID = Model.find(Name);
    const Item &I = Model.Staged->itemOf(ID ? *ID : *boundBy(Model, Name));
    const Variable &V = ID ? *I.Value : I.Binding;
    return Operand{{V, I.exists()}, *Written, V.Names.empty() ? nullptr : &V};
  }

  if (Model.find(Name))
    return malformed(At, "the feature '" + *Written +
                             "' has no value; compare one of its attributes, "
                             "or '" +
                             *Written + ".binding'");
  auto [Front, Last] = StringRef(Name).rsplit('.');
  if (Last.empty())
    return malformed(At, "'" + *Written +
                             "' is no attribute; a stage or a value needs "
                             "single quotes");
  Expected<FeatureID> Owner = Model.lookUp(Front, At);
  if (!Owner)
    return Owner.takeError();
  if (Model.Features[*Owner].Attributes.get(Last))
    return malformed(At, "'" + *Written +
                             "' has no domain; declare it as in {" + Last +
                             " {min 1, max 9}}");
  SmallVector<StringRef> Known = {BindingKey};
  for (const Item &I : Model.Staged->Items)
    if (I.isAttribute() && I.Owner == *Owner)
      Known.push_back(StringRef(Model.Features[I.ID].Name).rsplit('.').second);
  return malformed(At, llvm::toString(unknownName("attribute", Last, Known)));
}

/// \p Root and all the features below it.
static llvm::BitVector subtreeOf(const FeatureModel &Model, FeatureID Root) {
  std::vector<std::optional<FeatureID>> Parents(Model.Features.size());
  for (const Group &G : Model.Groups)
    for (FeatureID Member : G.Members)
      Parents[Member] = G.Parent;
  llvm::BitVector Below(Parents.size());
  for (auto [ID, Parent] : llvm::enumerate(Parents))
    Below[ID] = ID == Root || (Parent && Below[*Parent]);
  return Below;
}

/// What follows "sum(": an attribute, and before it perhaps a feature.
Expected<Operand> ComparisonParser::sum() {
  std::string Key;
  if (Error E = P.reference().moveInto(Key))
    return E;
  llvm::BitVector Counted(Model.Features.size(), true);
  if (P.take(",")) {
    Expected<FeatureID> Root = Model.lookUp(Prefix.str() + Key, P.here());
    if (!Root)
      return Root.takeError();
    Counted = subtreeOf(Model, *Root);
    if (Error E = P.reference().moveInto(Key))
      return E;
  }

  Operand Total{Quantity(0)};
  const unsigned Before = NumOperations;
  for (const Item &I : Model.Staged->Items) {
    const Feature &F = Model.Features[I.ID];
    if (I.isAttribute() || !Counted[I.ID] || !F.Attributes.get(Key) ||
        !StringRef(F.Name).starts_with(Prefix))
      continue;
    const std::string Name = F.Name + "." + Key;
    std::optional<Quantity> Term;
    if (const auto Fixed = F.Attributes.getInteger(Key);
        Fixed && *Fixed >= -Domain::Largest && *Fixed <= Domain::Largest)
      Term.emplace(*Fixed);
    if (const auto ID = Model.find(Name); ID && Model.Features[*ID].IsAttribute)
      if (const Item &Own = Model.Staged->itemOf(*ID); Own.Value->Names.empty())
        Term.emplace(*Own.Value, Own.exists());
    if (!Term)
      return fail("'sum' needs whole numbers, and '" + Name + "' is none");
    if (Error E = Term->orZero(Formula::selected(I.ID)).moveInto(Term))
      return fail(std::move(E));
    if (Error E = apply(Total, '+', {*Term}))
      return E;
  }
  if (NumOperations == Before)
    return fail("no feature has an attribute '" + Key + "' to sum up");
  if (Error E = P.expect(")"))
    return E;
  return Total;
}

Expected<Operand> ComparisonParser::atom() {
  const Token &T = P.peek();
  if (P.take("(")) {
    Expected<Operand> Inner = chain(0);
    if (Inner)
      if (Error E = P.expect(")"))
        return E;
    return Inner;
  }
  if (T.isName() && P.peek(1).Text == "(") {
    if (!P.take("sum"))
      return fail("gbt does not support '" + T.Text +
                  "'; the only function is 'sum'");
    P.take("(");
    return sum();
  }
  if (T.isName())
    return variable();
  if (T.Is == Token::Kind::String) {
    P.take(T.Text);
    return Operand{Quantity(0), T.unquoted().str(), nullptr, true};
  }
  int64_t Number;
  if (T.Is != Token::Kind::Number)
    return P.expected("an attribute, a binding time, a number or a name in "
                      "single quotes");
  if (T.Text.getAsInteger(10, Number) || Number > Domain::Largest)
    return P.expected("a whole number, of at most 18 digits");
  P.take(T.Text);
  return Operand{Quantity(Number)};
}

Expected<Operand> ComparisonParser::signedAtom() {
  const bool IsNegative = P.take("-");
  Expected<Operand> Plain = atom();
  if (!Plain || !IsNegative)
    return Plain;
  Operand Result{Quantity(0)};
  if (Error E = apply(Result, '-', *Plain))
    return E;
  return Result;
}

Expected<Operand> ComparisonParser::chain(unsigned Precedence) {
  constexpr StringRef Operators[][2] = {{"+", "-"}, {"*", "/"}};
  if (Precedence == std::size(Operators))
    return signedAtom();
  Expected<Operand> Left = chain(Precedence + 1);
  while (Left && llvm::is_contained(Operators[Precedence], P.peek().Text)) {
    const StringRef Operator = P.peek().Text;
    P.take(Operator);
    Expected<Operand> Right = chain(Precedence + 1);
    if (!Right)
      return Right;
    if (Error E = apply(*Left, Operator.front(), *Right))
      return E;
  }
  return Left;
}

/// Gives the names of \p Other the numbers that they have in \p To.
Error ComparisonParser::adapt(Operand &Other, const Operand &To,
                              bool NeedsOrder) {
  const std::vector<std::string> &Names = To.Named->Names;
  auto NumberOf = [&](StringRef Name) {
    return llvm::find(Names, Name) - Names.begin();
  };
  if (Other.isNumber())
    return fail("'" + To.Text +
                "' is no number; compare it with a name, as in '" +
                Names.front() + "'");
  if (Other.IsName) {
    if (!llvm::is_contained(Names, Other.Text))
      return fail(unknownName(
          Model.Features[To.Named->Holder].IsAttribute ? "value" : "stage",
          Other.Text, llvm::to_vector_of<StringRef>(Names)));
    Other.Amount = Quantity(NumberOf(Other.Text));
    return Error::success();
  }
  if (Other.Named->Names == Names)
    return Error::success();
  if (NeedsOrder)
    return fail("'" + To.Text + "' and '" + Other.Text +
                "' list different values, so only '==' and '!=' compare them");
  auto Renumber = [&](int64_t V) { return NumberOf(Other.Named->Names[V]); };
  if (Error E = Other.Amount.mapped(Renumber).moveInto(Other.Amount))
    return fail(std::move(E));
  return Error::success();
}

Expected<Truth> ComparisonParser::parse() {
  Expected<Operand> Left = chain(0);
  if (!Left)
    return Left.takeError();
  const StringRef Operator = P.peek().Text;
  if (!llvm::is_contained(Comparators, Operator))
    return P.expected("an operator, such as '+' or '=='");
  P.take(Operator);
  Expected<Operand> Right = chain(0);
  if (!Right)
    return Right.takeError();

  const bool NeedsOrder = Operator != "==" && Operator != "!=";
  if (Left->Named || Right->Named) {
    if (Error E = Left->Named ? adapt(*Right, *Left, NeedsOrder)
                              : adapt(*Left, *Right, NeedsOrder))
      return E;
  } else if (Left->IsName || Right->IsName) {
    return fail("'" + (Left->IsName ? Left : Right)->Text +
                "' can only be compared with a binding time, or with an "
                "attribute whose values are names");
  }
  Expected<Truth> Result = Left->Amount.compare(Operator, Right->Amount);
  if (!Result)
    return fail(Result.takeError());
  return Result;
}

Expected<Truth> parseComparison(uvl::LineParser &P, const FeatureModel &Model,
                                StringRef Prefix) {
  return ComparisonParser(P, Model, Prefix).parse();
}

} // namespace gbt::staged
