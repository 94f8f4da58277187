// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The main of a driver that products.py writes. It prints the number of each
// input that meets a fault, and skips the inputs that its arguments number.

#ifndef GBT_UTILS_HARNESS_ALL_INPUTS_H
#define GBT_UTILS_HARNESS_ALL_INPUTS_H

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static sigjmp_buf NextInput;
static long InputNumber;
static char **SkippedInputs;

static int isSkipped(void) {
  ++InputNumber;
  if (!*SkippedInputs || atol(*SkippedInputs) != InputNumber)
    return 0;
  ++SkippedInputs;
  return 1;
}

static void onFault(int Signal) {
  (void)Signal;
  printf("%ld\n", InputNumber);
  siglongjmp(NextInput, 1);
}

static void tryAll(void);

int main(int Count, char **Arguments) {
  const int Signals[] = {SIGABRT, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  static struct sigaction Action;
  Action.sa_handler = onFault;
  for (size_t I = 0; I < sizeof Signals / sizeof *Signals; ++I)
    sigaction(Signals[I], &Action, NULL);
  (void)Count;
  SkippedInputs = Arguments + 1;
  tryAll();
  return 0;
}

#endif // GBT_UTILS_HARNESS_ALL_INPUTS_H
