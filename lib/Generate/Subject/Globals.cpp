// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Abilities.h"
#include "Drafting.h"
#include "Names.h"
#include "Types.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;

/// The elements of an undefined array whose declaration gives no number.
constexpr unsigned AssumedCount = 64;

static bool isUndefined(const Draft &D, const VarDecl &V) {
  return !V.hasDefinition() && !D.Unit.isSystems(V) && !V.isWeak() &&
         !V.getTemplateInstantiationPattern() &&
         !isLibraryVariable(identifierOf(V)) &&
         !D.Asked.Libraries.Symbols.contains(D.Unit.symbolOf(V));
}

/// The type that \p V has once the whole unit has been read.
static QualType finalType(const Draft &D, const VarDecl &V) {
  const ASTContext &AST = D.Unit.AST;
  const VarDecl *Defined = V.getDefinition();
  const QualType T = (Defined ? Defined : V.getMostRecentDecl())->getType();
  if (const IncompleteArrayType *Array = AST.getAsIncompleteArrayType(T);
      Array && isUndefined(D, V))
    return AST.getConstantArrayType(Array->getElementType(),
                                    llvm::APInt(64, AssumedCount), nullptr,
                                    ArraySizeModifier::Normal, 0);
  return T;
}

/// Has the module define \p V, and returns what does so in a test file.
static std::string define(Draft &D, const VarDecl &V, QualType T) {
  const ASTContext &AST = D.Unit.AST;
  const std::string Symbol = D.Unit.symbolOf(V);
  if (!isComplete(D.Unit, T)) {
    D.Edits.Undefined.push_back({Symbol, AssumedCount * sizeof(long), 16});
    return llvm::formatv("long {0}[{1}] __asm__(\"{2}\");",
                         D.freshName(V.getName() + "_storage"), AssumedCount,
                         Symbol);
  }

  const Speller Spell{D.Unit, D.Asked.Hidden, V.isStaticDataMember()};
  const std::optional<std::string> Scope = Spell.scope(*V.getDeclContext());
  const std::optional<Declarator> Spelled = Spell.type(T);
  const std::string Key = "define " + Symbol;
  if (!Spelled || T->isReferenceType() || D.isRejected(Key)) {
    D.Warnings.push_back("no given file defines '" +
                         V.getQualifiedNameAsString() + "', and no test can");
    return "";
  }
  const bool IsPlain = T.isTrivialType(AST) && !V.getAnyInitializer();
  const bool IsAggregate = T->isRecordType() || T->isArrayType();
  std::string Text = Spelled->declare(Scope.value_or("") + V.getName());
  if (D.Unit.IsCXX && IsPlain && T.isConstant(AST))
    Text = (V.isStaticDataMember() ? "" : "extern ") + Text +
           (IsAggregate           ? " = {}"
            : T->isEnumeralType() ? " = " + Spelled->alone() + "()"
                                  : " = 0");
  if (V.getTLSKind() != VarDecl::TLS_None)
    Text = (V.getTLSKind() == VarDecl::TLS_Dynamic ? "thread_local "
                                                   : "__thread ") +
           Text;
  Text += ';';

  // Clang would take a const one at its word, and the real one is not zero.
  if (IsPlain)
    D.Edits.Undefined.push_back(
        {Symbol, uint64_t(AST.getTypeSizeInChars(T).getQuantity()),
         uint64_t(AST.getDeclAlign(&V).getQuantity())});
  else
    D.Pieces.push_back({Piece::Kind::Variable, Key, Text});
  return Text;
}

static bool hasConstPart(const ASTContext &AST, QualType T) {
  const RecordDecl *Record = AST.getBaseElementType(T)->getAsRecordDecl();
  return T.isConstant(AST) || AST.getBaseElementType(T).isConstQualified() ||
         (Record && !Record->isInStdNamespace() &&
          llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
            return hasConstPart(AST, Field->getType());
          }));
}

static bool canBeSet(const Draft &D, const VarDecl &V, QualType T) {
  const ASTContext &AST = D.Unit.AST;
  return !T->isReferenceType() && isComplete(D.Unit, T) &&
         !hasConstPart(AST, T) && isData(D, T) &&
         kindOf(D, AST.getBaseElementType(T)) != Type::Kind::Opaque &&
         V.getStorageClass() != SC_Register &&
         !isa<VarTemplateSpecializationDecl>(V) &&
         !D.Asked.References.contains(D.Unit.pathOf(V));
}

static void addVariable(Draft &D, const VarDecl &V) {
  const QualType T = finalType(D, V);
  Global G{.Symbol = D.Unit.symbolOf(V), .IsUndefined = isUndefined(D, V)};
  const bool IsUsed =
      V.isUsed() || D.Asked.Missing.contains(G.Symbol) ||
      llvm::any_of(D.Asked.Options.Assumptions, [&](StringRef Flag) {
        return V.hasDefinition() && Flag.contains(V.getName());
      });
  if (!IsUsed ||
      (D.Asked.Options.Sequences.HasDriver && D.Unit.pathOf(V) == D.Asked.Path))
    return;
  if (G.IsUndefined && (G.Definition = define(D, V, T)).empty())
    return;

  const std::optional<std::string> Name = D.Spell.name(V);
  if (!Name || !canBeSet(D, V, T) || D.isWholeProgram() ||
      (!G.IsUndefined && !V.hasDefinition()) || D.isRejected("keep " + *Name)) {
    if (G.IsUndefined)
      D.Includes.Definitions.push_back(G.Definition);
    return;
  }
  G.Name = *Name;
  G.Type = addType(D, T);
  G.IsVolatile = D.Unit.AST.getBaseElementType(T).isVolatileQualified();
  D.keep(G.Name);
  D.Api.Globals.push_back(std::move(G));
}

static Error addFeature(Draft &D, const VarDecl &V,
                        const FeatureVariable &Feature) {
  const QualType T = V.getType();
  const bool IsConstant = T.isConstant(D.Unit.AST);
  const std::optional<std::string> Name = D.Spell.name(V);
  const std::optional<Declarator> Spelled =
      D.Spell.type(T.getUnqualifiedType());
  if (!T->isIntegralOrEnumerationType() || !Name || !Spelled)
    return llvm::createStringError(
        "the variable '" + Feature.Name +
        "' cannot be a feature: it must be an integer that a test can name");
  if (IsConstant && !isUndefined(D, V))
    return llvm::createStringError(
        "the feature '" + Feature.Name +
        "' is a constant of the source, which no build can change; take its "
        "value from a macro, and name that");
  const std::string Value = D.Unit.IsCXX ? "static_cast<" + Spelled->alone() +
                                               ">(" + Feature.Macro + ")"
                                         : Feature.Macro;
  if (isUndefined(D, V)) {
    const std::string Text = define(D, V, T);
    D.Includes.Definitions.push_back(
        (StringRef(Text).split(" = ").first.rtrim(';') + " = " + Value + ";")
            .str());
  } else {
    D.Includes.Settings.push_back(*Name + " = " + Value);
  }
  D.Edits.Switches.emplace_back(D.Unit.symbolOf(V), Feature.Switch);
  return Error::success();
}

Error addVariables(Draft &D) {
  llvm::SetVector<const VarDecl *> All = D.Unit.Variables;
  bool ReadsInput = false;
  for (const NamedDecl *Named : D.Unit.Named) {
    ReadsInput |= readsStandardInput(identifierOf(*Named));
    if (const auto *V = dyn_cast<VarDecl>(Named); V && D.Unit.isUsers(*V))
      All.insert(V);
  }
  const std::vector<FeatureVariable> &Features =
      D.Asked.Options.FeatureVariables;
  for (const VarDecl *V : All) {
    if (!V->getIdentifier())
      continue;
    auto Feature = llvm::find_if(
        Features, [&](auto &Each) { return Each.Name == V->getName(); });
    if (Feature == Features.end())
      addVariable(D, *V);
    else if (Error E = addFeature(D, *V, *Feature))
      return E;
  }

  if (const auto *Input = dyn_cast_or_null<VarDecl>(D.Unit.lookUp("stdin"));
      ReadsInput && Input && !Input->hasDefinition()) {
    D.keep("stdin");
    D.Api.Globals.push_back({Global::Kind::Variable, "stdin",
                             addType(D, Input->getType()), "stdin"});
  }
  return Error::success();
}

} // namespace gbt
