// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the audit report: one page without scripts, made for printing.

#include "../DecisionTable.h"
#include "../Proofs.h"
#include "../TestWording.h"
#include "../Variants.h"
#include "../Waivers.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Version.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

namespace gbt {

using llvm::utostr;

constexpr StringRef HeadText =
#include "HTML/audit.html.inc"
    ;

static void writeElement(raw_ostream &OS, StringRef Tag, StringRef Text) {
  OS << '<' << Tag << '>';
  llvm::printHTMLEscaped(printable(Text), OS);
  OS << "</" << Tag << '>';
}

namespace {

/// A heading with a table under it, or with "None." if that gets no row.
class Section {
public:
  Section(raw_ostream &OS, StringRef Id, StringRef Title,
          ArrayRef<std::string> Columns, StringRef Explanation = "")
      : OS(OS), Columns(Columns) {
    writeElement(OS << "<section id=\"" << Id << "\">", "h2", Title);
    if (!Explanation.empty())
      writeElement(OS, "p", Explanation);
    OS << '\n';
  }
  Section(const Section &) = delete;
  Section &operator=(const Section &) = delete;
  ~Section() {
    OS << (HasRows ? "</table>" : "<p>None.</p>") << "</section>\n";
  }

  void row(ArrayRef<std::string> Cells) {
    if (!std::exchange(HasRows, true)) {
      OS << "<table><thead>";
      writeRow("th", Columns);
      OS << "</thead>\n";
    }
    writeRow("td", Cells);
  }

private:
  void writeRow(StringRef Tag, ArrayRef<std::string> Cells) {
    OS << "<tr>";
    for (StringRef Cell : Cells)
      writeElement(OS, Tag, Cell);
    OS << "</tr>\n";
  }

  raw_ostream &OS;
  std::vector<std::string> Columns;
  bool HasRows = false;
};

} // namespace

static std::string fraction(const Tally &T) {
  return utostr(T.Covered) + "/" + utostr(T.Total);
}

static void writeIdentification(raw_ostream &OS, const Results &R,
                                const ReportOptions &Options) {
  SmallVector<StringRef> Measured;
  for (const FileResult &File : R.Files)
    Measured.push_back(File.File->name().Path);
  Section S(OS, "identification", "Identification", {"Subject", "Value"});
  S.row({"Tool", "gbt " + version().str()});
  S.row({"Command", Options.Invocation});
  S.row({"Root", R.Units.Root});
  S.row({"Revision of the root", describeRevision(R.Units.Root, Measured)});
  if (llvm::any_of(R.Units.Fresh, [](const MatchedUnit &U) {
        return !U.Recorded->Texts.empty();
      }))
    S.row({"Sources", "from a session file, which may be of another revision"});
  if (R.Since)
    S.row({"Scope", "only the changes since " + describeBase(*R.Since)});
  S.row({"Configurations", configList(llvm::to_vector(R.Configs))});
  S.row({"Tests", configList(llvm::to_vector(R.testNames()))});
}

static void writeFigures(raw_ostream &OS, const Results &R,
                         ArrayRef<Metric> Metrics) {
  Section S(OS, "figures", "Figures",
            {"Metric", "Share", "Covered", "Justified", "Open", "Total",
             "Constant", "Excluded", "Infeasible"},
            "Justified and infeasible obligations are in the total, and are "
            "neither covered nor open. "
            "Constant and excluded ones are outside it. The metric mcdc is "
            "unique-cause MC/DC with skipped terms as don't-care, and term is "
            "masking MC/DC.");
  for (Metric M : Metrics) {
    const Tally &T = R.Figures[M];
    S.row({name(M).str(), percent(T), utostr(T.Covered), utostr(T.Justified),
           utostr(T.Total - T.met()), utostr(T.Total), utostr(T.Constant),
           utostr(T.Excluded), utostr(T.Infeasible)});
  }
}

static void writeCaveats(raw_ostream &OS, const Results &R) {
  Section S(OS, "caveats", "What the figures lack", {"Place", "Kind", "Note"});
  for (const Caveat &C : R.Caveats)
    S.row({location(C), name(C.Is).str(), C.Message});
}

static void writeSources(raw_ostream &OS, const Results &R) {
  // Headers without functions decide what the code means, too.
  std::map<std::pair<StringRef, const SourceFile *>, const Totals *> Files;
  for (const FileResult &File : R.Files)
    Files[{File.File->name().Path, File.File}] = &File.Figures;
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &Source : U.Sources)
      if (Source.File)
        Files.try_emplace({Source.File->name().Path, Source.File});

  Section S(OS, "sources", "Sources",
            {"File", "SHA-256", "Statement", "Decision", "MC/DC"},
            "A hash is that of the file as this report read it. Its tokens "
            "are those that were compiled; comments and spacing may differ.");
  for (const auto &[File, Figures] : Files) {
    std::vector<std::string> Cells = {
        File.first.str(),
        llvm::toHex(llvm::SHA256::hash(
                        llvm::arrayRefFromStringRef(File.second->lexed().Text)),
                    /*LowerCase=*/true)};
    for (Metric M : {Metric::Statement, Metric::Decision, Metric::MCDC})
      Cells.push_back(Figures ? fraction((*Figures)[M]) : "");
    S.row(Cells);
  }
}

static void writeUnits(raw_ostream &OS, const Results &R,
                       const CompileCommands &Commands) {
  static constexpr const char *Modes[] = {"count", "atomic", "hit"};
  std::set<std::vector<std::string>> Rows;
  for (const MatchedUnit &U : R.Units.Fresh) {
    const Unit &Model = U.Recorded->Model;
    const FileName &Main = *U.Sources.front().Name;
    auto Known = Commands.equal_range(Main.Absolute);
    if (Known.first == Known.second)
      Known = Commands.equal_range(Model.Sources.front().Path);
    std::vector<std::string> Row = {Main.Path, Model.Config,
                                    Modes[unsigned(Model.Mode)], "not known"};
    if (Known.first == Known.second)
      Rows.insert(Row);
    for (const auto &[File, Command] : llvm::make_range(Known)) {
      Row.back() = Command;
      Rows.insert(Row);
    }
  }
  Section S(OS, "units", "Translation units",
            {"Main file", "Configuration", "Mode", "Compiler and flags"},
            "Configuration and mode are recorded in the objects. The commands "
            "are those that the build lists for the file in "
            "compile_commands.json, which gbt report reads with -p.");
  for (const std::vector<std::string> &Row : Rows)
    S.row(Row);
}

static std::string reachOf(const ListedWaiver &W) {
  return W.Reach.empty() ? "none in this report" : W.reachText();
}

static void writeJustifications(raw_ostream &OS,
                                ArrayRef<ListedWaiver> Waivers) {
  Section S(OS, "justifications", "Justifications",
            {"Written at", "Code", "Never", "Reason", "Obligations"});
  for (const ListedWaiver &W : Waivers)
    if (W.isJustification())
      S.row({W.origin(),
             W.Code.File ? location(W.Code) + ": " + W.Code.text(60) : "",
             W.Code.File ? name(W.Never).str() : "", W.Reason,
             W.Flagged == Waiver::Flag::None
                 ? reachOf(W)
                 : "none: flagged as " + name(W.Flagged).str()});
}

static void writeProofs(raw_ostream &OS, const Results &R,
                        ArrayRef<Metric> Metrics) {
  Section S(OS, "proofs", "Infeasible obligations",
            {"Place", "Gap", "Metrics", "Assumptions", "Proof"},
            "gbt generate proved these for the code and the target of every "
            "measured build that has them.");
  for (const Impossibility &I : listImpossibilities(R, Metrics))
    S.row({I.Place, I.Gap, llvm::join(I.Metrics, ", "),
           llvm::join(I.Proved->Assumptions, "; "), I.Proved->Path});
}

/// The compiled sources under the root that the selection leaves out.
static std::set<StringRef> unselectedSources(const Results &R) {
  std::set<StringRef> Paths;
  for (const MatchedUnit &U :
       llvm::concat<const MatchedUnit>(R.Units.Fresh, R.Units.Unwanted))
    for (const Function &F : U.Recorded->Model.Functions)
      if (const FileName &Name = *U.Sources[F.At.Source].Name; Name.IsUnderRoot)
        Paths.insert(Name.Path);
  for (const FileResult &File : R.Files)
    Paths.erase(File.File->name().Path);
  if (R.Since)
    for (const FileName *Name : R.Since->AllFiles)
      Paths.erase(Name->Path);
  return Paths;
}

static void writeExclusions(raw_ostream &OS, const Results &R,
                            ArrayRef<ListedWaiver> Waivers) {
  Section S(OS, "exclusions", "Exclusions",
            {"Written at", "Exclusion", "Obligations"});
  for (const ListedWaiver &W : Waivers)
    if (!W.isJustification())
      S.row({W.origin(), W.Reason, reachOf(W)});
  for (StringRef Path : unselectedSources(R))
    S.row({"filter or exclude", ("file '" + Path + "'").str(), "all"});
}

static void writeGaps(raw_ostream &OS, const Results &R,
                      ArrayRef<Metric> Metrics) {
  Section S(OS, "gaps", "Open obligations", {"Place", "Gap", "Metrics"},
            "A function that is never called stands for all that is in it.");
  VariantWording Wording(R);
  for (const FileResult &File : R.Files) {
    llvm::MapVector<std::pair<std::string, std::string>, SmallVector<StringRef>,
                    std::map<std::pair<std::string, std::string>, unsigned>>
        Gaps;
    for (const FileObligation &O : File.Obligations) {
      const ObligationResult &Call = O.Function->Obligations.front();
      bool IsImplied = O.Of != Metric::Function &&
                       Call.Of == Metric::Function &&
                       Call.status() == Status::Uncovered &&
                       O.Function->At.File == File.File;
      if (O.status() != Status::Uncovered || IsImplied ||
          !llvm::is_contained(Metrics, O.Of))
        continue;
      SmallVector<StringRef> &Names = Gaps[{location(gapRange(*O.Function, O)),
                                            describeGap(*O.Function, O)}];
      if (!llvm::is_contained(Names, name(O.Of)))
        Names.push_back(name(O.Of));
    }
    for (const auto &[Gap, Names] : Gaps)
      S.row({Gap.first, Gap.second, llvm::join(Names, ", ")});
    for (const VariantResult &V : File.Variants)
      if (V.status() == Status::Uncovered)
        S.row({location(V.At), Wording.describeGap(V), "variant"});
  }
}

static std::string vectorText(const DecisionResult &D, const DecisionTree &Tree,
                              size_t Index) {
  std::string Text;
  for (std::optional<bool> Value : D.Vectors[Index])
    Text += valueLetter(Value);
  return Text + " → " + valueLetter(Tree.result(D.Vectors[Index]));
}

static void writePairs(raw_ostream &OS, const Results &R) {
  Section S(OS, "pairs", "MC/DC independence pairs",
            {"Decision", "Term", "False in", "True in", "Status"},
            "A vector gives the terms' own values in the order A, B, C, with - "
            "for one that was skipped, and then the result.");
  for (const FileResult &File : R.Files) {
    llvm::SetVector<const FunctionResult *> Functions;
    llvm::DenseMap<const ItemResult *, const FileObligation *> OfTerm;
    for (const FileObligation &O : File.Obligations) {
      if (O.Of == Metric::MCDC) {
        Functions.insert(O.Function);
        OfTerm[&O.item()] = &O;
      }
    }
    for (const FunctionResult *F : Functions) {
      for (const DecisionResult &D : F->Decisions) {
        const DecisionTree Tree = D.tree();
        const Range &At = F->Items[D.Root].At;
        std::string Heading = (At.File ? location(At) + ": " : "") + formula(D);
        for (auto [Index, Term, Pair] : llvm::enumerate(D.Terms, D.Pairs)) {
          const FileObligation *O = OfTerm.lookup(&F->Items[Term]);
          if (!O)
            continue;
          StringRef Verdict = name(O->status());
          if (O->status() == Status::Covered && !Pair)
            Verdict = "covered in another form";
          else if (O->status() == Status::Uncovered)
            Verdict = O->IsUnrecorded ? "NOT MEASURED" : "NO PAIR";
          S.row({std::exchange(Heading, ""),
                 termLabel(Index) + ": " + expressionText(O->item(), 200),
                 Pair ? vectorText(D, Tree, Pair->first) : "",
                 Pair ? vectorText(D, Tree, Pair->second) : "", Verdict.str()});
        }
      }
    }
  }
}

static void writeTests(raw_ostream &OS, const Results &R) {
  Section S(OS, "tests", "Tests", {"Number", "Name", "Outcome", "Generated"});
  for (auto [Index, Test] : llvm::enumerate(R.Tests))
    S.row({utostr(Index + 1), testLabel(Test).str(),
           name(Test.Info.Ended).str(), Test.Info.IsGenerated ? "yes" : "no"});
}

/// As in "1–3, 7".
static std::string numbersOf(ArrayRef<TestIndex> Tests) {
  std::string Text;
  for (auto [First, Last] : runsOf(Tests))
    Text += (Text.empty() ? "" : ", ") + utostr(First + 1) +
            (First == Last ? "" : "–" + utostr(Last + 1));
  return Text;
}

static void writeTestsOfItems(raw_ostream &OS, const Results &R,
                              const TestCoverage &Index) {
  Section S(OS, "item-tests", "The tests of each item",
            {"Place", "Item", "Tests"},
            "The tests that started each function, block and statement, by "
            "their numbers.");
  for (const FileResult &File : R.Files) {
    llvm::DenseMap<const FunctionResult *, FunctionTests> Known;
    for (const FileObligation &O : File.Obligations) {
      const Item &I = *O.item().Model;
      const bool IsBlock = O.Of == Metric::Block && O.item().Parent != 0;
      if (!O.Count ||
          !(IsBlock || O.Of == Metric::Function || O.Of == Metric::Statement))
        continue;
      if (!Known.contains(O.Function))
        Known.try_emplace(O.Function, Index.of(*O.Function));
      std::string What = (IsBlock ? name(I.Is) : name(I.Kind)).str();
      if (O.Of == Metric::Function)
        What = O.Function->Name;
      else if (I.IsImplicit)
        What += ", not written";
      else if (I.Kind < ItemKind::If && !IsBlock)
        What = expressionText(O.item(), 60);
      S.row({location(O.item().At), What,
             numbersOf(Known.find(O.Function)->second.thatMet(O))});
    }
  }
}

static void writeTestsOfVectors(raw_ostream &OS, const Results &R,
                                const TestCoverage &Index) {
  Section S(OS, "vector-tests", "The tests of each vector",
            {"Decision", "Vector", "Tests"});
  for (const FileResult &File : R.Files) {
    llvm::SetVector<const FunctionResult *> Functions;
    llvm::DenseSet<const ItemResult *> Terms;
    for (const FileObligation &O : File.Obligations) {
      if (O.Of == Metric::MCDC) {
        Functions.insert(O.Function);
        Terms.insert(&O.item());
      }
    }
    for (const FunctionResult *F : Functions) {
      const FunctionTests Tests = Index.of(*F);
      for (const DecisionResult &D : F->Decisions) {
        const Range &At = F->Items[D.Root].At;
        if (!At.File || llvm::none_of(D.Terms, [&](ItemIndex Term) {
              return Terms.contains(&F->Items[Term]);
            }))
          continue;
        const DecisionTree Tree = D.tree();
        std::string Heading = location(At) + ": " + formula(D);
        for (auto [Number, Own] : llvm::enumerate(Tests.ofVectors(D)))
          S.row({std::exchange(Heading, ""), vectorText(D, Tree, Number),
                 numbersOf(Own)});
      }
    }
  }
}

void writeAudit(raw_ostream &OS, const Results &R,
                const ReportOptions &Options) {
  const std::vector<Metric> Metrics = Options.defaultAndChosen();
  const std::string Title =
      ("Coverage audit of " + llvm::sys::path::filename(R.Units.Root)).str();
  writeElement(OS << HeadText, "title", Title);
  writeElement(OS << '\n', "h1", Title);
  writeIdentification(OS << '\n', R, Options);
  writeFigures(OS, R, Metrics);
  writeCaveats(OS, R);
  writeSources(OS, R);
  writeUnits(OS, R, Options.Commands);
  const std::vector<ListedWaiver> Waivers = listWaivers(R, Metrics);
  writeJustifications(OS, Waivers);
  writeProofs(OS, R, Metrics);
  writeExclusions(OS, R, Waivers);
  writeGaps(OS, R, Metrics);
  writePairs(OS, R);
  if (R.numNamedTests() > 0) {
    const TestCoverage Index(R);
    writeTests(OS, R);
    writeTestsOfItems(OS, R, Index);
    writeTestsOfVectors(OS, R, Index);
  }
  OS << "<footer>End of the report.</footer>\n</html>\n";
}

} // namespace gbt
