// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Speller.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

using namespace clang;
using Text = std::optional<std::string>;

bool isArgumentList(const ASTContext &AST, QualType T) {
  const QualType List = AST.getBuiltinVaListType();
  return !List->isPointerType() &&
         AST.hasSameUnqualifiedType(AST.getAdjustedParameterType(T),
                                    AST.getAdjustedParameterType(List));
}

bool Speller::isVisible(const Decl &D) const {
  return Hidden.empty() || llvm::any_of(D.redecls(), [&](const Decl *Each) {
           return !Hidden.contains(Unit.pathOf(*Each));
         });
}

bool Speller::canName(const NamedDecl &D) const {
  const MacroFacts *Macro = Unit.macro(identifierOf(D));
  if (Macro && !Macro->IsFunctionLike && !Macro->IsIdentity)
    return false;
  return IgnoresAccess || D.getAccess() == AS_public ||
         D.getAccess() == AS_none;
}

Text Speller::scope(const DeclContext &Context) const {
  if (!Unit.IsCXX || Context.isTranslationUnit())
    return "";
  if (const auto *Tag = dyn_cast<TagDecl>(&Context);
      Tag && !Context.isTransparentContext()) {
    Text Name = className(*Tag);
    return Name ? *Name + "::" : Name;
  }
  if (Context.isFunctionOrMethod())
    return std::nullopt;
  Text Outer = scope(*Context.getParent());
  const auto *Space = dyn_cast<NamespaceDecl>(&Context);
  if (!Outer || !Space || Space->isAnonymousNamespace() || Space->isInline())
    return Outer;
  return *Outer + Space->getName().str() + "::";
}

Text Speller::name(const NamedDecl &D) const {
  Text Scope = scope(*D.getDeclContext());
  if (!Scope || !D.getIdentifier() || !canName(D) || !isVisible(D) ||
      D.getParentFunctionOrMethod())
    return std::nullopt;
  return *Scope + D.getName().str();
}

Text Speller::arguments(ArrayRef<TemplateArgument> Arguments) const {
  SmallVector<std::string> Words;
  for (const TemplateArgument &Argument : Arguments) {
    Text Word;
    if (Argument.getKind() == TemplateArgument::Type) {
      if (auto Spelled = type(Argument.getAsType()))
        Word = Spelled->alone();
    } else if (Argument.getKind() == TemplateArgument::Pack) {
      Word = arguments(Argument.pack_elements());
    } else if (Argument.getKind() != TemplateArgument::Expression) {
      llvm::raw_string_ostream OS(Word.emplace());
      Argument.print(Unit.AST.getPrintingPolicy(), OS, /*IncludeType=*/false);
    }
    if (!Word)
      return std::nullopt;
    if (!Word->empty())
      Words.push_back(*Word);
  }
  std::string List = llvm::join(Words, ", ");
  if (List.ends_with(">") && !Unit.AST.getLangOpts().CPlusPlus11)
    List += ' ';
  return List;
}

Text Speller::className(const TagDecl &Tag) const {
  if (const TypedefNameDecl *Typedef = Tag.getTypedefNameForAnonDecl())
    return name(*Typedef);
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
  if (!Instance)
    return name(Tag);

  const ClassTemplateDecl &Template = *Instance->getSpecializedTemplate();
  const TemplateParameterList &Parameters = *Template.getTemplateParameters();
  const ArrayRef<TemplateArgument> All = Instance->getTemplateArgs().asArray();
  ArrayRef<TemplateArgument> Needed = All;
  while (!Needed.empty() &&
         isSubstitutedDefaultArgument(Unit.AST, Needed.back(),
                                      Parameters.getParam(Needed.size() - 1),
                                      All, Parameters.getDepth()))
    Needed = Needed.drop_back();
  Text Name = name(Template), List = arguments(Needed);
  if (!Name || !List)
    return std::nullopt;
  // The standard has a typedef for each of these.
  if (StringRef Rest = *Name;
      *List == "char" && Rest.consume_front("std::basic_") &&
      (Rest.starts_with("string") || Rest.ends_with("stream")))
    return ("std::" + Rest).str();
  return *Name + "<" + *List + ">";
}

Text Speller::ownName(const FunctionDecl &F) const {
  if (!canName(F))
    return std::nullopt;
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(&F)) {
    auto To = type(Conversion->getConversionType());
    return To ? "operator " + To->alone() : Text();
  }
  std::string Name = F.getDeclName().getAsString();
  const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs();
  if (!Arguments)
    return Name;
  Text List = arguments(Arguments->asArray());
  return List ? Name + (F.getIdentifier() ? "<" : " <") + *List + ">" : List;
}

Text Speller::sugarName(const clang::Type &T) const {
  if (const auto *Typedef = dyn_cast<TypedefType>(&T)) {
    const TypedefNameDecl &D = *Typedef->getDecl();
    // Nobody writes __uint32_t, or std::vector<int>::value_type.
    const bool IsInternal =
        !Unit.isUsers(D) &&
        (D.getDeclContext()->isRecord() ||
         (D.getName().starts_with("_") && !T.isRecordType() &&
          !isArgumentList(Unit.AST, QualType(&T, 0))));
    return IsInternal ? std::nullopt : name(D);
  }
  const auto *Written = dyn_cast<TemplateSpecializationType>(&T);
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(T.getAsCXXRecordDecl());
  if (!Written || Written->isTypeAlias() || !Instance)
    return std::nullopt;
  Text Name = name(*Instance->getSpecializedTemplate());
  Text List = arguments(Written->template_arguments());
  return Name && List ? *Name + "<" + *List + ">" : Text();
}

Text Speller::plainName(const clang::Type &T) const {
  if (const TagDecl *Tag = T.getAsTagDecl()) {
    Text Name = className(*Tag);
    // As `stat` does, a function may hide the struct.
    const bool NeedsKeyword =
        Tag->getIdentifier() &&
        (!Unit.IsCXX ||
         llvm::any_of(Tag->getDeclContext()->getRedeclContext()->lookup(
                          Tag->getDeclName()),
                      llvm::IsaPred<ValueDecl>));
    return Name && NeedsKeyword ? (Tag->getKindName() + " " + *Name).str()
                                : Name;
  }
  if (const auto *Atomic = dyn_cast<AtomicType>(&T)) {
    auto Value = type(Atomic->getValueType());
    return Value ? "_Atomic(" + Value->alone() + ")" : Text();
  }
  if (T.isNullPtrType())
    return Unit.IsCXX ? "decltype(nullptr)" : "typeof(nullptr)";
  if (!isa<BuiltinType, ComplexType, BitIntType, VectorType>(T))
    return std::nullopt;
  PrintingPolicy Policy(Unit.AST.getLangOpts());
  if (const MacroFacts *Bool = Unit.macro("bool"))
    Policy.Bool |= Bool->IsSystem;
  return QualType(&T, 0).getAsString(Policy);
}

Text Speller::parameters(const FunctionType &Function, ArrayRef<QualType> Types,
                         ArrayRef<std::string> Names) const {
  SmallVector<std::string> Words;
  for (auto [Position, T] : llvm::enumerate(Types)) {
    auto Spelled = type(T);
    if (!Spelled)
      return std::nullopt;
    Words.push_back(Names.empty() ? Spelled->alone()
                                  : Spelled->declare(Names[Position]));
  }
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  if (Prototype && Prototype->isVariadic())
    Words.emplace_back("...");
  if (Words.empty() && !Unit.IsCXX && Prototype)
    Words.emplace_back("void");
  std::string List = "(" + llvm::join(Words, ", ") + ")";
  if (!Prototype)
    return List;

  if (Prototype->getMethodQuals().hasQualifiers())
    List += " " + Prototype->getMethodQuals().getAsString();
  if (Prototype->getRefQualifier() != RQ_None)
    List += Prototype->getRefQualifier() == RQ_LValue ? " &" : " &&";
  switch (Prototype->getExceptionSpecType()) {
  case EST_BasicNoexcept:
  case EST_NoexceptTrue:
    return List + " noexcept";
  case EST_NoexceptFalse:
    return List + " noexcept(false)";
  case EST_DynamicNone:
  case EST_Dynamic:
    Words.clear();
    for (QualType Thrown : Prototype->exceptions())
      Words.push_back(type(Thrown).value_or(Declarator()).alone());
    return List + " throw(" + llvm::join(Words, ", ") + ")";
  default:
    return List;
  }
}

static std::string words(Qualifiers Quals) {
  return std::string(Quals.hasConst() ? "const " : "") +
         (Quals.hasVolatile() ? "volatile " : "");
}

/// Spells a type that is built on another.
std::optional<Declarator> Speller::derived(const clang::Type &T,
                                           Qualifiers Quals) const {
  std::optional<Declarator> Inner;
  if (const auto *Array = dyn_cast<ArrayType>(&T)) {
    Inner = type(Unit.AST.getQualifiedType(Array->getElementType(), Quals));
    if (!Inner || !isa<ConstantArrayType, IncompleteArrayType>(T))
      return std::nullopt;
    const auto *Sized = dyn_cast<ConstantArrayType>(Array);
    return Declarator{Inner->Before,
                      "[" + (Sized ? llvm::utostr(Sized->getZExtSize()) : "") +
                          "]" + Inner->After};
  }
  if (const auto *Function = dyn_cast<FunctionType>(&T)) {
    const auto *Prototype = dyn_cast<FunctionProtoType>(Function);
    Inner = type(Function->getReturnType());
    Text List = parameters(
        *Function,
        Prototype ? Prototype->getParamTypes() : ArrayRef<QualType>(), {});
    if (!Inner || !List)
      return std::nullopt;
    return Declarator{Inner->Before, *List + Inner->After};
  }

  if (!isa<PointerType, ReferenceType>(T) ||
      !(Inner = type(T.getPointeeType())))
    return std::nullopt;
  if (!Inner->After.empty() && Inner->After.front() != ')')
    *Inner = {Inner->Before + "(", ")" + Inner->After};
  Inner->Before += isa<PointerType>(T)           ? "*" + words(Quals)
                   : isa<LValueReferenceType>(T) ? "&"
                                                 : "&&";
  return Inner;
}

std::optional<Declarator> Speller::type(QualType T) const {
  Qualifiers Quals;
  while (true) {
    Quals += T.getLocalQualifiers();
    const clang::Type &Bare = *T.getTypePtr();
    if (Text Name = sugarName(Bare))
      return Declarator{words(Quals) + *Name + " "};
    const auto *Decayed = dyn_cast<DecayedType>(&Bare);
    T = Decayed && isArgumentList(Unit.AST, T)
            ? Decayed->getOriginalType()
            : Bare.getLocallyUnqualifiedSingleStepDesugaredType();
    if (T != QualType(&Bare, 0))
      continue;
    if (Text Name = plainName(Bare))
      return Declarator{words(Quals) + *Name + " "};
    return derived(Bare, Quals);
  }
}

} // namespace gbt
