/* An ordinary script, which knows nothing of gbt. */

MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

ENTRY(board_start)

SECTIONS {
  /DISCARD/ : { *(.ARM.exidx*) }

  .text : {
    KEEP(*(.vectors))
    *(.text*)
    *(.rodata*)
    . = ALIGN(4);
    data_image = .;
  } > FLASH

  .data : AT(data_image) {
    data_start = .;
    *(.data*)
    data_end = .;
  } > RAM

  .bss : {
    bss_start = .;
    *(.bss*)
    *(COMMON)
    bss_end = .;
  } > RAM

  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
