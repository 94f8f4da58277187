// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Support/Lines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace gbt {

using MacroMap = decltype(Family::Macros);

StringRef textOf(const LexedFile &File, const Directive &D, unsigned Skip) {
  const uint32_t First = D.Begin + 2 + Skip;
  if (First >= D.End)
    return "";
  const SpelledToken &Last = File.Tokens[D.End - 1];
  return StringRef(File.Text)
      .slice(File.Tokens[First].Offset, Last.Offset + Last.Length)
      .rtrim();
}

/// \p Tokens start with the macro's name, and point into the file's text.
static MacroText readDefinition(Spellings Tokens) {
  MacroText Macro;
  Macro.IsFunctionLike = Tokens.size() > 1 && Tokens[1] == "(" &&
                         Tokens[0].end() == Tokens[1].begin();
  size_t At = 1;
  if (Macro.IsFunctionLike) {
    for (++At; At < Tokens.size() && Tokens[At] != ")"; ++At) {
      Macro.IsVariadic |= Tokens[At] == "...";
      if (isIdentifier(Tokens[At]))
        Macro.Parameters.push_back(Tokens[At]);
      else if (Tokens[At] == "..." && !isIdentifier(Tokens[At - 1]))
        Macro.Parameters.push_back("__VA_ARGS__");
    }
    At = std::min(At + 1, Tokens.size());
  }
  llvm::append_range(Macro.Body, Tokens.drop_front(At));
  return Macro;
}

static ScanStep readStep(const LexedFile &File, const Directive &D) {
  ScanStep Read;
  StringRef Name = nameOf(File, D);
  Read.Tokens = operandsOf(File, D);
  if (Name == "error")
    Read.Is = ScanStep::Kind::Error;
  else if (Read.Tokens.empty())
    Read.Is = ScanStep::Kind::Ignored;
  else if (Name == "define")
    Read.Is = ScanStep::Kind::Define;
  else if (Name == "undef")
    Read.Is = ScanStep::Kind::Undefine;
  else if (Name == "include" || Name == "include_next" || Name == "import")
    Read.Is = ScanStep::Kind::Include;
  else if (Name == "pragma" && Read.Tokens.front() == "once")
    Read.Is = ScanStep::Kind::PragmaOnce;
  else if (Name == "pragma" && Read.Tokens.size() == 4 &&
           (Read.Tokens[0] == "push_macro" || Read.Tokens[0] == "pop_macro"))
    return {.Is = Read.Tokens[0] == "push_macro" ? ScanStep::Kind::Push
                                                 : ScanStep::Kind::Pop,
            .Tokens = {Read.Tokens[2].trim('"')}};
  if (Read.Is == ScanStep::Kind::Define)
    Read.Definition = readDefinition(Read.Tokens);
  return Read;
}

/// Finds the options that a configuration header offers and leaves off, as in
/// `//#define X`, `/* #undef X */` and Kconfig's `/* CONFIG_X is not set */`.
static void addCommentedSettings(const ScannedFile &File, MacroMap &Macros) {
  static const llvm::Regex Pattern(
      "^[[:space:]]*/[/*][[:space:]]*(#[[:space:]]*(define|undef)[[:space:]]+"
      "([[:alnum:]_]+)|([[:alnum:]_]+) is not set)");
  SmallVector<StringRef> Groups;
  for (auto [Index, Start] : llvm::enumerate(lineStarts(File.Lexed->Text))) {
    const StringRef Text =
        StringRef(File.Lexed->Text).substr(Start).take_until([](char C) {
          return C == '\n' || C == '\r';
        });
    if (!Text.ltrim().starts_with("/") || !Pattern.match(Text, &Groups))
      continue;
    FamilyMacro &Macro = Macros[(Groups[3] + Groups[4]).str()];
    if (!Macro.Setting)
      Macro.Setting = {File.Path, uint32_t(Index + 1)};
  }
}

/// Notes what the #define or #undef \p S tells of its macro. A setting of the
/// configuration is no step, since it must leave the macro open.
static void classify(ScanStep &S, const ScannedFile &File, const Directive &D,
                     const FileSteps &O, MacroMap &Macros) {
  const LexedFile &Lexed = *File.Lexed;
  const StringRef Name = S.Tokens.front();
  const ArmIndex Around = armAround(Lexed, O.Arms, D.Begin);
  if (Around != NoArm && O.Arms[Around].Guard == Name)
    return;
  const Condition Written =
      Around == NoArm ? Condition() : O.Described.Arms[Around].Written;
  const Condition IsUnset = !Condition::defined(Name);
  const bool IsDefine = S.Is == ScanStep::Kind::Define;

  if (File.IsConfigHeader && !S.Definition.IsFunctionLike &&
      (Written.isTrue() || Written == IsUnset)) {
    FamilyMacro &Macro = Macros[Name.str()];
    Macro.Setting = {File.Path, Lexed.Tokens[D.Begin].Line};
    Macro.Value =
        IsDefine ? std::optional(textOf(Lexed, D, 1).str()) : std::nullopt;
    S.Is = ScanStep::Kind::Ignored;
    return;
  }
  const bool IsDefault =
      Written == IsUnset || (!S.Definition.Body.empty() &&
                             llvm::is_contained(Written.conjuncts(), IsUnset));
  if (IsDefine && !IsDefault)
    Macros[Name.str()].Is = FamilyMacro::Kind::Derived;
}

static const ScanStep *findSeal(const LexedFile &File, const FileSteps &O) {
  const ScanStep *Once = nullptr;
  // What may come before a guard that spans the file.
  uint32_t Start = 0;
  for (auto [S, D] : llvm::zip_equal(O.Steps, File.Directives)) {
    if (S.Is != ScanStep::Kind::PragmaOnce && S.Is != ScanStep::Kind::Define)
      continue;
    const ArmIndex Around = armAround(File, O.Arms, D.Begin);
    if (S.Is == ScanStep::Kind::PragmaOnce && Around == NoArm) {
      Once = &S;
      Start = D.Begin == 0 ? D.End : Start;
    } else if (Around == 0 && S.Tokens.front() == O.Arms[0].Guard &&
               File.Directives[O.Arms[0].Opening].Begin == Start &&
               File.Directives[O.Arms[0].Closing].End == File.Tokens.size()) {
      return &S;
    }
  }
  return Once;
}

FileSteps readSteps(const ScannedFile &File, MacroMap &Macros) {
  const LexedFile &Lexed = *File.Lexed;
  FileSteps O{findArms(Lexed)};
  O.Steps.reserve(Lexed.Directives.size());
  for (const Directive &D : Lexed.Directives)
    O.Steps.push_back(readStep(Lexed, D));

  // For each arm, when neither it nor an earlier one of its group is taken.
  std::vector<Condition> Remaining;
  for (auto [Index, A] : llvm::enumerate(O.Arms)) {
    ScanStep &Opening = O.Steps[A.Opening];
    Opening = {ScanStep::Kind::OpenArm, ArmIndex(Index)};
    Opening.Tokens = testOf(Lexed, Lexed.Directives[A.Opening]);
    const auto [Line, EndLine] = linesOf(Lexed, A);
    const bool IsGuard = !A.Guard.empty();
    const Condition Own =
        IsGuard ? Condition() : parseCondition(Opening.Tokens);
    const Condition Reached = A.Previous != NoArm ? Remaining[A.Previous]
                              : A.Parent != NoArm
                                  ? O.Described.Arms[A.Parent].Written
                                  : Condition();
    Remaining.push_back(Reached && !Own);
    O.Described.Arms.push_back(
        {Line, EndLine, A.Parent, IsGuard, A.IsVariant, Reached && Own});
  }

  if (File.IsConfigHeader)
    addCommentedSettings(File, Macros);
  for (auto [S, D] : llvm::zip_equal(O.Steps, Lexed.Directives))
    if (S.Is == ScanStep::Kind::Define || S.Is == ScanStep::Kind::Undefine)
      classify(S, File, D, O, Macros);
  O.Seal = findSeal(Lexed, O);
  return O;
}

} // namespace gbt
