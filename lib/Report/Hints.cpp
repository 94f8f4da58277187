// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/Hints.h"
#include "DecisionTable.h"
#include "TestWording.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

namespace json = llvm::json;
using llvm::utostr;

constexpr StringRef PageText =
#include "HTML/hints.html.inc"
    ;

constexpr size_t MostText = 200;

static StringRef kindOf(const Hint &H) {
  return allHintKinds()[unsigned(H.Is)].Name;
}

static bool isOfTerm(const Hint &H) {
  return H.Is == HintKind::Term || H.Is == HintKind::Pair;
}

static std::string predicateOf(const Hint &H) {
  if (H.Subject.File)
    return H.Subject.text(MostText);
  return H.Predicate == NoItem
             ? ""
             : expressionText(H.Function->Items[H.Predicate], MostText);
}

/// For a term, the whole decision.
static std::string decisionOf(const Hint &H) {
  return isOfTerm(H) && H.Dominator != H.Predicate
             ? expressionText(H.Function->Items[H.Dominator], MostText)
             : "";
}

static std::string missingVectorsOf(const Hint &H) {
  std::vector<std::string> Texts;
  for (const DecisionResult &D : H.Function->Decisions)
    if (D.Root == H.Dominator)
      for (const Vector &V : D.missingVectors())
        llvm::transform(V, std::back_inserter(Texts.emplace_back()),
                        valueLetter);
  return llvm::join(Texts, ", ");
}

static std::string wantedOf(const Hint &H) {
  switch (H.Is) {
  case HintKind::Function:
    return "a call";
  case HintKind::Catch:
    return "an exception that it takes";
  case HintKind::Statement:
    return "that it completes";
  case HintKind::Case:
    return H.Labels.File ? H.Labels.text(MostText) : "none of the labels";
  case HintKind::Pair:
    return "an independence pair, from the vectors " + missingVectorsOf(H);
  case HintKind::Loop:
    return H.Lacks->Wants == Event::Zero  ? "no iteration"
           : H.Lacks->Wants == Event::One ? "one iteration"
                                          : "several iterations";
  default:
    if (H.Subject.File)
      return H.Value == true ? "an element" : "its end";
    return H.Value == true ? "true" : "false";
  }
}

static StringRef specificityOf(const HintListing &L, const Hint &H) {
  if (H.Tangent.size() < 2)
    return H.Tangent.empty() ? "" : "specific";
  return 2 * H.Tangent.size() > L.Of.Tests.size() ? "unspecific"
                                                  : "semi-specific";
}

static std::string shellWord(StringRef Word) {
  if (!Word.empty() && llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || StringRef("+,-./:=@_").contains(C);
      }))
    return Word.str();
  return "'" + llvm::join(llvm::split(Word, '\''), "'\\''") + "'";
}

/// The line of the target's first statement, if only the target starts there.
static std::optional<uint32_t> ownLineOf(const Hint &H) {
  const ArrayRef<ItemResult> Items = H.Function->Items;
  const ItemIndex Target = H.Lacks->Item;
  if (H.Lacks->Of != Metric::Block && H.Lacks->Of != Metric::Statement)
    return std::nullopt;
  auto IsHere = [&](const ItemResult &I) {
    return isStatement(I.Model->Kind) && I.At.File == H.at().File;
  };
  const auto *First = llvm::find_if(Items.drop_front(Target), [&](auto &I) {
    return IsHere(I) && (I.Parent == Target || &I == &Items[Target]);
  });
  if (First == Items.end())
    return std::nullopt;
  const uint32_t Line = First->At.begin().Line;
  if (llvm::any_of(Items.take_front(Target), [&](const ItemResult &I) {
        return IsHere(I) && I.At.begin().Line == Line;
      }))
    return std::nullopt;
  return Line;
}

static std::string fromHere(const FileName &File) {
  llvm::SmallString<128> Here;
  StringRef Path = File.Absolute;
  if (!llvm::sys::fs::real_path(".", Here))
    Path.consume_front((Here + "/").str());
  return (Path.starts_with("-") ? "./" : "") + Path.str();
}

static std::string commandOf(const HintListing &L, const Hint &H) {
  const FunctionResult &F = *H.Function;
  const std::string Target = fromHere(H.at().File->name());
  const std::optional<uint32_t> Line = ownLineOf(H);
  const FileName &Own = (F.At.File ? F.At : H.at()).File->name();
  // A build has no command for a header, but a line of one can be reached
  // through a file that includes it.
  const bool IsHeader = sourceKind(Own.Path) == SourceKind::Other;
  const bool IsIndirect = IsHeader && Line && !L.Build.empty();
  std::vector<std::string> Words = {
      "gbt", "generate",
      fromHere(IsIndirect ? *F.Unit->Sources.front().Name : Own)};
  // A lambda or an operator is reached from whatever calls it.
  if (!IsIndirect && !F.Name.contains("operator") &&
      llvm::all_of(F.Name, [](char C) {
        return llvm::isAlnum(C) || C == '_' || C == ':';
      }))
    Words.insert(Words.end(), {"--function", F.Name.str()});
  if (Line) {
    Words.insert(Words.end(), {"--goal", Target + ":" + utostr(*Line)});
  } else {
    Words.insert(Words.end(), {"--cover", name(H.Lacks->Of).str()});
    for (const std::string &Path : L.Data)
      Words.insert(Words.end(), {"--missing", Path});
  }
  if (!L.Build.empty() && IsHeader == IsIndirect)
    Words.insert(Words.end(), {"-p", L.Build});
  Words.insert(Words.end(), {"-o", "generated"});
  return llvm::join(llvm::map_range(Words, shellWord), " ");
}

static std::string scoreText(double Score) {
  return llvm::formatv("{0:F2}", Score);
}

static std::vector<std::string> testsOf(const HintListing &L, const Hint &H,
                                        size_t Most = SIZE_MAX) {
  std::vector<std::string> Names;
  for (TestIndex Test : ArrayRef(H.Tangent).take_front(Most))
    Names.push_back(testLabel(L.Of.Tests[Test]).str());
  if (H.Tangent.size() > Most)
    Names.push_back("and " + utostr(H.Tangent.size() - Most) + " more");
  return Names;
}

static std::vector<std::string> assignmentsOf(const Hint &H,
                                              size_t Most = SIZE_MAX) {
  const ArrayRef<Range> All = H.DependsOn.Assignments;
  std::vector<std::string> Texts;
  for (const Range &At : All.take_front(Most))
    Texts.push_back(At.File->name().Path + ":" + utostr(At.begin().Line) +
                    ": " + At.text(MostText));
  if (All.size() > Most)
    Texts.push_back("and " + utostr(All.size() - Most) + " more");
  return Texts;
}

static std::string listed(const std::set<StringRef> &Names) {
  return llvm::join(Names, ", ");
}

static void writeHintText(raw_ostream &OS, const HintListing &L) {
  constexpr size_t MostListed = 8;
  for (auto [Index, H] : llvm::enumerate(L.Hints)) {
    auto Field = [&](StringRef Name, StringRef Value) {
      if (!Value.empty())
        OS << llvm::formatv("  {0,-11} {1}\n", Name, printable(Value));
    };
    OS << (Index ? "\n" : "") << location(H.at()) << ": " << kindOf(H)
       << " in '" << printable(H.Function->Name)
       << "': " << describeGap(*H.Function, *H.Lacks) << '\n';
    Field("predicate", predicateOf(H));
    Field("decision", decisionOf(H));
    Field("wanted", wantedOf(H));
    Field("tests", llvm::join(testsOf(L, H, MostListed), ", "));
    Field("parameters", listed(H.DependsOn.Parameters));
    Field("globals", listed(H.DependsOn.Globals));
    Field("members", listed(H.DependsOn.Members));
    for (auto [Number, Text] : llvm::enumerate(assignmentsOf(H, MostListed)))
      Field(Number ? "" : "assignments", Text);
    if (H.Is != HintKind::Function)
      Field("score", (scoreText(H.Score) + "; " + specificityOf(L, H) + "; " +
                      counted(H.Size, "statement"))
                         .str());
    Field("generate", commandOf(L, H));
  }
}

static void writeHintCSV(raw_ostream &OS, const HintListing &L) {
  std::vector<std::string> Cells = {
      "path",        "line",        "column",     "function",   "kind",
      "predicate",   "decision",    "wanted",     "statements", "test-count",
      "tests",       "specificity", "parameters", "globals",    "members",
      "assignments", "command",     "score"};
  for (unsigned C = 0; C < NumCriteria; ++C)
    Cells.push_back(("score-" + name(Criterion(C))).str());
  writeCSVRow(OS, Cells);
  for (const Hint &H : L.Hints) {
    const Position At = H.at().begin();
    Cells = {H.at().File->name().Path,
             utostr(At.Line),
             utostr(At.Column),
             H.Function->Name.str(),
             kindOf(H).str(),
             predicateOf(H),
             decisionOf(H),
             wantedOf(H),
             utostr(H.Size),
             utostr(H.Tangent.size()),
             llvm::join(testsOf(L, H), "\n"),
             specificityOf(L, H).str(),
             listed(H.DependsOn.Parameters),
             listed(H.DependsOn.Globals),
             listed(H.DependsOn.Members),
             llvm::join(assignmentsOf(H), "\n"),
             commandOf(L, H),
             H.Is == HintKind::Function ? "" : scoreText(H.Score)};
    for (std::optional<double> Score : H.Scores)
      Cells.push_back(Score ? scoreText(*Score) : "");
    writeCSVRow(OS, Cells);
  }
}

static void writeHint(json::OStream &J, const HintListing &L, const Hint &H) {
  auto Place = [&](const Range &At) {
    J.attribute("path", jsonText(At.File->name().Path));
    J.attribute("line", At.begin().Line);
    J.attribute("column", At.begin().Column);
  };
  auto Names = [&](StringRef Key, const std::set<StringRef> &All) {
    J.attribute(Key, json::Array(llvm::map_range(All, jsonText)));
  };
  J.attribute("kind", kindOf(H));
  Place(H.at());
  J.attribute("function", jsonText(H.Function->Name));
  J.attribute("statements", H.Size);
  J.attribute("command", jsonText(commandOf(L, H)));
  if (H.Is == HintKind::Function)
    return;
  J.attribute("predicate", jsonText(predicateOf(H)));
  if (const std::string Decision = decisionOf(H); !Decision.empty())
    J.attribute("decision", jsonText(Decision));
  J.attribute("wanted", jsonText(wantedOf(H)));
  J.attribute("tests", jsonNames(L.Of.Tests, H.Tangent));
  J.attribute("specificity", specificityOf(L, H));
  Names("parameters", H.DependsOn.Parameters);
  Names("globals", H.DependsOn.Globals);
  Names("members", H.DependsOn.Members);
  J.attributeArray("assignments", [&] {
    for (const Range &At : H.DependsOn.Assignments) {
      J.object([&] {
        Place(At);
        J.attribute("text", jsonText(At.text(MostText)));
      });
    }
  });
  J.attribute("score", H.Score);
  J.attributeObject("scores", [&] {
    for (auto [C, Score] : llvm::enumerate(H.Scores))
      if (Score)
        J.attribute(name(Criterion(C)), *Score);
  });
}

static void writeHintJSON(raw_ostream &OS, const HintListing &L) {
  json::OStream J(OS);
  auto List = [&](StringRef Key, bool OfFunctions) {
    J.attributeArray(Key, [&] {
      for (const Hint &H : L.Hints)
        if ((H.Is == HintKind::Function) == OfFunctions)
          J.object([&] { writeHint(J, L, H); });
    });
  };
  J.object([&] {
    J.attribute("version", 1);
    List("hints", false);
    List("uncalled-functions", true);
  });
  OS << '\n';
}

static void writeHintPage(raw_ostream &OS, const HintListing &L) {
  constexpr size_t MostListed = 200;
  auto Text = [&](StringRef Tag, StringRef Value) {
    llvm::printHTMLEscaped(printable(Value), OS << '<' << Tag << '>');
    OS << "</" << Tag << '>';
  };
  auto Folded = [&](const Twine &Summary, ArrayRef<std::string> Lines) {
    if (Lines.empty())
      return;
    OS << (Lines.size() > 3 ? "<details>" : "<details open>");
    Text("summary", Summary.str());
    for (StringRef Line : Lines)
      Text("div", Line);
    OS << "</details>";
  };
  auto Labelled = [&](StringRef Label, StringRef Value) {
    if (!Value.empty())
      Text("div", (Label + Value).str());
  };
  const auto [Head, Tail] = PageText.split("<!-- rows -->");
  OS << Head;
  for (const Hint &H : L.Hints) {
    OS << "<tr>";
    Text("td", H.Is == HintKind::Function ? "" : scoreText(H.Score));
    OS << "<td>";
    Text("div", location(H.at()));
    Text("code", H.Function->Name);
    Text("td", kindOf(H));
    OS << "<td>";
    Text("code", predicateOf(H));
    Labelled("in ", decisionOf(H));
    Text("td", wantedOf(H));
    Text("td", utostr(H.Size));
    OS << "<td>";
    Folded(utostr(H.Tangent.size()) + ", " + specificityOf(L, H),
           testsOf(L, H, MostListed));
    OS << "<td>";
    Labelled("parameters: ", listed(H.DependsOn.Parameters));
    Labelled("globals: ", listed(H.DependsOn.Globals));
    Labelled("members: ", listed(H.DependsOn.Members));
    Folded(counted(H.DependsOn.Assignments.size(), "assignment"),
           assignmentsOf(H, MostListed));
    OS << "<td>";
    Text("kbd", commandOf(L, H));
    OS << "</tr>\n";
  }
  OS << Tail;
}

ArrayRef<HintFormat> hintFormats() {
  static constexpr HintFormat Formats[] = {{"text", writeHintText},
                                           {"csv", writeHintCSV},
                                           {"json", writeHintJSON},
                                           {"html", writeHintPage}};
  return Formats;
}

} // namespace gbt
