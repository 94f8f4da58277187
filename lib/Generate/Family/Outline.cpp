// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outline.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Frontend/ScanSources.h"
#include "gbt/Support/Paths.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt::family {

namespace path = llvm::sys::path;

uint32_t UnitFile::before(uint32_t Token) const {
  return InDirective.find_last_unset_in(0, Token);
}

uint32_t UnitFile::after(uint32_t Token) const {
  return InDirective.find_next_unset(Token);
}

uint32_t Outline::fileAt(StringRef Path) const {
  uint32_t Found = None;
  for (auto [Index, F] : llvm::enumerate(Files))
    if (F.path() == Path && (Found == None || F.IsGiven))
      Found = Index;
  return Found;
}

ChunkIndex Outline::chunkAt(uint32_t File, uint32_t Token) const {
  auto Found = llvm::find_if(Chunks, [&](const Chunk &C) {
    return C.File == File && C.Is == Chunk::Kind::Code && C.First <= Token &&
           Token < C.End;
  });
  return Found == Chunks.end() ? None : Found - Chunks.begin();
}

void Outline::forEachUse(const Chunk &C,
                         llvm::function_ref<void(uint32_t)> Visit) const {
  const UnitFile &F = Files[C.File];
  uint32_t Token = C.First;
  SmallVector<StringRef> Parameters;
  if (C.Is == Chunk::Kind::Macro) {
    Token += 3;
    if (Token < C.End && *F.spelling(Token - 1).end() == '(')
      while (Token < C.End && F.spelling(Token) != ")")
        Parameters.push_back(F.spelling(Token++));
  } else if (C.Is != Chunk::Kind::Code) {
    Token += 2;
    if (F.spelling(Token) == "<")
      return;
  }
  for (; Token < C.End; ++Token)
    if ((C.Is != Chunk::Kind::Code || !F.InDirective[Token]) &&
        isIdentifier(F.spelling(Token)) &&
        !llvm::is_contained(Parameters, F.spelling(Token)))
      Visit(Token);
}

llvm::StringSet<> wordsBehind(const Outline &Code, StringRef Name) {
  llvm::StringSet<> Words;
  for (SmallVector<StringRef> Left = {Name}; !Left.empty();) {
    for (ChunkIndex Index : Code.Macros.lookup(Left.pop_back_val())) {
      const Chunk &C = Code.Chunks[Index];
      const UnitFile &F = Code.Files[C.File];
      Code.forEachUse(C, [&](uint32_t Token) {
        if (Words.insert(F.spelling(Token)).second)
          Left.push_back(F.spelling(Token));
      });
      for (uint32_t Token = C.First + 3; Token < C.End; ++Token)
        if (const StringRef Word = F.spelling(Token);
            Word == "##" || Word == "{" || llvm::isDigit(Word.front()))
          Words.insert(Word);
    }
  }
  return Words;
}

/// The last part of the name that \p D includes; empty if it is no #include.
static std::string includedName(const LexedFile &File, const Directive &D) {
  if (!nameOf(File, D).starts_with("include"))
    return "";
  const std::string Name = llvm::join(operandsOf(File, D), "");
  return path::filename(StringRef(Name).trim("\"<>")).str();
}

static void addFile(Outline &Code, UnitFile F, const FamilyFile &Scanned) {
  const LexedFile &Lexed = F.lexed();
  const auto Index = uint32_t(Code.Files.size());
  F.Arms = findArms(Lexed);
  F.FirstRegion = Code.Regions.size();
  F.Regions.assign(Lexed.Tokens.size(), F.FirstRegion);
  Code.Regions.push_back({Index, None, NoArm, Scanned.Presence});
  for (auto [Number, A, Known] : llvm::enumerate(F.Arms, Scanned.Arms)) {
    const uint32_t End = A.Closing < Lexed.Directives.size()
                             ? Lexed.Directives[A.Closing].Begin
                             : Lexed.Tokens.size();
    std::fill(F.Regions.begin() + Lexed.Directives[A.Opening].End,
              F.Regions.begin() + End, Code.Regions.size());
    Code.Regions.push_back({Index, F.FirstRegion + 1 + A.Parent,
                            ArmIndex(Number), Known.Presence});
  }
  F.InDirective.resize(Lexed.Tokens.size());
  for (const Directive &D : Lexed.Directives) {
    F.InDirective.set(D.Begin, D.End);
    if ((D.Is != Directive::Kind::Define && nameOf(Lexed, D) != "undef") ||
        D.End < D.Begin + 3)
      continue;
    const StringRef Name = operandsOf(Lexed, D).front();
    Code.Macros[Name].push_back(Code.Chunks.size());
    Code.Chunks.push_back({Chunk::Kind::Macro, Index, D.Begin, D.End});
    Code.Chunks.back().Declares.emplace(Name);
  }
  Code.Files.push_back(std::move(F));
}

static bool guardsItself(const UnitFile &F) {
  return (!F.Arms.empty() && !F.Arms.front().Guard.empty()) ||
         llvm::any_of(F.lexed().Directives, [&](const Directive &D) {
           return nameOf(F.lexed(), D) == "pragma" &&
                  F.spelling(D.Begin + 2) == "once";
         });
}

static Error addUnit(Outline &Code, const CompileCommand &Unit,
                     ArrayRef<std::string> ConfigHeaders) {
  Expected<Family> Scanned = scanSources(Unit, ConfigHeaders);
  if (!Scanned)
    return Scanned.takeError();
  llvm::append_range(Code.Errors, Scanned->Errors);
  const size_t First = Code.Files.size();
  llvm::StringMap<unsigned> NumIncludes;
  for (const auto &[Path, File] : Scanned->Files) {
    UnitFile F{.IsGiven = llvm::sys::fs::equivalent(
                   Path, inFolder(Unit.Directory, Unit.File)),
               .IsConfigHeader = isNamedBy(Path, ConfigHeaders),
               .IsCXX = Unit.isCXX()};
    if (const uint32_t Known = Code.fileAt(Path); Known != None) {
      F.Text = Code.Files[Known].Text;
    } else if (auto Buffer = llvm::MemoryBuffer::getFile(Path)) {
      F.Text = std::make_shared<SourceFile>(
          FileName{Path, Path}, lexFile((*Buffer)->getBuffer().str()));
    } else {
      return llvm::createFileError(Path, Buffer.getError());
    }
    NumIncludes[path::filename(Path)] += F.IsGiven;
    for (const Directive &D : F.lexed().Directives)
      ++NumIncludes[includedName(F.lexed(), D)];
    addFile(Code, std::move(F), File);
  }
  for (UnitFile &F : llvm::drop_begin(Code.Files, First))
    F.IsReadOnce =
        NumIncludes[path::filename(F.path())] == 1 || guardsItself(F);
  return Error::success();
}

/// An included file and its #include are tied by two names of our own.
static std::string textOf(StringRef File) { return "#" + File.str(); }
static std::string inclusionOf(StringRef File) { return "@" + File.str(); }

static bool isHarmlessPragma(ArrayRef<StringRef> Words) {
  return Words.empty() ||
         llvm::is_contained({"once", "message", "warning", "region",
                             "endregion", "mark", "omp", "unroll"},
                            Words[0]) ||
         (Words.size() > 1 &&
          llvm::is_contained({"diagnostic", "system_header", "warning", "loop",
                              "unroll", "ivdep", "visibility"},
                             Words[1]));
}

static void addOtherDirectives(Outline &Code, uint32_t Index) {
  const UnitFile &F = Code.Files[Index];
  // Code ahead of an #include has its macros only if it was included before.
  const bool IncludesLate =
      llvm::any_of(F.lexed().Directives, [&](const Directive &D) {
        return !includedName(F.lexed(), D).empty() &&
               llvm::any_of(Code.Chunks, [&](const Chunk &C) {
                 return C.File == Index && C.HasBody && C.End <= D.Begin;
               });
      });
  for (const Directive &D : F.lexed().Directives) {
    if (nameOf(F.lexed(), D) == "pragma" &&
        !isHarmlessPragma(operandsOf(F.lexed(), D)))
      Code.Chunks.push_back({Chunk::Kind::Pragma, Index, D.Begin, D.End,
                             /*HasBody=*/false, /*IsAlwaysNeeded=*/true});
    const std::string Name = includedName(F.lexed(), D);
    if (Name.empty())
      continue;
    Chunk Own{Chunk::Kind::Include, Index, D.Begin, D.End};
    Own.Declares.emplace(SystemHeaders);
    Own.IsAlwaysNeeded = isIdentifier(F.spelling(D.Begin + 2));
    for (const UnitFile &Other : Code.Files) {
      if (path::filename(Other.path()) != Name)
        continue;
      Own.Declares.erase(SystemHeaders.str());
      if (!Other.IsReadOnce)
        Own.Declares.insert(inclusionOf(Name));
      if (IncludesLate)
        Own.Declares.insert(inclusionOf(path::filename(F.path())));
    }
    if (const ChunkIndex Around = Code.chunkAt(Index, D.Begin);
        Around != None) {
      Own.Declares.insert(textOf(Name));
      Code.Chunks[Around].Declares.insert(inclusionOf(Name));
      Code.Chunks[Around].Implies.insert(textOf(Name));
    }
    Code.Chunks.push_back(std::move(Own));
  }
}

/// Whether two or more of the \p Pieces make up \p Name.
static bool isPasted(StringRef Name, const llvm::StringSet<> &Pieces) {
  llvm::SmallBitVector Reached(Name.size() + 1);
  Reached.set(0);
  for (size_t From = 0; From < Name.size(); ++From)
    for (size_t To = From + 1; Reached[From] && To <= Name.size(); ++To)
      if (To - From < Name.size() && Pieces.contains(Name.slice(From, To)))
        Reached.set(To);
  return Reached[Name.size()];
}

/// A chunk whose macros paste tokens may use any name that its words make up,
/// and declare it too.
static void addPastedNames(Outline &Code) {
  llvm::StringSet<> Names = Code.Used;
  for (const Chunk &C : Code.Chunks)
    Names.insert(C.Declares.begin(), C.Declares.end());
  llvm::StringMap<llvm::StringSet<>> Behind;
  for (StringRef Macro : Code.Macros.keys())
    Behind[Macro] = wordsBehind(Code, Macro);
  auto Pastes = [&](StringRef Name) {
    const auto Found = Behind.find(Name);
    return Found != Behind.end() && Found->second.contains("##");
  };
  for (Chunk &C : Code.Chunks) {
    const UnitFile &F = Code.Files[C.File];
    bool IsPasting = false;
    if (C.Is == Chunk::Kind::Code)
      Code.forEachUse(
          C, [&](uint32_t At) { IsPasting |= Pastes(F.spelling(At)); });
    if (!IsPasting)
      continue;
    llvm::StringSet<> Pieces;
    for (uint32_t Token = C.First; Token < C.End; ++Token)
      if (Pieces.insert(F.spelling(Token)).second)
        if (auto Macro = Behind.find(F.spelling(Token)); Macro != Behind.end())
          Pieces.insert(Macro->second.keys().begin(),
                        Macro->second.keys().end());
    const bool Declares = llvm::any_of(C.Declares, Pastes);
    for (StringRef Name : Names.keys()) {
      if (!isPasted(Name, Pieces))
        continue;
      C.Implies.emplace(Name);
      Code.Used.insert(Name);
      if (Declares)
        C.Declares.emplace(Name);
    }
  }
}

Expected<Outline> outlineOf(ArrayRef<CompileCommand> Units,
                            ArrayRef<std::string> ConfigHeaders) {
  Outline Code;
  for (const CompileCommand &Unit : Units)
    if (Error E = addUnit(Code, Unit, ConfigHeaders))
      return E;
  for (uint32_t Index = 0; Index < Code.Files.size(); ++Index) {
    addCodeChunks(Code, Index);
    addOtherDirectives(Code, Index);
  }
  for (const Chunk &C : Code.Chunks)
    if (const UnitFile &F = Code.Files[C.File]; !F.IsConfigHeader)
      Code.forEachUse(C,
                      [&](uint32_t At) { Code.Used.insert(F.spelling(At)); });
  addPastedNames(Code);
  for (auto [Index, C] : llvm::enumerate(Code.Chunks)) {
    const StringRef File = path::filename(Code.Files[C.File].path());
    C.Declares.insert(textOf(File));
    C.Implies.insert(inclusionOf(File));
    for (const std::string &Name : C.Declares)
      Code.Declaring[Name].push_back(Index);
  }
  return Code;
}

} // namespace gbt::family
