// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transitions.h"
#include "llvm/IR/Module.h"

namespace gbt::sym {

using Kind = Object::Kind;

constexpr uint64_t WordSize = 8;
/// A larger object is arbitrary once anything writes to it.
constexpr uint64_t LargestObject = 16 << 10;
constexpr unsigned SelectorWidth = 16, ChoiceWidth = 8;
constexpr size_t MostChoices = 64;

void Transitions::call(const Action &A, size_t Number) {
  Storage &Objects = R.Objects;
  auto Make = [&](uint64_t Size, Term Fill) {
    return Objects.allocate(R.Now.Bytes, Kind::Given, Term::word(Size), Fill);
  };
  const Term List =
      Objects[Make(WordSize * (A.Arguments.size() + 1), zeroFill())].Address;
  std::vector<Supplied> &Made = Arguments[Number];
  Made.clear();
  for (auto [Position, S] : llvm::enumerate(A.Arguments)) {
    Supplied &Own = Made.emplace_back();
    Own.IsNull = S.Is == Supply::Kind::OptionalObject ? R.Pool.variable(1)
                                                      : Term::truth(false);
    Term Pointer = Objects[Home].Address;
    if (S.Is == Supply::Kind::State) {
      Pointer = (Of.IsIndirect ? load(R, Pointer, WordSize) : Pointer) + S.Size;
    } else if (S.Is != Supply::Kind::Home && S.Is != Supply::Kind::Itself) {
      Own.Fill = Objects.arbitraryFill();
      Own.Object = Make(S.Size, Own.Fill);
      Pointer = ite(Own.IsNull, Term::word(0), Objects[Own.Object].Address);
    }
    if (S.Is != Supply::Kind::Bytes && S.Is != Supply::Kind::Itself) {
      const Term Cell = Objects[Make(WordSize, zeroFill())].Address;
      store(R, Cell, std::exchange(Pointer, Cell));
    }
    store(R, List + WordSize * Position, Pointer);
  }
  const ObjectId Result =
      A.ReturnsHome ? Home : Make(A.ResultSize, Objects.indeterminate());
  R.top().Arguments = {List, Objects[Result].Address};
  dispatch(R, *A.Thunk);
  schedule(R);
}

/// Returns the states in which one of \p Actions ends. A caller may catch what
/// a step throws, and go on.
Arrival Transitions::perform(ArrayRef<Action> Actions, size_t First,
                             const State &From) {
  Arrival Ended;
  State Rest = From;
  for (auto [Index, A] : llvm::enumerate(Actions)) {
    const Term IsChosen =
        Index + 1 == Actions.size() ? Term::truth(true) : eq(Selector, Index);
    R.Now = Rest;
    R.Now.When = R.Paths.narrow(Rest.When, IsChosen);
    Rest.When = R.Paths.narrow(Rest.When, ~IsChosen);
    call(A, First + Index);
    for (Arrival *End : {&R.top().Answered, &R.top().Raised})
      if (State Left = std::exchange(*End, {}); !A.IsLast)
        merge(R, Ended, {std::move(Left), {}});
  }
  return Ended;
}

Term Transitions::read(const Memory &In, Place At) {
  const auto [Id, Offset] = At;
  const uint64_t Size = std::min(WordSize, R.Objects[Id].Size.value() - Offset);
  return R.Objects.read(R.Objects.contents(In, Id), Id, Offset, Size).Value;
}

/// Whether \p T is the same pointer at every call.
bool Transitions::isChoice(Term T) const {
  if (T.isConstant())
    return true;
  const Term Base = asSum(T).Rest;
  if (Base.op() != Op::Address)
    return false;
  const ObjectId Id = Base.node()->Detail;
  return R.Objects[Id].Is == Kind::Static || Lasting.contains(Id) ||
         Arbitrary.contains(Id);
}

/// Allows for \p W to be \p Value. Returns whether that is news.
bool Transitions::widen(StateWord &W, Term Value) {
  if (!W.IsPointer && Value.node() && Value.node()->HasAddress) {
    // Value may be made of the bytes that are free no longer.
    W.IsPointer = true;
    widen(W, W.Initial);
    return true;
  }
  if (!W.IsPointer) {
    const uint8_t Before = W.Changing;
    for (unsigned Byte = 0; 8 * Byte < Value.width(); ++Byte)
      if (const Term Part = extract(Value, 8 * Byte, 8);
          !Part.isConstant() || Part != extract(W.Initial, 8 * Byte, 8))
        W.Changing |= 1 << Byte;
    return W.Changing != Before;
  }
  const std::pair Before(W.Choices.size(), W.IsWild);
  llvm::DenseSet<const Node *> Seen;
  for (SmallVector<Term> Open = {Value}; !Open.empty();) {
    const Term T = Open.pop_back_val();
    R.Effort.charge(50);
    if (T.op() == Op::Ite) {
      if (Seen.insert(T.node()).second)
        Open.append({operand(T, 1), operand(T, 2)});
    } else if (!llvm::is_contained(W.Choices, T)) {
      if (isChoice(T) && W.Choices.size() < MostChoices)
        W.Choices.push_back(T);
      else
        W.IsWild = true;
    }
  }
  return Before != std::pair(W.Choices.size(), W.IsWild);
}

/// Sorts the objects that there are after the start.
void Transitions::findLasting(Memory &After) {
  for (ObjectId Id = 0; Id < R.Objects.size(); ++Id) {
    const Object &O = R.Objects[Id];
    if (O.IsConstant || O.Is == Kind::Stack || O.Is == Kind::Foreign ||
        (O.Is == Kind::Given && Id != Home) || !O.Size.isConstant() ||
        Arbitrary.contains(Id) ||
        R.Objects.contents(After, Id).IsAlive.isFalse())
      continue;
    const Contents Now = R.Objects.contents(After, Id);
    if (O.Size.value() > LargestObject &&
        (O.Is != Kind::Static || Now != R.Objects.contents({}, Id)))
      Arbitrary.insert(Id);
    else
      Lasting.insert(Id);
    // What has been released must not be used.
    R.Objects.edit(After, Id).IsAlive = Term::truth(true);
  }
  for (ObjectId Id : Lasting) {
    const uint64_t Size = R.Objects[Id].Size.value();
    for (uint64_t Offset = 0; Offset < Size && Size <= LargestObject;
         Offset += WordSize) {
      if (const Term Value = read(After, {Id, Offset}); !Value.isConstant()) {
        StateWord &W = Words[{Id, Offset}] = {Value};
        widen(W, Value);
      }
    }
  }
}

/// Returns whether more is free than was.
bool Transitions::noteChanges(const Memory &Before, const Memory &After) {
  bool IsWider = false;
  for (ObjectId Id : llvm::to_vector(Lasting)) {
    const Contents Was = R.Objects.contents(Before, Id),
                   Is = R.Objects.contents(After, Id);
    if (Was.Fill == Is.Fill && Was.Cells == Is.Cells)
      continue;
    const uint64_t Size = R.Objects[Id].Size.value();
    if (Size > LargestObject) {
      Lasting.remove(Id);
      IsWider = Arbitrary.insert(Id);
      continue;
    }
    for (uint64_t Offset = 0; Offset < Size; Offset += WordSize) {
      const Place At(Id, Offset);
      const Term Old = read(Before, At), New = read(After, At);
      if (Old != New)
        IsWider |=
            widen(Words.try_emplace(At, StateWord{Old}).first->second, New);
    }
  }
  return IsWider;
}

Memory Transitions::freeState(Memory From) {
  From.Foreign = {};
  From.ForeignFill = R.Objects.arbitraryFill();
  for (ObjectId Id : Arbitrary)
    From.Own.edit(Id) = {Term::truth(true), R.Objects.arbitraryFill(), {}};
  for (auto &[At, W] : Words) {
    W.Now.clear();
    Term Value;
    if (W.IsPointer) {
      const Term Number = W.Now.emplace_back(R.Pool.variable(ChoiceWidth));
      Value = W.IsWild ? R.Pool.variable(W.Initial.width()) : W.Choices.back();
      for (size_t Index = W.Choices.size() - !W.IsWild; Index-- > 0;)
        Value = ite(eq(Number, Index), W.Choices[Index], Value);
    }
    for (unsigned Byte = 0; !W.IsPointer && 8 * Byte < W.Initial.width();
         ++Byte) {
      const Term Part = W.Changing >> Byte & 1
                            ? W.Now.emplace_back(R.Pool.variable(8))
                            : extract(W.Initial, 8 * Byte, 8);
      Value = Value.exists() ? R.Pool.concat(Part, Value) : Part;
    }
    R.Objects.write(R.Objects.edit(From, At.first), At.first, At.second,
                    {Value, Term::truth(true)}, Term::truth(true));
  }
  return From;
}

/// Which of the choices of \p W the pointer \p Value is.
Term Transitions::numberOf(const StateWord &W, Term Value) {
  llvm::DenseMap<const Node *, Term> Known;
  auto Lookup = [&](Term T) {
    return T.op() == Op::Ite ? Known.lookup(T.node())
                             : Term(ChoiceWidth, llvm::find(W.Choices, T) -
                                                     W.Choices.begin());
  };
  visitNodes(
      Value,
      [&](const Node *N) {
        return N->Is != Op::Ite || N->Width != Value.width() ||
               Known.contains(N);
      },
      [&](const Node *N) {
        const Term Number =
            ite(N->Operands[0], Lookup(N->Operands[1]), Lookup(N->Operands[2]));
        Known[N] = Number;
      });
  return Lookup(Value);
}

void Transitions::addLatches(const Memory &After) {
  // What the start always gives, a latch may as well have before.
  auto Add = [&](Term Now, Term First, Term Next) {
    Latches.push_back({Now, ite(HasStarted, Next, First),
                       First.isConstant() ? First.value() : 0});
  };
  Latches.push_back({HasStarted, Term::truth(true), 0});
  for (const auto &[At, W] : Words) {
    const Term Value = read(After, At);
    if (W.IsPointer) {
      Add(W.Now.front(), numberOf(W, W.Initial), numberOf(W, Value));
      continue;
    }
    const Term *Now = W.Now.begin();
    for (unsigned Low = 0; Low < Value.width(); Low += 8)
      if (W.Changing >> Low / 8 & 1)
        Add(*Now++, extract(W.Initial, Low, 8), extract(Value, Low, 8));
  }
}

Transitions::Transitions(Run &R, const System &Of)
    : R(R), Of(Of), HasStarted(R.Pool.variable(1)),
      Selector(R.Pool.variable(SelectorWidth)), GoesOn(Term::truth(false)),
      Arguments(Of.Starts.size() + Of.Steps.size()) {
  R.Objects.KnowsNull = true;
  R.Abstract.Harmless = &Of.Harmless;
  R.Abstract.HasExceptions = Of.HasExceptions;
  R.Abstract.Strays = Term::truth(false);
  R.Now.Bytes.ForeignFill = R.Objects.arbitraryFill();
  R.Now.When = R.Paths.narrow(R.Paths.always(), ~HasStarted);
  for (const llvm::Function *Constructor : constructorsOf(R.Code))
    callFromOutside(R, *Constructor, {});
  if (!R.Now.When)
    return;
  Home = R.Objects.allocate(R.Now.Bytes, Kind::Given, Term::word(Of.Home),
                            zeroFill());
  // Whoever has the state may have told others where it is.
  R.Objects.expose(R.Objects[Home].Address);
  for (const llvm::GlobalVariable &V : R.Code.globals())
    if (Of.Unsteady.contains(&V) || !V.hasDefinitiveInitializer())
      Arbitrary.insert(R.Objects.objectOf(V));
  R.Now.Bytes = freeState(R.Now.Bytes);

  State Begun = R.Now;
  if (!Of.Starts.empty())
    Begun = perform(Of.Starts, 0, State(Begun));
  if (!Begun.When)
    return;
  findLasting(Begun.Bytes);
  Started = Begun.Bytes;
  const Trace LogOfStart = R.Log;
  const Term StraysOfStart = R.Abstract.Strays;
  const size_t NumDraws = R.Abstract.Draws.size();

  Arrival Ended;
  for (bool IsWider = true; IsWider && !R.IsPartial;) {
    R.Log = LogOfStart;
    R.Marked.clear();
    R.Abstract.Strays = StraysOfStart;
    R.Abstract.Draws.resize(NumDraws);
    const State Free{R.Paths.narrow(R.Paths.always(), HasStarted),
                     freeState(Started)};
    Ended = perform(Of.Steps, Of.Starts.size(), Free);
    if (!Ended.When)
      Ended.Bytes = Free.Bytes;
    IsWider = noteChanges(Free.Bytes, Ended.Bytes);
    R.IsPartial |= R.Effort.isExhausted();
  }
  if (R.IsPartial)
    return;
  GoesOn = Begun.When->Whole | (Ended.When ? Ended.When->Whole : GoesOn);
  addLatches(Ended.Bytes);
}

Performed Transitions::callOf(Assignment &Values, bool IsFirst) {
  const ArrayRef<Action> Actions = IsFirst ? Of.Starts : Of.Steps;
  const size_t Index =
      std::min<size_t>(Values.evaluate(Selector).value(), Actions.size() - 1);
  Performed Made{uint32_t(Index + (IsFirst ? 0 : Of.Starts.size()))};
  for (auto [S, Own] :
       llvm::zip(Actions[Index].Arguments, Arguments[Made.Action])) {
    std::string &Bytes = Made.Arguments.emplace_back();
    if (Own.Object == NoObject || Values.satisfies(Own.IsNull))
      continue;
    const Contents AsGiven{Term::truth(true), Own.Fill, {}};
    for (uint64_t Offset = 0; Offset < S.Size; ++Offset)
      Bytes += char(
          Values.evaluate(R.Objects.read(AsGiven, Own.Object, Offset, 1).Value)
              .value());
  }
  for (const Abstraction::Draw &Each : R.Abstract.Draws)
    if (Each.Result.exists() && Each.Result.width() <= 64 &&
        Values.satisfies(Each.When))
      Made.Results.emplace_back(Each.Callee,
                                Values.evaluate(Each.Result).value());
  return Made;
}

} // namespace gbt::sym
