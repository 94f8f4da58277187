// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the user's files of a parsed unit declare, and what their code names.

#ifndef GBT_LIB_GENERATE_SUBJECT_DECLARATIONS_H
#define GBT_LIB_GENERATE_SUBJECT_DECLARATIONS_H

#include "Passes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class ASTNameGenerator;
} // namespace clang

namespace gbt {

class Declarations {
public:
  explicit Declarations(const Parse &Parsed);
  ~Declarations();

  /// The file in which \p D is written, with links resolved; or empty.
  StringRef pathOf(const clang::Decl &D) const;
  bool isUsers(const clang::Decl &D) const;
  /// Whether a system header declares \p D, or another declaration of it.
  bool isSystems(const clang::Decl &D) const;
  /// For a constructor or destructor, that of the complete object.
  std::string symbolOf(const clang::Decl &D) const;
  std::vector<std::string> symbolsOf(const clang::FunctionDecl &F) const;
  const MacroFacts *macro(StringRef Name) const;
  /// The typedef, function or variable of this name at global scope, or null.
  const clang::NamedDecl *lookUp(StringRef Name) const;
  clang::QualType typeOf(const clang::TypeDecl &D) const {
    return AST.getTypeDeclType(&D);
  }

  clang::ASTContext &AST;
  clang::Sema &Sema;
  const Directives &Seen;
  const bool IsCXX;

  /// First declarations, instantiations among them, and no patterns.
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  llvm::SetVector<const clang::VarDecl *> Variables;
  /// Definitions.
  llvm::SetVector<const clang::CXXRecordDecl *> Classes;
  llvm::SetVector<const clang::TemplateDecl *> Templates;
  /// The functions and global variables that the user's code uses, the
  /// system's too, and the classes that it needs to tell at run time.
  llvm::SetVector<const clang::NamedDecl *> Named;
  bool UsesNew = false;
  /// All that is declared outside classes and functions, in any file.
  std::vector<const clang::NamedDecl *> AtFileScope;

private:
  void visit(const clang::Decl &D);
  void visitCode(const clang::Stmt *Code);

  std::unique_ptr<clang::ASTNameGenerator> Mangler;
};

/// Calls \p Visit for \p Root, which may be null, and for all below it.
void forEachNode(const clang::Stmt *Root,
                 llvm::function_ref<void(const clang::Stmt &)> Visit);

/// The definition that \p F has, or would be instantiated from; or null.
const clang::FunctionDecl *writtenDefinition(const clang::FunctionDecl &F);

/// The name of \p D if that is an identifier, and otherwise empty.
inline StringRef identifierOf(const clang::NamedDecl &D) {
  return D.getIdentifier() ? D.getName() : "";
}

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_DECLARATIONS_H
