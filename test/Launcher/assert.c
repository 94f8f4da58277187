// The terms of an assertion are measured, and its message stays as it was.
// RUN: %gcc %s -o p && not --crash ./p 2> plain && not --crash ./p 1 2>> plain
// RUN: %gbt-instrument %gcc %s -o p 2>&1 | count 0
// RUN: not --crash ./p 2> probed && not --crash ./p 1 2>> probed
// RUN: diff plain probed
// RUN: %gbt report --root %S --format json | FileCheck %s
// CHECK: "condition":{"covered":5,"total":8}

#include <assert.h>
#include <stddef.h>

#define VERIFY(c) assert(c)

int main(int argc, char **argv) {
  assert(argc>1   && argv[1] != NULL);
  VERIFY(argc == 1 ||
         argv[1] == NULL);
  return 0;
}
