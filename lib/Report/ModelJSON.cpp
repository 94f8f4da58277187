// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ModelNets.h"
#include "gbt/Model/Counters.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/JSON.h"

namespace gbt {

namespace json = llvm::json;

static json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static void writeRange(json::OStream &J, const Range &At) {
  J.attribute("path", text(At.File->name().Path));
  J.attribute("line", At.begin().Line);
  J.attribute("column", At.begin().Column);
  J.attribute("end-line", At.end().Line);
  J.attribute("end-column", At.end().Column);
}

static void writeItem(json::OStream &J, const ListedFunction &F,
                      ItemIndex Index) {
  const Item &I = F.Model.Items[Index];
  J.attribute("id", F.Items[Index].Id);
  J.attribute("kind", name(I.Kind));
  J.attribute("role", name(I.Is));
  if (I.Parent != NoItem)
    J.attribute("parent", I.Parent);
  if (I.Target != NoItem)
    J.attribute("target", I.Target);
  writeRange(J, F.Items[Index].At);
  if (F.Items[Index].Presence)
    J.attribute("presence", text(*F.Items[Index].Presence));
  if (I.IsImplicit)
    J.attribute("implicit", true);
  if (I.IsLabelled)
    J.attribute("labelled", true);
  if (isBoolean(I.Kind))
    J.attribute("negated", I.IsNegated);
  if (I.Kind == ItemKind::Term && !I.IsImplicit)
    J.attribute("text",
                text(I.Text.empty() ? F.Items[Index].At.text() : I.Text));

  json::Array Counters, RuledOut;
  for (Counter C : countersOf(I)) {
    Counters.push_back(name(C));
    if (I.RuledOut.contains(C))
      RuledOut.push_back(name(C));
  }
  J.attribute("counters", std::move(Counters));
  J.attribute("ruled-out", std::move(RuledOut));
}

static void writeNet(json::OStream &J, const ListedFunction &F) {
  constexpr StringRef Kinds[] = {"entry", "exit", "verdict", "counter",
                                 "inner"};
  Net N = buildNet(F.Model);
  J.attributeArray("places", [&] {
    for (const ItemNet &Part : N.Items)
      for (PlaceIndex Index : Part.places())
        J.object([&, &P = N.Places[Index]] {
          J.attribute("id", placeId(F, P));
          J.attribute("item", P.Owner);
          J.attribute("kind", Kinds[unsigned(P.Is)]);
          if (P.Meaning)
            J.attribute("meaning", name(*P.Meaning));
        });
  });
  auto Ids = [&](ArrayRef<PlaceIndex> Places) {
    json::Array Result;
    for (PlaceIndex P : Places)
      Result.push_back(placeId(F, N.Places[P]));
    return Result;
  };
  J.attributeArray("transitions", [&] {
    for (auto [Owner, Part] : llvm::enumerate(N.Items))
      for (auto [Position, T] : llvm::enumerate(Part.Transitions))
        J.object([&] {
          J.attribute("id", transitionId(F, Owner, Position));
          J.attribute("item", Owner);
          if (!T.Name.empty())
            J.attribute("name", T.Name);
          J.attribute("inputs", Ids(T.Inputs));
          J.attribute("outputs", Ids(T.Outputs));
        });
  });
}

static void writeFunction(json::OStream &J, const ListedFunction &F) {
  J.attribute("name", text(F.Model.Name));
  writeRange(J, F.At);
  J.attribute("irregular", F.Model.IsIrregular);
  J.attributeArray("items", [&] {
    for (ItemIndex Index : llvm::seq<ItemIndex>(F.Items.size()))
      J.object([&] { writeItem(J, F, Index); });
  });
  J.attributeObject("net", [&] { writeNet(J, F); });
}

static void writeArm(json::OStream &J, const ListedArm &A) {
  J.attribute("path", text(A.File->name().Path));
  J.attribute("line", A.Model.Line);
  J.attribute("end-line", A.Model.EndLine);
  if (A.Model.Parent != NoArm)
    J.attribute("parent", A.Model.Parent);
  J.attribute("compiled", A.IsCompiled);
  J.attribute("variant", A.Model.IsVariant);
  if (std::optional<std::string> Written = conditionText(A.Model.Written))
    J.attribute("written", text(*Written));
  if (A.Presence)
    J.attribute("presence", text(*A.Presence));
}

void writeModelJSON(const ModelListing &Listing, raw_ostream &OS) {
  json::OStream J(OS);
  J.object([&] {
    J.attribute("version", ModelFormatVersion);
    J.attributeArray("functions", [&] {
      for (const ListedFunction &F : Listing.Functions)
        J.object([&] { writeFunction(J, F); });
    });
    J.attributeArray("arms", [&] {
      for (const ListedArm &A : Listing.Arms)
        J.object([&] { writeArm(J, A); });
    });
    J.attributeArray("macros", [&] {
      for (const auto &[Name, Kind] : Listing.Macros)
        J.value(json::Object{{"name", text(Name)}, {"kind", name(Kind)}});
    });
    J.attributeArray("omissions", [&] {
      for (const ListedOmission &O : Listing.Omissions)
        J.object([&] {
          writeRange(J, O.At);
          J.attribute("reason", text(O.Reason));
        });
    });
  });
  OS << '\n';
}

} // namespace gbt
