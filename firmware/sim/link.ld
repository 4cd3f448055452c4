/* It goes through the C preprocessor. The loader fills the data, zeros included. */
#include "memory_map.h"

ENTRY(_start)

platform_tandem  = SIM_BASE + SIM_TANDEM;
platform_traffic = SIM_BASE + SIM_TRAFFIC;
platform_control = SIM_BASE + SIM_CONTROL;

SECTIONS {
    .text SIM_BASE + SIM_CODE : { KEEP(*(.entry)) *(.text .text.* .ltext*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .lrodata*) }
    .parameters : { KEEP(*(.parameters)) }
    .data SIM_BASE + SIM_DATA : { *(.data .data.* .sdata .sdata.* .ldata*) }
    .bss : { *(.sbss .sbss.* .bss .bss.* .lbss* COMMON) }
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
