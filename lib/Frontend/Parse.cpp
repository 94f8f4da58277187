// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/Parse.h"
#include "Fingerprint.h"
#include "UnitLowering.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"

namespace gbt {

using namespace clang;

namespace {

class LoweringConsumer : public ASTConsumer {
public:
  LoweringConsumer(CompilerInstance &CI, FileFilter IsMeasured,
                   std::function<void(LoweredUnit)> Done,
                   std::function<void()> OnToken)
      : CI(CI), Tokens(CI.getPreprocessor(), std::move(OnToken)), Sources(CI),
        IsMeasured(std::move(IsMeasured)), Done(std::move(Done)) {}

  /// Instantiations arrive here too, although they are not top-level.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::append_range(Definitions, Group);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    Definitions.push_back(Variable);
  }
  void HandleInterestingDecl(DeclGroupRef) override {}

  void HandleTranslationUnit(ASTContext &AST) override {
    Tokens.finish();
    if (AST.getDiagnostics().hasErrorOccurred())
      return;
    LoweredUnit Result;
    Result.IsCXX = AST.getLangOpts().CPlusPlus;
    Sources.finish(Result, IsMeasured);
    fingerprintSources(CI, Tokens, Sources, Result.Model);
    Result.Model.Traits = describeTraits(CI);

    // What a module's own instantiations show need not hold for its importers'.
    Result.IsModule = AST.getCurrentNamedModule() != nullptr;
    Instantiations Instances;
    for (const Decl *D : Definitions)
      if (!Result.IsModule &&
          !AST.getSourceManager().isInSystemHeader(D->getLocation()))
        Instances.add(*D);
    lowerUnit({AST, Tokens, Sources, Instances}, IsMeasured, Definitions,
              Result);
    Result.HasOnlyVariants =
        Result.Model.Functions.empty() && Sources.hasVariants(Result.Model);
    Result.Tokens = Tokens.take();
    Done(std::move(Result));
  }

private:
  CompilerInstance &CI;
  TokenLog Tokens;
  SourceTable Sources;
  FileFilter IsMeasured;
  std::function<void(LoweredUnit)> Done;
  std::vector<const Decl *> Definitions;
};

} // namespace

std::unique_ptr<ASTConsumer>
createLoweringConsumer(CompilerInstance &CI, FileFilter IsMeasured,
                       std::function<void(LoweredUnit)> Done,
                       std::function<void()> OnToken) {
  return std::make_unique<LoweringConsumer>(
      CI, std::move(IsMeasured), std::move(Done), std::move(OnToken));
}

} // namespace gbt
