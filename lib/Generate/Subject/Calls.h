// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a test calls a function, and the thunk that makes the same call.

#ifndef GBT_LIB_GENERATE_SUBJECT_CALLS_H
#define GBT_LIB_GENERATE_SUBJECT_CALLS_H

#include "Draft.h"
#include "Lengths.h"

namespace gbt {

/// A callable whose types have yet to join a draft.
struct Call {
  /// Without parameters or indices.
  Callable Described;
  /// Their types are as passedAs gives them.
  std::vector<Sibling> Parameters;
  clang::QualType Result;
  /// Null if no function of the unit's lies behind it.
  const clang::FunctionDecl *Function = nullptr;
};

/// An error is a clause that tells why no test can call \p F.
Expected<Call> describeCall(const Draft &D, const clang::FunctionDecl &F);

/// The lvalue that a thunk has for a parameter; for a reference, its target.
std::string argumentOf(const Draft &D, const Call &C, size_t Position);

/// The statements of a thunk.
std::string performCall(const Draft &D, const Call &C);

/// Adds \p C with the thunk that \p Key names, which runs \p Before first
/// and \p After last. Returns NoIndex if that has been rejected.
CallableIndex addCall(Draft &D, const Call &C, const Twine &Key,
                      const Twine &Before = "", const Twine &After = "");

/// The key of the thunk of \p F.
std::string keyOf(const clang::FunctionDecl &F);

/// As in Function::Name.
std::string modelName(const clang::FunctionDecl &F);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_CALLS_H
