// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Abilities.h"
#include "Drafting.h"
#include "Flags.h"
#include "Names.h"
#include "Reactors.h"
#include "Types.h"
#include "clang/AST/TypeOrdering.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::formatv;

/// Defines a function that checks \p Expression, and returns a call of it.
static std::string addPrecondition(Draft &D, const Call &C, StringRef Flag,
                                   StringRef Expression) {
  const std::string Name = formatv("__gbt_precondition_{0}", D.Pieces.size());
  std::string Text = "static void " + Name + "(void **__gbt_in) {";
  if (const DeclContext *Space = C.Function->getEnclosingNamespaceContext();
      D.Unit.IsCXX)
    if (std::string Scope = D.Spell.scope(*Space).value_or(""); !Scope.empty())
      Text += formatv(" using namespace {0};", StringRef(Scope).drop_back(2));
  for (auto [Position, Parameter] : llvm::enumerate(C.Parameters))
    if (!Parameter.Name.empty() || !Parameter.Declared)
      Text += formatv(
          " {0} {1}{2} = {3};", *D.word(Parameter.Type.getNonReferenceType()),
          D.Unit.IsCXX ? "&" : "", Parameter.Declared ? Parameter.Name : "self",
          argumentOf(D, C, Position));
  Text += formatv(" __gbt_assume((\n{0}\n) ? 1 : 0); }", Expression);
  D.Pieces.push_back({Piece::Kind::Precondition, Flag.str(), Text});
  return Name + "(__gbt_in); ";
}

/// Statements that hold the arguments of `main` to what a system gives it.
static std::string assumeCommandLine(const Draft &D, const Call &C) {
  if (!C.Function->isMain() || C.Parameters.size() < 2)
    return "";
  return formatv("{{ int __gbt_at; __gbt_assume({0} > 0 && {1} && !{1}[{0}]); "
                 "for (__gbt_at = 0; __gbt_at < {0}; __gbt_at++) "
                 "__gbt_assume({1}[__gbt_at] != 0); } ",
                 argumentOf(D, C, 0), argumentOf(D, C, 1));
}

static void addEntry(Draft &D, const FunctionDecl &F, Call C) {
  std::string Before;
  for (StringRef Flag : D.Asked.Options.Assumptions) {
    auto [Pattern, Expression] = splitAssumption(Flag);
    if (!matchesName(Pattern, C.Described.Name))
      continue;
    D.Answered.insert(Flag);
    Before += addPrecondition(D, C, Flag, Expression);
  }
  C.Described.IsEntry = true;
  C.Described.HasPrecondition = !Before.empty();
  D.Offered[&F] = addCall(
      D, C, keyOf(F), assumeCommandLine(D, C) + Before + D.Asked.BeforeEntry);
}

Error addEntries(Draft &D) {
  auto IsUnderTest = [&](const FunctionDecl *F) {
    const FunctionDecl *Written = writtenDefinition(*F);
    return Written && !Written->isDefaulted() && !Written->isDeleted() &&
           !Written->isImplicit() && D.Unit.pathOf(*Written) == D.Asked.Path;
  };
  // In the order of the definitions, which the instances of a template share.
  std::multimap<unsigned, const FunctionDecl *> ByLine;
  for (const FunctionDecl *F : make_filter_range(D.Unit.Functions, IsUnderTest))
    ByLine.emplace(D.Unit.AST.getSourceManager().getExpansionLineNumber(
                       writtenDefinition(*F)->getLocation()),
                   F);
  const auto Own = llvm::make_second_range(ByLine);
  const std::vector<std::string> Patterns = D.Asked.Options.Functions;
  const bool IsProgram = Patterns.empty() && D.Includes.IsVerifierTask &&
                         llvm::any_of(Own, std::mem_fn(&FunctionDecl::isMain));

  const bool MakesSequences = D.Asked.Options.Sequences.areWanted();
  llvm::StringSet<> Entries;
  for (const FunctionDecl *F : Own) {
    const std::string Name = modelName(*F);
    D.Defined.insert(Name);
    Expected<Call> C = describeCall(D, *F);
    if (!C) {
      D.Uncallable.try_emplace(Name, toString(C.takeError()));
      continue;
    }
    Entries.insert(Name);
    if (!MakesSequences &&
        (IsProgram ? F->isMain()
                   : Patterns.empty() || matchesAny(Patterns, Name)))
      addEntry(D, *F, std::move(*C));
  }
  // One overload or instance is enough.
  std::erase_if(D.Uncallable,
                [&](const auto &Entry) { return Entries.count(Entry.first); });
  return MakesSequences ? addReactors(D) : Error::success();
}

namespace {

/// The classes and the types of functions that a draft has so far.
class Relevance {
public:
  explicit Relevance(const Draft &D) : D(D) {
    for (const Type &T : D.Api.Types)
      if (T.isIndirect() && D.Api[T.Element].Is == Type::Kind::Function)
        Pointed.insert(D.ClangTypes[T.Element].getCanonicalType());
  }

  bool has(QualType T) const {
    return D.FirstTypes.contains(
        T.getCanonicalType().getUnqualifiedType().getAsOpaquePtr());
  }

  /// An object of \p Class can stand in for one of the draft's.
  bool serves(const CXXRecordDecl &Class) const {
    return has(D.Unit.typeOf(Class)) ||
           llvm::any_of(Class.bases(), [&](const CXXBaseSpecifier &Base) {
             const CXXRecordDecl &Above = *Base.getType()->getAsCXXRecordDecl();
             return Base.getAccessSpecifier() == AS_public &&
                    Above.isPolymorphic() && serves(Above);
           });
  }

  bool serves(const FunctionDecl &F) const {
    auto Mentions = [&](QualType T) {
      while (!T->getPointeeType().isNull())
        T = T->getPointeeType();
      if (standardName(T).ends_with("_ptr"))
        T = firstArgument(T);
      return !T.isNull() && T->isRecordType() &&
             D.Unit.isUsers(*T->getAsRecordDecl()) && has(T);
    };
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&F))
      return has(D.Unit.typeOf(*Method->getParent())) ||
             (Method->isStatic() && Mentions(F.getReturnType()));
    if (D.Asked.Given.contains(D.Unit.pathOf(*writtenDefinition(F))))
      return true;
    return !F.getPrimaryTemplate() &&
           (Pointed.contains(F.getType().getCanonicalType()) ||
            Mentions(F.getReturnType()) ||
            llvm::any_of(F.parameters(), [&](const ParmVarDecl *Parameter) {
              return Mentions(Parameter->getType());
            }));
  }

private:
  const Draft &D;
  llvm::DenseSet<QualType> Pointed;
};

} // namespace

static void addHelper(Draft &D, const FunctionDecl &F) {
  if (!D.Offered.try_emplace(&F, NoIndex).second)
    return;
  if (std::optional<Call> C = llvm::expectedToOptional(describeCall(D, F)))
    D.Offered[&F] = addCall(D, *C, keyOf(F));
}

static void addConstructors(Draft &D, const CXXRecordDecl &Class) {
  const QualType T = D.Unit.typeOf(Class);
  if (Class.isAbstract() || kindOf(D, T) != Type::Kind::Class)
    return;
  // Its other constructors get their stubs once the class is in the draft.
  addType(D, T);
  for (const CXXConstructorDecl *Constructor : constructorsOf(D.Unit, Class)) {
    const bool Exists =
        Constructor->isDefaulted() || writtenDefinition(*Constructor) ||
        D.Stubbed.contains(Constructor) ||
        D.Asked.Libraries.Symbols.contains(D.Unit.symbolOf(*Constructor));
    const bool IsOfUse =
        !Constructor->isDefaulted() || Constructor->isDefaultConstructor() ||
        (Constructor->isCopyConstructor() && canCopy(D.Unit, T));
    if (Exists && IsOfUse)
      addHelper(D, *Constructor->getCanonicalDecl());
  }
}

void addHelpers(Draft &D) {
  const Relevance Relevant(D);
  for (const CXXRecordDecl *Class : D.Unit.Classes)
    if (Relevant.serves(*Class) && D.Spell.type(D.Unit.typeOf(*Class)) &&
        !D.Asked.References.contains(D.Unit.pathOf(*Class)))
      addConstructors(D, *Class);
  for (const FunctionDecl *F : D.Unit.Functions) {
    const FunctionDecl *Written = writtenDefinition(*F);
    if (Written && !D.Offered.contains(F) && !Written->isDefaulted() &&
        !F->isMain() && !isa<CXXConstructorDecl>(F) &&
        !D.Asked.References.contains(D.Unit.pathOf(*Written)) &&
        (!D.Sequences || F->isExternallyVisible()) && Relevant.serves(*F))
      addHelper(D, *F);
  }
}

} // namespace gbt
