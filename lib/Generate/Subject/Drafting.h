// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps that fill a draft. Each adds types, and new types call for more
// ways to make them, so the later steps are repeated until nothing is new.

#ifndef GBT_LIB_GENERATE_SUBJECT_DRAFTING_H
#define GBT_LIB_GENERATE_SUBJECT_DRAFTING_H

#include "Calls.h"

namespace gbt {

// Entries.cpp
/// With their preconditions.
Error addEntries(Draft &D);
/// The functions, methods and constructors that make or change the objects of
/// the draft's types.
void addHelpers(Draft &D);

// Globals.cpp
Error addVariables(Draft &D);

// Stubs.cpp
/// For what the user's code calls.
void addStubs(Draft &D);
/// For the classes and the pointers to functions among the draft's types.
void addStubsForTypes(Draft &D);

// Makers.cpp
/// What makes the standard and the abstract classes among the draft's types.
void addMakers(Draft &D);
/// `free` and `delete`, and the library's functions that a test may point to.
void addLibraryCallables(Draft &D);

// References.cpp
Error addReferences(Draft &D);

// Drafting.cpp
Error fillDraft(Draft &D);
/// Lines for the end of the wrapper that would give a draft more to work with:
/// instances of templates that nothing uses, and headers.
std::vector<std::string> findPreparations(const Draft &D);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_DRAFTING_H
