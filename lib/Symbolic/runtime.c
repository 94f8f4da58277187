/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Models, for the engine alone, of what glibc and libstdc++ keep out of their
 * headers. They have the layouts that those headers expect, and the simplest
 * code that will do: trees are not balanced, and the locale is "C".
 */

typedef __SIZE_TYPE__ size_t;
#define NULL ((void *)0)
#define NAMED(name) __asm__(name)
#define SAME_AS(other) __attribute__((alias(#other)))

void *allocate(size_t size) NAMED("_Znwm");
void release(void *memory) NAMED("_ZdlPv");

/* The C library. */

static int error_number;
int *__errno_location(void) { return &error_number; }

#define IN(c, first, last) ((unsigned)(c) - (first) <= (last) - (first))
#define UPPER(c) IN(c, 'A', 'Z')
#define LOWER(c) IN(c, 'a', 'z')
#define ALPHA(c) (UPPER(c) | LOWER(c))
#define DIGIT(c) IN(c, '0', '9')
#define XDIGIT(c) (DIGIT(c) | IN((c) | 32, 'a', 'f'))
#define SPACE(c) (IN(c, '\t', '\r') | ((c) == ' '))
#define PRINT(c) IN(c, ' ', '~')
#define GRAPH(c) IN(c, '!', '~')
#define BLANK(c) (((c) == ' ') | ((c) == '\t'))
#define CNTRL(c) (IN(c, 0, 31) | ((c) == 127))
#define ALNUM(c) (ALPHA(c) | DIGIT(c))
#define PUNCT(c) (GRAPH(c) & !ALNUM(c))
#define CLASSES(c)                                                             \
  (UPPER(c) << 8 | LOWER(c) << 9 | ALPHA(c) << 10 | DIGIT(c) << 11 |           \
   XDIGIT(c) << 12 | SPACE(c) << 13 | PRINT(c) << 14 | GRAPH(c) << 15 |        \
   BLANK(c) | CNTRL(c) << 1 | PUNCT(c) << 2 | ALNUM(c) << 3)
#define AS_BYTE(c) ((c) < -1 ? (c) + 256 : (c))

/* A table is indexed by signed and by unsigned characters. Each run of gbt
 * compiles these, so their entries are kept short. */
#define TABLE(type, name, ...)                                                 \
  const type *const *name(void) {                                              \
    static const type table[384] = {__VA_ARGS__}, *const zero = table + 128;   \
    return &zero;                                                              \
  }
#define ALIKE(first, last) [128 + (first)... 128 + (last)] = CLASSES(first)
TABLE(unsigned short, __ctype_b_loc, ALIKE(0, 31), ALIKE('\t', '\t'),
      ALIKE('\n', '\r'), ALIKE(' ', ' '), ALIKE('!', '~'), ALIKE('0', '9'),
      ALIKE('A', 'F'), ALIKE('G', 'Z'), ALIKE('a', 'f'), ALIKE('g', 'z'),
      ALIKE(127, 127))

#define FOUR(c) c, c + 1, c + 2, c + 3
#define SIXTEEN(c) FOUR(c), FOUR(c + 4), FOUR(c + 8), FOUR(c + 12)
#define LETTERS(c) SIXTEEN(c), FOUR(c + 16), FOUR(c + 20), c + 24, c + 25
#define SIXTY_FOUR(c)                                                          \
  SIXTEEN(c), SIXTEEN(c + 16), SIXTEEN(c + 32), SIXTEEN(c + 48)
#define HALF(c) SIXTY_FOUR(c), SIXTY_FOUR(c + 64)
#define UNCHANGED HALF(128), HALF(0), HALF(128), [127] = -1
TABLE(int, __ctype_tolower_loc, UNCHANGED, [128 + 'A'] = LETTERS('a'))
TABLE(int, __ctype_toupper_loc, UNCHANGED, [128 + 'a'] = LETTERS('A'))

int isalnum(int c) { return ALNUM(c) << 3; }
int isalpha(int c) { return ALPHA(c) << 10; }
int isblank(int c) { return BLANK(c); }
int iscntrl(int c) { return CNTRL(c) << 1; }
int isdigit(int c) { return DIGIT(c) << 11; }
int isgraph(int c) { return GRAPH(c) << 15; }
int islower(int c) { return LOWER(c) << 9; }
int isprint(int c) { return PRINT(c) << 14; }
int ispunct(int c) { return PUNCT(c) << 2; }
int isspace(int c) { return SPACE(c) << 13; }
int isupper(int c) { return UPPER(c) << 8; }
int isxdigit(int c) { return XDIGIT(c) << 12; }
int tolower(int c) { return AS_BYTE(c) + 32 * UPPER(c); }
int toupper(int c) { return AS_BYTE(c) - 32 * LOWER(c); }

int abs(int n) { return n < 0 ? -n : n; }
long labs(long n) { return n < 0 ? -n : n; }
long llabs(long n) SAME_AS(labs);

static unsigned digit_of(char c) {
  return DIGIT(c) ? c - '0' : ALPHA(c) ? (c | 32) - 'a' + 10 : 36;
}

static size_t parse(const char *text, char **end, unsigned base,
                    int is_signed) {
  enum { ERANGE = 34 };
  const char *at = text;
  size_t value = 0;
  int overflows = 0;
  while (SPACE(*at))
    ++at;
  const int is_negative = *at == '-';
  if (is_negative | (*at == '+'))
    ++at;
  if ((base == 0 || base == 16) && at[0] == '0' && (at[1] | 32) == 'x' &&
      XDIGIT(at[2]))
    at += 2, base = 16;
  else if (base == 0)
    base = *at == '0' ? 8 : 10;
  for (unsigned digit; (digit = digit_of(*at)) < base; text = ++at) {
    overflows |= __builtin_mul_overflow(value, (size_t)base, &value);
    overflows |= __builtin_add_overflow(value, (size_t)digit, &value);
  }
  if (end)
    *end = (char *)text;
  const size_t most = is_signed ? (size_t)__LONG_MAX__ + is_negative : -1UL;
  if (!overflows & (value <= most))
    return is_negative ? -value : value;
  error_number = ERANGE;
  return most;
}

long strtol(const char *s, char **end, int base) {
  return parse(s, end, base, 1);
}
size_t strtoul(const char *s, char **end, int base) {
  return parse(s, end, base, 0);
}
long strtoll(const char *, char **, int) SAME_AS(strtol);
long __isoc23_strtol(const char *, char **, int) SAME_AS(strtol);
long __isoc23_strtoll(const char *, char **, int) SAME_AS(strtol);
size_t strtoull(const char *, char **, int) SAME_AS(strtoul);
size_t __isoc23_strtoul(const char *, char **, int) SAME_AS(strtoul);
size_t __isoc23_strtoull(const char *, char **, int) SAME_AS(strtoul);
int atoi(const char *s) { return (int)strtol(s, NULL, 10); }
long atol(const char *s) { return strtol(s, NULL, 10); }
long atoll(const char *) SAME_AS(atol);

double strtod(const char *s, char **end);
/* Nothing defines it, so a run ends there. */
void __gbt_unknown_format(void);

/* Takes one directive, without its `%`, off the format. It knows numbers
 * without a width, and %s, %c and %n. */
static int scan_one(const char **text, const char **format, void *into) {
  size_t width = 0, size = sizeof(int);
  const char *from = *text;
  char *end = (char *)from, kind;
  while (DIGIT(kind = *(*format)++))
    width = 10 * width + (kind - '0');
  for (; kind == 'h' || kind == 'l' || kind == 'z'; kind = *(*format)++)
    size = kind == 'h' ? size / 2 : sizeof(long);
  if (kind == 'c' || kind == 's') {
    for (size_t left = width         ? width
                       : kind == 'c' ? 1
                                     : -1UL;
         left > 0 && *end && (kind == 'c' || !SPACE(*end)); --left, ++end)
      ((char *)into)[end - from] = *end;
    if (kind == 's')
      ((char *)into)[end - from] = 0;
  } else if (width || kind == '[' || kind == '*') {
    __gbt_unknown_format();
  } else if (IN(kind | 32, 'e', 'g')) {
    const double value = strtod(from, &end);
    const float narrow = (float)value;
    if (end != from)
      __builtin_memcpy(
          into, size == sizeof value ? (void *)&value : (void *)&narrow, size);
  } else {
    const int base = kind == 'i'          ? 0
                     : kind == 'o'        ? 8
                     : (kind | 32) == 'x' ? 16
                                          : 10;
    const size_t value = parse(from, &end, base, kind == 'd' || kind == 'i');
    if (end != from)
      __builtin_memcpy(into, &value, size);
  }
  *text = end;
  return end != from;
}

int sscanf(const char *start, const char *format, ...) {
  const char *text = start;
  int count = 0, goes_on = 1;
  __builtin_va_list rest;
  __builtin_va_start(rest, format);
  while (*format && goes_on) {
    const char next = *format++;
    if (next == '%' && *format == 'n') {
      *__builtin_va_arg(rest, int *) = (int)(text - start);
      ++format;
      continue;
    }
    while ((SPACE(next) || (next == '%' && *format != 'c')) && SPACE(*text))
      ++text;
    if (SPACE(next))
      continue;
    if (!*text)
      return count ? count : -1;
    if (next == '%' && *format != '%') {
      goes_on = scan_one(&text, &format, __builtin_va_arg(rest, void *));
      count += goes_on;
    } else {
      format += next == '%';
      goes_on = *text++ == next;
    }
  }
  return count;
}
int __isoc99_sscanf(const char *, const char *, ...) SAME_AS(sscanf);
int __isoc23_sscanf(const char *, const char *, ...) SAME_AS(sscanf);

static int is_among(char c, const char *set) {
  int is = 0;
  for (; *set; ++set)
    is |= c == *set;
  return is;
}

char *strsep(char **rest, const char *separators) {
  char *token = *rest, *end = token;
  if (!token)
    return NULL;
  while (*end && !is_among(*end, separators))
    ++end;
  *rest = *end ? end + 1 : NULL;
  if (*end)
    *end = 0;
  return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  if (text)
    *rest = text;
  while (*rest && is_among(**rest, separators))
    ++*rest;
  return *rest && **rest ? strsep(rest, separators) : NULL;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

size_t wcslen(const __WCHAR_TYPE__ *s) {
  size_t n = 0;
  while (s[n])
    ++n;
  return n;
}

unsigned htonl(unsigned n) { return __builtin_bswap32(n); }
unsigned ntohl(unsigned) SAME_AS(htonl);
unsigned short htons(unsigned short n) { return __builtin_bswap16(n); }
unsigned short ntohs(unsigned short) SAME_AS(htons);

typedef int comparison(const void *, const void *);

void qsort(char *first, size_t count, size_t size, comparison *compare) {
  char *spare = allocate(size), *end = first + count * size;
  for (char *next = first; next < end; next += size)
    for (char *at = next; at > first && compare(at - size, at) > 0;
         at -= size) {
      __builtin_memcpy(spare, at, size);
      __builtin_memcpy(at, at - size, size);
      __builtin_memcpy(at - size, spare, size);
    }
  release(spare);
}

void *bsearch(const void *key, char *first, size_t count, size_t size,
              comparison *compare) {
  for (; count > 0; --count, first += size)
    if (compare(key, first) == 0)
      return first;
  return NULL;
}

/* There is one thread, and nothing runs after the calls. */
char __libc_single_threaded = 1;
static int succeed(void) { return 0; }
int atexit() SAME_AS(succeed);
int __cxa_atexit() SAME_AS(succeed);
int __cxa_thread_atexit() SAME_AS(succeed);
int __cxa_guard_abort() SAME_AS(succeed);
int pthread_mutex_init() SAME_AS(succeed);
int pthread_mutex_destroy() SAME_AS(succeed);
int pthread_mutex_lock() SAME_AS(succeed);
int pthread_mutex_unlock() SAME_AS(succeed);
int _ZNSt8ios_base4InitC1Ev() SAME_AS(succeed);
int __cxa_guard_acquire(char *is_done) { return !*is_done; }
void __cxa_guard_release(char *is_done) { *is_done = 1; }

/* Exceptions. Exceptions.cpp knows the size and the first two fields. */

struct exception {
  const void *type;
  void *caught_as;
  void (*destroy)(void *);
  /* In the stack of those that are being handled. */
  struct exception *below;
  size_t handlers, is_in_flight;
};
static struct exception *handled;

_Noreturn void __gbt_unwind(struct exception *);
_Noreturn void abort(void);

void *__cxa_allocate_exception(size_t size) {
  return (struct exception *)allocate(sizeof(struct exception) + size) + 1;
}

void __cxa_free_exception(struct exception *object) { release(object - 1); }

void __cxa_throw(struct exception *object, const void *type,
                 void (*destroy)(void *)) {
  object[-1] = (struct exception){type, object, destroy, NULL, 0, 1};
  __gbt_unwind(object - 1);
}

void __cxa_rethrow(void) {
  if (!handled)
    abort();
  handled->is_in_flight = 1;
  __gbt_unwind(handled);
}

void *__cxa_get_exception_ptr(struct exception *e) { return e->caught_as; }

void *__cxa_begin_catch(struct exception *e) {
  if (e->handlers++ == 0) {
    e->below = handled;
    handled = e;
  }
  e->is_in_flight = 0;
  return e->caught_as;
}

void __cxa_end_catch(void) {
  struct exception *e = handled;
  if (--e->handlers > 0)
    return;
  handled = e->below;
  if (e->is_in_flight)
    return;
  if (e->destroy)
    e->destroy(e + 1);
  release(e);
}

/* The standard exceptions. Only those with a message have room for one. */

struct error {
  const void *const *functions;
  const char *message;
};

struct string {
  const char *text;
};

static void keep(struct error *e) { (void)e; }
static const char *message_of(const struct error *e) { return e->message; }

static const char *duplicate(const char *text) {
  size_t size = 1;
  while (text[size - 1])
    ++size;
  return __builtin_memcpy(allocate(size), text, size);
}

#define CLASS(name, what)                                                      \
  extern const char _ZTISt##name[];                                            \
  const void *const _ZTVSt##name[] = {NULL, _ZTISt##name, keep, release,       \
                                      what};                                   \
  void _ZNSt##name##D1Ev(struct error *) SAME_AS(keep);                        \
  void _ZNSt##name##D2Ev(struct error *) SAME_AS(keep);

#define PLAIN(name, text, thrower)                                             \
  const char *_ZNKSt##name##4whatEv(void) { return text; }                     \
  CLASS(name, _ZNKSt##name##4whatEv)                                           \
  void thrower(void) {                                                         \
    struct error *e = __cxa_allocate_exception(sizeof e->functions);           \
    e->functions = _ZTVSt##name + 2;                                           \
    __cxa_throw((void *)e, _ZTISt##name, NULL);                                \
  }

#define CONSTRUCTORS(name, kind)                                                  \
  void _ZNSt##name##kind##EPKc(struct error *e, const char *text) {               \
    *e = (struct error){_ZTVSt##name + 2, duplicate(text)};                       \
  }                                                                               \
  void                                                                            \
      _ZNSt##name##kind##ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE( \
          struct error *e, const struct string *s) {                              \
    _ZNSt##name##kind##EPKc(e, s->text);                                          \
  }                                                                               \
  void _ZNSt##name##kind##ERKS_(struct error *e, const struct error *other) {     \
    *e = (struct error){_ZTVSt##name + 2, other->message};                        \
  }

#define WITH_MESSAGE(name, thrower)                                            \
  CLASS(name, message_of)                                                      \
  CONSTRUCTORS(name, C1)                                                       \
  CONSTRUCTORS(name, C2)                                                       \
  void thrower(const char *text) {                                             \
    struct error *e = __cxa_allocate_exception(sizeof *e);                     \
    *e = (struct error){_ZTVSt##name + 2, text};                               \
    __cxa_throw((void *)e, _ZTISt##name, NULL);                                \
  }

const char *_ZNKSt9exception4whatEv(void) { return "std::exception"; }
CLASS(9exception, _ZNKSt9exception4whatEv)
PLAIN(9bad_alloc, "std::bad_alloc", _ZSt17__throw_bad_allocv)
PLAIN(8bad_cast, "std::bad_cast", __cxa_bad_cast)
PLAIN(17bad_function_call, "bad_function_call",
      _ZSt25__throw_bad_function_callv)
PLAIN(20bad_array_new_length, "std::bad_array_new_length",
      _ZSt28__throw_bad_array_new_lengthv)
WITH_MESSAGE(11logic_error, _ZSt19__throw_logic_errorPKc)
WITH_MESSAGE(12domain_error, _ZSt20__throw_domain_errorPKc)
WITH_MESSAGE(16invalid_argument, _ZSt24__throw_invalid_argumentPKc)
WITH_MESSAGE(12length_error, _ZSt20__throw_length_errorPKc)
WITH_MESSAGE(12out_of_range, _ZSt20__throw_out_of_rangePKc)
WITH_MESSAGE(13runtime_error, _ZSt21__throw_runtime_errorPKc)
WITH_MESSAGE(11range_error, _ZSt19__throw_range_errorPKc)
WITH_MESSAGE(14overflow_error, _ZSt22__throw_overflow_errorPKc)
WITH_MESSAGE(15underflow_error, _ZSt23__throw_underflow_errorPKc)
void _ZSt24__throw_out_of_range_fmtPKcz(const char *)
    SAME_AS(_ZSt20__throw_out_of_rangePKc);
const char *_ZNKSt11logic_error4whatEv(const struct error *)
    SAME_AS(message_of);
const char *_ZNKSt13runtime_error4whatEv(const struct error *)
    SAME_AS(message_of);

/* std::allocator<char> has no state. */
int _ZNSaIcEC1Ev() SAME_AS(succeed);
int _ZNSaIcEC2Ev() SAME_AS(succeed);
int _ZNSaIcEC1ERKS_() SAME_AS(succeed);
int _ZNSaIcEC2ERKS_() SAME_AS(succeed);
int _ZNSaIcED1Ev() SAME_AS(succeed);
int _ZNSaIcED2Ev() SAME_AS(succeed);

/* std::map and std::set. A tree's header is its end: its parent is the root,
 * and its children are the first and the last node. Here it alone is red. */

enum { RED, BLACK };
enum { LEFT, RIGHT };

struct tree {
  int colour;
  struct tree *parent, *child[2];
};

static struct tree *outermost(struct tree *node, int side) {
  while (node->child[side])
    node = node->child[side];
  return node;
}

static struct tree *neighbour(struct tree *node, int side) {
  if (node->colour == RED)
    return node->child[!side];
  if (node->child[side])
    return outermost(node->child[side], !side);
  while (node->parent->colour != RED && node->parent->child[side] == node)
    node = node->parent;
  return node->parent;
}

static struct tree *after(struct tree *node) { return neighbour(node, RIGHT); }
static struct tree *before(struct tree *node) { return neighbour(node, LEFT); }
struct tree *_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(struct tree *)
    SAME_AS(after);
struct tree *_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base(struct tree *)
    SAME_AS(after);
struct tree *_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(struct tree *)
    SAME_AS(before);
struct tree *_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base(struct tree *)
    SAME_AS(before);

void _ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(
    _Bool goes_left, struct tree *node, struct tree *parent,
    struct tree *header) {
  const int side = goes_left ? LEFT : RIGHT;
  *node = (struct tree){BLACK, parent, {NULL, NULL}};
  if (parent == header) {
    header->parent = header->child[LEFT] = header->child[RIGHT] = node;
    return;
  }
  parent->child[side] = node;
  if (header->child[side] == parent)
    header->child[side] = node;
}

struct tree *_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(
    struct tree *node, struct tree *header) {
  struct tree *left = node->child[LEFT], *right = node->child[RIGHT],
              *heir = right ? right : left, *parent = node->parent;
  if (left && right) {
    left->parent = outermost(right, LEFT);
    left->parent->child[LEFT] = left;
  }
  if (heir)
    heir->parent = parent;
  if (parent == header)
    header->parent = heir;
  else
    parent->child[parent->child[RIGHT] == node] = heir;
  for (int side = LEFT; side <= RIGHT; ++side)
    header->child[side] =
        header->parent ? outermost(header->parent, side) : header;
  return node;
}

/* std::list, a ring through its header. */

struct ring {
  struct ring *next, *previous;
};

static void join(struct ring *first, struct ring *second) {
  first->next = second;
  second->previous = first;
}

void _ZNSt8__detail15_List_node_base7_M_hookEPS0_(struct ring *node,
                                                  struct ring *place) {
  join(place->previous, node);
  join(node, place);
}

void _ZNSt8__detail15_List_node_base9_M_unhookEv(struct ring *node) {
  join(node->previous, node->next);
}

void _ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_(struct ring *place,
                                                          struct ring *first,
                                                          struct ring *end) {
  struct ring *last = end->previous;
  if (place == end || first == end)
    return;
  join(first->previous, end);
  join(place->previous, first);
  join(last, place);
}

void _ZNSt8__detail15_List_node_base10_M_reverseEv(struct ring *header) {
  struct ring *node = header;
  do {
    *node = (struct ring){node->previous, node->next};
    node = node->next;
  } while (node != header);
}

void _ZNSt8__detail15_List_node_base4swapERS0_S1_(struct ring *a,
                                                  struct ring *b) {
  struct ring *headers[2] = {a, b}, old[2] = {*a, *b};
  for (int from = 0; from < 2; ++from) {
    struct ring *to = headers[!from];
    if (old[from].next == headers[from]) {
      join(to, to);
    } else {
      join(to, old[from].next);
      join(old[from].previous, to);
    }
  }
}

/* The unordered containers keep their one bucket, so no key's hash matters. */

struct growth {
  _Bool is_needed;
  size_t buckets;
};

struct growth _ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm(void) {
  return (struct growth){0, 0};
}

size_t _ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm(void) { return 1; }
size_t _ZSt11_Hash_bytesPKvmm(void) { return 0; }
