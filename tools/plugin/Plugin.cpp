// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The plugin proper: registers gbt with Clang, and reads its options.

#include "gbt/Instrument/TokenBackEnd.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace {

class InstrumentAction : public clang::PluginASTAction {
  // ReplaceAction would take over -E and -fsyntax-only too.
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance &CI,
                 const std::vector<std::string> &Arguments) override {
    if (!gbt::canInstrument(CI))
      return false;
    for (const std::string &Argument : Arguments)
      if (llvm::Error E = gbt::parseOption(Argument, Options)) {
        clang::DiagnosticsEngine &Engine = CI.getDiagnostics();
        Engine.Report(Engine.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                             "-fplugin-arg-gbt-%0: %1"))
            << Argument << toString(std::move(E));
        return false;
      }
    return true;
  }

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &CI, llvm::StringRef) override {
    return gbt::instrumentCompilation(CI, Options);
  }

  gbt::InstrumentOptions Options;
};

} // namespace

static const clang::FrontendPluginRegistry::Add<InstrumentAction>
    Registration("gbt", "measure coverage with gbt");
