// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Changes.h"
#include "Edits.h"
#include "FindVariants.h"
#include "Revision.h"
#include "SourceTree.h"
#include "Tokens.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

using Kind = Caveat::Kind;

namespace {
struct FileChange {
  Edits Edited;
  /// The names of those whose definitions are new.
  llvm::StringSet<> Macros;
};

/// By FileName::Path. Files whose tokens are as they were have no entry.
using FileChanges = std::map<StringRef, FileChange>;

/// A file that the results know of.
struct KnownFile {
  const FileName *Name = nullptr;
  /// The text that they refer to; if null, that on disk counts.
  const SourceFile *Text = nullptr;

  std::string read() const {
    if (Text)
      return Text->lexed().Text;
    auto Buffer = llvm::MemoryBuffer::getFile(Name->Absolute);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  }
};

/// What has changed in one function.
struct ChangedItems {
  /// The item itself, or what chooses it.
  llvm::BitVector Own;
  /// The same, or a statement of the block, or anything in the function.
  llvm::BitVector Within;
};
} // namespace

/// By the path that git knows, which has no links in it.
static std::map<std::string, KnownFile> knownFiles(const Results &R) {
  std::map<StringRef, KnownFile> ByPath;
  auto Add = [&](const FileName &Name, const SourceFile *Text) {
    ByPath.try_emplace(Name.Absolute, KnownFile{&Name, Text});
  };
  for (const FileResult &File : R.Files)
    Add(File.File->name(), File.File);
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &S : U.Sources)
      if (S.File)
        Add(*S.Name, S.File);
  for (const MatchedUnit &U : R.Units.Stale)
    for (const MatchedSource &S : U.Sources)
      Add(*S.Name, nullptr);
  for (const BareFile &File : R.BareFiles)
    Add(*File.Name, nullptr);
  std::map<std::string, KnownFile> Known;
  for (const auto &[Path, File] : ByPath)
    Known[realPath(Path)] = File;
  return Known;
}

static auto definitionsIn(const LexedFile &File) {
  return llvm::make_filter_range(File.Directives, [](const Directive &D) {
    return D.Is == Directive::Kind::Define && D.Begin + 2 < D.End;
  });
}

static Expected<FileChanges> findChanges(const Results &R, const Revision &Base,
                                         const Lexer &Lex) {
  const std::map<std::string, KnownFile> Known = knownFiles(R);
  Expected<Revision::Texts> Former = Base.formerTexts(
      llvm::to_vector_of<std::string>(llvm::make_first_range(Known)),
      [&](const std::string &Path) { return Known.at(Path).read(); });
  if (!Former)
    return Former.takeError();

  FileChanges Changes;
  // A definition that has moved to another file is not new.
  std::set<uint64_t> OldDefinitions;
  std::vector<std::tuple<FileChange *, std::string, uint64_t>> Definitions;
  for (auto &[Path, Text] : *Former) {
    const KnownFile &File = Known.at(Path);
    const LexedFile Old = Lex(std::move(Text)), New = Lex(File.read());
    Edits Edited(Old, New);
    if (Edited.empty())
      continue;
    FileChange &Change =
        Changes.try_emplace(File.Name->Path, FileChange{std::move(Edited)})
            .first->second;
    for (const Directive &D : definitionsIn(Old))
      OldDefinitions.insert(hashDirective(Old, D));
    for (const Directive &D : definitionsIn(New))
      Definitions.emplace_back(&Change, New.spelling(D.Begin + 2).str(),
                               hashDirective(New, D));
  }
  for (const auto &[Change, Name, Hash] : Definitions)
    if (!OldDefinitions.contains(Hash))
      Change->Macros.insert(Name);
  return Changes;
}

static ChangedItems changedItems(const FunctionResult &F,
                                 const FileChanges &Changes,
                                 const llvm::StringSet<> &Macros) {
  auto IsTouched = [&](const Range &At) {
    auto Change = At.File ? Changes.find(At.File->name().Path) : Changes.end();
    return Change != Changes.end() &&
           Change->second.Edited.touch(At.First, At.Last);
  };
  const std::vector<Range> Heads = headsOf(F);
  llvm::BitVector Own(F.Items.size());
  for (auto [Index, I] : llvm::enumerate(F.Items))
    Own[Index] = IsTouched(Heads[Index]) ||
                 IsTouched({I.At.File, I.At.First, I.At.First}) ||
                 llvm::any_of(I.Model->Macros, [&](StringRef Name) {
                   return Macros.contains(Name);
                 });

  // A decision is one whole, with the statement that it steers. Children come
  // after their parents, so one pass leads up and another down.
  auto IsPartOfParent = [&](size_t Index) {
    const Role Is = F.Items[Index].Model->Is;
    return Is == Role::Operand || Is == Role::Condition;
  };
  for (size_t Index = F.Items.size(); --Index;)
    if (Own[Index] && IsPartOfParent(Index))
      Own.set(F.Items[Index].Parent);
  for (size_t Index = 1; Index < F.Items.size(); ++Index)
    if (Own[F.Items[Index].Parent] &&
        (IsPartOfParent(Index) ||
         F.Items[Index].Model->Kind == ItemKind::Block))
      Own.set(Index);

  llvm::BitVector Within = Own;
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    if (Own[Index] && I.Model->Is == Role::Statement)
      Within.set(I.Parent);
    if (Own[Index] || (I.Parent == 0 && IsTouched(I.At)))
      Within.set(0);
  }
  return {std::move(Own), std::move(Within)};
}

static void narrowFiles(Results &R, const FileChanges &Changes) {
  std::map<const MatchedUnit *, llvm::StringSet<>> Macros;
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &S : U.Sources)
      if (auto Change = Changes.find(S.Name->Path); Change != Changes.end())
        for (StringRef Name : Change->second.Macros.keys())
          Macros[&U].insert(Name);
  llvm::DenseMap<const FunctionResult *, ChangedItems> Changed;
  for (const std::unique_ptr<FunctionResult> &F : R.Functions)
    Changed[F.get()] = changedItems(*F, Changes, Macros[F->Unit]);

  auto IsChanged = [&](const FileObligation &O) {
    const ChangedItems &Items = Changed[O.Function];
    const bool IsAboutContents = O.Of == Metric::Function ||
                                 O.Of == Metric::Block ||
                                 O.Of == Metric::StrictBlock;
    return (IsAboutContents ? Items.Within : Items.Own).test(O.Item);
  };
  auto LineOf = [](const FileObligation &O) {
    return O.item().At.begin().Line;
  };
  R.Figures = {};
  llvm::DenseMap<const FunctionResult *, Totals> OfFunctions;
  for (FileResult &File : R.Files) {
    llvm::DenseSet<uint32_t> Lines;
    for (const FileObligation &O : File.Obligations)
      if (O.Of == Metric::Statement && IsChanged(O))
        Lines.insert(LineOf(O));
    llvm::erase_if(File.Obligations, [&](const FileObligation &O) {
      return O.Of == Metric::Line ? !Lines.contains(LineOf(O)) : !IsChanged(O);
    });
    File.Figures = {};
    for (const FileObligation &O : File.Obligations)
      for (Totals *Sum : {&R.Figures, &File.Figures, &OfFunctions[O.Function]})
        Sum->add(O);
  }
  for (FileResult &File : R.Files) {
    llvm::erase_if(File.Functions, [&](const FileFunction &F) {
      return !OfFunctions.contains(F.Result);
    });
    for (FileFunction &F : File.Functions)
      F.Figures = OfFunctions[F.Result];
    const auto Change = Changes.find(File.File->name().Path);
    llvm::erase_if(File.Variants, [&](const VariantResult &V) {
      return Change == Changes.end() ||
             !Change->second.Edited.touch(V.At.First, V.At.Last);
    });
    countVariants(File, R.Figures);
  }
  llvm::erase_if(R.Files, [](const FileResult &File) {
    return File.Obligations.empty() && File.Variants.empty();
  });
}

static void narrowCaveats(Results &R, const FileChanges &Changes) {
  // A changed header makes the files stale that include it.
  llvm::StringSet<> Affected;
  for (const MatchedUnit &U : R.Units.Stale)
    if (llvm::any_of(U.Sources, [&](const MatchedSource &S) {
          return S.HasChanged && Changes.contains(S.Name->Path);
        }))
      for (const MatchedSource &S : U.Sources)
        Affected.insert(S.Name->Path);
  llvm::StringSet<> Unchanged;
  for (const FileResult &File : R.Files)
    Unchanged.insert(File.File->name().Path);
  for (const BareFile &File : R.BareFiles)
    Unchanged.insert(File.Name->Path);
  for (const Caveat &C : R.Caveats)
    if (C.Is == Kind::LeftOut && !Affected.contains(C.Path))
      Unchanged.insert(C.Path);
  for (StringRef Path : llvm::make_first_range(Changes))
    Unchanged.erase(Path);
  // A deleted file has no code to test.
  for (const ChangedFile &File : R.Units.Changed)
    if (!llvm::sys::fs::exists(R.Units.Root + "/" + File.Path))
      Unchanged.insert(File.Path);

  // The other kinds cast doubt on the whole.
  static constexpr Kind Local[] = {Kind::LeftOut, Kind::Omitted,
                                   Kind::NoVectors, Kind::Unmeasured};
  std::erase_if(R.Caveats, [&](const Caveat &C) {
    return llvm::is_contained(Local, C.Is) && Unchanged.contains(C.Path);
  });
  llvm::erase_if(R.BareFiles, [&](const BareFile &File) {
    return Unchanged.contains(File.Name->Path);
  });
}

/// Changed code in an #if arm that no build took has no obligations to fail.
static void addSkippedChanges(Results &R, const FileChanges &Changes) {
  const CompiledTokens Compiled(R);
  for (const FileResult &File : R.Files) {
    auto Change = Changes.find(File.File->name().Path);
    if (Change == Changes.end())
      continue;
    const llvm::BitVector Skipped = Compiled.skippedIn(*File.File);
    llvm::BitVector Written = Change->second.Edited.written();
    Written &= Skipped;
    for (int Token = Written.find_first(); Token >= 0;) {
      R.Caveats.insert(
          {Kind::Omitted, Change->first.str(),
           Range{File.File, uint32_t(Token), uint32_t(Token)}.begin(),
           "not measured: no build compiled this changed code"});
      const int End = Skipped.find_next_unset(Token);
      Token = End < 0 ? End : Written.find_next(End);
    }
  }
}

/// A session file never goes stale, but says nothing of edits made after it.
static void addOutdatedSessions(Results &R, const Revision &Base,
                                const FileChanges &Changes) {
  for (const MatchedUnit &U : R.Units.Fresh) {
    if (U.Recorded->Texts.empty())
      continue;
    for (auto [S, Compiled] :
         llvm::zip_equal(U.Sources, U.Recorded->Model.Sources)) {
      if (!S.Live ||
          !(Changes.contains(S.Name->Path) || Base.tracks(S.Name->Absolute)))
        continue;
      TreeFile &File = R.Units.Tree->file(S.Name->Absolute);
      if (File.onDisk() && !File.match(*File.onDisk(), Compiled))
        R.Caveats.insert({Kind::LeftOut,
                          S.Name->Path,
                          {},
                          "the session file holds other code than the working "
                          "tree, whose changes are left out"});
    }
  }
}

Error narrowToChanges(Results &R, StringRef Name, const Lexer &Lex) {
  Expected<Revision> Base = Revision::mergeBase(R.Units.Root, Name);
  if (!Base)
    return Base.takeError();
  Expected<FileChanges> Changes = findChanges(R, *Base, Lex);
  if (!Changes)
    return Changes.takeError();

  R.Since = {Name.str(), Base->commit().str()};
  for (const FileResult &File : R.Files)
    R.Since->AllFiles.push_back(&File.File->name());
  narrowCaveats(R, *Changes);
  addSkippedChanges(R, *Changes);
  addOutdatedSessions(R, *Base, *Changes);
  narrowFiles(R, *Changes);
  return Error::success();
}

} // namespace gbt
