// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Toolbox.h"
#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::writers {

constexpr StringRef HelpersInC =
#include "Writers/helpers.c.inc"
    ;
constexpr StringRef HelpersInCXX =
#include "Writers/helpers.cpp.inc"
    ;

struct StandardHeader {
  StringRef Name;
  /// A macro that shows that another header has included it.
  StringRef Witness;
  /// Those that tests use, and those that programs without it like to define.
  StringRef Names;
};

constexpr StandardHeader StandardHeaders[] = {
    {"<errno.h>", "EILSEQ", "errno ENOMEM"},
    {"<float.h>", "FLT_RADIX",
     "DBL_EPSILON DBL_MAX DBL_MIN FLT_EPSILON FLT_MAX FLT_MIN"},
    {"<limits.h>", "MB_LEN_MAX",
     "INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN SHRT_MAX SHRT_MIN "
     "UINT_MAX ULLONG_MAX ULONG_MAX USHRT_MAX"},
    {"<math.h>", "HUGE_VAL",
     "INFINITY NAN acos asin atan atan2 cbrt ceil cos erf exp exp2 fabs finite "
     "floor fma fmax fmin fmod frexp gamma hypot isinf isnan j0 j1 jn ldexp "
     "log log10 log2 modf nan pow remainder rint round sin sqrt tan trunc y0 "
     "y1 yn"},
    {"<setjmp.h>", "setjmp", "jmp_buf longjmp setjmp"},
    {"<stddef.h>", "offsetof", "NULL size_t"},
    {"<stdint.h>", "INT_LEAST8_MAX",
     "INT16_MAX INT16_MIN INT32_MAX INT32_MIN INT64_MAX INT64_MIN SIZE_MAX "
     "UINT16_MAX UINT32_MAX UINT64_MAX int16_t int32_t int64_t int8_t intptr_t "
     "uint16_t uint32_t uint64_t uint8_t uintptr_t"},
    {"<stdio.h>", "FOPEN_MAX",
     "FILE dprintf fclose feof ferror fflush fgetc fgets fopen fprintf fputc "
     "fputs fread freopen fseek ftell fwrite getc getchar getdelim getline "
     "gets getw "
     "off_t perror printf putc putchar puts putw remove rename rewind scanf "
     "setbuf snprintf sprintf sscanf ssize_t stderr stdin stdout ungetc "
     "vprintf vsnprintf vsprintf"},
    {"<stdlib.h>", "MB_CUR_MAX",
     "abort abs atof atoi atol bsearch calloc div exit free getenv labs malloc "
     "qsort rand random realloc select srand strtod strtol strtoul system uint "
     "ulong ushort"},
    {"<string.h>", "strxfrm",
     "bcmp bcopy bzero ffs index memchr memcmp memcpy memmove memset rindex "
     "stpcpy strcasecmp strcat strchr strcmp strcpy strcspn strdup strlen "
     "strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr "
     "strsep strspn strstr strtok"},
};

/// What gcc and Clang know without a header, as __builtin_NAME.
constexpr StringRef Builtins = "abort calloc exit free malloc memcmp memcpy "
                               "memset printf realloc sprintf strcmp strlen";

/// Keywords, and other words of the helpers that are not ours to change.
constexpr StringRef FixedWords =
    "alignas alignof and asm auto begin bitand bitor bool break case catch "
    "char class compl concept const const_cast consteval constexpr constinit "
    "continue decltype default define delete do double else endif enum "
    "explicit export extern false float for friend goto if ifndef inline int "
    "long main mutable namespace new noexcept not nullptr operator or private "
    "protected public register reinterpret_cast requires restrict return short "
    "signed sizeof static static_cast std struct stub_next stub_queue "
    "stub_ran_out switch template this throw true try typedef typeid typename "
    "typeof union unsigned using virtual void volatile while xor";

static bool hasWord(StringRef Words, StringRef Word) {
  return llvm::is_contained(llvm::split(Words, ' '), Word);
}

Toolbox::Toolbox(const Harness &Includes, const Interface &Api,
                 std::vector<StringRef> Traits)
    : IsCXX(Includes.IsCXX),
      IsModern(Includes.Standard >= (Includes.IsCXX ? 2011 : 1999)),
      Includes(Includes) {
  for (const std::string &Name : Includes.TakenNames)
    Taken.insert(Name);
  for (const Global &G : Api.Globals)
    Taken.insert(G.Name);
  for (const Stub &S : Api.Stubs)
    Taken.insert(S.DefinedAs);
  for (const StandardHeader &Header : StandardHeaders)
    for (StringRef Name : llvm::split(Header.Names, ' '))
      Library[Name] = &Header;
  for (StringRef Word : llvm::split(FixedWords, ' '))
    Reserved.insert(Word);
  if (!IsModern)
    Traits.push_back("old");
  if (IsCXX && Includes.HasExceptions)
    Traits.push_back("exceptions");
  if (IsCXX)
    Traits.push_back("c++");
  readHelpers(HelpersInC, Traits);
  readHelpers(HelpersInCXX, Traits);
}

void Toolbox::readHelpers(StringRef Code, ArrayRef<StringRef> Traits) {
  for (StringRef Section : llvm::drop_begin(llvm::split(Code, "\n//= "))) {
    const auto [Title, Text] = Section.split('\n');
    const auto [Names, Trait] = Title.split(" if ");
    if (!Trait.empty() && !llvm::is_contained(Traits, Trait))
      continue;
    for (StringRef Name : llvm::split(Names, ' '))
      HelperByName.try_emplace(Name, Helpers.size());
    Helpers.push_back({Text.trim()});
  }
}

std::string Toolbox::untaken(StringRef Name) const {
  std::string Result = Name.str();
  if (isTaken(Name) && llvm::isUpper(Name.front()))
    Result.insert(0, "GBT_");
  for (unsigned Number = 2; isTaken(Result) || isTaken("struct " + Result);
       ++Number)
    Result = Name.str() + llvm::utostr(Number);
  return Result;
}

/// Turns CAST(type, expression) into the dialect's own.
static std::string withCasts(StringRef Code, const Toolbox &Tools) {
  std::string Result = Code.str();
  for (size_t At; (At = Result.rfind("CAST(")) != std::string::npos;) {
    const StringRef Rest = StringRef(Result).substr(At + 5);
    const StringRef Inside = splitOutside(Rest, ')').front();
    const auto [Type, Expression] = Inside.split(',');
    Result.replace(At, Inside.size() + 6, Tools.cast(Type, Expression.trim()));
  }
  return Result;
}

static void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  Text = llvm::join(llvm::split(Text, Old), New);
}

/// Joins the lines of each macro, and breaks them again to suit their text.
static std::string withMacrosLaidOut(StringRef Code) {
  std::string Result, Body;
  bool IsInMacro = false;
  for (StringRef Line : llvm::split(Code, '\n')) {
    const bool Continues = Line.consume_back("\\");
    if (!IsInMacro) {
      Result += Line.rtrim().str() + (Continues ? " \\\n" : "\n");
    } else {
      Body += " " + Line.trim().str();
      if (!Continues) {
        std::string Lines = layOut(StringRef(Body).trim(), 2);
        Lines.pop_back();
        replaceAll(Lines, "\n", " \\\n");
        Result += Lines + "\n";
        Body.clear();
      }
    }
    IsInMacro = Continues;
  }
  return Result;
}

std::string Toolbox::adapt(StringRef Code) {
  std::string Text = replaceNames(withCasts(Code, *this), [&](StringRef Name) {
    if (Name == "NULL")
      return null();
    if (Library.contains(Name) || HelperByName.contains(Name))
      return use(Name);
    return Name.starts_with("__") || hasWord(FixedWords, Name) ? Name.str()
                                                               : untaken(Name);
  });
  if (!IsModern) {
    replaceAll(Text, "long long", "long");
    replaceAll(Text, "%ll", "%l");
  }
  // Only those that are one expression have changed their length.
  return Code.contains("CAST(") ? withMacrosLaidOut(Text) : Text + "\n";
}

bool Toolbox::isIncluded(const StandardHeader &Header) const {
  return isTaken(Header.Witness) ||
         llvm::is_contained(Includes.SystemHeaders, Header.Name);
}

bool Toolbox::offers(StringRef Name) const {
  return !isTaken(Name) || isIncluded(*Library.lookup(Name));
}

std::string Toolbox::use(StringRef Name) {
  if (auto Found = HelperByName.find(Name); Found != HelperByName.end()) {
    Helper &Wanted = Helpers[Found->second];
    if (!std::exchange(Wanted.IsUsed, true))
      Wanted.Text = adapt(Wanted.Code);
    return Library.contains(Name) || Reserved.contains(Name) ? Name.str()
                                                             : untaken(Name);
  }
  const StandardHeader *Header = Library.lookup(Name);
  assert(Header && "neither a helper nor in the library");
  // Several headers have these two.
  if (Header->Name == "<stddef.h>" && isTaken(Name))
    return Name.str();
  if (offers(Name))
    include(Header->Name);
  else if (hasWord(Builtins, Name))
    return "__builtin_" + Name.str();
  return Name.str();
}

std::string Toolbox::useAll(StringRef Code) {
  return replaceNames(Code, [&](StringRef Name) {
    if (Name == "NULL")
      return null();
    return Library.contains(Name) || HelperByName.contains(Name) ? use(Name)
                                                                 : Name.str();
  });
}

bool Toolbox::isUsed(StringRef Name) const {
  auto Found = HelperByName.find(Name);
  return Found != HelperByName.end() && Helpers[Found->second].IsUsed;
}

bool Toolbox::isFree(StringRef Name) const {
  return !isTaken(Name) && !Reserved.contains(Name) &&
         !Library.contains(Name) && !HelperByName.contains(Name) &&
         !HelperByName.contains(Name.rtrim("0123456789"));
}

std::string Toolbox::reserve(StringRef Wish) {
  std::string Name = Wish.str();
  for (unsigned Number = 2; !isFree(Name); ++Number)
    Name = Wish.str() + "_" + llvm::utostr(Number);
  Reserved.insert(Name);
  return Name;
}

std::string Toolbox::null() {
  return IsCXX && IsModern ? "nullptr" : use("NULL");
}

std::string Toolbox::cast(StringRef Type, StringRef Expression,
                          StringRef How) const {
  if (!IsCXX)
    return "(" + Type.str() + ")" + asOperand(Expression);
  // C++98 reads `<:` and `>>` as one token.
  const StringRef Gap =
      !IsModern && (Type.starts_with(":") || Type.ends_with(">")) ? " " : "";
  if (Expression.starts_with("(") &&
      splitOutside(Expression, ' ').size() == 1 &&
      splitOutside(Expression.substr(1), ')').back().empty() &&
      splitOutside(Expression.substr(1), ')').size() == 2)
    Expression = Expression.drop_front().drop_back();
  return (How + "<" + Gap + Type + Gap + ">(" + Expression + ")").str();
}

std::string Toolbox::shielded(StringRef Directive,
                              ArrayRef<StringRef> Brought) const {
  std::string Before, After;
  for (const StandardHeader &Header : StandardHeaders) {
    // C++ can overload them, and its library undoes such macros.
    if (IsCXX || !llvm::is_contained(Brought, Header.Name) ||
        isIncluded(Header) || Header.Name == "<stddef.h>")
      continue;
    for (StringRef Name : llvm::split(Header.Names, ' ')) {
      // Other system headers have many of the types too.
      if (!isTaken(Name) ||
          (Name.ends_with("_t") && isTaken("__" + Name.str())))
        continue;
      Before +=
          ("#undef " + Name + "\n#define " + Name + " libc_" + Name + "\n")
              .str();
      After += ("#undef " + Name + "\n").str();
    }
  }
  if (!Before.empty())
    Before.insert(0, "/* The source has its own use for these names. */\n");
  return Before + Directive.str() + After;
}

std::string Toolbox::includes() const {
  // By now the source's macros might break a header that it has had before.
  auto IsThere = [&](StringRef Header) {
    const std::string ForCXX =
        "<c" + Header.drop_front().drop_back(3).str() + ">";
    return llvm::is_contained(Includes.SystemHeaders, Header) ||
           llvm::is_contained(Includes.SystemHeaders, ForCXX);
  };
  std::string Directives;
  for (const std::string &Header : Headers)
    if (!IsThere(Header))
      Directives += "#include " + Header + "\n";
  return shielded(Directives,
                  std::vector<StringRef>(Headers.begin(), Headers.end()));
}

std::string Toolbox::Helper::prototype() const {
  StringRef Head = Text;
  if (Head.starts_with("/*"))
    Head = Head.split("*/\n").second;
  return Head.ends_with("\n}\n") &&
                 (Head.starts_with("static") || Head.starts_with("__attr"))
             ? Head.split(" {\n").first.str() + ";\n"
             : "";
}

std::pair<std::string, std::string>
Toolbox::definitions(StringRef Tests) const {
  llvm::StringSet<> Named;
  auto Note = [&](StringRef Code) {
    replaceNames(Code, [&](StringRef Name) {
      Named.insert(Name);
      return std::string();
    });
  };
  Note(Tests);
  std::string Ahead, Prototypes, Behind;
  // A helper uses only earlier ones.
  for (size_t Index = Helpers.size(); Index-- > 0;) {
    const Helper &Each = Helpers[Index];
    if (!Each.IsUsed)
      continue;
    const bool IsNamed = llvm::any_of(HelperByName, [&](const auto &Entry) {
      return Entry.second == Index && (Named.contains(Entry.first()) ||
                                       Named.contains(untaken(Entry.first())));
    });
    const std::string Prototype = Each.prototype();
    if (!IsNamed || !Prototype.empty())
      Behind.insert(0, Each.Text + "\n");
    if (!IsNamed || Each.IsDeclared)
      continue;
    Note(Prototype.empty() ? Each.Text : Prototype);
    Prototypes.insert(0, Prototype);
    if (Prototype.empty())
      Ahead.insert(0, Each.Text);
  }
  for (const std::string &Part : {std::exchange(Ahead, ""), Prototypes})
    Ahead += Part.empty() ? "" : Part + "\n";
  return {Ahead, Behind};
}

std::string Toolbox::prototype(StringRef Name) {
  use(Name);
  Helper &Wanted = Helpers[HelperByName.lookup(Name)];
  Wanted.IsDeclared = true;
  return Wanted.prototype();
}

} // namespace gbt::writers
