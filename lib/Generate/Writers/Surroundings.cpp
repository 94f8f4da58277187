// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Surroundings.h"
#include "Syntax.h"
#include "Variables.h"
#include "WrittenFamily.h"
#include "llvm/ADT/StringExtras.h"
#include <filesystem>

namespace gbt::writers {

using Ending = Outcome::Ending;

namespace {

enum class Need : uint8_t { Allocation, Exit, Abort, Files };

struct Interception {
  StringRef Name, Helper;
  Need For;
};

} // namespace

/// Proofs see through a macro only if its new name contains the old.
constexpr Interception Interceptions[] = {
    {"malloc", "watched_malloc", Need::Allocation},
    {"calloc", "watched_calloc", Need::Allocation},
    {"realloc", "watched_realloc", Need::Allocation},
    {"aligned_alloc", "watched_aligned_alloc", Need::Allocation},
    {"strdup", "watched_strdup", Need::Allocation},
    {"strndup", "watched_strndup", Need::Allocation},
    {"free", "watched_free", Need::Allocation},
    {"exit", "caught_exit", Need::Exit},
    {"_exit", "caught_exit", Need::Exit},
    {"_Exit", "caught_Exit", Need::Exit},
    {"quick_exit", "caught_quick_exit", Need::Exit},
    {"abort", "caught_abort", Need::Abort},
    {"fopen", "fake_fopen", Need::Files},
};

std::string pathFrom(StringRef Folder, StringRef Path) {
  // The compiler follows `..` from where the folder really is.
  std::error_code Failure;
  const std::filesystem::path File = Path.str();
  const std::filesystem::path Relative =
      std::filesystem::relative(File.parent_path(), Folder.str(), Failure);
  if (Failure || Relative.empty())
    return Path.str();
  return (Relative / File.filename()).lexically_normal().string();
}

static Line statement(const Twine &Text) {
  return {Line::Kind::Code, (Text + ";").str()};
}

static std::string asLine(StringRef Declaration) {
  Declaration = Declaration.rtrim();
  return Declaration.str() +
         (Declaration.ends_with(";") || Declaration.ends_with("}") ? "\n"
                                                                   : ";\n");
}

static bool mentions(const Value &V, CallableIndex Function) {
  return (V.Is == Value::Kind::Function && V.Id == Function) ||
         llvm::any_of(V.Parts, [&](const Value &Part) {
           return mentions(Part, Function);
         });
}

/// Whether some test calls a function of this name, or takes its address.
static bool isNamed(const WriteRequest &Request, StringRef Name) {
  for (auto [Index, Function] : llvm::enumerate(Request.Api.Callables)) {
    if (Function.Spelling != Name && Function.Spelling != "std::" + Name.str())
      continue;
    auto Mentions = [Index = Index](const Value &V) {
      return mentions(V, Index);
    };
    for (const WrittenTest &T : Request.Tests) {
      if (llvm::any_of(llvm::make_second_range(T.Calls.Globals), Mentions))
        return true;
      for (const Step &S :
           ArrayRef(T.Calls.Steps)
               .take_front(T.Expected.Steps.empty() ? SIZE_MAX
                                                    : T.Expected.Steps.size()))
        if (S.Callee == Index || llvm::any_of(S.Arguments, Mentions))
          return true;
    }
  }
  return false;
}

/// A type of `main`, without the typedefs that the source has yet to declare.
static std::string plainType(const Interface &Api, TypeIndex Index) {
  const Type &Of = Api[Index];
  if (!Of.isIndirect())
    return Of.Is == Type::Kind::Void ? "void " : Of.IsText ? "char " : "int ";
  return plainType(Api, Of.Element) + (Of.IsElementConst ? "const *" : "*");
}

static std::vector<std::string> parametersOf(const Interface &Api,
                                             const Callable &Main) {
  std::vector<std::string> Types;
  for (const Member &Parameter : Main.Parameters)
    Types.push_back(StringRef(plainType(Api, Parameter.Type)).rtrim().str());
  if (Types.empty())
    Types.emplace_back("void");
  return Types;
}

Surroundings::Surroundings(Toolbox &Tools, const WriteRequest &Request)
    : Tools(Tools), Request(Request), Includes(Request.Includes),
      Api(Request.Api) {
  if (!Includes.IsLinked) {
    chooseInterceptions();
    renameMain();
  }
  rename();
  defineStubs();
  if (llvm::any_of(Api.Globals, [](auto &G) { return G.Symbol == "stdin"; }))
    SetUp.push_back(statement(Tools.use("empty_stdin") + "()"));
  mapRegisters();
  keepGlobals();
  for (const std::string &Setting : Includes.Settings)
    SetUp.push_back(statement(Setting));
}

void Surroundings::chooseInterceptions() {
  // No test may open a real file, whether or not it means to.
  std::set<Need> Needs = {Need::Files};
  for (const WrittenTest &T : Request.Tests) {
    if (T.Calls.FailingAllocation || T.Expected.LeavesMemory)
      Needs.insert(Need::Allocation);
    if (T.Expected.Ended == Ending::Exited)
      Needs.insert(Need::Exit);
    if (T.Expected.Ended == Ending::Aborted)
      Needs.insert(Need::Abort);
  }
  for (const auto &[Name, Helper, For] : Interceptions) {
    if (!Needs.count(For) ||
        (For == Need::Files && Includes.OpenedFiles == NoIndex) ||
        !(llvm::is_contained(Includes.Intercepted, Name) ||
          isNamed(Request, Name)))
      continue;
    Intercepted[Name.str()] = Helper.str();
    Tools.use(Helper);
  }
  if (Tools.isUsed("failing_allocation"))
    TearDown.push_back(statement(Tools.use("failing_allocation") + " = 0"));
  if (Tools.isUsed("frees_leftovers"))
    TearDown.push_back(statement(Tools.use("free_leftovers") + "()"));
  if (Tools.isUsed("files_to_open"))
    SetUp.push_back(statement(Tools.use("files_to_open") + " = &" +
                              Api.Globals[Includes.OpenedFiles].Name));
}

void Surroundings::renameMain() {
  if (!Includes.HasMain)
    return;
  MainName = Tools.reserve("program_main");
  auto Main = llvm::find_if(Api.Callables,
                            [](const Callable &C) { return C.Name == "main"; });
  if (Main == Api.Callables.end())
    return;
  Main->Spelling = MainName;
  if (!Tools.IsCXX || !Main->FallsOffEnd)
    return;
  const std::vector<std::string> Parameters = parametersOf(Api, *Main);
  const std::string Label = " __asm__(\"" + MainName + "\");\n";
  MainDeclarations =
      "/* Only a function named main may end without a return, so it is just "
      "the\n * linker that gets to see another name. */\n" +
      callOf("int main", Parameters) + Label;
  Ahead = callOf("extern \"C\" int " + MainName, Parameters) + ";\n\n";
  OwnMain = Tools.reserve("tests_main");
}

/// The macros rename members and enumerators as well as functions.
void Surroundings::rename() {
  llvm::StringMap<std::string> Stubs;
  for (const Stub &Each : Api.Stubs)
    if (StringRef(Each.Declaration).contains("#define " + Each.Name + " "))
      Stubs[Each.Name] = Each.DefinedAs;
  auto Rename = [&](std::string &Text) {
    Text = replaceNames(Text, [&](StringRef Name) {
      if (Name == "main" && !MainName.empty() && MainDeclarations.empty())
        return MainName;
      if (auto Stubbed = Stubs.find(Name); Stubbed != Stubs.end())
        return Stubbed->second;
      auto Found = Intercepted.find(Name.str());
      return Found == Intercepted.end() ? Name.str() : Tools.use(Found->second);
    });
  };
  for (Callable &Each : Api.Callables) {
    if (Each.Is == Callable::Kind::Release || Each.Thunk == NoIndex) {
      StringRef Name = Each.Spelling;
      Name.consume_front("std::");
      if (Intercepted.count(Name.str()))
        Each.Spelling = Name.str();
      else if (Name == "free" && isNamed(Request, Name))
        Each.Spelling = Tools.use("free");
    }
    Rename(Each.Spelling);
  }
  for (Stub &Each : Api.Stubs)
    Rename(Each.Definition);
  for (Global &Each : Api.Globals) {
    Rename(Each.Name);
    Rename(Each.Definition);
  }
  for (Type &Each : Api.Types) {
    Rename(Each.Before);
    Rename(Each.After);
    for (Member &Field : Each.Fields)
      Rename(Field.Name);
    for (Enumerator &Constant : Each.Enumerators)
      Rename(Constant.Name);
  }
}

void Surroundings::defineStubs() {
  std::set<GlobalIndex> Queues;
  if (Tools.isUsed("files_to_open"))
    Queues.insert(Includes.OpenedFiles);
  for (const WrittenTest &T : Request.Tests)
    for (const auto &[Index, V] : T.Calls.Globals)
      if (Api.Globals[Index].Is == Global::Kind::Queue)
        Queues.insert(Index);
  std::string Callbacks;
  for (const Stub &Each : Api.Stubs) {
    const bool IsCallback = Each.Is == Stub::Kind::Callback;
    if (IsCallback && !isNamed(Request, Each.DefinedAs))
      continue;
    Queues.insert(Each.Queues.begin(), Each.Queues.end());
    replaceNames(Each.Definition, [&](StringRef Name) {
      return Name == "stub_next" || Name == "stub_ran_out" ? Tools.use(Name)
                                                           : "";
    });
    (IsCallback ? Callbacks : Behind) += Each.Definition + "\n\n";
  }
  // In a family, each variant has a global of its own for the same queue.
  llvm::StringSet<> AreSet, Done;
  for (const WrittenTest &T : Request.Tests)
    for (GlobalIndex Index : llvm::make_first_range(T.Calls.Globals))
      AreSet.insert(Api.Globals[Index].Name);
  std::string Variables, Unset;
  for (GlobalIndex Index : Queues) {
    const std::string &Name = Api.Globals[Index].Name;
    if (!Done.insert(Name).second)
      continue;
    const std::string Definition =
        "static struct " + Tools.use("stub_queue") + " " + Name + ";\n";
    if (AreSet.contains(Name) || StringRef(Callbacks).contains(Name))
      Variables += Definition;
    else
      Unset += Definition;
    if (!AreSet.contains(Name))
      continue;
    TearDown.push_back(statement(
        callOf(Tools.use("stub_gives"), {"&" + Name, Tools.null(), "0"})));
  }
  for (const Global &G : Api.Globals)
    if (G.IsUndefined)
      Variables += G.Definition + "\n";
  Ahead += Variables + (Variables.empty() ? "" : "\n") + Callbacks;
  Behind.insert(0, Unset + (Unset.empty() ? "" : "\n"));
}

void Surroundings::mapRegisters() {
  constexpr uint64_t PageSize = 4096;
  std::set<uint64_t> Pages;
  for (const Global &G : Api.Globals)
    if (G.Is == Global::Kind::Register)
      for (uint64_t Page = G.Address / PageSize;
           Page * PageSize < G.Address + strideOf(Api[G.Type]); ++Page)
        Pages.insert(Page);
  if (Pages.empty())
    return;
  const std::string Mapped = Tools.reserve("register_pages");
  unsigned NumRanges = 0;
  for (uint64_t First : Pages) {
    if (Pages.count(First - 1))
      continue;
    uint64_t Count = 1;
    while (Pages.count(First + Count))
      ++Count;
    SetUp.push_back(statement(
        callOf(Tools.use("zero_registers"),
               {"&" + elementAt(Mapped, NumRanges++),
                "0x" + llvm::utohexstr(First * PageSize, /*LowerCase=*/true),
                llvm::utostr(Count * PageSize)})));
  }
  Behind += "static void *" + elementAt(Mapped, NumRanges) + ";\n\n";
}

static bool isCopyable(const Interface &Api, TypeIndex Index) {
  return !contains(Api, Index, [&](const Type &T) {
    if (T.Is == Type::Kind::Container)
      return !isCopyable(Api, T.Element);
    return T.Is == Type::Kind::Class && T.Copy == NoIndex;
  });
}

void Surroundings::keepGlobals() {
  std::set<GlobalIndex> Changed;
  for (const WrittenTest &T : Request.Tests) {
    if (T.Expected.IsSticky)
      continue;
    Changed.insert(T.Expected.Disturbed.begin(), T.Expected.Disturbed.end());
    for (const auto &[Index, V] : T.Calls.Globals)
      Changed.insert(Index);
  }
  const std::string IsOver = Tools.reserve("test_is_over");
  std::string Body, Lines;
  auto Keep = [&](auto &Self, const std::string &Name,
                  TypeIndex Index) -> void {
    const Type &Of = Api[Index];
    const bool IsObject = contains(Api, Index, hasDestructor);
    if (IsObject && !isCopyable(Api, Index))
      return;
    if (IsObject && Of.Is == Type::Kind::Array) {
      for (uint64_t Position = 0; Position < Of.Count; ++Position)
        Self(Self, elementAt(Name, Position), Of.Element);
      return;
    }
    if (IsObject)
      Tools.include("<new>");
    Lines += layOut(callOf(Tools.use(IsObject ? "KEEP_OBJECT" : "KEEP"),
                           {asArgument(Name), IsOver}) +
                        ";",
                    2);
  };
  llvm::StringSet<> Done;
  for (GlobalIndex Index : Changed) {
    const Global &G = Api.Globals[Index];
    if (G.Is == Global::Kind::Variable && Done.insert(G.Name).second)
      Keep(Keep, G.Name, G.Type);
    if (Request.Family && !Lines.empty())
      Lines = guarded(
          Request.Family->Globals.at(Request.Api.Globals[Index].Name), Lines);
    Body += std::exchange(Lines, "");
  }
  if (Body.empty())
    return;
  if (Request.Family)
    Body += "  " + Tools.cast("void", IsOver) + ";\n";
  const std::string Name = Tools.reserve("keep_globals");
  Behind += "static void " + Name + "(int " + IsOver + ") {\n" + Body + "}\n\n";
  SetUp.push_back(statement(Name + "(0)"));
  // Their destructors may still need what is left over.
  TearDown.insert(TearDown.begin(), statement(Name + "(1)"));
}

std::string Surroundings::sources() const {
  auto Include = [&](StringRef Path) {
    return "#include \"" + pathFrom(Request.Folder, Path) + "\"\n";
  };
  std::string Text;
  if (Includes.IsLinked) {
    for (const std::string &Header : Includes.Headers)
      Text += Include(Header);
    std::set<StringRef> Declared;
    for (const Callable &Each : Request.Api.Callables)
      if (!Each.Declaration.empty() && isNamed(Request, Each.Spelling) &&
          Declared.insert(Each.Declaration).second)
        Text += asLine(Each.Declaration);
    return Text;
  }
  for (const IncludedSource &Source : Includes.Sources) {
    for (const std::string &Name : Source.Undefines)
      Text += "#undef " + Name + "\n";
    for (const auto &[Old, New] : Source.Renames)
      Text += "#define " + Old + " " + New + "\n";
    Text += Include(Source.Path);
    for (const auto &[Old, New] : Source.Renames)
      Text += "#undef " + Old.substr(0, Old.find('(')) + "\n";
  }
  return Text;
}

/// What keeps compilers from warning of `main` under its new name.
std::string Surroundings::declareMain() const {
  auto Main = llvm::find_if(Api.Callables,
                            [](const Callable &C) { return C.Name == "main"; });
  auto Ignore = [](const std::string &Warning) {
    return "#pragma GCC diagnostic ignored \"-W" + Warning + "\"\n";
  };
  if (Main == Api.Callables.end())
    return Ignore("missing-declarations") + Ignore("return-type") +
           (Tools.IsCXX ? "" : Ignore("missing-prototypes"));
  return asLine(plainType(Api, Main->Result) +
                callOf(MainName, parametersOf(Api, *Main))) +
         (Main->FallsOffEnd ? Ignore("return-type") : "");
}

std::string Surroundings::subject(StringRef Framework,
                                  ArrayRef<std::string> Macros) {
  std::string Declarations, Before, After, Qualified;
  llvm::StringSet<> Declared;
  for (const auto &[Name, Helper] : Intercepted) {
    const std::string Spelling = Tools.use(Helper);
    if (Declared.insert(Helper).second) {
      Declarations += Tools.prototype(Helper);
      Qualified += "using ::" + Spelling + ";\n";
    }
    Before += "#define " + Name + " " + Spelling + "\n";
    After += "#undef " + Name + "\n";
  }
  for (const Stub &Each : Api.Stubs) {
    if (Each.Is != Stub::Kind::System)
      continue;
    const auto [Declaration, Directives] =
        StringRef(Each.Declaration).split("\n#");
    for (StringRef Line : llvm::split(Declaration, '\n'))
      Declarations += layOut(Line, 0);
    Before += "#" + Directives.str() + "\n";
    After += "#undef " + Each.Name + "\n";
  }

  std::string Text;
  const bool Redirects = !Before.empty();
  if (Redirects || !Framework.empty() || Includes.IsLinked)
    for (const std::string &Macro : Includes.FeatureMacros)
      Text += Macro + "\n";
  if (Redirects || Includes.IsLinked)
    for (const std::string &Header : Includes.SystemHeaders)
      Text += "#include " + Header + "\n";
  for (auto [Name, Header] :
       {std::pair("size_t", "<stddef.h>"), std::pair("FILE", "<stdio.h>")})
    if (StringRef(Declarations).contains(Name) &&
        Includes.SystemHeaders.empty())
      Text += "#include " + std::string(Header) + "\n";
  Text += Framework;
  if (!Text.empty())
    Text += "\n";
  if (Redirects)
    Text += "/* The code under test calls these in place of the library. */\n" +
            Declarations +
            (Tools.IsCXX && !Qualified.empty()
                 ? "namespace std {\n" + Qualified + "}\n"
                 : "");

  for (const std::string &Macro : Macros) {
    if (!Tools.isTaken(Macro))
      continue;
    Before += "#pragma push_macro(\"" + Macro + "\")\n#undef " + Macro + "\n";
    After += "#pragma pop_macro(\"" + Macro + "\")\n";
  }
  if (!MainDeclarations.empty()) {
    Before += MainDeclarations;
  } else if (!MainName.empty()) {
    Before += declareMain() + "#define main " + MainName + "\n";
    After += "#undef main\n";
  }
  for (const std::string &Definition : Includes.Definitions)
    After += Definition + "\n";
  return Text + Before + sources() + After + "\n";
}

} // namespace gbt::writers
