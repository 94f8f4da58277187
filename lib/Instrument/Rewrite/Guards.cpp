// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guards.h"
#include "llvm/ADT/StringExtras.h"

using namespace gbt;

unsigned gbt::beginOf(const LexedFile &File, const Directive &D) {
  return File.Tokens[D.Begin].Offset;
}

unsigned gbt::endOf(const LexedFile &File, const Directive &D) {
  const SpelledToken &Last = File.Tokens[D.End - 1];
  StringRef Rest = StringRef(File.Text).drop_front(Last.Offset + Last.Length);
  // Only comments and line splices can follow.
  bool IsInLineComment = false;
  while (!Rest.empty() && !Rest.consume_front("\r\n") &&
         !Rest.consume_front("\n") && !Rest.consume_front("\r")) {
    if (Rest.consume_front("\\")) {
      Rest = Rest.ltrim(" \t");
      Rest.consume_front("\r");
      Rest.consume_front("\n");
    } else if (!IsInLineComment && Rest.consume_front("/*")) {
      Rest = Rest.split("*/").second;
    } else {
      IsInLineComment |= Rest.starts_with("//");
      Rest = Rest.drop_front();
    }
  }
  return File.Text.size() - Rest.size();
}

std::vector<Group>
gbt::liveGroups(const LexedFile &File,
                ArrayRef<std::pair<unsigned, unsigned>> Skipped) {
  // Whether the text that leads up to a directive was skipped.
  auto EndsSkippedText = [&](const Directive &D) {
    unsigned Offset = beginOf(File, D);
    while (!Skipped.empty() && Skipped.front().second <= Offset)
      Skipped = Skipped.drop_front();
    return !Skipped.empty() && Skipped.front().first < Offset;
  };

  std::vector<Group> Live;
  // Groups in skipped text are empty.
  std::vector<Group> Open;
  for (const Directive &D : File.Directives) {
    if (D.Is == Directive::Kind::If) {
      Open.emplace_back();
      if (!EndsSkippedText(D))
        Open.back().Directives.push_back(&D);
      continue;
    }
    bool IsEndif = D.Is == Directive::Kind::Endif;
    if (Open.empty() || (!IsEndif && D.Is != Directive::Kind::Else))
      continue;
    if (Group &G = Open.back(); !G.Directives.empty()) {
      if (!EndsSkippedText(D))
        G.Taken = G.Directives.size() - 1;
      G.Directives.push_back(&D);
      if (IsEndif)
        Live.push_back(std::move(G));
    }
    if (IsEndif)
      Open.pop_back();
  }
  return Live;
}

SmallVector<GuardLine> gbt::guardGroup(const LexedFile &File, const Group &G) {
  ArrayRef<const Directive *> Arms = ArrayRef(G.Directives).drop_back();
  auto IsElse = [&](const Directive *D) {
    return File.spelling(D->Begin + 1) == "else";
  };
  auto IsLiteral = [&](const Directive *D) {
    return IsElse(D) || (D->End - D->Begin == 3 &&
                         llvm::isDigit(File.spelling(D->Begin + 2).front()));
  };
  if (llvm::all_of(Arms, IsLiteral))
    return {};

  SmallVector<GuardLine> Lines;
  for (auto [Index, Arm] : llvm::enumerate(Arms)) {
    if (Index != G.Taken)
      Lines.push_back({GuardLine::Kind::Error, endOf(File, *Arm)});
    else if (Index > 0)
      Lines.push_back({GuardLine::Kind::Renumber, endOf(File, *Arm)});
  }
  const Directive &Endif = *G.Directives.back();
  if (G.Taken && !IsElse(Arms.back()))
    Lines.push_back({GuardLine::Kind::ElseError, beginOf(File, Endif)});
  Lines.push_back({GuardLine::Kind::Renumber, endOf(File, Endif)});
  return Lines;
}
