/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The functions that probes call. They build on these, from the text before:
 *
 *   __gbt_inline        declares a function that is always inlined and needs no
 *                       definition elsewhere; constexpr from C++11 on
 *   __gbt_hit(probe)    counts a probe, except during constant evaluation, and
 *                       returns an int
 */

#ifdef __cplusplus
typedef bool __gbt_bool;
#else
typedef int __gbt_bool;
#endif

/* Counts `probe` if the value is false, and the next one if it is true. */
__gbt_inline __gbt_bool __gbt_term(unsigned __gbt_probe, int __gbt_value) {
  return (void)__gbt_hit(__gbt_probe + (unsigned)__gbt_value), __gbt_value != 0;
}
