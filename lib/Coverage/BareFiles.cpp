// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/BareFiles.h"
#include "ProjectFiles.h"
#include "SourceTree.h"
#include "gbt/Support/Progress.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

static bool isAmong(StringRef Word, std::initializer_list<StringRef> Words) {
  return llvm::is_contained(Words, Word);
}

static bool startsScope(StringRef Word) {
  return isAmong(Word, {"class", "enum", "namespace", "struct", "union"});
}

/// Whether parentheses after the words \p First and \p Second can hold the
/// parameters of a function.
static bool takesParameters(StringRef First, StringRef Second) {
  if (First == "operator" || Second == "=")
    return First == "operator" || isAmong(First, {"=", "<", ">"});
  return !startsScope(First) &&
         !isAmong(Second, {"", ";", "{", "}", "__attribute__", "__declspec",
                           "_Alignas", "alignas", "decltype", "sizeof"}) &&
         (Second == "]" || (Second != "," && !isAmong(First, {"=", ","})));
}

bool seemsToHoldCode(const LexedFile &File) {
  StringRef BeforeLast, Last;
  unsigned Depth = 0;
  // Since the last declaration ended, parameters have been seen.
  bool HasParameters = false;
  ArrayRef<Directive> Directives = File.Directives;
  for (uint32_t Token = 0; Token < File.Tokens.size(); ++Token) {
    if (!Directives.empty() && Directives.front().Begin == Token) {
      Token = Directives.front().End - 1;
      Directives = Directives.drop_front();
      continue;
    }
    const StringRef Word = File.spelling(Token);
    // A brace after a semicolon is that of a definition in the old style.
    if (isAmong(Word, {"for", "goto", "if", "return", "switch", "while"}) ||
        (Word == "{" && !Depth && (HasParameters || Last == ";")))
      return true;
    if (Word == "(" && !Depth++)
      HasParameters |= takesParameters(BeforeLast, Last);
    else if (Word == ")" && Depth)
      --Depth;
    else if (!Depth && (isAmong(Word, {";", "{", "}", "=", "extern"}) ||
                        startsScope(Word)))
      HasParameters = false;
    BeforeLast = std::exchange(Last, Word);
  }
  return false;
}

/// What cannot be read may hold code.
static bool mayHoldCode(StringRef Path, const Lexer &Lex) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return true;
  // Most sources give themselves away early.
  const StringRef Text = (*Buffer)->getBuffer();
  for (size_t Length = 2048;; Length *= 4) {
    if (seemsToHoldCode(Lex(Text.take_front(Length).str())))
      return true;
    if (Length >= Text.size())
      return false;
  }
}

namespace {
struct Candidate {
  const FileName *Name = nullptr;
  /// Set if a unit was compiled from it.
  const SourceFile *Compiled = nullptr;
  /// So it is among the results, and may still deserve the caveat.
  bool HasVariants = false;
};
} // namespace

static std::map<StringRef, Candidate> findCandidates(Results &R) {
  std::map<StringRef, Candidate> Candidates;
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &S : U.Sources)
      if (S.File)
        Candidates.try_emplace(S.Name->Path, Candidate{S.Name, S.File});

  const ProjectFiles Listed = listSources(R.Units.Root);
  for (const std::string &Path : Listed.Sources) {
    TreeFile &File = R.Units.Tree->file(R.Units.Root + "/" + Path);
    if (File.exists())
      Candidates.try_emplace(File.name().Path, Candidate{&File.name()});
  }

  for (const FileResult &File : R.Files) {
    if (File.hasItems())
      Candidates.erase(File.File->name().Path);
    else
      Candidates[File.File->name().Path].HasVariants = true;
  }
  for (const Caveat &C : R.Caveats)
    if (C.Is == Caveat::Kind::LeftOut || C.Is == Caveat::Kind::Uninstrumented)
      Candidates.erase(C.Path);
  for (const auto &[Folder, Cause] : Listed.Unsearched)
    R.Caveats.insert({Caveat::Kind::Unmeasured,
                      Folder,
                      {},
                      "cannot be searched for sources: " + Cause});
  return Candidates;
}

Error findBareFiles(Results &R, const Selection &Chosen, const Lexer &Lex) {
  Expected<Selector> Select = Selector::create(Chosen);
  if (!Select)
    return Select.takeError();
  const std::map<StringRef, Candidate> Candidates = findCandidates(R);
  Progress Reading("reading unmeasured sources", Candidates.size());
  for (const auto &[Name, Compiled, HasVariants] :
       llvm::make_second_range(Candidates)) {
    Reading.advance();
    if (!Select->selectsFile(*Name))
      continue;
    const bool HoldsCode = Compiled ? seemsToHoldCode(Compiled->lexed())
                                    : mayHoldCode(Name->Absolute, Lex);
    if (!HasVariants)
      R.BareFiles.push_back({Name, HoldsCode ? BareFile::Kind::Unmeasured
                                             : BareFile::Kind::NoCode});
    if (HoldsCode)
      R.Caveats.insert(
          {Caveat::Kind::Unmeasured,
           Name->Path,
           {},
           "not measured: no instrumented build compiled its code"});
  }
  return Error::success();
}

bool hasTree(const Results &R) {
  return R.Files.empty() || llvm::any_of(R.Files, [&](const FileResult &File) {
           return R.Units.Tree->file(File.File->name().Absolute).exists();
         });
}

} // namespace gbt
