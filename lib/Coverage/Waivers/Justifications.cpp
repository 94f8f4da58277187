// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Holds each justification against the code and against what the tests did.

#include "Anchors.h"
#include "Waivers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

namespace {

class Justifier {
public:
  Justifier(Waiving &W, const Lexer &Lex) : W(W), Finder(W.Code, Lex) {}

  void run();

private:
  void addComment(const SourceFile &File, const JustifyingComment &C);
  void addEntry(const JustificationEntry &Entry);
  const SourceFile *fileOf(const JustificationEntry &Entry) const;
  bool isKnown(const JustificationEntry &Entry) const;
  void flag(Waiver &J, Waiver::Flag F, const Twine &Cause);
  void accept(Waiver &J, const Claim &C, StringRef Hint = "");

  Waiving &W;
  Anchors Finder;
  std::vector<std::pair<const Waiver *, Consequences>> Accepted;
};

} // namespace

using Flag = Waiver::Flag;

/// As in "2 places, on lines 3, 7".
static std::string placesOf(ArrayRef<Claim> Claims) {
  std::set<uint32_t> Lines;
  for (const Claim &C : Claims)
    Lines.insert(C.Of.line());
  std::string Text = llvm::utostr(Claims.size()) + " places, " +
                     (Lines.size() == 1 ? "on line " : "on lines ");
  llvm::ListSeparator Comma;
  for (uint32_t Line : Lines)
    Text += StringRef(Comma).str() + llvm::utostr(Line);
  return Text;
}

void Justifier::flag(Waiver &J, Flag F, const Twine &Cause) {
  static constexpr StringRef Leads[] = {
      "", "stale justification: ", "justification of code that ran: ",
      "refused justification: "};
  J.Flagged = F;
  W.R.Caveats.insert({Caveat::Kind::Justification, J.Path, J.At,
                      (Leads[unsigned(F)] + Cause).str()});
}

void Justifier::accept(Waiver &J, const Claim &C, StringRef Hint) {
  J.Code = C.Of.at();
  J.Never = C.Never;
  Consequences Result = consequencesOf(W.Code, C);
  if (Result.IsRefuted)
    return flag(J, Flag::Ran,
                "it says 'never " + name(C.Never) + "' of the code at " +
                    J.Code.File->name().Path + ":" + Twine(C.Of.line()) + ":" +
                    Twine(J.Code.begin().Column) +
                    ", but the tests show otherwise; remove it" + Hint);
  Accepted.emplace_back(&J, std::move(Result));
}

void Justifier::addComment(const SourceFile &File, const JustifyingComment &C) {
  if (C.Mistake.empty() && !C.Within &&
      !W.Code.isCompiled(File, C.NextToken - 1) &&
      !W.Code.isCompiled(File, C.NextToken))
    return;
  Waiver &J =
      W.add({Waiver::Kind::Justification, C.Reason, File.name().Path, C.At});
  if (!C.Mistake.empty())
    return flag(J, Flag::Refused, C.Mistake);
  if (C.Within)
    return flag(J, Flag::Refused,
                "it stands in a directive; justify the code itself, or each "
                "use of a macro");

  const SmallVector<Claim> Found = Finder.find(File, C);
  if (Found.size() == 1) {
    const ItemKind Kind = Found.front().Of.model().Kind;
    const bool Branches = Kind == ItemKind::If || isLoop(Kind);
    return accept(J, Found.front(),
                  !C.Never && Branches
                      ? ", or aim it as in 'gbt-justify(never true)'"
                      : "");
  }
  if (!Found.empty())
    return flag(J, Flag::Stale,
                "it fits " + placesOf(Found) +
                    "; name one, as in 'gbt-justify(n < 0 never " +
                    name(*C.Never) + ")', or use 'gbt justify'");
  if (!C.Never)
    return flag(J, Flag::Stale,
                "no statement, block or function is on its line or follows "
                "it; move it or remove it");
  flag(J, Flag::Stale,
       "its line has no " + (C.Code.empty() ? "code" : "'" + C.Code + "'") +
           " that could be 'never " + name(*C.Never) +
           "'; correct it or remove it");
}

const SourceFile *Justifier::fileOf(const JustificationEntry &Entry) const {
  // Session files may bring a tree that is not beside the settings.
  const bool Exists = llvm::sys::fs::exists(Entry.AbsoluteFile);
  for (const SourceFile *File : W.Files)
    if (File->name().Absolute == Entry.AbsoluteFile ||
        (!Exists && File->name().Path == Entry.File))
      return File;
  return nullptr;
}

void Justifier::addEntry(const JustificationEntry &Entry) {
  const Anchor &A = Entry.Target;
  auto Add = [&]() -> Waiver & {
    return W.add(
        {Waiver::Kind::Justification, Entry.Reason, Entry.Path, Entry.At});
  };
  const SourceFile *File = fileOf(Entry);
  if (!File) {
    // It is not selected, or these builds left it out.
    if (llvm::sys::fs::exists(Entry.AbsoluteFile) || isKnown(Entry))
      return;
    return flag(Add(), Flag::Stale,
                "there is no file '" + Entry.File +
                    "'; correct the entry or remove it");
  }

  const SmallVector<Claim> Found = Finder.find(*File, A, Entry.Never);
  const std::string Function = "'" + A.Function + "' in " + Entry.File;
  const StringRef WayOut = "; remove it, or replace it with the entry that "
                           "'gbt justify' prints";
  if (Found.size() > 1)
    return flag(Add(), Flag::Stale,
                "it fits " + placesOf(Found) + " of " + Entry.File + WayOut);
  if (!Found.empty() && Finder.hasSkippedTwin(Found.front().Of, A))
    return flag(Add(), Flag::Stale,
                "it also fits code of " + Function +
                    " in an #if arm that was not compiled" + WayOut);
  if (!Found.empty())
    return accept(Add(), Found.front());
  if (Finder.mayBeSkipped(*File, A))
    return;
  if (llvm::none_of(W.Code.functions(*File), [&](const FunctionResult *F) {
        return F->Name == A.Function;
      }))
    return flag(Add(), Flag::Stale,
                "there is no function " + Function + WayOut);
  flag(Add(), Flag::Stale,
       Function + " has no " + (A.Code.empty() ? "code" : "'" + A.Code + "'") +
           (A.Within.empty() && A.After.empty() ? "" : " in that place") +
           " that could be 'never " + name(Entry.Never) + "'" + WayOut);
}

/// Whether a session file brings the file of \p Entry.
bool Justifier::isKnown(const JustificationEntry &Entry) const {
  const MatchedUnits &Units = W.R.Units;
  for (const MatchedUnit &U : llvm::concat<const MatchedUnit>(
           Units.Fresh, Units.Stale, Units.Unwanted))
    for (const MatchedSource &S : U.Sources)
      if (S.Name->Path == Entry.File && !U.Recorded->Texts.empty())
        return true;
  return false;
}

void Justifier::run() {
  for (const SourceFile *File : W.Files)
    for (const JustifyingComment &C : findJustifications(*File))
      addComment(*File, C);
  for (const JustificationEntry &Entry : W.Options.Justifications)
    addEntry(Entry);

  // Each keeps what it states, even if that follows from another.
  for (bool IsStated : {true, false})
    for (const auto &[J, Result] : Accepted)
      for (ObligationResult *O : IsStated ? Result.Stated : Result.justified())
        if (O->status() == Status::Uncovered)
          O->Waived = J;
}

void applyJustifications(Waiving &W, const Lexer &Lex) {
  Justifier(W, Lex).run();
}

} // namespace gbt
