// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes one test file of the tests that many variants have brought. Their
// interfaces are put end to end, and what they have in common is written once.

#ifndef GBT_LIB_GENERATE_FAMILY_SOURCETESTS_H
#define GBT_LIB_GENERATE_FAMILY_SOURCETESTS_H

#include "../Writers/WrittenFamily.h"
#include "Ledger.h"

namespace gbt::family {

class SourceTests {
public:
  /// For the tests of the file \p Source. \p Care are the products that
  /// compile.
  SourceTests(const Presence &Has, const Ledger &Book, StringRef Source,
              ProductSet Care);

  /// How its unit is built, but for the flags of a product.
  const Dialect &dialect() const { return Joined; }

  Expected<std::vector<WrittenFile>> write(TestFormat Format,
                                           ArrayRef<const FamilyTest *> Tests,
                                           const std::string &Folder,
                                           const std::string &Stem,
                                           bool AreFindings = false) const;

private:
  /// Where the lists of a dialect start in those of Joined.
  struct Offsets {
    uint32_t Types = 0, Callables = 0, Globals = 0;
  };

  void append(const Dialect &D);
  void guardDefinitions();
  std::string describe(const ProductSet &Set, const ProductSet &Among) const;
  std::string prologue(StringRef Folder) const;

  const Presence &Has;
  /// The features under the names by which the file knows them.
  ProductSpace Spoken;
  const ProductSet Care;
  Dialect Joined;
  std::map<const Dialect *, Offsets> Starts;
  std::map<std::string, std::string> GlobalConditions;
  mutable std::map<std::pair<unsigned, unsigned>,
                   std::tuple<ProductSet, ProductSet, std::string>>
      Descriptions;
};

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_SOURCETESTS_H
