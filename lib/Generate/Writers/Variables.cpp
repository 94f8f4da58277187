// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Names, blocks and pointers. Filling.cpp puts values into them.

#include "Variables.h"
#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::writers {

using llvm::utostr;
using TypeKind = Type::Kind;
using ValueKind = Value::Kind;

bool contains(const Interface &Api, TypeIndex Index,
              llvm::function_ref<bool(const Type &)> Is) {
  const Type &Of = Api[Index];
  return Is(Of) ||
         (Of.Is == TypeKind::Array && contains(Api, Of.Element, Is)) ||
         llvm::any_of(Of.Fields, [&](const Member &Field) {
           return contains(Api, Field.Type, Is);
         });
}

bool hasDestructor(const Type &T) { return T.Destroy != NoIndex; }

bool hasConstField(const Type &T) {
  return llvm::any_of(T.Fields, [](const Member &M) { return M.IsConst; });
}

bool isStandard(const Interface &Api, const Type &Of, StringRef Name) {
  return llvm::any_of(Api.Types, [&](const Type &Same) {
    return Same.Canonical == Of.Canonical &&
           StringRef(Same.Before).starts_with("std::" + Name.str() + "<");
  });
}

Place Place::element(uint64_t Index) const {
  return {elementAt(Text, Index), Name + utostr(Index), 0, IsConst, IsVolatile};
}

std::string Place::start() const {
  return IsWrapped ? memberOf(Text, "data()") : Text;
}

Variables::Variables(Toolbox &Tools, const Interface &Api, const Test &Calls,
                     const Outcome &Expected, Script &Out)
    : Tools(Tools), Api(Api), Calls(Calls), Expected(Expected), Out(Out) {
  for (const auto &[Index, V] : Calls.Globals)
    noteUses(V, true);
  for (const Step &S : Calls.Steps)
    for (const Value &V : S.Arguments)
      noteUses(V, true);
  for (const StepOutcome &S : Expected.Steps) {
    noteUses(S.Result, false);
    for (const auto &[Id, V] : S.Blocks) {
      Mentioned.insert(Id);
      noteUses(V, false);
    }
    for (const auto &[Index, V] : S.Globals)
      noteUses(V, false);
  }
}

void Variables::noteUses(const Value &V, bool IsInput) {
  if (V.Is == ValueKind::Result)
    UsedResults.insert(V.Id);
  if (V.Is == ValueKind::Alias || V.Is == ValueKind::Output) {
    Mentioned.insert(V.Id);
    if (IsInput)
      Aliased.insert(V.Id);
  }
  for (const Value &Part : V.Parts)
    noteUses(Part, IsInput);
}

std::string Variables::freshName(StringRef Wish) {
  // Names with underscores in front belong to the implementation.
  Wish = Wish.trim('_');
  if (Wish.empty() || llvm::isDigit(Wish[0]))
    Wish = "value";
  std::string Name = Wish.str();
  if (!Tools.isFree(Name))
    Name.insert(0, "the_");
  const std::string Stem = Name + (llvm::isDigit(Name.back()) ? "_" : "");
  for (unsigned Number = 2; !Tools.isFree(Name) || !Names.insert(Name).second;
       ++Number)
    Name = Stem + utostr(Number);
  return Name;
}

std::string Variables::nameFor(TypeIndex Index) const {
  const Type &Of = Api[Index];
  if (Of.isIndirect() || Of.Is == TypeKind::Array)
    return Api[Of.Element].IsText ? "text" : nameFor(Of.Element);
  if (Of.Is == TypeKind::Stream)
    return "stream";
  if (Of.Is == TypeKind::Container)
    return Of.IsText ? "text" : "items";
  if (Of.Is < TypeKind::Struct || Of.Before.empty())
    return "value";
  StringRef Name = StringRef(Of.Before).split('<').first.rtrim();
  Name = Name.substr(Name.find_last_of(": ") + 1);
  Name.consume_back("_t");
  std::string Result;
  for (auto [At, C] : llvm::enumerate(Name)) {
    // Words start at the D of XMLDocument, and at the B of RingBuffer.
    if (At > 1 && llvm::isUpper(C) && Name[At - 1] != '_' &&
        (llvm::isLower(Name[At - 1]) ||
         (At + 1 < Name.size() && llvm::isLower(Name[At + 1]))))
      Result += '_';
    if (llvm::isAlnum(C) || C == '_')
      Result += llvm::toLower(C);
  }
  return Result;
}

Place Variables::field(const Place &Whole, const Type &Of,
                       const Member &Field) const {
  Place Result{Whole.Text, Field.Name, Field.BitWidth,
               Whole.IsConst || Field.IsConst, Whole.IsVolatile};
  const Type &Part = Api[Field.Type];
  auto IsHidden = [&](const Member &Inner) {
    return !Inner.Name.empty() && llvm::any_of(Of.Fields, [&](const Member &M) {
      return M.Name == Inner.Name;
    });
  };
  if (!Field.Name.empty())
    Result.Text = memberOf(Whole.Text, Field.Name);
  else if (Part.Is == TypeKind::Array)
    Result = {Whole.Text,     Whole.Name,       0,
              Result.IsConst, Whole.IsVolatile, true};
  else if (!Part.Before.empty() && llvm::any_of(Part.Fields, IsHidden))
    Result.Text = Tools.cast(declarator(Part, "&"), Whole.Text);
  return Result;
}

Variables::Block *Variables::block(BlockId Id) {
  auto Found = Blocks.find(Id);
  return Found == Blocks.end() ? nullptr : &Found->second;
}

void Variables::statement(const Twine &Text) {
  Out.Statements.push_back({Line::Kind::Code, (Text + ";").str()});
}

Ready Variables::declare(const Twine &Text, Ready Needs, bool HasDestructor) {
  if (Needs > Ready::Early || HasDestructor) {
    statement(Text);
    return Ready::Late;
  }
  Out.Declarations.push_back({Line::Kind::Code, (Text + ";").str()});
  return Ready::Early;
}

std::string Variables::declaration(Shape Of, StringRef Name) const {
  const std::string Full =
      Name.str() + (Of.Count ? "[" + utostr(*Of.Count) + "]" : "");
  return Api[Of.Type].Is == TypeKind::Void ? "unsigned char " + Full
                                           : declarator(Api[Of.Type], Full);
}

void Variables::finishValues() {
  llvm::append_range(Out.Statements, std::exchange(Postponed, {}));
}

void Variables::closeStreams() {
  for (const std::string &Name : Streams)
    statement(callOf(Tools.use("fclose"), Name));
}

void Variables::declareResult(size_t Step, StringRef Name,
                              StringRef Definition) {
  const TypeIndex Index = Api.Callables[Calls.Steps[Step].Callee].Result;
  const Type &Of = Api[Index];
  std::string Declaration = declarator(Of, Name);
  if (Of.Before.empty())
    Declaration = (Tools.IsCXX && Tools.IsModern
                       ? Of.Is == TypeKind::Reference ? "auto &&" : "auto "
                       : "__typeof__(" + Definition.substr(3).str() + ") ") +
                  Name.str();
  Ready When = Ready::Late;
  if (Tools.IsCXX) {
    statement(Declaration + Definition);
  } else if (Out.Statements.empty()) {
    When = declare(Declaration + Definition, Ready::Early);
  } else if (contains(Api, Index, hasConstField)) {
    Out.Statements.push_back({Line::Kind::Open});
    statement(Declaration + Definition);
  } else {
    declare(Declaration, Ready::Always);
    statement(Name + Definition);
  }
  Results[Step] = {Name.str(), When};
}

bool isVoidPointer(const Interface &Api, const Type &Of) {
  return Api[Api[Of.Canonical].Element].Is == TypeKind::Void;
}

static Pointer pointerIn(const Interface &Api, const Type &Of, Operand Holder) {
  return {std::move(Holder), isVoidPointer(Api, Of) ? NoIndex : Of.Element,
          Of.IsElementConst};
}

Pointer Variables::result(size_t Step) const {
  auto Found = Results.find(Step);
  if (Found == Results.end())
    return {};
  const auto &[Name, When] = Found->second;
  const TypeIndex Index = Api.Callables[Calls.Steps[Step].Callee].Result;
  const Type &Of = Api[Index];
  if (Of.Is == TypeKind::Pointer)
    return pointerIn(Api, Of, Found->second);
  if (Of.Is == TypeKind::Reference)
    return {{addressOf(Name), When}, Of.Element, Of.IsElementConst};
  return {{addressOf(Name), When}, Index};
}

Pointer Variables::makeStream(const Type &Of, const Value &V,
                              const Place &For) {
  std::string Contents = stringLiteral(V.Bytes);
  if (!fitsLiteral(Tools, V.Bytes.size()))
    Contents = constantArray("contents", Api[0], V);
  const std::string Name = freshName(For.Name.empty() ? "stream" : For.Name);
  declare(
      Tools.use("FILE") + " *" + Name + " = " +
          callOf(Tools.use("stream_with"), {Contents, utostr(V.Bytes.size())}),
      Ready::Early);
  if (!Expected.Released.count(V.Id))
    Streams.push_back(Name);
  return (Blocks[V.Id] = {{{Name, Ready::Early}, Of.Element}}).Start;
}

Pointer Variables::makeHeapBlock(Shape Of, const Value &V, StringRef Name,
                                 Outcome::Release How) {
  const Type &Element = Api[Of.Type];
  const bool IsBytes = Element.Is == TypeKind::Void;
  const std::string Star = Element.After.empty() || Element.After[0] == ')'
                               ? "*" + Name.str()
                               : "(*" + Name.str() + ")";
  const std::string Declaration = declaration({Of.Type}, Star) + " = ";
  const std::string Spelling = IsBytes ? "unsigned char" : declarator(Element);
  const Value Whole = Of.Count ? V : elementOf(V, Element, 0);
  const Place At{Of.Count ? Name.str() : objectAt(Name), Name.str()};
  Block &Made = Blocks[V.Id];
  Made = {{{Name.str(), Ready::NotYet}, IsBytes ? NoIndex : Of.Type},
          !Of.Count,
          V.Bytes};
  const bool IsFixed = contains(Api, Of.Type, needsInitializer);
  HeapBlocks.insert(Name);
  const std::string Count = utostr(Of.Count.value_or(1));
  if (How == Outcome::Release::Free) {
    std::string Size = "sizeof *" + Name.str();
    if (Of.Count)
      Size = strideOf(Element) == 1 ? Count : Count + " * " + Size;
    std::string Memory = callOf(Tools.use("heap_block"), Size);
    if (Tools.IsCXX)
      Memory = Tools.cast(
          IsBytes ? "unsigned char *" : declarator(Element, "*"), Memory);
    Made.Start.When = declare(Declaration + Memory, Ready::Early);
    if (!IsFixed) {
      assign(Of, Whole, At, /*IsZeroed=*/true);
      return Made.Start;
    }
    const std::string Model = freshName(Name.str() + "_value");
    bool IsConst = false;
    makeVariable(Of, Whole, Model, IsConst);
    statement(callOf(Tools.use("copy_bytes"),
                     {Name.str(), "&" + Model, "sizeof " + Model}));
    postponeFrom(Out.Statements.size() - 1);
    return Made.Start;
  }
  const std::string New =
      "new " + Spelling + (Of.Count ? "[" + Count + "]" : "");
  if (IsFixed || (!Of.Count && Element.isScalar())) {
    Ready Needs = Ready::Early;
    std::string Text = initializer(Of, Whole, At, Needs);
    if (Text[0] != '{')
      Text = "(" + Text + ")";
    Made.Start.When = declare(Declaration + New + Text, Needs);
    return Made.Start;
  }
  Made.Start.When = declare(Declaration + New + "()", Ready::Early);
  assign(Of, Whole, At, !contains(Api, Of.Type, hasInitializers));
  return Made.Start;
}

Pointer Variables::makeBlock(const Type &Of, const Value &V, const Place &For) {
  const Type &Element = Api[Of.Element];
  if (Element.Is == TypeKind::Stream)
    return makeStream(Of, V, For);
  const size_t Count = countOf(V, Element);
  const bool IsBytes = Element.Is == TypeKind::Void;
  const bool IsText = Element.IsText && Element.isScalar();
  const auto Released = Expected.Released.find(V.Id);
  const bool IsReleased = Released != Expected.Released.end();
  bool IsConst = Of.IsElementConst && !Aliased.count(V.Id) &&
                 !Expected.Written.count(V.Id) && !IsReleased;

  // Equal literals may share their address, which two blocks do not.
  const StringRef Text = StringRef(V.Bytes).drop_back(!V.Bytes.empty());
  if (IsText && IsConst && Of.Is == TypeKind::Pointer &&
      !Mentioned.count(V.Id) && !V.Bytes.empty() && !V.Bytes.back() &&
      !Text.ends_with(StringRef("\0\0", 2)) &&
      stringLiteral(Text).size() <= 50 && Literals.insert(Text).second)
    return {{stringLiteral(Text)}, Of.Element, true};

  const std::string Name = freshName(!For.Name.empty() ? For.Name
                                     : IsText          ? "text"
                                     : IsBytes         ? "bytes"
                                                       : nameFor(Of.Element));
  if (!IsBytes && (Element.Before.empty() || !Element.Size)) {
    // Nothing but its address and its zeros can matter.
    const std::string Words = utostr(Count * strideOf(Element) / 8 + 2);
    declare(IsReleased
                ? "void *" + Name + " = " +
                      callOf(Tools.use("heap_block"), "8 * " + Words)
                : Tools.use("size_t") + " " + Name + "[" + Words + "] = {0}",
            Ready::Early);
    return (Blocks[V.Id] = {{{Name, Ready::Early}}}).Start;
  }
  Shape Whole{Of.Element};
  if (IsReleased ? Released->second != Outcome::Release::Delete &&
                       (Count != 1 || IsText || IsBytes ||
                        Released->second == Outcome::Release::DeleteArray)
                 : Count != 1 || Of.Is == TypeKind::Array ||
                       (Of.Is == TypeKind::Pointer && (IsText || IsBytes)))
    Whole.Count = Count;
  if (IsReleased)
    return makeHeapBlock(Whole, V, Name, Released->second);

  Block &Made = Blocks[V.Id];
  Made = {{{Whole.Count ? Name : addressOf(Name), Ready::NotYet},
           IsBytes ? NoIndex : Of.Element},
          !Whole.Count,
          V.Bytes};
  const Block Before = Made;
  const Ready When = makeVariable(
      Whole, Whole.Count ? V : elementOf(V, Element, 0), Name, IsConst, V.Id);
  // Blocks without an Id all have the same entry.
  Made = Before;
  Made.Start.When = When;
  Made.Start.IsConst = IsConst;
  return Made.Start;
}

Pointer Variables::target(const Type &Of, const Value &V, const Place &For) {
  if (V.Is == ValueKind::Block)
    return makeBlock(Of, V, For);
  if (V.Is == ValueKind::Result)
    return result(V.Id);
  if (V.Is == ValueKind::Function) {
    const std::string &Name = Api.Callables[V.Id].Spelling;
    return {{Of.Is == TypeKind::Reference ? addressOf(Name) : Name},
            Of.Element,
            Of.IsElementConst};
  }
  const Block *Known = block(V.Id);
  if (!Known || (V.Is != ValueKind::Alias && V.Is != ValueKind::Output))
    return {};
  Pointer Result = Known->Start;
  if (V.Is == ValueKind::Output)
    return pointerIn(
        Api, Api[Result.To],
        {Known->IsSingle ? objectAt(Result.Text) : elementAt(Result.Text, 0),
         Ready::Late});
  if (V.Bits)
    Result.Text += " + " + utostr(V.Bits);
  return Result;
}

Pointer Variables::converted(Pointer From, const Type &To, bool IsExact) {
  const bool IsToVoid = To.Is == TypeKind::Pointer && isVoidPointer(Api, To);
  const bool IsFromVoid = From.To == NoIndex;
  const bool IsSame = IsToVoid || IsFromVoid
                          ? IsToVoid && IsFromVoid && !IsExact
                          : Api.isSame(From.To, To.Element);
  const bool Converts =
      IsSame || IsToVoid || (!IsFromVoid && Api.offsetOf(To.Element, From.To));
  const bool DropsConst = From.IsConst && !To.IsElementConst;
  if ((Converts && !DropsConst &&
       (!IsExact || (IsSame && From.IsConst == To.IsElementConst))) ||
      To.Before.empty())
    return From;
  const bool IsObject = To.Is == TypeKind::Reference;
  // An rvalue is made of it later.
  const std::string Spelling =
      !IsObject ? declarator(To)
      : Api[To.Element].After.empty() && !Api[To.Element].isIndirect()
          ? (To.IsElementConst ? "const " : "") +
                declarator(Api[To.Element], "&")
          : declarator(To);
  std::string Text = IsObject && !IsFromVoid ? objectAt(From.Text) : From.Text;
  if (!Tools.IsCXX)
    Text = Tools.cast(
        Spelling, DropsConst ? Tools.cast(Tools.use("size_t"), Text) : Text);
  else if (IsObject && IsFromVoid)
    Text = "*" + Tools.cast(declarator(Api[To.Element], "*"), Text,
                            "reinterpret_cast");
  else {
    if (DropsConst)
      Text = Tools.cast(IsFromVoid
                            ? "void *"
                            : declarator(Api[From.To], IsObject ? "&" : "*"),
                        Text, "const_cast");
    if (!Converts || !DropsConst || (IsExact && !IsSame))
      Text = Tools.cast(
          Spelling, Text,
          Converts || (!IsFromVoid && Api.offsetOf(From.To, To.Element))
              ? "static_cast"
              : "reinterpret_cast");
  }
  return {{IsObject ? addressOf(Text) : Text, From.When},
          IsToVoid ? NoIndex : To.Element,
          To.IsElementConst};
}

Operand Variables::operand(TypeIndex Index, const Value &V, const Place &For,
                           bool IsExact) {
  const Type &Of = Api[Index];
  if (Of.isIndirect()) {
    const Pointer Found = target(Of, V, For);
    if (Found.Text.empty())
      return {IsExact ? Tools.cast(declarator(Of), Tools.null())
                      : Tools.null()};
    Operand Result = converted(Found, Of, IsExact);
    if (Of.Is == TypeKind::Pointer)
      return Result;
    Result.Text = objectAt(Result.Text);
    if (Of.IsMoved && Tools.IsModern) {
      Tools.include("<utility>");
      Result.Text = callOf("std::move", Result.Text);
    }
    return Result;
  }
  if (V.Is == ValueKind::Result) {
    const Pointer From = result(V.Id);
    std::string Text = objectAt(From.Text);
    if (IsExact && !Api.isSame(From.To, Index))
      Text = Tools.cast("const " + declarator(Of, "&"), Text);
    // Later steps may change the object.
    return {Text, Ready::Late};
  }
  if (Of.Is == TypeKind::Container)
    return container(Of, V, For);
  if (!Of.isScalar())
    return {Tools.IsCXX ? "{}" : "{0}"};
  std::string Text =
      scalarLiteral(Tools, Of, V.Bits, {For.BitWidth, For.Name, IsExact});
  if (Tools.IsCXX && Of.Is == TypeKind::Enum && Of.Before.empty() &&
      !For.Text.empty() && !llvm::isAlpha(Text[0]))
    Text = Tools.cast("__typeof__(" + For.Text + ")", Text);
  return {Text};
}

std::string Variables::argument(const Member &Parameter, const Value &V,
                                bool IsExact) {
  const Type &Of = Api[Parameter.Type];
  if (Of.isScalar() || Of.isIndirect() || V.Is == ValueKind::Result)
    return operand(Parameter.Type, V, {"", Parameter.Name}, IsExact).Text;
  if (Of.Before.empty())
    return "{}";
  const std::string Name = freshName(
      Parameter.Name.empty() ? nameFor(Parameter.Type) : Parameter.Name);
  bool IsConst = false;
  makeVariable({Parameter.Type}, V, Name, IsConst);
  return Name;
}

void Variables::setGlobal(const Global &G, const Value &V) {
  const StringRef Name = G.Name;
  std::string Hint = Name.substr(Name.rfind(':') + 1).str();
  if (G.Is == Global::Kind::Register)
    Hint = "flags";
  if (G.Is != Global::Kind::Queue) {
    if (Api[G.Type].isIndirect() && !Hint.empty())
      Hint += "_target";
    return assign({G.Type}, V, {G.Name, Hint, 0, false, G.IsVolatile},
                  /*IsZeroed=*/false);
  }
  if (V.Is != ValueKind::Block)
    return;
  const Type Values{
      .Is = TypeKind::Array, .Element = G.Type, .IsElementConst = true};
  StringRef Stem = Hint;
  Stem.consume_front("stub_");
  Stem.consume_back("_queue");
  const Pointer First = makeBlock(Values, V, {"", Stem.str() + "_values"});
  statement(callOf(Tools.use("stub_gives"), {"&" + G.Name, First.Text,
                                             utostr(countOf(V, Api[G.Type]))}));
}

} // namespace gbt::writers
