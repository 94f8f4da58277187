// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Justify.h"
#include "Anchors.h"
#include "gbt/Support/YAML.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/YAMLParser.h"

namespace gbt {

Error fromYAML(const YAMLValue &Value, NamePattern &Out) {
  Out.Path = Value.At.Path;
  Out.At = {Value.At.Line, Value.At.Column};
  return fromYAML(Value, Out.Text);
}

Error fromYAML(const YAMLValue &Value, JustificationEntry &Out) {
  Out.Path = Value.At.Path;
  Out.At = {Value.At.Line, Value.At.Column};
  auto ReadEvent = [&](const YAMLValue &Name) -> Error {
    Expected<Event> Never = parseEvent(Name.Text);
    if (!Never)
      return Name.At.error(Never.takeError());
    Out.Never = *Never;
    return Error::success();
  };
  auto ReadReason = [&](const YAMLValue &Reason) -> Error {
    Out.Reason = StringRef(Reason.Text).trim();
    return Reason.Children.empty() ? Error::success()
                                   : fromYAML(Reason, Out.Reason);
  };
  Anchor &A = Out.Target;
  if (Error E = Value.readKeys({{"file", Out.File},
                                {"function", A.Function},
                                {"within", A.Within},
                                {"after", A.After},
                                {"code", A.Code},
                                {"never", ReadEvent},
                                {"reason", ReadReason}}))
    return E;
  for (auto [Key, Text] : {std::pair("file", &Out.File),
                           {"function", &A.Function},
                           {"reason", &Out.Reason}})
    if (Text->empty())
      return Value.At.error(Twine("a justification needs a ") + Key +
                            "; write it after '" + Key + ":'");
  return Error::success();
}

/// Single quotes keep code readable, but cannot hold every character.
static std::string quoted(StringRef Bytes) {
  const std::string Text =
      llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
  if (!llvm::all_of(Text, llvm::isPrint))
    return '"' + llvm::yaml::escape(Text, /*EscapePrintable=*/false) + '"';
  std::string Result = "'";
  for (char C : Text)
    Result.append(C == '\'' ? 2 : 1, C);
  return Result + "'";
}

void writeYAML(raw_ostream &OS, const JustificationEntry &Entry) {
  const Anchor &A = Entry.Target;
  OS << "  - file: " << quoted(Entry.File) << '\n'
     << "    function: " << quoted(A.Function) << '\n';
  if (!A.Within.empty()) {
    OS << "    within: [";
    llvm::interleaveComma(llvm::map_range(A.Within, quoted), OS);
    OS << "]\n";
  }
  if (!A.After.empty())
    OS << "    after: " << quoted(A.After) << '\n';
  if (!A.Code.empty())
    OS << "    code: " << quoted(A.Code) << '\n';
  OS << "    never: " << name(Entry.Never) << '\n'
     << "    reason: " << quoted(Entry.Reason) << '\n';
}

/// The ways to claim that \p O is never met, the most readable first.
static SmallVector<Claim> claimsFor(Outline &Code, Spot S,
                                    const ObligationResult &O) {
  const Item &I = S.model();
  if (O.Wants == Event::True || O.Wants == Event::False) {
    const Spot Expression = {S.Function, O.Witness};
    const bool IsFlipped = O.Witness != O.Item && Expression.model().IsNegated;
    const bool Own = (O.Wants == Event::True) != IsFlipped;
    SmallVector<Claim> Ways = {{Expression, Own ? Event::True : Event::False}};
    if (Expression.model().Is == Role::Condition &&
        isStatement(Expression.parent().model().Kind) &&
        Code.children(Expression.parent(), Role::Condition).size() == 1)
      Ways.insert(Ways.begin(),
                  {Expression.parent(), Own != Expression.model().IsNegated
                                            ? Event::True
                                            : Event::False});
    return Ways;
  }
  if (I.Kind != ItemKind::Block)
    return {{S, O.Wants}};
  if (I.IsImplicit && I.Is == Role::Default)
    return {{S.parent(), Event::Dispatched}};
  if (O.Wants == Event::Dispatched)
    return {{S, O.Wants}};

  SmallVector<Claim> Ways;
  const bool IsUnentered = O.Wants == Event::Started;
  const bool IsLoopBody =
      I.Is == Role::Body && S.parent().model().Kind == ItemKind::Loop;
  if (IsUnentered && (I.Is == Role::Then || I.Is == Role::Else || IsLoopBody))
    Ways.push_back(
        {S.parent(), I.Is == Role::Else ? Event::False : Event::True});
  else if (I.Is == Role::Body || I.Is == Role::Then || I.Is == Role::Protected)
    Ways.push_back({S.parent(), O.Wants});
  Ways.push_back({S, O.Wants});
  if (SmallVector<Spot> Inner = Code.children(S); IsUnentered && !Inner.empty())
    Ways.push_back({Inner.front(), Event::Started});
  return Ways;
}

/// A claim of a lower rank tends to imply those of a higher one.
static unsigned rank(Event E) {
  if (E == Event::Started || E == Event::True || E == Event::False)
    return 0;
  return E == Event::EffectiveTrue || E == Event::EffectiveFalse ? 1 : 2;
}

namespace {
struct Choice {
  DraftJustification Draft;
  /// The gap among FunctionResult::Obligations, and all that it stands for.
  const ObligationResult *Gap = nullptr;
  Obligations Reach;
};
} // namespace

static void choose(Outline &Code, Anchors &Finder, Spot S, Choice &C) {
  for (const Claim &Way : claimsFor(Code, S, *C.Gap)) {
    const Consequences Result = consequencesOf(Code, Way);
    if (Way.Of.at().File != S.at().File || Result.IsRefuted ||
        !llvm::is_contained(Result.justified(), C.Gap))
      continue;
    C.Reach = Result.justified();
    C.Draft.Never = Way.Never;
    if ((C.Draft.Target = Finder.anchorFor(Way)))
      return;
  }
}

std::vector<DraftJustification>
draftJustifications(const Results &R, ArrayRef<const FileObligation *> Gaps,
                    const Lexer &Lex) {
  Outline Code(R);
  Anchors Finder(Code, Lex);
  llvm::DenseMap<const FunctionResult *, FunctionResult *> Functions;
  for (const std::unique_ptr<FunctionResult> &F : R.Functions)
    Functions[F.get()] = F.get();

  std::vector<Choice> Choices;
  // How many of the choices stand for each obligation.
  llvm::DenseMap<const ObligationResult *, unsigned> Reached;
  for (unsigned Rank = 0; Rank < 3; ++Rank) {
    for (const FileObligation *Gap : Gaps) {
      if (rank(Gap->Wants) != Rank)
        continue;
      const Spot S = {Functions[Gap->Function], Gap->Item};
      const Metric Of = Gap->Of == Metric::Line ? Metric::Statement : Gap->Of;
      const Obligations Own = Code.obligations(S);
      Choice C{{Gap}, *llvm::find_if(Own, [&](const ObligationResult *O) {
                 return O->Of == Of && O->Wants == Gap->Wants;
               })};
      if (Reached.contains(C.Gap))
        continue;
      choose(Code, Finder, S, C);
      for (const ObligationResult *O : C.Reach)
        ++Reached[O];
      Choices.push_back(std::move(C));
    }
  }

  // "The `if` is never taken" goes without saying once `a` is never true.
  std::vector<DraftJustification> Drafts;
  for (Choice &C : Choices) {
    auto IsShared = [&](const ObligationResult *O) { return Reached[O] > 1; };
    if (C.Reach.empty() || !llvm::all_of(C.Reach, IsShared))
      Drafts.push_back(std::move(C.Draft));
    else
      for (const ObligationResult *O : C.Reach)
        --Reached[O];
  }
  llvm::sort(Drafts, [](auto &A, auto &B) { return A.Gap < B.Gap; });
  return Drafts;
}

} // namespace gbt
