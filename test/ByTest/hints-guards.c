// The slice follows a condition in the statement of an assignment itself.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c && GBT_TEST=t ./a.out
// RUN: %gbt hints --kind then --format json | jq -r '.hints | sort_by(.line)[] | [.predicate, .parameters[]] | join(" ")' | FileCheck %s --match-full-lines
// CHECK:      i == 3 n
// CHECK-NEXT: seen a

int check(int n, int a, int unused) {
  int i, seen = 0;
  for (i = 0; i < n; i++) {
  }
  if (i == 3)
    return 1;
  (void)(a && (seen = 1));
  if (seen)
    return 2;
  return 0;
}

int main(void) { return check(1, 0, 0); }
