// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps two definitions of each macro on which the compilers differ, and swaps
// them whenever the preprocessor passes between user files and system headers.

#include "Imitation.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace gbt;

/// The real compiler's macros are first defined with this before their names.
static constexpr llvm::StringLiteral RealPrefix = "__gbt_real_";
/// Expands to the real compiler's answer to a feature test.
static constexpr llvm::StringLiteral AskMacro = "__gbt_ask";

namespace {

class MacroSwapper : public PPCallbacks {
public:
  MacroSwapper(Preprocessor &PP, const CompileCommand &Compile,
               const RealCompiler &Real, HeaderChooser &Headers,
               std::vector<std::string> Names)
      : PP(PP), Compile(Compile), Headers(Headers), Names(std::move(Names)) {
    for (StringRef Test : FeatureTests)
      if (!llvm::is_contained(Real.Tests, Test))
        Loans[PP.getIdentifierInfo(Test)] = 0;
  }

  void FileChanged(SourceLocation Loc, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override;
  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *Args) override;

private:
  MacroInfo *macro(const Twine &Name) {
    return PP.getMacroInfo(PP.getIdentifierInfo(Name.str()));
  }
  void setUp();
  void swap(SourceLocation Loc, const IdentifierInfo *Only = nullptr);
  void lendTests(const Token &Name, const MacroInfo &Macro);
  void setNumber(const MacroInfo &Macro, StringRef Number);

  Preprocessor &PP;
  const CompileCommand &Compile;
  HeaderChooser &Headers;
  std::vector<std::string> Names;
  /// For each name, the definition that is not in force; null for none.
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> Dormant;
  /// For each feature test that only Clang has, how many uses of it wait to be
  /// expanded. While any do, it is defined in the user's file too.
  llvm::SmallDenseMap<const IdentifierInfo *, unsigned> Loans;
  const MacroInfo *Ask = nullptr, *Line = nullptr;
  llvm::StringMap<std::string> Answers;
  bool IsInUserFile = false;
};

} // namespace

void MacroSwapper::setUp() {
  for (const std::string &Name : Names)
    Dormant.emplace_back(PP.getIdentifierInfo(Name), macro(RealPrefix + Name));
  Ask = macro(AskMacro);
  Line = macro(RealPrefix + "__LINE__");
}

void MacroSwapper::swap(SourceLocation Loc, const IdentifierInfo *Only) {
  for (auto &[Name, Other] : Dormant) {
    if (Only && Name != Only)
      continue;
    MacroInfo *Current = PP.getMacroInfo(Name);
    if (Other)
      PP.appendDefMacroDirective(Name, Other, Loc);
    else if (Current)
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Loc));
    Other = Current;
  }
}

void MacroSwapper::FileChanged(SourceLocation Loc, FileChangeReason,
                               SrcMgr::CharacteristicKind Kind, FileID) {
  // The main file is entered once before the predefined macros are read.
  if (!Ask && macro(AskMacro))
    setUp();
  bool IsUser = Kind == SrcMgr::C_User;
  if (!Ask || IsUser == IsInUserFile)
    return;
  for (auto &[Test, Uses] : Loans)
    if (std::exchange(Uses, 0) > 0)
      swap(Loc, Test);
  IsInUserFile = IsUser;
  Headers.setInUserFile(IsUser);
  swap(Loc);
}

/// A system header that saw Clang may have put one of its feature tests into a
/// macro, as GoogleTest does in GTEST_HAS_RTTI. That must work where it is
/// used.
void MacroSwapper::lendTests(const Token &Name, const MacroInfo &Macro) {
  auto Own = Loans.find(Name.getIdentifierInfo());
  if (Own != Loans.end() && Own->second > 0 && --Own->second == 0)
    swap(Name.getLocation(), Own->first);

  if (Macro.tokens_empty() ||
      !PP.getSourceManager().isInSystemHeader(Macro.getDefinitionLoc()))
    return;
  for (auto [T, Next] :
       llvm::zip(Macro.tokens(), Macro.tokens().drop_front())) {
    auto Loan = Loans.find(T.getIdentifierInfo());
    if (Loan != Loans.end() && Next.is(tok::l_paren) && Loan->second++ == 0)
      swap(Name.getLocation(), Loan->first);
  }
}

/// Replaces the one token of \p Macro, which is about to be expanded.
void MacroSwapper::setNumber(const MacroInfo &Macro, StringRef Number) {
  PP.CreateString(Number, const_cast<Token &>(Macro.getReplacementToken(0)));
}

void MacroSwapper::MacroExpands(const Token &Name,
                                const MacroDefinition &Definition, SourceRange,
                                const MacroArgs *Args) {
  const MacroInfo *Macro = Definition.getMacroInfo();
  if (IsInUserFile)
    lendTests(Name, *Macro);
  if (Macro == Line) {
    PresumedLoc Call = PP.getSourceManager().getPresumedLoc(Name.getLocation());
    setNumber(*Line, llvm::utostr(Call.getLine()));
  } else if (Macro == Ask && Args) {
    std::string Test;
    for (const Token *T = Args->getUnexpArgument(0); T->isNot(tok::eof); ++T)
      Test += PP.getSpelling(*T);
    // The operator's name comes in quotes, which kept it from being expanded.
    auto [Operator, Operand] = StringRef(Test).drop_front().split('"');
    auto [Answer, IsNew] = Answers.try_emplace(Test);
    if (IsNew)
      Answer->second = askCompiler(Compile, (Operator + Operand).str());
    setNumber(*Ask, Answer->second);
  }
}

/// Whether system headers, too, must see the real definition of \p Name: it
/// selects a library's features, or the types behind <stdint.h>.
static bool holdsEverywhere(StringRef Name) {
  static const llvm::Regex Integers(
      "^__(U?INT(_LEAST|_FAST)?[0-9]+_(TYPE__|MAX__|WIDTH__|C)|U?INTMAX_C|"
      "(WCHAR|WINT|SIG_ATOMIC)_MIN__|SIG_ATOMIC_TYPE__|"
      "(SCHAR|LONG_LONG)_WIDTH__)$");
  if (Name.starts_with("__"))
    return Integers.match(Name);
  return Name != "_OPENMP" && Name != "_STDC_PREDEF_H";
}

/// Whether \p Name tells a part of the ABI that Clang's types must share.
static bool tellsLayout(StringRef Name) {
  return Name.starts_with("__SIZEOF_") || Name == "__BYTE_ORDER__";
}

/// Whether the macros of Clang's own headers expand to \p Name, which must
/// therefore stay defined where they are used.
static bool servesOwnHeaders(StringRef Name) {
  return Name.starts_with("__CLANG_ATOMIC_") || Name.ends_with("_C_SUFFIX__");
}

void gbt::imitateMacros(Preprocessor &PP, const CompileCommand &Compile,
                        const RealCompiler &Real, HeaderChooser &Headers) {
  // What -D, -U and -include ask for follows the compiler's own macros.
  StringRef Predefines = PP.getPredefines();
  StringRef Builtin =
      Predefines.take_front(Predefines.find("# 1 \"<command line>\""));
  StringRef Requested = Predefines.drop_front(Builtin.size());
  MacroTable Own = parseMacroTable(Builtin);
  auto IsRequested = [&, Defined = parseMacroTable(Requested)](StringRef Name) {
    return Defined.contains(Name) ||
           Requested.contains(("#undef " + Name + "\n").str());
  };

  std::string Text = Builtin.str();
  std::vector<std::string> Swapped;
  auto DefineForUser = [&](StringRef Name, StringRef Definition) {
    Text += llvm::formatv("#define {0}{1}{2}\n", RealPrefix, Name, Definition);
    Swapped.push_back(Name.str());
  };
  for (const auto &[Name, Definition] : Real.Macros) {
    auto It = Own.find(Name);
    if ((It != Own.end() && It->second == Definition) || IsRequested(Name))
      continue;
    if (It != Own.end() && tellsLayout(Name))
      Text += llvm::formatv("#error {0} is{1} for {2}, but{3} for Clang\n",
                            Name, Definition, Real.Target, It->second);
    else if (holdsEverywhere(Name))
      Text += llvm::formatv("#undef {0}\n#define {0}{1}\n", Name, Definition);
    else
      DefineForUser(Name, Definition);
  }
  for (const std::string &Name : llvm::make_first_range(Own))
    if (!Real.Macros.contains(Name) && !servesOwnHeaders(Name) &&
        !IsRequested(Name))
      Swapped.push_back(Name);

  auto Version = Real.Macros.find("__clang_version__");
  if (Version == Real.Macros.end() || Version->second != Own[Version->first]) {
    for (StringRef Test : FeatureTests) {
      if (llvm::is_contained(Real.Tests, Test))
        DefineForUser(Test,
                      ("(x) " + AskMacro + "(\"" + Test + "\"(x))").str());
      else if (!IsRequested(Test))
        Swapped.push_back(Test.str());
    }
  }
  // In a macro call of several lines, gcc gives the first and Clang the last.
  if (!Real.isClang())
    DefineForUser("__LINE__", " 0");
  Text += ("#define " + AskMacro + "(test) 0\n" + Requested).str();

  PP.setPredefines(std::move(Text));
  PP.addPPCallbacks(std::make_unique<MacroSwapper>(PP, Compile, Real, Headers,
                                                   std::move(Swapped)));
}
