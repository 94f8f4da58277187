/* Start-up code and serial output for the LM3S6965, as QEMU emulates it. */

#include "board.h"
#include <stdint.h>

#define UART0_DATA (*(volatile uint32_t *)0x4000c000)
#define UART0_FLAGS (*(volatile uint32_t *)0x4000c018)
#define UART_IS_FULL 0x20
#define RESET_CONTROL (*(volatile uint32_t *)0xe000ed0c)
#define REQUEST_RESET 0x05fa0004

extern char data_image[], data_start[], data_end[];
extern char bss_start[], bss_end[], stack_top[];

int main(void);

void board_put(char byte) {
  while (UART0_FLAGS & UART_IS_FULL) {
  }
  UART0_DATA = (unsigned char)byte;
}

/* With -no-reboot, a reset ends QEMU. */
static void board_stop(void) {
  RESET_CONTROL = REQUEST_RESET;
  for (;;) {
  }
}

void board_start(void) {
  for (char *byte = data_start; byte != data_end; ++byte)
    *byte = data_image[byte - data_start];
  for (char *byte = bss_start; byte != bss_end; ++byte)
    *byte = 0;
  main();
  board_stop();
}

__attribute__((section(".vectors"), used)) static const struct {
  char *stack;
  void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, board_start, board_stop, board_stop};
