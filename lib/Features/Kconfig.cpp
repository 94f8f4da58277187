// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads Kconfig by running kconfig.py, which prints one JSON object:
//
//   features     [{name or null, path, line, usual, type?, value?, module?}]
//   formulas     [[operator, operand...]], each over earlier ones
//   constraints  [{formula, text, path, line}]
//   texts, prefix, files
//
// or else {error, path?, line?}.

#include "Readers.h"
#include "gbt/Support/Process.h"
#include "llvm/ADT/StringSwitch.h"

namespace json = llvm::json;

namespace gbt {

constexpr char Script[] =
#include "kconfig.py.inc"
    ;
/// The script's exit status if it cannot import Kconfiglib.
constexpr int LacksKconfiglib = 3;

static Expected<json::Value> runScript(const std::string &Path) {
  // Debian's packages serve Debian's Python, which need not be first in PATH.
  SmallVector<std::string, 2> Pythons = {"/usr/bin/python3", "python3"};
  if (const char *Named = std::getenv("GBT_PYTHON"))
    Pythons = {Named};
  for (const std::string &Python : Pythons) {
    std::optional<ProcessResult> Result =
        llvm::expectedToStdOptional(runProcess({
            .Words = {Python, "-I", "-c", Script, Path},
            .Input = "",
            .CapturesOutput = true,
            .CapturesErrors = true,
        }));
    if (!Result || Result->Status == LacksKconfiglib)
      continue;
    if (Result->Status == 0)
      return json::parse(Result->Output);
    const StringRef Errors = StringRef(Result->Errors).trim();
    return malformed({Path}, "Kconfiglib failed under " + Python + ": " +
                                 Errors.substr(Errors.rfind('\n') + 1));
  }
  return malformed({Path}, "reading Kconfig takes Python with Kconfiglib; "
                           "install the package python3-kconfiglib, or set "
                           "GBT_PYTHON to a Python that has it");
}

static SourceLine placeIn(const json::Object &O, StringRef Otherwise) {
  return {O.getString("path").value_or(Otherwise).str(),
          uint32_t(O.getInteger("line").value_or(0))};
}

static Feature readFeature(const json::Object &O) {
  Feature F{
      .Name = O.getString("name").value_or("").str(),
      .At = placeIn(O, ""),
      .Has = llvm::StringSwitch<Feature::Type>(O.getString("type").value_or(""))
                 .Case("integer", Feature::Type::Integer)
                 .Case("hexadecimal", Feature::Type::Hexadecimal)
                 .Case("text", Feature::Type::Text)
                 .Default(Feature::Type::Boolean),
      .IsAuxiliary = !O.getString("name"),
      .IsUsuallySelected = O.getBoolean("usual").value_or(false),
      .UsualValue = O.getInteger("value").value_or(1)};
  F.AsModule = O.getInteger("module");
  return F;
}

static Formula readFormula(const json::Array &Parts,
                           ArrayRef<Formula> Earlier) {
  const StringRef Operator = *Parts[0].getAsString();
  if (Operator == "selected")
    return Formula::selected(*Parts[1].getAsInteger());
  if (Operator == "reaches")
    return Formula::reaches(*Parts[1].getAsInteger(), *Parts[2].getAsInteger());
  std::vector<Formula> Operands;
  for (const json::Value &Index : llvm::drop_begin(Parts))
    Operands.push_back(Earlier[*Index.getAsInteger()]);
  if (Operator == "not")
    return !Operands.front();
  if (Operator == "two")
    return Formula::atLeast(2, std::move(Operands));
  return Operator == "all" ? Formula::all(std::move(Operands))
                           : Formula::any(std::move(Operands));
}

Error readKconfig(StringRef, FeatureModel &Model) {
  Expected<json::Value> Output = runScript(Model.Path);
  if (!Output)
    return Output.takeError();
  const json::Object &Top = *Output->getAsObject();
  if (std::optional<StringRef> Cause = Top.getString("error"))
    return malformed(placeIn(Top, Model.Path), *Cause);

  Model.KconfigPrefix = *Top.getString("prefix");
  for (const json::Value &Text : *Top.getArray("texts"))
    Model.Texts.emplace_back(*Text.getAsString());
  for (const json::Value &File : *Top.getArray("files"))
    Model.Parts.emplace_back(*File.getAsString());
  for (const json::Value &F : *Top.getArray("features"))
    if (Error E = Model.add(readFeature(*F.getAsObject())).takeError())
      return E;
  std::vector<Formula> Formulas;
  for (const json::Value &F : *Top.getArray("formulas"))
    Formulas.push_back(readFormula(*F.getAsArray(), Formulas));
  for (const json::Value &C : *Top.getArray("constraints")) {
    const json::Object &O = *C.getAsObject();
    Model.Constraints.push_back({Formulas[*O.getInteger("formula")],
                                 placeIn(O, ""), O.getString("text")->str()});
  }
  return Error::success();
}

} // namespace gbt
