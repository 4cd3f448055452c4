/* It goes through the C preprocessor. The stack, code and data, in the volatile window. */
#include "memory_map.h"

ENTRY(_start)

SECTIONS {
    .text BOARD_VOLATILE + BOARD_PROGRAM_STACK_BYTES : { KEEP(*(.entry)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) . = ALIGN(4); }
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    program_end = ALIGN(16);
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
