// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"

namespace gbt {

constexpr StringRef Harmless =
    // Strings and memory.
    "bcmp bcopy bzero explicit_bzero ffs ffsl ffsll index rindex memccpy "
    "memchr memcmp memcpy memmem memmove mempcpy memrchr memset rawmemchr "
    "stpcpy stpncpy strcasecmp strcasestr strcat strchr strchrnul strcmp "
    "strcoll strcpy strcspn strerror strerror_r strlcat strlcpy strlen "
    "strncasecmp strncat strncmp strncpy strnlen strpbrk strrchr strsep "
    "strsignal strspn strstr strtok strtok_r strverscmp strxfrm swab alloca "
    "basename dirname fnmatch regcomp regexec regerror regfree "
    // Characters.
    "isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint "
    "ispunct isspace isupper isxdigit toascii tolower toupper towlower "
    "towupper btowc wctob wctype wcwidth mblen mbrlen mbrtowc mbsinit "
    "mbsrtowcs mbstowcs mbtowc wcrtomb wctomb "
    // Conversions and arithmetic.
    "atof atoi atol atoll strtod strtof strtoimax strtol strtold strtoll "
    "strtoul strtoull strtoumax ecvt fcvt gcvt abs labs llabs imaxabs div ldiv "
    "lldiv imaxdiv htonl htons ntohl ntohs inet_addr inet_aton inet_ntoa "
    "inet_ntop inet_pton rand_r difftime gmtime gmtime_r timegm asctime "
    "asctime_r strftime strptime qsort qsort_r bsearch lfind "
    // Jumps and locales.
    "setjmp _setjmp sigsetjmp longjmp _longjmp siglongjmp localeconv "
    "nl_langinfo gettext dgettext dcgettext ngettext sigemptyset sigfillset "
    "sigaddset sigdelset sigismember "
    // Streams that are open.
    "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf "
    "asprintf vasprintf swprintf vswprintf scanf fscanf sscanf vscanf vfscanf "
    "vsscanf swscanf clearerr feof ferror fflush fgetc fgetpos fgets fileno "
    "flockfile fputc fputs fread fseek fseeko fsetpos ftell ftello funlockfile "
    "fwrite getc getchar getdelim getline gets perror putc putchar puts rewind "
    "setbuf setvbuf ungetc "
    // One thread.
    "pthread_once pthread_equal pthread_cond_init pthread_cond_destroy "
    "pthread_cond_signal pthread_cond_broadcast mtx_init mtx_destroy mtx_lock "
    "mtx_trylock mtx_unlock";

/// Each also has forms that end in f and l.
constexpr StringRef Maths =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
    "erfc exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp "
    "hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 "
    "log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow "
    "remainder remquo rint round scalbln scalbn sin sincos sinh sqrt tan tanh "
    "tgamma trunc y0 y1 yn cabs carg ccos cexp cimag clog conj cpow creal csin "
    "csqrt ctan";

constexpr StringRef HarmlessStarts =
    "__assert __builtin_ __ctype_ __cxa_ __errno_ __fdelt __finite "
    "__fpclassify __isinf __isnan __isoc __signbit __sigsetjmp __xpg_ "
    "pthread_mutex pthread_rwlock pthread_spin_ isw wcs wmem";

constexpr StringRef Allocators =
    "malloc calloc realloc strdup strndup aligned_alloc posix_memalign "
    "reallocarray";

static bool isAmong(StringRef Name, StringRef Names) {
  return llvm::is_contained(llvm::split(Names, ' '), Name);
}

bool matchesName(StringRef Pattern, StringRef Name) {
  // `operator[]` is no glob, and `operator*` is not meant for one.
  std::optional<llvm::GlobPattern> Glob;
  if (!Pattern.ends_with("operator*") && !Pattern.ends_with("operator*="))
    Glob = llvm::expectedToOptional(llvm::GlobPattern::create(Pattern));
  for (; !Name.empty(); Name = Name.split("::").second)
    if (Name == Pattern || (Glob && Glob->match(Name)))
      return true;
  return false;
}

bool matchesAny(ArrayRef<std::string> Patterns, StringRef Name) {
  return llvm::any_of(
      Patterns, [&](StringRef Pattern) { return matchesName(Pattern, Name); });
}

bool isHarmless(StringRef Name) {
  Name.consume_back("_unlocked");
  return isAmong(Name, Harmless) || isAmong(Name, Maths) ||
         ((Name.ends_with("f") || Name.ends_with("l")) &&
          isAmong(Name.drop_back(), Maths)) ||
         llvm::any_of(llvm::split(HarmlessStarts, ' '),
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

bool isAllocator(StringRef Name) { return isAmong(Name, Allocators); }

bool isIntercepted(StringRef Name) {
  return isAllocator(Name) ||
         isAmong(Name, "free exit _exit _Exit quick_exit abort fopen fclose");
}

bool readsStandardInput(StringRef Name) {
  return isAmong(Name, "cin stdin getchar getchar_unlocked gets scanf vscanf");
}

bool isLibraryVariable(StringRef Name) {
  return isAmong(Name, "stdin stdout stderr environ __environ optarg opterr "
                       "optind optopt __progname");
}

bool touchesSystem(StringRef Demangled) {
  static const llvm::Regex Touching(
      "^std::(filesystem::[a-z_]+[[(]|"
      "filesystem::(__cxx11::)?[a-z_]*directory_iterator::|"
      "__basic_file<char>::(sys_)?open|basic_filebuf<[^(]*>::open|"
      "basic_[io]?fstream<[^(]*>::(open|basic_[io]?fstream\\([^)])|"
      "thread::(_M_start|hardware)|random_device::|"
      "chrono::[^(]*clock::now|condition_variable::wait)");
  return Touching.match(Demangled);
}

} // namespace gbt
