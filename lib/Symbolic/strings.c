/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Models of the C library's string and memory functions. Each touches the bytes
 * that the standard lets it touch, so the checks on loads and stores find a bad
 * argument. A comparison gives -1, 0 or 1.
 */

typedef __SIZE_TYPE__ size_t;
typedef unsigned char byte;
#define NULL ((void *)0)
#define ALL ((size_t)-1)

void *malloc(size_t size);
void __gbt_compared(const void *a, const void *b, size_t most);

static int order(int a, int b) { return (a > b) - (a < b); }
static int lower(int c) { return (unsigned)c - 'A' < 26 ? c + 32 : c; }

size_t strnlen(const char *s, size_t most) {
  size_t n = 0;
  while (n < most && s[n])
    ++n;
  return n;
}

size_t strlen(const char *s) {
  size_t n = 0;
  while (s[n])
    ++n;
  return n;
}

/* Both objects must have all n bytes, wherever they first differ. */
int memcmp(const void *left, const void *right, size_t n) {
  const byte *a = left, *b = right;
  int result = 0;
  __gbt_compared(a, b, n);
  while (n-- > 0) {
    int step = order(a[n], b[n]);
    result = step ? step : result;
  }
  return result;
}

int bcmp(const void *a, const void *b, size_t n) { return memcmp(a, b, n); }

int strncmp(const char *a, const char *b, size_t most) {
  __gbt_compared(a, b, most);
  for (size_t i = 0; i < most; ++i) {
    if (a[i] != b[i])
      return order((byte)a[i], (byte)b[i]);
    if (!a[i])
      break;
  }
  return 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, ALL); }

int strncasecmp(const char *a, const char *b, size_t most) {
  __gbt_compared(a, b, most);
  for (size_t i = 0; i < most; ++i) {
    int x = lower((byte)a[i]), y = lower((byte)b[i]);
    if (x != y)
      return order(x, y);
    if (!x)
      break;
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, ALL); }

void *memchr(const void *memory, int c, size_t n) {
  const byte *s = memory;
  for (size_t i = 0; i < n; ++i)
    if (s[i] == (byte)c)
      return (void *)(s + i);
  return NULL;
}

char *strchr(const char *s, int c) {
  for (; *s != (char)c; ++s)
    if (!*s)
      return NULL;
  return (char *)s;
}

char *strrchr(const char *s, int c) {
  const char *last = NULL;
  do {
    if (*s == (char)c)
      last = s;
  } while (*s++);
  return (char *)last;
}

char *strstr(const char *s, const char *part) {
  size_t n = strlen(part);
  for (; strncmp(s, part, n) != 0; ++s)
    if (!*s)
      return NULL;
  return (char *)s;
}

size_t strspn(const char *s, const char *set) {
  size_t n = 0;
  while (s[n] && strchr(set, s[n]))
    ++n;
  return n;
}

size_t strcspn(const char *s, const char *set) {
  size_t n = 0;
  while (!strchr(set, s[n]))
    ++n;
  return n;
}

char *strpbrk(const char *s, const char *set) {
  s += strcspn(s, set);
  return *s ? (char *)s : NULL;
}

char *stpcpy(char *to, const char *from) {
  size_t n = strlen(from);
  __builtin_memcpy(to, from, n + 1);
  return to + n;
}

char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}

char *strncpy(char *to, const char *from, size_t size) {
  size_t n = strnlen(from, size);
  __builtin_memcpy(to, from, n);
  __builtin_memset(to + n, 0, size - n);
  return to;
}

char *strncat(char *to, const char *from, size_t most) {
  char *end = to + strlen(to);
  size_t n = strnlen(from, most);
  __builtin_memcpy(end, from, n);
  end[n] = 0;
  return to;
}

char *strcat(char *to, const char *from) { return strncat(to, from, ALL); }

char *strndup(const char *s, size_t most) {
  size_t n = strnlen(s, most);
  char *copy = malloc(n + 1);
  if (copy) {
    __builtin_memcpy(copy, s, n);
    copy[n] = 0;
  }
  return copy;
}

char *strdup(const char *s) { return strndup(s, ALL); }

void *memcpy(void *to, const void *from, size_t n) {
  return __builtin_memcpy(to, from, n);
}

void *memmove(void *to, const void *from, size_t n) {
  return __builtin_memmove(to, from, n);
}

void *memset(void *to, int c, size_t n) { return __builtin_memset(to, c, n); }
