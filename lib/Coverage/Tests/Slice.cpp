// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Slice.h"
#include "../Tokens.h"
#include "gbt/Support/Sorting.h"

namespace gbt {

namespace {
/// A variable and then members, as in `p->head.next`. Subscripts do not count.
using Access = SmallVector<StringRef, 2>;

struct Reads {
  std::vector<Access> Variables;
  std::vector<StringRef> Calls;
};

struct Assignment {
  ItemIndex Statement = NoItem;
  Access Target;
  /// No earlier value of the variable outlasts it.
  bool Replaces = false;
  /// The rest of its own statement decides whether, or how often, it runs.
  bool IsGuarded = false;
  Range At;
  Reads From;
};

/// Some tokens of a file.
struct Code {
  const SourceFile *File = nullptr;
  std::vector<uint32_t> Tokens;
  std::vector<StringRef> W;

  Code(const MatchedUnit &U, const Range &At);
  Range range(size_t Begin, size_t End) const {
    return {File, Tokens[Begin], Tokens[End - 1]};
  }
};
} // namespace

struct Slicer::Facts {
  const FunctionResult *F = nullptr;
  std::vector<SmallVector<ItemIndex, 2>> Children;
  /// For each statement, what it reads outside the statements in it.
  std::vector<Reads> Heads;
  llvm::DenseMap<StringRef, DeclaredName> Parameters, Locals;
  /// By the variable.
  std::map<StringRef, std::vector<Assignment>> Assignments;

  const DeclaredName *find(StringRef Name) const {
    for (const auto *Names : {&Locals, &Parameters})
      if (const auto Found = Names->find(Name); Found != Names->end())
        return &Found->second;
    return nullptr;
  }
  const Item &model(ItemIndex I) const { return *F->Items[I].Model; }
  ItemIndex parent(ItemIndex I) const { return F->Items[I].Parent; }
};

using Facts = Slicer::Facts;

Code::Code(const MatchedUnit &U, const Range &At) : File(At.File) {
  for (const MatchedSource &S : U.Sources) {
    if (File && S.File == File && S.Live && Tokens.empty() &&
        At.First <= At.Last)
      Tokens.assign(llvm::lower_bound(*S.Live, At.First),
                    llvm::upper_bound(*S.Live, At.Last));
  }
  if (File)
    W = spell(File->lexed(), Tokens);
}

static bool selectsMember(StringRef Word) {
  return Word == "." || Word == "->";
}

/// Reads the access that starts with the name at \p At, and moves past it.
static Access readAccess(Words W, size_t &At) {
  Access Path = {W[At++]};
  while (At < W.size()) {
    if (W[At] == "[") {
      At = closing(W, At) + 1;
    } else if (selectsMember(W[At]) && At + 1 < W.size()) {
      Path.push_back(W[At + 1]);
      At += 2;
    } else {
      break;
    }
  }
  if (Path.size() > 1 && Path.front() == "this")
    Path.erase(Path.begin());
  return Path;
}

static bool startsAccess(Words W, size_t At) {
  return isName(W[At]) && (At == 0 || !selectsMember(W[At - 1]));
}

static Reads readsOf(Words W, const ProjectNames &Project) {
  Reads Found;
  for (size_t At = 0; At < W.size(); ++At) {
    if (!startsAccess(W, At))
      continue;
    size_t End = At;
    Access Path = readAccess(W, End);
    if (End < W.size() && W[End] == "(") {
      Found.Calls.push_back(Path.back());
      // It may also be a variable that points to a function.
      Path.pop_back_n(Path.size() > 1);
    }
    Found.Variables.push_back(std::move(Path));
    for (StringRef Word :
         Project.expand(W[At]).getArrayRef().drop_front().vec()) {
      if (isName(Word)) {
        Found.Variables.push_back({Word});
        Found.Calls.push_back(Word);
      }
    }
  }
  return Found;
}

static bool overlap(const Access &A, const Access &B) {
  return llvm::all_of(llvm::zip(A, B), [](const auto &Names) {
    return std::get<0>(Names) == std::get<1>(Names);
  });
}

static bool assigns(StringRef Word) {
  return Word.ends_with("=") && !isOneOf(Word, {"==", "!=", "<=", ">="});
}

namespace {
/// Finds the assignments of one statement.
struct StatementReader {
  Facts &Of;
  const ProjectNames &Project;
  ItemIndex Statement;
  Code C;

  void read();
  size_t readDeclaration(size_t Begin);
  void readAccessAt(size_t At, bool IsAlwaysRun);
  void add(Access Target, bool Replaces, size_t Begin, size_t From,
           size_t End) {
    const StringRef Variable = Target.front();
    const bool IsGuarded =
        (isLoop(Of.model(Statement).Kind) && !Replaces) ||
        llvm::any_of(Words(C.W).take_front(Begin), [](StringRef Word) {
          return isOneOf(Word, {"&&", "||", "?", "and", "or"});
        });
    Of.Assignments[Variable].push_back(
        {Statement, std::move(Target), Replaces, IsGuarded, C.range(Begin, End),
         readsOf(Words(C.W).slice(From, End - From), Project)});
  }
};
} // namespace

/// Returns where the declaration at \p Begin ends, or \p Begin if there is
/// none.
size_t StatementReader::readDeclaration(size_t Begin) {
  const Words W = Words(C.W).slice(Begin, endOf(C.W, Begin, {";"}) - Begin);
  if (!isDeclaration(W))
    return Begin;
  for (const DeclaredName &D : declarators(W)) {
    Of.Locals[W[D.Name]] = D;
    // A static one is initialised once, and keeps what an earlier call left.
    if (D.HasInitializer)
      add({W[D.Name]}, W[0] != "static", Begin + D.Name, Begin + D.Name + 1,
          Begin + D.End);
  }
  return Begin + W.size();
}

void StatementReader::readAccessAt(size_t At, bool IsAlwaysRun) {
  const Words W = C.W;
  size_t End = At;
  Access Path = readAccess(W, End);
  End = std::min(End, W.size());
  const StringRef Before = At ? W[At - 1] : "";
  const StringRef After = End < W.size() ? W[End] : "";
  const size_t Last = endOf(W, 0, {";"});
  const bool IsPlainCall = Of.model(Statement).Kind == ItemKind::Primitive &&
                           Last > 2 && W[Last - 1] == ")" && isName(W[0]) &&
                           endOf(W, 0, {"="}) >= Last;
  const DeclaredName *Known = Of.find(Path.front());
  if (assigns(After)) {
    add(Path, IsAlwaysRun && After == "=" && End == At + 1,
        At - (Before == "*"),
        After == "=" && End == At + 1 && Before != "*" ? End : At,
        endOf(W, End, {",", ";"}));
  } else if (isOneOf(After, {"++", "--"})) {
    add(Path, false, At, At, End + 1);
  } else if (isOneOf(Before, {"++", "--"})) {
    add(Path, false, At - 1, At, End);
  } else if (Before == "&" && At > 1 && isOneOf(W[At - 2], {"(", ","})) {
    add(Path, false, 0, 0, Last);
  } else if (IsPlainCall && At == 0 && Path.size() > 1) {
    Path.pop_back();
    add(Path, false, 0, 0, Last);
  } else if (IsPlainCall && Known && End == At + 1 && !Known->MentionsConst &&
             (Known->IsPointer || Known->IsArray) &&
             isOneOf(Before, {"(", ","})) {
    add(Path, false, 0, 0, Last);
  }
}

void StatementReader::read() {
  const Words W = C.W;
  Of.Heads[Statement] = readsOf(W, Project);
  const bool IsSimple = Of.model(Statement).Kind == ItemKind::Primitive;
  const bool HasHead = W.size() > 2 && W[1] == "(" &&
                       isOneOf(W[0], {"for", "if", "switch", "while"});
  const size_t First = HasHead ? 2 : 0;
  const size_t Declared = IsSimple || HasHead ? readDeclaration(First) : First;
  for (size_t At = First; At < W.size(); ++At)
    if (startsAccess(W, At) && (At >= Declared || W[At - (At > 0)] == "&"))
      readAccessAt(At, At == First && (IsSimple || W[0] == "for"));
}

static void readParameters(Facts &Of) {
  const FunctionResult &F = *Of.F;
  for (ItemIndex Child : Of.Children[0]) {
    const Range &Body = F.Items[Child].At;
    if (Of.model(Child).Is != Role::Body || Body.File != F.At.File)
      continue;
    const Code Head(*F.Unit, {Body.File, F.At.Last + 1, Body.First});
    const Words W = Head.W;
    for (size_t At = llvm::find(W, "(") - W.begin();
         At < W.size() && !closes(W[At]);) {
      const size_t End = endOf(W, At + 1, {","});
      const Words One = W.slice(At + 1, End - At - 1);
      for (DeclaredName D : declarators(One)) {
        D.IsPointer |= D.IsArray;
        Of.Parameters[One[D.Name]] = D;
      }
      At = End;
    }
  }
}

static std::unique_ptr<Facts> readFunction(const FunctionResult &F,
                                           const ProjectNames &Project) {
  auto Of = std::make_unique<Facts>();
  Of->F = &F;
  Of->Children.resize(F.Items.size());
  Of->Heads.resize(F.Items.size());
  for (auto [Index, I] : llvm::enumerate(F.Items))
    if (I.Parent != NoItem)
      Of->Children[I.Parent].push_back(Index);
  readParameters(*Of);
  for (auto [Index, I, Head] : llvm::enumerate(F.Items, headsOf(F)))
    if (isStatement(I.Model->Kind))
      StatementReader{*Of, Project, ItemIndex(Index), Code(*I.Unit, Head)}
          .read();
  return Of;
}

Slicer::Slicer(const Results &R) {
  for (const MatchedUnit &U : R.Units.Fresh) {
    for (const MatchedSource &S : U.Sources) {
      if (S.Live) {
        Project.addMacros(S.File->lexed());
        Project.addVariables(S.File->lexed(), *S.Live);
      }
    }
    for (const Function &F : U.Recorded->Model.Functions)
      Project.addFunction(F.Name);
  }
  for (const auto &F : R.Functions) {
    const Facts &Of = *(Functions[F.get()] = readFunction(*F, Project));
    ByName.emplace(unqualified(F->Name), &Of);
    for (const auto &[Name, All] : Of.Assignments)
      if (!Of.find(Name) && Project.global(Name))
        Writers[Name].insert(&Of);
  }
}

Slicer::~Slicer() = default;

bool Slicer::isPointer(const FunctionResult &F, StringRef Name) const {
  if (const DeclaredName *D = Functions.find(&F)->second->find(Name))
    return D->IsPointer;
  const ProjectNames::Variable *Global = Project.global(Name);
  return Global && Global->IsPointer;
}

/// Whether reading \p Name in \p Of reads a global that a test could change.
static bool isGlobal(const ProjectNames &Project, const Facts &Of,
                     StringRef Name) {
  const ProjectNames::Variable *Global = Project.global(Name);
  return Global && !Global->IsConstant && !Global->MayBeFunction &&
         !Of.find(Name);
}

const std::set<StringRef> &Slicer::globalsOfCall(StringRef Name) {
  auto [Entry, IsNew] = ReadByCall.try_emplace(Name);
  llvm::SetVector<StringRef> Called;
  if (IsNew)
    Called.insert(Name);
  for (size_t Next = 0; Next < Called.size(); ++Next) {
    for (auto [Own, Of] : llvm::make_range(ByName.equal_range(Called[Next]))) {
      for (const Reads &Head : Of->Heads) {
        Called.insert(Head.Calls.begin(), Head.Calls.end());
        for (const Access &Path : Head.Variables)
          if (isGlobal(Project, *Of, Path.front()))
            Entry->second.insert(Path.front());
      }
    }
  }
  return Entry->second;
}

namespace {
/// Finds the assignments to one variable that can reach a statement.
class Reaching {
public:
  Reaching(const Facts &Of, const Access &Read);

  /// Returns whether the value from the function's entry can reach it too.
  bool search(ItemIndex Statement);

  llvm::SetVector<const Assignment *> Found;

private:
  // Each returns whether no earlier value gets past the item.
  bool addOwn(ItemIndex Statement);
  bool addThrough(ItemIndex Item);
  bool addBefore(ItemIndex Block, ItemIndex End);
  void addAllIn(ItemIndex Item);

  const Facts &Of;
  /// For each item, the assignments within it.
  llvm::DenseMap<ItemIndex, SmallVector<const Assignment *, 2>> Within;
};
} // namespace

Reaching::Reaching(const Facts &Of, const Access &Read) : Of(Of) {
  if (auto All = Of.Assignments.find(Read.front()); All != Of.Assignments.end())
    for (const Assignment &A : All->second)
      if (overlap(A.Target, Read))
        for (ItemIndex I = A.Statement; I != NoItem; I = Of.parent(I))
          Within[I].push_back(&A);
}

void Reaching::addAllIn(ItemIndex Item) {
  for (const Assignment *A : Within.lookup(Item))
    Found.insert(A);
}

bool Reaching::addOwn(ItemIndex Statement) {
  bool Replaces = false;
  for (const Assignment *A : Within.lookup(Statement)) {
    if (A->Statement == Statement) {
      Found.insert(A);
      Replaces |= A->Replaces;
    }
  }
  return Replaces;
}

bool Reaching::addBefore(ItemIndex Block, ItemIndex End) {
  for (ItemIndex Child : llvm::reverse(Of.Children[Block])) {
    const ItemKind Kind = Of.model(Child).Kind;
    if (Child < End && (Kind == ItemKind::Return || Kind == ItemKind::Throw ||
                        addThrough(Child)))
      return true;
  }
  return false;
}

bool Reaching::addThrough(ItemIndex Item) {
  if (!Within.contains(Item))
    return false;
  if (Of.model(Item).Kind != ItemKind::If) {
    addAllIn(Item);
    return addOwn(Item);
  }
  bool Replaces = true;
  for (ItemIndex Child : Of.Children[Item])
    if (Of.model(Child).Is == Role::Then || Of.model(Child).Is == Role::Else)
      Replaces &= addBefore(Child, NoItem);
  return Replaces || addOwn(Item);
}

bool Reaching::search(ItemIndex Statement) {
  // A jump can come from anywhere.
  if (Of.F->Builds.front().Model->IsIrregular)
    addAllIn(0);
  if (Within.empty() || !Found.empty())
    return true;
  for (ItemIndex At = Statement; At != 0; At = Of.parent(At)) {
    const Item &I = Of.model(At);
    const ItemIndex Parent = Of.parent(At);
    if (isLoop(I.Kind))
      addAllIn(At);
    if (isStatement(I.Kind) && I.Kind != ItemKind::Primitive && addOwn(At))
      return false;
    if (isStatement(I.Kind) && addBefore(Parent, At))
      return false;
    // Control can fall from one of these into the next.
    if (I.Is == Role::Case || I.Is == Role::Default || I.Is == Role::Handler)
      for (ItemIndex Earlier : Of.Children[Parent])
        if (Earlier < At)
          addAllIn(Earlier);
  }
  return true;
}

Dependences Slicer::slice(const FunctionResult &F, ItemIndex Item,
                          const Range &Predicate) {
  const Facts &Of = *Functions.find(&F)->second;
  const Reads Start = readsOf(Code(*F.Items[Item].Unit, Predicate).W, Project);
  while (Item != 0 && !isStatement(Of.model(Item).Kind))
    Item = Of.parent(Item);
  llvm::DenseSet<ItemIndex> Around;
  for (ItemIndex I = Item; I != NoItem; I = Of.parent(I))
    Around.insert(I);

  Dependences Result;
  llvm::SetVector<const Assignment *> Assignments;
  std::set<Access> Globals;
  llvm::SetVector<std::pair<const Reads *, ItemIndex>> Pending;
  Pending.insert({&Start, Item});
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    const auto [From, Statement] = Pending[Next];
    for (StringRef Call : From->Calls)
      for (StringRef Global : globalsOfCall(Call))
        Globals.insert({Global});
    for (const Access &Read : From->Variables) {
      Reaching Search(Of, Read);
      const StringRef Name = Read.front();
      const bool IsFromEntry = Search.search(Statement);
      if (IsFromEntry && Of.Parameters.contains(Name))
        Result.Parameters.insert(Name);
      else if (IsFromEntry && isGlobal(Project, Of, Name))
        Globals.insert(Read);
      else if (IsFromEntry && !Of.find(Name) && F.Name.contains("::") &&
               Project.isMember(Name))
        Result.Members.insert(Name);
      for (const Assignment *A : Search.Found) {
        if (!Assignments.insert(A))
          continue;
        Pending.insert({&A->From, A->Statement});
        if (A->IsGuarded)
          Pending.insert({&Of.Heads[A->Statement], A->Statement});
        // A condition around both has already had its way, unless it repeats.
        for (ItemIndex I = Of.parent(A->Statement); I != NoItem;
             I = Of.parent(I))
          if (!Around.contains(I) || isLoop(Of.model(I).Kind))
            Pending.insert({&Of.Heads[I], I});
      }
    }
  }

  for (const Access &Global : Globals) {
    Result.Globals.insert(Global.front());
    for (const Facts *Writer : Writers[Global.front()])
      for (const Assignment &A : Writer->Assignments.at(Global.front()))
        if (overlap(A.Target, Global))
          Assignments.insert(&A);
  }
  for (const Assignment *A : Assignments)
    Result.Assignments.push_back(A->At);
  auto Key = [&](const Range &At) {
    return std::tuple(At.File != F.At.File, StringRef(At.File->name().Path),
                      At.First, At.Last);
  };
  sortBy(Result.Assignments, Key);
  Result.Assignments.erase(llvm::unique(Result.Assignments,
                                        [&](const Range &A, const Range &B) {
                                          return Key(A) == Key(B);
                                        }),
                           Result.Assignments.end());
  return Result;
}

} // namespace gbt
