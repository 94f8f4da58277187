// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Instrument/TokenInjector.h"
#include "clang/Lex/Preprocessor.h"

namespace gbt {

using namespace clang;

namespace {

/// A token watcher. It sees each token once, just before the parser does.
class TokenInjector {
public:
  TokenInjector(Preprocessor &PP, std::vector<Insertion> Insertions,
                std::vector<ExpandedToken> Tokens, FileID Prelude)
      : PP(PP), Insertions(std::move(Insertions)), Tokens(std::move(Tokens)),
        LatePrelude(Prelude) {}

  void operator()(const Token &T) {
    if (EndOfMacros.isValid()) {
      if (T.getLocation() == EndOfMacros)
        EndOfMacros = {};
      return;
    }
    if (NextToken == Tokens.size() || !isIndexed(T) || isPrelude(T))
      return;
    if (LatePrelude.isValid() && NextToken == 1) {
      PP.EnterSourceFile(LatePrelude, nullptr, T.getLocation());
      InPrelude = true;
    }
    if (T.getKind() != Tokens[NextToken].Kind) {
      PP.Diag(T, PP.getDiagnostics().getCustomDiagID(
                     DiagnosticsEngine::Error,
                     "the file gave other tokens when it was read again"));
      NextToken = Tokens.size();
      return;
    }
    if (NextInsertion < Insertions.size() &&
        Insertions[NextInsertion].After == NextToken)
      inject(Insertions[NextInsertion++], T.getLocation());
    ++NextToken;
  }

private:
  bool isPrelude(const Token &T) {
    const SourceManager &SM = PP.getSourceManager();
    if (InPrelude) {
      FileID File = SM.getFileID(SM.getExpansionLoc(T.getLocation()));
      InPrelude = File == PP.getPredefinesFileID() || File == LatePrelude;
    }
    return InPrelude;
  }

  /// The tokens look like a macro's, expanded at \p At, so that debug
  /// information gives them the user's line.
  void inject(const Insertion &I, SourceLocation At) {
    const std::string &Text = I.Text;
    SourceManager &SM = PP.getSourceManager();
    Token Whole;
    Whole.startToken();
    Whole.setKind(tok::string_literal);
    PP.CreateString(Text, Whole);
    SourceLocation Spelled = Whole.getLocation();
    SourceLocation Expanded =
        SM.createExpansionLoc(Spelled, At, At, Text.size());

    const char *Begin = Whole.getLiteralData();
    Lexer Raw(Spelled, PP.getLangOpts(), Begin, Begin, Begin + Text.size());
    SmallVector<Token, 32> Lexed;
    Token T;
    for (Raw.LexFromRawLexer(T); T.isNot(tok::eof); Raw.LexFromRawLexer(T)) {
      if (T.is(tok::raw_identifier))
        PP.LookUpIdentifierInfo(T);
      T.setLocation(Expanded.getLocWithOffset(
          int(T.getLocation().getRawEncoding() - Spelled.getRawEncoding())));
      Lexed.push_back(T);
    }
    auto Owned = std::make_unique<Token[]>(Lexed.size());
    llvm::copy(Lexed, Owned.get());
    // As reinjected tokens, they pass the watcher by. What macros make of them
    // would not, so then it looks away until the last.
    if (I.HasMacros)
      EndOfMacros = Lexed.back().getLocation();
    PP.EnterTokenStream(std::move(Owned), Lexed.size(),
                        /*DisableMacroExpansion=*/!I.HasMacros,
                        /*IsReinject=*/!I.HasMacros);
  }

  Preprocessor &PP;
  std::vector<Insertion> Insertions;
  std::vector<ExpandedToken> Tokens;
  /// If valid, the prelude, which is to follow the opening `module;`.
  FileID LatePrelude;
  SourceLocation EndOfMacros;
  size_t NextInsertion = 0;
  TokenIndex NextToken = 0;
  bool InPrelude = true;
};

} // namespace

void injectPlan(Preprocessor &PP, Plan P, Reading Expected) {
  auto &[Tokens, IsModule] = Expected;
  // In a module, the prelude belongs to the global fragment.
  FileID LatePrelude;
  if (IsModule && Tokens[1].Kind == tok::semi) {
    LatePrelude = PP.getSourceManager().createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(P.Prelude, "<gbt>"),
        SrcMgr::C_System);
  } else {
    // Here the compiler's own macros are defined, and the user's are not yet.
    std::string Predefines = PP.getPredefines();
    size_t CommandLine = Predefines.find("# 1 \"<command line>\"");
    Predefines.insert(std::min(CommandLine, Predefines.size()),
                      (IsModule ? "module;\n" : "") + P.Prelude);
    PP.setPredefines(std::move(Predefines));
  }
  // Clang's own coverage asks to watch the tokens of directives too.
  PP.setPreprocessToken(false);
  PP.setTokenWatcher(TokenInjector(PP, std::move(P.Insertions),
                                   std::move(Tokens), LatePrelude));
}

} // namespace gbt
