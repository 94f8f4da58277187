#ifndef BOARD_H
#define BOARD_H

/* Sends one byte to the first serial port. */
void board_put(char byte);

#endif
