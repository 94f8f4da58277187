/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * How the functions that probes call are declared, and the one that every kind
 * of runtime has.
 */

#define __gbt_invisible                                                        \
  __attribute__((__always_inline__, __artificial__, __nothrow__,               \
                 __no_instrument_function__))
#ifndef __cplusplus
#define __gbt_inline                                                           \
  extern __inline__ __attribute__((__gnu_inline__)) __gbt_invisible
#elif __cplusplus < 201103L
#define __gbt_inline __inline__ __gbt_invisible
#else
#define __gbt_inline __inline__ __gbt_invisible constexpr
#endif

/* One of `length` probes in a row. The plugin's passes need to know which. */
__gbt_inline unsigned __gbt_among(unsigned __gbt_first, unsigned __gbt_length,
                                  unsigned __gbt_choice) {
  return (void)__gbt_length, __gbt_first + __gbt_choice;
}
