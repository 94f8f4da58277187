// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads a formula in conjunctive normal form. Its variables have names only by
// the convention of comments such as "c 12 UNICODE".

#include "Readers.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

namespace gbt {
namespace {

struct WrittenClause {
  unsigned Line;
  SmallVector<int, 4> Literals;
};

class DIMACSReader {
public:
  explicit DIMACSReader(FeatureModel &Model) : Model(Model) {}
  Error read(StringRef Text);

private:
  Error readName(ArrayRef<StringRef> Words);
  Error readHeader(ArrayRef<StringRef> Words);
  Error readLiterals(ArrayRef<StringRef> Words);
  void checkHeader();
  Error addFeatures();
  void addConstraint(const WrittenClause &C);
  SourceLine here() const { return {Model.Path, Line}; }

  FeatureModel &Model;
  unsigned Line = 0;
  std::optional<SourceLine> Header;
  unsigned StatedVariables = 0, StatedClauses = 0, HighestVariable = 0;
  std::map<unsigned, Feature> Named, Doubtful;
  /// Those that a comment such as "c 3$ _X1" declares to be no features.
  std::set<unsigned> Helpers;
  std::vector<WrittenClause> Clauses;
  bool IsClauseOpen = false;
};

} // namespace

/// Translators of Kconfig write one of these behind a name. Any other word
/// belongs to the name, since FeatureIDE's may hold spaces.
static bool isTypeWord(StringRef Word, StringRef Symbol) {
  return llvm::is_contained<StringRef>(
             {"bool", "choice_bool", "hidden_bool", "nonbool", "tristate"},
             Word) ||
         (llvm::is_contained<StringRef>({"hex", "int", "string"}, Word) &&
          Symbol == Symbol.upper());
}

/// As in "c 3 variables, 2 clauses".
static bool mayBeProse(StringRef Name) {
  return Name.contains(' ') ||
         llvm::is_contained<StringRef>(
             {"clauses", "constraints", "features", "variables", "vars"},
             Name.rtrim(".,"));
}

Error DIMACSReader::readName(ArrayRef<StringRef> Words) {
  unsigned Variable;
  if (Words.size() < 3 || Words[1].rtrim('$').getAsInteger(10, Variable) ||
      !Variable)
    return Error::success();
  if (Words[1].ends_with('$')) {
    Helpers.insert(Variable);
    return Error::success();
  }
  auto IsType = [&](StringRef Word) { return isTypeWord(Word, Words[2]); };
  const size_t Length = 1 + Words.drop_front(3).take_until(IsType).size();
  const std::string Name = llvm::join(Words.slice(2, Length), " ");
  if (mayBeProse(Name)) {
    // Prose stands above the names, if a file has both.
    Doubtful.insert_or_assign(Variable, Feature{Name, here()});
    return Error::success();
  }
  auto [Known, IsNew] = Named.try_emplace(Variable, Feature{Name, here()});
  if (!IsNew && Known->second.Name != Name)
    return malformed(here(), "variable " + Twine(Variable) + " is named '" +
                                 Name + "' here, and '" + Known->second.Name +
                                 "' at " + placeOf(Known->second.At));
  return Error::success();
}

Error DIMACSReader::readHeader(ArrayRef<StringRef> Words) {
  if (Header)
    return malformed(here(),
                     "a second header; the first is at " + placeOf(*Header));
  if (Words.size() != 4 || !Words[1].equals_insensitive("cnf") ||
      Words[2].getAsInteger(10, StatedVariables) ||
      Words[3].getAsInteger(10, StatedClauses))
    return malformed(here(), "the header must read 'p cnf VARIABLES CLAUSES'");
  if (StatedVariables > MaxFeatures)
    return malformed(here(), "the limit is " + Twine(MaxFeatures) +
                                 " variables, and the header states more");
  Header = here();
  return Error::success();
}

Error DIMACSReader::readLiterals(ArrayRef<StringRef> Words) {
  if (!Header)
    return malformed(here(), "expected a comment that starts with 'c', or the "
                             "header 'p cnf VARIABLES CLAUSES'");
  for (StringRef Word : Words) {
    int Literal;
    if (Word.getAsInteger(10, Literal) ||
        std::abs(int64_t(Literal)) > MaxFeatures)
      return malformed(here(), "'" + Word +
                                   "' is no literal; expected the number of a "
                                   "variable, up to " +
                                   Twine(MaxFeatures) + ", or 0");
    if (!IsClauseOpen)
      Clauses.push_back({Line});
    IsClauseOpen = Literal != 0;
    if (Literal)
      Clauses.back().Literals.push_back(Literal);
    HighestVariable = std::max<unsigned>(HighestVariable, std::abs(Literal));
  }
  return Error::success();
}

/// Tools do write wrong headers, so the clauses have the last word.
void DIMACSReader::checkHeader() {
  if (Clauses.size() != StatedClauses)
    Model.Warnings.push_back({*Header, "the header states " +
                                           std::to_string(StatedClauses) +
                                           " clauses, and the file has " +
                                           std::to_string(Clauses.size())});
  if (HighestVariable > StatedVariables)
    Model.Warnings.push_back(
        {*Header, "the header states " + std::to_string(StatedVariables) +
                      " variables, and a clause uses variable " +
                      std::to_string(HighestVariable)});
}

Error DIMACSReader::addFeatures() {
  unsigned Count = std::max(StatedVariables, HighestVariable);
  while (Named.contains(Count + 1))
    ++Count;
  // Further off, a number starts an ordinary comment: "c 2024 edition".
  Named.erase(Named.upper_bound(Count), Named.end());
  Doubtful.erase(Doubtful.upper_bound(Count), Doubtful.end());
  if (!Named.empty() || Doubtful.size() + Helpers.size() >= Count)
    Named.merge(Doubtful);
  unsigned Dropped = 0;
  for (unsigned Variable = 1; Variable <= Count; ++Variable) {
    auto Found = Named.find(Variable);
    Feature F = Found != Named.end() ? Found->second
                                     : Feature{.Name = std::to_string(Variable),
                                               .At = *Header,
                                               .IsAuxiliary = !Named.empty()};
    Dropped += F.IsAuxiliary && !Helpers.contains(Variable);
    if (Error E = Model.add(std::move(F)).takeError())
      return E;
  }
  if (Dropped)
    Model.Warnings.push_back(
        {*Header, "no comment names " + std::to_string(Dropped) + " of the " +
                      std::to_string(Count) +
                      " variables; only those with a name are features"});
  return Error::success();
}

void DIMACSReader::addConstraint(const WrittenClause &C) {
  std::vector<Formula> Operands;
  SmallVector<std::string> Words;
  for (int Literal : C.Literals) {
    const FeatureID F = std::abs(Literal) - 1;
    Operands.push_back(Literal < 0 ? !Formula::selected(F)
                                   : Formula::selected(F));
    Words.push_back((Literal < 0 ? "!" : "") + Model.Features[F].Name);
  }
  Model.Constraints.push_back(
      {Formula::any(std::move(Operands)),
       {Model.Path, C.Line},
       Words.empty() ? "the empty clause" : llvm::join(Words, " | ")});
}

Error DIMACSReader::read(StringRef Text) {
  for (StringRef Content : llvm::split(Text, '\n')) {
    ++Line;
    SmallVector<StringRef, 16> Words;
    llvm::SplitString(Content, Words);
    if (Words.empty())
      continue;
    // The files of SATLIB end so.
    if (Words[0] == "%")
      break;
    if (Error E = Words[0].starts_with("c") ? readName(Words)
                  : Words[0] == "p"         ? readHeader(Words)
                                            : readLiterals(Words))
      return E;
  }
  if (!Header)
    return malformed({Model.Path},
                     "the header 'p cnf VARIABLES CLAUSES' is missing");
  if (IsClauseOpen)
    return malformed({Model.Path, Clauses.back().Line},
                     "this clause does not end with 0; is the file cut short?");
  checkHeader();
  if (Error E = addFeatures())
    return E;
  for (const WrittenClause &C : Clauses)
    addConstraint(C);
  return Error::success();
}

Error readDIMACS(StringRef Text, FeatureModel &Model) {
  return DIMACSReader(Model).read(Text);
}

} // namespace gbt
