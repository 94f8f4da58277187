// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the XML of FeatureIDE: a tree under <struct>, and rules under
// <constraints>. The other sections only serve its editor.

#include "Readers.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include <pugixml.hpp>

namespace gbt {
namespace {

struct Connective {
  StringRef Tag;
  /// Zero for any number but none.
  unsigned Arity;
  StringRef Before, Between, After;
  Formula (*Make)(std::vector<Formula>);
};

using Operands = std::vector<Formula>;

constexpr Connective Connectives[] = {
    {"not", 1, "!", "", "", [](Operands O) { return !O[0]; }},
    {"conj", 0, "(", " & ", ")", Formula::all},
    {"disj", 0, "(", " | ", ")", Formula::any},
    {"imp", 2, "(", " => ", ")",
     [](Operands O) { return Formula::implies(O[0], O[1]); }},
    {"eq", 2, "(", " <=> ", ")",
     [](Operands O) { return Formula::same(O[0], O[1]); }},
    {"atmost1", 0, "atmost1(", ", ", ")",
     [](Operands O) { return !Formula::atLeast(2, std::move(O)); }},
};

class FeatureIDEReader {
public:
  FeatureIDEReader(StringRef Text, FeatureModel &Model);
  Error read();

private:
  void warnIfUnknown(pugi::xml_node Node, StringRef What, StringRef Name,
                     ArrayRef<StringRef> Known);
  Expected<FeatureID> readFeature(pugi::xml_node Node, unsigned Depth);
  Error readRule(pugi::xml_node Rule);
  Expected<Formula> readFormula(pugi::xml_node Node, unsigned Depth,
                                std::string &Spelling);
  SourceLine at(ptrdiff_t Offset) const;
  SourceLine at(pugi::xml_node Node) const { return at(Node.offset_debug()); }

  StringRef Text;
  FeatureModel &Model;
  std::vector<ptrdiff_t> LineStarts = {0};
};

} // namespace

/// The child elements of \p Node, but for those that only describe it.
static SmallVector<pugi::xml_node> contentOf(pugi::xml_node Node) {
  SmallVector<pugi::xml_node> Content;
  for (pugi::xml_node Child : Node.children())
    if (Child.type() == pugi::node_element &&
        !llvm::is_contained<StringRef>({"attribute", "calculations",
                                        "description", "graphics", "property",
                                        "tags"},
                                       Child.name()))
      Content.push_back(Child);
  return Content;
}

FeatureIDEReader::FeatureIDEReader(StringRef Text, FeatureModel &Model)
    : Text(Text), Model(Model) {
  for (size_t I = 0; I + 1 < Text.size(); ++I)
    if (Text[I] == '\n')
      LineStarts.push_back(I + 1);
}

SourceLine FeatureIDEReader::at(ptrdiff_t Offset) const {
  return {Model.Path,
          unsigned(llvm::upper_bound(LineStarts, Offset) - LineStarts.begin())};
}

/// A misspelling would silently change the model. But it may also be what some
/// version of FeatureIDE writes, so it is no error.
void FeatureIDEReader::warnIfUnknown(pugi::xml_node Node, StringRef What,
                                     StringRef Name,
                                     ArrayRef<StringRef> Known) {
  if (!llvm::is_contained(Known, Name))
    Model.Warnings.push_back(
        {at(Node),
         "ignoring " + llvm::toString(unknownName(What, Name, Known))});
}

Expected<FeatureID> FeatureIDEReader::readFeature(pugi::xml_node Node,
                                                  unsigned Depth) {
  const StringRef Tag = Node.name();
  if (!llvm::is_contained<StringRef>({"and", "or", "alt", "feature"}, Tag))
    return malformed(at(Node),
                     "expected <and>, <or>, <alt> or <feature>, not <" + Tag +
                         ">");
  if (Depth > MaxNesting)
    return nestedTooDeeply(at(Node), "features are");
  for (pugi::xml_attribute Attribute : Node.attributes())
    warnIfUnknown(Node, "attribute", Attribute.name(),
                  {"abstract", "coordinates", "hidden", "mandatory", "name"});
  Expected<FeatureID> ID =
      Model.add({.Name = StringRef(Node.attribute("name").value()).trim().str(),
                 .At = at(Node),
                 .IsAbstract = Node.attribute("abstract").as_bool()});
  if (!ID)
    return ID;

  const bool IsChoice = Tag == "or" || Tag == "alt";
  std::vector<FeatureID> Members;
  for (pugi::xml_node Child : contentOf(Node)) {
    Expected<FeatureID> Member = readFeature(Child, Depth + 1);
    if (!Member)
      return Member;
    if (IsChoice)
      Members.push_back(*Member);
    else
      Model.Groups.push_back({*ID,
                              {*Member},
                              Child.attribute("mandatory").as_bool(),
                              1,
                              at(Child)});
  }
  if (const unsigned Size = Members.size())
    Model.Groups.push_back(
        {*ID, std::move(Members), 1, Tag == "alt" ? 1 : Size, at(Node)});
  return ID;
}

Expected<Formula> FeatureIDEReader::readFormula(pugi::xml_node Node,
                                                unsigned Depth,
                                                std::string &Spelling) {
  const StringRef Tag = Node.name();
  if (Tag == "var") {
    const StringRef Name = StringRef(Node.child_value()).trim();
    Expected<FeatureID> F = Model.lookUp(Name, at(Node));
    if (!F)
      return F.takeError();
    Spelling += Name;
    return Formula::selected(*F);
  }
  const Connective *C = llvm::find_if(
      Connectives, [&](const Connective &C) { return C.Tag == Tag; });
  if (C == std::end(Connectives))
    return malformed(at(Node), "expected <var>, <not>, <conj>, <disj>, <imp>, "
                               "<eq> or <atmost1>, not <" +
                                   Tag + ">");
  if (Depth > MaxNesting)
    return nestedTooDeeply(at(Node), "this rule is");

  // FeatureIDE nests a long chain of one connective two by two.
  const bool IsChain = Tag == "conj" || Tag == "disj";
  Operands Read;
  SmallVector<pugi::xml_node> Pending = {Node};
  llvm::ListSeparator Between(C->Between);
  Spelling += C->Before;
  while (!Pending.empty()) {
    const pugi::xml_node Next = Pending.pop_back_val();
    if (Next == Node || (IsChain && Next.name() == Tag)) {
      const SmallVector<pugi::xml_node> Content = contentOf(Next);
      if (Content.empty() || (C->Arity && Content.size() != C->Arity))
        return malformed(
            at(Next), "<" + Tag + "> takes " + (C->Arity ? "" : "at least ") +
                          (C->Arity == 2 ? "two operands" : "one operand") +
                          ", and has " + Twine(Content.size()));
      llvm::append_range(Pending, llvm::reverse(Content));
      continue;
    }
    Spelling += StringRef(Between);
    Expected<Formula> Operand = readFormula(Next, Depth + 1, Spelling);
    if (!Operand)
      return Operand;
    Read.push_back(*Operand);
  }
  Spelling += C->After;
  return C->Make(std::move(Read));
}

Error FeatureIDEReader::readRule(pugi::xml_node Rule) {
  const SmallVector<pugi::xml_node> Content = contentOf(Rule);
  if (StringRef(Rule.name()) != "rule" || Content.size() != 1)
    return malformed(at(Rule), "expected a <rule> with one formula");
  std::string Spelling;
  Expected<Formula> Holds = readFormula(Content.front(), 0, Spelling);
  if (!Holds)
    return Holds.takeError();
  if (Holds->kind() != Formula::Kind::Selected && Spelling.starts_with('('))
    Spelling = Spelling.substr(1, Spelling.size() - 2);
  Model.Constraints.push_back({*Holds, at(Rule), std::move(Spelling)});
  return Error::success();
}

Error FeatureIDEReader::read() {
  pugi::xml_document Document;
  if (auto Parsed = Document.load_buffer(Text.data(), Text.size()); !Parsed)
    return malformed(at(Parsed.offset),
                     "malformed XML: " +
                         StringRef(Parsed.description()).lower());
  const pugi::xml_node Top = Document.document_element();
  const StringRef Tag = Top.name();
  if (Tag == "feature_model")
    return malformed(at(Top), "this is SPLOT's format SXFM, which gbt does not "
                              "read; export it from FeatureIDE as UVL");
  if (Tag != "featureModel" && Tag != "extendedFeatureModel")
    return malformed(at(Top),
                     "expected FeatureIDE's <featureModel>, not <" + Tag + ">");

  for (pugi::xml_node Section : contentOf(Top))
    warnIfUnknown(
        Section, "section", Section.name(),
        {"comments", "constraints", "featureOrder", "properties", "struct"});
  const pugi::xml_node Tree = Top.child("struct");
  const SmallVector<pugi::xml_node> Roots = contentOf(Tree);
  if (Roots.size() != 1)
    return malformed(at(Tree ? Tree : Top),
                     "expected a <struct> with one root feature");
  if (Error E = readFeature(Roots.front(), 0).moveInto(Model.Root))
    return E;
  for (pugi::xml_node Section : Top.children("constraints"))
    for (pugi::xml_node Rule : contentOf(Section))
      if (Error E = readRule(Rule))
        return E;
  return Error::success();
}

Error readFeatureIDE(StringRef Text, FeatureModel &Model) {
  return FeatureIDEReader(Text, Model).read();
}

} // namespace gbt
