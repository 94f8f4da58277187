// The runtime needs no C library, on any processor that it knows. A program
// with its own entry point has to run the constructors.

// REQUIRES: ld.lld, qemu-aarch64
// RUN: cp %s a.c
// DEFINE: %{cc} = %clang -fplugin=%plugin -static -nostdlib -fuse-ld=lld a.c
// RUN: export GBT_DIR=here GBT_TEST=t

// RUN: %{cc} --target=x86_64-linux-gnu && %exits 7 qemu-x86_64 ./a.out
// RUN: %{cc} --target=i386-linux-gnu && %exits 7 qemu-i386 ./a.out
// RUN: %{cc} --target=aarch64-linux-gnu && %exits 7 qemu-aarch64 ./a.out
// RUN: %{cc} --target=armv7-linux-gnueabihf && %exits 7 qemu-arm ./a.out
// RUN: %{cc} --target=thumbv7-linux-gnueabihf && %exits 7 qemu-arm ./a.out
// RUN: %{cc} --target=riscv64-linux-gnu && %exits 7 qemu-riscv64 ./a.out
// RUN: %calls early=6 late=6 -- here --test t

extern void (*__init_array_start[])(void), (*__init_array_end[])(void);

static void early(void) {}
static void late(void) {}

void _start(void) {
  early();
  for (void (**next)(void) = __init_array_start; next != __init_array_end;)
    (*next++)();
  late();
#if defined __x86_64__
  __asm__ volatile("mov $60, %eax; mov $7, %edi; syscall");
#elif defined __i386__
  __asm__ volatile("mov $1, %eax; mov $7, %ebx; int $0x80");
#elif defined __aarch64__
  __asm__ volatile("mov x8, 93; mov x0, 7; svc 0");
#elif defined __arm__
  __asm__ volatile("mov r7, 1; mov r0, 7; svc 0");
#else
  __asm__ volatile("li a7, 93; li a0, 7; ecall");
#endif
}
