// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/ModelListing.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/raw_ostream.h"
#include <variant>

namespace gbt {

namespace {

/// Ends a line, and changes the indentation by this many levels.
struct LineBreak {
  int Nesting = 0;
};

/// What is still to be printed. Items nest too deeply for recursion, so each
/// is replaced by its pieces when its turn comes.
using Piece = std::variant<StringRef, ItemIndex, LineBreak>;

class Printer {
public:
  Printer(const ListedFunction &Listed, raw_ostream &OS)
      : Listed(Listed), F(Listed.Model), OS(OS) {}

  void print();

private:
  void expand(ItemIndex Index);
  void expandForm(ItemIndex Index);
  void expandBlock(const Item &Block);
  void addSubExpressions(const Item &Parent, Role R);
  void add(std::initializer_list<Piece> More) { Pieces.append(More); }
  void endLine();

  const ListedFunction &Listed;
  const Function &F;
  raw_ostream &OS;

  SmallVector<Piece> Pieces;
  std::string Line;
  /// The first item that starts on the line, and is written in the source.
  const Range *Origin = nullptr;
  /// Of the items on the line that are not compiled whenever their parents are.
  SmallVector<std::string> Conditions;
};

} // namespace

static std::string shown(const std::string *Presence) {
  return Presence ? printable(*Presence) : "(too long to print)";
}

void Printer::print() {
  // Without a limit, a long else-if chain would take quadratic space.
  constexpr int MaxIndent = 80;
  int Depth = 0;
  SmallVector<Piece> Pending = {LineBreak(), ItemIndex(0)};
  while (!Pending.empty()) {
    Piece Next = Pending.pop_back_val();
    if (const auto *Text = std::get_if<StringRef>(&Next)) {
      Line += *Text;
    } else if (const auto *Break = std::get_if<LineBreak>(&Next)) {
      endLine();
      Depth += Break->Nesting;
      Line.assign(std::min(2 * Depth, MaxIndent), ' ');
    } else {
      Pieces.clear();
      expand(std::get<ItemIndex>(Next));
      Pending.append(Pieces.rbegin(), Pieces.rend());
    }
  }
}

void Printer::endLine() {
  constexpr size_t CommentColumn = 60;
  OS << Line;
  if (Origin) {
    OS.indent(CommentColumn - std::min(Line.size(), CommentColumn - 1))
        << "// ";
    if (Origin->File != Listed.At.File)
      OS << printable(Origin->File->name().Path) << ' ';
    OS << "line " << Origin->begin().Line;
    for (const std::string &C : std::exchange(Conditions, {}))
      OS << "; " << C;
  }
  OS << '\n';
  Origin = nullptr;
}

void Printer::expand(ItemIndex Index) {
  const Item &I = F.Items[Index];
  if (!Origin && !I.IsImplicit)
    Origin = &Listed.Items[Index].At;
  const std::string *Presence = Listed.Items[Index].Presence;
  if (I.Parent == NoItem ? !Presence || *Presence != "1"
                         : Presence != Listed.Items[I.Parent].Presence)
    Conditions.push_back(Listed.Items[Index].Id + " if " + shown(Presence));
  add({Listed.Items[Index].Id, ": "});
  if (I.IsNegated)
    add({"not "});
  expandForm(Index);
  if (isStatement(I.Kind) || I.Kind == ItemKind::Term ||
      F.child(Index, Role::SubExpression) != NoItem)
    addSubExpressions(I, Role::SubExpression);
}

void Printer::expandForm(ItemIndex Index) {
  const Item &I = F.Items[Index];
  auto Child = [&](Role R) { return F.child(Index, R); };
  switch (I.Kind) {
  case ItemKind::Program:
    return add({Child(Role::Body)});
  case ItemKind::Block:
    return expandBlock(I);
  case ItemKind::Primitive:
    return add({"stmt"});
  case ItemKind::Return:
  case ItemKind::Goto:
  case ItemKind::Throw:
    return add({name(I.Kind)});
  case ItemKind::Break:
  case ItemKind::Continue:
    return add({name(I.Kind), " ", Listed.Items[I.Target].Id});
  case ItemKind::If:
    return add({"if (", Child(Role::Condition), ") then ", Child(Role::Then),
                " else ", Child(Role::Else)});
  case ItemKind::Loop:
    return add({"while (", Child(Role::Condition), ") ", Child(Role::Body)});
  case ItemKind::DoLoop:
    return add(
        {"do ", Child(Role::Body), " while (", Child(Role::Condition), ")"});
  case ItemKind::Switch:
    add({"switch"});
    for (ItemIndex Block : I.Children)
      if (F.Items[Block].Is != Role::SubExpression)
        add({LineBreak(), name(F.Items[Block].Is), " ", Block});
    return;
  case ItemKind::Try:
    add({"try ", Child(Role::Protected)});
    for (ItemIndex Block : I.Children)
      if (F.Items[Block].Is == Role::Handler)
        add({" catch ", Block});
    return;
  case ItemKind::Conditional:
    add({Child(Role::Condition), " ?"});
    addSubExpressions(I, Role::TrueArm);
    add({" :"});
    return addSubExpressions(I, Role::FalseArm);
  case ItemKind::AndThen:
  case ItemKind::OrElse:
  case ItemKind::And:
  case ItemKind::Or: {
    constexpr StringRef Operators[] = {"andThen", "orElse", "and", "or"};
    return add({Operators[unsigned(I.Kind) - unsigned(ItemKind::AndThen)], "(",
                I.Children.front(), ", ", I.Children.back(), ")"});
  }
  case ItemKind::Term:
    std::optional<bool> Value = I.constant();
    return add({Value ? name(outcome(*Value)) : "expr"});
  }
}

void Printer::expandBlock(const Item &Block) {
  add({"{"});
  bool IsEmpty = true;
  for (ItemIndex Statement : Block.Children) {
    Role Is = F.Items[Statement].Is;
    if (Is == Role::SubExpression)
      continue;
    add({LineBreak{std::exchange(IsEmpty, false)}});
    if (Is != Role::Statement)
      add({name(Is), " "});
    add({Statement});
  }
  if (!IsEmpty)
    add({LineBreak{-1}});
  add({"}"});
}

void Printer::addSubExpressions(const Item &Parent, Role R) {
  add({" ["});
  StringRef Gap;
  for (ItemIndex Child : Parent.Children)
    if (F.Items[Child].Is == R)
      add({std::exchange(Gap, " "), Child, ";"});
  add({"]"});
}

static void writeArms(const ModelListing &Listing, raw_ostream &OS) {
  const SourceFile *File = nullptr;
  for (const ListedArm &A : Listing.Arms) {
    if (std::exchange(File, A.File) != A.File)
      OS << "\n// The #if arms of " << printable(File->name().Path) << '\n';
    OS << "// lines " << A.Model.Line << '-' << A.Model.EndLine
       << (A.IsCompiled ? ", compiled: " : ", skipped: ") << shown(A.Presence)
       << '\n';
  }
  std::map<FamilyMacro::Kind, std::string> Names;
  for (const auto &[Name, Kind] : Listing.Macros)
    Names[Kind] += ' ' + printable(Name);
  for (const auto &[Kind, List] : Names)
    OS << "// " << name(Kind) << " macros:" << List << '\n';
}

void writeModelRPR(const ModelListing &Listing, raw_ostream &OS) {
  OS << "// RPR, version " << ModelFormatVersion << '\n';
  for (const ListedFunction &F : Listing.Functions) {
    OS << "\n// " << location(F.At) << ": " << printable(F.Model.Name)
       << (F.Model.IsIrregular ? " (irregular)\n" : "\n");
    Printer(F, OS).print();
  }
  writeArms(Listing, OS);
}

} // namespace gbt
