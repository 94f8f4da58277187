// Code is seen with the macros and feature tests of the compiler that builds it.
// DEFINE: %{lcov} = %gbt report --root %S --format lcov
// RUN: %gbt-instrument %gcc %s -o p 2>&1 | count 0
// RUN: ./p && %{lcov} | FileCheck %s --check-prefix=GCC
// RUN: rm -r gbt-data
// RUN: %gbt-instrument %clang %s -o p 2>&1 | count 0
// RUN: ./p && %{lcov} | FileCheck %s --check-prefix=CLANG

#include <stdio.h>

#if defined __clang__
void is_clang(void) {} // CLANG: FN:[[#@LINE]],is_clang
#elif __GNUC__ >= 5
void is_gcc(void) {} // GCC: FN:[[#@LINE]],is_gcc
#endif

#define HAS(builtin) __has_builtin(builtin)
#if HAS(__builtin_assume)
void assumes(void) {} // CLANG-NEXT: FN:[[#@LINE]],assumes
#endif
#if HAS(__builtin_va_arg_pack)
void packs(void) {} // GCC-NEXT: FN:[[#@LINE]],packs
#endif

#if __has_attribute(noipa)
void has_noipa(void) {} // GCC-NEXT: FN:[[#@LINE]],has_noipa
#endif

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if __has_feature(c_nullability_that_does_not_exist) || __has_feature(nullability)
void has_nullability(void) {} // CLANG-NEXT: FN:[[#@LINE]],has_nullability
#endif

// Clang has the headers of all its targets.
#if __has_include(<wasm_simd128.h>)
void has_wasm(void) {} // CLANG-NEXT: FN:[[#@LINE]],has_wasm
#endif

#include <stdlib.h>
int main(void) {} // GCC-NEXT: FN:[[#@LINE]],main
