// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the Universal Variability Language: its sections, its tree, and the
// files that it imports. An imported model joins where the tree names its root,
// and brings its constraints along.

#include "Readers.h"
#include "Staged/Declarations.h"
#include "UVLParser.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

namespace gbt {

using uvl::Line;
using uvl::LineParser;

namespace {

/// Reads one file into the model.
class UVLReader {
public:
  UVLReader(FeatureModel &Model, staged::Declarations &Staging,
            std::string Path, std::string Prefix = "",
            const UVLReader *Importer = nullptr)
      : Model(Model), Staging(Staging), Path(std::move(Path)),
        Prefix(std::move(Prefix)), Importer(Importer) {}

  /// Returns the root, which lies \p Depth deep in the whole tree.
  Expected<FeatureID> read(StringRef Text, unsigned Depth);

private:
  Error readSection(const Line &L, unsigned Depth);
  Error readLevel(const Line &L);
  Error readImport(const Line &L);
  Expected<FeatureID> readFeature(const Line &L, unsigned Depth);
  Expected<FeatureID> declare(LineParser &P, unsigned Depth);
  Error readAttributes(LineParser &P, FeatureID ID, bool IsImported);
  Expected<FeatureID> import(StringRef Alias, StringRef Name,
                             const SourceLine &At, unsigned Depth);
  Error readGroup(const Line &L, FeatureID Parent, unsigned Depth);
  Error readConstraints(ArrayRef<Line> Lines);
  Error addConstraint(LineParser &P);
  LineParser parser(const Line &L) const { return {Path, L.Tokens}; }

  FeatureModel &Model;
  staged::Declarations &Staging;
  const std::string Path, Prefix;
  const UVLReader *Importer;
  /// From an alias to its file.
  std::map<std::string, std::string, std::less<>> Imports;
  std::optional<FeatureID> Root;
  std::vector<LineParser> AttributeConstraints;
};

} // namespace

/// The sections in the order in which they are read, wherever they stand.
/// Which levels may be included depends on the root.
constexpr StringRef Sections[] = {"namespace", "imports", "features", "include",
                                  "constraints"};

Error UVLReader::readLevel(const Line &L) {
  std::string Level;
  for (const uvl::Token &T : L.Tokens)
    Level += T.Text;
  if (Model.Staged &&
      llvm::is_contained<StringRef>({"Arithmetic", "Arithmetic.*",
                                     "Arithmetic.aggregate-function", "Type",
                                     "Type.*", "Type.string-constraints"},
                                    Level))
    return Error::success();
  const StringRef Major = StringRef(Level).split('.').first;
  if (Major == "Arithmetic" || Major == "Type")
    return parser(L).unsupported("the model includes", Level);
  constexpr StringRef Known[] = {"Boolean", "Boolean.*",
                                 "Boolean.group-cardinality"};
  if (llvm::is_contained(Known, Level))
    return Error::success();
  return malformed(parser(L).here(),
                   llvm::toString(unknownName("UVL level", Level, Known)));
}

Error UVLReader::readImport(const Line &L) {
  LineParser P = parser(L);
  std::string Name, Alias;
  if (Error E = P.reference().moveInto(Name))
    return E;
  Alias = Name;
  if (P.take("as"))
    if (Error E = P.reference().moveInto(Alias))
      return E;

  std::replace(Name.begin(), Name.end(), '.', '/');
  llvm::SmallString<128> File = llvm::sys::path::parent_path(Path);
  llvm::sys::path::append(File, Name + ".uvl");
  if (!llvm::sys::fs::exists(File))
    return malformed(P.here(), "the imported file '" + File + "' is missing");
  for (const UVLReader *R = this; R; R = R->Importer)
    if (llvm::sys::fs::equivalent(R->Path, File))
      return malformed(P.here(), "the imports run in a circle, back to '" +
                                     R->Path + "'");
  Model.Parts.emplace_back(File);
  if (!Imports.try_emplace(Alias, File.str()).second)
    return malformed(P.here(), "two imports are called '" + Alias +
                                   "'; give one another name with 'as'");
  return P.expectEnd();
}

Expected<FeatureID> UVLReader::import(StringRef Alias, StringRef Name,
                                      const SourceLine &At, unsigned Depth) {
  auto Import = Imports.find(Alias);
  if (Import == Imports.end())
    return malformed(At, "no import is called '" + Alias +
                             "'; add it under 'imports', or quote the name");
  Expected<std::string> Text = readModelText(Import->second);
  if (!Text)
    return Text.takeError();
  const std::string Inner = (Prefix + Alias + ".").str();
  Expected<FeatureID> ID =
      UVLReader(Model, Staging, Import->second, Inner, this)
          .read(*Text, Depth + 1);
  if (ID && Model.Features[*ID].Name != Inner + Name.str())
    return malformed(At, "the tree can only name the root of an import, which "
                         "is '" +
                             Model.Features[*ID].Name.substr(Prefix.size()) +
                             "'");
  return ID;
}

/// Reads a feature's type and name.
Expected<FeatureID> UVLReader::declare(LineParser &P, unsigned Depth) {
  const StringRef First = P.peek().Text;
  if (P.peek(1).isName()) {
    if (First == "Integer" || First == "Real" || First == "String")
      return P.unsupported("a feature of the type " + First + " needs", "Type");
    P.take("Boolean");
  }
  if (llvm::is_contained<StringRef>(
          {"mandatory", "optional", "or", "alternative", "["}, First))
    return malformed(P.here(), "expected a feature, not a group; a group is "
                               "indented under its feature");
  const SourceLine At = P.here();
  if (Depth > MaxNesting)
    return nestedTooDeeply(At, "features are");
  const bool IsImported = P.peek(1).Text == ".";
  Expected<std::string> Name = P.reference();
  if (!Name)
    return Name.takeError();
  if (!IsImported)
    return Model.add({Name->empty() ? "" : Prefix + *Name, At});
  auto [Alias, Last] = StringRef(*Name).rsplit('.');
  return import(Alias, Last, At, Depth);
}

Error UVLReader::readAttributes(LineParser &P, FeatureID ID, bool IsImported) {
  Feature &F = Model.Features[ID];
  if (!P.take("{"))
    return Error::success();
  if (IsImported) {
    llvm::json::Object Added;
    std::vector<LineParser> Ignored;
    if (Error E = LineParser(P).attributes(Added, Ignored))
      return E;
    if (Error E = Staging.checkAdded(Added, P.here()))
      return E;
  }
  if (Error E = P.attributes(F.Attributes, AttributeConstraints))
    return E;
  F.IsAbstract = F.Attributes.getBoolean("abstract").value_or(false);
  return Error::success();
}

Expected<FeatureID> UVLReader::readFeature(const Line &L, unsigned Depth) {
  LineParser P = parser(L);
  Expected<FeatureID> ID = declare(P, Depth);
  if (!ID)
    return ID;
  if (P.take("cardinality"))
    return P.unsupported("the cardinality of a feature needs",
                         "Arithmetic.feature-cardinality");
  const bool IsImported = Model.Features[*ID].At.Path != Path;
  if (Error E = readAttributes(P, *ID, IsImported))
    return E;
  if (P.peek().Is != uvl::Token::Kind::End)
    return malformed(P.here(), "unexpected '" + P.peek().Text + "' after '" +
                                   Model.Features[*ID].Name +
                                   "'; a name with spaces or signs needs "
                                   "double quotes");
  if (!IsImported)
    if (Error E = Staging.add(*ID, L.Tokens))
      return E;
  for (const Line &Child : L.Children)
    if (Error E = readGroup(Child, *ID, Depth))
      return E;
  return ID;
}

Error UVLReader::readGroup(const Line &L, FeatureID Parent, unsigned Depth) {
  LineParser P = parser(L);
  const unsigned Size = L.Children.size();
  Group G{Parent, {}, 0, Size, P.here()};
  if (P.take("mandatory")) {
    G.Min = Size;
  } else if (P.take("or")) {
    G.Min = 1;
  } else if (P.take("alternative")) {
    G.Min = G.Max = 1;
  } else if (P.take("[")) {
    if (Error E = P.cardinality(G.Min, G.Max))
      return E;
  } else if (!P.take("optional")) {
    return P.expected("'mandatory', 'optional', 'or', 'alternative' or "
                      "'[n..m]' under a feature");
  }
  if (Error E = P.expectEnd())
    return E;
  if (!Size)
    return malformed(G.At, "this group is empty; indent its features under it");
  G.Max = std::min(G.Max, Size);
  for (const Line &Child : L.Children)
    if (Error E =
            readFeature(Child, Depth + 1).moveInto(G.Members.emplace_back()))
      return E;
  Model.Groups.push_back(std::move(G));
  return Error::success();
}

Error UVLReader::addConstraint(LineParser &P) {
  Expected<Constraint> C = P.constraint(Model, Prefix);
  if (!C)
    return C.takeError();
  Model.Constraints.push_back(std::move(*C));
  return Error::success();
}

/// Each line is a constraint, however far it is indented.
Error UVLReader::readConstraints(ArrayRef<Line> Lines) {
  for (const Line &L : Lines) {
    LineParser P = parser(L);
    if (Error E = addConstraint(P))
      return E;
    if (Error E = P.expectEnd())
      return E;
    if (Error E = readConstraints(L.Children))
      return E;
  }
  return Error::success();
}

Error UVLReader::readSection(const Line &L, unsigned Depth) {
  LineParser P = parser(L);
  const StringRef Name = P.peek().Text;
  P.take(Name);
  if (Name == "namespace")
    if (Error E = P.reference().takeError())
      return E;
  if (Error E = P.expectEnd())
    return E;
  if (Name == "constraints")
    return readConstraints(L.Children);

  for (const Line &Child : L.Children) {
    if (Name == "features") {
      if (Root)
        return malformed(parser(Child).here(),
                         "a second root; indent it under a group of '" +
                             Model.Features[*Root].Name + "'");
      if (Error E = readFeature(Child, Depth).moveInto(Root))
        return E;
    } else if (Name == "namespace" || !Child.Children.empty()) {
      const Line &Stray = Name == "namespace" ? Child : Child.Children.front();
      return malformed(parser(Stray).here(), "this line is indented too far");
    } else if (Error E =
                   Name == "include" ? readLevel(Child) : readImport(Child)) {
      return E;
    }
  }
  return Error::success();
}

Expected<FeatureID> UVLReader::read(StringRef Text, unsigned Depth) {
  Expected<std::vector<Line>> Lines = uvl::outline(Path, Text);
  if (!Lines)
    return Lines.takeError();
  for (const Line &L : *Lines)
    if (!llvm::is_contained(Sections, L.Tokens.front().Text))
      return parser(L).expected("an indented line, or one of 'namespace', "
                                "'include', 'imports', 'features' and "
                                "'constraints'");
  for (StringRef Section : Sections) {
    for (const Line &L : *Lines)
      if (L.Tokens.front().Text == Section)
        if (Error E = readSection(L, Depth))
          return E;
    if (Section == "features" && !Root)
      return malformed({Path}, "the model has no root; write 'features', and "
                               "indent the root feature under it");
  }
  for (LineParser &P : AttributeConstraints)
    if (Error E = addConstraint(P))
      return E;
  return *Root;
}

Error readUVL(StringRef Text, FeatureModel &Model) {
  staged::Declarations Staging(Model);
  return UVLReader(Model, Staging, Model.Path)
      .read(Text, 0)
      .moveInto(Model.Root);
}

} // namespace gbt
