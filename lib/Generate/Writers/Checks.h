// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the values of an Outcome into checks.

#ifndef GBT_LIB_GENERATE_WRITERS_CHECKS_H
#define GBT_LIB_GENERATE_WRITERS_CHECKS_H

#include "Variables.h"

namespace gbt::writers {

class Checks {
public:
  Checks(Toolbox &Tools, const Interface &Api, Variables &Named, Script &Out)
      : Tools(Tools), Api(Api), Named(Named), Out(Out) {}

  /// Checks that \p What, of the type \p Of, has the value \p V.
  void expect(const Place &What, TypeIndex Of, const Value &V);
  /// Checks the blocks and globals that a step has changed.
  void expectChanges(const StepOutcome &Step);
  /// Takes note of them, and checks none.
  void noteChanges(const StepOutcome &Step);
  /// Whether expect() would evaluate its expression exactly once.
  bool isOneCheck(TypeIndex Of, const Value &V) const;

private:
  void expectPart(const Place &What, TypeIndex Of, const Value &V);
  void add(Line::Kind Is, StringRef Text, StringRef Expected = "",
           StringRef Size = "");
  void expectScalar(const Place &What, const Type &Of, uint64_t Bits);
  void expectRecipe(const Place &What, const Type &Of, uint32_t Id);
  void expectPointer(const Place &What, const Type &Of, const Value &V);
  void expectElements(const Place &Array, TypeIndex Element, const Value &V);
  void expectContainer(const Place &What, const Type &Of, const Value &V);
  bool isString(const Type &Element, StringRef Bytes) const;

  Toolbox &Tools;
  const Interface &Api;
  Variables &Named;
  Script &Out;
  /// How many more checks the value at hand may have.
  unsigned Budget = 0;
};

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_CHECKS_H
