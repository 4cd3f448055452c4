/* It goes through the C preprocessor. REGION is one of the SoC's. */
INCLUDE generated/regions.ld

ENTRY(_start)

SECTIONS {
    .text : { KEEP(*(.entry)) *(.text .text.*) } > REGION
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > REGION
    .data : ALIGN(4) { *(.data .data.* .sdata .sdata.*) . = ALIGN(4); image_end = .; } > REGION
    .bss (NOLOAD) : { *(.sbss .sbss.* .bss .bss.* COMMON) . = ALIGN(4); bss_end = .; } > REGION
    .stack (NOLOAD) : ALIGN(16) { . += 2048; stack_top = .; } > REGION
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
