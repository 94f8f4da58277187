// A cross compiler's target and ABI hold for gbt's own parse, or the assertions
// would fail there, and the file be compiled without probes.
// REQUIRES: arm-none-eabi-gcc
// DEFINE: %{cc} = arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -mslow-flash-data
// RUN: %gbt-instrument %s -o out --compiler=arm-none-eabi-gcc -- -mcpu=cortex-m3
// RUN: %gbt-instrument --runtime=bare %{cc} -c %s 2>&1 | count 0
// RUN: %gbt-instrument --runtime=bare %{cc} -ffreestanding -c %s 2>&1 | count 0
// RUN: llvm-readelf -h -S arm.o | FileCheck %s
// CHECK: Machine: ARM
// CHECK: gbt
// RUN: %exits 2 %gbt-instrument %{cc} -c %s 2>&1 | FileCheck %s --check-prefix=HOSTED
// HOSTED: error: the hosted runtime needs little-endian Linux; use runtime=bare

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

enum small { ONE };
_Static_assert(sizeof(enum small) == 1, "enums are short");
_Static_assert(_Generic((int32_t)0, long: 1, default: 0), "int32_t is long");
_Static_assert(_Generic(INT32_C(1), long: 1, default: 0), "so are literals");
_Static_assert(sizeof(size_t) == 4, "pointers have 32 bits");
_Static_assert((char)-1 > 0 && CHAR_MIN == 0, "char is unsigned");

#if !defined __ARM_ARCH_7M__ || defined __linux__ || defined __clang__
#error not the compiler of the build
#endif

long limit(int32_t *value) { return *value > 9 ? 9 : *value; }
