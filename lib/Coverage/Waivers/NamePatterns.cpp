// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/NamePatterns.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

NameGlob::NameGlob(StringRef Pattern) : Text(Pattern) {
  // The star of `operator*` is part of the name.
  if (!Text.ends_with("operator*") && !Text.ends_with("operator*="))
    Glob = llvm::expectedToOptional(llvm::GlobPattern::create(Text));
}

std::string omittedFunction(const Range &Omitted) {
  // Of a whole function, the model keeps only the token of its name.
  if (!Omitted.File || Omitted.First != Omitted.Last)
    return "";
  Range Name = Omitted;
  while (Name.First >= 2 && Name.File->lexed().spelling(Name.First - 1) == "::")
    Name.First -= 2;
  return Name.text();
}

/// The one of \p Names that \p Pattern may have been meant for; empty if none.
static StringRef intendedName(StringRef Pattern, ArrayRef<StringRef> Names) {
  const std::string Tail = "::" + Pattern.str();
  const auto *Qualified = llvm::find_if(
      Names, [&](StringRef Name) { return Name.ends_with(Tail); });
  return Qualified == Names.end() ? nearestName(Pattern, Names) : *Qualified;
}

static void addIdle(StringRef What, ArrayRef<NamePattern> Patterns,
                    const llvm::StringSet<> &Known, std::vector<Caveat> &Idle) {
  auto Names = llvm::to_vector(Known.keys());
  llvm::sort(Names);
  for (const NamePattern &P : Patterns) {
    const NameGlob Glob(P.Text);
    if (llvm::any_of(Names, [&](StringRef Name) { return Glob.matches(Name); }))
      continue;
    std::string Message =
        ("exclude-" + What + " '" + P.Text + "' matches no measured code")
            .str();
    if (StringRef Meant = intendedName(P.Text, Names); !Meant.empty())
      Message += ("; did you mean '" + Meant + "'?").str();
    Idle.push_back({Caveat::Kind::Marker, P.Path, P.At, std::move(Message)});
  }
}

std::vector<Caveat> findIdlePatterns(const Results &R,
                                     const WaiverOptions &Options) {
  if (Options.IgnoresAll ||
      (Options.Macros.empty() && Options.Functions.empty()))
    return {};
  llvm::StringSet<> Macros, Functions;
  for (const MatchedUnit &U : llvm::concat<const MatchedUnit>(
           R.Units.Fresh, R.Units.Stale, R.Units.Unwanted)) {
    for (const Function &F : U.Recorded->Model.Functions) {
      Functions.insert(F.Name);
      for (const Item &I : F.Items)
        Macros.insert(I.Macros.begin(), I.Macros.end());
    }
    for (const Omission &O : U.Recorded->Model.Omissions)
      if (std::string Name = omittedFunction(U.resolve(O.At)); !Name.empty())
        Functions.insert(Name);
  }
  std::vector<Caveat> Idle;
  addIdle("macro", Options.Macros, Macros, Idle);
  addIdle("function", Options.Functions, Functions, Idle);
  return Idle;
}

} // namespace gbt
