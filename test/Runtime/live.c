// A running program can be reported on, and reset.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c
// RUN: GBT_TEST=finished ./a.out < /dev/null
// RUN: mkfifo in out && { ./a.out < in > out & } && exec 3> in 4< out
// DEFINE: %{request} = echo >&3 && read <&4

// RUN: %{request} && %{request}
// RUN: %calls main=2 serve=2 stop=1

// RUN: %gbt reset
// RUN: %calls main=0 serve=0 stop=0
// RUN: %{request}
// RUN: %calls main=0 serve=1 stop=0

// RUN: exec 3>&- && wait
// RUN: rm a.out && %calls main=0 serve=1 stop=1

#include <unistd.h>

static void serve(char byte) { (void)write(1, &byte, 1); }
static void stop(void) {}

int main(void) {
  char byte;
  while (read(0, &byte, 1) == 1)
    serve(byte);
  stop();
}
