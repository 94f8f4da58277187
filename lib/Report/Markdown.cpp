// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a summary for a pull request, in GitHub's and GitLab's Markdown: the
// totals, and folded lists that are short enough for a comment.

#include "Proofs.h"
#include "Variants.h"
#include "Waivers.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

/// In bytes. GitHub refuses a comment of more than 65,536 characters.
constexpr size_t RoomForList = 18000;

constexpr Metric DefaultColumns[] = {Metric::Function, Metric::Line,
                                     Metric::Branch, Metric::MCDC};

/// \p Text as a code span, the one place where a forge makes nothing of markup,
/// links, @names and #numbers.
static std::string code(StringRef Text, bool IsInTable = false) {
  std::string Body;
  size_t Run = 0, LongestRun = 0;
  for (char C : printable(Text)) {
    Run = C == '`' ? Run + 1 : 0;
    LongestRun = std::max(LongestRun, Run);
    // Readers disagree on whether a bar after a backslash can be escaped.
    if (IsInTable && C == '|')
      Body += Body.ends_with('\\') ? " \\" : "\\";
    Body += C;
  }
  const std::string Fence(LongestRun + 1, '`'), Pad(LongestRun > 0, ' ');
  return Fence + Pad + Body + Pad + Fence;
}

namespace {
/// The first lines of a list, as many as there is room for.
class ShortList {
public:
  explicit ShortList(size_t Room = RoomForList) : Room(Room) {}

  void add(llvm::function_ref<std::string()> MakeLine) {
    ++Size;
    if (IsFull)
      return;
    std::string Line = MakeLine();
    IsFull = Text.size() + Line.size() >= Room;
    if (IsFull)
      return;
    Text += Line + '\n';
    ++Shown;
  }

  void writeFolded(raw_ostream &OS, StringRef Title,
                   StringRef Heading = "") const {
    if (!Size)
      return;
    OS << "\n<details><summary>" << Title << " (" << Size << ")</summary>\n\n"
       << Heading << Text;
    if (Shown < Size)
      OS << "\n...and " << Size - Shown << " more.\n";
    OS << "\n</details>\n";
  }

private:
  size_t Room;
  std::string Text;
  size_t Size = 0, Shown = 0;
  bool IsFull = false;
};
} // namespace

static void writeTotals(raw_ostream &OS, const Totals &Figures,
                        ArrayRef<Metric> Metrics) {
  if (llvm::none_of(Metrics, [&](Metric M) {
        return Figures[M].Total || Figures[M].Excluded;
      })) {
    OS << "There is nothing to cover.\n";
    return;
  }
  SmallVector<Aside> Waived = asidesOf(Figures, Metrics);
  llvm::erase_if(Waived, [](Aside A) { return A.Count == &Tally::Constant; });
  std::string Alignment = "|:--|--:|--:|--:|";
  OS << "| Metric | Covered | Total | Percent |";
  for (const Aside &A : Waived) {
    OS << ' ' << llvm::toUpper(A.Name.front()) << A.Name.drop_front() << " |";
    Alignment += "--:|";
  }
  OS << '\n' << Alignment << '\n';
  for (Metric M : Metrics) {
    const Tally &T = Figures[M];
    if (!T.Total && !T.Excluded)
      continue;
    OS << "| " << name(M) << " | " << T.Covered << " | " << T.Total << " | "
       << percent(T) << " |";
    for (const Aside &A : Waived)
      OS << ' ' << T.*A.Count << " |";
    OS << '\n';
  }
}

static void writeFiles(raw_ostream &OS, const Results &R,
                       ArrayRef<Metric> Columns) {
  std::vector<std::pair<uint64_t, const FileResult *>> ByGaps;
  for (const FileResult &File : R.Files) {
    if (!File.hasItems() && !llvm::is_contained(Columns, Metric::Variant))
      continue;
    uint64_t Gaps = 0;
    for (Metric M : Columns)
      Gaps += File.Figures[M].Total - File.Figures[M].met();
    ByGaps.emplace_back(Gaps, &File);
  }
  llvm::sort(ByGaps, [](auto A, auto B) {
    return std::pair(B.first, A.second) < std::pair(A.first, B.second);
  });

  ShortList Rows;
  for (const FileResult *File : llvm::make_second_range(ByGaps)) {
    Rows.add([&] {
      std::string Row =
          "| " + code(File->File->name().Path, /*IsInTable=*/true) + " |";
      for (Metric M : Columns)
        Row += " " + percent(File->Figures[M]) + " |";
      return Row;
    });
  }
  std::string Names = "| File |", Alignment = "|:--|";
  for (Metric M : Columns) {
    Names += (" " + name(M) + " |").str();
    Alignment += "--:|";
  }
  Rows.writeFolded(OS, "Files, most gaps first",
                   Names + '\n' + Alignment + '\n');
}

/// Leaves out what follows from a function or statement that never ran.
static bool isTelling(const FileObligation &O) {
  if (O.Of == Metric::Function)
    return true;
  const ItemResult &Around =
      O.Wants == Event::Started ? O.Function->Items.front() : O.item();
  return Around.Counts[Counter::Started] || O.Wants == Event::Dispatched;
}

static void writeGaps(raw_ostream &OS, const Results &R,
                      ArrayRef<Metric> Metrics) {
  const bool ListsFunctions = llvm::is_contained(Metrics, Metric::Function);
  ShortList Gaps;
  for (const FileResult &File : R.Files)
    for (const FileObligation &O : File.Obligations)
      if (O.status() == Status::Uncovered &&
          llvm::is_contained(Metrics, O.Of) &&
          (!ListsFunctions || isTelling(O)))
        Gaps.add([&] {
          return "- " + code(location(gapRange(*O.Function, O)) + ": " +
                             describeGap(*O.Function, O) + " [" +
                             name(O.Of).str() + "]");
        });
  VariantWording Wording(R);
  if (llvm::is_contained(Metrics, Metric::Variant))
    for (const FileResult &File : R.Files)
      for (const VariantResult &V : File.Variants)
        if (V.status() == Status::Uncovered)
          Gaps.add([&] {
            return "- " + code(location(V.At) + ": " + Wording.describeGap(V) +
                               " [variant]");
          });
  Gaps.writeFolded(OS, "Not covered");
}

void writeMarkdown(raw_ostream &OS, const Results &R,
                   const ReportOptions &Options) {
  ArrayRef<Metric> Columns = Options.Metrics.empty()
                                 ? ArrayRef(DefaultColumns)
                                 : ArrayRef(Options.Metrics);
  OS << "## Coverage";
  if (R.Since)
    OS << " of the changes since " << code(describeBase(*R.Since));
  OS << "\n\n";
  writeTotals(OS, R.Figures, Options.defaultAndChosen());
  if (llvm::any_of(R.Caveats, isRefutation))
    OS << "\n**Tests contradict proofs.**\n";
  writeFiles(OS, R, Columns);
  writeGaps(OS, R, Columns);

  ShortList Justified(RoomForList / 4), Flags(RoomForList / 8);
  for (const ListedWaiver &W : listWaivers(R, Options.defaultAndChosen()))
    if (W.isJustification() && !W.Reach.empty())
      Justified.add([&] { return "- " + code(W.claimText()); });
  ShortList Infeasible(RoomForList / 8), Contradicted(RoomForList / 16),
      Discarded(RoomForList / 16);
  for (const Impossibility &I :
       listImpossibilities(R, Options.defaultAndChosen()))
    if (I.IsTelling)
      Infeasible.add([&] { return "- " + code(I.text()); });
  ShortList Unmeasured(RoomForList / 4), NoCode(RoomForList / 8),
      Caveats(RoomForList / 2);
  for (const BareFile &File : R.BareFiles)
    if (File.Is == BareFile::Kind::NoCode)
      NoCode.add([&] { return "- " + code(File.Name->Path); });
  for (const Caveat &C : R.Caveats) {
    ShortList &List = isRefutation(C)                    ? Contradicted
                      : C.Is == Caveat::Kind::Discarded  ? Discarded
                      : isFlag(C)                        ? Flags
                      : C.Is == Caveat::Kind::Unmeasured ? Unmeasured
                                                         : Caveats;
    List.add([&] { return "- " + code(location(C) + ": " + C.Message); });
  }
  Justified.writeFolded(OS, "Justified, and not covered");
  Infeasible.writeFolded(OS, "Infeasible, by proof");
  Contradicted.writeFolded(OS, CaveatHeadings[0]);
  Discarded.writeFolded(OS, CaveatHeadings[1]);
  Flags.writeFolded(OS, CaveatHeadings[2]);
  Unmeasured.writeFolded(OS, "Sources that are not measured");
  NoCode.writeFolded(OS, "Sources without code");
  Caveats.writeFolded(OS, CaveatHeadings[3]);
}

} // namespace gbt
