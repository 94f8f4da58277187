// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Abilities.h"
#include "Drafting.h"
#include "Names.h"
#include "StubText.h"
#include "Types.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::formatv;
using enum Stub::Kind;

/// Whether the unit lacks the code of \p F, and a stub could supply it.
static bool lacksCode(const Draft &D, const FunctionDecl &F) {
  return !writtenDefinition(F) && !F.isDefined() && !F.isDefaulted() &&
         !F.isPureVirtual() && !F.isTemplateInstantiation() &&
         !D.Asked.Libraries.Symbols.contains(D.Unit.symbolOf(F)) &&
         !matchesAny(D.Asked.Options.Allowed, modelName(F));
}

/// Whether \p F is the C library's, although only the user declares it.
static bool isLibrarys(const FunctionDecl &F) {
  const StringRef Name = identifierOf(F);
  // An embedded program may well have a `log` of its own.
  return F.isExternC() && (isHarmless(Name) || isIntercepted(Name)) &&
         (F.getBuiltinID() || !F.getIdentifier()->getBuiltinID() ||
          isIntercepted(Name) || !F.hasPrototype() || Name.starts_with("mem") ||
          Name.starts_with("str"));
}

static std::string withLinkage(const Draft &D, const FunctionDecl &F,
                               const Twine &Text) {
  return ((D.Unit.IsCXX && F.isExternC() ? "extern \"C\" " : "") + Text).str();
}

/// A reproducer needs what lets a sanitizer see a null argument.
static std::string attributesOf(const FunctionDecl &F) {
  SmallVector<std::string> Positions;
  for (unsigned Position = 0; Position < F.getNumParams(); ++Position)
    if (refusesNull(F, Position))
      Positions.push_back(llvm::utostr(Position + 1));
  return Positions.empty() ? ""
                           : " __attribute__((__nonnull__(" +
                                 llvm::join(Positions, ", ") + ")))";
}

/// Returns null if the stub does not compile, even as one that gives up.
static Stub *addStub(Draft &D, StubForm Form, StringRef Name,
                     StringRef Symbol) {
  std::string Key = formatv("stub {0} {1}", Name, Symbol);
  Form.GivesUp = D.isRejected(Key);
  if (Form.GivesUp)
    Key += " again";
  std::optional<StubText> Text;
  if (D.isRejected(Key) || !(Text = writeStub(D, Form))) {
    D.Warnings.push_back(
        formatv("no stub can be written for '{0}', so the tests may not link; "
                "give the file that defines it",
                Name));
    return nullptr;
  }
  // Their symbols are then their names.
  const std::string Linkage =
      D.Unit.IsCXX && (Form.Is == System || Form.Is == Callback ||
                       Form.Function->isExternC())
          ? "extern \"C\" "
          : "";
  Stub &New = D.Api.Stubs.emplace_back(
      Stub{Form.Is, Name.str(), Form.DefinedAs, Symbol.str(),
           Linkage + Text->Definition, "", Text->Queues});
  if (Form.Is == System)
    New.Declaration = Linkage + Text->Head + attributesOf(*Form.Function) + ";";
  D.Pieces.push_back({Piece::Kind::Stub, Key,
                      Form.Is == Assume
                          ? Linkage + Text->Head + " { __gbt_assume(" +
                                Text->FirstParameter + " ? 1 : 0); }"
                          : New.Definition});
  return &New;
}

/// The module reports a failed assertion where the call is.
static void addFailure(Draft &D, const FunctionDecl &F) {
  const std::string Name = F.getName().str();
  if (std::optional<StubText> Text = writeStub(
          D, {Undefined, Name, Name, F.getType(), &F, /*GivesUp=*/true}))
    D.Api.Stubs.push_back(
        {Undefined, Name, Name, "",
         withLinkage(D, F, Text->Head + " { __builtin_trap(); }")});
  D.Edits.Redirects.emplace_back(D.Unit.symbolOf(F), "__assert");
}

static void completeClass(Draft &D, const CXXRecordDecl *Class);

static void addUndefined(Draft &D, const FunctionDecl &First) {
  const FunctionDecl &F = *First.getMostRecentDecl();
  if (!lacksCode(D, F) || isLibrarys(F) || !D.Tried.insert(&First).second)
    return;
  const StringRef Identifier = identifierOf(F);
  if (Identifier == "__VERIFIER_error" || Identifier == "reach_error")
    return addFailure(D, F);

  StubForm Form{.Signature = F.getType(), .Function = &F};
  if (Identifier.starts_with("__VERIFIER_nondet_") ||
      Identifier.starts_with("gbt_nondet_"))
    Form.Is = Nondet;
  else if (Identifier == "__VERIFIER_assume" || Identifier == "gbt_assume")
    Form.Is = Assume;

  const Speller Spell{D.Unit, D.Asked.Hidden, /*IgnoresAccess=*/true};
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const std::string Name = modelName(F);
  Form.DefinedAs =
      Spell.scope(*F.getDeclContext()->getRedeclContext()).value_or("") +
      Spell.ownName(F).value_or(F.getNameAsString());
  if (const MacroFacts *Macro = D.Unit.macro(Identifier);
      Macro && Macro->IsFunctionLike)
    Form.DefinedAs = "(" + Form.DefinedAs + ")";
  Form.Stem = asIdentifier(Name);
  if (addStub(D, Form, Name, D.Unit.symbolOf(F)))
    D.Stubbed.insert(&First);
  if (Method)
    completeClass(D, Method->getParent());
}

/// An object needs more of its class than any call shows: its table of virtual
/// functions, and what makes and destroys its parts.
static void completeClass(Draft &D, const CXXRecordDecl *Class) {
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class || !D.Unit.isUsers(*Class) || !D.Completed.insert(Class).second)
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    completeClass(D, Base.getType()->getAsCXXRecordDecl());
  for (const FieldDecl *Field : Class->fields())
    completeClass(
        D,
        D.Unit.AST.getBaseElementType(Field->getType())->getAsCXXRecordDecl());
  for (const CXXMethodDecl *Method : Class->methods())
    if (Method->isVirtual() || isa<CXXDestructorDecl>(Method) ||
        (isa<CXXConstructorDecl>(Method) && Method->getAccess() != AS_private))
      addUndefined(D, *Method->getCanonicalDecl());
}

static void addOpenedFiles(Draft &D, const FunctionDecl &Open) {
  const QualType Stream = Open.getReturnType();
  if (!Stream->isPointerType())
    return;
  D.Includes.OpenedFiles = D.addQueue("fopen_queue", addType(D, Stream));
  D.Pieces.push_back(
      {Piece::Kind::Stub, "fopen",
       withLinkage(D, Open,
                   "void *__gbt_fopen(const char *path, const char *mode) { "
                   "void *const *next = (void *const *)stub_next(&" +
                       D.Api.Globals.back().Name +
                       ", sizeof *next); return next ? *next : 0; }")});
  D.Edits.Redirects.emplace_back(D.Unit.symbolOf(Open), "__gbt_fopen");
}

/// The macro that leads the calls of \p F to \p DefinedAs.
static std::string redirection(const Draft &D, const FunctionDecl &F,
                               StringRef DefinedAs) {
  const StringRef Name = F.getName();
  std::string List;
  // `struct stat` must keep its name.
  if (llvm::any_of(D.Unit.AtFileScope, [&](const NamedDecl *Other) {
        return isa<TagDecl>(Other) && Other->getName() == Name &&
               D.Unit.isSystems(*Other);
      })) {
    SmallVector<std::string> Parameters;
    for (unsigned Number = 0; Number < F.getNumParams(); ++Number)
      Parameters.emplace_back(1, 'a' + Number);
    List = "(" + llvm::join(Parameters, ", ") + ")";
  }
  return (D.Unit.macro(Name) ? "#undef " + Name.str() + "\n" : "") +
         formatv("#define {0}{1} {2}{1}", Name, List, DefinedAs).str();
}

/// Whether a macro for \p F would also hit the likes of `file.close()`.
static bool hasNamesake(const Draft &D, const FunctionDecl &F) {
  return llvm::any_of(D.Unit.Named, [&](const NamedDecl *Other) {
    return identifierOf(*Other) == F.getName() && isa<FunctionDecl>(Other) &&
           !declaresSameEntity(Other, &F) && D.Unit.isSystems(*Other);
  });
}

static void addSystemStub(Draft &D, const FunctionDecl &First) {
  // No macro reaches into an object. Without a stub, the call is forbidden.
  if (D.Includes.IsLinked || hasNamesake(D, First))
    return;
  const FunctionDecl &F = *First.getMostRecentDecl();
  const std::string Name = F.getName().str();
  const std::string DefinedAs = D.freshName("stub_" + Name);
  Stub *New =
      addStub(D, {System, DefinedAs, asIdentifier(Name), F.getType(), &F}, Name,
              DefinedAs);
  if (!New)
    return;
  // The source may call it std::time.
  if (D.Unit.IsCXX)
    New->Declaration += "\nnamespace std { using ::" + DefinedAs + "; }";
  New->Declaration += "\n" + redirection(D, F, DefinedAs);
  D.Edits.Redirects.emplace_back(D.Unit.symbolOf(F), DefinedAs);
}

/// Whether the code of \p F comes from the system, and not from a header.
static bool isSystemCall(const Draft &D, const FunctionDecl &F) {
  const FunctionDecl *Definition = F.getDefinition();
  const unsigned Builtin = F.getBuiltinID();
  return F.getIdentifier() && F.isExternC() &&
         (!Definition || (Definition->hasAttr<GNUInlineAttr>() &&
                          !D.Unit.isUsers(*Definition))) &&
         (!Builtin ||
          D.Unit.AST.BuiltinInfo.isPredefinedLibFunction(Builtin)) &&
         !D.Asked.Libraries.Symbols.contains(D.Unit.symbolOf(F));
}

static void addForCall(Draft &D, const FunctionDecl &F) {
  const StringRef Name = identifierOf(F);
  const bool IsAllowed = matchesAny(D.Asked.Options.Allowed, Name);
  if (isSystemCall(D, F) && isIntercepted(Name)) {
    if (Name == "fopen" && (IsAllowed || D.Includes.IsLinked))
      return;
    D.Includes.Intercepted.push_back(Name.str());
    if (Name == "fopen")
      addOpenedFiles(D, F);
  } else if ((Name == "reach_error" || Name == "__VERIFIER_error") &&
             F.isDefined()) {
    // It marks the error, whatever its body does.
    D.Edits.Redirects.emplace_back(D.Unit.symbolOf(F), "__assert");
  } else if (Name.starts_with("gbt_") || Name.starts_with("__VERIFIER_")) {
    addUndefined(D, F);
  } else if (!D.Unit.isSystems(F)) {
    const unsigned Builtin = F.getBuiltinID();
    if (Builtin ? D.Unit.AST.BuiltinInfo.isPredefinedLibFunction(Builtin)
                : !F.isImplicit() || !D.Unit.IsCXX)
      addUndefined(D, F);
  } else if (isSystemCall(D, F) && !isHarmless(Name) && !IsAllowed) {
    addSystemStub(D, F);
  }
}

void addStubs(Draft &D) {
  for (const NamedDecl *Named : D.Unit.Named) {
    if (const auto *F = dyn_cast<FunctionDecl>(Named))
      addForCall(D, *F);
    completeClass(D, dyn_cast<CXXRecordDecl>(Named));
  }
  for (const FunctionDecl *F : D.Unit.Functions) {
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (F->isImplicit() && !Method)
      continue;
    if (!D.Unit.isSystems(*F) &&
        (F->isUsed() || (!D.Asked.Missing.empty() && !F->isDefined() &&
                         D.Asked.Missing.contains(D.Unit.symbolOf(*F)))))
      addUndefined(D, *F);
    if (Method && (Method->isVirtual() || isa<CXXConstructorDecl>(Method)) &&
        (F->isUsed() || (F->hasBody() && !F->getDefinition()->isInlined())))
      completeClass(D, Method->getParent());
  }
}

/// Names the callback after the typedef of a pointer to it, if there is one.
static std::string callbackName(const Draft &D, TypeIndex Signature) {
  for (const Type &T : D.Api.Types)
    if (T.After.empty() && !T.Before.empty() &&
        (T.Canonical == Signature ||
         (T.isIndirect() && D.Api.isSame(T.Element, Signature))))
      return "stub_" + asIdentifier(T.Before);
  return "stub_callback";
}

static void addCallback(Draft &D, TypeIndex Signature) {
  const QualType T = D.ClangTypes[Signature];
  if (!D.Tried.insert(T.getCanonicalType().getAsOpaquePtr()).second ||
      !D.Spell.type(T))
    return;
  std::string Wish = callbackName(D, D.Api[Signature].Canonical);
  // Variants share a test file, and would each count in their own way.
  if (D.Asked.Options.IsVariant)
    Wish += "_" + llvm::utohexstr(llvm::djbHash(T.getAsString()),
                                  /*LowerCase=*/true);
  const std::string Name = D.freshName(Wish);
  if (addStub(D, {Callback, Name, Name, T}, Name, Name))
    D.Api.Callables.push_back({.Name = Name,
                               .Spelling = Name,
                               .Signature = Signature,
                               .Symbol = Name});
}

void addStubsForTypes(Draft &D) {
  // Each stub may add types.
  for (TypeIndex Index = 0; Index < D.Api.Types.size(); ++Index) {
    const TypeIndex Element = D.Api[Index].Element;
    if (D.Api[Index].isIndirect() && D.Api[Element].Is == Type::Kind::Function)
      addCallback(D, Element);
    else if (!D.ClangTypes[Index].isNull())
      completeClass(D, D.ClangTypes[Index]->getAsCXXRecordDecl());
  }
}

} // namespace gbt
