// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Abilities.h"
#include "Drafting.h"
#include "Names.h"
#include "StubText.h"
#include "Types.h"
#include "clang/AST/CXXInheritance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::formatv;

static void addMaker(Draft &D, Callable::Kind Is, QualType Made,
                     const Twine &Spelling, std::vector<Sibling> Parameters) {
  std::string Key = ("maker " + Spelling).str();
  for (const Sibling &Parameter : Parameters) {
    if (!D.word(Parameter.Type))
      return;
    Key += *D.word(Parameter.Type);
  }
  const bool IsExact = llvm::any_of(Parameters, [](const Sibling &Each) {
    return !Each.Type.getNonReferenceType()->isRecordType();
  });
  addCall(D,
          {{.Is = Is,
            .Name = StringRef(Spelling.str()).split('<').first.str(),
            .Spelling = Spelling.str(),
            .IsOverloaded = IsExact},
           std::move(Parameters),
           Made},
          Key);
}

/// The parameters of each way to construct a \p T.
static std::vector<std::vector<Sibling>> waysToMake(Draft &D, QualType T) {
  std::vector<std::vector<Sibling>> Ways;
  if (T->isArrayType() || !isComplete(D.Unit, T))
    return Ways;
  if (kindOf(D, T) != Type::Kind::Class)
    return {{{"value", passedAs(D, T)}}};
  const CXXRecordDecl &Class = *T->getAsCXXRecordDecl();
  for (const CXXConstructorDecl *Constructor : constructorsOf(D.Unit, Class))
    if (D.Offered.lookup(Constructor) != NoIndex &&
        D.Offered.contains(Constructor) &&
        !Constructor->isCopyOrMoveConstructor())
      if (auto C = llvm::expectedToOptional(describeCall(D, *Constructor)))
        Ways.push_back(std::move(C->Parameters));
  return Ways;
}

/// Returns false if the element has first to get constructors of its own.
static bool addOwnerMakers(Draft &D, QualType Owner) {
  const QualType Element = firstArgument(Owner).getUnqualifiedType();
  const std::optional<Declarator> Spelled = D.Spell.type(Element);
  const bool IsShared = standardName(Owner) == "shared_ptr";
  if (!Spelled || (!IsShared && !D.Unit.AST.getLangOpts().CPlusPlus14))
    return true;
  if (!D.FirstTypes.contains(Element.getCanonicalType().getAsOpaquePtr())) {
    addType(D, Element);
    return false;
  }
  for (std::vector<Sibling> &Parameters : waysToMake(D, Element))
    addMaker(D, Callable::Kind::Function, Owner,
             formatv("std::make_{0}<{1}>", IsShared ? "shared" : "unique",
                     Spelled->alone()),
             std::move(Parameters));
  return true;
}

static QualType standardType(const Draft &D, StringRef Name) {
  for (const NamedDecl *Each : D.Unit.AtFileScope)
    if (const auto *Typedef = dyn_cast<TypedefNameDecl>(Each);
        Typedef && Each->getName() == Name && Each->isInStdNamespace() &&
        isComplete(D.Unit, Typedef->getUnderlyingType()))
      return D.Unit.typeOf(*Typedef);
  return {};
}

/// The types within a variant or a tuple; none if one is no plain object.
static std::vector<Sibling> partsOf(const Draft &D, QualType T) {
  std::vector<Sibling> Parts;
  const auto &Instance =
      *cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl());
  for (const TemplateArgument &Each :
       Instance.getTemplateArgs()[0].pack_elements()) {
    if (Each.getAsType()->isReferenceType() || Each.getAsType()->isArrayType())
      return {};
    Parts.push_back({"value", passedAs(D, Each.getAsType())});
  }
  return Parts;
}

/// Lets a test see what has been written to the stream \p T.
static void addTextOf(Draft &D, QualType T, QualType Text) {
  addCall(D,
          {{.Is = Callable::Kind::Method,
            .Name = "str",
            .Spelling = "str",
            .IsConst = true},
           {{"", D.Unit.AST.getLValueReferenceType(T.withConst())}},
           Text},
          "text of " + standardName(T));
}

static bool addStandardMakers(Draft &D, QualType T, const std::string &Name) {
  const ASTContext &AST = D.Unit.AST;
  const StringRef Standard = standardName(T);
  constexpr Callable::Kind Constructor = Callable::Kind::Constructor;
  if ((Standard == "unique_ptr" || Standard == "shared_ptr") &&
      !addOwnerMakers(D, T))
    return false;
  // By default a duration, for one, has no value.
  if (const CXXRecordDecl &Class = *T->getAsCXXRecordDecl();
      canMakeByDefault(D.Unit, T) && Standard != "random_device" &&
      (!Class.hasTrivialDefaultConstructor() || Class.isEmpty()))
    addMaker(D, Constructor, T, Name, {});

  const QualType Text = standardType(D, "string");
  auto AddFromText = [&] {
    if (!Text.isNull())
      addMaker(D, Constructor, T, Name, {{"text", passedAs(D, Text)}});
  };
  if (Standard == "function")
    addMaker(D, Constructor, T, Name,
             {{"target", AST.getPointerType(firstArgument(T))}});
  else if (Standard == "atomic" && isData(D, firstArgument(T)))
    addMaker(D, Constructor, T, Name, {{"value", firstArgument(T)}});
  else if (Name == "std::istringstream" || Name == "std::stringstream" ||
           Name == "std::runtime_error" || Name == "std::logic_error")
    AddFromText();
  else if (Standard == "tuple" && !partsOf(D, T).empty())
    addMaker(D, Constructor, T, Name, partsOf(D, T));
  else if (Standard == "variant")
    for (const Sibling &Alternative : partsOf(D, T))
      addMaker(D, Constructor, T, Name, {Alternative});
  else if (StringRef(Name).starts_with("std::chrono::duration<"))
    addMaker(D, Constructor, T, Name, {{"count", firstArgument(T)}});
  if (Name == "std::ostringstream" && !Text.isNull())
    addTextOf(D, T, Text);

  // These are abstract in all but name.
  for (auto [Base, Derived] : {std::pair("std::istream", "istringstream"),
                               std::pair("std::ostream", "ostringstream"),
                               std::pair("std::iostream", "stringstream")})
    if (Name == Base)
      if (QualType Stream = standardType(D, Derived); !Stream.isNull())
        addType(D, Stream);
  return true;
}

/// Defines a class below the abstract one \p Base, whose virtual functions are
/// stubs. It adds no field, and so has the layout of the base.
static void addMock(Draft &D, TypeIndex Base) {
  const CXXRecordDecl &Class = *D.ClangTypes[Base]->getAsCXXRecordDecl();
  const std::string BaseName = StringRef(D.Api[Base].Before).rtrim().str();
  const std::string Key = "mock " + BaseName;
  if (D.isRejected(Key))
    return;
  const std::string Name = D.freshName("Stub" + asIdentifier(Class.getName()));
  Stub Mock{Stub::Kind::Callback, Name, Name};
  std::string Members;

  const CXXConstructorDecl *Simplest = nullptr;
  for (const CXXConstructorDecl *Each : constructorsOf(D.Unit, Class))
    if (Each->getAccess() != AS_private && !Each->isCopyOrMoveConstructor() &&
        (!Simplest || Each->getNumParams() < Simplest->getNumParams()))
      Simplest = Each;
  if (!Simplest)
    return;
  Call Make{{.Is = Callable::Kind::Constructor, .Name = Name, .Spelling = Name},
            {},
            D.Unit.AST.VoidTy};
  SmallVector<std::string> Declared, Passed;
  for (const ParmVarDecl *Parameter : Simplest->parameters()) {
    std::optional<Declarator> Spelled = D.Spell.type(Parameter->getType());
    if (!Spelled)
      return;
    Passed.push_back(formatv("arg{0}", Passed.size() + 1));
    Declared.push_back(Spelled->declare(Passed.back()));
    Make.Parameters.push_back(
        {Parameter->getName().str(), passedAs(D, Parameter->getType())});
  }
  Members +=
      formatv("{0}({1}) : {2}({3}) {{}\n", Name, llvm::join(Declared, ", "),
              BaseName, llvm::join(Passed, ", "));

  CXXFinalOverriderMap Overriders;
  Class.getFinalOverriders(Overriders);
  llvm::SetVector<const CXXMethodDecl *> Pure;
  for (const auto &[Virtual, BySubobject] : Overriders)
    for (const auto &[Subobject, Finals] : BySubobject)
      if (const CXXMethodDecl *Final = Finals.front().Method;
          Final->isPureVirtual() && !isa<CXXDestructorDecl>(Final))
        Pure.insert(Final);
  for (const CXXMethodDecl *Method : Pure) {
    std::optional<StubText> Text = writeStub(
        D, {Stub::Kind::Undefined, Method->getNameAsString(),
            asIdentifier(modelName(*Method)), Method->getType(), Method});
    if (!Text)
      return;
    if (D.Unit.AST.getLangOpts().CPlusPlus11)
      Text->Definition.insert(Text->Head.size(), " override");
    Members += Text->Definition + "\n";
    llvm::append_range(Mock.Queues, Text->Queues);
  }
  Mock.Definition = "struct " + Name + " : " + BaseName + " {\n";
  for (StringRef Line : llvm::split(StringRef(Members).rtrim(), '\n'))
    Mock.Definition += formatv("  {0}\n", Line);
  Mock.Definition += "};";

  const TypeIndex Index = D.Api.Types.size();
  Type Made{.Is = Type::Kind::Class,
            .Before = Name + " ",
            .Canonical = Index,
            .Size = D.Api[Base].Size,
            .Alignment = D.Api[Base].Alignment,
            .Bases = D.Api[Base].Bases};
  Made.Bases.insert(Made.Bases.begin(), {Base, 0});
  D.Pieces.push_back(
      {Piece::Kind::Stub, Key,
       formatv("{0} typedef char __gbt_fits_{1}[sizeof({1}) == {2} ? 1 : -1];",
               Mock.Definition, Name, Made.Size)});
  Made.Destroy =
      D.addThunk(Key, "::__gbt_destroy(*(" + Name + " *)__gbt_in[0]);");
  D.Api.Types.push_back(std::move(Made));
  D.ClangTypes.emplace_back();
  D.Api.Stubs.push_back(std::move(Mock));
  D.Api.Callables[addCall(D, Make, Key)].Result = Index;
}

static bool needsMock(const Draft &D, const CXXRecordDecl &Class) {
  return Class.isAbstract() && D.Unit.isUsers(Class) &&
         llvm::none_of(D.Unit.Classes, [&](const CXXRecordDecl *Other) {
           return Other->isDerivedFrom(&Class) &&
                  !D.Asked.Hidden.contains(D.Unit.pathOf(*Other)) &&
                  !Other->isAbstract();
         });
}

void addMakers(Draft &D) {
  const TypeIndex Known = D.Api.Types.size();
  for (TypeIndex Index = 0; Index < Known; ++Index) {
    const QualType T = D.ClangTypes[Index];
    if (D.Api[Index].Is != Type::Kind::Class || T.isNull() ||
        D.Api[Index].Canonical != Index || D.Api[Index].Before.empty())
      continue;
    const CXXRecordDecl &Class = *T->getAsCXXRecordDecl();
    if (D.Tried.contains(&Class))
      continue;
    if (needsMock(D, Class))
      addMock(D, Index);
    else if ((Class.isInStdNamespace() ||
              Class.getQualifiedNameAsString() == "std::chrono::duration") &&
             !addStandardMakers(D, T,
                                D.Spell.type(T.getCanonicalType())
                                    .value_or(Declarator{D.Api[Index].Before})
                                    .alone()))
      continue;
    D.Tried.insert(&Class);
  }
}

static void addRelease(Draft &D, StringRef Name, QualType Pointer,
                       StringRef Operation) {
  const std::optional<std::string> Word = D.word(Pointer);
  const ThunkIndex Thunk =
      Word ? D.addThunk(Name + " " + *Word,
                        Operation + "(*(" + *Word + " *)__gbt_in[0]);")
           : NoIndex;
  if (Thunk != NoIndex)
    D.Api.Callables.push_back({.Is = Callable::Kind::Release,
                               .Name = Name.str(),
                               .Spelling = Name.str(),
                               .Parameters = {{.Type = addType(D, Pointer)}},
                               .Thunk = Thunk});
}

static void addPointable(Draft &D, StringRef Name) {
  const auto *F = dyn_cast_or_null<FunctionDecl>(D.Unit.lookUp(Name));
  if (!F || !D.Unit.isSystems(*F) || !F->isExternC() ||
      (F->isDefined() && D.Unit.isUsers(*F->getDefinition())))
    return;
  const ASTContext &AST = D.Unit.AST;
  for (const Type &T : D.Api.Types) {
    if (!T.isIndirect() || D.Api[T.Element].Is != Type::Kind::Function ||
        !AST.hasSameFunctionTypeIgnoringExceptionSpec(D.ClangTypes[T.Element],
                                                      F->getType()))
      continue;
    D.keep(Name);
    D.Api.Callables.push_back({.Name = Name.str(),
                               .Spelling = Name.str(),
                               .Signature = T.Element,
                               .Symbol = D.Unit.symbolOf(*F)});
    if (isIntercepted(Name) &&
        !llvm::is_contained(D.Includes.Intercepted, Name))
      D.Includes.Intercepted.push_back(Name.str());
    return;
  }
}

void addLibraryCallables(Draft &D) {
  for (StringRef Name : {"malloc", "calloc", "realloc", "free", "strcmp",
                         "strlen", "memcmp", "toupper"})
    addPointable(D, Name);
  if (llvm::any_of(D.Includes.Intercepted, isAllocator))
    addRelease(D, "free", D.Unit.AST.VoidPtrTy, "__builtin_free");

  llvm::SetVector<TypeIndex> Returned;
  for (const Callable &C : D.Api.Callables)
    if (D.Unit.UsesNew && D.Api[C.Result].Is == Type::Kind::Pointer)
      Returned.insert(D.Api[D.Api[C.Result].Element].Canonical);
  for (TypeIndex Index : Returned) {
    const QualType T = D.ClangTypes[Index];
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    // Through a base, only a virtual destructor would destroy the object.
    if (Class && D.Api[Index].Is != Type::Kind::Opaque &&
        D.Api[Index].Is != Type::Kind::Stream && canDestroy(D.Unit, T) &&
        (!Class->isPolymorphic() || Class->getDestructor()->isVirtual()))
      addRelease(D, "delete", D.Unit.AST.getPointerType(T), "delete");
  }
}

} // namespace gbt
