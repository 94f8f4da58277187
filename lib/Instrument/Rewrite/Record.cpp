// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Record.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace gbt;

namespace {

class Recorder : public PPCallbacks {
public:
  Recorder(clang::Preprocessor &PP, Record &Result)
      : PP(PP), SM(PP.getSourceManager()), Result(Result) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile)
      return;
    if (Kind == SrcMgr::C_User)
      Result.Files.try_emplace(File);
    if (FileRecord *Includer = std::exchange(PendingIncluder, nullptr))
      Includer->Inclusions.back().Entered = File;
  }

  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID) override {
    if (Reason == SystemHeaderPragma)
      if (FileRecord *File = locate(Loc).first)
        File->BecomesSystem = true;
  }

  void FileSkipped(const FileEntryRef &, const Token &,
                   SrcMgr::CharacteristicKind) override {
    PendingIncluder = nullptr;
  }

  void InclusionDirective(SourceLocation Hash, const Token &Keyword,
                          StringRef Name, bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef Found, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override;

  void HasInclude(SourceLocation Name, StringRef, bool IsAngled,
                  OptionalFileEntryRef Found,
                  SrcMgr::CharacteristicKind Kind) override {
    if (Kind == SrcMgr::C_User)
      noteFound(Name, IsAngled, Found);
  }

  void EmbedDirective(SourceLocation Hash, StringRef, bool IsAngled,
                      OptionalFileEntryRef Found,
                      const LexEmbedParametersResult &) override {
    noteFound(Hash, IsAngled, Found);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (auto [File, Offset] = locate(Range.getBegin()); File)
      File->Skipped.emplace_back(Offset, SM.getFileOffset(Range.getEnd()));
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange Range, const MacroArgs *Args) override;
  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Kind) override;

private:
  /// The record of the file in which \p Loc is expanded, if it has one, and the
  /// offset there.
  std::pair<FileRecord *, unsigned> locate(SourceLocation Loc) {
    auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
    auto It = Result.Files.find(File);
    return {It == Result.Files.end() ? nullptr : &It->second, Offset};
  }

  std::string absolutePath(FileEntryRef File) const {
    SmallString<128> Path = File.getName();
    PP.getFileManager().makeAbsolutePath(Path);
    return Path.str().str();
  }

  void noteFound(SourceLocation Loc, bool IsAngled,
                 OptionalFileEntryRef Found) {
    auto [File, Offset] = locate(SM.getFileLoc(Loc));
    if (File && Found && !IsAngled)
      File->FoundFiles.emplace_back(Offset, absolutePath(*Found));
  }

  clang::Preprocessor &PP;
  const SourceManager &SM;
  Record &Result;
  /// The file whose last #include is about to be entered or skipped.
  FileRecord *PendingIncluder = nullptr;
};

} // namespace

void Recorder::InclusionDirective(SourceLocation Hash, const Token &Keyword,
                                  StringRef Name, bool IsAngled,
                                  CharSourceRange, OptionalFileEntryRef Found,
                                  StringRef, StringRef, const Module *, bool,
                                  SrcMgr::CharacteristicKind Kind) {
  auto [File, Offset] = locate(Hash);
  tok::PPKeywordKind How = Keyword.getIdentifierInfo()->getPPKeywordID();
  PendingIncluder = nullptr;
  // The flag -imacros is left to the real compiler.
  if (!File || !Found || How == tok::pp___include_macros)
    return;

  StringRef Folder = llvm::sys::path::parent_path(SM.getFilename(Hash));
  bool IsBeside =
      !IsAngled &&
      Found->getName() == ((Folder.empty() ? "." : Folder) + "/" + Name).str();
  File->Inclusions.push_back({.Offset = Offset,
                              .Name = Name.str(),
                              .AbsolutePath = absolutePath(*Found),
                              .IsBeside = IsBeside,
                              .IsNext = How == tok::pp_include_next,
                              .IsSystem = Kind != SrcMgr::C_User});
  PendingIncluder = File;
}

void Recorder::MacroExpands(const Token &Name,
                            const MacroDefinition &Definition,
                            SourceRange Range, const MacroArgs *Args) {
  auto [File, Offset] = locate(Range.getBegin());
  if (!File)
    return;
  // A directive among the arguments of a call is reported ahead of that call.
  std::vector<MacroCall> &Calls = File->Calls;
  while (!Calls.empty() && Calls.back().First > Offset)
    Calls.pop_back();
  if (Calls.empty() || Calls.back().Last < Offset)
    Calls.push_back({.First = Offset, .FirstToken = Result.NumTokens});

  // A macro that ends in the name of another takes arguments from beyond
  // itself.
  MacroCall &Call = Calls.back();
  Call.Last =
      std::max(Call.Last,
               SM.getFileOffset(SM.getExpansionRange(Range.getEnd()).getEnd()));

  Expansion &E = Call.Expansions.emplace_back();
  E.Name = Name.getIdentifierInfo()->getName();
  E.Macro = Definition.getMacroInfo();
  E.Range = Range;
  if (!Args)
    return;
  unsigned NumArguments =
      Args->getNumMacroArguments() - Args->isVarargsElidedUse();
  for (unsigned I = 0; I < NumArguments; ++I) {
    const Token *First = Args->getUnexpArgument(I);
    E.Arguments.emplace_back(First, First + MacroArgs::getArgLength(First) + 1);
  }
}

void Recorder::PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Kind) {
  FileRecord *File = locate(Loc).first;
  if (Kind != PIK__Pragma || !File || File->Calls.empty())
    return;
  // Clang is about to lex the operand, which it has stripped of its quotes.
  const auto *Operand = static_cast<Lexer *>(PP.getCurrentLexer());
  File->Calls.back().Pragmas.push_back(
      {Loc, StringRef(Operand->getBufferLocation()).trim().str(),
       Result.NumTokens});
}

void gbt::startRecording(clang::Preprocessor &PP, Record &Result) {
  PP.addPPCallbacks(std::make_unique<Recorder>(PP, Result));
}
