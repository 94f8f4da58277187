// Globals, volatile variables and fixed addresses are inputs, and what a test
// changes does not reach the next.
//
// RUN: %generate %s -o tests | %all-covered
// RUN: %suite tests
// RUN: FileCheck %s --input-file tests/globals_test.c

#include <stdint.h>

static int threshold = 10;
static unsigned alarms;

// CHECK-DAG: CHECK_UINT(alarms, 1);
void watch(int value) {
  if (value > threshold)
    alarms++;
}

static struct {
  int used;
  char slots[4];
} queue;

int is_full(void) { return queue.used == 4 ? 1 : 0; }

// No given file defines these.
// CHECK-DAG: ticks = 1000;
extern volatile uint32_t ticks;
extern const int revision;
extern char names[];

int is_late(void) { return ticks == 1000 ? revision : names[0]; }

_Thread_local int depth;
int is_nested(void) { return depth > 1 ? 1 : 0; }

struct uart {
  volatile uint32_t status, data;
};
#define UART ((struct uart *)0x40004400)
#define PORT (*(volatile uint8_t *)0x48000014)

// CHECK-DAG: *(volatile uint32_t *)0x40004400 = 0x20;
// CHECK-DAG: CHECK_UINT(*(volatile uint8_t *)0x48000014, 1);
int receive(void) {
  if (UART->status != 0x20)
    return -1;
  PORT |= 1;
  return (int)(UART->data & 0xff);
}

// CHECK-DAG: in_child_process
int is_first(int asks) {
  static int calls;
  if (asks)
    return ++calls;
  return --calls;
}
