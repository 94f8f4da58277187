// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Generate/SuiteFamily.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

namespace json = llvm::json;

static json::Array texts(ArrayRef<std::string> All) {
  json::Array Fixed;
  for (const std::string &Text : All)
    Fixed.push_back(json::fixUTF8(Text));
  return Fixed;
}

/// Each node is a variable and the numbers of its two successors. 0 and 1 are
/// the constants, nodes count from 2, and the last is the root.
static json::Array nodesOf(const ProductSet &Set) {
  json::Array Nodes;
  std::map<unsigned, size_t> Numbers;
  auto Add = [&](auto &Self, const Diagram &D) -> size_t {
    if (D.isConstant())
      return D.isTrue();
    if (!Numbers.contains(D.id())) {
      const size_t Low = Self(Self, D.branch(false)),
                   High = Self(Self, D.branch(true));
      Nodes.push_back(json::Array{D.top(), Low, High});
      Numbers[D.id()] = Nodes.size() + 1;
    }
    return Numbers[D.id()];
  };
  Add(Add, Set);
  return Nodes;
}

static json::Object describe(const Dimension &D) {
  json::Array Values, Texts;
  for (const Dimension::Option &V : D.Values) {
    Values.push_back(V.Number);
    Texts.push_back(json::fixUTF8(V.Text));
  }
  return json::Object{{"name", json::fixUTF8(D.Name)},
                      {"macro", D.Macro},
                      {"values", std::move(Values)},
                      {"texts", std::move(Texts)}};
}

void writeFamily(json::OStream &J, const SuiteFamily &F) {
  auto List = [&](StringRef Key, const auto &Elements, auto Describe) {
    J.attributeArray(Key, [&] {
      for (const auto &Each : Elements)
        J.rawValue([&](raw_ostream &OS) { OS << json::Value(Describe(Each)); });
    });
  };
  J.attribute("mode", F.Mode);
  List("features", F.Space.dimensions(), describe);
  J.attribute("valid", F.Space.describeValid().str());
  J.attributeBegin("valid-diagram");
  J.rawValue(
      [&](raw_ostream &OS) { OS << json::Value(nodesOf(F.Space.valid())); });
  J.attributeEnd();
  J.attribute("count", F.Space.count(F.Space.valid()));
  List("products", F.Products, [](const SuiteProduct &P) {
    return json::Object{
        {"name", P.Name}, {"flags", texts(P.Flags)}, {"tests", P.Tests}};
  });
  List("sources", F.Sources, [](const auto &Source) {
    return json::Object{
        {"path", json::fixUTF8(Source.first)},
        {"hash", llvm::utohexstr(Source.second, /*LowerCase=*/true)}};
  });
  List("builds", F.Builds, [](const SuiteBuild &B) {
    return json::Object{{"files", texts(B.Files)},
                        {"directory", json::fixUTF8(B.Directory)},
                        {"compiler", json::fixUTF8(B.Compiler)},
                        {"flags", texts(B.Flags)}};
  });
  J.attribute("config-headers", texts(F.ConfigHeaders));
}

static bool fromJSON(const json::Value &Stored, Dimension &D, json::Path At) {
  json::ObjectMapper Fields(Stored, At);
  std::vector<MacroValue> Numbers;
  std::vector<std::string> Texts;
  if (!Fields || !Fields.map("name", D.Name) || !Fields.map("macro", D.Macro) ||
      !Fields.map("values", Numbers) || !Fields.map("texts", Texts))
    return false;
  for (auto [Number, Text] : llvm::zip(Numbers, Texts))
    D.Values.push_back({Number, Text});
  if (D.Values.empty())
    At.report("a feature has no values");
  return !D.Values.empty();
}

static bool fromJSON(const json::Value &Stored, SuiteProduct &P,
                     json::Path At) {
  json::ObjectMapper Fields(Stored, At);
  return Fields && Fields.map("name", P.Name) && Fields.map("flags", P.Flags);
}

static bool fromJSON(const json::Value &Stored, SuiteBuild &B, json::Path At) {
  json::ObjectMapper Fields(Stored, At);
  return Fields && Fields.map("files", B.Files) &&
         Fields.map("directory", B.Directory) &&
         Fields.map("compiler", B.Compiler) && Fields.map("flags", B.Flags);
}

bool fromJSON(const json::Value &Stored, SuiteFamily &F, json::Path At) {
  json::ObjectMapper Fields(Stored, At);
  std::vector<Dimension> Dimensions;
  std::vector<std::vector<uint64_t>> Nodes;
  if (!Fields || !Fields.map("features", Dimensions) ||
      !Fields.map("valid-diagram", Nodes) ||
      !Fields.map("products", F.Products) || !Fields.map("builds", F.Builds) ||
      !Fields.map("config-headers", F.ConfigHeaders))
    return false;
  F.Space = ProductSpace(std::move(Dimensions));
  std::vector Sets = {Diagram::constant(false), Diagram::constant(true)};
  for (const std::vector<uint64_t> &Node : Nodes) {
    if (Node.size() != 3 || Node[0] >= F.Space.numVariables() ||
        std::max(Node[1], Node[2]) >= Sets.size()) {
      At.field("valid-diagram").report("a node leads nowhere");
      return false;
    }
    Sets.push_back(Diagram::choice(Diagram::variable(Node[0]), Sets[Node[2]],
                                   Sets[Node[1]]));
  }
  F.Space.restrictTo(Sets.back());
  return true;
}

} // namespace gbt
