// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Instrument/Launch.h"
#include "gbt/Instrument/Rewrite.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

using namespace gbt;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The names of \p Files in the output folder: their own, or if two are equal,
/// their paths from the folder that holds them all.
static std::vector<std::string> outputNames(ArrayRef<std::string> Files) {
  std::vector<std::string> Paths;
  llvm::StringSet<> Distinct, Names;
  for (StringRef File : Files) {
    llvm::SmallString<128> Path(File);
    (void)fs::make_absolute(Path);
    path::remove_dots(Path, /*remove_dot_dot=*/true);
    Paths.emplace_back(Path);
    Distinct.insert(Path);
    Names.insert(path::filename(Path));
  }
  std::string Common = Paths.front();
  for (StringRef Path : Paths)
    Common.erase(std::ranges::mismatch(Common, Path).in1, Common.end());
  for (std::string &Path : Paths)
    Path.erase(0, (Names.size() == Distinct.size() ? Path : Common).rfind('/') +
                      1);
  return Paths;
}

static Expected<RewrittenSource> rewriteFile(StringRef File,
                                             const SourceRequest &Request,
                                             const InstrumentOptions &Options) {
  Expected<CompileCommand> Compile =
      Request.Build.empty()
          ? makeCompileCommand(File, Request.Flags, Request.Compiler)
          : findCompileCommand(File, Request.Build);
  if (!Compile)
    return Compile.takeError();
  bool IsForOneCompiler = !Request.Compiler.empty();
  if (IsForOneCompiler) {
    // It is named from here, and runs in the folder of the command.
    llvm::SmallString<128> Compiler(Request.Compiler);
    if (path::has_parent_path(Compiler))
      (void)fs::make_absolute(Compiler);
    Compile->Compiler = Compiler.str();
  }
  std::optional<RealCompiler> Real;
  if (!Compile->Compiler.empty())
    if (Error E = describeCompiler(*Compile).moveInto(Real))
      return E;
  return rewriteSource(
      *Compile,
      {.Instrument = Options,
       .Guards = IsForOneCompiler ? Guarding::Everywhere : Guarding::NearProbes,
       .Real = Real ? &*Real : nullptr,
       .Diagnostics = &llvm::errs()});
}

Error gbt::writeInstrumentedSources(const SourceRequest &Request,
                                    const InstrumentOptions &Options) {
  // Nothing is written until all is known to be well.
  std::vector<std::string> Texts;
  std::set<fs::UniqueID> Inputs;
  for (const std::string &File : Request.Files) {
    Expected<RewrittenSource> Rewritten = rewriteFile(File, Request, Options);
    if (!Rewritten)
      return Rewritten.takeError();
    Texts.push_back(std::move(Rewritten->Text));
    Rewritten->Inputs.push_back(File);
    for (const std::string &Input : Rewritten->Inputs)
      if (fs::UniqueID ID; !fs::getUniqueID(Input, ID))
        Inputs.insert(ID);
  }

  std::vector<std::string> Outputs = outputNames(Request.Files);
  for (std::string &Output : Outputs) {
    Output = Request.Output == "-" ? "-" : Request.Output + "/" + Output;
    if (fs::UniqueID ID; !fs::getUniqueID(Output, ID) && Inputs.contains(ID))
      return llvm::createStringError(
          "'" + Output + "' is an input; name another folder with -o");
  }
  for (auto [Output, Text] : llvm::zip_equal(Outputs, Texts)) {
    if (StringRef Folder = path::parent_path(Output); !Folder.empty())
      if (std::error_code Code = fs::create_directories(Folder))
        return llvm::createFileError(Folder, Code);
    auto Write = [&](raw_ostream &OS) {
      OS << Text;
      return Error::success();
    };
    if (Error E = llvm::writeToOutput(Output, Write))
      return E;
  }
  return Error::success();
}
