// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/YAML.h"
#include "gbt/Support/PlacedError.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace gbt {

namespace yaml = llvm::yaml;
using Kind = YAMLValue::Kind;

std::string YAMLPlace::str() const {
  return (Path + ":" + Twine(Line) + ":" + Twine(Column)).str();
}

Error YAMLPlace::error(const Twine &Cause) const {
  return llvm::make_error<PlacedError>(str(), Cause);
}

Error YAMLPlace::error(Error Cause) const {
  return Cause ? error(llvm::toString(std::move(Cause))) : Error::success();
}

// LLVM's scanner takes only printable UTF-8. So each byte above ASCII passes
// through it as this prefix and one more byte: a character for private use.
constexpr StringRef Disguises[] = {"\xEF\x9E", "\xEF\x9F"};

static std::string undisguise(StringRef Text) {
  std::string Bytes;
  while (!Text.empty()) {
    const auto *Prefix = llvm::find(Disguises, Text.take_front(2));
    const bool IsDisguised = Prefix != std::end(Disguises) && Text.size() > 2;
    Bytes += IsDisguised ? char(Text[2] + 64 * (Prefix - Disguises)) : Text[0];
    Text = Text.drop_front(IsDisguised ? 3 : 1);
  }
  return Bytes;
}

namespace {
/// One attempt at a file, which takes a tab for a certain number of spaces.
class Parser {
public:
  Parser(StringRef Text, StringRef Path, unsigned TabWidth);

  Expected<YAMLValue> parse();
  /// The first tab that indents something, if there is one.
  const std::optional<YAMLPlace> &firstTab() const { return FirstTab; }

private:
  void append(StringRef Spelling, uint32_t Line, uint32_t Column);
  YAMLPlace place(llvm::SMLoc At) const;
  void fail(const YAMLPlace &At, const Twine &Cause);
  YAMLValue convert(yaml::Node *Node, unsigned Depth);
  void convertEntries(yaml::MappingNode &Map, YAMLValue &Out, unsigned Depth);

  StringRef Path;
  /// What the scanner gets, and for each of its bytes the line and the column.
  std::string Clean;
  std::vector<std::pair<uint32_t, uint32_t>> Positions;
  std::optional<YAMLPlace> FirstTab;
  std::optional<std::pair<YAMLPlace, std::string>> Failure;
};
} // namespace

void Parser::append(StringRef Spelling, uint32_t Line, uint32_t Column) {
  Clean += Spelling;
  Positions.resize(Clean.size(), {Line, Column});
}

Parser::Parser(StringRef Text, StringRef Path, unsigned TabWidth) : Path(Path) {
  for (uint32_t Line = 1; !Text.empty(); ++Line) {
    const StringRef Row = Text.take_front(Text.find_first_of("\r\n"));
    Text = Text.drop_front(Row.size());
    Text.consume_front("\r");
    Text.consume_front("\n");
    const StringRef Indent = Row.take_front(Row.find_first_not_of(" \t"));
    const size_t Start = Clean.size();
    uint32_t Column = 1;
    for (unsigned char C : Row) {
      if (C == '\t' && Column <= Indent.size()) {
        if (!FirstTab && Row != Indent && Row[Indent.size()] != '#')
          FirstTab = {Path.str(), Line, Column};
        append(std::string(TabWidth - (Clean.size() - Start) % TabWidth, ' '),
               Line, Column);
      } else if (C >= 0x80) {
        append(Disguises[C >= 0xC0].str() + char(C & 0xBF), Line, Column);
      } else {
        if (C != '\t' && !llvm::isPrint(C))
          fail({Path.str(), Line, Column},
               "a control character; this should be a text file");
        append(std::string(1, char(C)), Line, Column);
      }
      ++Column;
    }
    append("\n", Line, Column);
  }
}

YAMLPlace Parser::place(llvm::SMLoc At) const {
  if (Positions.empty() || !At.isValid())
    return {Path.str()};
  auto [Line, Column] = Positions[std::min<size_t>(
      At.getPointer() - Clean.data(), Positions.size() - 1)];
  return {Path.str(), Line, Column};
}

void Parser::fail(const YAMLPlace &At, const Twine &Cause) {
  if (!Failure)
    Failure = {At, Cause.str()};
}

void Parser::convertEntries(yaml::MappingNode &Map, YAMLValue &Out,
                            unsigned Depth) {
  llvm::StringMap<uint32_t> Lines;
  for (yaml::KeyValueNode &Pair : Map) {
    const YAMLValue Key = convert(Pair.getKey(), Depth);
    if (Key.Is != Kind::Text)
      fail(Key.At, "expected a key here");
    if (StringRef(Key.Text).contains("\u00A0"))
      fail(Key.At,
           "a no-break space, which is no space to YAML; type it again");
    if (auto [Seen, IsNew] = Lines.try_emplace(Key.Text, Key.At.Line); !IsNew)
      fail(Key.At, "'" + Key.Text + "' is already given on line " +
                       Twine(Seen->second) + "; join the two");
    if (Failure)
      return;
    YAMLValue &Entry =
        Out.Children.emplace_back(convert(Pair.getValue(), Depth));
    Entry.Key = Key.Text;
    Entry.KeyAt = Key.At;
    if (Entry.Is == Kind::Empty)
      Entry.At = Key.At;
    if (Out.Children.size() == 1)
      Out.At = Key.At;
    if (Failure)
      return;
  }
}

YAMLValue Parser::convert(yaml::Node *Node, unsigned Depth) {
  constexpr unsigned MostDepth = 32;
  if (!Node)
    return {};
  YAMLValue Out{.At = place(Node->getSourceRange().Start)};
  // These would drop the start of a glob or of a condition without a word.
  if (StringRef Mark =
          Node->getRawTag().empty() ? Node->getAnchor() : Node->getRawTag();
      !Mark.empty() || llvm::isa<yaml::AliasNode>(Node)) {
    if (auto *Alias = llvm::dyn_cast<yaml::AliasNode>(Node))
      Mark = Alias->getName();
    fail(place(llvm::SMLoc::getFromPointer(Mark.data() -
                                           Node->getRawTag().empty())),
         "put a text that starts with '*', '&' or '!' in quotes; aliases, "
         "anchors and tags are not supported");
  } else if (Depth > MostDepth) {
    fail(Out.At, "nested more than " + Twine(MostDepth) + " levels deep");
  } else if (auto *Scalar = llvm::dyn_cast<yaml::ScalarNode>(Node)) {
    SmallVector<char> Storage;
    if (Scalar->getRawValue() == "~" || Scalar->getRawValue() == "null")
      return Out;
    Out.Is = Kind::Text;
    Out.Text = undisguise(Scalar->getValue(Storage));
  } else if (auto *Block = llvm::dyn_cast<yaml::BlockScalarNode>(Node)) {
    Out.Is = Kind::Text;
    Out.Text = undisguise(Block->getValue());
  } else if (auto *Map = llvm::dyn_cast<yaml::MappingNode>(Node)) {
    Out.Is = Kind::Map;
    convertEntries(*Map, Out, Depth + 1);
  } else if (auto *List = llvm::dyn_cast<yaml::SequenceNode>(Node)) {
    Out.Is = Kind::List;
    for (yaml::Node &Element : *List) {
      Out.Children.push_back(convert(&Element, Depth + 1));
      if (Failure)
        break;
    }
  }
  return Out;
}

Expected<YAMLValue> Parser::parse() {
  llvm::SourceMgr Sources;
  Sources.setDiagHandler(
      [](const llvm::SMDiagnostic &D, void *Context) {
        auto &Self = *static_cast<Parser *>(Context);
        Self.fail(Self.place(D.getLoc()),
                  "not valid YAML: " + D.getMessage().take_front().lower() +
                      D.getMessage().drop_front());
      },
      this);
  yaml::Stream Stream(Clean, Sources);
  YAMLValue Root{.At = {Path.str()}};
  for (yaml::Document &Document : Stream) {
    YAMLValue Value = convert(Document.getRoot(), 0);
    if (Value.Is != Kind::Empty && Root.Is != Kind::Empty)
      fail(Value.At, "a second document starts here; check the indentation, "
                     "and remove any '---' before it");
    if (Failure)
      break;
    if (Value.Is != Kind::Empty)
      Root = std::move(Value);
  }
  if (Failure)
    return Failure->first.error(Failure->second);
  return Root;
}

static bool haveSameContent(const YAMLValue &A, const YAMLValue &B) {
  return std::tie(A.Is, A.Key, A.Text) == std::tie(B.Is, B.Key, B.Text) &&
         std::ranges::equal(A.Children, B.Children, haveSameContent);
}

Expected<YAMLValue> parseYAML(StringRef Text, StringRef Path) {
  std::string Converted;
  const ArrayRef<char> Bytes(Text.data(), Text.size());
  if (llvm::hasUTF16ByteOrderMark(Bytes) &&
      llvm::convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");

  // YAML forbids indenting with tabs, whose width is a matter of taste. They
  // are harmless if all the usual widths that make sense make the same sense.
  Parser Narrow(Text, Path, 2);
  Expected<YAMLValue> Result = Narrow.parse();
  if (!Narrow.firstTab())
    return Result;
  for (unsigned TabWidth : {4, 8}) {
    std::optional<YAMLValue> Wide =
        llvm::expectedToOptional(Parser(Text, Path, TabWidth).parse());
    if (Wide && !Result) {
      llvm::consumeError(Result.takeError());
      Result = std::move(*Wide);
    } else if (Wide && !haveSameContent(*Wide, *Result)) {
      return Narrow.firstTab()->error(
          "the meaning depends on the width of a tab; indent with spaces");
    }
  }
  return llvm::handleExpected(
      std::move(Result), []() -> Expected<YAMLValue> { return YAMLValue(); },
      [](const PlacedError &E) {
        return llvm::make_error<PlacedError>(
            E.Where,
            E.Cause + "; tabs may be the cause, so indent with spaces");
      });
}

Error YAMLValue::mismatch(const Twine &Wanted) const {
  static constexpr StringRef Found[] = {"nothing", "", "a list", "keys"};
  return At.error(
      (Key.empty() ? "expected " : "'" + Key + "' needs ") + Wanted + ", not " +
      (Is == Kind::Text ? "'" + Text + "'" : Found[unsigned(Is)].str()));
}

Error YAMLValue::expectMap(const Twine &Example) const {
  if (Is == Kind::Map || Is == Kind::Empty)
    return Error::success();
  return mismatch("entries such as '" + Example + "'");
}

Error YAMLValue::readKeys(ArrayRef<YAMLKey> Keys) const {
  if (Error E = expectMap(Keys.front().Name + ": ..."))
    return E;
  for (const YAMLValue &Entry : Children) {
    Expected<const YAMLKey &> Known = lookUpName("key", Entry.Key, Keys);
    if (!Known)
      return Entry.KeyAt.error(Known.takeError());
    if (Error E = Known->Read(Entry))
      return E;
  }
  return Error::success();
}

Error fromYAML(const YAMLValue &Value, std::string &Out) {
  if (Value.Text.empty())
    return Value.mismatch("a text");
  Out = Value.Text;
  return Error::success();
}

Error fromYAML(const YAMLValue &Value, bool &Out) {
  std::optional<bool> Truth = yaml::parseBool(Value.Text);
  if (!Truth)
    return Value.mismatch("true or false");
  Out = *Truth;
  return Error::success();
}

Error fromYAML(const YAMLValue &Value, unsigned &Out) {
  if (StringRef(Value.Text).getAsInteger(10, Out))
    return Value.mismatch("a whole number");
  return Error::success();
}

} // namespace gbt
