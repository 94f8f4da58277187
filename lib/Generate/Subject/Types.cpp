// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Types.h"
#include "Abilities.h"
#include "Lengths.h"
#include "Names.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::formatv;
using Kind = Type::Kind;

namespace {

/// In these, {0} is the container's type; `from` and `count` are the elements
/// that it is made of, and `it` is the one that is listed.
struct ContainerForm {
  StringRef Names;
  const char *Make, *List;
};

} // namespace

constexpr const char *FromRange =
    "::new ((__gbt_place *)__gbt_out) {0}(from, from + count);";
constexpr const char *ListView =
    "::__gbt_list_view(it.size() ? &*it.begin() : 0, it.size(), into, room);";
constexpr ContainerForm ContainerForms[] = {
    {"basic_string vector deque list set multiset map multimap", FromRange,
     "::__gbt_list(it, into, room);"},
    {"unordered_set unordered_multiset unordered_map unordered_multimap",
     FromRange, ""},
    {"basic_string_view span",
     "::new ((__gbt_place *)__gbt_out) {0}(from, count);", ListView},
    // Only the compiler can construct one.
    {"initializer_list",
     "((void **)__gbt_out)[0] = (void *)from;"
     "((__gbt_size *)__gbt_out)[1] = count; (void)sizeof({0});",
     ListView},
    {"optional",
     "if (count) ::new ((__gbt_place *)__gbt_out) {0}(*from);"
     "else ::new ((__gbt_place *)__gbt_out) {0}();",
     "if (it && room) *into = __builtin_addressof(*it);"}};

static const ContainerForm *formOf(QualType T) {
  const StringRef Name = standardName(T);
  for (const ContainerForm &Form : ContainerForms)
    if (llvm::is_contained(llvm::split(Form.Names, ' '), Name))
      return &Form;
  return nullptr;
}

static std::string keyOf(StringRef Operation, QualType T) {
  return formatv("{0} {1}", Operation,
                 T.getCanonicalType().getUnqualifiedType().getAsOpaquePtr());
}

static QualType elementOf(const Draft &D, QualType Container) {
  if (!standardName(Container).ends_with("map"))
    if (const auto *Written = Container->getAs<TemplateSpecializationType>();
        Written && !Written->isTypeAlias() &&
        !Written->template_arguments().empty())
      return Written->template_arguments().front().getAsType();
  return memberType(D.Unit, Container, "value_type");
}

static bool isContainer(const Draft &D, QualType T) {
  if (!formOf(T) || D.isRejected(keyOf("make", T)) || !D.Spell.type(T))
    return false;
  if (standardName(T) == "span") {
    const auto &Arguments =
        cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl())
            ->getTemplateArgs();
    if (!Arguments[1].getAsIntegral().isAllOnes())
      return false;
  }
  const QualType Element = elementOf(D, T);
  return !Element.isNull() && canCopy(D.Unit, Element);
}

/// Whether a struct with a member of the type \p T can be filled in.
static bool canBeField(const Draft &D, QualType T, bool IsInUnion) {
  T = D.Unit.AST.getBaseElementType(T);
  if (T->isReferenceType() || T->isMemberPointerType())
    return false;
  if (IsInUnion && !T.isTriviallyCopyableType(D.Unit.AST))
    return false;
  return kindOf(D, T) != Kind::Class || canCopy(D.Unit, T);
}

static Kind kindOfRecord(const Draft &D, QualType T, const RecordDecl &Record) {
  if (!D.Spell.isVisible(Record) ||
      D.Asked.Hidden.contains(D.Unit.pathOf(Record)) ||
      isArgumentList(D.Unit.AST, D.Unit.AST.getPointerType(T)))
    return Kind::Opaque;
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  const StringRef Standard = standardName(T);
  if (isContainer(D, T))
    return Kind::Container;
  if (Class && Standard != "pair" &&
      (!Class->isAggregate() ||
       matchesAny(D.Asked.Options.Sequences.Classes,
                  Class->getQualifiedNameAsString()) ||
       Class->isLambda() || !canDestroy(D.Unit, T)))
    return Kind::Class;
  // The likes of pthread_mutex_t and mbstate_t start as zero.
  if (!D.Unit.isUsers(Record) && Standard != "array" &&
      llvm::all_of(Record.fields(), [](const FieldDecl *Field) {
        return Field->getName().starts_with("_");
      }))
    return !Class || Class->isTrivial() ? Kind::Opaque : Kind::Class;

  auto Fits = [&](QualType Part) {
    return canBeField(D, Part, Record.isUnion());
  };
  if (Class && !(llvm::all_of(Class->fields(),
                              [&](const auto *Field) {
                                return Fits(Field->getType());
                              }) &&
                 (Standard == "pair" ||
                  llvm::all_of(Class->bases(), [&](const auto &Base) {
                    return Fits(Base.getType());
                  }))))
    return Kind::Class;
  return Record.isUnion() ? Kind::Union : Kind::Struct;
}

Kind kindOf(const Draft &D, QualType T) {
  const ASTContext &AST = D.Unit.AST;
  if (auto Known = D.FirstTypes.find(
          T.getCanonicalType().getUnqualifiedType().getAsOpaquePtr());
      Known != D.FirstTypes.end())
    return D.Api[Known->second].Is;
  if (const auto *Atomic = T->getAs<AtomicType>())
    return Atomic->getValueType()->isScalarType()
               ? kindOf(D, Atomic->getValueType())
               : Kind::Opaque;
  if (T->isVoidType())
    return Kind::Void;
  if (T->isFunctionType())
    return Kind::Function;
  if (T->isReferenceType())
    return Kind::Reference;
  if (T->isPointerType())
    return Kind::Pointer;
  if (!AST.getFILEType().isNull() &&
      AST.hasSameUnqualifiedType(T, AST.getFILEType()))
    return Kind::Stream;
  if (T->isIncompleteArrayType())
    return Kind::Array;
  if (T->isVariablyModifiedType() || !isComplete(D.Unit, T))
    return Kind::Opaque;
  if (T->isArrayType())
    return Kind::Array;
  if (T->isEnumeralType())
    return Kind::Enum;
  if (T->isBooleanType())
    return Kind::Bool;
  if (T->isIntegerType() && !T->isBitIntType())
    return Kind::Integer;
  for (QualType Float : {AST.FloatTy, AST.DoubleTy, AST.LongDoubleTy})
    if (AST.hasSameUnqualifiedType(T, Float))
      return Kind::Float;
  const RecordDecl *Record = T->getAsRecordDecl();
  return Record ? kindOfRecord(D, T, *Record) : Kind::Opaque;
}

static bool isData(const Draft &D, QualType T,
                   llvm::DenseSet<const RecordDecl *> &Seen) {
  T = D.Unit.AST.getBaseElementType(T);
  const Kind Is = kindOf(D, T);
  if (Is == Kind::Container)
    return isData(D, elementOf(D, T), Seen);
  if (Is != Kind::Struct)
    return Is != Kind::Class && Is != Kind::Reference;
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Seen.insert(Record).second)
    return true;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record);
      Class && standardName(T) != "pair")
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!isData(D, Base.getType(), Seen))
        return false;
  return llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
    return isData(D, Field->getType(), Seen);
  });
}

bool isData(const Draft &D, QualType T) {
  llvm::DenseSet<const RecordDecl *> Seen;
  return isData(D, T, Seen);
}

static void describeEnum(const Draft &D, const EnumDecl &Enum, Type &Result) {
  for (const EnumConstantDecl *Constant : Enum.enumerators())
    if (std::optional<std::string> Name = D.Spell.name(*Constant))
      Result.Enumerators.push_back(
          {*Name, Constant->getInitVal()
                      .extOrTrunc(std::min<unsigned>(Result.Size * 8, 64))
                      .getZExtValue()});
  if (!D.Unit.IsCXX || Enum.isFixed())
    return;
  const unsigned Negative = Enum.getNumNegativeBits();
  Result.ValueBits =
      std::max({Negative, Enum.getNumPositiveBits() + (Negative > 0), 1U});
}

static void describeFields(Draft &D, QualType T, Type &Result) {
  const ASTContext &AST = D.Unit.AST;
  const RecordDecl &Record = *T->getAsRecordDecl();
  const ASTRecordLayout &Layout = AST.getASTRecordLayout(&Record);
  std::vector<Sibling> Siblings;
  auto Add = [&](Member Field, QualType Of) {
    Field.Type = addType(D, Of);
    Field.IsConst = Of.isConstant(AST);
    Result.HasInitializers |= D.Api[Field.Type].HasInitializers;
    Siblings.push_back({Field.Name, Of});
    Result.Fields.push_back(std::move(Field));
  };

  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
      Class && standardName(T) != "pair")
    for (const CXXBaseSpecifier &Base : Class->bases())
      Add({.BitOffset = uint64_t(AST.toBits(Layout.getBaseClassOffset(
               Base.getType()->getAsCXXRecordDecl())))},
          Base.getType());
  for (const FieldDecl *Field : Record.fields()) {
    if (Field->isUnnamedBitField())
      continue;
    Result.HasInitializers |= Field->hasInClassInitializer();
    Add({.Name = standardName(T) == "array" ? "" : Field->getName().str(),
         .BitOffset = Layout.getFieldOffset(Field->getFieldIndex()),
         .BitWidth = Field->isBitField()
                         ? uint32_t(Field->getBitWidth()
                                        ->EvaluateKnownConstInt(AST)
                                        .getZExtValue())
                         : 0},
        Field->getType());
  }
  if (Result.Is == Kind::Struct)
    for (auto [Field, Length] :
         llvm::zip_equal(Result.Fields, findLengths(AST, Siblings, nullptr)))
      Field.Length = Length;
}

static void describeBases(Draft &D, const CXXRecordDecl &Class,
                          const CXXRecordDecl &Part, CharUnits Offset,
                          Type &Result) {
  const ASTContext &AST = D.Unit.AST;
  for (const CXXBaseSpecifier &Specifier : Part.bases()) {
    const CXXRecordDecl &Base = *Specifier.getType()->getAsCXXRecordDecl();
    if (Specifier.isVirtual() || Specifier.getAccessSpecifier() != AS_public ||
        (!D.Unit.isUsers(Base) && identifierOf(Base).starts_with("_")))
      continue;
    const CharUnits At =
        Offset + AST.getASTRecordLayout(&Part).getBaseClassOffset(&Base);
    CXXBasePaths Paths;
    Class.isDerivedFrom(&Base, Paths);
    if (!Paths.isAmbiguous(
            AST.getCanonicalType(Specifier.getType()).getUnqualifiedType()))
      Result.Bases.push_back(
          {addType(D, Specifier.getType()), uint64_t(At.getQuantity())});
    describeBases(D, Class, Base, At, Result);
  }
}

/// Adds the thunks of the first of the types that are the same.
static void addOperations(Draft &D, QualType T, Type &Result) {
  const std::optional<std::string> Word = D.word(T);
  if (!D.Unit.IsCXX || !Word || Result.Size == 0 || Result.Is == Kind::Opaque)
    return;
  const std::string Object = "*(" + *Word + " *)__gbt_in[0]";
  if (T.isDestructedType() && canDestroy(D.Unit, T))
    Result.Destroy =
        D.addThunk(keyOf("destroy", T), "::__gbt_destroy(" + Object + ");");
  if (T->isRecordType() && canCopy(D.Unit, T) &&
      (Result.Is == Kind::Class || !T.isTriviallyCopyableType(D.Unit.AST)))
    Result.Copy =
        D.addThunk(keyOf("copy", T),
                   formatv("::new ((__gbt_place *)__gbt_out) {0}(*(const {0} "
                           "*)__gbt_in[0]);",
                           *Word));
  if (Result.Is != Kind::Container)
    return;

  const ContainerForm &Form = *formOf(T);
  const QualType Element = elementOf(D, T).getUnqualifiedType();
  Result.Make =
      D.addThunk(keyOf("make", T),
                 formatv("typedef {0} __gbt_made; {1} *from = *({1} "
                         "**)__gbt_in[0]; __gbt_size count = *(__gbt_size "
                         "*)__gbt_in[1]; {2}",
                         *Word, D.word(Element).value_or(""),
                         formatv(Form.Make, "__gbt_made").str()));
  const bool HasBits = standardName(T) == "vector" && Element->isBooleanType();
  Result.List = D.addThunk(
      keyOf("list", T),
      formatv("const {0} &it = {1}; const void **into = *(const void "
              "***)__gbt_in[1]; __gbt_size room = *(__gbt_size *)__gbt_in[2]; "
              "{2} *(__gbt_size *)__gbt_out = it.{3}();",
              *Word, Object, HasBits ? "" : Form.List,
              standardName(T) == "optional" ? "has_value" : "size"));
}

/// All that needs no other entry of the table.
static Type outline(Draft &D, QualType T) {
  const ASTContext &AST = D.Unit.AST;
  Type Result{kindOf(D, T)};
  if (std::optional<Declarator> Spelled = D.Spell.type(T)) {
    Result.Before = Spelled->Before;
    Result.After = Spelled->After;
  }
  if (Result.isIndirect()) {
    Result.Size = Result.Alignment = sizeof(void *);
  } else if (T->isIncompleteArrayType()) {
    Result.Alignment = AST.getTypeAlignInChars(T).getQuantity();
  } else if (T->isObjectType() && !T->isVariablyModifiedType() &&
             isComplete(D.Unit, T)) {
    Result.Size = AST.getTypeSizeInChars(T).getQuantity();
    Result.Alignment = AST.getTypeAlignInChars(T).getQuantity();
  }

  const QualType Value = T.getAtomicUnqualifiedType();
  Result.IsSigned = Value->isSignedIntegerOrEnumerationType();
  Result.IsText = AST.hasSameType(Value, AST.CharTy);
  Result.IsMoved = T->isRValueReferenceType();
  if (Result.Is == Kind::Enum)
    describeEnum(D, *cast<EnumDecl>(Value->getAsTagDecl()), Result);
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(T))
    Result.Count = Array->getZExtSize();
  return Result;
}

static void describeParts(Draft &D, QualType T, Type &Result) {
  const ASTContext &AST = D.Unit.AST;
  QualType Element;
  if (Result.isIndirect()) {
    Element = T.getAtomicUnqualifiedType()->getPointeeType();
  } else if (Result.Is == Kind::Array) {
    Element = AST.getAsArrayType(T)->getElementType();
  } else if (Result.Is == Kind::Container) {
    Element = elementOf(D, T);
    Result.IsText = standardName(T).starts_with("basic_string") &&
                    AST.hasSameType(Element, AST.CharTy);
    Result.Count = standardName(T) == "optional";
  } else if (Result.Is == Kind::Struct || Result.Is == Kind::Union) {
    describeFields(D, T, Result);
  }
  if (!Element.isNull()) {
    Result.Element = addType(D, Element);
    Result.IsElementConst = Element.isConstant(AST);
    if (Result.Is == Kind::Array)
      Result.HasInitializers = D.Api[Result.Element].HasInitializers;
  }
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
      Class && (Result.Is == Kind::Class || Result.Is == Kind::Struct))
    describeBases(D, *Class, *Class, CharUnits::Zero(), Result);
}

TypeIndex addType(Draft &D, QualType T) {
  Qualifiers Dropped;
  T = D.Unit.AST.getUnqualifiedArrayType(T, Dropped);
  void *const Canonical = T.getCanonicalType().getAsOpaquePtr();
  const TypeIndex Index = D.Api.Types.size();
  auto [Known, IsNew] = D.KnownTypes.try_emplace(
      {Canonical, D.Spell.type(T).value_or(Declarator()).alone(), 0}, Index);
  if (!IsNew)
    return Known->second;

  Type Result = outline(D, T);
  Result.Canonical = D.FirstTypes.try_emplace(Canonical, Index).first->second;
  if (Result.Canonical == Index) {
    addOperations(D, T, Result);
  } else {
    const Type &First = D.Api[Result.Canonical];
    std::tie(Result.Destroy, Result.Copy, Result.Make, Result.List) =
        std::tie(First.Destroy, First.Copy, First.Make, First.List);
  }
  // The parts may lead back to this type.
  D.Api.Types.push_back(Result);
  D.ClangTypes.push_back(T);
  describeParts(D, T, Result);
  D.Api.Types[Index] = std::move(Result);
  return Index;
}

QualType passedAs(const Draft &D, QualType T) {
  const ASTContext &AST = D.Unit.AST;
  // A test cannot name the rows of `int a[n][m]`.
  if (T->isVariablyModifiedType() && T->isPointerType() && !D.Unit.IsCXX)
    return AST.VoidPtrTy;
  T = T.getUnqualifiedType();
  if (!T->isRecordType() || (kindOf(D, T) != Kind::Class &&
                             !(isComplete(D.Unit, T) && T.isDestructedType())))
    return T;
  return canCopy(D.Unit, T) ? AST.getLValueReferenceType(T.withConst())
                            : AST.getRValueReferenceType(T);
}

TypeIndex addParameterType(Draft &D, QualType T, const ParmVarDecl *Declared) {
  const TypeIndex Plain = addType(D, T);
  if (!Declared || !T->isPointerType())
    return Plain;
  Type Refined = D.Api[Plain];
  if (const ConstantArrayType *Array =
          D.Unit.AST.getAsConstantArrayType(Declared->getOriginalType()))
    Refined.Count = Array->getZExtSize();
  if (T->isVoidPointerType())
    if (QualType Meant = meantElement(*Declared);
        !Meant.isNull() && D.Spell.type(Meant))
      Refined.Element = addType(D, Meant);

  if (Refined.Count == 0 && Refined.Element == D.Api[Plain].Element)
    return Plain;
  auto [Known, IsNew] = D.KnownTypes.try_emplace(
      {nullptr, formatv("{0} {1}", Plain, Refined.Element), Refined.Count},
      D.Api.Types.size());
  if (IsNew) {
    D.Api.Types.push_back(std::move(Refined));
    D.ClangTypes.push_back(T);
  }
  return Known->second;
}

} // namespace gbt
