// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a source file with what the results say beside and under its lines.

#include "DecisionTable.h"
#include "Terminal.h"
#include "Variants.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace gbt {

namespace {

struct Remark {
  std::string Text;
  Color Tint = Color::RED;
  SmallVector<StringRef> Metrics;
};

struct LineNotes {
  /// What stands beside the line.
  std::string Count;
  Color Tint = Color::RESET;
  /// For each configuration that compiled it, whether that met an obligation
  /// here, and whether it missed one.
  std::map<StringRef, std::pair<bool, bool>> Configs;
  /// By column.
  std::multimap<uint32_t, Remark> Remarks;
  std::vector<std::pair<const FunctionResult *, const DecisionResult *>>
      Decisions;
};

class Annotator {
public:
  Annotator(const Results &R, const FileResult &File,
            const ReportOptions &Options);

  void write(raw_ostream &OS) const;

private:
  void addObligation(const FileObligation &O);
  void addWaiver(const FileObligation &O);
  void addRemark(Position At, std::string Text, Color Tint, StringRef Metric);
  void addDecisions(const FunctionResult &F);
  void addVariants(const Results &R);
  void addAttribution(const FileObligation &O);
  std::string configSigns(const LineNotes &Line) const;
  bool isImplied(const FileObligation &O) const;

  const FileResult &File;
  const ReportOptions &Options;
  std::vector<Metric> Metrics;
  /// Empty unless there are several.
  SmallVector<StringRef> Configs;
  /// By the number of the line.
  std::map<uint32_t, LineNotes> Notes;
  /// By line, column and text, since metrics that share a gap share its remark.
  std::map<std::tuple<uint32_t, uint32_t, std::string>, Remark *> Known;
  TermStatuses Terms;
  llvm::DenseSet<const ItemResult *> ExcludedBranches;
  /// By waiver and line.
  std::map<std::pair<const Waiver *, uint32_t>, uint32_t> FirstColumns;
};

} // namespace

static bool hasStarted(const ItemResult &I) {
  return I.Counts[Counter::Started] > 0;
}

/// Whether the gap \p O goes without saying, given what else is shown. Code
/// that never ran lacks everything, and a term that is never true cannot decide
/// by being so.
bool Annotator::isImplied(const FileObligation &O) const {
  const ItemResult &I = O.item();
  if (Options.IsDetailed || !Options.Metrics.empty() || I.Parent == NoItem)
    return false;
  // Nobody needs telling about `do ... while (0)` or `for (;;)`.
  if (O.status() == Status::Constant &&
      (isLoop(I.Model->Kind) ||
       (O.Of != Metric::Branch && O.Of != Metric::Conditional)))
    return true;
  const ItemResult &Parent = O.Function->Items[I.Parent];
  switch (O.Wants) {
  case Event::Started:
    if (isStatement(I.Model->Kind)) {
      auto Line = Notes.find(I.At.begin().Line);
      return !hasStarted(Parent) || Line->second.Tint != Color::RESET;
    }
    // Other blocks are not entered for a reason that has a remark of its own,
    // unless that is excluded.
    if (ExcludedBranches.contains(&I) || ExcludedBranches.contains(&Parent))
      return false;
    return I.Model->Is != Role::Handler || !hasStarted(Parent);
  case Event::Dispatched:
    return !hasStarted(O.Function->Items[I.Target]);
  case Event::EffectiveTrue:
  case Event::EffectiveFalse:
    return O.IsUnrecorded ||
           !I.Counts[outcome(O.Wants == Event::EffectiveTrue)];
  case Event::Independent:
    return true;
  default:
    return !hasStarted(I) && !hasStarted(O.Function->Items[O.Witness]);
  }
}

void Annotator::addRemark(Position At, std::string Text, Color Tint,
                          StringRef Metric) {
  Remark *&R = Known[{At.Line, At.Column, Text}];
  if (!R)
    R = &Notes[At.Line]
             .Remarks.emplace(At.Column, Remark{std::move(Text), Tint})
             ->second;
  SmallVector<StringRef> &Names = R->Metrics;
  if (!Metric.empty() && !llvm::is_contained(Names, Metric))
    Names.push_back(Metric);
}

/// A justification speaks once, at its code. An exclusion speaks once on each
/// line that does not show it in the margin.
void Annotator::addWaiver(const FileObligation &O) {
  const Waiver &W = *O.Waived;
  Position At = W.Code.File == File.File ? W.Code.begin()
                                         : gapRange(*O.Function, O).begin();
  if (!W.isJustification() && !Options.IsDetailed &&
      (O.item().Model->Kind == ItemKind::Block ||
       Notes[At.Line].Count == "excl"))
    return;
  At.Column = FirstColumns.try_emplace({&W, At.Line}, At.Column).first->second;
  addRemark(At, describeWaiver(W),
            W.isJustification() ? Color::YELLOW : Color::CYAN, name(O.Of));
}

void Annotator::addObligation(const FileObligation &O) {
  if (O.status() == Status::Covered || !llvm::is_contained(Metrics, O.Of))
    return;
  if (O.Waived)
    return addWaiver(O);
  if (isImplied(O))
    return;
  addRemark(gapRange(*O.Function, O).begin(), describeUnmet(*O.Function, O),
            O.status() == Status::Uncovered ? Color::RED : Color::CYAN,
            name(O.Of));
}

void Annotator::addAttribution(const FileObligation &O) {
  if (Configs.empty() || !isCounted(O.status()) ||
      !llvm::is_contained(Metrics, O.Of))
    return;
  const Attribution By = O.Function->attributionOf(O);
  const Position At = gapRange(*O.Function, O).begin();
  SmallVector<StringRef> Lacking;
  for (StringRef Config : By.CompiledIn) {
    auto &[HasMet, HasMissed] = Notes[At.Line].Configs[Config];
    const bool IsMet = llvm::is_contained(By.CoveredIn, Config);
    (IsMet ? HasMet : HasMissed) = true;
    if (!IsMet)
      Lacking.push_back(Config);
  }
  if (O.status() == Status::Covered && !Lacking.empty() &&
      (Options.IsDetailed || !Options.Metrics.empty()))
    addRemark(At,
              "in " + configList(Lacking) + ": " + describeGap(*O.Function, O),
              Color::YELLOW, name(O.Of));
}

void Annotator::addVariants(const Results &R) {
  VariantWording Wording(R);
  for (const VariantResult &V : File.Variants) {
    const Position At = V.At.begin();
    if (V.Waived) {
      addRemark(At, "excluded by " + printable(V.Waived->Reason), Color::CYAN,
                "variant");
    } else if (V.CompiledIn.empty()) {
      addRemark(At, Wording.describeGap(V), Color::RED, "variant");
    } else if (!Configs.empty() || Options.IsDetailed) {
      addRemark(At,
                "'" + printable(Wording.written(V)) + "' is compiled in " +
                    configList(llvm::to_vector(V.CompiledIn)),
                Color::CYAN, "");
    }
    if (!V.IsBranch && V.status() == Status::Uncovered) {
      for (uint32_t Line = At.Line + 1; Line <= V.At.end().Line; ++Line) {
        Notes[Line].Count = "skip";
        Notes[Line].Tint = Color::MAGENTA;
      }
    }
  }
}

std::string Annotator::configSigns(const LineNotes &Line) const {
  std::string Signs = Configs.empty() ? "" : " ";
  for (StringRef Config : Configs) {
    const auto Found = Line.Configs.find(Config);
    if (Found == Line.Configs.end())
      Signs += Line.Configs.empty() ? ' ' : '.';
    else
      Signs += !Found->second.first ? '-' : Found->second.second ? '~' : '+';
  }
  return Signs;
}

void Annotator::addDecisions(const FunctionResult &F) {
  for (const DecisionResult &D : F.Decisions) {
    auto HasTerm = [&](Status S) {
      return llvm::any_of(D.Terms, [&](ItemIndex Term) {
        return Terms.lookup(&F.Items[Term]) == S;
      });
    };
    if (!Options.IsDetailed && !HasTerm(Status::Uncovered) &&
        (HasTerm(Status::Excluded) || HasTerm(Status::Justified) ||
         HasTerm(Status::Infeasible)))
      continue;
    const ItemResult &Root = F.Items[D.Root];
    // Remarks tell all about one term, unless its values lie in different
    // forms.
    bool IsTelling = D.Terms.size() > 1
                         ? hasStarted(Root)
                         : !D.Pairs.front() && Root.Counts[Counter::True] &&
                               Root.Counts[Counter::False];
    if (Root.At.File == File.File && (Options.IsDetailed || IsTelling))
      Notes[Root.At.end().Line].Decisions.emplace_back(&F, &D);
  }
}

Annotator::Annotator(const Results &R, const FileResult &File,
                     const ReportOptions &Options)
    : File(File), Options(Options),
      Metrics(Options.Metrics.empty() ? Options.defaultAndChosen()
                                      : Options.Metrics) {
  if (R.Configs.size() > 1)
    llvm::append_range(Configs, R.Configs);
  // A line with no statement shows the calls of a function that it names.
  for (Metric M : {Metric::Function, Metric::Line}) {
    for (const FileObligation &O : File.Obligations) {
      if (O.Of != M)
        continue;
      LineNotes &Line = Notes[O.item().At.begin().Line];
      const std::pair<std::string, Color> Looks[] = {
          {"#####", Color::RED},   {llvm::utostr(O.Count), Color::RESET},
          {"const", Color::CYAN},  {"excl", Color::CYAN},
          {"just", Color::YELLOW}, {"infea", Color::CYAN}};
      std::tie(Line.Count, Line.Tint) = Looks[unsigned(O.status())];
    }
  }

  for (const FileObligation &O : File.Obligations)
    if (O.Of == Metric::Branch && O.status() == Status::Excluded)
      ExcludedBranches.insert(&O.item());

  llvm::SetVector<const FunctionResult *> Functions;
  for (const FileObligation &O : File.Obligations) {
    addObligation(O);
    addAttribution(O);
    Functions.insert(O.Function);
    if (O.Of == Metric::MCDC)
      Terms[&O.item()] = O.status();
  }
  if (llvm::is_contained(Metrics, Metric::MCDC) ||
      llvm::is_contained(Metrics, Metric::Term))
    for (const FunctionResult *F : Functions)
      addDecisions(*F);
  if (llvm::is_contained(Metrics, Metric::Variant))
    addVariants(R);
  for (const Caveat &C : R.Caveats)
    if (C.At.Line && C.Path == File.File->name().Path)
      addRemark(
          C.At, printable(C.Message),
          C.Is == Caveat::Kind::Contradiction ? Color::RED : Color::YELLOW, "");
}

/// \p Line with its tabs expanded, as a terminal would show it on its own.
static std::string displayed(StringRef Line) {
  constexpr size_t TabStop = 8;
  std::string Text;
  size_t Width = 0;
  for (StringRef Piece : llvm::split(Line, '\t')) {
    bool FollowsTab = Piece.data() != Line.data();
    std::string Shown =
        std::string(FollowsTab ? TabStop - Width % TabStop : 0, ' ') +
        printable(Piece);
    Width += displayWidth(Shown);
    Text += Shown;
  }
  return Text;
}

static void writeRemark(raw_ostream &OS, StringRef Line, uint32_t Column,
                        const Remark &R) {
  // Far to the right, a caret would be of no help.
  constexpr uint32_t LastCaretColumn = 120;
  std::string Lead = "column " + llvm::utostr(Column) + ": ";
  if (Column <= LastCaretColumn) {
    OS.indent(displayWidth(displayed(Line.take_front(Column - 1))));
    Lead = "^ ";
  }
  writeColored(OS, R.Tint, Lead + R.Text);
  if (!R.Metrics.empty())
    OS << " [" << llvm::join(R.Metrics, ", ") << ']';
  OS << '\n';
}

void Annotator::write(raw_ostream &OS) const {
  const SourceFile &Source = *File.File;
  const size_t NumberWidth = llvm::utostr(Source.numLines()).size();
  size_t CountWidth = StringRef("#####").size();
  for (const auto &[Number, Line] : Notes)
    CountWidth = std::max(CountWidth, Line.Count.size());
  const LineNotes Nothing;
  const std::string Margin = std::string(NumberWidth + 2 + CountWidth, ' ') +
                             configSigns(Nothing) + " : ";

  for (uint32_t Number = 1; Number <= Source.numLines(); ++Number) {
    auto Found = Notes.find(Number);
    const LineNotes &Line = Found == Notes.end() ? Nothing : Found->second;
    StringRef Text = Source.line(Number);
    OS << llvm::format_decimal(Number, NumberWidth);
    OS.indent(2 + CountWidth - Line.Count.size());
    writeColored(OS, Line.Tint,
                 Line.Count + configSigns(Line) +
                     (Text.empty() ? " |" : " | ") + displayed(Text));
    OS << '\n';
    for (const auto &[Column, R] : Line.Remarks)
      writeRemark(OS << Margin, Text, Column, R);
    for (auto [F, D] : Line.Decisions)
      writeDecisionTable(OS, Margin + "  ", *F, *D, Terms);
  }

  OS << '\n';
  writeTotals(OS, File.Figures, Metrics);
  if (!Configs.empty())
    OS << "\nThe signs after a count stand for " << configList(Configs)
       << ":\nit covers + all of the line, ~ some or - none, or . does not "
          "compile it.\n";
  if (llvm::any_of(Notes, [](auto &N) { return !N.second.Decisions.empty(); }))
    OS << "\nIn a vector, * marks a term that decides the result, and - one "
          "that is skipped.\n";
}

void writeAnnotated(raw_ostream &OS, const Results &R, const FileResult &File,
                    const ReportOptions &Options) {
  OS << printable(File.File->name().Path)
     << (R.IsHitOnly ? " (with mode=hit, counts are lower bounds)\n" : "\n");
  Annotator(R, File, Options).write(OS);
}

} // namespace gbt
