/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Probes for generating tests. Whoever executes the code defines __gbt_mark.
 * A term's probe does not branch, so it adds no path to those of the source.
 */

#define __gbt_has_markers

void __gbt_mark(unsigned) __attribute__((__nothrow__));

__gbt_inline int __gbt_hit(unsigned __gbt_probe) {
  return
#if defined __cplusplus
#if __cplusplus >= 201103L
      __builtin_is_constant_evaluated() ? 0 :
#endif
#endif
                                        (__gbt_mark(__gbt_probe), 0);
}
