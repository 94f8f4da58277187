// The program finds errno, its descriptors and the heap as it would without
// gbt, even when recording fails. Its mocks and macros do not reach the runtime.

// RUN: cp %s a.c
// DEFINE: %{flags} = -w -fno-builtin -Dstatic= -Dfile=1 -Dsize=2 -Dunit=3 a.c
// RUN: %clang %{flags} && ./a.out > plain

// RUN: %clang -fplugin=%plugin %{flags} && ./a.out | diff plain -
// RUN: %gbt-instrument %gcc %{flags} && ./a.out | diff plain -
// RUN: GBT_DIR=a.c/data ./a.out | diff plain -
// RUN: %calls main=2 open=0 mmap=0 getenv=0 memcpy=0

// Nor does a file of gbt's take the place of a closed stream.
// RUN: ./a.out <&- >&- 2>&-
// RUN: %calls main=3

int printf(const char *, ...);
int dup(int);
int *__errno_location(void);
struct heap {
  unsigned long fields[10];
} mallinfo2(void);

static int open(void) { __builtin_trap(); }
static int mmap(void) { __builtin_trap(); }
static int getenv(void) { __builtin_trap(); }
static int memcpy(void) { __builtin_trap(); }

int main(void) {
  int error = *__errno_location();
  printf("errno %d, descriptor %d, heap %lu\n", error, dup(1),
         mallinfo2().fields[0]);
}
