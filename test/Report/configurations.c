// Builds merge item by item, even where #if cuts through a decision.
//
// RUN: %clang -fplugin=%plugin -fplugin-arg-gbt-config=plain %s -o plain
// RUN: %clang -fplugin=%plugin -fplugin-arg-gbt-config=strict %s -o strict \
// RUN:   -DSTRICT
// RUN: env GBT_DIR=1 ./plain && env GBT_DIR=2 ./strict argument
// RUN: %gbt report 1 2 --root %S > union
// RUN: %gbt report 2 1 --root %S | diff - union
// RUN: FileCheck %s --match-full-lines --check-prefix=UNION < union
// RUN: %gbt report 1 2 --root %S --config plain \
// RUN:   | FileCheck %s --match-full-lines --check-prefix=PLAIN

#ifdef STRICT
#define IS_STRICT 1
#else
#define IS_STRICT 0
#endif

int main(int argc, char **argv) {
  int sum = 0;
  // Each build takes one of the two branches. No pair spans them.
  if (argc > 1
#ifdef STRICT
      && argv[1][0] == 'a'
#endif
  )
    sum++;
  // Each build rules out the outcome that the other has.
  if (IS_STRICT)
    sum++;
  return sum > 2;
}

// UNION: statement 6 6 100.0%
// UNION: branch    4 4 100.0%
// UNION: mcdc      0 3 0.0% 1

// PLAIN: statement 4 5 80.0% 1
// PLAIN: branch    2 3 66.7% 1
