// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StubText.h"
#include "Abilities.h"
#include "Lengths.h"
#include "Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::formatv;

/// A function with such a word in its name only reads through its pointers.
constexpr StringRef ConsumingWords =
    "write send sendto put puts print log free set transmit tx destroy release";
/// One with such a word returns how much of its buffer it has dealt with.
constexpr StringRef CountingWords =
    "read pread readlink recv recvfrom receive write pwrite send sendto";
/// The words that a stub gives for a `void *`, whose size it cannot know.
constexpr unsigned WordsOfMemory = 64;

std::string asIdentifier(StringRef Text) {
  std::string Name;
  for (char Letter : Text)
    if (llvm::isAlnum(Letter))
      Name += Letter;
    else if (!Name.empty() && Name.back() != '_')
      Name += '_';
  return StringRef(Name).rtrim('_').str();
}

namespace {

class StubWriter {
public:
  StubWriter(Draft &D, const StubForm &Form)
      : D(D), AST(D.Unit.AST), Form(Form), F(Form.Function),
        Signature(*Form.Signature->castAs<FunctionType>()),
        Result(Signature.getReturnType().getUnqualifiedType()) {}

  std::optional<StubText> run();

private:
  std::string localName(const Twine &Wish);
  void nameParameters();
  std::optional<std::string> head() const;
  std::string initialisers();
  std::string argumentsFor(QualType T);
  std::string declare(QualType T, const Twine &Name) const;
  std::string convert(QualType To, const Twine &Value) const;
  std::string draw(QualType T, const Twine &Queue, StringRef Local);
  std::string valueOr0(QualType T, StringRef Drawn);
  bool canQueue(QualType T) const;
  bool isPlainOutput(QualType T) const;
  void countBuffer();
  void fillBuffer(size_t Position, QualType Element);
  void writeOutput(size_t Position);
  void returnMemory();
  void returnReference();
  void returnResult();
  std::string use(size_t Position) {
    Used.insert(Position);
    return Parameters[Position].Name;
  }

  Draft &D;
  const ASTContext &AST;
  const StubForm &Form;
  const FunctionDecl *F;
  const FunctionType &Signature;
  const QualType Result;

  std::vector<Sibling> Parameters;
  std::vector<uint32_t> Lengths;
  llvm::StringSet<> Locals;
  llvm::DenseSet<size_t> Used;
  /// The local that holds the result, if that counts the elements of a buffer.
  std::string Count;
  /// C89 wants the former first.
  std::vector<std::string> Definitions, Statements;
  std::vector<GlobalIndex> Queues;
};

} // namespace

std::string StubWriter::localName(const Twine &Wish) {
  std::string Name = Wish.str();
  for (unsigned Number = 2; D.Taken.contains(Name) || Locals.contains(Name);
       ++Number)
    Name = (Wish + Twine(Number)).str();
  Locals.insert(Name);
  return Name;
}

void StubWriter::nameParameters() {
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Signature);
  if (!Prototype)
    return;
  for (auto [Position, T] : llvm::enumerate(Prototype->getParamTypes())) {
    const ParmVarDecl *Declared = F ? F->getParamDecl(Position) : nullptr;
    // The system's names are reserved ones.
    const StringRef Name = Declared ? Declared->getName().ltrim('_') : "";
    const bool IsUsable = !Name.empty() && llvm::isAlpha(Name.front()) &&
                          !AST.Idents.get(Name).isKeyword(AST.getLangOpts());
    Parameters.push_back(
        {IsUsable ? localName(Name) : localName("arg" + Twine(Position + 1)), T,
         Declared});
  }
  Lengths = findLengths(AST, Parameters, nullptr);
}

std::optional<std::string> StubWriter::head() const {
  const Speller Spell{D.Unit, D.Asked.Hidden,
                      isa_and_nonnull<CXXMethodDecl>(F)};
  std::vector<QualType> Types;
  std::vector<std::string> Names;
  for (const Sibling &Parameter : Parameters) {
    // gcc warns unless an array is declared as one again.
    const bool IsArray = Parameter.Declared &&
                         Parameter.Declared->getOriginalType()->isArrayType() &&
                         Spell.type(Parameter.Declared->getOriginalType());
    Types.push_back(IsArray ? Parameter.Declared->getOriginalType()
                            : Parameter.Type);
    Names.push_back(Parameter.Name);
  }
  std::optional<std::string> List = Spell.parameters(Signature, Types, Names);
  std::optional<Declarator> Returned = Spell.type(Signature.getReturnType());
  if (!List || !Returned)
    return std::nullopt;
  if (!D.Unit.IsCXX && *List == "()")
    List = "(void)";
  if (isa_and_nonnull<CXXDestructorDecl>(F) &&
      F->getExceptionSpecSourceRange().isInvalid())
    List = "()";
  if (isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(
          F))
    return Form.DefinedAs + *List;
  return Returned->declare(Form.DefinedAs + *List);
}

/// What a constructor can initialise a base or member of the type \p T with.
std::string StubWriter::argumentsFor(QualType T) {
  auto Passed = [&](QualType Wanted) -> std::string {
    for (auto [Position, Parameter] : llvm::enumerate(Parameters))
      if (AST.hasSameUnqualifiedType(Parameter.Type.getNonReferenceType(),
                                     Wanted.getNonReferenceType()))
        return use(Position);
    const QualType Value = Wanted.getNonReferenceType().getUnqualifiedType();
    return Value->isScalarType()
               ? convert(Value, "0")
               : D.Spell.type(Value).value_or(Declarator()).alone() + "()";
  };
  if (T->isReferenceType())
    return Passed(T);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  const CXXConstructorDecl *Simplest = nullptr;
  if (Class)
    for (const CXXConstructorDecl *Each : constructorsOf(D.Unit, *Class))
      if (Each->getAccess() != AS_private && !Each->isCopyOrMoveConstructor() &&
          (!Simplest || Each->getMinRequiredArguments() <
                            Simplest->getMinRequiredArguments()))
        Simplest = Each;
  SmallVector<std::string> Arguments;
  if (Simplest)
    for (const ParmVarDecl *Parameter :
         Simplest->parameters().take_front(Simplest->getMinRequiredArguments()))
      Arguments.push_back(Passed(Parameter->getType()));
  return llvm::join(Arguments, ", ");
}

std::string StubWriter::initialisers() {
  const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(F);
  if (!Constructor || Constructor->getParent()->isUnion())
    return "";
  const CXXRecordDecl &Class = *Constructor->getParent();
  SmallVector<std::string> List;
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (std::optional<Declarator> Name = D.Spell.type(Base.getType()))
      List.push_back(Name->alone() + "(" + argumentsFor(Base.getType()) + ")");
  for (const FieldDecl *Field : Class.fields())
    if (Field->getIdentifier() && !Field->hasInClassInitializer())
      List.push_back(formatv("{0}({1})", Field->getName(),
                             argumentsFor(Field->getType())));
  return List.empty() ? "" : " : " + llvm::join(List, ", ");
}

std::string StubWriter::declare(QualType T, const Twine &Name) const {
  return D.Spell.type(T)->declare(Name);
}

std::string StubWriter::convert(QualType To, const Twine &Value) const {
  const std::string Name = D.Spell.type(To).value_or(Declarator()).alone();
  return (D.Unit.IsCXX ? "static_cast<" + Name + ">(" + Value + ")"
                       : "(" + Name + ")" + Value)
      .str();
}

/// The definition of \p Local, which points to the next value of a new queue.
std::string StubWriter::draw(QualType T, const Twine &Queue, StringRef Local) {
  Queues.push_back(D.addQueue(Form.Stem + "_" + Queue, addType(D, T)));
  const QualType Pointer = AST.getPointerType(T.withConst());
  const std::string Left = declare(Pointer, Local) + " =";
  const std::string Right =
      convert(Pointer, formatv("stub_next(&{0}, sizeof *{1})",
                               D.Api.Globals[Queues.back()].Name, Local));
  return Left + (Left.size() + Right.size() < 77 ? " " : "\n      ") + Right +
         ";";
}

std::string StubWriter::valueOr0(QualType T, StringRef Drawn) {
  std::string Zero = T->isEnumeralType() ? convert(T, "0") : "0";
  if (T->isRecordType() && D.Unit.IsCXX && !T.isTrivialType(AST)) {
    Zero = D.Spell.type(T)->alone() + "()";
  } else if (T->isRecordType()) {
    Zero = localName("zero");
    Definitions.push_back("static " + declare(T, Zero) + ";");
  }
  return formatv("{0} ? *{0} : {1}", Drawn, Zero);
}

bool StubWriter::canQueue(QualType T) const {
  return D.Spell.type(T) && isComplete(D.Unit, T) && !T->isArrayType() &&
         isData(D, T) && kindOf(D, T) != Type::Kind::Opaque &&
         kindOf(D, T) != Type::Kind::Stream && canCopy(D.Unit, T);
}

/// A value without pointers, which may be overwritten as a whole.
bool StubWriter::isPlainOutput(QualType T) const {
  T = AST.getBaseElementType(T);
  if (T.isConstQualified() || T.isVolatileQualified())
    return false;
  const Type::Kind Is = kindOf(D, T);
  if (Is != Type::Kind::Struct && Is != Type::Kind::Union)
    return Type{Is}.isScalar();
  return T.isTriviallyCopyableType(AST) &&
         llvm::all_of(T->getAsRecordDecl()->fields(), [&](const auto *Field) {
           return isPlainOutput(Field->getType());
         });
}

/// A function such as `read` returns no more than it was asked for.
void StubWriter::countBuffer() {
  const auto Buffer =
      llvm::find_if(Lengths, [](uint32_t Length) { return Length != NoIndex; });
  if (Buffer == Lengths.end() || kindOf(D, Result) != Type::Kind::Integer ||
      !hasWord(Form.Stem, CountingWords) || !canQueue(Result))
    return;
  const std::string Drawn = localName("result"), Length = use(*Buffer);
  Count = localName("count");
  Definitions.push_back(draw(Result, "queue", Drawn));
  Definitions.push_back(declare(Result, Count) + " = " +
                        valueOr0(Result, Drawn) + ";");
  const QualType Wide = Parameters[*Buffer].Type->isSignedIntegerType()
                            ? AST.LongTy
                            : AST.UnsignedLongTy;
  Statements.push_back(formatv("if ({0} > 0 && {1} > {2})\n    {0} = {3};",
                               Count, convert(Wide, Count),
                               convert(Wide, Length), convert(Result, Length)));
  if (Form.Is == Stub::Kind::System && Result->isSignedIntegerType())
    Statements.push_back(formatv("if ({0} < 0)\n    {0} = -1;", Count));
}

void StubWriter::fillBuffer(size_t Position, QualType Element) {
  const std::string Name = use(Position), Index = localName("i");
  const std::string Next = localName("next");
  const std::string Length = Count.empty() ? use(Lengths[Position]) : Count;
  const QualType Counter =
      Count.empty() ? Parameters[Lengths[Position]].Type : Result;
  std::string Buffer = Name;
  if (Element->isVoidType()) {
    Element = AST.UnsignedCharTy;
    Buffer = "(" + convert(AST.getPointerType(Element), Name) + ")";
  }
  // Text whose length the result does not tell must end within the buffer.
  const bool IsText = Count.empty() && AST.hasSameType(Element, AST.CharTy);
  Definitions.push_back(declare(Counter.getUnqualifiedType(), Index) + ";");
  Statements.push_back(
      formatv("for ({0} = 0; {0} < {1}; ++{0}) {{\n    {2}\n    {3}[{0}] = "
              "{4}{5};\n  }",
              Index, Length, draw(Element, Name + "_queue", Next), Buffer,
              IsText ? formatv("{0} + 1 < {1} && ", Index, Length).str() : "",
              valueOr0(Element, Next)));
}

void StubWriter::writeOutput(size_t Position) {
  const QualType T = Parameters[Position].Type;
  const QualType Target = T->getPointeeType();
  if (!(T->isPointerType() || T->isLValueReferenceType()) ||
      Target.isConstQualified() || Target.isVolatileQualified())
    return;
  // Even such a function tells of errors and sizes through a pointer.
  if (hasWord(Form.Stem, ConsumingWords) &&
      (Lengths[Position] != NoIndex || !Target->isIntegerType() ||
       Target->isCharType()))
    return;
  if (Lengths[Position] != NoIndex) {
    // Without names, a `void *` may as well be a context.
    if (Target->isVoidType() ? F != nullptr
                             : Target->isScalarType() && isPlainOutput(Target))
      fillBuffer(Position, Target);
    return;
  }
  const bool IsHandle =
      Target->isVoidPointerType() ||
      (Target->isPointerType() && Target->getPointeeType()->isRecordType());
  // A struct with pointers may be in use, unless this is what sets it up.
  const bool SetsUp = StringRef(Form.Stem).contains_insensitive("init") &&
                      !StringRef(Form.Stem).contains_insensitive("deinit") &&
                      Target->isRecordType() && isComplete(D.Unit, Target) &&
                      Target.isTriviallyCopyableType(AST) &&
                      !Target->castAs<RecordType>()->hasConstFields();
  if (!canQueue(Target) || AST.hasSameType(Target, AST.CharTy) ||
      !(IsHandle || SetsUp || isPlainOutput(Target) ||
        (T->isReferenceType() && kindOf(D, Target) == Type::Kind::Container &&
         Target.isDestructedType())))
    return;

  const std::string Name = use(Position), Drawn = localName(Name + "_value");
  Definitions.push_back(draw(Target, Name + "_queue", Drawn));
  const bool MayBeNull =
      T->isPointerType() && !(F && refusesNull(*F, Position));
  Statements.push_back(
      formatv("{0}{1}{2} = {3};", MayBeNull ? "if (" + Name + ")\n    " : "",
              T->isPointerType() ? "*" : "", Name, valueOr0(Target, Drawn)));
}

/// Gives a block only if it is as large as the integers may have asked for.
void StubWriter::returnMemory() {
  SmallVector<size_t> Sizes;
  bool TakesMemory = false;
  for (auto [Position, Parameter] : llvm::enumerate(Parameters)) {
    TakesMemory |= Parameter.Type->isVoidPointerType();
    if (kindOf(D, Parameter.Type) == Type::Kind::Integer)
      Sizes.push_back(Position);
  }
  // One that acts as realloc would have to keep the contents.
  if (TakesMemory && Sizes.size() == 1)
    return Statements.push_back("return 0;");

  const std::string Drawn = localName("result");
  Definitions.push_back(
      draw(AST.getPointerType(AST.getConstantArrayType(
               AST.UnsignedLongTy, llvm::APInt(64, WordsOfMemory), nullptr,
               ArraySizeModifier::Normal, 0)),
           "queue", Drawn));
  SmallVector<std::string> Factors;
  for (size_t Position : Sizes)
    Factors.push_back(convert(AST.DoubleTy, use(Position)));
  Statements.push_back(formatv("return {0}{1} ? *{0} : 0;", Drawn,
                               Factors.empty()
                                   ? ""
                                   : " && " + llvm::join(Factors, " * ") +
                                         " <= sizeof **" + Drawn));
}

constexpr StringRef GiveUp = "for (;;)\n    stub_ran_out();";

void StubWriter::returnReference() {
  const QualType Target = Result->getPointeeType().getUnqualifiedType();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  auto Fits = [&](QualType T) {
    return AST.hasSameUnqualifiedType(T, Target) &&
           (!T.isConstQualified() ||
            Result->getPointeeType().isConstQualified());
  };
  if (Result->isRValueReferenceType())
    return Statements.push_back(GiveUp.str());
  if (Method && Method->isInstance() &&
      Fits(Method->getFunctionObjectParameterType()))
    return Statements.push_back("return *this;");
  for (auto [Position, Parameter] : llvm::enumerate(Parameters))
    if (Target->isRecordType() && Parameter.Type->isLValueReferenceType() &&
        kindOf(D, Target) == Type::Kind::Class &&
        Fits(Parameter.Type->getPointeeType()))
      return Statements.push_back("return " + use(Position) + ";");
  if (!D.Spell.type(Target) || !canMakeByDefault(D.Unit, Target))
    return Statements.push_back(GiveUp.str());

  const std::string Kept = localName("kept"), Drawn = localName("result");
  Definitions.push_back("static " + declare(Target, Kept) + ";");
  if (canQueue(Target)) {
    Definitions.push_back(draw(Target, "queue", Drawn));
    Statements.push_back(Kept + " = " + valueOr0(Target, Drawn) + ";");
  }
  Statements.push_back("return " + Kept + ";");
}

void StubWriter::returnResult() {
  if (Result->isVoidType())
    return;
  if (!Count.empty())
    return Statements.push_back("return " + Count + ";");
  if (Result->isReferenceType())
    return returnReference();
  if (Result->isVoidPointerType())
    return returnMemory();
  if (!canQueue(Result)) {
    const Speller Spell{D.Unit, D.Asked.Hidden, /*IgnoresAccess=*/true};
    return Statements.push_back(D.Unit.IsCXX && canMakeByDefault(D.Unit, Result)
                                    ? "return " + Spell.type(Result)->alone() +
                                          "();"
                                : Result->isScalarType() ? "return 0;"
                                                         : GiveUp.str());
  }

  const std::string Drawn = localName("result");
  Definitions.push_back(draw(Result, "queue", Drawn));
  if (Form.Is == Stub::Kind::Nondet)
    Statements.push_back("if (!" + Drawn + ")\n    stub_ran_out();");
  std::string Value = valueOr0(Result, Drawn);
  if (Form.Is == Stub::Kind::System &&
      llvm::is_contained({"rand", "random", "lrand48"}, Form.Stem))
    Value = "(" + Value + ") & 0x7fffffff";
  Statements.push_back("return " + Value + ";");
}

std::optional<StubText> StubWriter::run() {
  nameParameters();
  std::optional<std::string> Head = head();
  if (!Head)
    return std::nullopt;
  std::string Text = *Head + initialisers() + " {\n";

  if (Form.Is == Stub::Kind::Assume && !Parameters.empty()) {
    Statements.push_back("if (!" + use(0) + ")\n    stub_ran_out();");
  } else if (Form.GivesUp || Signature.getNoReturnAttr() ||
             (F && F->isNoReturn())) {
    Statements.push_back(GiveUp.str());
  } else {
    countBuffer();
    if (!isa_and_nonnull<CXXConstructorDecl>(F))
      for (size_t Position = 0; Position < Parameters.size(); ++Position)
        writeOutput(Position);
    returnResult();
  }

  for (auto [Position, Parameter] : llvm::enumerate(Parameters))
    if (!Used.contains(Position))
      Definitions.push_back("(void)" + Parameter.Name + ";");
  for (const std::string &Line :
       llvm::concat<const std::string>(Definitions, Statements))
    Text += "  " + Line + "\n";
  return StubText{*Head, Parameters.empty() ? "" : Parameters.front().Name,
                  Text + "}", Queues};
}

std::optional<StubText> writeStub(Draft &D, const StubForm &Form) {
  return StubWriter(D, Form).run();
}

} // namespace gbt
