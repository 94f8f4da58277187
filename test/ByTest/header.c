// <gbt/runtime.h> needs no other header, and a file that begins no test pays
// for none.

// DEFINE: %{flags} = -std=c89 -pedantic -Wall -Wextra -Werror -nostdinc -I%build/include
// RUN: grep -v '^//' %s > a.c
// RUN: for target in x86_64-linux-gnu x86_64-linux-gnux32 i386-linux-gnu arm-linux-gnueabihf \
// RUN:     aarch64-linux-gnu riscv64-linux-gnu powerpc64le-linux-gnu; do \
// RUN:   %clang --target=$target %{flags} -fsyntax-only a.c || exit; done
// RUN: %gcc %{flags} -c a.c && test "$(size a.o | awk 'NR == 2 { print $2 + $3 }')" -le 32
// RUN: %gxx -nostdinc -Wall -Werror -I%build/include -std=c++98 -fsyntax-only -x c++ a.c

#include <gbt/runtime.h>

void send(void (*put)(char)) {
  gbt_dump(put);
  gbt_reset();
}
