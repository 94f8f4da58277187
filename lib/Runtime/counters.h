/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * A unit's counters, and how a probe is counted. It builds on these:
 *
 *   __gbt_hash          the unit's hash
 *   __gbt_model         assembler directives for the bytes of its model
 *   __gbt_num_counters  the number of counters, at least 1
 *   __gbt_is_bare       1 for runtime=bare, otherwise 0
 *   __gbt_is_atomic     1 for mode=atomic, otherwise 0
 *   __gbt_is_hit_only   1 for mode=hit, otherwise 0
 *   __gbt_is_module     1 in a unit of a C++20 module, otherwise 0
 *   __gbt_is_draft      1 if the plugin's passes will fill in the first three,
 *                       and replace __gbt_hit, __gbt_add and __gbt_among;
 *                       otherwise 0
 *
 * All C in this folder is compiled ahead of the user's code, under the user's
 * flags, as C89 or any later C or C++. So each name is a reserved one, and
 * nothing is `static`, which test builds like to define away.
 */

/* For mode=hit, a character type would alias all of the user's data. */
#if __gbt_is_hit_only && defined __cplusplus
typedef bool __gbt_counter;
#elif __gbt_is_hit_only
__extension__ typedef _Bool __gbt_counter;
#elif __gbt_is_bare
typedef __UINT32_TYPE__ __gbt_counter;
#else
__extension__ typedef unsigned long long __gbt_counter
    __attribute__((__aligned__(8)));
#endif

/* Assembler directives define it, where sanitizers cannot pad it. Some small
 * targets would look for an array that is known to be short in .sbss. */
#if __gbt_is_bare || __gbt_is_draft
extern __gbt_counter __gbt_counters[] __attribute__((__visibility__("hidden")));
#else
extern __gbt_counter __gbt_counters[__gbt_num_counters]
    __attribute__((__visibility__("hidden")));
#endif

/* These enclose the directives. Clang drops those that a module unit has
 * outside any function, and no macro tells a module unit from other C++20. */
#if defined __clang__ && defined __cpp_impl_three_way_comparison &&            \
    !__gbt_is_draft
#define __gbt_begin_directives                                                 \
  __attribute__((__used__, __weak__, __visibility__("hidden"))) void           \
  __gbt_directives() {
#define __gbt_end_directives }
#else
#define __gbt_begin_directives
#define __gbt_end_directives
#endif

#define __gbt_string(value) __gbt_quote(value)
#define __gbt_quote(text) #text

/* ThreadSanitizer must not report the races on counters as the user's. */
#if __gbt_is_atomic || defined __SANITIZE_THREAD__
#define __gbt_needs_atomics
#elif defined __has_feature
#if __has_feature(__thread_sanitizer__)
#define __gbt_needs_atomics
#endif
#endif

#if defined __gbt_needs_atomics && __gbt_is_hit_only
#define __gbt_count(counter, n)                                                \
  ((void)n, __atomic_store_n(&counter, 1, __ATOMIC_RELAXED))
#elif defined __gbt_needs_atomics
#define __gbt_count(counter, n)                                                \
  __atomic_fetch_add(&counter, n, __ATOMIC_RELAXED)
#elif __gbt_is_hit_only
#define __gbt_count(counter, n) ((void)n, counter = 1)
#elif defined __clang__
/* The same instruction, but Clang spends no time on optimising it. */
#define __gbt_count(counter, n)                                                \
  (*(volatile __gbt_counter *)&counter =                                       \
       *(volatile __gbt_counter *)&counter + n)
#else
#define __gbt_count(counter, n) (counter += n)
#endif

/* A module's importers compile its inline functions, perhaps for another shared
 * library. They find the counters through a pointer, if that is exported. */
#if __gbt_is_module && !__gbt_is_bare
extern __gbt_counter *const __gbt_exported
    __attribute__((__weak__, __visibility__("default")));
#define __gbt_count_probe(probe, n)                                            \
  (&__gbt_exported ? (void)__gbt_count(__gbt_exported[probe], n) : (void)0)
#else
#define __gbt_count_probe(probe, n) (void)__gbt_count(__gbt_counters[probe], n)
#endif

#if defined __cplusplus && __cplusplus >= 201103L
#define __gbt_at_run_time __builtin_is_constant_evaluated() ? 0:
#else
#define __gbt_at_run_time
#endif

__gbt_inline int __gbt_hit(unsigned __gbt_probe) {
  return __gbt_at_run_time(__gbt_count_probe(__gbt_probe, 1), 0);
}

#if !__gbt_is_bare
/* How often the body of a loop has started. */
__extension__ typedef unsigned long long __gbt_tally;

/* 0, 1, or 2 for more. */
__gbt_inline unsigned __gbt_class(__gbt_tally __gbt_runs) {
  return (__gbt_runs > 0 ? 1u : 0u) + (__gbt_runs > 1 ? 1u : 0u);
}

/* Counts a probe so many times, at least once. */
__gbt_inline int __gbt_add(unsigned __gbt_probe, __gbt_tally __gbt_runs) {
  return __gbt_at_run_time(__gbt_count_probe(__gbt_probe, __gbt_runs), 0);
}
#endif
