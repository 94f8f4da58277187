// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ChangedCode.h"
#include "gbt/Model/Counters.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

namespace {
struct HashedFile {
  std::vector<uint64_t> Tokens, Lines;
  /// The first token of each line, and then the number of tokens.
  std::vector<uint32_t> LineStarts;
};
} // namespace

static TokenEdits::Side sideOf(const LexedFile &File) {
  const uint32_t Size = File.Tokens.size();
  TokenEdits::Side S{&File, spell(File, llvm::to_vector(llvm::seq(Size))),
                     llvm::BitVector(Size)};
  for (const Directive &D : File.Directives)
    S.IsDirective.set(D.Begin, D.End);
  return S;
}

static HashedFile hashFile(const TokenEdits::Side &S) {
  const LexedFile &File = *S.File;
  llvm::BitVector Starts(S.W.size());
  for (const Directive &D : File.Directives)
    Starts.set(D.Begin);
  HashedFile H;
  for (auto [Index, Token] : llvm::enumerate(File.Tokens)) {
    const SpelledToken &Before = File.Tokens[Index - (Index > 0)];
    // In a directive, a space can tell a parameter list from a value.
    const bool IsJoined = S.IsDirective[Index] && S.W[Index] == "(" &&
                          Before.Offset + Before.Length == Token.Offset;
    H.Tokens.push_back(llvm::hash_combine(
        hashTokens(File, uint32_t(Index)), S.IsDirective.test(Index),
        Starts.test(Index), IsJoined,
        S.W[Index] == "__LINE__" && !S.IsDirective[Index] ? Token.Line : 0));
    if (Index == 0 || Before.Line != Token.Line) {
      H.LineStarts.push_back(Index);
      H.Lines.push_back(0);
    }
    H.Lines.back() = llvm::hash_combine(H.Lines.back(), H.Tokens.back());
  }
  H.LineStarts.push_back(S.W.size());
  return H;
}

TokenEdits::TokenEdits(const LexedFile &Recorded, const LexedFile &Other)
    : Old(sideOf(Recorded)), New(sideOf(Other)) {
  const HashedFile A = hashFile(Old), B = hashFile(New);
  for (const Hunk &Lines : findHunks(A.Lines, B.Lines)) {
    Hunk H = {A.LineStarts[Lines.OldBegin], A.LineStarts[Lines.OldEnd],
              B.LineStarts[Lines.NewBegin], B.LineStarts[Lines.NewEnd]};
    for (; H.oldSize() && H.newSize() &&
           A.Tokens[H.OldBegin] == B.Tokens[H.NewBegin];
         ++H.NewBegin)
      ++H.OldBegin;
    for (; H.oldSize() && H.newSize() &&
           A.Tokens[H.OldEnd - 1] == B.Tokens[H.NewEnd - 1];
         --H.NewEnd)
      --H.OldEnd;
    if (H.oldSize() || H.newSize())
      Hunks.push_back(H);
  }
}

namespace {
class Classifier {
public:
  Classifier(uint32_t Source, ArrayRef<uint32_t> Live, const TokenEdits &Edits,
             const Hunk &H, const ProjectNames &Project);

  ChangedCode classify(const Unit &U) const;

private:
  bool mentions(std::initializer_list<StringRef> Any) const {
    return llvm::any_of(Any,
                        [&](StringRef Word) { return Touched.contains(Word); });
  }
  bool isSkipped() const;
  /// Whether the hunk lies between these two tokens.
  bool isBetween(size_t First, size_t Last) const {
    return First < H.OldBegin && H.OldEnd <= Last;
  }
  bool isWritten(const Item &I) const {
    return I.At.Source == Source && I.Macros.empty() && !I.IsImplicit &&
           std::max(I.At.First, I.At.Last) < Live.size();
  }
  bool isInBraces(const Item &I) const;
  bool isInStatement(const Function &F, const Item &I) const;
  bool staysInBody(const Item &Body) const;
  bool mattersToCompiler(const Function &F, const Item &Body) const;
  ItemIndex innermost(const Function &F) const;

  uint32_t Source;
  ArrayRef<uint32_t> Live;
  const TokenEdits &Edits;
  Words W;
  const Hunk &H;
  const ProjectNames &Project;
  /// The words that are cut or written, with those of their macros.
  llvm::SetVector<StringRef> Touched;
  bool KeepsBrackets;
};
} // namespace

Classifier::Classifier(uint32_t Source, ArrayRef<uint32_t> Live,
                       const TokenEdits &Edits, const Hunk &H,
                       const ProjectNames &Project)
    : Source(Source), Live(Live), Edits(Edits), W(Edits.Old.W), H(H),
      Project(Project) {
  const Words Cut = W.slice(H.OldBegin, H.oldSize());
  const Words Written = Words(Edits.New.W).slice(H.NewBegin, H.newSize());
  Touched = Project.expand(Cut);
  Touched.set_union(Project.expand(Written));
  KeepsBrackets = isBalanced(Cut) && isBalanced(Written) &&
                  !mentions({ProjectNames::Unbalanced});
}

bool Classifier::isSkipped() const {
  auto IsSkipped = [&](uint32_t Token) {
    return Token < W.size() && !Edits.Old.IsDirective[Token] &&
           !llvm::binary_search(Live, Token);
  };
  // With no directive among them, its tokens are all in one arm.
  return IsSkipped(H.OldBegin) || (!H.oldSize() && IsSkipped(H.OldBegin - 1));
}

bool Classifier::isInBraces(const Item &I) const {
  return I.Kind == ItemKind::Block && isWritten(I) && I.Is != Role::Case &&
         I.Is != Role::Default && W[Live[I.At.First]] == "{" &&
         W[Live[I.At.Last]] == "}" &&
         isBetween(Live[I.At.First], Live[I.At.Last]);
}

/// A declaration reaches beyond itself, and so does what might become one.
bool Classifier::isInStatement(const Function &F, const Item &I) const {
  if (!isStatement(I.Kind) || !isWritten(I))
    return false;
  const uint32_t First = Live[I.At.First], Last = Live[I.At.Last];
  if (!isBetween(First, Last + 1) || Last < First + 1)
    return false;
  if (isOneOf(W[First], {"for", "if", "switch", "while"}))
    return !F.IsIrregular && W[First + 1] == "(" &&
           isBetween(First + 1, closing(W.take_front(Last + 1), First + 1));
  const uint32_t End = Last + (W[Last] != ";");
  if (End >= W.size() || W[End] != ";")
    return false;
  if (I.Kind == ItemKind::Return || I.Kind == ItemKind::Throw)
    return isBetween(First, End);
  const StringRef Second = W[First + 1];
  return I.Kind == ItemKind::Primitive && isName(W[First]) &&
         (isOneOf(Second, {"(", "[", ".", "->"}) || Second.ends_with("=")) &&
         isBetween(First + 1, End);
}

/// Whether the braces of \p Body still match after all the edits.
bool Classifier::staysInBody(const Item &Body) const {
  auto Moved = [&](uint32_t Token) {
    uint32_t To = Token;
    for (const Hunk &Each : Edits.Hunks)
      if (Each.OldEnd <= Token)
        To = Token - Each.OldEnd + Each.NewEnd;
    return To;
  };
  return !mentions({ProjectNames::Unbalanced}) &&
         closing(Edits.New.W, Moved(Live[Body.At.First])) ==
             Moved(Live[Body.At.Last]);
}

/// The body of such a function can give a constant its value, or a variable its
/// type, in code that never calls it.
bool Classifier::mattersToCompiler(const Function &F, const Item &Body) const {
  if (F.Used == Use::CompileTime || F.At.Source != Source ||
      F.At.First > Body.At.First)
    return true;
  std::vector<StringRef> Head;
  for (uint32_t At = F.At.First;
       At > 0 && !isOneOf(W[Live[At - 1]], {";", "{", "}"}); --At)
    Head.push_back(W[Live[At - 1]]);
  for (uint32_t At = F.At.First; At < Body.At.First; ++At)
    Head.push_back(W[Live[At]]);
  return llvm::any_of(Project.expand(Head), [](StringRef Word) {
    return Word == "auto" || Word.contains_insensitive("constexpr") ||
           Word.contains_insensitive("consteval");
  });
}

ItemIndex Classifier::innermost(const Function &F) const {
  ItemIndex Found = F.child(0, Role::Body);
  // Control gets to a label without passing the start of its block.
  if (!KeepsBrackets || mentions({"case", "default"}))
    return Found;
  const bool IsExpression = !mentions({";", "{", "}", "else"});
  for (auto [Index, I] : llvm::enumerate(F.Items))
    if ((!F.IsIrregular && isInBraces(I)) ||
        (IsExpression && isInStatement(F, I)))
      Found = Index;
  return Found;
}

/// Those by which a test starts, is within or ends \p Item. One test can start
/// what ends in the next, as when a server waits for a request.
static void addProbes(std::vector<ProbeIndex> &Probes, const Function &F,
                      ItemIndex Item) {
  const ProbeMap Map(F);
  while (Item != 0 && Map.probesOf(Item, Counter::Started).empty())
    Item = F.Items[Item].Parent;
  for (Counter C : {Counter::Started, Counter::Normal})
    llvm::append_range(Probes, Map.probesOf(Item, C));
  for (std::vector<ItemIndex> Open = {Item}; !Open.empty();) {
    const gbt::Item &I = F.Items[Open.back()];
    Open.pop_back();
    llvm::append_range(Open, I.Children);
    for (const Measurement &M : I.Probes)
      Probes.push_back(M.Probe);
  }
}

ChangedCode Classifier::classify(const Unit &U) const {
  auto Wide = [](const Twine &What) { return ChangedCode{.What = What.str()}; };
  if (Edits.Old.IsDirective.find_first_in(H.OldBegin, H.OldEnd) >= 0 ||
      Edits.New.IsDirective.find_first_in(H.NewBegin, H.NewEnd) >= 0)
    return Wide("a macro or another directive");
  if (isSkipped())
    return {ChangedCode::Kind::Skipped};
  if (mentions({"_Pragma", "__COUNTER__", "__asm__", "__attribute__", "asm"}))
    return Wide("a pragma, an attribute, assembly or __COUNTER__");

  ChangedCode Result{ChangedCode::Kind::Items};
  for (const Function &F : U.Functions) {
    const Item &Body = F.Items[F.child(0, Role::Body)];
    if (!isInBraces(Body))
      continue;
    // The function around a lambda has the say on it, if there is one.
    const bool IsLambda = F.At.Source == Source && F.At.First < Live.size() &&
                          W[Live[F.At.First]] == "[";
    if (!IsLambda && mattersToCompiler(F, Body))
      return Wide("'" + F.Name + "', whose body can matter while compiling");
    if (!KeepsBrackets && !staysInBody(Body))
      return Wide("where '" + F.Name + "' ends");
    const size_t Before = Result.Probes.size();
    addProbes(Result.Probes, F, innermost(F));
    if (Result.Probes.size() == Before && F.Used == Use::RunTime)
      return Wide("'" + F.Name + "', which has no probes");
    if (!IsLambda)
      Result.What = "'" + F.Name + "'";
  }
  if (Result.What.empty())
    return Wide("code outside any measured function body, such as a type or a "
                "global");
  llvm::sort(Result.Probes);
  return Result;
}

ChangedCode classifyEdit(const Unit &U, uint32_t Source,
                         ArrayRef<uint32_t> Live, const TokenEdits &Edits,
                         const Hunk &H, const ProjectNames &Project) {
  return Classifier(Source, Live, Edits, H, Project).classify(U);
}

} // namespace gbt
