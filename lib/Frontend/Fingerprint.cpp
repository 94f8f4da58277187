// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fingerprint.h"
#include "gbt/Support/SourceKind.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

namespace gbt {

using namespace clang;

namespace {

class Fingerprinter {
public:
  Fingerprinter(CompilerInstance &CI, TokenLog &Tokens,
                const SourceTable &Sources, Unit &Model)
      : AST(CI.getASTContext()), PP(CI.getPreprocessor()),
        SM(CI.getSourceManager()), Tokens(Tokens), Sources(Sources),
        Model(Model), Predefines(SM.getBufferData(PP.getPredefinesFileID())) {}

  void run();

private:
  struct RenamingMacro {
    StringRef Name;
    FileID DefinedIn;
  };

  void findRenamingMacros();
  void visit(const DeclContext &Scope);
  void visitSystemDecl(const Decl &D);
  void addRun(const TokenLog::Run &Run);
  StringRef writtenName(TokenIndex T, FileID File);
  StringRef limitAt(TokenIndex T, StringRef Spelling) const;
  bool isOnlyReported(TokenIndex T) const;
  std::string &textOf(FileID File) {
    return Texts[Model.Sources[Sources.sourceOf(File)].Path];
  }

  const ASTContext &AST;
  const Preprocessor &PP;
  const SourceManager &SM;
  TokenLog &Tokens;
  const SourceTable &Sources;
  Unit &Model;
  const StringRef Predefines;
  /// By the path of each file, what its hash is made of.
  llvm::StringMap<std::string> Texts;
  /// By where the new name is spelled.
  llvm::DenseMap<const char *, RenamingMacro> RenamingMacros;
  std::set<std::tuple<StringRef, StringRef, FileID>> UsedRenames;
  /// What the names of system headers stand for.
  llvm::StringMap<std::string> Meanings;
  /// Whether all functions of each name return nothing or are variadic.
  llvm::StringMap<bool> OnlyReports;
  /// The parentheses that are open at the token at hand.
  SmallVector<TokenIndex> Parentheses;
};

} // namespace

/// Whether \p Macro is `new_NAME`, or `new_NAME(a, b)` for its parameters.
static bool renames(const MacroInfo &Macro, StringRef Name) {
  ArrayRef<Token> Body = Macro.tokens();
  if (Body.empty() || Body[0].isNot(tok::identifier))
    return false;
  const StringRef NewName = Body[0].getIdentifierInfo()->getName();
  if (NewName == Name || !NewName.contains(Name))
    return false;
  if (Macro.isObjectLike())
    return Body.size() == 1;

  const size_t NumParameters = Macro.getNumParams();
  if (Body.size() != std::max<size_t>(2 * NumParameters + 2, 3) ||
      Body[1].isNot(tok::l_paren) || Body.back().isNot(tok::r_paren))
    return false;
  for (auto [Index, Parameter] : llvm::enumerate(Macro.params()))
    if (Body[2 * Index + 2].getIdentifierInfo() != Parameter ||
        (Index > 0 && Body[2 * Index + 1].isNot(tok::comma)))
      return false;
  return true;
}

/// Those of every source file count, not just of the main one, since a file
/// must have the same hash when a test includes it.
void Fingerprinter::findRenamingMacros() {
  for (const auto &[Name, State] : PP.macros(/*IncludeExternalMacros=*/false)) {
    for (const MacroDirective *D = PP.getLocalMacroDirectiveHistory(Name); D;
         D = D->getPrevious()) {
      const auto *Define = dyn_cast<DefMacroDirective>(D);
      if (!Define || !renames(*Define->getInfo(), Name->getName()))
        continue;
      const SourceLocation Body = Define->getInfo()->tokens()[0].getLocation();
      const FileID File = SM.getFileID(Body);
      const std::optional<StringRef> Path = Sources.realPath(File);
      if (File == SM.getMainFileID() ||
          (Path &&
           sourceKind(*Path).value_or(SourceKind::Other) != SourceKind::Other))
        RenamingMacros[SM.getCharacterData(Body)] = {Name->getName(), File};
    }
  }
}

void Fingerprinter::visitSystemDecl(const Decl &D) {
  if (const auto *Enum = dyn_cast<EnumDecl>(&D))
    for (const EnumConstantDecl *Each : Enum->enumerators())
      if (Each->isReferenced())
        Meanings[Each->getName()] = llvm::toString(Each->getInitVal(), 10);
  if (!D.isReferenced())
    return;
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D)) {
    if (const QualType Type = Alias->getUnderlyingType();
        Type->isArithmeticType())
      Meanings[Alias->getName()] = (Type->isFloatingType()        ? "f"
                                    : Type->isSignedIntegerType() ? "i"
                                                                  : "u") +
                                   llvm::utostr(AST.getTypeSize(Type));
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D);
             Variable && Variable->getIdentifier() && Variable->hasInit() &&
             !Variable->isTemplated()) {
    if (Expr::EvalResult Value; Variable->getInit()->EvaluateAsInt(Value, AST))
      Meanings[Variable->getName()] = llvm::toString(Value.Val.getInt(), 10);
  }
}

void Fingerprinter::visit(const DeclContext &Scope) {
  for (const Decl *D : Scope.noload_decls()) {
    if (const auto *F = dyn_cast<FunctionDecl>(D)) {
      if (F->getIdentifier())
        OnlyReports.try_emplace(F->getName(), true).first->second &=
            F->getReturnType()->isVoidType() || F->isVariadic();
      continue;
    }
    if (isa<LinkageSpecDecl, ExportDecl>(D)) {
      visit(*cast<DeclContext>(D));
      continue;
    }
    const FileID File = SM.getFileID(SM.getExpansionLoc(D->getLocation()));
    if (D->isImplicit() || File.isInvalid())
      continue;
    if (!Sources.realPath(File)) {
      visitSystemDecl(*D);
    } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      Model.Sources[Sources.sourceOf(File)].ExportsConstants |=
          Variable->isThisDeclarationADefinition() && !Variable->isInline() &&
          !Variable->isTemplated() && Variable->isExternallyVisible() &&
          (Variable->getType().isConstant(AST) ||
           Variable->getType()->isReferenceType());
    } else if (isa<NamespaceDecl, RecordDecl>(D) &&
               !isa<ClassTemplateSpecializationDecl>(D)) {
      if (const auto *Pack = D->getAttr<MaxFieldAlignmentAttr>())
        textOf(File) += "pack " + llvm::utostr(Pack->getAlignment()) + " " +
                        cast<NamedDecl>(D)->getName().str() + '\n';
      visit(*cast<DeclContext>(D));
    }
  }
}

StringRef Fingerprinter::writtenName(TokenIndex T, FileID File) {
  const StringRef Spelling = Tokens.spelling(T);
  auto Macro = RenamingMacros.find(Spelling.data());
  if (Macro == RenamingMacros.end() || Macro->second.DefinedIn == File)
    return Spelling;
  UsedRenames.emplace(Macro->second.Name, Spelling, Macro->second.DefinedIn);
  Tokens.setWrittenName(T, Macro->second.Name);
  return Macro->second.Name;
}

/// The name of the compiler's macro that \p T comes from, if the ABI decides
/// its value. Each compiler spells that value in its own way.
StringRef Fingerprinter::limitAt(TokenIndex T, StringRef Spelling) const {
  if (std::less()(Spelling.data(), Predefines.begin()) ||
      std::less()(Predefines.end(), Spelling.data()) ||
      SM.isWrittenInCommandLineFile(SM.getSpellingLoc(Tokens.location(T))))
    return "";
  const StringRef Name =
      Lexer::getImmediateMacroName(Tokens.location(T), SM, PP.getLangOpts());
  return Name.ends_with("_MAX__") || Name.ends_with("_MIN__") ||
                 Name.ends_with("_EPSILON__")
             ? Name
             : "";
}

bool Fingerprinter::isOnlyReported(TokenIndex T) const {
  if (Parentheses.empty() || Parentheses.back() == 0 ||
      Tokens.location(T).isFileID() ||
      !OnlyReports.lookup(Tokens.spelling(Parentheses.back() - 1)))
    return false;
  TokenIndex Before = T - 1, After = T + 1;
  while (Tokens.kind(Before) == tok::string_literal)
    --Before;
  while (Tokens.kind(After) == tok::string_literal)
    ++After;
  return (Before == Parentheses.back() || Tokens.kind(Before) == tok::comma) &&
         (Tokens.kind(After) == tok::r_paren ||
          Tokens.kind(After) == tok::comma) &&
         SM.isWrittenInScratchSpace(SM.getSpellingLoc(Tokens.location(T)));
}

void Fingerprinter::addRun(const TokenLog::Run &Run) {
  std::string &Text = textOf(Run.File);
  StringRef LastLimit;
  for (TokenIndex T = Run.Begin; T < Run.End; ++T) {
    const tok::TokenKind Kind = Tokens.kind(T);
    if (Kind == tok::l_paren)
      Parentheses.push_back(T);
    else if (Kind == tok::r_paren && !Parentheses.empty())
      Parentheses.pop_back();

    const StringRef Spelling =
        Kind == tok::identifier ? writtenName(T, Run.File) : Tokens.spelling(T);
    const StringRef Limit = limitAt(T, Spelling);
    if (std::exchange(LastLimit, Limit) == Limit && !Limit.empty())
      continue;
    if (!Limit.empty())
      Text += Limit;
    else if (!tok::isLiteral(Kind) || !isOnlyReported(T))
      Text += Spelling.ltrim("\\\r\n");
    if (Kind == tok::identifier)
      if (auto Meaning = Meanings.find(Spelling); Meaning != Meanings.end())
        Text += "=" + Meaning->second;
    Text += '\0';
  }
}

void Fingerprinter::run() {
  findRenamingMacros();
  visit(*AST.getTranslationUnitDecl());
  for (const TokenLog::Run &Run : Tokens.runs())
    if (Run.File == SM.getMainFileID() || Sources.realPath(Run.File))
      addRun(Run);

  for (const auto &[Written, Compiled, File] : UsedRenames) {
    textOf(File) += (Written + " as " + Compiled + "\n").str();
    if (const Rename New{Written.str(), Compiled.str()};
        Model.Renames.empty() || Model.Renames.back() != New)
      Model.Renames.push_back(New);
  }

  llvm::StringMap<uint64_t> Hashes;
  for (auto [Index, S] : llvm::enumerate(Model.Sources)) {
    auto [Hash, IsNew] = Hashes.try_emplace(S.Path);
    if (IsNew) {
      std::string &Text = Texts[S.Path];
      Sources.appendDirectives(Index, /*WithIncludes=*/!Text.empty(), Text);
      Hash->second = Text.empty() ? 0 : llvm::xxh3_64bits(Text);
    }
    S.ExpandedHash = Hash->second;
  }
}

void fingerprintSources(CompilerInstance &CI, TokenLog &Tokens,
                        const SourceTable &Sources, Unit &Model) {
  Fingerprinter(CI, Tokens, Sources, Model).run();
}

namespace {

/// Spells the template arguments of a declaration and of all that is around it.
/// Clang's printer has no bound, and names a lambda by its line.
class InstanceName {
public:
  explicit InstanceName(const FunctionDecl &Instance)
      : SM(Instance.getASTContext().getSourceManager()) {
    add(Instance);
  }

  uint64_t hash() const {
    return IsKnown && HasArguments ? llvm::xxh3_64bits(Text) : 0;
  }

private:
  void add(const Decl &D);
  void add(QualType Type);
  void add(ArrayRef<TemplateArgument> Arguments);

  const SourceManager &SM;
  llvm::SmallString<256> Text;
  bool IsKnown = true, HasArguments = false;
};

} // namespace

void InstanceName::add(const Decl &D) {
  for (const Decl *Each = &D; IsKnown && !isa<TranslationUnitDecl>(Each);
       Each = cast<Decl>(Each->getDeclContext())) {
    if (const auto *Named = dyn_cast<NamedDecl>(Each);
        Named && Named->getIdentifier())
      Text += Named->getName();
    Text += ':';
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Each))
      add(Class->getTemplateArgs().asArray());
    else if (const auto *F = dyn_cast<FunctionDecl>(Each))
      if (const auto *Arguments = F->getTemplateSpecializationArgs())
        add(Arguments->asArray());
  }
}

void InstanceName::add(QualType Written) {
  const QualType Type = Written.getCanonicalType();
  Text += llvm::utostr(Type.getCVRQualifiers());
  if (Type->isBuiltinType()) {
    Text += Type.getAsString();
  } else if (Type->isPointerType() || Type->isReferenceType()) {
    Text += Type->getTypeClassName();
    add(Type->getPointeeType());
  } else if (const auto *Array = dyn_cast<ConstantArrayType>(Type)) {
    Text += "[" + llvm::utostr(Array->getZExtSize()) + "]";
    add(Array->getElementType());
  } else if (const TagDecl *Tag = Type->getAsTagDecl();
             Tag && Tag->getIdentifier()) {
    // Each source file can have its own type of this name.
    if (!Tag->isExternallyVisible())
      Text += llvm::sys::path::filename(
          SM.getFilename(SM.getExpansionLoc(Tag->getLocation())));
    add(*Tag);
  } else {
    IsKnown = false;
  }
}

void InstanceName::add(ArrayRef<TemplateArgument> Arguments) {
  constexpr size_t MaxLength = 2000;
  HasArguments = true;
  Text += '<';
  for (const TemplateArgument &A : Arguments) {
    IsKnown &= Text.size() < MaxLength;
    if (!IsKnown)
      return;
    if (A.getKind() == TemplateArgument::Type) {
      add(A.getAsType());
    } else if (A.getKind() == TemplateArgument::Integral) {
      add(A.getIntegralType());
      A.getAsIntegral().toString(Text);
    } else if (A.getKind() == TemplateArgument::Pack) {
      add(A.getPackAsArray());
    } else {
      IsKnown = false;
    }
    Text += ',';
  }
  Text += '>';
}

std::vector<uint64_t> hashInstances(ArrayRef<const FunctionDecl *> Instances) {
  std::set<uint64_t> Hashes;
  for (const FunctionDecl *Instance : Instances)
    Hashes.insert(InstanceName(*Instance).hash());
  return {Hashes.begin(), Hashes.end()};
}

} // namespace gbt
