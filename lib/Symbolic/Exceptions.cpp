// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the Itanium C++ ABI does with type information: choosing a handler, and
// dynamic_cast. runtime.c has the rest. An abstract run may enter any handler.

#include "Run.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

namespace gbt::sym {

using namespace llvm;

/// Of `struct exception` in runtime.c, which the thrown object follows.
constexpr int64_t TypeField = 0, CaughtAsField = 8, HeaderSize = 48;

/// The library defines the type information of these, so no module has it.
constexpr std::pair<StringLiteral, StringLiteral> StandardBases[] = {
    {"_ZTISt11logic_error", "_ZTISt9exception"},
    {"_ZTISt12domain_error", "_ZTISt11logic_error"},
    {"_ZTISt16invalid_argument", "_ZTISt11logic_error"},
    {"_ZTISt12length_error", "_ZTISt11logic_error"},
    {"_ZTISt12out_of_range", "_ZTISt11logic_error"},
    {"_ZTISt13runtime_error", "_ZTISt9exception"},
    {"_ZTISt11range_error", "_ZTISt13runtime_error"},
    {"_ZTISt14overflow_error", "_ZTISt13runtime_error"},
    {"_ZTISt15underflow_error", "_ZTISt13runtime_error"},
    {"_ZTISt9bad_alloc", "_ZTISt9exception"},
    {"_ZTISt20bad_array_new_length", "_ZTISt9bad_alloc"},
    {"_ZTISt8bad_cast", "_ZTISt9exception"},
    {"_ZTISt17bad_function_call", "_ZTISt9exception"}};

static bool isStandardBase(StringRef Base, StringRef Of) {
  return Base == Of || any_of(StandardBases, [&](const auto &Known) {
           return Known.first == Of && isStandardBase(Base, Known.second);
         });
}

/// The address of the public base \p Wanted in the object of the type \p Has at
/// \p Address, or no term.
static Term findBase(Run &R, const Value &Has, StringRef Wanted, Term Address) {
  if (isStandardBase(Wanted, Has.getName()))
    return Address;
  auto *Variable = dyn_cast<GlobalVariable>(&Has);
  if (!Variable || !Variable->hasInitializer())
    return {};
  // A table and a name; then one base, or two numbers and pairs of a base and
  // its offset with flags.
  const Constant &Fields = *Variable->getInitializer();
  if (Fields.getNumOperands() == 3)
    return findBase(R, *Fields.getOperand(2), Wanted, Address);
  for (unsigned Index = 4; Index + 1 < Fields.getNumOperands(); Index += 2) {
    constexpr int64_t IsVirtual = 1, IsPublic = 2;
    auto *Number = dyn_cast<ConstantInt>(Fields.getOperand(Index + 1));
    const int64_t Flags = Number ? Number->getSExtValue() : 0;
    if (!(Flags & IsPublic))
      continue;
    Term Offset = Term::word(Flags >> 8);
    if (Flags & IsVirtual)
      Offset = load(R, load(R, Address, 8) + Offset, 8);
    if (const Term Found =
            findBase(R, *Fields.getOperand(Index), Wanted, Address + Offset);
        Found.exists())
      return Found;
  }
  return {};
}

static const GlobalValue *typeAt(Run &R, Term Pointer) {
  const ObjectId Id = R.Objects.resolve(pin(R, Pointer, "a type"))[0].Object;
  return Id == NoObject ? nullptr : R.Objects[Id].Source;
}

/// What a handler of \p Caught gets of the object \p Thrown, or no term.
static Term match(Run &R, const GlobalValue &Has, const Value &Caught,
                  Term Thrown) {
  if (isa<ConstantPointerNull>(Caught))
    return Thrown;
  StringRef From = Has.getName(), To = Caught.getName();
  if (!From.consume_front("_ZTIP"))
    return findBase(R, Has, To, Thrown);
  if (!To.consume_front("_ZTIP") || (!To.consume_front("K") && From[0] == 'K'))
    return {};
  From.consume_front("K");
  const Term Pointer = load(R, Thrown, 8);
  if (From == To || To == "v")
    return Pointer;
  auto *Variable = dyn_cast<GlobalVariable>(&Has);
  if (!Variable || !Variable->hasInitializer() ||
      Variable->getInitializer()->getNumOperands() != 4)
    return {};
  return findBase(R, *Variable->getInitializer()->getOperand(3),
                  ("_ZTI" + To).str(), Pointer);
}

static Term selectorOf(Run &R, const Value &Caught) {
  auto *Named = dyn_cast<GlobalValue>(&Caught);
  return {32, Named ? R.Objects.objectOf(*Named) + 2 : 1};
}

static Term chooseHandler(Run &R, const LandingPadInst &Pad, Term Header) {
  const GlobalValue *Has = typeAt(R, load(R, Header + TypeField, 8));
  for (unsigned Index = 0; Has && Index < Pad.getNumClauses(); ++Index) {
    const Constant &Clause = *Pad.getClause(Index);
    if (Pad.isFilter(Index)) {
      if (none_of(Clause.operand_values(), [&](const Value *Allowed) {
            return match(R, *Has, *Allowed, Header + HeaderSize).exists();
          }))
        return {32, ~uint64_t(0)};
    } else if (const Term As = match(R, *Has, Clause, Header + HeaderSize);
               As.exists()) {
      store(R, Header + CaughtAsField, As);
      return selectorOf(R, Clause);
    }
  }
  return {32, 0};
}

Term land(Run &R, const Operation &O) {
  if (R.isAbstract())
    return R.arbitrary(O.Width);
  const Term Exception = R.Now.Exception;
  Term Selector(32, 0);
  for (const Target &T : targetsOf(R, Exception))
    if (R.Now.When && T.Object != NoObject &&
        !R.Objects.contents(R.Now.Bytes, T.Object).IsAlive.isFalse())
      Selector = ite(T.When,
                     chooseHandler(R, *cast<LandingPadInst>(O.Source),
                                   R.Objects[T.Object].Address),
                     Selector);
  return R.Pool.resize(R.Pool.concat(Selector, Exception), O.Width);
}

static Term selectorFor(Run &R, const Call &C) {
  return selectorOf(R, *C.Site->getArgOperand(0));
}

static Term unwind(Run &R, const Call &C) {
  R.Now.Exception = C[0];
  raise(R, Term::truth(true));
  return {};
}

/// Before its functions, a virtual table has the offset of the whole object and
/// its type.
static Term dynamicCast(Run &R, const Call &C) {
  const Term Table = load(R, C[0], 8), Whole = C[0] + load(R, Table + -16, 8);
  const GlobalValue *Has = typeAt(R, load(R, Table + -8, 8)),
                    *Wanted = typeAt(R, C[2]);
  const Term Found =
      Has && Wanted ? findBase(R, *Has, Wanted->getName(), Whole) : Term();
  return Found.exists() ? Found : Term::word(0);
}

ArrayRef<NamedBuiltin> exceptionFunctions() {
  static constexpr NamedBuiltin Table[] = {
      {"llvm.eh.typeid.for", selectorFor, 1, true},
      {"__gbt_unwind", unwind, 1},
      {"__dynamic_cast", dynamicCast, 4},
  };
  return Table;
}

} // namespace gbt::sym
