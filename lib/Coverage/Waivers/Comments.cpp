// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Comments.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace gbt {

namespace {
struct Comment : CommentPlace {
  /// Without its delimiters.
  StringRef Text;
  bool IsBlock = false;
};
} // namespace

static uint32_t offsetOf(const SourceFile &File, StringRef Part) {
  return Part.data() - File.lexed().Text.data();
}

/// Where the first line of \p Text ends, beyond any line splices.
static size_t endOfLine(StringRef Text) {
  size_t End = Text.find_first_of("\r\n");
  while (End != StringRef::npos && Text.take_front(End).ends_with('\\'))
    End = Text.find_first_of("\r\n",
                             End + 1 + Text.substr(End).starts_with("\r\n"));
  return std::min(End, Text.size());
}

/// The directive that holds \p Token, if any.
static const Directive *directiveOf(const LexedFile &Lexed, uint32_t Token) {
  auto Found = llvm::partition_point(
      Lexed.Directives, [&](const Directive &D) { return D.End <= Token; });
  return Found != Lexed.Directives.end() && Found->Begin <= Token ? &*Found
                                                                  : nullptr;
}

/// Adds the comments in \p Gap, which is all the text before the token \p Next.
static void splitGap(const SourceFile &File, StringRef Gap, uint32_t Next,
                     std::vector<Comment> &Comments) {
  bool FollowsCode = Next > 0;
  for (size_t Slash; (Slash = Gap.find('/')) != StringRef::npos;) {
    FollowsCode &= endOfLine(Gap.take_front(Slash)) == Slash;
    Gap = Gap.drop_front(Slash);
    Comment C{{File.position(offsetOf(File, Gap)), Next, FollowsCode,
               FollowsCode ? directiveOf(File.lexed(), Next - 1) : nullptr}};
    C.IsBlock = Gap.starts_with("/*");
    Gap = Gap.substr(2);
    C.Text = Gap.take_front(C.IsBlock ? Gap.find("*/") : endOfLine(Gap));
    Gap = Gap.substr(C.Text.size() + (C.IsBlock ? 2 : 0));
    Comments.push_back(C);
  }
}

/// The comments that hold \p Word, and their neighbours between the same two
/// tokens. Whatever is no token is white space or a comment, so the rest of the
/// file needs no look.
static std::vector<Comment> commentsAround(const SourceFile &File,
                                           StringRef Word) {
  const StringRef Text = File.lexed().Text;
  const ArrayRef<SpelledToken> Tokens = File.lexed().Tokens;
  std::vector<Comment> Comments;
  // StringRef::find is several times as slow for a short word.
  const std::string_view View = Text;
  for (size_t At = 0; (At = View.find(Word, At)) != View.npos;) {
    const SpelledToken *Next = llvm::partition_point(
        Tokens, [&](const SpelledToken &T) { return T.Offset <= At; });
    const size_t Begin =
        Next == Tokens.begin() ? 0 : Next[-1].Offset + Next[-1].Length;
    const size_t End = Next == Tokens.end() ? Text.size() : Next->Offset;
    if (Begin <= At)
      splitGap(File, Text.slice(Begin, End), Next - Tokens.begin(), Comments);
    At = Begin <= At ? End : Begin;
  }
  return Comments;
}

static bool isWordCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }

using Scope = Marker::Scope;
using Form = Marker::Form;

namespace {
/// What can follow the prefix of a marker.
struct MarkerKind {
  StringRef Name;
  Form Is;
  Scope Takes = Scope::Everything;
};
} // namespace

static constexpr MarkerKind MarkerKinds[] = {
    {"EXCL_LINE", Form::Line},
    {"EXCL_START", Form::Region},
    {"EXCL_STOP", Form::Region},
    {"EXCL_FUNCTION", Form::Function},
    {"EXCL_BR_LINE", Form::Line, Scope::Branches},
    {"EXCL_BR_START", Form::Region, Scope::Branches},
    {"EXCL_BR_STOP", Form::Region, Scope::Branches},
    {"EXCL_BR_FUNCTION", Form::Function, Scope::Branches},
    {"EXCL_BR_SOURCE", Form::Source, Scope::Branches},
    {"EXCL_BR_WITHOUT_HIT", Form::WithoutHit, Scope::Branches},
    {"EXCL_EXCEPTION_BR_LINE", Form::Line, Scope::Handlers},
    {"EXCL_EXCEPTION_BR_START", Form::Region, Scope::Handlers},
    {"EXCL_EXCEPTION_BR_STOP", Form::Region, Scope::Handlers},
    {"UNREACHABLE_LINE", Form::Line},
    {"UNREACHABLE_START", Form::Region},
    {"UNREACHABLE_STOP", Form::Region},
};

static std::string whyUnknown(StringRef Word) {
  auto [Prefix, Rest] = Word.split('_');
  if (Rest.starts_with("EXCLUDE_BRANCH") || Rest.starts_with("EXCLUDE_COND") ||
      Rest.starts_with("UNREACHABLE_BR") ||
      Rest.starts_with("UNREACHABLE_COND"))
    return (Word + " goes by the compiler's numbers for branches, which gbt "
                   "does not have; use gbt-justify")
        .str();
  if (StringRef Family = Word; Family.consume_back("_END"))
    return ("a region ends with " + Family + "_STOP, not " + Word).str();
  std::vector<std::string> Names;
  for (const MarkerKind &Kind : MarkerKinds)
    Names.push_back((Prefix + "_" + Kind.Name).str());
  return toString(
      unknownName("marker", Word, llvm::to_vector_of<StringRef>(Names)));
}

/// \p After is the rest of the comment.
static std::optional<Marker> readMarker(StringRef Word, StringRef After) {
  auto [Prefix, Rest] = Word.split('_');
  // Prose speaks of "the LCOV_EXCL_* markers".
  if (!llvm::is_contained({"LCOV", "GCOV", "GCOVR"}, Prefix) ||
      !(Rest.starts_with("EXCL") || Rest.starts_with("UNREACHABLE")) ||
      Rest.ends_with('_'))
    return std::nullopt;
  Marker M;
  M.Name = Word;
  const MarkerKind *Kind = llvm::find_if(
      MarkerKinds, [Rest = Rest](auto &K) { return K.Name == Rest; });
  if (Kind == std::end(MarkerKinds)) {
    M.Mistake = whyUnknown(Word);
    return M;
  }
  M.Is = Kind->Is;
  M.Takes = Kind->Takes;
  M.MustNotRun = Rest.starts_with("UNREACHABLE");
  if (M.Is == Form::WithoutHit &&
      (!After.consume_front(":") ||
       (After = After.ltrim()).consumeInteger(10, M.Missed) ||
       !After.consume_front("/") || After.consumeInteger(10, M.Total)))
    M.Mistake =
        (Word + " needs the missed and all branches, as in '" + Word + ": 1/4'")
            .str();
  return M;
}

/// Makes one marker of each START and its STOP.
static void pairUp(std::vector<Marker> &Markers) {
  std::map<StringRef, SmallVector<Marker *>> Open;
  for (Marker &M : Markers) {
    if (M.Is != Form::Region)
      continue;
    auto [Family, End] = M.Name.rsplit('_');
    SmallVector<Marker *> &Starts = Open[Family];
    if (End == "START") {
      M.Mistake = (M.Name + " has no " + Family + "_STOP after it").str();
      Starts.push_back(&M);
    } else if (Starts.empty()) {
      M.Mistake = (M.Name + " has no " + Family + "_START before it").str();
    } else {
      Marker &Start = *Starts.pop_back_val();
      Start.Mistake.clear();
      Start.LastLine = M.At.Line - 1;
      if (Start.Within != M.Within)
        Start.Within = nullptr;
    }
  }
  llvm::erase_if(Markers, [](const Marker &M) {
    return M.Name.ends_with("_STOP") && M.Mistake.empty();
  });
}

std::vector<Marker> findMarkers(const SourceFile &File) {
  std::vector<Marker> Markers;
  for (const Comment &C : commentsAround(File, "COV")) {
    for (StringRef Rest = C.Text;
         !(Rest = Rest.drop_until(isWordCharacter)).empty();) {
      const StringRef Word = Rest.take_while(isWordCharacter);
      Rest = Rest.drop_front(Word.size());
      if (std::optional<Marker> M = readMarker(Word, Rest)) {
        static_cast<CommentPlace &>(*M) = C;
        M->At = File.position(offsetOf(File, Word));
        M->LastLine = M->At.Line;
        Markers.push_back(std::move(*M));
      }
    }
  }
  pairUp(Markers);
  return Markers;
}

constexpr StringRef Keyword = "gbt-justify";
/// What Doxygen and habit put at the start of a comment's lines.
constexpr StringRef Decoration = "/*!< \t";

/// The words of a comment, with one space between them.
static void appendWords(StringRef Text, std::string &Words) {
  SmallVector<StringRef> Lines;
  llvm::SplitString(Text, Lines, "\r\n");
  for (StringRef Line : Lines) {
    if (Line.data() != Text.data())
      Line = Line.ltrim(" \t").ltrim('*');
    SmallVector<StringRef> OfLine;
    llvm::SplitString(Line, OfLine);
    for (StringRef Word : OfLine)
      Words += ((Words.empty() ? "" : " ") + Word).str();
  }
}

/// Reads "(CODE never EVENT): REASON", where the parentheses are optional.
static Error readJustification(StringRef Text, JustifyingComment &J) {
  if (Text.consume_front("(")) {
    // The code can hold any brackets, and the reason any word.
    size_t Word = Text.starts_with("never ") ? 0 : Text.find(" never ");
    auto [Name, Rest] = Text.substr(Word).ltrim().substr(6).split(')');
    if (Word == StringRef::npos || !Text.substr(Word).contains(')'))
      return llvm::createStringError("write its aim as in '" + Keyword +
                                     "(never true)' or '" + Keyword +
                                     "(n < 0 never true)'");
    Expected<Event> Never = parseEvent(Name.trim());
    if (!Never)
      return Never.takeError();
    J.Code = Text.take_front(Word).trim();
    J.Never = *Never;
    Text = Rest.ltrim();
  }
  if (!Text.consume_front(":") || Text.trim(Decoration).empty())
    return llvm::createStringError("it needs a reason, as in '" + Keyword +
                                   ": the caller has checked the size'");
  J.Reason = Text.trim();
  return Error::success();
}

/// The places in \p Text where the keyword starts a justification. Elsewhere
/// than at the start, it takes punctuation to tell one from prose.
static SmallVector<size_t> findKeywords(StringRef Text) {
  SmallVector<size_t> Found;
  for (size_t At = 0; (At = Text.find(Keyword, At)) != StringRef::npos;
       At += Keyword.size())
    if (StringRef After = Text.substr(At + Keyword.size());
        After.starts_with(':') || After.starts_with('(') ||
        Text.take_front(At).ltrim(Decoration).empty())
      Found.push_back(At);
  return Found;
}

/// Whether \p Next goes on with the text of the comment before it.
static bool continues(const Comment &Previous, const Comment &Next) {
  return !Previous.IsBlock && !Next.IsBlock &&
         Next.NextToken == Previous.NextToken &&
         Next.At.Line == Previous.At.Line + 1 &&
         Next.At.Column == Previous.At.Column &&
         !Next.Text.ltrim(Decoration).empty() && !Next.Text.contains(Keyword);
}

std::vector<JustifyingComment> findJustifications(const SourceFile &File) {
  const std::vector<Comment> Comments = commentsAround(File, Keyword);
  std::vector<JustifyingComment> Found;
  for (auto [Index, C] : llvm::enumerate(Comments)) {
    const SmallVector<size_t> Starts = findKeywords(C.Text);
    for (auto [Number, Start] : llvm::enumerate(Starts)) {
      const bool IsLast = Number + 1 == Starts.size();
      std::string Words;
      appendWords(C.Text.slice(Start + Keyword.size(),
                               IsLast ? StringRef::npos : Starts[Number + 1]),
                  Words);
      for (size_t Next = Index + 1;
           IsLast && Next < Comments.size() &&
           continues(Comments[Next - 1], Comments[Next]);
           ++Next)
        appendWords(Comments[Next].Text.ltrim("/!"), Words);

      JustifyingComment &J = Found.emplace_back(JustifyingComment{C});
      J.At = File.position(offsetOf(File, C.Text) + Start);
      if (Error E = readJustification(Words, J))
        J.Mistake = toString(std::move(E));
    }
  }
  return Found;
}

} // namespace gbt
