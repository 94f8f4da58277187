// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the definition of a stub, and adds the queues that it draws on:
//
//   int read_sensor(int channel) {
//     const int *result = (const int *)stub_next(&results, sizeof *result);
//     (void)channel;
//     return result ? *result : 0;
//   }

#ifndef GBT_LIB_GENERATE_SUBJECT_STUBTEXT_H
#define GBT_LIB_GENERATE_SUBJECT_STUBTEXT_H

#include "Draft.h"

namespace gbt {

struct StubForm {
  Stub::Kind Is = Stub::Kind::Undefined;
  /// What the definition calls it, with its scope.
  std::string DefinedAs;
  /// An identifier, with which the names of its queues start.
  std::string Stem;
  clang::QualType Signature;
  /// Null for a Callback.
  const clang::FunctionDecl *Function = nullptr;
  /// It ends the test, whatever its type would allow.
  bool GivesUp = false;
};

struct StubText {
  /// Up to the body.
  std::string Head;
  std::string FirstParameter;
  std::string Definition;
  std::vector<GlobalIndex> Queues;
};

/// Gives nothing if a test cannot name the types of the function.
std::optional<StubText> writeStub(Draft &D, const StubForm &Form);

/// \p Text in the letters that an identifier may have.
std::string asIdentifier(StringRef Text);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_STUBTEXT_H
