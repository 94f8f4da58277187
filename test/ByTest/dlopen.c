// A library that one test loads goes on counting for the later ones.

// RUN: cp %s a.c && cp %S/Inputs/library.c .
// RUN: %clang -fplugin=%plugin -shared -fPIC library.c -o library.so
// RUN: %clang -fplugin=%plugin -I%build/include a.c -ldl && ./a.out && ./a.out
// RUN: %calls first=2 second=0 between=0 -- --test loads
// RUN: %calls first=0 second=2 between=0 -- --test uses
// RUN: %calls first=0 second=0 between=4 -- --test ''

#include <dlfcn.h>
#include <gbt/runtime.h>

static void *library;
static void call(const char *name) { ((int (*)(void))dlsym(library, name))(); }

int main(void) {
  gbt_test_begin("loads");
  library = dlopen("./library.so", RTLD_NOW);
  call("first");
  gbt_test_end(GBT_PASSED);
  call("between");
  gbt_test_begin("uses");
  call("second");
  gbt_test_end(GBT_PASSED);
  call("between");
}
