// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A quick parse of one variant of a family, to see whether it compiles, and
// where the statements that ask for switches have come to stand.

#ifndef GBT_LIB_GENERATE_SUBJECT_INSPECT_H
#define GBT_LIB_GENERATE_SUBJECT_INSPECT_H

#include "Passes.h"

namespace gbt {

/// An `if` whose condition is a switch, and the block that it guards.
struct SwitchedBlock {
  /// The `if` is a statement of a block, but for labels.
  bool IsInBlock = false;
  bool HasElse = false;
  unsigned NumStatements = 0;
  /// It holds a case of an outer switch, an object whose life its braces cut
  /// short in a way that may show, or a name that would clash without them.
  bool IsFragile = false;
  /// The names that it declares directly, and its labels.
  std::vector<std::string> Declared, Labels;
};

struct Inspection {
  CompileErrors Errors;
  /// By the offset of the `if` in the file.
  std::map<uint32_t, SwitchedBlock> Blocks;
  /// As in Directives.
  std::vector<std::string> SystemTests;
};

Expected<Inspection>
inspectVariant(const CompileCommand &Compile,
               const std::map<std::string, std::string> &Overlays);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_INSPECT_H
