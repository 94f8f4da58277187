// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace gbt::writers {

static bool isInName(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

/// The length of the word, literal, comment or sign with which \p Code starts.
static size_t tokenLength(StringRef Code) {
  if (Code.starts_with("/*"))
    return std::min(Code.find("*/", 2), Code.size() - 2) + 2;
  if (Code[0] != '"' && Code[0] != '\'')
    return std::max<size_t>(Code.take_while(isInName).size(), 1);
  size_t End = 1;
  while (End < Code.size() && Code[End] != Code[0])
    End += Code[End] == '\\' ? 2 : 1;
  return std::min(End + 1, Code.size());
}

/// Of a name with its template arguments, or 0. Our `<` that compares follows a
/// space.
static size_t templateLength(StringRef Code) {
  const StringRef Name = Code.take_while(isInName);
  if (Name.empty() || Name == "operator" ||
      !Code.substr(Name.size()).starts_with("<"))
    return 0;
  int Depth = 0;
  for (size_t At = Name.size(); At < Code.size();
       At += tokenLength(Code.substr(At)))
    if ((Depth += (Code[At] == '<') - (Code[At] == '>')) == 0)
      return At + 1;
  return 0;
}

/// Like tokenLength, but a bracket reaches to its partner.
static size_t groupLength(StringRef Code) {
  if (const size_t Length = templateLength(Code))
    return Length;
  size_t End = 0;
  int Depth = 0;
  do {
    Depth += StringRef("([{").contains(Code[End]);
    Depth -= StringRef(")]}").contains(Code[End]);
    End += tokenLength(Code.substr(End));
  } while (Depth > 0 && End < Code.size());
  return End;
}

std::string replaceNames(StringRef Code,
                         llvm::function_ref<std::string(StringRef)> By) {
  std::string Result;
  while (!Code.empty()) {
    const StringRef Token = Code.take_front(tokenLength(Code));
    Result += isInName(Token[0]) && !llvm::isDigit(Token[0]) ? By(Token)
                                                             : Token.str();
    Code = Code.substr(Token.size());
  }
  return Result;
}

SmallVector<StringRef> splitOutside(StringRef Code, char Separator) {
  SmallVector<StringRef> Parts;
  size_t Start = 0;
  for (size_t At = 0; At < Code.size(); At += groupLength(Code.substr(At))) {
    if (Code[At] != Separator)
      continue;
    Parts.push_back(Code.slice(Start, At).trim());
    Start = At + 1;
  }
  Parts.push_back(Code.substr(Start).trim());
  return Parts;
}

static std::string inParentheses(StringRef Expression) {
  return ("(" + Expression + ")").str();
}

/// Our binary operators have a space on each side, and template arguments never
/// have a word of signs alone before their last.
static bool isBinary(StringRef Expression) {
  return llvm::any_of(splitOutside(Expression, ' '), [](StringRef Word) {
    return Word.find_first_not_of("+-*/%^&|<>=!") == StringRef::npos;
  });
}

std::string asOperand(StringRef Expression) {
  return isBinary(Expression) ? inParentheses(Expression) : Expression.str();
}

std::string asPrimary(StringRef Expression) {
  bool IsPrefixed = StringRef("*&-+!~").contains(Expression[0]);
  if (Expression[0] == '(') {
    const StringRef Rest = Expression.substr(groupLength(Expression));
    IsPrefixed = !Rest.empty() && !Rest.starts_with("->") && Rest[0] != '.' &&
                 Rest[0] != '[';
  }
  return IsPrefixed ? inParentheses(Expression) : asOperand(Expression);
}

std::string asArgument(StringRef Expression) {
  // To the preprocessor, only parentheses group.
  int Depth = 0;
  for (StringRef Rest = Expression; !Rest.empty();
       Rest = Rest.substr(tokenLength(Rest))) {
    Depth += (Rest[0] == '(') - (Rest[0] == ')');
    if (Rest[0] == ',' && !Depth)
      return inParentheses(Expression);
  }
  return Expression.str();
}

/// What the unary operator \p Sign is applied to, if that is all there is.
static StringRef operandOf(char Sign, StringRef Expression) {
  return Expression[0] == Sign && !isBinary(Expression) ? Expression.substr(1)
                                                        : "";
}

std::string addressOf(StringRef Object) {
  const StringRef Pointer = operandOf('*', Object);
  return Pointer.empty() ? "&" + asOperand(Object) : Pointer.str();
}

std::string objectAt(StringRef Pointer) {
  const StringRef Object = operandOf('&', Pointer);
  return Object.empty() ? "*" + asOperand(Pointer) : Object.str();
}

std::string memberOf(StringRef Object, StringRef Member) {
  const StringRef Pointer = operandOf('*', Object);
  return (Pointer.empty() ? asPrimary(Object) + "."
                          : asPrimary(Pointer) + "->") +
         Member.str();
}

std::string elementAt(StringRef Array, uint64_t Index) {
  return asPrimary(Array) + "[" + llvm::utostr(Index) + "]";
}

std::string callOf(StringRef Function, ArrayRef<std::string> Arguments) {
  return Function.str() + inParentheses(llvm::join(Arguments, ", "));
}

std::string declarator(const Type &Of, StringRef Name) {
  if (Name.empty())
    return StringRef(Of.Before).rtrim().str() + Of.After;
  return Of.Before + Name.str() + Of.After;
}

namespace {

/// Fills lines, and breaks the outermost list first.
class Layout {
public:
  explicit Layout(unsigned Indent) : Text(Indent, ' ') {}

  /// \p Tail is how much must follow \p Code on its last line.
  void put(StringRef Code, size_t Indent, size_t Tail);

  std::string Text;

private:
  size_t column() const { return Text.size() - (Text.rfind('\n') + 1); }
  void breakLine(size_t Indent) { Text += "\n" + std::string(Indent, ' '); }
  void fill(ArrayRef<StringRef> Items, StringRef Separator, size_t Indent,
            size_t Tail);
};

} // namespace

void Layout::fill(ArrayRef<StringRef> Items, StringRef Separator, size_t Indent,
                  size_t Tail) {
  bool WasBroken = false;
  for (auto [Position, Item] : llvm::enumerate(Items)) {
    const bool IsLast = Position + 1 == Items.size();
    const size_t After = IsLast ? Tail : Separator.size();
    if (Position &&
        (WasBroken || column() + 1 + Item.size() + After > PageWidth))
      breakLine(Indent);
    else if (Position)
      Text += ' ';
    WasBroken = column() + Item.size() + After > PageWidth;
    if (Items.size() == 1 && Separator.empty())
      Text += Item;
    else
      put(Item, Indent, After);
    if (!IsLast)
      Text += Separator;
  }
}

void Layout::put(StringRef Code, size_t Indent, size_t Tail) {
  if (column() + Code.size() + Tail <= PageWidth) {
    Text += Code;
    return;
  }
  StringRef List;
  for (StringRef Rest = Code; !Rest.empty();) {
    const StringRef Group = Rest.take_front(groupLength(Rest));
    if ((Group[0] == '(' || Group[0] == '{') && Group.size() > List.size())
      List = Group;
    Rest = Rest.substr(Group.size());
  }
  const size_t Head = List.empty() ? 0 : List.data() - Code.data() + 1;
  if (List.size() <= 2 || column() + Head > PageWidth ||
      Code.size() - Head - List.size() + 1 > PageWidth / 3) {
    const SmallVector<StringRef> Words = splitOutside(Code, ' ');
    return fill(Words, "", Code[0] == '"' ? column() : Indent + 4, Tail);
  }
  const StringRef End = Code.substr(Head + List.size() - 2);
  const SmallVector<StringRef> Items =
      splitOutside(List.drop_front().drop_back(), ',');
  Text += Code.take_front(Head);
  size_t Widest = Items.back().size() + End.size() + Tail;
  for (StringRef Item : Items)
    Widest = std::max(Widest, Item.size() + 1);
  const bool IsCramped = column() + Widest > PageWidth ||
                         (Items.size() > 8 && column() > PageWidth / 3);
  if (IsCramped && column() > Indent + 4)
    breakLine(Indent + 4);
  fill(Items, ",", column(), End.size() + Tail);
  Text += End;
}

std::string layOut(StringRef Statement, unsigned Indent) {
  Layout Lines(Indent);
  Lines.put(Statement, Indent, 0);
  return Lines.Text + "\n";
}

/// \p Text without what would end a comment, start one, splice lines, or
/// disguise them.
static std::string defused(StringRef Text) {
  std::string Result;
  const llvm::UTF8 *Next = Text.bytes_begin();
  while (Next != Text.bytes_end()) {
    const llvm::UTF8 *Start = Next;
    llvm::UTF32 Code = 0;
    if (llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &Code,
                                  llvm::strictConversion)) {
      Next = Start + 1;
      Code = 0;
    }
    const StringRef Done = Result;
    if ((Code == '/' && (Done.ends_with("*") || Done.ends_with("??"))) ||
        (Code == '*' && Done.ends_with("/")))
      Result += ' ';
    if (llvm::sys::unicode::isPrintable(Code) &&
        !llvm::sys::unicode::isFormatting(Code))
      Result.append(Start, Next);
    else
      Result += ' ';
  }
  return StringRef(Result).rtrim().str();
}

std::string commentOf(ArrayRef<std::string> Lines, unsigned Indent) {
  const size_t Room = PageWidth - Indent - 6;
  const std::string Margin(Indent, ' ');
  std::string Result;
  for (const std::string &Line : Lines) {
    const std::string Text = defused(Line);
    StringRef Rest = Text;
    const size_t Hanging =
        std::min(Text.size() - Rest.ltrim().size(), Room / 2);
    std::string Lead;
    do {
      size_t End = Rest.size();
      if (Lead.size() + End > Room) {
        End = Rest.rfind(' ', Room - Lead.size() + 1);
        if (End == StringRef::npos || Rest.take_front(End).trim().empty())
          End = Rest.find(' ', Room - Lead.size());
      }
      Result += Result.empty() ? Margin + "/*" : "\n" + Margin + " *";
      if (!Rest.empty())
        Result += " " + Lead + Rest.take_front(End).rtrim().str();
      Rest = Rest.substr(End).ltrim();
      Lead.assign(Hanging ? Hanging + 2 : 0, ' ');
    } while (!Rest.empty());
  }
  return Result.empty() ? "" : Result + " */\n";
}

} // namespace gbt::writers
