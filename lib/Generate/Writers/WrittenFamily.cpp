// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WrittenFamily.h"
#include "Syntax.h"
#include "gbt/Support/Alignment.h"
#include "llvm/ADT/Sequence.h"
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
} // namespace

/// Each body is a subsequence of the result.
static std::vector<Thread> align(size_t First,
                                 ArrayRef<std::vector<std::string>> Bodies) {
  std::vector<Thread> All;
  for (auto [Number, Body] : llvm::enumerate(Bodies)) {
    std::vector<uint64_t> Old, New;
    for (const Thread &Each : All)
      Old.push_back(llvm::xxh3_64bits(Each.Text));
    for (const std::string &Each : Body)
      New.push_back(llvm::xxh3_64bits(Each));
    std::vector<Hunk> Hunks = findHunks(Old, New);
    Hunks.push_back({uint32_t(Old.size()), uint32_t(Old.size())});
    std::vector<Thread> Next;
    uint32_t Done = 0;
    for (const Hunk &H : Hunks) {
      for (; Done < H.OldEnd; ++Done) {
        Next.push_back(std::move(All[Done]));
        if (Done < H.OldBegin)
          Next.back().Cases.push_back(First + Number);
      }
      for (uint32_t Index = H.NewBegin; Index < H.NewEnd; ++Index)
        Next.push_back({Body[Index], {First + Number}});
    }
    All = std::move(Next);
  }
  return All;
}

std::string weave(const WrittenFamily &Family, size_t First,
                  ArrayRef<std::vector<std::string>> Bodies) {
  const auto Everyone =
      llvm::to_vector(llvm::seq(First, First + Bodies.size()));
  std::string Text;
  // The cases that no arm of the open group has taken.
  SmallVector<size_t> Left = Everyone;
  auto Close = [&] {
    if (Left != Everyone)
      Text += "#endif\n";
    Left = Everyone;
  };
  const std::vector<Thread> All = align(First, Bodies);
  for (auto [Index, Each] : llvm::enumerate(All)) {
    const std::vector<size_t> &Cases = Each.Cases;
    if (Index == 0 || Cases != All[Index - 1].Cases) {
      if (!std::ranges::includes(Left, Cases))
        Close();
      if (Cases.size() < Everyone.size()) {
        Text += Cases.size() == Left.size()
                    ? "#else\n"
                    : directive(Left == Everyone ? "#if" : "#elif",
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

} // namespace gbt::writers
