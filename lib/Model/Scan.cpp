// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Scan.h"
#include "Steps.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Conditions/Simplify.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

/// With every arm taken, a header that includes itself may never stop.
constexpr unsigned MaxIncludeDepth = 200, MaxRecursion = 4,
                   MaxInclusions = 100'000;

namespace {

using Lookups = std::vector<std::pair<IncludeRequest, ScannedFile *>>;

/// All that one inclusion of a file depended on, and did.
struct Inclusion {
  Condition Context;
  MacroHistory::Effect OnMacros;
  Lookups Includes;
};

/// Conditions of which any will do, each once.
using Options = llvm::MapVector<uint64_t, Condition>;

struct FileState {
  FileSteps Directives;
  /// When the file is read, and when each directive and question is reached.
  /// For a directive that opens an arm, it is when the arm is taken.
  Options Presence;
  std::map<uint32_t, Options> ByDirective, ByQuestion;
  /// The latest few.
  std::vector<Inclusion> Inclusions;
  unsigned TimesOpen = 0;
};

} // namespace

static void add(Options &To, const Condition &C) { To.insert({C.id(), C}); }

static Condition anyOf(const Options &From) {
  return Condition::anyOf(llvm::to_vector(llvm::make_second_range(From)));
}

class Scanner::State {
public:
  void scanUnit(ArrayRef<ScannedFile *> Roots, IncludeFinder Finder);
  Family finish(ArrayRef<OutsideMacro> Outside);

  llvm::MapVector<const ScannedFile *, std::unique_ptr<FileState>> Files;

private:
  void enter(ScannedFile &File, const Condition &Context);
  bool repeat(const Inclusion &Earlier, const Condition &Context);
  void read(ScannedFile &File, FileState &Known, const Condition &Context);
  Condition test(const Arm &A, Spellings Tokens, const Condition &Reached);
  void include(IncludeRequest Request, Spellings Tokens,
               const Condition &Context, unsigned Aliases = 0);
  Condition resolve(const Condition &Written, const Condition &Context);
  void describeMacros(ArrayRef<Condition *> Conditions,
                      ArrayRef<OutsideMacro> Outside);

  Family Result;
  MacroHistory Macros;
  /// Those that have questions.
  std::vector<ScannedFile *> Asking;

  // Of the unit at hand.
  IncludeFinder Find;
  Lookups Includes;
  unsigned Depth = 0;
};

/// The macro that stands for the `#pragma once` of \p File.
static std::string onceMacro(const ScannedFile &File) {
  return "#once " + File.Path;
}

void Scanner::State::scanUnit(ArrayRef<ScannedFile *> Roots,
                              IncludeFinder Finder) {
  Find = Finder;
  Includes.clear();
  Macros.startUnit();
  for (ScannedFile *Root : Roots)
    enter(*Root, Condition());
}

bool Scanner::State::repeat(const Inclusion &Earlier,
                            const Condition &Context) {
  auto FindsTheSame = [&](const auto &Lookup) {
    return Find(Lookup.first) == Lookup.second;
  };
  if (Earlier.Context != Context ||
      !llvm::all_of(Earlier.Includes, FindsTheSame) ||
      !Macros.repeat(Earlier.OnMacros))
    return false;
  llvm::append_range(Includes, Earlier.Includes);
  return true;
}

void Scanner::State::enter(ScannedFile &File, const Condition &Context) {
  std::unique_ptr<FileState> &Entry = Files[&File];
  if (!Entry) {
    Entry = std::make_unique<FileState>(readSteps(File, Result.Macros));
    if (!File.Questions.empty())
      Asking.push_back(&File);
  }
  FileState &Known = *Entry;
  add(Known.Presence, Context);
  if (Depth == MaxIncludeDepth || Known.TimesOpen == MaxRecursion ||
      Includes.size() > MaxInclusions ||
      llvm::any_of(llvm::reverse(Known.Inclusions),
                   [&](const Inclusion &I) { return repeat(I, Context); }))
    return;

  const size_t FirstAccess = Macros.now(), FirstInclude = Includes.size();
  SmallVector<Condition> Unread = {Context};
  for (const MacroHistory::Case &C : Macros.casesOf(onceMacro(File), Context))
    if (!C.IsUntouched)
      Unread.push_back(!C.When);
  ++Depth, ++Known.TimesOpen;
  if (Condition When = Condition::allOf(Unread);
      When == Context || mayHold(When))
    read(File, Known, When);
  --Depth, --Known.TimesOpen;

  constexpr size_t MaxRemembered = 16;
  if (Known.Inclusions.size() == MaxRemembered)
    Known.Inclusions.erase(Known.Inclusions.begin());
  Known.Inclusions.push_back(
      {Context,
       Macros.effectSince(FirstAccess),
       {Includes.begin() + FirstInclude, Includes.end()}});
}

Condition Scanner::State::test(const Arm &A, Spellings Tokens,
                               const Condition &Reached) {
  if (Reached.isFalse())
    return Reached;
  if (A.Guard.empty()) {
    // What has grown by the macros' cases would grow further with each use.
    constexpr size_t MostGrowth = 12;
    const Condition Own = parseCondition(Tokens, Macros, Reached);
    return Own.size() > MostGrowth * macrosOf(Tokens).size()
               ? simplify(Own, Reached)
               : Own;
  }
  // No configuration defines a guard.
  if (Macros.casesOf(A.Guard, Condition()).front().IsUntouched)
    Macros.set(A.Guard, nullptr, Condition());
  Condition IsUnread = !Macros.isDefined(A.Guard, Reached);
  return IsUnread.isTrue() || mayHold(Reached && IsUnread)
             ? IsUnread
             : Condition::constant(false);
}

void Scanner::State::read(ScannedFile &File, FileState &Known,
                          const Condition &Context) {
  ArrayRef<Directive> Directives = File.Lexed->Directives;
  ArrayRef<Arm> Arms = Known.Directives.Arms;
  struct Group {
    /// When the arm at hand is taken, and when a later one is considered.
    Condition Taken, Remaining;
  };
  SmallVector<Group> Open = {{Context}};

  uint32_t NextQuestion = 0;
  auto AnswerUpTo = [&](uint32_t Token) {
    const Condition &Here = Open.back().Taken;
    for (; NextQuestion < File.Questions.size() &&
           File.Questions[NextQuestion].Token < Token;
         ++NextQuestion)
      add(Known.ByQuestion[NextQuestion],
          Here && resolve(File.Questions[NextQuestion].Written, Here));
  };

  for (uint32_t Index = 0; Index < Directives.size(); ++Index) {
    const Directive &D = Directives[Index];
    const ScanStep &S = Known.Directives.Steps[Index];
    AnswerUpTo(D.Begin);
    const Condition Here = Open.back().Taken;
    switch (S.Is) {
    case ScanStep::Kind::Ignored:
      if (D.Is == Directive::Kind::Endif && Open.size() > 1)
        Open.pop_back();
      break;
    case ScanStep::Kind::OpenArm: {
      const Arm &A = Arms[S.Opens];
      const Condition Reached =
          A.Previous == NoArm ? Here : Open.pop_back_val().Remaining;
      const Condition Own = test(A, S.Tokens, Reached);
      Open.push_back({Reached && Own, Reached && !Own});
      add(Known.ByDirective[Index], Open.back().Taken);
      if (Open.back().Taken.isFalse())
        Index = A.Closing - 1;
      break;
    }
    case ScanStep::Kind::Define:
      Macros.set(S.Tokens.front(), &S.Definition, Here);
      break;
    case ScanStep::Kind::Undefine:
      Macros.set(S.Tokens.front(), nullptr, Here);
      break;
    case ScanStep::Kind::Include:
      include({&File, &D, textOf(*File.Lexed, D).str()}, S.Tokens, Here);
      break;
    case ScanStep::Kind::PragmaOnce:
      Macros.set(onceMacro(File), nullptr, Here);
      break;
    case ScanStep::Kind::Error:
      add(Known.ByDirective[Index], Here);
      break;
    }
  }
  AnswerUpTo(UINT32_MAX);
}

void Scanner::State::include(IncludeRequest Request, Spellings Tokens,
                             const Condition &Context, unsigned Aliases) {
  auto Follow = [&](const Condition &When) {
    ScannedFile *Found = Find(Request);
    Includes.emplace_back(Request, Found);
    if (Found && !When.isFalse())
      enter(*Found, When);
  };
  constexpr unsigned MaxAliases = 8;
  if (Tokens.size() != 1 || !isIdentifier(Tokens[0]) || Aliases == MaxAliases)
    return Follow(Context);
  for (const MacroHistory::Case &C : Macros.casesOf(Tokens[0], Context)) {
    if (C.IsUntouched)
      Follow(Context && C.When);
    else if (C.Definition)
      include({Request.From, Request.By, llvm::join(C.Definition->Body, "")},
              C.Definition->Body, Context && C.When, Aliases + 1);
  }
}

Condition Scanner::State::resolve(const Condition &Written,
                                  const Condition &Context) {
  return substitute(Written, [&](const Atom &A) {
    return parseCondition(splitTokens(Condition(A).str()), Macros, Context);
  });
}

void Scanner::State::describeMacros(ArrayRef<Condition *> Conditions,
                                    ArrayRef<OutsideMacro> Outside) {
  llvm::StringSet<> Guards, Asked;
  for (const auto &[File, Known] : Files)
    for (const Arm &A : Known->Directives.Arms)
      Guards.insert(A.Guard);
  // Some headers ask whether another has been included.
  auto AsksForGuard = [&](const Atom &A) { return Guards.contains(A.Name); };
  const std::vector<Atom> Atoms =
      atomsOf(llvm::to_vector(llvm::make_pointee_range(Conditions)));
  if (llvm::any_of(Atoms, AsksForGuard))
    for (Condition *C : Conditions)
      *C = substitute(*C, [&](const Atom &A) {
        return A.Is != Atom::Kind::Opaque && AsksForGuard(A)
                   ? Condition::constant(A.holdsFor(std::nullopt))
                   : std::optional<Condition>();
      });
  for (const Atom &A : Atoms) {
    for (StringRef Name : macrosOf(A)) {
      Asked.insert(Name);
      Result.Macros[Name.str()];
    }
  }
  std::erase_if(Result.Macros, [&](const auto &Entry) {
    const auto &[Name, Macro] = Entry;
    return Guards.contains(Name) ||
           (Macro.Tests.empty() && !Macro.Setting && !Asked.contains(Name));
  });

  llvm::StringMap<const OutsideMacro *> Origins;
  for (const OutsideMacro &M : Outside)
    if (const OutsideMacro *&Origin = Origins[M.Name]; !Origin || !M.IsPlatform)
      Origin = &M;
  for (auto &[Name, Macro] : Result.Macros) {
    llvm::sort(Macro.Tests);
    const OutsideMacro *Origin = Origins.lookup(Name);
    if (Macro.Setting || (Origin && !Origin->IsPlatform))
      Macro.Is = FamilyMacro::Kind::Feature;
    else if (Origin || isPlatformMacro(Name))
      Macro.Is = FamilyMacro::Kind::Platform;
    if (Origin && !Macro.Setting)
      Macro.Value = Origin->Value;
  }
}

Family Scanner::State::finish(ArrayRef<OutsideMacro> Outside) {
  std::vector<Condition *> Conditions;
  for (auto &[File, Known] : Files) {
    FamilyFile &Described = Result.Files[File->Path];
    Described = std::move(Known->Directives.Described);
    Described.Presence = anyOf(Known->Presence);
    Conditions.push_back(&Described.Presence);
    for (const auto &[Index, When] : Known->ByDirective) {
      const Directive &D = File->Lexed->Directives[Index];
      const ArmIndex Opens = Known->Directives.Steps[Index].Opens;
      if (Opens != NoArm)
        Conditions.push_back(&(Described.Arms[Opens].Presence = anyOf(When)));
      else
        Result.Errors.push_back(
            {{File->Path, File->Lexed->Tokens[D.Begin].Line},
             textOf(*File->Lexed, D).str(),
             anyOf(When)});
    }
  }
  for (ScannedFile *File : Asking)
    for (const auto &[Index, When] : Files[File]->ByQuestion)
      Conditions.push_back(&(File->Questions[Index].Presence = anyOf(When)));
  llvm::sort(Result.Errors, [](const FamilyError &A, const FamilyError &B) {
    return A.At < B.At;
  });
  for (FamilyError &E : Result.Errors)
    Conditions.push_back(&E.Presence);
  describeMacros(Conditions, Outside);
  return std::move(Result);
}

Scanner::Scanner() : S(std::make_unique<State>()) {}
Scanner::~Scanner() = default;

void Scanner::scanUnit(ArrayRef<ScannedFile *> Roots, IncludeFinder Find) {
  S->scanUnit(Roots, Find);
}

bool Scanner::hasScanned(const ScannedFile &File) const {
  return S->Files.contains(&File);
}

Family Scanner::finish(ArrayRef<OutsideMacro> Outside) && {
  return S->finish(Outside);
}

} // namespace gbt
