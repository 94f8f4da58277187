// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The helpers of written tests. Each starts at a line with the names that it
// defines, and perhaps a trait that the file must have; of two with the same
// name the first counts. A helper comes after those that it uses. A function is
// a helper by itself, since only its prototype stands ahead of the tests.
//
// They are C89 and C++98 at once, but that Toolbox.cpp rewrites CAST, NULL and
// `long long` to suit the file.

//= INFINITY if old
#ifndef INFINITY
#define INFINITY __builtin_inff()
#endif

//= NAN if old
#ifndef NAN
#define NAN __builtin_nanf("")
#endif

//= test_has_failed
static int test_has_failed;

//= failure_handler
static void (*failure_handler)(const char *, int, const char *);

//= report_failure if gtest
static void report_failure(int line, const char *message) {
  ADD_FAILURE_AT(__FILE__, line) << message;
}

//= report_failure if unity
static void report_failure(int line, const char *message) {
  UNITY_TEST_FAIL(line, message);
}

//= report_failure if bridged
static void report_failure(int line, const char *message) {
  failure_handler(__FILE__, line, message);
  test_has_failed = 1;
}

//= report_failure
static void report_failure(int line, const char *message) {
  printf("%s:%d: %s\n", __FILE__, line, message);
  test_has_failed = 1;
}

//= check_true
static int check_true(int holds, const char *message, int line) {
  if (!holds)
    report_failure(line, message);
  return holds;
}

//= CHECK
#define CHECK(claim) check_true(!!(claim), "expected " #claim, __LINE__)

//= REQUIRE
#define REQUIRE(claim)                                                         \
  if (!check_true(!!(claim), "expected " #claim, __LINE__))                    \
  return

//= check_int
static void check_int(long long actual, long long expected, const char *what,
                      int line) {
  char message[300];
  sprintf(message, "%.200s is %lld, not %lld", what, actual, expected);
  check_true(actual == expected, message, line);
}

//= CHECK_INT
#define CHECK_INT(actual, expected)                                            \
  check_int(CAST(long long, (actual)), CAST(long long, (expected)), #actual,   \
            __LINE__)

//= check_uint
static void check_uint(unsigned long long actual, unsigned long long expected,
                       const char *what, int line) {
  char message[300];
  sprintf(message, "%.200s is %llu, not %llu", what, actual, expected);
  check_true(actual == expected, message, line);
}

//= CHECK_UINT
#define CHECK_UINT(actual, expected)                                           \
  check_uint(CAST(unsigned long long, (actual)),                               \
             CAST(unsigned long long, (expected)), #actual, __LINE__)

//= is_near
/* The tolerance is relative. An infinity or a NaN is near only to its like. */
static int is_near(double actual, double expected, double tolerance) {
  double margin = (expected < 0 ? -expected : expected) * tolerance;
  if (!(expected <= 0 || expected > 0))
    return !(actual <= 0 || actual > 0);
  if (margin > DBL_MAX)
    return actual <= expected && actual >= expected;
  return actual - expected <= margin && expected - actual <= margin;
}

//= check_near
static void check_near(double actual, double expected, double tolerance,
                       const char *what, int line) {
  char message[300];
  sprintf(message, "%.200s is %.17g, not %.17g", what, actual, expected);
  check_true(is_near(actual, expected, tolerance), message, line);
}

//= CHECK_FLOAT
#define CHECK_FLOAT(actual, expected)                                          \
  check_near(CAST(double, (actual)), CAST(double, (expected)), 5e-7, #actual,  \
             __LINE__)

//= CHECK_DOUBLE
#define CHECK_DOUBLE(actual, expected)                                         \
  check_near(CAST(double, (actual)), CAST(double, (expected)), 1e-14, #actual, \
             __LINE__)

//= check_str
static void check_str(const char *actual, const char *expected,
                      const char *what, int line) {
  char message[700];
  if (actual)
    sprintf(message, "%.200s is \"%.200s\", not \"%.200s\"", what, actual,
            expected);
  else
    sprintf(message, "%.200s is null, not \"%.200s\"", what, expected);
  check_true(actual && strcmp(actual, expected) == 0, message, line);
}

//= CHECK_STR
#define CHECK_STR(actual, expected)                                            \
  check_str(actual, expected, #actual, __LINE__)

//= CHECK_BYTES
#define CHECK_BYTES(actual, expected, size)                                    \
  check_true(memcmp(actual, expected, size) == 0, #actual " has other bytes",  \
             __LINE__)

//= copy_bytes
/* Like memcpy, but also for what is volatile. */
static void copy_bytes(volatile void *to, const volatile void *from,
                       size_t size) {
  volatile char *target = CAST(volatile char *, to);
  const volatile char *source = CAST(const volatile char *, from);
  while (size--)
    *target++ = *source++;
}

//= clear_bytes
/* Like memset, but for an object of any type. */
static void clear_bytes(volatile void *object, size_t size) {
  volatile char *target = CAST(volatile char *, object);
  while (size--)
    *target++ = 0;
}

//= KEEP
/* Saves a variable before a test, or restores it afterwards. */
#define KEEP(variable, is_over)                                                \
  do {                                                                         \
    static char saved_bytes[sizeof(variable)];                                 \
    if (is_over)                                                               \
      copy_bytes(&(variable), saved_bytes, sizeof saved_bytes);                \
    else                                                                       \
      copy_bytes(saved_bytes, &(variable), sizeof saved_bytes);                \
  } while (0)

//= give_up
__attribute__((__noreturn__)) static void give_up(const char *reason) {
  printf("%s: %s\n", __FILE__, reason);
  fflush(NULL);
  abort();
}

//= heap_block
/* Zeroed memory, which the code under test is going to free. */
static void *heap_block(size_t size) {
  void *block = calloc(1, size);
  if (!block)
    give_up("out of memory");
  return block;
}

//= posix_fmemopen
FILE *posix_fmemopen(void *, size_t, const char *) __asm__("fmemopen");

//= stream_with
/* A stream in memory, at the start of these contents. */
static FILE *stream_with(const void *contents, size_t size) {
  FILE *stream = posix_fmemopen(NULL, size + 4096, "w+");
  if (!stream || fwrite(contents, 1, size, stream) != size)
    give_up("cannot open a stream");
  rewind(stream);
  return stream;
}

//= empty_stdin
/* No test waits for the keyboard. */
static void empty_stdin(void) {
  if (!freopen("/dev/null", "r", stdin))
    give_up("cannot open /dev/null");
}

//= linux_mmap
void *linux_mmap(size_t, size_t, int, int, int, long) __asm__("mmap");

//= zero_registers
/* Puts fresh memory where the code expects hardware. */
static void zero_registers(void **pages, size_t address, size_t size) {
  const int read_write = 0x3, private_anonymous = 0x22;
  if (!*pages)
    *pages = linux_mmap(address, size, read_write, private_anonymous, -1, 0);
  if (memcmp(pages, &address, sizeof address) != 0)
    give_up("cannot map memory at the address of a register");
  memset(*pages, 0, size);
}

//= is_child_process
static int is_child_process;

//= posix_fork posix_waitpid
int posix_fork(void) __asm__("fork");
int posix_waitpid(int, int *, int) __asm__("waitpid");

//= in_child_process
/* For a test that changes what cannot be restored. In the parent it returns 0,
 * once the child has run the test. */
static int in_child_process(int line) {
  int child, status = 1;
  fflush(NULL);
  child = posix_fork();
  if (child == 0)
    return is_child_process = 1;
  if (child < 0 || posix_waitpid(child, &status, 0) != child || status != 0)
    report_failure(line, "the process of this test fails");
  return 0;
}

//= test_ending RETURNS EXITS ABORTS USES_UP_INPUTS
enum test_ending { RETURNS, EXITS, ABORTS, USES_UP_INPUTS };

//= way_out
static jmp_buf way_out;

//= last_ending is_awaited
static enum test_ending last_ending;
static int is_awaited;

//= end_calls
__attribute__((__noreturn__)) static void end_calls(enum test_ending how) {
  if (!is_awaited)
    give_up(how == EXITS    ? "the code under test exits"
            : how == ABORTS ? "the code under test aborts"
                            : "the code under test wants more inputs");
  last_ending = how;
  longjmp(way_out, 1);
}

//= __lsan_disable __lsan_enable
extern "C" __attribute__((__weak__)) void __lsan_disable();
extern "C" __attribute__((__weak__)) void __lsan_enable();

//= await_ending if c++
/* No destructor runs in a call that is left, as none does at exit, so
 * LeakSanitizer is told to look away. */
static void await_ending(int is_on) {
  void (*tell)() = is_on ? __lsan_disable : __lsan_enable;
  if (tell)
    tell();
  last_ending = RETURNS;
  is_awaited = is_on;
}

//= await_ending
static void await_ending(int is_on) {
  last_ending = RETURNS;
  is_awaited = is_on;
}

//= check_ending
static void check_ending(enum test_ending how, const char *message, int line) {
  int is_right = last_ending == how;
  await_ending(0);
  if (!is_right)
    report_failure(line, message);
}

//= CHECK_ENDING
#define CHECK_ENDING(call, how)                                                \
  do {                                                                         \
    await_ending(1);                                                           \
    if (!setjmp(way_out))                                                      \
      call;                                                                    \
    check_ending(how, "expected that " #call " " #how, __LINE__);              \
  } while (0)

//= exit_status
static int exit_status;

//= caught_exit
__attribute__((__noreturn__)) static void caught_exit(int status) {
  exit_status = status;
  end_calls(EXITS);
}

//= caught_Exit
__attribute__((__noreturn__)) static void caught_Exit(int status) {
  caught_exit(status);
}

//= caught_quick_exit
__attribute__((__noreturn__)) static void caught_quick_exit(int status) {
  caught_exit(status);
}

//= caught_abort
__attribute__((__noreturn__)) static void caught_abort(void) {
  end_calls(ABORTS);
}

//= stub_ran_out
__attribute__((__noreturn__)) static void stub_ran_out(void) {
  end_calls(USES_UP_INPUTS);
}

//= stub_queue
/* What a stub gives, one value for each call. */
struct stub_queue {
  const void *values;
  size_t count, next;
};

//= stub_gives
static void stub_gives(struct stub_queue *queue, const void *values,
                       size_t count) {
  queue->values = values;
  queue->count = count;
  queue->next = 0;
}

//= stub_next
static const void *stub_next(struct stub_queue *queue, size_t size) {
  if (queue->next == queue->count)
    return NULL;
  return CAST(const char *, queue->values) + size * queue->next++;
}

//= failing_allocation
/* Which allocation from now on fails, counting from 1. */
static unsigned failing_allocation;

//= allocation_fails
static int allocation_fails(void) {
  if (!failing_allocation || --failing_allocation)
    return 0;
  errno = ENOMEM;
  return 1;
}

//= frees_leftovers
/* A test sets this if the code leaves memory that the test cannot free. */
static int frees_leftovers;

//= leftovers leftover_count
static void **leftovers;
static size_t leftover_count;

//= remember_block
static void *remember_block(void *block) {
  if (block && frees_leftovers) {
    size_t size = (leftover_count + 1) * sizeof *leftovers;
    leftovers = CAST(void **, realloc(leftovers, size));
    if (!leftovers)
      give_up("out of memory");
    leftovers[leftover_count++] = block;
  }
  return block;
}

//= forget_block
static int forget_block(const void *block) {
  size_t i;
  for (i = leftover_count; i > 0; i--)
    if (leftovers[i - 1] == block) {
      leftovers[i - 1] = leftovers[--leftover_count];
      return 1;
    }
  return 0;
}

//= free_leftovers
static void free_leftovers(void) {
  while (leftover_count)
    free(leftovers[--leftover_count]);
  frees_leftovers = 0;
}

//= watched_malloc
static void *watched_malloc(size_t size) {
  return allocation_fails() ? NULL : remember_block(malloc(size));
}

//= watched_calloc
static void *watched_calloc(size_t count, size_t size) {
  return allocation_fails() ? NULL : remember_block(calloc(count, size));
}

//= c11_aligned_alloc
void *c11_aligned_alloc(size_t, size_t) __asm__("aligned_alloc");

//= watched_aligned_alloc
static void *watched_aligned_alloc(size_t alignment, size_t size) {
  if (allocation_fails())
    return NULL;
  return remember_block(c11_aligned_alloc(alignment, size));
}

//= watched_realloc
static void *watched_realloc(void *block, size_t size) {
  void *moved;
  int was_known;
  if (allocation_fails())
    return NULL;
  was_known = forget_block(block);
  moved = realloc(block, size);
  if (!moved && size && was_known)
    remember_block(block);
  return remember_block(moved);
}

//= watched_strndup
static char *watched_strndup(const char *text, size_t most) {
  size_t length = 0;
  char *copy;
  while (length < most && text[length])
    length++;
  copy = CAST(char *, watched_calloc(length + 1, 1));
  if (copy)
    memcpy(copy, text, length);
  return copy;
}

//= watched_strdup
static char *watched_strdup(const char *text) {
  return watched_strndup(text, strlen(text));
}

//= watched_free
static void watched_free(void *block) {
  forget_block(block);
  free(block);
}

//= files_to_open
static struct stub_queue *files_to_open;

//= fake_fopen
static FILE *fake_fopen(const char *path, const char *mode) {
  const void *next = stub_next(files_to_open, sizeof(FILE *));
  CAST(void, path);
  CAST(void, mode);
  if (next)
    return *CAST(FILE *const *, next);
  return NULL;
}

//= named_test
struct named_test {
  const char *name;
  void (*run)(void);
};

//= find_test
static const struct named_test *find_test(const struct named_test *test,
                                          const char *name) {
  while (test->name && strcmp(test->name, name) != 0)
    test++;
  if (!test->name) {
    printf("%s: there is no test named %s\n", __FILE__, name);
    exit(2);
  }
  return test;
}

//= run_guarded if exceptions
static void run_guarded(void (*run)()) {
  try {
    run();
  } catch (...) {
    report_failure(__LINE__, "the test ends with an exception");
  }
}

//= report_test
static int report_test(const char *name) {
  int has_failed = test_has_failed;
  printf("%s %s\n", has_failed ? "FAILED" : "ok", name);
  fflush(NULL);
  test_has_failed = 0;
  return has_failed;
}
