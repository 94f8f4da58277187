// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What tokens alone tell of a project's variables and macros. The model has
// neither, and a session file has no flags to parse with. Names are not
// resolved: all variables with one name are one, and so are all macros.

#ifndef GBT_LIB_COVERAGE_TESTS_PROJECTNAMES_H
#define GBT_LIB_COVERAGE_TESTS_PROJECTNAMES_H

#include "gbt/Model/Source.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace gbt {

/// The spellings of tokens.
using Words = ArrayRef<StringRef>;

std::vector<StringRef> spell(const LexedFile &File, ArrayRef<uint32_t> Tokens);

inline bool isOneOf(StringRef Word, std::initializer_list<StringRef> Choices) {
  return llvm::is_contained(Choices, Word);
}
inline bool opens(StringRef Word) { return isOneOf(Word, {"(", "[", "{"}); }
inline bool closes(StringRef Word) { return isOneOf(Word, {")", "]", "}"}); }

/// An identifier that is no keyword.
bool isName(StringRef Word);

/// The index of the bracket that closes the one at \p Open, or else the size.
size_t closing(Words W, size_t Open);
/// That of the first of \p Ends from \p From on that is outside brackets, or of
/// a bracket that closes an earlier one, or else the size.
size_t endOf(Words W, size_t From, std::initializer_list<StringRef> Ends);
bool isBalanced(Words W);

struct DeclaredName {
  /// Indices of its name, and of what follows its initialiser.
  size_t Name = 0, End = 0;
  bool HasInitializer = false;
  /// Parentheses follow the name, so it may be a function.
  bool MayBeFunction = false;
  bool IsPointer = false, IsArray = false;
  /// Neither it nor what it points to can change.
  bool IsConstant = false;
  bool MentionsConst = false;
  /// Then even a constant can hold state: a member may be mutable or a pointer.
  bool MayBeOfClass = false;
};

/// Whether a statement that starts with \p W declares something.
bool isDeclaration(Words W);
/// Those of the declaration that \p W starts with.
SmallVector<DeclaredName, 2> declarators(Words W);

class ProjectNames {
public:
  struct Variable {
    bool IsConstant = true, IsPointer = false, MayBeFunction = true;
    bool MayBeOfClass = false;
  };

  /// \p File must outlive this. Each file counts once.
  void addMacros(const LexedFile &File);
  void addVariables(const LexedFile &File, ArrayRef<uint32_t> Live);
  /// Settles that what has this qualified name is no variable.
  void addFunction(StringRef Name);

  /// One outside functions with static storage, or null.
  const Variable *global(StringRef Name) const;
  bool isMember(StringRef Name) const { return Members.contains(Name); }

  /// \p W, and the bodies of the macros that they lead to. A body whose
  /// brackets are not balanced adds the word Unbalanced.
  llvm::SetVector<StringRef> expand(Words W) const;
  static constexpr StringRef Unbalanced = "<unbalanced>";

private:
  void addScope(Words W, bool IsClass, unsigned Depth);
  void addDeclaration(Words W, bool IsClass);

  llvm::DenseSet<const LexedFile *> WithMacros;
  llvm::DenseSet<const uint32_t *> WithVariables;
  llvm::DenseMap<StringRef, std::vector<StringRef>> Macros;
  llvm::DenseMap<StringRef, Variable> Globals;
  llvm::DenseSet<StringRef> Members, Functions;
};

/// The last part of a qualified name.
inline StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

} // namespace gbt

#endif // GBT_LIB_COVERAGE_TESTS_PROJECTNAMES_H
