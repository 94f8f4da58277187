// Allocation may fail, objects come from factories, and nothing leaks.
//
// RUN: %generate %s -o tests | %all-covered
// RUN: %suite tests
// RUN: FileCheck %s --input-file tests/allocation_test.c

#include <stdlib.h>
#include <string.h>

typedef struct {
  char *name;
  int *scores;
} player;

void player_free(player *p) {
  if (!p)
    return;
  free(p->name);
  free(p->scores);
  free(p);
}

// CHECK-DAG: failing_allocation = 1;
// CHECK-DAG: failing_allocation = 2;
// CHECK-DAG: player_free(result);
player *player_new(const char *name) {
  player *p = calloc(1, sizeof *p);
  if (!p)
    return NULL;
  p->name = strdup(name);
  if (!p->name) {
    free(p);
    return NULL;
  }
  return p;
}

int player_grow(player *p) {
  int *more = realloc(p->scores, 4 * sizeof *more);
  if (!more)
    return -1;
  memset(more, 0, 4 * sizeof *more);
  p->scores = more;
  return 0;
}

// CHECK-DAG: CHECK_ENDING(must_allocate(), EXITS);
// CHECK-DAG: CHECK_INT(exit_status, 71);
void *must_allocate(void) {
  void *block = malloc(8);
  if (block)
    return block;
  exit(71);
}
