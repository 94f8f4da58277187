// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/FeatureListing.h"
#include "gbt/Report/StagedListing.h"
#include "gbt/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace gbt {

using namespace staged;

namespace {

class StagedWriter {
public:
  StagedWriter(const FeatureModel &Model, const StagedCheck &Check,
               raw_ostream &OS)
      : Model(Model), Check(Check), OS(OS) {}

  void writeValues(const ValueFindings &Found, StringRef Suffix,
                   StringRef What);
  void writeLifeCycles();
  void writeProcess();

private:
  void line(const SourceLine &At, const Twine &Text) {
    OS << printable((placeOf(At) + ": " + Text).str()) << '\n';
  }
  const State &state(StateID ID) const { return Check.Modes->States[ID]; }
  std::string quoted(StateID ID) const { return "'" + state(ID).Name + "'"; }
  std::string operations(const Configuration &Now, const Configuration *Before,
                         unsigned Stage) const;
  void writeLifeCycle(const Failure &F);
  std::string describe(Property P, const Failure &F) const;
  void writeFigures();

  const FeatureModel &Model;
  const StagedCheck &Check;
  raw_ostream &OS;
};

} // namespace

static std::string number(double Count) {
  std::string Text;
  llvm::raw_string_ostream(Text)
      << llvm::format(Count < 0x1p53 ? "%.0f" : "%.3g", Count);
  return Text;
}

static std::string numbered(double Count, StringRef Noun) {
  return number(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

void StagedWriter::writeValues(const ValueFindings &Found, StringRef Suffix,
                               StringRef What) {
  const std::vector<Constraint> Rules = rulesOf(Model);
  double NumDead = 0;
  auto Write = [&](const ValueFinding &F, StringRef Verdict) {
    const Feature &Of = Model.Features[F.Item];
    line(Of.At, Of.Name + Suffix + " = " + F.Of->spell(F.First) +
                    (F.First == F.Last ? "" : ".." + F.Of->spell(F.Last)) +
                    " is " + Verdict);
    for (unsigned Rule : F.Because)
      writeCause(Rules[Rule], 2, OS);
  };
  for (const ValueFinding &F : Found.Core)
    Write(F, "core");
  for (const ValueFinding &F : Found.Dead) {
    Write(F, "dead");
    NumDead +=
        double(F.Of->Values.rankOf(F.Last) - F.Of->Values.rankOf(F.First) + 1);
  }
  OS << What << ": " << Found.Core.size() << " core, " << number(NumDead)
     << " dead";
  if (!Found.Declared.empty())
    OS << "; " << Found.Declared.size() << " core by declaration";
  OS << '\n';
}

/// What is bound in \p Stage, as in " +Sensor Sensor.rate=2 -Log".
std::string StagedWriter::operations(const Configuration &Now,
                                     const Configuration *Before,
                                     unsigned Stage) const {
  std::string Text;
  for (auto [Index, I, Bound] : llvm::enumerate(Model.Staged->Items, Now)) {
    if (!Bound || Bound->Stage != Stage ||
        (Before && (*Before)[Index] == Bound))
      continue;
    const std::string &Name = Model.Features[I.ID].Name;
    Text += I.isAttribute() ? " " + Name + "=" + I.Value->spell(Bound->Value)
                            : (Bound->Value ? " +" : " -") + Name;
  }
  return Text;
}

void StagedWriter::writeLifeCycle(const Failure &F) {
  const Visit *Before = nullptr;
  for (const Visit &V : F.LifeCycle) {
    OS << "  " << (Before ? "go to " : "begin in ")
       << printable(quoted(V.State)) << '\n';
    for (auto [Stage, Name] : llvm::enumerate(Model.Staged->Stages))
      if (const std::string Done =
              operations(V.Bound, Before ? &Before->Bound : nullptr, Stage);
          !Done.empty())
        OS << "    " << printable(Name + ":" + Done) << '\n';
    Before = &V;
  }
  for (const Refusal &R : F.Refusals) {
    OS << "  cannot go to " << printable(quoted(R.To)) << '\n';
    for (const Constraint &Rule : R.Because)
      writeCause(Rule, 4, OS);
  }
  if (Before && F.Refusals.empty())
    OS << "  the automaton has no "
       << (Before->State == F.State
               ? "transition from there"
               : "path from there to " + printable(quoted(F.State)))
       << '\n';
}

std::string StagedWriter::describe(Property P, const Failure &F) const {
  const std::string Name = quoted(F.State);
  SmallVector<std::string> Sources;
  for (StateID From : F.From)
    Sources.push_back(quoted(From));
  switch (P) {
  case Property::Initialisation:
    return "no life cycle begins in " + Name;
  case Property::Reachability:
    return "no life cycle reaches " + Name;
  case Property::Progress:
    return Name + " cannot be left in " +
           numbered(Check.Cycles->Figures[F.State].Stuck,
                    "reachable configuration");
  case Property::WeakLiveness:
    return "no life cycle reaches " + Name + " after " +
           llvm::join(Sources, " or ");
  case Property::Liveness:
    return Name + " is out of reach for some configurations in " +
           llvm::join(Sources, " and ");
  }
  llvm_unreachable("a property of no kind");
}

void StagedWriter::writeFigures() {
  const LifeCycleCheck &Cycles = *Check.Cycles;
  auto Total = [&](double StateFigures::*Figure) {
    double Sum = 0;
    for (const StateFigures &Each : Cycles.Figures)
      Sum += Each.*Figure;
    return number(Sum);
  };
  OS << numbered(Cycles.NumProducts, "product") << ", "
     << numbered(Cycles.NumConfigurations, "bound configuration") << '\n'
     << counted(Cycles.Figures.size(), "state") << ": "
     << Total(&StateFigures::Matching) << " configurations match, "
     << Total(&StateFigures::Reachable) << " are reachable, "
     << Total(&StateFigures::Stuck) << " stuck, "
     << Total(&StateFigures::NotLive) << " not live\n";
  const bool Begins = Cycles.of(Property::Initialisation).Holds;
  for (Property P : Properties)
    OS << name(P)
       << (!Cycles.of(P).Holds ? " fails\n"
           : Begins            ? " holds\n"
                               : " holds, for lack of any life cycle\n");
}

void StagedWriter::writeLifeCycles() {
  for (const UnmatchedState &U : Check.Cycles->Unmatched) {
    line(state(U.State).At,
         "the state " + quoted(U.State) + " matches no valid configuration");
    for (const Constraint &Rule : U.Because)
      writeCause(Rule, 2, OS);
  }
  for (Property P : Properties)
    for (const Failure &F : Check.Cycles->of(P).Failures)
      if (!F.IsConsequence) {
        line(state(F.State).At, name(P) + ": " + describe(P, F));
        writeLifeCycle(F);
      }
  writeFigures();
}

void StagedWriter::writeProcess() {
  const StagedProcess &Process = *Check.Process;
  if (Check.Cycles)
    for (const BlockedState &B : Check.Cycles->Blocked)
      line(Process.Steps[B.Step].At,
           Process.Steps[B.Step].Text + " blocks the state " + quoted(B.State));
  if (Check.End) {
    const Step &Last = Process.Steps[Check.End->Step];
    line(Last.At, Last.Text + " is a dead end");
    for (const Constraint &Rule : Check.End->Because)
      writeCause(Rule, 2, OS);
    return;
  }
  SmallVector<StringRef> Open;
  for (FeatureID ID : Process.Open)
    Open.push_back(Model.Features[ID].Name);
  line({Process.Path}, "no dead end in " +
                           counted(Process.Steps.size(), "step") +
                           (Open.empty() ? "; the configuration is complete"
                                         : "; still open: ") +
                           llvm::join(Open, ", "));
}

void writeStagedCheck(const FeatureModel &Model, const StagedCheck &Check,
                      raw_ostream &OS) {
  StagedWriter Writer(Model, Check, OS);
  if (llvm::any_of(Model.Staged->Items,
                   std::mem_fn(&staged::Item::isAttribute)))
    Writer.writeValues(Check.Found.Values, "", "attribute values");
  Writer.writeValues(Check.Found.Bindings, ".binding", "binding times");
  if (Check.Cycles)
    Writer.writeLifeCycles();
  if (Check.Process)
    Writer.writeProcess();
}

} // namespace gbt
