// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Declarations.h"
#include "../Readers.h"
#include "Logic.h"
#include "gbt/Support/Spelling.h"

namespace json = llvm::json;

namespace gbt::staged {

constexpr StringRef StagesKey = "stages", ResettableKey = "resettable",
                    PersistentKey = "persistent";
constexpr StringRef StagesForm =
    "write the stages as in {stages {static ['build'], dynamic ['run']}}";

/// Attributes between braces. They do not remember their lines, so an error
/// looks for its word among the tokens.
class Declarations::Source {
public:
  Source(const json::Object &Entries, StringRef Path,
         ArrayRef<uvl::Token> Tokens)
      : Entries(Entries), Path(Path), Tokens(Tokens) {}

  const json::Object &Entries;

  /// In the order in which they were written.
  SmallVector<StringRef> keys() const {
    SmallVector<StringRef> Keys;
    for (const auto &Entry : Entries)
      Keys.push_back(Entry.first);
    llvm::sort(Keys, [&](StringRef A, StringRef B) {
      return std::pair(from(B).size(), A) < std::pair(from(A).size(), B);
    });
    return Keys;
  }

  Source inner(StringRef Key) const {
    return {*Entries.getObject(Key), Path, from(Key)};
  }

  SourceLine at(StringRef Word = "") const {
    return {Path.str(), from(Word).front().Line};
  }

  Error checkKeys(ArrayRef<StringRef> Known) const {
    for (StringRef Key : keys())
      if (!llvm::is_contained(Known, Key))
        return malformed(at(Key),
                         llvm::toString(unknownName("key", Key, Known)));
    return Error::success();
  }

  /// A lone value stands for a list of one.
  ArrayRef<json::Value> list(StringRef Key) const {
    if (const json::Array *List = Entries.getArray(Key))
      return {List->data(), List->size()};
    const json::Value *Lone = Entries.get(Key);
    return {Lone, size_t(Lone != nullptr)};
  }

  /// Appends those that \p Key lists, none of which \p Names may have already.
  Error readNames(StringRef Key, std::vector<std::string> &Names) const {
    for (const json::Value &Element : list(Key)) {
      const StringRef Name = Element.getAsString().value_or("");
      if (Name.empty())
        return malformed(at(Key), "'" + Key +
                                      "' needs names in quotes, as in "
                                      "['first', 'second']");
      if (llvm::is_contained(Names, Name))
        return malformed(at(Key), "'" + Name + "' is listed twice");
      Names.emplace_back(Name);
    }
    return Error::success();
  }

  Expected<int64_t> number(StringRef Key, const json::Value *Value) const {
    const auto Number = Value ? Value->getAsInteger() : std::nullopt;
    if (!Number || *Number < -Domain::Largest || *Number > Domain::Largest)
      return malformed(at(Key), "'" + Key +
                                    "' needs a whole number, of at most 18 "
                                    "digits");
    return *Number;
  }

  Expected<Variable> readDomain(StringRef Name) const;

private:
  ArrayRef<uvl::Token> from(StringRef Word) const {
    const ArrayRef<uvl::Token> Rest = Tokens.drop_until(
        [&](const uvl::Token &T) { return T.unquoted() == Word; });
    return Rest.empty() || Word.empty() ? Tokens : Rest;
  }

  StringRef Path;
  ArrayRef<uvl::Token> Tokens;
};

/// Other attributes are for other tools.
static bool declaresDomain(const json::Value &Attribute) {
  const json::Object *Entries = Attribute.getAsObject();
  return Entries && llvm::any_of(*Entries, [](const auto &Entry) {
           return llvm::is_contained<StringRef>(
               {"min", "max", "values", BindingKey}, StringRef(Entry.first));
         });
}

Expected<Variable> Declarations::Source::readDomain(StringRef Name) const {
  auto Empty = [&](const Twine &Why) {
    return malformed(at(), "the domain of '" + Name + "' is empty: " + Why);
  };
  const json::Value *Min = Entries.get("min"), *Max = Entries.get("max");
  if (Entries.get("values") ? Min || Max : !Min || !Max)
    return malformed(at(), "'" + Name +
                               "' needs either 'min' and 'max', or 'values'");
  if (Min) {
    int64_t Low = 0, High = 0;
    if (Error E = number("min", Min).moveInto(Low))
      return E;
    if (Error E = number("max", Max).moveInto(High))
      return E;
    if (Low > High)
      return Empty("min " + Twine(Low) + " exceeds max " + Twine(High));
    return Variable{0, Domain(Low, High)};
  }

  const ArrayRef<json::Value> Listed = list("values");
  if (Listed.empty())
    return Empty("'values' lists none");
  if (Listed.front().getAsString()) {
    Variable Named{0, Domain(0, std::ssize(Listed) - 1)};
    if (Error E = readNames("values", Named.Names))
      return E;
    return Named;
  }
  std::vector<int64_t> Numbers;
  for (const json::Value &Element : Listed)
    if (Error E = number("values", &Element).moveInto(Numbers.emplace_back()))
      return E;
  return Variable{0, Domain(std::move(Numbers))};
}

Error Declarations::readStages(const Source &From, Staging &Into) const {
  const Source Lists = From.inner(StagesKey);
  if (Error E = Lists.checkKeys({"static", "dynamic"}))
    return E;
  if (Error E = Lists.readNames("static", Into.Stages))
    return E;
  Into.NumStatic = Into.Stages.size();
  if (Error E = Lists.readNames("dynamic", Into.Stages))
    return E;
  if (Into.Stages.empty())
    return malformed(Lists.at(), "there is no stage; " + StagesForm);
  return Error::success();
}

Expected<Item> Declarations::addItem(FeatureID ID, FeatureID Owner,
                                     const Source &From) {
  const std::vector<std::string> &Stages = Staged->Stages;
  const std::string Name = Model.Features[ID].Name;
  std::vector<std::string> Listed;
  if (!From.Entries.get(BindingKey))
    Listed = Stages;
  if (Error E = From.readNames(BindingKey, Listed))
    return E;
  if (Listed.empty())
    return malformed(From.at(BindingKey),
                     "'" + Name +
                         "' has no stage to be bound in; list one, or leave "
                         "'binding' out to allow all");
  std::vector<int64_t> Allowed;
  for (const std::string &Stage : Listed) {
    Allowed.push_back(llvm::find(Stages, Stage) - Stages.begin());
    if (Allowed.back() == std::ssize(Stages))
      return malformed(
          From.at(Stage),
          llvm::toString(unknownName("stage", Stage,
                                     llvm::to_vector_of<StringRef>(Stages))));
  }

  for (StringRef Key : {ResettableKey, PersistentKey})
    if (From.Entries.get(Key) && !From.Entries.getBoolean(Key))
      return malformed(From.at(Key),
                       "'" + Key + "' takes no value but true or false");
  const std::optional<bool> Resets = From.Entries.getBoolean(ResettableKey),
                            Persists = From.Entries.getBoolean(PersistentKey);
  if (Resets && Resets == Persists)
    return malformed(From.at(ResettableKey),
                     "'" + Name + "' is either persistent or resettable");

  Expected<FeatureID> Holder = Model.add(
      {.At = From.at(), .Has = Feature::Type::Integer, .IsAuxiliary = true});
  if (!Holder)
    return Holder.takeError();
  const Item Added{.ID = ID,
                   .Owner = Owner,
                   .Binding = {*Holder, Domain(std::move(Allowed)), Stages},
                   .IsResettable = Resets.value_or(Persists == false)};
  Model.Features[ID].IsDynamic =
      Staged->isDynamic(Added.Binding.Values.front());
  return Added;
}

/// The formulas of a variable take its domain for granted. A macro has to be
/// kept within it.
static Formula isInDomain(const Variable &V) {
  auto Between = [&](int64_t Low, int64_t High) {
    return Formula::all({Formula::reaches(V.Holder, Low),
                         !Formula::reaches(V.Holder, High + 1)});
  };
  if (V.Values.isRange())
    return Between(V.Values.front(), V.Values.back());
  std::vector<Formula> Each;
  for (uint64_t Index = 0; Index < V.Values.size(); ++Index)
    Each.push_back(Between(V.Values[Index], V.Values[Index]));
  return Formula::any(std::move(Each));
}

Error Declarations::addAttribute(FeatureID Owner, StringRef Key,
                                 const Source &From) {
  const std::string Name = Model.Features[Owner].Name + "." + Key.str();
  Expected<Variable> Value = From.readDomain(Name);
  if (!Value)
    return Value.takeError();
  if (Error E = Model
                    .add({.Name = Name,
                          .At = From.at(),
                          .Has = Feature::Type::Integer,
                          .UsualValue = Value->Values.front(),
                          .Attributes = From.Entries,
                          .IsAttribute = true})
                    .moveInto(Value->Holder))
    return E;
  Model.Groups.push_back({Owner, {Value->Holder}, 1, 1, From.at()});
  Model.Constraints.push_back({isInDomain(*Value), From.at(),
                               Name + " is " + Value->describeValues(),
                               Constraint::Origin::Mapping});
  Expected<Item> Added = addItem(Value->Holder, Owner, From);
  if (!Added)
    return Added.takeError();
  Added->Value = std::move(*Value);
  Staged->Items.push_back(std::move(*Added));
  return Error::success();
}

/// A mistyped key is a valid attribute, and would silently allow too much.
static void warnOfSlips(const auto &From, FeatureModel &Model) {
  for (StringRef Key : From.keys())
    if (const StringRef Meant =
            nearestName(Key, {BindingKey, ResettableKey, PersistentKey});
        !Meant.empty() && Meant != Key)
      Model.Warnings.push_back(
          {From.at(Key), ("gbt ignores the attribute '" + Key +
                          "'; did you mean '" + Meant + "'?")
                             .str()});
}

Error Declarations::add(FeatureID ID, ArrayRef<uvl::Token> Tokens) {
  const json::Value *Stages = Model.Features[ID].Attributes.get(StagesKey);
  const bool HasStages = Stages && Stages->getAsObject();
  if (ID == 0 && Stages && Stages->getAsArray())
    Model.Warnings.push_back(
        {Model.Features[ID].At, "gbt ignores this list; " + StagesForm.str()});
  if (ID == 0 && HasStages)
    Model.Staged = Staged = std::make_shared<Staging>();
  if (!Staged)
    return Error::success();

  // Adding to the model moves its features.
  const Feature Declared = Model.Features[ID];
  const Source From(Declared.Attributes, Declared.At.Path, Tokens);
  if (HasStages) {
    Staging Again;
    if (Error E = readStages(From, ID == 0 ? *Staged : Again))
      return E;
    if (ID != 0 && (Again.Stages != Staged->Stages ||
                    Again.NumStatic != Staged->NumStatic))
      return malformed(From.at(StagesKey),
                       "these stages differ from those of the root, at " +
                           placeOf(Model.Features[0].At));
  }
  Expected<Item> Added = addItem(ID, ID, From);
  if (!Added)
    return Added.takeError();
  Staged->Items.push_back(std::move(*Added));
  warnOfSlips(From, Model);
  for (StringRef Key : From.keys()) {
    if (!declaresDomain(*From.Entries.get(Key)))
      continue;
    if (Error E = addAttribute(ID, Key, From.inner(Key)))
      return E;
    warnOfSlips(From.inner(Key), Model);
  }
  return Error::success();
}

Error Declarations::checkAdded(const json::Object &Attributes,
                               const SourceLine &At) const {
  for (const auto &[Key, Value] : Attributes)
    if (Staged &&
        (declaresDomain(Value) ||
         llvm::is_contained<StringRef>(
             {BindingKey, ResettableKey, PersistentKey}, StringRef(Key))))
      return malformed(At, "binding times and domains belong in the imported "
                           "file, beside their feature");
  return Error::success();
}

} // namespace gbt::staged
