// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A sealed header that is included under A and then under B is read a second
// time under `B && !A`. Such terms would pile up with every inclusion. But most
// directives would only do again what they did under A, so they are read under
// plain B. The few that would do something else get the exact condition.

#include "ScanState.h"
#include "gbt/Conditions/Simplify.h"
#include "llvm/Support/MathExtras.h"

namespace gbt {

Condition unknownAt(StringRef Test, const ScannedFile &File, uint32_t Line) {
  return Condition::opaque(
      (Test + " /*not followed: " + File.Path + ":" + Twine(Line) + "*/")
          .str());
}

Condition Scanner::State::exactly(const Reach &R) {
  return R.Sealed ? R.When && !Macros.whenChanged(R.Sealed, R.When) : R.When;
}

void Scanner::State::note(Options &To, const Condition &C) {
  if (Sweeping)
    Sweeping->Findings.emplace_back(&To, C);
  else
    To.insert({C.id(), C});
}

Condition Scanner::State::evaluate(Spellings Tokens, const Condition &Context,
                                   const ScannedFile &File, uint32_t Line) {
  const size_t Start = Macros.now();
  Condition Value = parseCondition(Tokens, Macros, Context);
  for (const MacroHistory::Access &A : Macros.accessesSince(Start))
    if (Lost.contains(A.Macro->first()))
      return unknownAt(joinTokens(Tokens), File, Line);
  // What has grown by the macros' cases would grow further with each use. But
  // on a large formula, simplifying spends the budget and seldom gains.
  constexpr size_t MostGrowth = 12, MostSimplified = 128;
  if (Value.size() <= MostGrowth * macrosOf(Tokens).size() ||
      Value.size() > MostSimplified)
    return Value;
  Macros.Effort += 8 * effortOfSolving(Value);
  return simplify(Value, Context);
}

Condition Scanner::State::test(FileState &Known, const ScanStep &S,
                               const Condition &Reached) {
  const StringRef Guard = Known.Directives.Arms[S.Opens].Guard;
  if (!Guard.empty() && !Lost.contains(Guard)) {
    // No configuration defines a guard.
    Condition IsUnread =
        !Macros.isDefined(Guard, Reached, Condition::constant(false));
    if (!IsUnread.size())
      return IsUnread;
    Macros.Effort += effortOfSolving(Reached && IsUnread);
    return mayHold(Reached && IsUnread) ? IsUnread : Condition::constant(false);
  }

  const size_t Start = Macros.now();
  const Condition Value =
      evaluate(S.Tokens, Reached, Known.File,
               Known.Directives.Described.Arms[S.Opens].Line);
  Test &Found = Known.Tests[S.Opens];
  if (Found.Value == Value)
    return Value;

  // Expansion may test macros that are not written, and drop some that are. Of
  // those, only the ones count that the result asks about.
  std::set<StringRef> Doubtful;
  for (const MacroHistory::Access &A : Macros.accessesSince(Start))
    Doubtful.insert(A.Macro->first());
  for (StringRef Name : macrosOf(S.Tokens)) {
    if (Doubtful.erase(Name))
      Found.Macros.insert(Name.str());
    else
      Doubtful.insert(Name);
  }
  if (!Doubtful.empty())
    for (const Atom &A : atomsOf(Value))
      for (StringRef Name : macrosOf(A))
        if (Doubtful.contains(Name))
          Found.Macros.insert(Name.str());
  return Value;
}

/// Whether a system header may define \p Macro. Taking that of every macro
/// would make each feature opaque that some #undef switches off.
bool Scanner::State::mayBeForeign(StringRef Macro) const {
  if (auto Origin = Origins.find(Macro); Origin != Origins.end())
    return Origin->second.IsPlatform;
  const auto Known = Result.Macros.find(Macro);
  return !(Known != Result.Macros.end() && Known->second.Setting) &&
         (!Defined.contains(Macro) || isPlatformMacro(Macro));
}

void Scanner::State::passUnreadHeader(const Reach &Here) {
  static const MacroText Unknown{.IsUnknown = true};
  auto MayDefine = [&](StringRef Macro, const Condition &IsUndefined) {
    const Condition Does = Condition::opaque(("defined(" + Macro + ")").str());
    if (const Condition When = IsUndefined && Does; !When.isFalse())
      Macros.set(Macro, &Unknown, exactly(Here) && When);
  };
  for (StringRef Macro : Foreign)
    for (const MacroHistory::Case &C : Macros.casesOf(Macro, Here.When))
      if (!C.IsUntouched && !C.Definition)
        MayDefine(Macro, C.When);
  // As in `#ifndef PATH_MAX`, `#include <limits.h>`. The compiler's own macros,
  // whose names are reserved, are there from the start.
  for (const Condition &C : Here.When.conjuncts()) {
    if (C.kind() != Condition::Kind::Literal || !C.isNegated() ||
        C.atom().Is != Atom::Kind::Defined || C.atom().Name.starts_with('_'))
      continue;
    const StringRef Macro = C.atom().Name;
    if (Origins.lookup(Macro).IsPlatform)
      MayDefine(Macro, !Macros.isDefined(Macro, Here.When,
                                         Condition::constant(false)));
  }
}

void Scanner::State::changeMacro(const ScanStep &S, const Reach &Here) {
  const StringRef Name = S.Tokens.front();
  if (S.Is == ScanStep::Kind::Define) {
    Macros.set(Name, &S.Definition,
               Macros.isSetOnlyBy(Name, S.Definition) ? Here.When
                                                      : exactly(Here));
  } else if (S.Is == ScanStep::Kind::Undefine) {
    Macros.set(Name, nullptr, exactly(Here));
  } else if (!Lost.contains(Name)) {
    // Each conditional move multiplies the formulas of a stack.
    constexpr unsigned MostAtoms = 40;
    const Condition When = exactly(Here);
    unsigned &Atoms = StackAtoms[Name];
    Atoms = llvm::SaturatingAdd(Atoms, When.size());
    if (Atoms > MostAtoms && Sweeping) {
      Sweeping->HasFailed = true;
    } else if (Atoms > MostAtoms) {
      HasGivenUp = true;
      Lost[Name];
    } else if (S.Is == ScanStep::Kind::Push) {
      Macros.push(Name, When);
    } else {
      Macros.pop(Name, When);
    }
  }
}

void Scanner::State::read(FileState &Known, const Reach &Start) {
  ScannedFile &File = Known.File;
  ArrayRef<Directive> Directives = File.Lexed->Directives;
  struct Group {
    Reach Taken;
    /// When a later arm is considered.
    Condition Remaining;
  };
  SmallVector<Group> Open = {{Start}};

  uint32_t NextQuestion = 0;
  auto AnswerUpTo = [&](uint32_t Token) {
    for (; NextQuestion < File.Questions.size() &&
           File.Questions[NextQuestion].Token < Token;
         ++NextQuestion) {
      const Question &Q = File.Questions[NextQuestion];
      const Condition Here = exactly(Open.back().Taken);
      auto Resolve = [&](const Atom &A) {
        return evaluate(splitTokens(Condition(A).str()), Here, File,
                        File.Lexed->Tokens[Q.Token].Line);
      };
      note(Known.ByQuestion[NextQuestion],
           Here && substitute(Q.Written, Resolve));
    }
  };

  auto OpenArm = [&](const ScanStep &S) {
    const Arm &A = Known.Directives.Arms[S.Opens];
    Reach Reached = Open.back().Taken;
    if (A.Previous != NoArm)
      Reached.When = Open.pop_back_val().Remaining;
    const bool IsSeal = Start.Sealed && S.Opens == 0 &&
                        Known.Directives.Seal->Is == ScanStep::Kind::Define;
    Condition Own;
    if (!IsSeal && !Reached.When.isFalse()) {
      Own = test(Known, S, Reached.When);
      Test &Found = Known.Tests[S.Opens];
      Found.Varies |= Found.Value.value_or(Own) != Own;
      Found.Value = Found.Value.value_or(Own);
      if (Found.Varies)
        Reached = {exactly(Reached)};
    }
    Open.push_back(
        {{Reached.When && Own, Reached.Sealed}, Reached.When && !Own});
    Macros.Effort += 8 * Open.back().Taken.When.conjuncts().size();
    note(Known.ByDirective[A.Opening], Open.back().Taken.When);
  };

  for (uint32_t Index = 0; Index < Directives.size(); ++Index) {
    const Directive &D = Directives[Index];
    const ScanStep &S = Known.Directives.Steps[Index];
    const uint64_t EffortBefore = Macros.Effort;
    AnswerUpTo(D.Begin);
    const Reach Here = Open.back().Taken;
    switch (S.Is) {
    case ScanStep::Kind::Ignored:
      if (D.Is == Directive::Kind::Endif && Open.size() > 1)
        Open.pop_back();
      break;
    case ScanStep::Kind::OpenArm:
      OpenArm(S);
      if (Open.back().Taken.When.isFalse())
        Index = Known.Directives.Arms[S.Opens].Closing - 1;
      break;
    case ScanStep::Kind::Define:
    case ScanStep::Kind::Undefine:
    case ScanStep::Kind::Push:
    case ScanStep::Kind::Pop:
      changeMacro(S, Here);
      break;
    case ScanStep::Kind::Include:
      include({&File, &D, textOf(*File.Lexed, D).str()}, S.Tokens, Here);
      break;
    case ScanStep::Kind::PragmaOnce:
      Macros.set(Known.Once, &S.Definition, Here.When);
      break;
    case ScanStep::Kind::Error:
      note(Known.ByDirective[Index], Here.When);
      break;
    }
    // An included file has paid for itself.
    constexpr uint64_t EffortOfAStep = 30;
    if (IsRereading)
      Spent += EffortOfAStep + (Macros.Effort - EffortBefore);
    Macros.Effort = EffortBefore;
  }
  AnswerUpTo(UINT32_MAX);
}

Scanner::State::State(ArrayRef<OutsideMacro> Outside) {
  for (const OutsideMacro &M : Outside)
    if (!M.IsPlatform || !Origins.contains(M.Name))
      Origins[M.Name] = M;
}

Scanner::Scanner(ArrayRef<OutsideMacro> Outside)
    : S(std::make_unique<State>(Outside)) {}
Scanner::~Scanner() = default;

void Scanner::scanUnit(ArrayRef<ScannedFile *> Roots, IncludeFinder Find) {
  S->scanUnit(Roots, Find);
}

bool Scanner::hasScanned(const ScannedFile &File) const {
  return S->hasScanned(File);
}

Family Scanner::finish() && { return S->finish(); }

} // namespace gbt
