// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Drafting.h"
#include "Abilities.h"
#include "Reactors.h"
#include "Types.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;

static unsigned standardOf(const LangOptions &Language) {
  using Year = std::pair<bool, unsigned>;
  const Year C[] = {{Language.C23, 2023},
                    {Language.C17, 2017},
                    {Language.C11, 2011},
                    {Language.C99, 1999},
                    {true, 1989}};
  const Year CXX[] = {
      {Language.CPlusPlus23, 2023}, {Language.CPlusPlus20, 2020},
      {Language.CPlusPlus17, 2017}, {Language.CPlusPlus14, 2014},
      {Language.CPlusPlus11, 2011}, {true, 1998}};
  return llvm::find_if(Language.CPlusPlus ? ArrayRef(CXX) : ArrayRef(C),
                       [](const Year &Each) { return Each.first; })
      ->second;
}

/// Tests call everything, and do not need every result.
static void excuseWarnings(const Declarations &Unit, Harness &H) {
  bool IsDeprecated = false, InsistsOnUse = false;
  auto Note = [&](const Decl *D) {
    IsDeprecated |= D->getMostRecentDecl()->hasAttr<DeprecatedAttr>();
    InsistsOnUse |= D->getMostRecentDecl()->hasAttr<WarnUnusedResultAttr>();
  };
  llvm::for_each(Unit.Variables, Note);
  llvm::for_each(Unit.Classes, Note);
  for (const FunctionDecl *F : Unit.Functions) {
    Note(F);
    F = F->getMostRecentDecl();
    InsistsOnUse |= F->hasAttr<PureAttr>() || F->hasAttr<ConstAttr>();
  }
  for (const NamedDecl *D : Unit.AtFileScope) {
    if (!Unit.isUsers(*D))
      continue;
    Note(D);
    if (const auto *Record = dyn_cast<RecordDecl>(D))
      llvm::for_each(Record->fields(), Note);
  }
  for (auto [IsNeeded, Warning] :
       {std::pair(IsDeprecated, "deprecated-declarations"),
        std::pair(InsistsOnUse, "unused-result"),
        std::pair(InsistsOnUse, "unused-value")})
    if (IsNeeded)
      H.Definitions.push_back(
          llvm::formatv("#pragma GCC diagnostic ignored \"-W{0}\"", Warning));
}

static void describeUnit(Draft &D) {
  const Declarations &Unit = D.Unit;
  Harness &H = D.Includes;
  H.FeatureMacros = Unit.Seen.FeatureMacros;
  H.SystemHeaders = Unit.Seen.SystemHeaders;
  H.Headers = Unit.Seen.Headers;
  H.HarnessHeader = Unit.Seen.HarnessHeader;
  H.IsLinked = D.Asked.Options.Links;
  excuseWarnings(Unit, H);
  H.IsCXX = Unit.IsCXX;
  H.Standard = standardOf(Unit.AST.getLangOpts());
  H.HasExceptions = Unit.AST.getLangOpts().CXXExceptions && Unit.IsCXX;
  H.IsVerifierTask = llvm::any_of(Unit.Named, [](const NamedDecl *Named) {
    return identifierOf(*Named).starts_with("__VERIFIER_nondet");
  });
  for (const FunctionDecl *First : Unit.Functions) {
    const FunctionDecl *F = First->getDefinition();
    if (!F)
      continue;
    H.HasMain |= identifierOf(*F) == "main" &&
                 F->getDeclContext()->getRedeclContext()->isTranslationUnit();
    // In C99, a declaration without `inline` has the unit define the function.
    if (!Unit.IsCXX && !H.IsLinked && !F->hasAttr<GNUInlineAttr>() &&
        Unit.AST.GetGVALinkageForFunction(F) == GVA_AvailableExternally)
      if (std::optional<Declarator> Spelled = D.Spell.type(F->getType()))
        H.Definitions.push_back("extern " + Spelled->declare(F->getName()) +
                                ";");
  }
}

Error fillDraft(Draft &D) {
  describeUnit(D);
  addType(D, D.Unit.AST.VoidTy);
  if (Error E = addEntries(D))
    return E;
  if (D.Api.Callables.empty() && !D.Asked.Options.IsVariant)
    return Error::success();
  if (Error E = addVariables(D))
    return E;
  addStubs(D);
  auto Size = [&] { return D.Api.Types.size() + D.Api.Callables.size(); };
  for (size_t Before = 0; std::exchange(Before, Size()) != Size();) {
    addStubsForTypes(D);
    if (!D.isWholeProgram())
      addHelpers(D);
    addMakers(D);
  }
  if (!D.isWholeProgram())
    addLibraryCallables(D);
  if (D.Sequences)
    if (Error E = completeSequences(D))
      return E;
  return addReferences(D);
}

/// Gives \p Template `int` for each type, and 4 for each number.
static std::optional<std::string> simpleInstance(const Draft &D,
                                                 const TemplateDecl &Template) {
  SmallVector<StringRef> Arguments;
  for (const NamedDecl *Parameter : *Template.getTemplateParameters()) {
    const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    const auto *Typename = dyn_cast<TemplateTypeParmDecl>(Parameter);
    if (!Number && !Typename)
      return std::nullopt;
    if (Number ? Number->hasDefaultArgument() : Typename->hasDefaultArgument())
      break;
    Arguments.push_back(!Number                              ? "int"
                        : Number->getType()->isBooleanType() ? "true"
                                                             : "4");
  }
  std::optional<std::string> Name = D.Spell.name(Template);
  return Name ? *Name + "<" + llvm::join(Arguments, ", ") + ">" : Name;
}

std::vector<std::string> findPreparations(const Draft &D) {
  std::vector<std::string> Lines;
  for (const TemplateDecl *Template : D.Unit.Templates) {
    const Decl *Definition = nullptr;
    const auto *Class = dyn_cast<ClassTemplateDecl>(Template);
    if (Class) {
      if (llvm::none_of(Class->specializations(), [](const auto *Instance) {
            return Instance->hasDefinition();
          }))
        Definition = Class->getTemplatedDecl()->getDefinition();
    } else if (const auto *F = dyn_cast<FunctionTemplateDecl>(Template);
               F && F->specializations().empty()) {
      Definition = F->getTemplatedDecl()->getDefinition();
    }
    if (!Definition || D.Unit.pathOf(*Definition) != D.Asked.Path)
      continue;
    if (std::optional<std::string> Instance = simpleInstance(D, *Template))
      Lines.push_back(llvm::formatv("typedef char __gbt_instance_{0}[sizeof({1}"
                                    "{2})];",
                                    Lines.size(), Class ? "" : "&", *Instance));
  }

  if (llvm::any_of(D.ClangTypes,
                   [](QualType T) {
                     return !T.isNull() && standardName(T).ends_with("stream");
                   }) &&
      !llvm::is_contained(D.Includes.SystemHeaders, "<sstream>"))
    Lines.emplace_back("#include <sstream>");
  return Lines;
}

} // namespace gbt
