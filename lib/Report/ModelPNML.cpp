// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Place/transition nets in the Petri Net Markup Language, ISO/IEC 15909-2.

#include "ModelNets.h"
#include "XML.h"

namespace gbt {

static pugi::xml_node addObject(pugi::xml_node Parent, const char *Tag,
                                const std::string &Id) {
  pugi::xml_node Object = Parent.append_child(Tag);
  Object.append_attribute("id") = Id.c_str();
  return Object;
}

static void addLabel(pugi::xml_node Object, const char *Tag,
                     const std::string &Text) {
  Object.append_child(Tag).append_child("text").text() = Text.c_str();
}

/// Editors do not lay a net out when they open it, so each node is put on a
/// grid: an item has one row for its places, and one for its transitions.
static void addPosition(pugi::xml_node Object, size_t Column, size_t Row) {
  constexpr size_t Spacing = 100;
  pugi::xml_node Position =
      Object.append_child("graphics").append_child("position");
  Position.append_attribute("x") = Spacing * (Column + 1);
  Position.append_attribute("y") = Spacing * (Row + 1);
}

static void addPlaces(pugi::xml_node Page, const ListedFunction &F,
                      const Net &N) {
  for (auto [Owner, Part] : llvm::enumerate(N.Items)) {
    for (PlaceIndex P : Part.places()) {
      std::string Id = placeId(F, N.Places[P]);
      pugi::xml_node Object = addObject(Page, "place", Id);
      addLabel(Object, "name", Id);
      addPosition(Object, P - Part.Entry, 2 * Owner);
      if (P == N.Items[0].Entry)
        addLabel(Object, "initialMarking", "1");
    }
  }
}

static void addTransitions(pugi::xml_node Page, const ListedFunction &F,
                           const Net &N) {
  for (auto [Owner, Part] : llvm::enumerate(N.Items)) {
    for (auto [Position, T] : llvm::enumerate(Part.Transitions)) {
      std::string Id = transitionId(F, Owner, Position);
      pugi::xml_node Object = addObject(Page, "transition", Id);
      addLabel(Object, "name",
               T.Name.empty() ? Id : F.Items[Owner].Id + "." + T.Name.str());
      addPosition(Object, Position, 2 * Owner + 1);
    }
  }
}

static void addArcs(pugi::xml_node Page, const ListedFunction &F,
                    const Net &N) {
  auto AddArc = [&](const std::string &From, const std::string &To) {
    pugi::xml_node Arc = addObject(Page, "arc", From + "-" + To);
    Arc.append_attribute("source") = From.c_str();
    Arc.append_attribute("target") = To.c_str();
  };
  for (auto [Owner, Part] : llvm::enumerate(N.Items)) {
    for (auto [Position, T] : llvm::enumerate(Part.Transitions)) {
      std::string Id = transitionId(F, Owner, Position);
      for (PlaceIndex P : T.Inputs)
        AddArc(placeId(F, N.Places[P]), Id);
      for (PlaceIndex P : T.Outputs)
        AddArc(Id, placeId(F, N.Places[P]));
    }
  }
}

void writeModelPNML(const ModelListing &Listing, raw_ostream &OS) {
  pugi::xml_document Document;
  pugi::xml_node Root = Document.append_child("pnml");
  Root.append_attribute("xmlns") =
      "http://www.pnml.org/version-2009/grammar/pnml";
  for (const ListedFunction &F : Listing.Functions) {
    const std::string &Id = F.Items[0].Id;
    pugi::xml_node Object = addObject(Root, "net", Id);
    Object.append_attribute("type") =
        "http://www.pnml.org/version-2009/grammar/ptnet";
    addLabel(Object, "name", xmlText(F.Model.Name));
    pugi::xml_node Tool = Object.append_child("toolspecific");
    Tool.append_attribute("tool") = "gbt";
    Tool.append_attribute("version") = ModelFormatVersion;

    // WoPeD reads a net only if all of it is on one page.
    pugi::xml_node Page = addObject(Object, "page", Id + ".page");
    Net N = buildNet(F.Model);
    addPlaces(Page, F, N);
    addTransitions(Page, F, N);
    addArcs(Page, F, N);
  }
  writeXML(OS, Document);
}

} // namespace gbt
