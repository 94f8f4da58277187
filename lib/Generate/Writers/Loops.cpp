// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Loops.h"
#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt::writers {

using llvm::formatv;

constexpr size_t LongestPeriod = 12, FewestTurns = 3, FewestRows = 10;

std::string placeholder(size_t Cell) { return formatv("__gbt_cell_{0}", Cell); }

static bool areSame(ArrayRef<Line> A, ArrayRef<Line> B) {
  return std::ranges::equal(A, B, [](const Line &X, const Line &Y) {
    return std::tie(X.Is, X.Text, X.Expected, X.Size) ==
           std::tie(Y.Is, Y.Text, Y.Expected, Y.Size);
  });
}

namespace {

struct Repetition {
  size_t Period = 1, Turns = 1;

  size_t size() const { return Period * Turns; }
};

class Folder {
public:
  Folder(Variables &Named, Script &Out) : Named(Named), Out(Out) {}
  void add(ArrayRef<Paragraph> Steps);

private:
  void open(std::string &Counter, StringRef Wish, const Twine &End);
  void addLoops(ArrayRef<Paragraph> Steps);
  void addTable(ArrayRef<Paragraph> Steps);

  Variables &Named;
  Script &Out;
  std::string Turn, Row;
};

} // namespace

/// The longest at the front of \p Steps.
static Repetition repetitionOf(ArrayRef<Paragraph> Steps) {
  Repetition Best;
  for (size_t Period = 1; Period <= LongestPeriod; ++Period) {
    size_t End = Period;
    while (End < Steps.size() &&
           areSame(Steps[End].Lines, Steps[End - Period].Lines))
      ++End;
    if (const Repetition Own{Period, End / Period};
        Own.Turns >= FewestTurns &&
        Own.size() > std::max(Best.size(), FewestTurns))
      Best = Own;
  }
  return Best;
}

/// How many steps are left to write out once the repetitions are loops.
static size_t lengthInLoops(ArrayRef<Paragraph> Steps) {
  size_t Length = 0;
  while (!Steps.empty()) {
    const Repetition Next = repetitionOf(Steps);
    Length += Next.Period + 2 * (Next.Turns > 1);
    Steps = Steps.drop_front(Next.size());
  }
  return Length;
}

/// The first step of each row, and how often it is taken.
static std::vector<std::pair<const Paragraph *, size_t>>
rowsOf(ArrayRef<Paragraph> Steps) {
  std::vector<std::pair<const Paragraph *, size_t>> Rows;
  for (const Paragraph &Each : Steps)
    if (!Rows.empty() && areSame(Rows.back().first->Lines, Each.Lines))
      ++Rows.back().second;
    else
      Rows.emplace_back(&Each, 1);
  return Rows;
}

void Folder::open(std::string &Counter, StringRef Wish, const Twine &End) {
  if (Counter.empty()) {
    Counter = Named.freshName(Wish);
    Out.Declarations.push_back({Line::Kind::Code, "int " + Counter + ";"});
  }
  Out.Statements.push_back(
      {Line::Kind::Open,
       formatv("for ({0} = 0; {0} < {1}; {0}++)", Counter, End.str())});
}

void Folder::addLoops(ArrayRef<Paragraph> Steps) {
  while (!Steps.empty()) {
    const Repetition Next = repetitionOf(Steps);
    if (Next.Turns > 1)
      open(Turn, "i", Twine(Next.Turns));
    for (const Paragraph &Each : Steps.take_front(Next.Period))
      llvm::append_range(Out.Statements, Each.Lines);
    if (Next.Turns > 1)
      Out.Statements.push_back({Line::Kind::Close});
    Steps = Steps.drop_front(Next.size());
  }
}

void Folder::addTable(ArrayRef<Paragraph> Steps) {
  const auto Rows = rowsOf(Steps);
  const bool Repeats = Rows.size() < Steps.size();
  const std::string Table = Named.freshName("steps");
  open(Row, "row", Twine(Rows.size()));
  auto Declare = [&](const Twine &Text) {
    Out.Declarations.push_back({Line::Kind::Code, Text.str()});
  };
  Declare("static const struct {");
  const std::string Times = Repeats ? Named.freshName("times") : "";
  if (Repeats)
    Declare("  int " + Times + ";");
  // A cell that is the same in all rows needs no column.
  llvm::StringMap<std::string> Replacements;
  std::vector<size_t> Columns;
  for (auto [Number, Cell] : llvm::enumerate(Steps.front().Cells)) {
    const size_t Index = Number;
    std::string &Shown = Replacements[placeholder(Index)] = Cell.Literal;
    if (llvm::all_of(Steps, [&](const Paragraph &Each) {
          return Each.Cells[Index].Literal == Shown;
        }))
      continue;
    const std::string Name = Named.freshName(Cell.Name);
    Declare("  " + declarator(*Cell.Of, Name) + ";");
    Shown = formatv("{0}[{1}].{2}", Table, Row, Name);
    Columns.push_back(Index);
  }
  Declare("} " + Table + "[] = {");
  // As many rows to a line as fit.
  constexpr StringRef Margin = "   ";
  std::string Text = Margin.str();
  for (auto [First, Count] : Rows) {
    SmallVector<std::string> Values(Repeats, llvm::utostr(Count));
    for (size_t Index : Columns)
      Values.push_back(First->Cells[Index].Literal);
    const std::string Next = " {" + llvm::join(Values, ", ") + "},";
    if (Text != Margin && Text.size() + Next.size() + 4 > PageWidth)
      Declare(std::exchange(Text, Margin.str()));
    Text += Next;
  }
  Declare(Text);
  Declare("};");

  if (Repeats)
    open(Turn, "i", formatv("{0}[{1}].{2}", Table, Row, Times));
  for (auto [Number, Plain] : llvm::enumerate(Steps.front().Lines)) {
    const size_t Index = Number;
    Line Each = Steps.front().Pattern[Index];
    if (llvm::all_of(Steps, [&](const Paragraph &Other) {
          return areSame(Other.Lines[Index], Steps.front().Lines[Index]);
        }))
      Each = Plain;
    for (std::string *Part : {&Each.Text, &Each.Expected})
      *Part = replaceNames(*Part, [&](StringRef Name) {
        const auto Known = Replacements.find(Name);
        return Known == Replacements.end() ? Name.str() : Known->second;
      });
    Out.Statements.push_back(std::move(Each));
  }
  Out.Statements.insert(Out.Statements.end(), 1 + Repeats, {Line::Kind::Close});
}

void Folder::add(ArrayRef<Paragraph> Steps) {
  size_t Done = 0;
  for (size_t First = 0; First < Steps.size();) {
    const ArrayRef<Line> Pattern = Steps[First].Pattern;
    const ArrayRef<Paragraph> Alike =
        Steps.drop_front(First).take_while([&](const Paragraph &Each) {
          return !Pattern.empty() && areSame(Each.Pattern, Pattern);
        });
    if (const size_t NumRows = rowsOf(Alike).size();
        NumRows >= FewestRows && NumRows <= lengthInLoops(Alike)) {
      addLoops(Steps.slice(Done, First - Done));
      addTable(Alike);
      Done = First + Alike.size();
    }
    First += std::max<size_t>(Alike.size(), 1);
  }
  addLoops(Steps.drop_front(Done));
}

void fold(ArrayRef<Paragraph> Steps, Variables &Named, Script &Out) {
  Folder(Named, Out).add(Steps);
}

} // namespace gbt::writers
