/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * For a harness of your own, from which `gbt generate` makes tests:
 *
 *   void drive(void) {
 *     int level = gbt_nondet_int();
 *     gbt_assume(level >= 0 && level <= 100);
 *     set_level(level);
 *   }
 *
 * The generated test file defines the functions that the harness uses. The
 * header needs no library, and suits C89 and later, and C++.
 */

#ifndef GBT_HARNESS_H
#define GBT_HARNESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* No test gets past this call unless the condition holds. */
void gbt_assume(int condition);

/* Each call is an input of the test. A function of any other type is one too,
 * if you declare it with a name that starts with gbt_nondet_. */
char gbt_nondet_char(void);
signed char gbt_nondet_schar(void);
unsigned char gbt_nondet_uchar(void);
short gbt_nondet_short(void);
unsigned short gbt_nondet_ushort(void);
int gbt_nondet_int(void);
unsigned gbt_nondet_uint(void);
long gbt_nondet_long(void);
unsigned long gbt_nondet_ulong(void);
size_t gbt_nondet_size_t(void);
float gbt_nondet_float(void);
double gbt_nondet_double(void);

#if defined __cplusplus
bool gbt_nondet_bool(void);
#elif defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L
_Bool gbt_nondet_bool(void);
#endif

#if (defined __cplusplus && __cplusplus >= 201103L) ||                         \
    (defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L)
long long gbt_nondet_longlong(void);
unsigned long long gbt_nondet_ulonglong(void);
#endif

#ifdef __cplusplus
}
#endif

#endif
