// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NamedConstants.h"
#include "ScanState.h"

namespace gbt {

/// A header that is reached under `A`, and by many detours under `A && ...`,
/// is reached under `A`.
Condition Scanner::State::anyOf(const Options &From) {
  SmallVector<Condition> All = llvm::to_vector(llvm::make_second_range(From));
  if (All.size() == 1)
    return All.front();
  // Only the shortest are tried, which keeps this linear.
  constexpr size_t MostTried = 8;
  SmallVector<Condition> Shortest = All;
  llvm::sort(Shortest, [](const Condition &A, const Condition &B) {
    return std::pair(A.size(), A.id()) < std::pair(B.size(), B.id());
  });
  Shortest.truncate(std::min(Shortest.size(), MostTried));
  for (const Condition &Short : Shortest) {
    llvm::erase_if(All, [&](const Condition &C) {
      auto IsAsked = [&](const Condition &Part) {
        return llvm::is_contained(C.conjuncts(), Part);
      };
      return C.size() > Short.size() &&
             llvm::all_of(llvm::reverse(Short.conjuncts()), IsAsked);
    });
  }
  return Condition::anyOf(All);
}

void Scanner::State::describeFile(FileState &Known) {
  ScannedFile &File = Known.File;
  auto PresenceAt = [&](uint32_t Line, const Options &Found) {
    Condition Certain = anyOf(Found);
    if (!Known.LostIn)
      return Certain;
    // An opaque atom can stand for all of it, and should not be drowned out.
    constexpr uint32_t MostKept = 20;
    const Condition Rest = unknownAt("1", File, Line);
    return Certain.size() > MostKept ? Rest : Certain || Rest;
  };
  FamilyFile &Described = Result.Files[File.Path];
  Described = std::move(Known.Directives.Described);
  Described.Presence = PresenceAt(1, Known.Presence);
  for (auto [Index, S, D] :
       llvm::enumerate(Known.Directives.Steps, File.Lexed->Directives)) {
    const uint32_t Line = File.Lexed->Tokens[D.Begin].Line;
    if (S.Is == ScanStep::Kind::Error) {
      // All that is certain stays, or a sample would run into the error.
      Condition When = anyOf(Known.ByDirective[Index]);
      if (Known.LostIn)
        When = When || unknownAt("1", File, Line);
      if (!When.isFalse())
        Result.Errors.push_back(
            {{File.Path, Line}, textOf(*File.Lexed, D).str(), When});
    } else if (S.Is == ScanStep::Kind::OpenArm) {
      FamilyArm &A = Described.Arms[S.Opens];
      A.Presence = PresenceAt(Line, Known.ByDirective[Index]);
      Test &Found = Known.Tests[S.Opens];
      if (!Found.Value)
        for (StringRef Name : macrosOf(S.Tokens))
          Found.Macros.insert(Name.str());
      if (!A.IsGuard)
        for (const std::string &Name : Found.Macros)
          Result.Macros[Name].Tests.push_back({File.Path, Line});
    }
  }
  for (auto [Index, Q] : llvm::enumerate(File.Questions))
    Q.Presence =
        PresenceAt(File.Lexed->Tokens[Q.Token].Line, Known.ByQuestion[Index]);
}

void Scanner::State::describeMacros(ArrayRef<Condition *> Conditions) {
  auto AllAtoms = [&] {
    return atomsOf(llvm::to_vector(llvm::make_pointee_range(Conditions)));
  };
  llvm::StringSet<> Guards, Asked;
  for (const auto &[File, Known] : Files)
    for (const Arm &A : Known->Directives.Arms)
      Guards.insert(A.Guard);
  const NamedConstants Constants(Result.Macros, AllAtoms());
  substituteAll(Conditions, [&](const Atom &A) -> std::optional<Condition> {
    // Some headers ask whether another has been included.
    if (A.Is != Atom::Kind::Opaque && Guards.contains(A.Name))
      return Condition::constant(A.holdsFor(std::nullopt));
    return Constants.resolve(A);
  });
  for (auto &[Path, File] : Result.Files)
    for (FamilyArm &Arm : File.Arms)
      if (!Constants.empty())
        Arm.Written = substitute(
            Arm.Written, [&](const Atom &A) { return Constants.resolve(A); });

  for (const Atom &A : AllAtoms()) {
    for (StringRef Name : macrosOf(A)) {
      Asked.insert(Name);
      Result.Macros[Name.str()];
    }
  }
  std::erase_if(Result.Macros, [&](const auto &Entry) {
    const auto &[Name, Macro] = Entry;
    return Guards.contains(Name) || Constants.contains(Name) ||
           (Macro.Tests.empty() && !Macro.Setting && !Asked.contains(Name));
  });

  for (auto &[Name, Macro] : Result.Macros) {
    llvm::sort(Macro.Tests);
    const auto Found = Origins.find(Name);
    const OutsideMacro *Origin =
        Found == Origins.end() ? nullptr : &Found->second;
    if (Macro.Setting || (Origin && !Origin->IsPlatform))
      Macro.Is = FamilyMacro::Kind::Feature;
    else if (Origin || isPlatformMacro(Name))
      Macro.Is = FamilyMacro::Kind::Platform;
    if (Origin && !Macro.Setting)
      Macro.Value = Origin->Value;
  }
}

Family Scanner::State::finish() {
  for (auto &[File, Known] : Files)
    describeFile(*Known);
  llvm::sort(Result.Errors, [](const FamilyError &A, const FamilyError &B) {
    return A.At < B.At;
  });

  std::vector<Condition *> Conditions;
  for (auto &[Path, File] : Result.Files) {
    Conditions.push_back(&File.Presence);
    for (FamilyArm &A : File.Arms)
      Conditions.push_back(&A.Presence);
  }
  for (auto &[File, Known] : Files)
    for (Question &Q : Known->File.Questions)
      Conditions.push_back(&Q.Presence);
  for (FamilyError &E : Result.Errors)
    Conditions.push_back(&E.Presence);
  describeMacros(Conditions);
  return std::move(Result);
}

} // namespace gbt
