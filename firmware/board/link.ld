/* It goes through the C preprocessor. The console's variables are in SRAM, so that it works without
   DRAM. Everything else's are the guest's, and are set afresh for each run of the policies. */
#include "memory_map.h"

#ifdef BOARD_IN_ROM
#define CODE BOARD_ROM
#define CODE_BYTES BOARD_ROM_BYTES
#else
#define CODE BOARD_IMAGE
#define CODE_BYTES BOARD_PART_BYTES
#endif

ENTRY(_start)

platform_tandem  = BOARD_TANDEM;
platform_traffic = BOARD_CSR + BOARD_TRAFFIC_BANK * BOARD_CSR_BANK_BYTES;

MEMORY {
    code : ORIGIN = CODE, LENGTH = CODE_BYTES
    sram : ORIGIN = BOARD_SRAM, LENGTH = BOARD_SRAM_BYTES
    variables : ORIGIN = BOARD_VARIABLES, LENGTH = BOARD_PART_BYTES
}

SECTIONS {
    .text : { KEEP(*(.entry)) *(.text .text.*) } > code
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > code
    .parameters : { KEEP(*(.parameters)) } > code

    .stacks (NOLOAD) : { *start.o(.bss) } > sram
    .console_data : ALIGN(8) {
        board_data = .;
        *console-*.o(.data .data.* .sdata .sdata.*)
        board_data_end = .;
    } > sram AT > code
    .console_bss (NOLOAD) : {
        board_bss = .;
        *console-*.o(.sbss .sbss.* .bss .bss.* COMMON)
        board_bss_end = .;
    } > sram

    .data : ALIGN(8) {
        guest_data = .;
        *(.data .data.* .sdata .sdata.*)
        guest_data_end = .;
    } > variables AT > code
    .bss (NOLOAD) : {
        *(.sbss .sbss.* .bss .bss.* COMMON)
        guest_bss_end = .;
    } > variables
    .scratch (NOLOAD) : { *(.scratch) } > variables
    guest_heap = ALIGN(ADDR(.scratch) + SIZEOF(.scratch), 32);

    board_data_image = LOADADDR(.console_data);
    guest_data_image = LOADADDR(.data);
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
