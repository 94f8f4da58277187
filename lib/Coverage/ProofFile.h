// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proofs as a suite.json keeps them, and what writing and checking them share.
//
// A *scope* is a file that was given to the generator, with all the user's
// files that it includes. It compiles alone, so it decides what its code means.

#ifndef GBT_LIB_COVERAGE_PROOFFILE_H
#define GBT_LIB_COVERAGE_PROOFFILE_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Model/Traits.h"

namespace gbt {

struct StoredFile {
  std::string Path;
  uint64_t ExpandedHash = 0;
};

struct StoredScope {
  std::string Path;
  /// Those that expand to something.
  std::vector<StoredFile> Files;
};

struct StoredProof {
  Metric Of = Metric::Function;
  Event Wants = Event::Started;
  ItemIndex Item = 0;
  /// The first live token of the item.
  uint32_t Token = 0;
  std::vector<std::string> Assumptions;
  /// The scopes that it needs besides that of its function.
  std::vector<uint32_t> ReliesOn;
};

struct StoredFunction {
  /// As written, and the path of its file.
  std::string Name, Path;
  /// The first token and the way there, of Function::At.
  uint32_t Token = 0;
  uint64_t Way = 0;
  uint32_t Scope = 0, NumItems = 0;
  std::vector<uint64_t> Instances;
  std::vector<StoredProof> Proofs;
};

struct StoredUnit {
  /// The suite.json, as messages name it.
  std::string Origin;
  std::vector<Trait> Traits;
  /// The names behind which the proofs take any function to stand.
  std::vector<std::string> Renamed;
  std::vector<StoredScope> Scopes;
  std::vector<StoredFunction> Functions;
};

/// \p Path, or the suite.json in it if it is a folder.
std::string suitePath(StringRef Path);

/// Whether \p Text is not safe with LLVM's JSON parser, which recurses for each
/// level.
bool isTooDeep(StringRef Text);

/// Each of \p Paths is a suite.json, or its folder.
Expected<std::vector<StoredUnit>> readProofs(ArrayRef<std::string> Paths);

/// The sources of the scope of U.Sources[\p Root], one for each file.
std::vector<uint32_t> scopeOf(const Unit &U, uint32_t Root);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_PROOFFILE_H
