// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One source file, made ready for generation: its model, what tests can do with
// it, and its code as LLVM IR. In that code each probe of the model is a marker
// with the same number, so a goal is exactly what a report counts.

#ifndef GBT_GENERATE_SUBJECT_H
#define GBT_GENERATE_SUBJECT_H

#include "gbt/Coverage/Measured.h"
#include "gbt/Frontend/CompileCommand.h"
#include "gbt/Generate/Harness.h"
#include "gbt/Generate/Sequences.h"
#include <map>
#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace gbt {

/// A goal of the user's own: statements that one call of an entry point is to
/// start in this order, each perhaps while a predicate holds.
struct Route {
  /// As the user wrote it.
  std::string Text;
  /// The marker First + I is hit when the stop I is made. The last is the goal.
  ProbeIndex First = 0;
  uint32_t NumStops = 0;
  /// The last stop's first statement.
  uint32_t Function = 0;
  ItemIndex Item = NoItem;
  /// For a goal about a sequence: what kind it is, as GoalVerdict::MetricName;
  /// a sentence on what has to happen; and words for the name of its test.
  std::string Kind, Description, Phrase;
};

/// A variable that is a feature of a family, and so no input.
struct FeatureVariable {
  std::string Name;
  /// Its reads become those of this switch.
  uint32_t Switch = 0;
  /// The test file gives it the value of this macro.
  std::string Macro;
};

struct SubjectOptions {
  /// The files, in the order given.
  std::vector<CompileCommand> Files;
  /// Names or globs of the entry points; if empty, all that the files define.
  std::vector<std::string> Functions;
  /// Each is "FUNCTION: EXPRESSION", over parameters and globals.
  std::vector<std::string> Assumptions;
  /// Each is "PLACE [if EXPRESSION]; ...", where a place is FILE:LINE, or
  /// several of those between bars.
  std::vector<std::string> Routes;
  /// Each is "FUNCTION=OTHER", or a file with other versions of the functions.
  std::vector<std::string> References;
  /// Names or globs of system functions that are not to be stubbed.
  std::vector<std::string> Allowed;
  /// See Harness::IsLinked.
  bool Links = false;
  SequenceOptions Sequences;

  /// The files are one variant of a family. What the options name may be in
  /// other variants alone, and a file without entry points has a subject too.
  bool IsVariant = false;
  /// By absolute path, the text that a file is to be read with.
  std::map<std::string, std::string> Overlays;
  std::vector<FeatureVariable> FeatureVariables;
};

struct Subject {
  Subject();
  Subject(Subject &&);
  ~Subject();

  /// Of the file under test. Its flags build the test file too.
  CompileCommand Compile;
  Harness Includes;
  Interface Api;

  /// With probes in all of the user's files.
  Unit Model;
  /// Parallel to Model.Sources: the absolute path, and whether it was given.
  std::vector<std::string> Paths;
  std::vector<bool> IsGiven;
  /// Where a source has an overlay, it has no file.
  UnitFiles Files;
  std::vector<Route> Routes;
  /// The probes of the model, and then those of the routes.
  uint32_t NumMarkers = 0;
  /// The variable in which the routes keep their progress, which is zero
  /// whenever a thunk starts an entry point, or a sequence begins; empty if
  /// there are none.
  std::string RouteState;
  /// If its tests are sequences, what those are made of.
  std::optional<Protocol> Sequences;

  /// As Symbolic/Prepare.h describes it.
  std::unique_ptr<llvm::LLVMContext> Context;
  std::unique_ptr<llvm::Module> Code;
  /// The prepared code of runtimeModels().
  std::unique_ptr<llvm::Module> Runtime;
  /// The objects, archives and shared libraries that the flags name. Functions
  /// that they define have no stubs.
  std::vector<std::string> Libraries;
  /// Functions of the C++ library that Code declares, that touch the system,
  /// and that no stub can replace. A run must end before it calls one, and is
  /// void.
  std::vector<std::string> Forbidden;
  /// By symbol, the functions with operands whose order of evaluation is the
  /// compiler's choice and may matter, and the first such place as FILE:LINE.
  std::map<std::string, std::string> OrderDependent;
  /// Why Code may not do what the user's own build does, so that it proves
  /// nothing; or empty.
  std::string Unfaithful;
  /// By Function::Name, why a function of the file is no entry point.
  std::map<std::string, std::string> Uncallable;
};

/// Returns a subject for each of the files that has an entry point. \p Warn is
/// told what is left out or done otherwise than asked.
Expected<std::vector<Subject>>
loadSubjects(const SubjectOptions &Options,
             llvm::function_ref<void(const Twine &)> Warn);

} // namespace gbt

#endif // GBT_GENERATE_SUBJECT_H
