/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The part of <gbt/runtime.h> that begins and ends tests on Linux. Do not
 * include it yourself.
 *
 * Each instrumented module counts in a mapping of its counts file. A *switch*
 * moves the counts that are not zero from there to the test log of the folder,
 * and then writes into the file's header whose counts come next. So a test that
 * crashes leaves its counts under its name, and the changed header keeps later
 * runs from adding to them. docs/formats.md describes both files.
 *
 * All that matters is in those files, so `gbt test` switches another process
 * with the same code. Start reading at __gbt1_switch_hosted.
 */

#ifndef GBT_RUNTIME_LINUX_H
#define GBT_RUNTIME_LINUX_H

#pragma GCC system_header

/* This header includes none, so that it needs no sysroot. These are the
 * processors of the hosted runtime; on others no program has a counts file. */
#if defined __x86_64__ && defined __LP64__
#define __gbt1_system(name, x86_64, x86, arm, generic)                         \
  __gbt1_system##name = x86_64
#elif defined __i386__
#define __gbt1_system(name, x86_64, x86, arm, generic) __gbt1_system##name = x86
#elif defined __ARM_EABI__
#define __gbt1_system(name, x86_64, x86, arm, generic) __gbt1_system##name = arm
#elif (defined __aarch64__ || defined __riscv) && defined __LP64__
#define __gbt1_system(name, x86_64, x86, arm, generic)                         \
  __gbt1_system##name = generic
#else
#define __gbt1_switch_hosted(next, outcome) ((void)0)
/* gbt itself still writes logs there, and includes <sys/syscall.h> first. */
#ifdef SYS_openat
#define __gbt1_system(name, x86_64, x86, arm, generic)                         \
  __gbt1_system##name = SYS##name
#endif
#endif

#ifdef __gbt1_system

enum {
  __gbt1_system(_close, 3, 6, 6, 57),
  __gbt1_system(_flock, 73, 143, 143, 32),
  __gbt1_system(_lseek, 8, 19, 19, 62),
#ifndef __gbt1_switch_hosted
  __gbt1_system(_mmap, 9, 192, 192, 222),
#endif
  __gbt1_system(_openat, 257, 295, 322, 56),
  __gbt1_system(_read, 0, 3, 3, 63),
  __gbt1_system(_write, 1, 4, 4, 64)
};

#ifdef __cplusplus
extern "C" {
#endif
/* Tests like to mock `open` and `write`, and strict C hides these. */
extern long __gbt1_libc_syscall(long, ...) __asm__("syscall");
extern int *__gbt1_libc_errno(void) __asm__("__errno_location");
extern char *__gbt1_libc_getenv(const char *) __asm__("getenv");
extern int __gbt1_libc_setenv(const char *, const char *,
                              int) __asm__("setenv");
#ifdef __cplusplus
}
#endif

#define __gbt1_sys(call, a, b, c, d)                                           \
  __gbt1_libc_syscall(call, (long)(a), (long)(b), (long)(c), (long)(d))
#ifdef __clang__
/* MemorySanitizer does not see what a raw system call writes. */
#define __gbt1_tuning __no_sanitize_memory__,
#else
#define __gbt1_tuning __optimize__("O2"),
#endif
#define __gbt1_private                                                         \
  static __inline__ __attribute__((__gbt1_tuning __no_sanitize_thread__))

typedef __UINT64_TYPE__ __gbt1_u64;

enum {
  __gbt1_max_name = 4000,
  __gbt1_max_outer = 2000,
  __gbt1_max_path = 4096,

  /* The kinds of record. */
  __gbt1_has_counts = 0,
  __gbt1_begins = 1,
  __gbt1_ends = 2,
  __gbt1_is_served = 3,

  /* The number that describes a test starts with its outcome. */
  __gbt1_outcome_bits = 7,
  __gbt1_unfinished = 3,
  __gbt1_outer_shift = 4
};

/* The start of a counts file. */
struct __gbt1_page_one {
  __gbt1_u64 __magic, __version, __module, __offset, __size;
  __gbt1_u64 __own_length, __own_hash;
  /* From version 2 on: the test that the counts belong to. */
  __gbt1_u64 __info, __length;
  char __name[__gbt1_max_name + 1];
};

struct __gbt1_log {
  long __lock, __file;
  int __has_failed;
  __gbt1_u64 __hash;
  unsigned __used;
  char __bytes[__gbt1_max_path + 64];
};

#define __gbt1_hash_in(hash, value)                                            \
  (hash = (hash ^ hash >> 32 ^ (value)) * 0x100000001b3)

__gbt1_private unsigned __gbt1_length_of(const char *__text) {
  const volatile char *__end = __text;
  while (*__end)
    ++__end;
  return (unsigned)(__end - __text);
}

/* Copies at most `room` bytes and then a zero, and returns how many. */
__gbt1_private unsigned __gbt1_copy(char *__to, const char *__from,
                                    unsigned __room) {
  unsigned __done = 0;
  for (; __done < __room && __from[__done]; ++__done)
    __to[__done] = __from[__done];
  __to[__done] = 0;
  return __done;
}

__gbt1_private int __gbt1_is_same(const char *__a, const char *__b) {
  while (*__a && *__a == *__b)
    ++__a, ++__b;
  return *__a == *__b;
}

/* The flags are O_CLOEXEC, and O_RDWR with O_CREAT or O_APPEND. */
#define __gbt1_open_file(path, flags)                                          \
  __gbt1_sys(__gbt1_system_openat, -100, path, (flags) | 02000000, 0666)
#define __gbt1_close_file(file) __gbt1_sys(__gbt1_system_close, file, 0, 0, 0)

__gbt1_private int __gbt1_transfer(long __call, long __file, __gbt1_u64 __at,
                                   void *__data, __gbt1_u64 __size) {
  return __gbt1_sys(__gbt1_system_lseek, __file, __at, 0, 0) >= 0 &&
         __gbt1_sys(__call, __file, __data, __size, 0) == (long)__size;
}

/* Waits for the lock of the folder whose path has `length` bytes. */
__gbt1_private void __gbt1_open_log(struct __gbt1_log *__log,
                                    const char *__folder, unsigned __length) {
  char *__name = __log->__bytes;
  __name +=
      __gbt1_copy(__name, __folder,
                  __length < __gbt1_max_path ? __length : __gbt1_max_path);
  __gbt1_copy(__name, "/.gbt-lock", 32);
  __log->__lock = __gbt1_open_file(__log->__bytes, 0102);
  while (__gbt1_sys(__gbt1_system_flock, __log->__lock, 2, 0, 0) < 0 &&
         *__gbt1_libc_errno() == 4) {
  }
  __gbt1_copy(__name, "/tests.gbttests", 32);
  __log->__file = __gbt1_open_file(__log->__bytes, 02102);
  __log->__has_failed = __log->__lock < 0 || __log->__file < 0;
  __log->__used = 0;
}

__gbt1_private void __gbt1_close_log(struct __gbt1_log *__log) {
  __gbt1_close_file(__log->__file);
  /* Closing is not enough if another thread has forked meanwhile. */
  __gbt1_sys(__gbt1_system_flock, __log->__lock, 8, 0, 0);
  __gbt1_close_file(__log->__lock);
}

__gbt1_private void __gbt1_flush(struct __gbt1_log *__log) {
  if (__gbt1_sys(__gbt1_system_write, __log->__file, __log->__bytes,
                 __log->__used, 0) != (long)__log->__used)
    __log->__has_failed = 1;
  __log->__used = 0;
}

__gbt1_private void __gbt1_put_number(struct __gbt1_log *__log,
                                      __gbt1_u64 __value) {
  __gbt1_hash_in(__log->__hash, __value);
  if (__log->__used >= __gbt1_max_path)
    __gbt1_flush(__log);
  for (; __value > 127; __value >>= 7)
    __log->__bytes[__log->__used++] = (char)(__value | 128);
  __log->__bytes[__log->__used++] = (char)__value;
}

__gbt1_private void __gbt1_put_head(struct __gbt1_log *__log, int __kind,
                                    __gbt1_u64 __module, __gbt1_u64 __info,
                                    const char *__name) {
  for (__log->__used = 0; __log->__used < 16; ++__log->__used)
    __log->__bytes[__log->__used] = "gbt-test\1\0\0\0\0\0\0"[__log->__used];
  __log->__hash = 0xcbf29ce484222325;
  __gbt1_put_number(__log, (__gbt1_u64)__kind);
  __gbt1_put_number(__log, __module);
  __gbt1_put_number(__log, __info);
  __gbt1_put_number(__log, __gbt1_length_of(__name));
  for (; *__name; ++__name) {
    if (__log->__used >= __gbt1_max_path)
      __gbt1_flush(__log);
    __gbt1_hash_in(__log->__hash, (unsigned char)*__name);
    __log->__bytes[__log->__used++] = *__name;
  }
}

__gbt1_private void __gbt1_put_end(struct __gbt1_log *__log) {
  __gbt1_put_number(__log, 0);
  __gbt1_put_number(__log, __log->__hash);
  __gbt1_flush(__log);
}

/* Logs that a test begins or ends, and returns whether that worked. */
__gbt1_private int __gbt1_log_event(const char *__folder, int __kind,
                                    const char *__name, __gbt1_u64 __info) {
  struct __gbt1_log __log;
  __gbt1_open_log(&__log, __folder, __gbt1_length_of(__folder));
  __gbt1_put_head(&__log, __kind, 0, __info, __name);
  __gbt1_put_end(&__log);
  __gbt1_close_log(&__log);
  return !__log.__has_failed;
}

/* The counters fill whole pages. Most are zero, so eight are tried at once. */
__gbt1_private void __gbt1_move_counts(struct __gbt1_log *__log,
                                       __gbt1_u64 *__counters,
                                       __gbt1_u64 __size) {
  __gbt1_u64 *__at, *__each, *__last = __counters - 1, __count;
  for (__at = __counters; __at + 8 <= __counters + __size / 8; __at += 8) {
    if (!(__at[0] | __at[1] | __at[2] | __at[3] | __at[4] | __at[5] | __at[6] |
          __at[7]))
      continue;
    for (__each = __at; __each < __at + 8; ++__each) {
      if (!(__count = *__each))
        continue;
#if __GCC_ATOMIC_LLONG_LOCK_FREE == 2
      __count = __atomic_exchange_n(__each, 0, __ATOMIC_RELAXED);
#else
      *__each = 0;
#endif
      __gbt1_put_number(__log, (__gbt1_u64)(__each - __last));
      __gbt1_put_number(__log, __count);
      __last = __each;
    }
  }
}

/* Writes the full name of the test `own` to `name`, and returns its number. */
__gbt1_private __gbt1_u64 __gbt1_name_test(char *__name, const char *__outer,
                                           const char *__own) {
  unsigned __length = __gbt1_copy(__name, __outer, __gbt1_max_outer);
  __gbt1_u64 __info = (__gbt1_u64)(__length + 1) << __gbt1_outer_shift;
  if (!__own || !*__own)
    return 0;
  if (__gbt1_is_same(__own, __outer))
    return __gbt1_unfinished;
  if (__length)
    __name[__length++] = '/';
  __gbt1_copy(__name + __length, __own, __gbt1_max_name - __length);
  return __info | __gbt1_unfinished;
}

struct __gbt1_switch {
  /* Null for the test that the program was started as, when `gbt test` asks. */
  const char *__outer;
  /* The full name of the test that ends, or null for whichever is running. Any
   * other was begun by a forked process, which died in it. */
  const char *__ending;
  /* The test that begins, or null. */
  const char *__next;
  int __outcome;
};

__gbt1_private int __gbt1_switch_locked(struct __gbt1_log *__log, long __file,
                                        void *__counters, __gbt1_u64 __size,
                                        const struct __gbt1_switch *__how) {
  const char *__outer = __how->__outer, *__next = __how->__next;
  struct __gbt1_page_one __page;
  char __own[__gbt1_max_name + 1];
  if (__log->__has_failed ||
      !__gbt1_transfer(__gbt1_system_read, __file, 0, &__page, sizeof __page) ||
      __page.__version > 2 || __page.__size != __size ||
      __page.__length > __gbt1_max_name ||
      __page.__own_length > (__outer ? __gbt1_max_name : __gbt1_max_outer) ||
      !__gbt1_transfer(__gbt1_system_read, __file, __page.__offset + __size,
                       __own, __page.__own_length))
    return 0;
  __own[__page.__own_length] = __page.__name[__page.__length] = 0;

  if ((__page.__info & __gbt1_outcome_bits) == __gbt1_unfinished &&
      (!__how->__ending || __gbt1_is_same(__how->__ending, __page.__name)))
    __page.__info += (__gbt1_u64)__how->__outcome - __gbt1_unfinished;
  __gbt1_put_head(__log, __gbt1_has_counts, __page.__module, __page.__info,
                  __page.__version == 2 ? __page.__name : __own);
  /* If the disk is full, the counts had better stay where they are. */
  __gbt1_flush(__log);
  if (!__log->__has_failed)
    __gbt1_move_counts(__log, (__gbt1_u64 *)__counters, __size);
  __gbt1_put_end(__log);
  if (!__outer) {
    __gbt1_put_head(__log, __gbt1_is_served, 0, 0, __own);
    __gbt1_put_end(__log);
  }
  if (__log->__has_failed)
    __next = 0;

  __page.__info =
      __gbt1_name_test(__page.__name, __outer ? __outer : __own, __next);
  __page.__version =
      __page.__info || !__gbt1_is_same(__page.__name, __own) ? 2 : 1;
  __page.__length = __page.__version == 2 ? __gbt1_length_of(__page.__name) : 0;
  return __gbt1_transfer(__gbt1_system_write, __file, 0, &__page,
                         (__gbt1_u64)(__page.__name - (char *)&__page) +
                             __page.__length) &&
         !__log->__has_failed;
}

/* Switches the counts file `path`, which is mapped at `counters`, and returns
 * whether that worked. */
__gbt1_private int __gbt1_switch_file(const char *__path, void *__counters,
                                      __gbt1_u64 __size,
                                      const struct __gbt1_switch *__how) {
  struct __gbt1_log __log;
  unsigned __folder = __gbt1_length_of(__path);
  long __file = __gbt1_open_file(__path, 2);
  int __result;
  while (__folder && __path[__folder] != '/')
    --__folder;
  __gbt1_open_log(&__log, __path, __folder);
  __result = __gbt1_switch_locked(&__log, __file, __counters, __size, __how);
  __gbt1_close_log(&__log);
  __gbt1_close_file(__file);
  return __result;
}

#ifndef __gbt1_switch_hosted

struct __gbt1_hosted_tests {
  int __is_logged;
  /* $GBT_TEST as it was, and the full name of the running test. */
  char __outer[__gbt1_max_outer + 2], __name[__gbt1_max_name + 1];
  __gbt1_u64 __info;
};
/* Mapped by the first test, so that a program without any pays nothing. */
__attribute__((__weak__, __visibility__("default"))) struct __gbt1_hosted_tests
    *__gbt1_hosted_tests = 0;
__attribute__((__weak__,
               __visibility__("default"))) char __gbt1_warned_of_tests = 0;

__gbt1_private void __gbt1_warn_of(const char *__subject) {
  const char *__parts[3];
  int __part;
  if (__gbt1_warned_of_tests)
    return;
  __gbt1_warned_of_tests = 1;
  __parts[0] = "gbt: warning: cannot tell the tests apart, for lack of ";
  __parts[1] = __subject;
  __parts[2] = "\n";
  for (__part = 0; __part < 3; ++__part)
    __gbt1_sys(__gbt1_system_write, 2, __parts[__part],
               __gbt1_length_of(__parts[__part]), 0);
}

__gbt1_private __UINTPTR_TYPE__ __gbt1_parse_address(const char **__text) {
  __UINTPTR_TYPE__ __value = 0;
  char __digit;
  while ((__digit = *(*__text)++) >= '0')
    __value = __value * 16 +
              (unsigned)(__digit <= '9' ? __digit - '0' : __digit - 'a' + 10);
  return __value;
}

/* Returns whether this line of /proc/self/maps is that of a counts file. */
__gbt1_private int __gbt1_switch_mapping(const char *__line, const char *__end,
                                         const struct __gbt1_switch *__how) {
  __UINTPTR_TYPE__ __from, __to;
  if (__end - __line < 16 || !__gbt1_is_same(__end - 10, ".gbtcounts"))
    return 0;
  __from = __gbt1_parse_address(&__line);
  __to = __gbt1_parse_address(&__line);
  /* A program can have such a file mapped for other reasons, as gbt has. */
  if (__line[1] != 'w' || __line[3] != 's')
    return 0;
  while (*__line && *__line != '/')
    ++__line;
  if (!__gbt1_switch_file(__line, (void *)__from, __to - __from, __how))
    __gbt1_warn_of("a data folder that can be written");
  return 1;
}

/* Returns the number of this process's modules. Asking the kernel each time
 * finds those that were loaded meanwhile, or built by an earlier release. */
__gbt1_private int __gbt1_switch_modules(const struct __gbt1_switch *__how) {
  char __text[__gbt1_max_path + 256], *__line, *__at, *__end = __text;
  long __read, __maps = __gbt1_open_file("/proc/self/maps", 0);
  int __found = 0;
  if (__maps < 0)
    __gbt1_warn_of("/proc/self/maps");
  while ((__read = __gbt1_sys(__gbt1_system_read, __maps, __end,
                              __text + sizeof __text - __end, 0)) > 0) {
    for (__line = __text, __at = __end, __end += __read; __at < __end; ++__at)
      if (*__at == '\n') {
        *__at = 0;
        __found += __gbt1_switch_mapping(__line, __at, __how);
        __line = __at + 1;
      }
    for (__at = __text; __line < __end;)
      *__at++ = *__line++;
    __end = __at;
  }
  __gbt1_close_file(__maps);
  return __found;
}

__gbt1_private void __gbt1_switch_hosted(const char *__next, int __outcome) {
  struct __gbt1_hosted_tests *__tests = __gbt1_hosted_tests;
  struct __gbt1_switch __how;
  const char *__folder = __gbt1_libc_getenv("GBT_DIR");
  int __found, __errno_before = *__gbt1_libc_errno();
  if (!__tests) {
    /* To read and write; private and anonymous. */
    long __address = __gbt1_libc_syscall(
        __gbt1_system_mmap, 0L, (long)sizeof *__tests, 3L, 0x22L, -1L, 0L);
    if (__address == -1) {
      __gbt1_warn_of("memory");
      return;
    }
    __tests = (struct __gbt1_hosted_tests *)__address;
    if (__gbt1_libc_getenv("GBT_TEST"))
      __gbt1_copy(__tests->__outer, __gbt1_libc_getenv("GBT_TEST"),
                  __gbt1_max_outer + 1);
    __gbt1_hosted_tests = __tests;
  }
  if (__tests->__outer[__gbt1_max_outer]) {
    __gbt1_warn_of("a GBT_TEST of at most 2000 bytes");
    return;
  }
  __how.__outer = __tests->__outer;
  /* A parent may give the verdict on a test that its child began. */
  __how.__ending = __tests->__info ? __tests->__name : __next ? "" : 0;
  __how.__next = __next;
  __how.__outcome = __outcome;
  __found = __gbt1_switch_modules(&__how);

  /* A program without probes can still start others that have them. */
  if (__tests->__is_logged && __folder)
    __gbt1_log_event(__folder, __gbt1_ends, __tests->__name,
                     __tests->__info - __gbt1_unfinished +
                         (__gbt1_u64)__outcome);
  __tests->__info = __gbt1_name_test(__tests->__name, __tests->__outer, __next);
  __tests->__is_logged =
      !__found && __folder && *__folder == '/' && __tests->__info &&
      __gbt1_log_event(__folder, __gbt1_begins, __tests->__name,
                       __tests->__info - __gbt1_unfinished);

  /* Child processes, and libraries that are loaded, record under this name. */
  if (__found || __folder)
    __gbt1_libc_setenv("GBT_TEST", __tests->__name, 1);
  *__gbt1_libc_errno() = __errno_before;
}

#endif /* __gbt1_switch_hosted */
#endif /* __gbt1_system */
#endif /* GBT_RUNTIME_LINUX_H */
