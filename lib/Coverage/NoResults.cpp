// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NoResults.h"
#include "SourceTree.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace gbt {

using llvm::createStringError;

/// As in "'a', 'b', 'c' and 4 more".
static std::string listSome(const std::set<StringRef> &Names) {
  constexpr size_t Most = 3;
  std::string Text;
  llvm::ListSeparator Comma;
  for (auto [Index, Name] : llvm::enumerate(Names)) {
    if (Index == Most)
      return Text + " and " + llvm::utostr(Names.size() - Most) + " more";
    Text += (StringRef(Comma) + "'" + Name + "'").str();
  }
  return Text;
}

static Error requireConfigs(const Session &S, const Selection &Chosen) {
  std::set<StringRef> Known;
  for (const auto &[Hash, U] : S.Units)
    Known.insert(U.Model.Config);
  for (const std::string &Config : Chosen.Configs) {
    if (Known.contains(Config))
      continue;
    Known.erase("");
    if (Known.empty())
      return createStringError("no build is named '" + Config +
                               "'; name one with the option config=NAME when "
                               "instrumenting");
    return unknownName("configuration", Config, llvm::to_vector(Known));
  }
  return Error::success();
}

static bool hasRunIn(const RecordedUnit &U, ArrayRef<NamedTest> Tests) {
  return !U.Tests.empty() && llvm::any_of(Tests, [&](const NamedTest &Test) {
    return hasLoaded(U, Test);
  });
}

static Error requireRun(const Session &S, ArrayRef<const RecordedUnit *> Units,
                        const Selection &Chosen, ArrayRef<NamedTest> Selected) {
  std::set<StringRef> Tests;
  for (const RecordedUnit *U : Units) {
    if (hasRunIn(*U, Selected))
      return Error::success();
    for (const auto &[Name, Counts] : U->Tests)
      Tests.insert(Name);
  }
  if (Tests.empty()) {
    if (llvm::none_of(Units, [](auto *U) { return U->Model.Failure.empty(); }))
      return createStringError(
          "no recorded run: '" + Units.front()->Model.Sources.front().Path +
          "' was compiled without probes: " + Units.front()->Model.Failure);
    return createStringError(
        "no recorded run, though there is instrumented code; run the tests, "
        "and name the folder that they write to: $GBT_DIR, or else gbt-data/ "
        "where they start");
  }
  if (!Selected.empty() && !S.Tests.empty() && Chosen.Configs.empty())
    return createStringError("the selected tests, such as '" +
                             Selected.front().Name +
                             "', started no instrumented program");
  if (Selected.empty() &&
      !selectTests(testsOf(S), {.Tests = Chosen.Tests}).empty())
    return createStringError("--exclude-test, --exclude-failed and "
                             "--exclude-generated leave no recorded test");
  Tests.erase("");
  return createStringError("no recorded test matches '" +
                           llvm::join(Chosen.Tests, "' or '") + "'; " +
                           (Tests.empty()
                                ? HowToNameTests.str()
                                : "the tests are " + listSome(Tests)));
}

Expected<std::vector<const RecordedUnit *>>
selectUnits(const Session &S, const Selection &Chosen, const Selector &Select,
            ArrayRef<NamedTest> Tests) {
  if (S.Units.empty())
    return createStringError(
        S.Damaged.empty()
            ? "no recorded run, and no instrumented code; build with "
              "-fplugin=libgbt.so or behind gbt-instrument, run the tests, and "
              "name the folder that holds their gbt-data/"
            : "no recorded run that can be read; run 'gbt reset', and then the "
              "tests again");
  if (Error E = requireConfigs(S, Chosen))
    return E;
  std::vector<const RecordedUnit *> Units;
  for (const auto &[Hash, U] : S.Units)
    if (Select.selectsConfig(U.Model.Config))
      Units.push_back(&U);
  if (Error E = requireRun(S, Units, Chosen, Tests))
    return E;
  return Units;
}

std::string commonFolder(ArrayRef<MatchedUnit> Units) {
  using llvm::sys::path::parent_path;
  StringRef Folder = parent_path(Units.front().Sources.front().Name->Absolute);
  for (const MatchedUnit &U : Units)
    while (!Folder.empty() &&
           !relativeTo(U.Sources.front().Name->Absolute, Folder))
      Folder = parent_path(Folder);
  return Folder.str();
}

static Error nothingSelected(const Results &R, const Selection &Chosen) {
  for (const Caveat &C : R.Caveats)
    if (C.Is == Caveat::Kind::Omitted)
      return createStringError(
          "none of the selected code can be measured; at " + C.Path + ":" +
          Twine(C.At.Line) + ":" + Twine(C.At.Column) + " it is " + C.Message);
  const MatchedUnits &Units = R.Units;
  if (!Chosen.OnlyFile.empty())
    return createStringError("no measured code in '" + Chosen.OnlyFile +
                             "'; 'gbt report' lists the files that have some");
  std::set<StringRef> UnderRoot;
  for (const MatchedUnit &U :
       llvm::concat<const MatchedUnit>(Units.Fresh, Units.Unwanted))
    for (const MatchedSource &S : U.Sources)
      if (S.Name->IsUnderRoot)
        UnderRoot.insert(S.Name->Path);
  if (!UnderRoot.empty() &&
      !(Chosen.Filters.empty() && Chosen.Excludes.empty()))
    return createStringError("--filter and --exclude leave no measured code; "
                             "they match from the start of paths such as " +
                             listSome(UnderRoot));
  std::string Message = "no measured code under the root '" + Units.Root + "'";
  if (Units.Unwanted.empty())
    return createStringError(Message +
                             "; name the sources' folder with --root, "
                             "and check the build's options filter "
                             "and exclude");
  return createStringError(Message + "; the sources were compiled in '" +
                           commonFolder(Units.Unwanted) +
                           "', so give that as --root, or use --path-map if "
                           "they have moved");
}

Error requireResults(const Results &R, const Selection &Chosen,
                     ArrayRef<NamedTest> Tests) {
  auto HasRun = [&](const MatchedUnit &U) {
    return hasRunIn(*U.Recorded, Tests);
  };
  const bool HasCode =
      llvm::any_of(R.Files,
                   [&](const FileResult &File) {
                     return File.hasItems() || !Chosen.OnlyFile.empty();
                   }) ||
      llvm::any_of(R.Caveats, [](const Caveat &C) {
        return C.Is == Caveat::Kind::Uninstrumented;
      });
  const MatchedUnits &Units = R.Units;
  const bool AllRunsAreStale = llvm::none_of(Units.Fresh, HasRun) &&
                               (llvm::any_of(Units.Stale, HasRun) ||
                                llvm::none_of(Units.Unwanted, HasRun));
  if (HasCode && !AllRunsAreStale)
    return Error::success();
  if (!AllRunsAreStale && Units.Changed.empty())
    return nothingSelected(R, Chosen);

  std::set<StringRef> Changed, Missing;
  for (const ChangedFile &File : Units.Changed)
    (File.IsMissing ? Missing : Changed).insert(File.Path);
  if (!Missing.empty() && Changed.empty())
    return createStringError("no usable run: cannot read " + listSome(Missing) +
                             "; if the sources have moved, use --root or "
                             "--path-map");
  return createStringError(
      "no recorded run of the current code: the data is stale, because " +
      (Changed.empty() ? "the sources" : listSome(Changed)) +
      " changed; rebuild and run the tests again");
}

} // namespace gbt
