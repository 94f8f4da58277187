// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Instrument/Rewrite.h"
#include "EditedFile.h"
#include "Expand.h"
#include "Guards.h"
#include "gbt/Frontend/Compilation.h"
#include "gbt/Instrument/Plan.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace gbt;

static constexpr llvm::StringLiteral QuietHeader =
#include "Rewrite/quiet.h.inc"
    ;

namespace {

class Rewriter {
public:
  Rewriter(const clang::Preprocessor &PP, const Record &Recorded,
           const LoweredUnit &Lowered, const RewriteOptions &Options)
      : PP(PP), SM(PP.getSourceManager()), Recorded(Recorded), Lowered(Lowered),
        Options(Options) {}

  Expected<RewrittenSource> rewrite(const Plan &Probes);

private:
  SourceLocation location(TokenIndex Token) const {
    return SourceLocation::getFromRawEncoding(Lowered.Tokens[Token].Location);
  }
  unsigned endOfToken(FileID File, unsigned Offset) const {
    return Offset + Lexer::MeasureTokenLength(SM.getComposedLoc(File, Offset),
                                              SM, PP.getLangOpts());
  }
  bool isGcc() const { return Options.Real && !Options.Real->isClang(); }
  void openFile(FileID File, std::string Name);
  void openIncluded(FileID File, StringRef Name);
  void markNearProbes(SourceLocation First, SourceLocation Last);

  ArrayRef<ExpandedToken> tokensOf(FileID File, const MacroCall &Call);
  Error place(const Insertion &Inserted);
  void expand(FileID File, const MacroCall &Call,
              ArrayRef<InnerInsertion> Insertions);

  std::optional<std::string> replacementOf(const Inclusion &Included,
                                           EditedFile *Includer);
  void editDirectives(FileID File);
  void guard(FileID File);
  std::string finish(FileID File);

  const clang::Preprocessor &PP;
  const SourceManager &SM;
  const Record &Recorded;
  const LoweredUnit &Lowered;
  const RewriteOptions &Options;
  std::map<FileID, EditedFile> Files;
  std::vector<std::string> Inputs;
  llvm::DenseMap<const MacroCall *, ArrayRef<ExpandedToken>> CallTokens;
  llvm::DenseMap<const MacroCall *, std::vector<InnerInsertion>> Inner;
};

} // namespace

void Rewriter::openFile(FileID File, std::string Name) {
  const EditedFile &Opened =
      Files.try_emplace(File, File, std::move(Name), SM).first->second;
  openIncluded(File, Opened.name());
}

/// Opens the user's headers that \p File, called \p Name, leads to.
void Rewriter::openIncluded(FileID File, StringRef Name) {

  for (const Inclusion &Included : Recorded.Files.at(File).Inclusions) {
    if (!Recorded.Files.contains(Included.Entered))
      continue;
    Inputs.push_back(Included.AbsolutePath);
    // Clang has "./a.h" where gcc has "a.h".
    openFile(Included.Entered,
             isGcc() && Included.IsBeside && !Name.empty()
                 ? Name.take_front(Name.rfind('/') + 1).str() + Included.Name
                 : SM.getFileEntryRefForID(Included.Entered)->getName().str());
  }
}

void Rewriter::markNearProbes(SourceLocation First, SourceLocation Last) {
  auto [File, Begin] = SM.getDecomposedExpansionLoc(First);
  auto [LastFile, End] = SM.getDecomposedExpansionLoc(Last);
  if (auto It = Files.find(File); It != Files.end())
    It->second.markNearProbes(Begin, File == LastFile ? End : ~0U);
}

ArrayRef<ExpandedToken> Rewriter::tokensOf(FileID File, const MacroCall &Call) {
  auto [It, IsNew] = CallTokens.try_emplace(&Call);
  if (IsNew)
    It->second =
        ArrayRef(Lowered.Tokens)
            .drop_front(Call.FirstToken)
            .take_while([&](const ExpandedToken &T) {
              auto [In, Offset] = SM.getDecomposedExpansionLoc(
                  SourceLocation::getFromRawEncoding(T.Location));
              return In == File && Offset >= Call.First && Offset <= Call.Last;
            });
  return It->second;
}

/// Makes an insertion in its file, or keeps it for the macro call it is in.
Error Rewriter::place(const Insertion &Inserted) {
  TokenIndex Token = Inserted.After;
  bool IsBefore = Lowered.Tokens[Token].IsPragma;
  while (Lowered.Tokens[Token].IsPragma)
    ++Token;
  auto [File, Offset] = SM.getDecomposedExpansionLoc(location(Token));
  auto It = Files.find(File);
  if (It == Files.end())
    return llvm::createStringError(location(Token).printToString(SM) +
                                   ": a function continues in a system header");
  EditedFile &Edited = It->second;
  Edited.setHasProbes();

  if (location(Token).isMacroID()) {
    const MacroCall &Call = *llvm::partition_point(
        Recorded.Files.at(File).Calls,
        [&](const MacroCall &C) { return C.Last < Offset; });
    TokenIndex Edge =
        Call.FirstToken + (IsBefore ? 0 : tokensOf(File, Call).size());
    bool IsAtEdge = Token + !IsBefore == Edge &&
                    llvm::none_of(Call.Pragmas, [&](const PragmaOperator &P) {
                      return P.Before == Edge;
                    });
    if (!IsAtEdge) {
      Inner[&Call].push_back({Token, IsBefore, Inserted.Text});
      return Error::success();
    }
    Offset = IsBefore ? Call.First : Call.Last;
  }
  if (!IsBefore)
    Offset = endOfToken(File, Offset);
  StringRef Rest = StringRef(Edited.lexed().Text).drop_front(Offset);
  Edited.insert(
      Offset, " " + StringRef(Inserted.Text).trim().str() +
                  (Rest.starts_with(" ") || Rest.starts_with("\n") ? "" : " "));
  return Error::success();
}

void Rewriter::expand(FileID File, const MacroCall &Call,
                      ArrayRef<InnerInsertion> Insertions) {
  ExpandedCall Expanded =
      expandCall(Call, tokensOf(File, Call), Insertions, PP);
  for (SourceLocation Definition : Expanded.Definitions)
    markNearProbes(Definition, Definition);

  std::string Before, After;
  for (StringRef Name : Expanded.Recursive) {
    Before +=
        ("#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n").str();
    After += ("#pragma pop_macro(\"" + Name + "\")\n").str();
  }
  for (unsigned I = 0; I < Expanded.NumCounters; ++I)
    After += "#if __COUNTER__\n#endif\n";

  // Compilers put all the code of a call on its first line.
  EditedFile &Edited = Files.at(File);
  std::string Text = " " + Expanded.Text + " ";
  if (!Before.empty())
    Text = "\n" + Before + Edited.lineDirective(Call.First) + Text;
  if (!After.empty() || StringRef(Expanded.Text).contains('\n'))
    Text += "\n" + After + Edited.lineDirective(Call.First);

  // Directives among the arguments stay.
  const LexedFile &Lexed = Edited.lexed();
  unsigned Begin = Call.First;
  for (auto D = llvm::partition_point(Lexed.Directives,
                                      [&](const Directive &Earlier) {
                                        return beginOf(Lexed, Earlier) < Begin;
                                      });
       D != Lexed.Directives.end() && beginOf(Lexed, *D) < Call.Last; ++D) {
    Edited.replaceKeepingLines(Begin, beginOf(Lexed, *D),
                               std::exchange(Text, ""));
    Begin = endOf(Lexed, *D);
  }
  Edited.replaceKeepingLines(Begin, endOfToken(File, Call.Last), Text);
}

/// The lines that take the place of an #include, if it cannot stay.
std::optional<std::string> Rewriter::replacementOf(const Inclusion &Included,
                                                   EditedFile *Includer) {
  if (Included.Entered.isInvalid() && !Included.IsSystem)
    return "";
  if (auto It = Files.find(Included.Entered); It != Files.end()) {
    if (Includer && Includer->isNearProbes(Included.Offset, Included.Offset))
      It->second.markNearProbes(0, ~0U);
    std::string Text = finish(Included.Entered);
    if (Includer && It->second.hasProbes())
      Includer->setHasProbes();
    // These work only in a file of their own.
    const FileRecord &Header = Recorded.Files.at(Included.Entered);
    bool PrefersOwnFile =
        Header.BecomesSystem ||
        llvm::any_of(Header.Inclusions, std::mem_fn(&Inclusion::IsNext));
    if (It->second.hasProbes() || !PrefersOwnFile)
      return Text;
  }
  if (Included.IsBeside || Included.IsNext || (!Includer && !Included.IsSystem))
    return "#include \"" + Included.AbsolutePath + "\"\n";
  if (!Includer)
    return "#include <" + Included.Name + ">\n";
  return std::nullopt;
}

/// Changes the directives that depend on which file they are in.
void Rewriter::editDirectives(FileID File) {
  const FileRecord &Noted = Recorded.Files.at(File);
  EditedFile &Edited = Files.at(File);
  const LexedFile &Lexed = Edited.lexed();

  ArrayRef<Inclusion> Inclusions = Noted.Inclusions;
  std::vector<unsigned> Replaced;
  for (const Directive &D : Lexed.Directives) {
    unsigned Begin = beginOf(Lexed, D);
    if (!Inclusions.empty() && Inclusions.front().Offset == Begin) {
      if (auto Text = replacementOf(Inclusions.front(), &Edited)) {
        unsigned End = endOf(Lexed, D);
        Edited.replace(Begin, End, *Text + Edited.lineDirective(End));
        Replaced.push_back(Begin);
      }
      Inclusions = Inclusions.drop_front();
    } else if (D.End - D.Begin >= 3 &&
               Lexed.spelling(D.Begin + 1) == "pragma" &&
               (Lexed.spelling(D.Begin + 2) == "once" ||
                Lexed.spelling(D.End - 1) == "system_header")) {
      Edited.replaceKeepingLines(Begin, endOf(Lexed, D), "");
    }
  }
  for (unsigned Offset : Replaced)
    Edited.markNearProbes(Offset, Offset);

  for (const auto &[Offset, Path] : Noted.FoundFiles) {
    auto Name = llvm::partition_point(
        Lexed.Tokens, [&](const SpelledToken &T) { return T.Offset < Offset; });
    if (Lexed.Text[Offset] == '#')
      Name += 2;
    if (Lexed.Text[Name->Offset] == '"')
      Edited.replace(Name->Offset, Name->Offset + Name->Length,
                     '"' + Path + '"');
  }
}

void Rewriter::guard(FileID File) {
  EditedFile &Edited = Files.at(File);
  const LexedFile &Lexed = Edited.lexed();
  for (const Group &G : liveGroups(Lexed, Recorded.Files.at(File).Skipped)) {
    unsigned Begin = beginOf(Lexed, *G.Directives.front());
    if (Options.Guards == Guarding::NearProbes &&
        !Edited.isNearProbes(Begin, beginOf(Lexed, *G.Directives.back())))
      continue;
    std::string Complaint =
        "#error " +
        quote("gbt instrumented another arm of the #if at " +
              Edited.position(Begin)) +
        "\n";
    for (auto [Is, Offset] : guardGroup(Lexed, G)) {
      if (Is != GuardLine::Kind::Renumber)
        Edited.insert(Offset, Is == GuardLine::Kind::Error
                                  ? Complaint
                                  : "#else\n" + Complaint);
      else if (Offset < Lexed.Text.size())
        Edited.insert(Offset, Edited.lineDirective(Offset));
    }
  }
}

std::string Rewriter::finish(FileID File) {
  editDirectives(File);
  guard(File);
  return Files.at(File).apply();
}

/// In a module unit, the prelude belongs to the global module fragment. Returns
/// the lines that open one, in place of any that \p Main has.
static std::string openModuleFragment(EditedFile &Main, bool IsGcc) {
  const LexedFile &Lexed = Main.lexed();
  for (uint32_t I = 0; I + 1 < Lexed.Tokens.size(); ++I) {
    const SpelledToken &First = Lexed.Tokens[I];
    uint32_t Keyword = I + (Lexed.spelling(I) == "export");
    if ((I > 0 && Lexed.Tokens[I - 1].Line == First.Line) ||
        Lexed.spelling(Keyword) != "module")
      continue;
    if (Lexed.spelling(I + 1) == ";") {
      Main.replaceKeepingLines(First.Offset, Lexed.Tokens[I + 1].Offset + 1,
                               "");
      continue;
    }
    if (!IsGcc)
      break;
    // gcc insists that the fragment is included, and believes line markers.
    std::string Name = quote(Main.name());
    Main.insert(First.Offset,
                "# 1 " + Name + " 2\n" + Main.lineDirective(First.Offset));
    return "#line 1 " + Name + "\nmodule;\n# 1 " + quote(PreludeName) + " 1\n";
  }
  return "module;\n";
}

Expected<RewrittenSource> Rewriter::rewrite(const Plan &Probes) {
  if (!Probes.Failure.empty())
    return llvm::createStringError(Probes.Failure);
  FileID Main = SM.getMainFileID(), Predefines = PP.getPredefinesFileID();
  openFile(Main, SM.getFileEntryRefForID(Main)->getName().str());
  openIncluded(Predefines, "");

  for (const FunctionSites &Function : Lowered.Functions)
    markNearProbes(location(Function.Sites.front().First),
                   location(Function.Sites.front().Last));
  for (const Insertion &Inserted : Probes.Insertions)
    if (Error E = place(Inserted))
      return E;
  for (FileID File : llvm::make_first_range(Files))
    for (const MacroCall &Call : Recorded.Files.at(File).Calls)
      if (Inner.contains(&Call) ||
          (dependsOnInclusion(Call) && !tokensOf(File, Call).empty()))
        expand(File, Call, Inner.lookup(&Call));

  bool IsModule = PP.isInNamedModule();
  std::string Text =
      IsModule ? openModuleFragment(Files.at(Main), isGcc()) : "";
  Text += QuietHeader.drop_front(QuietHeader.find("\n#") + 1);
  Text += "#line 1 " + quote(PreludeName) + "\n" + Probes.Prelude + "\n";
  for (const Inclusion &Forced : Recorded.Files.at(Predefines).Inclusions)
    Text += *replacementOf(Forced, nullptr);
  Text += finish(Main);
  return RewrittenSource{std::move(Text), std::move(Inputs), IsModule};
}

namespace {

class RewritingObserver : public ParseObserver {
public:
  explicit RewritingObserver(const RewriteOptions &Options)
      : Options(Options) {}

  void begin(clang::Preprocessor &Begun) override {
    PP = &Begun;
    startRecording(Begun, Recorded);
  }
  void token() override { ++Recorded.NumTokens; }
  void end(LoweredUnit &Lowered) override {
    Plan Probes = planProbes(Lowered, Options.Instrument);
    Result.emplace(Rewriter(*PP, Recorded, Lowered, Options).rewrite(Probes));
  }

  std::optional<Expected<RewrittenSource>> Result;

private:
  const RewriteOptions &Options;
  clang::Preprocessor *PP = nullptr;
  Record Recorded;
};

} // namespace

Expected<RewrittenSource> gbt::rewriteSource(const CompileCommand &Compile,
                                             const RewriteOptions &Options) {
  RewritingObserver Observer(Options);
  Expected<LoweredUnit> Lowered =
      parseFile(Compile, {.IsMeasured = makeFileFilter(Options.Instrument),
                          .Real = Options.Real,
                          .Diagnostics = Options.Diagnostics,
                          .Observer = &Observer});
  if (!Lowered)
    return Lowered.takeError();
  return std::move(*Observer.Result);
}
