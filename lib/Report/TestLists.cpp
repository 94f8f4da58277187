// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/TestLists.h"
#include "TestWording.h"
#include "gbt/Coverage/TestMarks.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

namespace json = llvm::json;
using llvm::utostr;

namespace {
/// The names by which some program knows the tests.
struct NameSets {
  std::set<StringRef> Chosen, Others;
};
} // namespace

static NameSets namesOf(const TestChoice &Choice,
                        llvm::function_ref<StringRef(const NamedTest &)> Name) {
  NameSets Sets;
  for (TestIndex Test : Choice.Chosen)
    Sets.Chosen.insert(Name(Choice.Tests[Test]));
  for (TestIndex Test : Choice.Others)
    if (const StringRef Own = Name(Choice.Tests[Test]);
        !Sets.Chosen.contains(Own))
      Sets.Others.insert(Own);
  return Sets;
}

static std::string writeNames(raw_ostream &OS, const TestChoice &Choice) {
  for (TestIndex Test : Choice.Chosen)
    OS << Choice.Tests[Test].Name << '\n';
  return Choice.WantsUnknown ? "there may be new tests, which no data names; "
                               "run those as well"
                             : "";
}

/// An inner test of no named one may have been discovered by CTest.
static NameSets ctestNames(const TestChoice &Choice) {
  auto Outermost = [&](NamedTest Test) {
    while (!Test.outerName().value_or("").empty()) {
      const NamedTest Outer{Test.outerName().value_or("")};
      const std::optional<TestIndex> Known = findTest(Choice.Tests, Outer.Name);
      Test = Known ? Choice.Tests[*Known] : Outer;
    }
    return Test.Name;
  };
  TestChoice Wider = Choice;
  for (TestIndex Index : Choice.Others) {
    const NamedTest &Test = Choice.Tests[Index];
    if (Choice.WantsUnmeasured && Test.Info.Ended != TestOutcome::Skipped &&
        llvm::none_of(
            llvm::make_second_range(Choice.Recorded.Units),
            [&](const RecordedUnit &U) { return hasLoaded(U, Test); }))
      Wider.Chosen.push_back(Index);
  }
  return namesOf(Wider, Outermost);
}

/// Empty unless `gbt ctest` has recorded tests, and not all the chosen ones.
static std::string remarkOnStrangers(const TestChoice &Choice,
                                     const NameSets &Names) {
  const std::vector<StringRef> Known = marksOf(Choice.Recorded, Mark::OfCTest);
  for (StringRef Name : Names.Chosen)
    if (!Known.empty() && !llvm::binary_search(Known, Name))
      return "CTest knows no test '" + printable(Name) +
             "'; see that it runs too, or the test that starts it";
  return "";
}

/// Nothing if CTest could not compile it, which it would not report.
static std::optional<std::string>
ctestPattern(const std::set<StringRef> &Names) {
  constexpr size_t MostBytes = 32000, BytesPerName = 8, BytesPerEscape = 9;
  std::string Pattern;
  size_t Bytes = 0;
  for (StringRef Name : Names) {
    Pattern += Pattern.empty() ? "^(" : "|";
    for (char C : Name) {
      if (StringRef("$()*+.?[\\]^|").contains(C)) {
        Pattern += '\\';
        Bytes += BytesPerEscape;
      }
      Pattern += C;
    }
    Bytes += Name.size() + BytesPerName;
  }
  if (Bytes > MostBytes)
    return std::nullopt;
  return Names.empty() ? "^$" : Pattern + ")$";
}

constexpr StringRef TooMany =
    "the names are too many for one filter, so all tests will run";

static std::string writeCTest(raw_ostream &OS, const TestChoice &Choice) {
  const NameSets Names = ctestNames(Choice);
  const std::optional<std::string> Pattern = ctestPattern(Names.Chosen);
  const bool IsAll =
      Choice.WantsUnknown || (Choice.PrefersAll && Names.Others.empty());
  OS << (IsAll ? "." : Pattern.value_or(".")) << '\n';
  if (Names.Others.empty() || (Pattern && !Choice.WantsUnknown))
    return remarkOnStrangers(Choice, Names);
  return Choice.WantsUnknown ? "there may be new tests, so this matches all; "
                               "--format ctest-exclude gives a pattern for "
                               "'ctest -E' that runs fewer"
                             : TooMany.str();
}

static std::string writeCTestExclude(raw_ostream &OS,
                                     const TestChoice &Choice) {
  const NameSets Names = ctestNames(Choice);
  const std::optional<std::string> Pattern = ctestPattern(Names.Others);
  OS << Pattern.value_or("^$") << '\n';
  return Pattern ? remarkOnStrangers(Choice, Names) : TooMany.str();
}

/// A filter has no way to escape these.
static bool isGTestSyntax(char C) { return StringRef("*-:?").contains(C); }

static std::string writeGTest(raw_ostream &OS, const TestChoice &Choice) {
  // Linux allows no longer argument.
  constexpr size_t MostBytes = 130'000;
  const NameSets Names =
      namesOf(Choice, [](const NamedTest &Test) { return Test.ownName(); });
  std::string Positive, Negative;
  for (StringRef Name : Names.Chosen) {
    Positive += Positive.empty() ? "" : ":";
    for (char C : Name)
      Positive += isGTestSyntax(C) ? '?' : C;
  }
  for (StringRef Name : Names.Others)
    if (llvm::none_of(Name, isGTestSyntax))
      Negative += (Negative.empty() ? "-" : ":") + Name.str();
  // The negative form lets every test run that it does not know.
  const bool IsNegative = Choice.WantsUnknownInner ||
                          (Choice.PrefersAll && Names.Others.empty()) ||
                          Positive.size() > MostBytes;
  const bool IsTooLong = IsNegative && Negative.size() > MostBytes;
  if (IsNegative)
    OS << (Negative.empty() || IsTooLong ? "*" : Negative) << '\n';
  else
    OS << (Positive.empty() ? "-*" : Positive) << '\n';
  return IsTooLong ? TooMany.str() : "";
}

static std::string writeGTestExclude(raw_ostream &OS,
                                     const TestChoice &Choice) {
  TestChoice Open = Choice;
  Open.WantsUnknownInner = true;
  return writeGTest(OS, Open);
}

ArrayRef<TestListFormat> testListFormats() {
  static constexpr TestListFormat Formats[] = {
      {"names", writeNames},
      {"ctest", writeCTest},
      {"ctest-exclude", writeCTestExclude},
      {"gtest", writeGTest},
      {"gtest-exclude", writeGTestExclude}};
  return Formats;
}

static void writeTable(raw_ostream &OS, const SuiteListing &L) {
  auto Row = [&](StringRef Kept, StringRef Adds, StringRef Covers,
                 StringRef Exclusive, StringRef Share, StringRef Name) {
    OS << llvm::formatv("{0,-4} {1,8} {2,8} {3,9} {4,6}  {5}\n", Kept, Adds,
                        Covers, Exclusive, Share, Name);
  };
  Row("kept", "adds", "covers", "exclusive", "share", "test");
  for (const RankedTest &T : L.Ranked)
    Row(T.IsKept ? "yes" : "no", utostr(T.Adds), utostr(T.Covers),
        utostr(T.Exclusive), percent({T.Exclusive, L.Suite.numMet()}),
        printable(L.Of.Tests[T.Test].Name));
}

static void writeSuiteCSV(raw_ostream &OS, const SuiteListing &L) {
  writeCSVRow(OS, {"test", "outcome", "kept", "adds", "covers", "exclusive"});
  for (const RankedTest &T : L.Ranked) {
    const NamedTest &Test = L.Of.Tests[T.Test];
    writeCSVRow(OS, {Test.Name.str(), name(Test.Info.Ended).str(),
                     T.IsKept ? "yes" : "no", utostr(T.Adds), utostr(T.Covers),
                     utostr(T.Exclusive)});
  }
}

static void writeSuiteJSON(raw_ostream &OS, const SuiteListing &L) {
  json::OStream J(OS);
  J.object([&] {
    J.attribute("version", 1);
    J.attribute("obligations", L.Suite.numMet());
    J.attributeArray("tests", [&] {
      for (const RankedTest &T : L.Ranked) {
        J.object([&] {
          J.attribute("name", jsonText(L.Of.Tests[T.Test].Name));
          J.attribute("outcome", name(L.Of.Tests[T.Test].Info.Ended));
          J.attribute("kept", T.IsKept);
          J.attribute("adds", T.Adds);
          J.attribute("covers", T.Covers);
          J.attribute("exclusive", T.Exclusive);
        });
      }
    });
  });
  OS << '\n';
}

static void writeOverlap(raw_ostream &OS, const SuiteListing &L) {
  std::vector<std::string> Cells = {"test"};
  for (TestIndex Test : L.Suite.tests())
    Cells.push_back(L.Of.Tests[Test].Name.str());
  writeCSVRow(OS, Cells);
  for (TestIndex Test : L.Suite.tests()) {
    Cells = {L.Of.Tests[Test].Name.str()};
    // Only all is 1.000.
    for (double Share : L.Suite.overlapOf(Test))
      Cells.push_back(
          llvm::formatv("{0:F3}", Share < 1 ? std::min(Share, 0.999) : 1));
    writeCSVRow(OS, Cells);
  }
}

ArrayRef<SuiteFormat> suiteFormats() {
  static constexpr SuiteFormat Formats[] = {{"table", writeTable},
                                            {"csv", writeSuiteCSV},
                                            {"json", writeSuiteJSON},
                                            {"overlap", writeOverlap}};
  return Formats;
}

void writeImpactJSON(raw_ostream &OS, const Impact &I) {
  json::OStream J(OS);
  J.object([&] {
    J.attribute("version", 1);
    J.attribute("known", I.Runnable.size());
    J.attribute("tests", jsonNames(I.Tests, I.Selected));
    J.attribute("may-add-tests", I.MayAddInnerTests);
    J.attributeArray("reasons", [&] {
      for (const ImpactReason &R : I.Reasons) {
        J.object([&] {
          if (!R.Path.empty())
            J.attribute("path", jsonText(R.Path));
          if (R.Line)
            J.attribute("line", R.Line);
          J.attribute("message", jsonText(R.Why));
          J.attribute("tests", jsonNames(I.Tests, R.Tests));
        });
      }
    });
  });
  OS << '\n';
}

} // namespace gbt
