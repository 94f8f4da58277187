// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An interface in the making, and the text of the harness that serves it.
//
// The text comes in pieces, each with a key. When a piece does not compile, its
// key joins Request::Rejected, and a new draft is made that does without it.

#ifndef GBT_LIB_GENERATE_SUBJECT_DRAFT_H
#define GBT_LIB_GENERATE_SUBJECT_DRAFT_H

#include "Code.h"
#include "Speller.h"
#include "gbt/Generate/Subject.h"
#include <set>

namespace gbt {

struct Request {
  const SubjectOptions &Options;
  /// The file under test.
  std::string Path;
  /// All given files; those that a test does not include; and the files with
  /// reference versions.
  llvm::StringSet<> Given, Hidden, References;
  const LinkedLibraries &Libraries;
  /// An entry point's thunk starts with this statement.
  std::string BeforeEntry;

  /// By key, why a piece does not compile.
  llvm::StringMap<std::string> Rejected;
  /// The symbols that earlier drafts have left undefined.
  llvm::StringSet<> Missing;
};

struct Piece {
  /// In the order of the text.
  enum class Kind : uint8_t {
    /// It has text of the user's, and so sees the user's macros.
    Precondition,
    Variable,
    Stub,
    Thunk,
  };

  Kind Is = Kind::Thunk;
  /// For a Precondition, the text of its flag.
  std::string Key;
  std::string Text;
  /// What a message calls that flag.
  StringRef What = "assumption";
};

struct SequenceDraft;

struct Draft {
  Draft(const Declarations &Unit, const Request &Asked);

  /// \p Body sees the arguments as __gbt_in, and the result as __gbt_out.
  /// Returns NoIndex if it has been rejected.
  ThunkIndex addThunk(const Twine &Key, const Twine &Body);
  /// Has the module hold the function or variable that a test spells so.
  void keep(const Twine &Name);
  GlobalIndex addQueue(const Twine &Name, TypeIndex Of);
  /// Returns \p Wish, changed if the unit or the draft has that name.
  std::string freshName(const Twine &Wish);
  /// \p T as one word of a thunk; nothing if a test cannot name it.
  std::optional<std::string> word(clang::QualType T) const;
  bool isRejected(const Twine &Key) const {
    return Asked.Rejected.contains(Key.str());
  }
  /// Its one entry point is the `main` of a verification task, whose inputs are
  /// the Nondet stubs alone.
  bool isWholeProgram() const {
    return Includes.IsVerifierTask && !Api.Callables.empty() &&
           llvm::all_of(Api.Callables, [](const Callable &C) {
             return !C.IsEntry || C.Name == "main";
           });
  }

  const Declarations &Unit;
  const Request &Asked;
  const Speller Spell;

  Interface Api;
  Harness Includes;
  std::map<std::string, std::string> Uncallable;
  /// The names of the functions of the file under test.
  std::set<std::string> Defined;
  /// The assumptions and references that have found their functions.
  llvm::StringSet<> Answered;
  std::vector<std::string> Warnings;
  std::vector<Piece> Pieces;
  ModuleEdits Edits;
  /// Null unless its tests are sequences.
  std::shared_ptr<SequenceDraft> Sequences;
  /// A thunk instantiates a function that the model knows only as a template.
  bool Instantiates = false;

  /// Parallel to Api.Types; null for a class of the harness's own.
  std::vector<clang::QualType> ClangTypes;
  /// By canonical type, spelling, and what else tells them apart.
  std::map<std::tuple<void *, std::string, uint64_t>, TypeIndex> KnownTypes;
  llvm::DenseMap<void *, TypeIndex> FirstTypes;
  /// By first declaration. NoIndex for a function that cannot be called.
  llvm::DenseMap<const clang::FunctionDecl *, CallableIndex> Offered;
  llvm::DenseSet<const clang::FunctionDecl *> Stubbed;
  /// The functions and types that have had their chance of a stub or a maker.
  llvm::DenseSet<const void *> Tried;
  /// The classes that need all of their virtual functions.
  llvm::DenseSet<const clang::CXXRecordDecl *> Completed;
  llvm::StringSet<> Taken;
};

struct HarnessText {
  std::string Text;
  /// The first line of each piece, in order.
  std::vector<std::pair<unsigned, const Piece *>> Starts;

  /// Null for a line ahead of the pieces.
  const Piece *pieceAt(unsigned Line) const;
};

HarnessText writeHarness(const Draft &D);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_DRAFT_H
