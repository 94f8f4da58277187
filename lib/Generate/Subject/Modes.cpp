// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the variable that --mode names, and the values that it can have.

#include "Flags.h"
#include "Names.h"
#include "Reactors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace gbt {

using namespace clang;
using llvm::formatv;

/// Each two of them are a goal.
constexpr size_t MostModes = 64;

namespace {

/// What a path such as `s->link.phase` or `self.phase()` leads to.
struct Destination {
  QualType Type;
  /// Its place within the state, in bytes, if it has one.
  std::optional<uint64_t> Offset;
  bool IsPublic = true;
};

} // namespace

/// Goes on from \p At to the member \p Name, which may end in `()`.
static bool descend(const ASTContext &AST, Destination &At, StringRef Name) {
  if (!At.Type->getPointeeType().isNull())
    At = {At.Type->getPointeeType(), std::nullopt, At.IsPublic};
  const RecordDecl *Record = At.Type->getAsRecordDecl();
  if (!Record || !(Record = Record->getDefinition()))
    return false;
  const bool IsCall = Name.consume_back("()");
  for (const Decl *Each : Record->decls()) {
    const auto *Named = dyn_cast<ValueDecl>(Each);
    if (!Named || identifierOf(*Named) != Name)
      continue;
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Named); Method && IsCall) {
      At = {Method->getReturnType().getNonReferenceType()};
      return true;
    }
    if (const auto *Field = dyn_cast<FieldDecl>(Named); Field && !IsCall) {
      At.Type = Field->getType();
      At.IsPublic &= Field->getAccess() != AS_private &&
                     Field->getAccess() != AS_protected;
      if (At.Offset && !Field->isBitField())
        *At.Offset += AST.getFieldOffset(Field) / 8;
      else
        At.Offset.reset();
      return true;
    }
  }
  return false;
}

/// Gives \p Found a clause if its name is a member of the state, or is private.
static QualType resolve(const Draft &D, Mode &Found,
                        ArrayRef<std::string> Names, bool IsPointer) {
  const ASTContext &AST = D.Unit.AST;
  SmallVector<StringRef> Path;
  llvm::SplitString(Found.Name, Path, ".-> \t");
  if (Path.empty())
    return {};
  const RecordDecl *State = Names.empty() ? nullptr : D.Sequences->State;
  Destination At{State ? D.Unit.typeOf(*State) : QualType(), 0};
  ArrayRef<StringRef> Members = Path;
  const auto *Variable = llvm::find_if(D.Unit.Variables, [&](const VarDecl *V) {
    return matchesName(Path.front(), V->getQualifiedNameAsString());
  });
  if (State && llvm::is_contained(Names, Path.front())) {
    Members = Members.drop_front();
  } else if (Variable != D.Unit.Variables.end()) {
    At = {(*Variable)->getType()};
    Members = Members.drop_front();
  } else if (Destination Tried = At; State && descend(AST, Tried, Path[0])) {
    Found.Expression = Names.front() + (IsPointer ? "->" : ".") + Found.Name;
  } else {
    return {};
  }
  for (StringRef Member : Members)
    if (!descend(AST, At, Member))
      return {};
  if (!At.IsPublic && At.Offset && At.Type->isIntegralOrEnumerationType())
    Found.Expression = formatv(
        "*(const {0} *)((const char *){1}({2}) + {3})",
        AST.getIntTypeForBitwidth(AST.getTypeSize(At.Type),
                                  At.Type->isSignedIntegerOrEnumerationType())
            .getAsString(),
        IsPointer ? "" : "__builtin_addressof", Names.front(), *At.Offset);
  return At.Type;
}

Expected<Mode> findMode(const Draft &D, StringRef Flag,
                        ArrayRef<std::string> Names, bool IsPointer) {
  const auto [Name, List] = Flag.rsplit(" in ");
  Mode Found{Name.trim().str(), Name.trim().str()};
  const QualType T = resolve(D, Found, Names, IsPointer);
  const auto [From, To] = List.split("..");
  if (int64_t Low = 0, High = 0;
      !From.trim().getAsInteger(0, Low) && !To.trim().getAsInteger(0, High)) {
    if (Low > High)
      return flagError("mode", Flag, "its range is empty");
    for (; Low <= High && Found.Values.size() <= MostModes; ++Low)
      Found.Values.emplace_back(llvm::itostr(Low), llvm::itostr(Low));
  } else if (!List.empty()) {
    for (StringRef Each : llvm::split(List, ','))
      Found.Values.emplace_back(Each.trim(), Each.trim());
  } else if (!T.isNull() && T->isBooleanType()) {
    Found.Values = {{"false", "0"}, {"true", "1"}};
  } else if (const auto *Enum = T.isNull() ? nullptr : T->getAs<EnumType>()) {
    for (const EnumConstantDecl *Each :
         cast<EnumDecl>(Enum->getAsTagDecl())->enumerators()) {
      const std::string Value = llvm::toString(Each->getInitVal(), 10);
      if (!llvm::is_contained(llvm::make_second_range(Found.Values), Value))
        Found.Values.emplace_back(Each->getName(), Value);
    }
  }
  if (Found.Values.empty())
    return flagError("mode", Flag,
                     "it is no variable of an enum type; list its values, as "
                     "in '" +
                         Found.Name + " in 0..3' or '" + Found.Name +
                         " in IDLE, BUSY'");
  if (Found.Values.size() > MostModes)
    return flagError("mode", Flag,
                     "it has more than " + Twine(MostModes) + " values");
  return Found;
}

} // namespace gbt
