// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SourceTable.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Model/Arms.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include <set>

namespace gbt {

using namespace clang;

class SourceTable::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(SourceTable &Table) : Table(Table) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind) &&
        Table.SM.getFileEntryForID(File))
      Table.Inclusions[File];
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    auto [File, Begin] = Table.SM.getDecomposedLoc(Range.getBegin());
    if (auto *It = Table.Inclusions.find(File); It != Table.Inclusions.end())
      It->second.Skipped.emplace_back(Begin,
                                      Table.SM.getFileOffset(Range.getEnd()));
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && !SrcMgr::isSystem(Kind))
      Table.Includes.emplace_back(Hash, &File->getFileEntry());
  }

  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    SourceLocation Definition = Macro.getMacroInfo()->getDefinitionLoc();
    if (Table.CI.getPreprocessor().isParsingIfOrElifDirective())
      test(Macro);
    else if (Definition.isValid())
      Table.UsedMacros.insert(Definition);
  }

  void Defined(const Token &, const MacroDefinition &Macro,
               SourceRange) override {
    test(Macro);
  }
  void Ifdef(SourceLocation, const Token &,
             const MacroDefinition &Macro) override {
    test(Macro);
  }
  void Ifndef(SourceLocation, const Token &,
              const MacroDefinition &Macro) override {
    test(Macro);
  }

private:
  void test(const MacroDefinition &Macro) {
    if (const MacroInfo *Info = Macro.getMacroInfo();
        Info && Info->getDefinitionLoc().isValid())
      Table.TestedMacros.insert(Info->getDefinitionLoc());
  }

  SourceTable &Table;
};

SourceTable::SourceTable(CompilerInstance &CI)
    : CI(CI), SM(CI.getSourceManager()) {
  Inclusions[SM.getMainFileID()];
  CI.getPreprocessor().addPPCallbacks(std::make_unique<Callbacks>(*this));
}

std::optional<StringRef> SourceTable::realPath(FileID File) const {
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!Entry || !Inclusions.contains(File))
    return std::nullopt;
  return SM.getFileManager().getCanonicalName(*Entry);
}

/// Applies -ffile-prefix-map and -fcoverage-prefix-map; the last match wins.
static std::string applyPrefixMaps(StringRef Path,
                                   const CodeGenOptions &Options) {
  llvm::SmallString<256> Mapped = Path;
  for (const auto &[From, To] : llvm::reverse(Options.CoveragePrefixMap))
    if (llvm::sys::path::replace_path_prefix(Mapped, From, To))
      break;
  llvm::sys::path::remove_dots(Mapped);
  return std::string(Mapped);
}

Source SourceTable::describe(FileID File, Inclusion &Included) {
  auto [Entry, IsNew] = Files.try_emplace(SM.getFileEntryForID(File));
  if (IsNew)
    Entry->second = lexFile(SM.getBufferData(File).str());
  const LexedFile &Lexed = Entry->second;

  Source Result;
  Result.Path =
      applyPrefixMaps(realPath(File).value_or("<stdin>"), CI.getCodeGenOpts());
  // A skipped range runs from the '#' that starts skipping to the end of the
  // directive that stops it. So an arm is skipped if its end lies within one.
  auto IsTaken = [&](const Directive &End) {
    unsigned Offset = Lexed.Tokens[End.Begin].Offset;
    auto Range = llvm::partition_point(
        Included.Skipped, [&](auto R) { return R.second <= Offset; });
    Result.Arms.push_back(Range == Included.Skipped.end() ||
                          Range->first >= Offset);
    return bool(Result.Arms.back());
  };
  Included.Lexed = &Lexed;
  Included.Live = liveTokens(Lexed, IsTaken);
  Result.CodeHash = hashTokens(Lexed, Included.Live);
  Result.TestHash = hashTests(Lexed, Result);
  return Result;
}

/// The last directive that starts no later than \p Loc, in a user's file.
std::pair<const SourceTable::Inclusion *, const Directive *>
SourceTable::directiveAt(SourceLocation Loc) const {
  auto [File, Offset] = SM.getDecomposedLoc(Loc);
  const auto *Included = Inclusions.find(File);
  if (Included == Inclusions.end())
    return {};
  const LexedFile &Lexed = *Included->second.Lexed;
  auto After = llvm::partition_point(
      Lexed.Directives, [&, Offset = Offset](const Directive &D) {
        return Lexed.Tokens[D.Begin].Offset <= Offset;
      });
  if (After == Lexed.Directives.begin())
    return {};
  return {&Included->second, &After[-1]};
}

void SourceTable::addMacroHashes(std::vector<Source> &Sources) const {
  for (auto [Macros, Hashes] :
       {std::pair(&UsedMacros, &Source::MacroHashes),
        std::pair(&TestedMacros, &Source::TestedMacroHashes)})
    for (SourceLocation Definition : *Macros)
      if (auto [In, D] = directiveAt(Definition);
          D && D->Is == Directive::Kind::Define)
        (Sources[In->Source].*Hashes).push_back(hashDirective(*In->Lexed, *D));
}

void SourceTable::addIncludes(std::vector<Source> &Sources) const {
  llvm::DenseMap<const FileEntry *, uint32_t> FirstSource;
  for (const auto &[File, Included] : Inclusions)
    FirstSource.try_emplace(SM.getFileEntryForID(File), Included.Source);
  for (auto [Loc, File] : Includes) {
    auto Target = FirstSource.find(File);
    if (Target == FirstSource.end())
      continue;
    if (auto [In, D] = directiveAt(Loc); D) {
      const Include New{hashDirective(*In->Lexed, *D), Target->second};
      if (!llvm::is_contained(Sources[In->Source].Includes, New))
        Sources[In->Source].Includes.push_back(New);
    } else if (SM.getFileID(Loc) ==
               CI.getPreprocessor().getPredefinesFileID()) {
      Sources[Target->second].IsForced = true;
    }
  }
}

/// The body of \p Macro, or of the macro that it merely renames.
static std::string bodyOf(const MacroInfo *Macro, const Preprocessor &PP) {
  for (int Aliases = 0; Aliases < 4 && Macro->getNumTokens() == 1; ++Aliases)
    if (const IdentifierInfo *Name = Macro->tokens()[0].getIdentifierInfo();
        Name && PP.getMacroInfo(Name))
      Macro = PP.getMacroInfo(Name);
  std::string Body;
  for (const Token &T : Macro->tokens())
    Body +=
        (T.hasLeadingSpace() && !Body.empty() ? " " : "") + PP.getSpelling(T);
  return Body;
}

std::vector<OutsideMacro> SourceTable::outsideMacros() const {
  std::set<StringRef> Tested;
  for (const auto &[Entry, File] : Files)
    for (const Directive &D : File.Directives)
      if (D.Is == Directive::Kind::If || D.Is == Directive::Kind::Else)
        for (uint32_t Token = D.Begin + 2; Token < D.End; ++Token)
          Tested.insert(File.spelling(Token));

  const Preprocessor &PP = CI.getPreprocessor();
  std::vector<OutsideMacro> Result;
  for (StringRef Name : Tested) {
    auto Known = PP.getIdentifierTable().find(Name);
    const MacroInfo *Macro = Known == PP.getIdentifierTable().end()
                                 ? nullptr
                                 : PP.getMacroInfo(Known->second);
    if (!Macro)
      continue;
    // Built-in macros, such as __has_include, have no location.
    const SourceLocation Loc = Macro->getDefinitionLoc();
    if (Loc.isInvalid() || !Inclusions.contains(SM.getFileID(Loc)))
      Result.push_back(
          {Name.str(), bodyOf(Macro, PP), !SM.isWrittenInCommandLineFile(Loc)});
  }
  return Result;
}

void SourceTable::finish(LoweredUnit &Result, const FileFilter &IsMeasured) {
  std::vector<Source> &Sources = Result.Model.Sources;
  std::map<std::pair<std::string, std::vector<bool>>, uint32_t> Known;
  for (auto &[File, Included] : Inclusions) {
    Source S = describe(File, Included);
    auto [Entry, IsNew] = Known.try_emplace({S.Path, S.Arms}, Sources.size());
    Included.Source = Entry->second;
    if (!IsNew)
      continue;
    std::optional<StringRef> Path = realPath(File);
    S.IsMeasured = Path && IsMeasured(*Path);
    Result.RealPaths.emplace_back(Path.value_or(""));
    Sources.push_back(std::move(S));
    FirstInclusions.push_back(&Included);
  }
  addMacroHashes(Sources);
  addIncludes(Sources);
  Result.Model.OutsideMacros = outsideMacros();
}

bool SourceTable::hasVariants(const Unit &Model) const {
  return llvm::any_of(Inclusions, [&](const auto &Entry) {
    const Inclusion &Included = Entry.second;
    return Model.Sources[Included.Source].IsMeasured &&
           llvm::any_of(findArms(*Included.Lexed),
                        [](const Arm &A) { return A.IsVariant; });
  });
}

static bool changesMeaning(const LexedFile &File, const Directive &Pragma) {
  static constexpr StringRef Harmless[] = {
      "once",    "diagnostic", "system_header", "message",
      "warning", "region",     "endregion",     "mark",
      "poison",  "push_macro", "pop_macro"};
  uint32_t Word = Pragma.Begin + 2;
  if (Word < Pragma.End &&
      (File.spelling(Word) == "GCC" || File.spelling(Word) == "clang"))
    ++Word;
  return Word < Pragma.End &&
         !llvm::is_contained(Harmless, File.spelling(Word));
}

void SourceTable::appendDirectives(uint32_t Source, bool WithIncludes,
                                   std::string &Text) const {
  const Inclusion &Included = *FirstInclusions[Source];
  const LexedFile &File = *Included.Lexed;
  for (const Directive &D : File.Directives) {
    if (D.Is != Directive::Kind::Other || D.End < D.Begin + 2)
      continue;
    const unsigned Offset = File.Tokens[D.Begin].Offset;
    auto Range = llvm::partition_point(
        Included.Skipped, [&](auto R) { return R.second <= Offset; });
    if (Range != Included.Skipped.end() && Range->first <= Offset)
      continue;
    const StringRef Name = File.spelling(D.Begin + 1);
    if (Name == "pragma" ? changesMeaning(File, D)
                         : WithIncludes && Name.starts_with("include"))
      Text += std::to_string(liveTokenAt(Included, Offset)) + "#" +
              std::to_string(hashDirective(File, D)) + "\n";
  }
}

uint32_t SourceTable::liveTokenAt(const Inclusion &Included, unsigned Offset) {
  auto It = llvm::partition_point(Included.Live, [&](uint32_t Index) {
    const SpelledToken &T = Included.Lexed->Tokens[Index];
    return T.Offset + T.Length <= Offset;
  });
  return It - Included.Live.begin();
}

Place SourceTable::place(SourceLocation Begin, SourceLocation End) const {
  auto [File, BeginOffset] = SM.getDecomposedLoc(Begin);
  auto [EndFile, EndOffset] = SM.getDecomposedLoc(End);
  const Inclusion &Included = Inclusions.find(File)->second;
  if (EndFile != File || EndOffset < BeginOffset)
    EndOffset = BeginOffset;
  return {Included.Source, liveTokenAt(Included, BeginOffset),
          liveTokenAt(Included, EndOffset)};
}

} // namespace gbt
