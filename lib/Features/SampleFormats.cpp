// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/SampleFormats.h"
#include "gbt/Conditions/Expression.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace json = llvm::json;

namespace gbt {

std::string sampleName(size_t Product) {
  return "sample-" + std::to_string(Product + 1);
}

static std::string shellWord(StringRef Word) {
  if (llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || StringRef("_-=+./").contains(C);
      }))
    return Word.str();
  return "'" + llvm::join(llvm::split(Word, '\''), "'\\''") + "'";
}

/// What make, Ninja or CMake act on, whatever quotes a shell would see.
constexpr StringRef Active = "$`;#";

/// The same to a compiler, with nothing active left in its literals.
static std::string escapeLiterals(StringRef Text) {
  std::string Escaped;
  const char *Copied = Text.begin();
  for (StringRef Token : splitTokens(Text)) {
    const bool IsRaw =
        StringRef(Text.begin(), Token.begin() - Text.begin()).ends_with("R");
    if (IsRaw)
      break;
    if (Token.front() != '"' && Token.front() != '\'')
      continue;
    Escaped.append(Copied, Token.begin());
    Copied = Token.end();
    bool IsAfterBackslash = false;
    for (const char C : Token) {
      if (Active.contains(C))
        Escaped += octalEscape(C).substr(IsAfterBackslash);
      else
        Escaped += C;
      IsAfterBackslash = C == '\\' && !IsAfterBackslash;
    }
  }
  return Escaped.append(Copied, Text.end());
}

static std::string flagsOf(const ProductLine &Line, const Product &P) {
  const MacroSettings Settings = Line.settingsOf(P);
  SmallVector<std::string> Flags;
  for (const Binding &B : Line.Bindings) {
    if (B.Is != Binding::Role::Settable)
      continue;
    const MacroSetting &Setting = Settings.at(B.Macro);
    // The flags that the user gave may come first, and define it otherwise.
    if (B.Usual.IsDefined && Setting != B.Usual)
      Flags.push_back(shellWord("-U" + B.Macro));
    if (Setting.IsDefined)
      Flags.push_back(
          shellWord("-D" + B.Macro + "=" + escapeLiterals(Setting.Text)));
  }
  return llvm::join(Flags, " ");
}

static void writeFlags(const WrittenSample &S, raw_ostream &OS) {
  for (const Product &P : S.Products)
    OS << flagsOf(S.Line, P) << '\n';
}

static std::string validText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static void writeProductJSON(const ProductLine &Line, const Product &P,
                             json::OStream &J) {
  J.attribute("flags", validText(flagsOf(Line, P)));
  J.attributeArray("features", [&] {
    for (FeatureID F : Line.Declared)
      if (P.Selected[F])
        J.value(Line.Model.Features[F].Name);
  });
  J.attributeObject("macros", [&] {
    for (const auto &[Macro, Setting] : Line.settingsOf(P))
      if (Setting.IsDefined)
        J.attribute(validText(Macro), validText(Setting.Text));
  });
}

static void writeJSON(const WrittenSample &S, raw_ostream &OS) {
  json::OStream J(OS, 2);
  J.object([&] {
    J.attribute("version", FeaturesFormatVersion);
    J.attributeArray("configurations", [&] {
      for (size_t I = 0; I < S.Products.size(); ++I)
        J.object([&] {
          J.attribute("name", sampleName(I));
          writeProductJSON(S.Line, S.Products[I], J);
        });
    });
  });
  OS << '\n';
}

static Error checkPresets(const WrittenSample &S) {
  for (const Product &P : S.Products)
    for (const auto &[Macro, Setting] : S.Line.settingsOf(P)) {
      const std::string Flag = Macro + escapeLiterals(Setting.Text);
      if (const size_t At = Flag.find_first_of(Active); At != StringRef::npos)
        return llvm::createStringError(
            "a preset cannot set " + Macro + ", since the build would act on " +
            "its '" + Twine(Flag[At]) + "'; use --format header");
    }
  return Error::success();
}

bool areSamplePresets(StringRef Text) {
  const std::optional<json::Value> Parsed =
      llvm::expectedToStdOptional(json::parse(Text));
  const json::Object *Top = Parsed ? Parsed->getAsObject() : nullptr;
  const json::Object *Vendor = Top ? Top->getObject("vendor") : nullptr;
  if (!Vendor || !Vendor->get("gbt"))
    return false;
  for (const auto &[Key, Section] : *Top)
    if (const json::Array *Presets = Section.getAsArray())
      for (auto [I, Preset] : llvm::enumerate(*Presets))
        if (!Preset.getAsObject() ||
            Preset.getAsObject()->getString("name") != sampleName(I))
          return false;
  return true;
}

static void writePresets(const WrittenSample &S, raw_ostream &OS) {
  json::Array Configure, Use;
  for (auto [I, P] : llvm::enumerate(S.Products)) {
    const std::string Name = sampleName(I);
    const std::string Flags = validText(flagsOf(S.Line, P));
    Configure.push_back(json::Object{
        {"name", Name},
        {"binaryDir", "${sourceDir}/build/" + Name},
        {"cacheVariables",
         json::Object{{"CMAKE_C_FLAGS", "$env{CFLAGS} " + Flags},
                      {"CMAKE_CXX_FLAGS", "$env{CXXFLAGS} " + Flags}}}});
    Use.push_back(json::Object{{"name", Name}, {"configurePreset", Name}});
  }
  json::OStream(OS, 2).value(json::Object{
      {"version", 3},
      {"vendor",
       json::Object{{"gbt", json::Object{{"version", FeaturesFormatVersion}}}}},
      {"configurePresets", std::move(Configure)},
      {"buildPresets", json::Array(Use)},
      {"testPresets", json::Array(Use)}});
  OS << '\n';
}

static void writeHeaders(const WrittenSample &S, FileSink Add) {
  const ConfigHeader Blank("config.h", {}, {});
  const ArrayRef<ConfigHeader> Headers =
      S.Headers.empty() ? ArrayRef(Blank) : S.Headers;
  for (auto [I, P] : llvm::enumerate(S.Products)) {
    const MacroSettings Settings = S.Line.settingsOf(P);
    MacroSettings Homeless = Settings;
    for (const ConfigHeader &H : S.Headers)
      std::erase_if(Homeless, [&](const auto &Entry) {
        return !Entry.second.IsDefined || H.hasLineFor(Entry.first);
      });
    for (const ConfigHeader &H : Headers)
      Add(sampleName(I) + "/" + llvm::sys::path::filename(H.path()).str(),
          [&](raw_ostream &OS) {
            H.write(Settings, std::exchange(Homeless, {}), OS);
          });
  }
}

static std::string kconfigText(StringRef Text) {
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Quoted += '\\';
    Quoted += C;
  }
  return Quoted + '"';
}

static void writeDotConfig(const ProductLine &Line, const Product &P,
                           raw_ostream &OS) {
  const FeatureModel &Model = Line.Model;
  const MacroSettings Settings = Line.settingsOf(P);
  llvm::DenseSet<FeatureID> Modules;
  for (auto [ID, F, B] : llvm::enumerate(Model.Features, Line.Bindings)) {
    if (B.Is != Binding::Role::Settable || Modules.contains(ID))
      continue;
    const std::string Name = Model.KconfigPrefix && !F.At.Path.empty()
                                 ? *Model.KconfigPrefix + F.Name
                                 : B.Macro;
    const StringRef Text = Settings.at(B.Macro).Text;
    // Without Kconfig to give its type, a macro that is just on is a bool.
    const bool IsBool = F.Has == Feature::Type::Boolean ||
                        (!Model.KconfigPrefix && (Text.empty() || Text == "1"));
    if (F.AsModule)
      Modules.insert(*F.AsModule);
    if (F.AsModule && P.Selected[*F.AsModule])
      OS << Name << "=m\n";
    else if (!P.Selected[ID] && IsBool)
      OS << "# " << Name << " is not set\n";
    else if (P.Selected[ID] && F.Has == Feature::Type::Text)
      OS << Name << '=' << kconfigText(Model.Texts[P.Values[ID]]) << '\n';
    else if (P.Selected[ID])
      OS << Name << '=' << (IsBool ? "y" : Text) << '\n';
  }
}

static void writeDotConfigs(const WrittenSample &S, FileSink Add) {
  for (size_t I = 0; I < S.Products.size(); ++I)
    Add(sampleName(I) + "/.config",
        [&](raw_ostream &OS) { writeDotConfig(S.Line, S.Products[I], OS); });
}

ArrayRef<SampleFormat> sampleFormats() {
  static constexpr SampleFormat Formats[] = {
      {"flags", writeFlags, nullptr, true},
      {"header", nullptr, writeHeaders},
      {"kconfig", nullptr, writeDotConfigs},
      {"presets", writePresets, nullptr, true, checkPresets},
      {"json", writeJSON, nullptr},
  };
  return Formats;
}

} // namespace gbt
