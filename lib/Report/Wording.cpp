// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/Wording.h"
#include "gbt/Conditions/Simplify.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

namespace gbt {

std::string percent(const Tally &T) {
  if (!T.Total)
    return "-";
  uint64_t Tenths = (T.Covered * 2000 / T.Total + 1) / 2;
  if (T.Covered > 0 && T.Covered < T.Total)
    Tenths = std::clamp<uint64_t>(Tenths, 1, 999);
  return llvm::utostr(Tenths / 10) + '.' + llvm::utostr(Tenths % 10) + '%';
}

SmallVector<Aside> asidesOf(const Totals &Figures, ArrayRef<Metric> Metrics) {
  return llvm::to_vector(llvm::make_filter_range(Asides, [&](const Aside &A) {
    return llvm::any_of(Metrics, [&](Metric M) { return Figures[M].*A.Count; });
  }));
}

std::string counted(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string printable(StringRef Text) {
  std::string Result =
      llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
  for (char &C : Result)
    if (llvm::isASCII(C) && !llvm::isPrint(C))
      C = llvm::isSpace(C) ? ' ' : '?';
  return Result;
}

size_t displayWidth(StringRef Printable) {
  int Width = llvm::sys::unicode::columnWidthUTF8(Printable);
  return Width < 0 ? Printable.size() : Width;
}

static std::string location(StringRef Path, Position At) {
  if (!At.Line)
    return printable(Path);
  return (printable(Path) + ":" + Twine(At.Line) + ":" + Twine(At.Column))
      .str();
}

std::string location(const Range &At) {
  return location(At.File->name().Path, At.begin());
}

std::string location(const Caveat &C) { return location(C.Path, C.At); }

std::string describeBase(const BaseRevision &Base) {
  return printable(Base.Name) + " (" + Base.Commit.substr(0, 10) + ")";
}

std::string expressionText(const ItemResult &I, size_t Limit) {
  // The condition of `for (;;)` or of a range-based loop.
  if (I.Model->IsImplicit)
    return "(the loop goes on)";
  std::string Text =
      I.Model->Text.empty() && I.At.File ? I.At.text(Limit) : I.Model->Text;
  if (Text.size() <= Limit)
    return Text;
  while (Limit > 0 && (Text[Limit] & 0xC0) == 0x80)
    --Limit;
  return Text.substr(0, Limit) + "...";
}

std::optional<std::string> conditionText(const Condition &C) {
  constexpr uint32_t MostAtoms = 500;
  const Condition Simple = simplify(C);
  if (Simple.size() > MostAtoms)
    return std::nullopt;
  return Simple.str();
}

static std::string quote(const ItemResult &I) {
  if (I.Model->IsImplicit)
    return "the loop's implicit condition";
  return "'" + printable(expressionText(I, 60)) + "'";
}

static StringRef blockNoun(const Item &I) {
  switch (I.Is) {
  case Role::Then:
    return "the 'then' block";
  case Role::Else:
    return I.IsImplicit ? "the implicit 'else'" : "the 'else' block";
  case Role::Case:
    return "the case";
  case Role::Default:
    return I.IsImplicit ? "the implicit 'default'" : "the 'default'";
  case Role::Protected:
    return "the 'try' block";
  case Role::Handler:
    return "the handler";
  default:
    return "the body";
  }
}

static std::string neverStarted(const FunctionResult &F,
                                const ObligationResult &O) {
  static constexpr const char *NotCalled[] = {"is never instantiated or used",
                                              "runs at compile time only",
                                              "is never called"};
  const Item &I = *F.Items[O.Item].Model;
  if (I.Kind == ItemKind::Program)
    return "'" + printable(F.Name) + "' " + NotCalled[unsigned(F.Used)];
  if (I.Kind == ItemKind::Block)
    return (blockNoun(I) + " is never entered").str();
  return "the statement never runs";
}

/// Speaks of the expression's own value, since its text has no negation.
static std::string neverValued(const FunctionResult &F,
                               const ObligationResult &O) {
  const ItemResult &Expression = F.Items[O.Witness];
  bool Value = O.Wants == Event::True;
  if (O.Witness != O.Item && Expression.Model->IsNegated)
    Value = !Value;
  return quote(Expression) + (Value ? " is never true" : " is never false");
}

const Range &gapRange(const FunctionResult &F, const ObligationResult &O) {
  const Range &Own = F.Items[O.Item].At;
  const ItemResult &Witness = F.Items[O.Witness];
  return isBoolean(Witness.Model->Kind) && Witness.At.File == Own.File
             ? Witness.At
             : Own;
}

std::string describeGap(const FunctionResult &F, const ObligationResult &O) {
  const ItemResult &I = F.Items[O.Item];
  StringRef Excuse = O.IsUnrecorded ? " (not measured)" : "";
  switch (O.Wants) {
  case Event::Started:
    return neverStarted(F, O);
  case Event::Dispatched:
    return ("the switch never selects " + blockNoun(*I.Model)).str();
  case Event::Ended:
    return (blockNoun(*I.Model) + " is never seen to complete").str();
  case Event::True:
  case Event::False:
    return neverValued(F, O);
  case Event::EffectiveTrue:
    return (quote(I) + " never decides by being true" + Excuse).str();
  case Event::EffectiveFalse:
    return (quote(I) + " never decides by being false" + Excuse).str();
  case Event::Independent:
    return (quote(I) + " has no independence pair" + Excuse).str();
  case Event::Zero:
    return "the loop never skips its body";
  case Event::One:
    return "the loop never runs exactly once";
  case Event::Many:
    return "the loop never runs more than once";
  }
  llvm_unreachable("unknown event");
}

std::string describeWaiver(const Waiver &W) {
  return (W.isJustification() ? "justified: " : "excluded by ") +
         printable(W.Reason);
}

std::string describeAssumptions(const Proof &P) {
  if (P.Assumptions.empty())
    return "";
  return ", assuming '" + printable(llvm::join(P.Assumptions, "' and '")) + "'";
}

std::string describeUnmet(const FunctionResult &F, const ObligationResult &O) {
  if (O.Proved)
    return "infeasible: " + describeGap(F, O) + describeAssumptions(*O.Proved);
  return (O.status() == Status::Constant ? "constant: " : "") +
         describeGap(F, O);
}

} // namespace gbt
