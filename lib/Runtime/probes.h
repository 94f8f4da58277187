/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The functions that probes call. They build on these, from the text before:
 *
 *   __gbt_inline        declares a function that is always inlined and needs no
 *                       definition elsewhere; constexpr from C++11 on
 *   __gbt_invisible     its attributes alone
 *   __gbt_hit(probe)    counts a probe, except during constant evaluation, and
 *                       returns an int
 *   __gbt_among         names one of several probes
 *
 * Each takes a truth value as 0 or 1, and passes it on with the type that the
 * language gives to `a && b`.
 */

#ifdef __cplusplus
typedef bool __gbt_bool;
#else
typedef int __gbt_bool;
#endif

/* C++11 allows no side effect in a constexpr function. */
#if defined __cplusplus && __cplusplus < 201402L
#define __gbt_procedure __inline__ __gbt_invisible
#else
#define __gbt_procedure __gbt_inline
#endif

/* Counts `probe` if the value is false, and the next one if it is true. */
__gbt_inline __gbt_bool __gbt_term(unsigned __gbt_probe, int __gbt_value) {
#ifdef __gbt_has_markers
  return (void)__gbt_hit(__gbt_probe + (__gbt_value != 0)), __gbt_value != 0;
#else
  return __gbt_value ? ((void)__gbt_hit(__gbt_probe + 1), 1)
                     : ((void)__gbt_hit(__gbt_probe), 0);
#endif
}

/* Counts `probe` for one value alone. */
__gbt_inline __gbt_bool __gbt_when(unsigned __gbt_probe, int __gbt_wanted,
                                   int __gbt_value) {
  return __gbt_value == __gbt_wanted
             ? ((void)__gbt_hit(__gbt_probe), __gbt_wanted != 0)
             : __gbt_wanted == 0;
}

/* A decision with a table of vectors: true terms add up to the number. */

__gbt_procedure __gbt_bool __gbt_weigh(unsigned *__gbt_number,
                                       unsigned __gbt_weight, int __gbt_value) {
  if (__gbt_value)
    *__gbt_number += __gbt_weight;
  return __gbt_value != 0;
}

__gbt_procedure __gbt_bool __gbt_vector(unsigned __gbt_table,
                                        unsigned __gbt_length,
                                        unsigned *__gbt_number,
                                        int __gbt_value) {
  __gbt_hit(__gbt_among(__gbt_table, __gbt_length, *__gbt_number));
  return __gbt_value != 0;
}

/* A decision with too many vectors for a table. Each term notes its value, plus
 * one, and is wiped when an operand to its right masks it. The terms that are
 * left in the end were effective. */

__gbt_procedure __gbt_bool __gbt_note(unsigned char *__gbt_slot,
                                      int __gbt_value) {
  *__gbt_slot = __gbt_value ? 2 : 1;
  return __gbt_value != 0;
}

__gbt_procedure void __gbt_wipe(unsigned char *__gbt_slots,
                                unsigned __gbt_terms) {
  while (__gbt_terms > 0)
    __gbt_slots[--__gbt_terms] = 0;
}

__gbt_procedure __gbt_bool __gbt_mask(unsigned char *__gbt_slots,
                                      unsigned __gbt_terms, int __gbt_masking,
                                      int __gbt_value) {
  if (__gbt_value == __gbt_masking)
    __gbt_wipe(__gbt_slots, __gbt_terms);
  return __gbt_value != 0;
}

__gbt_procedure __gbt_bool __gbt_effects(unsigned __gbt_probes,
                                         unsigned char *__gbt_slots,
                                         unsigned __gbt_terms,
                                         int __gbt_value) {
  unsigned __gbt_left = __gbt_terms;
  while (__gbt_left-- > 0)
    if (__gbt_slots[__gbt_left])
      __gbt_hit(__gbt_among(__gbt_probes, 2 * __gbt_terms,
                            2 * __gbt_left + __gbt_slots[__gbt_left] - 1));
  return __gbt_value != 0;
}

#ifdef __cplusplus

/* Counts the truth of a scalar, as __gbt_term does, and passes it on. */
template <class __gbt_type>
__gbt_inline __gbt_type __gbt_keep(unsigned __gbt_probe,
                                   __gbt_type __gbt_value) {
  return (void)__gbt_term(__gbt_probe, __gbt_value ? 1 : 0), __gbt_value;
}

/* Three ways to count a probe once the operand of `return` has succeeded. */

/* The cast prefers the copy constructor to any constructor template. */
template <class __gbt_type>
__gbt_inline __gbt_type __gbt_after(unsigned __gbt_probe,
                                    __gbt_type __gbt_value) {
  return (void)__gbt_hit(__gbt_probe),
         static_cast<const __gbt_type &>(__gbt_value);
}

#if __cplusplus >= 201103L
template <class __gbt_type>
__gbt_inline __gbt_type &&__gbt_after_reference(unsigned __gbt_probe,
                                                __gbt_type &&__gbt_value) {
  return (void)__gbt_hit(__gbt_probe), static_cast<__gbt_type &&>(__gbt_value);
}
#else
template <class __gbt_type>
__gbt_inline __gbt_type &__gbt_after_reference(unsigned __gbt_probe,
                                               __gbt_type &__gbt_value) {
  return (void)__gbt_hit(__gbt_probe), __gbt_value;
}
#endif

/* __gbt_thread() finds the thread's exceptions, and __gbt_uncaught tells how
 * many are uncaught. No header has declared these functions yet. A program that
 * is linked without them throws nothing. */
#define __gbt_from_library                                                     \
  __attribute__((__nothrow__, __weak__, __visibility__("default")))
#if !defined __EXCEPTIONS
#define __gbt_thread() 0
#define __gbt_uncaught 0
#elif defined __gbt_has_markers
int __gbt_library() __asm__("_ZSt19uncaught_exceptionsv") __gbt_from_library;
#define __gbt_thread() 0
#define __gbt_uncaught (__gbt_library ? __gbt_library() : 0)
#else
/* As the Itanium C++ ABI has it in section 2.2.2. One call serves both ends. */
struct __gbt_globals {
  void *__gbt_caught;
  int __gbt_thrown;
};
void *__gbt_library() __asm__("__cxa_get_globals") __gbt_from_library;
#define __gbt_thread() (__gbt_library ? __gbt_library() : 0)
#define __gbt_uncaught                                                         \
  (__gbt_own ? static_cast<__gbt_globals *>(__gbt_own)->__gbt_thrown : 0)
#endif

#ifdef __cpp_constexpr_dynamic_alloc
#define __gbt_literal constexpr __gbt_invisible
#define __gbt_when_running __builtin_is_constant_evaluated() ? 0:
#else
#define __gbt_literal __gbt_invisible
#define __gbt_when_running
#endif

struct __gbt_guard {
  unsigned __gbt_probe;
  void *__gbt_own;
  int __gbt_before;

  __gbt_literal explicit __gbt_guard(unsigned __gbt_index)
      : __gbt_probe(__gbt_index),
        __gbt_own(__gbt_when_running static_cast<void *>(__gbt_thread())),
        __gbt_before(__gbt_when_running __gbt_uncaught) {}
  __gbt_literal ~__gbt_guard() {
    if ((__gbt_when_running __gbt_uncaught) == __gbt_before)
      __gbt_hit(__gbt_probe);
  }
};

/* For an operand that cannot throw. */
struct __gbt_finally {
  unsigned __gbt_probe;

  __gbt_literal explicit __gbt_finally(unsigned __gbt_index)
      : __gbt_probe(__gbt_index) {}
  __gbt_literal ~__gbt_finally() { __gbt_hit(__gbt_probe); }
};

#endif
