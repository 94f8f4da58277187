// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The model of a unit as `gbt model` prints it: with the ids of RPR, and with
// the lines and columns that the model itself does without.

#ifndef GBT_REPORT_MODELLISTING_H
#define GBT_REPORT_MODELLISTING_H

#include "gbt/Conditions/Family.h"
#include "gbt/Coverage/SourceFile.h"
#include "gbt/Model/Unit.h"
#include <memory>
#include <set>

namespace gbt {

/// Each format states it. docs/model.md says what may change within a version.
constexpr int ModelFormatVersion = 1;

struct ListedItem {
  /// As in "S3". Each letter is numbered in pre-order, through the whole unit.
  std::string Id;
  Range At;
  /// When it is compiled; null if that is too long to print.
  const std::string *Presence = nullptr;
};

struct ListedFunction {
  Function Model;
  Range At;
  /// Parallel to Function::Items.
  std::vector<ListedItem> Items;
};

struct ListedOmission {
  Range At;
  std::string Reason;
};

/// An #if arm, as a region of its file.
struct ListedArm {
  const SourceFile *File = nullptr;
  FamilyArm Model;
  /// The flags at hand compile it.
  bool IsCompiled = false;
  /// As in ListedItem.
  const std::string *Presence = nullptr;
};

struct ModelListing {
  /// What the ranges point into.
  std::vector<std::unique_ptr<SourceFile>> Files;
  std::vector<ListedFunction> Functions;
  std::vector<ListedOmission> Omissions;
  /// Of the listed files, without include guards. FamilyArm::Parent is an index
  /// into these.
  std::vector<ListedArm> Arms;
  /// Those that the arms ask about.
  std::map<std::string, FamilyMacro::Kind> Macros;
  /// Owns the presence conditions, each once.
  std::set<std::string> Conditions;
};

/// Reads the sources of \p U from disk. \p Lex is Frontend's lexFile.
Expected<ModelListing>
listModel(Unit U, const Family &Conditions,
          llvm::function_ref<LexedFile(std::string)> Lex);

/// Keeps the functions with one of these \p Names, which may lack leading
/// qualifiers. A name that no function has is an error.
Error selectFunctions(ModelListing &Listing, ArrayRef<std::string> Names);

/// The items, in the grammar of RPR.
void writeModelRPR(const ModelListing &Listing, raw_ostream &OS);
/// The items and their nets.
void writeModelJSON(const ModelListing &Listing, raw_ostream &OS);
/// The nets, for Graphviz.
void writeModelDOT(const ModelListing &Listing, raw_ostream &OS);
/// The nets, for Petri net tools. PNML needs at least one function.
void writeModelPNML(const ModelListing &Listing, raw_ostream &OS);

} // namespace gbt

#endif // GBT_REPORT_MODELLISTING_H
