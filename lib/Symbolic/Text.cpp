// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Formatting and parsing that the host does, on the usual values of the text
// and numbers. What is printed is dropped, unless someone listens.

#include "Run.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdio>
#include <cstdlib>

namespace gbt::sym {

/// Reads up to a zero, or a byte that is not among \p Allowed if there are any.
static std::string readText(Run &R, Term At, uint64_t Most = ~uint64_t(0),
                            StringRef Allowed = "") {
  std::string Text;
  while (Text.size() < Most && R.Now.When && !R.Effort.isExhausted()) {
    const char Next = pin(R, load(R, At + Text.size(), 1), "text").value();
    if (!Next || (!Allowed.empty() && !Allowed.contains(llvm::toLower(Next))))
      break;
    Text += Next;
  }
  return Text;
}

namespace {
/// The arguments that follow a format, or those of a va_list.
class Arguments {
public:
  Arguments(Run &R, const Call &C, size_t Format)
      : R(R), Direct(C.Arguments.drop_front(Format + 1)) {
    if (C.Name.starts_with("v"))
      InMemory = load(R, Direct[0] + 8, 8);
  }

  Term next() {
    if (InMemory.exists())
      return load(R, std::exchange(InMemory, InMemory + 8), 8);
    if (Direct.empty()) {
      fault(R, FaultKind::Undefined);
      return Term::word(0);
    }
    const Term First = Direct.front();
    Direct = Direct.drop_front();
    return R.Pool.resize(First, 64);
  }

  int64_t number(unsigned Width, bool IsSigned) {
    const Term Value = pin(R, extract(next(), 0, Width), "a printed number");
    return IsSigned ? Value.signedValue() : Value.value();
  }

private:
  Run &R;
  ArrayRef<Term> Direct;
  Term InMemory;
};
} // namespace

template <typename T>
static std::string byHost(const std::string &Flags, int Width, int Precision,
                          const Twine &Conversion, T Value) {
  const std::string Directive = ("%" + Flags + "*.*" + Conversion).str();
  auto Print = [&](char *To, size_t Room) {
    return std::snprintf(To, Room, Directive.c_str(), Width, Precision, Value);
  };
  std::string Text(std::max(Print(nullptr, 0), 0), 0);
  Print(Text.data(), Text.size() + 1);
  return Text;
}

/// Takes one directive, without its `%`, off \p Format.
static std::string convert(Run &R, StringRef &Format, Arguments &Rest) {
  constexpr int64_t MostWidth = 1 << 16;
  auto TakeAll = [&](StringRef Among) {
    const StringRef Taken = Format.take_front(Format.find_first_not_of(Among));
    Format = Format.drop_front(Taken.size());
    return Taken;
  };
  auto TakeNumber = [&] {
    int64_t Number = 0;
    if (Format.consume_front("*"))
      Number = Rest.number(32, true);
    else
      TakeAll("0123456789").getAsInteger(10, Number);
    return Number;
  };
  const std::string Flags = TakeAll("-+ #0").str();
  const int64_t Width = TakeNumber(),
                Precision = Format.consume_front(".") ? TakeNumber() : -1;
  const StringRef Length = TakeAll("hljzt"), Conversion = Format.take_front();
  Format = Format.substr(1);
  const unsigned Bits = Length == "hh"   ? 8
                        : Length == "h"  ? 16
                        : Length.empty() ? 32
                                         : 64;
  auto IsAmong = [&](StringRef Letters) {
    return !Conversion.empty() && Letters.contains(Conversion) &&
           std::abs(Width) <= MostWidth && Precision <= MostWidth;
  };
  if (IsAmong("%"))
    return "%";
  if (IsAmong("diouxX"))
    return byHost<long long>(Flags, Width, Precision, "ll" + Conversion,
                             Rest.number(Bits, IsAmong("di")));
  if (IsAmong("aAeEfFgG"))
    return byHost(Flags, Width, Precision, Conversion,
                  llvm::bit_cast<double>(Rest.number(64, false)));
  if (IsAmong("c") && Length.empty())
    return byHost<int>(Flags, Width, -1, Conversion, Rest.number(8, false));
  if (IsAmong("s") && Length.empty())
    return byHost(Flags, Width, -1, Conversion,
                  readText(R, Rest.next(), Precision).c_str());
  cut(R, "the format '%" + Length + Conversion + "'");
  return "";
}

static std::string format(Run &R, const Call &C, size_t Position) {
  const std::string Whole = readText(R, C[Position]);
  Arguments Rest(R, C, Position);
  std::string Text;
  for (StringRef Format = Whole; !Format.empty() && R.Now.When;) {
    const StringRef Plain = Format.take_front(Format.find('%'));
    Text += Plain;
    Format = Format.drop_front(Plain.size());
    if (Format.consume_front("%"))
      Text += convert(R, Format, Rest);
  }
  R.Effort.charge(1000 + 20 * Text.size());
  return Text;
}

template <bool IsBounded> static Term printToMemory(Run &R, const Call &C) {
  const uint64_t Room = IsBounded ? pin(R, C[1], "a size").value() : ~0ULL;
  const std::string Text = format(R, C, IsBounded ? 2 : 1);
  const uint64_t Count = std::min<uint64_t>(Text.size() + 1, Room);
  for (uint64_t At = 0; At < Count; ++At)
    store(R, C[0] + At, Term(8, At + 1 < Count ? Text[At] : 0));
  return Term(32, Text.size());
}

template <size_t Format> static Term print(Run &R, const Call &C) {
  if (!R.How.Print)
    return Term(32, 1);
  const std::string Text = format(R, C, Format);
  R.How.Print(Text);
  return Term(32, Text.size());
}

template <bool EndsLine> static Term putText(Run &R, const Call &C) {
  if (R.How.Print)
    R.How.Print(readText(R, C[0]) + (EndsLine ? "\n" : ""));
  return Term(32, 1);
}

static Term putCharacter(Run &R, const Call &C) {
  if (R.How.Print)
    R.How.Print(std::string(1, pin(R, C[0], "text").value()));
  return extract(C[0], 0, 8);
}

static Term putItems(Run &, const Call &C) { return C[2]; }
static Term succeed(Run &, const Call &) { return Term(32, 0); }

static Term parseFloat(Run &R, const Call &C) {
  const std::string Text =
      readText(R, C[0], 4096, " \t\n\v\f\r+-.0123456789abcdefinptxy");
  char *End = nullptr;
  const Term Value =
      C.Width == 32
          ? Term(32, llvm::bit_cast<uint32_t>(std::strtof(Text.c_str(), &End)))
          : Term(64, llvm::bit_cast<uint64_t>(std::strtod(Text.c_str(), &End)));
  if (C.Arguments.size() > 1 && pin(R, eq(C[1], 0), "an address").isFalse())
    store(R, C[1], C[0] + (End - Text.c_str()));
  return Value;
}

ArrayRef<NamedBuiltin> textFunctions() {
  static constexpr NamedBuiltin Table[] = {
      {"sprintf", printToMemory<false>, 2},
      {"vsprintf", printToMemory<false>, 3},
      {"snprintf", printToMemory<true>, 3},
      {"vsnprintf", printToMemory<true>, 4},
      {"printf", print<0>, 1},
      {"vprintf", print<0>, 2},
      {"fprintf", print<1>, 2},
      {"vfprintf", print<1>, 3},
      {"puts", putText<true>, 1},
      {"fputs", putText<false>, 1},
      {"putchar", putCharacter, 1},
      {"putc", putCharacter, 1},
      {"fputc", putCharacter, 1},
      {"fwrite", putItems, 4},
      {"fflush", succeed},
      {"perror", succeed},
      {"atof", parseFloat, 1},
      {"strtod", parseFloat, 2},
      {"strtof", parseFloat, 2},
  };
  return Table;
}

} // namespace gbt::sym
