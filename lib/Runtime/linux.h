/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Linux's system calls, made directly. The C library may be absent, mocked,
 * intercepted by a sanitizer or itself the code under test, and it would change
 * errno.
 *
 * Every unit holds a copy of the runtime, and the linker keeps one for each
 * executable or shared library. The 1 in the names keeps releases apart.
 */

#if !defined __linux__ || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "gbt: the hosted runtime needs little-endian Linux; use runtime=bare"
#endif

/* In a section of their own, the other copies fall to --gc-sections. */
#ifdef __cplusplus
#define __gbt1_merged __inline__ __attribute__((__used__, __noinline__))
#else
#define __gbt1_merged                                                          \
  __attribute__((__weak__, __section__(".text.unlikely.__gbt1")))
#endif

/* It runs once, so optimising it would only slow down every compile. */
#ifdef __clang__
#define __gbt1_plain                                                           \
  __attribute__((__optnone__, __noinline__, __nodebug__,                       \
                 __disable_sanitizer_instrumentation__))
#else
#define __gbt1_plain __attribute__((__optimize__("O0")))
#endif

#define __gbt1_function                                                        \
  __gbt1_merged __gbt1_plain __attribute__((                                   \
      __visibility__("hidden"), __nothrow__, __no_sanitize__("all"),           \
      __no_instrument_function__, __no_profile_instrument_function__,          \
      __no_stack_protector__))

/* Picks the number of a call for x86-64, 32-bit x86, 32-bit Arm, or the newer
 * processors. __gbt1_page is the largest page that a kernel uses. */
#if defined __x86_64__ && defined __LP64__
#define __gbt1_pick(x86_64, i386, arm, generic) x86_64
#define __gbt1_page 4096
#elif defined __i386__
#define __gbt1_pick(x86_64, i386, arm, generic) i386
#define __gbt1_page 4096
#elif defined __ARM_EABI__
#define __gbt1_pick(x86_64, i386, arm, generic) arm
#define __gbt1_page 4096
#elif (defined __aarch64__ || defined __riscv) && defined __LP64__
#define __gbt1_pick(x86_64, i386, arm, generic) generic
#define __gbt1_page 65536
#else
#error "gbt: the hosted runtime lacks this processor; use runtime=bare"
#endif

enum {
  __gbt1_SYS_close = __gbt1_pick(3, 6, 6, 57),
  __gbt1_SYS_flock = __gbt1_pick(73, 143, 143, 32),
  __gbt1_SYS_lseek = __gbt1_pick(8, 19, 19, 62),
  __gbt1_SYS_mkdirat = __gbt1_pick(258, 296, 323, 34),
  __gbt1_SYS_mmap = __gbt1_pick(9, 192, 192, 222),
  __gbt1_SYS_munmap = __gbt1_pick(11, 91, 91, 215),
  __gbt1_SYS_openat = __gbt1_pick(257, 295, 322, 56),
  __gbt1_SYS_prlimit64 = __gbt1_pick(302, 340, 369, 261),
  __gbt1_SYS_read = __gbt1_pick(0, 3, 3, 63),
  __gbt1_SYS_renameat = __gbt1_pick(264, 302, 329, 276),
  __gbt1_SYS_unlinkat = __gbt1_pick(263, 301, 328, 35),
  __gbt1_SYS_write = __gbt1_pick(1, 4, 4, 64),

  __gbt1_AT_FDCWD = -100,
  __gbt1_EACCES = 13,
  __gbt1_EFBIG = 27,
  __gbt1_EINTR = 4,
  __gbt1_ENOENT = 2,
  __gbt1_ENOEXEC = 8,
  __gbt1_ENOSPC = 28,
  __gbt1_ENOTDIR = 20,
  __gbt1_EROFS = 30,
  __gbt1_EWOULDBLOCK = 11,
  __gbt1_LOCK_EX = 2,
  __gbt1_LOCK_NB = 4,
  __gbt1_LOCK_UN = 8,
  __gbt1_MAP_ANONYMOUS = 0x20,
  __gbt1_MAP_FIXED = 0x10,
  __gbt1_MAP_PRIVATE = 2,
  __gbt1_MAP_SHARED = 1,
  __gbt1_O_CLOEXEC = 02000000,
  __gbt1_O_CREAT = 0100,
  __gbt1_O_EXCL = 0200,
  __gbt1_O_PATH = 010000000,
  __gbt1_O_RDONLY = 0,
  __gbt1_O_RDWR = 2,
  __gbt1_PATH_MAX = 4096,
  __gbt1_PROT_READ_WRITE = 3,
  __gbt1_RLIMIT_FSIZE = 1,
  __gbt1_SEEK_END = 2,
  __gbt1_SEEK_SET = 0
};

/* Returns the result, or the negated error number. Only mmap has a sixth
 * argument, and we always map a file from its second page on. */
#define __gbt1_sixth __gbt1_pick(__gbt1_page, 1, 1, __gbt1_page)
__gbt1_function long __gbt1_syscall(long __call, long __a, long __b, long __c,
                                    long __d, long __e) {
#if defined __x86_64__
  register long __r10 __asm__("r10") = __d;
  register long __r8 __asm__("r8") = __e;
  register long __r9 __asm__("r9") = __gbt1_sixth;
  __asm__ __volatile__("syscall"
                       : "+a"(__call)
                       : "D"(__a), "S"(__b), "d"(__c), "r"(__r10), "r"(__r8),
                         "r"(__r9)
                       : "rcx", "r11", "memory");
  return __call;
#elif defined __i386__
  __asm__ __volatile__("{push %%ebp; mov $1, %%ebp; int $0x80; pop %%ebp"
                       "|push ebp; mov ebp, 1; int 0x80; pop ebp}"
                       : "+a"(__call)
                       : "b"(__a), "c"(__b), "d"(__c), "S"(__d), "D"(__e)
                       : "memory");
  return __call;
#else
#if defined __aarch64__
#define __gbt1_argument(n) __asm__("x" #n)
#define __gbt1_trap "mov x8, %1; svc 0"
#define __gbt1_scratch "x8"
#elif defined __riscv
#define __gbt1_argument(n) __asm__("a" #n)
#define __gbt1_trap "mv a7, %1; ecall"
#define __gbt1_scratch "a7"
#else
/* In Thumb code, r7 is the frame pointer. */
#define __gbt1_argument(n) __asm__("r" #n)
#define __gbt1_trap "mov ip, r7; mov r7, %1; svc 0; mov r7, ip"
#define __gbt1_scratch "ip"
#endif
  register long __r0 __gbt1_argument(0) = __a;
  register long __r1 __gbt1_argument(1) = __b;
  register long __r2 __gbt1_argument(2) = __c;
  register long __r3 __gbt1_argument(3) = __d;
  register long __r4 __gbt1_argument(4) = __e;
  register long __r5 __gbt1_argument(5) = __gbt1_sixth;
  __asm__ __volatile__(__gbt1_trap
                       : "+r"(__r0)
                       : "r"(__call), "r"(__r1), "r"(__r2), "r"(__r3),
                         "r"(__r4), "r"(__r5)
                       : __gbt1_scratch, "memory");
  return __r0;
#endif
}

#define __gbt1_call(name, a, b, c, d, e)                                       \
  __gbt1_syscall(__gbt1_SYS_##name, (long)(a), (long)(b), (long)(c),           \
                 (long)(d), (long)(e))

/* On a 32-bit processor, an address can be negative too. */
#define __gbt1_failed(result) ((unsigned long)(result) > -4096UL)

#define __gbt1_open(folder, name, flags)                                       \
  __gbt1_call(openat, folder, name, (flags) | __gbt1_O_CLOEXEC, 0666, 0)
#define __gbt1_close(file) __gbt1_call(close, file, 0, 0, 0, 0)
#define __gbt1_lock(file, how) __gbt1_call(flock, file, how, 0, 0, 0)
#define __gbt1_map(address, size, flags, file)                                 \
  __gbt1_call(mmap, address, size, __gbt1_PROT_READ_WRITE, flags, file)
#define __gbt1_unmap(address, size) __gbt1_call(munmap, address, size, 0, 0, 0)
