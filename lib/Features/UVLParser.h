// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Parses what stands within one line of UVL: names, cardinalities, attributes
// and constraints. UVL.cpp puts the lines together.

#ifndef GBT_LIB_FEATURES_UVLPARSER_H
#define GBT_LIB_FEATURES_UVLPARSER_H

#include "Staged/Logic.h"
#include "UVLLexer.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gbt::uvl {

class LineParser {
public:
  /// \p Tokens reach to the End of their line.
  LineParser(StringRef Path, ArrayRef<Token> Tokens)
      : Path(Path), Rest(Tokens) {}

  const Token &peek(size_t Ahead = 0) const {
    return Rest[std::min(Ahead, Rest.size() - 1)];
  }
  /// Takes the next token, if it is the keyword or symbol \p Text.
  bool take(StringRef Text);
  Error expect(StringRef Text);
  Error expectEnd();

  SourceLine here() const { return {Path.str(), peek().Line}; }
  Error expected(const Twine &What) const;
  /// Refuses \p What, which belongs to the language level \p Level.
  Error unsupported(const Twine &What, StringRef Level) const;

  /// Names with dots between them, without their quotes.
  Expected<std::string> reference();
  /// What follows '['. No upper bound is UINT_MAX.
  Error cardinality(unsigned &Min, unsigned &Max);
  /// What follows '{'. The constraints among them may name later features, so
  /// each goes to \p Constraints as a parser that stands at its start.
  Error attributes(llvm::json::Object &Into,
                   std::vector<LineParser> &Constraints);
  /// \p Prefix goes before each name that is looked up in \p Model.
  /// If \p MustBeTrue, it is not enough that a comparison has no value.
  Expected<Constraint> constraint(const FeatureModel &Model, StringRef Prefix,
                                  bool MustBeTrue = false);

private:
  struct Scope {
    const FeatureModel &Model;
    StringRef Prefix;
  };

  Error list(StringRef Closer, llvm::function_ref<Error()> Element);
  Expected<llvm::json::Value> value(std::vector<LineParser> &Constraints);
  Error setAside(std::vector<LineParser> &Constraints);
  Expected<staged::Truth> binary(const Scope &S, unsigned Precedence);
  Expected<staged::Truth> operand(const Scope &S);
  Expected<staged::Truth> positiveOperand(const Scope &S);
  Error refuseHigherLevels() const;
  const Token &next();

  StringRef Path;
  ArrayRef<Token> Rest;
};

} // namespace gbt::uvl

#endif // GBT_LIB_FEATURES_UVLPARSER_H
