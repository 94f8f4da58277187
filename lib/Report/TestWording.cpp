// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestWording.h"

namespace gbt {

namespace json = llvm::json;

StringRef testLabel(const NamedTest &Test) {
  return Test.Name.empty() ? "(outside any test)" : Test.Name;
}

std::vector<std::pair<TestIndex, TestIndex>> runsOf(ArrayRef<TestIndex> Tests) {
  std::vector<std::pair<TestIndex, TestIndex>> Runs;
  for (TestIndex Test : Tests) {
    if (Runs.empty() || Runs.back().second + 1 != Test)
      Runs.emplace_back(Test, Test);
    Runs.back().second = Test;
  }
  return Runs;
}

json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

json::Array jsonNames(ArrayRef<NamedTest> All, ArrayRef<TestIndex> Some) {
  json::Array Names;
  for (TestIndex Test : Some)
    Names.push_back(jsonText(All[Test].Name));
  return Names;
}

void writeCSVRow(raw_ostream &OS, ArrayRef<std::string> Cells) {
  auto WriteCell = [&](StringRef Cell) {
    const bool IsFormula = Cell.ltrim(' ').find_first_of("=+-@\t\r") == 0;
    const bool IsQuoted = Cell.find_first_of(",;\"\t\r\n") != StringRef::npos;
    OS << (IsQuoted ? "\"" : "") << (IsFormula ? "'" : "");
    for (char C : Cell)
      (C == '"' ? OS << C : OS) << C;
    OS << (IsQuoted ? "\"" : "");
  };
  llvm::interleave(Cells, OS, WriteCell, ",");
  OS << "\r\n";
}

} // namespace gbt
