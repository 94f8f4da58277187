// Devices, handlers, threads, assembly and the linker do what the code does not
// show.
//
// RUN: %prove %s

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static volatile sig_atomic_t interrupted;
static int plain, count;
static atomic_int flag;
static pthread_mutex_t lock;
static const int table[2] = {1, 2};
const volatile int calibration = 5;
extern const int limit;

int twice_volatile(void) {
  interrupted = 0;
  if (interrupted)
    return 1; // => possible
  if (*(volatile int *)0x40000000 != *(volatile int *)0x40000000)
    return 2; // => possible
  if (calibration != 5)
    return 3; // => possible
  return 0;
}

int published(void) {
  plain = 0;
  if (plain)
    return 1; // => infeasible
  while (!atomic_load(&flag))
    continue;
  if (plain)
    return 2; // => possible
  return 0;
}

int locked(void) {
  plain = 0;
  pthread_mutex_unlock(&lock);
  pthread_mutex_lock(&lock);
  if (plain)
    return 1; // => possible
  return 0;
}

int raised(void) {
  plain = 0;
  raise(SIGUSR1);
  if (plain)
    return 1; // => possible
  return 0;
}

static int compare(const void *a, const void *b) { return ++count; }

int called_back(int *items) {
  count = 0;
  qsort(items, 2, sizeof *items, compare);
  if (count)
    return 1; // => possible
  return 0;
}

int through_pointer(void (*call)(void)) {
  plain = 0;
  call();
  if (plain)
    return 1; // => possible
  return 0;
}

int assembly(void) {
  int x = 0, y = 0;
  __asm__("" : "+r"(x));
  if (x)
    return 1; // => possible: inline assembly at outside.c:78
  __asm__ volatile("" : : "r"(&y) : "memory");
  if (y)
    return 2; // => possible
  return 0;
}

int constants(unsigned i) {
  if (table[i % 2] > 2)
    return 1; // => infeasible
  if (limit == 7)
    return 2; // => possible
  return 0;
}

int called_before(void) {
  static int calls;
  if (calls++ == 1000000)
    return 1; // => possible
  return 0;
}

int sensor(void);

int two_readings(void) {
  int first = sensor();
  if (first != sensor())
    return 1; // => possible
  return 0;
}

__attribute__((weak)) const int setting = 1;
__attribute__((weak)) int variable = 1;

__attribute__((weak)) int replaceable(int x) {
  if (x > 5 && x < 3)
    return 1; // => infeasible
  return 0;   // => possible
}

int replaced(void) {
  if (replaceable(0))
    return 1; // => possible
  if (setting != 1)
    return 2; // => possible
  variable = 0;
  replaceable(0);
  if (variable)
    return 3; // => possible
  return 0;
}

void hook(void) __attribute__((weak));
extern int optional __attribute__((weak));

// Clang emits a static function after the stubs.
static int absent(void) {
  if (!hook)
    return 1; // => possible
  if (!&optional)
    return 2; // => possible
  hook();
  return 0;
}

int present(void) { return absent(); }

extern int start_of_data;

int marked_by_linker(void) {
  int *first = &start_of_data;
  if (first == &plain)
    return 1; // => possible
  return 0;
}
