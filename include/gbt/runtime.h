/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Lets a program tell its tests apart:
 *
 *   gbt_test_begin("empty input");
 *   gbt_test_end(parse("") == 0 ? GBT_PASSED : GBT_FAILED);
 *
 * and sends coverage out of one that was instrumented with runtime=bare:
 *
 *   static __inline__ void put(char byte) { UART_DATA = byte; }
 *   ...
 *   run_tests();
 *   gbt_dump(put);
 *
 * `gbt import LOG --elf PROGRAM` then reads what `put` received. The calls can
 * stay in a build without gbt. The header needs no library of its own, and
 * suits C89 and later, and C++.
 */

#ifndef GBT_RUNTIME_H
#define GBT_RUNTIME_H

/* NOLINTNEXTLINE: this is C. */
enum gbt_outcome {
  GBT_UNKNOWN = 0,
  GBT_SKIPPED = 1,
  GBT_PASSED = 2,
  GBT_FAILED = 4
};

#if !defined __GNUC__ || !defined __ELF__

/* gbt cannot instrument for this compiler or target. */
#define gbt_dump(put) ((void)(put))
#define gbt_reset() ((void)0)
#define gbt_set_output(put) ((void)(put))
#define gbt_test_begin(name) ((void)(name))
#define gbt_test_end(outcome) ((void)(outcome))

#else

/* Keeps this code from being instrumented itself. */
#pragma GCC system_header

/* What any thread runs from now on belongs to this test. A test that is still
 * running ends, with no outcome. For runtime=bare, the name must stay as it is
 * until the test ends. */
static __inline__ void gbt_test_begin(const char *__name);
static __inline__ void gbt_test_end(enum gbt_outcome __outcome);

/* The next three do nothing in a build without runtime=bare. */

/* Where the two functions above send the counts, which they then reset. */
static __inline__ void gbt_set_output(void (*__put)(char));

/* Sends the counts as lines of ASCII, one byte at a time. It leaves them as
 * they are, and may be called again: `gbt import` counts nothing twice. */
static __inline__ void gbt_dump(void (*__put)(char));

/* Sets the counts to zero. */
static __inline__ void gbt_reset(void);

/* The rest is private. docs/formats.md describes the records. */

#ifdef __clang__
#define __gbt1_for_size __minsize__
#else
#define __gbt1_for_size __optimize__("Os")
#endif
#define __gbt1_small                                                           \
  static __inline__ __attribute__((__gbt1_for_size, __noinline__))

typedef __UINT32_TYPE__ __gbt1_u32;

/* Each instrumented file adds one to a table in read-only memory. */
struct __gbt1_entry {
  __gbt1_u32 __tag, __hash_high, __hash_low;
  /* Twice the number of counters, plus 1 for mode=hit. */
  __gbt1_u32 __shape;
  /* From this member to the counters. */
  __INT32_TYPE__ __distance;
};

#ifdef __cplusplus
extern "C" {
#endif
/* If a hidden one is missing, gold gives it the address of the program. */
extern const struct __gbt1_entry __gbt1_some_unit
#ifdef __linux__
    __attribute__((__weak__, __visibility__("default")));
#else
    __attribute__((__weak__, __visibility__("hidden")));
#endif
#ifdef __cplusplus
}
#endif

/* The search reads the words on either side of the table. */
#define __gbt1_is_entry(address)                                               \
  (*(const volatile __gbt1_u32 *)(address) == 0xe7b1d93a)
#define __gbt1_searching __attribute__((__no_sanitize_address__))

/* Returns the first entry if `entry` is null, and null after the last. */
__gbt1_small __gbt1_searching const struct __gbt1_entry *
__gbt1_next(const struct __gbt1_entry *__entry) {
  __UINTPTR_TYPE__ __address = (__UINTPTR_TYPE__)&__gbt1_some_unit;
  if (__entry)
    __address = (__UINTPTR_TYPE__)(__entry + 1);
  /* The compiler must not take the table for a single object. */
  __asm__("" : "+r"(__address));
  if (!__address)
    return 0;
  while (!__entry && __gbt1_is_entry(__address - sizeof *__entry))
    __address -= sizeof *__entry;
  return __gbt1_is_entry(__address) ? (const struct __gbt1_entry *)__address
                                    : 0;
}

#define __gbt1_counters(type, entry)                                           \
  ((volatile type *)((__UINTPTR_TYPE__) &                                      \
                     (entry)->__distance + (entry)->__distance))

__gbt1_small void gbt_reset(void) {
  const struct __gbt1_entry *__entry = 0;
  while ((__entry = __gbt1_next(__entry))) {
    __gbt1_u32 __left = __entry->__shape;
    for (__left = __left & 1 ? __left >> 1 : __left * 2 + 4; __left--;)
      __gbt1_counters(unsigned char, __entry)[__left] = 0;
  }
}

struct __gbt1_output {
  void (*__put)(char);
  /* The CRC-32 and the length of the record so far, and its number. */
  __gbt1_u32 __crc, __length, __number;
};

__gbt1_small void __gbt1_byte(struct __gbt1_output *__out, char __byte) {
  int __bit;
  __out->__put(__byte);
  ++__out->__length;
  __out->__crc ^= (unsigned char)__byte;
  for (__bit = 0; __bit < 8; ++__bit)
    __out->__crc = __out->__crc >> 1 ^ (__out->__crc & 1 ? 0xedb88320 : 0);
}

/* Sends `before`, unless it is 0, and at least `width` hexadecimal digits. */
__gbt1_small void __gbt1_field(struct __gbt1_output *__out, char __before,
                               __gbt1_u32 __value, int __width) {
  int __place = 8;
  if (__before)
    __gbt1_byte(__out, __before);
  while (__place--)
    if (__value >> 4 * __place || __place < __width)
      __gbt1_byte(__out, "0123456789abcdef"[__value >> 4 * __place & 15]);
}

__gbt1_small void __gbt1_begin_record(struct __gbt1_output *__out) {
  const char *__marker = "@gbt1";
  __out->__crc = 0xffffffff;
  __out->__length = 0;
  while (*__marker)
    __gbt1_byte(__out, *__marker++);
  __gbt1_field(__out, ':', __out->__number++, 1);
}

__gbt1_small void __gbt1_end_record(struct __gbt1_output *__out) {
  __gbt1_field(__out, '*', ~__out->__crc, 8);
  __out->__put('\n');
}

__gbt1_small __gbt1_u32 __gbt1_read(const struct __gbt1_entry *__entry,
                                    __gbt1_u32 __probe) {
  return __entry->__shape & 1 ? __gbt1_counters(unsigned char, __entry)[__probe]
                              : __gbt1_counters(__gbt1_u32, __entry)[__probe];
}

__gbt1_small void __gbt1_dump_unit(struct __gbt1_output *__out,
                                   const struct __gbt1_entry *__entry) {
  __gbt1_u32 __probe = 0, __end = __entry->__shape >> 1;
  __gbt1_u32 __earlier_dumps =
      __entry->__shape & 1 ? 0 : __gbt1_counters(__gbt1_u32, __entry)[__end]++;
  while (__probe < __end) {
    char __before = ':';
    while (__probe + 1 < __end && !__gbt1_read(__entry, __probe))
      ++__probe;
    __gbt1_begin_record(__out);
    __gbt1_field(__out, ':', __entry->__hash_high, 8);
    __gbt1_field(__out, 0, __entry->__hash_low, 8);
    __gbt1_field(__out, ':', __earlier_dumps, 1);
    __gbt1_field(__out, ':', __probe, 1);
    for (; __probe < __end && __out->__length <= 102; __before = ',')
      __gbt1_field(__out, __before, __gbt1_read(__entry, __probe++), 0);
    __gbt1_end_record(__out);
  }
}

__gbt1_small void gbt_dump(void (*__put)(char)) {
  const struct __gbt1_entry *__entry = __gbt1_next(0);
  struct __gbt1_output __out;
  if (!__entry)
    return;
  __out.__put = __put;
  __out.__number = 0;
  for (; __entry; __entry = __gbt1_next(__entry))
    __gbt1_dump_unit(&__out, __entry);
  __gbt1_begin_record(&__out);
  __gbt1_end_record(&__out);
}

struct __gbt1_bare_tests {
  void (*__put)(char);
  const char *__name;
};
__attribute__((__weak__)) struct __gbt1_bare_tests __gbt1_bare_tests = {0, 0};

/* A test's name heads its dump, so a lost line cannot hand it other counts. */
__gbt1_small void __gbt1_send_name(struct __gbt1_output *__out,
                                   const char *__name, int __outcome) {
  do {
    const char *__marker = "@gbt2";
    char __before = ':';
    __out->__crc = 0xffffffff;
    __out->__length = 0;
    while (*__marker)
      __gbt1_byte(__out, *__marker++);
    __gbt1_field(__out, ':', __out->__number++, 1);
    __gbt1_field(__out, ':', (__gbt1_u32)__outcome, 1);
    for (; *__name && __out->__length <= 102; __before = 0)
      __gbt1_field(__out, __before, (unsigned char)*__name++, 2);
    __gbt1_end_record(__out);
  } while (*__name);
}

__gbt1_small void __gbt1_switch_bare(const char *__next, int __outcome) {
  const struct __gbt1_entry *__entry = __gbt1_next(0);
  struct __gbt1_output __out;
  __out.__put = __gbt1_bare_tests.__put;
  __out.__number = 0;
  if (!__entry || !__out.__put)
    return;
  if (__gbt1_bare_tests.__name && *__gbt1_bare_tests.__name)
    __gbt1_send_name(&__out, __gbt1_bare_tests.__name, __outcome);
  for (; __entry; __entry = __gbt1_next(__entry))
    __gbt1_dump_unit(&__out, __entry);
  __gbt1_begin_record(&__out);
  __gbt1_end_record(&__out);
  gbt_reset();
  __gbt1_bare_tests.__name = __next;
}

#if defined __linux__ && __STDC_HOSTED__
#include "runtime-linux.h"
#else
#define __gbt1_switch_hosted(next, outcome) ((void)0)
#endif

__gbt1_small void gbt_set_output(void (*__put)(char)) {
  __gbt1_bare_tests.__put = __put;
}

__gbt1_small void gbt_test_begin(const char *__name) {
  __gbt1_switch_bare(__name, GBT_UNKNOWN);
  __gbt1_switch_hosted(__name, GBT_UNKNOWN);
}

__gbt1_small void gbt_test_end(enum gbt_outcome __outcome) {
  int __known = __outcome == GBT_UNKNOWN || __outcome == GBT_SKIPPED ||
                __outcome == GBT_PASSED;
  __gbt1_switch_bare(0, __known ? __outcome : GBT_FAILED);
  __gbt1_switch_hosted(0, __known ? __outcome : GBT_FAILED);
}

#endif
#endif /* GBT_RUNTIME_H */
