// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "EditedFile.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Instrument/Rewrite.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace gbt;

std::string gbt::quote(StringRef Text) {
  std::string Result = "\"";
  for (char C : Text) {
    if (C == '\n' || C == '\r') {
      Result += C == '\n' ? "\\n" : "\\r";
      continue;
    }
    if (C == '"' || C == '\\')
      Result += '\\';
    Result += C;
  }
  return Result + '"';
}

EditedFile::EditedFile(FileID File, std::string Name, const SourceManager &SM)
    : SM(SM), Start(SM.getLocForStartOfFile(File)), Name(std::move(Name)),
      Lexed(lexFile(SM.getBufferData(File).str())) {
  if (StringRef Mark = "\xEF\xBB\xBF"; Lexed.Text.starts_with(Mark))
    replace(0, Mark.size(), "");
}

void EditedFile::replace(unsigned Begin, unsigned End, StringRef Text) {
  Edits[{Begin, End}] += Text;
}

void EditedFile::replaceKeepingLines(unsigned Begin, unsigned End,
                                     std::string Text) {
  Text.append(StringRef(Lexed.Text).slice(Begin, End).count('\n'), '\n');
  replace(Begin, End, Text);
}

/// The name and line at \p Offset, after any #line of the user's.
std::pair<StringRef, unsigned> EditedFile::presumedLine(unsigned Offset) const {
  PresumedLoc Presumed = SM.getPresumedLoc(Start.getLocWithOffset(Offset));
  StringRef Own =
      SM.getPresumedLoc(Start, /*UseLineDirectives=*/false).getFilename();
  return {Own == Presumed.getFilename() ? Name.c_str() : Presumed.getFilename(),
          Presumed.getLine()};
}

std::string EditedFile::lineDirective(unsigned Offset) const {
  auto [File, Line] = presumedLine(Offset);
  return llvm::formatv("#line {0} {1}\n", Line, quote(File));
}

std::string EditedFile::position(unsigned Offset) const {
  auto [File, Line] = presumedLine(Offset);
  return llvm::formatv("{0}:{1}", File, Line);
}

void EditedFile::markNearProbes(unsigned First, unsigned Last) {
  NearProbes.emplace_back(First, Last);
  IsSorted = false;
}

bool EditedFile::isNearProbes(unsigned First, unsigned Last) {
  if (!std::exchange(IsSorted, true)) {
    llvm::sort(NearProbes);
    unsigned Reach = 0;
    for (unsigned &End : llvm::make_second_range(NearProbes))
      End = Reach = std::max(Reach, End);
  }
  auto Beyond = llvm::partition_point(
      NearProbes, [&](const auto &Range) { return Range.first <= Last; });
  return Beyond != NearProbes.begin() && std::prev(Beyond)->second >= First;
}

std::string EditedFile::apply() {
  StringRef Original = Lexed.Text;
  std::string Text = "#line 1 " + quote(Name) + "\n";
  unsigned Copied = 0;
  for (const auto &[Range, Replacement] : Edits) {
    // It lies in a macro call that has been written out.
    if (Range.first < Copied)
      continue;
    Text += Original.slice(Copied, Range.first);
    Text += Replacement;
    Copied = Range.second;
  }
  Text += Original.drop_front(Copied);
  if (Text.back() != '\n')
    Text += '\n';
  // A splice must not reach into what follows.
  if (StringRef(Text).rtrim().ends_with("\\"))
    Text += '\n';
  return Text;
}
