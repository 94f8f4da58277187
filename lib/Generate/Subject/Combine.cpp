// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Combine.h"
#include "Declarations.h"
#include "StubText.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

using namespace clang;
using llvm::formatv;

/// The path of each inclusion of a user's file, and a hash of its tokens.
static std::vector<std::pair<StringRef, uint64_t>>
hashTexts(const Parse &Parsed, const llvm::StringMap<StringRef> &OldNames) {
  const SourceManager &SM = Parsed.AST.getSourceManager();
  llvm::MapVector<FileID, std::string> Texts;
  for (const ExpandedToken &T : Parsed.Lowered.Tokens) {
    const auto Loc = SourceLocation::getFromRawEncoding(T.Location);
    if (T.IsPragma || SM.isInSystemHeader(Loc))
      continue;
    StringRef Spelling(SM.getCharacterData(Loc), T.Length);
    // __FILE__ and __COUNTER__ depend on the way to a file, and mean the same.
    if (tok::isLiteral(tok::TokenKind(T.Kind)) &&
        SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc)))
      Spelling = "";
    if (auto Old = OldNames.find(Spelling); Old != OldNames.end())
      Spelling = Old->second;
    (Texts[SM.getFileID(SM.getExpansionLoc(Loc))] += Spelling) += ' ';
  }
  std::vector<std::pair<StringRef, uint64_t>> Hashes;
  for (const auto &[File, Text] : Texts)
    if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File))
      Hashes.emplace_back(SM.getFileManager().getCanonicalName(*Entry),
                          llvm::xxh3_64bits(Text));
  return Hashes;
}

/// Whether \p D is a definition that other files link with.
static bool isExported(const NamedDecl &D) {
  if (!D.isExternallyVisible())
    return false;
  if (const auto *F = dyn_cast<FunctionDecl>(&D))
    return F->isDefined(F) && (D.getASTContext().GetGVALinkageForFunction(F) >=
                               GVA_StrongExternal);
  const auto *V = dyn_cast<VarDecl>(&D);
  return V && V->hasDefinition() && !V->isInline() &&
         !V->getTemplateInstantiationPattern();
}

static void summarizeName(const Declarations &Unit, const NamedDecl &D,
                          Summary &S) {
  if (isa<NamespaceDecl, UsingDecl, UsingShadowDecl>(D) || D.isImplicit() ||
      D.isInStdNamespace())
    return;
  Summary::Name &Name = S.Names[D.getName().str()];
  const auto *Tag = dyn_cast<TagDecl>(&D);
  const auto *F = dyn_cast<FunctionDecl>(&D);
  const bool IsOwn = llvm::all_of(D.redecls(), [&](const Decl *Each) {
    return Unit.pathOf(*Each) == S.Command->Path;
  });
  Name.HasPrototype |= F && !IsOwn && !Unit.IsCXX && !Unit.isSystems(D);
  if (isExported(D))
    Name.IsExported = true;
  else if (Unit.isSystems(D))
    Name.IsShared = Name.IsSystems = true;
  else if (!IsOwn || (Tag && !Tag->getDefinition()) ||
           (isa<FunctionDecl, VarDecl>(D) && D.isExternallyVisible() &&
            !(F && F->isDefined())))
    Name.IsShared = true;
  else
    Name.IsPrivate = true;
}

static void summarizeSymbols(const Declarations &Unit, Summary &S) {
  auto Add = [&](const NamedDecl &D, bool IsDefined, bool IsNeeded) {
    if (isExported(D))
      S.Defines[Unit.symbolOf(D)] = D.isCXXClassMember() ? "" : identifierOf(D);
    else if (!IsDefined && IsNeeded)
      S.Needs.insert(Unit.symbolOf(D));
  };
  // A test may well make an object that the file itself only takes.
  for (const FunctionDecl *F : Unit.Functions)
    if (!F->isImplicit())
      Add(*F, F->isDefined(),
          F->isUsed() || (isa<CXXConstructorDecl, CXXDestructorDecl>(F) &&
                          cast<CXXMethodDecl>(F)->getParent()->isReferenced()));
  for (const VarDecl *V : Unit.Variables) {
    Add(*V, V->hasDefinition(), V->isUsed());
    if (V->isUsed() && !V->isExternallyVisible() &&
        !V->getType().isConstant(Unit.AST) &&
        Unit.pathOf(*V) != S.Command->Path)
      S.HeaderVariables.insert(V->getQualifiedNameAsString());
  }
  for (const NamedDecl *D : Unit.Named)
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->isExternC())
      Add(*F, F->isDefined(), true);
    else if (const auto *V = dyn_cast<VarDecl>(D))
      Add(*V, V->hasDefinition(), true);
}

Error parseError(const CompileErrors &Errors) {
  const CompileError &First = Errors.front();
  return llvm::createStringError(
      (First.Place.empty() ? "" : "Clang cannot parse ") + First.text());
}

Expected<Summary> summarize(const HostCommand &Command) {
  Summary S{&Command};
  const CompileErrors Errors = parseUnit(
      Command, {standAlone(Command).Wrapper}, false, [&](Parse &Parsed) {
        const Declarations Unit(Parsed);
        for (const NamedDecl *D : Unit.AtFileScope)
          summarizeName(Unit, *D, S);
        summarizeSymbols(Unit, S);
        for (const auto &[Name, Facts] : Parsed.Seen.Macros)
          if (Facts.Path == Command.Path && !Name.starts_with("_"))
            S.Macros.insert(Name);
        for (auto [Path, Hash] : hashTexts(Parsed, {})) {
          S.Texts.insert(Hash);
          if (Path == Command.Path)
            S.OwnText = Hash;
        }
      });
  if (!Errors.empty())
    return parseError(Errors);
  return S;
}

const Part &Combination::partAt(unsigned WrapperLine) const {
  auto After = llvm::partition_point(
      Parts, [&](const Part &P) { return P.Line <= WrapperLine; });
  return After == Parts.begin() ? Parts.back() : After[-1];
}

static void append(Combination &Whole, Part New, StringRef Prototypes = "") {
  std::string &Text = Whole.Wrapper;
  New.Line = llvm::count(Text, '\n') + 1;
  for (const std::string &Name : New.Included.Undefines)
    Text += formatv("#undef {0}\n", Name);
  Text += Prototypes;
  for (const auto &[Old, Fresh] : New.Included.Renames)
    Text += formatv("#define {0} {1}\n", Old, Fresh);
  Text += formatv("#include \"{0}\"\n", New.Included.Path);
  for (const auto &[Old, Fresh] : New.Included.Renames)
    Text += formatv("#undef {0}\n", Old);
  Whole.Parts.push_back(std::move(New));
}

Combination standAlone(const HostCommand &Command) {
  Combination Whole;
  append(Whole, {{Command.Path}});
  return Whole;
}

/// The start of what \p Name is to be called in \p S; empty if it can stay.
static std::string prefixFor(const Summary &S, const std::string &Name,
                             ArrayRef<const Summary *> Earlier) {
  const Summary::Name &Own = S.Names.at(Name);
  Summary::Name Others;
  bool IsDefinedTwice = false;
  for (const Summary *Other : Earlier) {
    auto Found = Other->Names.find(Name);
    if (Found == Other->Names.end())
      continue;
    Others.IsPrivate |= Found->second.IsPrivate;
    Others.IsShared |= Found->second.IsShared || Found->second.IsExported;
    IsDefinedTwice |=
        Own.IsExported && llvm::any_of(S.Defines, [&](const auto &Definition) {
          return Definition.second == Name &&
                 Other->Defines.contains(Definition.first);
        });
  }
  if (IsDefinedTwice || (Own.IsPrivate && !Own.IsShared && !Own.IsExported &&
                         (Others.IsPrivate || Others.IsShared))) {
    const std::string Stem =
        asIdentifier(llvm::sys::path::stem(S.Command->Path));
    return (Stem.empty() || llvm::isDigit(Stem[0]) ? "file" : "") + Stem + "_";
  }
  // Every later file must then call it the same.
  const auto *First = llvm::find_if(
      Earlier, [&](const Summary *Other) { return Other->Names.count(Name); });
  if (!Own.IsPrivate && !Own.IsSystems && First != Earlier.end()) {
    const Summary::Name &Oldest = (*First)->Names.at(Name);
    if (Oldest.IsPrivate && !Oldest.IsShared && !Oldest.IsExported)
      return "extern_";
  }
  return "";
}

static std::vector<const Summary *> closure(std::vector<const Summary *> Chosen,
                                            ArrayRef<const Summary *> Others) {
  for (size_t Next = 0; Next < Chosen.size(); ++Next)
    for (const std::string &Symbol : Chosen[Next]->Needs) {
      auto Defines = [&](const Summary *S) { return S->Defines.count(Symbol); };
      if (const auto *Found = llvm::find_if(Others, Defines);
          Found != Others.end() && llvm::none_of(Chosen, Defines))
        Chosen.push_back(*Found);
    }
  return Chosen;
}

Combination combine(std::vector<const Summary *> Roots,
                    ArrayRef<const Summary *> Others,
                    ArrayRef<Summary> References) {
  const Summary &First = *Roots.front();
  Combination Whole;
  std::vector<const Summary *> Earlier;
  llvm::StringSet<> Fresh;
  auto Start = [&](const Summary &S) {
    Part New{{S.Command->Path}, &S};
    if (!Earlier.empty())
      llvm::append_range(New.Included.Undefines, Earlier.back()->Macros);
    return New;
  };
  for (const Summary *S : closure(std::move(Roots), Others)) {
    Part New = Start(*S);
    for (const auto &[Name, Facts] : S->Names) {
      std::string Other = prefixFor(*S, Name, Earlier) + Name;
      if (Other == Name)
        continue;
      // Two folders may each have a util.c.
      while (!Other.starts_with("extern_") && !Fresh.insert(Other).second)
        Other += '_';
      New.Included.Renames.emplace_back(Name, Other);
    }
    append(Whole, std::move(New));
    Earlier.push_back(S);
  }

  for (const Summary &S : References) {
    Part New = Start(S);
    New.IsReference = true;
    std::string Prototypes;
    bool IsRelated = false;
    for (const auto &[Name, Facts] : S.Names) {
      if (!Facts.IsPrivate && !Facts.IsExported)
        continue;
      New.Included.Renames.emplace_back(Name, (ReferencePrefix + Name).str());
      auto Same = First.Names.find(Name);
      if (Same == First.Names.end())
        continue;
      IsRelated |=
          Name != "main" && (Same->second.IsPrivate || Same->second.IsExported);
      // The header will not be read again.
      if (Facts.IsExported && Facts.HasPrototype && Same->second.HasPrototype)
        Prototypes +=
            formatv("extern __typeof__({0}) {1}{0};\n", Name, ReferencePrefix);
    }
    if (!IsRelated)
      continue;
    append(Whole, std::move(New), Prototypes);
    Earlier.push_back(&S);
  }
  return Whole;
}

std::optional<std::pair<const Part *, std::string>>
findChangedPart(const Combination &Whole, const Parse &Parsed) {
  if (Whole.Parts.size() == 1)
    return std::nullopt;
  llvm::StringMap<StringRef> OldNames;
  for (const Part &P : Whole.Parts)
    for (const auto &[Old, Fresh] : P.Included.Renames)
      OldNames[Fresh] = Old;
  std::set<uint64_t> Texts;
  for (auto [Path, Hash] : hashTexts(Parsed, OldNames))
    Texts.insert(Hash);

  llvm::StringSet<> Variables;
  for (const Part &P : Whole.Parts) {
    const Summary &S = *P.Alone;
    const bool IsFirst = &P == &Whole.Parts.front();
    if (!IsFirst && (P.IsReference ? !Texts.contains(S.OwnText)
                                   : !std::ranges::includes(Texts, S.Texts)))
      return {{&P, "its flags, or the macros of the other files, give it other "
                   "code there"}};
    for (const std::string &Name : S.HeaderVariables)
      if (!Variables.insert(Name).second && !P.IsReference)
        return {{&P, "the files would share the static variable '" + Name +
                         "' of a header"}};
  }
  return std::nullopt;
}

} // namespace gbt
