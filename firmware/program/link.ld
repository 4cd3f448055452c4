/* It goes through the C preprocessor. Code, data and 16 KiB of stack, in the volatile window. */
#include "memory_map.h"

ENTRY(_start)

SECTIONS {
    .text BOARD_VOLATILE : { KEEP(*(.entry)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) . = ALIGN(4); }
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    program_end = ALIGN(16) + 16384;
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
