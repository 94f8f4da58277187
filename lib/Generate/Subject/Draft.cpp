// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

constexpr StringRef SupportText =
#include "Subject/support.h.inc"
    ;

Draft::Draft(const Declarations &Unit, const Request &Asked)
    : Unit(Unit), Asked(Asked), Spell{Unit, Asked.Hidden} {
  for (const auto &[Name, Facts] : Unit.Seen.Macros)
    Taken.insert(Name);
  for (const clang::NamedDecl *D : Unit.AtFileScope)
    if (!Unit.IsCXX && isa<clang::TagDecl>(D))
      Taken.insert("struct " + D->getName().str());
    else if (!D->isInStdNamespace())
      Taken.insert(D->getName());
}

static std::string withCLinkage(const Draft &D, const Twine &Declaration) {
  return ((D.Unit.IsCXX ? "extern \"C\" " : "") + Declaration).str();
}

ThunkIndex Draft::addThunk(const Twine &Key, const Twine &Body) {
  if (isRejected(Key))
    return NoIndex;
  const std::string &Name =
      Api.Thunks.emplace_back("__gbt_thunk_" + llvm::utostr(Api.Thunks.size()));
  Pieces.push_back({Piece::Kind::Thunk, Key.str(),
                    withCLinkage(*this, "void " + Name +
                                            "(void **__gbt_in, void "
                                            "*__gbt_out) { " +
                                            Body + " }")});
  return Api.Thunks.size() - 1;
}

void Draft::keep(const Twine &Name) {
  const std::string Key = ("keep " + Name).str();
  if (!isRejected(Key))
    Pieces.push_back(
        {Piece::Kind::Thunk, Key,
         withCLinkage(*this, "void *" + KeeperPrefix + Twine(Pieces.size()) +
                                 "(void) { return (void *)" +
                                 (Unit.IsCXX ? "__builtin_addressof(" : "&(") +
                                 Name + "); }")});
}

GlobalIndex Draft::addQueue(const Twine &Wish, TypeIndex Of) {
  const std::string Name = freshName(Wish);
  Api.Globals.push_back({Global::Kind::Queue, Name, Of, Name});
  Pieces.push_back(
      {Piece::Kind::Variable, Name, "struct stub_queue " + Name + ";"});
  return Api.Globals.size() - 1;
}

std::string Draft::freshName(const Twine &Wish) {
  std::string Name = Wish.str();
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = (Wish + "_" + Twine(Number)).str();
  return Name;
}

std::optional<std::string> Draft::word(clang::QualType T) const {
  std::optional<Declarator> Spelled = Spell.type(T);
  if (!Spelled)
    return std::nullopt;
  return "__typeof__(" + Spelled->alone() + ")";
}

const Piece *HarnessText::pieceAt(unsigned Line) const {
  auto After = llvm::partition_point(
      Starts, [&](const auto &Start) { return Start.first <= Line; });
  return After == Starts.begin() ? nullptr : After[-1].second;
}

HarnessText writeHarness(const Draft &D) {
  HarnessText Result;
  unsigned Line = 1;
  auto Append = [&](StringRef Text, const Piece *Of) {
    Result.Starts.emplace_back(Line, Of);
    Result.Text += Text;
    Result.Text += '\n';
    Line += Text.count('\n') + 1;
  };
  auto AppendAll = [&](Piece::Kind Kind) {
    for (const Piece &P : D.Pieces)
      if (P.Is == Kind)
        Append(P.Text, &P);
  };

  Append(withCLinkage(D, "void __gbt_assume(int);"), nullptr);
  AppendAll(Piece::Kind::Precondition);
  // The rest is spelled as the compiler saw it, after all macros.
  for (const auto &[Name, Facts] : D.Unit.Seen.Macros)
    if (!Facts.IsSystem)
      Append("#undef " + Name, nullptr);
  Append(SupportText, nullptr);
  for (Piece::Kind Kind :
       {Piece::Kind::Variable, Piece::Kind::Stub, Piece::Kind::Thunk})
    AppendAll(Kind);
  return Result;
}

} // namespace gbt
