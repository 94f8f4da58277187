// A pointer of unknown origin may lead to anything whose address is known.
//
// RUN: %prove %s

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int shared;
int *kept;
void keep(int *);
void anything(void);

int two_pointers(int *a, int *b) {
  *a = 1;
  if (*a != 1)
    return 1; // => infeasible
  *b = 2;
  if (*a != 1)
    return 2; // => possible
  return 0;
}

int overlapping_fields(int *a, int *b) {
  a[1] = 1;
  a[0] = 2;
  if (a[1] != 1)
    return 1; // => infeasible
  ((char *)b)[5] = 2;
  if (a[1] == 0x201)
    return 2; // => possible
  return 0;
}

int pointer_to_global(int *p) {
  shared = 1;
  *p = 2;
  if (shared == 2)
    return 1; // => possible
  return 0;
}

int global_behind_pointer(int *p) {
  *p = 2;
  shared = 1;
  if (*p == 1)
    return 1; // => possible
  if (p == &shared)
    return 2; // => possible
  return 0;
}

int indices(int *a, int i, int j) {
  a[i] = 1;
  a[j] = 2;
  if (a[i] == 2)
    return 1; // => possible
  return 0;
}

int local_indices(unsigned i, unsigned j) {
  int a[4] = {0};
  a[i % 4] = 1;
  a[j % 4] = 2;
  if (a[i % 4] == 0)
    return 1; // => infeasible
  if (a[i % 4] == 2)
    return 2; // => possible
  return 0;
}

int escaped_local(void) {
  int mine[1] = {0}, lent = 0;
  keep(&lent);
  lent = 0;
  anything();
  if (mine[0])
    return 1; // => infeasible
  if (lent)
    return 2; // => possible
  return 0;
}

int through_integer(uintptr_t key) {
  int x = 0;
  uintptr_t hidden = (uintptr_t)&x ^ key;
  *(int *)((hidden + 4 ^ 0) - 4 ^ key) = 1;
  if (x)
    return 1; // => possible
  return 0;
}

int through_bytes(void) {
  int x = 0, *from = &x, *to;
  for (size_t i = 0; i < sizeof to; ++i)
    ((char *)&to)[i] = ((char *)&from)[i];
  *to = 1;
  if (x)
    return 1; // => possible
  return 0;
}

int either(int which) {
  int a = 0, b = 0;
  *(which ? &a : &b) = 1;
  if (a == b)
    return 1; // => infeasible
  if (b)
    return 2; // => possible
  return 0;
}

int copied(char *to, const char *from, size_t n) {
  to[300] = 0;
  memcpy(to, from, n);
  if (to[300])
    return 1; // => possible
  return 0;
}

int punned(float f) {
  union { float f; uint32_t u; } pun = {f};
  if (pun.u == 0x3f800000 && f != 1)
    return 1; // => infeasible
  if (pun.u != 0 && f == 0)
    return 2; // => possible
  return 0;
}

int heap(void) {
  int *error = &errno;
  *error = 0;
  int *block = malloc(sizeof *block);
  if (*error)
    return 1; // => possible
  if (!block)
    return 2; // => possible
  *block = 0;
  anything();
  if (*block)
    return 3; // => infeasible
  kept = block;
  anything();
  if (*block)
    return 4; // => possible
  return 0;
}

int reused(void) {
  void *first = malloc(8);
  uintptr_t before = (uintptr_t)first;
  free(first);
  void *second = malloc(8);
  if (before && (uintptr_t)second == before)
    return 1; // => possible
  return 0;
}

int neighbours(void) {
  static int a[1], b[1];
  if ((uintptr_t)(a + 1) == (uintptr_t)b)
    return 1; // => possible
  return 0;
}

int ordered(const char *a, const char *b) {
  if (strncmp(a, b, 2) == 5)
    return 1; // => possible
  if (a[0] != b[0] && strncmp(a, b, 2) == 0)
    return 2; // => infeasible
  return 0;
}
