// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes types and names as a test must: at global scope, after the sources.
// Clang's printer repeats what the source said, which holds only where it
// stood.

#ifndef GBT_LIB_GENERATE_SUBJECT_SPELLER_H
#define GBT_LIB_GENERATE_SUBJECT_SPELLER_H

#include "Declarations.h"

namespace gbt {

/// What stands before and after a declared name.
struct Declarator {
  std::string Before, After;

  std::string declare(const Twine &Name) const {
    return (Before + Name + After).str();
  }
  /// As in a cast.
  std::string alone() const { return StringRef(Before).rtrim().str() + After; }
};

struct Speller {
  const Declarations &Unit;
  /// The files that a test does not include.
  const llvm::StringSet<> &Hidden;
  /// For the definition of a member, which may name private types.
  bool IgnoresAccess = false;

  /// Each gives nothing if a test cannot name it.
  std::optional<Declarator> type(clang::QualType T) const;
  /// With its scope.
  std::optional<std::string> name(const clang::NamedDecl &D) const;
  /// As in "ns::Class::".
  std::optional<std::string> scope(const clang::DeclContext &Context) const;
  /// Without its scope, and with its template arguments.
  std::optional<std::string> ownName(const clang::FunctionDecl &F) const;
  /// From the opening parenthesis to the exceptions. \p Names may be empty.
  std::optional<std::string> parameters(const clang::FunctionType &Function,
                                        ArrayRef<clang::QualType> Types,
                                        ArrayRef<std::string> Names) const;

  bool isVisible(const clang::Decl &D) const;

private:
  bool canName(const clang::NamedDecl &D) const;
  std::optional<std::string>
  arguments(ArrayRef<clang::TemplateArgument> Arguments) const;
  std::optional<std::string> className(const clang::TagDecl &Tag) const;
  std::optional<std::string> sugarName(const clang::Type &T) const;
  std::optional<std::string> plainName(const clang::Type &T) const;
  std::optional<Declarator> derived(const clang::Type &T,
                                    clang::Qualifiers Quals) const;
};

/// Whether \p T is `va_list`, or what a parameter makes of it.
bool isArgumentList(const clang::ASTContext &AST, clang::QualType T);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_SPELLER_H
