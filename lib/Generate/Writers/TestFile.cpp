// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestFile.h"
#include "Syntax.h"
#include "WrittenFamily.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt::writers {

constexpr StringRef NoInlining =
#include "Writers/quiet.h.inc"
    ;

TestFile::TestFile(const WriteRequest &Request,
                   ArrayRef<CheckSpelling> Spellings, StringRef HasFailed,
                   std::vector<StringRef> Traits)
    : Tools(Request.Includes, Request.Api, std::move(Traits)),
      Around(Tools, Request), Request(Request), Spellings(Spellings) {
  if (llvm::any_of(Request.Tests,
                   [](const WrittenTest &T) { return T.Expected.IsSticky; }))
    llvm::append_range(
        Around.TearDown,
        ArrayRef<Line>{
            {Line::Kind::Open, Tools.useAll("if (is_child_process)")},
            {Line::Kind::Code, Tools.useAll("exit(" + HasFailed.str() + ");")},
            {Line::Kind::Close}});
}

std::vector<Line> TestFile::isolatedCall(StringRef Function) {
  std::vector<Line> Lines = Around.SetUp;
  Lines.push_back({Line::Kind::Code,
                   Tools.IsCXX && Request.Includes.HasExceptions
                       ? callOf(Tools.use("run_guarded"), Function.str()) + ";"
                       : Function.str() + "();"});
  llvm::append_range(Lines, Around.TearDown);
  return Lines;
}

std::string TestFile::spell(const Line &Check) {
  const CheckSpelling *Found = llvm::find_if(
      Spellings, [&](const CheckSpelling &S) { return S.Is == Check.Is; });
  assert(Found != Spellings.end() && "a format must spell every check");
  const std::string Pattern = Tools.useAll(Found->Pattern);
  const StringRef Expected = Check.Expected;
  const bool IsBareNumber = !Expected.empty() && llvm::isDigit(Expected[0]) &&
                            !Expected.contains('u');
  const std::map<char, std::string> Parts = {
      {'a', asArgument(Check.Text)},
      {'A', Check.Text.empty() ? "" : asArgument(asOperand(Check.Text))},
      {'e', asArgument(Expected)},
      {'E', Expected.empty() || Expected.contains(" + ")
                ? asArgument(Expected)
                : asArgument(asOperand(Expected))},
      {'u', asArgument(Expected) + (IsBareNumber ? "u" : "")},
      {'n', Check.Size}};
  std::string Result;
  for (size_t At = 0; At < Pattern.size(); ++At)
    Result += Pattern[At] == '$' ? Parts.at(Pattern[++At])
                                 : std::string(1, Pattern[At]);
  return Result;
}

std::string TestFile::head(StringRef Name) const {
  return "static void " + Name.str() + (Tools.IsCXX ? "()" : "(void)");
}

static std::string opening(StringRef Head, unsigned Margin) {
  std::string Text = std::string(Margin, ' ') + Head.str() + " {\n";
  // A name alone cannot be broken.
  if (Head.contains(", "))
    Text = layOut(StringRef(Text).trim(), Margin);
  else if (Text.size() > PageWidth + 1 && Head.consume_front("static void "))
    Text = "static void\n" + Head.str() + " {\n";
  return Text;
}

/// The text of each statement, and then of the closing brace.
std::vector<std::string> TestFile::body(ArrayRef<Line> Statements,
                                        ArrayRef<Line> Declarations,
                                        unsigned Margin) {
  std::vector<std::string> Pieces;
  unsigned Indent = Margin + 2;
  for (const Line &Each : Declarations)
    Pieces.push_back(layOut(Each.Text, Indent));
  if (!Declarations.empty() && Declarations.size() + Statements.size() > 4)
    Pieces.emplace_back("\n");
  for (const Line &Each : Statements) {
    if (Each.Is == Line::Kind::Comment) {
      Pieces.push_back(commentOf(Each.Text, Indent));
    } else if (Each.Is == Line::Kind::Open) {
      Pieces.push_back(layOut(StringRef(Each.Text + " {").ltrim(), Indent));
      Indent += 2;
    } else if (Each.Is == Line::Kind::Close) {
      Pieces.push_back(layOut("}", Indent -= 2));
    } else {
      Pieces.push_back(
          layOut(Each.isCheck() ? spell(Each) : Each.Text, Indent));
    }
  }
  while (Indent > Margin)
    Pieces.push_back(layOut("}", Indent -= 2));
  return Pieces;
}

std::string TestFile::function(StringRef Head, ArrayRef<Line> Statements,
                               ArrayRef<Line> Declarations, unsigned Margin) {
  return opening(Head, Margin) +
         llvm::join(body(Statements, Declarations, Margin), "") + "\n";
}

std::vector<ArrayRef<WrittenTest>> TestFile::tests() const {
  std::vector<ArrayRef<WrittenTest>> All;
  for (ArrayRef<WrittenTest> Left = Request.Tests; !Left.empty();
       Left = Left.drop_front(All.back().size()))
    All.push_back(Left.take_while(
        [&](const WrittenTest &T) { return T.Name == Left.front().Name; }));
  return All;
}

std::string TestFile::where(ArrayRef<WrittenTest> Cases, StringRef Text) const {
  if (!Request.Family)
    return Text.str();
  const size_t First = Cases.begin() - Request.Tests.begin();
  return guarded(
      Request.Family->Describe(
          llvm::to_vector(llvm::seq(First, First + Cases.size())), {}),
      Text);
}

std::string TestFile::prologue() const {
  return Request.Family ? Request.Family->Prologue : "";
}

std::string TestFile::recipesOf(size_t Case) const {
  const std::string Number =
      Tools.IsModern ? "unsigned long long" : "unsigned long";
  std::string Text;
  for (auto [Index, R] : llvm::enumerate(Request.Family->Recipes)) {
    if (R.Case != Case)
      continue;
    const std::string Value = Tools.untaken("value");
    Text += "static " + Number + " " + Tools.untaken(recipeName(Index + 1)) +
            (Tools.IsCXX ? "()" : "(void)") + " {\n  " + Number + " " + Value +
            " = 0;\n";
    for (const auto &[Condition, Statement] : R.Statements)
      Text += guarded(Condition, "  " + Value + " " + Statement + ";\n");
    Text += "  return " + Value + ";\n}\n\n";
  }
  return Text;
}

std::string TestFile::test(ArrayRef<WrittenTest> Cases, StringRef Head) {
  std::vector<std::vector<std::string>> Bodies;
  for (const WrittenTest &T : Cases) {
    Script Body = scriptOf(Tools, Around.api(), T.Calls, T.Expected);
    if (T.Expected.IsSticky) {
      Body.Declarations.insert(
          Body.Declarations.begin(),
          {Line::Kind::Open, Tools.useAll("if (in_child_process(__LINE__))")});
      llvm::append_range(Body.Declarations, Body.Statements);
      Body.Statements = std::exchange(Body.Declarations, {});
    }
    Bodies.push_back(body(Body.Statements, Body.Declarations, 0));
  }
  const std::string Top = commentOf(Cases.front().Comment) + opening(Head, 0);
  if (!Request.Family)
    return Top + llvm::join(Bodies.front(), "") + "\n";
  const size_t First = Cases.begin() - Request.Tests.begin();
  std::string Recipes;
  for (size_t Case = First; Case < First + Cases.size(); ++Case)
    Recipes += recipesOf(Case);
  return where(Cases,
               Recipes + Top + weave(*Request.Family, First, Bodies) + "\n");
}

static std::string headerComment(const WriteRequest &Request,
                                 StringRef Command) {
  const std::vector<IncludedSource> &Sources = Request.Includes.Sources;
  const std::string Of =
      Sources.empty() ? "" : llvm::sys::path::filename(Sources[0].Path).str();
  return commentOf(
             {Request.AreFindings
                  ? "Reproduces a fault in " + Of +
                        "; generated by gbt. It is meant to fail, though some "
                        "faults show only under a sanitizer."
                  : "Tests of " + Of +
                        ", generated by gbt. The expected values record what "
                        "the code does today, which need not be what it "
                        "should do. Review them.",
              "",
              "Build with the flags of " + Of +
                  (Request.Family ? " in any valid product" : "") +
                  (Request.Includes.IsLinked ? ", and link with its code:"
                                             : ", which this file includes:"),
              "  " + Command.str()}) +
         "\n";
}

std::string TestFile::finish(StringRef Command, StringRef Tests,
                             StringRef Runner, StringRef Framework,
                             ArrayRef<StringRef> Macros) {
  std::set<std::string> Kept(Macros.begin(), Macros.end());
  if (!Framework.empty())
    for (const CheckSpelling &Each : Spellings)
      Kept.insert(Each.Pattern.split('(').first.str());
  std::string Text = Around.subject(
      Framework, std::vector<std::string>(Kept.begin(), Kept.end()));
  if (const std::string Includes = Tools.includes(); !Includes.empty())
    Text += Includes + "\n";
  if (!Request.Includes.IsLinked)
    Text += NoInlining.substr(NoInlining.find("/*")).str() + "\n";

  const std::string Middle = Around.Ahead + Tests.str();
  const auto [Ahead, Behind] = Tools.definitions(Middle);
  Text += Ahead + Middle;
  if (const std::string Rest = Behind + Around.Behind + Runner.str();
      !Rest.empty())
    Text += "/* The rest of the file serves the tests above. */\n\n" + Rest;
  return headerComment(Request, Command) + prologue() +
         StringRef(Text).rtrim().str() + "\n";
}

} // namespace gbt::writers
