/* It goes through the C preprocessor. The loader fills the data, zeros included. */
#include "memory_map.h"

ENTRY(_start)

platform_tandem  = SIM_TANDEM;
platform_traffic = SIM_TRAFFIC;
platform_control = SIM_CONTROL;

SECTIONS {
    .text SIM_CODE : { KEEP(*(.entry)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .parameters : { KEEP(*(.parameters)) }
    .data SIM_DATA : { *(.data .data.* .sdata .sdata.*) }
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
