// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestFile.h"
#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt::writers {

constexpr StringRef QuietOptimizer =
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

std::string TestFile::guardedCall(StringRef Function) {
  return Tools.IsCXX && Request.Includes.HasExceptions
             ? callOf(Tools.use("run_guarded"), Function.str()) + ";"
             : Function.str() + "();";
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

std::string TestFile::function(StringRef Head, ArrayRef<Line> Statements,
                               ArrayRef<Line> Declarations) {
  std::string Text = layOut(Head.str() + " {", 0);
  for (const Line &Each : Declarations)
    Text += layOut(Each.Text, 2);
  if (!Declarations.empty() && Declarations.size() + Statements.size() > 4)
    Text += "\n";
  unsigned Indent = 2;
  for (const Line &Each : Statements) {
    if (Each.Is == Line::Kind::Comment) {
      Text += commentOf(Each.Text, Indent);
    } else if (Each.Is == Line::Kind::Open) {
      Text += layOut(StringRef(Each.Text + " {").ltrim(), Indent);
      Indent += 2;
    } else if (Each.Is == Line::Kind::Close) {
      Text += layOut("}", Indent -= 2);
    } else {
      Text += layOut(Each.isCheck() ? spell(Each) : Each.Text, Indent);
    }
  }
  while (Indent)
    Text += layOut("}", Indent -= 2);
  return Text + "\n";
}

std::vector<Line> TestFile::runCalls(const std::string &Calls, StringRef Ending,
                                     const Outcome &Expected) {
  std::vector<Line> Lines;
  if (Expected.IsSticky)
    Lines.push_back(
        {Line::Kind::Open, Tools.useAll("if (in_child_process(__LINE__))")});
  if (Ending.empty())
    Lines.push_back({Line::Kind::Code, guardedCall(Calls)});
  else
    Lines.push_back({Line::Kind::Signed, callOf(Tools.use("ending_of"), Calls),
                     Tools.use(Ending)});
  if (Expected.Ended == Outcome::Ending::Exited)
    Lines.push_back({Line::Kind::Signed, Tools.use("exit_status"),
                     llvm::itostr(Expected.Status)});
  if (Expected.IsSticky)
    Lines.push_back({Line::Kind::Close});
  return Lines;
}

std::string TestFile::test(const WrittenTest &T, StringRef Head,
                           StringRef First) {
  Script Body = scriptOf(Tools, Around.api(), T.Calls, T.Expected);
  DropsResult |= Body.DropsResult;
  std::string Text = commentOf(T.Comment);
  if (!Body.Ending.empty() || T.Expected.IsSticky) {
    const std::string Calls = Tools.reserve("calls_of_" + T.Name);
    Text += function(head(Calls), Body.Statements, Body.Declarations);
    Body.Declarations.clear();
    Body.Statements = runCalls(Calls, Body.Ending, T.Expected);
  }
  if (!First.empty())
    Body.Declarations.insert(Body.Declarations.begin(),
                             {Line::Kind::Code, First.str()});
  return Text + function(Head, Body.Statements, Body.Declarations);
}

std::string headerComment(const WriteRequest &Request, StringRef Command) {
  const std::vector<IncludedSource> &Sources = Request.Includes.Sources;
  const std::string Of =
      Sources.empty() ? "" : llvm::sys::path::filename(Sources[0].Path).str();
  const std::string With = Request.Includes.IsLinked
                               ? ", and link it with the code under test:"
                               : ". It includes the source, so do not link "
                                 "that as well:";
  if (Request.AreFindings)
    return commentOf(
               {"Reproducers of faults in " + Of + ", generated by gbt.", "",
                "Each is meant to fail or to crash, though some faults show "
                "only under a sanitizer. Run one at a time, by giving its name "
                "as an argument.",
                "", "Build this file with the flags of " + Of + With, "",
                "  " + Command.str()}) +
           "\n";
  return commentOf(
             {"Tests of " + Of + ", generated by gbt.", "",
              "The expected values record what the code does today, which "
              "need not be what it should do. Review them.",
              "", "Build this file with the flags of " + Of + With, "",
              "  " + Command.str()}) +
         "\n";
}

std::string TestFile::finish(StringRef Command, StringRef Tests,
                             StringRef Framework, ArrayRef<StringRef> Macros) {
  std::set<std::string> Kept(Macros.begin(), Macros.end());
  if (!Framework.empty())
    for (const CheckSpelling &Each : Spellings)
      Kept.insert(Each.Pattern.split('(').first.str());
  const std::string Subject = Around.subject(
      Framework, std::vector<std::string>(Kept.begin(), Kept.end()));
  std::string Text = headerComment(Request, Command) +
                     QuietOptimizer.substr(QuietOptimizer.find("/*")).str() +
                     "\n" + Subject;
  if (const std::string Includes = Tools.includes(); !Includes.empty())
    Text += Includes + "\n";
  Text += "/* Tests call everything, and do not need every result. */\n"
          "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n";
  if (DropsResult)
    Text += "#pragma GCC diagnostic ignored \"-Wunused-result\"\n"
            "#pragma GCC diagnostic ignored \"-Wunused-value\"\n";
  return Text + "\n" + Tools.definitions() + Around.stubs() + Around.Isolation +
         Tests.rtrim().str() + "\n";
}

} // namespace gbt::writers
