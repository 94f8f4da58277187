// RUN: %generate %s -o stubbed && grep 'define getpid' stubbed/allow_test.c
// RUN: %generate %s -o tests --allow 'get*' --cover function | %all-covered
// RUN: not grep stub_ tests/allow_test.c
// RUN: grep -F 'CHECK_INT(is_process(), 1);' tests/allow_test.c
// RUN: %suite tests --checks gcc-O0

#include <unistd.h>

int is_process(void) { return getpid() > 0 ? 1 : 0; }
