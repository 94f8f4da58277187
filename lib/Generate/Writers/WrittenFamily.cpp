// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WrittenFamily.h"
#include "Syntax.h"
#include "gbt/Support/Alignment.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace gbt::writers {

/// A long one is continued after its operators.
static std::string directive(StringRef Name, StringRef Condition) {
  std::string Text = Name.str() + " ";
  for (size_t Room = PageWidth - Text.size(); Condition.size() > Room;
       Room = PageWidth - 4) {
    const StringRef Line = Condition.take_front(Room - 1);
    size_t End = Line.rfind("|| ");
    if (End == StringRef::npos)
      End = Line.rfind("&& ");
    if (End == StringRef::npos)
      break;
    Text += Condition.take_front(End + 3).str() + "\\\n    ";
    Condition = Condition.drop_front(End + 3);
  }
  return Text + Condition.str() + "\n";
}

std::string guarded(StringRef Condition, StringRef Text) {
  if (Condition == "1")
    return Text.str();
  const StringRef Lines = Text.rtrim('\n');
  return directive("#if", Condition) + Lines.str() + "\n#endif" +
         Text.drop_front(Lines.size()).str();
}

namespace {
struct Thread {
  std::string Text;
  std::vector<size_t> Cases;
};

/// Lines that differ in their expected values at most. A case has one or none.
struct Slot {
  uint64_t Key = 0;
  std::vector<Thread> Ways;

  void add(const std::string &Text, size_t Case) {
    auto Same = std::ranges::find(Ways, Text, &Thread::Text);
    (Same == Ways.end() ? Ways.emplace_back(Thread{Text}) : *Same)
        .Cases.push_back(Case);
  }
};
} // namespace

/// Numbers, and most enumerators, have no small letters.
static uint64_t keyOf(std::string Line) {
  std::erase_if(Line, std::not_fn(llvm::isLower));
  return llvm::xxh3_64bits(Line);
}

/// Each body is a subsequence of the result.
static std::vector<Thread> align(size_t First,
                                 ArrayRef<std::vector<std::string>> Bodies) {
  std::vector<Slot> All;
  for (auto [Number, Body] : llvm::enumerate(Bodies)) {
    std::vector<uint64_t> Old, New;
    for (const Slot &Each : All)
      Old.push_back(Each.Key);
    for (const std::string &Each : Body)
      New.push_back(keyOf(Each));
    std::vector<Hunk> Hunks = findHunks(Old, New);
    Hunks.push_back({uint32_t(Old.size()), uint32_t(Old.size())});
    std::vector<Slot> Next;
    uint32_t Done = 0, Line = 0;
    for (const Hunk &H : Hunks) {
      for (; Done < H.OldEnd; ++Done) {
        Next.push_back(std::move(All[Done]));
        if (Done < H.OldBegin)
          Next.back().add(Body[Line++], First + Number);
      }
      for (; Line < H.NewEnd; ++Line)
        Next.emplace_back(Slot{New[Line]}).add(Body[Line], First + Number);
    }
    All = std::move(Next);
  }
  std::vector<Thread> Threads;
  for (Slot &Each : All)
    std::ranges::move(Each.Ways, std::back_inserter(Threads));
  return Threads;
}

/// Each body whole, in an arm of its own.
static std::vector<Thread>
keepApart(size_t First, ArrayRef<std::vector<std::string>> Bodies) {
  Slot Whole;
  for (auto [Number, Body] : llvm::enumerate(Bodies))
    Whole.add(llvm::join(Body, ""), First + Number);
  return std::move(Whole.Ways);
}

static std::string spell(const WrittenFamily &Family, ArrayRef<size_t> Everyone,
                         ArrayRef<Thread> All) {
  std::string Text;
  // The cases that no arm of the open group has taken.
  SmallVector<size_t> Left(Everyone);
  auto IsOpen = [&] { return Left.size() < Everyone.size(); };
  auto Close = [&] {
    if (IsOpen())
      Text += "#endif\n";
    Left.assign(Everyone.begin(), Everyone.end());
  };
  for (auto [Index, Each] : llvm::enumerate(All)) {
    const std::vector<size_t> &Cases = Each.Cases;
    if (Index == 0 || Cases != All[Index - 1].Cases) {
      if (!std::ranges::includes(Left, Cases))
        Close();
      if (Cases.size() < Everyone.size()) {
        Text += Cases.size() == Left.size()
                    ? "#else\n"
                    : directive(IsOpen() ? "#elif" : "#if",
                                Family.Describe(Cases, Left));
        llvm::erase_if(
            Left, [&](size_t Case) { return llvm::is_contained(Cases, Case); });
      }
    }
    Text += Each.Text;
  }
  Close();
  return Text;
}

std::string weave(const WrittenFamily &Family, size_t First,
                  ArrayRef<std::vector<std::string>> Bodies) {
  const auto Everyone =
      llvm::to_vector(llvm::seq(First, First + Bodies.size()));
  const std::string Woven = spell(Family, Everyone, align(First, Bodies)),
                    Apart = spell(Family, Everyone, keepApart(First, Bodies));
  return llvm::count(Apart, '\n') < llvm::count(Woven, '\n') ? Apart : Woven;
}

} // namespace gbt::writers
