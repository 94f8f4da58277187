# Measures the tests of a pump controller on an emulated Cortex-M3.
#
#   make -C examples/bare-metal BIN=$PWD/build/bin/ INCLUDE=$PWD/build/include

BIN ?=
INCLUDE ?= /usr/local/include
MODE ?= hit

CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m3 -mthumb -Os -ffreestanding -Wall -Wextra
INSTRUMENT = $(BIN)gbt-instrument --runtime=bare --mode=$(MODE)

.PHONY: report clean
.DELETE_ON_ERROR:

report: serial.log
	$(BIN)gbt reset
	$(BIN)gbt import serial.log --elf tests.elf
	$(BIN)gbt report

serial.log: tests.elf
	qemu-system-arm -machine lm3s6965evb -display none -monitor none \
	  -no-reboot -serial file:$@ -kernel $<

tests.elf: lm3s6965.ld board.o tests.o pump.o
	$(CC) $(CFLAGS) -nostdlib -T $^ -o $@

# Only the code under test is instrumented.
pump.o: pump.c pump.h
	$(INSTRUMENT) $(CC) $(CFLAGS) -c $< -o $@

board.o: board.c board.h
tests.o: tests.c board.h pump.h
tests.o: CPPFLAGS += -I'$(INCLUDE)'

clean:
	$(RM) -r *.o tests.elf serial.log gbt-data
