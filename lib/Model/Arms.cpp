// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Arms.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt {

StringRef nameOf(const LexedFile &File, const Directive &D) {
  return D.Begin + 1 < D.End ? File.spelling(D.Begin + 1) : "";
}

SmallVector<StringRef> operandsOf(const LexedFile &File, const Directive &D) {
  SmallVector<StringRef> Operands;
  for (uint32_t Token = D.Begin + 2; Token < D.End; ++Token) {
    // A line splice that directly follows a token is part of it.
    Operands.push_back(File.spelling(Token).rtrim("\\\r\n"));
  }
  return Operands;
}

SmallVector<StringRef> testOf(const LexedFile &File, const Directive &D) {
  StringRef Name = nameOf(File, D);
  if (Name == "else")
    return {"1"};
  SmallVector<StringRef> Operands = operandsOf(File, D);
  if (!Name.ends_with("def") || Operands.empty())
    return Operands;
  if (Name.ends_with("ndef"))
    return {"!", "defined", Operands.front()};
  return {"defined", Operands.front()};
}

static uint32_t endToken(const LexedFile &File, const Arm &A) {
  return A.Closing < File.Directives.size() ? File.Directives[A.Closing].Begin
                                            : File.Tokens.size();
}

static bool isNamedLikeAGuard(StringRef Macro) {
  std::string Upper = Macro.upper();
  SmallVector<StringRef> Words;
  StringRef(Upper).split(Words, '_', -1, /*KeepEmpty=*/false);
  constexpr StringRef Signs[] = {"H",        "HH",      "HPP",  "HXX",
                                 "INCLUDED", "INCLUDE", "GUARD"};
  constexpr StringRef OfFeatures[] = {"HAVE", "HAS", "USE", "ENABLE", "WITH"};
  return Words.size() > 1 &&
         std::ranges::find_first_of(Words, OfFeatures) == Words.end() &&
         (llvm::is_contained(Signs, Words.back()) || Words[0] == "INCLUDED");
}

/// A guard is a lone `#ifndef X` that defines X, and is told from a default
/// value by its name or by spanning the file. An amalgamation has many. One
/// that gives X a value must also have something to guard.
static StringRef guardOf(const LexedFile &File, const Arm &A) {
  ArrayRef<Directive> All = File.Directives;
  if (A.Previous != NoArm || A.Closing == All.size() ||
      All[A.Closing].Is != Directive::Kind::Endif)
    return "";
  SmallVector<StringRef> Test = testOf(File, All[A.Opening]);
  llvm::erase_if(Test, [](StringRef T) { return T == "(" || T == ")"; });
  if (Test.size() != 3 || Test[0] != "!" || Test[1] != "defined")
    return "";

  const bool SpansFile =
      All[A.Opening].Begin == 0 && All[A.Closing].End == File.Tokens.size();
  const bool HasName = isNamedLikeAGuard(Test[2]);
  if (!SpansFile && !HasName)
    return "";
  int Depth = 0;
  for (const Directive &D : All.slice(A.Opening, A.Closing - A.Opening)) {
    Depth += (D.Is == Directive::Kind::If) - (D.Is == Directive::Kind::Endif);
    if (Depth != 1 || D.Is != Directive::Kind::Define || D.End < D.Begin + 3 ||
        File.spelling(D.Begin + 2) != Test[2])
      continue;
    const bool IsEmpty = D.End == D.Begin + 3;
    const bool IsOne = D.End == D.Begin + 4 && File.spelling(D.End - 1) == "1";
    const bool IsAlone =
        All[A.Opening].End == D.Begin && D.End == All[A.Closing].Begin;
    return IsEmpty || (IsOne && !IsAlone) ? Test[2] : "";
  }
  return "";
}

/// The value of \p Test, if it has the same in every configuration.
static std::optional<bool> constantValue(Spellings Test) {
  constexpr StringRef Constants[] = {"0", "1", "false", "true"};
  if (std::ranges::find_first_of(Test, Constants) == Test.end())
    return std::nullopt;
  Condition C = parseCondition(Test);
  return C.size() ? std::nullopt : std::optional(C.isTrue());
}

/// Whether the tokens are just one end of `extern "C" { ... }`.
static bool isLinkageBracket(const LexedFile &File, const Directive &Opening,
                             uint32_t End) {
  constexpr StringRef Parts[] = {"extern", "\"C\"", "{", "}", ";"};
  return llvm::all_of(llvm::seq(Opening.End, End),
                      [&](uint32_t Token) {
                        return llvm::is_contained(Parts, File.spelling(Token));
                      }) &&
         llvm::is_contained(operandsOf(File, Opening), "__cplusplus");
}

/// Whether \p D includes a file that is not named like a header, as `ops.inc`.
static bool includesFragment(const LexedFile &File, const Directive &D) {
  if (nameOf(File, D) != "include")
    return false;
  const std::string Name = llvm::join(operandsOf(File, D), "");
  const std::string Extension =
      llvm::sys::path::extension(StringRef(Name).trim("\"<>")).lower();
  return !Extension.empty() && !Extension.starts_with(".h") &&
         !Extension.ends_with("h");
}

std::vector<Arm> findArms(const LexedFile &File) {
  struct OpenArm {
    ArmIndex Index;
    /// No configuration takes it, or any later arm of its group.
    bool IsOff, AreLaterOff;
  };
  ArrayRef<Directive> All = File.Directives;
  std::vector<Arm> Arms;
  SmallVector<OpenArm> Open;
  for (auto [Index, D] : llvm::enumerate(All)) {
    const bool IsElse = D.Is == Directive::Kind::Else && !Open.empty();
    OpenArm Ended{NoArm};
    if (IsElse || (D.Is == Directive::Kind::Endif && !Open.empty())) {
      Ended = Open.pop_back_val();
      Arms[Ended.Index].Closing = Index;
    }
    if (IsElse || D.Is == Directive::Kind::If) {
      const OpenArm Outer = Open.empty() ? OpenArm{NoArm} : Open.back();
      const bool IsShadowed = Outer.IsOff || Ended.AreLaterOff;
      const std::optional<bool> Value = constantValue(testOf(File, D));
      Open.push_back({ArmIndex(Arms.size()), IsShadowed || Value == false,
                      IsShadowed || Value == true});
      Arms.push_back(
          {uint32_t(Index), uint32_t(All.size()), Outer.Index, Ended.Index});
    }
    const uint32_t Next =
        Index + 1 < All.size() ? All[Index + 1].Begin : File.Tokens.size();
    if (!Open.empty() && !Open.back().IsOff &&
        ((D.End < Next && !isLinkageBracket(File, D, Next)) ||
         includesFragment(File, D)))
      Arms[Open.back().Index].IsVariant = true;
  }
  for (Arm &A : llvm::reverse(Arms)) {
    if (A.IsVariant && A.Parent != NoArm)
      Arms[A.Parent].IsVariant = true;
    A.Guard = guardOf(File, A);
    A.IsVariant &= A.Guard.empty();
  }
  return Arms;
}

std::vector<bool> takenArms(const LexedFile &File, ArrayRef<Arm> Arms,
                            const Source &Compiled) {
  std::vector<bool> Taken(Arms.size());
  size_t Next = 0;
  for (auto [Index, A] : llvm::enumerate(Arms))
    if (A.Parent == NoArm || Taken[A.Parent])
      Taken[Index] = A.Closing == File.Directives.size() ||
                     (Next < Compiled.Arms.size() && Compiled.Arms[Next++]);
  return Taken;
}

uint64_t hashTests(const LexedFile &File, const Source &Compiled) {
  struct Group {
    bool IsLive, IsTaken, IsDecided;
  };
  std::vector<uint32_t> Tokens;
  SmallVector<Group> Open = {{true, true, false}};
  size_t Next = 0;
  for (const Directive &D : File.Directives) {
    if (D.Is == Directive::Kind::If)
      Open.push_back({Open.back().IsTaken, false, false});
    else if (D.Is == Directive::Kind::Endif && Open.size() > 1)
      Open.pop_back();
    Group &G = Open.back();
    if ((D.Is != Directive::Kind::If && D.Is != Directive::Kind::Else) ||
        !G.IsLive)
      continue;
    if (!G.IsDecided)
      llvm::append_range(Tokens, llvm::seq(D.Begin, D.End));
    G.IsTaken = Next < Compiled.Arms.size() && Compiled.Arms[Next++];
    G.IsDecided |= G.IsTaken;
  }
  return hashTokens(File, Tokens);
}

ArmIndex armAround(const LexedFile &File, ArrayRef<Arm> Arms, uint32_t Token) {
  const Arm *After = llvm::partition_point(Arms, [&](const Arm &A) {
    return File.Directives[A.Opening].Begin <= Token;
  });
  ArmIndex Index = After == Arms.begin() ? NoArm : After - Arms.begin() - 1;
  while (Index != NoArm && endToken(File, Arms[Index]) <= Token)
    Index = Arms[Index].Parent;
  return Index;
}

std::pair<uint32_t, uint32_t> linesOf(const LexedFile &File, const Arm &A) {
  const size_t End =
      std::min<size_t>(endToken(File, A), File.Tokens.size() - 1);
  return {File.Tokens[File.Directives[A.Opening].Begin].Line,
          File.Tokens[End].Line};
}

} // namespace gbt
