/* Gives a verification task the numbers of its standard input. */
#include <stdio.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void) {
  int value;
  if (scanf("%d", &value) != 1)
    exit(0);
  return value;
}

unsigned char __VERIFIER_nondet_uchar(void) {
  return (unsigned char)__VERIFIER_nondet_int();
}
