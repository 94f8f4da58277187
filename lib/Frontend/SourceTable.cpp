// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SourceTable.h"
#include "gbt/Frontend/Lexer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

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

  void MacroExpands(const Token &, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *) override {
    SourceLocation Definition = Macro.getMacroInfo()->getDefinitionLoc();
    if (Definition.isValid() &&
        !Table.CI.getPreprocessor().isParsingIfOrElifDirective())
      Table.UsedMacros.insert(Definition);
  }

private:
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
  return Result;
}

void SourceTable::addMacroHashes(std::vector<Source> &Sources) const {
  for (SourceLocation Definition : UsedMacros) {
    auto [File, Offset] = SM.getDecomposedLoc(Definition);
    const auto *Included = Inclusions.find(File);
    if (Included == Inclusions.end())
      continue;
    const LexedFile &Lexed = *Included->second.Lexed;
    auto After = llvm::partition_point(
        Lexed.Directives, [&, Offset = Offset](const Directive &D) {
          return Lexed.Tokens[D.Begin].Offset < Offset;
        });
    if (After != Lexed.Directives.begin() &&
        After[-1].Is == Directive::Kind::Define)
      Sources[Included->second.Source].MacroHashes.push_back(
          hashDirective(Lexed, After[-1]));
  }
}

std::vector<Source> SourceTable::finish() {
  std::vector<Source> Sources;
  std::map<std::pair<std::string, std::vector<bool>>, uint32_t> Known;
  for (auto &[File, Included] : Inclusions) {
    Source S = describe(File, Included);
    auto [Entry, IsNew] = Known.try_emplace({S.Path, S.Arms}, Sources.size());
    Included.Source = Entry->second;
    if (IsNew)
      Sources.push_back(std::move(S));
  }
  addMacroHashes(Sources);
  return Sources;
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
