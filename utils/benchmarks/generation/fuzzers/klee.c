// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives a harness a symbolic input, for KLEE.

#include <stddef.h>
#include <stdint.h>

// As <klee/klee.h> has them, which need not be on the include path.
void klee_make_symbolic(void *address, size_t size, const char *name);
void klee_assume(uintptr_t condition);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(void) {
  uint8_t data[128], size;
  klee_make_symbolic(data, sizeof data, "data");
  klee_make_symbolic(&size, sizeof size, "size");
  klee_assume(size <= sizeof data);
  return LLVMFuzzerTestOneInput(data, size);
}
