// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FeatureCode.h"
#include "FeaturePlatform.h"
#include "gbt/Coverage/Variants.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Frontend/ScanSources.h"
#include "gbt/Support/Progress.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

using Kind = FamilyMacro::Kind;

/// \p Real from the current folder, if it lies there.
static std::string shortened(StringRef Real, StringRef Here) {
  StringRef Rest = Real;
  return (Rest.consume_front(Here) && Rest.consume_front("/") ? Rest : Real)
      .str();
}

static Expected<Family> scan(ArrayRef<CompileCommand> Units,
                             const FeatureOptions &Options) {
  Expected<Family> Code = scanSources(Units, Options.ConfigHeaders);
  if (!Code)
    return Code;
  const std::string Here = realPathOf(".");
  for (auto Files = std::exchange(Code->Files, {}); !Files.empty();) {
    auto File = Files.extract(Files.begin());
    File.key() = shortened(File.key(), Here);
    Code->Files.insert(std::move(File));
  }
  for (FamilyError &E : Code->Errors)
    E.At.Path = shortened(E.At.Path, Here);
  std::ranges::sort(Code->Errors, {}, &FamilyError::At);
  for (auto &[Name, Macro] : Code->Macros) {
    for (SourceLine &Test : Macro.Tests)
      Test.Path = shortened(Test.Path, Here);
    if (Macro.Setting)
      Macro.Setting->Path = shortened(Macro.Setting->Path, Here);
  }
  return Code;
}

/// The paths of the Files of the code start at \p Root.
static void readText(StringRef Root, const FeatureOptions &Options,
                     FeatureCode &Base) {
  const std::string Here = realPathOf(".");
  for (const auto &[Path, File] : Base.Code.Files) {
    const std::string Real = realPathOf(Path, Root);
    Base.Paths.push_back(shortened(Real, Here));
    if (auto Buffer = llvm::MemoryBuffer::getFile(Real))
      Base.Text.add(Path, lexFile((*Buffer)->getBuffer().str()),
                    isNamedBy(Real, Options.ConfigHeaders));
  }
}

static Error readHeader(const std::string &Path, FeatureCode &Base) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read the configuration header '" +
                                   Path + "': " + Buffer.getError().message());
  Expected<Family> Alone = scanSources({}, Path);
  if (!Alone)
    return Alone.takeError();
  const ConfigHeader &Header =
      Base.Headers.emplace_back(Path, lexFile((*Buffer)->getBuffer().str()),
                                Alone->Files[realPathOf(Path)].Arms);
  for (const auto &[Macro, Setting] : Header.settings())
    if (Setting.IsDefined || !Base.Usual.contains(Macro))
      Base.Usual[Macro] = Setting;
  return Error::success();
}

/// As for the instrumenter, a header's name may be just the end of its path.
static Error readHeaders(const FeatureOptions &Options, FeatureCode &Base) {
  for (const std::string &Name : Options.ConfigHeaders) {
    std::vector<std::string> Found;
    if (!llvm::sys::fs::exists(Name))
      for (const std::string &Path : Base.Paths)
        if (isNamedBy(realPathOf(Path), Name))
          Found.push_back(Path);
    if (Found.empty())
      Found.push_back(Name);
    for (const std::string &Path : Found)
      if (Error E = readHeader(Path, Base))
        return E;
  }
  return Error::success();
}

/// Of `#ifndef X` and `#define X ...` in the sources: 1 is no value for a
/// function-like macro, and seldom as good a one as the default.
static void takeDefaults(const FeatureModel &Model, FeatureCode &Base) {
  for (auto &[Name, Macro] : Base.Code.Macros) {
    if (Macro.Is != Kind::Feature || Macro.Setting)
      continue;
    for (const MacroDirective &D : Base.Text.directivesFor(Name))
      if (D.IsFunctionLike)
        Macro.Is = Kind::Derived;
      else if (!D.Text.empty() && !Model.KconfigPrefix)
        Base.Usual.try_emplace(Name, MacroSetting{false, D.Text});
  }
}

/// Those after `--`, where no unit has them.
static Error takeFlags(const FeatureInputs &In, FeatureCode &Base) {
  std::vector<std::string> Words = {"cc"};
  llvm::append_range(Words, In.Flags);
  Expected<CompilerLine> Given = parseCompilerLine(Words);
  if (!Given)
    return Given.takeError();
  applyFlags(Given->Arguments, Base.Usual);
  return Error::success();
}

/// The usual product has each macro as the first unit that defines it.
static void takeUsual(const FeatureInputs &In, Platforms &Known,
                      FeatureCode &Base) {
  MacroSettings FromFlags;
  llvm::SmallPtrSet<const MacroSettings *, 4> Seen;
  for (const CompileCommand &Unit : In.Units) {
    MacroSettings Own;
    applyFlags(Unit.Arguments, Own);
    FromFlags.merge(Own);
    if (const MacroSettings &Platform = Known.macrosOf(Unit);
        Seen.insert(&Platform).second) {
      Own = Platform;
      applyFlags(Unit.Arguments, Own);
      Base.Usual.merge(Own);
    }
  }
  for (auto &[Name, Macro] : Base.Code.Macros)
    if (Base.Usual.contains(Name) && !FromFlags.contains(Name) &&
        !Macro.Setting)
      Macro.Is = Kind::Platform;
  for (const auto &[Name, Setting] : FromFlags)
    Base.Usual[Name] = Setting;
}

static bool isSource(const CompileCommand &Unit) {
  return sourceKind(Unit.File) != SourceKind::Other;
}

static UnitGroup groupFor(const CompileCommand &Unit, MacroSettings Macros,
                          const Family &Code) {
  UnitGroup Group{.AreSources = isSource(Unit)};
  applyFlags(Unit.Arguments, Macros);
  for (const auto &[Name, Macro] : Code.Macros)
    if (auto Found = Macros.find(Name); Found != Macros.end() && !Macro.Setting)
      Group.Defined[Name] = numberIn(Found->second.Text, Macros).value_or(1);
  return Group;
}

/// The macros of units are told apart only if the platforms are \p Known.
static Error groupUnits(const FeatureInputs &In, Platforms *Known,
                        FeatureCode &Base) {
  std::vector<CompileCommand> Units;
  llvm::copy_if(In.Units, std::back_inserter(Units), isSource);
  llvm::copy_if(In.Units, std::back_inserter(Units), std::not_fn(isSource));
  std::vector<UnitGroup> Groups;
  for (const CompileCommand &Unit : Units)
    Groups.push_back(Known ? groupFor(Unit, Known->macrosOf(Unit), Base.Code)
                           : UnitGroup{.AreSources = isSource(Unit)});
  if (Units.size() == 1 || (Base.Code.Errors.empty() &&
                            llvm::all_of(Groups, [&](const UnitGroup &G) {
                              return G.Defined == Groups.front().Defined;
                            }))) {
    Base.groupByFile();
    return Error::success();
  }

  const std::string Here = realPathOf(".");
  llvm::StringSet<> Read;
  Progress Scanning("scanning each source", Units.size());
  for (auto [Unit, Group] : llvm::zip_equal(Units, Groups)) {
    Scanning.advance();
    const std::string Path =
        shortened(realPathOf(Unit.File, Unit.Directory), Here);
    if (!Group.AreSources && Read.contains(Path))
      continue;
    Expected<Family> Alone = scan(Unit, In.options());
    if (!Alone)
      return Alone.takeError();
    for (const auto &[Other, File] : Alone->Files)
      Read.insert(Other);
    // A build that exists compiles all its units, whatever macros it is given.
    if (Group.AreSources && In.Build.empty())
      Base.OptionalSources.insert(Path);
    Base.addUnit(std::move(Group), *Alone);
  }
  return Error::success();
}

Expected<FeatureCode> readSources(const FeatureInputs &In, UnitDetail Detail) {
  FeatureCode Base;
  if (Error E = In.Units.empty()
                    ? takeFlags(In, Base)
                    : scan(In.Units, In.options()).moveInto(Base.Code))
    return E;
  Base.Arms = variantArms(Base.Code);
  readText("", In.options(), Base);
  Platforms Known(Base);
  takeUsual(In, Known, Base);
  if (Error E = readHeaders(In.options(), Base))
    return E;
  takeDefaults(In.Model, Base);
  if (Detail == UnitDetail::None)
    Base.groupByFile();
  else if (Error E = groupUnits(
               In, Detail == UnitDetail::Errors ? nullptr : &Known, Base))
    return E;
  return Base;
}

Expected<FeatureCode> readMeasured(const FeatureInputs &In,
                                   ArrayRef<std::string> Data) {
  if (!In.Units.empty())
    return llvm::createStringError(
        "--missed takes the sources from the measured builds; name none, and "
        "narrow them with --filter");
  Expected<LoadedResults> Loaded = loadResults(Data, In.Project);
  if (!Loaded)
    return Loaded.takeError();
  const Results &R = Loaded->Coverage;
  FeatureCode Base{{familyOf(R, In.options().ConfigHeaders)}};
  for (auto &[At, Presence] : missedArms(R, Base.Code))
    Base.Arms.push_back({At, Presence});
  readText(R.Units.Root, In.options(), Base);

  bool HasHeader = false, HasFlags = false;
  for (const auto &[Name, Macro] : Base.Code.Macros) {
    HasHeader |= Macro.Setting.has_value();
    if (Macro.Value && !Macro.Setting) {
      Base.Usual[Name] = {true, *Macro.Value};
      HasFlags |= Macro.Is != Kind::Platform;
    }
  }
  if (HasHeader && In.options().ConfigHeaders.empty())
    printWarning("the builds have a configuration header; name it with "
                 "--config-header to have --format header rewrite it");
  if (HasFlags)
    printNote("of the builds' -D flags, only those are known that a compiled "
              "directive tests; build the sample with the usual flags first");
  if (Error E = takeFlags(In, Base))
    return E;
  if (Error E = readHeaders(In.options(), Base))
    return E;
  takeDefaults(In.Model, Base);

  for (const MatchedUnit &U : R.Units.Fresh)
    if (const SourceFile *Main = U.Sources.front().File)
      Base.OptionalSources.insert(Main->name().Path);
  if (Base.OptionalSources.size() == 1)
    Base.OptionalSources.clear();
  Base.groupByFile();
  return Base;
}

} // namespace gbt
